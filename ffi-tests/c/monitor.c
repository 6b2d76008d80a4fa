/* The monitor through C: its sizes, each kind of label, alarms, fitting and bad arguments. */
#include <string.h>

#include "check.h"

static uint64_t memory[4096], copy[4096];

static ordeval_monitor *start(uint32_t window, const ordeval_monitor_options *options) {
    ordeval_config config = ordeval_config_ordinal(0, 8);
    ordeval_monitor *monitor;
    config.window = window;
    memset(memory, 0xFF, sizeof memory);
    CHECK_OK(ordeval_monitor_init(memory, sizeof memory, &config, options, &monitor));
    return monitor;
}

static double reading(const ordeval_monitor *monitor, uint32_t subject) {
    double value;
    CHECK_OK(ordeval_monitor_read(monitor, subject, &value));
    return value;
}

static void the_macro_gives_the_size(void) {
    for (uint32_t i = 0; i < 32; i++) {
        uint32_t window = i & 1 ? 250 : 0, flags = i & 2 ? ORDEVAL_NO_RANKS : 0;
        ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 8, 0, window, flags);
        ordeval_monitor_options options = {.buckets = i & 4 && !window ? 7 : 0,
                                           .pending = i & 8 ? 101 : 0,
                                           .slices = i & 16 ? 33 : 0};
        options.bucket_ticks = options.buckets;
        options.slice_ticks = options.slices;
        size_t size = ORDEVAL_MONITOR_SIZE(ORDEVAL_SIZE_ORDINAL(0, 8, 0, window, flags),
                                           options.buckets, options.pending, options.slices);
        CHECK(size == ordeval_monitor_size(&config, &options));

        ordeval_monitor *monitor;
        memset(memory, 0xFF, sizeof memory);
        CHECK_STATUS(ordeval_monitor_init(memory, size - 1, &config, &options, &monitor),
                     ORDEVAL_SHORT_BUFFER);
        CHECK(memory[0] == UINT64_MAX);
        CHECK_OK(ordeval_monitor_init(memory, size, &config, &options, &monitor));
        for (uint64_t t = 0; t < 2000; t++) CHECK_OK(ordeval_monitor_push(monitor, t, 1, 2));
        CHECK(memory[size / 8] == UINT64_MAX);
    }
}

static void a_nan_model_raises_an_alarm_and_recovers(void) {
    ordeval_monitor *monitor = start(256, NULL);
    ordeval_event event;
    uint32_t raised;
    uint64_t t = 0;
    for (; t < 1024; t++) CHECK_OK(ordeval_monitor_push(monitor, t, t % 9, t % 9));
    CHECK_STATUS(ordeval_monitor_poll(monitor, &event), ORDEVAL_NO_EVENT);
    for (; t < 1100; t++) {
        CHECK_STATUS(ordeval_monitor_push(monitor, t, 1, NAN), ORDEVAL_PREDICTION_NAN);
    }
    /* It holds no pointers, so a copy carries on. */
    monitor = memcpy(copy, memory, sizeof memory);
    memset(memory, 0, sizeof memory);
    CHECK_OK(ordeval_monitor_poll(monitor, &event));
    CHECK(event.raised && event.rule == 4 && event.subject == ORDEVAL_SIGNAL_REFUSED);
    CHECK(event.time == 1039 && event.value == 16.0 / 208);
    CHECK_OK(ordeval_monitor_raised(monitor, &raised));
    CHECK(raised == 1 << 4);
    for (; t < 1400; t++) CHECK_OK(ordeval_monitor_push(monitor, t, t % 9, t % 9));
    CHECK_OK(ordeval_monitor_poll(monitor, &event));
    CHECK(!event.raised && event.rule == 4);
}

