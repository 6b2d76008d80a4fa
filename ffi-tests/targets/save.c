/* Scores the trace with evaluators and monitors, prints every bit, and saves snapshots to files. */
#include "trace.h"

enum { LENGTH = 6000, BATCH = 150 };

static uint64_t memory[2400];
static uint8_t snapshot[6000];

static ordeval_evaluator *start(const ordeval_config *config) {
    ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_init(memory, sizeof memory, config, &evaluator));
    return evaluator;
}

static void score_and_save(int index) {
    ordeval_config config = trace_config(index);
    ordeval_evaluator *evaluator = start(&config);
    push_trace(evaluator, 1, LENGTH);
    print_measures(evaluator);

    size_t length;
    CHECK_OK(ordeval_save(evaluator, snapshot, sizeof snapshot, &length));
    FILE *file = open_snapshot(index, "wb");
    CHECK(fwrite(snapshot, 1, length, file) == length && fclose(file) == 0);
}

static void score_in_batches(ordeval_config config) {
    static float truth[BATCH], prediction[BATCH];
    ordeval_evaluator *evaluator = start(&config);
    trace state = {.random = 1};
    for (int batch = 0; batch < LENGTH / BATCH; batch++) {
        for (int i = 0; i < BATCH; i++) {
            trace_next(&state, &config);
            truth[i] = state.truth, prediction[i] = state.prediction;
        }
        printf("%d ", (int)ordeval_push_many(evaluator, truth, prediction, BATCH));
    }
    print_measures(evaluator);
}

/* The model sticks for a while, so that alarms are raised and cleared. */
static void watch(ordeval_config config, ordeval_monitor_options options) {
    ordeval_monitor *monitor;
    CHECK_OK(ordeval_monitor_init(memory, sizeof memory, &config, &options, &monitor));
    trace state = {.random = 1};
    int events = 0;
    for (int i = 0; i < LENGTH; i++) {
        uint64_t time = UINT32_MAX + (uint64_t)40 * i;
        trace_next(&state, &config);
        if (i / 1500 == 1) state.prediction = config.max;
        ordeval_status status;
        if (options.pending) {
            ordeval_monitor_predict(monitor, time, state.prediction);
            status = ordeval_monitor_label(monitor, time - 80, state.truth, NULL);
        } else {
            status = ordeval_monitor_push(monitor, time, state.truth, state.prediction);
        }
        if (status != ORDEVAL_OK) printf("%d:%d ", i, (int)status);
        for (ordeval_event event; ordeval_monitor_poll(monitor, &event) == ORDEVAL_OK; events++) {
            printf("at %lu rule %d is %d", (unsigned long)(uint32_t)event.time, event.rule,
                   event.raised);
            print_bits(ORDEVAL_OK, &event.value);
        }
    }
    CHECK(events >= 2);
    for (uint32_t signal = ORDEVAL_SIGNAL_STUCK; signal <= ORDEVAL_SIGNAL_LOST; signal++) {
        double value;
        print_bits(ordeval_monitor_read(monitor, signal, &value), &value);
    }
    const ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_monitor_evaluator(monitor, &evaluator));
    print_measures(evaluator);
}

int main(void) {
    for (int index = 0; index < CONFIGS; index++) {
        score_and_save(index);
        score_in_batches(trace_config(index));
    }
    watch(trace_config(4), (ordeval_monitor_options){0});
    watch(trace_config(5), (ordeval_monitor_options){.pending = 8});
    watch(ordeval_config_ordinal(0, 6), (ordeval_monitor_options){.buckets = 4, .bucket_ticks = 5000});
    return 0;
}
