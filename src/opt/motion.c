/* Scope is dominance, so the nearest common dominator of two places is in the innermost block that
 * holds both. No construct changes. */
#include "opt/motion.h"

#include "opt/edit.h"
#include "opt/twins.h"

/* ---- Hoisting ---- */

typedef struct {
    HdFunc *fn;
    HdTwins twins;
    const HdBlock **open_arms; /* by id of a construct */
    bool changed;
} HdCommoner;

static bool is_open(const HdCommoner *c, const HdBlock *block)
{
    return !block->owner || c->open_arms[block->owner->id] == block;
}

/* Not out of a cold arm, nor out of a fork. A loop would have been left already. */
static bool bring_into_scope(HdCommoner *c, HdInst *earlier)
{
    HdInst *place = earlier;
    while (!is_open(c, place->block)) {
        if (edit_is_cold(place->block) || ir_has(ir_parent(place), OP_FORKS))
            return false;
        place = ir_parent(place);
    }
    if (place != earlier) {
        HdBuilder b = ir_builder_before(c->fn, place);
        edit_move(&b, earlier);
    }
    return true;
}

static void hoist_in(HdCommoner *c, HdBlock *block, bool is_cold)
{
    IR_FOR_EACH_INST(inst, block) {
        ir_update_args(inst);
        IR_FOR_EACH_ARM(arm, inst) {
            c->open_arms[inst->id] = arm;
            hoist_in(c, arm, is_cold || edit_is_cold(arm));
            c->open_arms[inst->id] = NULL;
        }
        if (is_cold || !edit_is_speculatable(inst) || inst->op == IR_ELEMENT)
            continue;
        HdInst **earlier = twins_find(&c->twins, inst);
        if (*earlier && (*earlier)->flags == inst->flags && bring_into_scope(c, *earlier)) {
            ir_replace(inst, *earlier);
            c->changed = true;
        } else {
            *earlier = inst;
        }
    }
}

bool opt_hoist_common(HdFunc *fn)
{
    HdCommoner c = {fn, twins_new(fn), .open_arms = OPT_TABLE(fn, const HdBlock *)};
    hoist_in(&c, &fn->body, false);
    return c.changed;
}

/* ---- Sinking ---- */

typedef struct {
    HdFunc *fn;
    /* By id: an instruction in the innermost block that holds all uses so far. */
    HdInst **users;
    uint32_t *depths; /* by id of a construct: of its arms */
    bool changed;
} HdSinker;

static uint32_t depth_of(const HdSinker *s, const HdInst *inst)
{
    return ir_parent(inst) ? s->depths[ir_parent(inst)->id] : 0;
}

static void note_use(HdSinker *s, HdInst *user, const HdInst *value)
{
    HdInst *other = s->users[value->id];
    while (other && other->block != user->block) {
        if (depth_of(s, other) > depth_of(s, user))
            other = ir_parent(other);
        else
            user = ir_parent(user);
    }
    s->users[value->id] = user;
}

static void sink(HdSinker *s, HdInst *inst)
{
    const HdInst *user = s->users[inst->id];
    HdBlock *arm = NULL;
    for (; user && user->block != inst->block; user = ir_parent(user)) {
        const HdInst *construct = ir_parent(user);
        if (construct->op != IR_IF && construct->op != IR_BLOCK)
            arm = NULL;
        else if (!arm && construct->op == IR_IF)
            arm = user->block;
    }
    if (!arm)
        return;
    HdBuilder b = ir_builder_before(s->fn, arm->first);
    edit_move(&b, inst);
    s->changed = true;
}

static void sink_in(HdSinker *s, HdBlock *block, uint32_t depth)
{
    IR_FOR_EACH_INST_REVERSE(inst, block) {
        s->depths[inst->id] = depth + 1;
        IR_FOR_EACH_ARM(arm, inst)
            sink_in(s, arm, depth + 1);
        if (ir_has(inst, OP_PURE) && inst->op != IR_ELEMENT && inst->next->op != IR_OUTPUT)
            sink(s, inst);
        VEC_FOR_EACH(arg, &inst->args)
            if ((*arg)->block)
                note_use(s, inst, *arg);
    }
}

bool opt_sink(HdFunc *fn)
{
    if (!fn->may_hold[IR_IF])
        return false;
    HdSinker s = {fn, OPT_TABLE(fn, HdInst *), OPT_TABLE(fn, uint32_t), false};
    sink_in(&s, &fn->body, 0);
    return s.changed;
}
