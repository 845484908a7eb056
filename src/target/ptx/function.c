/* Functions and their control flow. A construct's parameters and results are registers, which are
 * assigned before each jump. */
#include "ir/forms.h"
#include "opt/edit.h"
#include "target/ptx/printer.h"

#include <string.h>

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

static void move(HdPtxPrinter *p, HdIrType type, const char *to, const char *from)
{
    if (strcmp(to, from) != 0)
        ptx_emit(p, "mov.%s %s, %s", ptx_type(p, type, 'b'), to, from);
}

/* A loop's next values may be one another's current ones, so those go through temporaries. */
static void assign(HdPtxPrinter *p, const HdValueList *targets, const HdInst *source)
{
    const char **values = ARENA_ARRAY(p->arena, const char *, targets->count);
    for (uint32_t i = 0; i < targets->count; i++) {
        const HdInst *value = ir_arg(source, i), *target = targets->items[i];
        values[i] = ptx_operand_for(p, value, target);
        if (source->op == IR_NEXT && value->op == IR_PARAM && value->owner == target->owner &&
            value != target) {
            const char *saved = ptx_temporary(p, value->type);
            move(p, value->type, saved, values[i]);
            values[i] = saved;
        }
    }
    for (uint32_t i = 0; i < targets->count; i++)
        move(p, targets->items[i]->type, ptx_register(p, targets->items[i]), values[i]);
}

static const char *jump_for(const HdInst *branch)
{
    return branch->flags & IR_OVER_LANES ? "bra.uni" : "bra";
}

static bool is_only_a_jump(const HdBlock *arm)
{
    return arm->first->op == IR_BREAK;
}

/* A loop's last test. ptxas only sees a counted loop in one whose back edge is that branch. */
static bool is_latch(const HdInst *inst)
{
    return inst->op == IR_IF && inst->next->op == IR_NEXT && ir_arg(inst, 0)->op != IR_PARAM &&
           !inst->construct->results.count && is_only_a_jump(ir_arm(inst, 0)) &&
           is_only_a_jump(ir_arm(inst, 1)) && ir_arm(inst, 0)->first->target != inst &&
           ir_arm(inst, 1)->first->target == inst;
}

/* Results are not read before their construct ends, so they can be set before a jump is certain. */
static void assign_results(HdPtxPrinter *p, const HdInst *jump)
{
    assign(p, &jump->target->construct->results, jump);
}

static void print_latch(HdPtxPrinter *p, const HdInst *branch)
{
    const HdInst *loop = ir_parent(branch), *exit = ir_arm(branch, 0)->first;
    bool gives_parameter = false;
    VEC_FOR_EACH(value, &exit->args)
        gives_parameter |= (*value)->op == IR_PARAM && (*value)->owner == loop;
    if (gives_parameter)
        assign_results(p, exit);
    assign(p, &loop->construct->params, branch->next);
    ptx_emit(p, "@!%s %s $loop%u", ptx_operand(p, ir_arg(branch, 0)), jump_for(branch), loop->id);
    if (!gives_parameter)
        assign_results(p, exit);
    if (exit->target != loop)
        ptx_emit(p, "bra $end%u", exit->target->id);
}

static void print_if(HdPtxPrinter *p, const HdInst *branch)
{
    const char *condition = ptx_operand(p, ir_arg(branch, 0));
    for (uint32_t i = 0; i < 2; i++) {
        if (is_only_a_jump(ir_arm(branch, i))) {
            assign_results(p, ir_arm(branch, i)->first);
            ptx_emit(p, "@%s%s %s $end%u", i ? "!" : "", condition, jump_for(branch),
                     ir_arm(branch, i)->first->target->id);
            print_block(p, ir_arm(branch, 1 - i));
            return;
        }
    }
    ptx_emit(p, "@!%s %s $else%u", condition, jump_for(branch), branch->id);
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
        assign(p, &inst->construct->params, inst);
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
        assign(p, &ir_parent(inst)->construct->params, inst);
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
        print_location(p, inst->loc);
        if (is_latch(inst)) {
            print_latch(p, inst);
            return;
        }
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

static void print_bounds(HdPtxPrinter *p)
{
    const HdPtxGridKernel *grid = map_get_pointer(&p->grid_kernels, p->fn->symbol);
    if (grid && grid->bounds.max_threads)
        text_printf(p->out, "\n.maxntid %u, 1, 1", grid->bounds.max_threads);
    if (grid && grid->bounds.max_threads && grid->bounds.min_blocks)
        text_printf(p->out, "\n.minnctapersm %u", grid->bounds.min_blocks);
    if (p->fn->kernel && opt_register_limit(p->fn))
        text_printf(p->out, "\n.maxnreg %u", opt_register_limit(p->fn));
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
    p->body = (HdText){.arena = p->arena};
    p->spaces = gpu_infer_spaces(p->arena, fn);
    p->use_counts = edit_count_uses(fn, &fn->body);
    p->registers = ARENA_ARRAY(p->arena, const char *, fn->value_count);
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
    text_append(p->out, p->body.data, p->body.size);
    text_puts(p->out, "}\n\n");
    arena_free(p->arena);
}
