/* Every buffer is a heap block of exactly the size asked for, and never cleared, so that the
 * sanitizers and valgrind see any byte that the library oversteps or reads too early. Sizes fall on
 * both sides of each vector's width. */
#include <string.h>

#include "check.h"

#define COUNT(array) (sizeof array / sizeof *array)

static void *block(size_t size) {
    void *memory = malloc(size);
    CHECK(memory != NULL);
    return memory;
}

/* Levels, with every corner of the table among the first four samples. */
static float *column(size_t n, uint32_t levels, uint32_t side) {
    float *values = block(n * sizeof *values);
    uint32_t state = side + 1;
    for (size_t i = 0; i < n; i++) {
        state = state * 1664525u + 1013904223u;
        values[i] = (float)(i < 4 ? (i >> side & 1) * (levels - 1) : (state >> 8) % levels);
    }
    return values;
}

static double *widened(const float *values, size_t n) {
    double *wide = block(n * sizeof *wide);
    for (size_t i = 0; i < n; i++) wide[i] = values[i];
    return wide;
}

static ordeval_evaluator *make(const ordeval_config *config) {
    const size_t size = ordeval_size(config);
    ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_init(block(size), size, config, &evaluator));
    return evaluator;
}

static void assert_same_reports(const ordeval_evaluator *a, const ordeval_evaluator *b) {
    ordeval_report first, second;
    CHECK_OK(ordeval_get_report(a, &first));
    CHECK_OK(ordeval_get_report(b, &second));
    CHECK(first.count > 0 && first.count == second.count);
    CHECK(memcmp(first.values, second.values, sizeof first.values) == 0);
}

static void save_and_pool(const ordeval_evaluator *evaluator, ordeval_config config) {
    size_t length;
    CHECK_STATUS(ordeval_save(evaluator, NULL, 0, &length), ORDEVAL_SHORT_BUFFER);
    uint8_t *bytes = block(length);
    ordeval_evaluator *loaded = make(&config);
    CHECK_OK(ordeval_save(evaluator, bytes, length, &length));
    CHECK_OK(ordeval_load(loaded, bytes, length));
    assert_same_reports(evaluator, loaded);

    config.window = 0;
    config.flags &= ORDEVAL_NO_RANKS;
    ordeval_evaluator *whole = make(&config);
    CHECK_OK(ordeval_merge(whole, evaluator));
    CHECK_OK(ordeval_merge_snapshot(whole, bytes, length));
    const size_t size = ordeval_totals_size(&config);
    ordeval_totals *totals;
    ordeval_report pooled, merged;
    CHECK_OK(ordeval_totals_init(block(size), size, &config, &totals));
    CHECK_OK(ordeval_totals_merge(totals, evaluator));
    CHECK_OK(ordeval_totals_merge_snapshot(totals, bytes, length));
    CHECK_OK(ordeval_totals_report(totals, &pooled));
    CHECK_OK(ordeval_get_report(whole, &merged));
    CHECK(memcmp(pooled.values, merged.values, sizeof pooled.values) == 0);
    free(bytes), free(loaded), free(whole), free(totals);
}

static void evaluator(uint32_t levels, uint32_t finer, uint32_t window, uint32_t flags, size_t n) {
    ordeval_config config = ordeval_config_ordinal(0, (int32_t)levels - 1);
    config.prediction_levels = finer * levels;
    config.window = window;
    config.flags = flags;
    float *truth = column(n, levels, 0), *prediction = column(n, levels, 1);
    /* Predictions past each end, and between levels, take other paths. */
    for (size_t i = 4; finer > 1 && i < n; i++) prediction[i] = 1.25f * prediction[i] - 0.75f;
    double *wide_truth = widened(truth, n), *wide_prediction = widened(prediction, n);
    ordeval_evaluator *single = make(&config), *batch = make(&config), *wide = make(&config);
    for (size_t i = 0; i < n; i++) CHECK_OK(ordeval_push(single, truth[i], prediction[i]));
    CHECK_OK(ordeval_push_many(batch, truth, prediction, n));
    CHECK_OK(ordeval_push_many_f64(wide, wide_truth, wide_prediction, n));
    assert_same_reports(batch, wide);
    save_and_pool(single, config);
    CHECK(memcmp(batch, wide, ordeval_size(&config)) == 0);
    assert_same_reports(single, batch);

    if (!(flags & ORDEVAL_NO_RANKS)) {
        uint64_t *cells = block(levels * levels * sizeof *cells), sum = 0;
        CHECK_OK(ordeval_confusion(single, cells, levels * levels));
        for (uint32_t cell = 0; cell < levels * levels; cell++) sum += cells[cell];
        CHECK(sum == (window && window < n ? window : n));
        free(cells);
    }
    free(truth), free(prediction), free(wide_truth), free(wide_prediction);
    free(single), free(batch), free(wide);
}

