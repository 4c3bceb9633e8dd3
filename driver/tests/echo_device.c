#include "echo_device.h"

#include "xgcd_regs.h"

#define CYCLES 77u

static struct {
    echo_kind kind;
    const xgcd_ring *ring;
    xgcd_device device;
    uint32_t status, config, has_scale, written, read;
    uint32_t write_sum, writes, result_sum;
    uint32_t words[2 * XGCD_POLY_MAX_DEGREE];
    uint32_t mapped[XGCD_MAP_BYTES / 4];
} echo;

static uint32_t found(void)
{
    return echo.words[echo.written - 1] != 0;
}

static uint32_t read_inverter(uint32_t offset)
{
    const uint32_t minus_one = echo.ring->prime - 1u;
    switch (offset) {
    case XGCD_POLY_REG_RING:
        return echo.ring->prime;
    case XGCD_POLY_REG_MODULUS:
        return minus_one << XGCD_POLY_MODULUS_LINEAR_SHIFT | minus_one;
    case XGCD_POLY_REG_ERROR:
        return (1 - found()) * XGCD_POLY_ERROR_NO_INVERSE;
    case XGCD_POLY_REG_CYCLES:
        return CYCLES;
    default:
        echo.read++;
        return echo.words[echo.read - 1] * found() | XGCD_POLY_RESULT_VALID |
               (echo.read == echo.written ? XGCD_POLY_RESULT_LAST : 0);
    }
}

static uint32_t read_result(uint32_t offset)
{
    const uint32_t word = ~echo.words[echo.read++], turns = offset / 4 % 32;
    echo.result_sum ^= word << turns | word >> (32 - turns) % 32;
    return word;
}

static uint32_t read_register(void *context, uint32_t offset)
{
    (void)context;
    if (offset == XGCD_REG_CAPABILITIES)
        return echo.device.capabilities;
    if (offset == XGCD_REG_STATUS)
        return echo.status;
    if (echo.ring)
        return read_inverter(offset);
    switch (offset) {
    case XGCD_REG_CONFIG:
        return echo.config;
    case XGCD_REG_ERROR:
        return (1 - found()) * XGCD_ERROR_NO_INVERSE;
    case XGCD_REG_CYCLES:
        return CYCLES;
    case XGCD_REG_WRITE_SUM:
        return echo.write_sum;
    case XGCD_REG_SUMMARY:
        return (1 - found()) | XGCD_SUMMARY_ANSWERED |
               echo.writes % 16 << XGCD_SUMMARY_WRITES_SHIFT | CYCLES << XGCD_SUMMARY_CYCLES_SHIFT;
    case XGCD_REG_X_SUM:
    case XGCD_REG_GCD_SUM:
        return echo.result_sum;
    case XGCD_REG_RECEIPT:
        echo.status = echo.kind == ECHO_CHECKING ? 0 : echo.status;
        return (1 - found()) | CYCLES << XGCD_RECEIPT_CYCLES_SHIFT |
               (echo.kind == ECHO_UNSEALED ? 0 : XGCD_SEAL << XGCD_RECEIPT_SEAL_SHIFT);
    default:
        if (offset == XGCD_REG_RESULT || offset >= XGCD_REG_X)
            return read_result(offset);
        return offset >= XGCD_REG_SCALE && !echo.has_scale ? offset == XGCD_REG_SCALE
                                                           : echo.mapped[offset / 4];
    }
}

static void write_register(void *context, uint32_t offset, uint32_t value)
{
    (void)context;
    if (offset == XGCD_REG_CALL_SUM)
        return;
    /* A wipe must touch no secret, since some functions that ask for one have no scrub. */
    if (offset != XGCD_REG_COMMAND || value == XGCD_COMMAND_START) {
        echo.write_sum = (echo.write_sum << 1 | echo.write_sum >> 31) ^ offset ^ value;
        echo.writes++;
    }
    if (offset == XGCD_REG_COMMAND && value == XGCD_COMMAND_START) {
        echo.status = echo.ring ? XGCD_STATUS_BUSY | XGCD_POLY_STATUS_READY : XGCD_STATUS_DONE;
    } else if (offset == XGCD_REG_COMMAND) {
        echo.status = echo.kind == ECHO_FAILING ? echo.status : 0;
        echo.has_scale = echo.mapped[XGCD_REG_OWNER / 4] = 0;
        echo.write_sum = echo.writes = echo.result_sum = 0;
    } else if (!echo.ring && offset == XGCD_REG_CONFIG) {
        echo.config = value;
    } else {
        echo.words[echo.written++] = echo.mapped[offset / 4] = value;
        echo.has_scale |= offset == XGCD_REG_SCALE;
        if (!echo.ring && offset == XGCD_REG_OPERAND)
            echo.status = XGCD_STATUS_DONE;
        if (echo.ring && echo.written == echo.ring->degree)
            echo.status = XGCD_STATUS_DONE;
    }
}

/* Plain memory can pass for a core until the last wipe, which leaves STATUS as it is. */
static int finish_mapped_job(void *context)
{
    (void)context;
    const int started = echo.mapped[XGCD_REG_COMMAND / 4] == XGCD_COMMAND_START;
    echo.mapped[XGCD_REG_STATUS / 4] = started ? XGCD_STATUS_DONE : XGCD_STATUS_BUSY;
    echo.mapped[XGCD_REG_CYCLES / 4] = CYCLES;
    for (size_t i = 0; i < XGCD_WORDS(XGCD_MAX_BITS); i++)
        echo.mapped[XGCD_REG_X / 4 + i] = ~echo.mapped[XGCD_REG_A / 4 + i];
    return 1;
}

const xgcd_device *echo_open(echo_kind kind, const xgcd_ring *ring)
{
    const uint32_t inverter = XGCD_ENGINE_POLY << XGCD_CAPABILITIES_ENGINE_SHIFT;
    const uint32_t calls =
        XGCD_CAPABILITIES_CALLS | XGCD_CAPABILITIES_KEEPING | XGCD_CAPABILITIES_SCALE;
    const uint32_t extras = calls | (kind == ECHO_CHECKING ? XGCD_CAPABILITIES_SELF_CHECK : 0);
    const uint32_t modes = XGCD_CAPABILITIES_CONSTANT_TIME | XGCD_CAPABILITIES_BEZOUT |
                           (kind >= ECHO_CALLING ? extras : 0);
    echo.kind = kind;
    echo.ring = ring;
    echo.status = echo.written = echo.read = 0;
    echo.device.port.read = read_register;
    echo.device.port.write = write_register;
    echo.device.capabilities = ring ? inverter | ring->degree : modes | XGCD_MAX_BITS;
    echo.device.max_cycles = CYCLES;

    const int is_mapped = kind == ECHO_FAILING && !ring;
    echo.device.port.base = is_mapped ? echo.mapped : NULL;
    echo.device.port.wait = is_mapped ? finish_mapped_job : NULL;
    echo.mapped[XGCD_REG_CAPABILITIES / 4] = echo.device.capabilities;
    echo.mapped[XGCD_REG_STATUS / 4] = echo.mapped[XGCD_REG_OWNER / 4] = 0;
    return kind == ECHO_ABSENT ? NULL : &echo.device;
}
