/* Functions and their control flow. A construct's parameters and results are registers, which are
 * assigned before each jump. */
#include "ir/forms.h"
#include "opt/edit.h"
#include "target/ptx/printer.h"

#include <string.h>

enum { BYTES_PER_VALUE = 10 };

static void print_block(HdPtxPrinter *p, const HdBlock *block);

static void print_location(HdPtxPrinter *p, HdLoc loc)
{
    if (!p->options->line_info || !loc.file ||
        (loc.line == p->loc.line && p->loc.file && strcmp(loc.file, p->loc.file) == 0))
        return;
    HdArena *arena = p->module->arena;
    uint32_t *number = map_get_string(&p->file_numbers, loc.file);
    if (!number) {
        VEC_PUSH(arena, &p->files, loc.file);
        number = arena_copy(arena, &p->files.count, sizeof *number);
        map_put_string(arena, &p->file_numbers, loc.file, number);
    }
    text_printf(&p->body, "    .loc %u %u %u\n", *number, loc.line, loc.column);
    p->loc = loc;
}

/* Code that is jumped to does not follow what stands before it. */
static void print_label(HdPtxPrinter *p, const char *kind, const HdInst *construct)
{
    text_printf(&p->body, "$%s%u:\n", kind, construct->id);
    p->loc = (HdLoc){0};
}

static const char *jump_for(const HdInst *branch)
{
    return branch->flags & IR_OVER_LANES ? "bra.uni" : "bra";
}

static bool is_only_a_jump(const HdBlock *arm)
{
    return arm->first->op == IR_BREAK;
}

/* A guard for an instruction that is to run if the branch takes that arm. */
static const char *guard(HdPtxPrinter *p, const HdInst *branch, uint32_t arm)
{
    bool is_negated;
    const HdInst *predicate = ptx_predicate_of(ir_arg(branch, 0), &is_negated);
    return PTX_FORMAT(p, "@%s%s", is_negated != arm ? "!" : "", ptx_operand(p, predicate));
}

static void assign_results(HdPtxPrinter *p, const HdInst *jump)
{
    ptx_assign(p, &jump->target->construct->results, jump);
}

/* Whether its results can be set before the branch, when the jump is not yet certain. */
static bool can_assign_early(HdPtxPrinter *p, const HdInst *branch, const HdInst *jump)
{
    const HdInst *predicate = ptx_predicate_of(ir_arg(branch, 0), &(bool){false});
    for (uint32_t i = 0; i < jump->args.count; i++) {
        const HdInst *result = jump->target->construct->results.items[i];
        if (ptx_needs_move(p, result, ir_arg(jump, i)) &&
            (ptx_is_register_in_use(p, result, branch) || !ptx_needs_move(p, result, predicate)))
            return false;
    }
    return true;
}

/* The parameters whose registers are written on the way round a loop. */
static HdValueList find_moved(HdPtxPrinter *p, const HdInst *next)
{
    const HdValueList *params = &ir_parent(next)->construct->params;
    HdValueList moved = {0};
    for (uint32_t i = 0; i < params->count; i++)
        if (ptx_needs_move(p, params->items[i], ir_arg(next, i)))
            VEC_PUSH(p->arena, &moved, params->items[i]);
    return moved;
}

static bool is_overwritten(HdPtxPrinter *p, const HdValueList *moved, const HdInst *value)
{
    VEC_FOR_EACH(param, moved)
        if (value->op >= IR_PARAM && !ptx_needs_move(p, *param, value))
            return true;
    return false;
}

/* A loop's last test. ptxas only sees a counted loop in one whose back edge is that branch. Returns
 * false for any other IF. */
static bool print_latch(HdPtxPrinter *p, const HdInst *branch)
{
    if (branch->next->op != IR_NEXT || branch->construct->results.count ||
        !is_only_a_jump(ir_arm(branch, 0)) || !is_only_a_jump(ir_arm(branch, 1)) ||
        ir_arm(branch, 0)->first->target == branch || ir_arm(branch, 1)->first->target != branch)
        return false;
    HdValueList moved = find_moved(p, branch->next);
    if (is_overwritten(p, &moved, ptx_predicate_of(ir_arg(branch, 0), &(bool){false})))
        return false;
    const HdInst *loop = ir_parent(branch), *exit = ir_arm(branch, 0)->first;
    bool assigns_early = false, can = can_assign_early(p, branch, exit);
    for (uint32_t i = 0; i < exit->args.count; i++) {
        assigns_early |= is_overwritten(p, &moved, ir_arg(exit, i));
        can &= !is_overwritten(p, &moved, exit->target->construct->results.items[i]);
    }
    if (assigns_early && !can)
        return false;
    if (assigns_early)
        assign_results(p, exit);
    ptx_assign(p, &loop->construct->params, branch->next);
    ptx_emit(p, "%s %s $loop%u", guard(p, branch, 1), jump_for(branch), loop->id);
    if (!assigns_early)
        assign_results(p, exit);
    if (exit->target != loop)
        ptx_emit(p, "bra $end%u", exit->target->id);
    return true;
}

