/* Loads the files that save.c wrote on another processor, carries on, and prints every bit. */
#include "trace.h"

int main(void) {
    static uint64_t memory[800];
    static uint8_t snapshot[2600];
    for (int index = 0; index < CONFIGS; index++) {
        FILE *file = open_snapshot(index, "rb");
        size_t length = fread(snapshot, 1, sizeof snapshot, file);
        CHECK(fclose(file) == 0);

        ordeval_config config = trace_config(index);
        ordeval_evaluator *evaluator;
        CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
        CHECK_OK(ordeval_load(evaluator, snapshot, length));
        push_trace(evaluator, 2, 40);
        if (!config.window) CHECK_OK(ordeval_merge_snapshot(evaluator, snapshot, length));
        print_measures(evaluator);
    }
    return 0;
}
