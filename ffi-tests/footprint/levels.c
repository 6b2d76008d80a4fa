/* Prints "work|by|mean|worst" for a push with tau, at the LEVELS that it is built for. */
#include "counter.h"
#include "workload.h"

enum { SAMPLES = 2000 };

static void compare(workload work) {
    static fenwick tree;
    static float truth[SAMPLES], prediction[SAMPLES];
    tree = (fenwick){.bins = workload_bins(&work)};
    ordeval_evaluator *evaluator = evaluator_start(workload_config(&work), 0);
    tally ours = {0}, plain = {0};
    for (int i = 0; i < SAMPLES; i++) {
        workload_next(&work);
        truth[i] = work.truth, prediction[i] = work.prediction;
        tally_add(&ours, count_floats((any_function)ordeval_push, evaluator, work.truth, work.prediction));
        tally_add(&plain, count_floats((any_function)fenwick_push, &tree, work.truth, work.prediction));
    }
    /* The smallest tables have few bins, so this is the most error that any estimate may have. */
    check_tau(evaluator, truth, prediction, SAMPLES, 0.05);
    CHECK_NEAR(fenwick_tau_a(&tree), tau_a_of_levels(&tree.bins, truth, prediction, SAMPLES), 1e-12);
    check_scores(evaluator_scores(evaluator), double_sums_scores(&tree.sums), 2e-6);
    print_beside(&ours, &plain, "Push with tau, %d levels", LEVELS);
}

int main(void) {
    calibrate();
    for (int kind = 0; kind < 4; kind++) compare(workload_start(kind & 1, kind & 2));
    return 0;
}
