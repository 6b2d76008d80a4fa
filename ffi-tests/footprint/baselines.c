#include "baselines.h"

#include <math.h>

void double_sums_push(double_sums *sums, float truth, float prediction) {
    double t = truth, p = prediction;
    sums->count++;
    sums->truth += t;
    sums->prediction += p;
    sums->truth_squares += t * t;
    sums->prediction_squares += p * p;
    sums->products += t * p;
    sums->absolute_errors += fabs(p - t);
}

static uint32_t below(const uint32_t *line, int end) {
    uint32_t sum = 0;
    for (; end > 0; end &= end - 1) sum += line[end];
    return sum;
}

static uint32_t below_both(const fenwick *tree, int row, int column) {
    uint32_t sum = 0;
    for (; row > 0; row &= row - 1) sum += below(tree->cells[row], column);
    return sum;
}

static void add(uint32_t *line, int level) {
    for (int node = level + 1; node <= LEVELS; node += node & -node) line[node]++;
}

void fenwick_push(fenwick *tree, float truth, float prediction) {
    int i = level_of(&tree->bins, truth), j = level_of(&tree->bins, prediction);
    uint32_t rows_below = below(tree->rows, i), rows_through = below(tree->rows, i + 1);
    uint32_t columns_below = below(tree->columns, j), columns_through = below(tree->columns, j + 1);
    uint32_t concordant = below_both(tree, i, j) + below_both(tree, i + 1, j + 1) +
                          tree->sums.count - rows_through - columns_through;
    uint32_t discordant =
        rows_below - below_both(tree, i, j + 1) + columns_below - below_both(tree, i + 1, j);
    tree->concordant_less_discordant += (int32_t)(concordant - discordant);
    tree->truth_ties += rows_through - rows_below;
    tree->prediction_ties += columns_through - columns_below;

    add(tree->rows, i);
    add(tree->columns, j);
    for (int node = i + 1; node <= LEVELS; node += node & -node) add(tree->cells[node], j);
    double_sums_push(&tree->sums, truth, prediction);
}

static scores from_moments(double bias, double variances, double covariance, double mae) {
    double total = variances + bias * bias;
    return (scores){sqrt(total - 2 * covariance), mae, 2 * covariance / total};
}

scores double_sums_scores(const double_sums *sums) {
    double n = sums->count, t = sums->truth / n, p = sums->prediction / n;
    return from_moments(p - t, (sums->truth_squares + sums->prediction_squares) / n - t * t - p * p,
                        sums->products / n - t * p, sums->absolute_errors / n);
}

double double_sums_rmse(const double_sums *sums) {
    return sqrt((sums->truth_squares + sums->prediction_squares - 2 * sums->products) / sums->count);
}

double double_sums_ccc(const double_sums *sums) {
    double n = sums->count, means = sums->truth * sums->prediction;
    return 2 * (n * sums->products - means) /
           (n * (sums->truth_squares + sums->prediction_squares) - 2 * means);
}

#define DEFINE_WELFORD(name, real, magnitude) \
    void name##_push(name *state, float truth, float prediction) { \
        real t = truth, p = prediction, weight = 1 / (real)++state->count; \
        real truth_step = t - state->truth, prediction_step = p - state->prediction; \
        state->truth += truth_step * weight; \
        state->prediction += prediction_step * weight; \
        state->truth_squares += truth_step * (t - state->truth); \
        state->prediction_squares += prediction_step * (p - state->prediction); \
        state->products += truth_step * (p - state->prediction); \
        state->absolute_error += (magnitude(p - t) - state->absolute_error) * weight; \
    } \
    scores name##_scores(const name *state) { \
        double n = state->count; \
        return from_moments((double)state->prediction - state->truth, \
                            ((double)state->truth_squares + state->prediction_squares) / n, \
                            state->products / n, state->absolute_error); \
    }

DEFINE_WELFORD(welford, float, fabsf)
DEFINE_WELFORD(double_welford, double, fabs)

double fenwick_tau_a(const fenwick *tree) {
    double n = tree->sums.count;
    return (double)tree->concordant_less_discordant / (n * (n - 1) / 2);
}
