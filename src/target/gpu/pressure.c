#include "target/gpu/pressure.h"

#include "target/gpu/occupancy.h"

/* ptxas takes about this many beyond the values that are live: see docs/gpu-optimiser.md. */
enum { OVERHEAD = 12, MOST_REGISTERS = 255 };
/* A kernel that is within an eighth of a step is worth bringing under it. */
enum { NEAR_A_STEP = 8 };
/* For a GPU that is not NVIDIA's. Their steps are much alike. */
enum { TYPICAL_SM = 80 };

/* Predicates have registers of their own. Arguments and the launch's sizes are read where they are
 * used, and so is a constant offset. */
static uint8_t width_of(const HdFunc *fn, const HdInst *value)
{
    bool is_argument = value->op == IR_PARAM && !value->owner && fn->kernel;
    bool is_place =
        value->op == IR_ALLOCA || value->op == IR_SHARED || value->op == IR_BANK_ELEMENT;
    if (is_argument || is_place || value->type == IR_VOID || value->type == IR_BOOL ||
        value->op == IR_LOAD_WIDE || (ir_has(value, OP_PURE) && !value->args.count))
        return 0;
    return (uint8_t)(ir_type_size(value->type) / sizeof(uint32_t));
}

static bool is_folded(const HdInst *inst)
{
    return (inst->op == IR_PTRADD && ir_arg(inst, 1)->op == IR_CONST) || inst->op == IR_SEXT ||
           (inst->op == IR_ZEXT && inst->type == IR_I64);
}

static void count_value(const HdFunc *fn, HdPressure *p, const HdInst *value)
{
    HdSpan span = p->liveness.spans[value->id];
    uint8_t width = p->widths[value->id] = is_folded(value) ? 0 : width_of(fn, value);
    p->by_place[span.first] += width;
    p->by_place[span.last + 1] -= width;
}

HdPressure gpu_measure_pressure(const HdFunc *fn)
{
    bool *folded = OPT_TABLE(fn, bool);
    IR_WALK(inst, &fn->body)
        folded[inst->id] = is_folded(inst);
    HdPressure p = {liveness_analyze(opt_scratch(fn), fn, folded), OPT_TABLE(fn, uint8_t), NULL, 0};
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

uint32_t gpu_estimate_registers(const HdFunc *fn)
{
    uint32_t registers = gpu_measure_pressure(fn).peak + OVERHEAD;
    return registers < MOST_REGISTERS ? registers : MOST_REGISTERS;
}

uint32_t gpu_choose_budget(const HdFunc *fn, const HdGpuOptions *options, HdLaunchBounds bounds)
{
    uint32_t sm = options->sm ? options->sm : TYPICAL_SM;
    HdKernelDemand demand = {bounds.max_threads ? bounds.max_threads : GPU_USUAL_BLOCK,
                             gpu_estimate_registers(fn), 0};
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
