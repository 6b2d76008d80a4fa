#include <math.h>

#include "baselines.h"

void table_push(count_table *table, float truth, float prediction) {
    table->counts[level_of(&table->bins, truth)][level_of(&table->bins, prediction)]++;
    double_sums_push(&table->sums, truth, prediction);
}

void table_merge(count_table *into, const count_table *from) {
    for (int i = 0; i < LEVELS; i++) {
        for (int j = 0; j < LEVELS; j++) into->counts[i][j] += from->counts[i][j];
    }
    into->sums.count += from->sums.count;
    into->sums.truth += from->sums.truth;
    into->sums.prediction += from->sums.prediction;
    into->sums.truth_squares += from->sums.truth_squares;
    into->sums.prediction_squares += from->sums.prediction_squares;
    into->sums.products += from->sums.products;
    into->sums.absolute_errors += from->sums.absolute_errors;
}

typedef struct {
    uint32_t rows[LEVELS], columns[LEVELS];
} margins;

static margins margins_of(const count_table *table) {
    margins totals = {0};
    for (int i = 0; i < LEVELS; i++) {
        for (int j = 0; j < LEVELS; j++) {
            totals.rows[i] += table->counts[i][j];
            totals.columns[j] += table->counts[i][j];
        }
    }
    return totals;
}

double table_accuracy(const count_table *table) {
    uint32_t hits = 0;
    for (int i = 0; i < LEVELS; i++) hits += table->counts[i][i];
    return (double)hits / table->sums.count;
}

double table_kappa(const count_table *table) {
    margins totals = margins_of(table);
    int64_t n = table->sums.count, hits = 0, by_chance = 0;
    for (int i = 0; i < LEVELS; i++) {
        hits += table->counts[i][i];
        by_chance += (int64_t)totals.rows[i] * totals.columns[i];
    }
    return (double)(n * hits - by_chance) / (double)(n * n - by_chance);
}

/* Each level's mid-rank, doubled and centred on zero. Gives the sum of the samples' squared ranks. */
static int64_t mid_ranks(const uint32_t *totals, int32_t n, int32_t *ranks) {
    int64_t squares = 0;
    for (int32_t i = 0, below = 0; i < LEVELS; below += totals[i++]) {
        ranks[i] = 2 * below + (int32_t)totals[i] - n;
        squares += (int64_t)ranks[i] * ranks[i] * totals[i];
    }
    return squares;
}

/* Its sums overflow past two million samples. */
double table_spearman(const count_table *table) {
    margins totals = margins_of(table);
    int32_t rows[LEVELS], columns[LEVELS], n = table->sums.count;
    double squares = (double)mid_ranks(totals.rows, n, rows) * mid_ranks(totals.columns, n, columns);
    int64_t cross = 0;
    for (int i = 0; i < LEVELS; i++) {
        int64_t row = 0;
        for (int j = 0; j < LEVELS; j++) row += (int64_t)(int32_t)table->counts[i][j] * columns[j];
        cross += row * rows[i];
    }
    return cross / sqrt(squares);
}

pair_counts table_pairs(const count_table *table) {
    int32_t above[LEVELS] = {0}, all_above = 0;
    pair_counts pairs = {0};
    for (int i = 0; i < LEVELS; i++) {
        int32_t above_left = 0, in_row = 0;
        for (int j = 0; j < LEVELS; j++) {
            int32_t count = table->counts[i][j];
            pairs.score += (int64_t)count * (2 * above_left + above[j] - all_above);
            above_left += above[j];
            above[j] += count;
            in_row += count;
        }
        pairs.truth_differs += (int64_t)in_row * all_above;
        all_above += in_row;
    }
    for (int32_t j = 0, left = 0; j < LEVELS; left += above[j++]) {
        pairs.prediction_differs += (int64_t)above[j] * left;
    }
    return pairs;
}

double table_tau_b(const count_table *table) {
    pair_counts pairs = table_pairs(table);
    return pairs.score / sqrt((double)pairs.truth_differs * pairs.prediction_differs);
}
