/* Instructions are numbered in source order. Control flow is structured, so those that a branch
 * controls are then one span: up to where all jumps within the span have landed, and from the start
 * of any loop whose next round begins within it.
 *
 * Copies keep their `origin`, so an op and a branch can be compared with what they were made from.
 * Ops and branches may vanish, and so may the control that came from a jump that has vanished. */
#include "opt/convergence.h"

#include "opt/passes.h"
#include "opt/uniformity.h"

typedef struct {
    uint32_t first, end;
} HdSpan;

typedef struct {
    const HdInst *inst;
    HdOp op;
    uint32_t target; /* of a BREAK: its place */
    uint32_t end;    /* the place after its arms */
    HdSpan reach;    /* what a branch controls; what a jump skips or repeats */
} HdPlace;

/* Place 0 is no instruction's. */
struct HdControlMap {
    VEC(HdPlace) places;
    VEC(uint32_t) branches, ops;
};

static bool covers(HdSpan span, uint32_t place)
{
    return place >= span.first && place < span.end;
}

static HdSpan joined(HdSpan a, HdSpan b)
{
    return (HdSpan){a.first < b.first ? a.first : b.first, a.end > b.end ? a.end : b.end};
}

static bool is_jump(HdOp op)
{
    return op == IR_BREAK || op == IR_NEXT || op == IR_RETURN;
}

static void number(HdArena *arena, HdControlMap *map, const HdBlock *block, uint32_t *by_id)
{
    IR_FOR_EACH_INST(inst, block) {
        uint32_t place = by_id[inst->id] = map->places.count;
        const HdInst *target = inst->op == IR_BREAK  ? inst->target
                               : inst->op == IR_NEXT ? block->owner
                                                     : NULL;
        VEC_PUSH(arena, &map->places,
                 (HdPlace){inst, inst->op, .target = target ? by_id[target->id] : 0});
        if (inst->op == IR_IF)
            VEC_PUSH(arena, &map->branches, place);
        else if (ir_has(inst, OP_CONVERGENT))
            VEC_PUSH(arena, &map->ops, place);
        IR_FOR_EACH_ARM(arm, inst)
            number(arena, map, arm, by_id);
        map->places.items[place].end = map->places.count;
    }
}

static void find_reaches(HdControlMap *map)
{
    HdPlace *places = map->places.items;
    uint32_t count = map->places.count;
    for (uint32_t i = 1; i < count; i++) {
        HdPlace *it = &places[i];
        it->reach = (HdSpan){i, it->op == IR_RETURN ? count
                                : is_jump(it->op)   ? places[it->target].end
                                                    : it->end};
        for (uint32_t inner = it->target; it->op == IR_NEXT && inner < i; inner++)
            it->reach = joined(it->reach, places[inner].reach);
    }
    for (uint32_t n = map->branches.count; n-- > 0;) {
        uint32_t branch = map->branches.items[n];
        HdSpan *reach = &places[branch].reach;
        for (uint32_t i = branch + 1; i < reach->end;
             i = places[i].op == IR_IF ? places[i].reach.end : i + 1)
            *reach = joined(*reach, places[i].reach);
    }
}

static HdControlMap *map_control(HdFunc *fn)
{
    HdArena *arena = opt_scratch(fn);
    HdControlMap *map = ARENA_NEW(arena, HdControlMap);
    VEC_PUSH(arena, &map->places, (HdPlace){0});
    number(arena, map, &fn->body, OPT_TABLE(fn, uint32_t));
    find_reaches(map);
    return map;
}

HdControlMap *convergence_record(HdFunc *fn)
{
    uint32_t place = 0;
    bool has_ops = false;
    IR_WALK(inst, &fn->body) {
        inst->origin = ++place;
        has_ops |= ir_has(inst, OP_CONVERGENT);
    }
    return has_ops ? map_control(fn) : NULL;
}

/* ---- Comparing ---- */

