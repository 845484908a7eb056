/* Bring the lanes that entered a critical section together again after it.
 *
 * From sm_70 on, a lane that waits for a lock lets the rest of its warp go on, and they may then
 * run the whole kernel apart. After other divergent code, ptxas rejoins them itself. The caller
 * makes sure that no critical section waits for anything but another, or the wait could be for a
 * lane that is held here. */
#include "ir/builder.h"
#include "opt/passes.h"

bool opt_reconverge(HdFunc *fn)
{
    bool changed = false;
    IR_WALK(inst, &fn->body) {
        if (inst->op != IR_CRITICAL)
            continue;
        HdBuilder b = ir_builder_before(fn, inst);
        HdValue lanes = ir_nullary(&b, IR_WARP_ACTIVE, IR_I32);
        b.before = inst->next;
        ir_build(&b, IR_SYNC_WARP, IR_VOID, lanes, NULL, NULL);
        changed = true;
    }
    return changed;
}
