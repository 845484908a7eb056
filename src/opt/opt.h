/* The target-neutral optimiser. */
#pragma once

#include "ir/ir.h"

/* The passes that HEDDLE_SKIP_PASSES can switch off: see docs/gpu-optimiser.md. */
/* clang-format off */
#define OPT_OPTIONAL_PASSES(X) \
    X(ADDRESSES, "addresses") \
    X(UNROLL_LOADS, "unroll-loads") \
    X(SELECTS, "selects") \
    X(HOIST, "hoist") \
    X(UNROLL_NESTS, "unroll-nests") \
    X(REGISTER_LIMIT, "register-limit") \
    X(SINK, "sink") \
    X(REMATERIALIZE, "rematerialize") \
    X(EARLY_LOADS, "early-loads") \
    X(WIDEN, "widen") \
    \
    X(BARRIERS, "barriers") \
    X(WARP_ATOMICS, "warp-atomics") \
    X(UNIFORM_BRANCHES, "uniform-branches") \
    X(RECONVERGE, "reconverge")

#define OPT_PASS_ENUM(id, name) PASS_##id,
typedef enum { OPT_OPTIONAL_PASSES(OPT_PASS_ENUM) PASS_COUNT } HdOptionalPass;
/* clang-format on */

const char *opt_pass_name(HdOptionalPass pass);
/* Sets a bit for each name in a list with commas, which may be NULL. Returns what is left of that
 * at the first unknown name, or NULL. */
const char *opt_read_pass_names(const char *list, uint32_t *passes);

typedef struct {
    int level;   /* as in -O0 to -O3 */
    bool verify; /* after every pass, aborting with the pass's name and the faulty function */
    /* A whole program keeps only its kernels and mapped variables, and what they reach. Otherwise
     * exported and weak symbols stay too, and weak ones are not inlined. */
    bool is_whole_program;
    uint32_t skipped;  /* a bit for each HdOptionalPass */
    bool has_no_calls; /* the target, so INLINE_ALWAYS knows no limit */
} HdOptOptions;

static inline bool opt_is_enabled(const HdOptOptions *options, HdOptionalPass pass)
{
    return !(options->skipped >> pass & 1);
}

void opt_module(HdModule *module, const HdOptOptions *options);

/* Runs one pass on every function, for tests. False if there is no pass of that name. */
bool opt_run_named_pass(HdModule *module, const char *name);
