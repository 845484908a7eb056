/* The thread pool.
 *
 * A job's items are dealt into one contiguous run per thread, the same way each time, so that a
 * thread meets the data that it left in its cache. It takes from the front of its own run and then
 * from the back of the others'.
 *
 * Jobs live in slots that are never freed, and a thread reads a job only while it holds items that
 * it has not reported. So the caller waits for items and not for threads: one that is asleep or
 * preempted delays nobody, and if it wakes late it finds empty runs, or those of a later job. */
#include "runtime/device/cpu/pool.h"

#include "runtime/base.h"
#include "runtime/device/cpu/wait.h"
#include "runtime/device/threads.h"
#include "runtime/rank.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_THREADS = 1024,
    CACHE_LINE = 64,
    SLOTS = 8,
    TOGETHER_SLOT = 0, /* two such jobs could each hold threads that the other waits for */
    /* A thread takes this fraction of what is left of a run, so takes get finer towards its end. */
    TAKE_DIVISOR = 8,
    /* An idle worker spins, and gives way to other threads between rounds. */
    IDLE_ROUND_NANOSECONDS = 10000,
    IDLE_ROUNDS = 30,
    JOIN_NANOSECONDS = 100000,
};

static const unsigned CALLER_SLEEPS = 1U << 31; /* in `unfinished` */

/* The first item in the low half, and the end in the high half. */
typedef struct {
    _Alignas(CACHE_LINE) atomic_uint_fast64_t bounds;
} HdRun;

typedef struct {
    _Alignas(CACHE_LINE) HdPoolWork *work;
    void *argument;
    unsigned float_mode;
    atomic_uint unfinished;
    _Alignas(CACHE_LINE) atomic_bool is_taken;
} HdSlot;

static struct {
    int wanted; /* threads, the caller included */
    bool has_bad_setting;
    cpu_set_t places; /* empty if they are not known */
    pthread_mutex_t start_lock, together_lock;
    atomic_int size; /* 0 until the workers have been started */
    HdRun *runs;     /* `wanted` for each slot */
    HdSlot slots[SLOTS];
    _Alignas(CACHE_LINE) atomic_uint epoch; /* changes with each new job */
    atomic_uint open_slots;                 /* a bit for each that may have items left */
    atomic_bool has_sleepers;
} pool = {.start_lock = PTHREAD_MUTEX_INITIALIZER, .together_lock = PTHREAD_MUTEX_INITIALIZER};

/* ThreadSanitizer in a user's program does not see this library's atomics. */
__attribute__((weak)) void __tsan_acquire(void *address);
__attribute__((weak)) void __tsan_release(void *address);

/* ---- Doing a job ---- */

/* A result must not depend on which thread made it, so workers round as the caller does. */
static unsigned get_float_mode(void)
{
#ifdef __x86_64__
    return __builtin_ia32_stmxcsr() & ~0x3FU; /* without the exception flags */
#else
    return 0;
#endif
}

static void set_float_mode(unsigned mode)
{
#ifdef __x86_64__
    if (mode != get_float_mode())
        __builtin_ia32_ldmxcsr(mode);
#else
    (void)mode;
#endif
}

static HdRun *runs_of(int slot)
{
    return pool.runs + (size_t)slot * (size_t)pool.wanted;
}

static bool take(HdRun *run, bool is_own, uint32_t *first, uint32_t *end)
{
    uint_fast64_t bounds = atomic_load_explicit(&run->bounds, memory_order_relaxed), rest;
    do {
        *first = (uint32_t)bounds;
        *end = (uint32_t)(bounds >> 32);
        if (*first == *end)
            return false;
        uint32_t share = (*end - *first + TAKE_DIVISOR - 1) / TAKE_DIVISOR;
        if (is_own)
            *end = *first + share;
        else
            *first = *end - share;
        rest = is_own ? bounds + share : bounds - ((uint64_t)share << 32);
    } while (!atomic_compare_exchange_weak(&run->bounds, &bounds, rest));
    return true;
}

static void take_part(int index, int thread, int size)
{
    HdSlot *slot = &pool.slots[index];
    uint32_t done = 0, first, end;
    for (int i = 0, victim = thread; i < size; i++, victim = victim + 1 < size ? victim + 1 : 0) {
        while (take(&runs_of(index)[victim], i == 0, &first, &end)) {
            if (!done && thread) {
                if (__tsan_acquire)
                    __tsan_acquire(&slot->work);
                set_float_mode(slot->float_mode);
            }
            slot->work(slot->argument, first, end);
            done += end - first;
        }
    }
    if (done && __tsan_release)
        __tsan_release(&slot->unfinished);
    if (done && atomic_fetch_sub(&slot->unfinished, done) == (done | CALLER_SLEEPS))
        wait_wake_all(&slot->unfinished);
}

static void await_job(unsigned epoch)
{
    for (int round = 0; round < IDLE_ROUNDS; round++) {
        if (wait_spin(&pool.epoch, epoch, IDLE_ROUND_NANOSECONDS))
            return;
        sched_yield();
    }
    while (pool.epoch == epoch) {
        pool.has_sleepers = true;
        wait_sleep(&pool.epoch, epoch);
    }
}

