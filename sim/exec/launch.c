/* Schedules the blocks of a grid and their warps, and notices when they are stuck.
 *
 * One block runs at a time, which keeps the working set small. Whenever a warp polls, one more
 * block is started, up to the number that the presented GPU would hold. */
#include "exec/counters.h"
#include "exec/races.h"
#include "exec/report.h"

#include <fenv.h>
#include <string.h>

/* Rounds without progress before the state is first examined, and the longest cycle then sought. */
enum { FIRST_EXAMINATION = 256, LONGEST_CYCLE = 64 };

typedef struct {
    Machine *machine;
    uint64_t started, total;
    uint32_t capacity;
    VEC(Block *) spare;
    uint64_t stalled_rounds, next_examination, remembered_state;
} Grid;

static Block *new_block(Machine *machine)
{
    Block *block = ARENA_NEW(&machine->arena, Block);
    block->warps = ARENA_ARRAY(&machine->arena, Warp, machine->warp_count);
    block->shared = arena_alloc(&machine->arena, machine->shared_storage);
    if (machine->launch.model->finds_races)
        block->history = races_new_history(machine);
    for (uint32_t i = 0; i < machine->warp_count; i++) {
        Warp *warp = &block->warps[i];
        warp->banks[1] = machine->module->constants.items;
        warp->machine = machine;
        warp->block = block;
        warp->index = i;
    }
    return block;
}

static void start_block(Grid *grid)
{
    Machine *machine = grid->machine;
    Block *block = grid->spare.count ? grid->spare.items[--grid->spare.count] : new_block(machine);
    const uint32_t *size = machine->launch.grid;
    uint64_t number = grid->started++;
    block->id[0] = (uint32_t)(number % size[0]);
    block->id[1] = (uint32_t)(number / size[0] % size[1]);
    block->id[2] = (uint32_t)(number / size[0] / size[1]);
    block->multiprocessor = number % MULTIPROCESSORS;
    block->live_warps = (uint32_t)((1ULL << machine->warp_count) - 1);
    memset(block->barriers, 0, sizeof block->barriers);
    block->arrivals.count = 0;
    memory_poison(block->shared, machine->shared_storage);
    races_note_barrier(block);
    for (uint32_t i = 0; i < machine->warp_count; i++) {
        Warp *warp = &block->warps[i];
        uint32_t left = machine->threads - i * WARP_SIZE;
        warp->alive = left < WARP_SIZE ? (1U << left) - 1 : ALL_LANES;
        warp->iterations = warp->polls = warp->idle_polls = 0;
        warp->copies.count = 0;
        warp_enter_kernel(warp);
    }
    VEC_PUSH(&machine->arena, &machine->resident, block);
    machine->progressed = true;
}

/* Gives every warp a turn, and returns the most telling of their outcomes. */
static Turn run_round(Grid *grid)
{
    Machine *machine = grid->machine;
    Turn outcome = TURN_IDLE;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < machine->resident.count; i++) {
        Block *block = machine->resident.items[i];
        FOR_EACH_LANE(index, block->live_warps) {
            Turn turn = warp_take_turn(&block->warps[index]);
            outcome = turn > outcome ? turn : outcome;
        }
        if (block->live_warps)
            machine->resident.items[kept++] = block;
        else
            VEC_PUSH(&machine->arena, &grid->spare, block);
    }
    machine->resident.count = kept;
    return outcome;
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    return hash * 31 + hash_bytes(bytes, size);
}

static uint64_t hash_warp(const Warp *warp)
{
    uint32_t counters[] = {warp->iterations, warp->polls, warp->idle_polls};
    uint64_t hash = mix(0, counters, sizeof counters);
    if (warp->local)
        hash = mix(hash, warp->local, (size_t)WARP_SIZE * warp->local_stride);
    uint64_t groups = 0; /* in any order */
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        uint64_t place[] = {(uintptr_t)group->at, group->lanes, group->state};
        uint64_t own = mix(0, place, sizeof place);
        for (const Frame *frame = group->frame; frame; frame = frame->caller) {
            own = mix(own, &frame->call, sizeof frame->call);
            own = mix(own, frame->rows, frame->function->row_count * sizeof(Row));
        }
        groups += own;
    }
    return mix(hash, &groups, sizeof groups);
}

