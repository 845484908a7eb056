/* Folding, value numbering, load forwarding and control-flow simplification, in one walk.
 *
 * Scope is dominance, so an earlier instruction can stand in for a later one exactly while the walk
 * is still inside its block. The tables therefore need no popping: an entry is checked when used.
 */
#include "opt/alias.h"
#include "opt/edit.h"
#include "opt/flow.h"
#include "opt/fold.h"
#include "opt/passes.h"
#include "opt/twins.h"

#include <string.h>

enum { MAX_REMEMBERED_ACCESSES = 48, WINDOW_SIZE = 2 * MAX_REMEMBERED_ACCESSES };

/* A load or store whose memory is unchanged. */
typedef struct {
    HdInst *access;
    HdValue pointer;
    HdFootprint place;
} HdRemembered;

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
    HdTwins twins;
    HdRemembered *window, *oldest, *newest; /* the last two slide along it; `newest` is one past */
    bool only_flow;
    bool changed;
} HdSimplifier;

static bool is_in_scope(const HdSimplifier *s, const HdInst *inst)
{
    if (!inst->block)
        return false;
    const HdInst *parent = ir_parent(inst);
    return !parent || s->constructs[parent->id].open_arm == inst->block;
}

static HdValue number_value(HdSimplifier *s, HdInst *inst)
{
    HdInst **slot = twins_find(&s->twins, inst);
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
    if (!alias_writes(inst) || s->oldest == s->newest)
        return;
    HdFootprint written = alias_written_by(inst);
    HdRemembered *kept = s->oldest;
    for (const HdRemembered *it = s->oldest; it < s->newest; it++) {
        if (alias_may_overwrite(&written, &it->place))
            continue;
        if (kept != it)
            *kept = *it;
        kept++;
    }
    s->newest = kept;
}

static void remember(HdSimplifier *s, HdInst *access)
{
    s->oldest += s->newest - s->oldest == MAX_REMEMBERED_ACCESSES;
    if (s->newest == s->window + WINDOW_SIZE) {
        size_t count = (size_t)(s->newest - s->oldest);
        s->oldest = memmove(s->window, s->oldest, count * sizeof *s->window);
        s->newest = s->oldest + count;
    }
    *s->newest++ = (HdRemembered){access, ir_arg(access, 0), alias_footprint(access)};
}

static HdValue forward_load(HdSimplifier *s, HdInst *load)
{
    const HdInst *pointer = ir_arg(load, 0);
    for (const HdRemembered *it = s->newest; it > s->oldest;) {
        if ((--it)->pointer != pointer)
            continue;
        HdInst *earlier = it->access;
        if (earlier->memory != load->memory || !is_in_scope(s, earlier))
            continue;
        HdBuilder b = ir_builder_before(s->fn, load);
        return earlier->op == IR_LOAD ? earlier : ir_wrap_to(&b, load->memory, ir_arg(earlier, 1));
    }
    return fold_load(s->fn, load);
}

static HdValue find_replacement(HdSimplifier *s, HdInst *inst)
{
    if (inst->op == IR_LOAD && alias_is_plain_access(inst))
        return forward_load(s, inst);
    if (!ir_has(inst, OP_PURE))
        return NULL;
    HdBuilder b = ir_builder_before(s->fn, inst);
    bool may_be_constant = inst->args.count && ir_arg(inst, 0)->op == IR_CONST;
    HdValue simpler = may_be_constant ? fold_constants(s->fn, inst, inst->args.items) : NULL;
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

/* An IF has turned into selects, which follow what its arms held. All that is visited again, since
 * the arms may have computed the same; until then, none of it may stand in for anything. */
static HdInst *revisit(HdSimplifier *s, HdInst *first, const HdInst *end)
{
    for (HdInst *inst = first; inst != end && !s->only_flow; inst = inst->next)
        twins_forget(&s->twins, inst);
    return first;
}

/* Returns the next instruction to visit, or NULL if the block now ends in visited code. */
static HdInst *simplify_construct(HdSimplifier *s, HdInst *construct)
{
    s->changed |= flow_enter(s->fn, construct);
    forget_clobbered(s, construct);
    if (edit_is_loop(construct))
        for (HdInst *inst = ir_arm(construct, 0)->first; inst && s->oldest < s->newest;
             inst = ir_walk_next(inst, ir_arm(construct, 0)))
            forget_clobbered(s, inst);
    for (uint32_t i = 0; i < ir_arm_count(construct); i++)
        simplify_arm(s, construct, i);
    forget_clobbered(s, construct);

    HdBlock *block = construct->block;
    HdInst *previous = construct->previous, *next = construct->next;
    s->changed |= flow_leave(s->fn, construct, &s->constructs[construct->id].jumps);
    if (construct->op == IR_IF && !construct->block)
        return revisit(s, previous ? previous->next : block->first, next);
    return next->block ? next : NULL;
}

static void note_jump(HdSimplifier *s, HdInst *inst)
{
    if (inst->op == IR_BREAK)
        VEC_PUSH(s->scratch, &s->constructs[inst->target->id].jumps, inst);
}

static HdInst *simplify_inst(HdSimplifier *s, HdInst *inst)
{
    HdValue *args = inst->args.items;
    for (uint32_t i = 0, count = inst->args.count; i < count; i++) {
        HdValue arg = args[i] = ir_resolve(args[i]);
        if (arg->type == IR_BOOL && arg->id < s->old_value_count && s->known[arg->id]) {
            args[i] = s->known[arg->id];
            s->changed = true;
        }
    }
    if (inst->construct)
        return simplify_construct(s, inst);
    note_jump(s, inst);
    if (s->only_flow)
        return inst->next;

    HdBlock *block = inst->block;
    HdInst *previous = inst->previous;
    HdValue replacement = find_replacement(s, inst);
    if (replacement) {
        ir_replace(inst, replacement);
        s->changed = true;
        /* Go on with whatever the fold has built. */
        return previous ? previous->next : block->first;
    }
    if (ir_has(inst, OP_PURE))
        return inst->next;
    forget_clobbered(s, inst);
    if (alias_is_plain_access(inst))
        remember(s, inst);
    return inst->next;
}

static void simplify_block(HdSimplifier *s, HdBlock *block)
{
    for (HdInst *inst = block->first; inst;) {
        bool is_passed_over = s->only_flow && !s->changed && !inst->construct && inst->next;
        inst = is_passed_over ? inst->next : simplify_inst(s, inst);
    }
    for (HdInst *exit; (exit = flow_merge_exits(s->fn, block));) {
        note_jump(s, exit);
        s->changed = true;
    }
}

static bool simplify(HdFunc *fn, bool only_flow)
{
    HdRemembered window[WINDOW_SIZE];
    HdSimplifier s = {.fn = fn,
                      .scratch = opt_scratch(fn),
                      .old_value_count = fn->value_count,
                      .constructs = OPT_TABLE(fn, HdConstructState),
                      .known = OPT_TABLE(fn, HdValue),
                      .twins = only_flow ? (HdTwins){0} : twins_new(fn),
                      .window = window,
                      .oldest = window,
                      .newest = window,
                      .only_flow = only_flow};
    simplify_block(&s, &fn->body);
    return s.changed;
}

bool opt_simplify(HdFunc *fn)
{
    return simplify(fn, false);
}

bool opt_simplify_flow(HdFunc *fn)
{
    return (fn->may_hold[IR_IF] || fn->may_hold[IR_BLOCK] || edit_may_loop(fn)) &&
           simplify(fn, true);
}
