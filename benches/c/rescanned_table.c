/* Xiao's online Kendall's tau: a push adds to a table of counts, and a read scans the table, here
 * in one pass. Ties are counted as samples arrive. The parameter is the number of rows. */
#include <string.h>

#include "contestant.h"

enum { MOST_LEVELS = 64 };

/* Concordant less discordant pairs. */
static int64_t scan(const uint32_t *table, const uint32_t *rows, size_t height, size_t levels) {
    /* For each column: the samples in earlier rows that lie to its left, less those to its right. */
    int32_t balance[MOST_LEVELS];
    int64_t score = 0;
    memset(balance, 0, levels * sizeof *balance);
    for (size_t i = 0; i < height; i++) {
        const uint32_t *row = table + i * levels;
        int32_t total = (int32_t)rows[i], left = 0;
        if (total == 0) continue;
        for (size_t j = 0; j < levels; j++) {
            int32_t count = (int32_t)row[j];
            score += (int64_t)count * balance[j];
            balance[j] += 2 * left + count - total;
            left += count;
        }
    }
    return score;
}

/* The mean of tau-b as read after each push, with 0 where it is undefined; and its last value. */
static inline double run(const float *truth, const float *prediction, size_t n, size_t height,
                         size_t levels, double *last) {
    if (height > MOST_LEVELS || levels > MOST_LEVELS) return NAN;
    uint32_t table[MOST_LEVELS * MOST_LEVELS], rows[MOST_LEVELS] = {0}, columns[MOST_LEVELS] = {0};
    int64_t truth_differs = 0, prediction_differs = 0;
    double sum = 0;
    memset(table, 0, height * levels * sizeof *table);
    for (size_t i = 0; i < n; i++) {
        int x = (int)truth[i], y = (int)prediction[i];
        table[x * levels + y]++;
        truth_differs += i - rows[x]++;
        prediction_differs += i - columns[y]++;
        double pairs = (double)truth_differs * (double)prediction_differs;
        if (pairs > 0) sum += *last = (double)scan(table, rows, height, levels) / sqrt(pairs);
    }
    return sum / n;
}

CONTESTANT(rescanned_table, float32) {
    double last;
    return run(truth, prediction, n, parameter, parameter, &last);
}

/* Predictions are in 16 more bins than there are rows, up to 64. Testing
 * the mean makes the compiler work out every reading. */
CONTESTANT(rescanned_bins, float32) {
    double last = NAN;
    uint32_t bins = parameter + 16 < MOST_LEVELS ? parameter + 16 : MOST_LEVELS;
    return isnan(run(truth, prediction, n, parameter, bins, &last)) ? NAN : last;
}
