/* Prints "read|mean|worst": the instructions of a read of each kind, as a PHQ-8 stream grows. */
#include "counter.h"
#include "workload.h"

enum { ROUNDS = 8, SAMPLES_A_ROUND = 500 };

static ordeval_evaluator *evaluator;
static double value, high;
static ordeval_chance chance;
static ordeval_report report;
static uint8_t snapshot[ORDEVAL_SNAPSHOT_MAX_SIZE(LEVELS, 0, 0, ORDEVAL_INTERVALS)];
static size_t length;
static int round_number;

#define READ(name, ...) \
    do { \
        static tally costs; \
        COUNT_OK(costs, ordeval_##name(evaluator, __VA_ARGS__)); \
        if (round_number == ROUNDS) printf(#name), tally_print(&costs); \
    } while (0)

static void count_reads(void) {
    READ(rmse, &value);
    READ(mae, &value);
    READ(macro_mae, &value);
    READ(pearson, &value);
    READ(ccc, &value);
    READ(kendall_tau_b, &value);
    READ(kendall_bounds, &value, &high);
    READ(kendall_tau_c, &value);
    READ(gamma, &value);
    READ(spearman, &value);
    READ(precision_top_tenth, &value);
    READ(accuracy, &value);
    READ(uar, &value);
    READ(kappa, &value);
    READ(kappa_quadratic, &value);
    READ(band_accuracy, NULL, &value);
    READ(band_uar, NULL, &value);
    READ(band_kappa_quadratic, NULL, &value);
    READ(sensitivity, &value);
    READ(auc, &value);
    READ(ccc_interval, 0.95, &value, &high);
    READ(kendall_tau_b_interval, 0.95, &value, &high);
    READ(get_chance, ORDEVAL_MEASURE_RMSE, &chance);
    READ(get_report, &report);
    READ(save, snapshot, sizeof snapshot, &length);
}

int main(void) {
    calibrate();
    workload work = workload_start(true, false);
    evaluator = evaluator_start(ordeval_config_phq8(), ORDEVAL_INTERVALS);
    for (round_number = 1; round_number <= ROUNDS; round_number++) {
        for (int i = 0; i < SAMPLES_A_ROUND; i++) {
            workload_next(&work);
            CHECK_OK(ordeval_push(evaluator, work.truth, work.prediction));
        }
        count_reads();
    }
    return 0;
}
