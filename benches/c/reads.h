/* The reads that f4_reads.rs times. A job's parameter is a kind plus a measure's number. */
#ifndef READS_H
#define READS_H

#include "job.h"

enum { MEASURE = 0, CHANCE = 64, INTERVAL = 128, BOUNDS = 192, PRECISION, REPORT, GROUPS };

/* clang-format off */
#define MEASURES(X) \
    X(MSE, mse) X(RMSE, rmse) X(MAE, mae) X(BIAS, bias) X(NRMSE, nrmse) X(MACRO_MAE, macro_mae) \
    X(MACRO_RMSE, macro_rmse) X(PEARSON, pearson) X(CCC, ccc) X(KENDALL_TAU_A, kendall_tau_a) \
    X(KENDALL_TAU_B, kendall_tau_b) X(KENDALL_TAU_C, kendall_tau_c) X(GAMMA, gamma) \
    X(SOMERS_D_PREDICTION, somers_d_prediction) X(SOMERS_D_TRUTH, somers_d_truth) \
    X(SPEARMAN, spearman) X(PRECISION_TOP_TENTH, precision_top_tenth) \
    X(PRECISION_BOTTOM_TENTH, precision_bottom_tenth) CLASS_MEASURES(X)
#define CLASS_MEASURES(X) \
    X(ACCURACY, accuracy) X(ACCURACY_WITHIN_ONE, accuracy_within_one) \
    X(MACRO_ACCURACY, macro_accuracy) X(AWA, awa) X(UAR, uar) X(KAPPA, kappa) \
    X(KAPPA_LINEAR, kappa_linear) X(KAPPA_QUADRATIC, kappa_quadratic)
#define INTERVALS(X) \
    X(RMSE, rmse) X(MAE, mae) X(PEARSON, pearson) X(CCC, ccc) X(KENDALL_TAU_B, kendall_tau_b) \
    X(SPEARMAN, spearman) X(KAPPA_QUADRATIC, kappa_quadratic)
#define CHANCES(X) X(RMSE) X(MAE) X(ACCURACY) X(UAR)
/* clang-format on */

/* A case of a switch on the parameter, which times one read and gives its answer. */
#define READ(parameter, ...)                                                                       \
    case parameter:                                                                                \
        TIMED { answer = kept(__VA_ARGS__); }                                                      \
        break;

#define PICKED 5
#define PHQ9_ITEMS 9

static inline uint32_t job_bands(const bench_job *job) { return job->levels < 4 ? job->levels : 4; }

static inline uint32_t job_band_start(const bench_job *job, uint32_t band) {
    return band * job->levels / job_bands(job);
}

static inline ordeval_config job_banded_config(const bench_job *job) {
    ordeval_config config = job_config(job);
    for (uint32_t band = 1; band < job_bands(job); band++) {
        config.bands.cuts[band - 1] = (uint16_t)job_band_start(job, band);
    }
    return config;
}

/* Whether the last job had other samples or another config. A long window takes seconds to fill,
 * so each contestant keeps its evaluator from one turn to the next. */
static inline int job_is_new(const bench_job *job) {
    static bench_job last;
    int same = job->truth == last.truth && job->n == last.n && job->flags == last.flags;
    last = *job;
    return !same;
}

static inline double report_sum(const ordeval_report *report) {
    double sum = 0;
    for (size_t i = 0; i <= ORDEVAL_MEASURE_BAND_KAPPA_QUADRATIC; i++) sum += report->values[i];
    return sum;
}

/* The truth and then the predictions, as answers. To be passed to `free`. */
static inline uint8_t *job_answers(const bench_job *job) {
    uint8_t *answers = (uint8_t *)malloc(2 * job->n);
    for (size_t i = 0; i < job->n; i++) {
        answers[i] = (uint8_t)job->truth[i];
        answers[job->n + i] = (uint8_t)job->prediction[i];
    }
    return answers;
}

#endif
