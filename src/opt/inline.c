/* Inlining, from the leaves of the call graph up.
 *
 * Small functions are inlined everywhere. In a whole program so is nearly everything that parallel
 * code calls, since a call that stays has to run one lane at a time, and so are functions with
 * parallel constructs of their own, which can then be planned together with their caller's. All
 * that a grid kernel reaches is parallel code. */
#include "ir/typing.h"
#include "opt/edit.h"
#include "opt/passes.h"

enum {
    MAX_TINY_SIZE = 12,
    MAX_SMALL_SIZE = 100,
    MAX_PARALLEL_SIZE = 3000,
    MAX_CALLER_SIZE = 12000,
    /* These hold even for `always_inline`, of which a few lines could ask for any amount. */
    MAX_FORCED_SIZE = 250000,
    MAX_CALLEE_DEPTH = 1024,
};

typedef struct {
    bool is_visited, is_finished, is_recursive, is_deep, has_parallelism;
    uint32_t size;
} HdCallee;

typedef struct {
    HdArena *arena;
    const HdOptOptions *options;
    void (*visit)(HdFunc *, const HdOptOptions *);
    HdMap callees;
    bool is_below_grid_kernel;
} HdInliner;

static HdCallee *about(HdInliner *in, const HdFunc *fn)
{
    void **slot = map_slot(in->arena, &in->callees, &fn, sizeof(HdFunc *));
    if (!*slot)
        *slot = ARENA_NEW(in->arena, HdCallee);
    return *slot;
}

static uint32_t size_limit(const HdInliner *in, const HdInst *call, const HdCallee *callee)
{
    for (const HdInst *inst = call; inst; inst = ir_parent(inst))
        if (edit_is_cold(inst->block))
            return in->is_below_grid_kernel ? MAX_SMALL_SIZE : MAX_TINY_SIZE;
    if (in->is_below_grid_kernel)
        return MAX_PARALLEL_SIZE;
    if (in->options->is_whole_program && (callee->has_parallelism || edit_enclosing_fork(call)))
        return MAX_PARALLEL_SIZE;
    return MAX_SMALL_SIZE;
}

static bool should_inline(HdInliner *in, const HdInst *call, uint32_t caller_size)
{
    const HdFunc *fn = ir_callee(call);
    if (!fn || !fn->body.first || fn->inlining == INLINE_NEVER || !ir_call_matches(call) ||
        (fn->symbol->linkage == SYMBOL_WEAK && !in->options->is_whole_program))
        return false;
    const HdCallee *callee = about(in, fn);
    if (!callee->is_finished || callee->is_recursive)
        return false;
    if (fn->inlining == INLINE_ALWAYS && in->options->has_no_calls)
        return true;
    if (callee->is_deep)
        return false;
    return (fn->inlining == INLINE_ALWAYS && caller_size + callee->size <= MAX_FORCED_SIZE) ||
           callee->size <= MAX_TINY_SIZE ||
           (callee->size <= size_limit(in, call, callee) && caller_size <= MAX_CALLER_SIZE);
}

/* The callee's body becomes a BLOCK, and its returns become breaks out of that. */
static HdInst *inline_call(HdFunc *fn, HdInst *call)
{
    const HdFunc *callee = ir_callee(call);
    HdBuilder b = ir_builder_before(fn, call);
    HdInst *block = ir_nullary(&b, IR_BLOCK, IR_VOID);
    HdBuilder inside = ir_builder_in(&b, block, 0);
    HdCloner cloner = edit_cloner(fn);
    map_reserve(cloner.scratch, &cloner.copies, callee->value_count);
    for (uint32_t i = 0; i < callee->params.count; i++)
        edit_map(&cloner, callee->params.items[i], ir_arg(call, i + 1));
    IR_FOR_EACH_INST(inst, &callee->body) {
        if (inst->op == IR_ALLOCA)
            edit_map(&cloner, inst, ir_alloca(&b, (uint64_t)inst->number, inst->align));
        else
            edit_clone(&cloner, &inside, inst);
    }

    /* Users step through their own lines, and get remarks about them, not about the library's. */
    bool is_library = callee->symbol->linkage == SYMBOL_WEAK ||
                      callee->symbol->from_system_header || !callee->symbol->loc.file;
    IR_WALK(inst, inside.block) {
        if (is_library)
            inst->loc = call->loc;
        if (inst->op == IR_RETURN) {
            inst->op = IR_BREAK;
            inst->target = block;
        }
    }
    arena_reset(cloner.scratch);
    if (call->type == IR_VOID)
        ir_remove(call);
    else
        ir_replace(call, ir_add_result(fn, block, call->type));
    return block;
}

