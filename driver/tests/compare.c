#include "compare.h"

#include <stdlib.h>
#include <string.h>

#include "xgcd_regs.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__func__, #condition))
#define UNWRITTEN 0xa5
#define UNWRITTEN_WORD (UNWRITTEN * 0x01010101u)

static const comparison *job;
static mpz_t a, b, expected, actual; /* a and b are the operands' magnitudes. */
static mock_device mock;
static xgcd_report report;

static void fail(const char *function, const char *condition)
{
    fprintf(stderr, "%s: not %s\nbits %zu, r_bits %zu, device %d, overlap %d\n", function,
            condition, job->bits, job->r_bits, job->device, job->place);
    gmp_fprintf(stderr, "a = %#Zx\nb = %#Zx\nc = %#Zx\n", job->a, job->b, job->c);
    abort();
}

/* How a number is stored: `count` units of `size` bytes, in an `order` as for mpz_export. */
typedef struct layout {
    size_t count, size;
    int order;
} layout;

static layout as_words(void)
{
    return (layout){XGCD_WORDS(job->bits), sizeof(uint32_t), -1};
}

static int fits(const mpz_t value, size_t bits)
{
    return mpz_sgn(value) == 0 || mpz_sizeinbase(value, 2) <= bits;
}

static int operands_fit(void)
{
    return fits(a, job->bits) && fits(b, job->bits);
}

static void store(void *memory, layout form, const mpz_t value)
{
    const size_t unit = 8 * form.size, used = (mpz_sizeinbase(value, 2) + unit - 1) / unit;
    memset(memory, 0, form.count * form.size);
    if (mpz_sgn(value) != 0)
        mpz_export((char *)memory + (form.order > 0 ? form.count - used : 0) * form.size, NULL,
                   form.order, form.size, 0, 0, value);
}

static int holds(const void *memory, layout form, const mpz_t value)
{
    mpz_import(actual, form.count, form.order, form.size, 0, 0, memory);
    return mpz_cmpabs(actual, value) == 0;
}

static void *allocate(size_t length)
{
    void *block = malloc(length);
    CHECK(block != NULL);
    return memset(block, UNWRITTEN, length);
}

/* The input that the output overlaps, counted from 0, or -1. */
static int overlapped(void)
{
    return job->place == APART ? -1 : ((int)job->place - ON_FIRST) % 3;
}

static int is_astride(void)
{
    return job->place >= ASTRIDE_FIRST;
}

typedef struct buffers {
    void *first, *second, *third, *apart, *out;
    layout form;
} buffers;

/* They hold a, b and, as words, c. */
static buffers set_out(layout form)
{
    const size_t length = form.count * form.size, shift = is_astride() ? form.size : 0;
    char *inputs[3], *apart = allocate(length);
    for (int i = 0; i < 3; i++)
        inputs[i] = allocate(length + (i == overlapped() ? shift : 0));
    store(inputs[0], form, a);
    store(inputs[1], form, b);
    if (form.size > 1)
        store(inputs[2], form, job->c);
    char *out = job->place == APART ? apart : inputs[overlapped()] + shift;
    return (buffers){inputs[0], inputs[1], inputs[2], apart, out, form};
}

static void free_buffers(buffers set)
{
    free(set.first);
    free(set.second);
    free(set.third);
    free(set.apart);
}

/* Checks that the output is `expected` and that other buffers are as they were, and frees all. */
static void check_and_free(buffers set)
{
    CHECK(overlapped() == 0 || holds(set.first, set.form, a));
    CHECK(overlapped() == 1 || holds(set.second, set.form, b));
    CHECK(overlapped() == 2 || set.form.size == 1 || holds(set.third, set.form, job->c));
    CHECK(holds(set.out, set.form, expected));
    free_buffers(set);
}

/* Whether all `length` bytes are `byte`. */
static int is_filled(const void *memory, size_t length, int byte)
{
    const unsigned char *bytes = memory;
    return !length || (*bytes == byte && memcmp(bytes, bytes + 1, length - 1) == 0);
}

