/* The driver of the class-group squarer. Its numbers are public, so it may branch on them. */
#include "../arguments.h"
#include "../device/device.h"
#include "../device/port.h"
#include "../words.h"
#include "xgcd_regs.h"

#define LEAST_WIDTH 64u

/* CYCLES moves between any two reads that the core's own clock answers. The margin is for a bridge
 * that answers from a copy. */
#define DEFAULT_POLLS 4096u

static size_t half_of(size_t bits)
{
    return (bits + 1) / 2;
}

static int is_squarer(uint32_t capabilities, uint32_t max_cycles)
{
    const uint32_t width = FIELD(capabilities, VDF_CAPABILITIES_WIDTH);
    return FIELD(capabilities, VDF_CAPABILITIES_ENGINE) == XGCD_ENGINE_VDF &&
           width >= LEAST_WIDTH && width <= XGCD_INT_BITS && max_cycles >= 1;
}

xgcd_status xgcd_vdf_probe(xgcd_device *device, const xgcd_port *port)
{
    return xgcd_device_probe(device, port, XGCD_VDF_IDENTITY, XGCD_VDF_MAP_MAJOR, is_squarer);
}

static size_t width_of(const xgcd_device *device)
{
    return FIELD(device->capabilities, VDF_CAPABILITIES_WIDTH);
}

/* The size of B and of RESULT_B, whose sign fills their last word. */
static size_t signed_words(const xgcd_device *device)
{
    return XGCD_WORDS(half_of(width_of(device)) + 1);
}

/* A 64-bit count that may be rising. If its high word changes meanwhile, then the count has just
 * passed through that word with a low word of 0. */
static uint64_t read_count(const xgcd_port *port, uint32_t offset)
{
    const uint32_t before = port_read(port, offset + WORD_BYTES);
    const uint32_t low = port_read(port, offset);
    const uint32_t high = port_read(port, offset + WORD_BYTES);
    return (uint64_t)high << 32 | (high == before ? low : 0);
}

/* Writes n words of a number with `used` words, in two's complement. Returns the next checksum. */
static uint32_t put(const xgcd_port *port, uint32_t offset, size_t n, const uint32_t *words,
                    size_t used, int negative, uint32_t sum)
{
    uint32_t carry = 1;
    for (size_t i = 0; i < n; i++, offset += WORD_BYTES) {
        uint32_t word = i < used ? words[i] : 0;
        if (negative) {
            word = ~word + carry;
            carry = carry && !word;
        }
        port_write(port, offset, word);
        sum = checksum_step(sum, word);
    }
    return sum;
}

/* The next checksum, from n words that the device holds. */
static uint32_t held(const xgcd_port *port, uint32_t offset, size_t n, uint32_t sum)
{
    for (; n--; offset += WORD_BYTES)
        sum = checksum_step(sum, port_read(port, offset));
    return sum;
}

/* Whether the device holds this job's request. A reset, a wipe or another job would change it. */
static int holds_request(const xgcd_vdf_job *job)
{
    const xgcd_port *port = &job->device->port;
    const size_t width = width_of(job->device);
    uint32_t sum = held(port, XGCD_VDF_REG_DISCRIMINANT, XGCD_WORDS(width), 0);
    sum = held(port, XGCD_VDF_REG_A, XGCD_WORDS(half_of(width)), sum);
    sum = held(port, XGCD_VDF_REG_B, signed_words(job->device), sum);
    return held(port, XGCD_VDF_REG_SQUARINGS, 2, sum) == job->checksum;
}

static void write_request(xgcd_vdf_job *job, const xgcd_int *discriminant, const xgcd_int *a,
                          const xgcd_int *b)
{
    const xgcd_port *port = &job->device->port;
    const size_t width = width_of(job->device), n = XGCD_WORDS(job->bits);
    const uint32_t count[2] = {(uint32_t)job->squarings, (uint32_t)(job->squarings >> 32)};
    uint32_t sum =
        put(port, XGCD_VDF_REG_DISCRIMINANT, XGCD_WORDS(width), discriminant->words, n, 0, 0);
    sum = put(port, XGCD_VDF_REG_A, XGCD_WORDS(half_of(width)), a->words, n, 0, sum);
    sum = put(port, XGCD_VDF_REG_B, signed_words(job->device), b->words, n, b->negative, sum);
    job->checksum = put(port, XGCD_VDF_REG_SQUARINGS, 2, count, 2, 0, sum);
}

