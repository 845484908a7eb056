/* A team's sequential parts, run by all threads of its block.
 *
 * All compute the same values and take the same branches, so all reach each region. What must
 * happen once is gathered into runs, which the first thread does alone, and whose results it hands
 * to the others in shared memory. Barriers stand around each run and each region. */
#include "target/gpu/plan.h"

typedef struct {
    HdGpuPlanner *p;
    HdMap written; /* the roots of addresses that the kernel writes to */
} HdGuarder;

/* Whether all threads would get the same from it, and do no harm. Other teams may race with a load.
 */
static bool can_repeat(const HdGuarder *g, const HdInst *inst)
{
    if (inst->op != IR_LOAD)
        return !ir_has(inst, OP_UPDATES | OP_SYNCHRONISES);
    const HdInst *root = alias_root(ir_arg(inst, 0));
    return alias_is_plain_access(inst) &&
           (root->op == IR_SHARED || !map_get_pointer(&g->written, root));
}

static bool needs_guard(const HdGuarder *g, const HdInst *inst)
{
    IR_FOR_EACH_ARM(arm, inst)
        IR_WALK(inner, arm)
            if (!can_repeat(g, inner))
                return true;
    return !can_repeat(g, inst);
}

/* Whether all threads have to go through it. */
static bool is_collective(const HdInst *inst)
{
    IR_FOR_EACH_ARM(arm, inst)
        if (edit_contains(arm, IR_PARALLEL))
            return true;
    return inst->op == IR_PARALLEL || ir_has(inst, OP_TERMINATOR) ||
           (inst->construct && edit_jumps_out(inst));
}

static bool depends_on_run(HdCloner *cloner, const HdInst *inst)
{
    VEC_FOR_EACH(arg, &inst->args)
        if (edit_mapped(cloner, *arg) != *arg)
            return true;
    return false;
}

static void broadcast(HdBuilder *leader, HdBuilder *all, HdValue value, HdValue computed)
{
    bool is_bool = value->type == IR_BOOL;
    HdIrMemory memory = is_bool ? MEM_I32 : ir_memory_of(value->type);
    HdValue slot = gpu_shared_object(all->fn, ir_memory_size(memory), ir_memory_size(memory));
    ir_store(leader, memory, slot,
             is_bool ? ir_convert(leader, IR_ZEXT, IR_I32, computed) : computed);
    HdValue received = ir_load(all, memory, slot);
    ir_replace(value, is_bool ? ir_binary_const(all, IR_NE, received, 0) : received);
}

/* Pure instructions that need nothing of the run stay before it. */
static void guard_run(HdFunc *fn, HdInst *first, const HdInst *last)
{
    HdInst *end = last->next;
    HdBuilder all = ir_builder_before(fn, end);
    all.loc = first->loc;
    const HdInst *opening = ir_nullary(&all, IR_BARRIER, IR_VOID);
    HdBuilder leader =
        ir_when(&all, ir_binary_const(&all, IR_EQ, ir_nullary(&all, IR_GPU_THREAD, IR_I32), 0));
    ir_nullary(&all, IR_BARRIER, IR_VOID);

    HdCloner cloner = edit_cloner(fn);
    HdValueList values = {0};
    for (HdInst *inst = first, *next; inst != opening; inst = next) {
        next = inst->next;
        if ((edit_is_speculatable(inst) && !depends_on_run(&cloner, inst)) ||
            inst->op == IR_SHARED || inst->op == IR_ALLOCA)
            continue;
        edit_clone(&cloner, &leader, inst);
        ir_remove(inst);
        if (inst->type != IR_VOID)
            VEC_PUSH(opt_scratch(fn), &values, inst);
        if (inst->construct)
            VEC_FOR_EACH(result, &inst->construct->results)
                VEC_PUSH(opt_scratch(fn), &values, *result);
    }
    const uint32_t *use_counts = edit_count_uses(fn, &fn->body);
    VEC_FOR_EACH(value, &values)
        if (use_counts[(*value)->id])
            broadcast(&leader, &all, *value, edit_mapped(&cloner, *value));
    ir_update_all_args(fn);
}

static void open_region(HdFunc *fn, HdInst *region)
{
    HdBuilder before = ir_builder_before(fn, region), after = ir_builder_before(fn, region->next);
    after.loc = region->loc;
    ir_nullary(&before, IR_BARRIER, IR_VOID);
    ir_nullary(&after, IR_BARRIER, IR_VOID);
    edit_into_block(region, 0);
}

static void guard_block(HdGuarder *g, HdBlock *block)
{
    HdInst *first = NULL, *last = NULL;
    IR_FOR_EACH_INST(inst, block) {
        if (!is_collective(inst)) {
            last = needs_guard(g, inst) ? inst : last;
            first = first ? first : last;
            continue;
        }
        if (first)
            guard_run(g->p->fn, first, last);
        first = last = NULL;
        if (inst->op == IR_PARALLEL)
            open_region(g->p->fn, inst);
        else
            IR_FOR_EACH_ARM(arm, inst)
                guard_block(g, arm);
    }
}

void serial_guard(HdGpuPlanner *p)
{
    HdGuarder g = {.p = p};
    IR_WALK(inst, &p->fn->body)
        if (ir_has(inst, OP_WRITES) && inst->args.count)
            map_put_pointer(opt_scratch(p->fn), &g.written, alias_root(ir_arg(inst, 0)), inst);
    guard_block(&g, &p->fn->body);
}
