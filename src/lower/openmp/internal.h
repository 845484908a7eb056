/* What the parts of OpenMP's lowering share. */
#pragma once

#include "front/constant.h"
#include "front/openmp/directive.h"
#include "lower/openmp/hooks.h"

/* ---- construct.c ---- */

/* All leaves but `target`, which the kernel itself stands for. */
void lower_omp_directive(HdLowering *l, const HdOmpDirective *directive);
/* A statement in a scope of its own. The point after it is reachable. */
void lower_omp_block(HdLowering *l, HdStmt *stmt);
/* The value of a clause's expression as an IR integer of that width; constants stay constants. */
HdValue lower_omp_clause(HdLowering *l, const HdOmpClause *clause, HdIrType type,
                         int64_t otherwise);
/* Enters `if (condition) { ... }`; lower_leave_arm leaves it. */
HdInst *lower_omp_when(HdLowering *l, HdValue condition);

/* ---- shape.c: which code suits a directive ---- */

/* Its leaves, with `loop` replaced by those that it acts as, and with `simd` only where that makes
 * lanes. A loop with none of distribute, for and simd is sequential. */
uint32_t lower_omp_shape(HdLowering *l, const HdOmpDirective *directive);
bool lower_omp_needs_barrier(const HdOmpDirective *directive, uint32_t shape);
/* The loop directive, this one or one nested directly in its forks, whose bounds have the same
 * values before this one as they have there; or NULL. */
const HdOmpDirective *lower_omp_early_bounds(const HdOmpDirective *directive);

/* ---- sharing.c, reduction.c ---- */

typedef struct {
    const HdOmpClause *clause;
    HdDecl *variable;
    HdValue original; /* its address */
    HdValue source;   /* the address of its first value, if it has one */
    HdValue step;     /* of a linear variable */
} HdOmpPrivate;

typedef struct {
    HdOmpReducer reducer;
    const HdOmpDeclaredReduction *declared;
    bool is_scanned;
    HdDecl *variable;
    const HdType *element;
    bool is_behind_pointer;
    HdValue original, copy; /* the addresses of the first elements */
    HdValue offset;         /* of those, in bytes */
    HdValue count;          /* of elements */
} HdOmpReduction;

typedef struct {
    const HdOmpDirective *directive;
    VEC(HdOmpPrivate) privates;
    VEC(HdOmpReduction) reductions;
    bool copies_out;   /* in the last iteration */
    bool has_snapshot; /* of an original that the construct also writes */
} HdOmpSharing;

/* Finds the originals, before any fork. A construct that runs alone needs no copies to reduce. */
HdOmpSharing lower_omp_prepare(HdLowering *l, const HdOmpDirective *directive, bool runs_alone);
void lower_omp_privatise(HdLowering *l, HdOmpSharing *sharing);
void lower_omp_set_linear(HdLowering *l, const HdOmpSharing *sharing, HdValue iteration);
void lower_omp_copy_out(HdLowering *l, const HdOmpSharing *sharing, HdValue is_last);

/* For a `single` construct: where its thread leaves the values of `copyprivate`, or NULL. */
HdValue *lower_omp_prepare_broadcast(HdLowering *l, const HdOmpDirective *directive);
void lower_omp_send(HdLowering *l, const HdOmpDirective *directive, const HdValue *places);
void lower_omp_receive(HdLowering *l, const HdOmpDirective *directive, const HdValue *places);

HdOmpReduction lower_omp_find_reduction(HdLowering *l, const HdOmpClause *clause, uint32_t index);
void lower_omp_begin_reduction(HdLowering *l, HdOmpReduction *reduction);
void lower_omp_end_reduction(HdLowering *l, const HdOmpReduction *reduction);

typedef enum { SCAN_BEFORE_BODY, SCAN_AT_DIRECTIVE, SCAN_AFTER_BODY } HdOmpScanPoint;

/* One thread runs the loop, so the originals hold the running results. */
void lower_omp_scan(HdLowering *l, const HdOmpSharing *sharing, HdOmpScanPoint point);

/* ---- allocators.c ---- */

/* Binds the allocators that `uses_allocators` makes. */
void lower_omp_make_allocators(HdLowering *l, const HdOmpDirective *directive);
/* lower_declare, for a private copy that an `allocate` clause may name. */
HdValue lower_omp_declare_private(HdLowering *l, const HdOmpDirective *directive, HdDecl *variable);

/* ---- loop.c ---- */

/* One loop as i64s, but for the `start` of a pointer, whose `step` is in bytes. */
typedef struct {
    HdValue start, step, count;
} HdOmpRange;

/* One per shared loop. */
HdOmpRange *lower_omp_ranges(HdLowering *l, const HdOmpNest *nest);

typedef struct {
    uint16_t flags; /* of the WORKSHARE; 0 for a sequential loop */
    HdValue team_chunk, thread_chunk;
} HdOmpSchedule;

HdOmpSchedule lower_omp_schedule(HdLowering *l, const HdOmpDirective *directive, uint32_t shape);
void lower_omp_loop(HdLowering *l, const HdOmpSharing *sharing, const HdOmpRange *ranges,
                    HdOmpSchedule schedule);
/* Gives lastprivate and linear loop variables the values that they have after their loops. */
void lower_omp_finish_loop(HdLowering *l, const HdOmpSharing *sharing, const HdOmpRange *ranges);
void lower_omp_sections(HdLowering *l, const HdOmpSharing *sharing);

/* ---- atomic.c ---- */

void lower_omp_atomic(HdLowering *l, const HdOmpAtomic *atomic);
