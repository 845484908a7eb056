/* The services that kernels call: teams on the pool's threads, and a team's threads as gangs.
 *
 * Gangs that wait for one another are fibers. Those on one thread are a crew, which resumes them in
 * turn. A barrier ends when all of a crew's unfinished gangs are at it, and, where a region is
 * spread over several cores, when all of its crews are. */
#include "runtime/device/cpu/cpu.h"
#include "runtime/device/cpu/fiber.h"
#include "runtime/device/cpu/pool.h"
#include "runtime/device/cpu/wait.h"
#include "runtime/print.h"

#include <sched.h>
#include <stdlib.h>

/* ---- A barrier among threads, which they may leave for good ---- */

typedef struct {
    atomic_uint counts; /* those that take part in the high half, those that wait in the low */
    atomic_uint phase;
    atomic_bool has_sleepers;
} HdRendezvous;

enum { PARTICIPANT = 1 << 16, RENDEZVOUS_SPIN_NANOSECONDS = 20000 };

static bool release_if_complete(HdRendezvous *rendezvous, unsigned counts)
{
    unsigned waiting = counts % PARTICIPANT;
    if (waiting != counts / PARTICIPANT)
        return false;
    atomic_fetch_sub(&rendezvous->counts, waiting);
    rendezvous->phase++;
    /* It stays set: a thread may already be going to sleep in the next phase. */
    if (rendezvous->has_sleepers)
        wait_wake_all(&rendezvous->phase);
    return true;
}

static void rendezvous_wait(HdRendezvous *rendezvous)
{
    unsigned phase = rendezvous->phase;
    if (release_if_complete(rendezvous, ++rendezvous->counts))
        return;
    for (int round = 0; round < 8; round++) {
        if (wait_spin(&rendezvous->phase, phase, RENDEZVOUS_SPIN_NANOSECONDS))
            return;
        sched_yield();
    }
    rendezvous->has_sleepers = true;
    while (rendezvous->phase == phase)
        wait_sleep(&rendezvous->phase, phase);
}

static void rendezvous_leave(HdRendezvous *rendezvous)
{
    unsigned counts = atomic_fetch_sub(&rendezvous->counts, PARTICIPANT) - PARTICIPANT;
    release_if_complete(rendezvous, counts);
}

/* ---- Forks ---- */

typedef enum { GANG_READY, GANG_AT_BARRIER, GANG_AT_LEAGUE_BARRIER, GANG_DONE } HdGangStatus;

typedef struct HdGang HdGang;

/* What a context's `state` points to. A team or gang starts with a copy of its parent's. */
typedef struct {
    const HdSite *site;
    HdRendezvous *league; /* of teams that run at once, or NULL */
    HdGang *gang;         /* the fiber that this runs on, or NULL */
    bool is_in_teams;
    bool is_nested; /* in a region of one thread within the gang's, so barriers are its own */
    unsigned yields;
} HdScope;

typedef struct {
    HdCpuContext context; /* for each child, but for its number and state */
    HdScope scope;
    HdCpuBody *body;
    const void *slots;
    int32_t width, gang_count, crew_count;
    HdRendezvous rendezvous; /* of its teams, or of its crews */
} HdFork;

struct HdGang {
    const HdFork *fork;
    HdFiber *fiber;
    int32_t index;
    HdGangStatus status;
};

static HdScope *scope_of(const HdCpuContext *context)
{
    return context->state;
}

static int32_t clamp(int32_t value, int32_t most)
{
    return value < 1 ? 1 : value > most ? most : value;
}

static void run_teams(void *argument, uint32_t first, uint32_t end)
{
    HdFork *fork = argument;
    for (uint32_t team = first; team < end; team++) {
        HdScope scope = fork->scope;
        HdCpuContext context = fork->context;
        context.state = &scope;
        context.team = (int32_t)team;
        fork->body(&context, fork->slots);
        if (fork->scope.league)
            rendezvous_leave(&fork->rendezvous);
    }
#ifdef __x86_64__
    __builtin_ia32_sfence(); /* a release does not order streaming stores */
#endif
}

