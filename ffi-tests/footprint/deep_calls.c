/* Takes each call down its deepest paths, which the tests of its answers need not, for the probe
 * of the stack. */
#include "targets/trace.h"

static uint64_t memory[4096], cells[625];
static double weights[625], value, high;
static ordeval_report report;
static ordeval_chance chance;
static ordeval_groups groups;

static void read_all(const ordeval_evaluator *evaluator, uint32_t levels) {
    for (uint32_t cell = 0; cell < levels * levels; cell++) weights[cell] = cell % (levels + 1);
    ordeval_groups_init(&groups);
    ordeval_groups_add(&groups, evaluator);
    ordeval_groups_add(&groups, evaluator);
    for (uint32_t measure = 0; measure < ORDEVAL_MEASURES; measure++) {
        ordeval_standard_error(evaluator, measure, &value);
        ordeval_interval(evaluator, measure, 0.95, &value, &high);
        ordeval_band_interval(evaluator, NULL, measure, 0.95, &value, &high);
        ordeval_band_chance(evaluator, NULL, measure, &chance);
        ordeval_groups_pooled(&groups, measure, &value);
        ordeval_groups_within(&groups, measure, &value);
    }
    CHECK_OK(ordeval_get_report(evaluator, &report));
    CHECK_OK(ordeval_get_counters(evaluator, &report.counters));
    CHECK_OK(ordeval_step(evaluator, &value));
    CHECK_OK(ordeval_ccc_as(evaluator, ORDEVAL_CCC_VARIANT_MUSE, &value));
    ordeval_get_binning(evaluator, &report.binning);
    ordeval_kendall_tau_a_bounds(evaluator, &value, &high);
    ordeval_spearman(evaluator, &value);
    ordeval_kendall_tau_c(evaluator, &value);
    ordeval_kappa_quadratic(evaluator, &value);
    ordeval_auc(evaluator, &value);
    ordeval_kappa_weighted(evaluator, weights, levels * levels, &value);
    ordeval_kappa_weighted_interval(evaluator, weights, levels * levels, 0.95, &value, &high);
    ordeval_confusion(evaluator, cells, levels * levels);
    uint32_t bands = 0;
    ordeval_band_count(evaluator, NULL, &bands);
    for (uint32_t cell = 0; cell < bands * bands; cell++) weights[cell] = cell % (bands + 1);
    ordeval_band_kappa_weighted_interval(evaluator, NULL, weights, bands * bands, 0.95, &value,
                                         &high);
}

static void push_in_every_way(ordeval_evaluator *evaluator, float truth) {
    enum { BATCH = 2000 };
    static float floats[BATCH];
    static int32_t integers[BATCH];
    static int8_t bytes[BATCH];
    for (int i = 0; i < BATCH; i++) floats[i] = truth, integers[i] = (int32_t)truth, bytes[i] = i % 4;
    for (int32_t i = 0; i < 20; i++) {
        ordeval_push_i32(evaluator, (int32_t)truth, i);
        ordeval_push_quantised(evaluator, truth, i);
    }
    ordeval_push_many_i32(evaluator, integers, integers, BATCH);
    ordeval_push_many_i8(evaluator, floats, bytes, BATCH);
    CHECK_OK(ordeval_push_many_strided(evaluator, floats, 2, floats, 2, BATCH / 2));
}

static void merge_in_every_way(const ordeval_evaluator *evaluator, ordeval_config config) {
    static uint64_t other[2][8192];
    static uint8_t snapshot[1 << 15];
    ordeval_evaluator *whole;
    ordeval_totals *totals;
    size_t length;
    config.window = 0;
    CHECK_OK(ordeval_init(other[0], sizeof other[0], &config, &whole));
    CHECK_OK(ordeval_totals_init(other[1], sizeof other[1], &config, &totals));
    CHECK_OK(ordeval_save(evaluator, snapshot, sizeof snapshot, &length));
    CHECK_OK(ordeval_merge(whole, evaluator));
    CHECK_OK(ordeval_merge_snapshot(whole, snapshot, length));
    CHECK_OK(ordeval_totals_merge(totals, evaluator));
    CHECK_OK(ordeval_totals_merge_snapshot(totals, snapshot, length));
    CHECK_OK(ordeval_totals_report(totals, &report));
    for (uint32_t measure = 0; measure < ORDEVAL_MEASURES; measure++) {
        ordeval_totals_pooled(totals, measure, &value);
    }
}

static void call_all(ordeval_config config) {
    ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
    push_trace(evaluator, 1, 1000);
    read_all(evaluator, config.levels);
    merge_in_every_way(evaluator, config);
    CHECK_OK(ordeval_reset(evaluator));
    push_in_every_way(evaluator, config.max);
}

int main(void) {
    for (int index = 0; index < CONFIGS; index++) {
        ordeval_config config = trace_config(index);
        uint32_t flags = config.flags & ~(ORDEVAL_INTERVALS | ORDEVAL_INDEPENDENT);
        config.flags = flags | ORDEVAL_INTERVALS;
        call_all(config);
        config.flags = flags | ORDEVAL_INDEPENDENT;
        call_all(config);
    }
    ordeval_config presets[] = {ordeval_config_phq9(), ordeval_config_bdi(), ordeval_config_bdi2()};
    for (int index = 0; index < 3; index++) CHECK(ordeval_size(&presets[index]) != 0);
    return 0;
}
