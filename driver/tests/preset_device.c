#include "preset_device.h"

#include "xgcd_regs.h"

#define CYCLES 77u
#define LEAD XGCD_WORDS(XGCD_MAX_BITS) /* Room for an output that ends on STATUS. */
#define REGISTER(name) preset.memory[LEAD + XGCD_REG_##name / 4]

static struct {
    preset_kind kind;
    xgcd_device device;
    uint32_t memory[LEAD + XGCD_MAP_BYTES / 4];
} preset;

static int finish_job(void *context)
{
    (void)context;
    REGISTER(STATUS) = XGCD_STATUS_DONE;
    return 0;
}

static uint32_t first_status(preset_kind kind)
{
    if (kind == PRESET_WAITING)
        return 0;
    if (kind == PRESET_STUCK)
        return XGCD_STATUS_BUSY;
    return XGCD_STATUS_DONE | (kind == PRESET_LATE ? 0 : XGCD_STATUS_INTERRUPT);
}

static int shows_wipe(preset_kind kind)
{
    return kind == PRESET_CLEARING || kind == PRESET_CHECKING;
}

const xgcd_device *preset_open(preset_kind kind, uint32_t result, uint32_t verdict)
{
    preset.kind = kind;
    preset.device.port.base = &REGISTER(ID);
    preset.device.port.wait = kind == PRESET_WAITING ? finish_job : NULL;
    preset.device.port.max_polls = 3;
    preset.device.max_cycles = CYCLES;
    preset.device.capabilities = XGCD_MAX_BITS | XGCD_CAPABILITIES_CONSTANT_TIME |
                                 XGCD_CAPABILITIES_BEZOUT | XGCD_CAPABILITIES_SCALE |
                                 XGCD_CAPABILITIES_CALLS |
                                 (kind == PRESET_LATE ? 0 : XGCD_CAPABILITIES_KEEPING) |
                                 (kind >= PRESET_CHECKING ? XGCD_CAPABILITIES_SELF_CHECK : 0);

    REGISTER(CAPABILITIES) = preset.device.capabilities;
    REGISTER(STATUS) = first_status(kind);
    REGISTER(OWNER) = REGISTER(CONFIG) = 0;
    REGISTER(RESULT) = shows_wipe(kind) ? 0 : result;
    const int fails = kind == PRESET_UNSEALED || kind == PRESET_SPOILT;
    REGISTER(SUMMARY) = (verdict & XGCD_RECEIPT_VERDICT) | CYCLES << XGCD_RECEIPT_CYCLES_SHIFT;
    REGISTER(RECEIPT) = REGISTER(SUMMARY) | (kind == PRESET_CLEARING ? XGCD_RECEIPT_CLEARING : 0) |
                        (fails ? 0 : XGCD_SEAL << XGCD_RECEIPT_SEAL_SHIFT);
    return &preset.device;
}

uint32_t *preset_out(uint32_t *usual, size_t n)
{
    return shows_wipe(preset.kind) ? &REGISTER(STATUS) + 1 - n : usual;
}
