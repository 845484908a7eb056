/* Switching stacks, and each thread's stock of them.
 *
 * A fiber is a loop that runs one function after another, so its stack is prepared only once. */
#include "runtime/device/cpu/fiber.h"

#include "runtime/base.h"

#include <pthread.h>
#include <sys/mman.h>
#ifndef __x86_64__
#include <ucontext.h>
#endif

enum {
    STACK_SIZE = 8 << 20, /* address space; only what is touched takes memory */
    GUARD_SIZE = 1 << 20,
    /* The tops of the stacks would otherwise all meet in a few sets of the cache. */
    STAGGER_STEP = 7 * 64,
    STAGGER_STEPS = 64,
    IDLE_FRAMES_SIZE = 16 << 10, /* more than a fiber in stock has on its stack */
};

/* The sanitizers must be told of switches. They may be in the user's program alone. */
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom,
                                                           size_t *size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *begin, size_t size);
__attribute__((weak)) void *__tsan_get_current_fiber(void);
__attribute__((weak)) void *__tsan_create_fiber(unsigned flags);
__attribute__((weak)) void __tsan_destroy_fiber(void *fiber);
__attribute__((weak)) void __tsan_switch_to_fiber(void *fiber, unsigned flags);

/* One side of a switch, while it does not run. */
typedef struct {
#ifdef __x86_64__
    void *stack_pointer;
#else
    ucontext_t registers;
#endif
    const void *bottom;
    size_t size;
    void *tsan_fiber;
} HdSide;

/* It stands at the top of its own stack. */
struct HdFiber {
    HdSide own, resumer;
    void (*function)(void *); /* NULL once it has returned */
    void *argument;
    char *memory;
    HdFiber *next_in_stock;
};

static _Thread_local HdFiber *stock;
static _Thread_local unsigned made;

static _Noreturn void fiber_main(HdFiber *fiber);

#ifdef __x86_64__

/* fiber_switch saves the registers that a call preserves, and continues on the other stack.
 * fiber_begin is where a new stack's first switch returns to. */
__attribute__((visibility("hidden"))) void fiber_switch(void **save, void *stack_pointer);
__attribute__((visibility("hidden"))) void fiber_begin(void);
__asm__(".pushsection .text\n"
        ".globl fiber_switch, fiber_begin\n"
        ".hidden fiber_switch, fiber_begin\n"
        ".type fiber_switch, @function\n"
        ".type fiber_begin, @function\n"
        ".p2align 4\n"
        "fiber_switch:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    pop %rax\n" /* `ret` would always be mispredicted */
        "    jmp *%rax\n"
        ".size fiber_switch, . - fiber_switch\n"
        "fiber_begin:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined %rip\n" /* backtraces end here */
        "    mov %r12, %rdi\n"
        "    call *%rbx\n"
        "    .cfi_endproc\n"
        ".size fiber_begin, . - fiber_begin\n"
        ".popsection");

static void prepare_stack(HdFiber *fiber)
{
    enum { R15, R14, R13, R12, RBX, RBP, RETURN_ADDRESS, FRAME_WORDS };
    uintptr_t *frame = (uintptr_t *)fiber - FRAME_WORDS;
    frame[R12] = (uintptr_t)fiber;
    frame[RBX] = (uintptr_t)fiber_main;
    frame[RETURN_ADDRESS] = (uintptr_t)fiber_begin;
    fiber->own.stack_pointer = frame;
}

static inline void switch_registers(HdSide *from, HdSide *to)
{
    fiber_switch(&from->stack_pointer, to->stack_pointer);
}

#else

/* makecontext passes only ints. */
static void begin_from_halves(unsigned high, unsigned low)
{
    fiber_main((HdFiber *)(uintptr_t)((uint64_t)high << 32 | low));
}

static void prepare_stack(HdFiber *fiber)
{
    ucontext_t *registers = &fiber->own.registers;
    getcontext(registers);
    registers->uc_stack = (stack_t){.ss_sp = (void *)fiber->own.bottom, .ss_size = fiber->own.size};
    uint64_t address = (uintptr_t)fiber;
    makecontext(registers, (void (*)(void))begin_from_halves, 2, (unsigned)(address >> 32),
                (unsigned)address);
}

static inline void switch_registers(HdSide *from, HdSide *to)
{
    swapcontext(&from->registers, &to->registers);
}

#endif

/* Returns when the other side switches back. */
static inline void switch_sides(HdSide *from, HdSide *to)
{
    void *fake_stack = NULL;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&fake_stack, to->bottom, to->size);
    if (__tsan_switch_to_fiber) {
        from->tsan_fiber = __tsan_get_current_fiber();
        __tsan_switch_to_fiber(to->tsan_fiber, 0);
    }
    switch_registers(from, to);
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fake_stack, &to->bottom, &to->size);
}

static void fiber_main(HdFiber *fiber)
{
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(NULL, &fiber->resumer.bottom, &fiber->resumer.size);
    for (;;) {
        fiber->function(fiber->argument);
        fiber->function = NULL;
        fiber_suspend(fiber);
    }
}

/* ---- The stock ---- */

static pthread_key_t stock_key;

static void free_stock(void *unused)
{
    (void)unused;
    while (stock) {
        HdFiber *fiber = stock;
        stock = fiber->next_in_stock;
        if (__tsan_destroy_fiber)
            __tsan_destroy_fiber(fiber->own.tsan_fiber);
        /* Its last frames never return, and their marks would outlive the mapping. */
        if (__asan_unpoison_memory_region)
            __asan_unpoison_memory_region((char *)fiber - IDLE_FRAMES_SIZE, IDLE_FRAMES_SIZE);
        munmap(fiber->memory, GUARD_SIZE + STACK_SIZE);
    }
}

static void make_stock_key(void)
{
    pthread_key_create(&stock_key, free_stock);
}

static HdFiber *make_fiber(void)
{
    char *memory = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    char *bottom = memory + GUARD_SIZE;
    if (mprotect(bottom, STACK_SIZE, PROT_READ | PROT_WRITE) != 0) {
        munmap(memory, GUARD_SIZE + STACK_SIZE);
        return NULL;
    }
    madvise(bottom, STACK_SIZE, MADV_NOHUGEPAGE);

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_stock_key);
    pthread_setspecific(stock_key, &stock); /* so that the stock is freed when the thread ends */

    size_t size = STACK_SIZE - align_up(sizeof(HdFiber), 64) -
                  (size_t)(made++ % STAGGER_STEPS) * STAGGER_STEP;
    HdFiber *fiber = (HdFiber *)(bottom + size);
    fiber->memory = memory;
    fiber->own.bottom = bottom;
    fiber->own.size = size;
    fiber->own.tsan_fiber = __tsan_create_fiber ? __tsan_create_fiber(0) : NULL;
    prepare_stack(fiber);
    return fiber;
}

HdFiber *fiber_take(void (*function)(void *), void *argument)
{
    HdFiber *fiber = stock ? stock : make_fiber();
    if (!fiber)
        return NULL;
    stock = fiber->next_in_stock;
    fiber->function = function;
    fiber->argument = argument;
    return fiber;
}

bool fiber_resume(HdFiber *fiber)
{
    switch_sides(&fiber->resumer, &fiber->own);
    if (fiber->function)
        return false;
    fiber->next_in_stock = stock;
    stock = fiber;
    return true;
}

void fiber_suspend(HdFiber *fiber)
{
    switch_sides(&fiber->own, &fiber->resumer);
}
