/* What a firmware engineer would write in place of ordeval. None of it checks its input. */
#ifndef BASELINES_H
#define BASELINES_H

#include <stdint.h>

enum { LEVELS = 25 };

typedef struct {
    double rmse, mae, ccc;
} scores;

typedef struct {
    uint32_t count;
    double truth, prediction, truth_squares, prediction_squares, products, absolute_errors;
} double_sums;

/* Running means and central sums in float, by Welford's method. */
typedef struct {
    uint32_t count;
    float truth, prediction, truth_squares, prediction_squares, products, absolute_error;
} welford;

/* The sums, with Kendall's pair counts kept by Fenwick trees over the table and its margins. */
typedef struct {
    double_sums sums;
    float origin, levels_per_unit;
    int64_t concordant_less_discordant;
    uint64_t truth_ties, prediction_ties;
    uint32_t rows[LEVELS + 1], columns[LEVELS + 1], cells[LEVELS + 1][LEVELS + 1];
} fenwick;

void double_sums_push(double_sums *, float truth, float prediction);
void welford_push(welford *, float truth, float prediction);
void fenwick_push(fenwick *, float truth, float prediction);

scores double_sums_scores(const double_sums *);
scores welford_scores(const welford *);
double fenwick_tau_a(const fenwick *);

#endif