static bool inline_calls(HdInliner *in, HdFunc *fn)
{
    if (!fn->may_hold[IR_CALL])
        return false;
    uint32_t size = edit_size(&fn->body, UINT32_MAX - 1);
    bool changed = false;
    for (HdInst *inst = fn->body.first; inst; inst = ir_walk_next(inst, &fn->body)) {
        ir_update_args(inst);
        if (inst->op == IR_CALL && should_inline(in, inst, size)) {
            size += about(in, ir_callee(inst))->size;
            inst = inline_call(fn, inst);
            changed = true;
        }
    }
    opt_finish_pass(fn, in->options, "opt_inline");
    return changed;
}

/* A call through a cast pointer may have become direct. It need never run, so it is no error, but a
 * module's direct calls must match, also once another module has defined the callee. */
static void keep_indirect(HdFunc *fn, HdInst *call)
{
    const HdFunc *callee = ir_callee(call);
    if (!callee || ir_call_fits(call, callee))
        return;
    HdBuilder b = ir_builder_before(fn, call);
    call->args.items[0] = ir_build(&b, IR_PTRADD, IR_PTR, ir_arg(call, 0), ir_i64(&b, 0), NULL);
}

static bool is_deeper_than(const HdBlock *block, uint32_t depth)
{
    IR_FOR_EACH_INST(inst, block)
        IR_FOR_EACH_ARM(arm, inst)
            if (!depth || is_deeper_than(arm, depth - 1))
                return true;
    return false;
}

static void visit_function(HdInliner *in, HdFunc *fn)
{
    HdCallee *info = about(in, fn);
    /* Every cycle of calls has a function that is met again before it is finished. */
    info->is_recursive |= info->is_visited && !info->is_finished;
    if (info->is_visited || !fn->body.first)
        return;
    info->is_visited = true;
    IR_WALK(inst, &fn->body)
        VEC_FOR_EACH(arg, &inst->args)
            if ((*arg)->op == IR_FUNC)
                visit_function(in, (*arg)->symbol->func);

    inline_calls(in, fn);
    in->visit(fn, in->options);
    /* Optimising may have shown where a call through a pointer goes. */
    if (inline_calls(in, fn))
        in->visit(fn, in->options);

    IR_WALK(inst, &fn->body) {
        if (inst->op == IR_CALL)
            keep_indirect(fn, inst);
        info->size++;
        info->has_parallelism |= ir_has(inst, OP_FORKS | OP_CONVERGENT);
    }
    info->is_deep =
        info->size > 2 * MAX_CALLEE_DEPTH && is_deeper_than(&fn->body, MAX_CALLEE_DEPTH);
    info->is_finished = true;
}

void opt_inline(HdModule *module, const HdOptOptions *options,
                void (*visit)(HdFunc *, const HdOptOptions *))
{
    HdInliner in = {.arena = module->arena, .options = options, .visit = visit};
    in.is_below_grid_kernel = true;
    VEC_FOR_EACH(symbol, &module->symbols)
        if ((*symbol)->func && ir_is_grid_kernel((*symbol)->func))
            visit_function(&in, (*symbol)->func);
    in.is_below_grid_kernel = false;
    VEC_FOR_EACH(symbol, &module->symbols)
        if ((*symbol)->func)
            visit_function(&in, (*symbol)->func);
}
