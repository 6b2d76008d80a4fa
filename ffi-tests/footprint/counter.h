/* Counts instructions under `qemu -icount`, where each one moves the clock on by the same time. */
#ifndef COUNTER_H
#define COUNTER_H

#include <stdarg.h>

#include "check.h"

#ifdef __riscv
static const uint32_t TICK_MASK = UINT32_MAX;

static inline void clock_start(void) {}

static inline uint32_t clock_ticks(void) {
    uint32_t ticks;
    __asm__ volatile(".option push\n .option arch, +zicsr\n rdinstret %0\n .option pop"
                     : "=r"(ticks)::"memory");
    return ticks;
}

/* Runs two instructions a turn. */
static inline void spin(uint32_t turns) {
    __asm__ volatile("1: addi %0, %0, -1\n bnez %0, 1b" : "+r"(turns));
}

static inline bool clock_wrapped(uint32_t ticks) {
    return ticks >> 31;
}
#else
#define SYSTICK ((volatile uint32_t *)0xE000E010)
enum { CONTROL, RELOAD, CURRENT, TICK_MASK = 0xFFFFFF };

/* Runs two instructions a turn. */
static inline void spin(uint32_t turns) {
    __asm__ volatile(".syntax unified\n 1: subs %0, #1\n bne 1b" : "+l"(turns) : : "cc");
}

static inline void clock_start(void) {
    SYSTICK[RELOAD] = TICK_MASK;
    SYSTICK[CURRENT] = 0;
    SYSTICK[CONTROL] = 5; /* Running, from the processor's clock, with no interrupt. */
    spin(10);             /* The timer takes a tick to load. */
}

/* Rises, and wraps at TICK_MASK. */
static inline uint32_t clock_ticks(void) {
    return ~SYSTICK[CURRENT];
}

static inline bool clock_wrapped(uint32_t ticks) {
    (void)ticks;
    return SYSTICK[CONTROL] >> 16 & 1;
}
#endif

enum { CALIBRATION_TURNS = 10000 };

/* Calls through these types differ only in pointer and return types, which no ABI here tells apart. */
typedef void (*any_function)(void);

static uint32_t calibration_ticks;

/* Defines a function that counts a call, its return and all between, given any function of these
 * parameters. It takes off the ticks of a call to an empty function. */
#define DEFINE_COUNTER(name, PARAMETERS, ARGUMENTS) \
    __attribute__((noipa)) static uint32_t name##_ticks(any_function call, LIST PARAMETERS) { \
        uint32_t start = clock_ticks(); \
        ((void(*) PARAMETERS)call) ARGUMENTS; \
        return (clock_ticks() - start) & TICK_MASK; \
    } \
    static inline uint32_t name(any_function call, LIST PARAMETERS) { \
        uint32_t overhead = name##_ticks(empty, LIST ARGUMENTS); \
        return 2 + to_instructions(name##_ticks(call, LIST ARGUMENTS) - overhead); \
    }
#define LIST(...) __VA_ARGS__

static void empty(void) {}

static inline uint32_t to_instructions(int32_t ticks) {
    return (uint32_t)(((int64_t)ticks * 2 * CALIBRATION_TURNS + calibration_ticks / 2) /
                      calibration_ticks);
}

DEFINE_COUNTER(count_floats, (void *state, float truth, float prediction), (state, truth, prediction))

static void spin_for(void *turns) {
    spin(*(uint32_t *)turns);
}

static void ten_nops(void) {
    __asm__ volatile(".rept 10\n nop\n .endr");
}

static inline void calibrate(void) {
    uint32_t few = 1, many = few + CALIBRATION_TURNS;
    clock_start();
    uint32_t ticks = count_floats_ticks((any_function)spin_for, &many, 0, 0) -
                     count_floats_ticks((any_function)spin_for, &few, 0, 0);
    /* On a clock of whole megahertz, this takes away only the jitter of a tick or two. */
    calibration_ticks = (ticks + 8) / 16 * 16;
    for (int i = 0; i < 100; i++) CHECK(count_floats(ten_nops, NULL, 0, 0) == 12);
}

typedef struct {
    uint32_t calls, worst;
    uint32_t per; /* The samples in each call, if figures are to be for one of them. */
    uint64_t total;
} tally;

static inline void tally_add(tally *costs, uint32_t instructions) {
    if (costs->per) instructions = (instructions + costs->per - 1) / costs->per;
    costs->calls++;
    costs->total += instructions;
    if (instructions > costs->worst) costs->worst = instructions;
}

/* Counts statements, whose own few instructions to set up a call are included. */
#define COUNT(costs, ...) \
    do { \
        clock_start(); \
        uint32_t start = clock_ticks(); \
        __VA_ARGS__; \
        uint32_t ticks = (clock_ticks() - start) & TICK_MASK; \
        CHECK(!clock_wrapped(ticks)); \
        tally_add(&costs, to_instructions(ticks)); \
    } while (0)

#define COUNT_OK(costs, call) \
    do { \
        ordeval_status status; \
        COUNT(costs, status = call); \
        CHECK_OK(status); \
    } while (0)

/* Ends a line with the mean, rounded up, and the worst. */
static inline void tally_print(const tally *costs) {
    printf("|%lu|%lu\n", (unsigned long)((costs->total + costs->calls - 1) / costs->calls),
           (unsigned long)costs->worst);
}

/* Prints a line for ordeval and, if there is one, for plain C. */
static inline void print_beside(const tally *ours, const tally *plain, const char *format, ...) {
    char work[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(work, sizeof work, format, arguments);
    va_end(arguments);
    printf("%s|ordeval", work), tally_print(ours);
    if (plain) printf("%s|C", work), tally_print(plain);
}

#endif
