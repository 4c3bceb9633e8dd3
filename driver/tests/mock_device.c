#include "mock_device.h"

#include <stdlib.h>
#include <string.h>

#include "../src/bingcd/bingcd.h"
#include "../src/modular.h"
#include "xgcd_regs.h"

#define REQUIRE(condition) ((condition) ? (void)0 : abort())
#define SLOW_POLLS 2

uint32_t mock_capabilities(mock_kind kind)
{
    const uint32_t bezout = XGCD_CAPABILITIES_VARIABLE_TIME | XGCD_CAPABILITIES_BEZOUT;
    const uint32_t scaling = bezout | XGCD_CAPABILITIES_SCALE;
    const uint32_t keeping = scaling | XGCD_CAPABILITIES_CALLS | XGCD_CAPABILITIES_KEEPING;
    const uint32_t extras[MOCK_KINDS] = {
        [MOCK_BEZOUT] = bezout,   [MOCK_STUCK] = bezout,
        [MOCK_SCALING] = scaling, [MOCK_CALLING] = XGCD_CAPABILITIES_CALLS,
        [MOCK_KEEPING] = keeping, [MOCK_UNSEALED] = keeping,
        [MOCK_CHECKING] = keeping | XGCD_CAPABILITIES_SELF_CHECK,
    };
    return XGCD_MAX_BITS | XGCD_CAPABILITIES_CONSTANT_TIME | extras[kind] |
           XGCD_ENGINE_JUMP << XGCD_CAPABILITIES_ENGINE_SHIFT;
}

static int has(const mock_device *mock, uint32_t capability)
{
    return (mock_capabilities(mock->kind) & capability) != 0;
}

static void mark(const mock_device *mock, void *memory, size_t length, int secret)
{
    if (mock->mark)
        mock->mark(memory, length, secret);
}

static int fits(const uint32_t *number, size_t bits)
{
    uint32_t excess = bits % 32 ? number[bits / 32] >> (bits % 32) : 0;
    for (size_t i = XGCD_WORDS(bits); i < MOCK_WORDS; i++)
        excess |= number[i];
    return excess == 0;
}

static int exceeds(const uint32_t *a, const uint32_t *b, size_t n)
{
    while (n > 1 && a[n - 1] == b[n - 1])
        n--;
    return a[n - 1] > b[n - 1];
}

static void apply_scale(mock_secrets *held, size_t n)
{
    uint32_t product[MOCK_WORDS];
    while (!held->b[n - 1])
        n--;
    xgcd_modular_product(product, held->scale, held->x, held->b, n);
    memcpy(held->x, product, n * sizeof *product);
}

/* The fallback stands in for the core. Results still face GMP, so a fault in it cannot hide. */
static xgcd_status compute(mock_device *mock)
{
    mock_secrets *held = &mock->secrets;
    const size_t asked = mock->config & XGCD_CONFIG_OPERAND_BITS;
    const size_t bits = asked ? asked : XGCD_MAX_BITS;
    if (bits > XGCD_MAX_BITS || !(held->b[0] & 1) || !fits(held->a, bits) || !fits(held->b, bits) ||
        exceeds(held->scale, held->b, XGCD_WORDS(bits)))
        return XGCD_BAD_OPERAND;
    stack_use stack = NO_STACK_USE;
    xgcd_bingcd_var(held->gcd, held->x, held->a, held->b, bits, &stack);
    if (mock->has_scale)
        apply_scale(held, XGCD_WORDS(bits));
    return fits(held->gcd, 1) ? XGCD_OK : XGCD_NO_INVERSE;
}

static void start(mock_device *mock, unsigned is_call)
{
    mock_secrets *held = &mock->secrets;
    mock->jobs++;
    mock->calls += is_call;
    mock->scaled_jobs += mock->has_scale != 0;
    mock->variable_time_jobs += (mock->config & XGCD_CONFIG_VARIABLE_TIME) != 0;
    mark(mock, held, sizeof *held, 0);
    held->verdict = compute(mock);
    mock->flagged_jobs += !is_call && held->verdict == XGCD_BAD_OPERAND;
    if (is_call ? mock->kind == MOCK_UNSEALED
                : held->verdict && !has(mock, XGCD_CAPABILITIES_BEZOUT))
        memset(held->x, 0xff, sizeof held->x); /* No caller may see this. */
    else if (is_call && held->verdict)
        memset(held->x, 0, sizeof held->x);
    mark(mock, held, sizeof *held, 1);
    mock->status = XGCD_STATUS_BUSY;
    mock->polls_to_go = SLOW_POLLS;
}

