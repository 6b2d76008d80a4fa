/* The evaluator through the C ABI: right answers, and a status for each kind of bad input. */
#include <string.h>

#include "check.h"

#define WORDS (ORDEVAL_SIZE(64, 0, 0, ORDEVAL_INTERVALS) / 8)

static uint64_t first[WORDS], second[WORDS];

static ordeval_evaluator *make(uint64_t *memory, ordeval_config config) {
    ordeval_evaluator *evaluator = NULL;
    CHECK_OK(ordeval_init(memory, 8 * WORDS, &config, &evaluator));
    return evaluator;
}

static double value_of(ordeval_status (*measure)(const ordeval_evaluator *, double *),
                   const ordeval_evaluator *evaluator) {
    double value = NAN;
    CHECK_OK(measure(evaluator, &value));
    return value;
}

static void measures(void) {
    const float truth[] = {1, 2, 3, 4}, prediction[] = {1, 3, 2, 5};
    ordeval_evaluator *e = make(first, ordeval_config_ordinal(1, 5));
    double low, high;
    uint64_t count;
    for (int i = 0; i < 4; i++) CHECK_OK(ordeval_push(e, truth[i], prediction[i]));
    CHECK_OK(ordeval_count(e, &count));
    CHECK(count == 4);
    CHECK_NEAR(value_of(ordeval_mse, e), 0.75, 0);
    CHECK_NEAR(value_of(ordeval_rmse, e), 0.8660254037844386, 1e-15);
    CHECK_NEAR(value_of(ordeval_mae, e), 0.75, 0);
    CHECK_NEAR(value_of(ordeval_bias, e), 0.25, 0);
    CHECK_NEAR(value_of(ordeval_ccc, e), 11.0 / 14, 1e-15);
    CHECK_NEAR(value_of(ordeval_pearson, e), 0.8315218406202999, 1e-15);
    CHECK_NEAR(value_of(ordeval_kendall_tau_a, e), 4.0 / 6, 1e-15);
    CHECK_NEAR(value_of(ordeval_step, e), 1.0 / (1 << 24), 0);
    CHECK_OK(ordeval_kendall_bounds(e, &low, &high));
    CHECK(low == high && low == value_of(ordeval_kendall_tau_b, e));

    /* 2.25 shares a level with 2, but gets a bin of its own. */
    ordeval_binning binning;
    CHECK_OK(ordeval_push(e, 5, 2.25f));
    CHECK_OK(ordeval_get_binning(e, &binning));
    CHECK(binning == ORDEVAL_BINNING_PREDICTIONS);
    CHECK_OK(ordeval_kendall_tau_a_bounds(e, &low, &high));
    CHECK_NEAR(low, 0.4, 1e-15);
    CHECK_NEAR(high, 0.4, 1e-15);

    /* In fixed bins their order is unknown. */
    static uint64_t fixed_memory[ORDEVAL_SIZE_ORDINAL(1, 5, 0, 0, ORDEVAL_FIXED_BINS) / 8];
    const ordeval_config fixed_config = ORDEVAL_CONFIG_ORDINAL(1, 5, 0, 0, ORDEVAL_FIXED_BINS);
    ordeval_evaluator *fixed;
    CHECK_OK(ordeval_init(fixed_memory, sizeof fixed_memory, &fixed_config, &fixed));
    CHECK_OK(ordeval_push_many(fixed, truth, prediction, 4));
    CHECK_OK(ordeval_push(fixed, 5, 2.25f));
    CHECK_OK(ordeval_kendall_tau_a_bounds(fixed, &low, &high));
    CHECK_NEAR(low, 0.2, 1e-15);
    CHECK_NEAR(high, 0.4, 1e-15);

    CHECK_OK(ordeval_reset(e));
    CHECK_STATUS(ordeval_rmse(e, &low), ORDEVAL_NO_SAMPLES);
    CHECK_NEAR(low, 0.2, 1e-15);
}

