/* Takes each read down its deepest paths, which the tests of its answers need not, for the probe
 * of the stack. */
#include "targets/trace.h"

static uint64_t memory[800], cells[625];
static double weights[625], value;
static ordeval_report report;
static ordeval_chance chance;
static ordeval_groups groups;

static void read_all(const ordeval_evaluator *evaluator, uint32_t levels) {
    for (uint32_t cell = 0; cell < levels * levels; cell++) weights[cell] = cell % (levels + 1);
    ordeval_groups_init(&groups);
    ordeval_groups_add(&groups, evaluator);
    ordeval_groups_add(&groups, evaluator);
    for (uint32_t measure = 0; measure < ORDEVAL_MEASURES; measure++) {
        ordeval_band_chance(evaluator, NULL, measure, &chance);
        ordeval_groups_pooled(&groups, measure, &value);
        ordeval_groups_within(&groups, measure, &value);
    }
    CHECK_OK(ordeval_get_report(evaluator, &report));
    ordeval_spearman(evaluator, &value);
    ordeval_kendall_tau_c(evaluator, &value);
    ordeval_kappa_quadratic(evaluator, &value);
    ordeval_kappa_weighted(evaluator, weights, levels * levels, &value);
    ordeval_confusion(evaluator, cells, levels * levels);
}

int main(void) {
    for (int index = 0; index < CONFIGS; index++) {
        ordeval_config config = trace_config(index);
        ordeval_evaluator *evaluator;
        CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
        push_trace(evaluator, 1, 300);
        for (int32_t i = 0; i < 20; i++) {
            ordeval_push_i32(evaluator, (int32_t)config.max, i);
            ordeval_push_quantised(evaluator, config.max, i);
        }
        read_all(evaluator, config.levels);
    }
    return 0;
}
