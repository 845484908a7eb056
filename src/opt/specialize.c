#include "opt/specialize.h"

#include "opt/expand.h"
#include "opt/half/half.h"
#include "opt/passes.h"

#include <string.h>

/* sm_75 has it too, but not in the version of PTX that names sm_75. */
enum { FIRST_ARCH_WITH_TANH = 800 };

static bool has_instruction(int arch, HdOp op)
{
    /* Vulkan's sine and cosine are too coarse. */
    if (arch == ARCH_VULKAN)
        return op == IR_FAST_EXP2 || op == IR_FAST_LOG2 || op >= IR_FAST_DIV;
    return arch >= (op == IR_FAST_TANH ? FIRST_ARCH_WITH_TANH : ARCH_FIRST_NVIDIA);
}

static void specialize_function(HdFunc *fn, HdTargetFacts target, const HdOptOptions *options)
{
    bool tests_arch = false;
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        tests_arch |= inst->op == IR_ARCH;
        if (inst->op == IR_ARCH) {
            ir_replace(inst, ir_const(fn, IR_I32, target.arch));
        } else if (inst->op == IR_HAS_FMA) {
            ir_replace(inst, ir_const(fn, IR_I32, target.has_fma));
        } else if (expand_knows(inst->op) && !has_instruction(target.arch, inst->op)) {
            HdBuilder b = ir_builder_before(fn, inst);
            ir_replace(inst, expand_op(&b, inst));
        } else if ((inst->op == IR_IS_SHARED || inst->op == IR_IS_GLOBAL) && !target.ptx_version) {
            ir_replace(inst, ir_const(fn, IR_BOOL, false));
        } else if (half_is_lacking(target, inst)) {
            half_expand(fn, target, inst);
        } else if (expand_has_fallback(inst->op)) {
            inst->args.items[1] = ir_const(fn, IR_PTR, 0);
        }
    }
    opt_finish_pass(fn, options, "opt_specialize");
    if (tests_arch)
        opt_promote_memory(fn, options);
}

static void drop_foreign_facts(HdKernelInfo *kernel, int arch)
{
    uint32_t kept = 0;
    VEC_FOR_EACH(fact, &kernel->facts)
        if (fact->archs.low <= arch && arch <= fact->archs.high)
            kernel->facts.items[kept++] = *fact;
    kernel->facts.count = kept;
}

void opt_specialize(HdModule *program, HdTargetFacts target, const HdOptOptions *options)
{
    VEC_FOR_EACH(symbol, &program->symbols) {
        HdFunc *fn = (*symbol)->func;
        if (fn && fn->kernel)
            drop_foreign_facts(fn->kernel, target.arch);
        if (fn && fn->body.first)
            specialize_function(fn, target, options);
    }
}

static uint32_t bound_at(const HdInst *bounds, uint32_t index)
{
    const HdInst *bound = ir_arg(bounds, index);
    return bound->op == IR_CONST && bound->number > 0 ? (uint32_t)bound->number : 0;
}

uint32_t opt_register_limit(const HdFunc *kernel)
{
    const HdKernelFact *fact = ir_find_fact(kernel->kernel, FACT_MAX_REGISTERS);
    return fact ? (uint32_t)ir_fact_number(fact, 0) : 0;
}

HdLaunchBounds opt_take_launch_bounds(HdFunc *kernel)
{
    HdLaunchBounds bounds = {.max_registers = opt_register_limit(kernel)};
    IR_WALK(inst, &kernel->body) {
        if (inst->op == IR_LAUNCH_BOUNDS) {
            bounds.max_threads = bound_at(inst, 0);
            bounds.min_blocks = bound_at(inst, 1);
            ir_remove(inst);
        }
    }
    return bounds;
}

/* ---- Obstacles ---- */

typedef struct {
    HdArena *arena;
    HdMap is_seen;
    VEC(const HdSymbol *) seen;
} HdReached;