static void print_if(HdPtxPrinter *p, const HdInst *branch)
{
    for (uint32_t i = 0; i < 2; i++) {
        const HdInst *first = ir_arm(branch, i)->first;
        if (first->op == IR_RETURN && !first->args.count) {
            ptx_emit(p, "%s ret", guard(p, branch, i));
        } else if (first->op == IR_BREAK && can_assign_early(p, branch, first)) {
            assign_results(p, first);
            ptx_emit(p, "%s %s $end%u", guard(p, branch, i), jump_for(branch), first->target->id);
        } else {
            continue;
        }
        print_block(p, ir_arm(branch, 1 - i));
        return;
    }
    ptx_emit(p, "%s %s $else%u", guard(p, branch, 1), jump_for(branch), branch->id);
    print_block(p, ir_arm(branch, 0));
    const HdInst *last = ir_arm(branch, 0)->last;
    if (last->op == IR_BREAK && last->target == branch)
        ptx_emit(p, "bra $end%u", branch->id);
    print_label(p, "else", branch);
    print_block(p, ir_arm(branch, 1));
}

static void print_construct(HdPtxPrinter *p, const HdInst *inst)
{
    if (inst->op == IR_LOOP) {
        ptx_assign(p, &inst->construct->params, inst);
        print_label(p, "loop", inst);
        if (inst->number == 1 && ir_is_grid_kernel(p->fn))
            ptx_emit(p, ".pragma \"nounroll\"");
    }
    if (inst->op == IR_IF)
        print_if(p, inst);
    else
        print_block(p, ir_arm(inst, 0));
    print_label(p, "end", inst);
}

static void print_terminator(HdPtxPrinter *p, const HdInst *inst)
{
    switch (inst->op) {
    case IR_BREAK:
        assign_results(p, inst);
        if (inst->target != ir_parent(inst))
            ptx_emit(p, "bra $end%u", inst->target->id);
        break;
    case IR_NEXT:
        ptx_assign(p, &ir_parent(inst)->construct->params, inst);
        ptx_emit(p, "bra $loop%u", ir_parent(inst)->id);
        break;
    case IR_RETURN:
        if (inst->args.count)
            ptx_emit(p, "st.param.%s [%sresult], %s", ptx_type(p, p->fn->result, 'b'), ptx_own(p),
                     ptx_in_register(p, ir_arg(inst, 0)));
        ptx_emit(p, "ret");
        break;
    default: ptx_emit_trap(p);
    }
}

static void print_block(HdPtxPrinter *p, const HdBlock *block)
{
    IR_FOR_EACH_INST(inst, block) {
        if (!p->is_needed[inst->id])
            continue;
        print_location(p, inst->loc);
        if (inst->op == IR_IF && print_latch(p, inst))
            return;
        if (inst->construct)
            print_construct(p, inst);
        else if (ir_has(inst, OP_TERMINATOR))
            print_terminator(p, inst);
        else if (ir_is_form(inst))
            ptx_print_form(p, inst);
        else if (ir_is_asm(inst))
            ptx_print_asm(p, inst);
        else if (inst->op == IR_TO_SHARED || inst->op == IR_FROM_SHARED)
            ptx_print_shared_address(p, inst);
        else if (ir_has(inst, OP_PURE))
            ptx_print_pure(p, inst);
        else if (ir_has(inst, OP_CONVERGENT))
            ptx_print_convergent(p, inst);
        else if (inst->op != IR_OUTPUT)
            ptx_print_effect(p, inst);
    }
}

/* A grid kernel's arguments are laid out as nvcc's are. All others take whole registers. */
static const HdKernelArg *exact_argument(const HdFunc *fn, uint32_t index)
{
    return ir_is_grid_kernel(fn) ? &fn->kernel->args.items[index] : NULL;
}

static void print_parameter(HdPtxPrinter *p, const HdFunc *fn, uint32_t index)
{
    const HdKernelArg *arg = exact_argument(fn, index);
    uint32_t size = arg ? (uint32_t)arg->size : ir_type_size(fn->params.items[index]->type);
    if (arg && arg->is_by_value)
        text_printf(p->out, ".param .align %u .b8 %sparam%u[%u]", arg->align, ptx_own(p), index,
                    size ? size : 1);
    else
        text_printf(p->out, ".param .b%u %sparam%u", 8 * size, ptx_own(p), index);
}

