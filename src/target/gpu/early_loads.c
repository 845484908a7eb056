/* Loads from global memory are issued before the barriers and branches that precede them, so that
 * they are under way together with earlier ones. A driver schedules only between those.
 *
 * A load stays in its block and passes nothing that may jump, so it runs exactly when it did. */
#include "opt/alias.h"
#include "target/gpu/tune.h"

enum { MAX_DISTANCE = 48, MAX_ADDRESS_SIZE = 6 };

typedef struct {
    HdFunc *fn;
    HdPressure pressure;
    HdSpaces spaces;
    uint32_t budget;
} HdScheduler;

static bool is_global_load(const HdScheduler *s, const HdInst *inst)
{
    return inst->op == IR_LOAD && alias_is_plain_access(inst) &&
           gpu_space_behind(&s->spaces, ir_arg(inst, 0)) == SPACE_GLOBAL;
}

static bool may_clobber(const HdScheduler *s, const HdInst *inst, const HdInst *load)
{
    if (inst->op == IR_STORE && gpu_space_behind(&s->spaces, ir_arg(inst, 0)) != SPACE_GENERIC &&
        gpu_space_behind(&s->spaces, ir_arg(inst, 0)) != SPACE_GLOBAL)
        return false;
    return inst->op == IR_CALL || inst->op == IR_ABORT || alias_may_clobber(inst, load);
}

static bool can_pass(const HdScheduler *s, const HdInst *inst, const HdInst *load)
{
    if (inst->construct &&
        (inst->op == IR_LOOP || edit_size(ir_arm(inst, 0), MAX_DISTANCE) > MAX_DISTANCE ||
         edit_jumps_out(inst)))
        return false;
    IR_FOR_EACH_ARM(arm, inst)
        IR_WALK(inner, arm)
            if (inner->op == IR_LOOP || may_clobber(s, inner, load))
                return false;
    return !may_clobber(s, inst, load);
}

static uint32_t position_of(const HdScheduler *s, const HdInst *value)
{
    return s->pressure.liveness.spans[value->id].first;
}

/* The last position at which something is written that cannot move with the load. */
static uint32_t ready_at(const HdScheduler *s, const HdInst *inst, int depth)
{
    uint32_t ready = 0;
    VEC_FOR_EACH(arg, &inst->args) {
        bool moves =
            (*arg)->block == inst->block && depth < MAX_ADDRESS_SIZE && edit_is_speculatable(*arg);
        uint32_t own = moves ? ready_at(s, *arg, depth + 1) : position_of(s, *arg);
        ready = own > ready ? own : ready;
    }
    return ready;
}

static void move_with_operands(HdScheduler *s, HdBuilder *to, HdInst *inst, uint32_t position)
{
    VEC_FOR_EACH(arg, &inst->args)
        if (position_of(s, *arg) > position)
            move_with_operands(s, to, *arg, position);
    edit_move(to, inst);
    s->pressure.liveness.spans[inst->id].first = position;
}

static bool issue_early(HdScheduler *s, HdInst *load)
{
    const uint32_t *positions = s->pressure.liveness.positions;
    uint32_t ready = ready_at(s, load, 0), width = s->pressure.widths[load->id];
    HdInst *place = NULL, *inst = load->previous;
    for (int distance = 0; inst && distance < MAX_DISTANCE; distance++, inst = inst->previous) {
        if (position_of(s, inst) <= ready || !can_pass(s, inst, load))
            break;
        if (!inst->construct && !ir_has(inst, OP_SYNCHRONISES))
            continue;
        if (gpu_pressure_in(&s->pressure, (HdSpan){positions[inst->id], positions[load->id]}) +
                width >
            s->budget)
            break;
        place = inst;
    }
    if (!place)
        return false;
    gpu_add_pressure(&s->pressure, (HdSpan){positions[place->id], positions[load->id]}, width);
    HdBuilder b = ir_builder_before(s->fn, place);
    move_with_operands(s, &b, load, positions[place->id]);
    return true;
}

bool gpu_issue_loads_early(HdFunc *fn, const HdPressure *pressure, uint32_t budget)
{
    HdScheduler s = {fn, *pressure, gpu_infer_spaces(opt_scratch(fn), fn), budget};
    bool changed = false;
    IR_WALK(inst, &fn->body)
        if (is_global_load(&s, inst))
            changed |= issue_early(&s, inst);
    return changed;
}
