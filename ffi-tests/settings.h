/* Processor settings that an application may change. Each does nothing where it does not exist. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#if defined __x86_64__ || defined __aarch64__ || defined __ARM_FP
enum { CAN_FLUSH = 1 };
#else
enum { CAN_FLUSH = 0 };
#endif

static inline uint32_t with_bits(uint32_t word, uint32_t bits, bool on) {
    return on ? word | bits : word & ~bits;
}

/* Takes subnormal numbers for zero, as a program that is linked with -ffast-math does. */
static inline void flush_to_zero(bool on) {
#if defined __x86_64__
    uint32_t mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode));
    mode = with_bits(mode, 0x8040, on);
    __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory");
#elif defined __aarch64__
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    mode = with_bits((uint32_t)mode, 1u << 24, on);
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
#elif defined __ARM_FP
    uint32_t mode;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(mode));
    __asm__ volatile("vmsr fpscr, %0" : : "r"(with_bits(mode, 1u << 24, on)) : "memory");
#else
    (void)on;
#endif
}

/* A Cortex-M0 always does. */
static inline void trap_unaligned(bool on) {
#if defined __ARM_ARCH_PROFILE && __ARM_ARCH_PROFILE == 'M' && __ARM_ARCH >= 7
    volatile uint32_t *control = (volatile uint32_t *)0xE000ED14;
    *control = with_bits(*control, 1u << 3, on);
    __asm__ volatile("dsb\n isb" ::: "memory");
#else
    (void)on;
#endif
}

#endif
