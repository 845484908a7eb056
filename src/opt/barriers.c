/* Remove a kernel's barriers that order nothing.
 *
 * A barrier is needed if an access that may come before it, with no other barrier between,
 * conflicts with one that may come after. Each shared variable is an object of its own, and all of
 * global memory is one. Only barriers that the whole block reaches are counted on, or removed: the
 * others may also wait for a thread that is on another path. */
#include "opt/edit.h"
#include "opt/passes.h"
#include "opt/uniformity.h"

enum { MAX_ROUNDS = 4 };

/* Sets of objects, a bit for each. Shared variables take turns with the bits that are left. */
typedef uint32_t HdObjects;
enum { GLOBAL_MEMORY, DYNAMIC_SHARED, FIRST_VARIABLE, OBJECT_COUNT = 31 };
static const HdObjects all_objects = (1U << OBJECT_COUNT) - 1;

/* The objects that are read, and above them those that are written. */
typedef uint64_t HdAccesses;
/* Something that can tell whether threads have waited, without any other access. */
static const HdAccesses sees_waiting = 1UL << OBJECT_COUNT;

typedef struct {
    HdFunc *fn;
    HdUniformities uniformity;
    HdMap variables;
    uint32_t variable_count;
    HdObjects *objects; /* by id of a pointer */
    /* By id of a construct: what may have come since a barrier at its end, and at a loop's start.
     */
    HdAccesses *before_end, *before_round;
    /* Likewise until the next barrier; and by id of a barrier, after that. */
    HdAccesses *after_end, *after_round;
    /* Barriers that were removed in loops have let more through than the tables say. */
    HdAccesses freed_before, freed_after;
    bool removes, changed;
} HdBarriers;

/* ---- Objects ---- */

static HdObjects variable(HdBarriers *s, const void *key)
{
    void **slot = map_slot(opt_scratch(s->fn), &s->variables, &key, sizeof key);
    if (!*slot) {
        uint32_t place = s->variable_count++ % (OBJECT_COUNT - FIRST_VARIABLE);
        HdObjects bit = 1U << (FIRST_VARIABLE + place);
        *slot = arena_copy(opt_scratch(s->fn), &bit, sizeof bit);
    }
    return *(HdObjects *)*slot;
}

static HdObjects objects_of(HdBarriers *s, const HdInst *pointer)
{
    if (pointer->op != IR_GLOBAL)
        return pointer->op == IR_CONST ? all_objects : s->objects[pointer->id];
    const HdGlobal *global = pointer->symbol->global;
    switch (global->space) {
    case GLOBAL_SHARED: return variable(s, global);
    case GLOBAL_DYNAMIC_SHARED: return 1U << DYNAMIC_SHARED;
    case GLOBAL_CONSTANT: return 0;
    default: return 1U << GLOBAL_MEMORY;
    }
}

static void pass_on(HdBarriers *s, const HdInst *from, const HdValueList *to)
{
    for (uint32_t i = 0; i < to->count; i++) {
        HdObjects *known = &s->objects[to->items[i]->id];
        HdObjects more =
            to->items[i]->type == IR_PTR ? objects_of(s, ir_arg(from, i)) & ~*known : 0;
        *known |= more;
        s->changed |= more && from->op == IR_NEXT;
    }
}

static HdObjects objects_of_new_pointer(HdBarriers *s, const HdInst *inst)
{
    switch (inst->op) {
    case IR_PTRADD: return objects_of(s, ir_arg(inst, 0));
    case IR_SELECT: return objects_of(s, ir_arg(inst, 1)) | objects_of(s, ir_arg(inst, 2));
    case IR_SHARED: return variable(s, inst);
    case IR_ALLOCA:
    case IR_CARRY: return 0;
    default: return all_objects;
    }
}

static void trace_pointers(HdBarriers *s)
{
    for (uint32_t i = 0; i < s->fn->params.count; i++) {
        const HdKernelArg *arg = &s->fn->kernel->args.items[i];
        s->objects[s->fn->params.items[i]->id] = arg->is_by_value ? 0
                                                 : arg->space == ARG_SPACE_LOCAL
                                                     ? all_objects
                                                     : 1U << GLOBAL_MEMORY;
    }
    do {
        s->changed = false;
        IR_WALK(inst, &s->fn->body) {
            if (inst->op == IR_BREAK)
                pass_on(s, inst, &inst->target->construct->results);
            else if (inst->op == IR_LOOP)
                pass_on(s, inst, &inst->construct->params);
            else if (inst->op == IR_NEXT)
                pass_on(s, inst, &ir_parent(inst)->construct->params);
            else if (inst->type == IR_PTR)
                s->objects[inst->id] |= objects_of_new_pointer(s, inst);
        }
    } while (s->changed);
}

/* ---- Accesses ---- */

static HdAccesses writing(HdObjects objects)
{
    return (HdAccesses)objects << 32;
}

