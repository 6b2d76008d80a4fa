/*
 * Keeps an evaluator in two flash slots, so that a power cut at any moment leaves either the last
 * state saved or the one being saved. Each save goes to the slot that does not hold the latest.
 */
#ifndef TWO_SLOT_H
#define TWO_SLOT_H

#include "ordeval.h"

/* Bytes programmed at a time. Make it a multiple of the flash's write unit. */
#define TWO_SLOT_CHUNK 32

typedef struct two_slot_flash {
    /* Where the two slots can be read. They must not share an erase page. */
    const uint8_t *slots[2];
    /* A multiple of TWO_SLOT_CHUNK. ORDEVAL_SNAPSHOT_MAX_SIZE, rounded up, is always enough. */
    size_t slot_size;
    /* Both return whether they succeeded. `program` writes TWO_SLOT_CHUNK bytes. */
    bool (*erase)(void *context, unsigned slot);
    bool (*program)(void *context, unsigned slot, size_t offset, const uint8_t *chunk);
    void *context;
} two_slot_flash;

typedef enum two_slot_result {
    TWO_SLOT_OK,
    /* Neither slot holds a snapshot that this release reads, as on the first boot. */
    TWO_SLOT_EMPTY,
    /* The latest snapshot has another config, or the evaluator is unusable or changed mid-save. */
    TWO_SLOT_REFUSED,
    /* The snapshot is longer than a slot. */
    TWO_SLOT_TOO_LONG,
    /* The flash reported a failure, or did not keep what was written. */
    TWO_SLOT_FLASH_FAILED
} two_slot_result;

/* Saves the evaluator under the next sequence number. A failure leaves the last save in place. */
two_slot_result two_slot_save(const two_slot_flash *flash, const ordeval_evaluator *evaluator,
                              uint64_t device, uint64_t model_version);

/* Loads the latest snapshot and gives its tag. A failure changes nothing. */
two_slot_result two_slot_load(const two_slot_flash *flash, ordeval_evaluator *evaluator,
                              ordeval_snapshot_tag *tag);

#endif
