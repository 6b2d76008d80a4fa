/* Prints "work|mean|worst" for long windows with exact ranks, and for saving. */
#include "long_counter.h"
#include "workload.h"

enum { COUNTED = 500 };
static uint64_t memory[1 << 14];
static uint8_t saved[1 << 15];
static size_t length;

static void print(const char *work, uint32_t window, const tally *costs) {
    printf("%s%lu", work, (unsigned long)window), tally_print(costs);
}

static void print_per_byte(const char *work, uint32_t window, tally costs) {
    tally per_byte = {.per = length};
    tally_add(&per_byte, costs.worst);
    print(work, window, &per_byte);
}

static void count_save_and_load(ordeval_config config, const ordeval_evaluator *source) {
    tally saving = {0}, loading = {0};
    double tau, loaded_tau;
    COUNT_LONG(saving, ordeval_save(source, saved, sizeof saved, &length));
    ordeval_evaluator *evaluator = evaluator_start(config, 0);
    COUNT_LONG(loading, ordeval_load(evaluator, saved, length));
    CHECK_OK(ordeval_kendall_tau_b(source, &tau));
    CHECK_OK(ordeval_kendall_tau_b(evaluator, &loaded_tau));
    CHECK_NEAR(loaded_tau, tau, 0);
    print("Load a window of ", config.window, &loading);
    print_per_byte("Save a byte: an evaluator, window of ", config.window, saving);
}

/* Only pushes to a full window are counted. */
static void count(workload work, uint32_t window) {
    static float truth[2500], prediction[2500];
    ordeval_config config = ordeval_config_affect();
    ordeval_monitor *monitor;
    const ordeval_evaluator *evaluator;
    config.window = window;
    CHECK_OK(ordeval_monitor_init(memory, sizeof memory, &config, NULL, &monitor));
    tally pushes = {0}, saving = {0}, batch = {0};
    for (uint32_t time = 0; time < window + COUNTED; time++) {
        if (time == window) pushes = (tally){0};
        workload_next(&work);
        truth[time % window] = work.truth, prediction[time % window] = work.prediction;
        COUNT_OK(pushes, ordeval_monitor_push(monitor, time, work.truth, work.prediction));
    }
    print("Monitor push, window of ", window, &pushes);
    CHECK_OK(ordeval_monitor_evaluator(monitor, &evaluator));
    check_tau(evaluator, truth, prediction, window, 1e-12);
    count_save_and_load(config, evaluator);
    COUNT_LONG(saving, ordeval_monitor_save(monitor, saved, sizeof saved, &length));
    print_per_byte("Save a byte: a monitor, window of ", window, saving);

    ordeval_evaluator *filled = evaluator_start(config, 0);
    COUNT_LONG(batch, ordeval_push_many(filled, truth, prediction, window));
    check_tau(filled, truth, prediction, window, 1e-12);
    print("A batch that fills a window of ", window, &batch);
}

/* Ties cost a search each. Here the truth rests for nine tenths of the time, and predictions are int8. */
static void count_tied(workload work, uint32_t window) {
    ordeval_config config = ordeval_config_affect();
    ordeval_monitor *monitor;
    config.window = window;
    CHECK_OK(ordeval_monitor_init(memory, sizeof memory, &config, NULL, &monitor));
    tally pushes = {0};
    for (uint32_t time = 0; time < 2 * window; time++) {
        if (time == window) pushes = (tally){0};
        workload_next(&work);
        const float truth = time % 500 < 450 ? 0 : work.truth;
        const float prediction = roundf(127 * (truth + work.error)) / 127;
        COUNT_OK(pushes, ordeval_monitor_push(monitor, time, truth, prediction));
    }
    print("Monitor push with most samples tied, window of ", window, &pushes);
}

static void count_saved_table(workload work, uint32_t samples) {
    ordeval_evaluator *evaluator = evaluator_start(ordeval_config_phq8(), 0);
    for (uint32_t i = 0; i < samples; i++) {
        workload_next(&work);
        CHECK_OK(ordeval_push(evaluator, work.truth, work.prediction));
    }
    tally saving = {0};
    COUNT_LONG(saving, ordeval_save(evaluator, saved, sizeof saved, &length));
    print_per_byte("Save a byte of a table: PHQ-8, stream of ", samples, saving);
}

int main(void) {
    calibrate();
    for (int smooth = 0; smooth < 2; smooth++) {
        count(workload_start(false, smooth), 1000);
        count_tied(workload_start(false, smooth), 1000);
        count(workload_start(false, smooth), 2500);
        count_saved_table(workload_start(true, smooth), 4000);
    }
    return 0;
}
