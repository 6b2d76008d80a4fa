/* Totals and Prometheus text through the C ABI. */
#include <string.h>

#include "check.h"

static const ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 0, 0);
static uint64_t device_memory[ORDEVAL_SIZE_ORDINAL(0, 24, 0, 0, 0) / 8];
static uint64_t fleet_memory[ORDEVAL_TOTALS_SIZE(25, 0, 0) / 8];
static ordeval_evaluator *device;
static ordeval_totals *fleet;
static char text[32768];

/* The model knows each person's level, but gets every change the wrong way round. */
static void score_a_person(float level) {
    CHECK_OK(ordeval_init(device_memory, sizeof device_memory, &config, &device));
    CHECK_OK(ordeval_push(device, level, level + 1));
    CHECK_OK(ordeval_push(device, level + 1, level));
    CHECK_STATUS(ordeval_push(device, level, NAN), ORDEVAL_PREDICTION_NAN);
}

static void three_answers(void) {
    static ordeval_report report;
    uint8_t upload[256];
    size_t length;
    uint64_t count, devices;
    ordeval_counters counters;
    ordeval_group_mean mean;
    double pooled, within;
    CHECK_OK(ordeval_totals_init(fleet_memory, sizeof fleet_memory, &config, &fleet));
    CHECK_STATUS(ordeval_totals_pooled(fleet, ORDEVAL_MEASURE_CCC, &pooled), ORDEVAL_NO_SAMPLES);
    score_a_person(0);
    CHECK_OK(ordeval_totals_merge(fleet, device));
    score_a_person(10);
    CHECK_OK(ordeval_save(device, upload, sizeof upload, &length));
    CHECK_OK(ordeval_totals_merge_snapshot(fleet, upload, length));
    CHECK_STATUS(ordeval_totals_merge_snapshot(fleet, upload, 100), ORDEVAL_SNAPSHOT_DAMAGED);

    CHECK_OK(ordeval_totals_count(fleet, &count));
    CHECK_OK(ordeval_totals_devices(fleet, &devices));
    CHECK_OK(ordeval_totals_counters(fleet, &counters));
    CHECK(count == 4 && devices == 2 && counters.bad_predictions == 2);
    CHECK_OK(ordeval_totals_pooled(fleet, ORDEVAL_MEASURE_CCC, &pooled));
    CHECK_OK(ordeval_totals_mean(fleet, ORDEVAL_MEASURE_CCC, &mean));
    CHECK_OK(ordeval_totals_within(fleet, ORDEVAL_MEASURE_CCC, &within));
    CHECK_NEAR(pooled, 99.0 / 101, 1e-15);
    CHECK(mean.value == -1 && mean.groups == 2 && within == -1);
    CHECK_OK(ordeval_totals_report(fleet, &report));
    CHECK_NEAR(report.values[ORDEVAL_MEASURE_KENDALL_TAU_B], 1.0 / 3, 1e-15);
    double low, high;
    CHECK_OK(ordeval_totals_kendall_bounds(fleet, &low, &high));
    CHECK(low == report.values[ORDEVAL_MEASURE_KENDALL_TAU_B] && high == low);
    CHECK_STATUS(ordeval_totals_kendall_bounds(fleet, &low, NULL), ORDEVAL_NULL_POINTER);
}

static void bad_arguments(void) {
    ordeval_totals *other;
    double value;
    CHECK_STATUS(ordeval_totals_init(fleet_memory, ordeval_totals_size(&config) - 1, &config, &other),
                 ORDEVAL_SHORT_BUFFER);
    CHECK_STATUS(ordeval_totals_init((char *)fleet_memory + 4, 9, &config, &other),
                 ORDEVAL_MISALIGNED);
    CHECK_STATUS(ordeval_totals_init(NULL, 0, &config, &other), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_totals_merge(NULL, device), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_totals_merge((ordeval_totals *)device, device), ORDEVAL_NOT_INITIALISED);
    CHECK_STATUS(ordeval_totals_merge_snapshot(fleet, (uint8_t *)fleet, 200), ORDEVAL_OVERLAP);
    CHECK_STATUS(ordeval_totals_pooled(fleet, ORDEVAL_MEASURES, &value), ORDEVAL_INVALID_ARGUMENT);
}

static void exposition(void) {
    ordeval_label label = {"site", "a\"b"};
    ordeval_instance instances[] = {{device, NULL, &label, 1}, {NULL, fleet, NULL, 0}};
    size_t needed, length;
    CHECK_STATUS(ordeval_prometheus(instances, 2, NULL, 0, &needed), ORDEVAL_SHORT_BUFFER);
    memset(text, 'x', sizeof text);
    CHECK_STATUS(ordeval_prometheus(instances, 2, text, needed - 1, &length), ORDEVAL_SHORT_BUFFER);
    CHECK(length == needed && text[0] == 0 && text[needed - 1] == 'x');
    CHECK_OK(ordeval_prometheus(instances, 2, text, needed, &length));
    CHECK(length == needed - 1 && strlen(text) == length);
    CHECK(strstr(text, " gauge\nordeval_samples{site=\"a\\\"b\"} 2\nordeval_samples 4\n"));
    CHECK(strstr(text, "\nordeval_within_device_ccc -1\n"));

    label.value = "\xFF";
    CHECK_STATUS(ordeval_prometheus(instances, 2, NULL, 0, &length), ORDEVAL_INVALID_LABEL);
    label.value = text;
    CHECK_STATUS(ordeval_prometheus(instances, 2, NULL, 0, &length), ORDEVAL_INVALID_LABEL);
    CHECK_STATUS(ordeval_prometheus(instances, 2, text, sizeof text, &length), ORDEVAL_OVERLAP);
    label.value = NULL;
    CHECK_STATUS(ordeval_prometheus(instances, 2, NULL, 0, &length), ORDEVAL_NULL_POINTER);
    instances[0].totals = fleet;
    CHECK_STATUS(ordeval_prometheus(instances, 2, NULL, 0, &length), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_prometheus(NULL, 1, NULL, 0, &length), ORDEVAL_NULL_POINTER);
}

int main(void) {
    three_answers();
    bad_arguments();
    exposition();
    return 0;
}
