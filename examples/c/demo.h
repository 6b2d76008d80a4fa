/* Shared by the host and firmware examples: a generated trace, and a line of scores. */
#ifndef DEMO_H
#define DEMO_H

#include <stdio.h>

#include <ordeval.h>

/* Five minutes at 25 Hz, on an ordinal scale. */
enum { TRACE_LENGTH = 7500, TRACE_MIN = -4, TRACE_MAX = 4 };

typedef struct {
    uint32_t random;
    int32_t mood, error; /* In thousandths of a level. */
} trace;

/* Wanders about 0. It uses only integers, so every processor makes the same trace. */
static inline int32_t wander(trace *state, int32_t value, int32_t step) {
    state->random = state->random * 1664525u + 1013904223u;
    return value - value / 64 + (int32_t)(state->random >> 16) % (2 * step + 1) - step;
}

static inline float nearest_level(int32_t thousandths) {
    int32_t level = (thousandths + (thousandths < 0 ? -500 : 500)) / 1000;
    return (float)(level < TRACE_MIN ? TRACE_MIN : level > TRACE_MAX ? TRACE_MAX : level);
}

static inline void trace_next(trace *state, float *truth, float *prediction) {
    state->mood = wander(state, state->mood, 600);
    state->error = wander(state, state->error, 350);
    *truth = nearest_level(state->mood);
    *prediction = nearest_level(state->mood + state->error);
}

/* 17 significant digits tell any two doubles apart. */
static inline void print_scores(const ordeval_evaluator *evaluator, int digits) {
    static const struct {
        const char *name;
        ordeval_status (*read)(const ordeval_evaluator *, double *);
    } measures[] = {{"RMSE", ordeval_rmse},
                    {"MAE", ordeval_mae},
                    {"Pearson", ordeval_pearson},
                    {"CCC", ordeval_ccc},
                    {"tau-b", ordeval_kendall_tau_b}};
    uint64_t count = 0;
    double value, low, high;

    ordeval_count(evaluator, &count);
    printf("n %lu", (unsigned long)count);
    for (size_t i = 0; i < sizeof measures / sizeof *measures; i++) {
        ordeval_status status = measures[i].read(evaluator, &value);
        if (status == ORDEVAL_OK) {
            printf("  %s %#.*g", measures[i].name, digits, value);
        } else {
            printf("  %s undefined (%s)", measures[i].name, ordeval_status_name(status));
        }
    }
    if (ordeval_kendall_bounds(evaluator, &low, &high) == ORDEVAL_OK && low != high) {
        printf(" (binned: the exact value is within %#.*g to %#.*g)", digits, low, digits, high);
    }
    putchar('\n');
    fflush(stdout);
}

#endif