static void fork_teams(HdCpuContext *parent, HdCpuBody *body, const void *slots, int32_t count,
                       int32_t thread_limit, int32_t flags)
{
    HdFork fork = {*parent, *scope_of(parent), body, slots, .width = 1};
    bool waits = (flags & HD_CPU_FORK_WAITS) && count > 1;
    count = clamp(count, waits ? pool_start() : INT32_MAX);
    fork.context.team_count = count;
    if (thread_limit > 0)
        fork.context.thread_limit = clamp(thread_limit, HD_CPU_MAX_THREADS);
    fork.scope.is_in_teams = true;
    if (waits) {
        fork.scope.league = &fork.rendezvous;
        atomic_init(&fork.rendezvous.counts, (unsigned)count * PARTICIPANT);
        pool_run_together(run_teams, &fork, (uint32_t)count);
    } else {
        pool_run(run_teams, &fork, (uint32_t)count);
    }
}

static void run_gang(const HdFork *fork, int32_t index, HdGang *gang)
{
    HdScope scope = fork->scope;
    scope.gang = gang;
    HdCpuContext context = fork->context;
    context.state = &scope;
    context.thread = index * fork->width;
    fork->body(&context, fork->slots);
}

static void run_gangs(void *argument, uint32_t first, uint32_t end)
{
    const HdFork *fork = argument;
    for (uint32_t index = first; index < end; index++)
        run_gang(fork, (int32_t)index, fork->scope.gang);
}

static void run_gang_on_fiber(void *argument)
{
    HdGang *gang = argument;
    run_gang(gang->fork, gang->index, gang);
}

/* It gets its stack only now, so one stack serves all gangs that turn out not to wait. */
static void resume_gang(HdGang *gang)
{
    if (!gang->fiber && !(gang->fiber = fiber_take(run_gang_on_fiber, gang)))
        runtime_fail(gang->fork->scope.site, "out of memory for the stacks of %d threads",
                     gang->fork->context.thread_count);
    if (fiber_resume(gang->fiber))
        gang->status = GANG_DONE;
}

/* Returns the set of their statuses, as bits, once none is ready. */
static unsigned run_until_blocked(HdGang *gangs, int32_t count)
{
    unsigned statuses;
    do {
        statuses = 0;
        for (HdGang *gang = gangs; gang < gangs + count; gang++) {
            if (gang->status == GANG_READY)
                resume_gang(gang);
            statuses |= 1U << gang->status;
        }
    } while (statuses & 1U << GANG_READY);
    return statuses;
}

static void run_crew(HdFork *fork, int32_t first, int32_t count)
{
    HdGang gangs[count];
    for (int32_t i = 0; i < count; i++)
        gangs[i] = (HdGang){fork, NULL, first + i, GANG_READY};
    for (unsigned statuses; (statuses = run_until_blocked(gangs, count)) != 1U << GANG_DONE;) {
        if (fork->crew_count > 1)
            rendezvous_wait(&fork->rendezvous);
        else if (fork->scope.league && (statuses & 1U << GANG_AT_LEAGUE_BARRIER))
            rendezvous_wait(fork->scope.league);
        for (int32_t i = 0; i < count; i++)
            if (gangs[i].status != GANG_DONE)
                gangs[i].status = GANG_READY;
    }
    if (fork->crew_count > 1)
        rendezvous_leave(&fork->rendezvous);
}

static void run_crews(void *argument, uint32_t first, uint32_t end)
{
    HdFork *fork = argument;
    for (int32_t crew = (int32_t)first; crew < (int32_t)end; crew++) {
        int32_t begin = crew * fork->gang_count / fork->crew_count;
        run_crew(fork, begin, (crew + 1) * fork->gang_count / fork->crew_count - begin);
    }
}

static void fork_threads(HdCpuContext *parent, HdCpuBody *body, const void *slots, int32_t count,
                         int32_t width, int32_t flags)
{
    HdFork fork = {*parent, *scope_of(parent), body, slots, .width = width};
    fork.scope.is_nested = parent->parallel_level > 0;
    count =
        clamp(count, fork.scope.is_nested ? 1 : clamp(parent->thread_limit, HD_CPU_MAX_THREADS));
    fork.context.thread_count = count;
    fork.context.parallel_level++;
    fork.gang_count = (count + width - 1) / width;

    bool spreads = (flags & HD_CPU_FORK_SPREAD) && !fork.scope.is_in_teams;
    if (fork.gang_count > 1 && (flags & HD_CPU_FORK_WAITS)) {
        fork.crew_count = spreads ? clamp(fork.gang_count, pool_start()) : 1;
        atomic_init(&fork.rendezvous.counts, (unsigned)fork.crew_count * PARTICIPANT);
        pool_run_together(run_crews, &fork, (uint32_t)fork.crew_count);
    } else if (spreads) {
        pool_run(run_gangs, &fork, (uint32_t)fork.gang_count);
    } else {
        run_gangs(&fork, 0, (uint32_t)fork.gang_count);
    }
}

