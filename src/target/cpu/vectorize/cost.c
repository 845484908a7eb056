/* Whether to vectorise, and how wide.
 *
 * Costs are issue slots on a current x86 core, for one scalar iteration and for a gang of eight.
 * They only have to separate the clear cases: contiguous accesses and arithmetic gain, gathers,
 * scatters and ragged inner loops lose. */
#include "opt/passes.h"
#include "opt/trip_count.h"
#include "target/cpu/vectorize/c_compiler.h"
#include "target/cpu/vectorize/vectorizer.h"

enum {
    GANG = VECTOR_MIN_LANES,
    ASSUMED_TRIP_COUNT = 24,
    MAX_PRIVATE_BYTES = 16 * 1024, /* per lane */
    FLOAT_CHAIN_SLOTS = 12,        /* that pass while one addition waits for the last */
    /* Operations in an inner loop. With more than the first, four registers a value would spill;
     * with more than the second they spill anyway, and long chains need them to hide latency. */
    SHORT_LOOP_OPS = 12,
    LONG_LOOP_OPS = 64,
    MAX_CARRIED_IN_FOUR_REGISTERS = 3,
    C_COMPILER_SPEED_UP = 6, /* on an inner loop that it vectorises */
};

typedef struct {
    double scalar, vector;
    double narrow_ops, wide_ops, slow_ops; /* varying work on 32 bits, on 64, and lane by lane */
} HdCost;

typedef struct {
    HdVectorizer v;
    double most_loop_ops;
    uint32_t most_carried; /* varying values, by one loop */
    bool has_c_compiler;
} HdEstimator;

static void add_cost(HdCost *total, HdCost part, double scalar_weight, double vector_weight)
{
    total->scalar += part.scalar * scalar_weight;
    total->vector += part.vector * vector_weight;
    total->narrow_ops += part.narrow_ops * vector_weight;
    total->wide_ops += part.wide_ops * vector_weight;
    total->slow_ops += part.slow_ops * vector_weight;
}

static bool is_wide(const HdInst *inst)
{
    return ir_type_size(inst->type) == 8 ||
           (inst->args.count && ir_type_size(VEC_LAST(&inst->args)->type) == 8);
}

static bool is_address_arithmetic(const HdInst *inst)
{
    return inst->op == IR_PTRADD || inst->op == IR_SEXT || inst->op == IR_TRUNC ||
           (inst->op == IR_MUL && ir_arg(inst, 1)->op == IR_CONST && ir_arg(inst, 1)->number >= 0 &&
            ir_arg(inst, 1)->number <= 8);
}

/* The vector figure is for one register. */
static HdCost cost_of_op(const HdInst *inst)
{
    bool is_i64 = inst->type == IR_I64 || (inst->args.count && ir_arg(inst, 0)->type == IR_I64);
    if (is_address_arithmetic(inst))
        return (HdCost){.scalar = 0.2, .vector = 0.3};
    if (ir_has(inst, OP_MAY_TRAP) && ir_arg(inst, 1)->op == IR_CONST)
        return (HdCost){.scalar = 4, .vector = is_i64 ? 28 : 8};
    if (ir_has(inst, OP_MAY_TRAP))
        return (HdCost){.scalar = 20, .vector = is_i64 ? 100 : 32};
    switch (inst->op) {
    case IR_FDIV:
    case IR_FSQRT: return (HdCost){.scalar = 12, .vector = 14};
    case IR_CLZ:
    case IR_CTZ:
    case IR_POPCOUNT: return (HdCost){.scalar = 1, .vector = 10};
    case IR_MUL:
    case IR_SITOF:
    case IR_UITOF: return (HdCost){.scalar = 1.5, .vector = is_i64 ? 6 : 1.5};
    case IR_FTOSI:
    case IR_FTOUI: return (HdCost){.scalar = 1.5, .vector = is_i64 ? 12 : 1.5};
    default: return (HdCost){.scalar = 1, .vector = 1};
    }
}