static void forget_jobs(void)
{
    memset(&report, UNWRITTEN, sizeof report);
    mock.jobs = mock.calls = mock.scaled_jobs = mock.variable_time_jobs = 0;
}

static const xgcd_device *fresh_device(void)
{
    forget_jobs();
    return mock_open(&mock, job->device);
}

static int device_has(uint32_t capability)
{
    return job->device != MOCK_ABSENT && (mock_capabilities(job->device) & capability);
}

static int keeps_moduli(void)
{
    return device_has(XGCD_CAPABILITIES_KEEPING) && job->device != MOCK_UNSEALED;
}

/* What a function asks of the device. ODD says that the modulus is odd whatever b is. */
enum { WANTS_GCD = 1, PUBLIC = 2, SCALED = 4, IN_BACKGROUND = 8, ODD = 16, PREPARED = 32 };

static int is_call(int needs)
{
    return device_has(XGCD_CAPABILITIES_CALLS) && !(needs & (WANTS_GCD | IN_BACKGROUND)) &&
           ((needs & ODD) || mpz_odd_p(b)) &&
           (!(needs & SCALED) || device_has(XGCD_CAPABILITIES_SCALE));
}

static xgcd_status reason_for_software(int needs)
{
    if (job->device == MOCK_ABSENT)
        return XGCD_NO_DEVICE;
    if ((needs & WANTS_GCD) && !device_has(XGCD_CAPABILITIES_BEZOUT))
        return XGCD_UNSUPPORTED;
    if (job->device == MOCK_UNSEALED && is_call(needs))
        return XGCD_DEVICE_ERROR;
    return job->device == MOCK_STUCK ? XGCD_TIMEOUT : XGCD_OK;
}

static void check_wiped(void)
{
    CHECK(mock.phase == MOCK_FRESH && mock.status == 0);
}

static void check_path(int needs)
{
    const xgcd_status reason = reason_for_software(needs);
    const int in_hardware = reason == XGCD_OK;
    const int is_scaled = (needs & SCALED) && device_has(XGCD_CAPABILITIES_SCALE) && mpz_odd_p(b);
    CHECK(report.device == reason);
    CHECK(report.path == (in_hardware ? XGCD_PATH_HARDWARE : XGCD_PATH_SOFTWARE));
    CHECK(report.cycles == (in_hardware ? MOCK_CYCLES : 0));
    CHECK(mock.jobs == (reason != XGCD_NO_DEVICE && reason != XGCD_UNSUPPORTED));
    CHECK(mock.calls == (is_call(needs) ? 1 : 0));
    CHECK(mock.scaled_jobs == (is_scaled ? 1 : 0));
    CHECK(mock.variable_time_jobs == (needs & PUBLIC ? mock.jobs : 0));
    CHECK(mock.flagged_jobs == 0);
    if ((needs & PREPARED) && keeps_moduli() && is_call(needs))
        CHECK(mock.phase == MOCK_NUMBER);
    else
        check_wiped();
}

/* Sets `expected`, and returns the status that goes with it. */
static xgcd_status expect_inverse(const mpz_t m, int in_range)
{
    if (in_range && mpz_sgn(m) != 0 && mpz_invert(expected, a, m))
        return XGCD_OK;
    mpz_set_ui(expected, 0);
    return in_range && mpz_sgn(m) != 0 ? XGCD_NO_INVERSE : XGCD_BAD_OPERAND;
}

static xgcd_status expect_quotient(const mpz_t dividend)
{
    const xgcd_status status = expect_inverse(b, operands_fit() && mpz_cmp(dividend, b) <= 0);
    if (status == XGCD_OK) {
        mpz_mul(expected, expected, dividend);
        mpz_mod(expected, expected, b);
    }
    return status;
}

static xgcd_status expect_gcd(void)
{
    mpz_gcd(expected, a, b);
    mpz_mul_si(expected, expected, operands_fit());
    return operands_fit() ? XGCD_OK : XGCD_BAD_OPERAND;
}

