/* The state of a running kernel.
 *
 * The lanes of a warp form groups: those at the same instruction in the same frame. A group
 * executes each instruction at once. The one that is earliest in the code runs first, so the others
 * wait for it to catch up, and that is how lanes reconverge. */
#pragma once

#include "exec/launch.h"

#define ALL_LANES UINT32_MAX

#define FOR_EACH_LANE(lane, lanes) \
    for (unsigned rest_##lane = (lanes), lane; rest_##lane && (lane = first_lane(rest_##lane), 1); \
         rest_##lane &= rest_##lane - 1)

enum { MAX_WARPS = MAX_BLOCK_THREADS / WARP_SIZE, BARRIER_COUNT = 16 };

/* One activation of a function, shared by all of a warp's lanes that came by the same calls. */
typedef struct Frame {
    const Function *function;
    struct Frame *caller, *first_callee, *next; /* `next` is a sibling, or a free frame */
    const Inst *call;
    LaneMask lanes;
    uint32_t depth;
    uint32_t base, top;   /* offsets in each lane's local memory */
    uint32_t stack_bytes; /* the least that a GPU would have used for the calls so far */
    bool is_recursive;    /* some function is active twice */
    Row rows[];
} Frame;

typedef enum {
    GROUP_READY,
    GROUP_YIELDED, /* was polling, and lets the rest of its warp go first */
    GROUP_AT_BARRIER,
    GROUP_AWAITS_TEAM,
    GROUP_AWAITS_WARP,
} GroupState;

typedef struct {
    Frame *frame;
    const Inst *at;
    LaneMask lanes;
    GroupState state;
} Group;

typedef struct Block Block;
typedef struct Machine Machine;

/* A cp.async that has not landed. */
typedef struct {
    const Inst *inst;
    uint64_t destination;
    uint32_t lane, size, group; /* groups are counted for each lane */
    uint64_t serial;            /* counts the warp's copies */
    char bytes[16];
} PendingCopy;

/* An arrival on an mbarrier that follows a lane's copies with lower serial numbers. */
typedef struct {
    Warp *warp;
    const Inst *inst;
    unsigned lane;
    uint64_t serial;
    char *barrier;
} PendingArrival;

struct Warp {
    Row *banks[2]; /* the running frame's rows, and the constants */
    Frame *frame;
    Machine *machine;
    Block *block;
    uint32_t index;
    LaneMask alive;
    uint32_t group_count;
    Group groups[WARP_SIZE];

    char *local; /* lane after lane */
    uint32_t local_stride;

    /* Since its turn was last cut short. A poll is idle if the warp has changed nothing since. */
    uint32_t iterations, polls, idle_polls;

    /* When it last ordered its accesses with those of others, on the block's clock. */
    uint32_t released, acquired, synchronized[WARP_SIZE];

    bool is_in_load_batch; /* for the counters */

    VEC(PendingCopy) copies;
    uint64_t copies_started;
    uint32_t groups_committed[WARP_SIZE];
};

typedef struct {
    uint32_t arrived, waiting; /* a bit for each warp */
    uint32_t expected_threads;
    const Inst *inst; /* where the first warp arrived */
    uint32_t voters, votes;
} Barrier;

struct Block {
    uint32_t id[3], multiprocessor;
    Warp *warps;
    uint32_t live_warps; /* a bit for each */
    Barrier barriers[BARRIER_COUNT];
    VEC(PendingArrival) arrivals;
    char *shared;
    struct WordHistory *history;  /* of each word of shared memory; NULL if races are not sought */
    uint32_t clock, last_barrier; /* the clock ticks whenever threads synchronise */
};

struct Machine {
    Launch launch;
    const Module *module;
    HdArena arena;
    jmp_buf stopped;
    CUresult status;

    bool in_lockstep; /* before sm_70, a lane cannot yield to another */
    uint32_t threads, warp_count, shared_storage;
    Extent *shared_layout;
    VEC(Block *) resident;
    Frame **free_frames;                   /* by index of function */
    VEC(Allocation *) watched_allocations; /* those that have a `usage` */
    struct Counters *counters;             /* NULL unless counts are wanted */
    bool progressed; /* something happened that may end a wait: memory changed, or a lane ended */
};

/* Lanes that execute a warp-wide instruction together, each perhaps from a place of its own. */
typedef struct Team {
    LaneMask lanes;
    const Inst *inst[WARP_SIZE];
    Frame *frame[WARP_SIZE];
} Team;

/* ---- warp.c ---- */

typedef enum { TURN_IDLE, TURN_RAN, TURN_CUT_SHORT, TURN_POLLED } Turn;

/* Runs the warp until it ends or waits, or another deserves a turn. */
Turn warp_take_turn(Warp *warp);
void warp_place(Warp *warp, Group group);
/* Moves these waiting lanes on to their next instruction. */
void warp_resume(Warp *warp, LaneMask lanes);
LaneMask warp_lanes_in_state(const Warp *warp, GroupState state);
void warp_end_lanes(Warp *warp, LaneMask lanes);

/* ---- calls.c ---- */

void warp_enter_kernel(Warp *warp);
Handler call_function, return_from_function, exit_kernel;

/* ---- barriers.c, teams.c ---- */

Handler wait_at_barrier, wait_for_team, run_as_team, wait_for_whole_warp;
/* These let go whoever no longer has anyone to wait for. */
void barriers_settle(Warp *warp);
void teams_settle(Warp *warp);

/* ---- Helpers ---- */

static inline unsigned first_lane(LaneMask lanes)
{
    return (unsigned)__builtin_ctz(lanes);
}

static inline uint64_t *row_at(const Warp *warp, Slot slot)
{
    return warp->banks[slot & 1][slot >> 1].lane;
}

static inline uint64_t *row_in_frame(const Warp *warp, Frame *frame, Slot slot)
{
    return (slot & 1 ? warp->banks[1] : frame->rows)[slot >> 1].lane;
}

static inline uint64_t *operand(const Warp *warp, const Inst *inst, unsigned index)
{
    return row_at(warp, inst->operands[index]);
}

static inline LaneMask predicate_of(const uint64_t *row, const Inst *inst, unsigned index)
{
    return (LaneMask)*row ^ -(inst->negated >> index & 1);
}

static inline LaneMask read_predicate(const Warp *warp, const Inst *inst, unsigned index)
{
    return predicate_of(operand(warp, inst, index), inst, index);
}

static inline void write_predicate(uint64_t *row, LaneMask lanes, LaneMask value)
{
    *row = (*row & ~lanes) | (value & lanes);
}

static inline char *lane_local(const Warp *warp, unsigned lane)
{
    return warp->local + (size_t)lane * warp->local_stride;
}

static inline uint32_t thread_number(const Warp *warp, unsigned lane)
{
    return warp->index * WARP_SIZE + lane;
}

static inline uint32_t thread_coordinate(const Machine *machine, uint32_t thread, unsigned axis)
{
    const uint32_t *size = machine->launch.block;
    return axis == 0   ? (thread < size[0] ? thread : thread % size[0])
           : axis == 1 ? thread / size[0] % size[1]
                       : thread / (size[0] * size[1]);
}

static inline void note_poll(Warp *warp)
{
    warp->polls++;
    warp->idle_polls++;
}

static inline void note_change(Warp *warp)
{
    warp->idle_polls = 0;
    warp->machine->progressed = true;
}
