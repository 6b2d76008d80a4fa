/* The monitor through C: its sizes, each kind of label, alarms, fitting, saving and bad arguments. */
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
    CHECK_OK(ordeval_monitor_tick(monitor, 178));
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
    CHECK(memcmp(&counters, &(ordeval_monitor_counters){6, 3, 2, 1, 1, 1, 1, 0, 0, 0, 0}, sizeof counters) == 0);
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
    CHECK(count == 18);
    CHECK_OK(ordeval_monitor_start_fit(monitor));
    for (uint64_t t = 0; t < 9000; t++) CHECK_OK(ordeval_monitor_predict(monitor, t, t % 5));
    CHECK_OK(ordeval_monitor_finish_fit(monitor, ORDEVAL_FIT_MARGIN, &fitted));
    CHECK(fitted == (1 << 0 | 1 << 4 | 3 << 8 | 15 << 11 | 3 << 16));
    CHECK_OK(ordeval_monitor_get_rule(monitor, 17, &rule));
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

static void a_reboot_loses_nothing(void) {
    static uint8_t saved[ORDEVAL_MONITOR_SAVED_MAX_SIZE(ORDEVAL_SNAPSHOT_MAX_SIZE(9, 0, 20, 0), 0, 4, 0)];
    static uint8_t slot[sizeof saved + 32];
    const ordeval_monitor_options options = {.pending = 4};
    const ordeval_rule tau = {.subject = ORDEVAL_MEASURE_KENDALL_TAU_B, .trigger = ORDEVAL_TRIGGER_BELOW};
    ordeval_monitor *monitor = start(20, &options);
    ordeval_snapshot_tag tag = {7, 1, 42};
    ordeval_monitor_saver saver;
    ordeval_monitor_counters counters;
    size_t length, found, filled, offset = 0;
    uint32_t before, after;
    float joined;
    for (int rule = 17; rule < ORDEVAL_MAX_RULES; rule++) CHECK_OK(ordeval_monitor_add_rule(monitor, &tau));
    for (uint64_t t = 0; t < 400; t++) {
        CHECK_OK(ordeval_monitor_push(monitor, t, t % 9, t / 40 % 2 ? 8 - t % 9 : t % 9));
    }
    CHECK_OK(ordeval_monitor_predict(monitor, 400, 6));
    CHECK_OK(ordeval_monitor_skip(monitor, 399));
    CHECK_OK(ordeval_monitor_lose(monitor, 3));
    CHECK_OK(ordeval_monitor_raised(monitor, &before));
    /* Every rule, event, sample and waiting prediction is in use. */
    CHECK_STATUS(ordeval_monitor_save(monitor, NULL, 0, &length), ORDEVAL_SHORT_BUFFER);
    CHECK(length == sizeof saved && before >> 21 == 1);
    CHECK_OK(ordeval_monitor_save(monitor, saved, sizeof saved, &length));
    CHECK_STATUS(ordeval_monitor_save(monitor, (uint8_t *)memory, length, &found), ORDEVAL_OVERLAP);

    CHECK_OK(ordeval_monitor_save_begin(monitor, &tag, &saver, &found));
    do {
        CHECK_OK(ordeval_monitor_save_next(monitor, &saver, slot + offset, 32, &filled));
        offset += filled;
    } while (filled != 0);
    memset(&tag, 0, sizeof tag);
    CHECK_OK(ordeval_monitor_saved_info(slot, sizeof slot, &found, &tag));
    CHECK(offset == length && found == length && tag.sequence == 42);
    memset(&saver, 0, sizeof saver);
    CHECK_STATUS(ordeval_monitor_save_next(monitor, &saver, saved, 32, &filled), ORDEVAL_NOT_INITIALISED);

    monitor = start(20, &options);
#if !__linux__
    CHECK_STATUS(ordeval_monitor_load(monitor, 0, slot, length), ORDEVAL_NOT_BUILT);
    CHECK_OK(ordeval_monitor_add_rule(monitor, &tau));
#endif
    CHECK_STATUS(ordeval_monitor_load(monitor, 0, slot, length - 1), ORDEVAL_SNAPSHOT_DAMAGED);
    CHECK_OK(ordeval_monitor_load(monitor, 0, slot, length));
    CHECK_OK(ordeval_monitor_raised(monitor, &after));
    CHECK_OK(ordeval_monitor_label(monitor, 400, 2, &joined));
    CHECK_OK(ordeval_monitor_get_counters(monitor, &counters));
    CHECK(after == before && joined == 6 && counters.scored == 401);
    CHECK(counters.clock_steps_back == 1 && counters.unreadable == 1 && counters.lost == 3);
}

static void rules_have_names_in_logs_and_in_prometheus(void) {
    static char text[16384];
    ordeval_monitor *monitor = start(4, NULL);
    const ordeval_label label = {"model", "v3"};
    const ordeval_monitor_instance instance = {monitor, &label, 1};
    ordeval_rule rule = {.subject = ORDEVAL_MEASURE_MAE, .threshold = 0.5};
    ordeval_verdict verdict;
    size_t length;
    CHECK_OK(ordeval_monitor_set_basic_rule(monitor, 0, &rule));
    CHECK_OK(ordeval_monitor_relearn(monitor));
    CHECK_OK(ordeval_monitor_push(monitor, 0, 1, 2));
    CHECK_OK(ordeval_monitor_verdict(monitor, 6, &verdict));
    CHECK(verdict.reason == ORDEVAL_STILL_LEARNING);
    CHECK_OK(ordeval_monitor_rule_name(monitor, 6, text, ORDEVAL_RULE_NAME_SIZE));
    CHECK(strcmp(text, "|unusual_bias|>4.25") == 0);
    CHECK_STATUS(ordeval_monitor_rule_name(monitor, 0, text, strlen("mae>0.5")), ORDEVAL_SHORT_BUFFER);
    CHECK(text[0] == 0 && strcmp(ordeval_subject_name(ORDEVAL_SIGNAL_OFF_SCALE), "off_scale") == 0);
    CHECK(strcmp(ordeval_subject_name(999), "unknown") == 0);
    CHECK_OK(ordeval_monitor_prometheus(&instance, 1, text, sizeof text, &length));
    CHECK(strstr(text, "ordeval_alarm{model=\"v3\",rule=\"mae>0.5\",rule_index=\"0\"} 1\n"));
    CHECK(strstr(text, "ordeval_mae{model=\"v3\"} 1\n"));
    CHECK_STATUS(ordeval_monitor_prometheus(&instance, 1, (char *)memory, 64, &length), ORDEVAL_OVERLAP);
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
    CHECK_STATUS(ordeval_monitor_get_rule(monitor, 17, &rule), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_monitor_add_rule(monitor, &(ordeval_rule){.trigger = 3}), ORDEVAL_INVALID_RULE);
    CHECK_STATUS(ordeval_monitor_add_rule(monitor, NULL), ORDEVAL_NULL_POINTER);
    options = (ordeval_monitor_options){.buckets = 2, .bucket_ticks = 1};
    CHECK_STATUS(ordeval_monitor_init_unbucketed_(copy, sizeof copy, &config, &options, &other),
                 ORDEVAL_NOT_BUILT);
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
    a_reboot_loses_nothing();
    rules_have_names_in_logs_and_in_prometheus();
    bad_arguments_are_refused();
    return 0;
}
