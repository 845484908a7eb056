/* Schedules the groups of one warp, and runs their instructions. */
#include "exec/counters.h"

/* Loop iterations in one turn, and the polls in vain after which a loop counts as waiting. */
enum { TURN_ITERATIONS = 512, PATIENCE = 8 };

void warp_place(Warp *warp, Group group)
{
    for (uint32_t i = 0; i < warp->group_count; i++) {
        Group *other = &warp->groups[i];
        if (other->at == group.at && other->frame == group.frame && other->state == group.state) {
            other->lanes |= group.lanes;
            return;
        }
    }
    warp->groups[warp->group_count++] = group;
}

static Group remove_group(Warp *warp, uint32_t index)
{
    Group group = warp->groups[index];
    warp->groups[index] = warp->groups[--warp->group_count];
    return group;
}

static void make_ready(Warp *warp, LaneMask lanes, int step)
{
    for (uint32_t i = warp->group_count; i--;) {
        Group *group = &warp->groups[i];
        Group moved = {group->frame, group->at + step, group->lanes & lanes, GROUP_READY};
        if (!moved.lanes)
            continue;
        group->lanes &= ~lanes;
        if (!group->lanes)
            remove_group(warp, i);
        lanes &= ~moved.lanes;
        warp_place(warp, moved);
    }
}

void warp_resume(Warp *warp, LaneMask lanes)
{
    make_ready(warp, lanes, 1);
}

LaneMask warp_lanes_in_state(const Warp *warp, GroupState state)
{
    LaneMask lanes = 0;
    for (uint32_t i = 0; i < warp->group_count; i++)
        if (warp->groups[i].state == state)
            lanes |= warp->groups[i].lanes;
    return lanes;
}

void warp_end_lanes(Warp *warp, LaneMask lanes)
{
    warp->alive &= ~lanes;
    if (!warp->alive)
        warp->block->live_warps &= ~(1U << warp->index);
    warp->machine->progressed = true;
    teams_settle(warp);
    barriers_settle(warp);
}

/* A group inside a call counts as being just after the call instruction. */
static bool is_earlier(const Group *a, const Group *b)
{
    const Frame *frame_a = a->frame, *frame_b = b->frame;
    const Inst *at_a = a->at, *at_b = b->at;
    while (frame_a != frame_b) {
        if (frame_a->depth > frame_b->depth) {
            at_a = frame_a->call;
            frame_a = frame_a->caller;
        } else {
            at_b = frame_b->call;
            frame_b = frame_b->caller;
        }
    }
    return at_a != at_b ? at_a < at_b : a->frame->depth < b->frame->depth;
}

static bool take_earliest(Warp *warp, Group *taken)
{
    const Group *earliest = NULL;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == GROUP_READY && (!earliest || is_earlier(group, earliest)))
            earliest = group;
    if (earliest)
        *taken = remove_group(warp, (uint32_t)(earliest - warp->groups));
    return earliest;
}

/* Where the running group catches up with the next one in its frame. */
static const Inst *meeting_point(const Warp *warp, const Frame *frame)
{
    const Inst *point = frame->function->code.items + frame->function->code.count;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == GROUP_READY && group->frame == frame && group->at < point)
            point = group->at;
    return point;
}

static Turn cut_short(Warp *warp, Group group)
{
    bool polled = warp->polls;
    warp->iterations = warp->polls = warp->idle_polls = 0;
    if (polled && !warp->machine->in_lockstep)
        group.state = GROUP_YIELDED;
    warp_place(warp, group);
    return polled ? TURN_POLLED : TURN_CUT_SHORT;
}

/* Inlined with and without counting, which then costs nothing unless it is wanted. */
static inline __attribute__((always_inline)) Turn run_group(Warp *warp, Group group, bool counts)
{
    Frame *frame = warp->frame = group.frame;
    warp->banks[0] = frame->rows;
    const Inst *code = frame->function->code.items, *stop = meeting_point(warp, frame);
    const Inst *inst = group.at;
    do {
        LaneMask lanes = group.lanes;
        if (inst->guard)
            lanes &= (LaneMask)*row_at(warp, inst->guard) ^ inst->guard_flip;
        if (counts)
            counters_note_issue(warp, inst, lanes, group.lanes);
        if (!lanes || inst->flow == FLOW_NEXT) {
            if (lanes)
                inst->run(warp, inst, lanes);
            inst++;
            continue;
        }
        if (lanes != group.lanes) {
            if (inst->flow == FLOW_BRANCH && inst_has(inst, S_UNI))
                fault((Site){warp, inst, first_lane(lanes)}, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                      "only some lanes take a branch that is marked as uniform");
            warp_place(warp, (Group){frame, inst + 1, group.lanes & ~lanes, GROUP_READY});
            group.lanes = lanes;
            stop = inst + 1;
        }
        if (inst->flow != FLOW_BRANCH) {
            inst->run(warp, inst, lanes);
            return TURN_RAN;
        }
        const Inst *target = code + inst->targets[0];
        if (target <= inst &&
            (++warp->iterations == TURN_ITERATIONS || warp->idle_polls >= PATIENCE))
            return cut_short(warp, (Group){frame, target, lanes, GROUP_READY});
        inst = target;
    } while (inst < stop);
    group.at = inst;
    warp_place(warp, group);
    return TURN_RAN;
}

Turn warp_take_turn(Warp *warp)
{
    if (!warp_lanes_in_state(warp, GROUP_READY))
        make_ready(warp, warp_lanes_in_state(warp, GROUP_YIELDED), 0);
    Turn turn = TURN_IDLE;
    Group group;
    while (turn <= TURN_RAN && take_earliest(warp, &group))
        turn =
            warp->machine->counters ? run_group(warp, group, true) : run_group(warp, group, false);
    return turn;
}
