/* A kernel's report: what it demands, and with which blocks it is taken to run. */
#include "target/gpu/report.h"

#include "target/gpu/formula.h"
#include "target/gpu/warps.h"

#include <stdlib.h>
#include <string.h>

enum { ASSUMED_THREADS = 256 };

/* ---- What it reaches ---- */

typedef struct {
    HdArena *arena;
    HdMap seen;
    uint64_t shared_size;
    bool has_dynamic_shared;
    bool uses_axis[IR_AXES];
} HdSurvey;

static void add_shared(HdSurvey *s, uint64_t size, uint32_t align)
{
    align = align ? align : 1;
    s->shared_size = align_up(s->shared_size, align) + size;
}

static void survey(HdSurvey *s, const HdSymbol *symbol)
{
    if (map_get_pointer(&s->seen, symbol))
        return;
    map_put_pointer(s->arena, &s->seen, symbol, s);
    if (symbol->global) {
        if (symbol->global->space == GLOBAL_SHARED)
            add_shared(s, symbol->global->size, symbol->global->align);
        s->has_dynamic_shared |= symbol->global->space == GLOBAL_DYNAMIC_SHARED;
        return;
    }
    IR_WALK(inst, &symbol->func->body) {
        if (inst->op == IR_SHARED)
            add_shared(s, (uint64_t)inst->number, inst->align);
        if (inst->op == IR_THREAD_INDEX)
            s->uses_axis[inst->number] = true;
        VEC_FOR_EACH(arg, &inst->args)
            if ((*arg)->op == IR_GLOBAL || (*arg)->op == IR_FUNC)
                survey(s, (*arg)->symbol);
    }
}

/* ---- The block ---- */

/* Rows of a whole warp, which is how most kernels with several axes are launched. */
static void guess_block(uint32_t block[IR_AXES], uint32_t threads, const bool uses_axis[IR_AXES])
{
    bool has_rows = (uses_axis[1] || uses_axis[2]) && threads % GPU_WARP == 0;
    uint32_t rows = has_rows ? threads / GPU_WARP : 1;
    block[0] = threads / rows;
    block[2] = !uses_axis[2] ? 1 : !uses_axis[1] ? rows : 2 - rows % 2;
    block[1] = rows / block[2];
}

static bool read_block(uint32_t block[IR_AXES], const HdFunc *kernel, HdFactKind kind)
{
    const HdKernelFact *fact = ir_find_fact(kernel->kernel, kind);
    uint64_t threads = 1;
    for (uint32_t axis = 0; fact && axis < IR_AXES; axis++) {
        uint64_t size = ir_fact_number(fact, axis);
        if (!size || size > GPU_MAX_THREADS || (threads *= size) > GPU_MAX_THREADS)
            return false;
        block[axis] = (uint32_t)size;
    }
    return fact != NULL;
}

static HdBlockOrigin find_block(const HdGpuReport *report, const HdFunc *kernel, const HdSurvey *s,
                                uint32_t max_threads, uint32_t block[IR_AXES])
{
    if (read_block(block, kernel, FACT_REQUIRED_SIZE))
        return BLOCK_DECLARED;
    memcpy(block, report->block, sizeof report->block);
    if (block[0] && (!max_threads || block[0] * block[1] * block[2] <= max_threads))
        return BLOCK_GIVEN;
    if (read_block(block, kernel, FACT_SIZE_HINT))
        return BLOCK_DECLARED;
    guess_block(block, max_threads ? max_threads : ASSUMED_THREADS, s->uses_axis);
    return max_threads ? BLOCK_BOUNDED : BLOCK_ASSUMED;
}

/* ---- Reports ---- */

static const char *keep(HdGpuReport *report, const char *text)
{
    return text ? arena_strndup(report->arena, text, strlen(text)) : NULL;
}

