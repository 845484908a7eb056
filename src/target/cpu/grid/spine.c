/* Which values and branches are the same for a whole block.
 *
 * The constructs that hold a barrier are on the spine, and so are the uniform branches that leave
 * them. A value is uniform only if the spine can compute it ahead of the phase that it stands in.
 * Everything starts uniform, and the kernel is walked until nothing more changes. */
#include "opt/alias.h"
#include "target/cpu/grid/internal.h"

enum { MAX_RECOMPUTED_DEPTH = 16, MAX_OVERTAKEN = 32 };

typedef struct {
    HdSpine spine;
    bool changed;
} HdSpineAnalysis;

static HdSpineFacts *at(const HdSpineAnalysis *a, const HdInst *value)
{
    return spine_facts(&a->spine, value);
}

static void set_flag(HdSpineAnalysis *a, bool *flag)
{
    a->changed |= !*flag;
    *flag = true;
}

/* Unlike edit_jumps_out, it overlooks UNREACHABLE. */
static bool breaks_out(const HdInst *construct)
{
    IR_FOR_EACH_ARM(arm, construct)
        IR_WALK(inst, arm)
            if (inst->op == IR_BREAK && inst->target != construct &&
                !ir_is_inside(inst->target, construct))
                return true;
    return false;
}

static bool is_obstacle(const HdInst *inst)
{
    return inst->construct || inst->op == IR_CALL || alias_writes(inst) || grid_is_sync(inst);
}

static int32_t number_places(HdSpineAnalysis *a, const HdInst *inst, int32_t place)
{
    HdSpineFacts *facts = at(a, inst);
    facts->begin = place++;
    facts->holds_sync = grid_is_sync(inst);
    const HdInst *before = inst->previous;
    if (before)
        facts->obstacle = is_obstacle(before) ? before : at(a, before)->obstacle;
    IR_FOR_EACH_ARM(arm, inst) {
        IR_FOR_EACH_INST(inner, arm) {
            place = number_places(a, inner, place);
            facts->holds_sync |= at(a, inner)->holds_sync;
        }
    }
    facts->end = inst->construct ? place++ : facts->begin;
    facts->is_on_spine =
        facts->holds_sync || (inst->construct && inst->op != IR_LOOP && breaks_out(inst));
    return place;
}

/* ---- Values ---- */

static bool may_change(const HdInst *inst, const HdInst *load)
{
    IR_FOR_EACH_ARM(arm, inst)
        IR_WALK(inner, arm)
            if (alias_may_clobber(inner, load))
                return true;
    return alias_may_clobber(inst, load);
}

/* Whether a load or a division can go ahead of the instructions before it in its phase. */
static bool can_lead_phase(const HdSpineAnalysis *a, const HdInst *leader)
{
    int overtaken = 0;
    for (const HdInst *inst = at(a, leader)->obstacle; inst && !at(a, inst)->is_on_spine;
         inst = at(a, inst)->obstacle)
        if (++overtaken > MAX_OVERTAKEN || inst->op == IR_CALL ||
            (inst->construct && edit_jumps_out(inst)) ||
            (leader->op == IR_LOAD && may_change(inst, leader)))
            return false;
    return true;
}

static bool is_uniform(const HdSpineAnalysis *a, const HdInst *inst)
{
    if (inst->op == IR_SYNC_COUNT)
        return true;
    bool is_load = inst->op == IR_LOAD && alias_is_plain_access(inst);
    if ((!ir_has(inst, OP_PURE) && !is_load) || inst->op == IR_THREAD_INDEX)
        return false;
    VEC_FOR_EACH(arg, &inst->args)
        if (at(a, *arg)->is_varying)
            return false;
    return edit_is_speculatable(inst) || can_lead_phase(a, inst);
}

/* Indices and addresses keep their shapes this way, which the vectoriser would lose in an array. */
static void decide_whether_recomputed(const HdSpineAnalysis *a, const HdInst *inst)
{
    HdSpineFacts *facts = at(a, inst);
    facts->is_recomputed =
        facts->is_varying &&
        (inst->op == IR_THREAD_ID || (ir_has(inst, OP_PURE) && !ir_type_in(inst->type, TYS_FLOAT)));
    VEC_FOR_EACH(arg, &inst->args) {
        const HdSpineFacts *operand = at(a, *arg);
        if (operand->is_varying &&
            (!operand->is_recomputed || operand->depth == MAX_RECOMPUTED_DEPTH))
            facts->is_recomputed = false;
        else if (operand->is_varying && operand->depth >= facts->depth)
            facts->depth = operand->depth + 1;
    }
}

/* ---- Control flow ---- */

static void join(HdSpineAnalysis *a, const HdValueList *merged, const HdInst *source)
{
    for (uint32_t i = 0; i < merged->count; i++)
        if (at(a, ir_arg(source, i))->is_varying)
            set_flag(a, &at(a, merged->items[i])->is_varying);
}

