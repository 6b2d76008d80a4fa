/*
 * Saves an evaluator to simulated NOR flash, with the power cut at each byte of the erase and of
 * the write in turn. After every cut it reboots, and must find the old state or the new.
 *
 *     cc two_slot_power_cut.c two_slot.c -lordeval
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "two_slot.h"

enum { DEVICE = 7, MODEL_VERSION = 3, SAVES = 4, SAMPLES_PER_SAVE = 40, SLOT_SIZE = 2048 };

static const ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 0, 0);

typedef struct state {
    uint64_t memory[ORDEVAL_SIZE_ORDINAL(0, 24, 0, 0, 0) / 8];
} state;

typedef struct chip {
    uint8_t slots[2][SLOT_SIZE];
    /* The bytes that will change before the power goes. The next is left half changed. */
    size_t power_left;
} chip;

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(EXIT_FAILURE);
}

static bool change_byte(chip *flash, uint8_t *byte, uint8_t value) {
    if (flash->power_left == 0) {
        *byte = (uint8_t)((*byte & 0x55) | (value & 0xAA));
        return false;
    }
    flash->power_left--;
    *byte = value;
    return true;
}

/* From the end backwards, so that an old snapshot's head outlives its body. */
static bool erase(void *context, unsigned slot) {
    chip *flash = context;
    for (size_t at = SLOT_SIZE; at-- > 0;) {
        if (!change_byte(flash, &flash->slots[slot][at], 0xFF)) return false;
    }
    return true;
}

/* Programming can only clear bits. */
static bool program(void *context, unsigned slot, size_t offset, const uint8_t *chunk) {
    chip *flash = context;
    for (size_t at = 0; at < TWO_SLOT_CHUNK; at++) {
        uint8_t *byte = &flash->slots[slot][offset + at];
        if (!change_byte(flash, byte, *byte & chunk[at])) return false;
    }
    return true;
}

static two_slot_flash driver(chip *flash) {
    return (two_slot_flash){{flash->slots[0], flash->slots[1]}, SLOT_SIZE, erase, program, flash};
}

static ordeval_evaluator *start_empty(state *into) {
    ordeval_evaluator *evaluator;
    require(ordeval_init(into->memory, sizeof into->memory, &config, &evaluator) == ORDEVAL_OK,
            "set up an evaluator");
    return evaluator;
}

static bool save(chip *flash, const ordeval_evaluator *evaluator, size_t power) {
    const two_slot_flash slots = driver(flash);
    flash->power_left = power;
    return two_slot_save(&slots, evaluator, DEVICE, MODEL_VERSION) == TWO_SLOT_OK;
}

static bool reboots_into(chip *flash, const state *expected) {
    static state booted;
    const two_slot_flash slots = driver(flash);
    ordeval_snapshot_tag tag;
    const two_slot_result result = two_slot_load(&slots, start_empty(&booted), &tag);
    require(result == TWO_SLOT_OK || result == TWO_SLOT_EMPTY, "load what was saved");
    return memcmp(&booted, expected, sizeof booted) == 0;
}

int main(void) {
    static chip flash, trial;
    static state live, old;
    ordeval_evaluator *evaluator = start_empty(&live);
    unsigned long gave_old = 0, gave_new = 0;
    memset(flash.slots, 0xFF, sizeof flash.slots);

    for (unsigned round = 0; round < SAVES; round++) {
        old = live;
        for (unsigned sample = 0; sample < SAMPLES_PER_SAVE; sample++) {
            const float truth = (float)((sample * 7 + round) % 25);
            const float prediction = truth + 0.7f * (float)(sample % 5) - 1.4f;
            require(ordeval_push(evaluator, truth, prediction) == ORDEVAL_OK, "push a sample");
        }
        for (size_t power = 0; trial = flash, !save(&trial, evaluator, power); power++) {
            require(power < 2 * SLOT_SIZE, "finish a save that has power");
            if (reboots_into(&trial, &old)) {
                gave_old++;
            } else {
                require(reboots_into(&trial, &live), "find the old state or the new");
                gave_new++;
            }
            require(save(&trial, evaluator, SIZE_MAX) && reboots_into(&trial, &live),
                    "save again after a cut");
        }
        flash = trial;
        require(reboots_into(&flash, &live), "find the new state after a whole save");
    }
    printf("%lu power cuts: %lu left the old state, %lu the new\n", gave_old + gave_new, gave_old,
           gave_new);
    return EXIT_SUCCESS;
}
