/* Prints "scale data subject mean worst": the instructions of a push. Checks every answer. */
#include "counter.h"
#include "workload.h"

enum { SAMPLES = 10000, CALIBRATION_TURNS = 10000 };

/* The subjects differ only in their pointer and return types, which no ABI here tells apart. */
typedef void (*any_function)(void);
typedef void (*push_function)(void *, float, float);

static uint32_t empty_call_ticks, calibration_ticks;

__attribute__((noipa)) static uint32_t ticks(any_function push, void *state, float t, float p) {
    uint32_t start = clock_ticks();
    ((push_function)push)(state, t, p);
    return (clock_ticks() - start) & TICK_MASK;
}

/* Includes the call and the return, which are all that the empty function has. */
static uint32_t instructions(any_function push, void *state, float t, float p) {
    int64_t extra = (int64_t)ticks(push, state, t, p) - empty_call_ticks;
    return 2 + (uint32_t)((extra * 2 * CALIBRATION_TURNS + calibration_ticks / 2) / calibration_ticks);
}

static void empty(void) {}

static void spin_for(void *turns) {
    spin(*(uint32_t *)turns);
}

static void ten_nops(void) {
    __asm__ volatile(".rept 10\n nop\n .endr");
}

static void calibrate(void) {
    uint32_t few = 1, many = few + CALIBRATION_TURNS;
    clock_start();
    spin(100); /* The timer takes a tick to load. */
    empty_call_ticks = ticks(empty, NULL, 0, 0);
    calibration_ticks = ticks((any_function)spin_for, &many, 0, 0);
    calibration_ticks -= ticks((any_function)spin_for, &few, 0, 0);
    for (int i = 0; i < 100; i++) CHECK(instructions(ten_nops, NULL, 0, 0) == 12);
}

static void count(workload work, const char *subject, any_function push, void *state) {
    uint32_t total = 0, worst = 0;
    for (int i = 0; i < SAMPLES; i++) {
        workload_next(&work);
        uint32_t cost = instructions(push, state, work.truth, work.prediction);
        total += cost;
        if (cost > worst) worst = cost;
    }
    printf("%s %s %s %.1f %lu\n", work.ordinal ? "ordinal" : "continuous",
           work.smooth ? "smooth" : "shuffled", subject, (double)total / SAMPLES,
           (unsigned long)worst);
}

static void check_scores(scores actual, scores expected, double tolerance) {
    CHECK_NEAR(actual.rmse, expected.rmse, tolerance);
    CHECK_NEAR(actual.mae, expected.mae, tolerance);
    CHECK_NEAR(actual.ccc, expected.ccc, tolerance);
}

static void compare(workload work) {
    double_sums sums = {0};
    count(work, "double", (any_function)double_sums_push, &sums);
    scores expected = double_sums_scores(&sums);

    welford floats = {0};
    count(work, "welford", (any_function)welford_push, &floats);
    check_scores(welford_scores(&floats), expected, 1e-3);

    ordeval_evaluator *evaluator = evaluator_start(workload_config(&work), ORDEVAL_NO_RANKS);
    count(work, "no_ranks", (any_function)ordeval_push, evaluator);
    check_scores(evaluator_scores(evaluator), expected, 2e-6);

    fenwick tree = {.origin = work.ordinal ? -0.5f : -1,
                    .levels_per_unit = work.ordinal ? 1 : LEVELS / 2.0f};
    count(work, "fenwick", (any_function)fenwick_push, &tree);
    check_scores(double_sums_scores(&tree.sums), expected, 0);

    double tau_a;
    evaluator = evaluator_start(workload_config(&work), 0);
    count(work, "ranks", (any_function)ordeval_push, evaluator);
    check_scores(evaluator_scores(evaluator), expected, 2e-6);
    CHECK_OK(ordeval_kendall_tau_a(evaluator, &tau_a));
    /* The two may put a value at the very edge of a level on different sides of it. */
    CHECK_NEAR(tau_a, fenwick_tau_a(&tree), 2e-5);
}

int main(void) {
    calibrate();
    for (int ordinal = 0; ordinal < 2; ordinal++) {
        for (int smooth = 0; smooth < 2; smooth++) compare(workload_start(ordinal, smooth));
    }
    return 0;
}
