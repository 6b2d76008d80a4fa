/* Pushes good, bad and wild samples with fixed bins and no intervals, for the probe of the stack. */
#include "targets/trace.h"

int main(void) {
    static uint64_t memory[1400];
    for (int index = 0; index < CONFIGS; index++) {
        ordeval_config config = trace_config(index);
        ordeval_evaluator *evaluator;
        config.flags &= ORDEVAL_NO_RANKS | ORDEVAL_WINDOW_TABLE;
        if (!(config.flags & ORDEVAL_NO_RANKS)) config.flags |= ORDEVAL_FIXED_BINS;
        CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
        push_trace(evaluator, 1, 400);
    }
    return 0;
}
