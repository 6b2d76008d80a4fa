/* Every measure's own function against the report, then classes, chance levels and groups. */
#include <string.h>

#include "check.h"

static const float TRUTH[] = {0, 3, 3, 7, 9, 12, 12, 16, 21, 24, 5, 1};
static const float PREDICTION[] = {2, 3, 6, 5, 13, 12, 8, 19, 17, 22, 5, 0};
enum { SAMPLES = sizeof TRUTH / sizeof *TRUTH };

static uint64_t memory[1024];

static ordeval_evaluator *fed(uint32_t window) {
    ordeval_config config = ordeval_config_phq8();
    config.window = window;
    ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
    CHECK_OK(ordeval_push_many(evaluator, TRUTH, PREDICTION, SAMPLES));
    return evaluator;
}

static void check_next(const ordeval_report *report, uint32_t *measure, const char *key,
                       double value) {
    CHECK(strcmp(ordeval_measure_key(*measure), key) == 0);
    CHECK_OK(report->statuses[*measure]);
    CHECK_NEAR(value, report->values[*measure], 0);
    ++*measure;
}

#define PLAIN(key) \
    CHECK_OK(ordeval_##key(evaluator, &value)), check_next(&report, &measure, #key, value)
#define BANDED(key) \
    CHECK_OK(ordeval_band_##key(evaluator, NULL, &value)), \
        check_next(&report, &measure, "band_" #key, value)
#define CLASS_MEASURES(READ) \
    READ(accuracy), READ(accuracy_within_one), READ(macro_accuracy), READ(awa), READ(uar), \
        READ(kappa), READ(kappa_linear), READ(kappa_quadratic)

static void each_key_names_its_function(const ordeval_evaluator *evaluator) {
    ordeval_report report;
    CHECK_OK(ordeval_get_report(evaluator, &report));
    CHECK(report.count == SAMPLES && report.binning == ORDEVAL_BINNING_EXACT);
    uint32_t measure = 0;
    double value;
    PLAIN(mse), PLAIN(rmse), PLAIN(mae), PLAIN(bias), PLAIN(nrmse), PLAIN(macro_mae);
    PLAIN(macro_rmse), PLAIN(pearson), PLAIN(ccc), PLAIN(kendall_tau_a), PLAIN(kendall_tau_b);
    PLAIN(kendall_tau_c), PLAIN(gamma), PLAIN(somers_d_prediction), PLAIN(somers_d_truth);
    PLAIN(spearman), PLAIN(precision_top_tenth), PLAIN(precision_bottom_tenth);
    CLASS_MEASURES(PLAIN), CLASS_MEASURES(BANDED);
    PLAIN(sensitivity), PLAIN(specificity), PLAIN(ppv), PLAIN(npv), PLAIN(f1), PLAIN(auc);
    CHECK(measure == ORDEVAL_MEASURES && ordeval_measure_key(measure) == NULL);
    CHECK_STATUS(report.statuses[measure], ORDEVAL_NOT_KEPT);
    CHECK_STATUS(ordeval_get_measure(evaluator, measure, &value), ORDEVAL_INVALID_ARGUMENT);
    CHECK_OK(ordeval_get_measure(evaluator, ORDEVAL_MEASURE_ACCURACY, &value));
    CHECK_NEAR(value, 0.25, 0);
    CHECK_STATUS(ordeval_get_report(evaluator, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_get_report(evaluator, (void *)memory), ORDEVAL_OVERLAP);

    ordeval_better better;
    CHECK_OK(ordeval_measure_better(ORDEVAL_MEASURE_MACRO_MAE, &better));
    CHECK(better == ORDEVAL_BETTER_LOWER);
}

static void levels(const ordeval_evaluator *evaluator) {
    static uint64_t cells[25 * 25];
    double value;
    CHECK_OK(ordeval_confusion(evaluator, cells, 25 * 25));
    CHECK(cells[3 * 25 + 6] == 1 && cells[6 * 25 + 3] == 0);
    CHECK_STATUS(ordeval_confusion(evaluator, cells, 624), ORDEVAL_SHORT_BUFFER);
    CHECK_STATUS(ordeval_confusion(evaluator, memory, 625), ORDEVAL_OVERLAP);
    CHECK_OK(ordeval_level_recall(evaluator, 3, &value));
    CHECK_NEAR(value, 0.5, 0);
    CHECK_OK(ordeval_level_precision(evaluator, 3, &value));
    CHECK_NEAR(value, 1, 0);
    CHECK_STATUS(ordeval_level_recall(evaluator, 2, &value), ORDEVAL_EMPTY_CLASS);
    CHECK_STATUS(ordeval_level_recall(evaluator, 25, &value), ORDEVAL_LEVEL_OFF_SCALE);
    CHECK_STATUS(ordeval_kappa_weighted(evaluator, &value, 1, &value), ORDEVAL_INVALID_WEIGHTS);

    ordeval_precision_at at = {.k = 4};
    CHECK_OK(ordeval_precision_at_k(evaluator, &at, &value));
    CHECK_NEAR(value, 1, 0);
    at.k = SAMPLES + 1;
    CHECK_STATUS(ordeval_precision_at_k(evaluator, &at, &value), ORDEVAL_INVALID_K);
}

static void screening(const ordeval_evaluator *evaluator) {
    static uint64_t other[1024], scratch[4096];
    ordeval_screening counts;
    double exact, value;
    CHECK_OK(ordeval_get_screening(evaluator, &counts));
    CHECK(counts.true_positives == 4 && counts.false_negatives == 1);
    CHECK(counts.false_positives == 1 && counts.true_negatives == 6);

    ordeval_config config = ordeval_config_ordinal(0, 24);
    ordeval_evaluator *own;
    CHECK_OK(ordeval_init(other, sizeof other, &config, &own));
    CHECK_STATUS(ordeval_auc(own, &value), ORDEVAL_NOT_KEPT);
    CHECK_STATUS(ordeval_config_set_cutoff(&config, 4.5f), ORDEVAL_LEVEL_OFF_SCALE);
    CHECK_STATUS(ordeval_config_set_cutoff(NULL, 5), ORDEVAL_NULL_POINTER);
    CHECK_OK(ordeval_config_set_cutoff(&config, 5));
    CHECK_OK(ordeval_init(other, sizeof other, &config, &own));
    CHECK_OK(ordeval_merge(own, evaluator));
    CHECK_OK(ordeval_auc(own, &value));
    CHECK_OK(ordeval_slice_auc(TRUTH, PREDICTION, SAMPLES, 5, scratch, sizeof scratch, &exact));
    CHECK_NEAR(value, exact, 0);
    config.cutoff_level = 25;
    CHECK(ordeval_size(&config) == 0);
}

static void bands(const ordeval_evaluator *evaluator) {
    ordeval_bands screen;
    uint64_t cells[4];
    uint32_t count;
    double value;
    CHECK_STATUS(ordeval_make_bands(evaluator, (float[]){5, 10}, 2, &screen), ORDEVAL_INVALID_BANDS);
    CHECK_OK(ordeval_make_bands(evaluator, (float[]){0, 10}, 2, &screen));
    CHECK_OK(ordeval_band_count(evaluator, &screen, &count));
    CHECK_OK(ordeval_band_confusion(evaluator, &screen, cells, 4));
    CHECK(count == 2 && cells[0] == 6 && cells[1] == 1 && cells[2] == 1 && cells[3] == 4);
    CHECK_OK(ordeval_band_recall(evaluator, &screen, 1, &value));
    CHECK_NEAR(value, 0.8, 0);
    CHECK_OK(ordeval_band_precision(evaluator, &screen, 0, &value));
    CHECK_NEAR(value, 6.0 / 7, 0);
    CHECK_OK(ordeval_band_kappa_weighted(evaluator, &screen, (double[]){0, 3, 3, 0}, 4, &value));
    CHECK_NEAR(value, 23.0 / 35, 1e-15);

    ordeval_chance chance;
    CHECK_OK(ordeval_band_chance(evaluator, &screen, ORDEVAL_MEASURE_BAND_ACCURACY, &chance));
    CHECK_NEAR(chance.score, 7.0 / 12, 0);
    CHECK_NEAR(chance.skill, 0.6, 1e-15);
    CHECK_OK(ordeval_get_chance(evaluator, ORDEVAL_MEASURE_MAE, &chance));
    CHECK(chance.constant == 7 && !chance.binned && chance.skill_status == ORDEVAL_OK);
    CHECK_NEAR(chance.score, 75.0 / 12, 0);
    screen.cuts[1] = 25;
    CHECK_STATUS(ordeval_band_uar(evaluator, &screen, &value), ORDEVAL_INVALID_BANDS);
}

static void groups(const ordeval_evaluator *evaluator) {
    ordeval_groups groups;
    ordeval_moments moments = {0};
    ordeval_group_mean mean;
    ordeval_counters counters;
    uint64_t count;
    double value;
    CHECK_OK(ordeval_groups_init(&groups));
    CHECK_STATUS(ordeval_groups_add_moments(&groups, &moments), ORDEVAL_NO_SAMPLES);
    CHECK_STATUS(ordeval_moments_push(&moments, NAN, 3), ORDEVAL_TRUTH_NAN);
    CHECK_OK(ordeval_moments_push(&moments, 1, 3));
    CHECK_OK(ordeval_groups_add_moments(&groups, &moments));
    CHECK_OK(ordeval_groups_within(&groups, ORDEVAL_MEASURE_RMSE, &value));
    CHECK_NEAR(value, 0, 0);
    CHECK_OK(ordeval_groups_add(&groups, evaluator));
    CHECK_OK(ordeval_groups_count(&groups, &count));
    CHECK_OK(ordeval_groups_counters(&groups, &counters));
    CHECK(count == 2 && counters.bad_truth == 1);
    CHECK_OK(ordeval_groups_pooled(&groups, ORDEVAL_MEASURE_MAE, &value));
    CHECK_NEAR(value, 27.0 / 13, 1e-15);
    CHECK_OK(ordeval_groups_mean(&groups, ORDEVAL_MEASURE_ACCURACY, &mean));
    CHECK(mean.value == 0.25 && mean.groups == 1);
    CHECK_STATUS(ordeval_groups_add((void *)memory, evaluator), ORDEVAL_OVERLAP);
}

int main(void) {
    for (uint32_t window = 0; window <= SAMPLES; window += SAMPLES) {
        const ordeval_evaluator *evaluator = fed(window);
        each_key_names_its_function(evaluator);
        levels(evaluator);
        bands(evaluator);
        screening(evaluator);
        groups(evaluator);
    }
    return 0;
}
