/* Mapping OpenMP's parallelism to the CPU: teams to cores, and threads to SIMD lanes. */
#pragma once

#include "opt/edit.h"
#include "opt/passes.h"
#include "target/common/nest.h"
#include "target/common/reduction.h"
#include "target/common/uses.h"
#include "target/cpu/cpu.h"

#include <heddle/cpu_abi.h>

/* schedule.c: these leave variables for opt_build_ssa. */

typedef enum {
    SCHEDULE_SERIAL, /* the team's share goes to one thread */
    SCHEDULE_LANES,  /* it becomes workshares of one dimension, for the vectoriser */
    SCHEDULE_EXACT,  /* each thread takes what OpenMP gives to its number */
} HdThreadSchedule;

typedef struct {
    HdThreadSchedule threads;
    uint32_t lanes;   /* a team's share is a multiple of this, where there is enough work */
    bool exact_teams; /* the program can see team numbers, so dist_schedule holds */
} HdSchedule;

void schedule_workshare(HdFunc *fn, HdInst *workshare, HdSchedule schedule);
/* Runs a last dimension that is too short for a gang as a plain loop in each iteration. */
bool schedule_serialize_short_dimension(HdFunc *fn, HdInst *workshare);
/* Does so in a copy of the fork, which is chosen at run time. Returns the copy, or NULL. */
HdInst *schedule_split_off_short_version(HdFunc *fn, HdInst *fork, HdInst *workshare);

/* jam.c: for a workshare whose iterations may run in any order. */
bool jam_rows(HdFunc *fn, HdInst *workshare);

/* interleaved.c: for a SIMD whose loop is better left to the C compiler. */
bool interleaved_suits_c_compiler(HdFunc *fn, const HdInst *simd);
void interleaved_prepare(HdFunc *fn, const HdInst *simd);

/* combine.c: cheaper ways to do updates that commute. */

/* Sends a kernel's atomic updates to a copy per team, and returns whether there were any. `work` is
 * the number of iterations, or NULL. */
bool combine_privatize_atomics(HdFunc *kernel, HdInst *teams, const HdUses *uses, HdValue work);
/* Lets each team leave its reductions' results in a slot, to be combined in order after the fork.
 */
enum { COMBINE_MAX_TEAMS = 1024 };
void combine_in_team_order(HdFunc *fn, HdInst *teams, HdValue team_count);
void combine_mark_team_scope(HdFunc *fn);

typedef struct {
    bool reads_extents; /* of its arguments */
    /* It has scalar code that a C compiler may vectorise: a loop within the iterations of a
     * parallel loop or outside any, or a lane's stores to a record. */
    bool suits_c_compiler;
} HdPlanned;

/* plan.c: leaves no SIMD or WORKSHARE. A TEAMS or PARALLEL then has its final count as its first
 * operand, and HD_CPU_FORK_ bits and the gang's width in its immediate. */
enum { PLAN_WIDTH_SHIFT = 8 };
HdPlanned plan_function(HdFunc *fn, const HdUses *uses, HdDiags *diags,
                        const HdCpuOptions *options);

/* outline.c: makes each fork's arm a function, added to the module, for the runtime to run. */
void outline_forks(HdFunc *fn);

/* services.c: turns what the printers do not know into plain code and calls to the runtime. */
void services_insert_yields(HdFunc *fn, const HdUses *uses);
void services_lower(HdFunc *fn);
HdValue services_read_context(HdBuilder *b, HdIrMemory memory, size_t offset);
HdInst *services_call(HdBuilder *b, HdIrType result, size_t offset);

#define CONTEXT_FIELD(b, field) services_read_context(b, MEM_I32, offsetof(HdCpuContext, field))
#define SERVICE_CALL(b, result, name) services_call(b, result, offsetof(HdCpuServices, name))
