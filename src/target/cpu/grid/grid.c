/* Choosing between phases and fibers, and the steps to each. */
#include "opt/alias.h"
#include "opt/specialize.h"
#include "target/cpu/grid/internal.h"

/* What a function cannot do for the threads of a phase, unless it is inlined. */
static const uint32_t NEEDS_A_FIBER = USES_GRID_THREAD | USES_LOCKSTEP | USES_ATOMIC_READ;

static bool has_grid_kernels(const HdModule *program)
{
    VEC_FOR_EACH(symbol, &program->symbols)
        if ((*symbol)->func && ir_is_grid_kernel((*symbol)->func))
            return true;
    return false;
}

void grid_prepare(HdModule *program)
{
    if (!has_grid_kernels(program))
        return;
    HdUses uses = uses_analyze(program);
    VEC_FOR_EACH(symbol, &program->symbols) {
        HdFunc *fn = (*symbol)->func;
        HdBlockUses found = fn && !fn->kernel ? uses_of_block(&uses, &fn->body) : (HdBlockUses){0};
        if ((found.own | found.called) & NEEDS_A_FIBER)
            fn->inlining = INLINE_ALWAYS;
    }
}

/* ---- Phases ---- */

/* Moves `first` and the rest of its block, but for the terminator, into a new BLOCK. The jumps to
 * `exit` in there, or the returns if that is NULL, leave the new one instead. */
static HdInst *wrap_rest(HdFunc *fn, HdInst *first, const HdInst *exit)
{
    HdBuilder b = ir_builder_before(fn, first);
    HdInst *block = ir_nullary(&b, IR_BLOCK, IR_VOID);
    HdBuilder inside = ir_builder_in(&b, block, 0), after = ir_builder_at_end(fn, b.block, b.loc);
    edit_move_range(&inside, first, NULL);
    IR_WALK(inst, inside.block) {
        if (inst->op == IR_RETURN || (inst->op == IR_BREAK && inst->target == exit)) {
            inst->op = IR_BREAK;
            inst->target = block;
        }
    }
    if (exit)
        ir_break(&after, ir_parent(block));
    else
        ir_nullary(&after, IR_RETURN, IR_VOID);
    return block;
}

static bool holds_sync(const HdInst *inst)
{
    IR_FOR_EACH_ARM(arm, inst)
        IR_WALK(inner, arm)
            if (grid_is_sync(inner))
                return true;
    return grid_is_sync(inst);
}

/* What follows the last barrier is one phase, in which returning needs no record. */
static HdInst *wrap_last_phase(HdFunc *fn, const HdInst *root)
{
    HdInst *first = ir_arm(root, 0)->last;
    while (first->previous && !holds_sync(first->previous))
        first = first->previous;
    return first->next ? wrap_rest(fn, first, root) : NULL;
}

static bool is_only_used_in(const HdInst *alloca, const HdInst *phase)
{
    IR_WALK(inst, alloca->block)
        VEC_FOR_EACH(arg, &inst->args)
            if (*arg == alloca && !(phase && ir_is_inside(inst, phase)))
                return false;
    return true;
}

static void place_allocas(HdFunc *fn, HdGridEntry *kernel, const HdInst *root, HdInst *last_phase)
{
    IR_FOR_EACH_INST(inst, ir_arm(root, 0)) {
        if (inst->op != IR_ALLOCA)
            continue;
        if (last_phase && is_only_used_in(inst, last_phase)) {
            HdBuilder b = ir_builder_before(fn, ir_arm(last_phase, 0)->first);
            edit_move(&b, inst);
        } else {
            grid_place_alloca(fn, kernel, inst);
        }
    }
    ir_update_all_args(fn);
}

/* An argument's bytes can always be read, and never change. */
static void read_arguments_once(HdFunc *fn, HdInst *root)
{
    HdBuilder b = ir_builder_before(fn, root);
    IR_WALK(inst, ir_arm(root, 0)) {
        HdAddress at = inst->op == IR_LOAD && alias_is_plain_access(inst)
                           ? alias_split(ir_arg(inst, 0))
                           : (HdAddress){0};
        for (uint32_t i = 0; i < fn->params.count; i++) {
            const HdKernelArg *arg = &fn->kernel->args.items[i];
            if (fn->params.items[i] == at.base && arg->is_by_value && at.offset >= 0 &&
                (uint64_t)at.offset + ir_memory_size(inst->memory) <= arg->size) {
                inst->args.items[0] = ir_offset(&b, at.base, at.offset);
                edit_move(&b, inst);
            }
        }
    }
}

