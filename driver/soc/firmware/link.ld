/* Everything lies in one RAM, which is loaded whole. So nothing is copied or cleared at boot. */
INCLUDE memory.ld
ENTRY(reset)

STACK_BYTES = 32K;
stack_top = ORIGIN(ram) + LENGTH(ram);

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text .text.*) } > ram
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > ram
    /* Zeroed variables go here too, so that the image holds their zeros. */
    .data : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) } > ram
    ASSERT(. + STACK_BYTES <= stack_top, "the firmware leaves no room for the stack")
}
