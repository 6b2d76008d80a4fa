/* What the contestants of f6_monitor share. Each has the default rules, and with ranks one on tau-a
 * too. The answer is CCC + MAE + tau-a at the end, plus the number of events.
 *
 * `monitor` jobs have `parameter` time buckets of `length` samples. `late` jobs have `parameter`
 * pending predictions, and labels that come half of those late, shuffled in runs of `length`. */
#ifndef MONITOR_H
#define MONITOR_H

#include "job.h"

#define TAU_THRESHOLD 0.1

/* About 25 samples a second, on a clock in milliseconds. */
static inline uint64_t time_of(size_t sample) { return 40 * sample + sample * sample % 23; }

/* The sample that the label with this number is for. `length` is a power of two. */
static inline size_t labelled(const bench_job *job, size_t label) {
    return (label & ~(job->length - 1)) | (label * 40503 & (job->length - 1));
}

static inline ordeval_rule tau_rule(void) {
    ordeval_rule rule = {ORDEVAL_MEASURE_KENDALL_TAU_A, ORDEVAL_TRIGGER_BELOW, TAU_THRESHOLD, 0, 0, 0, 2, 0, 0};
    return rule;
}

#endif
