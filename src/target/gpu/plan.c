/* The order of the steps that bring OpenMP into SPMD form. */
#include "target/gpu/plan.h"

#include "target/common/interchange.h"

bool plan_is_region(const HdGpuPlanner *p, const HdInst *inst)
{
    if (inst->op != IR_PARALLEL || !p->fn->kernel)
        return false;
    for (const HdInst *parent = ir_parent(inst); parent; parent = ir_parent(parent))
        if (parent->op == IR_PARALLEL || parent->op == IR_CRITICAL)
            return false;
    return true;
}

HdInst *plan_region_around(const HdGpuPlanner *p, const HdInst *inst)
{
    HdInst *parent = ir_parent(inst);
    while (parent && !plan_is_region(p, parent))
        parent = ir_parent(parent);
    return parent;
}

HdValue gpu_shared_object(HdFunc *fn, uint64_t size, uint32_t align)
{
    HdBuilder b = ir_builder_before(fn, fn->body.first);
    HdValue object = ir_nullary(&b, IR_SHARED, IR_PTR);
    object->number = (int64_t)size;
    object->align = align;
    return object;
}

/* An ALLOCA may only stand directly in a function or a fork. */
static void settle_allocas(HdFunc *fn)
{
    HdValueList strays = {0};
    IR_WALK(inst, &fn->body)
        if (inst->op == IR_ALLOCA && ir_parent(inst) != edit_enclosing_fork(inst))
            VEC_PUSH(opt_scratch(fn), &strays, inst);
    VEC_FOR_EACH(stray, &strays) {
        const HdInst *fork = edit_enclosing_fork(*stray);
        HdBuilder b = ir_builder_before(fn, fork ? ir_arm(fork, 0)->first : fn->body.first);
        edit_move(&b, *stray);
    }
}

static void finish_step(HdGpuPlanner *p, const char *name)
{
    ir_update_all_args(p->fn);
    opt_build_ssa(p->fn);
    settle_allocas(p->fn);
    opt_finish_pass(p->fn, &p->program->options->opt, name);
}

static HdValueList find_all(HdFunc *fn, HdOp op)
{
    HdValueList found = {0};
    IR_WALK(inst, &fn->body)
        if (inst->op == op)
            VEC_PUSH(fn->module->arena, &found, inst);
    return found;
}

/* Threads are a GPU's lanes already, so a simd loop has one. */
static bool dissolve_simd(HdGpuPlanner *p)
{
    HdValueList simds = find_all(p->fn, IR_SIMD);
    for (uint32_t i = simds.count; i-- > 0;) {
        HdValueList reductions = nest_find_own(p->fn, simds.items[i], IR_REDUCE);
        HdValueList loops = nest_find_own(p->fn, simds.items[i], IR_WORKSHARE);
        VEC_FOR_EACH(it, &reductions) {
            HdBuilder b = ir_builder_before(p->fn, *it);
            HdValue address = ir_arg(*it, 0), old = ir_load(&b, (*it)->memory, address);
            ir_store(&b, (*it)->memory, address,
                     ir_binary(&b, (*it)->combiner, old, ir_arg(*it, 1)));
            ir_remove(*it);
        }
        VEC_FOR_EACH(loop, &loops)
            schedule_for_gpu(p, *loop);
        edit_into_block(simds.items[i], 0);
    }
    return simds.count > 0;
}

static bool polls_in_critical(const HdGpuPlanner *p)
{
    IR_WALK(inst, &p->fn->body) {
        if (inst->op != IR_CRITICAL)
            continue;
        HdBlockUses found = uses_of_block(&p->program->uses, ir_arm(inst, 0));
        if ((found.own | found.called) & USES_POLLING)
            return true;
    }
    return false;
}

static void prepare(HdGpuPlanner *p)
{
    p->program->polls_in_critical |= polls_in_critical(p);
    HdBlockUses found = uses_of_block(&p->program->uses, &p->fn->body);
    p->uses = found.own | found.called;
    p->launch = (HdGpuLaunch){.kernel = p->fn, .argument_count = p->fn->params.count};
    if (dissolve_simd(p)) {
        finish_step(p, "dissolving simd loops");
        opt_function(p->fn, &p->program->options->opt);
    }
    if (!p->fn->kernel)
        return;
    interchange_nests(p->fn, &p->program->uses);
    OPT_RUN(p->fn, &p->program->options->opt, gpu_mark_invariant_loads);
    grid_choose(p);
    p->program->has_regions |= p->has_regions;
}

static void plan_function(HdGpuPlanner *p)
{
    HdFunc *fn = p->fn;
    storage_lower(p);
    finish_step(p, "placing storage");
    if (fn->kernel)
        grid_describe(p);

    HdValueList loops = find_all(fn, IR_WORKSHARE);
    VEC_FOR_EACH(loop, &loops)
        schedule_for_gpu(p, *loop);
    finish_step(p, "scheduling");

    context_resolve(p);
    ir_update_all_args(fn);
    if (p->has_regions)
        serial_guard(p);
    HdValueList criticals = find_all(fn, IR_CRITICAL);
    const HdGpuOptions *options = p->program->options;
    if (criticals.count && options->has_independent_threads && !p->program->polls_in_critical &&
        opt_is_enabled(&options->opt, PASS_RECONVERGE))
        opt_reconverge(fn);
    VEC_FOR_EACH(critical, &criticals)
        collective_lower_critical(p, *critical);
    finish_step(p, "planning");
}

HdGpuLaunches gpu_plan(HdModule *program, const HdGpuOptions *options)
{
    HdGpuProgram whole = {.options = options, .uses = uses_analyze(program)};
    VEC(HdGpuPlanner) planners = {0};
    VEC_FOR_EACH(symbol, &program->symbols)
        if ((*symbol)->func && !ir_is_grid_kernel((*symbol)->func))
            VEC_PUSH(program->arena, &planners,
                     (HdGpuPlanner){.program = &whole, .fn = (*symbol)->func});
    VEC_FOR_EACH(p, &planners)
        prepare(p);
    context_find_takers(&whole, program);

    HdGpuLaunches launches = {0};
    VEC_FOR_EACH(p, &planners) {
        plan_function(p);
        if (p->fn->kernel)
            VEC_PUSH(program->arena, &launches, p->launch);
    }
    return launches;
}

void gpu_legalize(HdFunc *fn, const HdGpuOptions *options)
{
    const HdOptOptions *opt = &options->opt;
    bool is_grid = ir_is_grid_kernel(fn);
    bool changed = is_grid && OPT_RUN(fn, opt, gpu_copy_escaping_arguments);
    changed |= OPT_RUN(fn, opt, gpu_expand_copies);
    changed |= OPT_RUN(fn, opt, opt_pack_narrow_accesses);
    changed |= options->has_independent_threads &&
               OPT_RUN_OPTIONAL(fn, opt, PASS_WARP_ATOMICS, opt_combine_atomics_in_warps);
    changed |= gpu_expand_atomics(fn, options);
    opt_finish_pass(fn, opt, "gpu_expand_atomics");
    if (changed)
        opt_function(fn, opt);
    if (is_grid)
        OPT_RUN(fn, opt, gpu_mark_restricted_loads);
    if (OPT_RUN_OPTIONAL(fn, opt, PASS_BARRIERS, opt_remove_barriers))
        opt_clean_up(fn, opt);
}
