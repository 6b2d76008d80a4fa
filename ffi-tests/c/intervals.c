/* Intervals from C: every function, both options, and each kind of bad input. */
#include "check.h"

typedef ordeval_status (*interval_function)(const ordeval_evaluator *, double, double *, double *);

static const struct {
    uint32_t measure;
    interval_function function;
    bool serial;
} named[] = {
    {ORDEVAL_MEASURE_MSE, ordeval_mse_interval, true},
    {ORDEVAL_MEASURE_RMSE, ordeval_rmse_interval, true},
    {ORDEVAL_MEASURE_NRMSE, ordeval_nrmse_interval, true},
    {ORDEVAL_MEASURE_MAE, ordeval_mae_interval, true},
    {ORDEVAL_MEASURE_BIAS, ordeval_bias_interval, true},
    {ORDEVAL_MEASURE_PEARSON, ordeval_pearson_interval, true},
    {ORDEVAL_MEASURE_CCC, ordeval_ccc_interval, true},
    {ORDEVAL_MEASURE_KENDALL_TAU_B, ordeval_kendall_tau_b_interval, true},
    {ORDEVAL_MEASURE_KENDALL_TAU_A, ordeval_kendall_tau_a_interval, false},
    {ORDEVAL_MEASURE_KENDALL_TAU_C, ordeval_kendall_tau_c_interval, false},
    {ORDEVAL_MEASURE_GAMMA, ordeval_gamma_interval, false},
    {ORDEVAL_MEASURE_SOMERS_D_PREDICTION, ordeval_somers_d_prediction_interval, false},
    {ORDEVAL_MEASURE_SOMERS_D_TRUTH, ordeval_somers_d_truth_interval, false},
    {ORDEVAL_MEASURE_SPEARMAN, ordeval_spearman_interval, false},
    {ORDEVAL_MEASURE_KAPPA, ordeval_kappa_interval, false},
    {ORDEVAL_MEASURE_KAPPA_LINEAR, ordeval_kappa_linear_interval, false},
    {ORDEVAL_MEASURE_KAPPA_QUADRATIC, ordeval_kappa_quadratic_interval, false},
    {ORDEVAL_MEASURE_BAND_KAPPA, ordeval_band_kappa_interval, false},
    {ORDEVAL_MEASURE_BAND_KAPPA_LINEAR, ordeval_band_kappa_linear_interval, false},
    {ORDEVAL_MEASURE_BAND_KAPPA_QUADRATIC, ordeval_band_kappa_quadratic_interval, false},
    {ORDEVAL_MEASURE_SENSITIVITY, ordeval_sensitivity_interval, false},
    {ORDEVAL_MEASURE_SPECIFICITY, ordeval_specificity_interval, false},
    {ORDEVAL_MEASURE_PPV, ordeval_ppv_interval, false},
    {ORDEVAL_MEASURE_NPV, ordeval_npv_interval, false},
    {ORDEVAL_MEASURE_F1, ordeval_f1_interval, false},
    {ORDEVAL_MEASURE_AUC, ordeval_auc_interval, false},
};

/* The one evaluator, set up afresh. Its errors run through -2, -1, 0, 1 and 2. */
static ordeval_evaluator *fed(uint32_t flags, uint32_t window, int samples) {
    static uint64_t memory[2048];
    ordeval_config config = ordeval_config_phq8();
    ordeval_evaluator *evaluator = NULL;
    config.flags = flags;
    config.window = window;
    CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
    for (int i = 0; i < samples; i++) {
        int truth = 2 + i * 8 % 21;
        CHECK_OK(ordeval_push(evaluator, (float)truth, (float)(truth + i % 5 - 2)));
    }
    return evaluator;
}

static bool is_size_of_error(uint32_t measure) {
    return measure == ORDEVAL_MEASURE_MSE || measure == ORDEVAL_MEASURE_RMSE ||
           measure == ORDEVAL_MEASURE_NRMSE || measure == ORDEVAL_MEASURE_MAE;
}

static void every_function(uint32_t flags, uint32_t window) {
    const ordeval_evaluator *evaluator = fed(flags, window, 400);
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        double value, error, low, high, same_low, same_high;
        if (flags == ORDEVAL_INTERVALS && !named[i].serial) {
            CHECK_STATUS(named[i].function(evaluator, 0.95, &low, &high), ORDEVAL_NOT_KEPT);
            continue;
        }
        CHECK_OK(named[i].function(evaluator, 0.95, &low, &high));
        CHECK_OK(ordeval_interval(evaluator, named[i].measure, 0.95, &same_low, &same_high));
        CHECK_OK(ordeval_get_measure(evaluator, named[i].measure, &value));
        CHECK_OK(ordeval_standard_error(evaluator, named[i].measure, &error));
        CHECK(low == same_low && high == same_high);
        if (named[i].measure >= ORDEVAL_MEASURE_SENSITIVITY) {
            /* A share's interval leans away from the end that it is near. */
            CHECK(0.8 < low && low < value - 1.9 * error && value <= high && high <= 1);
            continue;
        }
        CHECK(low < value && value < high);
        /* Near a perfect score, the room for samples unseen sets the lower end. */
        double diluted = value * pow(0.025, 2.0 / (window ? window : 400));
        if (flags == ORDEVAL_INDEPENDENT && fabs(low - diluted) < 1e-12) {
            CHECK(low < value - 2 * error);
            CHECK_NEAR((high - value) / error, 1.9, 0.3);
        } else if (flags == ORDEVAL_INDEPENDENT && is_size_of_error(named[i].measure)) {
            CHECK_NEAR((value - low) / error, 2.0, 0.2);
            CHECK(high > value + 3 * error);
        } else {
            CHECK_NEAR((high - low) / error, 4.2, 0.3);
        }
    }
}

