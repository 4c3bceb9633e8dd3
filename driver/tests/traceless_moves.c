/* Checks that the assembly of traceless.h moves the right words, in the right order.
 *
 * Memory and the device each have a page, of which only one is open at a time. So each turn from
 * one to the other is a fault, whose handler plays a register that queues what it is given.
 * The exit status has a bit for each function that has failed.
 */
#define _DEFAULT_SOURCE

#include "../src/device/traceless.h"

#define PAGE_BYTES 65536
#define MOST_WORDS 24 /* Up to this, the counts have every mix of blocks of eight, four and one. */
#define UNWRITTEN UINT32_C(0xa5a5a5a5)

enum { SEND_FAILS = 1, RECEIVE_FAILS = 2, TAKE_FAILS = 4, PARITY_FAILS = 8, SPLIT_FAILS = 16 };
enum { SUM_FAILS = 32 };
enum { CLOSED = 0, OPEN = 3 }; /* As mprotect takes them. */

#if __STDC_HOSTED__
#include <signal.h>
#include <sys/mman.h>

static void protect(uint32_t *page, int access)
{
    mprotect(page, PAGE_BYTES, access);
}

static void handle_faults(void (*handler)(int))
{
    signal(SIGSEGV, handler);
}

#else
#include "system_call.h"

/* cppcheck-suppress constParameterPointer ; It is as the hosted one. */
static void protect(uint32_t *page, int access)
{
    system_call(MPROTECT, (long)page, PAGE_BYTES, access, 0);
}

static void handle_faults(void (*handler)(int))
{
    enum { BAD_ACCESS = 11, SIGNAL_SET_BYTES = 8 };
    static long action[8];
    action[0] = (long)handler;
    system_call(RT_SIGACTION, BAD_ACCESS, (long)action, 0, SIGNAL_SET_BYTES);
}
#endif

static uint32_t pages[2][PAGE_BYTES / 4] __attribute__((aligned(PAGE_BYTES)));
static uint32_t *const memory = pages[0], *const device = pages[1];

static volatile uint32_t queue[MOST_WORDS + 1];
static volatile size_t accesses;
static volatile int is_device_open;

/* It lies on the device's page, after the word that queues. */
static uint32_t *const sums = pages[1] + 1;
static volatile uint32_t total;

/* No two bytes of these words are alike. */
static uint32_t word(size_t i)
{
    return UINT32_C(0x83828180) + UINT32_C(0x04040404) * (uint32_t)i;
}

/* Before access i, the device's word is word(MOST_WORDS - i). What it is afterwards is queued. */
static void turn(int signal_number)
{
    (void)signal_number;
    if (is_device_open && accesses <= MOST_WORDS)
        queue[accesses++] = *device;
    if (is_device_open)
        total += *sums, *sums = 0;
    is_device_open = !is_device_open;
    protect(memory, is_device_open ? CLOSED : OPEN);
    protect(device, is_device_open ? OPEN : CLOSED);
    if (is_device_open)
        *device = word(MOST_WORDS - accesses);
}

/* Fills the memory with n words, and a guard after them. */
static void begin(size_t n)
{
    for (size_t i = 0; i <= MOST_WORDS; i++)
        memory[i] = i < n ? word(i) : UNWRITTEN;
    accesses = total = 0;
}

/* Reading the memory queues the last access. */
static int has_had(size_t count)
{
    (void)*(volatile uint32_t *)memory;
    return accesses == count;
}

static int sends(size_t n)
{
    begin(n);
    send_traceless(device, memory, n);
    int is_right = has_had(n);
    for (size_t i = 0; i < n; i++)
        is_right &= queue[i] == word(i) && memory[i] == word(i);
    return is_right;
}

static int receives(size_t n)
{
    begin(0);
    receive_traceless(memory, device, n);
    int is_right = has_had(n) && memory[n] == UNWRITTEN;
    for (size_t i = 0; i < n; i++)
        is_right &= memory[i] == word(MOST_WORDS - i) && queue[i] == memory[i];
    return is_right;
}

/* A sum comes in the same turn as the last word that is sent before it. */
static int sums_what_it_sends(size_t n)
{
    begin(n);
    send_summed(device, sums, memory, n);
    int is_right = has_had(n);
    for (size_t i = 0; i < n; i++) {
        is_right &= queue[i] == word(i);
        total -= word(i);
    }
    return is_right && total == 0;
}

/* One comes in the same turn as the first word that is received after it. */
static int sums_what_it_receives(size_t n)
{
    begin(0);
    receive_summed(memory, sums, device, n);
    int is_right = memory[n] == UNWRITTEN;
    for (size_t i = 0; i < n; i++) {
        is_right &= memory[i] == word(MOST_WORDS - i);
        total -= memory[i];
    }
    return is_right && total == 0;
}

static int takes(size_t n)
{
    uint32_t *to = memory + MOST_WORDS + 1;
    begin(n);
    to[n] = UNWRITTEN;
    take_traceless(to, memory, n);
    int is_right = memory[n] == UNWRITTEN && to[n] == UNWRITTEN;
    for (size_t i = 0; i < n; i++) {
        is_right &= to[i] == word(i) && memory[i] == 0;
        to[i] = 0;
    }
    return is_right;
}

/* The byte's neighbours have the other parity. */
static int finds_parity(uint8_t byte)
{
    uint8_t *bytes = (uint8_t *)memory;
    bytes[0] = bytes[2] = (uint8_t)~byte;
    bytes[1] = byte;
    return is_odd_traceless(bytes + 1) == (byte & 1);
}

static int splits(uint32_t receipt, int is_summed)
{
    uint32_t status, brief_status;
    memory[0] = receipt;
    memory[1] = memory[2] = UNWRITTEN;
    const uint32_t echo = is_summed ? receipt : UNWRITTEN;
    return split_traceless(&status, memory + 1, is_summed, memory) == receipt >> 2 &&
           take_status(&status) == (xgcd_status)(receipt & 3) && status == 0 &&
           split_briefly(&brief_status, memory + 2, is_summed, memory) == receipt >> 2 &&
           take_briefly(&brief_status) == (xgcd_status)(receipt & 3) && memory[1] == echo &&
           memory[2] == echo && public_traceless(memory) == receipt >> 2;
}

int main(void)
{
    int failures = 0;
    handle_faults(turn);
    protect(device, CLOSED);
    for (size_t n = 0; n <= MOST_WORDS; n++) {
        failures |= sends(n) ? 0 : SEND_FAILS;
        failures |= receives(n) ? 0 : RECEIVE_FAILS;
        failures |= sums_what_it_sends(n) && sums_what_it_receives(n) ? 0 : SUM_FAILS;
        failures |= takes(n) ? 0 : TAKE_FAILS;
    }
    for (unsigned byte = 0; byte < 256; byte++)
        failures |= finds_parity((uint8_t)byte) ? 0 : PARITY_FAILS;
    for (uint32_t bit = 1; bit; bit <<= 1)
        for (int is_summed = 0; is_summed < 2; is_summed++)
            failures |= splits(bit, is_summed) && splits(~bit, is_summed) ? 0 : SPLIT_FAILS;
    return failures;
}
