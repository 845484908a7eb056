/* The order of the passes that make a GPU's code fast. One budget of registers steers those that
 * trade registers for speed. */
#include "target/gpu/tune.h"
#include "opt/motion.h"

static bool finish(HdFunc *fn, const HdOptOptions *opt, HdOptionalPass id, bool changed)
{
    if (changed)
        opt_finish_pass(fn, opt, opt_pass_name(id));
    return changed;
}

/* For a pass that takes more than the function. Scratch data outlives one that changes nothing. */
#define RUN_WITH(fn, opt, id, pass, ...) \
    (opt_is_enabled(opt, id) && finish(fn, opt, id, pass(fn, __VA_ARGS__)))

/* Returns the budget. */
static uint32_t tune_loops(HdFunc *fn, const HdGpuOptions *options, HdLaunchBounds bounds)
{
    const HdOptOptions *opt = &options->opt;
    uint32_t peak = gpu_measure_pressure(fn).peak;
    uint32_t budget = gpu_choose_budget(peak, options, bounds);
    if (!fn->may_hold[IR_LOOP])
        return budget;
    /* A carried address takes two registers, and frees few. */
    if (peak < budget &&
        RUN_WITH(fn, opt, PASS_ADDRESSES, opt_carry_addresses, (budget - peak) / 2))
        opt_clean_up(fn, opt);
    if (RUN_WITH(fn, opt, PASS_UNROLL_LOADS, gpu_unroll_loading_loops, budget))
        opt_clean_up(fn, opt);
    return budget;
}

/* Returns the highest pressure. */
static uint32_t schedule(HdFunc *fn, const HdOptOptions *opt, uint32_t budget)
{
    HdPressure pressure = gpu_measure_pressure(fn);
    if (RUN_WITH(fn, opt, PASS_EARLY_LOADS, gpu_issue_loads_early, &pressure, budget))
        pressure = gpu_measure_pressure(fn);
    if (RUN_WITH(fn, opt, PASS_REMATERIALIZE, gpu_rematerialize, &pressure, budget)) {
        OPT_RUN(fn, opt, opt_remove_dead_code);
        pressure = gpu_measure_pressure(fn);
    }
    arena_reset(opt_scratch(fn));
    return pressure.peak;
}

uint32_t gpu_tune(HdFunc *fn, const HdGpuOptions *options, HdLaunchBounds bounds)
{
    const HdOptOptions *opt = &options->opt;
    if (OPT_RUN_OPTIONAL(fn, opt, PASS_UNROLL_NESTS, gpu_mark_short_nests))
        opt_function(fn, opt);
    if (OPT_RUN_OPTIONAL(fn, opt, PASS_SELECTS, opt_merge_arms))
        opt_clean_up(fn, opt);
    OPT_RUN_OPTIONAL(fn, opt, PASS_HOIST, opt_hoist_common);
    if (OPT_RUN_OPTIONAL(fn, opt, PASS_ADDRESSES, opt_chain_addresses)) {
        opt_clean_up(fn, opt);
        OPT_RUN(fn, opt, opt_hoist_invariants);
    }
    uint32_t budget = tune_loops(fn, options, bounds);
    if (options->suit_addresses && OPT_RUN(fn, opt, options->suit_addresses)) {
        opt_clean_up(fn, opt);
        OPT_RUN(fn, opt, opt_hoist_invariants);
        OPT_RUN_OPTIONAL(fn, opt, PASS_HOIST, opt_hoist_common);
    }
    if (options->sm && OPT_RUN_OPTIONAL(fn, opt, PASS_WIDEN, gpu_widen_accesses))
        OPT_RUN(fn, opt, opt_remove_dead_code);
    OPT_RUN_OPTIONAL(fn, opt, PASS_SINK, opt_sink);
    return schedule(fn, opt, budget);
}