/* Five errors with a variance of 2.5, and Student's t for four degrees of freedom. */
static void a_textbook_value(void) {
    double low, high;
    CHECK_OK(ordeval_bias_interval(fed(ORDEVAL_INDEPENDENT, 0, 5), 0.95, &low, &high));
    CHECK_NEAR(high, 2.7764451051977934 * sqrt(0.5), 1e-12);
    CHECK_NEAR(low, -high, 0);
}

/* The upper end allows for an unseen share of samples whose predictions are unrelated to the truth. */
static void room_for_unseen_failures(void) {
    double low, high;
    CHECK_OK(ordeval_mse_interval(fed(ORDEVAL_INDEPENDENT, 0, 420), 0.95, &low, &high));
    const double mse = 2, truth_variance = (21 * 21 - 1) / 12.0, usual = mse * mse / low;
    const double unseen = 1 - pow(0.025, 1.0 / 420);
    CHECK_NEAR(high, usual + unseen * (2 * truth_variance + mse - usual), 1e-6);
}

static void refusals_write_nothing(void) {
    double low = 7, high = 7;
    const ordeval_evaluator *e = fed(ORDEVAL_INTERVALS, 0, 400);
    CHECK_STATUS(ordeval_ccc_interval(NULL, 0.95, &low, &high), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_ccc_interval(e, 0.95, NULL, &high), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_ccc_interval(e, 0.95, &low, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_ccc_interval(e, 95, &low, &high), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_ccc_interval(e, NAN, &low, &high), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_interval(e, 1000, 0.95, &low, &high), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_standard_error(e, ORDEVAL_MEASURE_UAR, &low), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_ccc_interval(fed(0, 0, 400), 0.95, &low, &high), ORDEVAL_NOT_KEPT);
    CHECK_STATUS(ordeval_ccc_interval(fed(ORDEVAL_INTERVALS, 0, 30), 0.95, &low, &high),
                 ORDEVAL_TOO_FEW_EFFECTIVE_SAMPLES);
    CHECK(low == 7 && high == 7);
}

/* Quadratic weights, written out, and bands at the cut-off of 10. */
static void own_weights_and_bands(void) {
    static double weights[25 * 25];
    const double two_by_two[] = {0, 1, 1, 0};
    const float starts[] = {0, 10};
    const uint32_t kappa = ORDEVAL_MEASURE_BAND_KAPPA;
    const ordeval_evaluator *e = fed(ORDEVAL_INDEPENDENT, 0, 4000);
    double value, low, high, same_low, same_high;
    ordeval_bands bands;
    for (int i = 0; i < 25 * 25; i++) weights[i] = (i / 25 - i % 25) * (i / 25 - i % 25);
    CHECK_OK(ordeval_kappa_weighted_interval(e, weights, 25 * 25, 0.95, &low, &high));
    CHECK_OK(ordeval_kappa_quadratic_interval(e, 0.95, &same_low, &same_high));
    CHECK_NEAR(low, same_low, 1e-4);
    CHECK_NEAR(high, same_high, 1e-4);

    CHECK_OK(ordeval_band_interval(e, NULL, ORDEVAL_MEASURE_BAND_KAPPA_LINEAR, 0.95, &low, &high));
    CHECK_OK(ordeval_band_kappa_linear_interval(e, 0.95, &same_low, &same_high));
    CHECK(low == same_low && high == same_high);

    CHECK_OK(ordeval_make_bands(e, starts, 2, &bands));
    CHECK_OK(ordeval_band_kappa(e, &bands, &value));
    CHECK_OK(ordeval_band_interval(e, &bands, kappa, 0.95, &low, &high));
    CHECK_OK(ordeval_band_kappa_weighted_interval(e, &bands, two_by_two, 4, 0.95, &same_low,
                                                  &same_high));
    CHECK(low < value && value < high);
    CHECK_NEAR(high - low, same_high - same_low, 1e-3);

    CHECK_STATUS(ordeval_band_interval(e, &bands, ORDEVAL_MEASURE_CCC, 0.95, &low, &high),
                 ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_band_interval(e, &bands, kappa, 1, &low, &high), ORDEVAL_INVALID_ARGUMENT);
    e = fed(ORDEVAL_INTERVALS, 0, 400);
    CHECK_STATUS(ordeval_band_interval(e, &bands, kappa, 0.95, &low, &high), ORDEVAL_NOT_KEPT);
}

int main(void) {
    for (uint32_t window = 0; window <= 250; window += 250) {
        every_function(ORDEVAL_INTERVALS, window);
        every_function(ORDEVAL_INDEPENDENT, window);
    }
    a_textbook_value();
    room_for_unseen_failures();
    own_weights_and_bands();
    refusals_write_nothing();
    return 0;
}