static void compare_inverse(int needs)
{
    const buffers set = set_out(as_words());
    const xgcd_status status = (needs & PUBLIC ? xgcd_invert_var : xgcd_invert)(
        fresh_device(), set.out, set.first, set.second, job->bits, &report);
    CHECK(status == expect_inverse(b, operands_fit()));
    check_path(needs);
    check_and_free(set);
    if (job->log && !(needs & PUBLIC))
        gmp_fprintf(job->log, status == XGCD_OK ? "%Zx" : "none", actual);
}

static void compare_inverse_of_bytes(int order)
{
    const layout form = {XGCD_BYTES(job->bits), 1, order};
    if (!fits(a, 8 * form.count) || !fits(b, 8 * form.count))
        return;
    const buffers set = set_out(form);
    const xgcd_status status = (order > 0 ? xgcd_invert_be : xgcd_invert_le)(
        fresh_device(), set.out, set.first, set.second, job->bits, &report);
    CHECK(status == expect_inverse(b, operands_fit()));
    check_path(0);
    check_and_free(set);
}

static void compare_p25519(void)
{
    if (XGCD_WORDS(job->bits) != 8)
        return;
    mpz_t prime;
    mpz_init(prime);
    mpz_ui_pow_ui(prime, 2, 255);
    mpz_sub_ui(prime, prime, 19);
    const buffers set = set_out(as_words());
    const xgcd_status status = xgcd_invert_p25519(fresh_device(), set.out, set.first, &report);
    CHECK(status == expect_inverse(prime, 1));
    check_path(ODD);
    check_and_free(set);
    mpz_clear(prime);
}

static void compare_gcd(void)
{
    const buffers set = set_out(as_words());
    const xgcd_status status =
        xgcd_gcd(fresh_device(), set.out, set.first, set.second, job->bits, &report);
    CHECK(status == expect_gcd());
    check_path(WANTS_GCD);
    check_and_free(set);
}

static void compare_quotient(void)
{
    const buffers set = set_out(as_words());
    const xgcd_status status =
        xgcd_divide(fresh_device(), set.out, set.third, set.first, set.second, job->bits, &report);
    CHECK(status == expect_quotient(job->c));
    check_path(SCALED);
    check_and_free(set);
}

/* An `r_bits` of 0 stands for xgcd_prepare, and R = 1. The caller's copy of m is then freed. */
static void prepare(xgcd_modulus *modulus, size_t r_bits)
{
    const buffers set = set_out(as_words());
    const xgcd_device *device = fresh_device();
    const xgcd_status status =
        r_bits ? xgcd_prepare_montgomery(device, modulus, set.second, job->bits, r_bits)
               : xgcd_prepare(device, modulus, set.second, job->bits);
    CHECK(status == (mpz_sgn(b) != 0 && fits(b, job->bits) ? XGCD_OK : XGCD_BAD_OPERAND));
    CHECK(holds(set.second, set.form, b));
    free_buffers(set);
}

static void compare_prepared(size_t r_bits)
{
    xgcd_modulus *modulus = allocate(sizeof *modulus);
    prepare(modulus, r_bits);
    mpz_t r_squared;
    mpz_init(r_squared);
    mpz_setbit(r_squared, 2 * r_bits);
    if (mpz_sgn(b) != 0)
        mpz_mod(r_squared, r_squared, b);

    /* A device that keeps the modulus serves two inversions with it, and then loses it. */
    const int keeps = keeps_moduli() && mpz_odd_p(b);
    for (int i = 0; i < (keeps ? 3 : 1); i++) {
        CHECK(i < 2 || xgcd_wipe(&mock.device) == XGCD_OK);
        const buffers set = set_out(as_words());
        forget_jobs();
        CHECK(xgcd_invert_prepared(modulus, set.out, set.first, &report) ==
              expect_quotient(r_squared));
        check_path(PREPARED | (r_bits ? SCALED : 0));
        CHECK(!keeps || mock.moduli == (i < 2 ? 1 : 2));
        check_and_free(set);
    }

    CHECK(xgcd_release(modulus) == XGCD_OK);
    check_wiped();
    CHECK(!modulus->fingerprint && is_filled(modulus->m, sizeof modulus->m, 0) &&
          is_filled(modulus->scale, sizeof modulus->scale, 0));
    mpz_clear(r_squared);
    free(modulus);
}

