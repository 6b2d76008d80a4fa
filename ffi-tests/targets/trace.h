/* A generated trace, the evaluators that it goes through, and the printing of their every bit. */
#ifndef TRACE_H
#define TRACE_H

#include <string.h>

#include "check.h"

typedef struct {
    uint32_t random, samples;
    int32_t mood, error; /* In 4,096ths of the scale. */
    float truth, prediction;
} trace;

static inline int32_t below(trace *state, int32_t limit) {
    state->random = state->random * 1664525u + 1013904223u;
    return (int32_t)(state->random >> 8) % limit;
}

/* Each float operation here is exact, so every processor makes the same trace. */
static inline void trace_next(trace *state, const ordeval_config *config) {
    static const float oddities[] = {NAN, INFINITY, -INFINITY, 1e30f, -3e9f, -0.0f, 1e-42f, 0.3f};
    state->mood = abs(state->mood + below(state, 801) - 400);
    if (state->mood > 4096) state->mood = 8192 - state->mood;
    state->error += below(state, 301) - 150 - state->error / 8;
    float low = config->min, span = config->max - low;
    state->truth = low + (config->kind == ORDEVAL_ORDINAL
                              ? (float)((state->mood * (int32_t)span + 2048) / 4096)
                              : span * (float)state->mood / 4096);
    if (config->output_high != 0) low = config->output_low, span = config->output_high - low;
    state->prediction = low + span * (float)(state->mood + state->error) / 4096;
    /* On the smallest scales the model turns timid, so that bins are joined and then halved. */
    if (config->levels <= 5 && ++state->samples > 300) {
        state->prediction = low + span * (float)(100000 + state->mood + state->error) / 262144;
    }
    if (below(state, 50) == 0) state->prediction = oddities[below(state, 8)];
    if (below(state, 100) == 0) state->truth = oddities[below(state, 8)];
}

enum { CONFIGS = 10 };

static inline ordeval_config trace_config(int index) {
    static const ordeval_config configs[CONFIGS] = {
        ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 0, ORDEVAL_INTERVALS),
        ORDEVAL_CONFIG_CONTINUOUS(-1, 1, 16, 32, 0, 0),
        ORDEVAL_CONFIG_ORDINAL(-4, 4, 0, 0, ORDEVAL_INDEPENDENT),
        ORDEVAL_CONFIG_CONTINUOUS(1000, 1002, 8, 0, 0, ORDEVAL_NO_RANKS),
        ORDEVAL_CONFIG_CONTINUOUS(-1, 1, 8, 0, 100, 0),
        ORDEVAL_CONFIG_ORDINAL(0, 8, 0, 75, 0),
        ORDEVAL_CONFIG_ORDINAL(0, 8, 27, 100, ORDEVAL_WINDOW_TABLE),
        ORDEVAL_CONFIG_ORDINAL(0, 4, 0, 0, 0),
        ORDEVAL_CONFIG_CONTINUOUS(-1, 1, 4, 0, 0, 0),
        ORDEVAL_CONFIG_ORDINAL(0, 8, 20, 0, ORDEVAL_FIXED_BINS),
    };
    ordeval_config config = configs[index];
    if (index == 0) CHECK_OK(ordeval_config_set_bands(&config, (float[]){0, 5, 10, 15, 20}, 5));
    if (index == 2) config.output_low = -128, config.output_high = 127;
    return config;
}

/* Ends a line with a status and, if it is a success, the bits of a value. */
static inline void print_bits(ordeval_status status, const double *value) {
    uint64_t bits = 0;
    if (status == ORDEVAL_OK) memcpy(&bits, value, sizeof bits);
    printf(" %d %08lx%08lx\n", (int)status, (unsigned long)(bits >> 32),
           (unsigned long)(uint32_t)bits);
}

static inline void print_measures(const ordeval_evaluator *evaluator) {
    double low, high;
    for (uint32_t measure = 0; measure < ORDEVAL_MEASURES; measure++) {
        double value;
        ordeval_chance chance;
        printf("%s", ordeval_measure_key(measure));
        print_bits(ordeval_get_measure(evaluator, measure, &value), &value);
        print_bits(ordeval_get_chance(evaluator, measure, &chance), &chance.score);
        ordeval_status status = ordeval_interval(evaluator, measure, 0.95, &low, &high);
        print_bits(status, &low);
        print_bits(status, &high);
    }
    ordeval_status status = ordeval_kendall_bounds(evaluator, &low, &high);
    print_bits(status, &low);
    print_bits(status, &high);
}

static inline void push_trace(ordeval_evaluator *evaluator, uint32_t seed, int length) {
    ordeval_config config;
    CHECK_OK(ordeval_get_config(evaluator, &config));
    trace state = {.random = seed};
    for (int i = 0; i < length; i++) {
        trace_next(&state, &config);
        ordeval_status status = ordeval_push(evaluator, state.truth, state.prediction);
        if (status != ORDEVAL_OK) printf("%d:%d ", i, (int)status);
    }
}

/* The file of a config's snapshot, in the working directory. */
static inline FILE *open_snapshot(int index, const char *mode) {
    char name[] = "0.snapshot";
    name[0] = (char)('0' + index);
    FILE *file = fopen(name, mode);
    CHECK(file);
    return file;
}

#endif
