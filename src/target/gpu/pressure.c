#include "target/gpu/pressure.h"

#include "opt/alias.h"
#include "target/gpu/occupancy.h"

/* ptxas needs about this many beyond the values that are live: see docs/gpu-optimiser.md. */
enum { OVERHEAD = 8, MOST_REGISTERS = 255 };
/* Left alone, it may take this many more. */
enum { GREED = 10 };
/* A kernel that is within an eighth of a step is worth bringing under it. */
enum { NEAR_A_STEP = 8 };
/* For a GPU that is not NVIDIA's. Their steps are much alike. */
enum { TYPICAL_SM = 80 };
/* Smaller blocks have the most steps. */
enum { TYPICAL_BLOCK = 128 };

/* What follows from the arguments and the block's place is read from constant memory, or kept once
 * for the warp. */
static bool is_free(const HdFunc *fn, const bool *known, const HdInst *value)
{
    if (value->op <= IR_PARAM)
        return value->op < IR_PARAM || (!value->owner && fn->kernel);
    if (value->op == IR_ALLOCA || value->op == IR_SHARED || value->op == IR_ELEMENT)
        return value->op != IR_ELEMENT || known[ir_arg(value, 0)->id];
    if (value->op == IR_LOAD || value->op == IR_LOAD_WIDE) {
        const HdInst *base = alias_split(ir_arg(value, 0)).base;
        return base->op == IR_GLOBAL ? base->symbol->global->space == GLOBAL_CONSTANT
                                     : ir_is_by_value(fn, base);
    }
    if (!ir_has(value, OP_PURE) || !ir_type_in(value->type, TYS_ORDERED) ||
        value->op == IR_THREAD_INDEX || value->op == IR_GPU_THREAD || value->op == IR_WARP_LANE ||
        ir_has(value, OP_MAY_TRAP))
        return false;
    VEC_FOR_EACH(arg, &value->args)
        if ((*arg)->op >= IR_PARAM && !known[(*arg)->id])
            return false;
    return true;
}

static bool is_folded(const HdInst *inst)
{
    return (inst->op == IR_PTRADD && ir_arg(inst, 1)->op == IR_CONST) || inst->op == IR_SEXT ||
           (inst->op == IR_ZEXT && inst->type == IR_I64);
}

/* Predicates have registers of their own. */
static inline void count_value(const HdFunc *fn, HdPressure *p, const HdInst *value)
{
    HdSpan span = p->liveness.spans[value->id];
    bool takes_none = (p->is_free[value->id] = is_free(fn, p->is_free, value)) ||
                      is_folded(value) || !ir_type_in(value->type, TYS_STORABLE) ||
                      value->op == IR_LOAD_WIDE;
    uint8_t width = p->widths[value->id] =
        takes_none ? 0 : (uint8_t)(ir_type_size(value->type) / sizeof(uint32_t));
    p->by_place[span.first] += width;
    p->by_place[span.last + 1] -= width;
}

HdPressure gpu_measure_pressure(const HdFunc *fn)
{
    bool *folded = OPT_TABLE(fn, bool);
    IR_WALK(inst, &fn->body)
        folded[inst->id] = is_folded(inst);
    HdPressure p = {liveness_analyze(opt_scratch(fn), fn, folded), OPT_TABLE(fn, bool),
                    OPT_TABLE(fn, uint8_t), NULL, 0};
    p.by_place = ARENA_ARRAY(opt_scratch(fn), uint16_t, p.liveness.end + 1);
    VEC_FOR_EACH(param, &fn->params)
        count_value(fn, &p, *param);
    IR_WALK(inst, &fn->body) {
        count_value(fn, &p, inst);
        if (!inst->construct)
            continue;
        VEC_FOR_EACH(param, &inst->construct->params)
            count_value(fn, &p, *param);
        VEC_FOR_EACH(result, &inst->construct->results)
            count_value(fn, &p, *result);
    }
    for (uint32_t i = 1; i <= p.liveness.end; i++)
        p.by_place[i] += p.by_place[i - 1];
    p.peak = gpu_pressure_in(&p, (HdSpan){0, p.liveness.end});
    return p;
}

uint32_t gpu_pressure_in(const HdPressure *pressure, HdSpan span)
{
    uint32_t most = 0;
    for (uint32_t i = span.first; i <= span.last; i++)
        most = pressure->by_place[i] > most ? pressure->by_place[i] : most;
    return most;
}

void gpu_add_pressure(HdPressure *pressure, HdSpan span, uint32_t registers)
{
    for (uint32_t i = span.first; i <= span.last; i++)
        pressure->by_place[i] += registers;
}

static uint32_t registers_for(uint32_t peak)
{
    return peak + OVERHEAD < MOST_REGISTERS ? peak + OVERHEAD : MOST_REGISTERS;
}

uint32_t gpu_estimate_registers(const HdFunc *fn)
{
    return registers_for(gpu_measure_pressure(fn).peak);
}

static HdKernelDemand demand_of(uint32_t peak, HdLaunchBounds bounds)
{
    return (HdKernelDemand){bounds.max_threads ? bounds.max_threads : TYPICAL_BLOCK,
                            registers_for(peak), 0};
}

uint32_t gpu_choose_budget(uint32_t peak, const HdGpuOptions *options, HdLaunchBounds bounds)
{
    uint32_t sm = options->sm ? options->sm : TYPICAL_SM;
    HdKernelDemand demand = demand_of(peak, bounds);
    uint32_t blocks = gpu_occupancy(sm, demand).blocks;
    uint32_t below = gpu_most_registers(sm, demand, blocks + 1);
    if (below && demand.registers <= below + below / NEAR_A_STEP)
        blocks++;
    blocks = bounds.min_blocks > blocks ? bounds.min_blocks : blocks;
    uint32_t most = gpu_most_registers(sm, demand, blocks ? blocks : 1);
    if (bounds.max_registers && bounds.max_registers < most)
        most = bounds.max_registers;
    return most > OVERHEAD ? most - OVERHEAD : 0;
}

/* ptxas has routines of its own for long division and roots, and aligns matrices' registers. */
static bool hides_registers(const HdInst *inst)
{
    bool divides = ir_has(inst, OP_MAY_TRAP) || inst->op == IR_FDIV || inst->op == IR_FSQRT;
    return (divides && ir_type_size(inst->type) == sizeof(double)) || inst->op == IR_CALL ||
           (inst->op >= IR_FORM_WARP && inst->op <= IR_ASM);
}

uint32_t gpu_choose_register_limit(const HdFunc *kernel, uint32_t pressure, uint32_t sm,
                                   HdLaunchBounds bounds)
{
    HdKernelDemand demand = demand_of(pressure, bounds);
    uint32_t blocks = gpu_occupancy(sm, demand).blocks;
    uint32_t most = blocks ? gpu_most_registers(sm, demand, blocks) : 0;
    if (most >= MOST_REGISTERS || most >= demand.registers + GREED)
        return 0;
    IR_WALK(inst, &kernel->body)
        if (hides_registers(inst))
            return 0;
    return most;
}
