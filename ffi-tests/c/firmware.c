/* Integer pushes and float reads. */
#include <string.h>

#include "check.h"

static uint64_t memory[3][ORDEVAL_SIZE(25, 0, 0, 0) / 8];

static ordeval_evaluator *start(int index, ordeval_config config) {
    ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_init(memory[index], sizeof memory[index], &config, &evaluator));
    return evaluator;
}

static void integers_count_as_their_floats(float output_low, float output_high) {
    ordeval_config config = ordeval_config_phq8();
    config.output_low = output_low, config.output_high = output_high;
    ordeval_evaluator *floats = start(0, config), *integers = start(1, config);
    ordeval_evaluator *quantised = start(2, config);
    for (int32_t i = 0; i < 1000; i++) {
        int32_t truth = i % 27 - 1, prediction = i % 100 ? i * 37 % 256 - 128 : i * i;
        ordeval_status status = ordeval_push(floats, (float)truth, (float)prediction);
        CHECK_STATUS(ordeval_push_i32(integers, truth, prediction), status);
        CHECK_STATUS(ordeval_push_quantised(quantised, (float)truth, prediction), status);
    }
    CHECK(memcmp(floats, integers, ordeval_size(&config)) == 0);
    CHECK(memcmp(floats, quantised, ordeval_size(&config)) == 0);
}

#define CHECK_ROUNDED(read) \
    do { \
        CHECK_OK(read(evaluator, &wide)); \
        CHECK_OK(read##_f32(evaluator, &narrow)); \
        CHECK(narrow == (float)wide); \
    } while (0)

static void floats_are_the_doubles_rounded(void) {
    ordeval_evaluator *evaluator = start(0, ordeval_config_phq8());
    double wide;
    float narrow = 7;
    CHECK_STATUS(ordeval_rmse_f32(evaluator, &narrow), ORDEVAL_NO_SAMPLES);
    CHECK(narrow == 7);
    for (int32_t i = 0; i < 90; i++) CHECK_OK(ordeval_push_i32(evaluator, i % 25, i % 25 + i % 7 - 2));
    CHECK_ROUNDED(ordeval_rmse);
    CHECK_ROUNDED(ordeval_mae);
    CHECK_ROUNDED(ordeval_bias);
    CHECK_ROUNDED(ordeval_pearson);
    CHECK_ROUNDED(ordeval_ccc);
    CHECK_ROUNDED(ordeval_kendall_tau_b);
    CHECK_ROUNDED(ordeval_spearman);
    CHECK_ROUNDED(ordeval_accuracy);
    CHECK_ROUNDED(ordeval_uar);
    CHECK_ROUNDED(ordeval_kappa_quadratic);
    for (uint32_t measure = 0; measure < ORDEVAL_MEASURES; measure++) {
        CHECK_OK(ordeval_get_measure(evaluator, measure, &wide));
        CHECK_OK(ordeval_get_measure_f32(evaluator, measure, &narrow));
        CHECK(narrow == (float)wide);
    }
}

static void bad_arguments_are_refused(void) {
    ordeval_evaluator *evaluator = start(0, ordeval_config_continuous(0, 1e20f, 4));
    float value;
    CHECK_OK(ordeval_push_quantised(evaluator, 1e20f, 0));
    CHECK_STATUS(ordeval_get_measure_f32(evaluator, ORDEVAL_MEASURE_MSE, &value),
                 ORDEVAL_UNREPRESENTABLE);
    CHECK_STATUS(ordeval_get_measure_f32(evaluator, ORDEVAL_MEASURES, &value),
                 ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_mae_f32(evaluator, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_push_i32(NULL, 0, 0), ORDEVAL_NULL_POINTER);
    memset(memory, 0, sizeof memory);
    CHECK_STATUS(ordeval_push_quantised(evaluator, 0, 0), ORDEVAL_NOT_INITIALISED);
}

int main(void) {
    integers_count_as_their_floats(0, 0);
    integers_count_as_their_floats(-128, 127);
    floats_are_the_doubles_rounded();
    bad_arguments_are_refused();
    return 0;
}
