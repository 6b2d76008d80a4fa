/* The samples that ordeval and the baselines are given, and the reading of ordeval's answers. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "baselines.h"
#include "check.h"

typedef struct {
    bool ordinal, smooth;
    uint32_t random;
    float position, error; /* In spans of the scale. */
    float truth, prediction;
} workload;

static inline workload workload_start(bool ordinal, bool smooth) {
    return (workload){.ordinal = ordinal, .smooth = smooth, .random = 1, .position = 0.5f};
}

static inline ordeval_config workload_config(const workload *work) {
    return work->ordinal ? ordeval_config_ordinal(0, LEVELS - 1)
                         : ordeval_config_continuous(-1, 1, LEVELS);
}

static inline bins workload_bins(const workload *work) {
    return work->ordinal ? (bins){-0.5f, 1} : (bins){-1, LEVELS / 2.0f};
}

/* Uniform in [-0.5, 0.5). */
static inline float noise(workload *work) {
    work->random = work->random * 1664525u + 1013904223u;
    return (float)(work->random >> 8) * 0x1p-24f - 0.5f;
}

/* Truth covers the scale evenly. Predictions are real-valued, and at times off the scale. */
static inline void workload_next(workload *work) {
    if (work->smooth) {
        float position = fabsf(work->position + 0.05f * noise(work));
        work->position = position > 1 ? 2 - position : position;
        work->error = 0.99f * work->error + 0.06f * noise(work);
    } else {
        work->position = noise(work) + 0.5f;
        work->error = 0.45f * noise(work);
    }
    float low = work->ordinal ? 0 : -1, span = work->ordinal ? LEVELS - 1 : 2;
    work->truth = low + span * work->position;
    if (work->ordinal) work->truth = (float)(int)(work->truth + 0.5f);
    work->prediction = low + span * (work->position + work->error);
}

static uint64_t workload_memory[8000];

/* A fresh evaluator, in the same memory each time. */
static inline ordeval_evaluator *evaluator_start(ordeval_config config, uint32_t flags) {
    ordeval_evaluator *evaluator;
    config.flags |= flags;
    CHECK_OK(ordeval_init(workload_memory, sizeof workload_memory, &config, &evaluator));
    return evaluator;
}

static inline scores evaluator_scores(const ordeval_evaluator *evaluator) {
    scores result;
    CHECK_OK(ordeval_rmse(evaluator, &result.rmse));
    CHECK_OK(ordeval_mae(evaluator, &result.mae));
    CHECK_OK(ordeval_ccc(evaluator, &result.ccc));
    return result;
}

static inline void check_scores(scores actual, scores expected, double tolerance) {
    CHECK_NEAR(actual.rmse, expected.rmse, tolerance);
    CHECK_NEAR(actual.mae, expected.mae, tolerance);
    CHECK_NEAR(actual.ccc, expected.ccc, tolerance);
}

enum { MOST_RANKED = 8000 };
static uint64_t ranking_scratch[3 * MOST_RANKED + 4096];

/* Holds the evaluator's tau-b and its bounds to the exact value for the raw samples. */
static inline void check_tau(const ordeval_evaluator *evaluator, const float *truth,
                             const float *prediction, int count, double tolerance) {
    double exact, tau, low, high;
    CHECK_OK(ordeval_slice_kendall_tau_b(truth, prediction, count, ranking_scratch,
                                         sizeof ranking_scratch, &exact));
    CHECK_OK(ordeval_kendall_tau_b(evaluator, &tau));
    CHECK_OK(ordeval_kendall_bounds(evaluator, &low, &high));
    CHECK(low - 1e-12 <= exact && exact <= high + 1e-12);
    CHECK_NEAR(tau, exact, tolerance);
}

/* A baseline ranks the samples' levels. This is the exact tau-a of those. */
static inline double tau_a_of_levels(const bins *bins, const float *truth, const float *prediction,
                                     int count) {
    static float levels[2][MOST_RANKED];
    for (int i = 0; i < count; i++) {
        levels[0][i] = (float)level_of(bins, truth[i]);
        levels[1][i] = (float)level_of(bins, prediction[i]);
    }
    double tau_a;
    CHECK_OK(ordeval_slice_kendall_tau_a(levels[0], levels[1], count, ranking_scratch,
                                         sizeof ranking_scratch, &tau_a));
    return tau_a;
}

#endif
