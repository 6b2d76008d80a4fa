/* Snapshots through the C ABI. */
#include <string.h>

#include "check.h"

#define FLAGS ORDEVAL_INTERVALS

static const ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 0, FLAGS);
static const ordeval_snapshot_tag tag = {7, 3, 41};
static uint64_t memory[2][ORDEVAL_SIZE_ORDINAL(0, 24, 0, 0, FLAGS) / 8];
static uint8_t bytes[ORDEVAL_SNAPSHOT_MAX_SIZE(25, 0, 0, FLAGS)];

static ordeval_evaluator *fed(int which, const ordeval_config *with, int samples) {
    ordeval_evaluator *evaluator;
    CHECK_OK(ordeval_init(memory[which], sizeof memory[which], with, &evaluator));
    for (int i = 0; i < samples; i++) {
        CHECK_OK(ordeval_push(evaluator, (float)(i % 25), (float)(i % 25) + 0.5f));
    }
    return evaluator;
}

static void round_trip_and_merge(void) {
    ordeval_evaluator *saved = fed(0, &config, 100), *loaded = fed(1, &config, 3);
    size_t needed = 0, length = 0;
    uint64_t count;
    CHECK_STATUS(ordeval_save(saved, NULL, 0, &needed), ORDEVAL_SHORT_BUFFER);
    CHECK_STATUS(ordeval_save(saved, bytes, needed - 1, &length), ORDEVAL_SHORT_BUFFER);
    CHECK(length == needed && bytes[0] == 0);
    CHECK_OK(ordeval_save(saved, bytes, sizeof bytes, &length));
    CHECK_OK(ordeval_snapshot_length(bytes, 12, &length));
    CHECK(length == needed);

    CHECK_OK(ordeval_load(loaded, bytes, length));
    CHECK(memcmp(memory[0], memory[1], sizeof memory[0]) == 0);
    CHECK_STATUS(ordeval_load(loaded, bytes, length - 1), ORDEVAL_SNAPSHOT_DAMAGED);
    CHECK_STATUS(ordeval_load(loaded, NULL, 0), ORDEVAL_SNAPSHOT_DAMAGED);
    CHECK(memcmp(memory[0], memory[1], sizeof memory[0]) == 0);
    CHECK_OK(ordeval_merge_snapshot(loaded, bytes, length));
    CHECK_OK(ordeval_count(loaded, &count));
    CHECK(count == 200);
}

static void sums_only_at_an_odd_address(void) {
    ordeval_evaluator *saved = fed(0, &config, 100);
    ordeval_config found;
    ordeval_snapshot_tag found_tag;
    size_t length;
    double mae;
    CHECK_OK(
        ordeval_save_as(saved, ORDEVAL_SNAPSHOT_FORM_SUMS_ONLY, &tag, bytes + 1, 244, &length));
    CHECK(length == ORDEVAL_SNAPSHOT_SUMS_SIZE);
    CHECK_OK(ordeval_snapshot_info(bytes + 1, length, &found, &found_tag));
    CHECK(found.levels == 25 && found.flags == ORDEVAL_NO_RANKS);
    CHECK(memcmp(&found_tag, &tag, sizeof tag) == 0);
    CHECK_STATUS(ordeval_load(saved, bytes + 1, length), ORDEVAL_SNAPSHOT_UNLIKE_CONFIG);
    ordeval_evaluator *loaded = fed(1, &found, 0);
    CHECK_OK(ordeval_load(loaded, bytes + 1, length));
    CHECK_OK(ordeval_mae(loaded, &mae));
    CHECK_NEAR(mae, 0.5, 0);
}

static void in_chunks(void) {
    ordeval_evaluator *saved = fed(0, &config, 100);
    ordeval_saver saver = {{0}};
    uint8_t chunk[20];
    size_t length, filled, offset = 0;
    CHECK_STATUS(ordeval_save_next(saved, &saver, chunk, 20, &filled), ORDEVAL_NOT_INITIALISED);
    CHECK_OK(
        ordeval_save_as(saved, ORDEVAL_SNAPSHOT_FORM_FULL, &tag, bytes, sizeof bytes, &length));
    CHECK_OK(ordeval_save_begin(saved, ORDEVAL_SNAPSHOT_FORM_FULL, &tag, &saver, &length));
    do {
        CHECK_OK(ordeval_save_next(saved, &saver, chunk, sizeof chunk, &filled));
        CHECK(memcmp(chunk, bytes + offset, filled) == 0);
        offset += filled;
    } while (filled != 0);
    CHECK(offset == length);

    CHECK_OK(ordeval_save_begin(saved, ORDEVAL_SNAPSHOT_FORM_FULL, NULL, &saver, &length));
    CHECK_STATUS(ordeval_save_next(saved, &saver, (uint8_t *)&saver, 8, &filled), ORDEVAL_OVERLAP);
    CHECK_OK(ordeval_push(saved, 1, 1));
    CHECK_STATUS(ordeval_save_next(saved, &saver, chunk, 20, &filled),
                 ORDEVAL_CHANGED_WHILE_SAVING);
}

static void bad_arguments(void) {
    ordeval_evaluator *evaluator = fed(0, &config, 1);
    uint8_t *inside = (uint8_t *)memory[0] + 8;
    ordeval_config found;
    size_t length;
    CHECK_STATUS(ordeval_save(NULL, bytes, sizeof bytes, &length), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_save(evaluator, NULL, 1000, &length), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_save(evaluator, bytes, sizeof bytes, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_save(evaluator, inside, 1000, &length), ORDEVAL_OVERLAP);
    CHECK_STATUS(ordeval_save_as(evaluator, 2, &tag, bytes, 999, &length),
                 ORDEVAL_INVALID_ARGUMENT);
    CHECK_STATUS(ordeval_save_begin(evaluator, 0, &tag, NULL, &length), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_load(evaluator, NULL, 200), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_load(evaluator, inside, 200), ORDEVAL_OVERLAP);
    CHECK_STATUS(ordeval_merge_snapshot(evaluator, inside, 200), ORDEVAL_OVERLAP);
    CHECK_STATUS(ordeval_snapshot_info(bytes, 200, &found, NULL), ORDEVAL_NULL_POINTER);
    CHECK_STATUS(ordeval_snapshot_length(bytes, 11, &length), ORDEVAL_SNAPSHOT_DAMAGED);
    CHECK(ordeval_snapshot_max_size(NULL) == 0);
}

static void size_macros_match_the_library(void) {
    static const uint32_t shapes[][2] = {{2, 0}, {25, 100}, {63, 0}, {4096, 4096}};
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        for (uint32_t options = 0; options < 32; options++) {
            const uint32_t levels = shapes[shape][0], finer = shapes[shape][1];
            const uint32_t window = options / 16 * 250, flags = options % 16;
            const ordeval_config any =
                ORDEVAL_CONFIG_CONTINUOUS(0, 1, levels, finer, window, flags);
            CHECK(ordeval_snapshot_max_size(&any) ==
                  ORDEVAL_SNAPSHOT_MAX_SIZE(levels, finer, window, flags));
            CHECK(ordeval_totals_size(&any) == ORDEVAL_TOTALS_SIZE(levels, finer, flags));
        }
    }
}

int main(void) {
    round_trip_and_merge();
    sums_only_at_an_odd_address();
    in_chunks();
    bad_arguments();
    size_macros_match_the_library();
    return 0;
}
