/* A library built without windows and intervals says so, and does everything else. */
#include "check.h"

static ordeval_status init(uint32_t window, uint32_t flags) {
    static uint64_t memory[1024];
    ordeval_evaluator *evaluator;
    ordeval_config config = ordeval_config_ordinal(0, 4);
    config.window = window;
    config.flags = flags;
    return ordeval_init(memory, sizeof memory, &config, &evaluator);
}

int main(void) {
    CHECK_OK(init(0, 0));
    CHECK_STATUS(init(10, 0), ORDEVAL_NOT_BUILT);
    CHECK_STATUS(init(0, ORDEVAL_INTERVALS), ORDEVAL_NOT_BUILT);
    return 0;
}
