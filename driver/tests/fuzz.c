/* A libFuzzer target. Its input is a byte each for the options, the width, the device and R, and
 * then the thirds of a, b and c. */
#include "compare.h"

#define HEADER 4

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < HEADER + 3 || size > HEADER + 3 * (XGCD_MAX_BITS / 8))
        return -1;
    const unsigned options = data[0], width = data[1];
    const size_t third = (size - HEADER) / 3;
    comparison job = {.bits = 8 * third - (width & 7),
                      .r_bits = 1u + data[3] + ((options & 1u) << 8),
                      .device = (mock_kind)(data[2] % MOCK_KINDS),
                      .place = (overlap)(data[2] / MOCK_KINDS % OVERLAPS)};

    mpz_inits(job.a, job.b, job.c, NULL);
    mpz_import(job.a, third, -1, 1, 0, 0, data + HEADER);
    mpz_import(job.b, third, -1, 1, 0, 0, data + HEADER + third);
    mpz_import(job.c, third, -1, 1, 0, 0, data + HEADER + 2 * third);
    if (options & 0x10) {
        /* Chance seldom gives a large common factor, so the upper part of b becomes one. */
        mpz_t factor;
        mpz_init(factor);
        mpz_tdiv_q_2exp(factor, job.b, job.bits * (width >> 4) / 16);
        if (mpz_sgn(factor) != 0) {
            mpz_tdiv_q(job.a, job.a, factor);
            mpz_tdiv_q(job.b, job.b, factor);
            mpz_mul(job.a, job.a, factor);
            mpz_mul(job.b, job.b, factor);
        }
        mpz_clear(factor);
    }
    if (!(options & 0x20)) {
        mpz_tdiv_r_2exp(job.a, job.a, job.bits);
        mpz_tdiv_r_2exp(job.b, job.b, job.bits);
    }
    if (!(options & 0x02) && mpz_sgn(job.b) != 0)
        mpz_mod(job.c, job.c, job.b);
    if (options & 0x40)
        mpz_neg(job.a, job.a);
    if (options & 0x80)
        mpz_neg(job.b, job.b);

    compare_with_gmp(&job);
    mpz_clears(job.a, job.b, job.c, NULL);
    return 0;
}
