#include "compile/stack.h"

#include "support/thread_stack.h"

#include <sanitizer/common_interface_defs.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

/* The usual 8 MiB will do, so most callers pay for no mapping. */
enum { ROOM_NEEDED = 7 << 20, OWN_STACK_SIZE = 64 << 20, GUARD_SIZE = 64 << 10 };

/* These are null unless the program has AddressSanitizer. */
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

typedef struct {
    HdStackTask *task;
    void *context;
    volatile HdCompileStatus status;
    volatile bool is_done;
} HdVisit;

/* The stack that the thread was last known to be on. It is empty until it is first needed. */
static _Thread_local HdStackBounds known;
static _Thread_local HdVisit *arriving;

/* For the first thread glibc would read a file in /proc. Its stack ends with the program's name. */
static HdStackBounds find_stack(void)
{
    struct rlimit limit;
    if (gettid() == getpid() && getrlimit(RLIMIT_STACK, &limit) == 0) {
        uintptr_t high = getauxval(AT_EXECFN);
        return (HdStackBounds){
            high - (limit.rlim_cur < OWN_STACK_SIZE ? limit.rlim_cur : OWN_STACK_SIZE), high};
    }
    return thread_stack();
}

/* A program's own fiber lies outside its thread's stack, and has no room as far as we know. */
static bool has_room(void)
{
    if (!known.high)
        known = find_stack();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here < known.high && here > known.low + ROOM_NEEDED;
}

static void arrive(void)
{
    HdVisit *visit = arriving;
    const void *callers_low = NULL;
    size_t callers_size = 0;
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(NULL, &callers_low, &callers_size);
    visit->status = visit->task(visit->context);
    visit->is_done = true;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(NULL, callers_low, callers_size);
}

/* Without swapcontext, of which AddressSanitizer warns. */
static void run_on(char *stack, HdVisit *visit)
{
    ucontext_t own, callers;
    void *fake_stack = NULL;
    getcontext(&own);
    own.uc_stack = (stack_t){.ss_sp = stack, .ss_size = OWN_STACK_SIZE};
    own.uc_link = &callers;
    makecontext(&own, arrive, 0);
    getcontext(&callers);
    if (!visit->is_done) {
        if (__sanitizer_start_switch_fiber)
            __sanitizer_start_switch_fiber(&fake_stack, own.uc_stack.ss_sp, OWN_STACK_SIZE);
        setcontext(&own);
    }
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
}

HdCompileStatus compile_on_deep_stack(HdStackTask *task, void *context)
{
    if (has_room())
        return task(context);
    char *stack = mmap(NULL, OWN_STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return COMPILE_OUT_OF_MEMORY;
    mprotect(stack, GUARD_SIZE, PROT_NONE);
    HdVisit visit = {task, context, COMPILE_FAILED, false};
    HdStackBounds callers = known;
    known = (HdStackBounds){(uintptr_t)stack + GUARD_SIZE, (uintptr_t)stack + OWN_STACK_SIZE};
    arriving = &visit;
    run_on(stack, &visit);
    arriving = NULL;
    known = callers;
    munmap(stack, OWN_STACK_SIZE);
    return visit.status;
}
