/* Turn variables into SSA values.
 *
 * With structured control flow no dominance frontiers are needed: a construct gets a result, and a
 * loop a parameter too, for each variable that is declared outside it and set inside it. Those that
 * turn out dead or steady are left to later passes. No variable is set within a fork that it was
 * declared outside of. */
#include "opt/edit.h"
#include "opt/passes.h"

typedef struct {
    HdFunc *fn;
    HdValue *current;      /* by variable */
    HdValueList *assigned; /* by construct */
} HdSsaBuilder;

static bool find_assignments(HdSsaBuilder *s, const HdBlock *block)
{
    /* When the walk entered a construct, or last saw a variable set. A construct already lists the
     * variable exactly if that happened since it was entered. */
    uint32_t *time = OPT_TABLE(s->fn, uint32_t), now = 0;
    bool has_variables = false;
    IR_WALK(inst, block) {
        has_variables |= inst->op == IR_VARIABLE;
        time[inst->id] = ++now;
        if (inst->op != IR_SET)
            continue;
        HdValue variable = ir_arg(inst, 0);
        for (HdInst *parent = ir_parent(inst); parent && time[parent->id] > time[variable->id];
             parent = ir_parent(parent))
            VEC_PUSH(opt_scratch(s->fn), &s->assigned[parent->id], variable);
        time[variable->id] = now;
    }
    return has_variables;
}

static void pass_current_values(HdSsaBuilder *s, HdInst *inst, const HdInst *construct)
{
    VEC_FOR_EACH(variable, &s->assigned[construct->id])
        ir_add_arg(s->fn, inst, s->current[(*variable)->id]);
}

static void rename_block(HdSsaBuilder *s, HdBlock *block);

static void rename_construct(HdSsaBuilder *s, HdInst *construct)
{
    const HdValueList *assigned = &s->assigned[construct->id];
    if (edit_is_loop(construct))
        pass_current_values(s, construct, construct);
    HdValue *on_entry = ARENA_ARRAY(opt_scratch(s->fn), HdValue, assigned->count);
    for (uint32_t i = 0; i < assigned->count; i++) {
        HdValue variable = assigned->items[i];
        on_entry[i] = edit_is_loop(construct) ? ir_add_param(s->fn, construct, variable->type)
                                              : s->current[variable->id];
    }
    IR_FOR_EACH_ARM(arm, construct) {
        for (uint32_t i = 0; i < assigned->count; i++)
            s->current[assigned->items[i]->id] = on_entry[i];
        rename_block(s, arm);
    }
    VEC_FOR_EACH(variable, assigned)
        s->current[(*variable)->id] = ir_add_result(s->fn, construct, (*variable)->type);
}

static void rename_block(HdSsaBuilder *s, HdBlock *block)
{
    IR_FOR_EACH_INST(inst, block) {
        ir_update_args(inst);
        switch (inst->op) {
        case IR_VARIABLE:
            s->current[inst->id] = ir_undef(s->fn, inst->type);
            ir_remove(inst);
            break;
        case IR_SET:
            s->current[ir_arg(inst, 0)->id] = ir_arg(inst, 1);
            ir_remove(inst);
            break;
        case IR_GET: ir_replace(inst, s->current[ir_arg(inst, 0)->id]); break;
        case IR_BREAK: pass_current_values(s, inst, inst->target); break;
        case IR_NEXT: pass_current_values(s, inst, block->owner); break;
        default:
            if (inst->construct)
                rename_construct(s, inst);
        }
    }
}

bool opt_build_ssa_in(HdFunc *fn, HdBlock *block)
{
    HdSsaBuilder s = {fn, OPT_TABLE(fn, HdValue), OPT_TABLE(fn, HdValueList)};
    bool has_variables = find_assignments(&s, block);
    rename_block(&s, block);
    return has_variables;
}

bool opt_build_ssa(HdFunc *fn)
{
    return opt_build_ssa_in(fn, &fn->body);
}