/* Only fixed bins promise that of a merge. */
static void every_way_in_gives_the_same_bytes(uint32_t flags) {
    enum { N = 3000 };
    static float truth[N], prediction[N], interleaved[2 * N];
    static double wide_truth[N], wide_prediction[N];
    static int32_t whole_truth[N], whole_prediction[N];
    static int8_t quantised[N];
    static uint64_t half[WORDS];
    ordeval_config config = ordeval_config_phq8();
    config.flags = flags;
    ordeval_evaluator *e = make(first, config);
    for (int i = 0; i < N; i++) {
        whole_truth[i] = i * i % 25;
        whole_prediction[i] = quantised[i] = (int8_t)(i * 7 % (i < N / 2 ? 25 : 31));
        wide_truth[i] = interleaved[2 * i] = truth[i] = (float)whole_truth[i];
        wide_prediction[i] = interleaved[2 * i + 1] = prediction[i] = quantised[i];
        CHECK_OK(ordeval_push(e, truth[i], prediction[i]));
    }
    for (int way = 0; way < (flags == ORDEVAL_FIXED_BINS ? 6 : 5); way++) {
        ordeval_evaluator *other = make(second, config), *part = make(half, config);
        switch (way) {
        case 0: CHECK_OK(ordeval_push_many(other, truth, prediction, N)); break;
        case 1: CHECK_OK(ordeval_push_many_f64(other, wide_truth, wide_prediction, N)); break;
        case 2: CHECK_OK(ordeval_push_many_i32(other, whole_truth, whole_prediction, N)); break;
        case 3: CHECK_OK(ordeval_push_many_i8(other, truth, quantised, N)); break;
        case 4:
            CHECK_OK(ordeval_push_many_strided(other, interleaved, 2, interleaved + 1, 2, N));
            break;
        default:
            CHECK_OK(ordeval_push_many(other, truth + 1, prediction + 1, N - 1));
            CHECK_OK(ordeval_merge(other, part));
            CHECK_OK(ordeval_push_many(part, truth, prediction, 1));
            CHECK_OK(ordeval_merge(other, part));
        }
        CHECK(memcmp(first, second, ordeval_size(&config)) == 0);
    }
}

static void bad_samples(void) {
    const float truth[] = {1, NAN, 3}, prediction[] = {2, 2, 1e9f};
    ordeval_evaluator *e = make(first, ordeval_config_phq8());
    ordeval_counters counters;
    CHECK_OK(ordeval_push(e, 4, 6));
    CHECK_STATUS(ordeval_push(e, NAN, 1), ORDEVAL_TRUTH_NAN);
    CHECK_STATUS(ordeval_push(e, INFINITY, 1), ORDEVAL_TRUTH_INFINITE);
    CHECK_STATUS(ordeval_push(e, 25, 1), ORDEVAL_TRUTH_OFF_SCALE);
    CHECK_STATUS(ordeval_push(e, 1, NAN), ORDEVAL_PREDICTION_NAN);
    CHECK_STATUS(ordeval_push(e, 1, -INFINITY), ORDEVAL_PREDICTION_INFINITE);
    CHECK_NEAR(value_of(ordeval_rmse, e), 2, 0);
    CHECK_STATUS(ordeval_push(e, 0, 1e9f), ORDEVAL_WILD_PREDICTION);
    CHECK_NEAR(value_of(ordeval_mae, e), (2 + 120) / 2, 0);
    CHECK_STATUS(ordeval_push_many(e, truth, prediction, 3), ORDEVAL_SOME_REFUSED);
    CHECK_STATUS(ordeval_push_many(e, truth + 2, prediction + 2, 1), ORDEVAL_WILD_PREDICTION);
    CHECK_OK(ordeval_get_counters(e, &counters));
    CHECK(counters.bad_truth == 4 && counters.bad_predictions == 2);
    CHECK(counters.wild_predictions == 3);
}

