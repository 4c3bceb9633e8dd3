/* xgcd: modular inversion, the GCD and the Jacobi symbol, on the xgcd peripheral or in software.
 * The xgcd_vdf_ functions at the end drive the class-group squarer, and have rules of their own.
 *
 * A number is an array of XGCD_WORDS(bits) words, least significant first, and is below 2^bits.
 * Outputs may overlap inputs. The library has no heap and no global state, so any number of calls
 * may run at once, but the caller must lock a device that they share.
 *
 * A function whose name does not end in _var runs in constant time. Its branches and addresses
 * depend only on `bits`, the parity of a modulus, where the buffers lie, the device's health, and
 * whether that has the caller's modulus built in, or still has that modulus or the job. It leaves
 * no secret on the stack or, on x86-64, AArch64, Arm and RISC-V, in a register.
 *
 * In each call, `device` may be NULL for software alone, and `report` may be NULL. A device that
 * cannot do the job is no error: software does it, and the report says why.
 */
#ifndef XGCD_H
#define XGCD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most `bits` that a call takes. Build the library with less to save stack. */
#ifndef XGCD_MAX_BITS
#define XGCD_MAX_BITS 4096
#endif

/* The room in an xgcd_int. It is the same in every build, so that the type's layout is too. */
#define XGCD_INT_BITS 4096

#if XGCD_MAX_BITS < 1 || XGCD_MAX_BITS > XGCD_INT_BITS
#error "XGCD_MAX_BITS must be from 1 to 4096"
#endif

/* A larger `bits` is taken for a mistake, such as a negative number, not for a buffer's size. */
#define XGCD_MAX_ZEROED_BITS 32768

#define XGCD_WORDS(bits) (((bits) + 31) / 32)
#define XGCD_BYTES(bits) (((bits) + 7) / 8)

/* After any status but XGCD_OK, the outputs are zero. Of an array whose size only `bits` gives,
 * XGCD_TOO_WIDE zeroes the first XGCD_MAX_BITS bits, or none above XGCD_MAX_ZEROED_BITS. */
typedef enum xgcd_status {
    XGCD_OK = 0,
    XGCD_NO_INVERSE = 1,   /* The number and the modulus have a common factor. */
    XGCD_BAD_OPERAND = 2,  /* A number is not below 2^bits, or the modulus is not allowed. */
    XGCD_BAD_ARGUMENT = 3, /* A pointer is NULL, two outputs coincide, or `bits` is 0. */
    XGCD_TOO_WIDE = 4,     /* `bits` exceeds XGCD_MAX_BITS or, in a report, the device's width. */
    XGCD_NO_DEVICE = 5,    /* Nothing answers as an xgcd peripheral with this register map. */
    XGCD_UNSUPPORTED = 6,  /* The device lacks what the call needs, such as constant time. */
    XGCD_TIMEOUT = 7,      /* The device did not finish. */
    XGCD_DEVICE_ERROR = 8, /* The device flagged a good job, or its answer made no sense. */
    XGCD_BUSY = 9,         /* A job that was started is still running. */
    /* A device with the self-check gives these two in place of XGCD_DEVICE_ERROR. */
    XGCD_DEVICE_FAULT = 10, /* One of its flip-flops flipped. */
    XGCD_BUS_FAULT = 11     /* A word was lost, repeated or changed, or another master meddled. */
} xgcd_status;

/* A few words of English for any status. */
const char *xgcd_status_text(xgcd_status status);

/* How to reach a peripheral. Set `base`, or both `read` and `write`, and zero what is unused. */
typedef struct xgcd_port {
    /* Where the registers are mapped, as uncached device memory. */
    volatile uint32_t *base;
    /* One 32-bit transfer, at a byte offset from the first register. */
    uint32_t (*read)(void *context, uint32_t offset);
    void (*write)(void *context, uint32_t offset, uint32_t value);
    /* Sleeps until the interrupt and returns 0, or returns 1 on a time-out. NULL polls instead. */
    int (*wait)(void *context);
    void *context;
    /* The reads of STATUS before giving up. 0 takes a safe number from the device's worst case. */
    uint32_t max_polls;
} xgcd_port;