static HdKernelReport begin(HdGpuReport *report, const HdFunc *kernel, HdSurvey *s)
{
    const HdSymbol *symbol = kernel->symbol;
    *s = (HdSurvey){.arena = kernel->module->arena};
    survey(s, symbol);
    uint32_t wanted = gpu_estimate_registers(kernel), limit = opt_register_limit(kernel);
    return (HdKernelReport){
        .symbol = keep(report, symbol->name),
        .name = keep(report, symbol->source_name ? symbol->source_name : symbol->name),
        .loc = {keep(report, symbol->loc.file), symbol->loc.line, symbol->loc.column},
        .demand = {.registers = limit && limit < wanted ? limit : wanted,
                   .shared_size =
                       s->shared_size < UINT32_MAX ? (uint32_t)s->shared_size : UINT32_MAX},
        .has_dynamic_shared = s->has_dynamic_shared,
        .wanted_registers = wanted,
    };
}

static void limit_registers(HdKernelReport *kernel, uint32_t most)
{
    if (most && most < kernel->demand.registers)
        kernel->demand.registers = most;
}

static int compare_findings(const void *left, const void *right)
{
    const HdFinding *a = left, *b = right;
    int order = strcmp(a->loc.file, b->loc.file);
    if (order || a->loc.line != b->loc.line)
        return order ? order : a->loc.line < b->loc.line ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
           : a->access        ? strcmp(a->access, b->access)
                              : 0;
}

static void finish(HdGpuReport *report, const HdFunc *fn, HdKernelReport *kernel)
{
    limit_registers(kernel, gpu_most_registers(report->sm, (HdKernelDemand){.threads = 1}, 1));
    kernel->demand.threads = kernel->block[0] * kernel->block[1] * kernel->block[2];
    kernel->occupancy = gpu_occupancy(report->sm, kernel->demand);
    HdFindings found = gpu_follow_warps(arena_scratch(fn->module->arena), fn, kernel->block);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_findings);
    VEC_FOR_EACH(finding, &found) {
        finding->loc.file = keep(report, finding->loc.file);
        VEC_PUSH(report->arena, &kernel->findings, *finding);
    }
    VEC_PUSH(report->arena, &report->kernels, *kernel);
}

void gpu_report_grid_kernel(HdGpuReport *report, const HdFunc *fn, HdLaunchBounds bounds)
{
    HdSurvey s;
    HdKernelReport kernel = begin(report, fn, &s);
    kernel.origin = find_block(report, fn, &s, bounds.max_threads, kernel.block);
    if (bounds.max_threads)
        limit_registers(&kernel, gpu_most_registers(report->sm,
                                                    (HdKernelDemand){.threads = bounds.max_threads},
                                                    bounds.min_blocks ? bounds.min_blocks : 1));
    finish(report, fn, &kernel);
}

void gpu_report_region(HdGpuReport *report, const HdGpuLaunch *launch)
{
    HdSurvey s;
    HdKernelReport kernel = begin(report, launch->kernel, &s);
    /* A formula that names an argument is not read. */
    const char *text = launch->threads;
    const HdFormula *formula = text ? formula_read(s.arena, &text, 0) : NULL;
    int64_t asked = formula ? formula_evaluate(formula, NULL) : 0;
    kernel.origin = asked > 0 ? BLOCK_LAUNCHED : BLOCK_ASSUMED;

    HdKernelDemand demand = {GPU_MAX_THREADS, kernel.demand.registers, 0};
    while (demand.threads > GPU_WARP && !gpu_occupancy(report->sm, demand).blocks)
        demand.threads -= GPU_WARP;
    uint32_t max_block = demand.threads;
    asked = kernel.origin == BLOCK_LAUNCHED ? asked : ASSUMED_THREADS;
    kernel.demand.threads = asked < max_block ? (uint32_t)asked : max_block;
    kernel.block[0] = launch->is_block_free ? gpu_choose_block(report->sm, kernel.demand, max_block)
                                            : kernel.demand.threads;
    kernel.block[1] = kernel.block[2] = 1;
    finish(report, launch->kernel, &kernel);
}
