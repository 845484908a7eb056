/* Folding, value numbering, load forwarding and control-flow simplification, in one walk.
 *
 * Scope is dominance, so an earlier instruction can stand in for a later one exactly while the walk
 * is still inside its block. The tables therefore need no popping: an entry is checked when used.
 */
#include "opt/simplify.h"

#include "opt/alias.h"
#include "opt/edit.h"
#include "opt/flow.h"
#include "opt/fold.h"
#include "opt/passes.h"

#include <string.h>

enum { MAX_REMEMBERED_ACCESSES = 48 };

typedef struct {
    HdBlock *open_arm;
    HdValueList jumps;
} HdConstructState;

typedef struct {
    HdFunc *fn;
    HdArena *scratch;
    uint32_t old_value_count;
    HdConstructState *constructs; /* by id; the walk makes no new ones */
    HdValue *known;               /* by id: what a condition is, within an arm of its IF */
    HdMap numbered;
    HdInst *accesses[MAX_REMEMBERED_ACCESSES]; /* loads and stores whose memory is unchanged */
    uint32_t access_count;
    bool changed;
} HdSimplifier;

static bool is_in_scope(const HdSimplifier *s, const HdInst *inst)
{
    if (!inst->block)
        return false;
    const HdInst *parent = ir_parent(inst);
    return !parent || s->constructs[parent->id].open_arm == inst->block;
}

HdInst **simplify_twin_of(HdArena *arena, HdMap *table, const HdInst *inst)
{
    struct {
        int64_t number;
        uint32_t op_and_type, args[3];
    } key = {inst->number, (uint32_t)inst->op << 16 | inst->type, {0}};
    for (uint32_t i = 0; i < inst->args.count; i++)
        key.args[i] = ir_arg(inst, i)->id;
    if (ir_has(inst, OP_COMMUTES) && key.args[0] > key.args[1]) {
        key.args[0] = ir_arg(inst, 1)->id;
        key.args[1] = ir_arg(inst, 0)->id;
    }
    return (HdInst **)map_slot(arena, table, &key, sizeof key);
}

static HdValue number_value(HdSimplifier *s, HdInst *inst)
{
    HdInst **slot = simplify_twin_of(s->scratch, &s->numbered, inst);
    HdInst *earlier = *slot;
    /* A nowrap twin will not do for a plain op: earlier folds may already have relied on the flag.
     */
    if (earlier && is_in_scope(s, earlier) && (earlier->flags & ~inst->flags) == 0 &&
        (earlier->flags == inst->flags || (inst->type == IR_I64 && inst->op != IR_SEXT)))
        return earlier;
    *slot = inst;
    return NULL;
}

static void forget_clobbered(HdSimplifier *s, const HdInst *inst)
{
    if (!ir_has(inst, OP_WRITES | OP_SYNCHRONISES))
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->access_count; i++)
        if (!alias_may_clobber(inst, s->accesses[i]))
            s->accesses[kept++] = s->accesses[i];
    s->access_count = kept;
}

static void remember(HdSimplifier *s, HdInst *access)
{
    if (s->access_count == MAX_REMEMBERED_ACCESSES)
        memmove(s->accesses, s->accesses + 1, --s->access_count * sizeof(HdInst *));
    s->accesses[s->access_count++] = access;
}

static HdValue forward_load(HdSimplifier *s, HdBuilder *b, const HdInst *load)
{
    for (uint32_t i = s->access_count; i-- > 0;) {
        HdInst *earlier = s->accesses[i];
        if (alias_is_same_place(earlier, load) && is_in_scope(s, earlier))
            return earlier->op == IR_LOAD ? earlier
                                          : ir_wrap_to(b, load->memory, ir_arg(earlier, 1));
    }
    return fold_load(s->fn, load);
}

static HdValue find_replacement(HdSimplifier *s, HdInst *inst)
{
    HdBuilder b = ir_builder_before(s->fn, inst);
    if (inst->op == IR_LOAD && alias_is_plain_access(inst))
        return forward_load(s, &b, inst);
    if (!ir_has(inst, OP_PURE))
        return NULL;
    HdValue simpler = fold_constants(s->fn, inst, inst->args.items);
    if (!simpler)
        simpler = fold_algebra(&b, inst);
    return simpler ? simpler : number_value(s, inst);
}

static void simplify_block(HdSimplifier *s, HdBlock *block);

static void simplify_arm(HdSimplifier *s, HdInst *construct, uint32_t index)
{
    HdValue condition = construct->op == IR_IF ? ir_arg(construct, 0) : NULL;
    bool is_tracked = condition && condition->id < s->old_value_count;
    if (is_tracked)
        s->known[condition->id] = ir_const(s->fn, IR_BOOL, index == 0);
    s->constructs[construct->id].open_arm = ir_arm(construct, index);
    simplify_block(s, ir_arm(construct, index));
    s->constructs[construct->id].open_arm = NULL;
    if (is_tracked)
        s->known[condition->id] = NULL;
}

/* Returns the next instruction to visit, or NULL if the block now ends in visited code. */
static HdInst *simplify_construct(HdSimplifier *s, HdInst *construct)
{
    s->changed |= flow_enter(s->fn, construct);
    forget_clobbered(s, construct);
    if (edit_is_loop(construct))
        for (HdInst *inst = ir_arm(construct, 0)->first; inst && s->access_count;
             inst = ir_walk_next(inst, ir_arm(construct, 0)))
            forget_clobbered(s, inst);
    for (uint32_t i = 0; i < ir_arm_count(construct); i++)
        simplify_arm(s, construct, i);
    forget_clobbered(s, construct);

    HdInst *next = construct->next;
    s->changed |= flow_leave(s->fn, construct, &s->constructs[construct->id].jumps);
    return next->block ? next : NULL;
}

static void note_jump(HdSimplifier *s, HdInst *inst)
{
    if (inst->op == IR_BREAK)
        VEC_PUSH(s->scratch, &s->constructs[inst->target->id].jumps, inst);
}

static HdInst *simplify_inst(HdSimplifier *s, HdInst *inst)
{
    VEC_FOR_EACH(arg, &inst->args) {
        *arg = ir_resolve(*arg);
        if ((*arg)->id < s->old_value_count && s->known[(*arg)->id]) {
            *arg = s->known[(*arg)->id];
            s->changed = true;
        }
    }
    if (inst->construct)
        return simplify_construct(s, inst);

    HdBlock *block = inst->block;
    HdInst *previous = inst->previous;
    HdValue replacement = find_replacement(s, inst);
    if (replacement) {
        ir_replace(inst, replacement);
        s->changed = true;
        /* Go on with whatever the fold has built. */
        return previous ? previous->next : block->first;
    }
    forget_clobbered(s, inst);
    if (alias_is_plain_access(inst))
        remember(s, inst);
    note_jump(s, inst);
    return inst->next;
}

static void simplify_block(HdSimplifier *s, HdBlock *block)
{
    for (HdInst *inst = block->first; inst;)
        inst = simplify_inst(s, inst);
    for (HdInst *exit; (exit = flow_merge_exits(s->fn, block));) {
        note_jump(s, exit);
        s->changed = true;
    }
}

bool opt_simplify(HdFunc *fn)
{
    HdSimplifier s = {.fn = fn,
                      .scratch = opt_scratch(fn),
                      .old_value_count = fn->value_count,
                      .constructs = OPT_TABLE(fn, HdConstructState),
                      .known = OPT_TABLE(fn, HdValue)};
    simplify_block(&s, &fn->body);
    return s.changed;
}