static void reach(HdReached *reached, const HdSymbol *symbol)
{
    if (map_get_pointer(&reached->is_seen, symbol))
        return;
    map_put_pointer(reached->arena, &reached->is_seen, symbol, reached);
    VEC_PUSH(reached->arena, &reached->seen, symbol);
}

static const char *message_of(HdArena *arena, const HdInst *unsupported)
{
    const HdInst *address = ir_arg(unsupported, 0);
    const HdGlobal *text = address->op == IR_GLOBAL ? address->symbol->global : NULL;
    return text && text->data ? arena_strndup(arena, text->data, text->size)
                              : "it has no code for this architecture";
}

HdObstacle opt_find_obstacle(const HdFunc *kernel, HdObjection *objection, void *context)
{
    HdReached reached = {.arena = kernel->module->arena};
    reach(&reached, kernel->symbol);
    for (uint32_t i = 0; i < reached.seen.count; i++) {
        const HdSymbol *symbol = reached.seen.items[i];
        if (symbol->global) {
            VEC_FOR_EACH(relocation, &symbol->global->relocations)
                reach(&reached, relocation->symbol);
            continue;
        }
        IR_WALK(inst, &symbol->func->body) {
            const char *reason = inst->op == IR_UNSUPPORTED ? message_of(reached.arena, inst)
                                 : objection                ? objection(context, inst)
                                                            : NULL;
            if (reason)
                return (HdObstacle){reason, inst->loc};
            VEC_FOR_EACH(arg, &inst->args)
                if ((*arg)->op == IR_FUNC || (*arg)->op == IR_GLOBAL)
                    reach(&reached, (*arg)->symbol);
        }
    }
    return (HdObstacle){0};
}

static const char *report_obstacle(const HdFunc *kernel, const char *target, HdObstacle obstacle,
                                   HdDiags *diags)
{
    HdArena *arena = kernel->module->arena;
    HdLoc loc = obstacle.loc;
    const char *message = arena_printf(arena, "%s '%s' cannot run on %s: %s",
                                       ir_is_grid_kernel(kernel) ? "kernel" : "a region in",
                                       kernel->symbol->source_name, target, obstacle.reason);
    if (diags)
        diag_error(diags, loc, "%s", message);
    return loc.file ? arena_printf(arena, "%s:%u: %s", loc.file, loc.line, message) : message;
}

const char *opt_refuse_kernel(HdFunc *kernel, const char *target, HdObstacle obstacle,
                              HdDiags *diags)
{
    kernel->body = (HdBlock){0};
    HdBuilder b = ir_builder_at_end(kernel, &kernel->body, obstacle.loc);
    ir_nullary(&b, IR_UNREACHABLE, IR_VOID);
    return report_obstacle(kernel, target, obstacle, diags);
}

static void refuse_region(HdFunc *kernel, HdLoc loc, const char *message)
{
    HdModule *program = kernel->module;
    HdSymbol *text =
        ir_add_global(program, arena_printf(program->arena, "%s.refusal", kernel->symbol->name));
    text->linkage = SYMBOL_INTERNAL;
    *text->global =
        (HdGlobal){.size = strlen(message) + 1, .align = 1, .is_constant = true, .data = message};
    kernel->body = (HdBlock){0};
    HdBuilder b = ir_builder_at_end(kernel, &kernel->body, loc);
    ir_build(&b, IR_ABORT, IR_VOID, ir_address_of(kernel, text), NULL, NULL);
    ir_nullary(&b, IR_RETURN, IR_VOID);
}

void opt_refuse_regions(HdModule *program, const char *target, HdDiags *diags)
{
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        HdFunc *fn = program->symbols.items[i]->func;
        if (!fn || !fn->kernel || ir_is_grid_kernel(fn))
            continue;
        HdObstacle obstacle = opt_find_obstacle(fn, NULL, NULL);
        if (obstacle.reason)
            refuse_region(fn, obstacle.loc, report_obstacle(fn, target, obstacle, diags));
    }
}