/* `needs` says which job. Its numbers are freed at once. */
static xgcd_job *start(int needs)
{
    xgcd_job *started = memset(allocate(sizeof *started), 0, sizeof *started);
    const buffers set = set_out(as_words());
    const xgcd_device *device = fresh_device();
    const xgcd_status status =
        needs & SCALED
            ? xgcd_divide_start(device, started, set.third, set.first, set.second, job->bits)
            : (needs & WANTS_GCD ? xgcd_gcd_start : xgcd_invert_start)(device, started, set.first,
                                                                       set.second, job->bits);
    CHECK(status == XGCD_OK);
    free_buffers(set);
    return started;
}

static void check_over_and_free(xgcd_job *over)
{
    CHECK(xgcd_poll(over) == XGCD_BAD_ARGUMENT);
    CHECK(!over->notes.bad && !over->notes.solvable && !over->notes.twos);
    CHECK(is_filled(over->operands, sizeof over->operands, 0));
    CHECK(is_filled(over->dividend, sizeof over->dividend, 0));
    check_wiped();
    free(over);
}

static void compare_background(int needs)
{
    xgcd_job *started = start(needs);
    const buffers set = set_out(as_words());
    if (mock.jobs) {
        CHECK(xgcd_collect(started, set.apart, &report) == XGCD_BUSY);
        CHECK(is_filled(set.apart, set.form.count * set.form.size, UNWRITTEN));
    }
    while (xgcd_poll(started) == XGCD_BUSY)
        CHECK(mock.status == XGCD_STATUS_BUSY);
    CHECK(xgcd_collect(started, set.out, &report) ==
          (needs & SCALED      ? expect_quotient(job->c)
           : needs & WANTS_GCD ? expect_gcd()
                               : expect_inverse(b, operands_fit())));
    check_path(needs | IN_BACKGROUND);
    check_and_free(set);
    check_over_and_free(started);

    started = start(needs);
    CHECK(xgcd_abort(started) == XGCD_OK);
    check_over_and_free(started);
}

static void compare_jacobi(void)
{
    const buffers set = set_out(as_words());
    const int allowed = operands_fit() && mpz_odd_p(b);
    int symbol = 2;
    const xgcd_status status = xgcd_jacobi(&symbol, set.first, set.second, job->bits);
    CHECK(status == (allowed ? XGCD_OK : XGCD_BAD_OPERAND));
    CHECK(symbol == (allowed ? mpz_jacobi(a, b) : 0));
    mpz_set_ui(expected, 0);
    store(set.out, set.form, expected);
    check_and_free(set);
}

static xgcd_int *new_int(const mpz_t value)
{
    xgcd_int *number = allocate(sizeof *number);
    if (value) {
        number->negative = mpz_sgn(value) < 0 ? -7 : 0; /* Not only 1 means negative. */
        store(number->words, as_words(), value);
    }
    return number;
}

static void check_int(const xgcd_int *number, const mpz_t value)
{
    CHECK(holds(number->words, as_words(), value));
    CHECK(number->negative == (mpz_sgn(value) < 0));
    for (size_t i = XGCD_WORDS(job->bits); i < XGCD_WORDS(XGCD_INT_BITS); i++)
        CHECK(number->words[i] == UNWRITTEN_WORD);
    if (job->log)
        gmp_fprintf(job->log, number->negative ? " -%Zx" : " %Zx", actual);
}

