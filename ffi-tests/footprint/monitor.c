/* Prints a table of what a monitor with the default rules costs on a Cortex-M, under QEMU. */
#include "../../examples/c/demo.h"
#include "check.h"
#include "counter.h"

enum { SAMPLES = 10000, TURNS = 10000, PAINTED = 512, DELAY = 50 };
static const uint32_t PAINT = 0xA5C3E187;

static uint64_t memory[1700];
static uint32_t calibration, stack;

/* Gives the ticks that a call takes, and raises `stack` to the bytes that it used. */
#define MEASURE(ticks, call)                                                                       \
    do {                                                                                           \
        volatile uint32_t *top;                                                                    \
        __asm__ volatile("mov %0, sp" : "=r"(top));                                                \
        for (int word = 1; word <= PAINTED; word++) top[-word] = PAINT;                            \
        uint32_t before = clock_ticks();                                                           \
        ordeval_status status = call;                                                              \
        ticks += (clock_ticks() - before) & TICK_MASK;                                             \
        int used = PAINTED;                                                                        \
        while (top[-used] == PAINT) used--;                                                        \
        if (4u * used > stack) stack = 4u * used;                                                  \
        CHECK_OK(status);                                                                          \
    } while (0)

static unsigned long instructions(uint64_t ticks) {
    return (unsigned long)(ticks * 2 * TURNS / calibration);
}

static void row(const char *name, uint32_t window, ordeval_monitor_options options, bool labels) {
    ordeval_config config = ORDEVAL_CONFIG_ORDINAL(TRACE_MIN, TRACE_MAX, 0, window, ORDEVAL_NO_RANKS);
    ordeval_monitor *monitor;
    trace state = {.random = 1};
    float truths[DELAY], prediction;
    uint64_t total = 0, worst = 0, unused = 0;
    stack = 0;
    MEASURE(unused, ordeval_monitor_init(memory, sizeof memory, &config, &options, &monitor));
    for (uint32_t time = 0; time < SAMPLES; time++) {
        float *truth = &truths[time % DELAY];
        uint64_t ticks = 0;
        if (options.pending && time >= DELAY) {
            MEASURE(ticks, ordeval_monitor_label(monitor, time - DELAY, *truth, NULL));
        }
        trace_next(&state, truth, &prediction);
        if (labels) MEASURE(ticks, ordeval_monitor_push(monitor, time, *truth, prediction));
        else MEASURE(ticks, ordeval_monitor_predict(monitor, time, prediction));
        total += ticks;
        if (ticks > worst) worst = ticks;
    }
    size_t size = ordeval_monitor_size(&config, &options);
    printf("| %s | %lu | %lu | %lu | %lu |\n", name, instructions(total / SAMPLES),
           instructions(worst), (unsigned long)size, (unsigned long)stack);
}

/* The deepest calls: a rule on each measure, over ranked buckets and a ranked window. */
static void any_rule(void) {
    uint64_t unused = 0;
    stack = 0;
    for (uint32_t variant = 0; variant < 2 * ORDEVAL_MEASURES; variant++) {
        ordeval_config config = ordeval_config_ordinal(TRACE_MIN, TRACE_MAX);
        ordeval_monitor_options options = {.slices = 4, .slice_ticks = 1};
        ordeval_rule rule = {.subject = variant / 2};
        ordeval_monitor *monitor;
        ordeval_verdict verdict;
        trace state = {.random = 1};
        float truth, prediction;
        CHECK_OK(ordeval_config_set_bands(&config, (float[]){TRACE_MIN, 0, 2}, 3));
        CHECK_OK(ordeval_config_set_cutoff(&config, 0));
        if (variant % 2) config.window = 32;
        else options.buckets = 2, options.bucket_ticks = 16;
        MEASURE(unused, ordeval_monitor_init(memory, sizeof memory, &config, &options, &monitor));
        for (uint32_t time = 0; time < 40; time++) {
            trace_next(&state, &truth, &prediction);
            MEASURE(unused, ordeval_monitor_push(monitor, time, truth, prediction + 0.25f));
        }
        MEASURE(unused, ordeval_monitor_set_rules(monitor, &rule, 1));
        MEASURE(unused, ordeval_monitor_set_rule(monitor, 0, &rule));
        MEASURE(unused, ordeval_monitor_label_interval(monitor, 37, 40, 0, NULL));
        MEASURE(unused, ordeval_monitor_verdict(monitor, 0, &verdict));
        MEASURE(unused, ordeval_monitor_tick(monitor, 48));
    }
    printf("| Any call, with a rule on any measure | | | | %lu |\n", (unsigned long)stack);
}

int main(void) {
    clock_start();
    spin(100); /* The timer takes a tick to load. */
    uint32_t before = clock_ticks();
    spin(TURNS);
    calibration = (clock_ticks() - before) & TICK_MASK;

    typedef ordeval_monitor_options options;
    row("No labels", 0, (options){0}, false);
    row("Window of 500", 500, (options){0}, true);
    row("The same, checked every 250", 500, (options){.check_every = 250}, true);
    row("Ten time buckets", 0, (options){.buckets = 10, .bucket_ticks = 100}, true);
    row("Window of 500, 64 waiting; prediction and label", 500, (options){.pending = 64}, false);
    any_rule();
    return 0;
}
