/* Control flow.
 *
 * A construct whose lanes stay together is copied as it is. A jump to a masked construct is not
 * taken: its lanes are noted as arrived, their values are blended into the results, and the rest go
 * on. Only results are blended, never a loop's carried values, since what an inactive lane computes
 * is not looked at. */
#include "opt/passes.h"
#include "target/cpu/vectorize/vectorizer.h"

/* Up to this many instructions, running an arm for no lane is cheaper than testing for one. */
enum { MAX_UNTESTED_ARM = 24 };
/* Above this many, the C compiler's time matters more than the speed of the last few iterations. */
enum { LARGE_BODY = 300 };

static void emit_block(HdVectorizer *v, const HdBlock *block);

static HdValue any_lane(HdVectorizer *v, HdValue mask)
{
    return ir_build(&v->b, IR_ANY_LANE, IR_BOOL, mask, NULL, NULL);
}

/* ---- Parameters and results ---- */

static void declare(HdVectorizer *v, const HdValueList *merged)
{
    VEC_FOR_EACH(value, merged) {
        HdIrType type =
            vec_shape(v, *value)->is_varying ? vec_type(v, (*value)->type) : (*value)->type;
        v->forms[(*value)->id] = (HdForms){.variable = edit_variable(&v->b, type)};
    }
}

static void assign(HdVectorizer *v, const HdValueList *merged, const HdInst *source, HdValue mask)
{
    for (uint32_t i = 0; i < merged->count; i++) {
        HdValue variable = v->forms[merged->items[i]->id].variable, old = ir_arg(source, i);
        HdValue value = ir_lanes_of(variable->type) ? vec_vector(v, old) : vec_base(v, old);
        edit_set(&v->b, variable,
                 mask ? ir_select(&v->b, mask, value, edit_get(&v->b, variable)) : value);
    }
}

static void read_variables(HdVectorizer *v, const HdValueList *merged)
{
    VEC_FOR_EACH(value, merged) {
        HdForms *forms = &v->forms[(*value)->id];
        *(ir_lanes_of(forms->variable->type) ? &forms->vector : &forms->base) =
            edit_get(&v->b, forms->variable);
    }
}

/* ---- Jumps ---- */

static void abandon_lanes(HdVectorizer *v)
{
    if (v->when_empty)
        ir_break(&v->b, v->when_empty);
    else
        ir_nullary(&v->b, IR_UNREACHABLE, IR_VOID);
}

static void emit_break(HdVectorizer *v, const HdInst *jump)
{
    const HdJoin *join = &v->joins[jump->target->id];
    bool is_masked = vec_shape(v, jump->target)->is_masked;
    assign(v, &jump->target->construct->results, jump, is_masked ? v->mask : NULL);
    if (join->arrived)
        edit_set(&v->b, join->arrived,
                 ir_binary(&v->b, IR_OR, edit_get(&v->b, join->arrived), vec_mask(v)));
    if (is_masked)
        abandon_lanes(v);
    else
        ir_break(&v->b, join->copy);
}

/* ---- Constructs ---- */

/* Builds one arm of `copy` from `arm`, and its terminator unless that is NEXT. */
static void emit_arm(HdVectorizer *v, const HdBlock *arm, HdInst *copy, uint32_t index)
{
    HdBuilder outside = v->b;
    v->b = ir_builder_in(&outside, copy, index);
    emit_block(v, arm);
    v->b = outside;
}

static bool is_worth_a_test(const HdBlock *arm)
{
    uint32_t size = 0;
    for (const HdInst *inst = arm->first; inst != arm->last; inst = inst->next) {
        size += inst->op == IR_FDIV || inst->op == IR_FSQRT ? 8 : 1;
        if (!edit_is_speculatable(inst) || size > MAX_UNTESTED_ARM)
            return true;
    }
    return edit_is_cold(arm);
}