static void split_into_phases(HdFunc *fn, HdGridEntry *kernel, HdInst *root)
{
    read_arguments_once(fn, root);
    grid_expand_for_phases(fn, kernel);
    counters_take_grid_strides_together(fn);
    place_allocas(fn, kernel, root, wrap_last_phase(fn, root));
    HdSpine spine = spine_analyze(fn, root);
    if (counters_share(&spine, root))
        spine = spine_analyze(fn, root);
    phases_split(&spine, root, kernel);
}

static void tune_phases(HdFunc *fn, bool has_rows, const HdCpuOptions *options)
{
    OPT_RUN(fn, &options->opt, opt_fold_block_size);
    opt_clean_up(fn, &options->opt);
    grid_mark_small_indices(fn);
    opt_clean_up(fn, &options->opt);
    OPT_RUN(fn, &options->opt, opt_hoist_invariants);
    IR_WALK(inst, &fn->body)
        if (inst->op == IR_WORKSHARE)
            grid_narrow_plane(fn, inst);
    opt_clean_up(fn, &options->opt);
    if (options->variant == CPU_BASELINE || !has_rows)
        return;
    bool has_jammed = false;
    IR_WALK(inst, &fn->body)
        if (inst->op == IR_WORKSHARE)
            has_jammed |= jam_rows(fn, inst);
    if (has_jammed)
        opt_clean_up(fn, &options->opt);
}

/* ---- The choice ---- */

static HdObstacle find_obstacle_to_phases(const HdUses *uses, const HdFunc *fn)
{
    /* Each takes two phases and some 500 lines of C, so an unrolled GEMM would build for minutes.
     */
    enum { MAX_MATRIX_OPS = 48 };
    uint32_t matrix_ops = 0;
    IR_WALK(inst, &fn->body) {
        if (inst->op == IR_CPU_MATRIX && ++matrix_ops > MAX_MATRIX_OPS)
            return (HdObstacle){"this kernel has very many matrix instructions", inst->loc};
        if (grid_polls(uses, inst))
            return (HdObstacle){"this loop may wait for another thread", inst->loc};
        if (uses_of_call(uses, inst) & NEEDS_A_FIBER)
            return (HdObstacle){"this call cannot be inlined, and works with other threads",
                                inst->loc};
        if (inst->op == IR_ALLOCA_DYNAMIC)
            return (HdObstacle){"each thread needs an array of variable length", inst->loc};
    }
    return (HdObstacle){0};
}

static void unwrap(HdFunc *fn, HdInst *root)
{
    HdBuilder b = ir_builder_before(fn, root);
    IR_FOR_EACH_INST(inst, ir_arm(root, 0))
        if (inst->op == IR_ALLOCA)
            edit_move(&b, inst);
}

/* Returns what prevents it, if anything. */
static HdObstacle try_phases(const HdUses *uses, HdFunc *fn, HdGridEntry *kernel)
{
    HdObstacle obstacle = find_obstacle_to_phases(uses, fn);
    if (obstacle.reason)
        return obstacle;
    HdInst *first = fn->body.first;
    while (first->op == IR_CPU_BLOCK_OBJECT)
        first = first->next;
    HdInst *root = wrap_rest(fn, first, NULL);
    HdSpine spine = spine_analyze(fn, root);
    const HdInst *meeting = spine_find_split_meeting(&spine, root);
    if (meeting) {
        unwrap(fn, root);
        return (HdObstacle){"threads here may meet others that wait in another branch",
                            meeting->loc};
    }
    split_into_phases(fn, kernel, root);
    return (HdObstacle){0};
}

static HdGridEntry describe_kernel(HdFunc *fn, HdDiags *diags, const HdCpuOptions *options)
{
    if (options->opt.level > 0 &&
        OPT_RUN_OPTIONAL(fn, &options->opt, PASS_BARRIERS, opt_remove_barriers))
        opt_clean_up(fn, &options->opt);
    uint32_t bound = opt_take_launch_bounds(fn).max_threads;
    HdGridEntry kernel = {.fn = fn,
                          .max_threads =
                              bound && bound < IR_MAX_BLOCK_SIZE ? bound : IR_MAX_BLOCK_SIZE,
                          .shared_size = grid_shared_size(fn)};
    HdObstacle obstacle = opt_find_obstacle(fn, NULL, NULL);
    if (obstacle.reason)
        kernel.unsupported =
            opt_refuse_kernel(fn, "cpu", obstacle, options->is_named ? diags : NULL);
    return kernel;
}

