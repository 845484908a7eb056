/* The SPIR-V back end's pipeline, and what it refuses. */
#include "target/spirv/spirv.h"

#include "ir/binary.h"
#include "target/spirv/print/print.h"

#include <heddle/gpu_abi.h>
#include <inttypes.h>

typedef struct {
    HdModule *module;
    const HdSpirvOptions *options;
    HdDiags *refusals; /* NULL if they are deferred */
    HdGpuOptions gpu;
    VEC(HdShader) shaders;
    HdSpirvProgram program;
    HdMap offsets;
} HdGenerator;

static void refuse(const HdGenerator *g, HdShader *shader, HdObstacle obstacle)
{
    if (obstacle.reason && !shader->described.refusal)
        shader->described.refusal = opt_refuse_kernel(shader->fn, "vulkan", obstacle, g->refusals);
}

/* ---- What no device can do ---- */

static const char *object_to_portable_op(void *arena, const HdInst *inst)
{
    if (inst->op == IR_SECONDS)
        return "Vulkan has no clock that tells the time";
    if (inst->op == IR_ALLOCA_DYNAMIC)
        return "it has an array of variable length";
    return spirv_object_to_form(arena, inst);
}

static void find_shaders(HdGenerator *g)
{
    HdArena *arena = g->module->arena;
    VEC_FOR_EACH(symbol, &g->module->symbols) {
        HdFunc *fn = (*symbol)->func;
        if (!fn || !fn->kernel)
            continue;
        HdSpirvKernel kernel = {.symbol = (*symbol)->name,
                                .argument_count = fn->params.count,
                                .max_threads = opt_take_launch_bounds(fn).max_threads};
        VEC_PUSH(arena, &g->shaders, (HdShader){fn, g->options->target, .described = kernel});
    }
    HdGpuLaunches launches = gpu_plan(g->module, &g->gpu);
    const HdGpuLaunch *launch = launches.items;
    VEC_FOR_EACH(shader, &g->shaders) {
        if (ir_is_grid_kernel(shader->fn))
            continue;
        HdText recipe = {.arena = arena};
        gpu_put_recipe(&recipe, launch++);
        shader->recipe = recipe.data;
    }
}

/* ---- One function for each kernel ---- */

static HdTargetFacts facts_of(const HdSpirvTarget *target)
{
    return (HdTargetFacts){ARCH_VULKAN, spirv_has(target, SPIRV_FUSED_FMA), 0};
}

static void keep_for_runtime(HdModule *module, const char *name, uint64_t size)
{
    HdSymbol *symbol = ir_find_symbol(module, name);
    symbol = symbol ? symbol : ir_add_global(module, name);
    symbol->linkage = SYMBOL_EXPORTED;
    *symbol->global = (HdGlobal){.size = size, .align = sizeof(uint64_t), .is_mapped = true};
}

static bool inline_everything(HdGenerator *g, HdBytes library, HdDiags *diags)
{
    HdModule *module = g->module;
    spirv_resolve_function_pointers(module);
    opt_module(module, &g->gpu.opt);
    VEC_FOR_EACH(shader, &g->shaders) {
        refuse(g, shader, opt_find_obstacle(shader->fn, object_to_portable_op, module->arena));
        refuse(g, shader, spirv_find_endless_calls(shader->fn));
    }
    opt_remove_dead_symbols(module, true);
    /* A call may add symbols. */
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->func)
            spirv_call_library(module->symbols.items[i]->func, g->options->target);
    keep_for_runtime(module, HD_GPU_STATE, sizeof(HdGpuState));
    keep_for_runtime(module, HD_GPU_HEAP, sizeof(HdGpuHeap));
    opt_remove_dead_symbols(module, true);
    if (!ir_link_needed(module, diags, library))
        return false;
    opt_specialize(module, facts_of(g->options->target), &g->gpu.opt);
    VEC_FOR_EACH(symbol, &module->symbols)
        if ((*symbol)->func)
            (*symbol)->func->inlining = INLINE_ALWAYS;
    g->gpu.opt.has_no_calls = true;
    opt_module(module, &g->gpu.opt);
    return true;
}

