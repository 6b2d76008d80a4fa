/* Flash at 0 and RAM at 0x20000000, as on QEMU's mps2-an386 and microbit, in sizes that both have.
 * For another board, set these symbols with --defsym, ahead of this script. */
MEMORY {
    FLASH (rx) : ORIGIN = DEFINED(flash_start) ? flash_start : 0,
                 LENGTH = DEFINED(flash_size) ? flash_size : 256K
    RAM (rw) : ORIGIN = DEFINED(ram_start) ? ram_start : 0x20000000,
               LENGTH = DEFINED(ram_size) ? ram_size : 16K
}

ENTRY(reset)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : ALIGN(8) { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
    .bss : ALIGN(8) { bss_start = .; *(.bss*) *(COMMON) bss_end = .; } > RAM
    data_image = LOADADDR(.data);
    end = ALIGN(bss_end, 8); /* The heap, which only newlib's printf uses. */
    .reserve (NOLOAD) : { . += DEFINED(stack_and_heap_size) ? stack_and_heap_size : 0; } > RAM
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