static HdAccesses accesses_of(HdBarriers *s, const HdInst *inst)
{
    switch (inst->op) {
    case IR_WARP_ACTIVE:
    case IR_CLOCK:
    case IR_SECONDS:
    case IR_ASM: return sees_waiting | writing(all_objects);
    case IR_SYNC_WARP:
    case IR_LAUNCH_BOUNDS: return 0;
    case IR_LOAD:
    case IR_LOAD_WIDE:
    case IR_ATOMIC_LOAD: return inst->flags & IR_INVARIANT ? 0 : objects_of(s, ir_arg(inst, 0));
    case IR_COPY: return writing(objects_of(s, ir_arg(inst, 0))) | objects_of(s, ir_arg(inst, 1));
    case IR_STORE:
    case IR_STORE_WIDE:
    case IR_FILL:
    case IR_ATOMIC_STORE:
    case IR_ATOMIC_SWAP:
    case IR_ATOMIC_UPDATE:
    case IR_ATOMIC_CAS:
    case IR_ATOMIC_INC:
    case IR_ATOMIC_DEC:
        return writing(inst->flags & IR_ORDERED ? all_objects : objects_of(s, ir_arg(inst, 0)));
    default: return ir_has(inst, OP_UPDATES) ? writing(all_objects) : 0;
    }
}

static bool conflict(HdAccesses a, HdAccesses b)
{
    return ((a | b) & sees_waiting) || (a >> 32 & (b | b >> 32)) || (b >> 32 & a);
}

static bool is_plain_barrier(const HdInst *inst)
{
    return inst->op == IR_SYNC_BLOCK || inst->op == IR_BARRIER;
}

static bool separates(const HdBarriers *s, const HdInst *inst)
{
    return (is_plain_barrier(inst) || (inst->op >= IR_SYNC_COUNT && inst->op <= IR_SYNC_ALL)) &&
           uniformity_of_control(&s->uniformity, inst) == UNIFORM_IN_BLOCK;
}

static void grow(HdBarriers *s, HdAccesses *place, HdAccesses more)
{
    s->changed |= (more & ~*place) != 0;
    *place |= more;
}

/* Returns what may follow the start of the block. */
static HdAccesses look_ahead(HdBarriers *s, const HdBlock *block)
{
    HdAccesses after = 0;
    IR_FOR_EACH_INST_REVERSE(inst, block) {
        if (inst->op == IR_BREAK) {
            after = s->after_end[inst->target->id];
        } else if (inst->op == IR_NEXT) {
            after = s->after_round[block->owner->id];
        } else if (inst->construct || separates(s, inst)) {
            s->after_end[inst->id] = after;
            after = 0;
            IR_FOR_EACH_ARM(arm, inst)
                after |= look_ahead(s, arm);
            if (inst->op == IR_LOOP)
                grow(s, &s->after_round[inst->id], after);
        } else {
            after |= accesses_of(s, inst);
        }
    }
    return after;
}

/* Returns what is still to be ordered after the barrier's place. */
static HdAccesses pass_barrier(HdBarriers *s, HdInst *barrier, HdAccesses before, bool is_in_loop)
{
    before |= s->freed_before;
    HdAccesses after = s->after_end[barrier->id] | (is_in_loop ? s->freed_after : 0);
    if (!ir_parent(barrier))
        s->freed_before = s->freed_after = 0;
    if (!s->removes || !is_plain_barrier(barrier) || conflict(before, after))
        return 0;
    ir_remove(barrier);
    if (is_in_loop) {
        s->freed_before = before;
        s->freed_after = after;
    }
    return before;
}

static void look_back(HdBarriers *s, HdBlock *block, HdAccesses before, bool is_in_loop)
{
    IR_FOR_EACH_INST(inst, block) {
        if (inst->op == IR_BREAK) {
            s->before_end[inst->target->id] |= before;
        } else if (inst->op == IR_NEXT) {
            grow(s, &s->before_round[block->owner->id], before);
        } else if (inst->construct) {
            IR_FOR_EACH_ARM(arm, inst)
                look_back(s, arm, before | s->before_round[inst->id],
                          is_in_loop || inst->op == IR_LOOP);
            before = s->before_end[inst->id];
        } else if (separates(s, inst)) {
            before = pass_barrier(s, inst, before, is_in_loop);
        } else {
            before |= accesses_of(s, inst);
        }
    }
}

/* ---- The pass ---- */

static uint32_t count_barriers(const HdFunc *fn)
{
    uint32_t count = 0;
    IR_WALK(inst, &fn->body)
        count += is_plain_barrier(inst);
    return count;
}

/* The tables only grow as barriers go, so each round starts from those of the last. */
static void remove_some(HdBarriers *s)
{
    s->removes = false;
    s->freed_before = s->freed_after = 0;
    do {
        s->changed = false;
        look_ahead(s, &s->fn->body);
        look_back(s, &s->fn->body, 0, false);
    } while (s->changed);
    s->removes = true;
    look_back(s, &s->fn->body, 0, false);
}

bool opt_remove_barriers(HdFunc *fn)
{
    uint32_t at_first = fn->kernel ? count_barriers(fn) : 0, left = at_first;
    if (!at_first)
        return false;
    HdBarriers s = {.fn = fn,
                    .uniformity = uniformity_analyze(opt_scratch(fn), fn),
                    .objects = OPT_TABLE(fn, HdObjects),
                    .before_end = OPT_TABLE(fn, HdAccesses),
                    .before_round = OPT_TABLE(fn, HdAccesses),
                    .after_end = OPT_TABLE(fn, HdAccesses),
                    .after_round = OPT_TABLE(fn, HdAccesses)};
    trace_pointers(&s);
    for (uint32_t round = 0, last = 0; round < MAX_ROUNDS && left && left != last; round++) {
        remove_some(&s);
        last = left;
        left = count_barriers(fn);
    }
    return left != at_first;
}