static HdCost cost_of_inst(const HdEstimator *e, const HdInst *inst)
{
    const HdShape *shape = vec_shape(&e->v, inst);
    if (vec_needs_each_lane(&e->v, inst)) {
        bool is_cheap = inst->op == IR_STORE || (inst->flags & IR_TEAM_SCOPE);
        double each = is_cheap ? 2 : 30;
        return (HdCost){.scalar = each,
                        .vector = GANG * (each + (inst->op == IR_STORE ? 3 : 4)),
                        .slow_ops = GANG};
    }
    HdCost cost = cost_of_op(inst);
    if (!shape->is_varying)
        return (HdCost){.scalar = cost.scalar, .vector = cost.scalar / 2};
    if (inst->op == IR_LOAD && !vec_is_contiguous(&e->v, inst)) {
        const HdShape *address = vec_shape(&e->v, ir_arg(inst, 0));
        if (address->is_varying || address->stride)
            return (HdCost){
                .scalar = 1, .vector = address->is_varying ? 3 * GANG : 2 * GANG, .slow_ops = GANG};
    }
    /* A phase's widths are capped by its block's shape, so its pointers need not count. */
    bool is_double = inst->op == IR_LOAD && ir_is_grid_kernel(e->v.fn)
                         ? ir_type_size(inst->type) == 8
                         : is_wide(inst);
    cost.vector *= is_double ? 2 : 1;
    *(is_double ? &cost.wide_ops : &cost.narrow_ops) =
        !is_address_arithmetic(inst) && !ir_has(inst, OP_TERMINATOR);
    return cost;
}

static HdCost cost_of_block(HdEstimator *e, const HdBlock *block);

static HdCost cost_of_loop(HdEstimator *e, HdInst *loop)
{
    bool is_masked = vec_shape(&e->v, loop)->is_masked;
    HdCost round = cost_of_block(e, ir_arm(loop, 0)), total = {0};
    /* Ragged loops tend to be short, and then the chains of successive iterations overlap. */
    VEC_FOR_EACH(param, &loop->construct->params)
        if (ir_type_in((*param)->type, TYS_FLOAT) && !is_masked && round.scalar < FLOAT_CHAIN_SLOTS)
            round.scalar = FLOAT_CHAIN_SLOTS;
    uint32_t carried = 0;
    VEC_FOR_EACH(param, &loop->construct->params)
        carried += vec_shape(&e->v, *param)->is_varying;
    e->most_carried = carried > e->most_carried ? carried : e->most_carried;
    double ops = round.narrow_ops + round.wide_ops;
    e->most_loop_ops = ops > e->most_loop_ops ? ops : e->most_loop_ops;

    uint32_t known = trip_count_of(e->v.fn, loop, ASSUMED_TRIP_COUNT);
    double rounds = known ? known : ASSUMED_TRIP_COUNT;
    /* The loop may turn out too short for the C compiler, so lanes keep it unless they scatter. */
    if (e->has_c_compiler && round.slow_ops > 0 && rounds >= GANG &&
        c_compiler_vectorises_loop(loop, e->v.use_counts))
        round.scalar /= C_COMPILER_SPEED_UP;
    add_cost(&total, round, rounds, is_masked ? 1.5 * rounds : rounds);
    return total;
}

static HdCost cost_of_if(HdEstimator *e, const HdInst *branch)
{
    bool is_masked = vec_shape(&e->v, branch)->is_masked;
    HdCost total = {.scalar = is_masked ? 2 : 0.5,
                    .vector = is_masked ? 3.0 + branch->construct->results.count : 0.5};
    for (uint32_t i = 0; i < 2; i++) {
        const HdBlock *arm = ir_arm(branch, i), *other = ir_arm(branch, 1 - i);
        /* An empty arm usually skips a loop of no rounds, or an iteration out of bounds. */
        double share = edit_is_cold(other) || other->first == other->last ? 0.9 : 0.5;
        if (!edit_is_cold(arm))
            add_cost(&total, cost_of_block(e, arm), share, is_masked ? 1 : share);
    }
    return total;
}

static HdCost cost_of_block(HdEstimator *e, const HdBlock *block)
{
    HdCost total = {0};
    for (HdInst *inst = block->first; inst != block->last; inst = inst->next) {
        HdCost cost = inst->op == IR_LOOP    ? cost_of_loop(e, inst)
                      : inst->op == IR_IF    ? cost_of_if(e, inst)
                      : inst->op == IR_BLOCK ? cost_of_block(e, ir_arm(inst, 0))
                                             : cost_of_inst(e, inst);
        add_cost(&total, cost, 1, 1);
    }
    return total;
}