/* Whether a number of n words is below 2^bits. */
static int fits(const uint32_t *words, size_t n, size_t bits)
{
    const size_t used = XGCD_WORDS(bits);
    return !(words[used - 1] & ~top_word_bits(bits)) && !words_nonzero(words + used, n - used);
}

/* Why the job cannot go to the device, or XGCD_OK. The device itself judges the arithmetic. */
static xgcd_status check_job(const xgcd_device *device, const xgcd_int *discriminant,
                             const xgcd_int *a, const xgcd_int *b, size_t bits)
{
    const xgcd_status status = check_arguments(discriminant && a && b, bits);
    if (status != XGCD_OK)
        return status;
    const size_t n = XGCD_WORDS(bits), half = half_of(bits);
    if (!discriminant->negative || a->negative || !fits(discriminant->words, n, bits) ||
        !fits(a->words, n, half) || !fits(b->words, n, half))
        return XGCD_BAD_OPERAND;
    if (!device || !device->capabilities)
        return XGCD_NO_DEVICE;
    if (!is_squarer(device->capabilities, device->max_cycles))
        return XGCD_UNSUPPORTED;
    return bits > width_of(device) ? XGCD_TOO_WIDE : XGCD_OK;
}

/* Takes the job off its device. Returns `status`, unless that is XGCD_OK and the wipe fails. */
static xgcd_status end(xgcd_vdf_job *job, xgcd_status status)
{
    const int wiped = xgcd_wipe(job->device) == XGCD_OK;
    job->device = NULL;
    job->status = status == XGCD_OK && !wiped ? XGCD_DEVICE_ERROR : status;
    return job->status;
}

/* What a job that is off its device answers: why it failed, or else that it is no job. */
static xgcd_status ended(const xgcd_vdf_job *job)
{
    return job && job->status != XGCD_OK ? job->status : XGCD_BAD_ARGUMENT;
}

static uint32_t patience(const xgcd_port *port)
{
    return port->max_polls ? port->max_polls : DEFAULT_POLLS;
}

xgcd_status xgcd_vdf_start(const xgcd_device *device, xgcd_vdf_job *job,
                           const xgcd_int *discriminant, const xgcd_int *a, const xgcd_int *b,
                           size_t bits, uint64_t squarings)
{
    if (!job)
        return XGCD_BAD_ARGUMENT;
    job->progress.squarings = job->progress.cycles = job->last_rise = 0;
    job->squarings = squarings;
    job->bits = bits;
    job->device = NULL;
    job->status = check_job(device, discriminant, a, b, bits);
    if (job->status == XGCD_OK)
        job->status = xgcd_wipe(device);
    if (job->status != XGCD_OK)
        return job->status;

    job->device = device;
    job->polls_left = patience(&device->port);
    write_request(job, discriminant, a, b);
    if (device->port.wait)
        port_write(&device->port, XGCD_REG_INTERRUPT, XGCD_INTERRUPT_ENABLE);
    port_write(&device->port, XGCD_REG_COMMAND, XGCD_COMMAND_START);
    return holds_request(job) ? XGCD_OK : end(job, XGCD_DEVICE_ERROR);
}

static uint32_t state_of(const xgcd_port *port)
{
    return port_read(port, XGCD_REG_STATUS) & BUSY_OR_DONE;
}

/* The verdict on a job that the device has finished. */
static xgcd_status verdict(const xgcd_vdf_job *job)
{
    const uint32_t errors = port_read(&job->device->port, XGCD_VDF_REG_ERROR);
    if (!holds_request(job) || job->progress.cycles == 0)
        return XGCD_DEVICE_ERROR;
    if (errors == XGCD_VDF_ERROR_BAD_OPERANDS)
        return XGCD_BAD_OPERAND;
    if (errors == XGCD_VDF_ERROR_NO_INVERSE)
        return XGCD_NO_INVERSE;
    return !errors && job->progress.squarings == job->squarings ? XGCD_OK : XGCD_DEVICE_ERROR;
}

/* Brings the job's progress up to date, and says how it stands. The time-out goes by the device's
 * own clock, so it does not matter how often this is called. */