typedef struct {
    HdFunc *fn;
    const HdControlMap *before, *after;
    HdUniformities uniformity; /* made when first needed */
    /* By old place: whether something is left of it, and how many jumps before it are gone. */
    bool *survives;
    uint32_t *lost_jumps;
    uint32_t *seen_for; /* by old place of a branch: the latest op that a copy of it controls */
} HdComparison;

static uint32_t origin_of(const HdComparison *c, uint32_t place)
{
    const HdPlace *it = &c->after->places.items[place];
    uint32_t origin = place ? it->inst->origin : 0;
    return origin < c->before->places.count && c->before->places.items[origin].op == it->op ? origin
                                                                                            : 0;
}

static void find_survivors(HdComparison *c)
{
    const HdPlace *old = c->before->places.items;
    for (uint32_t i = 1; i < c->after->places.count; i++) {
        uint32_t origin = origin_of(c, i), target = c->after->places.items[i].target;
        c->survives[origin] |=
            (target ? c->after->places.items[target].inst->origin : 0) == old[origin].target;
    }
    for (uint32_t i = 1; i < c->before->places.count; i++)
        c->lost_jumps[i + 1] = c->lost_jumps[i] + (is_jump(old[i].op) && !c->survives[i]);
}

/* No thread takes an arm that is unreachable. */
static bool parts_threads(HdComparison *c, uint32_t place)
{
    const HdInst *branch = c->after->places.items[place].inst;
    if (!c->uniformity.values)
        c->uniformity = uniformity_analyze(opt_scratch(c->fn), c->fn);
    return uniformity_of(&c->uniformity, ir_arg(branch, 0)) != UNIFORM_IN_BLOCK &&
           ir_arm(branch, 0)->last->op != IR_UNREACHABLE &&
           ir_arm(branch, 1)->last->op != IR_UNREACHABLE;
}

/* A new branch may then stand for the old one. */
static bool lost_a_branch(const HdComparison *c, uint32_t old_op)
{
    VEC_FOR_EACH(branch, &c->before->branches)
        if (!c->survives[*branch] && covers(c->before->places.items[*branch].reach, old_op))
            return true;
    return false;
}

static const char *compare_op(HdComparison *c, uint32_t op, uint32_t old_op)
{
    const HdPlace *old = c->before->places.items, *now = c->after->places.items;
    VEC_FOR_EACH(branch, &c->after->branches) {
        if (!covers(now[*branch].reach, op))
            continue;
        uint32_t origin = origin_of(c, *branch);
        c->seen_for[origin] = op;
        if (!covers(old[origin].reach, old_op) && parts_threads(c, *branch) &&
            (origin || !lost_a_branch(c, old_op)))
            return "has come under a divergent branch";
    }
    VEC_FOR_EACH(branch, &c->after->branches) {
        uint32_t origin = origin_of(c, *branch);
        HdSpan reach = old[origin].reach;
        if (!covers(reach, old_op) || c->seen_for[origin] == op)
            continue;
        bool was_in_arm = covers((HdSpan){origin, old[origin].end}, old_op);
        if ((was_in_arm || c->lost_jumps[reach.first] == c->lost_jumps[reach.end]) &&
            parts_threads(c, *branch))
            return "is no longer under a divergent branch";
    }
    return NULL;
}

const char *convergence_check(HdFunc *fn, const HdControlMap *before)
{
    HdArena *arena = opt_scratch(fn);
    uint32_t count = before->places.count;
    HdComparison c = {fn,
                      before,
                      map_control(fn),
                      .survives = ARENA_ARRAY(arena, bool, count),
                      .lost_jumps = ARENA_ARRAY(arena, uint32_t, count + 1),
                      .seen_for = ARENA_ARRAY(arena, uint32_t, count)};
    find_survivors(&c);
    VEC_FOR_EACH(op, &c.after->ops) {
        const HdInst *inst = c.after->places.items[*op].inst;
        uint32_t origin = origin_of(&c, *op);
        const char *fault = origin ? compare_op(&c, *op, origin) : NULL;
        if (fault)
            return arena_printf(fn->module->arena, "in %s, the %s of line %u %s", fn->symbol->name,
                                ir_op_info[inst->op].text, inst->loc.line, fault);
    }
    return NULL;
}
