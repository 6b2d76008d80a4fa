/* Loads the files that save.c wrote on another processor, carries on, and prints every bit. */
#include "trace.h"

int main(void) {
    static uint64_t memory[1400];
    static uint8_t snapshot[6000];
    for (int index = 0; index < CONFIGS; index++) {
        FILE *file = open_snapshot(index, "rb");
        size_t length = fread(snapshot, 1, sizeof snapshot, file);
        CHECK(fclose(file) == 0);

        ordeval_config config = trace_config(index);
        ordeval_evaluator *evaluator;
        CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
        CHECK_OK(ordeval_load(evaluator, snapshot, length));
        push_trace(evaluator, 2, 40);
        print_measures(evaluator);
        if (config.window) continue;
        /* Another trace leaves its bins elsewhere, so the merge must reconcile the two. */
        CHECK_OK(ordeval_reset(evaluator));
        push_trace(evaluator, 3, 500);
        CHECK_OK(ordeval_merge_snapshot(evaluator, snapshot, length));
        print_measures(evaluator);
    }
    return 0;
}
