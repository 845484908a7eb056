/* The PTX back end's pipeline, and the module around the functions. */
#include "target/ptx/ptx.h"

#include "ir/binary.h"
#include "ir/builder.h"
#include "ir/forms.h"
#include "opt/passes.h"
#include "opt/specialize.h"
#include "target/gpu/report.h"
#include "target/ptx/launch.h"
#include "target/ptx/printer.h"

#include <heddle/gpu_abi.h>
#include <string.h>

#define PTX_HEADING "// Made by heddle\n.version "

/* ---- What the device library does for the GPU ---- */

static HdValue call_helper(HdBuilder *b, const char *name, const HdInst *inst)
{
    return gpu_call_library(b, name, inst->type, &inst->args);
}

static void call_helpers(HdFunc *fn)
{
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        HdBuilder b = ir_builder_before(fn, inst);
        if (inst->op == IR_PRINTF)
            ir_replace(inst, call_helper(&b, HD_GPU_PRINTF, inst));
        else if (inst->op == IR_ABORT)
            call_helper(&b, HD_GPU_ABORT, inst);
        else if (inst->op == IR_DEVICE_NUMBER)
            ir_replace(inst, ir_load(&b, MEM_I32,
                                     gpu_state_member(&b, offsetof(HdGpuState, device_number))));
        else if (inst->op == IR_HEAP_ALLOCATE)
            ir_replace(inst, call_helper(&b, GPU_ALLOCATE, inst));
        else if (inst->op == IR_HEAP_RELEASE)
            ir_replace(inst, call_helper(&b, GPU_RELEASE, inst));
    }
}

static void call_driver(HdFunc *fn)
{
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        const char *name = inst->op == IR_PRINTF          ? PTX_DRIVER_PRINTF
                           : inst->op == IR_HEAP_ALLOCATE ? GPU_ALLOCATE
                           : inst->op == IR_HEAP_RELEASE  ? GPU_RELEASE
                                                          : NULL;
        HdBuilder b = ir_builder_before(fn, inst);
        if (name)
            ir_replace(inst, call_helper(&b, name, inst));
    }
}

/* ---- What a kernel needs of the runtime ---- */

typedef struct {
    HdArena *arena;
    const HdModule *module;
    HdMap is_running; /* by function that has been seen: a bool */
    uint32_t needs;
} HdNeeds;

static void find_needs(HdNeeds *n, const HdFunc *fn)
{
    bool *is_running = map_get_pointer(&n->is_running, fn);
    if (is_running) {
        n->needs |= *is_running ? GPU_NEEDS_STACK : 0;
        return;
    }
    is_running = arena_copy(n->arena, &(bool){true}, sizeof(bool));
    map_put_pointer(n->arena, &n->is_running, fn, is_running);
    n->needs |= strcmp(fn->symbol->name, GPU_ALLOCATE) == 0 ? GPU_NEEDS_HEAP : 0;
    IR_WALK(inst, &fn->body) {
        n->needs |= inst->op == IR_PRINTF || inst->op == IR_ABORT ? GPU_NEEDS_OUTPUT : 0;
        n->needs |= inst->op == IR_HEAP_ALLOCATE ? GPU_NEEDS_HEAP : 0;
        if (inst->op == IR_CALL && ir_callee(inst)) {
            find_needs(n, ir_callee(inst));
        } else if (inst->op == IR_CALL) {
            n->needs |= GPU_NEEDS_STACK;
            VEC_FOR_EACH(symbol, &n->module->symbols)
                if ((*symbol)->func && !(*symbol)->func->kernel)
                    find_needs(n, (*symbol)->func);
        }
    }
    *is_running = false;
}

static uint32_t needs_of(const HdFunc *kernel)
{
    HdNeeds n = {.arena = kernel->module->arena, .module = kernel->module};
    find_needs(&n, kernel);
    return n.needs;
}

/* ---- The module ---- */

static void print_symbols(HdText *out, HdModule *module, HdPtxGridKernels *grids, HdMap pressures,
                          HdDiags *diags, const HdPtxOptions *options)
{
    HdText functions = {.arena = module->arena};
    HdPtxPrinter p = {.arena = arena_scratch(module->arena),
                      .module = module,
                      .diags = diags,
                      .options = options,
                      .out = &functions,
                      .pressures = pressures};
    VEC_FOR_EACH(grid, grids)
        map_put_pointer(module->arena, &p.grid_kernels, grid->fn->symbol, grid);
    VEC_FOR_EACH(symbol, &module->symbols)
        if ((*symbol)->func && (*symbol)->func->body.first)
            ptx_print_function(&p, (*symbol)->func);

    p.out = out;
    for (uint32_t i = 0; i < p.files.count; i++) {
        text_printf(out, ".file %u ", i + 1);
        text_put_quoted(out, p.files.items[i], strlen(p.files.items[i]));
        text_putc(out, '\n');
    }
    VEC_FOR_EACH(symbol, &module->symbols) {
        if ((*symbol)->func && !(*symbol)->func->kernel) {
            ptx_print_signature(&p, (*symbol)->func);
            text_puts(out, ";\n");
        }
    }
    ptx_print_variables(&p);
    text_putc(out, '\n');
    text_append(out, functions.data, functions.size);
}

