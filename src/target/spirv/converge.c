/* Vulkan wants all of a workgroup's invocations at each barrier, even those that have returned.
 *
 * Where a collective op stands in divergent code, the whole block follows every path through that
 * code in source order, and a loop goes on while any thread is in it. A thread that has jumped
 * notes where it resumes, and sits out what comes before. The constructs that hold collective ops
 * are the spine, and the runs of code between them are guarded. */
#include "opt/uniformity.h"
#include "target/spirv/lower.h"

typedef enum { HOLDS_NONE, HOLDS_COLLECTIVE, HOLDS_DIVERGENT, RESOLVES_DIVERGENT } HdHolding;

typedef struct {
    HdShader *shader;
    HdFunc *fn;
    HdUniformities uniformity;
    uint8_t *holds;     /* by id of a construct: an HdHolding */
    HdValue *variables; /* by id, for the spine's results and parameters */
    HdCollectives collectives;
    HdCloner cloner;
    HdValue resume; /* a variable: 0 while the thread is active */
} HdConverger;

HdInst *spirv_join_returns(HdFunc *kernel)
{
    HdBuilder b = ir_builder_at_end(kernel, &kernel->body, kernel->symbol->loc);
    HdInst *code = ir_nullary(&b, IR_BLOCK, IR_VOID);
    HdBuilder in = ir_builder_in(&b, code, 0);
    IR_FOR_EACH_INST(inst, &kernel->body)
        if (inst != code && inst->op != IR_ALLOCA && inst->op != IR_SHARED)
            edit_move(&in, inst);
    IR_WALK(inst, in.block) {
        if (inst->op == IR_RETURN) {
            inst->op = IR_BREAK;
            inst->target = code;
        }
    }
    ir_nullary(&b, IR_RETURN, IR_VOID);
    return code;
}

/* ---- Finding the divergent code ---- */

static bool all_reach(const HdConverger *c, const HdInst *inst)
{
    return uniformity_of_control(&c->uniformity, inst) == UNIFORM_IN_BLOCK;
}

/* Divergence ends with a construct that all threads enter and that none jumps out of. */
static HdHolding survey(HdConverger *c, const HdInst *inst)
{
    if (spirv_is_collective(c->shader, inst))
        return all_reach(c, inst) ? HOLDS_COLLECTIVE : HOLDS_DIVERGENT;
    HdHolding most = HOLDS_NONE;
    IR_FOR_EACH_ARM(arm, inst) {
        IR_FOR_EACH_INST(inner, arm) {
            HdHolding own = survey(c, inner);
            most = own > most ? own : most;
        }
    }
    bool resolves = most == HOLDS_DIVERGENT &&
                    (!ir_parent(inst) || (all_reach(c, inst) && !edit_jumps_out(inst)));
    c->holds[inst->id] = resolves ? RESOLVES_DIVERGENT : most;
    return resolves ? HOLDS_COLLECTIVE : most;
}

static bool is_spine(const HdConverger *c, const HdInst *inst)
{
    return inst->id < c->uniformity.count && c->holds[inst->id];
}

/* ---- Jumps ---- */

static int64_t end_of(const HdInst *construct)
{
    return 2 * (int64_t)construct->id + 1;
}

static int64_t second_arm_of(const HdInst *branch)
{
    return end_of(branch) + 1;
}

static HdValue is_active(HdConverger *c, HdBuilder *b)
{
    return ir_binary_const(b, IR_EQ, edit_get(b, c->resume), 0);
}

static void resume_at(HdConverger *c, HdBuilder *b, HdValue condition, int64_t place)
{
    edit_set(b, c->resume, ir_select(b, condition, ir_i32(b, place), edit_get(b, c->resume)));
}

static void wake(HdConverger *c, HdBuilder *b, int64_t place)
{
    resume_at(c, b, ir_binary_const(b, IR_EQ, edit_get(b, c->resume), place), 0);
}

static void declare_variables(HdConverger *c, HdBuilder *b, const HdValueList *values)
{
    VEC_FOR_EACH(value, values)
        c->variables[(*value)->id] = edit_variable(b, (*value)->type);
}

static void read_variables(HdConverger *c, HdBuilder *b, const HdValueList *values)
{
    VEC_FOR_EACH(value, values)
        edit_map(&c->cloner, *value, edit_get(b, c->variables[(*value)->id]));
}

static void assign(HdConverger *c, HdBuilder *b, const HdValueList *values, const HdInst *from)
{
    for (uint32_t i = 0; i < values->count; i++)
        edit_set(b, c->variables[values->items[i]->id], edit_mapped(&c->cloner, ir_arg(from, i)));
}

/* ---- Runs ---- */

static void divert_jumps(HdConverger *c, HdInst *guard)
{
    IR_WALK(inst, ir_arm(guard, 0)) {
        if (inst->op != IR_BREAK || !is_spine(c, inst->target))
            continue;
        HdBuilder b = ir_builder_before(c->fn, inst);
        assign(c, &b, &inst->target->construct->results, inst);
        edit_set(&b, c->resume, ir_i32(&b, end_of(inst->target)));
        inst->target = guard;
        inst->args.count = 0;
    }
}

