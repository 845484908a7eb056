/* An address in shared memory has 32 bits, and the printer keeps it in that many. So offsets are
 * computed in 32 bits too, where a constant can be taken out of any sum, whether it wraps or not.
 */
#include "opt/edit.h"
#include "target/ptx/printer.h"

enum { MAX_DEPTH = 6 };

/* value + constant */
typedef struct {
    HdValue value;
    uint32_t constant;
} HdNarrowOffset;

static HdNarrowOffset narrow(HdBuilder *b, HdValue offset, int depth)
{
    HdValue by = offset->args.count == 2 ? ir_arg(offset, 1) : NULL;
    if (offset->op == IR_CONST)
        return (HdNarrowOffset){ir_i32(b, 0), (uint32_t)offset->number};
    if (offset->op == IR_SEXT || (offset->op == IR_ZEXT && ir_arg(offset, 0)->type == IR_I32))
        return narrow(b, ir_arg(offset, 0), depth);
    bool is_scaled = offset->op == IR_MUL && by->op == IR_CONST;
    if (depth == MAX_DEPTH || (!is_scaled && offset->op != IR_ADD && offset->op != IR_SUB))
        return (HdNarrowOffset){
            offset->type == IR_I32 ? offset : ir_convert(b, IR_TRUNC, IR_I32, offset), 0};

    HdNarrowOffset x = narrow(b, ir_arg(offset, 0), depth + 1);
    HdNarrowOffset y = is_scaled ? (HdNarrowOffset){ir_i32(b, by->number), (uint32_t)by->number}
                                 : narrow(b, by, depth + 1);
    if (x.value == ir_arg(offset, 0) && y.value == by)
        return (HdNarrowOffset){offset, 0};
    return (HdNarrowOffset){ir_binary(b, offset->op, x.value, y.value),
                            is_scaled              ? x.constant * y.constant
                            : offset->op == IR_ADD ? x.constant + y.constant
                                                   : x.constant - y.constant};
}

bool ptx_narrow_shared_offsets(HdFunc *fn)
{
    HdSpaces spaces = gpu_infer_spaces(opt_scratch(fn), fn);
    bool changed = false;
    IR_WALK(inst, &fn->body) {
        if (inst->op != IR_PTRADD || ir_arg(inst, 1)->op == IR_CONST ||
            gpu_space_of(&spaces, inst) != SPACE_SHARED)
            continue;
        HdBuilder b = ir_builder_before(fn, inst);
        HdNarrowOffset offset = narrow(&b, ir_arg(inst, 1), 0);
        inst->args.items[0] = ir_binary(&b, IR_PTRADD, ir_arg(inst, 0),
                                        ir_convert(&b, IR_SEXT, IR_I64, offset.value));
        inst->args.items[1] = ir_i64(&b, (int32_t)offset.constant);
        changed = true;
    }
    return changed;
}