/* ---- Down to Vulkan's ops ---- */

static void finish_step(const HdGenerator *g, HdFunc *fn, const char *name)
{
    ir_update_all_args(fn);
    opt_build_ssa(fn);
    opt_finish_pass(fn, &g->gpu.opt, name);
    opt_clean_up(fn, &g->gpu.opt);
}

static void legalize(const HdGenerator *g, HdFunc *fn)
{
    const HdOptOptions *opt = &g->gpu.opt;
    bool is_grid = ir_is_grid_kernel(fn);
    spirv_return_at_aborts(fn);
    spirv_expand_forms(fn);
    finish_step(g, fn, "spirv_expand_forms");
    if (is_grid)
        OPT_RUN(fn, opt, gpu_copy_escaping_arguments);
    OPT_RUN(fn, opt, gpu_expand_copies);
    OPT_RUN(fn, opt, opt_pack_narrow_accesses);
    opt_function(fn, opt);
    if (is_grid)
        OPT_RUN(fn, opt, gpu_mark_restricted_loads);
    if (OPT_RUN_OPTIONAL(fn, opt, PASS_BARRIERS, opt_remove_barriers))
        opt_clean_up(fn, opt);
}

/* lavapipe only gets slower by it. */
static void combine_atomics(const HdGenerator *g, const HdShader *shader)
{
    HdFunc *fn = shader->fn;
    if (edit_contains(&fn->body, IR_ATOMIC_UPDATE) && !spirv_has(shader->target, SPIRV_LAVAPIPE) &&
        spirv_has(shader->target, SPIRV_SUBGROUP_ARITHMETIC) &&
        OPT_RUN_OPTIONAL(fn, &g->gpu.opt, PASS_WARP_ATOMICS, opt_combine_atomics_in_subgroups))
        opt_clean_up(fn, &g->gpu.opt);
}

static void lower(const HdGenerator *g, HdShader *shader)
{
    HdFunc *fn = shader->fn;
    legalize(g, fn);
    gpu_tune(fn, &g->gpu, (HdLaunchBounds){.max_threads = shader->described.max_threads});
    if (ir_is_grid_kernel(fn)) {
        spirv_lower_warps(shader);
        finish_step(g, fn, "spirv_lower_warps");
    }
    spirv_converge(shader);
    finish_step(g, fn, "spirv_converge");
    combine_atomics(g, shader);
    spirv_lower_accesses(shader, spirv_place_objects(shader));
    finish_step(g, fn, "spirv_lower_accesses");
    spirv_suit_lavapipe(fn, shader->target);
    spirv_read_launch(shader, &g->offsets);
    finish_step(g, fn, "spirv_read_launch");
    if (OPT_RUN(fn, &g->gpu.opt, opt_hoist_invariants))
        opt_clean_up(fn, &g->gpu.opt);
    if (OPT_RUN_OPTIONAL(fn, &g->gpu.opt, PASS_WIDEN, gpu_widen_accesses))
        OPT_RUN(fn, &g->gpu.opt, opt_remove_dead_code);
}

/* ---- What this device cannot do ---- */

static bool touches_doubles(const HdInst *inst)
{
    VEC_FOR_EACH(arg, &inst->args)
        if (ir_scalar_of((*arg)->type) == IR_F64)
            return true;
    return ir_scalar_of(inst->type) == IR_F64;
}