static void wipe(mock_device *mock)
{
    memset(&mock->secrets, 0, sizeof mock->secrets);
    mock->secrets.scale[0] = 1;
    mock->has_scale = 0;
    mock->config = mock->owner = mock->writes = 0;
    mock->phase = MOCK_FRESH;
    mock->place = 0;
    mock->status = mock->kind == MOCK_CALLING ? XGCD_STATUS_CLEARING : 0;
    mock->polls_to_go = SLOW_POLLS;
}

static uint32_t read_status(mock_device *mock)
{
    if (mock->polls_to_go)
        mock->polls_to_go--;
    else if (mock->status == XGCD_STATUS_CLEARING)
        mock->status = 0;
    else if (mock->status == XGCD_STATUS_BUSY && mock->kind != MOCK_STUCK)
        mock->status = XGCD_STATUS_DONE;
    return mock->status;
}

static uint32_t *window_word(mock_device *mock, uint32_t offset)
{
    const uint32_t stride = XGCD_REG_B - XGCD_REG_A, index = offset % stride / 4;
    REQUIRE(index < MOCK_WORDS);
    switch (offset - offset % stride) {
    case XGCD_REG_A:
        return &mock->secrets.a[index];
    case XGCD_REG_B:
        return &mock->secrets.b[index];
    case XGCD_REG_SCALE:
        REQUIRE(has(mock, XGCD_CAPABILITIES_SCALE));
        return &mock->secrets.scale[index];
    case XGCD_REG_X:
        return &mock->secrets.x[index];
    case XGCD_REG_GCD:
        return &mock->secrets.gcd[index];
    default:
        abort();
    }
}

static void open_call(mock_device *mock, uint32_t word)
{
    REQUIRE(has(mock, XGCD_CAPABILITIES_CALLS) && mock->phase == MOCK_FRESH);
    REQUIRE(!(word & XGCD_CALL_SCALED) || has(mock, XGCD_CAPABILITIES_SCALE));
    REQUIRE(!(word & XGCD_CALL_KEEP) || has(mock, XGCD_CAPABILITIES_KEEPING));
    REQUIRE(!(word & XGCD_CALL_BIG_ENDIAN)); /* That is for mapped ports. */
    mock->config = word;
    mock->secrets.balance -= word;
    mock->has_scale = (word & XGCD_CALL_SCALED) != 0;
    mock->phase = MOCK_MODULUS;
    mock->moduli++;
}

/* Steps to a number's next word, or to the first word of the next phase. */
static void advance(mock_device *mock)
{
    if (++mock->place < XGCD_WORDS(mock->config & XGCD_CALL_OPERAND_BITS))
        return;
    mock->place = 0;
    mock->phase++;
    if (mock->phase == MOCK_SCALE && !mock->has_scale)
        mock->phase = MOCK_NUMBER;
    if (mock->phase == MOCK_RESULT)
        start(mock, 1);
}

static void push_operand(mock_device *mock, uint32_t word)
{
    static const uint32_t windows[] = {XGCD_REG_B, XGCD_REG_SCALE, XGCD_REG_A};
    REQUIRE(mock->phase >= MOCK_MODULUS && mock->phase <= MOCK_NUMBER);
    *window_word(mock, windows[mock->phase - MOCK_MODULUS] + 4 * (uint32_t)mock->place) = word;
    mock->secrets.balance -= word;
    advance(mock);
}

static uint32_t pop_result(mock_device *mock)
{
    REQUIRE(mock->phase == MOCK_RESULT && mock->status == XGCD_STATUS_DONE);
    const uint32_t word = mock->secrets.x[mock->place];
    mock->secrets.balance -= word;
    advance(mock);
    return word;
}

static uint32_t summary(const mock_device *mock)
{
    return (mock->secrets.verdict & XGCD_SUMMARY_VERDICT) | XGCD_SUMMARY_ANSWERED |
           mock->writes % 16 << XGCD_SUMMARY_WRITES_SHIFT |
           MOCK_CYCLES << XGCD_SUMMARY_CYCLES_SHIFT;
}

static uint32_t pop_receipt(mock_device *mock)
{
    mock_secrets *held = &mock->secrets;
    REQUIRE(mock->phase == MOCK_RECEIPT);
    if (mock->kind == MOCK_UNSEALED)
        return 0;
    uint32_t unaccounted = held->balance ^ summary(mock);
    mark(mock, &unaccounted, sizeof unaccounted, 0);
    REQUIRE(!has(mock, XGCD_CAPABILITIES_SELF_CHECK) || !unaccounted);
    held->balance = 0;
    const uint32_t receipt = (held->verdict & XGCD_RECEIPT_VERDICT) |
                             (mock->kind == MOCK_CALLING ? XGCD_RECEIPT_CLEARING : 0) |
                             XGCD_SEAL << XGCD_RECEIPT_SEAL_SHIFT |
                             MOCK_CYCLES << XGCD_RECEIPT_CYCLES_SHIFT;
    if (mock->config & XGCD_CALL_KEEP) {
        memset(held->a, 0, sizeof held->a);
        memset(held->x, 0, sizeof held->x);
        mock->status = 0;
        mock->phase = MOCK_NUMBER;
    } else {
        wipe(mock);
    }
    return receipt;
}

