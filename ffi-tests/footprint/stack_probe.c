/* Measures the stack of each call that a program makes to the library, by painting beneath it.
 * The linker's --wrap puts a probe before `main` and each function in probed.inc. When the program
 * ends, this prints "stack|function|bytes".
 * Unaligned access is trapped during each call, which thus tests every function for it too. */
#include "check.h"
#include "settings.h"

/* The probe's own frames take the first SKIPPED words, so no call reads as less. */
enum { SKIPPED = 16, WORDS = 512, CALLS_PROBED = 3000, KNOWN_FRAME = 512 };
static const uint32_t PAINT = 0xA5C3E187;

typedef struct record {
    const char *name;
    struct record *next;
    uint32_t calls, words;
} record;

static record *called, *current;
static volatile uint32_t *top;
static void *return_address;

__attribute__((used)) static void enter(record *function, void *caller, uint32_t *stack) {
    current = function, return_address = caller, top = stack;
    trap_unaligned(true);
    if (function->calls++ == 0) function->next = called, called = function;
    if (function->calls > CALLS_PROBED) return;
    for (int word = SKIPPED + 1; word <= WORDS; word++) top[-word] = PAINT;
}

__attribute__((used)) static void *leave(void) {
    trap_unaligned(false);
    uint32_t words = current->calls > CALLS_PROBED ? 0 : WORDS;
    while (words > current->words && top[-(int)words] == PAINT) words--;
    if (words > current->words) current->words = words;
    return return_address;
}

/* The call sees the caller's own stack pointer, so arguments on the stack are where it expects. */
#ifdef __riscv
#define EACH_ARGUMENT(operation) \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n" operation " a\\n, 4 * \\n(sp)\n .endr\n"
#define SAVE "addi sp, sp, -32\n" EACH_ARGUMENT("sw")
#define RESTORE EACH_ARGUMENT("lw") "addi sp, sp, 32\n"
#define WRAPPER(name) \
    "__wrap_" name ":\n" SAVE "la a0, record_" name "\n mv a1, ra\n addi a2, sp, 32\n" \
    "call enter\n" RESTORE "call __real_" name "\n" SAVE "call leave\n mv ra, a0\n" RESTORE "ret\n"
#else
#define WRAPPER(name) \
    ".thumb_func\n __wrap_" name ":\n push {r0-r3}\n ldr r0, =record_" name "\n mov r1, lr\n" \
    "add r2, sp, #16\n bl enter\n pop {r0-r3}\n bl __real_" name "\n" \
    "push {r0-r3}\n bl leave\n mov lr, r0\n pop {r0-r3}\n bx lr\n .ltorg\n"
#endif

#define PROBE(function) \
    record record_##function = {.name = #function, .words = SKIPPED}; \
    __asm__(".pushsection .text.probe_" #function ", \"ax\"\n .balign 4\n" \
            ".global __wrap_" #function "\n" WRAPPER(#function) ".popsection");

#include "probed.inc"
PROBE(known_frame)

void known_frame(void) {
    volatile char frame[KNOWN_FRAME];
    frame[0] = 0;
    (void)frame;
}

void __wrap_known_frame(void);
int __real_main(void);

int __wrap_main(void) {
    __wrap_known_frame();
    CHECK_NEAR(4 * record_known_frame.words, KNOWN_FRAME + 8, 8);
    called = NULL;
    int status = __real_main();
    for (record *function = called; function; function = function->next) {
        printf("\nstack|%s|%lu\n", function->name, 4 * (unsigned long)function->words);
    }
    return status;
}
