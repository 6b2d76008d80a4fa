/* The session that the device and the host both score. Times are hundredths of a second. */
#ifndef SESSION_H
#define SESSION_H

#include <ordeval.h>
#include <stdio.h>
#include <string.h>

#include "model.h"
#include "recording.h"

enum { LABEL_DELAY = 50, FAULT_TIME = 6000, REBOOT_TIME = 7000, END_TIME = 7500, REPORT_EVERY = 500 };
enum { WINDOW = 750, PENDING = 128 };

static const char *const output_names[OUTPUTS] = {"arousal", "valence"};
static const ordeval_config config = ORDEVAL_CONFIG_CONTINUOUS(-1, 1, 16, 0, WINDOW, 0);
static const ordeval_monitor_options options = {.pending = PENDING};
static uint64_t monitor_memory[OUTPUTS][ORDEVAL_MONITOR_SIZE(ORDEVAL_SIZE(16, 0, WINDOW, 0), 0, PENDING, 0) / 8];
static ordeval_monitor *monitors[OUTPUTS];

static bool start_model_and_monitors(void) {
    for (int i = 0; i < OUTPUTS; i++) {
        void *memory = monitor_memory[i];
        if (ordeval_monitor_init(memory, sizeof monitor_memory[i], &config, &options, &monitors[i])) return false;
    }
    return model_start();
}

/* The injected fault: from FAULT_TIME on, the leads of the two arousal sensors are swapped. */
static void read_sensors(uint32_t time, int8_t features[FEATURES]) {
    const int8_t *recorded = recording[time % RECORDED_FRAMES].features;
    for (int i = 0; i < FEATURES; i++) features[i] = recorded[time >= FAULT_TIME && i < 2 ? 1 - i : i];
}

typedef struct {
    uint32_t time;
    float values[OUTPUTS];
} label_frame;

static label_frame read_labels(uint32_t time) {
    label_frame labels = {time, {0}};
    for (int i = 0; i < OUTPUTS; i++) labels.values[i] = recording[time % RECORDED_FRAMES].labels[i] * RECORDED_STEP;
    return labels;
}

/* Thousandths and then every bit, which spares the flash a printf for floats. */
static void print_measure(const char *name, const ordeval_evaluator *evaluator,
                          ordeval_status read(const ordeval_evaluator *, double *)) {
    double value;
    uint64_t bits;
    const ordeval_status status = read(evaluator, &value);
    if (status != ORDEVAL_OK) {
        printf("  %s: %s", name, ordeval_status_name(status));
        return;
    }
    memcpy(&bits, &value, sizeof bits);
    printf("  %s %de-3 (%08lx%08lx)", name, (int)(value * 1000), (unsigned long)(bits >> 32),
           (unsigned long)(uint32_t)bits);
}

static void print_scores(void) {
    for (int i = 0; i < OUTPUTS; i++) {
        const ordeval_evaluator *window;
        ordeval_monitor_counters counters;
        ordeval_monitor_evaluator(monitors[i], &window);
        ordeval_monitor_get_counters(monitors[i], &counters);
        printf("scored %lu %s", (unsigned long)counters.scored, output_names[i]);
        print_measure("RMSE", window, ordeval_rmse);
        print_measure("CCC", window, ordeval_ccc);
        print_measure("tau-b", window, ordeval_kendall_tau_b);
        putchar('\n');
    }
}

#endif
