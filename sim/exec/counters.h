/* Counts the work of each instruction of a launch: see "Counters" in docs/simulator.md. */
#pragma once

#include "exec/access.h"

/* clang-format off */
#define COUNTERS(X) \
    X(WARP_INSTRUCTIONS, "warp_instructions") \
    X(THREAD_INSTRUCTIONS, "thread_instructions") \
    X(MOVES, "moves") \
    X(BRANCHES, "branches") \
    X(DIVERGENT_BRANCHES, "divergent_branches") \
    X(GLOBAL_REQUESTS, "global_requests") \
    X(GLOBAL_TRANSACTIONS, "global_transactions") \
    X(LOAD_BATCHES, "load_batches") \
    X(LOCAL_REQUESTS, "local_requests") \
    X(LOCAL_TRANSACTIONS, "local_transactions") \
    X(SHARED_REQUESTS, "shared_requests") \
    X(SHARED_WAVEFRONTS, "shared_wavefronts") \
    X(BANK_CONFLICTS, "bank_conflicts") \
    X(GLOBAL_ATOMICS, "global_atomics") \
    X(SHARED_ATOMICS, "shared_atomics") \
    X(BARRIERS, "barriers")

#define COUNTER_ENUM(id, name) COUNTER_##id,
typedef enum { COUNTERS(COUNTER_ENUM) COUNTER_COUNT } Counter;
/* clang-format on */

typedef struct {
    uint64_t of[COUNTER_COUNT];
} Counts;

void counters_start(Machine *machine);
/* A group is about to execute the instruction; `enabled` are its lanes that pass the guard. */
void counters_note_issue(Warp *warp, const Inst *inst, LaneMask enabled, LaneMask group);
/* The offset is a global address, or counts from the start of shared or local memory. */
void counters_note_access(const Access *access, uint64_t offset);
/* Adds the launch to its kernel's totals. */
void counters_finish(Machine *machine);

/* ---- totals.c ---- */

/* `counts` is by index of function, then of instruction; NULL for a function that never ran. */
void totals_add_launch(const Launch *launch, Counts *const *counts);
