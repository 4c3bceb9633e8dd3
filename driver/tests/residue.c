/* Makes each call that takes secrets several times, and compares what the calls leave behind.
 *
 * Each run starts from the same registers and stack, with other secrets. So any byte that differs
 * afterwards, but for the returned status, depends on them. It writes a `finding` for each case.
 *
 * With a C library, each run is a new process, in which the dynamic linker has yet to bind anything
 * that the call needs. A first call of getppid follows, for which it saves the registers.
 */
#define _DEFAULT_SOURCE

#include "echo_device.h"
#include "observe.h"
#include "preset_device.h"
#include "secret_calls.h"
#include "standard_io.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Of the runs before these two, some two give the same status. */
enum { RUN_WITHOUT_INVERSE = 3, RUN_OUT_OF_RANGE, RUNS };

/* XSAVE records which register files are in use, and after an interrupt AMD's processors may count
 * a zeroed one as unused. That upsets up to 1 case in 20, and comes in bursts, so one that differs
 * is tried again. A leak follows from the secrets, which stay the same, so it shows every time. */
enum { TRIES = __STDC_HOSTED__ ? 40 : 1 };

typedef struct remains {
    size_t registers[4096 / sizeof(size_t)]; /* As observe.S lays them out. */
    size_t stack[(1 << 16) / sizeof(size_t)];
    xgcd_status reason;
} __attribute__((aligned(64))) remains;

typedef struct differences {
    uint32_t registers, stack; /* The most words that differed between runs with one status. */
    uint32_t verdict;          /* The same for both together, between runs with different ones. */
} differences;

/* test_c_residue.py has the same fields. */
typedef struct finding {
    char name[32];
    uint32_t size, variant; /* The bits and the modulus's parity, or the degree and the prime. */
    uint32_t device;        /* An echo_kind, or after those a preset_kind. */
    uint32_t reason;        /* What the report said of it. */
    uint32_t statuses;      /* A bit for each that was returned. */
    differences differing;
    uint32_t depth; /* The bytes of stack that were written to. */
} finding;

void observe(xgcd_status (*function)(void), size_t *registers, size_t *stack_top,
             void (*afterwards)(void));

#define UNTOUCHED (SIZE_MAX / 255 * 0xa5)

static remains live;
static finding found;
static const secret_call *call;
static operands o;
static xgcd_ring ring;
static int16_t coefficients[XGCD_POLY_MAX_DEGREE];

static xgcd_status enter(void)
{
    return call->run(&o);
}

static xgcd_status poly_invert(operands *given)
{
    return xgcd_poly_invert(given->device, coefficients, coefficients, ring.degree, &ring,
                            &given->report);
}

static void afterwards(void);

/* The loops are volatile, since a call of memset or memcpy here would bind it too early. */
static void run_into(volatile remains *kept)
{
    volatile remains *now = &live;
    if (call->before)
        call->before(&o);
    for (size_t i = 0; i < COUNT(live.registers); i++)
        now->registers[i] = 0;
    for (size_t i = 0; i < COUNT(live.stack); i++)
        now->stack[i] = UNTOUCHED;
    o.report.device = XGCD_BAD_ARGUMENT;
    observe(enter, live.registers, live.stack + COUNT(live.stack), afterwards);
    for (size_t i = 0; i < COUNT(live.registers); i++)
        kept->registers[i] = now->registers[i];
    for (size_t i = 0; i < COUNT(live.stack); i++)
        kept->stack[i] = now->stack[i];
    if (call->after)
        call->after(&o);
    kept->reason = o.report.device;
}

#if __STDC_HOSTED__
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void afterwards(void)
{
    (void)getppid();
}

static remains *make_room(void)
{
    const int shared = MAP_SHARED | MAP_ANONYMOUS;
    return mmap(NULL, RUNS * sizeof(remains), PROT_READ | PROT_WRITE, shared, -1, 0);
}

static void run(remains *kept)
{
    int failure = 1;
    if (fork() == 0) {
        run_into(kept);
        _exit(0);
    }
    if (wait(&failure) < 0 || failure)
        abort();
}

#else

static void afterwards(void)
{
}

static remains *make_room(void)
{
    static remains room[RUNS];
    return room;
}

static void run(remains *kept)
{
    run_into(kept);
}
#endif

static uint32_t state = 1;