static void take_fingerprint(mock_device *mock, uint32_t word)
{
    uint32_t difference = word ^ mock->secrets.fingerprint;
    mark(mock, &difference, sizeof difference, 0);
    REQUIRE(has(mock, XGCD_CAPABILITIES_KEEPING) && (mock->phase == MOCK_MODULUS || !difference));
    mock->secrets.fingerprint = word;
}

static uint32_t sum_of(const uint32_t *window)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < MOCK_WORDS; i++)
        sum ^= window[i] << i % 32 | window[i] >> (32 - i % 32) % 32;
    return sum;
}

static uint32_t mock_read(void *context, uint32_t offset)
{
    mock_device *mock = context;
    switch (offset) {
    case XGCD_REG_ID:
        return XGCD_IDENTITY;
    case XGCD_REG_VERSION:
        return XGCD_MAP_MAJOR << XGCD_VERSION_MAJOR_SHIFT | XGCD_MAP_MINOR;
    case XGCD_REG_CAPABILITIES:
        return mock_capabilities(mock->kind);
    case XGCD_REG_MAX_CYCLES:
        return MOCK_CYCLES;
    case XGCD_REG_CYCLES:
        return mock->status == XGCD_STATUS_DONE ? MOCK_CYCLES : 0;
    case XGCD_REG_CONFIG:
        return mock->config;
    case XGCD_REG_STATUS:
        return read_status(mock);
    case XGCD_REG_ERROR:
        return (mock->secrets.verdict & XGCD_ERROR_NO_INVERSE) |
               (mock->flagged_jobs ? XGCD_ERROR_BAD_OPERANDS : 0);
    case XGCD_REG_RESULT:
        return pop_result(mock);
    case XGCD_REG_RECEIPT:
        return pop_receipt(mock);
    case XGCD_REG_WRITE_SUM:
        return mock->secrets.write_sum;
    case XGCD_REG_SUMMARY:
        return summary(mock);
    case XGCD_REG_X_SUM:
        return sum_of(mock->secrets.x);
    case XGCD_REG_GCD_SUM:
        return sum_of(mock->secrets.gcd);
    case XGCD_REG_OWNER:
        REQUIRE(has(mock, XGCD_CAPABILITIES_KEEPING));
        return mock->owner;
    default:
        return *window_word(mock, offset);
    }
}

static void mock_write(void *context, uint32_t offset, uint32_t value)
{
    mock_device *mock = context;
    if (offset == XGCD_REG_CALL_SUM) {
        REQUIRE(has(mock, XGCD_CAPABILITIES_SELF_CHECK));
        mock->secrets.balance += value;
        return;
    }
    const uint32_t sum = mock->secrets.write_sum;
    mock->secrets.write_sum = (sum << 1 | sum >> 31) ^ offset ^ value;
    mock->writes++;
    if (offset == XGCD_REG_COMMAND && (value & XGCD_COMMAND_WIPE)) {
        wipe(mock);
    } else if (offset == XGCD_REG_COMMAND && (value & XGCD_COMMAND_START)) {
        start(mock, 0);
    } else if (offset == XGCD_REG_CONFIG) {
        mock->config = value;
        mock->phase = MOCK_CLOSED;
    } else if (offset == XGCD_REG_CALL) {
        open_call(mock, value);
    } else if (offset == XGCD_REG_OPERAND) {
        push_operand(mock, value);
    } else if (offset == XGCD_REG_OWNER) {
        mock->owner = value;
    } else if (offset == XGCD_REG_FINGERPRINT) {
        take_fingerprint(mock, value);
    } else if (offset >= XGCD_REG_A) {
        *window_word(mock, offset) = value;
        mock->has_scale |= offset == XGCD_REG_SCALE;
    }
}

const xgcd_device *mock_open(mock_device *mock, mock_kind kind)
{
    const xgcd_port port = {.read = mock_read, .write = mock_write, .context = mock};
    memset(mock, 0, sizeof *mock);
    mock->kind = kind;
    if (kind == MOCK_ABSENT)
        return NULL;
    REQUIRE(xgcd_probe(&mock->device, &port) == XGCD_OK);
    return &mock->device;
}
