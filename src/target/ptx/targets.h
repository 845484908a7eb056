/* NVIDIA's architectures, the PTX versions that name them, and what each can do. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Architectures and versions are ten times their number: sm_75 is 75, and PTX 6.3 is 63. */
typedef struct {
    const char *name;
    uint32_t sm, version; /* the first version that has the target */
    char suffix; /* 'a' runs on that chip alone, 'f' within its family, 0 on all later ones */
} HdPtxTarget;

/* clang-format off */
#define PTX_FEATURES(X) \
    /* id                  sm; its first PTX version has each of these */ \
    X(DOUBLE_ATOMIC_ADD,   60) \
    X(SCOPED_ATOMICS,      60) \
    X(SYNC_WARP_OPS,       70) /* shfl.sync and its kin, which older chips do not need */ \
    X(MEMORY_MODEL,        70) /* ld.relaxed, fence.sc */ \
    X(INDEPENDENT_THREADS, 70) /* a lane can wait for another of its warp */ \
    X(ACTIVE_MASK,         75) /* sm_70 has these two, but not in its first version */ \
    X(SLEEP,               75) \
    X(WARP_REDUCE,         80)

#define PTX_FEATURE_ENUM(id, sm) PTX_##id,
typedef enum { PTX_FEATURES(PTX_FEATURE_ENUM) PTX_FEATURE_COUNT } HdPtxFeature;
/* clang-format on */

enum { PTX_MAX_STATIC_SHARED = 48 << 10 };

/* By rising architecture, and ended by one without a name. */
extern const HdPtxTarget ptx_targets[];

/* Where none is named: the oldest that CUDA 13's tools accept, which runs on all later GPUs. */
#define PTX_DEFAULT_TARGET "sm_75"

/* NULL if there is none. */
const HdPtxTarget *ptx_target_named(const char *name);
/* The newest that a GPU can run and its driver can read, or NULL. `driver` is as cuDriverGetVersion
 * gives it: 12040 for CUDA 12.4. */
const HdPtxTarget *ptx_target_for(uint32_t sm, int driver);
bool ptx_runs_on(const HdPtxTarget *target, uint32_t sm, int driver);
/* Of PTX, that the driver reads. */
uint32_t ptx_newest_version(int driver);
/* From a line that says "7.1". 0 if there is no such version. */
uint32_t ptx_version_named(const char *text);

uint32_t ptx_first_sm(HdPtxFeature feature);
bool ptx_has(const HdPtxTarget *target, HdPtxFeature feature);
