/* ordeval_evaluator through the C library. The parameter is the number of levels, unless noted. */
#include "contestant.h"
#include "ordeval.h"

/* An empty evaluator, or NULL, which every call refuses. */
static ordeval_evaluator *fresh(uint32_t levels) {
    static uint64_t memory[ORDEVAL_SIZE_ORDINAL(0, 63, 0, 0, 0) / 8];
    ordeval_config config = ordeval_config_ordinal(0, (int32_t)levels - 1);
    ordeval_evaluator *evaluator = NULL;
    ordeval_init(memory, sizeof memory, &config, &evaluator);
    return evaluator;
}

/* The mean of tau-b as read after each push, with 0 where it is undefined. */
CONTESTANT(running_tau, float32) {
    ordeval_evaluator *evaluator = fresh(parameter);
    double sum = 0, tau;
    for (size_t i = 0; i < n; i++) {
        if (ordeval_push(evaluator, truth[i], prediction[i])) return NAN;
        if (ordeval_kendall_tau_b(evaluator, &tau) == ORDEVAL_OK) sum += tau;
    }
    return sum / n;
}

CONTESTANT(batch_tau, float32) {
    ordeval_evaluator *evaluator = fresh(parameter);
    double tau;
    if (ordeval_push_many(evaluator, truth, prediction, n)) return NAN;
    return ordeval_kendall_tau_b(evaluator, &tau) ? NAN : tau;
}

/* The mean of tau-b from when a window, of `parameter` samples, is full. */
CONTESTANT(window_tau, float32) {
    static uint64_t memory[ORDEVAL_SIZE(64, 0, 1000, 0) / 8];
    ordeval_config config = ordeval_config_affect();
    ordeval_evaluator *evaluator;
    double sum = 0, tau;
    config.window = parameter;
    if (ordeval_init(memory, sizeof memory, &config, &evaluator)) return NAN;
    for (size_t i = 0; i < n; i++) {
        if (ordeval_push(evaluator, truth[i], prediction[i])) return NAN;
        if (i + 1 < parameter) continue;
        if (ordeval_kendall_tau_b(evaluator, &tau)) return NAN;
        sum += tau;
    }
    return sum / (n + 1 - parameter);
}
