#include "solve.h"

#include "../words.h"

/* Out of line, so that its scratch is no part of the stack that a call on the device clears. */
NOINLINE void xgcd_solve_in_software(device_job *job, xgcd_fallback *fallback)
{
    const size_t n = XGCD_WORDS(job->bits);
    uint32_t scratch[MAX_WORDS];
    uint32_t *g = job->g ? job->g : scratch;

    fallback(g, job->v, job->x, job->m, job->bits, job->stack);
    job->coprime = ~(mask_if_nonzero(g[0] ^ 1u) | words_nonzero(g + 1, n - 1));
    job->cycles = 0;
    words_clear(scratch, n);
}