static void buckets_expire(void) {
    ordeval_monitor *monitor = start(0, &(ordeval_monitor_options){.buckets = 3, .bucket_ticks = 60});
    const ordeval_evaluator *scores;
    double mae;
    CHECK_OK(ordeval_monitor_evaluator(monitor, &scores));
    CHECK_OK(ordeval_monitor_push(monitor, 59, 1, 5));
    CHECK_OK(ordeval_monitor_push(monitor, 179, 1, 3));
    CHECK_STATUS(ordeval_monitor_push(monitor, 178, 1, 1), ORDEVAL_CLOCK_STEPPED_BACK);
    CHECK_OK(ordeval_mae(scores, &mae));
    CHECK(mae == 3);
    CHECK_OK(ordeval_monitor_tick(monitor, 180));
    CHECK(reading(monitor, ORDEVAL_MEASURE_MAE) == 2);
    CHECK_OK(ordeval_monitor_tick(monitor, UINT64_MAX));
    CHECK_STATUS(ordeval_mae(scores, &mae), ORDEVAL_NO_SAMPLES);
    CHECK_OK(ordeval_monitor_reset(monitor));
    CHECK_OK(ordeval_monitor_push(monitor, 0, 1, 1));
}

static void a_snapshot_brings_an_alarm_back(void) {
    ordeval_monitor *monitor = start(20, NULL);
    const ordeval_evaluator *scores;
    uint8_t saved[1024];
    ordeval_event event;
    size_t length;
    for (uint64_t t = 0; t < 20; t++) CHECK_OK(ordeval_monitor_push(monitor, t, 1, 5));
    CHECK_OK(ordeval_monitor_evaluator(monitor, &scores));
    CHECK_OK(ordeval_save(scores, saved, sizeof saved, &length));

    monitor = start(20, NULL);
    CHECK(ordeval_monitor_load(monitor, 7, saved, length - 1) != ORDEVAL_OK);
    CHECK_STATUS(ordeval_monitor_load(monitor, 7, (uint8_t *)memory, length), ORDEVAL_OVERLAP);
    CHECK_OK(ordeval_monitor_load(monitor, 3, saved, length));
    CHECK_OK(ordeval_monitor_poll(monitor, &event));
    CHECK(event.subject == ORDEVAL_MEASURE_RMSE && event.time == 3 && event.value == 4);
}

static void labels_join_their_predictions(void) {
    ordeval_monitor_options options = {
        .pending = 4, .lag = 100, .tolerance = 2, .slices = 8, .slice_ticks = 10};
    ordeval_monitor *monitor = start(10, &options);
    ordeval_monitor_counters counters;
    float joined = -1;
    for (int i = 0; i < 6; i++) CHECK_OK(ordeval_monitor_predict(monitor, 10 * i, i));
    CHECK_OK(ordeval_monitor_label(monitor, 142, 4, &joined));
    CHECK(joined == 4);
    CHECK_OK(ordeval_monitor_label(monitor, 120, 4, NULL));
    CHECK_STATUS(ordeval_monitor_label(monitor, 139, 4, &joined), ORDEVAL_DUPLICATE_LABEL);
    CHECK_STATUS(ordeval_monitor_label(monitor, 135, 4, &joined), ORDEVAL_UNMATCHED_LABEL);
    CHECK_STATUS(ordeval_monitor_label(monitor, 110, 4, &joined), ORDEVAL_EXPIRED_LABEL);
    CHECK_OK(ordeval_monitor_label_interval(monitor, 110, 150, 3, &joined));
    CHECK(joined == 2.5f);
    CHECK_STATUS(ordeval_monitor_label_interval(monitor, 140, 180, 3, NULL), ORDEVAL_LOW_COVERAGE);
    CHECK_NEAR(reading(monitor, ORDEVAL_MEASURE_MAE), 2.5 / 3, 1e-15);
    CHECK_OK(ordeval_monitor_get_counters(monitor, &counters));
    CHECK(memcmp(&counters, &(ordeval_monitor_counters){6, 3, 2, 1, 1, 1, 1, 0}, sizeof counters) == 0);
}