/* A probed peripheral. Only a probe writes it. One that is all zero counts as absent. */
typedef struct xgcd_device {
    xgcd_port port;
    uint32_t capabilities; /* The CAPABILITIES register, or 0 if the device is absent. */
    uint32_t max_cycles;   /* The MAX_CYCLES register. */
} xgcd_device;

typedef enum xgcd_path {
    XGCD_PATH_NONE = 0, /* The call was refused, and the report's `device` is its status. */
    XGCD_PATH_SOFTWARE = 1,
    XGCD_PATH_HARDWARE = 2
} xgcd_path;

/* Which path gave a call's result. */
typedef struct xgcd_report {
    xgcd_path path;
    xgcd_status device; /* Why software ran, or XGCD_OK if the device did. */
    uint32_t cycles;    /* The core's clock cycles, without bus transfers. 0 in software. */
} xgcd_report;

/* Identifies the GCD peripheral behind `port`, and wipes it. Even if this fails, `device` is fit to
 * pass to the other functions, which then run in software. */
xgcd_status xgcd_probe(xgcd_device *device, const xgcd_port *port);

/* Aborts any job and clears the device. A call that gave it a job does so before returning, but
 * for a prepared modulus. */
xgcd_status xgcd_wipe(const xgcd_device *device);

/* Acknowledges the interrupt and leaves the result. An interrupt handler calls this, and does not
 * take the caller's lock. */
void xgcd_acknowledge(const xgcd_device *device);

/* out = x^-1 mod m, in [0, m), for any m >= 1, odd or even. x may exceed m. Modulo 1 it is 0. */
xgcd_status xgcd_invert(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                        const uint32_t *m, size_t bits, xgcd_report *report);

/* The same for public numbers, which lets the hardware or the software stop early. */
xgcd_status xgcd_invert_var(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                            const uint32_t *m, size_t bits, xgcd_report *report);

/* xgcd_invert on numbers of XGCD_BYTES(bits) bytes each, big-endian or little-endian. */
xgcd_status xgcd_invert_be(const xgcd_device *device, uint8_t *out, const uint8_t *x,
                           const uint8_t *m, size_t bits, xgcd_report *report);
xgcd_status xgcd_invert_le(const xgcd_device *device, uint8_t *out, const uint8_t *x,
                           const uint8_t *m, size_t bits, xgcd_report *report);

/* out = x^-1 mod 2^255 - 19, for any 256-bit x, with a fallback that is tuned for this prime.
 * It is a 255-bit job, so it gives XGCD_TOO_WIDE if XGCD_MAX_BITS is less. */
xgcd_status xgcd_invert_p25519(const xgcd_device *device, uint32_t out[8], const uint32_t x[8],
                               xgcd_report *report);

/* out = x/y mod m, in [0, m), for any m >= 1, any y, and an x that is at most m. It is one job on a
 * core that has a scale. For y in Montgomery form, x = R^2 mod m gives its inverse in that form. */
xgcd_status xgcd_divide(const xgcd_device *device, uint32_t *out, const uint32_t *x,
                        const uint32_t *y, const uint32_t *m, size_t bits, xgcd_report *report);

/* A modulus for many inversions. All its fields are the library's. It has its own copy of m. */
typedef struct xgcd_modulus {
    volatile uint32_t *registers; /* The device's, if it takes the shortest of all calls. */
    volatile uint32_t *checked_registers; /* In place of those, if it has the self-check. */
    const xgcd_device *device;
    size_t bits; /* 0 unless it is prepared. */
    int is_scaled;
    uint32_t fingerprint;
    uint32_t m[XGCD_WORDS(XGCD_INT_BITS)], scale[XGCD_WORDS(XGCD_INT_BITS)];
} xgcd_modulus;

/* Checks m, and lets the device keep it between calls, until xgcd_release or another call wipes
 * that. `device` must last as long as `modulus`. After probing it again, prepare again too. Release
 * a secret one whatever this returns, and before preparing it for another device. */
xgcd_status xgcd_prepare(const xgcd_device *device, xgcd_modulus *modulus, const uint32_t *m,
                         size_t bits);

/* The same for numbers in Montgomery form with R = 2^r_bits, where r_bits is from 1 to 4096.
 * xgcd_invert_prepared then turns a*R into a^-1 * R. */
xgcd_status xgcd_prepare_montgomery(const xgcd_device *device, xgcd_modulus *modulus,
                                    const uint32_t *m, size_t bits, size_t r_bits);

