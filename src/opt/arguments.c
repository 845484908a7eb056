/* What a grid kernel's metadata says of its launch. */
#include "opt/alias.h"
#include "opt/passes.h"

/* A kernel works on a copy of each struct that it takes by value. One that indexing keeps in memory
 * but that is never written might as well be the argument itself. */
bool opt_read_arguments_in_place(HdFunc *fn)
{
    if (!ir_is_grid_kernel(fn) || !fn->may_hold[IR_COPY])
        return false;
    bool changed = false;
    IR_FOR_EACH_INST(inst, &fn->body) {
        if (inst->op != IR_COPY || inst->flags || !ir_is_by_value(fn, ir_arg(inst, 1)))
            continue;
        HdValue copy = ir_resolve(ir_arg(inst, 0)), source = ir_arg(inst, 1);
        if (copy->op == IR_ALLOCA && copy->align <= inst->align &&
            ir_is_const(ir_arg(inst, 2), copy->number) && alias_is_only_read(fn, copy, inst)) {
            ir_remove(inst);
            ir_replace(copy, source);
            changed = true;
        }
    }
    if (changed)
        ir_update_all_args(fn);
    return changed;
}

bool opt_fold_block_size(HdFunc *fn)
{
    int64_t sizes[IR_AXES];
    if (!fn->kernel || !ir_required_block_size(fn->kernel, sizes))
        return false;
    bool changed = false;
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        if (inst->op == IR_BLOCK_SIZE) {
            ir_replace(inst, ir_const(fn, IR_I32, sizes[inst->number]));
            changed = true;
        }
    }
    return changed;
}
