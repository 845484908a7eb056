/* The accesses of the latest instruction are gathered, and priced when the next one issues. */
#include "exec/counters.h"

#include "isa/forms.h"

#include <stdlib.h>
#include <string.h>

enum { SECTOR = 32, WORD = 4, BANKS = 32 };

/* What one instruction of one warp touches in one state space, in sectors or words. */
typedef struct {
    VEC(uint64_t) units;
    uint32_t accesses;
} Request;

typedef struct Counters {
    Counts **by_function;
    const Inst *latest;
    Counts *counts; /* the latest instruction's */
    Request global, local, shared;
    bool is_atomic;
} Counters;

void counters_start(Machine *machine)
{
    Counters *counters = machine->counters = ARENA_NEW(&machine->arena, Counters);
    counters->by_function =
        ARENA_ARRAY(&machine->arena, Counts *, machine->module->functions.count);
}

static int compare_units(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

static void sort_units(Request *request)
{
    qsort(request->units.items, request->units.count, sizeof(uint64_t), compare_units);
}

static bool repeats_unit(const Request *request, uint32_t index)
{
    return index && request->units.items[index] == request->units.items[index - 1];
}

static uint32_t count_sectors(Request *request)
{
    sort_units(request);
    uint32_t sectors = 0;
    for (uint32_t i = 0; i < request->units.count; i++)
        sectors += !repeats_unit(request, i);
    return sectors;
}

/* Each phase takes as many wavefronts as its busiest bank has words to serve. Lanes that read or
 * write one word are served together, but atomic updates of it take turns. */
static void price_shared(Request *request, bool is_atomic, Counts *counts)
{
    sort_units(request);
    const uint64_t *words = request->units.items;
    for (uint32_t i = 0; i < request->units.count;) {
        uint32_t load[BANKS] = {0}, wavefronts = 0;
        for (uint64_t phase = words[i] >> 32; i < request->units.count && words[i] >> 32 == phase;
             i++) {
            uint32_t *bank = &load[words[i] % BANKS];
            *bank += is_atomic || !repeats_unit(request, i);
            wavefronts = *bank > wavefronts ? *bank : wavefronts;
        }
        counts->of[COUNTER_SHARED_WAVEFRONTS] += wavefronts;
        counts->of[COUNTER_BANK_CONFLICTS] += wavefronts - 1;
    }
}

static void price_requests(Counters *counters)
{
    Request *global = &counters->global, *local = &counters->local, *shared = &counters->shared;
    Counts *counts = counters->counts;
    if (global->accesses) {
        counts->of[COUNTER_GLOBAL_REQUESTS]++;
        counts->of[COUNTER_GLOBAL_TRANSACTIONS] += count_sectors(global);
        counts->of[COUNTER_GLOBAL_ATOMICS] += counters->is_atomic ? global->accesses : 0;
    }
    if (local->accesses) {
        counts->of[COUNTER_LOCAL_REQUESTS]++;
        counts->of[COUNTER_LOCAL_TRANSACTIONS] += count_sectors(local);
    }
    if (shared->accesses) {
        counts->of[COUNTER_SHARED_REQUESTS]++;
        price_shared(shared, counters->is_atomic, counts);
        counts->of[COUNTER_SHARED_ATOMICS] += counters->is_atomic ? shared->accesses : 0;
    }
    global->accesses = local->accesses = shared->accesses = 0;
    global->units.count = local->units.count = shared->units.count = 0;
}

static bool passes_parameter(const Inst *inst)
{
    return inst_has(inst, S_PARAM) || inst_has(inst, S_PARAM_FUNC) || inst_has(inst, S_PARAM_ENTRY);
}

static bool is_move(const Inst *inst)
{
    return strncmp(inst->text, "mov.", 4) == 0 || strncmp(inst->text, "cvta.", 5) == 0 ||
           passes_parameter(inst);
}

static bool diverges(const Warp *warp, const Inst *inst, LaneMask enabled, LaneMask group)
{
    if (!enabled || enabled != group || inst->flow != FLOW_TABLE)
        return enabled && enabled != group;
    const uint64_t *entry = operand(warp, inst, 0);
    uint32_t first = (uint32_t)entry[first_lane(enabled)];
    FOR_EACH_LANE(lane, enabled) {
        uint32_t own = (uint32_t)entry[lane];
        if (own >= inst->target_count || inst->targets[own] != inst->targets[first])
            return true;
    }
    return false;
}

void counters_note_issue(Warp *warp, const Inst *inst, LaneMask enabled, LaneMask group)
{
    if (inst->is_implied)
        return;
    Counters *counters = warp->machine->counters;
    price_requests(counters);
    const Function *function = warp->frame->function;
    Counts **all = &counters->by_function[function->index];
    if (!*all)
        *all = ARENA_ARRAY(&warp->machine->arena, Counts, function->code.count);
    counters->latest = inst;
    counters->counts = *all + (inst - function->code.items);

    uint64_t *count = counters->counts->of;
    count[COUNTER_WARP_INSTRUCTIONS]++;
    count[COUNTER_THREAD_INSTRUCTIONS] += (unsigned)__builtin_popcount(enabled);
    count[COUNTER_MOVES] += is_move(inst);
    count[COUNTER_BARRIERS] += enabled && inst->run == wait_at_barrier;
    warp->is_in_load_batch &= inst->run != wait_at_barrier && inst->flow != FLOW_LEAVES;
    if (inst->flow == FLOW_BRANCH || inst->flow == FLOW_TABLE) {
        warp->is_in_load_batch = false;
        count[COUNTER_BRANCHES]++;
        count[COUNTER_DIVERGENT_BRANCHES] += diverges(warp, inst, enabled, group);
    }
}

/* A phase is 128 bytes of the warp's data: all lanes, or a half or a quarter of them if each moves
 * 8 or 16 bytes. The pieces of a matrix go by their order, since they belong to no lane. */
static uint64_t shared_phase(const Access *access, const Request *request)
{
    uint32_t place = access->site.inst->form->in_whole_warp ? request->accesses : access->site.lane;
    return place * access->size / (BANKS * WORD);
}

void counters_note_access(const Access *access, uint64_t offset)
{
    Machine *machine = access->site.warp->machine;
    Counters *counters = machine->counters;
    /* An asynchronous copy was counted when it started, a GPU passes arguments in registers, and
     * what a system call reads is the driver's affair. */
    const Inst *inst = access->site.inst;
    if (inst != counters->latest || passes_parameter(inst) || inst->call)
        return;
    counters->is_atomic = access->kind == ACCESS_UPDATE;
    Suffix space = access->found_space;
    Request *request = space == S_SHARED  ? &counters->shared
                       : space == S_LOCAL ? &counters->local
                                          : &counters->global;
    uint64_t first = offset / WORD, last = (offset + access->size - 1) / WORD;
    if (space == S_SHARED) {
        for (uint64_t word = first; word <= last; word++)
            VEC_PUSH(&machine->arena, &request->units, shared_phase(access, request) << 32 | word);
    } else if (space == S_LOCAL) {
        /* The lanes' local memories are interleaved word by word. */
        for (uint64_t word = first; word <= last; word++)
            VEC_PUSH(&machine->arena, &request->units,
                     (word * WARP_SIZE + access->site.lane) * WORD / SECTOR);
    } else {
        VEC_PUSH(&machine->arena, &request->units, offset / SECTOR); /* aligned, so within one */
        if (access->kind == ACCESS_READ && space != S_CONST) {
            counters->counts->of[COUNTER_LOAD_BATCHES] += !access->site.warp->is_in_load_batch;
            access->site.warp->is_in_load_batch = true;
        }
    }
    request->accesses++;
}

void counters_finish(Machine *machine)
{
    price_requests(machine->counters);
    totals_add_launch(&machine->launch, machine->counters->by_function);
}
