/* The job of pushes.c without ordeval: sums in doubles, and one of five ways to keep tau-a. */
#include <string.h>

#include "plain.h"

typedef enum {
    NO_RANKS,
    /* A textbook two-dimensional Fenwick tree, followed by one for each margin. */
    TREE,
    /* A table of counts, scanned at each read. */
    TABLE,
    /* Each sample that enters or leaves a window is compared with all the others. */
    PAIRS,
    /* Knight's method on the window at each read: a sort, and then a merge sort that counts. */
    SORT,
} method;

static int64_t prefix(const uint32_t *tree, size_t levels, size_t rows, size_t columns) {
    int64_t sum = 0;
    for (size_t i = rows; i > 0; i &= i - 1) {
        for (size_t j = columns; j > 0; j &= j - 1) sum += tree[(i - 1) * levels + j - 1];
    }
    return sum;
}

/* Changes the tree of `count` samples, and gives the change in the score. */
static inline int64_t tree_add(uint32_t *tree, size_t levels, size_t x, size_t y, int64_t count,
                               int change) {
    uint32_t *rows = tree + levels * levels, *columns = rows + levels;
    int64_t score = count;
    for (size_t next = 0; next < 2; next++) {
        score += prefix(tree, levels, x + next, y) + prefix(tree, levels, x + next, y + 1);
        score -= prefix(rows, levels, 1, x + next) + prefix(columns, levels, 1, y + next);
    }
    for (size_t i = x; i < levels; i |= i + 1) {
        rows[i] += change;
        for (size_t j = y; j < levels; j |= j + 1) tree[i * levels + j] += change;
    }
    for (size_t j = y; j < levels; j |= j + 1) columns[j] += change;
    return score * change;
}

static int64_t against_all(const float *xs, const float *ys, size_t n, float x, float y) {
    int32_t score = 0;
    for (size_t i = 0; i < n; i++) score += ((x > xs[i]) - (x < xs[i])) * ((y > ys[i]) - (y < ys[i]));
    return score;
}

int64_t knight_score(const float *x, const float *y, size_t n);

/* A window needs no ring here: it is the latest part of the job's own arrays. */
static inline __attribute__((always_inline)) double run(bench_job *job, method method) {
    const bench_job given = *job;
    const float *xs = given.truth, *ys = given.prediction;
    size_t levels = given.levels, batch = given.parameter ? given.parameter : given.n;
    size_t bytes = method == TREE || method == TABLE ? (levels + 2) * levels * sizeof(uint32_t) : 1;
    uint32_t *cells = malloc(bytes);
    double answer = NAN;
    TIMED {
        plain_sums sums = {0};
        int64_t score = 0;
        double taus = 0;
        size_t first = 0, next = 0;
        memset(cells, 0, bytes);
#define CHANGE(i, by)                                                                      \
    do {                                                                                   \
        size_t x = plain_level(&given, xs[i]), y = plain_level(&given, ys[i]);             \
        plain_add(&sums, xs[i], ys[i], by);                                                \
        if (method == TREE) score += tree_add(cells, levels, x, y, next - first, by);      \
        if (method == TABLE) cells[x * levels + y] += by;                                  \
        if (method == PAIRS)                                                               \
            score += by * against_all(xs + first, ys + first, next - first, xs[i], ys[i]); \
    } while (0)
        for (size_t end = batch; end <= given.n; end += batch) {
            for (; next < end; next++) {
                if (given.window != 0 && next - first == given.window) {
                    CHANGE(first, -1);
                    first++;
                }
                CHANGE(next, 1);
            }
            if (method == TABLE) score = plain_score(cells, levels);
            if (method == SORT) score = knight_score(xs + first, ys + first, next - first);
            if (method != NO_RANKS && sums.n > 1) taus += 2.0 * score / (sums.n * (sums.n - 1));
        }
        answer = kept(plain_ccc(&sums) + plain_mae(&sums) + taus / (given.n / batch));
    }
    free(cells);
    return answer;
}

JOB(plain_sums) { return run(job, NO_RANKS); }
JOB(plain_tree) { return run(job, TREE); }
JOB(plain_table) { return run(job, TABLE); }
JOB(plain_pairs) { return run(job, PAIRS); }
JOB(plain_sort) { return run(job, SORT); }