static bool accesses_memory(const HdBlock *arm)
{
    return edit_contains(arm, IR_LOAD) || edit_contains(arm, IR_STORE) ||
           edit_contains(arm, IR_COPY);
}

static void emit_masked_if(HdVectorizer *v, const HdInst *branch)
{
    HdValue condition = vec_vector(v, ir_arg(branch, 0));
    const HdValue masks[] = {vec_masked(v, condition), vec_masked(v, ir_not(&v->b, condition))};
    HdBuilder outside = v->b;
    /* A cold arm goes last, so that the other need not blend; but a simd loop's accesses keep their
     * order. */
    uint32_t first = edit_is_cold(ir_arm(branch, 0)) &&
                     !(accesses_memory(ir_arm(branch, 0)) && accesses_memory(ir_arm(branch, 1)));
    for (uint32_t turn = 0; turn < 2; turn++) {
        const HdBlock *arm = ir_arm(branch, turn ^ first);
        v->mask = masks[turn ^ first];
        if (is_worth_a_test(arm)) {
            v->b = ir_when(&outside, any_lane(v, v->mask));
            v->b.block->owner->flags = edit_is_cold(arm) ? IR_UNLIKELY : 0;
        }
        v->when_empty = ir_nullary(&v->b, IR_BLOCK, IR_VOID);
        emit_arm(v, arm, v->when_empty, 0);
        v->b = outside;
    }
}

static void emit_loop(HdVectorizer *v, const HdInst *loop)
{
    const HdShape *shape = vec_shape(v, loop);
    const HdValueList *params = &loop->construct->params;
    declare(v, params);
    assign(v, params, loop, NULL);
    HdValue running =
        shape->is_masked || shape->is_leaky ? edit_variable_of(&v->b, vec_mask(v)) : NULL;

    HdBuilder outside = v->b;
    HdInst *copy = v->joins[loop->id].copy = ir_nullary(&outside, IR_LOOP, IR_VOID);
    v->b = ir_builder_in(&outside, copy, 0);
    v->when_empty = shape->is_masked ? copy : v->when_empty;
    v->mask = running ? edit_get(&v->b, running) : v->mask;
    read_variables(v, params);
    emit_block(v, ir_arm(loop, 0));
    if (ir_arm(loop, 0)->last->op == IR_NEXT) {
        assign(v, params, ir_arm(loop, 0)->last, NULL);
        if (running)
            edit_set(&v->b, running, vec_mask(v));
        ir_nullary(&v->b, IR_NEXT, IR_VOID);
    }
    v->b = outside;
}

static void emit_construct(HdVectorizer *v, const HdInst *inst)
{
    const HdShape *shape = vec_shape(v, inst);
    HdJoin *join = &v->joins[inst->id];
    HdValue mask = v->mask;
    HdInst *when_empty = v->when_empty;
    declare(v, &inst->construct->results);
    join->arrived = shape->is_leaky
                        ? edit_variable_of(&v->b, ir_const(v->fn, vec_type(v, IR_BOOL), false))
                        : NULL;

    if (inst->op == IR_LOOP) {
        emit_loop(v, inst);
    } else if (inst->op == IR_IF && shape->is_masked) {
        emit_masked_if(v, inst);
    } else {
        join->copy = edit_copy(&v->b, inst);
        VEC_FOR_EACH(condition, &join->copy->args)
            *condition = vec_base(v, *condition);
        for (uint32_t i = 0; i < ir_arm_count(inst); i++) {
            v->mask = mask;
            v->when_empty = shape->is_masked ? join->copy : when_empty;
            emit_arm(v, ir_arm(inst, i), join->copy, i);
        }
    }

    v->when_empty = when_empty;
    v->mask = join->arrived ? edit_get(&v->b, join->arrived) : mask;
    if (join->arrived)
        ir_break_if(&v->b, ir_not(&v->b, any_lane(v, v->mask)), when_empty);
    read_variables(v, &inst->construct->results);
}

/* ---- Workshares ---- */

