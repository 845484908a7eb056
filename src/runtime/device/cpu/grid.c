/* A grid launch: its blocks on the pool's threads, their memory, and how a launch fails. */
#include "runtime/device/cpu/grid.h"

#include "runtime/device/cpu/pool.h"
#include "runtime/print.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* Each fiber takes two of the 65,530 mappings that Linux gives a process by default. */
    MAX_FIBERS = 16384,
    LEAST_BLOCK_MEMORY = 1 << 20, /* address space; only what is touched takes memory */
};

/* ---- Failing ---- */

void grid_fail(HdGridRun *run, HdGridStatus status, const char *message)
{
    HdGridStatus expected = GRID_OK;
    if (atomic_compare_exchange_strong(&run->status, &expected, status))
        runtime_error(run->launch->site, "the kernel stopped: %s", message);
}

static _Noreturn void stop(HdCpuContext *context, const char *message)
{
    HdGridScope *scope = context->state;
    message = message ? message : "abort";
    grid_fail(scope->run, print_is_assertion(message) ? GRID_ASSERTED : GRID_TRAPPED, message);
    _longjmp(scope->failure, 1);
}

static void *allocate(HdCpuContext *context, uint64_t size)
{
    void *memory = cpu_allocate(size, 64);
    if (!memory)
        stop(context, "the device has no room for a thread's variables");
    return memory;
}

/* A fault in here would leave the file locked, so it is not caught. */
static int32_t print(HdCpuContext *context, const char *format, const void *slots)
{
    HdGridScope *scope = context->state;
    grid_running_scope = NULL;
    int32_t count = print_slots(scope->run->launch->output, format, slots);
    grid_running_scope = scope;
    return count;
}

static const HdCpuServices services = {
    .yield = block_yield,
    .allocate = allocate,
    .try_allocate = cpu_service_try_allocate,
    .release = cpu_service_release,
    .print = print,
    .abort = stop,
    .seconds = cpu_service_seconds,
    .reduce_warps = warp_reduce_all,
    .run_matrix_op = warp_run_matrix_op,
    .sync_block = block_sync,
    .sync_warp = block_sync_warp,
    .converge = block_converge,
};

/* ---- The memory of a thread's blocks ---- */

static _Thread_local struct {
    char *begin;
    size_t size;
} kept;

static pthread_key_t kept_key;

static void free_kept(void *unused)
{
    (void)unused;
    if (kept.size)
        munmap(kept.begin, kept.size);
    kept.size = 0;
}

static void make_kept_key(void)
{
    pthread_key_create(&kept_key, free_kept);
}

/* Returns HdCpuBlock's `memory`, or NULL. */
static char *reserve_block_memory(const HdGridRun *run)
{
    size_t before = align_up(run->kernel->memory_size, HD_CPU_BLOCK_ALIGN);
    size_t size = before + run->launch->shared_size;
    if (size >= kept.size) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, make_kept_key);
        pthread_setspecific(kept_key, &kept);
        free_kept(NULL);
        size = align_up(size + 1, LEAST_BLOCK_MEMORY);
        kept.begin = mmap(NULL, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (kept.begin == MAP_FAILED)
            return NULL;
        kept.size = size;
    }
    return kept.begin + before;
}

/* ---- Blocks ---- */

static void run_range(HdGridRun *run, HdCpuContext *context, HdCpuBlock *block, uint64_t count)
{
    const HdCpuGridKernel *kernel = run->kernel;
    for (; count && !grid_has_failed(run); count--) {
        if (kernel->has_fibers)
            block_run_threads(run, context);
        else
            kernel->entry(context, run->launch->arguments);
        for (int axis = 0; axis < 3 && ++block->index[axis] == block->grid_size[axis]; axis++)
            block->index[axis] = 0;
    }
}

static void run_blocks(HdGridRun *run, uint64_t first, uint64_t count)
{
    const HdGridLaunch *launch = run->launch;
    HdCpuBlock block = {.memory = reserve_block_memory(run)};
    if (!block.memory) {
        grid_fail(run, GRID_TRAPPED, "the device has no room for a block's variables");
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        block.index[axis] = (uint32_t)(first % launch->grid[axis]);
        first /= launch->grid[axis];
        block.size[axis] = launch->block[axis];
        block.grid_size[axis] = launch->grid[axis];
    }
    HdGridScope scope;
    scope.run = run;
    HdCpuContext context = run->context;
    context.block = &block;
    context.state = &scope;
    grid_catch_faults();
    grid_running_scope = &scope;
    if (!_setjmp(scope.failure))
        run_range(run, &context, &block, count);
    grid_running_scope = NULL;
#ifdef __x86_64__
    __builtin_ia32_sfence(); /* a release does not order streaming stores */
#endif
}

static void run_in_any_order(void *argument, uint32_t first, uint32_t end)
{
    HdGridRun *run = argument;
    run_blocks(run, run->first_block + first, end - first);
}

/* A block starts only after all earlier ones have, so it can wait for them. */
static void run_in_order(void *argument, uint32_t first, uint32_t end)
{
    (void)first, (void)end;
    HdGridRun *run = argument;
    for (uint64_t next; !grid_has_failed(run) && (next = run->next_block++) < run->block_count;)
        run_blocks(run, next, 1);
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

HdGridStatus cpu_run_grid(const HdGridLaunch *launch, int device_number)
{
    uint32_t threads = launch->block[0] * launch->block[1] * launch->block[2];
    HdGridRun run = {.launch = launch,
                     .kernel = launch->kernel->handle,
                     .context = {.services = &services,
                                 .cached_bytes = cpu_cached_bytes(),
                                 .device_number = device_number,
                                 .cores = pool_size(),
                                 .team_count = 1,
                                 .thread_count = (int32_t)threads,
                                 .thread_limit = HD_CPU_MAX_THREADS},
                     .block_count = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2]};
    if (run.kernel->has_fibers) {
        uint64_t workers = smaller((uint64_t)pool_size(), MAX_FIBERS / threads);
        pool_run(run_in_order, &run, (uint32_t)smaller(workers, run.block_count));
        return run.status;
    }
    for (; run.first_block < run.block_count && !grid_has_failed(&run);
         run.first_block += INT32_MAX)
        pool_run(run_in_any_order, &run,
                 (uint32_t)smaller(run.block_count - run.first_block, INT32_MAX));
    return run.status;
}
