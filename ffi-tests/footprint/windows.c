/* Prints "work|mean|worst" for long windows with exact ranks. It runs only on an MPS2 board, since a
 * load can outlast SysTick's 24 bits, and that has a longer timer on the same clock. */
#include "counter.h"
#include "workload.h"

#define TIMER ((volatile uint32_t *)0x40000000)
enum { TIMER_CONTROL, TIMER_VALUE, TIMER_RELOAD, TIMER_WRAPPED, COUNTED = 500 };

static void count_load(ordeval_config config, const ordeval_evaluator *saved) {
    static uint8_t snapshot[1 << 15];
    size_t length;
    double tau, loaded_tau;
    CHECK_OK(ordeval_save(saved, snapshot, sizeof snapshot, &length));
    CHECK_OK(ordeval_kendall_tau_b(saved, &tau));
    ordeval_evaluator *evaluator = evaluator_start(config, 0);
    TIMER[TIMER_RELOAD] = TIMER[TIMER_VALUE] = UINT32_MAX;
    TIMER[TIMER_CONTROL] = 9; /* Running, and noting a wrap, which no handler is enabled for. */
    CHECK_OK(ordeval_load(evaluator, snapshot, length));
    uint64_t ticks = ~TIMER[TIMER_VALUE];
    CHECK(!TIMER[TIMER_WRAPPED]);
    CHECK_OK(ordeval_kendall_tau_b(evaluator, &loaded_tau));
    CHECK_NEAR(loaded_tau, tau, 0);
    tally costs = {0};
    tally_add(&costs, (uint32_t)(ticks * 2 * CALIBRATION_TURNS / calibration_ticks));
    printf("Load a window of %lu", (unsigned long)config.window), tally_print(&costs);
}

/* Only pushes to a full window are counted. */
static void count(workload work, uint32_t window) {
    static uint64_t memory[1 << 14];
    ordeval_config config = ordeval_config_affect();
    ordeval_monitor *monitor;
    const ordeval_evaluator *evaluator;
    config.window = window;
    CHECK_OK(ordeval_monitor_init(memory, sizeof memory, &config, NULL, &monitor));
    tally costs = {0};
    for (uint32_t time = 0; time < window + COUNTED; time++) {
        if (time == window) costs = (tally){0};
        workload_next(&work);
        COUNT_OK(costs, ordeval_monitor_push(monitor, time, work.truth, work.prediction));
    }
    printf("Monitor push, window of %lu", (unsigned long)window), tally_print(&costs);
    CHECK_OK(ordeval_monitor_evaluator(monitor, &evaluator));
    count_load(config, evaluator);
}

int main(void) {
    calibrate();
    for (int smooth = 0; smooth < 2; smooth++) {
        count(workload_start(false, smooth), 1000);
        count(workload_start(false, smooth), 2500);
    }
    return 0;
}
