#include "board.h"

#include <stdio.h>
#include <unistd.h>

#include "FreeRTOS.h"
#include "task.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define TIMER_CONTROL REGISTER(0x40000000)
#define TIMER_VALUE REGISTER(0x40000004)
#define TIMER_RELOAD REGISTER(0x40000008)
#define TIMER_CLEAR REGISTER(0x4000000C)
#define CLOCK_AT_BOOT REGISTER(0x21000000) /* A reset leaves it alone. */
#define CLOCK_100_HZ REGISTER(0x40028014)
#define INTERRUPT_ENABLE REGISTER(0xE000E100)
#define VECTOR_TABLE REGISTER(0xE000ED08)
#define RESET_CONTROL REGISTER(0xE000ED0C)

enum { HARD_FAULT = 3, SVC = 11, PEND_SV = 14, SYSTICK = 15, FIRST_IRQ = 16, TIMER_IRQ = 8 };

extern char stack_top[];
void vPortSVCHandler(void), xPortPendSVHandler(void), xPortSysTickHandler(void);

static void (*on_timer)(void);
static volatile uint32_t longest_interrupt;

static void timer_interrupt(void) {
    const uint32_t start = TIMER_VALUE;
    TIMER_CLEAR = 1;
    on_timer();
    const uint32_t taken = start - TIMER_VALUE; /* The timer counts down. */
    if (taken > longest_interrupt) longest_interrupt = taken;
}

static void hard_fault(void) { board_fail("processor fault"); }

/* It replaces the start-up code's short table. */
static _Alignas(256) const union {
    char *stack;
    void (*handler)(void);
} vectors[] = {
    {.stack = stack_top},
    [HARD_FAULT] = {.handler = hard_fault},
    [SVC] = {.handler = vPortSVCHandler},
    [PEND_SV] = {.handler = xPortPendSVHandler},
    [SYSTICK] = {.handler = xPortSysTickHandler},
    [FIRST_IRQ + TIMER_IRQ] = {.handler = timer_interrupt},
};

void board_start(void (*sample)(void)) {
    on_timer = sample;
    VECTOR_TABLE = (uint32_t)vectors;
    CLOCK_100_HZ = CLOCK_AT_BOOT;
    TIMER_RELOAD = BOARD_HERTZ / 100 - 1;
    TIMER_VALUE = BOARD_HERTZ / 200; /* Half-way between two ticks of the clock. */
    TIMER_CONTROL = 9;               /* Running, with its interrupt. */
    INTERRUPT_ENABLE = 1 << TIMER_IRQ;
}

uint32_t board_time(void) { return on_timer ? CLOCK_100_HZ : CLOCK_AT_BOOT; }

uint32_t board_longest_interrupt_microseconds(void) { return longest_interrupt / (BOARD_HERTZ / 1000000); }

void board_reboot(uint32_t time) {
    CLOCK_AT_BOOT = time;
    fflush(stdout);
    RESET_CONTROL = 0x05FA0004;
    for (;;) __asm__ volatile("dsb" ::: "memory");
}

void board_fail(const char *reason) {
    fprintf(stderr, "failed: %s\n", reason);
    _exit(1);
}

void vApplicationIdleHook(void) { __asm__ volatile("wfi"); }

void vApplicationStackOverflowHook(TaskHandle_t task, char *name) {
    (void)task;
    board_fail(name);
}
