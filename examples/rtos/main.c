/* A wearable under FreeRTOS. A timer's interrupt runs the model at 100 Hz, one task brings labels
 * half a second late, and another owns the monitors. A sensor fault raises an alarm, which a reboot
 * keeps. At the end the scoring task stalls, and the full inbox raises an alarm of its own. */
#include <stdlib.h>

#include "FreeRTOS.h"
#include "queue.h"
#include "task.h"

#include "session.h"

enum { CAPACITY = 64 };
static uint64_t inbox_memory[ORDEVAL_INBOX_SIZE(OUTPUTS, CAPACITY) / 8];
static ordeval_inbox *inbox;
static QueueHandle_t label_queue;

static void require(ordeval_status status) {
    if (status != ORDEVAL_OK) board_fail(ordeval_status_name(status));
}

static void on_timer_interrupt(void) {
    const uint32_t time = board_time();
    int8_t features[FEATURES];
    float affect[OUTPUTS];
    read_sensors(time, features);
    model_run(features, affect);
    ordeval_inbox_put(inbox, time, NULL, affect); /* NULL: the labels come later. */
}

static void print_alarm(int output, size_t rule, const char *change, uint64_t time) {
    char name[ORDEVAL_RULE_NAME_SIZE];
    require(ordeval_monitor_rule_name(monitors[output], rule, name, sizeof name));
    printf("alarm %s: %s %s, at %lu\n", change, output_names[output], name, (unsigned long)time);
}

/* `labels` may be NULL. Bad samples and lost frames raise alarms, so no status needs handling. */
static void score(const label_frame *labels) {
    const uint32_t now = board_time();
    ordeval_drained drained = {0};
    ordeval_inbox_drain_monitors(inbox, monitors, OUTPUTS, CAPACITY, &drained);
    for (int i = 0; i < OUTPUTS; i++) {
        if (drained.frames == 0) ordeval_monitor_tick(monitors[i], now);
        if (labels) ordeval_monitor_label(monitors[i], labels->time, labels->values[i], NULL);
        ordeval_event event;
        while (ordeval_monitor_poll(monitors[i], &event) == ORDEVAL_OK) {
            print_alarm(i, event.rule, event.raised ? "raised" : "cleared", event.time);
        }
    }
}

/* Each monitor has two slots, and a save goes to the one that does not hold its latest. */
enum { SLOT_SIZE = ORDEVAL_MONITOR_SAVED_MAX_SIZE(ORDEVAL_SNAPSHOT_MAX_SIZE(16, 0, WINDOW, 0), 0, PENDING, 0) };

static uint8_t *slot(int output, uint64_t sequence) {
    return BOARD_STORAGE + (2 * output + sequence % 2) * SLOT_SIZE;
}

/* The sequence number of the latest sound save, and its length. Zero if there is none. */
static uint64_t latest_save(int output, size_t *length) {
    uint64_t latest = 0;
    for (int i = 0; i < 2; i++) {
        ordeval_snapshot_tag tag;
        size_t own_length;
        if (ordeval_monitor_saved_info(slot(output, i), SLOT_SIZE, &own_length, &tag) == ORDEVAL_OK &&
            tag.sequence > latest) {
            latest = tag.sequence, *length = own_length;
        }
    }
    return latest;
}

static void save(int output) {
    size_t length;
    const ordeval_snapshot_tag tag = {.sequence = latest_save(output, &length) + 1};
    uint8_t *place = slot(output, tag.sequence), page[64];
    ordeval_monitor_saver saver;
    require(ordeval_monitor_save_begin(monitors[output], &tag, &saver, &length));
    do {
        require(ordeval_monitor_save_next(monitors[output], &saver, page, sizeof page, &length));
        memcpy(place, page, length); /* Your flash driver goes here. */
        place += length;
    } while (length != 0);
}

static void load(int output, uint32_t now) {
    size_t length;
    uint32_t raised;
    const uint64_t sequence = latest_save(output, &length);
    if (sequence == 0) return;
    const ordeval_status status = ordeval_monitor_load(monitors[output], now, slot(output, sequence), length);
    /* A refusal, as after an update that changes the config, must not stop every boot. */
    if (status != ORDEVAL_OK) printf("%s starts afresh: %s\n", output_names[output], ordeval_status_name(status));
    require(ordeval_monitor_raised(monitors[output], &raised));
    for (size_t rule = 0; rule < ORDEVAL_MAX_RULES; rule++) {
        if (raised >> rule & 1) print_alarm(output, rule, "kept", now);
    }
}

static void print_health(void) {
    uint64_t lost;
    require(ordeval_inbox_lost(inbox, &lost));
    printf("frames lost: %lu\nlongest interrupt: %lu us\nspare stack: %lu bytes\n", (unsigned long)lost,
           (unsigned long)board_longest_interrupt_microseconds(),
           (unsigned long)(uxTaskGetStackHighWaterMark(NULL) * sizeof(StackType_t)));
}

static ordeval_monitor_counters progress(void) {
    ordeval_monitor_counters counters;
    require(ordeval_monitor_get_counters(monitors[0], &counters));
    return counters;
}

/* The recording carries on from the last frame that was saved, so the host can score the same ones.
 * A real device would miss the frames between its last save and its next start. */
static void reboot(void) {
    print_health();
    board_reboot((uint32_t)progress().predictions);
}

static void stall_and_end(void) {
    puts("stalling for a second");
    vTaskDelay(pdMS_TO_TICKS(1000));
    score(NULL);
    print_health();
    fflush(stdout);
    _Exit(EXIT_SUCCESS);
}

static void scoring_task(void *unused) {
    (void)unused;
    for (;;) {
        label_frame labels;
        const bool has_labels = xQueueReceive(label_queue, &labels, pdMS_TO_TICKS(100));
        score(has_labels ? &labels : NULL);

        if (!has_labels || (labels.time + 1) % REPORT_EVERY != 0) continue;
        print_scores();
        for (int i = 0; i < OUTPUTS; i++) save(i);
        if (labels.time + 1 == REBOOT_TIME) reboot();
        if (labels.time + 1 == END_TIME) stall_and_end();
    }
}

/* Stands in for a radio that brings the wearer's ratings. */
static void label_task(void *first) {
    for (uint32_t time = (uint32_t)first;; time++) {
        while (board_time() < time + LABEL_DELAY) vTaskDelay(1);
        const label_frame labels = read_labels(time);
        xQueueSend(label_queue, &labels, portMAX_DELAY);
    }
}

int main(void) {
    static StackType_t scoring_stack[1024], label_stack[128];
    static StaticTask_t tasks[2];
    static StaticQueue_t queue;
    static label_frame queued[8];

    puts("boot");
    if (!start_model_and_monitors()) board_fail("the model or a monitor cannot start");
    require(ordeval_inbox_init(inbox_memory, sizeof inbox_memory, OUTPUTS, CAPACITY, &inbox));
    for (int i = 0; i < OUTPUTS; i++) load(i, board_time());

    void *first_label = (void *)(uint32_t)progress().scored;
    label_queue = xQueueCreateStatic(8, sizeof *queued, (uint8_t *)queued, &queue);
    xTaskCreateStatic(scoring_task, "scoring", 1024, NULL, 1, scoring_stack, &tasks[0]);
    xTaskCreateStatic(label_task, "labels", 128, first_label, 2, label_stack, &tasks[1]);
    board_start(on_timer_interrupt);
    vTaskStartScheduler();
    return 1;
}
