/* Give each thread its own copy of a shared scalar that no thread can learn anything from.
 *
 * Programs often declare a temporary or an inner loop's counter outside a parallel loop, and forget
 * to make it private. If the variable is never read after the region, and nothing in the region
 * orders one thread's write before another's read, then a program without races cannot tell a copy
 * per thread from the shared one. The copy can live in a register, and the careless program gets
 * the answer that it gets from other compilers. */
#include "opt/alias.h"
#include "opt/edit.h"
#include "opt/passes.h"

typedef struct {
    HdInst *fork; /* the only one that accesses it, apart from stores by its owner */
    bool is_written_there, is_rejected;
    HdValue copy;
} HdSharing;

static void note_use(HdSharing *sharing, const HdInst *alloca, const HdInst *user, uint32_t index)
{
    HdInst *fork = edit_enclosing_fork(user);
    if (!alias_is_plain_access(user) || index != 0) {
        sharing->is_rejected = true;
    } else if (fork == ir_parent(alloca)) {
        sharing->is_rejected |= user->op == IR_LOAD;
    } else {
        sharing->is_rejected |= sharing->fork && sharing->fork != fork;
        sharing->fork = fork;
        sharing->is_written_there |= user->op == IR_STORE;
    }
}

static bool orders_threads(const HdInst *inst)
{
    return inst->op == IR_BARRIER || inst->op == IR_CRITICAL || inst->op == IR_FENCE ||
           (inst->flags & IR_ORDERED) || (inst->op == IR_CALL && !edit_is_cold(inst->block));
}

static bool runs_once_unordered(const HdInst *fork, const HdInst *alloca)
{
    for (const HdInst *parent = ir_parent(fork); parent != ir_parent(alloca);
         parent = ir_parent(parent))
        if (edit_is_loop(parent))
            return false;
    IR_WALK(inst, ir_arm(fork, 0))
        if (orders_threads(inst))
            return false;
    return true;
}

static HdValue make_copy(HdFunc *fn, HdInst *alloca, const HdInst *fork)
{
    HdBuilder b = ir_builder_before(fn, ir_arm(fork, 0)->first);
    HdValue copy = ir_alloca(&b, (uint64_t)alloca->number, alloca->align);
    ir_build(&b, IR_COPY, IR_VOID, copy, alloca, ir_i64(&b, alloca->number))->align = alloca->align;
    return copy;
}

bool opt_privatize(HdFunc *fn)
{
    if (!edit_may_fork(fn))
        return false;
    HdSharing *sharing = OPT_TABLE(fn, HdSharing);
    HdValueList uses = {0};
    IR_WALK(inst, &fn->body) {
        for (uint32_t i = 0; i < inst->args.count; i++) {
            HdValue arg = ir_arg(inst, i);
            if (arg->op == IR_ALLOCA && arg->number <= 8) {
                note_use(&sharing[arg->id], arg, inst, i);
                VEC_PUSH(opt_scratch(fn), &uses, inst);
            }
        }
    }

    bool changed = false;
    VEC_FOR_EACH(use, &uses) {
        HdValue alloca = alias_is_plain_access(*use) ? ir_arg(*use, 0) : NULL;
        if (!alloca || alloca->op != IR_ALLOCA || edit_enclosing_fork(*use) == ir_parent(alloca))
            continue;
        HdSharing *shared = &sharing[alloca->id];
        if (!shared->copy && !shared->is_rejected) {
            shared->is_rejected =
                !shared->is_written_there || !runs_once_unordered(shared->fork, alloca);
            shared->copy = shared->is_rejected ? NULL : make_copy(fn, alloca, shared->fork);
        }
        if (shared->copy) {
            (*use)->args.items[0] = shared->copy;
            changed = true;
        }
    }
    return changed;
}
