#include "secret_calls.h"

static xgcd_status invert(operands *o)
{
    return xgcd_invert(o->device, o->out, o->x, o->m, o->bits, &o->report);
}

static xgcd_status invert_be(operands *o)
{
    return xgcd_invert_be(o->device, (uint8_t *)o->out, o->x_bytes, o->m_be, o->bits, &o->report);
}

static xgcd_status invert_in_place(operands *o)
{
    return xgcd_invert(o->device, o->x, o->x, o->m, o->bits, &o->report);
}

static xgcd_status invert_be_in_place(operands *o)
{
    return xgcd_invert_be(o->device, o->m_be, o->x_bytes, o->m_be, o->bits, &o->report);
}

static xgcd_status invert_le(operands *o)
{
    return xgcd_invert_le(o->device, (uint8_t *)o->out, o->x_bytes, o->m_le, o->bits, &o->report);
}

/* `out` may have been placed for a result of just `bits` bits. */
static xgcd_status invert_p25519(operands *o)
{
    uint32_t *out = XGCD_WORDS(o->bits) == 8 ? o->out : o->room;
    return xgcd_invert_p25519(o->device, out, o->x, &o->report);
}

static xgcd_status gcd(operands *o)
{
    return xgcd_gcd(o->device, o->out, o->x, o->m, o->bits, &o->report);
}

static xgcd_status divide(operands *o)
{
    return xgcd_divide(o->device, o->out, o->dividend, o->x, o->m, o->bits, &o->report);
}

static xgcd_status divide_in_place(operands *o)
{
    return xgcd_divide(o->device, o->dividend, o->dividend, o->x, o->m, o->bits, &o->report);
}

static xgcd_status prepare(operands *o)
{
    return xgcd_prepare(o->device, &o->modulus, o->m, o->bits);
}

/* This R takes half the time of the usual one, and its square still exceeds m. */
static xgcd_status prepare_montgomery(operands *o)
{
    return xgcd_prepare_montgomery(o->device, &o->modulus, o->m, o->bits, o->bits / 2 + 8);
}

static xgcd_status prepare_and_displace(operands *o)
{
    prepare_montgomery(o);
    return xgcd_prepare(o->device, &o->other_modulus, o->m, o->bits);
}

static xgcd_status invert_prepared(operands *o)
{
    return xgcd_invert_prepared(&o->modulus, o->out, o->x, &o->report);
}

static xgcd_status invert_prepared_in_place(operands *o)
{
    return xgcd_invert_prepared(&o->modulus, o->x, o->x, &o->report);
}

/* The quick way has sent the number by the time that it refuses this. */
static xgcd_status invert_prepared_to_null(operands *o)
{
    return xgcd_invert_prepared(&o->modulus, NULL, o->x, &o->report);
}

static xgcd_status release(operands *o)
{
    return xgcd_release(&o->modulus);
}

static xgcd_status invert_start(operands *o)
{
    return xgcd_invert_start(o->device, &o->job, o->x, o->m, o->bits);
}

static xgcd_status divide_start(operands *o)
{
    return xgcd_divide_start(o->device, &o->job, o->dividend, o->x, o->m, o->bits);
}

static xgcd_status gcd_start(operands *o)
{
    return xgcd_gcd_start(o->device, &o->job, o->x, o->m, o->bits);
}

static xgcd_status start_and_displace(operands *o)
{
    invert_start(o);
    return xgcd_invert_start(o->device, &o->other_job, o->dividend, o->m, o->bits);
}

static xgcd_status poll_to_the_end(operands *o)
{
    xgcd_status status;
    do
        status = xgcd_poll(&o->job);
    while (status == XGCD_BUSY);
    return status;
}

static xgcd_status collect(operands *o)
{
    poll_to_the_end(o);
    return xgcd_collect(&o->job, o->out, &o->report);
}

static xgcd_status abort_job(operands *o)
{
    return xgcd_abort(&o->job);
}

static xgcd_status jacobi(operands *o)
{
    return xgcd_jacobi((int *)o->out, o->x, o->m, o->bits);
}