static const char *workshare_obstacle(const HdVectorizer *v, const HdInst *simd,
                                      const HdInst *workshare)
{
    for (const HdInst *parent = ir_parent(workshare); parent != simd; parent = ir_parent(parent))
        if (vec_shape(v, parent)->is_masked || vec_shape(v, parent)->is_leaky ||
            parent->op == IR_CRITICAL)
            return "not all threads are known to reach the loop together";
    for (uint32_t i = 0; i < ir_first_carried_arg(workshare); i++)
        if (!shape_is_uniform(vec_shape(v, ir_arg(workshare, i))))
            return "the loop's bounds may differ between threads";
    return NULL;
}

static void find_obstacle(const HdVectorizer *v, const HdInst *simd, HdWidthChoice *choice)
{
    int64_t private_bytes = 0;
    IR_WALK(inst, ir_arm(simd, 0)) {
        if (inst->op == IR_ALLOCA && (private_bytes += inst->number) > MAX_PRIVATE_BYTES)
            choice->reason = "each lane would need too much private memory";
        else if (inst->op == IR_ALLOCA_DYNAMIC)
            choice->reason = "each lane would need an array of variable length";
        else if (inst->op == IR_REDUCTION_COPY)
            choice->reason = "the array under reduction is not only added to";
        else if (inst->op == IR_WORKSHARE)
            choice->reason = workshare_obstacle(v, simd, inst);
        if (choice->reason) {
            choice->obstacle = inst;
            return;
        }
    }
}

/* Several registers per value hide latency and share the uniform work, until they spill. */
static uint32_t best_width(const HdEstimator *e, const HdCost *cost)
{
    if (cost->slow_ops > cost->narrow_ops + cost->wide_ops)
        return VECTOR_MIN_LANES;
    uint32_t per_register = cost->wide_ops > cost->narrow_ops / 2 ? 4 : 8;
    bool would_spill =
        e->most_loop_ops > SHORT_LOOP_OPS || e->most_carried > MAX_CARRIED_IN_FOUR_REGISTERS;
    return per_register * (would_spill && e->most_loop_ops <= LONG_LOOP_OPS ? 2 : 4);
}

HdWidthChoice vectorize_choose_width(HdFunc *fn, const HdInst *simd, const HdCpuOptions *options)
{
    HdEstimator e = {.v = {.fn = fn,
                           .shapes = shape_analyze(opt_scratch(fn), fn, simd, true),
                           .use_counts = edit_count_uses(fn, ir_arm(simd, 0))},
                     .has_c_compiler = !options->is_native};
    uint32_t forced_lanes = options->forced_lanes;
    /* Only the loops count, if there are any. `most_lanes` is what they can keep busy. */
    HdCost cost = {0};
    int64_t most_lanes = 0;
    IR_WALK(inst, ir_arm(simd, 0)) {
        if (inst->op != IR_WORKSHARE)
            continue;
        add_cost(&cost, cost_of_block(&e, ir_arm(inst, 0)), 1, 1);
        const HdInst *count = ir_arg(inst, ir_first_carried_arg(inst) - 1);
        int64_t busy = count->op == IR_CONST && !forced_lanes ? count->number : VECTOR_MAX_LANES;
        most_lanes = busy > most_lanes ? busy : most_lanes;
    }
    if (!edit_contains(ir_arm(simd, 0), IR_WORKSHARE)) {
        cost = cost_of_block(&e, ir_arm(simd, 0));
        most_lanes = VECTOR_MAX_LANES;
    }
    cost.scalar += 1;
    cost.vector += 1;

    HdWidthChoice choice = {.lanes = 1, .cost = cost.scalar};
    choice.speed_up = (double)(most_lanes < GANG ? most_lanes : GANG) * cost.scalar / cost.vector;
    find_obstacle(&e.v, simd, &choice);
    if (!choice.reason && simd->number && simd->number < VECTOR_MIN_LANES)
        choice.reason = "safelen is below the vector width";
    if (!choice.reason && (forced_lanes ? forced_lanes == 1 : choice.speed_up < 1.15))
        choice.reason = most_lanes < GANG
                            ? "the loop is too short"
                            : "scattered accesses would cost more than vector arithmetic saves";
    if (choice.reason)
        return choice;

    choice.lanes = forced_lanes ? forced_lanes : best_width(&e, &cost);
    while (choice.lanes > VECTOR_MIN_LANES &&
           (choice.lanes > most_lanes || (simd->number && choice.lanes > simd->number)))
        choice.lanes /= 2;
    choice.cost = cost.vector / GANG;
    return choice;
}