static void analyze_break(HdSpineAnalysis *a, const HdInst *jump)
{
    HdSpineFacts *target = at(a, jump->target);
    if (!target->is_on_spine)
        return;
    for (const HdInst *left = ir_parent(jump); left != jump->target; left = ir_parent(left))
        if (at(a, left)->is_masked || !at(a, left)->is_on_spine)
            set_flag(a, &target->is_masked);
    for (const HdInst *left = ir_parent(jump); left != jump->target; left = ir_parent(left))
        at(a, left)->is_leaky |= target->is_masked;
    join(a, &jump->target->construct->results, jump);
}

static void analyze_inst(HdSpineAnalysis *a, const HdInst *inst, bool is_in_phase);

static void analyze_construct(HdSpineAnalysis *a, const HdInst *inst, bool is_in_phase)
{
    HdSpineFacts *facts = at(a, inst);
    bool diverges = inst->op == IR_IF && at(a, ir_arg(inst, 0))->is_varying;
    if (facts->is_on_spine && !facts->holds_sync && (is_in_phase || diverges)) {
        facts->is_on_spine = false;
        a->changed = true;
    }
    if (facts->is_on_spine && diverges)
        set_flag(a, &facts->is_masked);
    join(a, &inst->construct->params, inst);
    IR_FOR_EACH_ARM(arm, inst) {
        IR_FOR_EACH_INST(inner, arm) {
            analyze_inst(a, inner, !facts->is_on_spine);
            facts->holds_masked |= at(a, inner)->holds_masked || at(a, inner)->is_masked;
        }
    }
    if (facts->is_masked || !facts->is_on_spine)
        VEC_FOR_EACH(result, &inst->construct->results)
            set_flag(a, &at(a, *result)->is_varying);
}

static void analyze_inst(HdSpineAnalysis *a, const HdInst *inst, bool is_in_phase)
{
    if (inst->construct)
        analyze_construct(a, inst, is_in_phase);
    else if (inst->op == IR_BREAK)
        analyze_break(a, inst);
    else if (inst->op == IR_NEXT)
        join(a, &ir_parent(inst)->construct->params, inst);
    else if (!at(a, inst)->is_varying && (is_in_phase || !is_uniform(a, inst)))
        set_flag(a, &at(a, inst)->is_varying);
}

HdSpine spine_analyze(HdFunc *fn, HdInst *root)
{
    /* The element past the last stands for newer values. */
    HdSpineFacts *facts = ARENA_ARRAY(opt_scratch(fn), HdSpineFacts, fn->value_count + 1);
    HdSpineAnalysis a = {.spine = {fn, facts, fn->value_count}};
    number_places(&a, root, 1);
    at(&a, root)->is_on_spine = true;
    do {
        a.changed = false;
        analyze_construct(&a, root, false);
    } while (a.changed);
    IR_WALK(inst, ir_arm(root, 0))
        decide_whether_recomputed(&a, inst);
    return a.spine;
}

/* ---- Meetings ---- */

/* The outermost arm of a masked IF that holds one instruction and not the other; or NULL. */
static const HdBlock *arm_apart(const HdSpine *spine, const HdInst *inst, const HdInst *other)
{
    const HdBlock *found = NULL;
    int32_t place = spine_facts(spine, other)->begin;
    for (const HdBlock *arm = inst->block; arm->owner; arm = arm->owner->block) {
        if (spine_facts(spine, arm->first)->begin <= place &&
            place <= spine_facts(spine, arm->last)->end)
            break;
        if (arm->owner->op == IR_IF && spine_facts(spine, arm->owner)->is_masked)
            found = arm;
    }
    return found;
}

/* Whether some threads may run only the first, and others only the second. */
static bool may_meet(const HdSpine *spine, const HdInst *first, const HdInst *second)
{
    const HdBlock *arm = arm_apart(spine, first, second);
    return arm && (arm_apart(spine, second, first) ||
                   (arm->last->op == IR_BREAK && arm->last->target != arm->owner));
}

const HdInst *spine_find_split_meeting(const HdSpine *spine, const HdInst *root)
{
    /* No warp op waits across a barrier. */
    const HdInst *latest[IR_OP_COUNT] = {0};
    int32_t barrier = 0;
    IR_WALK(inst, ir_arm(root, 0)) {
        if (!grid_is_sync(inst) || inst->op == IR_WARP_ACTIVE || (inst->flags & IR_OVER_LANES))
            continue;
        const HdInst *earlier = latest[inst->op];
        if (earlier && spine_facts(spine, earlier)->begin >= barrier &&
            may_meet(spine, earlier, inst))
            return inst;
        latest[inst->op] = inst;
        if (inst->op == IR_SYNC_BLOCK || inst->op == IR_SYNC_COUNT)
            barrier = spine_facts(spine, inst)->begin;
    }
    return NULL;
}
