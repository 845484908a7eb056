/* An image's SPIR-V: what the link embedded if that suits the GPU, or else compiled from the IR. */
#include "runtime/device/vulkan/code.h"

#include "compile/targets_section.h"

typedef struct {
    HdVulkanProgram *program;
    const HdImage *image;
} HdSpirvJob;

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t find_max_threads(const HdVulkanGpu *gpu, const HdSpirvKernel *code)
{
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    uint32_t most = limits->maxComputeWorkGroupInvocations, lanes = gpu->warp_subgroup_size;
    if (code->uses_subgroups_as_warps)
        most = lanes * smaller(smaller(most, limits->maxComputeWorkGroupSize[0]) / lanes,
                               gpu->max_warp_subgroups);
    return code->max_threads ? smaller(most, code->max_threads) : most;
}

static void index_symbols(HdVulkanProgram *program)
{
    HdArena *arena = program->arena;
    program->kernels = ARENA_ARRAY(arena, HdVulkanKernel, program->code.kernels.count);
    HdVulkanKernel *kernel = program->kernels;
    VEC_FOR_EACH(code, &program->code.kernels) {
        *kernel = (HdVulkanKernel){
            program, code, ARENA_ARRAY(arena, uint32_t, code->argument_count),
            find_max_threads(program->gpu, code), .lock = PTHREAD_MUTEX_INITIALIZER};
        for (uint32_t i = 0; i < code->argument_count && i < code->arguments.count; i++)
            kernel->argument_sizes[i] = code->arguments.items[i].size;
        map_put_string(arena, &program->kernels_by_symbol, code->symbol, kernel++);
    }
    VEC_FOR_EACH(variable, &program->code.variables)
        map_put_string(arena, &program->variables_by_symbol, variable->symbol, variable);
}

HdCompileStatus vulkan_compile_with(HdVulkanProgram *program, const HdImage *image,
                                    HdCompiler *compiler)
{
    HdBytes bytes;
    program->arena->out_of_memory = compiler->arena->out_of_memory;
    HdCompileStatus status = compile_spirv(compiler, jit_modules_of(image), &program->gpu->target,
                                           SPIRV_PROGRAM, &bytes);
    if (status != COMPILE_OK)
        return status;
    if (!spirv_read_program(program->arena, bytes, &program->code))
        runtime_fail(runtime_current_site, "cannot read the SPIR-V that has just been made");
    index_symbols(program);
    program->is_compiled = true;
    return COMPILE_OK;
}

static bool take_embedded(HdVulkanProgram *program, const HdImage *image, HdArena *scratch)
{
    HdBytes rest = {image->__targets, image->__targets_size};
    for (HdTargetCode entry; compile_take_target(&rest, &entry);) {
        HdSpirvProgram code;
        if (strcmp(entry.name, VULKAN_TARGET) != 0 ||
            !spirv_read_program(scratch, entry.code, &code) ||
            !spirv_program_suits(&code, &program->gpu->target))
            continue;
        program->arena->out_of_memory = scratch->out_of_memory;
        spirv_read_program(program->arena, entry.code, &program->code);
        index_symbols(program);
        return true;
    }
    return false;
}

static HdCompileStatus run_job(HdCompiler *compiler, void *context)
{
    const HdSpirvJob *job = context;
    HdVulkanProgram *program = job->program;
    if (take_embedded(program, job->image, compiler->arena))
        return COMPILE_OK;
    HdCompileStatus status = vulkan_compile_with(program, job->image, compiler);
    if (status != COMPILE_OK && status != COMPILE_OUT_OF_MEMORY)
        program->failure =
            arena_printf(program->arena, "cannot compile the device code for vulkan:\n%s",
                         text_string(&compiler->diags->log));
    return status;
}

void vulkan_compile(HdVulkanProgram *program, const HdImage *image)
{
    program->arena = &program->own_arena;
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}, .no_warnings = true};
    HdCompiler compiler = {&arena, &diags,
                           .options = {.level = image->__level,
                                       .line_markers = image->__has_line_info,
                                       .defers_refusals = true}};
    if (jit_run(&compiler, run_job, &(HdSpirvJob){program, image}) == COMPILE_OUT_OF_MEMORY)
        runtime_fail(runtime_current_site, "out of host memory");
    arena_free(&arena);
    program->is_compiled = true;
}

void vulkan_save_modules(const HdVulkanProgram *program)
{
    const char *folder = runtime_setting("HEDDLE_VULKAN_SAVE_SPIRV");
    VEC_FOR_EACH(kernel, &program->code.kernels)
        if (folder && !kernel->refusal)
            runtime_save_code(folder, kernel->symbol, "spv", kernel->code.data, kernel->code.size);
}