/* What the source asks for comes first. */
static uint32_t register_limit(const HdPtxPrinter *p)
{
    const HdPtxGridKernel *grid = map_get_pointer(&p->grid_kernels, p->fn->symbol);
    HdLaunchBounds bounds = grid ? grid->bounds : (HdLaunchBounds){0};
    uint32_t asked = opt_register_limit(p->fn);
    if (asked || bounds.min_blocks || !opt_is_enabled(&p->options->opt, PASS_REGISTER_LIMIT))
        return asked;
    const uint32_t *pressure = map_get_pointer(&p->pressures, p->fn);
    return gpu_choose_register_limit(p->fn, *pressure, p->options->target->sm, bounds);
}

static void print_bounds(HdPtxPrinter *p)
{
    const HdPtxGridKernel *grid = map_get_pointer(&p->grid_kernels, p->fn->symbol);
    if (grid && grid->bounds.max_threads)
        text_printf(p->out, "\n.maxntid %u, 1, 1", grid->bounds.max_threads);
    if (grid && grid->bounds.max_threads && grid->bounds.min_blocks)
        text_printf(p->out, "\n.minnctapersm %u", grid->bounds.min_blocks);
    if (p->register_limit)
        text_printf(p->out, "\n.maxnreg %u", p->register_limit);
}

void ptx_print_signature(HdPtxPrinter *p, const HdFunc *fn)
{
    if (p->options->is_standalone && !fn->kernel && fn->symbol->linkage == SYMBOL_EXPORTED)
        text_puts(p->out, ".visible ");
    text_puts(p->out, fn->kernel       ? ".visible .entry "
                      : fn->body.first ? ".func "
                                       : ".extern .func ");
    if (fn->result != IR_VOID)
        text_printf(p->out, "(.param .b%u %sresult) ", 8 * ir_type_size(fn->result), ptx_own(p));
    text_printf(p->out, "%s(", ptx_name_of(p, fn->symbol));
    for (uint32_t i = 0; i < fn->params.count; i++) {
        text_puts(p->out, i ? ", " : "");
        print_parameter(p, fn, i);
    }
    text_putc(p->out, ')');
}

static void receive_parameters(HdPtxPrinter *p)
{
    for (uint32_t i = 0; i < p->fn->params.count; i++) {
        const HdInst *param = p->fn->params.items[i];
        if (!p->use_counts[param->id])
            continue;
        const char *name = ptx_register(p, param);
        const HdKernelArg *arg = exact_argument(p->fn, i);
        if (arg && arg->is_by_value) {
            ptx_emit(p, "mov.u64 %s, %sparam%u", name, ptx_own(p), i);
            continue;
        }
        const char *type = arg && arg->size < ir_type_size(param->type)
                               ? PTX_FORMAT(p, "u%u", 8 * (uint32_t)arg->size)
                               : ptx_type(p, param->type, 'u');
        ptx_emit(p, "ld.param.%s %s, [%sparam%u]", type, name, ptx_own(p), i);
        if (p->fn->kernel && param->type == IR_PTR)
            ptx_emit(p, "cvta.to.global.u64 %s, %s", name, name);
    }
}

void ptx_print_function(HdPtxPrinter *p, HdFunc *fn)
{
    p->fn = fn;
    p->prologue = p->body = (HdText){.arena = p->arena};
    text_reserve(&p->body, BYTES_PER_VALUE * (size_t)fn->value_count);
    p->spaces = gpu_infer_spaces(p->arena, fn);
    p->use_counts = edit_count_uses(fn, &fn->body);
    p->registers = ARENA_ARRAY(p->arena, const char *, fn->value_count);
    p->register_limit = fn->kernel ? register_limit(p) : 0;
    ptx_select(p);
    ptx_coalesce(p);
    memset(p->register_counts, 0, sizeof p->register_counts);
    p->short_register_count = 0;
    p->loc = (HdLoc){0};
    print_location(p, fn->symbol->loc);
    receive_parameters(p);
    print_block(p, &fn->body);

    ptx_print_signature(p, fn);
    print_bounds(p);
    text_puts(p->out, "\n{\n");
    ptx_declare_registers(p);
    IR_WALK(inst, &fn->body)
        if (inst->op == IR_ALLOCA || inst->op == IR_SHARED)
            text_printf(p->out, "    %s %s;\n", inst->op == IR_SHARED ? ".shared" : ".local",
                        ptx_object(p, PTX_FORMAT(p, "%sobject%u", ptx_own(p), inst->id),
                                   (uint64_t)inst->number, inst->align));
    text_puts(p->out, text_string(&p->prologue));
    text_append(p->out, p->body.data, p->body.size);
    text_puts(p->out, "}\n\n");
    arena_reset(p->arena);
}
