/* Mark the branches that all lanes of a warp take the same way, whichever happen to run together.
 *
 * Where ptxas cannot see that itself, it keeps a second version of the barriers and shuffles that
 * follow. This pass has to be the last, since no other looks after the mark. */
#include "opt/passes.h"
#include "opt/uniformity.h"

bool opt_mark_uniform_branches(HdFunc *fn)
{
    HdUniformities u = {0};
    bool changed = false;
    IR_WALK(inst, &fn->body) {
        if (inst->op != IR_IF || !uniformity_is_steady(ir_arg(inst, 0)))
            continue;
        if (!u.values)
            u = uniformity_analyze(opt_scratch(fn), fn);
        if (uniformity_of(&u, ir_arg(inst, 0)) != DIVERGENT) {
            inst->flags |= IR_OVER_LANES;
            changed = true;
        }
    }
    return changed;
}
