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

void use_monitor(void *memory, size_t size, float truth, float prediction, ordeval_event *event) {
    ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 1000, 0);
    ordeval_monitor *monitor;
    if (ordeval_monitor_init(memory, size, &config, NULL, &monitor) != ORDEVAL_OK) return;
    ordeval_monitor_push(monitor, 0, truth, prediction);
    ordeval_monitor_poll(monitor, event);
}

void use_saved_monitor(void *memory, size_t size, uint8_t *bytes, size_t length, ordeval_event *event) {
    use_monitor(memory, size, 0, 0, event);
    ordeval_monitor_save(memory, bytes, length, &length);
    ordeval_monitor_load(memory, 0, bytes, length);
}
