#include "two_slot.h"

#include <string.h>

typedef struct slot_content {
    unsigned slot;
    /* Zero if the slot holds no sound snapshot. */
    size_t length;
    ordeval_snapshot_tag tag;
} slot_content;

static slot_content inspect(const two_slot_flash *flash, unsigned slot) {
    const uint8_t *bytes = flash->slots[slot];
    slot_content content = {slot, 0, {0, 0, 0}};
    ordeval_config config;
    size_t length;
    if (ordeval_snapshot_length(bytes, flash->slot_size, &length) == ORDEVAL_OK &&
        length <= flash->slot_size &&
        ordeval_snapshot_info(bytes, length, &config, &content.tag) == ORDEVAL_OK) {
        content.length = length;
    }
    return content;
}

/* Sequences start at 1, so an empty slot never wins over a sound one. */
static slot_content latest(const two_slot_flash *flash) {
    slot_content first = inspect(flash, 0), second = inspect(flash, 1);
    return first.tag.sequence > second.tag.sequence ? first : second;
}

two_slot_result two_slot_save(const two_slot_flash *flash, const ordeval_evaluator *evaluator,
                              uint64_t device, uint64_t model_version) {
    const slot_content kept = latest(flash);
    const unsigned spare = 1 - kept.slot;
    const ordeval_snapshot_tag tag = {device, model_version, kept.tag.sequence + 1};
    ordeval_saver saver;
    size_t length, filled;
    if (ordeval_save_begin(evaluator, ORDEVAL_SNAPSHOT_FORM_FULL, &tag, &saver, &length) !=
        ORDEVAL_OK) {
        return TWO_SLOT_REFUSED;
    }
    if (length > flash->slot_size) return TWO_SLOT_TOO_LONG;
    if (!flash->erase(flash->context, spare)) return TWO_SLOT_FLASH_FAILED;

    /* The CRC comes last, so the slot counts only once every byte is in it. */
    for (size_t offset = 0; offset < length; offset += TWO_SLOT_CHUNK) {
        uint8_t chunk[TWO_SLOT_CHUNK];
        memset(chunk, 0xFF, sizeof chunk);
        if (ordeval_save_next(evaluator, &saver, chunk, sizeof chunk, &filled) != ORDEVAL_OK) {
            return TWO_SLOT_REFUSED;
        }
        if (!flash->program(flash->context, spare, offset, chunk)) return TWO_SLOT_FLASH_FAILED;
    }
    return inspect(flash, spare).tag.sequence == tag.sequence ? TWO_SLOT_OK : TWO_SLOT_FLASH_FAILED;
}

two_slot_result two_slot_load(const two_slot_flash *flash, ordeval_evaluator *evaluator,
                              ordeval_snapshot_tag *tag) {
    const slot_content found = latest(flash);
    if (found.length == 0) return TWO_SLOT_EMPTY;
    if (ordeval_load(evaluator, flash->slots[found.slot], found.length) != ORDEVAL_OK) {
        return TWO_SLOT_REFUSED;
    }
    *tag = found.tag;
    return TWO_SLOT_OK;
}
