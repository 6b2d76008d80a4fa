/* ordeval_evaluator through the C library. */
#include "contestant.h"
#include "ordeval.h"

/* An empty evaluator, or NULL, which every call refuses. */
static ordeval_evaluator *fresh(ordeval_config config) {
    static uint64_t memory[1 << 14];
    ordeval_evaluator *evaluator = NULL;
    ordeval_init(memory, sizeof memory, &config, &evaluator);
    return evaluator;
}

static ordeval_config of_levels(uint32_t levels) {
    return ordeval_config_ordinal(0, (int32_t)levels - 1);
}

static ordeval_config phq8_or_affect(uint32_t levels) {
    return levels ? ordeval_config_phq8() : ordeval_config_affect();
}

static double after_a_batch(ordeval_config config, const float *truth, const float *prediction, size_t n) {
    ordeval_evaluator *evaluator = fresh(config);
    double tau;
    if (ordeval_push_many(evaluator, truth, prediction, n)) return NAN;
    return ordeval_kendall_tau_b(evaluator, &tau) ? NAN : tau;
}

CONTESTANT(batch_tau, float32) { return after_a_batch(of_levels(parameter), truth, prediction, n); }

CONTESTANT(real_batch_tau, float32) {
    return after_a_batch(phq8_or_affect(parameter), truth, prediction, n);
}

/* The mean of tau-b as read after each push, with 0 where it is undefined. */
CONTESTANT(running_tau, float32) {
    ordeval_evaluator *evaluator = fresh(of_levels(parameter));
    double sum = 0, tau;
    for (size_t i = 0; i < n; i++) {
        if (ordeval_push(evaluator, truth[i], prediction[i])) return NAN;
        if (ordeval_kendall_tau_b(evaluator, &tau) == ORDEVAL_OK) sum += tau;
    }
    return sum / n;
}

/* The last of those readings. */
CONTESTANT(real_running_tau, float32) {
    ordeval_evaluator *evaluator = fresh(phq8_or_affect(parameter));
    double tau = NAN;
    for (size_t i = 0; i < n; i++) {
        if (ordeval_push(evaluator, truth[i], prediction[i])) return NAN;
        if (ordeval_kendall_tau_b(evaluator, &tau)) tau = NAN;
    }
    return tau;
}

/* Reads tau-b after each push to a window of 1,000. Once that is full, one reading in `parameter`
 * goes into the mean. */
CONTESTANT(window_tau, float32) {
    ordeval_config config = ordeval_config_affect();
    config.window = 1000;
    ordeval_evaluator *evaluator = fresh(config);
    double sum = 0, count = 0, tau;
    for (size_t i = 0, next = config.window - 1; i < n; i++) {
        if (ordeval_push(evaluator, truth[i], prediction[i])) return NAN;
        if (ordeval_kendall_tau_b(evaluator, &tau)) tau = NAN;
        if (i == next) sum += tau, count++, next += parameter;
    }
    return sum / count;
}
