/* What a firmware engineer would write in place of ordeval. None of it checks its input. */
#ifndef BASELINES_H
#define BASELINES_H

#include <stdint.h>

#ifndef LEVELS
#define LEVELS 25
#endif
enum { LONGEST_RING = 256 };

typedef struct {
    double rmse, mae, ccc;
} scores;

typedef struct {
    uint32_t count;
    double truth, prediction, truth_squares, prediction_squares, products, absolute_errors;
} double_sums;

/* Running means and central sums, by Welford's method. */
#define WELFORD(real) \
    struct { \
        uint32_t count; \
        real truth, prediction, truth_squares, prediction_squares, products, absolute_error; \
    }
typedef WELFORD(float) welford;
typedef WELFORD(double) double_welford;

typedef struct {
    float origin, levels_per_unit;
} bins;

static inline int level_of(const bins *bins, float value) {
    int level = (int)((value - bins->origin) * bins->levels_per_unit);
    return level < 0 ? 0 : level >= LEVELS ? LEVELS - 1 : level;
}

/* The sums, with Kendall's pair counts kept by Fenwick trees over the table and its margins. */
typedef struct {
    double_sums sums;
    bins bins;
    int64_t concordant_less_discordant;
    uint64_t truth_ties, prediction_ties;
    uint32_t rows[LEVELS + 1], columns[LEVELS + 1], cells[LEVELS + 1][LEVELS + 1];
} fenwick;

/* The sums, and a count for each pair of levels, which reads scan. */
typedef struct {
    double_sums sums;
    bins bins;
    uint32_t counts[LEVELS][LEVELS];
} count_table;

typedef struct {
    int64_t score, truth_differs, prediction_differs;
} pair_counts;

/* The latest samples, each compared with all the others as it comes and as it goes. */
typedef struct {
    double_sums sums;
    uint32_t length, next;
    int32_t score, truth_differs, prediction_differs;
    float truth[LONGEST_RING], prediction[LONGEST_RING];
} ring;

void double_sums_push(double_sums *, float truth, float prediction);
void welford_push(welford *, float truth, float prediction);
void double_welford_push(double_welford *, float truth, float prediction);
void fenwick_push(fenwick *, float truth, float prediction);
void table_push(count_table *, float truth, float prediction);
void table_merge(count_table *into, const count_table *from);
void ring_push(ring *, float truth, float prediction);

scores double_sums_scores(const double_sums *);
double double_sums_rmse(const double_sums *);
double double_sums_ccc(const double_sums *);
scores welford_scores(const welford *);
scores double_welford_scores(const double_welford *);
double fenwick_tau_a(const fenwick *);
pair_counts table_pairs(const count_table *);
double table_tau_b(const count_table *);
double table_spearman(const count_table *);
double table_kappa(const count_table *);
double table_accuracy(const count_table *);
double ring_tau_b(const ring *);

#endif
