/* Linked, never run. With no start-up code, all of its flash is these calls and what they need. */
#include "ordeval.h"

void use_ordeval(void *memory, size_t size, float truth, float prediction, double *scores) {
    ordeval_config config = ordeval_config_ordinal(0, 24);
    ordeval_evaluator *evaluator;
    if (ordeval_init(memory, size, &config, &evaluator) != ORDEVAL_OK) return;
    ordeval_push(evaluator, truth, prediction);
    ordeval_rmse(evaluator, &scores[0]);
    ordeval_mae(evaluator, &scores[1]);
    ordeval_ccc(evaluator, &scores[2]);
    ordeval_kendall_tau_b(evaluator, &scores[3]);
}
