/* Prints "subject|scale|mean|worst": the instructions of a push. Checks every answer. */
#include "counter.h"
#include "workload.h"

enum { SAMPLES = 4000, WINDOW = 64 };

DEFINE_COUNTER(count_integers, (void *state, int32_t truth, int32_t prediction), (state, truth, prediction))
DEFINE_COUNTER(count_mixed, (void *state, float truth, int32_t prediction), (state, truth, prediction))
DEFINE_COUNTER(count_timed, (void *state, uint64_t time, float truth, float prediction),
               (state, time, truth, prediction))

static void print(const workload *work, const char *subject, const tally *costs) {
    printf("%s|%s", subject, work->ordinal ? "ordinal" : "continuous");
    tally_print(costs);
}

static void count(workload work, const char *subject, any_function push, void *state) {
    tally costs = {0};
    for (int i = 0; i < SAMPLES; i++) {
        workload_next(&work);
        tally_add(&costs, count_floats(push, state, work.truth, work.prediction));
    }
    print(&work, subject, &costs);
}

/* The sums of the samples that a window holds at the end. */
static scores latest_scores(workload work) {
    double_sums sums = {0};
    for (int i = 0; i < SAMPLES; i++) {
        workload_next(&work);
        if (i >= SAMPLES - WINDOW) double_sums_push(&sums, work.truth, work.prediction);
    }
    return double_sums_scores(&sums);
}

static ordeval_evaluator *count_evaluator(workload work, const char *subject, uint32_t window,
                                          uint32_t flags, scores expected) {
    ordeval_config config = workload_config(&work);
    config.window = window;
    ordeval_evaluator *evaluator = evaluator_start(config, flags);
    count(work, subject, (any_function)ordeval_push, evaluator);
    check_scores(evaluator_scores(evaluator), expected, 2e-6);
    return evaluator;
}

/* Predictions are whole levels or, with `int8`, -128 to 127 across the scale. */
static void count_quantised(workload work, const char *subject, bool int8, bool as_floats) {
    ordeval_config config = workload_config(&work);
    if (int8) config.output_low = -128, config.output_high = 127;
    ordeval_evaluator *evaluator = evaluator_start(config, ORDEVAL_NO_RANKS);
    float zero = int8 ? 128 : 0, unit = int8 ? (config.max - config.min) / 255 : 1;
    double_sums sums = {0};
    tally costs = {0};
    for (int i = 0; i < SAMPLES; i++) {
        workload_next(&work);
        int32_t output = (int32_t)((work.prediction - config.min) / unit - zero);
        double_sums_push(&sums, work.truth, config.min + ((float)output + zero) * unit);
        tally_add(&costs, as_floats
            ? count_floats((any_function)ordeval_push, evaluator, work.truth, (float)output)
            : work.ordinal
            ? count_integers((any_function)ordeval_push_i32, evaluator, (int32_t)work.truth, output)
            : count_mixed((any_function)ordeval_push_quantised, evaluator, work.truth, output));
    }
    print(&work, subject, &costs);
    check_scores(evaluator_scores(evaluator), double_sums_scores(&sums), 2e-6);
}

static void count_monitor(workload work, scores expected) {
    ordeval_config config = workload_config(&work);
    config.window = WINDOW;
    ordeval_monitor *monitor;
    const ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_monitor_init(workload_memory, sizeof workload_memory, &config, NULL, &monitor));
    tally costs = {0};
    for (int i = 0; i < SAMPLES; i++) {
        workload_next(&work);
        tally_add(&costs, count_timed((any_function)ordeval_monitor_push, monitor, i, work.truth,
                                      work.prediction));
    }
    print(&work, "Monitor, window of 64", &costs);
    CHECK_OK(ordeval_monitor_evaluator(monitor, &evaluator));
    check_scores(evaluator_scores(evaluator), expected, 2e-6);
}

static void count_ranks(workload work, const fenwick *tree, scores expected) {
    static float truth[SAMPLES], prediction[SAMPLES];
    const ordeval_evaluator *evaluator = count_evaluator(work, "With tau", 0, 0, expected);
    for (int i = 0; i < SAMPLES; i++) {
        workload_next(&work);
        truth[i] = work.truth, prediction[i] = work.prediction;
    }
    check_tau(evaluator, truth, prediction, SAMPLES, 0.02);
    CHECK_NEAR(fenwick_tau_a(tree), tau_a_of_levels(&tree->bins, truth, prediction, SAMPLES), 1e-12);
}

static void compare(workload work) {
    double_sums sums = {0};
    count(work, "C `double` sums", (any_function)double_sums_push, &sums);
    scores expected = double_sums_scores(&sums), latest = latest_scores(work);

    fenwick tree = {.bins = workload_bins(&work)};
    count(work, "C `double` sums and tree", (any_function)fenwick_push, &tree);
    check_scores(double_sums_scores(&tree.sums), expected, 0);

    welford floats = {0};
    count(work, "C `float` Welford", (any_function)welford_push, &floats);
    check_scores(welford_scores(&floats), expected, 1e-3);

    count_evaluator(work, "Ranks off", 0, ORDEVAL_NO_RANKS, expected);
    if (work.ordinal) count_quantised(work, "Ranks off, integers", false, false);
    count_quantised(work, "Ranks off, int8 output", true, false);
    count_quantised(work, "Ranks off, floats with an output range", true, true);
    count_ranks(work, &tree, expected);
    count_evaluator(work, "With tau and intervals", 0, ORDEVAL_INTERVALS, expected);
    count_evaluator(work, "Window of 64, exact ranks", WINDOW, 0, latest);
    count_evaluator(work, "Window, ranked in the table", WINDOW, ORDEVAL_WINDOW_TABLE, latest);
    count_monitor(work, latest);
}

int main(void) {
    calibrate();
    for (int ordinal = 1; ordinal >= 0; ordinal--) {
        for (int smooth = 0; smooth < 2; smooth++) compare(workload_start(ordinal, smooth));
    }
    return 0;
}