/* With more bytes than the number holds, or fewer than it needs, the range check has work to do. */
static xgcd_status from_be(operands *o)
{
    return xgcd_from_be(o->out, o->bits - 40, o->x_bytes, XGCD_BYTES(o->bits));
}

static xgcd_status from_le(operands *o)
{
    return xgcd_from_le(o->out, o->bits, o->x_bytes, XGCD_BYTES(o->bits));
}

static xgcd_status to_be(operands *o)
{
    return xgcd_to_be((uint8_t *)o->out, XGCD_BYTES(o->bits) - 5, o->x, o->bits);
}

static xgcd_status to_le(operands *o)
{
    return xgcd_to_le((uint8_t *)o->out, XGCD_BYTES(o->bits), o->x, o->bits);
}

const secret_call secret_calls[] = {
    {"xgcd_invert", NULL, invert, NULL, 1, 1},
    {"xgcd_invert in place", NULL, invert_in_place, NULL, 1, 1},
    {"xgcd_invert_be", NULL, invert_be, NULL, 1, 1},
    {"xgcd_invert_be in place", NULL, invert_be_in_place, NULL, 1, 1},
    {"xgcd_invert_le", NULL, invert_le, NULL, 1, 1},
    {"xgcd_invert_p25519", NULL, invert_p25519, NULL, 0, 1},
    {"xgcd_divide", NULL, divide, NULL, 1, 1},
    {"xgcd_divide in place", NULL, divide_in_place, NULL, 1, 1},
    {"xgcd_prepare", NULL, prepare, invert_prepared, 1, 1},
    {"xgcd_prepare_montgomery", NULL, prepare_montgomery, invert_prepared, 1, 1},
    {"xgcd_invert_prepared", prepare, invert_prepared, NULL, 1, 1},
    {"xgcd_invert_prepared scaled", prepare_montgomery, invert_prepared, NULL, 1, 1},
    {"xgcd_invert_prepared in place", prepare, invert_prepared_in_place, NULL, 1, 1},
    {"xgcd_invert_prepared again", prepare_and_displace, invert_prepared, NULL, 1, 1},
    {"xgcd_invert_prepared refused", prepare, invert_prepared_to_null, NULL, 1, 1},
    {"xgcd_release", prepare_montgomery, release, NULL, 1, 1},
    {"xgcd_gcd", NULL, gcd, NULL, 0, 1},
    {"xgcd_invert_start", NULL, invert_start, collect, 1, 1},
    {"xgcd_divide_start", NULL, divide_start, collect, 1, 1},
    {"xgcd_gcd_start", NULL, gcd_start, collect, 0, 1},
    {"xgcd_poll", invert_start, poll_to_the_end, collect, 1, 1},
    {"xgcd_collect inverse", invert_start, collect, NULL, 1, 1},
    {"xgcd_collect quotient", divide_start, collect, NULL, 1, 1},
    {"xgcd_collect gcd", gcd_start, collect, NULL, 0, 1},
    {"xgcd_collect displaced", start_and_displace, collect, NULL, 1, 1},
    {"xgcd_abort", divide_start, abort_job, NULL, 1, 1},
    {"xgcd_jacobi", NULL, jacobi, NULL, 1, 0},
    {"xgcd_from_be", NULL, from_be, NULL, 0, 0},
    {"xgcd_from_le", NULL, from_le, NULL, 0, 0},
    {"xgcd_to_be", NULL, to_be, NULL, 0, 0},
    {"xgcd_to_le", NULL, to_le, NULL, 0, 0},
    {NULL, NULL, NULL, NULL, 0, 0},
};

void derive_operands(operands *o)
{
    const size_t length = XGCD_BYTES(o->bits);
    for (size_t i = 0; i < length; i++) {
        o->x_bytes[i] = (uint8_t)(o->x[i / 4] >> (i % 4 * 8));
        o->m_le[i] = o->m_be[length - 1 - i] = (uint8_t)(o->m[i / 4] >> (i % 4 * 8));
    }
    for (size_t i = 0; i < XGCD_WORDS(o->bits); i++)
        o->dividend[i] = o->m[i] >> 1;
}
