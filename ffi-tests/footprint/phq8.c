/* Prints "subject|scale|mean|worst": the instructions of a push with tau on PHQ-8, given samples
 * shaped like a model's. The mean is of the stream's second half; the worst is of all of it. */
#include "counter.h"
#include "workload.h"

enum { SAMPLES = 8000 };

static float truth[SAMPLES], prediction[SAMPLES];

/* Most totals are low. A model with a small `spread` stays near their mean, as timid ones do. */
static void draw(float spread) {
    workload work = workload_start(true, false);
    for (int i = 0; i < SAMPLES; i++) {
        float severity = noise(&work) + 0.5f, error = 0;
        truth[i] = (float)(int)(25 * severity * (noise(&work) + 0.5f));
        for (int term = 0; term < 3; term++) error += 7 * noise(&work);
        prediction[i] = 6 + spread * (truth[i] - 6 + error);
    }
}

/* Every level is as likely as any other, as in the other programs. */
static void draw_evenly(void) {
    workload work = workload_start(true, false);
    for (int i = 0; i < SAMPLES; i++) {
        workload_next(&work);
        truth[i] = work.truth, prediction[i] = work.prediction;
    }
}

static void round_to_levels(void) {
    for (int i = 0; i < SAMPLES; i++) prediction[i] = roundf(fminf(fmaxf(prediction[i], 0), 24));
}

static void count(const char *subject, uint32_t flags, bool is_exact) {
    ordeval_evaluator *evaluator = evaluator_start(ordeval_config_phq8(), flags);
    tally costs = {0};
    for (int i = 0; i < SAMPLES; i++) {
        if (i == SAMPLES / 2) costs = (tally){.worst = costs.worst};
        tally_add(&costs, count_floats((any_function)ordeval_push, evaluator, truth[i], prediction[i]));
    }
    check_tau(evaluator, truth, prediction, SAMPLES, is_exact ? 1e-12 : 0.02);
    printf("%s|PHQ-8", subject), tally_print(&costs);
}

int main(void) {
    static const float spreads[] = {1, 0.3f, 0.1f};
    calibrate();
    draw_evenly(), round_to_levels();
    count("With tau, even levels", 0, true);
    for (int i = 0; i < 3; i++) {
        draw(spreads[i]);
        count("With tau, real values", 0, false);
        if (i == 0) count("With tau, fixed bins", ORDEVAL_FIXED_BINS, false);
        round_to_levels();
        count("With tau, low levels", 0, true);
    }
    return 0;
}
