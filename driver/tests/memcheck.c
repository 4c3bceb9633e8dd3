/* Runs each constant-time function under Valgrind, at the widths given, with its secrets marked
 * undefined. Memcheck then reports any branch or address that depends on them.
 *
 * It prints a line for each call, device and parity: the name, the device, the parity, the errors,
 * the values that the library declassified, and the runs that the device served.
 */
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

#include "../src/mask.h"
#include "mock_device.h"
#include "preset_device.h"
#include "secret_calls.h"

static void mark(void *memory, size_t length, int secret)
{
    if (secret)
        (void)VALGRIND_MAKE_MEM_UNDEFINED(memory, length);
    else
        (void)VALGRIND_MAKE_MEM_DEFINED(memory, length);
}

static unsigned declassified;

uint32_t xgcd_declassify(uint32_t value)
{
    declassified++;
    mark(&value, sizeof value, 0);
    return value;
}

static void reveal_parity(operands *o)
{
    const uint32_t word = ~UINT32_C(1); /* A set bit is undefined. */
    const uint8_t byte = 0xfe;
    (void)VALGRIND_SET_VBITS(o->m, &word, sizeof word);
    (void)VALGRIND_SET_VBITS(o->m_le, &byte, 1);
    (void)VALGRIND_SET_VBITS(o->m_be + XGCD_BYTES(o->bits) - 1, &byte, 1);
}

/* The mocks come first, and then the presets. */
static void attach(operands *o, int device)
{
    static mock_device mock;
    o->out = o->room;
    if (device < MOCK_KINDS) {
        o->device = mock_open(&mock, (mock_kind)device);
        mock.mark = mark;
        mock.device.port.max_polls = 8; /* A stuck job ends sooner. */
    } else {
        uint32_t secret = 0;
        mark(&secret, sizeof secret, 1);
        o->device = preset_open((preset_kind)(device - MOCK_KINDS), secret, secret);
        o->out = preset_out(o->room, XGCD_WORDS(o->bits));
    }
}

typedef struct tally {
    unsigned errors, declassified, served;
} tally;

static void run(const secret_call *call, size_t bits, uint32_t parity, int device, tally *sum)
{
    operands o = {.bits = bits, .x = {7, 1}, .m = {10 + parity}};
    attach(&o, device);
    derive_operands(&o);
    mark(o.x, offsetof(operands, room) - offsetof(operands, x), 1);
    if (call->public_parity)
        reveal_parity(&o);
    if (call->before)
        call->before(&o);

    /* A static C library sets off memcheck too, so only errors from here on count. */
    const unsigned earlier = VALGRIND_COUNT_ERRORS;
    declassified = 0;
    call->run(&o);
    (void)VALGRIND_CHECK_VALUE_IS_DEFINED(o.report); /* A caller may branch on it. */
    sum->errors += VALGRIND_COUNT_ERRORS - earlier;
    sum->declassified += declassified;

    if (call->after)
        call->after(&o);
    sum->served += o.report.path == XGCD_PATH_HARDWARE;
}

int main(int argc, char **argv)
{
    if (!RUNNING_ON_VALGRIND)
        return 1;
    for (const secret_call *call = secret_calls; call->name; call++) {
        const int devices = call->uses_device ? (int)MOCK_KINDS + PRESET_KINDS : 1;
        for (int device = 0; device < devices; device++) {
            for (uint32_t parity = 0; parity < 2; parity++) {
                tally sum = {0, 0, 0};
                for (int i = 1; i < argc; i++)
                    run(call, strtoul(argv[i], NULL, 10), parity, device, &sum);
                printf("%s,%d,%u,%u,%u,%u\n", call->name, device, (unsigned)parity, sum.errors,
                       sum.declassified, sum.served);
            }
        }
    }
    return 0;
}
