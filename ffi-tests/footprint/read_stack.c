/* Prints the bytes of stack that each kind of read takes, by painting the stack beneath it. */
#include <stdio.h>

#include "ordeval.h"

enum { WORDS = 512, LEVELS = 12, CELLS = LEVELS * LEVELS };
static const uint32_t PAINT = 0xA5C3E187;

static uint64_t memory[256], cells[CELLS];
static double weights[CELLS], value;
static ordeval_report report;
static ordeval_chance chance;
static ordeval_groups groups;
static ordeval_moments moments;

#define MEASURE(call) \
    do { \
        volatile uint32_t *top; \
        __asm__ volatile("mov %0, sp" : "=r"(top)); \
        for (int word = 1; word <= WORDS; word++) top[-word] = PAINT; \
        ordeval_status status = call; \
        int used = WORDS; \
        while (top[-used] == PAINT) used--; \
        if (status != ORDEVAL_OK && status != ORDEVAL_CONSTANT_PREDICTION) return 1; \
        printf("%d %s\n", 4 * used, #call); \
    } while (0)

static int measure_reads(ordeval_config config) {
    ordeval_evaluator *evaluator;
    if (ordeval_init(memory, sizeof memory, &config, &evaluator) != ORDEVAL_OK) return 1;
    for (int index = 0; index < 100; index++) {
        float truth = (float)(index * 7 % LEVELS), prediction = truth + 0.3f * (float)(index % 11);
        ordeval_push(evaluator, truth, prediction);
        ordeval_moments_push(&moments, truth, prediction);
    }
    for (uint32_t measure = 0; measure < ORDEVAL_MEASURES; measure++) {
        MEASURE(ordeval_get_measure(evaluator, measure, &value));
        MEASURE(ordeval_get_chance(evaluator, measure, &chance));
    }
    MEASURE(ordeval_get_report(evaluator, &report));
    MEASURE(ordeval_spearman(evaluator, &value));
    MEASURE(ordeval_kendall_tau_c(evaluator, &value));
    MEASURE(ordeval_kappa_quadratic(evaluator, &value));
    MEASURE(ordeval_kappa_weighted(evaluator, weights, CELLS, &value));
    MEASURE(ordeval_confusion(evaluator, cells, CELLS));
    MEASURE(ordeval_band_chance(evaluator, NULL, ORDEVAL_MEASURE_BAND_KAPPA_QUADRATIC, &chance));
    MEASURE(ordeval_groups_add(&groups, evaluator));
    MEASURE(ordeval_groups_add_moments(&groups, &moments));
    MEASURE(ordeval_groups_pooled(&groups, ORDEVAL_MEASURE_PEARSON, &value));
    return 0;
}

int main(void) {
    for (int cell = 0; cell < CELLS; cell++) weights[cell] = cell % (LEVELS + 1);
    ordeval_config whole = ordeval_config_ordinal(0, LEVELS - 1);
    ordeval_config_set_bands(&whole, (float[]){0, 4, 8}, 3);
    ordeval_config window = whole;
    window.window = 64;
    return measure_reads(whole) || measure_reads(window);
}