static uint64_t hash_state(const Machine *machine)
{
    uint64_t hash = 0;
    VEC_FOR_EACH(block, &machine->resident)
        FOR_EACH_LANE(index, (*block)->live_warps)
            hash = hash * 31 + hash_warp(&(*block)->warps[index]);
    return hash;
}

/* Execution is deterministic, so if a state comes back while memory has not changed, it will come
 * back for ever. A long computation is examined ever more rarely. */
static void watch_for_cycle(Grid *grid)
{
    Machine *machine = grid->machine;
    if (machine->progressed) {
        machine->progressed = false;
        grid->stalled_rounds = 0;
        grid->next_examination = FIRST_EXAMINATION;
    } else if (++grid->stalled_rounds == grid->next_examination) {
        grid->remembered_state = hash_state(machine);
    } else if (grid->stalled_rounds > grid->next_examination) {
        if (hash_state(machine) == grid->remembered_state)
            fault_deadlock(machine, true);
        if (grid->stalled_rounds == grid->next_examination + LONGEST_CYCLE)
            grid->next_examination *= 4;
    }
}

static void run_grid(Machine *machine)
{
    const Launch *launch = &machine->launch;
    const Function *kernel = launch->kernel;
    const Module *module = machine->module = kernel->module;
    machine->in_lockstep = module->target < 70;
    machine->threads = launch->block[0] * launch->block[1] * launch->block[2];
    machine->warp_count = (machine->threads + WARP_SIZE - 1) / WARP_SIZE;
    machine->free_frames = ARENA_ARRAY(&machine->arena, Frame *, module->functions.count);
    machine->shared_layout =
        arena_copy(&machine->arena, kernel->shared_layout, module->shared.count * sizeof(Extent));
    machine->shared_layout[0] = (Extent){kernel->shared_storage, launch->dynamic_shared};
    machine->shared_storage =
        kernel->shared_storage + (uint32_t)align_up(launch->dynamic_shared, 16);

    if (launch->model->counts)
        counters_start(machine);

    Grid grid = {.machine = machine};
    grid.total = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    grid.capacity = MULTIPROCESSORS *
                    model_blocks_per_multiprocessor(launch->model, machine->threads,
                                                    kernel->shared_bytes + launch->dynamic_shared);
    Turn outcome = TURN_RAN;
    while (machine->resident.count || grid.started < grid.total) {
        bool has_room = machine->resident.count < grid.capacity && grid.started < grid.total;
        if (!machine->resident.count || (outcome == TURN_POLLED && has_room))
            start_block(&grid);
        outcome = run_round(&grid);
        if (outcome == TURN_IDLE)
            fault_deadlock(machine, false);
        if (outcome > TURN_RAN)
            watch_for_cycle(&grid);
    }
    if (machine->counters)
        counters_finish(machine);
    machine->status = CUDA_SUCCESS;
}

static void run_until_stopped(Machine *machine)
{
    if (!setjmp(machine->stopped))
        run_grid(machine);
}

CUresult launch_run(const Launch *launch)
{
    /* The caller may round differently, or flush subnormal numbers. */
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);

    /* The arena jumps without setting a status. */
    Machine machine = {.launch = *launch, .status = CUDA_ERROR_OUT_OF_MEMORY};
    machine.arena.out_of_memory = &machine.stopped;
    run_until_stopped(&machine);
    VEC_FOR_EACH(allocation, &machine.watched_allocations)
        (*allocation)->usage = NULL;
    arena_free(&machine.arena);
    fesetenv(&callers);
    return machine.status;
}
