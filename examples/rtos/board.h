/* What the application needs of QEMU's mps2-an386. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

#define BOARD_HERTZ 25000000

/* Stands in for an external flash chip: a part of the board's memory, which a reset leaves alone. */
#define BOARD_STORAGE ((uint8_t *)0x21001000)

/* Starts the clock, and calls `sample` from a timer's interrupt once in each of its ticks. */
void board_start(void (*sample)(void));
/* The clock, in hundredths of a second. */
uint32_t board_time(void);
/* The longest run of the timer's handler since the start. */
uint32_t board_longest_interrupt_microseconds(void);
/* Resets the board, whose clock then stands at `time` until it is started. */
_Noreturn void board_reboot(uint32_t time);
_Noreturn void board_fail(const char *reason);

#endif