/* One gang's iterations, from `index` on. The carried variables have the construct's full width. */
static void emit_iterations(HdVectorizer *v, const HdInst *workshare, HdValue index)
{
    const HdValueList *params = &workshare->construct->params,
                      *results = &workshare->construct->results;
    v->forms[params->items[0]->id] = (HdForms){.base = index};
    for (uint32_t i = 0; i < results->count; i++)
        v->forms[params->items[i + 1]->id] =
            (HdForms){.vector = edit_get(&v->b, v->forms[results->items[i]->id].variable)};

    /* The arm may end in UNREACHABLE, after which nothing can be built. */
    HdBuilder outside = v->b;
    HdInst *block = ir_nullary(&outside, IR_BLOCK, IR_VOID), *next = ir_arm(workshare, 0)->last;
    v->b = ir_builder_in(&outside, block, 0);
    emit_block(v, ir_arm(workshare, 0));
    for (uint32_t i = 0; i < next->args.count; i++) {
        HdValue param = params->items[i + 1], variable = v->forms[results->items[i]->id].variable;
        HdValue value =
            ir_select(&v->b, vec_mask(v), vec_vector(v, ir_arg(next, i)), vec_vector(v, param));
        if (value->type != variable->type)
            value = ir_binary(&v->b, IR_SET_FIRST_LANES, v->forms[param->id].vector, value);
        edit_set(&v->b, variable, value);
    }
    if (next->op == IR_NEXT)
        ir_break(&v->b, block);
    v->b = outside;
}

/* Whole gangs, for as long as everything that could be assumed holds. */
static void emit_fast_loop(HdVectorizer *v, const HdInst *workshare, HdValue position,
                           HdValue count)
{
    HdBuilder outside = v->b;
    HdInst *loop = ir_nullary(&outside, IR_LOOP, IR_VOID);
    v->b = ir_builder_in(&outside, loop, 0);
    edit_set(&v->b, v->careful_width, ir_i64(&v->b, VECTOR_MIN_LANES));
    HdValue index = edit_get(&v->b, position),
            following = ir_binary_const(&v->b, IR_ADD, index, v->lanes);
    ir_break_if(&v->b, ir_binary(&v->b, IR_SLT, count, following), loop);
    HdInst *test = ir_parent(ir_break_if(&v->b, ir_bool(&v->b, false), loop));
    test->flags = IR_UNLIKELY;

    HdBuilder early = ir_builder_before(v->fn, test);
    v->early = &early;
    v->assumptions = ir_bool(&early, true);
    v->shapes = v->assuming_shapes;
    emit_iterations(v, workshare, index);
    v->shapes = v->careful_shapes;
    v->early = NULL;
    test->args.items[0] = ir_not(&early, v->assumptions);

    edit_set(&v->b, position, following);
    ir_nullary(&v->b, IR_NEXT, IR_VOID);
    v->b = outside;
}

/* One narrow gang that assumes nothing, for a border or the last iterations. */
static void emit_careful_step(HdVectorizer *v, const HdInst *workshare, HdValue position,
                              HdValue left)
{
    uint32_t lanes = v->lanes;
    v->is_rare =
        lanes == VECTOR_MIN_LANES && edit_size(ir_arm(workshare, 0), LARGE_BODY) > LARGE_BODY;
    v->lanes = VECTOR_MIN_LANES;
    HdValue width = ir_binary(&v->b, IR_SMIN, left, edit_get(&v->b, v->careful_width));
    HdValue active = ir_convert(&v->b, IR_TRUNC, IR_I32, width);
    HdValue lane = vec_lane_steps(v, IR_I32, 1), index = edit_get(&v->b, position);
    v->mask = ir_binary(&v->b, IR_SLT, lane, vec_splat(v, active));
    emit_iterations(v, workshare, index);
    edit_set(&v->b, position, ir_binary(&v->b, IR_ADD, index, width));
    v->mask = NULL;
    v->lanes = lanes;
    v->is_rare = false;
}

