/* One job on each of the further peripherals of test_device_litex.py. In each line that this
 * prints, `interrupts` is the mask of the lines that woke the CPU. */
#include <xgcd.h>
#include <xgcd_poly.h>

#include "board.h"
#include "console.h"

static xgcd_device device;
static uint32_t lines;

static int wait_for_any_line(void *context)
{
    (void)context;
    cpu_sleep();
    lines |= cpu_pending();
    xgcd_acknowledge(&device);
    return 0;
}

static void print_job(xgcd_status status, const xgcd_report *report, const uint32_t *result)
{
    print_call(status, report, lines, 0, result);
    lines = 0;
}

/* The result has a byte for each coefficient, in two's complement. */
static void invert_polynomial(void)
{
    static const xgcd_port port = {.base = BOARD_WORD(INVERTER_BASE), .wait = wait_for_any_line};
    static const xgcd_ring ring = {INVERTER_DEGREE, INVERTER_PRIME};
    static const int16_t operand[INVERTER_DEGREE] = {1, 2, 3, 4};
    static uint32_t result[NUMBER_WORDS];
    int16_t inverse[INVERTER_DEGREE];
    xgcd_report report;

    xgcd_poly_probe(&device, &port);
    const xgcd_status status =
        xgcd_poly_invert(&device, inverse, operand, INVERTER_DEGREE, &ring, &report);
    for (size_t i = 0; i < INVERTER_DEGREE; i++)
        result[i / 4] |= (uint32_t)(uint8_t)inverse[i] << i % 4 * 8;
    print_job(status, &report, result);
}

#ifdef SQUARER_BASE
/* The result's words are a, the magnitude of b, and its sign. */
static void square(void)
{
    static const xgcd_port port = {.base = BOARD_WORD(SQUARER_BASE), .wait = wait_for_any_line};
    static const xgcd_int discriminant = {1, {1000003 * 8 - 1}}, a = {0, {2}}, b = {0, {1}};
    static const xgcd_report report = {.path = XGCD_PATH_HARDWARE};
    static uint32_t result[NUMBER_WORDS];
    static xgcd_form form;

    xgcd_vdf_probe(&device, &port);
    const xgcd_status status =
        xgcd_vdf_run(&device, &form, &discriminant, &a, &b, SQUARER_WIDTH, 5, NULL);
    result[0] = form.a.words[0];
    result[1] = form.b.words[0];
    result[2] = form.b.negative != 0;
    print_job(status, &report, result);
}
#endif

#ifdef POLLED_INTERRUPT
#error "this peripheral was to have no interrupt"
#endif

static void invert_by_polling(void)
{
    static const xgcd_port port = {.base = BOARD_WORD(POLLED_BASE)};
    static const uint32_t x[NUMBER_WORDS] = {12345}, m[NUMBER_WORDS] = {65521};
    static uint32_t result[NUMBER_WORDS];
    xgcd_report report;

    xgcd_probe(&device, &port);
    print_job(xgcd_invert(&device, result, x, m, POLLED_WIDTH, &report), &report, result);
}

int main(void)
{
    invert_polynomial();
    invert_by_polling();
#ifdef SQUARER_BASE
    square();
#endif
    return 0;
}
