/* The order of the passes that make a GPU's code fast. One budget of registers steers those that
 * trade registers for speed. */
#include "target/gpu/tune.h"
#include "opt/motion.h"

/* A carried address takes two registers, and frees few. */
static bool carry_addresses(HdFunc *fn, uint32_t budget)
{
    if (!edit_contains(&fn->body, IR_LOOP))
        return false;
    uint32_t peak = gpu_measure_pressure(fn).peak;
    return peak < budget && opt_carry_addresses(fn, (budget - peak) / 2);
}

static bool run_within(HdFunc *fn, const HdOptOptions *opt, HdOptionalPass id, HdBudgetedPass *pass,
                       uint32_t budget)
{
    bool changed = opt_is_enabled(opt, id) && pass(fn, budget);
    opt_finish_pass(fn, opt, opt_pass_name(id));
    return changed;
}

void gpu_tune(HdFunc *fn, const HdGpuOptions *options, HdLaunchBounds bounds)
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
    uint32_t budget = gpu_choose_budget(fn, options, bounds);
    if (run_within(fn, opt, PASS_ADDRESSES, carry_addresses, budget))
        opt_clean_up(fn, opt);
    if (run_within(fn, opt, PASS_UNROLL_LOADS, gpu_unroll_loading_loops, budget))
        opt_clean_up(fn, opt);
    if (options->suit_addresses && OPT_RUN(fn, opt, options->suit_addresses)) {
        opt_clean_up(fn, opt);
        OPT_RUN(fn, opt, opt_hoist_invariants);
        OPT_RUN_OPTIONAL(fn, opt, PASS_HOIST, opt_hoist_common);
    }
    if (options->sm && OPT_RUN_OPTIONAL(fn, opt, PASS_WIDEN, gpu_widen_accesses))
        OPT_RUN(fn, opt, opt_remove_dead_code);
    OPT_RUN_OPTIONAL(fn, opt, PASS_SINK, opt_sink);
    run_within(fn, opt, PASS_EARLY_LOADS, gpu_issue_loads_early, budget);
    if (run_within(fn, opt, PASS_REMATERIALIZE, gpu_rematerialize, budget))
        OPT_RUN(fn, opt, opt_remove_dead_code);
}