static void plan_kernel(HdFiberLowering *fibers, HdGridEntry *kernel, HdDiags *diags,
                        const HdCpuOptions *options)
{
    HdFunc *fn = kernel->fn;
    if (options->opt.level > 0 && OPT_RUN(fn, &options->opt, opt_pack_narrow_accesses))
        opt_clean_up(fn, &options->opt);
    bool has_rows = thread_loop_guess_shape(&fn->body).has_rows;
    HdObstacle obstacle = try_phases(fibers->uses, fn, kernel);
    kernel->has_fibers = obstacle.reason != NULL;
    if (kernel->has_fibers) {
        if (options->variant != CPU_BASELINE)
            diag_remark(diags, REMARK_VECTORIZE, false, obstacle.loc,
                        "not vectorised, and each thread is a fiber: %s", obstacle.reason);
        grid_lower_for_fibers(fibers, fn);
    }
    opt_finish_pass(fn, &options->opt, "grid_plan");
    if (!kernel->has_fibers && options->opt.level > 0)
        tune_phases(fn, has_rows, options);
}

HdGridList grid_plan(HdModule *program, HdDiags *diags, const HdCpuOptions *options)
{
    HdGridList kernels = {0};
    VEC_FOR_EACH(symbol, &program->symbols)
        if ((*symbol)->func && ir_is_grid_kernel((*symbol)->func))
            VEC_PUSH(program->arena, &kernels, describe_kernel((*symbol)->func, diags, options));
    if (kernels.count == 0)
        return kernels;
    opt_remove_dead_symbols(program, true);
    /* Expanding adds symbols. */
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        HdFunc *fn = program->symbols.items[i]->func;
        if (fn && OPT_RUN(fn, &options->opt, grid_expand_forms) && options->opt.level > 0)
            opt_clean_up(fn, &options->opt);
    }

    HdUses uses = uses_analyze(program);
    HdSharedLayout common = grid_lay_out_common_variables(program);
    HdFiberLowering fibers = {.uses = &uses};
    VEC_FOR_EACH(symbol, &program->symbols) {
        HdFunc *fn = (*symbol)->func;
        if (fn)
            grid_expand_votes(fn);
        if (fn && !fn->kernel)
            grid_place_shared_variables(fn, &common, NULL);
    }
    VEC_FOR_EACH(symbol, &program->symbols)
        if ((*symbol)->func && !(*symbol)->func->kernel)
            grid_lower_for_fibers(&fibers, (*symbol)->func);
    VEC_FOR_EACH(kernel, &kernels) {
        kernel->memory_size = common.size;
        grid_place_shared_variables(kernel->fn, &common, kernel);
        plan_kernel(&fibers, kernel, diags, options);
    }
    opt_remove_dead_symbols(program, true);
    return kernels;
}

/* ---- Indices and sizes ---- */

static HdValue read_axis(HdBuilder *b, const HdInst *inst)
{
    size_t axis = (size_t)inst->number * sizeof(uint32_t);
    if (inst->op == IR_THREAD_INDEX)
        return services_read_context(b, MEM_I32, offsetof(HdCpuContext, thread_index) + axis);
    size_t field = inst->op == IR_BLOCK_INDEX  ? offsetof(HdCpuBlock, index)
                   : inst->op == IR_BLOCK_SIZE ? offsetof(HdCpuBlock, size)
                                               : offsetof(HdCpuBlock, grid_size);
    HdValue block = services_read_context(b, MEM_PTR, offsetof(HdCpuContext, block));
    return ir_load(b, MEM_I32, ir_offset(b, block, (int64_t)(field + axis)));
}

void grid_read_context(HdFunc *fn)
{
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        if (inst->op < IR_THREAD_INDEX || inst->op > IR_GRID_SIZE)
            continue;
        HdBuilder start = ir_builder_before(fn, fn->body.first);
        ir_replace(inst, read_axis(&start, inst));
    }
}
