/* Prints "figure|monitor|mean|worst" for the monitors that the manual recommends, each with the
 * default rules. Bytes are printed as both figures. */
#include "long_counter.h"
#include "workload.h"

enum { SAMPLES = 3000, BUCKETS = 10, BUCKET_TICKS = 250 };
static uint64_t memory[1 << 16];
static uint8_t saved[1 << 17];

static void print(const char *figure, const char *monitor, const tally *costs) {
    printf("%s|%s", figure, monitor), tally_print(costs);
}

static void print_bytes(const char *figure, const char *monitor, size_t bytes) {
    print(figure, monitor, &(tally){.calls = 1, .total = bytes, .worst = bytes});
}

static void measure(const char *name, workload work, uint32_t window, uint32_t flags) {
    ordeval_config config = work.ordinal ? ordeval_config_phq8() : ordeval_config_affect();
    ordeval_monitor_options options = {0};
    config.window = window, config.flags = flags;
    if (window == 0) options.buckets = BUCKETS, options.bucket_ticks = BUCKET_TICKS;
    ordeval_monitor *monitor;
    CHECK_OK(ordeval_monitor_init(memory, sizeof memory, &config, &options, &monitor));

    tally pushes = {0}, reading = {0}, saving = {0}, loading = {0}, waking = {0};
    for (uint32_t time = 0; time < SAMPLES; time++) {
        workload_next(&work);
        COUNT_LONG(pushes, ordeval_monitor_push(monitor, time, work.truth, work.prediction));
    }
    const ordeval_evaluator *evaluator;
    ordeval_report report;
    size_t length;
    CHECK_OK(ordeval_monitor_evaluator(monitor, &evaluator));
    COUNT_LONG(reading, ordeval_get_report(evaluator, &report));
    COUNT_LONG(saving, ordeval_monitor_save(monitor, saved, sizeof saved, &length));
    COUNT_LONG(loading, ordeval_monitor_load(monitor, SAMPLES - 1, saved, length));
    COUNT_LONG(waking, ordeval_monitor_tick(monitor, 1000 * SAMPLES));
    CHECK_OK(ordeval_get_report(evaluator, &report));
    CHECK(report.count == window);

    print_bytes("RAM, bytes", name, ordeval_monitor_size(&config, &options));
    print_bytes("Saved, bytes", name, length);
    print("Push", name, &pushes);
    print("Tick after a long gap", name, &waking);
    print("Report", name, &reading);
    print("Save", name, &saving);
    print("Load", name, &loading);
}

int main(void) {
    calibrate();
    for (int smooth = 0; smooth < 2; smooth++) {
        workload affect = workload_start(false, smooth), phq8 = workload_start(true, smooth);
        measure("Affect, window of 1,000", affect, 1000, 0);
        measure("The same, ranks off", affect, 1000, ORDEVAL_NO_RANKS);
        measure("PHQ-8, window of 250", phq8, 250, 0);
        measure("Ten time buckets, ranks off", affect, 0, ORDEVAL_NO_RANKS);
        measure("PHQ-8, ten time buckets", phq8, 0, 0);
        measure("Affect, ten time buckets", affect, 0, 0);
    }
    return 0;
}