static const char *object_to_feature(void *context, const HdInst *inst)
{
    const HdSpirvTarget *target = ((const HdShader *)context)->target;
    if (inst->construct)
        return spirv_has(target, SPIRV_LAVAPIPE) ? spirv_object_to_nesting(inst) : NULL;
    if (touches_doubles(inst) && !spirv_has(target, SPIRV_FLOAT64))
        return "it uses doubles, and the device lacks shaderFloat64";
    if (inst->op == IR_CLOCK && !spirv_has(target, SPIRV_CLOCK))
        return "it reads the clock, and the device lacks shaderSubgroupClock";
    if (!gpu_is_atomic_access(inst) || inst->memory != MEM_I64)
        return NULL;
    if (ir_arg(inst, 0)->op == IR_BANK_ELEMENT)
        return spirv_has(target, SPIRV_SHARED_INT64_ATOMICS)
                   ? NULL
                   : "it needs 64-bit atomics in shared memory, and the device lacks "
                     "shaderSharedInt64Atomics";
    return spirv_has(target, SPIRV_BUFFER_INT64_ATOMICS)
               ? NULL
               : "it needs 64-bit atomics, and the device lacks shaderBufferInt64Atomics";
}

static HdObstacle measure_banks(HdShader *shader)
{
    enum { MAX_PRIVATE_SIZE = 512 << 10 };
    HdArena *arena = shader->fn->module->arena;
    uint64_t shared_size = 0, private_size = 0;
    VEC_FOR_EACH(bank, &shader->banks)
        *(bank->is_shared ? &shared_size : &private_size) += bank->size;
    shader->described.shared_size = (uint32_t)shared_size;
    shader->described.private_size = (uint32_t)private_size;
    const char *reason = NULL;
    if (shared_size > shader->target->shared_size)
        reason = arena_printf(
            arena,
            "it needs %" PRIu64
            " bytes of shared memory, and the device's maxComputeSharedMemorySize is %u",
            shared_size, shader->target->shared_size);
    else if (private_size > MAX_PRIVATE_SIZE)
        reason = "a thread's variables take more than 512 KiB";
    return (HdObstacle){reason, shader->fn->symbol->loc};
}

/* ---- The output ---- */

static void write_program(HdText *out, HdGenerator *g)
{
    HdArena *arena = g->module->arena;
    VEC(const char *) recipes = {0};
    VEC_FOR_EACH(shader, &g->shaders) {
        if (!shader->described.refusal)
            shader->described.code = spirv_print(arena, shader, 1, "main");
        VEC_PUSH(arena, &g->program.kernels, shader->described);
        VEC_PUSH(arena, &recipes, shader->recipe);
    }
    const HdSpirvTarget *target = g->options->target;
    g->program.features = target->features & g->program.consulted;
    g->program.shared_size = target->shared_size;
    g->program.push_constant_size = target->push_constant_size;
    spirv_write_program(out, &g->program, recipes.items);
}

void spirv_generate(HdText *out, HdModule *program, HdBytes library, HdDiags *diags,
                    const HdSpirvOptions *given)
{
    HdSpirvTarget target = *given->target;
    HdSpirvOptions own = *given, *options = &own;
    own.target = &target;
    HdGenerator g = {program, options, options->defers_refusals ? NULL : diags,
                     .gpu = {.opt = gpu_opt_options(options->opt),
                             .shared_size = options->target->shared_size,
                             .has_subgroups = true}};
    target.consulted = &g.program.consulted;
    g.gpu.wants_more_shared = &g.program.wants_more_shared;
    opt_specialize(program, facts_of(options->target), &g.gpu.opt);
    opt_module(program, &g.gpu.opt);
    find_shaders(&g);
    if (!inline_everything(&g, library, diags))
        return;
    spirv_lay_out_data(program, &g.program, &g.offsets);
    VEC_FOR_EACH(shader, &g.shaders) {
        lower(&g, shader);
        refuse(&g, shader, opt_find_obstacle(shader->fn, object_to_feature, shader));
        refuse(&g, shader, measure_banks(shader));
    }
    if (options->output == SPIRV_PROGRAM) {
        write_program(out, &g);
    } else {
        HdBytes module = spirv_print(program->arena, g.shaders.items, g.shaders.count, NULL);
        text_append(out, module.data, module.size);
    }
}