static void guard_run(HdConverger *c, HdBuilder *b, const HdInst *first, const HdInst *end)
{
    HdValueList values = {0};
    for (const HdInst *inst = first; inst != end; inst = inst->next) {
        if (inst->type != IR_VOID)
            VEC_PUSH(opt_scratch(c->fn), &values, (HdValue)inst);
        if (inst->construct)
            VEC_FOR_EACH(result, &inst->construct->results)
                VEC_PUSH(opt_scratch(c->fn), &values, *result);
    }
    values.count = end ? values.count : 0;
    declare_variables(c, b, &values);
    HdBuilder in = ir_when(b, is_active(c, b));
    HdInst *guard = ir_nullary(&in, IR_BLOCK, IR_VOID);
    in = ir_builder_in(&in, guard, 0);
    in.before = ir_break(&in, guard);
    for (const HdInst *inst = first; inst != end; inst = inst->next) {
        if (inst->op == IR_NEXT)
            assign(c, &in, &ir_parent(inst)->construct->params, inst);
        else if (ir_has(edit_clone(&c->cloner, &in, inst), OP_TERMINATOR))
            ir_remove(in.before);
    }
    VEC_FOR_EACH(value, &values)
        edit_set(&in, c->variables[(*value)->id], edit_mapped(&c->cloner, *value));
    divert_jumps(c, guard);
    read_variables(c, b, &values);
}

/* ---- The spine ---- */

static void follow_construct(HdConverger *c, HdBuilder *b, const HdInst *construct);

static void follow_collective(HdConverger *c, HdBuilder *b, HdInst *inst)
{
    VEC_FOR_EACH(arg, &inst->args)
        *arg = edit_mapped(&c->cloner, *arg);
    edit_map(&c->cloner, inst, spirv_build_collective(&c->collectives, b, inst, is_active(c, b)));
}

static void follow_block(HdConverger *c, HdBuilder *b, const HdBlock *block)
{
    const HdInst *run = block->first;
    IR_FOR_EACH_INST(inst, block) {
        if (!is_spine(c, inst) && !spirv_is_collective(c->shader, inst))
            continue;
        if (run != inst)
            guard_run(c, b, run, inst);
        run = inst->next;
        b->loc = inst->loc;
        if (inst->construct)
            follow_construct(c, b, inst);
        else
            follow_collective(c, b, inst);
    }
    guard_run(c, b, run, NULL);
}

static void follow_loop(HdConverger *c, HdBuilder *b, const HdInst *loop)
{
    const HdValueList *params = &loop->construct->params;
    declare_variables(c, b, params);
    assign(c, b, params, loop);
    HdInst *rounds = ir_nullary(b, IR_LOOP, IR_VOID);
    HdBuilder in = ir_builder_in(b, rounds, 0);
    read_variables(c, &in, params);
    follow_block(c, &in, ir_arm(loop, 0));
    ir_break_if(&in, ir_not(&in, spirv_build_vote(&c->collectives, &in, is_active(c, &in))),
                rounds);
    ir_nullary(&in, IR_NEXT, IR_VOID);
}

static void follow_construct(HdConverger *c, HdBuilder *b, const HdInst *construct)
{
    declare_variables(c, b, &construct->construct->results);
    if (construct->op == IR_LOOP) {
        follow_loop(c, b, construct);
    } else if (construct->op == IR_IF) {
        HdValue skips = ir_not(b, edit_mapped(&c->cloner, ir_arg(construct, 0)));
        resume_at(c, b, ir_binary(b, IR_AND, is_active(c, b), skips), second_arm_of(construct));
        follow_block(c, b, ir_arm(construct, 0));
        wake(c, b, second_arm_of(construct));
        follow_block(c, b, ir_arm(construct, 1));
    } else {
        follow_block(c, b, ir_arm(construct, 0));
    }
    wake(c, b, end_of(construct));
    read_variables(c, b, &construct->construct->results);
}

static void converge_block(HdConverger *c, HdBlock *block)
{
    IR_FOR_EACH_INST(inst, block) {
        ir_update_args(inst);
        HdBuilder b = ir_builder_before(c->fn, inst);
        if (spirv_is_collective(c->shader, inst)) {
            ir_replace(inst, spirv_build_collective(&c->collectives, &b, inst, ir_bool(&b, true)));
        } else if (c->holds[inst->id] == RESOLVES_DIVERGENT) {
            c->resume = edit_variable_of(&b, ir_i32(&b, 0));
            follow_construct(c, &b, inst);
            VEC_FOR_EACH(result, &inst->construct->results)
                ir_replace(*result, edit_mapped(&c->cloner, *result));
            ir_remove(inst);
        } else {
            IR_FOR_EACH_ARM(arm, inst)
                converge_block(c, arm);
        }
    }
}

void spirv_converge(HdShader *shader)
{
    HdFunc *fn = shader->fn;
    const HdInst *code = spirv_join_returns(fn);
    HdConverger c = {shader,
                     fn,
                     uniformity_analyze(opt_scratch(fn), fn),
                     OPT_TABLE(fn, uint8_t),
                     OPT_TABLE(fn, HdValue),
                     {.shader = shader},
                     .cloner = edit_cloner(fn)};
    if (survey(&c, code))
        converge_block(&c, &fn->body);
}
