// Each read of an evaluator reaches the C function of its own name.
#include <array>
#include <set>

#include "check.hpp"

using namespace ordeval;

static Evaluator filled(float offset) {
    auto evaluator = Evaluator::make(Config::phq8().with_flags(ORDEVAL_INDEPENDENT));
    CHECK_OK(evaluator);
    uint32_t state = 1;
    const auto next = [&](uint32_t n) { return ((state = state * 1664525 + 1013904223) >> 8) % n; };
    for (int i = 0; i < 300; i++) {
        const uint32_t truth = next(13) + next(13);
        CHECK_OK(evaluator->push(truth, truth / 3 + next(17) + offset));
    }
    return *std::move(evaluator);
}

static void every_measure(EvaluatorView e) {
    const Report report = *e.report();
    std::set<double> values;
#define SAME(method, NAME)                                                                         \
    CHECK(std::string_view(key(ORDEVAL_MEASURE_##NAME)) == #method);                               \
    CHECK_NEAR(*e.method(), report.values[ORDEVAL_MEASURE_##NAME], 0);                             \
    CHECK_NEAR(*e.method(), *e.measure(ORDEVAL_MEASURE_##NAME), 0);                                \
    values.insert(*e.method())
    SAME(mse, MSE);
    SAME(rmse, RMSE);
    SAME(mae, MAE);
    SAME(bias, BIAS);
    SAME(nrmse, NRMSE);
    SAME(macro_mae, MACRO_MAE);
    SAME(macro_rmse, MACRO_RMSE);
    SAME(pearson, PEARSON);
    SAME(ccc, CCC);
    SAME(kendall_tau_a, KENDALL_TAU_A);
    SAME(kendall_tau_b, KENDALL_TAU_B);
    SAME(kendall_tau_c, KENDALL_TAU_C);
    SAME(gamma, GAMMA);
    SAME(somers_d_prediction, SOMERS_D_PREDICTION);
    SAME(somers_d_truth, SOMERS_D_TRUTH);
    SAME(spearman, SPEARMAN);
    SAME(precision_top_tenth, PRECISION_TOP_TENTH);
    SAME(precision_bottom_tenth, PRECISION_BOTTOM_TENTH);
    SAME(accuracy, ACCURACY);
    SAME(accuracy_within_one, ACCURACY_WITHIN_ONE);
    SAME(macro_accuracy, MACRO_ACCURACY);
    SAME(awa, AWA);
    SAME(uar, UAR);
    SAME(kappa, KAPPA);
    SAME(kappa_linear, KAPPA_LINEAR);
    SAME(kappa_quadratic, KAPPA_QUADRATIC);
    SAME(band_accuracy, BAND_ACCURACY);
    SAME(band_accuracy_within_one, BAND_ACCURACY_WITHIN_ONE);
    SAME(band_macro_accuracy, BAND_MACRO_ACCURACY);
    SAME(band_awa, BAND_AWA);
    SAME(band_uar, BAND_UAR);
    SAME(band_kappa, BAND_KAPPA);
    SAME(band_kappa_linear, BAND_KAPPA_LINEAR);
    SAME(band_kappa_quadratic, BAND_KAPPA_QUADRATIC);
    SAME(sensitivity, SENSITIVITY);
    SAME(specificity, SPECIFICITY);
    SAME(ppv, PPV);
    SAME(npv, NPV);
    SAME(f1, F1);
    SAME(auc, AUC);
    // None is missing, and none could pass for another.
    CHECK(values.size() == ORDEVAL_MEASURES);
    CHECK(*better(ORDEVAL_MEASURE_BIAS) == ORDEVAL_BETTER_NEARER_ZERO);
}

static void floats(EvaluatorView e) {
    CHECK(*e.rmse_f32() == float(*e.rmse()));
    CHECK(*e.mae_f32() == float(*e.mae()));
    CHECK(*e.bias_f32() == float(*e.bias()));
    CHECK(*e.pearson_f32() == float(*e.pearson()));
    CHECK(*e.ccc_f32() == float(*e.ccc()));
    CHECK(*e.kendall_tau_b_f32() == float(*e.kendall_tau_b()));
    CHECK(*e.spearman_f32() == float(*e.spearman()));
    CHECK(*e.accuracy_f32() == float(*e.accuracy()));
    CHECK(*e.uar_f32() == float(*e.uar()));
    CHECK(*e.kappa_quadratic_f32() == float(*e.kappa_quadratic()));
    CHECK(*e.measure_f32(ORDEVAL_MEASURE_GAMMA) == float(*e.gamma()));
}

static void intervals(EvaluatorView e) {
#define SAME_INTERVAL(method, NAME)                                                                \
    CHECK_NEAR(e.method(0.9)->low, e.interval(ORDEVAL_MEASURE_##NAME, 0.9)->low, 0);               \
    CHECK(e.method()->low < e.method(0.9)->low && e.method(0.9)->low < e.method(0.9)->high)
    SAME_INTERVAL(mse_interval, MSE);
    SAME_INTERVAL(rmse_interval, RMSE);
    SAME_INTERVAL(nrmse_interval, NRMSE);
    SAME_INTERVAL(mae_interval, MAE);
    SAME_INTERVAL(bias_interval, BIAS);
    SAME_INTERVAL(pearson_interval, PEARSON);
    SAME_INTERVAL(ccc_interval, CCC);
    SAME_INTERVAL(kendall_tau_a_interval, KENDALL_TAU_A);
    SAME_INTERVAL(kendall_tau_b_interval, KENDALL_TAU_B);
    SAME_INTERVAL(kendall_tau_c_interval, KENDALL_TAU_C);
    SAME_INTERVAL(gamma_interval, GAMMA);
    SAME_INTERVAL(somers_d_prediction_interval, SOMERS_D_PREDICTION);
    SAME_INTERVAL(somers_d_truth_interval, SOMERS_D_TRUTH);
    SAME_INTERVAL(spearman_interval, SPEARMAN);
    SAME_INTERVAL(kappa_interval, KAPPA);
    SAME_INTERVAL(kappa_linear_interval, KAPPA_LINEAR);
    SAME_INTERVAL(kappa_quadratic_interval, KAPPA_QUADRATIC);
    SAME_INTERVAL(band_kappa_interval, BAND_KAPPA);
    SAME_INTERVAL(band_kappa_linear_interval, BAND_KAPPA_LINEAR);
    SAME_INTERVAL(band_kappa_quadratic_interval, BAND_KAPPA_QUADRATIC);
    SAME_INTERVAL(sensitivity_interval, SENSITIVITY);
    SAME_INTERVAL(specificity_interval, SPECIFICITY);
    SAME_INTERVAL(ppv_interval, PPV);
    SAME_INTERVAL(npv_interval, NPV);
    SAME_INTERVAL(f1_interval, F1);
    SAME_INTERVAL(auc_interval, AUC);

    std::vector<double> linear;
    for (int cell = 0; cell < 25 * 25; cell++) linear.push_back(abs(cell / 25 - cell % 25));
    double low, high;
    CHECK_OK(ordeval_kappa_weighted_interval(e.native(), linear.data(), 25 * 25, 0.9, &low, &high));
    CHECK_NEAR(e.kappa_weighted_interval(linear, 0.9)->low, low, 0);
    const Bands halves = *e.make_bands({0, 12});
    const Measure kappa = ORDEVAL_MEASURE_BAND_KAPPA;
    CHECK_OK(ordeval_band_interval(e.native(), &halves, kappa, 0.9, &low, &high));
    CHECK_NEAR(e.band_interval(kappa, &halves, 0.9)->low, low, 0);
    const double swap[] = {0, 1, 1, 0};
    CHECK_OK(ordeval_band_kappa_weighted_interval(e.native(), &halves, swap, 4, 0.9, &low, &high));
    CHECK_NEAR(e.band_kappa_weighted_interval(swap, &halves, 0.9)->high, high, 0);

    CHECK(*e.standard_error(ORDEVAL_MEASURE_CCC) > 0);
    CHECK_STATUS(e.ccc_interval(95), ORDEVAL_INVALID_ARGUMENT);
    CHECK(isnan(e.ccc_interval(95)->high));

    CHECK(*e.binning() == ORDEVAL_BINNING_EXACT);
    CHECK_NEAR(e.kendall_bounds()->low, *e.kendall_tau_b(), 0);
    CHECK_NEAR(e.kendall_tau_a_bounds()->high, *e.kendall_tau_a(), 0);
}

static void reads_with_arguments() {
    auto e = *Evaluator::make(Config::ordinal(0, 2));
    const int32_t truth[] = {0, 0, 0, 1, 2}, prediction[] = {0, 1, 1, 1, 2};
    CHECK_OK(e.push_many(truth, prediction));

    std::array<uint64_t, 9> cells;
    CHECK_OK(e.confusion(cells));
    CHECK((cells == std::array<uint64_t, 9>{1, 2, 0, 0, 1, 0, 0, 0, 1}));
    CHECK_NEAR(*e.level_recall(0), 1.0 / 3, 1e-15);
    CHECK_NEAR(*e.level_precision(0), 1, 0);
    CHECK_NEAR(*e.kappa_weighted({0, 1, 2, 1, 0, 1, 2, 1, 0}), *e.kappa_linear(), 1e-15);
    CHECK_NEAR(*e.ccc_as(ORDEVAL_CCC_VARIANT_LIN), *e.ccc(), 0);
    CHECK_NEAR(*e.precision_at_k({1, 0, 0, 0}), 1, 0);
    CHECK_NEAR(e.chance(ORDEVAL_MEASURE_ACCURACY)->score, 0.6, 1e-15);

    const Bands bands = *e.make_bands({0, 1});
    CHECK(*e.band_count(&bands) == 2);
    CHECK_OK(e.band_confusion(cells, &bands));
    CHECK(cells[0] == 1 && cells[1] == 2 && cells[2] == 0 && cells[3] == 2);
    CHECK_NEAR(*e.band_recall(1, &bands), 1, 0);
    CHECK_NEAR(*e.band_precision(1, &bands), 0.5, 0);
    CHECK_NEAR(*e.band_kappa_weighted({0, 1, 1, 0}, &bands), 2.0 / 7, 1e-15);
    CHECK_NEAR(e.band_chance(ORDEVAL_MEASURE_BAND_UAR, &bands)->score, 0.5, 0);
}

int main() {
    const Evaluator whole = filled(0), fractional = filled(0.25f);
    every_measure(fractional); // On whole numbers, CCC is quadratic kappa.
    floats(fractional);
    intervals(whole);
    reads_with_arguments();
}
