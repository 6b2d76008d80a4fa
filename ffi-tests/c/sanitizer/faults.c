/* Planted faults, which show that each tool can fail. The argument names one. */
#include <limits.h>
#include <string.h>

#include "check.h"

static const ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 0, 0);
static uint64_t memory[ORDEVAL_SIZE_ORDINAL(0, 24, 0, 0, 0) / 8];

/* Moves an evaluator to a block that is too short. */
static void overrun(void) {
    const size_t size = sizeof memory - 16;
    ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
    evaluator = memcpy(malloc(size), memory, size);
    for (int i = 0; i < 25 * 25; i++) ordeval_push(evaluator, (float)(i / 25), (float)(i % 25));
    free(evaluator);
}

/* One plain store, which no interceptor of memcpy and the like can see. */
static void stray_store(void) {
    ordeval_evaluator *evaluator;
    uint64_t *counts = malloc(2 * sizeof *counts);
    CHECK_OK(ordeval_init(memory, sizeof memory, &config, &evaluator));
    ordeval_count(evaluator, counts + 2);
    free(counts);
}

/* Has the library branch on memory that nothing wrote. */
static void uninitialised(void) {
    ordeval_evaluator *volatile evaluator = malloc(sizeof memory);
    ordeval_push(evaluator, 1, 1);
    free(evaluator);
}

static void overflow(void) {
    volatile int count = INT_MAX;
    count = count + 1;
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    if (strcmp(arguments[1], "overrun") == 0) overrun();
    if (strcmp(arguments[1], "stray-store") == 0) stray_store();
    if (strcmp(arguments[1], "uninitialised") == 0) uninitialised();
    if (strcmp(arguments[1], "overflow") == 0) overflow();
    return 0;
}
