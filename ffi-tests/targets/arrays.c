/* Long arrays and windows, which reach every vector kernel. Prints every bit, except of Moments,
 * whose rounding depends on the vectors' width: it is checked against a plain sum. */
#include "trace.h"

enum { LONGEST = 20011 };

static float truth[LONGEST], prediction[LONGEST];
static double wide_truth[LONGEST], wide_prediction[LONGEST];
static uint64_t memory[6 * LONGEST];

/* With `fine`, few values tie. */
static void fill(const ordeval_config *config, bool fine) {
    trace state = {.random = 3};
    for (int i = 0; i < LONGEST; i++) {
        do trace_next(&state, config);
        while (!(fabsf(state.truth) < 99 && fabsf(state.prediction) < 99));
        if (fine) state.prediction += (float)below(&state, 1024) * 0x1p-20f;
        wide_truth[i] = truth[i] = state.truth;
        wide_prediction[i] = prediction[i] = fine ? state.prediction : roundf(state.prediction);
    }
}

static void check_moments(size_t n) {
    double x = 0, y = 0, squares = 0, products = 0, absolute = 0, value;
    for (size_t i = 0; i < n; i++) x += wide_truth[i] / n, y += wide_prediction[i] / n;
    for (size_t i = 0; i < n; i++) {
        double dx = wide_truth[i] - x, dy = wide_prediction[i] - y;
        squares += dx * dx + dy * dy, products += dx * dy;
        absolute += fabs(wide_truth[i] - wide_prediction[i]);
    }
    static ordeval_moments moments[3];
    for (int way = 0; way < 3; way++) CHECK_OK(ordeval_moments_init(&moments[way]));
    CHECK_OK(ordeval_moments_push_many(&moments[0], truth, prediction, n));
    CHECK_OK(ordeval_moments_push_many_f64(&moments[1], wide_truth, wide_prediction, n));
    for (size_t i = 0; i < n; i++) CHECK_OK(ordeval_moments_push(&moments[2], truth[i], prediction[i]));
    for (int way = 0; way < 3; way++) {
        CHECK_OK(ordeval_moments_mae(&moments[way], &value));
        CHECK_NEAR(value, absolute / n, 1e-11);
        CHECK_OK(ordeval_moments_ccc(&moments[way], &value));
        CHECK_NEAR(value, 2 * products / (squares + n * (x - y) * (x - y)), 1e-11);
    }
}

/* Calls a slice function and its twin for doubles, and prints `result` after each. */
#define PRINT_BOTH(function, result, ...) \
    print_bits(ordeval_slice_##function(truth, prediction, n, __VA_ARGS__), &result); \
    print_bits(ordeval_slice_##function##_f64(wide_truth, wide_prediction, n, __VA_ARGS__), &result)

static void print_slices(size_t n) {
    size_t size = ordeval_slice_scratch_size(n);
    CHECK(size <= sizeof memory);
    double value;
    ordeval_correlations all;
    ordeval_precision_at at = {.k = n / 4};
    PRINT_BOTH(correlations, all.spearman, memory, size, &all);
    PRINT_BOTH(kendall_tau_a, value, memory, size, &value);
    PRINT_BOTH(kendall_tau_b, value, memory, size, &value);
    PRINT_BOTH(spearman, value, memory, size, &value);
    PRINT_BOTH(precision_at_k, value, &at, memory, size, &value);
    PRINT_BOTH(auc, value, wide_truth[0], memory, size, &value);
}

static void print_evaluator(ordeval_config config, uint32_t window, size_t n) {
    ordeval_evaluator *evaluator;
    config.window = window;
    CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
    printf("%d ", (int)ordeval_push_many(evaluator, truth, prediction, n));
    push_trace(evaluator, 4, 300);
    printf("%d ", (int)ordeval_push_many_f64(evaluator, wide_truth, wide_prediction, n));
    print_measures(evaluator);
}

int main(void) {
    const ordeval_config configs[] = {ordeval_config_ordinal(0, 6), ordeval_config_phq8(),
                                      ordeval_config_affect(), ordeval_config_continuous(0, 1, 200)};
    for (int index = 0; index < 4; index++) {
        fill(&configs[index], index % 2 == 0);
        for (const size_t *n = (const size_t[]){37, 1001, LONGEST, 0}; *n; n++) {
            check_moments(*n);
            print_slices(*n);
            print_evaluator(configs[index], 0, *n);
        }
        print_evaluator(configs[index], 333, 400);
    }
    return 0;
}
