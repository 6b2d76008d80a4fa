/* Prints "read|mean|worst": the instructions of each read, as a PHQ-8 stream grows. */
#include "counter.h"
#include "workload.h"

enum { ROUNDS = 8, SAMPLES_A_ROUND = 500 };

static ordeval_evaluator *evaluator;
static double value, high;
static float narrow;
static ordeval_chance chance;
static ordeval_report report;
static uint8_t snapshot[3000];
static size_t length;
static int round_number;

#define COUNT(name, ...) \
    do { \
        static tally costs; \
        clock_start(); \
        uint32_t start = clock_ticks(); \
        ordeval_status status = ordeval_##name(evaluator, __VA_ARGS__); \
        uint32_t ticks = (clock_ticks() - start) & TICK_MASK; \
        CHECK(!clock_wrapped(ticks)); \
        CHECK_OK(status); \
        tally_add(&costs, to_instructions(ticks)); \
        if (round_number == ROUNDS) printf(#name), tally_print(&costs); \
    } while (0)

static void count_reads(void) {
    COUNT(mse, &value);
    COUNT(rmse, &value);
    COUNT(rmse_f32, &narrow);
    COUNT(nrmse, &value);
    COUNT(mae, &value);
    COUNT(bias, &value);
    COUNT(macro_mae, &value);
    COUNT(macro_rmse, &value);
    COUNT(pearson, &value);
    COUNT(ccc, &value);
    COUNT(kendall_tau_a, &value);
    COUNT(kendall_tau_b, &value);
    COUNT(kendall_bounds, &value, &high);
    COUNT(kendall_tau_c, &value);
    COUNT(gamma, &value);
    COUNT(somers_d_prediction, &value);
    COUNT(somers_d_truth, &value);
    COUNT(spearman, &value);
    COUNT(precision_top_tenth, &value);
    COUNT(precision_bottom_tenth, &value);
    COUNT(accuracy, &value);
    COUNT(accuracy_within_one, &value);
    COUNT(macro_accuracy, &value);
    COUNT(awa, &value);
    COUNT(uar, &value);
    COUNT(kappa, &value);
    COUNT(kappa_linear, &value);
    COUNT(kappa_quadratic, &value);
    COUNT(band_accuracy, NULL, &value);
    COUNT(band_accuracy_within_one, NULL, &value);
    COUNT(band_macro_accuracy, NULL, &value);
    COUNT(band_awa, NULL, &value);
    COUNT(band_uar, NULL, &value);
    COUNT(band_kappa, NULL, &value);
    COUNT(band_kappa_linear, NULL, &value);
    COUNT(band_kappa_quadratic, NULL, &value);
    COUNT(rmse_interval, 0.95, &value, &high);
    COUNT(ccc_interval, 0.95, &value, &high);
    COUNT(kendall_tau_b_interval, 0.95, &value, &high);
    COUNT(get_chance, ORDEVAL_MEASURE_RMSE, &chance);
    COUNT(get_report, &report);
    COUNT(save, snapshot, sizeof snapshot, &length);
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