static void emit_workshare(HdVectorizer *v, const HdInst *workshare)
{
    const HdValueList *results = &workshare->construct->results;
    declare(v, results);
    for (uint32_t i = 0; i < results->count; i++)
        edit_set(&v->b, v->forms[results->items[i]->id].variable,
                 vec_vector(v, ir_arg(workshare, ir_first_carried_arg(workshare) + i)));
    HdValue count = vec_base(v, ir_arg(workshare, IR_WORKSHARE_COUNTS));
    HdValue position = edit_variable_of(&v->b, ir_i64(&v->b, 0));

    HdBuilder outside = v->b;
    HdInst *loop = ir_nullary(&outside, IR_LOOP, IR_VOID);
    v->b = ir_builder_in(&outside, loop, 0);
    v->careful_width = edit_variable(&v->b, IR_I64);
    HdValue room = ir_arg(workshare, 1);
    v->stream = (HdStreaming){vec_base(v, ir_arg(workshare, 0)),
                              ir_is_const(room, 0) ? NULL : vec_base(v, room),
                              .has_leader = ir_is_grid_kernel(v->fn)};
    emit_fast_loop(v, workshare, position, count);
    HdValue left = ir_binary(&v->b, IR_SUB, count, edit_get(&v->b, position));
    ir_break_if(&v->b, ir_binary_const(&v->b, IR_SLE, left, 0), loop);
    emit_careful_step(v, workshare, position, left);
    ir_nullary(&v->b, IR_NEXT, IR_VOID);
    v->b = outside;
    read_variables(v, results);
}

/* ---- Instructions ---- */

/* Returns the last instruction that it has dealt with. */
static HdInst *emit_inst(HdVectorizer *v, HdInst *inst)
{
    bool needs_each_lane = vec_needs_each_lane(v, inst);
    bool is_gather = inst->op == IR_LOAD && vec_shape(v, ir_arg(inst, 0))->is_varying;
    HdInst *end_of_run = needs_each_lane || is_gather ? vec_emit_run_for_each_lane(v, inst) : NULL;
    if (end_of_run)
        return end_of_run;

    if (needs_each_lane)
        vec_emit_for_each_lane(v, inst);
    else if (inst->op == IR_WORKSHARE)
        emit_workshare(v, inst);
    else if (inst->construct)
        emit_construct(v, inst);
    else if (ir_has(inst, OP_PURE) || !vec_shape(v, inst)->is_varying)
        vec_emit_value(v, inst);
    else
        vec_emit_effect(v, inst);
    return inst;
}

static void emit_block(HdVectorizer *v, const HdBlock *block)
{
    HdInst *inst = block->first;
    for (; inst != block->last; inst = emit_inst(v, inst)->next)
        v->b.loc = inst->loc;
    if (inst->op == IR_BREAK)
        emit_break(v, inst);
    else if (inst->op == IR_UNREACHABLE)
        abandon_lanes(v);
}

bool vectorize(HdFunc *fn, HdInst *simd, uint32_t lanes)
{
    vec_place_private_memory(fn, simd, lanes);
    HdVectorizer v = {.fn = fn,
                      .b = ir_builder_before(fn, simd),
                      .lanes = lanes,
                      .careful_shapes = shape_analyze(opt_scratch(fn), fn, simd, false),
                      .assuming_shapes = shape_analyze(opt_scratch(fn), fn, simd, true),
                      .old_value_count = fn->value_count,
                      .forms = OPT_TABLE(fn, HdForms),
                      .joins = OPT_TABLE(fn, HdJoin),
                      .use_counts = edit_count_uses(fn, ir_arm(simd, 0))};
    v.shapes = v.careful_shapes;
    v.joins[simd->id].copy = ir_nullary(&v.b, IR_BLOCK, IR_VOID);
    emit_arm(&v, ir_arm(simd, 0), v.joins[simd->id].copy, 0);
    ir_remove(simd);
    return v.stores_records;
}
