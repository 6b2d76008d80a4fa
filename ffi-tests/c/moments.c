/* ordeval_moments from C: every function, the known pitfalls, and each kind of bad input. */
#include <string.h>

#include "check.h"

#define CHECK_READS(measure, moments, expected, tolerance)   \
    do {                                                     \
        double value = NAN;                                  \
        CHECK_OK(ordeval_moments_##measure(moments, &value)); \
        CHECK_NEAR(value, expected, tolerance);              \
    } while (0)

static const float truth[] = {1, 2, 3, 4}, prediction[] = {1, 3, 2, 5};

static uint64_t count(const ordeval_moments *moments) {
    uint64_t n = 0;
    CHECK_OK(ordeval_moments_count(moments, &n));
    return n;
}

static void every_measure(void) {
    static ordeval_moments moments, other; /* Zeroed, so already empty. */
    double variant;
    CHECK_OK(ordeval_moments_push(&moments, truth[0], prediction[0]));
    CHECK_OK(ordeval_moments_push_many(&other, truth + 1, prediction + 1, 3));
    CHECK_OK(ordeval_moments_merge(&moments, &other));
    CHECK(count(&moments) == 4);
    CHECK_READS(mse, &moments, 0.75, 0);
    CHECK_READS(rmse, &moments, sqrt(0.75), 0);
    CHECK_READS(mae, &moments, 0.75, 0);
    CHECK_READS(bias, &moments, 0.25, 0);
    CHECK_READS(pearson, &moments, 0.8315218406202999, 1e-15);
    CHECK_READS(ccc, &moments, 11.0 / 14, 1e-15);
    CHECK_READS(truth_mean, &moments, 2.5, 1e-15);
    CHECK_READS(prediction_mean, &moments, 2.75, 1e-15);
    CHECK_READS(truth_variance, &moments, 1.25, 1e-15);
    CHECK_READS(prediction_variance, &moments, 2.1875, 1e-15);
    CHECK_OK(ordeval_moments_ccc_as(&moments, ORDEVAL_CCC_VARIANT_AVEC, &variant));
    CHECK_NEAR(variant, 132.0 / 223, 1e-15);
    CHECK_STATUS(ordeval_moments_ccc_as(&moments, 3, &variant), ORDEVAL_INVALID_ARGUMENT);
}

static void any_scale_or_offset(double scale, double offset) {
    ordeval_moments moments;
    double x[4], y[4];
    memset(&moments, 0xff, sizeof moments);
    CHECK_OK(ordeval_moments_init(&moments));
    for (int i = 0; i < 4; i++) {
        x[i] = truth[i] * scale + offset;
        y[i] = prediction[i] * scale + offset;
        CHECK_OK(ordeval_moments_push_f64(&moments, x[i], y[i]));
    }
    CHECK_OK(ordeval_moments_push_many_f64(&moments, x, y, 4));
    CHECK_READS(ccc, &moments, 11.0 / 14, 1e-14);
    CHECK_READS(mae, &moments, 0.75 * scale, 1e-14 * scale);
}

static void bad_samples_and_undefined_measures(void) {
    const float some_bad[] = {1, NAN, 3, INFINITY};
    ordeval_moments moments;
    ordeval_counters counters;
    double value = 7;
    CHECK_OK(ordeval_moments_init(&moments));
    CHECK_STATUS(ordeval_moments_push(&moments, NAN, 1), ORDEVAL_TRUTH_NAN);
    CHECK_STATUS(ordeval_moments_push_f64(&moments, 1, INFINITY), ORDEVAL_PREDICTION_INFINITE);
    CHECK_STATUS(ordeval_moments_rmse(&moments, &value), ORDEVAL_NO_SAMPLES);
    CHECK_STATUS(ordeval_moments_push_many(&moments, truth, some_bad, 4), ORDEVAL_SOME_REFUSED);
    CHECK_OK(ordeval_moments_counters(&moments, &counters));
    CHECK(count(&moments) == 2 && counters.bad_truth == 1 && counters.bad_predictions == 3);
    CHECK_READS(pearson, &moments, 1, 0);

    CHECK_OK(ordeval_moments_reset(&moments));
    for (int i = 0; i < 100; i++) CHECK_OK(ordeval_moments_push_f64(&moments, 0.1, i * 1e200));
    CHECK_STATUS(ordeval_moments_pearson(&moments, &value), ORDEVAL_CONSTANT_TRUTH);
    CHECK_STATUS(ordeval_moments_mse(&moments, &value), ORDEVAL_UNREPRESENTABLE);
    CHECK(value == 7);
}

static void bad_pointers(void) {
    static ordeval_moments moments;
    ordeval_moments *misaligned = (ordeval_moments *)((uintptr_t)&moments + 1);
    const double *inside = (const double *)(const void *)&moments;
    double value;
    CHECK_STATUS(ordeval_moments_init(NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_moments_push(NULL, 1, 1), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_moments_push(misaligned, 1, 1), ORDEVAL_MISALIGNED);
    CHECK_STATUS(ordeval_moments_ccc(NULL, &value), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_moments_count(&moments, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_moments_merge(&moments, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_moments_merge(&moments, &moments), ORDEVAL_OVERLAP);
    CHECK_STATUS(ordeval_moments_push_many(&moments, truth, NULL, 4), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_moments_push_many(&moments, truth, truth, SIZE_MAX),
                 ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_moments_push_many_f64(&moments, inside, inside, 2), ORDEVAL_OVERLAP);
    CHECK_OK(ordeval_moments_push_many(&moments, NULL, NULL, 0));
    CHECK(count(&moments) == 0);
}

int main(void) {
    every_measure();
    any_scale_or_offset(1e-6, 0);
    any_scale_or_offset(1, 1e6);
    any_scale_or_offset(1e200, 0);
    any_scale_or_offset(1e-200, 0);
    bad_samples_and_undefined_measures();
    bad_pointers();
    return 0;
}