static _Noreturn void *worker_main(void *thread)
{
    pthread_setname_np(pthread_self(), "heddle-cpu");
    for (;;) {
        unsigned epoch = pool.epoch;
        for (unsigned open = pool.open_slots; open; open &= open - 1)
            take_part(__builtin_ctz(open), (int)(intptr_t)thread, pool.size);
        await_job(epoch);
    }
}

static void await_items(HdSlot *slot)
{
    for (unsigned left; (left = slot->unfinished) & ~CALLER_SLEEPS;) {
        if (left & CALLER_SLEEPS)
            wait_sleep(&slot->unfinished, left);
        else if (!wait_spin(&slot->unfinished, left, JOIN_NANOSECONDS))
            atomic_fetch_or(&slot->unfinished, CALLER_SLEEPS);
    }
    if (__tsan_acquire)
        __tsan_acquire(&slot->unfinished);
}

static void run_in_slot(int index, HdPoolWork *work, void *argument, uint32_t count)
{
    HdSlot *slot = &pool.slots[index];
    slot->work = work;
    slot->argument = argument;
    slot->float_mode = get_float_mode();
    atomic_store_explicit(&slot->unfinished, count, memory_order_relaxed);
    if (__tsan_release)
        __tsan_release(&slot->work);

    int size = pool.size;
    uint32_t each = count / (uint32_t)size, longer = count % (uint32_t)size;
    for (uint32_t thread = 0, first = 0; first < count; thread++) {
        uint32_t end = first + each + (thread < longer);
        atomic_store_explicit(&runs_of(index)[thread].bounds, first | (uint64_t)end << 32,
                              memory_order_release);
        first = end;
    }
    atomic_fetch_or(&pool.open_slots, 1U << index);
    pool.epoch++;
    if (pool.has_sleepers && atomic_exchange(&pool.has_sleepers, false))
        wait_wake_all(&pool.epoch);

    take_part(index, 0, size);
    atomic_fetch_and(&pool.open_slots, ~(1U << index));
    await_items(slot);
}

void pool_run(HdPoolWork *work, void *argument, uint32_t count)
{
    int slots = count > 1 && pool_start() > 1 ? SLOTS : 0;
    for (int index = TOGETHER_SLOT + 1; index < slots; index++) {
        atomic_bool *is_taken = &pool.slots[index].is_taken;
        if (!atomic_exchange_explicit(is_taken, true, memory_order_acquire)) {
            run_in_slot(index, work, argument, count);
            atomic_store_explicit(is_taken, false, memory_order_release);
            return;
        }
    }
    /* With that many host threads launching, the cores are busy anyway. */
    work(argument, 0, count);
}

void pool_run_together(HdPoolWork *work, void *argument, uint32_t count)
{
    if (count <= 1) {
        work(argument, 0, count);
        return;
    }
    pthread_mutex_lock(&pool.together_lock);
    run_in_slot(TOGETHER_SLOT, work, argument, count);
    pthread_mutex_unlock(&pool.together_lock);
}

/* ---- Starting ---- */

/* Returns the size of the pool, which is less than wanted if the system refuses threads. */
static int start_workers(void)
{
    size_t bytes = (size_t)SLOTS * (size_t)pool.wanted * sizeof(HdRun);
    if (!pool.runs && !(pool.runs = aligned_alloc(CACHE_LINE, bytes)))
        return 1;
    memset(pool.runs, 0, bytes);

    int size = 1;
    while (size < pool.wanted && threads_start(worker_main, (void *)(intptr_t)size, &pool.places))
        size++;
    return size;
}

int pool_start(void)
{
    if (!pool.size) {
        pthread_mutex_lock(&pool.start_lock);
        if (!pool.size)
            pool.size = start_workers();
        pthread_mutex_unlock(&pool.start_lock);
    }
    return pool.size;
}

int pool_size(void)
{
    return pool.wanted;
}

/* A child of fork() has none of the workers, and starts its own. */
static void forget_workers(void)
{
    pthread_mutex_init(&pool.start_lock, NULL);
    pthread_mutex_init(&pool.together_lock, NULL);
    memset(pool.slots, 0, sizeof pool.slots);
    pool.size = 0;
    pool.open_slots = 0;
    pool.has_sleepers = false;
}

static void initialise(void)
{
    threads_find_places(&pool.places);
    long count = CPU_COUNT(&pool.places) ? CPU_COUNT(&pool.places) : sysconf(_SC_NPROCESSORS_ONLN);
    const char *setting = runtime_setting("OMP_NUM_THREADS");
    long limit = setting ? strtol(setting, NULL, 10) : rank_share_of_processors();
    if (limit > 0 && limit < count)
        count = limit;
    pool.wanted = count < 1 ? 1 : count > MAX_THREADS ? MAX_THREADS : (int)count;
    pthread_atfork(NULL, NULL, forget_workers);

    setting = runtime_setting("HEDDLE_CPU_THREADS");
    if (!setting)
        return;
    char *end;
    count = strtol(setting, &end, 10);
    pool.has_bad_setting = *end || count < 1 || count > MAX_THREADS;
    if (!pool.has_bad_setting)
        pool.wanted = (int)count;
}

bool pool_init(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialise);
    return !pool.has_bad_setting;
}