static void a_fit_moves_to_another_monitor(void) {
    ordeval_monitor *monitor = start(0, NULL);
    ordeval_rule rule = {.subject = ORDEVAL_SIGNAL_DRIFT, .threshold = 1};
    ordeval_prediction_histogram reference;
    ordeval_verdict verdict;
    uint32_t fitted;
    size_t count;
    CHECK_OK(ordeval_monitor_add_rule(monitor, &rule));
    CHECK_OK(ordeval_monitor_rule_count(monitor, &count));
    CHECK(count == 6);
    CHECK_OK(ordeval_monitor_start_fit(monitor));
    for (uint64_t t = 0; t < 9000; t++) CHECK_OK(ordeval_monitor_predict(monitor, t, t % 5));
    CHECK_OK(ordeval_monitor_finish_fit(monitor, ORDEVAL_FIT_MARGIN, &fitted));
    CHECK(fitted == (1 << 0 | 1 << 4 | 1 << 5));
    CHECK_OK(ordeval_monitor_get_rule(monitor, 5, &rule));
    CHECK_OK(ordeval_monitor_get_reference(monitor, &reference));

    monitor = start(0, NULL);
    CHECK_OK(ordeval_monitor_set_rules(monitor, &rule, 1));
    CHECK_OK(ordeval_monitor_verdict(monitor, 0, &verdict));
    CHECK(verdict.reason == ORDEVAL_NO_REFERENCE && !verdict.raised);
    CHECK_OK(ordeval_monitor_set_reference(monitor, &reference));
    for (uint64_t t = 0; t < 1000; t++) CHECK_OK(ordeval_monitor_predict(monitor, t, 1 + t % 5));
    CHECK_OK(ordeval_monitor_verdict(monitor, 0, &verdict));
    CHECK(verdict.reason == ORDEVAL_OK && verdict.raised);
    CHECK_NEAR(verdict.value, 0.2, 1e-12);
}

static void bad_arguments_are_refused(void) {
    ordeval_monitor *monitor = start(10, NULL), *other;
    ordeval_config config = ordeval_config_phq8();
    ordeval_monitor_options options = {.reserved = {0, 0, 0, 1}};
    ordeval_rule rule = {.subject = 999};
    double value;
    CHECK(ordeval_monitor_size(&config, &options) == 0 && ordeval_monitor_size(NULL, NULL) == 0);
    CHECK_STATUS(ordeval_monitor_init(copy, sizeof copy, &config, &options, &other),
                 ORDEVAL_INVALID_CONFIG);
    CHECK_STATUS(ordeval_monitor_init((char *)copy + 4, 9000, &config, NULL, &other),
                 ORDEVAL_MISALIGNED);
    CHECK_STATUS(ordeval_monitor_init(NULL, 9000, &config, NULL, &other), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_monitor_push(NULL, 0, 1, 1), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_push((ordeval_evaluator *)monitor, 1, 1), ORDEVAL_NOT_INITIALISED);
    memset(copy, 0, sizeof copy);
    CHECK_STATUS(ordeval_monitor_tick((ordeval_monitor *)copy, 0), ORDEVAL_NOT_INITIALISED);
    CHECK_STATUS(ordeval_monitor_poll(monitor, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_monitor_label(monitor, 0, 1, NULL), ORDEVAL_NOT_KEPT);
    CHECK_STATUS(ordeval_monitor_read(monitor, 999, &value), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_monitor_set_rule(monitor, 0, &rule), ORDEVAL_INVALID_RULE);
    CHECK_STATUS(ordeval_monitor_get_rule(monitor, 5, &rule), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_monitor_set_rules(monitor, (ordeval_rule *)&memory[9], 1), ORDEVAL_OVERLAP);
    CHECK_OK(ordeval_monitor_get_options(monitor, &options));
    CHECK(options.horizon == 250 && options.check_every == 1);
}

int main(void) {
    the_macro_gives_the_size();
    a_nan_model_raises_an_alarm_and_recovers();
    buckets_expire();
    a_snapshot_brings_an_alarm_back();
    labels_join_their_predictions();
    a_fit_moves_to_another_monitor();
    bad_arguments_are_refused();
    return 0;
}
