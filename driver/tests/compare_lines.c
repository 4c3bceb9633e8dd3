/* Compares the library with GMP on each line "bits r_bits device overlap a b c".
 * The last three are in hex. */
#include "compare.h"

int main(void)
{
    comparison job = {.log = stdout};
    int device, place;
    mpz_inits(job.a, job.b, job.c, NULL);
    while (gmp_scanf("%zu %zu %d %d %Zx %Zx %Zx", &job.bits, &job.r_bits, &device, &place, job.a,
                     job.b, job.c) == 7) {
        job.device = (mock_kind)device;
        job.place = (overlap)place;
        compare_with_gmp(&job);
    }
    mpz_clears(job.a, job.b, job.c, NULL);
    return !feof(stdin);
}
