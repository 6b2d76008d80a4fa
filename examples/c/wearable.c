/*
 * A wearable's arousal model, watched for 40 simulated minutes. Labels come two seconds late, and
 * some never. The model freezes for a while, the battery dies, and after the reboot the model
 * turns to NaN and then mirrors its output. The lifetime scores survive in flash.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "demo.h"
#include "two_slot.h"

/* Milliseconds. The model runs at 25 Hz. */
enum { PERIOD = 40, SECOND = 1000, MINUTE = 60 * SECOND };
/* A label is stamped LAG after the moment that it describes, and arrives DELAY samples after it. */
enum { LAG = 1200, DELAY = 50 };
/* The monitor scores the last 70 to 80 seconds. */
enum { BUCKETS = 8, BUCKET_TICKS = 10 * SECOND };
enum { PENDING = 64, SLOT_SIZE = 1024, DEVICE = 7, MODEL_VERSION = 1 };

static const ordeval_config recent_config =
    ORDEVAL_CONFIG_ORDINAL(TRACE_MIN, TRACE_MAX, 0, 0, ORDEVAL_NO_RANKS);
static const ordeval_config lifetime_config = ORDEVAL_CONFIG_ORDINAL(TRACE_MIN, TRACE_MAX, 0, 0, 0);
static const ordeval_monitor_options options = {
    .buckets = BUCKETS, .bucket_ticks = BUCKET_TICKS, .pending = PENDING, .lag = LAG, .tolerance = 15};

#define RECENT_SIZE ORDEVAL_SIZE_ORDINAL(TRACE_MIN, TRACE_MAX, 0, 0, ORDEVAL_NO_RANKS)

/* What a reboot loses. */
static struct {
    uint64_t monitor_memory[ORDEVAL_MONITOR_SIZE(RECENT_SIZE, BUCKETS, PENDING, 0) / 8];
    uint64_t lifetime_memory[ORDEVAL_SIZE_ORDINAL(TRACE_MIN, TRACE_MAX, 0, 0, 0) / 8];
    ordeval_monitor *monitor;
    ordeval_evaluator *lifetime;
} ram;

/* Stands in for two pages of flash. */
static uint8_t pages[2][SLOT_SIZE];

static bool erase(void *context, unsigned slot) {
    (void)context;
    memset(pages[slot], 0xFF, SLOT_SIZE);
    return true;
}

static bool program(void *context, unsigned slot, size_t offset, const uint8_t *chunk) {
    (void)context;
    memcpy(pages[slot] + offset, chunk, TWO_SLOT_CHUNK);
    return true;
}

static const two_slot_flash flash = {{pages[0], pages[1]}, SLOT_SIZE, erase, program, NULL};

static void require(bool succeeded, const char *what) {
    if (succeeded) return;
    fprintf(stderr, "wearable: cannot %s\n", what);
    exit(EXIT_FAILURE);
}

static void boot(void) {
    ordeval_snapshot_tag tag;
    memset(&ram, 0, sizeof ram);
    require(ordeval_monitor_init(ram.monitor_memory, sizeof ram.monitor_memory, &recent_config,
                                 &options, &ram.monitor) == ORDEVAL_OK &&
                ordeval_init(ram.lifetime_memory, sizeof ram.lifetime_memory, &lifetime_config,
                             &ram.lifetime) == ORDEVAL_OK,
            "start");
    two_slot_result found = two_slot_load(&flash, ram.lifetime, &tag);
    require(found == TWO_SLOT_OK || found == TWO_SLOT_EMPTY, "read the flash");
    printf("boot: ");
    if (found == TWO_SLOT_OK) print_scores(ram.lifetime, 3);
    else puts("nothing saved yet");
}

static void on_label(uint64_t stamp, float truth) {
    float prediction;
    ordeval_status status = ordeval_monitor_label(ram.monitor, stamp, truth, &prediction);
    if (status == ORDEVAL_OK || status == ORDEVAL_WILD_PREDICTION) {
        ordeval_push(ram.lifetime, truth, prediction);
    }
}

static void report_events(void) {
    ordeval_event event;
    while (ordeval_monitor_poll(ram.monitor, &event) == ORDEVAL_OK) {
        printf("%2u:%02u %s %s (%.4g)\n", (unsigned)(event.time / MINUTE),
               (unsigned)(event.time % MINUTE / SECOND), event.raised ? "raised " : "cleared",
               ordeval_subject_name(event.subject), event.value);
    }
}

typedef enum { HEALTHY, FROZEN, NOT_A_NUMBER, MIRRORED } health;

/* Runs from a boot until the power fails, with the model's health given for each minute. */
static void live(trace *wearer, const health *minutes, unsigned count) {
    float truths[DELAY] = {0}, output = 0;
    boot();
    for (uint32_t sample = 0; sample < count * (MINUTE / PERIOD); sample++) {
        const uint64_t now = (uint64_t)sample * PERIOD;
        const health state = minutes[now / MINUTE];
        const float late_truth = truths[sample % DELAY];
        float healthy;
        trace_next(wearer, &truths[sample % DELAY], &healthy);
        if (state != FROZEN) {
            output = state == NOT_A_NUMBER ? NAN : state == MIRRORED ? -healthy : healthy;
        }
        ordeval_monitor_predict(ram.monitor, now, output);

        /* The radio loses one label in 100, and the labeller's clock is up to 9 ms fast. */
        if (sample >= DELAY && sample % 100 != 0) {
            on_label(now - DELAY * PERIOD + LAG + sample % 10, late_truth);
        }
        report_events();
        if ((now + PERIOD) % (5 * MINUTE) == 0) {
            require(two_slot_save(&flash, ram.lifetime, DEVICE, MODEL_VERSION) == TWO_SLOT_OK,
                    "write the flash");
        }
    }
    ordeval_monitor_counters counters;
    require(ordeval_monitor_get_counters(ram.monitor, &counters) == ORDEVAL_OK, "count");
    printf("power off: %lu predictions, %lu scored, %lu never labelled\n",
           (unsigned long)counters.predictions, (unsigned long)counters.scored,
           (unsigned long)counters.expired_predictions);
}

int main(void) {
    static const health before[22] = {[10] = FROZEN, [11] = FROZEN};
    static const health after[18] = {[4] = NOT_A_NUMBER, [10] = MIRRORED, [11] = MIRRORED};
    trace wearer = {.random = 1};
    live(&wearer, before, 22);
    live(&wearer, after, 18);
    return 0;
}
