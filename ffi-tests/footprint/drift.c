/* Prints "subject|rmse|mae|ccc" after 30 days of samples at 25 Hz. Runs on the host. */
#include "workload.h"

static void print(const char *subject, scores result) {
    printf("%s|%.6f|%.6f|%.6f\n", subject, result.rmse, result.mae, result.ccc);
}

int main(void) {
    workload work = workload_start(false, true);
    ordeval_evaluator *evaluator = evaluator_start(workload_config(&work), ORDEVAL_NO_RANKS);
    double_sums sums = {0};
    welford floats = {0};
    for (long i = 0; i < 30L * 24 * 3600 * 25; i++) {
        workload_next(&work);
        CHECK_OK(ordeval_push(evaluator, work.truth, work.prediction));
        double_sums_push(&sums, work.truth, work.prediction);
        welford_push(&floats, work.truth, work.prediction);
    }
    print("C `double` sums", double_sums_scores(&sums));
    print("ordeval", evaluator_scores(evaluator));
    print("C `float` Welford", welford_scores(&floats));
    return 0;
}