static void compare_gcdext(void)
{
    /* Which of a, b and three others take g, x and y. */
    static const int places[OVERLAPS][3] = {{2, 3, 4}, {0, 1, 4}, {2, 0, 1}, {1, 3, 0},
                                            {1, 0, 4}, {2, 1, 0}, {0, 3, 1}};
    const int *place = places[job->place];
    xgcd_int *ints[] = {new_int(job->a), new_int(job->b), new_int(0), new_int(0), new_int(0)};
    const xgcd_status status =
        xgcd_gcdext_var(fresh_device(), ints[place[0]], ints[place[1]], ints[place[2]], ints[0],
                        ints[1], job->bits, &report);
    mpz_t results[3];
    mpz_inits(results[0], results[1], results[2], NULL);
    if (operands_fit()) {
        CHECK(status == XGCD_OK);
        check_path(WANTS_GCD | PUBLIC);
        mpz_gcdext(results[0], results[1], results[2], job->a, job->b);
    } else {
        CHECK(status == XGCD_BAD_OPERAND && report.path == XGCD_PATH_NONE && mock.jobs == 0);
    }
    for (int i = 0; i < 3; i++) {
        check_int(ints[place[i]], results[i]);
        mpz_clear(results[i]);
    }
    for (int i = 0; i < 5; i++)
        free(ints[i]);
}

/* Converts `value`, if `from` can hold it, between bytes and words. */
static void compare_conversion(const mpz_t value, layout from, layout to)
{
    const size_t in_length = from.count * from.size, out_length = to.count * to.size;
    if (!fits(value, 8 * in_length))
        return;
    const int shared = job->place != APART;
    const size_t in_at = is_astride() && from.size == 1, out_at = is_astride() && to.size == 1;
    const size_t in_end = in_at + in_length, out_end = out_at + out_length;
    char *block = allocate(shared && out_end > in_end ? out_end : in_end);
    void *in = block + in_at, *out = shared ? block + out_at : allocate(out_length);
    store(in, from, value);

    xgcd_status status;
    if (from.size == 1)
        status = (from.order > 0 ? xgcd_from_be : xgcd_from_le)(out, job->bits, in, in_length);
    else
        status = (to.order > 0 ? xgcd_to_be : xgcd_to_le)(out, out_length, in, job->bits);
    const int in_range = fits(value, job->bits) && fits(value, 8 * out_length);
    CHECK(status == (in_range ? XGCD_OK : XGCD_BAD_OPERAND));
    mpz_mul_si(expected, value, in_range);
    CHECK(holds(out, to, expected));
    if (!shared)
        free(out);
    free(block);
}

static void compare_conversions(int order)
{
    /* Just enough for `a`, one byte too few, the usual length, and more than the words hold. */
    const size_t needed = XGCD_BYTES(mpz_sizeinbase(a, 2));
    const size_t lengths[] = {needed, needed - 1, XGCD_BYTES(job->bits), XGCD_BYTES(job->bits) + 5};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        const layout bytes = {lengths[i], 1, order};
        compare_conversion(a, bytes, as_words());
        compare_conversion(a, as_words(), bytes);
    }

    /* A set bit in the first byte that has no word to go to. */
    const layout longer = {4 * XGCD_WORDS(job->bits) + 1, 1, order};
    mpz_t large;
    mpz_init_set(large, a);
    mpz_setbit(large, 8 * (longer.count - 1));
    compare_conversion(large, longer, as_words());
    mpz_clear(large);
}

void compare_with_gmp(const comparison *next)
{
    job = next;
    mpz_inits(a, b, expected, actual, NULL);
    mpz_abs(a, job->a);
    mpz_abs(b, job->b);

    compare_inverse(0);
    compare_inverse(PUBLIC);
    compare_p25519();
    compare_quotient();
    compare_prepared(0);
    compare_prepared(job->r_bits);
    compare_gcd();
    compare_background(0);
    compare_background(SCALED);
    compare_background(WANTS_GCD);
    compare_gcdext();
    compare_jacobi();
    for (int order = -1; order <= 1; order += 2) {
        compare_inverse_of_bytes(order);
        compare_conversions(order);
    }

    if (job->log)
        fputc('\n', job->log);
    mpz_clears(a, b, expected, actual, NULL);
}
