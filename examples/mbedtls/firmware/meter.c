/* This wraps the function that ecdsa.c and ecp.c call, which is one level above the glue's. So it
 * sees an inversion that the glue misses, and its cycles include the glue's. */
#include "meter.h"

#include <mbedtls/bignum.h>

#include <bignum_internal.h>

#include "board.h"
#include "console.h"

#define MAX_INVERSIONS 8

static struct inversion {
    xgcd_report report;
    uint32_t cycles;
} inversions[MAX_INVERSIONS];
static size_t count;

__typeof__(mbedtls_mpi_gcd_modinv_odd) __real_mbedtls_mpi_gcd_modinv_odd,
    __wrap_mbedtls_mpi_gcd_modinv_odd;

int __wrap_mbedtls_mpi_gcd_modinv_odd(mbedtls_mpi *G, mbedtls_mpi *I, const mbedtls_mpi *A,
                                      const mbedtls_mpi *N)
{
    if (count == MAX_INVERSIONS)
        return MBEDTLS_ERR_MPI_BUFFER_TOO_SMALL;
    const uint32_t start = cpu_cycles();
    const int error = __real_mbedtls_mpi_gcd_modinv_odd(G, I, A, N);
    inversions[count++].cycles = cpu_cycles() - start;
    return error;
}

void meter_note(const xgcd_report *report)
{
    inversions[count].report = *report;
}

void meter_print(void)
{
    static const uint32_t no_result[NUMBER_WORDS];
    for (size_t i = 0; i < count; i++)
        print_call(XGCD_OK, &inversions[i].report, 0, inversions[i].cycles, no_result);
}
