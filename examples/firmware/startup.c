/* Starts a Cortex-M under QEMU, with output and the exit status sent through semihosting.
 * On a real board, your vendor's start-up code takes this file's place. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* From the linker script. */
extern char data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

void initialise_monitor_handles(void);
int main(void);

void reset(void) {
#ifdef __ARM_FP
    /* Turn the FPU on, in the Coprocessor Access Control Register. */
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20;
    __asm__ volatile("dsb\n isb" ::: "memory");
#endif
    memcpy(data_start, data_image, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));
    initialise_monitor_handles();
    int status = main();
    fflush(stdout);
    _exit(status);
}

static void fault(void) {
    fputs("processor fault\n", stderr);
    _exit(70);
}

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, fault, fault};