static uint32_t random_word(void)
{
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

/* Without an inverse, x is m, so that even the GCD is a secret, and the device finds none. The run
 * that is out of range is so if the width leaves a spare bit, or if a preset device says so. */
static void choose_secrets(size_t run_number)
{
    const int invertible = run_number != RUN_WITHOUT_INVERSE;
    const size_t n = XGCD_WORDS(o.bits);
    for (size_t i = 0; i < n; i++) {
        o.m[i] = invertible || i + 1 < n ? random_word() : 0;
        o.x[i] = invertible ? random_word() : o.m[i];
    }
    if (found.variant == 0) /* Then it fits the bytes that xgcd_to_be is given. */
        o.x[n - 1] = o.x[n - 2] = 0;
    if (o.bits % 32) {
        const uint32_t spare = UINT32_C(1) << o.bits % 32;
        o.x[n - 1] &= spare - 1;
        o.m[n - 1] = (o.m[n - 1] & (spare - 1)) | (run_number == RUN_OUT_OF_RANGE ? spare : 0);
    }
    o.x[0] |= 1u;
    o.m[0] = (o.m[0] & ~UINT32_C(1)) | (found.variant & 1u);
    derive_operands(&o);
    for (size_t i = 0; i < ring.degree; i++)
        coefficients[i] = invertible ? (int16_t)(random_word() >> 17) : 0;
    if (invertible)
        coefficients[0] = 1;
}

static uint32_t differing(const size_t *a, const size_t *b, size_t count)
{
    uint32_t words = 0;
    for (size_t i = 0; i < count; i++)
        words += a[i] != b[i];
    return words;
}

static void raise_to(uint32_t *most, uint32_t value)
{
    *most = value > *most ? value : *most;
}

static void lower_to(uint32_t *least, uint32_t value)
{
    *least = value < *least ? value : *least;
}

static void compare(const remains *a, const remains *b, differences *most)
{
    const size_t others = COUNT(a->registers) - 1;
    const uint32_t registers = differing(a->registers + 1, b->registers + 1, others);
    const uint32_t stack = differing(a->stack, b->stack, COUNT(a->stack));
    if (a->registers[0] == b->registers[0]) {
        raise_to(&most->registers, registers);
        raise_to(&most->stack, stack);
    } else {
        raise_to(&most->verdict, registers + stack);
    }
}

static void attach(size_t run_number, const xgcd_ring *device_ring)
{
    o.out = o.room;
    if (found.device < ECHO_KINDS) {
        o.device = echo_open((echo_kind)found.device, device_ring);
        return;
    }
    const uint32_t verdict = run_number == RUN_WITHOUT_INVERSE ? XGCD_NO_INVERSE
                             : run_number == RUN_OUT_OF_RANGE  ? XGCD_BAD_OPERAND
                                                               : XGCD_OK;
    const preset_kind kind = (preset_kind)(found.device - ECHO_KINDS);
    o.device = preset_open(kind, verdict ? 0 : random_word(), verdict);
    o.out = preset_out(o.room, XGCD_WORDS(o.bits));
}

static void try_runs(remains *runs, const xgcd_ring *device_ring, differences *most)
{
    most->registers = most->stack = most->verdict = found.statuses = 0;
    for (size_t i = 0; i < RUNS; i++) {
        choose_secrets(i);
        attach(i, device_ring);
        run(&runs[i]);
        found.statuses |= UINT32_C(1) << runs[i].registers[0] % 32;
        for (size_t earlier = 0; earlier < i; earlier++)
            compare(&runs[earlier], &runs[i], most);
    }
}

/* Without optimisation, the status is known to pass through the stack. */
static int is_a_leak(const differences *least)
{
#ifdef __OPTIMIZE__
    if (least->verdict)
        return 1;
#endif
    return least->registers || least->stack;
}

static void find_differences(remains *runs, const xgcd_ring *device_ring, differences *least)
{
    const uint32_t seed = state;
    try_runs(runs, device_ring, least);
    for (int tries = 1; tries < TRIES && is_a_leak(least); tries++) {
        differences next;
        state = seed;
        try_runs(runs, device_ring, &next);
        lower_to(&least->registers, next.registers);
        lower_to(&least->stack, next.stack);
        lower_to(&least->verdict, next.verdict);
    }
}

/* Tries take long, so where there are several, it returns 0 to end a call's cases at a leak. */
static int examine(remains *runs, uint32_t size, uint32_t variant, const xgcd_ring *device_ring)
{
    for (size_t i = 0, next = 0; i < sizeof found.name; i++) {
        found.name[i] = call->name[next];
        next += call->name[next] != 0;
    }
    found.size = size;
    found.variant = variant;
    const uint32_t devices = device_ring ? ECHO_CALLING : (int)ECHO_KINDS + PRESET_KINDS;
    for (found.device = 0; found.device < (call->uses_device ? devices : 1); found.device++) {
        find_differences(runs, device_ring, &found.differing);
        size_t untouched = 0;
        while (runs->stack[untouched] == UNTOUCHED)
            untouched++;
        found.depth = (uint32_t)(sizeof runs->stack - untouched * sizeof(size_t));
        found.depth -= AFTERWARDS_BYTES;
        found.reason = runs->reason;
        give(&found, sizeof found);
        if (TRIES > 1 && is_a_leak(&found.differing))
            return 0;
    }
    return 1;
}

int main(void)
{
    /* A curve's size, one with each size of block that traceless.h has and with a part of a word,
     * and one at which memcpy takes its widest registers. */
    static const uint32_t widths[] = {256, 407, 1056};
    /* Bit-sliced modulo 2 and 3, single steps, and jumps with one and two batches of nodes. */
    static const xgcd_ring rings[] = {{130, 2}, {761, 3}, {40, 5}, {100, 4591}, {857, 5167}};
    static const secret_call poly = {"xgcd_poly_invert", NULL, poly_invert, NULL, 0, 1};
    remains *runs = make_room();

    for (call = secret_calls; call->name; call++) {
        for (size_t i = 0; i < 2 * COUNT(widths); i++) {
            o.bits = widths[i / 2];
            if (!examine(runs, widths[i / 2], i % 2, NULL))
                break;
        }
    }
    call = &poly;
    for (size_t i = 0; i < COUNT(rings); i++) {
        ring.degree = rings[i].degree;
        ring.prime = rings[i].prime;
        examine(runs, ring.degree, ring.prime, &ring);
    }
    return 0;
}