/* ---- Waiting ---- */

static void suspend(HdGang *gang, HdGangStatus status)
{
    gang->status = status;
    fiber_suspend(gang->fiber);
}

static void team_barrier(HdCpuContext *context)
{
    const HdScope *scope = scope_of(context);
    if (scope->gang && !scope->is_nested)
        suspend(scope->gang, GANG_AT_BARRIER);
}

static void league_barrier(HdCpuContext *context)
{
    const HdScope *scope = scope_of(context);
    if (scope->gang)
        suspend(scope->gang, GANG_AT_LEAGUE_BARRIER);
    else if (scope->league)
        rendezvous_wait(scope->league);
}

void cpu_yield(HdCpuContext *context)
{
    enum { YIELDS_PER_SYSTEM_CALL = 1024 };
    HdScope *scope = scope_of(context);
    if (++scope->yields % YIELDS_PER_SYSTEM_CALL == 0)
        sched_yield();
    if (scope->gang)
        suspend(scope->gang, GANG_READY);
}

/* For a function that grid kernels call too. */
static uint32_t converge(HdCpuContext *context, int32_t place)
{
    (void)context, (void)place;
    return 1;
}

/* ---- The other services ---- */

static void *allocate(HdCpuContext *context, uint64_t size)
{
    void *memory = cpu_allocate(size, 64);
    if (!memory)
        runtime_fail(scope_of(context)->site, "the device has no room for %llu bytes of variables",
                     (unsigned long long)size);
    return memory;
}

void *cpu_service_try_allocate(HdCpuContext *context, uint64_t size)
{
    (void)context;
    return cpu_allocate(size, 64);
}

void cpu_service_release(HdCpuContext *context, void *memory)
{
    (void)context;
    if (memory)
        cpu_release(memory);
}

static void stop(HdCpuContext *context, const char *message)
{
    runtime_abort(scope_of(context)->site, message ? message : "abort");
}

static int32_t print(HdCpuContext *context, const char *format, const void *slots)
{
    (void)context;
    return print_slots(stdout, format, slots);
}

double cpu_service_seconds(HdCpuContext *context)
{
    (void)context;
    return 1e-9 * (double)wait_nanoseconds();
}

static const HdCpuServices services = {
    .fork_teams = fork_teams,
    .fork_threads = fork_threads,
    .team_barrier = team_barrier,
    .league_barrier = league_barrier,
    .yield = cpu_yield,
    .lock = cpu_lock,
    .unlock = cpu_unlock,
    .allocate = allocate,
    .try_allocate = cpu_service_try_allocate,
    .release = cpu_service_release,
    .print = print,
    .abort = stop,
    .seconds = cpu_service_seconds,
    .converge = converge,
};

void cpu_run_kernel(const HdLaunch *launch, int device_number)
{
    const HdCpuKernel *kernel = launch->kernel->handle;
    HdCpuExtent extents[kernel->argument_count + 1];
    for (uint32_t i = 0; launch->extents && i < kernel->argument_count; i++)
        extents[i] = (HdCpuExtent){(char *)launch->extents[i].begin, launch->extents[i].size};

    HdScope scope = {.site = launch->site};
    HdCpuContext context = {.services = &services,
                            .extents = launch->extents ? extents : NULL,
                            .state = &scope,
                            .cached_bytes = cpu_cached_bytes(),
                            .device_number = device_number,
                            .cores = pool_size(),
                            .max_teams = launch->limits.teams,
                            .team_count = 1,
                            .thread_count = 1,
                            .thread_limit = clamp(launch->limits.threads, HD_CPU_MAX_THREADS)};
    kernel->entry(&context, launch->arguments);
}
