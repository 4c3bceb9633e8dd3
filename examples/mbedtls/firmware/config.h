/* Mbed TLS for deterministic ECDSA on P-256, on a board with no operating system. */

#define MBEDTLS_ASN1_PARSE_C
#define MBEDTLS_ASN1_WRITE_C
#define MBEDTLS_BIGNUM_C
#define MBEDTLS_ECDSA_C
#define MBEDTLS_ECDSA_DETERMINISTIC
#define MBEDTLS_ECP_C
#define MBEDTLS_ECP_DP_SECP256R1_ENABLED
#define MBEDTLS_HMAC_DRBG_C
#define MBEDTLS_MD_C
#define MBEDTLS_SHA256_C

/* The default configuration has these two for speed, so a fair comparison has them too. */
#define MBEDTLS_ECP_NIST_OPTIM
#define MBEDTLS_HAVE_ASM

/* The heap is Mbed TLS's own, in an array. */
#define MBEDTLS_MEMORY_BUFFER_ALLOC_C
#define MBEDTLS_PLATFORM_C
#define MBEDTLS_PLATFORM_MEMORY
#define MBEDTLS_PLATFORM_NO_STD_FUNCTIONS
#define MBEDTLS_PLATFORM_EXIT_MACRO(status) __builtin_trap()

/* The compiler's runtime, which has the 64-bit division, is not linked. */
#define MBEDTLS_NO_UDBL_DIVISION
