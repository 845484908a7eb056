/* Functions and their control flow. Parameters and results of constructs are variables, assigned
 * before each jump. */
#include "opt/edit.h"
#include "target/cpu/masks.h"
#include "target/cpu/print/printer.h"

#include <inttypes.h>

enum { MAX_UNROLLED_SIZE = 48 };

static void print_block(HdPrinter *p, const HdBlock *block);

static void declare(HdPrinter *p, const HdValueList *values)
{
    for (uint32_t i = 0; i < values->count; i++) {
        const HdInst *value = values->items[i];
        const char *narrow =
            value->op == IR_PARAM ? print_narrow_carried_type(value->owner, i) : NULL;
        for (uint32_t part = 0; part < print_part_count(p, value); part++)
            print_line(p, "%s %s;", narrow ? narrow : print_part_type(p, value),
                       print_part(p, value, part));
    }
}

/* A loop's next values may be one another's current ones, so those go through temporaries. */
static void assign(HdPrinter *p, const HdValueList *targets, const HdInst *source)
{
    bool is_staged = source->op == IR_NEXT;
    for (int stage = !is_staged; stage < 2; stage++) {
        for (uint32_t i = 0; i < targets->count; i++) {
            const HdInst *target = targets->items[i];
            for (uint32_t part = 0; part < print_part_count(p, target); part++) {
                const char *name = print_part(p, target, part);
                const char *value =
                    print_part_as(p, ir_arg(source, i), part, print_lane_size(p, target));
                if (stage == 0)
                    print_line(p, "%s next_%s = %s;", print_part_type(p, target), name, value);
                else
                    print_line(p, "%s = %s;", name, is_staged ? FORMAT(p, "next_%s", name) : value);
            }
        }
    }
}

static void print_arm(HdPrinter *p, const HdBlock *arm)
{
    p->indent++;
    print_block(p, arm);
    p->indent--;
}

static void print_if(HdPrinter *p, const HdInst *branch)
{
    const char *condition = print_part(p, ir_arg(branch, 0), 0);
    if (branch->flags & (IR_LIKELY | IR_UNLIKELY))
        condition =
            FORMAT(p, "__builtin_expect(%s, %d)", condition, (branch->flags & IR_LIKELY) != 0);
    print_line(p, "if (%s) {", condition);
    print_arm(p, ir_arm(branch, 0));
    const HdInst *other = ir_arm(branch, 1)->first;
    if (other->op != IR_BREAK || other->target != branch || other->args.count) {
        print_line(p, "} else {");
        print_arm(p, ir_arm(branch, 1));
    }
    print_line(p, "}");
}

static const char *loop_head(const HdInst *loop)
{
    if (loop->flags & IR_INDEPENDENT)
        return "HD_INDEPENDENT_LOOP ";
    bool is_tiny = edit_size(ir_arm(loop, 0), MAX_UNROLLED_SIZE) <= MAX_UNROLLED_SIZE;
    return (loop->flags & IR_LIKELY) && is_tiny ? "HD_UNROLLED_LOOP " : "for (;;) ";
}

static void print_construct(HdPrinter *p, const HdInst *inst)
{
    declare(p, &inst->construct->results);
    if (inst->op == IR_IF) {
        print_if(p, inst);
        return;
    }
    declare(p, &inst->construct->params);
    assign(p, &inst->construct->params, inst);
    print_line(p, "%s{", inst->op == IR_LOOP ? loop_head(inst) : "");
    print_arm(p, ir_arm(inst, 0));
    print_line(p, "} end%u:;", inst->id);
}

static void print_terminator(HdPrinter *p, const HdInst *inst)
{
    switch (inst->op) {
    case IR_BREAK:
        assign(p, &inst->target->construct->results, inst);
        if (inst->target != ir_parent(inst) || inst->target->op == IR_LOOP)
            print_line(p, "goto end%u;", inst->target->id);
        break;
    case IR_NEXT: assign(p, &ir_parent(inst)->construct->params, inst); break;
    case IR_RETURN:
        print_line(p, "return %s;", inst->args.count ? print_part(p, ir_arg(inst, 0), 0) : "");
        break;
    default: print_line(p, "__builtin_trap();");
    }
}

static void print_block(HdPrinter *p, const HdBlock *block)
{
    IR_FOR_EACH_INST(inst, block) {
        p->loc = inst->loc.file ? inst->loc : p->loc;
        if (inst->construct)
            print_construct(p, inst);
        else if (ir_has(inst, OP_TERMINATOR))
            print_terminator(p, inst);
        else if (ir_has(inst, OP_PURE))
            print_pure(p, inst);
        else
            print_effect(p, inst);
    }
}

const char *print_signature(HdPrinter *p, const HdFunc *fn)
{
    HdText text = {.arena = p->arena};
    text_printf(&text, "static %s%s %s(HdCpuContext *context",
                fn->inlining == INLINE_NEVER ? "HD_NOINLINE " : "", print_scalar_type(fn->result),
                print_symbol_name(p, fn->symbol));
    VEC_FOR_EACH(param, &fn->params)
        text_printf(&text, ", %s v%u", print_scalar_type((*param)->type), (*param)->id);
    return FORMAT(p, "%s)", text_string(&text));
}

void print_function(HdPrinter *p, HdFunc *fn)
{
    p->mask_sizes = cpu_choose_mask_sizes(fn);
    p->loc = fn->symbol->loc;
    print_line(p, "%s {", print_signature(p, fn));
    IR_WALK(inst, &fn->body) {
        if (inst->op == IR_ALLOCA)
            print_line(p, "  _Alignas(%u) char object%u[%" PRId64 "];", inst->align, inst->id,
                       inst->number);
        else if (inst->op == IR_ALLOCA_DYNAMIC)
            print_line(p, "  HD_SCRATCH(object%u);", inst->id);
    }
    print_arm(p, &fn->body);
    print_line(p, "}\n");
    arena_free(p->arena);
}
