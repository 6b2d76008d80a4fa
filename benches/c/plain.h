/* What one might write in ordeval's place: sums in doubles, and a table of counts. */
#ifndef PLAIN_H
#define PLAIN_H

#include "job.h"

typedef struct {
    double n, x, y, xx, yy, xy, absolute;
} plain_sums;

/* Adds a sample, or takes it out again if `change` is -1. */
static inline void plain_add(plain_sums *sums, double x, double y, double change) {
    sums->n += change;
    sums->x += change * x;
    sums->y += change * y;
    sums->xx += change * x * x;
    sums->yy += change * y * y;
    sums->xy += change * x * y;
    sums->absolute += change * fabs(y - x);
}

static inline double plain_ccc(const plain_sums *sums) {
    double means = 2 * sums->x * sums->y / sums->n;
    return (2 * sums->xy - means) / (sums->xx + sums->yy - means);
}

static inline double plain_mae(const plain_sums *sums) { return sums->absolute / sums->n; }

/* The level of a value on a job's scale. It checks nothing but the top of the scale. */
static inline size_t plain_level(const bench_job *job, float value) {
    if (job->ordinal) return (size_t)(int)(value + 0.5f);
    size_t level = (size_t)(int)(((double)value + 1) * 0.5 * job->levels);
    return level < job->levels ? level : job->levels - 1;
}

/* Concordant less discordant pairs in a square table, in one pass. */
static inline int64_t plain_score(const uint32_t *table, size_t levels) {
    /* For each column: the samples in earlier rows that lie to its left, less those to its right. */
    int32_t balance[4096];
    int64_t score = 0;
    for (size_t j = 0; j < levels; j++) balance[j] = 0;
    for (const uint32_t *row = table; row < table + levels * levels; row += levels) {
        int32_t total = 0, left = 0;
        for (size_t j = 0; j < levels; j++) total += (int32_t)row[j];
        for (size_t j = 0; j < levels && total > 0; j++) {
            int32_t count = (int32_t)row[j];
            score += (int64_t)count * balance[j];
            balance[j] += 2 * left + count - total;
            left += count;
        }
    }
    return score;
}

#endif
