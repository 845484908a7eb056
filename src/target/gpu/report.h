/* What users are told about a kernel on a GPU: its occupancy, and the lines that waste lanes or
 * memory traffic. All of it is predicted from the IR that is about to be printed. */
#pragma once

#include "opt/specialize.h"
#include "target/gpu/launch.h"

/* Why it is not known how the lanes' values differ. A later one outweighs an earlier. */
typedef enum {
    SPREAD_NONE,
    SPREAD_STRIDE,    /* their index is multiplied by a number that only the run knows */
    SPREAD_IRREGULAR, /* it went through arithmetic or control flow that is not followed */
    SPREAD_DATA,      /* they loaded different values */
} HdSpread;

typedef enum { FINDING_DIVERGENT, FINDING_UNCOALESCED, FINDING_BANK_CONFLICT } HdFindingKind;

typedef struct {
    HdFindingKind kind;
    HdLoc loc;
    const char *access; /* "load", "store" or "atomic"; NULL for a branch */
    bool is_certain;    /* given the block's shape. If not, `cost` is the worst that may be. */
    HdSpread spread;
    /* Sectors for each request, or the ways of a conflict; and the least that it could be. */
    uint32_t cost, ideal;
    int64_t stride; /* bytes from each lane to the next, or 0 if that varies or is not known */
} HdFinding;

typedef VEC(HdFinding) HdFindings;

typedef enum {
    BLOCK_ASSUMED,
    BLOCK_GIVEN, /* by whoever asked for the report */
    BLOCK_BOUNDED,
    BLOCK_DECLARED,
    BLOCK_LAUNCHED,
} HdBlockOrigin;

typedef struct {
    const char *symbol, *name;
    HdLoc loc;
    uint32_t block[IR_AXES];
    HdBlockOrigin origin;
    HdKernelDemand demand; /* the registers are an estimate, and the shared memory is the static */
    bool has_dynamic_shared;
    uint32_t wanted_registers; /* the estimate before any limit */
    HdOccupancy occupancy;
    HdFindings findings; /* by line, and the worst of each sort on it */
} HdKernelReport;

/* `kernels` starts empty. */
typedef struct HdGpuReport {
    HdArena *arena;
    uint32_t sm;
    uint32_t block[IR_AXES]; /* of grid kernels that require none; zeros leave it to a guess */
    VEC(HdKernelReport) kernels;
} HdGpuReport;

/* For kernels after gpu_legalize. */
void gpu_report_grid_kernel(HdGpuReport *report, const HdFunc *fn, HdLaunchBounds bounds);
void gpu_report_region(HdGpuReport *report, const HdGpuLaunch *launch);

/* ---- remarks.c ---- */

extern const char *const gpu_limit_names[LIMIT_SHARED + 1];

const char *gpu_describe_occupancy(HdArena *arena, uint32_t sm, const HdKernelReport *kernel);
/* What would let another block fit, or NULL if the multiprocessor is full. */
const char *gpu_describe_next_step(HdArena *arena, uint32_t sm, const HdKernelReport *kernel);
const char *gpu_describe_finding(HdArena *arena, const HdFinding *finding);
void gpu_remark(HdDiags *diags, const HdGpuReport *report);
