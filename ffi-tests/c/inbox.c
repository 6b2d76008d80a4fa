/* The inbox, from one thread. cpp/sanitizer/inbox.cpp has two. */
#include "check.h"

static const ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 0, ORDEVAL_NO_RANKS);
enum { EVALUATOR_SIZE = ORDEVAL_SIZE(25, 0, 0, ORDEVAL_NO_RANKS) };
static const float truth[] = {3, 20}, prediction[] = {4, 17};
static uint64_t memory[ORDEVAL_INBOX_SIZE(2, 3) / 8];

static ordeval_inbox *start(void) {
    ordeval_inbox *inbox;
    CHECK_OK(ordeval_inbox_init(memory, sizeof memory, 2, 3, &inbox));
    return inbox;
}

static void the_macro_gives_the_exact_size(void) {
    for (size_t outputs = 1; outputs < 5; outputs++) {
        for (size_t capacity = 1; capacity < 5; capacity++) {
            const size_t size = ORDEVAL_INBOX_SIZE(outputs, capacity);
            const float values[4] = {0};
            void *exact = malloc(size);
            ordeval_inbox *inbox;
            CHECK_STATUS(ordeval_inbox_init(exact, size - 1, outputs, capacity, &inbox), ORDEVAL_SHORT_BUFFER);
            CHECK_OK(ordeval_inbox_init(exact, size, outputs, capacity, &inbox));
            for (size_t i = 0; i < capacity; i++) CHECK_OK(ordeval_inbox_put(inbox, i, values, values));
            CHECK_STATUS(ordeval_inbox_put(inbox, 9, values, values), ORDEVAL_FULL);
            free(exact);
        }
    }
}

static void each_output_reaches_its_evaluator(void) {
    static uint64_t cells[2][EVALUATOR_SIZE / 8];
    ordeval_inbox *inbox = start();
    ordeval_evaluator *evaluators[2];
    ordeval_drained drained;
    double mae;
    for (int i = 0; i < 2; i++) CHECK_OK(ordeval_init(cells[i], sizeof cells[i], &config, &evaluators[i]));
    for (int i = 0; i < 3; i++) CHECK_OK(ordeval_inbox_put(inbox, 0, i < 2 ? truth : NULL, prediction));
    CHECK_OK(ordeval_inbox_drain(inbox, evaluators, 2, 1, &drained));
    CHECK(drained.frames == 1 && drained.refused == 0);
    CHECK(ordeval_mae(evaluators[0], &mae) == ORDEVAL_OK && mae == 1);
    CHECK(ordeval_mae(evaluators[1], &mae) == ORDEVAL_OK && mae == 3);

    /* Outputs may be pooled. */
    evaluators[1] = evaluators[0];
    CHECK_STATUS(ordeval_inbox_drain(inbox, evaluators, 2, SIZE_MAX, &drained), ORDEVAL_SOME_REFUSED);
    CHECK(drained.frames == 2 && drained.refused == 2);
    CHECK_OK(ordeval_mae(evaluators[0], &mae));
    CHECK_NEAR(mae, 5.0 / 3, 1e-15);
}

static void a_loss_raises_an_alarm_and_a_wrong_call_loses_nothing(void) {
    static uint64_t cells[2][ORDEVAL_MONITOR_SIZE(EVALUATOR_SIZE, 0, 0, 0) / 8];
    ordeval_inbox *inbox = (ordeval_inbox *)cells;
    ordeval_monitor *monitors[2] = {NULL, (ordeval_monitor *)cells[1]};
    const float *odd = (const float *)((uintptr_t)prediction + 1);
    ordeval_drained drained;
    ordeval_event event;
    uint64_t lost;
    CHECK_STATUS(ordeval_inbox_put(inbox, 0, truth, prediction), ORDEVAL_NOT_INITIALISED);
    CHECK_STATUS(ordeval_inbox_init(memory, sizeof memory, 0, 3, &inbox), ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_inbox_init(NULL, 0, 2, 3, &inbox), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_inbox_init((char *)memory + 4, 120, 1, 1, &inbox), ORDEVAL_MISALIGNED);
    inbox = start();
    CHECK_STATUS(ordeval_inbox_put(NULL, 0, truth, prediction), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_inbox_put(inbox, 0, truth, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_inbox_put(inbox, 0, odd, prediction), ORDEVAL_MISALIGNED);
    CHECK_STATUS(ordeval_inbox_put(inbox, 0, truth, odd), ORDEVAL_MISALIGNED);
    for (uint64_t time = 0; time < 5; time++) {
        CHECK_STATUS(ordeval_inbox_put(inbox, time << 40, time ? truth : NULL, prediction),
                     time < 3 ? ORDEVAL_OK : ORDEVAL_FULL);
    }
    CHECK(ordeval_inbox_lost(inbox, &lost) == ORDEVAL_OK && lost == 2);

    CHECK_STATUS(ordeval_inbox_drain_monitors(inbox, monitors, 2, 9, &drained), ORDEVAL_NULL_POINTER);
    CHECK_OK(ordeval_monitor_init(cells[0], sizeof cells[0], &config, NULL, &monitors[0]));
    CHECK_STATUS(ordeval_inbox_drain_monitors(inbox, monitors, 2, 9, &drained), ORDEVAL_NOT_INITIALISED);
    CHECK_OK(ordeval_monitor_init(cells[1], sizeof cells[1], &config, NULL, &monitors[1]));
    CHECK_STATUS(ordeval_inbox_drain_monitors(inbox, monitors, 1, 9, &drained), ORDEVAL_UNEQUAL_LENGTHS);
    CHECK_STATUS(ordeval_inbox_drain_monitors(inbox, monitors, 2, 9, NULL), ORDEVAL_NULL_POINTER);
    CHECK_OK(ordeval_inbox_drain_monitors(inbox, monitors, 2, 9, &drained));
    for (int i = 0; i < 2; i++) {
        ordeval_monitor_counters counters;
        CHECK_OK(ordeval_monitor_get_counters(monitors[i], &counters));
        CHECK(counters.predictions == 3 && counters.scored == 2 && counters.lost == 2);
        CHECK_OK(ordeval_monitor_poll(monitors[i], &event));
        CHECK(event.subject == ORDEVAL_SIGNAL_LOST && event.raised && event.time == (uint64_t)2 << 40);
    }
}

int main(void) {
    the_macro_gives_the_exact_size();
    each_output_reaches_its_evaluator();
    a_loss_raises_an_alarm_and_a_wrong_call_loses_nothing();
    return 0;
}
