/* Counts calls that may outlast SysTick's 24 bits. It needs an MPS2 board, which has a longer timer
 * on the same clock. */
#ifndef LONG_COUNTER_H
#define LONG_COUNTER_H

#include "counter.h"

#define TIMER ((volatile uint32_t *)0x40000000)
enum { TIMER_CONTROL, TIMER_VALUE, TIMER_RELOAD, TIMER_WRAPPED };

#define COUNT_LONG(costs, call) \
    do { \
        TIMER[TIMER_RELOAD] = TIMER[TIMER_VALUE] = UINT32_MAX; \
        TIMER[TIMER_CONTROL] = 9; /* Running, and noting a wrap, which no handler is enabled for. */ \
        ordeval_status status = call; \
        uint64_t ticks = ~TIMER[TIMER_VALUE]; \
        CHECK(!TIMER[TIMER_WRAPPED]); \
        CHECK_OK(status); \
        tally_add(&costs, (uint32_t)(ticks * 2 * CALIBRATION_TURNS / calibration_ticks)); \
    } while (0)

#endif
