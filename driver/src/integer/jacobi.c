/* The Jacobi symbol. No core computes it, so it takes no device. */
#include "../arguments.h"
#include "../bingcd/bingcd.h"
#include "operands.h"

static OPAQUE xgcd_status jacobi(int *symbol, const uint32_t *x, const uint32_t *m, size_t bits,
                                 operands *own, stack_use *stack)
{
    xgcd_note_stack(stack, MOVING_BYTES);
    xgcd_status refusal = check_arguments(symbol && x && m, bits);
    if (refusal == XGCD_OK && !(m[0] & 1u))
        refusal = XGCD_BAD_OPERAND;
    if (refusal != XGCD_OK)
        return xgcd_refuse(refusal, symbol, sizeof *symbol, NULL);

    const uint32_t bad = operands_copy(own, x, m, bits);
    const uint32_t plus_one = (uint32_t)(xgcd_bingcd_jacobi(own->x, own->m, bits, stack) + 1);
    *symbol = (int)mask_select(bad, 1, plus_one) - 1;

    operands_clear(own, XGCD_WORDS(bits));
    return bad_operand_if(bad, XGCD_OK);
}

xgcd_status xgcd_jacobi(int *symbol, const uint32_t *x, const uint32_t *m, size_t bits)
{
    operands own;
    stack_use stack = NO_STACK_USE;
    return scrub(jacobi(symbol, x, m, bits, &own, &stack), &stack);
}