static xgcd_status observe(xgcd_vdf_job *job)
{
    const xgcd_port *port = &job->device->port;
    const xgcd_vdf_progress *last = &job->progress;
    const uint32_t state = state_of(port);
    const uint64_t cycles = read_count(port, XGCD_VDF_REG_CYCLES);
    const uint64_t squarings = read_count(port, XGCD_VDF_REG_PROGRESS);
    /* A device that has been reset shows neither bit. One that has gone may show both. */
    if (state != XGCD_STATUS_BUSY && state != XGCD_STATUS_DONE)
        return XGCD_DEVICE_ERROR;
    if (cycles < last->cycles || squarings < last->squarings || squarings > job->squarings)
        return XGCD_DEVICE_ERROR;

    /* The count was seen before `last_rise` and again after `cycles`, so it held between them. */
    int stalled = 0;
    if (squarings != last->squarings)
        job->last_rise = read_count(port, XGCD_VDF_REG_CYCLES);
    else
        stalled = cycles > job->last_rise && cycles - job->last_rise > job->device->max_cycles;
    job->polls_left = cycles != last->cycles ? patience(port) : job->polls_left - 1;
    job->progress.squarings = squarings;
    job->progress.cycles = cycles;

    if (state == XGCD_STATUS_DONE)
        return verdict(job);
    return stalled || !job->polls_left ? XGCD_TIMEOUT : XGCD_BUSY;
}

xgcd_status xgcd_vdf_poll(xgcd_vdf_job *job)
{
    if (!job || !job->device)
        return ended(job);
    const xgcd_status status = observe(job);
    return status == XGCD_OK || status == XGCD_BUSY ? status : end(job, status);
}

static void clear_form(xgcd_form *out, size_t bits)
{
    int_set_zero(&out->a, bits);
    int_set_zero(&out->b, bits);
    int_set_zero(&out->c, bits);
}

static xgcd_status refuse_form(xgcd_status status, xgcd_form *out, size_t bits)
{
    if (out)
        clear_form(out, bits);
    return status;
}

/* A reduced form of the job's discriminant fits the job's bits, however wide the device is. */
static void read_form(const xgcd_vdf_job *job, xgcd_form *out)
{
    const xgcd_port *port = &job->device->port;
    const size_t half = half_of(job->bits), n = XGCD_WORDS(half + 1);
    clear_form(out, job->bits);
    xgcd_port_read_words(port, XGCD_VDF_REG_RESULT_A, out->a.words, XGCD_WORDS(half));
    xgcd_port_read_words(port, XGCD_VDF_REG_RESULT_B, out->b.words, n);
    xgcd_port_read_words(port, XGCD_VDF_REG_RESULT_C, out->c.words, XGCD_WORDS(job->bits));
    out->b.negative = (int)(out->b.words[n - 1] >> 31);
    uint32_t carry = 1;
    for (size_t i = 0; out->b.negative && i < n; i++) {
        out->b.words[i] = ~out->b.words[i] + carry;
        carry = carry && !out->b.words[i];
    }
}

xgcd_status xgcd_vdf_collect(xgcd_vdf_job *job, xgcd_form *out)
{
    if (!job || !out)
        return refuse_form(XGCD_BAD_ARGUMENT, out, XGCD_INT_BITS);
    xgcd_status status = xgcd_vdf_poll(job);
    if (status == XGCD_OK) {
        read_form(job, out);
        /* A reset or a wipe that has cleared a word of the result has cleared DONE as well. */
        const int intact = state_of(&job->device->port) == XGCD_STATUS_DONE;
        status = end(job, intact ? XGCD_OK : XGCD_DEVICE_ERROR);
    }
    return status == XGCD_OK ? status : refuse_form(status, out, job->bits);
}

xgcd_status xgcd_vdf_abort(xgcd_vdf_job *job)
{
    if (!job)
        return XGCD_BAD_ARGUMENT;
    return job->device ? end(job, XGCD_OK) : XGCD_OK;
}

xgcd_status xgcd_vdf_run(const xgcd_device *device, xgcd_form *out, const xgcd_int *discriminant,
                         const xgcd_int *a, const xgcd_int *b, size_t bits, uint64_t squarings,
                         xgcd_vdf_progress *progress)
{
    xgcd_vdf_job job;
    /* With nowhere to put the result, the start refuses the job for want of a pointer. */
    xgcd_status status =
        xgcd_vdf_start(device, &job, out ? discriminant : NULL, a, b, bits, squarings);
    if (status == XGCD_OK) {
        const xgcd_port *port = &device->port;
        do {
            /* A long job outlasts any wait, which is no fault unless CYCLES has stood still. */
            if (port->wait && port->wait(port->context) != 0)
                job.polls_left = 1;
        } while (xgcd_vdf_poll(&job) == XGCD_BUSY);
        status = xgcd_vdf_collect(&job, out);
    }
    if (progress) {
        progress->squarings = job.progress.squarings;
        progress->cycles = job.progress.cycles;
    }
    return status == XGCD_OK ? status : refuse_form(status, out, bits);
}
