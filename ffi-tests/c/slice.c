/* Exact rank measures on whole arrays, from C. */
#include <math.h>
#include <stdlib.h>

#include "check.h"

enum { N = 6 };
static const float truth[N] = {0, -0.0f, 1, 1, 2, 2}, prediction[N] = {0, 1, 0, 2, 2, 2};
static const double truth64[N] = {0, -0.0, 1, 1, 2, 2}, prediction64[N] = {0, 1, 0, 2, 2, 2};
static const double tau_a = 7.0 / 15, tau_b = 0.6092717958449425, rho = 0.7100469468046933;

static void correlations(void *scratch, size_t size) {
    double value;
    ordeval_correlations all;
    CHECK_OK(ordeval_slice_kendall_tau_a(truth, prediction, N, scratch, size, &value));
    CHECK_NEAR(value, tau_a, 1e-14);
    CHECK_OK(ordeval_slice_kendall_tau_b(truth, prediction, N, scratch, size, &value));
    CHECK_NEAR(value, tau_b, 1e-14);
    CHECK_OK(ordeval_slice_spearman(truth, prediction, N, scratch, size, &value));
    CHECK_NEAR(value, rho, 1e-14);
    CHECK_OK(ordeval_slice_kendall_tau_a_f64(truth64, prediction64, N, scratch, size, &value));
    CHECK_NEAR(value, tau_a, 1e-14);
    CHECK_OK(ordeval_slice_kendall_tau_b_f64(truth64, prediction64, N, scratch, size, &value));
    CHECK_NEAR(value, tau_b, 1e-14);
    CHECK_OK(ordeval_slice_spearman_f64(truth64, prediction64, N, scratch, size, &value));
    CHECK_NEAR(value, rho, 1e-14);
    CHECK_OK(ordeval_slice_correlations(truth, prediction, N, scratch, size, &all));
    CHECK_NEAR(all.kendall_tau_a, tau_a, 1e-14);
    CHECK_NEAR(all.kendall_tau_b, tau_b, 1e-14);
    CHECK_NEAR(all.spearman, rho, 1e-14);
    CHECK_OK(ordeval_slice_correlations_f64(truth64, truth64, N, scratch, size, &all));
    CHECK(all.kendall_tau_a == 0.8 && all.kendall_tau_b == 1 && all.spearman == 1);
}

static void precision(void *scratch, size_t size) {
    static const struct {
        ordeval_precision_at at;
        ordeval_status status;
        double value;
    } cases[] = {
        {{.k = 1}, ORDEVAL_OK, 2.0 / 3},
        {{.share = 0.5, .flags = ORDEVAL_PRECISION_LOWEST}, ORDEVAL_OK, 2.0 / 3},
        {{.k = 2, .flags = ORDEVAL_PRECISION_LOWEST}, ORDEVAL_OK, 0.5},
        {{.k = 4, .threshold = 0, .flags = ORDEVAL_PRECISION_THRESHOLD}, ORDEVAL_OK, 0.75},
        {{.k = 0}, ORDEVAL_INVALID_K, -1},
        {{.k = N + 1}, ORDEVAL_INVALID_K, -1},
        {{.k = 1, .share = 0.5}, ORDEVAL_INVALID_ARGUMENT, -1},
        {{.k = 1, .threshold = 1}, ORDEVAL_INVALID_ARGUMENT, -1},
        {{.k = 1, .flags = 4}, ORDEVAL_INVALID_ARGUMENT, -1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double narrow = -1, wide = -1;
        CHECK(ordeval_slice_precision_at_k(truth, prediction, N, &cases[i].at, scratch, size,
                                           &narrow) == cases[i].status);
        CHECK(ordeval_slice_precision_at_k_f64(truth64, prediction64, N, &cases[i].at, scratch,
                                               size, &wide) == cases[i].status);
        CHECK_NEAR(narrow, cases[i].value, 1e-14);
        CHECK(wide == narrow);
    }
}

static void refusals(char *scratch, size_t size) {
    const float nan[N] = {0, 1, 2, NAN, 4, 5}, constant[N] = {0};
    double value = -2;
#define TAU(...) ordeval_slice_kendall_tau_b(__VA_ARGS__, &value)
    CHECK_STATUS(TAU(nan, prediction, N, scratch, size), ORDEVAL_TRUTH_NAN);
    CHECK_STATUS(TAU(truth, nan, N, scratch, size), ORDEVAL_PREDICTION_NAN);
    CHECK_STATUS(TAU(truth, constant, N, scratch, size), ORDEVAL_CONSTANT_PREDICTION);
    CHECK_STATUS(TAU(NULL, NULL, 0, NULL, 0), ORDEVAL_NO_SAMPLES);
    CHECK_STATUS(TAU(NULL, prediction, N, scratch, size), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(TAU(truth, prediction, N, NULL, size), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(TAU(truth, prediction, N, scratch, size - 1), ORDEVAL_SHORT_BUFFER);
    CHECK_STATUS(TAU(truth, prediction, N, scratch + 4, size - 4), ORDEVAL_MISALIGNED);
    CHECK_STATUS(TAU(truth, (void *)(scratch + 8), N, scratch, size), ORDEVAL_OVERLAP);
    CHECK_STATUS(TAU(truth, prediction, SIZE_MAX, scratch, size), ORDEVAL_INVALID_ARGUMENT);
    CHECK(ordeval_slice_precision_at_k(truth, prediction, N, NULL, scratch, size, &value) ==
          ORDEVAL_NULL_POINTER);
    CHECK(value == -2);
    CHECK(ordeval_slice_scratch_size(SIZE_MAX) == 0);
}

static void long_arrays(void) {
    enum { LONG = 300000 };
    static float x[LONG], y[LONG];
    const size_t size = ordeval_slice_scratch_size(LONG);
    void *scratch = malloc(size);
    ordeval_correlations all;
    for (int i = 0; i < LONG; i++) {
        x[i] = (float)(i % 5);
        y[i] = fminf(4, (float)(i % 5 + i / 5 % 3 / 2 * 2));
    }
    CHECK_OK(ordeval_slice_correlations(x, y, LONG, scratch, size, &all));
    CHECK_NEAR(all.kendall_tau_b, 0.7571709123765716, 1e-14);
    CHECK_NEAR(all.spearman, 0.8411582311380662, 1e-14);

    /* Rotating by half makes (n / 2)^2 pairs discordant. */
    for (int i = 0; i < LONG; i++) {
        x[i] = (float)i;
        y[i] = (float)((i + LONG / 2) % LONG);
    }
    CHECK_OK(ordeval_slice_correlations(x, y, LONG, scratch, size, &all));
    CHECK_NEAR(all.kendall_tau_b, -1.0 / (LONG - 1), 1e-14);
    free(scratch);
}

int main(void) {
    const size_t size = ordeval_slice_scratch_size(N);
    void *scratch = malloc(size);
    correlations(scratch, size);
    precision(scratch, size);
    refusals(scratch, size);
    free(scratch);
    long_arrays();
    return 0;
}
