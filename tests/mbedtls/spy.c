/* Watches the glue, which is compiled to call the two spy_ functions in place of the real ones. */
#include <bignum_core.h>

#include "xgcd_mbedtls.h"

#define WATCHED_WORDS 8

__typeof__(mbedtls_mpi_core_gcd_modinv_odd) __real_mbedtls_mpi_core_gcd_modinv_odd, spy_original;
__typeof__(xgcd_invert) spy_invert;

int locks_held, locked_calls, original_calls, last_bits;
uint32_t left_behind[2][WATCHED_WORDS];

static const volatile uint32_t *buffers[2];

const xgcd_device *xgcd_mbedtls_acquire(void)
{
    locks_held++;
    return NULL;
}

void xgcd_mbedtls_release(const xgcd_report *report)
{
    (void)report;
    locks_held--;
}

xgcd_status spy_invert(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                       const uint32_t *m, size_t bits, xgcd_report *report)
{
    locked_calls += locks_held;
    last_bits = (int)bits;
    buffers[0] = x;
    buffers[1] = m;
    return xgcd_invert(device, out, x, m, bits, report);
}

void spy_original(mbedtls_mpi_uint *G, mbedtls_mpi_uint *I, const mbedtls_mpi_uint *A,
                  size_t A_limbs, const mbedtls_mpi_uint *N, size_t N_limbs, mbedtls_mpi_uint *T)
{
    original_calls++;
    __real_mbedtls_mpi_core_gcd_modinv_odd(G, I, A, A_limbs, N, N_limbs, T);
}

/* Inverts, and copies the glue's buffers from the dead stack before any call can overwrite them. */
void invert_and_look(const mbedtls_mpi_uint *A, const mbedtls_mpi_uint *N)
{
    enum { LIMBS = WATCHED_WORDS * sizeof(uint32_t) / sizeof(mbedtls_mpi_uint) };
    mbedtls_mpi_uint G[LIMBS], I[LIMBS], T[5 * LIMBS];
    mbedtls_mpi_core_gcd_modinv_odd(G, I, A, LIMBS, N, LIMBS, T);
    for (size_t i = 0; i < WATCHED_WORDS; i++) {
        left_behind[0][i] = buffers[0][i];
        left_behind[1][i] = buffers[1][i];
    }
}
