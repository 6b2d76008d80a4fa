/* The form of a C or C++ contestant that has an untimed set-up:
 *
 *     JOB(name) { set up; TIMED { answer = one pass; } clean up; return answer; }
 */
#ifndef JOB_H
#define JOB_H

#include <stdlib.h>
#include <time.h>

#include "contestant.h"
#include "ordeval.h"

typedef struct {
    /* n samples, in pieces of `length`. */
    const float *truth, *prediction;
    size_t n, length;
    uint32_t ordinal, levels, prediction_levels, window, flags, parameter;
    uint64_t passes;
    double seconds;
} bench_job;

#define JOB(name) LINKAGE double job_##name(bench_job *job)

static inline double job_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline int job_goes_on(bench_job *job) {
    /* The compiler must not carry work over from one pass to the next. */
    __asm__ volatile("" ::: "memory");
    if (job->passes-- > 0) return 1;
    job->seconds = job_clock() - job->seconds;
    return 0;
}

#define TIMED for (job->seconds = job_clock(); job_goes_on(job);)

/* Makes the compiler work out a value in every pass, though only the last is returned. */
static inline double kept(double value) {
    __asm__ volatile("" : : "g"(value) : "memory");
    return value;
}

static inline ordeval_config job_config(const bench_job *job) {
    ordeval_config config = job->ordinal ? ordeval_config_ordinal(0, (int32_t)job->levels - 1)
                                         : ordeval_config_continuous(-1, 1, job->levels);
    config.prediction_levels = job->prediction_levels;
    config.window = job->window;
    config.flags = job->flags;
    return config;
}

/* An empty evaluator, to be passed to `free`; or NULL, which every call refuses. */
static inline ordeval_evaluator *job_evaluator(const bench_job *job) {
    ordeval_config config = job_config(job);
    size_t size = ordeval_size(&config);
    ordeval_evaluator *evaluator = NULL;
    ordeval_init(malloc(size), size, &config, &evaluator);
    return evaluator;
}

#endif
