/* Sends Mbed TLS's modular inversions to libxgcd. Compile this with the configuration of your
 * Mbed TLS and with its folder `library` on the include path, and link with
 *
 *     -Wl,--wrap=mbedtls_mpi_core_gcd_modinv_odd
 *
 * ECDSA does not call mbedtls_mpi_inv_mod. Both end in the function that is replaced here, as do
 * ECDH, RSA and DHM. Mbed TLS has by then dealt with signs, ranges, even moduli and error codes.
 */
#include "xgcd_mbedtls.h"

#include <bignum_core.h>
#include <mbedtls/platform_util.h>

/* The function is new in 3.6.5. It is internal, so read its contract before raising the limit. */
#if MBEDTLS_VERSION_NUMBER < 0x03060500 || MBEDTLS_VERSION_NUMBER >= 0x03070000
#error "xgcd_mbedtls.c needs Mbed TLS 3.6.5 or a later 3.6"
#endif

#define WORDS_PER_LIMB (sizeof(mbedtls_mpi_uint) / sizeof(uint32_t))

/* The linker's names for the original and its replacement, which must have the original's type. */
__typeof__(mbedtls_mpi_core_gcd_modinv_odd) __real_mbedtls_mpi_core_gcd_modinv_odd,
    __wrap_mbedtls_mpi_core_gcd_modinv_odd;

static void words_from_limbs(uint32_t *words, size_t word_count, const mbedtls_mpi_uint *limbs,
                             size_t limb_count)
{
    for (size_t i = 0; i < word_count; i++) {
        const size_t place = i / WORDS_PER_LIMB;
        const mbedtls_mpi_uint limb = place < limb_count ? limbs[place] : 0;
        words[i] = (uint32_t)(limb >> 32 * (i % WORDS_PER_LIMB));
    }
}

static void limbs_from_words(mbedtls_mpi_uint *limbs, size_t limb_count, const uint32_t *words,
                             size_t word_count)
{
    for (size_t i = 0; i < limb_count; i++)
        limbs[i] = 0;
    for (size_t i = 0; i < word_count; i++)
        limbs[i / WORDS_PER_LIMB] |= (mbedtls_mpi_uint)words[i] << 32 * (i % WORDS_PER_LIMB);
}

/* I = A^-1 mod N. It writes I only if it succeeds, since I may be A. */
static xgcd_status invert(mbedtls_mpi_uint *I, const mbedtls_mpi_uint *A, size_t A_limbs,
                          const mbedtls_mpi_uint *N, size_t N_limbs)
{
    /* The time depends on `bits`, so it must never come from A. */
    const size_t bits = mbedtls_mpi_core_bitlen(N, N_limbs);
    if (bits > XGCD_MAX_BITS)
        return XGCD_TOO_WIDE;

    const size_t word_count = XGCD_WORDS(bits);
    uint32_t number[XGCD_WORDS(XGCD_MAX_BITS)], modulus[XGCD_WORDS(XGCD_MAX_BITS)];
    words_from_limbs(number, word_count, A, A_limbs);
    words_from_limbs(modulus, word_count, N, N_limbs);

    xgcd_report report;
    const xgcd_device *device = xgcd_mbedtls_acquire();
    const xgcd_status status = xgcd_invert(device, number, number, modulus, bits, &report);
    xgcd_mbedtls_release(&report);
    if (status == XGCD_OK)
        limbs_from_words(I, N_limbs, number, word_count);

    /* A modulus can be secret too, as RSA's primes are. */
    mbedtls_platform_zeroize(number, word_count * sizeof *number);
    mbedtls_platform_zeroize(modulus, word_count * sizeof *modulus);
    return status;
}

/* G = gcd(A, N) and, unless I is NULL, I = A^-1 mod N, for an odd N and 0 <= A <= N. */
void __wrap_mbedtls_mpi_core_gcd_modinv_odd(mbedtls_mpi_uint *G, mbedtls_mpi_uint *I,
                                            const mbedtls_mpi_uint *A, size_t A_limbs,
                                            const mbedtls_mpi_uint *N, size_t N_limbs,
                                            mbedtls_mpi_uint *T)
{
    static const uint32_t one = 1;
    if (I != NULL && invert(I, A, A_limbs, N, N_limbs) == XGCD_OK) {
        limbs_from_words(G, N_limbs, &one, 1);
        return;
    }
    /* What is left: a GCD alone, a modulus too wide for libxgcd, and a number with no inverse,
     * whose GCD the caller is owed. So the time does tell whether there is an inverse. */
    __real_mbedtls_mpi_core_gcd_modinv_odd(G, I, A, A_limbs, N, N_limbs, T);
}
