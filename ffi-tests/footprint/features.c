/* Prints "work|by|mean|worst": other features, each beside plain C where that does the same job.
 * Checks every answer. */
#include "counter.h"
#include "workload.h"

enum { SAMPLES = 1024, LONG_BATCH = 512, DELAY = 50 };

static float truth[SAMPLES], prediction[SAMPLES];
static scores expected;

static double tau_b(const ordeval_evaluator *evaluator) {
    double value;
    CHECK_OK(ordeval_kendall_tau_b(evaluator, &value));
    return value;
}

/* Only pushes to a full window are counted. */
static void window(const workload *work, int length) {
    static ring plain_window;
    plain_window = (ring){.length = length};
    ordeval_config config = workload_config(work);
    config.window = length;
    ordeval_evaluator *evaluator = evaluator_start(config, 0);
    tally ours = {0}, plain = {0};
    for (int i = 0; i < SAMPLES; i++) {
        if (i == length) ours = plain = (tally){0};
        tally_add(&ours, count_floats((any_function)ordeval_push, evaluator, truth[i], prediction[i]));
        tally_add(&plain, count_floats((any_function)ring_push, &plain_window, truth[i], prediction[i]));
    }
    CHECK_NEAR(tau_b(evaluator), ring_tau_b(&plain_window), 1e-12);
    check_scores(evaluator_scores(evaluator), double_sums_scores(&plain_window.sums), 2e-5);
    print_beside(&ours, &plain, "Push with exact tau, window of %d", length);
}

/* Plain C keeps tau by the tree in a short batch, and scans a table once after a long one. */
static void batches(const workload *work, int length, bool ranks) {
    static fenwick tree;
    static count_table table;
    tree = (fenwick){.bins = workload_bins(work)}, table = (count_table){.bins = tree.bins};
    double_sums sums = {0};
    pair_counts pairs = {0};
    bool scanned = ranks && length == LONG_BATCH;
    ordeval_evaluator *evaluator = evaluator_start(workload_config(work), ranks ? 0 : ORDEVAL_NO_RANKS);
    /* The bins settle in a first pass. Taking every sample twice changes no score. */
    CHECK_OK(ordeval_push_many(evaluator, truth, prediction, SAMPLES));
    tally ours = {.per = length}, plain = ours;
    for (int first = 0; first < SAMPLES; first += length) {
        const float *t = truth + first, *p = prediction + first;
        COUNT_OK(ours, ordeval_push_many(evaluator, t, p, length));
        if (scanned) {
            COUNT(plain, for (int i = 0; i < length; i++) table_push(&table, t[i], p[i]);
                         pairs = table_pairs(&table));
        } else if (ranks) {
            COUNT(plain, for (int i = 0; i < length; i++) fenwick_push(&tree, t[i], p[i]));
        } else {
            COUNT(plain, for (int i = 0; i < length; i++) double_sums_push(&sums, t[i], p[i]));
        }
    }
    check_scores(evaluator_scores(evaluator), expected, 2e-6);
    check_scores(double_sums_scores(scanned ? &table.sums : ranks ? &tree.sums : &sums), expected, 0);
    if (ranks) {
        double score = scanned ? pairs.score : tree.concordant_less_discordant;
        check_tau(evaluator, truth, prediction, SAMPLES, 0.02);
        CHECK_NEAR(score / (SAMPLES * (SAMPLES - 1) / 2),
                   tau_a_of_levels(&tree.bins, truth, prediction, SAMPLES), 1e-12);
    }
    print_beside(&ours, &plain, "Batch of %d, %s, a sample", length, ranks ? "with tau" : "ranks off");
}

static void check_moments(const ordeval_moments *moments) {
    scores actual;
    CHECK_OK(ordeval_moments_rmse(moments, &actual.rmse));
    CHECK_OK(ordeval_moments_mae(moments, &actual.mae));
    CHECK_OK(ordeval_moments_ccc(moments, &actual.ccc));
    check_scores(actual, expected, 1e-9);
}

static void moments(void) {
    static ordeval_moments state;
    double_welford plain_state = {0};
    tally ours = {0}, plain = {0}, batch = {.per = LONG_BATCH};
    CHECK_OK(ordeval_moments_init(&state));
    for (int i = 0; i < SAMPLES; i++) {
        tally_add(&ours, count_floats((any_function)ordeval_moments_push, &state, truth[i], prediction[i]));
        tally_add(&plain, count_floats((any_function)double_welford_push, &plain_state, truth[i], prediction[i]));
    }
    check_moments(&state);
    check_scores(double_welford_scores(&plain_state), expected, 1e-9);
    CHECK_OK(ordeval_moments_reset(&state));
    for (int i = 0; i < SAMPLES; i += LONG_BATCH) {
        COUNT_OK(batch, ordeval_moments_push_many(&state, truth + i, prediction + i, LONG_BATCH));
    }
    check_moments(&state);
    print_beside(&ours, &plain, "`Moments` push");
    print_beside(&batch, &plain, "`Moments` batch of %d, a sample", LONG_BATCH);
}

