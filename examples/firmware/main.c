/* Scores a trace on a microcontroller, in static memory, and prints running scores. */
#include "../c/demo.h"

#ifdef RECORDING /* The name of a file of `{truth, prediction},` lines, to score instead. */
static const float recording[][2] = {
#include RECORDING
};
enum { LENGTH = sizeof recording / sizeof *recording };
#else
enum { LENGTH = TRACE_LENGTH };
#endif

/* Your sensor and model go here. */
static void next_sample(int index, float *truth, float *prediction) {
#ifdef RECORDING
    *truth = recording[index][0];
    *prediction = recording[index][1];
#else
    static trace state;
    (void)index;
    trace_next(&state, truth, prediction);
#endif
}

int main(void) {
    /* The zeros are the defaults for prediction levels, window and flags. */
    static const ordeval_config config = ORDEVAL_CONFIG_ORDINAL(TRACE_MIN, TRACE_MAX, 0, 0, 0);
    static uint64_t memory[ORDEVAL_SIZE_ORDINAL(TRACE_MIN, TRACE_MAX, 0, 0, 0) / 8];
    ordeval_evaluator *evaluator;
    ordeval_status status = ordeval_init(memory, sizeof memory, &config, &evaluator);
    if (status != ORDEVAL_OK) {
        printf("cannot make an evaluator: %s\n", ordeval_status_name(status));
        return 1;
    }

    for (int count = 1; count <= LENGTH; count++) {
        float truth, prediction;
        next_sample(count - 1, &truth, &prediction);
        status = ordeval_push(evaluator, truth, prediction);
        if (status != ORDEVAL_OK) printf("sample %d: %s\n", count, ordeval_status_name(status));
        if (count % 1000 == 0 || count == LENGTH) print_scores(evaluator, 17);
    }
    return 0;
}