/* Nothing is known of what inline PTX needs. */
static uint32_t version_needed(const HdModule *module, const HdPtxOptions *options)
{
    uint32_t version = options->target->version;
    VEC_FOR_EACH(symbol, &module->symbols) {
        if (!(*symbol)->func)
            continue;
        IR_WALK(inst, &(*symbol)->func->body) {
            uint32_t own = ir_is_form(inst)  ? ir_form_of(inst).version
                           : ir_is_asm(inst) ? options->last_version
                                             : 0;
            version = own > version ? own : version;
        }
    }
    return version;
}

static void for_each_function(HdModule *module, void (*visit)(HdFunc *))
{
    /* A visit may add symbols. */
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->func)
            visit(module->symbols.items[i]->func);
}

/* Then there is nothing to plan, and nothing that linking has brought in to inline. */
static bool has_only_grid_kernels(const HdModule *module)
{
    VEC_FOR_EACH(symbol, &module->symbols)
        if ((*symbol)->func && !ir_is_grid_kernel((*symbol)->func))
            return false;
    return true;
}

static HdLaunchBounds bounds_of(const HdPtxGridKernels *grids, const HdFunc *fn)
{
    VEC_FOR_EACH(grid, grids)
        if (grid->fn == fn)
            return grid->bounds;
    return (HdLaunchBounds){.max_registers = fn->kernel ? opt_register_limit(fn) : 0};
}

static void report_kernels(HdGpuReport *report, const HdGpuLaunches *launches,
                           const HdPtxGridKernels *grids)
{
    VEC_FOR_EACH(launch, launches)
        gpu_report_region(report, launch);
    VEC_FOR_EACH(grid, grids)
        if (!grid->refusal)
            gpu_report_grid_kernel(report, grid->fn, grid->bounds);
}

void ptx_generate(HdText *out, HdModule *program, HdBytes library, HdDiags *diags,
                  const HdPtxOptions *options)
{
    const HdPtxTarget *target = options->target;
    HdGpuOptions gpu = {.opt = gpu_opt_options(options->opt),
                        .sm = target->sm,
                        .suit_addresses = ptx_narrow_shared_offsets,
                        .shared_size = PTX_MAX_STATIC_SHARED,
                        .has_independent_threads = ptx_has(target, PTX_INDEPENDENT_THREADS),
                        .has_double_atomic_add = ptx_has(target, PTX_DOUBLE_ATOMIC_ADD),
                        .has_warp_reduce = ptx_has(target, PTX_WARP_REDUCE)};
    opt_specialize(program, (HdTargetFacts){10 * (int)target->sm, true, target->version}, &gpu.opt);
    opt_module(program, &gpu.opt);
    opt_refuse_regions(program, target->name, options->defers_refusals ? NULL : diags);
    HdPtxGridKernels grids = ptx_settle_grid_kernels(program, diags, options);
    HdGpuLaunches launches =
        has_only_grid_kernels(program) ? (HdGpuLaunches){0} : gpu_plan(program, &gpu);

    uint32_t version = version_needed(program, options);
    text_printf(out, PTX_HEADING "%u.%u\n.target %s\n.address_size 64\n\n", version / 10,
                version % 10, target->name);
    VEC_FOR_EACH(launch, &launches)
        ptx_put_launch(out, launch, needs_of(launch->kernel));
    VEC_FOR_EACH(grid, &grids)
        ptx_put_grid_launch(out, grid, needs_of(grid->fn));
    for_each_function(program, options->is_standalone ? call_driver : call_helpers);
    if (!ir_link_needed(program, diags, library))
        return;
    if (!has_only_grid_kernels(program))
        opt_module(program, &gpu.opt);
    HdMap pressures = {0};
    VEC_FOR_EACH(symbol, &program->symbols) {
        HdFunc *fn = (*symbol)->func;
        if (fn && fn->body.first) {
            gpu_legalize(fn, &gpu);
            uint32_t peak = gpu_tune(fn, &gpu, bounds_of(&grids, fn));
            map_put_pointer(program->arena, &pressures, fn,
                            arena_copy(program->arena, &peak, sizeof peak));
        }
    }
    VEC_FOR_EACH(symbol, &program->symbols)
        if ((*symbol)->func && (*symbol)->func->body.first &&
            opt_is_enabled(&gpu.opt, PASS_UNIFORM_BRANCHES))
            OPT_RUN((*symbol)->func, &gpu.opt, opt_mark_uniform_branches);
    if (options->report)
        report_kernels(options->report, &launches, &grids);
    print_symbols(out, program, &grids, pressures, diags, options);
}

uint32_t ptx_version_of(const char *module)
{
    return ptx_version_named(module + strlen(PTX_HEADING));
}