/* xgcd_invert with that device, modulus and width. A device that has lost the modulus gets it
 * again. Without a modulus that is prepared, `out` has no known size and is left alone. */
xgcd_status xgcd_invert_prepared(const xgcd_modulus *modulus, uint32_t *out, const uint32_t *x,
                                 xgcd_report *report);

/* Zeroes `modulus`, and wipes its device if that can keep one. The status is then xgcd_wipe's. */
xgcd_status xgcd_release(xgcd_modulus *modulus);

/* g = gcd(a, b), for any a and b. gcd(0, 0) is 0. */
xgcd_status xgcd_gcd(const xgcd_device *device, uint32_t *g, const uint32_t *a, const uint32_t *b,
                     size_t bits, xgcd_report *report);

/* What the library works out before a job, and needs after it. The first three are secrets. */
typedef struct xgcd_job_notes {
    uint32_t bad;      /* All ones if an operand is out of range, or else 0. */
    uint32_t solvable; /* All ones, or 0 if the job's operands only stand in for the caller's. */
    uint32_t twos;     /* The factors of two that a GCD's operands had in common. */
    int swapped;       /* The modulus is even, so it has changed places with the number. */
} xgcd_job_notes;

/* A job that runs while the processor does other work. All its fields are the library's. It holds
 * copies of the numbers until it is collected or aborted. One that is all zero is over. */
typedef struct xgcd_job {
    int kind;
    int is_scaled;
    const xgcd_device *device;
    size_t bits;
    xgcd_status progress; /* XGCD_BUSY, XGCD_OK if the device is done, or why software must run. */
    uint32_t polls_left;
    xgcd_job_notes notes;
    uint32_t operands[2 * XGCD_WORDS(XGCD_INT_BITS)], dividend[XGCD_WORDS(XGCD_INT_BITS)];
} xgcd_job;

/* These start the job of xgcd_invert, xgcd_divide or xgcd_gcd in place of any other on the device,
 * and return at once. They refuse bad arguments, and leave all else to xgcd_collect. The numbers
 * are not needed again, but `device` must last until the job is over. `job` may hold anything, so
 * one that is not over yet must be aborted first, or its numbers may stay in it. */
xgcd_status xgcd_invert_start(const xgcd_device *device, xgcd_job *job, const uint32_t *x,
                              const uint32_t *m, size_t bits);
xgcd_status xgcd_divide_start(const xgcd_device *device, xgcd_job *job, const uint32_t *x,
                              const uint32_t *y, const uint32_t *m, size_t bits);
xgcd_status xgcd_gcd_start(const xgcd_device *device, xgcd_job *job, const uint32_t *a,
                           const uint32_t *b, size_t bits);

/* XGCD_BUSY while the device works on the job, and then XGCD_OK, even if it has failed. A job that
 * is over is XGCD_BAD_ARGUMENT, here and to xgcd_collect. */
xgcd_status xgcd_poll(xgcd_job *job);

/* Polls. After XGCD_BUSY or XGCD_BAD_ARGUMENT, `out` and the job are as they were. Otherwise the
 * job is over, with the result and the status of the function that it stands for. If the device
 * has not done it, or has been used for something else since, software does it now. */
xgcd_status xgcd_collect(xgcd_job *job, uint32_t *out, xgcd_report *report);

/* Ends the job. It does nothing to one that is over. If the device was given the job, this and
 * xgcd_collect wipe it, even if another job has since taken its place. */
xgcd_status xgcd_abort(xgcd_job *job);

/* A sign and a magnitude. A call reads and writes only the first XGCD_WORDS(bits) words. */
typedef struct xgcd_int {
    int negative;
    uint32_t words[XGCD_WORDS(XGCD_INT_BITS)];
} xgcd_int;

/* g = gcd(a, b) = a*x + b*y, with the x and y that GMP's mpz_gcdext gives. Any `negative` but 0
 * marks a negative input. In an output it is 0 or 1, and 0 for zero. */
xgcd_status xgcd_gcdext_var(const xgcd_device *device, xgcd_int *g, xgcd_int *x, xgcd_int *y,
                            const xgcd_int *a, const xgcd_int *b, size_t bits,
                            xgcd_report *report);

