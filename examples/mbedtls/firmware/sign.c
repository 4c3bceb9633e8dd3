/* Signs one message with ECDSA on P-256, and prints the inversions, then r, then s.
 * DEVICE, from the build, is the device that the glue gets. */
#include <mbedtls/ecdsa.h>
#include <mbedtls/hmac_drbg.h>
#include <mbedtls/memory_buffer_alloc.h>
#include <mbedtls/sha256.h>

#include "accelerator.h"
#include "board.h"
#include "console.h"
#include "meter.h"
#include "xgcd_mbedtls.h"

/* The message and the key of RFC 6979's example for P-256. */
static const unsigned char message[] = {'s', 'a', 'm', 'p', 'l', 'e'};
static const unsigned char key_bytes[] = {
    0xc9, 0xaf, 0xa9, 0xd8, 0x45, 0xba, 0x75, 0x16, 0x6b, 0x5c, 0x21, 0x57, 0x67, 0xb1, 0xd6, 0x93,
    0x4e, 0x50, 0xc3, 0xdb, 0x36, 0xe8, 0x9b, 0x12, 0x7b, 0x8a, 0x62, 0x2b, 0x12, 0x0f, 0x67, 0x21,
};

const xgcd_device *xgcd_mbedtls_acquire(void)
{
    return DEVICE;
}

void xgcd_mbedtls_release(const xgcd_report *report)
{
    meter_note(report);
}

static void must(int error)
{
    if (error)
        board_stop(error);
}

static void print_number(const mbedtls_mpi *number, uint32_t cycles)
{
    static const xgcd_report no_report;
    uint32_t words[NUMBER_WORDS];
    must(mbedtls_mpi_write_binary_le(number, (unsigned char *)words, sizeof words));
    print_call(XGCD_OK, &no_report, 0, cycles, words);
}

int main(void)
{
    static unsigned char heap[8192];
    mbedtls_memory_buffer_alloc_init(heap, sizeof heap);
    must(accelerator_init() != XGCD_OK);

    mbedtls_ecp_group curve;
    mbedtls_ecp_group_init(&curve);
    must(mbedtls_ecp_group_load(&curve, MBEDTLS_ECP_DP_SECP256R1));

    mbedtls_mpi key, r, s;
    mbedtls_mpi_init(&key);
    mbedtls_mpi_init(&r);
    mbedtls_mpi_init(&s);
    must(mbedtls_mpi_read_binary(&key, key_bytes, sizeof key_bytes));

    /* This board has no entropy. A product must seed the blinding from a true source. */
    static const unsigned char seed[] = "the same in every run";
    mbedtls_hmac_drbg_context blinding;
    mbedtls_hmac_drbg_init(&blinding);
    must(mbedtls_hmac_drbg_seed_buf(&blinding, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), seed,
                                    sizeof seed));

    unsigned char hash[32];
    must(mbedtls_sha256(message, sizeof message, hash, 0));

    const uint32_t start = cpu_cycles();
    must(mbedtls_ecdsa_sign_det_ext(&curve, &r, &s, &key, hash, sizeof hash, MBEDTLS_MD_SHA256,
                                    mbedtls_hmac_drbg_random, &blinding));
    const uint32_t cycles = cpu_cycles() - start;

    meter_print();
    print_number(&r, cycles);
    print_number(&s, cycles);
    return 0;
}
