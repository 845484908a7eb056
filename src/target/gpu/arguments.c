/* What a grid kernel may assume of its arguments. */
#include "target/gpu/plan.h"

bool gpu_copy_escaping_arguments(HdFunc *fn)
{
    bool changed = false;
    for (uint32_t i = 0; i < fn->params.count; i++) {
        const HdKernelArg *arg = &fn->kernel->args.items[i];
        HdValue param = fn->params.items[i];
        if (!arg->is_by_value || alias_is_only_read(fn, param, NULL))
            continue;
        HdBuilder b = ir_builder_before(fn, fn->body.first);
        HdValue copy = ir_alloca(&b, arg->size, arg->align);
        IR_WALK(inst, &fn->body)
            VEC_FOR_EACH(operand, &inst->args)
                *operand = *operand == param ? copy : *operand;
        ir_build(&b, IR_COPY, IR_VOID, copy, param, ir_i64(&b, (int64_t)arg->size))->align =
            arg->align;
        changed = true;
    }
    return changed;
}

/* ---- Loads through `restrict` arguments ---- */

/* A set of the places that a pointer may come from: a bit for each of the first `restrict`
 * parameters, and this one for all else. */
enum { FROM_ELSEWHERE = 1 };
typedef uint64_t HdOrigins;

static HdOrigins origins_of(const HdOrigins *by_id, const HdInst *pointer)
{
    bool is_derived = pointer->op == IR_PTRADD || pointer->op == IR_SELECT ||
                      pointer->op == IR_RESULT || pointer->op == IR_PARAM;
    return is_derived ? by_id[pointer->id] : FROM_ELSEWHERE;
}

static HdOrigins *find_origins(HdFunc *fn)
{
    HdOrigins *by_id = OPT_TABLE(fn, HdOrigins), next = FROM_ELSEWHERE << 1;
    for (uint32_t i = 0; i < fn->params.count; i++) {
        bool has_bit = next && (fn->kernel->args.items[i].qualifiers & KERNEL_ARG_RESTRICT);
        by_id[fn->params.items[i]->id] = has_bit ? next : FROM_ELSEWHERE;
        next <<= has_bit;
    }
    for (bool changed = true; changed;) {
        changed = false;
        IR_WALK(inst, &fn->body) {
            for (uint32_t i = 0; i < inst->args.count && gpu_may_pass_pointers(inst); i++) {
                const HdInst *to = gpu_pointer_destination(inst, i);
                HdOrigins more = to ? origins_of(by_id, ir_arg(inst, i)) & ~by_id[to->id] : 0;
                if (more)
                    by_id[to->id] |= more;
                changed |= more && inst->op == IR_NEXT;
            }
        }
    }
    return by_id;
}

/* By C17 6.7.3.1, what is read through such a pointer can only be written through it. */
bool gpu_mark_restricted_loads(HdFunc *fn)
{
    bool has_any = false;
    VEC_FOR_EACH(arg, &fn->kernel->args)
        has_any |= (arg->qualifiers & KERNEL_ARG_RESTRICT) != 0;
    if (!has_any)
        return false;
    const HdOrigins *by_id = find_origins(fn);
    HdOrigins may_change = FROM_ELSEWHERE;
    IR_WALK(inst, &fn->body) {
        bool only_looks = (inst->op == IR_LOAD && alias_is_plain_access(inst)) ||
                          (inst->type == IR_BOOL && ir_has(inst, OP_PURE));
        for (uint32_t i = 0; i < inst->args.count && !only_looks; i++)
            if (ir_arg(inst, i)->type == IR_PTR && !gpu_pointer_destination(inst, i))
                may_change |= origins_of(by_id, ir_arg(inst, i));
    }
    bool changed = false;
    IR_WALK(inst, &fn->body) {
        if (inst->op == IR_LOAD && !inst->flags &&
            !(origins_of(by_id, ir_arg(inst, 0)) & may_change)) {
            inst->flags = IR_INVARIANT;
            changed = true;
        }
    }
    return changed;
}
