/* Faults, if the emulator honours the trap that the other programs set. */
#include "settings.h"

int main(void) {
    static uint32_t words[2];
    volatile uintptr_t address = (uintptr_t)words + 1;
    trap_unaligned(true);
    return (int)*(volatile uint32_t *)address;
}