/* *symbol = the Jacobi symbol (x | m), which is -1, 0 or 1, for an odd m. Always in software. */
xgcd_status xgcd_jacobi(int *symbol, const uint32_t *x, const uint32_t *m, size_t bits);

/* Between `length` bytes and a number. A value that does not fit is XGCD_BAD_OPERAND. */
xgcd_status xgcd_from_be(uint32_t *out, size_t bits, const uint8_t *bytes, size_t length);
xgcd_status xgcd_from_le(uint32_t *out, size_t bits, const uint8_t *bytes, size_t length);
xgcd_status xgcd_to_be(uint8_t *out, size_t length, const uint32_t *words, size_t bits);
xgcd_status xgcd_to_le(uint8_t *out, size_t length, const uint32_t *words, size_t bits);

/* Repeated squaring in a class group, which is Chia's verifiable delay function.
 *
 * These calls need the `vdf` peripheral, since there is no software to fall back on: they return
 * XGCD_NO_DEVICE without a device, XGCD_UNSUPPORTED for one of another kind, and XGCD_TOO_WIDE for
 * one that is narrower than `bits`. They take variable time, so their numbers must be public.
 */

/* The form a*x^2 + b*x*y + c*y^2. */
typedef struct xgcd_form {
    xgcd_int a, b, c;
} xgcd_form;

typedef struct xgcd_vdf_progress {
    uint64_t squarings; /* Those that are done. */
    uint64_t cycles;    /* The core's clock cycles so far. */
} xgcd_vdf_progress;

/* A job that has been started. The caller may read `progress`, and the rest is the library's. */
typedef struct xgcd_vdf_job {
    xgcd_vdf_progress progress; /* As the last call saw it. */
    uint64_t squarings;         /* Those that were asked for. */
    uint64_t last_rise;         /* The cycle by which the last squaring was done. */
    const xgcd_device *device;  /* NULL once the job is over. */
    size_t bits;
    uint32_t checksum;   /* That of the request. */
    uint32_t polls_left; /* Before giving up on a clock that stands still. */
    xgcd_status status;  /* Why the job has failed, or XGCD_OK. */
} xgcd_vdf_job;

/* As xgcd_probe, for a squarer. Each of the two gives XGCD_NO_DEVICE for the other's peripheral.
 * xgcd_wipe and xgcd_acknowledge serve both. */
xgcd_status xgcd_vdf_probe(xgcd_device *device, const xgcd_port *port);

/* out = the reduced form that (a, b, c) gives when it is squared `squarings` times, where c follows
 * from the negative `discriminant`. That is below 2^bits in magnitude, and a and b are below
 * 2^((bits + 1) / 2). It returns when the job has ended. `progress` may be NULL.
 *
 * XGCD_BAD_OPERAND also says that the discriminant is not 1 modulo 4, or that it has no such form.
 * XGCD_NO_INVERSE says that after progress->squarings squarings, a and b have a common factor.
 * XGCD_TIMEOUT says that the count of squarings has stopped rising. */
xgcd_status xgcd_vdf_run(const xgcd_device *device, xgcd_form *out, const xgcd_int *discriminant,
                         const xgcd_int *a, const xgcd_int *b, size_t bits, uint64_t squarings,
                         xgcd_vdf_progress *progress);

/* Starts that job in place of any other on the device, and returns at once. The numbers are not
 * needed again, but `device` must last until the job is collected or aborted, or has failed. */
xgcd_status xgcd_vdf_start(const xgcd_device *device, xgcd_vdf_job *job,
                           const xgcd_int *discriminant, const xgcd_int *a, const xgcd_int *b,
                           size_t bits, uint64_t squarings);

/* Updates job->progress, and gives XGCD_BUSY, or XGCD_OK if the result is ready. Any other status
 * says why the job has failed. The device has then been wiped, and later calls say the same. */
xgcd_status xgcd_vdf_poll(xgcd_vdf_job *job);

/* Polls, and if the result is ready, takes it and wipes the device. After XGCD_BUSY the job goes
 * on. One that has been collected or aborted is XGCD_BAD_ARGUMENT, here and to a poll. */
xgcd_status xgcd_vdf_collect(xgcd_vdf_job *job, xgcd_form *out);

/* Ends the job by wiping the device. It does nothing to a job that is over. */
xgcd_status xgcd_vdf_abort(xgcd_vdf_job *job);

#ifdef __cplusplus
}
#endif

#endif