/* The ten buckets hold every sample, and so does the whole stream that late labels join. */
static void monitor(const workload *work, bool late) {
    ordeval_config config = workload_config(work);
    ordeval_monitor_options buckets = {.buckets = 10, .bucket_ticks = 128}, waiting = {.pending = 64};
    ordeval_monitor *monitor;
    const ordeval_evaluator *evaluator;
    config.flags |= ORDEVAL_NO_RANKS;
    CHECK_OK(ordeval_monitor_init(workload_memory, sizeof workload_memory, &config,
                                  late ? &waiting : &buckets, &monitor));
    tally ours = {0};
    for (int i = 0; i < SAMPLES; i++) {
        if (!late) COUNT_OK(ours, ordeval_monitor_push(monitor, i, truth[i], prediction[i]));
        else if (i < DELAY) CHECK_OK(ordeval_monitor_predict(monitor, i, prediction[i]));
        else COUNT_OK(ours, ordeval_monitor_predict(monitor, i, prediction[i]) |
                                ordeval_monitor_label(monitor, i - DELAY, truth[i - DELAY], NULL));
    }
    for (int i = SAMPLES - DELAY; late && i < SAMPLES; i++) {
        CHECK_OK(ordeval_monitor_label(monitor, i, truth[i], NULL));
    }
    CHECK_OK(ordeval_monitor_evaluator(monitor, &evaluator));
    check_scores(evaluator_scores(evaluator), expected, 2e-6);
    print_beside(&ours, NULL, late ? "Monitor, a prediction and its late label" : "Monitor, ten time buckets");
}

#define READ(name, function, plain_value) \
    do { \
        tally ours = {0}, plain = {0}; \
        double value, answer; \
        COUNT_OK(ours, function(evaluator, &value)); \
        COUNT(plain, answer = plain_value); \
        CHECK_NEAR(value, answer, 1e-9); \
        print_beside(&ours, &plain, "Read " name); \
    } while (0)

/* Predictions are whole levels here, so that both sides rank them exactly. */
static void merge_load_and_read(const workload *work) {
    static uint64_t other_memory[ORDEVAL_SIZE(LEVELS, 0, 0, 0) / 8];
    static uint8_t snapshot[ORDEVAL_SNAPSHOT_MAX_SIZE(LEVELS, 0, 0, 0)];
    static count_table table, other_table;
    table = other_table = (count_table){.bins = workload_bins(work)};
    ordeval_config config = workload_config(work);
    ordeval_evaluator *evaluator = evaluator_start(config, 0), *other;
    CHECK_OK(ordeval_init(other_memory, sizeof other_memory, &config, &other));
    for (int i = 0; i < SAMPLES; i++) {
        float level = (float)level_of(&table.bins, prediction[i]);
        CHECK_OK(ordeval_push(i % 2 ? evaluator : other, truth[i], level));
        table_push(i % 2 ? &table : &other_table, truth[i], level);
    }

    tally merge = {0}, plain_merge = {0}, load = {0};
    double plain_tau, tau;
    size_t length;
    COUNT_OK(merge, ordeval_merge(evaluator, other) | ordeval_kendall_tau_b(evaluator, &tau));
    COUNT(plain_merge, table_merge(&table, &other_table); plain_tau = table_tau_b(&table));
    CHECK_NEAR(tau, plain_tau, 1e-12);
    print_beside(&merge, &plain_merge, "Merge, then tau");
    CHECK_OK(ordeval_save(evaluator, snapshot, sizeof snapshot, &length));
    COUNT_OK(load, ordeval_load(other, snapshot, length));
    CHECK_NEAR(tau_b(other), tau, 0);
    print_beside(&load, NULL, "Check and load a snapshot");

    READ("RMSE", ordeval_rmse, double_sums_rmse(&table.sums));
    READ("CCC", ordeval_ccc, double_sums_ccc(&table.sums));
    READ("tau-b", ordeval_kendall_tau_b, table_tau_b(&table));
    READ("Spearman", ordeval_spearman, table_spearman(&table));
    READ("kappa", ordeval_kappa, table_kappa(&table));
    READ("accuracy", ordeval_accuracy, table_accuracy(&table));
}

static void compare(workload work) {
    double_sums sums = {0};
    for (int i = 0; i < SAMPLES; i++) {
        workload_next(&work);
        double_sums_push(&sums, truth[i] = work.truth, prediction[i] = work.prediction);
    }
    expected = double_sums_scores(&sums);
    for (int length = 16; length <= LONGEST_RING; length *= 4) window(&work, length);
    for (int ranks = 0; ranks < 2; ranks++) {
        batches(&work, 16, ranks);
        batches(&work, LONG_BATCH, ranks);
    }
    moments();
    monitor(&work, false);
    monitor(&work, true);
    if (work.ordinal) merge_load_and_read(&work);
}

int main(void) {
    calibrate();
    for (int kind = 0; kind < 4; kind++) compare(workload_start(kind & 1, kind & 2));
    return 0;
}
