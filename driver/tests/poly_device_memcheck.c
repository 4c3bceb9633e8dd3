/* Runs the polynomial driver on a mock that echoes a secret operand, with a secret verdict.
 *
 * It prints the driver's status, and how many secret branches and addresses Valgrind saw. The status
 * is derived from the result, but a sound device always gives the same, so it counts as public.
 */
#include <stdio.h>
#include <valgrind/memcheck.h>

#include "../src/poly/poly_device.h"
#include "xgcd_regs.h"

enum { DEGREE = 5, PRIME = 7, CYCLES = 99 };

typedef struct mock {
    uint32_t status, error, words[DEGREE];
    size_t written, read;
} mock;

static uint32_t read_register(void *context, uint32_t offset)
{
    mock *m = context;
    switch (offset) {
    case XGCD_POLY_REG_CAPABILITIES:
        return XGCD_ENGINE_POLY << XGCD_POLY_CAPABILITIES_ENGINE_SHIFT | DEGREE;
    case XGCD_POLY_REG_RING:
        return PRIME;
    case XGCD_POLY_REG_MODULUS:
        return (PRIME - 1) << XGCD_POLY_MODULUS_LINEAR_SHIFT | (PRIME - 1);
    case XGCD_POLY_REG_STATUS:
        return m->status;
    case XGCD_POLY_REG_ERROR:
        return m->error;
    case XGCD_POLY_REG_CYCLES:
        return CYCLES;
    case XGCD_POLY_REG_RESULT:
        m->read++;
        return (m->words[m->read - 1] & XGCD_POLY_RESULT_COEFFICIENT) | XGCD_POLY_RESULT_VALID |
               (m->read == DEGREE ? XGCD_POLY_RESULT_LAST : 0);
    default:
        return 0;
    }
}

static void write_register(void *context, uint32_t offset, uint32_t value)
{
    mock *m = context;
    if (offset == XGCD_REG_COMMAND)
        m->status = value == XGCD_COMMAND_START ? XGCD_STATUS_BUSY | XGCD_POLY_STATUS_READY : 0;
    if (offset == XGCD_POLY_REG_OPERAND) {
        m->words[m->written++] = value;
        if (m->written == DEGREE)
            m->status = XGCD_STATUS_DONE;
    }
}

int main(void)
{
    mock m = {0};
    const xgcd_port port = {.read = read_register, .write = write_register, .context = &m};
    const xgcd_device device = {port, read_register(&m, XGCD_POLY_REG_CAPABILITIES), CYCLES};
    const xgcd_ring ring = {DEGREE, PRIME};
    int16_t coefficients[DEGREE] = {1, 2, 3, 4, 5};
    uint32_t invertible, cycles;

    const uint32_t secret_bits = XGCD_POLY_ERROR_NO_INVERSE;
    (void)VALGRIND_SET_VBITS(&m.error, &secret_bits, sizeof m.error);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(coefficients, sizeof coefficients);
    const unsigned before = VALGRIND_COUNT_ERRORS;
    xgcd_status status = xgcd_poly_device_run(&device, &ring, coefficients, &invertible, &cycles);
    const unsigned leaks = VALGRIND_COUNT_ERRORS - before;
    (void)VALGRIND_MAKE_MEM_DEFINED(&status, sizeof status);
    printf("%d %u\n", (int)status, leaks);
    return 0;
}