static void arrays(size_t n, uint32_t levels) {
    float *truth = column(n, levels, 0), *prediction = column(n, levels, 1);
    double *wide_truth = widened(truth, n), *wide_prediction = widened(prediction, n);
    const size_t size = ordeval_slice_scratch_size(n);
    const ordeval_precision_at at = {.k = n / 2};
    void *scratch = block(size);
    ordeval_correlations narrow, wide;
    double first, second;
    CHECK_OK(ordeval_slice_correlations(truth, prediction, n, scratch, size, &narrow));
    CHECK_OK(ordeval_slice_correlations_f64(wide_truth, wide_prediction, n, scratch, size, &wide));
    CHECK(memcmp(&narrow, &wide, sizeof wide) == 0);
    CHECK_OK(ordeval_slice_precision_at_k(truth, prediction, n, &at, scratch, size, &first));
    CHECK_OK(ordeval_slice_precision_at_k_f64(wide_truth, wide_prediction, n, &at, scratch, size,
                                              &second));
    CHECK(first == second);

    ordeval_moments *moments = block(sizeof *moments);
    CHECK_OK(ordeval_moments_init(moments));
    CHECK_OK(ordeval_moments_push_many(moments, truth, prediction, n));
    CHECK_OK(ordeval_moments_rmse(moments, &first));
    CHECK_OK(ordeval_moments_push_many_f64(moments, wide_truth, wide_prediction, n));
    CHECK_OK(ordeval_moments_rmse(moments, &second));
    CHECK_NEAR(second, first, 1e-12 * first);
    free(truth), free(prediction), free(wide_truth), free(wide_prediction);
    free(scratch), free(moments);
}

static void monitor(ordeval_config config, ordeval_monitor_options options) {
    const size_t size = ordeval_monitor_size(&config, &options);
    ordeval_monitor *watcher;
    CHECK_OK(ordeval_monitor_init(block(size), size, &config, &options, &watcher));
    for (uint64_t time = 0; time < 300; time++) {
        CHECK_OK(ordeval_monitor_push(watcher, time, (float)(time % 25), (float)(time * 7 % 25)));
        CHECK_OK(ordeval_monitor_predict(watcher, time, 24));
    }
    ordeval_instance instance = {0};
    size_t length;
    CHECK_OK(ordeval_monitor_evaluator(watcher, &instance.evaluator));
    CHECK_STATUS(ordeval_prometheus(&instance, 1, NULL, 0, &length), ORDEVAL_SHORT_BUFFER);
    char *text = block(length);
    CHECK_OK(ordeval_prometheus(&instance, 1, text, length, &length));
    CHECK(strlen(text) == length);
    free(text), free(watcher);
}

int main(void) {
    static const uint32_t edges[] = {2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 25, 31, 32, 33, 63, 64, 65, 129};
    for (size_t i = 0; i < COUNT(edges); i++) {
        const uint32_t edge = edges[i];
        evaluator(edge, 1, 0, 0, 4 + edge);
        evaluator(edge, 1, 0, 0, 4099 + 2 * edge * edge);
        evaluator(edge, 3, 0, ORDEVAL_INTERVALS, 300 + edge);
        evaluator(edge, 1, 0, ORDEVAL_NO_RANKS, 1000 + edge);
        evaluator(edge, 2, edge, ORDEVAL_WINDOW_TABLE, 3 * edge + 5);
        evaluator(25, 2, edge, 0, 3 * edge + 5);
        evaluator(25, 1, 10 * edge, 0, 7 * edge);
        arrays(edge + 1, 1 << 20);
        arrays(97 * edge, 1 << 20);
        arrays(97 * edge, edge);
    }
    arrays(100003, 1 << 20);

    ordeval_config config = ordeval_config_phq8();
    monitor(config, (ordeval_monitor_options){.buckets = 3, .bucket_ticks = 20, .pending = 7});
    config.window = 33;
    monitor(config, (ordeval_monitor_options){.slices = 5, .slice_ticks = 9});
    return 0;
}
