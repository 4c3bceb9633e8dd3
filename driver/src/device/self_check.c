/* The sums are worked out after the job, from its numbers, so that a device without them pays
 * nothing for each word. They are secrets. Whether they agree is the device's health. */
#include "self_check.h"

#include "../mask.h"
#include "steps.h"

ALWAYS_INLINE uint32_t sum_step(uint32_t sum, uint32_t word)
{
    return (sum << 1 | sum >> 31) ^ word;
}

/* WRITE_SUM after n more `words`, from `offset` up. */
static uint32_t after_writes(uint32_t sum, uint32_t offset, const uint32_t *words, size_t n)
{
    for (const uint32_t *end = words + n; words != end; offset += WORD_BYTES)
        sum = sum_step(sum, *words++ ^ offset);
    return sum;
}

/* What X_SUM or GCD_SUM is for a result of n `words`. */
static uint32_t sum_of(const uint32_t *words, size_t n)
{
    uint32_t sum = 0;
    for (const uint32_t *word = words + n; word != words;)
        sum = sum_step(sum, *--word);
    return sum;
}

/* Whether the device saw the writes of `begin`, and has the results that `collect` read. */
static NOINLINE int agrees(const xgcd_device *device, const device_job *job, uint32_t config)
{
    const xgcd_port *port = &device->port;
    const size_t n = XGCD_WORDS(job->bits);
    xgcd_note_stack(job->stack, transfer_bytes(device));

    uint32_t sum = after_writes(config ^ XGCD_REG_CONFIG, XGCD_REG_A, job->x, n);
    sum = after_writes(sum, XGCD_REG_B, job->m, n);
    if (job->scale)
        sum = after_writes(sum, XGCD_REG_SCALE, job->scale, n);
    if (port->wait)
        sum = sum_step(sum, XGCD_INTERRUPT_ENABLE ^ XGCD_REG_INTERRUPT);
    sum = sum_step(sum, XGCD_COMMAND_START ^ XGCD_REG_COMMAND);
    uint32_t wrong = sum ^ port_read(port, XGCD_REG_WRITE_SUM);

    if (job->v)
        wrong |= sum_of(job->v, n) ^ port_read(port, XGCD_REG_X_SUM);
    if (job->g)
        wrong |= sum_of(job->g, n) ^ port_read(port, XGCD_REG_GCD_SUM);

    const uint32_t writes = (uint32_t)n * (job->scale ? 3u : 2u) + (port->wait ? 3u : 2u);
    /* Without the barrier, GCC at -O0 chooses this bit with a branch. */
    const uint32_t verdict = value_barrier(~job->coprime) & XGCD_ERROR_NO_INVERSE;
    const uint32_t summary = verdict | XGCD_SUMMARY_ANSWERED |
                             (writes << XGCD_SUMMARY_WRITES_SHIFT & XGCD_SUMMARY_WRITES) |
                             job->cycles << XGCD_SUMMARY_CYCLES_SHIFT;
    wrong |= summary ^ port_read(port, XGCD_REG_SUMMARY);
    return xgcd_declassify(mask_if_nonzero(wrong)) == 0;
}

/* A wipe that was lost is made again. */
xgcd_status xgcd_self_check_finish(const xgcd_device *device, const device_job *job,
                                   uint32_t config, xgcd_status status)
{
    const int is_sound =
        status == XGCD_TIMEOUT || (status == XGCD_OK && agrees(device, job, config));
    if (is_sound && xgcd_device_wipe(&device->port, device->capabilities))
        return status;
    return xgcd_blame(device);
}
