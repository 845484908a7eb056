/* Turns a grid kernel's bad access, or its division by zero, into a failed launch.
 *
 * The handler is installed at the first launch. Every other fault goes to whatever handled it
 * before. */
#include "runtime/device/cpu/grid.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

enum { HANDLER_STACK = 64 << 10 };

_Thread_local HdGridScope *grid_running_scope __attribute__((tls_model("initial-exec")));

static struct sigaction earlier_for_segv, earlier_for_bus, earlier_for_fpe;
static pthread_key_t stack_key;

static void pass_on(int number, siginfo_t *info, void *context)
{
    const struct sigaction *earlier = number == SIGSEGV  ? &earlier_for_segv
                                      : number == SIGBUS ? &earlier_for_bus
                                                         : &earlier_for_fpe;
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN) {
        /* A real fault comes again on return. */
        sigaction(number, earlier, NULL);
        if (info->si_code <= 0)
            raise(number);
        return;
    }
    if (earlier->sa_flags & SA_RESETHAND)
        signal(number, SIG_DFL);
    if (earlier->sa_flags & SA_SIGINFO)
        earlier->sa_sigaction(number, info, context);
    else
        earlier->sa_handler(number);
}

/* The kernel's own code was running, so this thread holds none of the C library's locks. */
static void handle(int number, siginfo_t *info, void *context)
{
    HdGridScope *scope = grid_running_scope;
    if (!scope || info->si_code <= 0) {
        pass_on(number, info, context);
        return;
    }
    grid_running_scope = NULL;
    if (number == SIGFPE) {
        grid_fail(scope->run, GRID_TRAPPED, "an integer division was by zero, or overflowed");
        _longjmp(scope->failure, 1);
    }
    char message[64] = "it accessed an invalid or misaligned address";
    if (info->si_code != SI_KERNEL)
        snprintf(message, sizeof message, "it accessed the invalid address 0x%zx",
                 (size_t)info->si_addr);
    grid_fail(scope->run, GRID_BAD_ADDRESS, message);
    _longjmp(scope->failure, 1);
}

static void free_stack(void *memory)
{
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == memory)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(memory);
}

static void install(void)
{
    /* The signal stays unblocked, since the handler does not return. */
    struct sigaction action = {.sa_sigaction = handle,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    pthread_key_create(&stack_key, free_stack);
    sigaction(SIGSEGV, &action, &earlier_for_segv);
    sigaction(SIGBUS, &action, &earlier_for_bus);
    sigaction(SIGFPE, &action, &earlier_for_fpe);
}

void grid_catch_faults(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool is_ready;
    if (is_ready)
        return;
    is_ready = true;
    pthread_once(&once, install);
    /* For a kernel that overflows its stack. */
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_sp = malloc(HANDLER_STACK), .ss_size = HANDLER_STACK};
    if (!(is_ready = stack.ss_sp != NULL))
        return; /* the next launch tries again */
    pthread_setspecific(stack_key, stack.ss_sp);
    sigaltstack(&stack, NULL);
}
