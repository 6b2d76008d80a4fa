/* Loads a snapshot and a monitor from Python, gives both some samples, and saves them again. */
#include "check.h"

static uint64_t evaluator_memory[1000], monitor_memory[1000];
static uint8_t bytes[12000];

static size_t read_file(const char *name) {
    FILE *file = fopen(name, "rb");
    CHECK(file);
    size_t length = fread(bytes, 1, sizeof bytes, file);
    CHECK(length < sizeof bytes && fclose(file) == 0);
    return length;
}

static void write_file(const char *name, size_t length) {
    FILE *file = fopen(name, "wb");
    CHECK(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

int main(void) {
    ordeval_config config = ordeval_config_phq8();
    ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_init(evaluator_memory, sizeof evaluator_memory, &config, &evaluator));
    CHECK_OK(ordeval_load(evaluator, bytes, read_file("python.snapshot")));

    config.window = 250, config.flags = ORDEVAL_NO_RANKS;
    ordeval_monitor *monitor;
    CHECK_OK(ordeval_monitor_init(monitor_memory, sizeof monitor_memory, &config, NULL, &monitor));
    CHECK_OK(ordeval_monitor_load(monitor, 0, bytes, read_file("python.monitor")));

    FILE *samples = fopen("python.samples", "rb");
    CHECK(samples);
    float sample[2];
    for (uint64_t time = 1; fread(sample, sizeof sample, 1, samples) == 1; time++) {
        CHECK_OK(ordeval_push(evaluator, sample[0], sample[1]));
        CHECK_OK(ordeval_monitor_push(monitor, time, sample[0], sample[1]));
        for (ordeval_event event; ordeval_monitor_poll(monitor, &event) == ORDEVAL_OK;) {
            printf("%d %s %d\n", (int)event.time, ordeval_subject_name(event.subject), event.raised);
        }
    }

    size_t length;
    CHECK_OK(ordeval_save(evaluator, bytes, sizeof bytes, &length));
    write_file("device.snapshot", length);
    CHECK_OK(ordeval_monitor_save(monitor, bytes, sizeof bytes, &length));
    write_file("device.monitor", length);
    return 0;
}
