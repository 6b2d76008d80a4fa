/* Counts instructions under `qemu -icount`, where each one moves the clock on by the same time.
 * Another architecture needs its own version of these three functions. */
#ifndef COUNTER_H
#define COUNTER_H

#include <stdint.h>

#define SYSTICK ((volatile uint32_t *)0xE000E010)
enum { CONTROL, RELOAD, CURRENT, TICK_MASK = 0xFFFFFF };

static inline void clock_start(void) {
    SYSTICK[RELOAD] = TICK_MASK;
    SYSTICK[CURRENT] = 0;
    SYSTICK[CONTROL] = 5; /* Running, from the processor's clock, with no interrupt. */
}

/* Rises, and wraps at TICK_MASK. */
static inline uint32_t clock_ticks(void) {
    return ~SYSTICK[CURRENT];
}

/* Runs two instructions a turn. */
static inline void spin(uint32_t turns) {
    __asm__ volatile(".syntax unified\n 1: subs %0, #1\n bne 1b" : "+l"(turns) : : "cc");
}

#endif