static void bad_pointers(void) {
    const ordeval_config config = ordeval_config_phq8();
    const size_t size = ordeval_size(&config);
    ordeval_evaluator *e = make(first, config), *untouched = NULL;
    ordeval_evaluator *crooked = (ordeval_evaluator *)((char *)first + 4);
    float one[2] = {1, 1};
    double value;
    CHECK_OK(ordeval_push(e, 1, 2));
    CHECK_OK(ordeval_push(e, 3, 3));
    memcpy(second, first, size);

    CHECK_STATUS(ordeval_init(NULL, size, &config, &untouched), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_init(first, size, NULL, &untouched), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_init(first, size, &config, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_init(crooked, size, &config, &untouched), ORDEVAL_MISALIGNED);
    CHECK_STATUS(ordeval_init(first, size - 1, &config, &untouched), ORDEVAL_SHORT_BUFFER);
    CHECK_STATUS(ordeval_push(NULL, 1, 1), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_push(crooked, 1, 1), ORDEVAL_MISALIGNED);
    CHECK_STATUS(ordeval_reset(NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_rmse(e, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_rmse(crooked, &value), ORDEVAL_MISALIGNED);
    CHECK_STATUS(ordeval_kendall_bounds(e, &value, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_ccc_as(e, 3, &value), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_push_many(e, NULL, one, 1), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_push_many(e, one, (float *)((char *)one + 1), 1), ORDEVAL_MISALIGNED);
    CHECK_STATUS(ordeval_push_many(e, one, one, SIZE_MAX), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_push_many(e, one, (float *)first + 9, 1), ORDEVAL_OVERLAP);
    CHECK_STATUS(ordeval_push_many_strided(e, one, 0, one, 1, 2), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_merge(e, e), ORDEVAL_OVERLAP);
    CHECK_STATUS(ordeval_merge(e, NULL), ORDEVAL_NULL_POINTER);
    CHECK_OK(ordeval_push_many(e, NULL, NULL, 0));
    CHECK(untouched == NULL && memcmp(first, second, size) == 0);

    for (int fill = 0; fill <= 0xFF; fill += 0x55) {
        memset(second, fill, sizeof second);
        CHECK_STATUS(ordeval_push((ordeval_evaluator *)second, 1, 1), ORDEVAL_NOT_INITIALISED);
        CHECK_STATUS(ordeval_mae((ordeval_evaluator *)second, &value), ORDEVAL_NOT_INITIALISED);
    }
    CHECK_STATUS(ordeval_merge(e, make(second, ordeval_config_phq9())), ORDEVAL_UNLIKE_SCALES);
}

static void configs(void) {
    const ordeval_config by_macro = ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 0, 0);
    const float starts[] = {0, 5, 10, 15, 20};
    ordeval_config config = ordeval_config_ordinal(0, 24), phq8 = ordeval_config_phq8();
    ordeval_evaluator *e;
    CHECK(sizeof config == 64 && memcmp(&config, &by_macro, sizeof config) == 0);
    CHECK_STATUS(ordeval_config_set_bands(&config, starts + 1, 4), ORDEVAL_INVALID_BANDS);
    CHECK_OK(ordeval_config_set_bands(&config, starts, 5));
    CHECK(memcmp(&config, &phq8, sizeof config) == 0 && ordeval_size(&phq8) <= 6656);
    CHECK(ORDEVAL_SIZE_ORDINAL(0, 24, 0, 0, ORDEVAL_FIXED_BINS) <= 3840);
    CHECK_OK(ordeval_get_config(make(first, ordeval_config_bdi2()), &config));
    CHECK(config.max == 63 && config.bands.cuts[0] == 14);

    for (int fault = 0; fault < 7; fault++) {
        config = phq8;
        switch (fault) {
        case 0: config.reserved[1] = 1; break;
        case 1: config.flags = 1u << 31; break;
        case 2: config.prediction_levels = 24; break;
        case 3: config.levels = 24; break;
        case 4: config.min = 0.5f; break;
        case 5: config = ordeval_config_continuous(1, -1, 64); break;
        default: memset(&config, 0, sizeof config);
        }
        CHECK(ordeval_size(&config) == 0);
        CHECK_STATUS(ordeval_init(first, sizeof first, &config, &e), ORDEVAL_INVALID_CONFIG);
    }
    CHECK(ordeval_size(NULL) == 0);

    config = ordeval_config_affect();
    config.output_low = -128;
    config.output_high = 127;
    e = make(first, config);
    CHECK_OK(ordeval_push(e, 0.5f, 127));
    CHECK_NEAR(value_of(ordeval_bias, e), 0.5, 0);
}

static void a_full_evaluator(void) {
    const ordeval_config config = ordeval_config_phq8();
    ordeval_evaluator *e = make(first, config);
    const float one[] = {1};
    for (int bit = 0; bit < 31; bit++) {
        memcpy(second, first, ordeval_size(&config));
        CHECK_OK(ordeval_merge(e, (ordeval_evaluator *)second));
        CHECK_OK(ordeval_push(e, 0, 120));
    }
    CHECK_STATUS(ordeval_push(e, 1, 1), ORDEVAL_FULL);
    CHECK_STATUS(ordeval_push_many(e, one, one, 1), ORDEVAL_FULL);
    CHECK_STATUS(ordeval_merge(e, (ordeval_evaluator *)second), ORDEVAL_FULL);
    CHECK_NEAR(value_of(ordeval_rmse, e), 120, 1e-13);
}

static void a_window(void) {
    ordeval_config config = ordeval_config_affect();
    config.window = 3;
    ordeval_evaluator *e = make(first, config);
    CHECK_STATUS(ordeval_push(e, 0, 1e30f), ORDEVAL_WILD_PREDICTION);
    /* All three share a bin, and are still ranked exactly. */
    CHECK_OK(ordeval_push(e, 0.001f, 0.101f));
    CHECK_OK(ordeval_push(e, 0.002f, 0.102f));
    CHECK_OK(ordeval_push(e, 0.003f, 0.103f));
    CHECK_NEAR(value_of(ordeval_rmse, e), 0.1, 1e-7);
    CHECK_NEAR(value_of(ordeval_kendall_tau_b, e), 1, 0);
    ordeval_evaluator *whole = make(second, ordeval_config_affect());
    CHECK_STATUS(ordeval_merge(e, whole), ORDEVAL_MERGE_INTO_WINDOW);
    CHECK_OK(ordeval_merge(whole, e));
    CHECK_NEAR(value_of(ordeval_rmse, whole), value_of(ordeval_rmse, e), 0);
}

int main(void) {
    measures();
    every_way_in_gives_the_same_bytes(0);
    every_way_in_gives_the_same_bytes(ORDEVAL_FIXED_BINS);
    bad_samples();
    bad_pointers();
    configs();
    a_full_evaluator();
    a_window();
    return 0;
}
