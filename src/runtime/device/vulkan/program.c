/* Images, compiled and loaded for each GPU at first use, and what is in them.
 *
 * An image's `__state` is an HdVulkanProgram per GPU, and a site's a pointer per GPU to its
 * HdVulkanKernel. They stay even if their shared library goes; but an image that was compiled at
 * run time holds its own. */
#include "runtime/device/vulkan/program.h"

#include "runtime/device/vulkan/code.h"
#include "runtime/images.h"

#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void vulkan_lock_programs(void)
{
    pthread_mutex_lock(&lock);
}

void vulkan_unlock_programs(void)
{
    pthread_mutex_unlock(&lock);
}

/* ---- Loading. These need the lock. ---- */

static HdVulkanProgram *program_of(HdVulkanGpu *gpu, HdImage *image)
{
    if (!image->__state)
        image->__state =
            runtime_allocate((size_t)vulkan_driver.gpu_count * sizeof(HdVulkanProgram));
    HdVulkanProgram *program = (HdVulkanProgram *)image->__state + gpu->number;
    program->gpu = gpu;
    return program;
}

static uint64_t address_of(const HdVulkanProgram *program, const char *symbol)
{
    const HdSpirvVariable *variable = map_get_string(&program->variables_by_symbol, symbol);
    return variable ? program->data + variable->offset : 0;
}

static VkResult upload_first_values(const HdVulkanProgram *program)
{
    const HdSpirvProgram *code = &program->code;
    size_t size = code->data.size;
    VEC_FOR_EACH(offset, &code->relocations)
        if (*offset + sizeof(uint64_t) > size)
            size = *offset + sizeof(uint64_t);
    char *bytes = calloc(1, size + 1);
    if (!bytes)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (code->data.size)
        memcpy(bytes, code->data.data, code->data.size);
    VEC_FOR_EACH(offset, &code->relocations) {
        uint64_t pointer;
        memcpy(&pointer, bytes + *offset, sizeof pointer);
        pointer += program->data;
        memcpy(bytes + *offset, &pointer, sizeof pointer);
    }
    VkResult result =
        vulkan_copy(program->gpu, COPY_TO_DEVICE, program->data, (uintptr_t)bytes, size);
    free(bytes);
    VULKAN_TRY(result);
    return vulkan_fill(program->gpu, (HdBox){.address = program->data + size},
                       code->data_size - size, 1, 0);
}

static VkResult initialise_variables(HdVulkanProgram *program)
{
    VULKAN_TRY(upload_first_values(program));
    return vulkan_connect_state(program);
}

static VkResult place_variables(HdVulkanProgram *program)
{
    HdVulkanMemoryKind kind = VULKAN_LOCAL;
    VEC_FOR_EACH(variable, &program->code.variables)
        if (variable->is_managed)
            kind = VULKAN_MAPPED;
    HdVulkanAllocation data;
    VULKAN_TRY(vulkan_allocate_evicting(program->gpu, kind, program->code.data_size,
                                        SPIRV_DATA_ALIGN, &data));
    program->data = data.address;
    program->state = address_of(program, HD_GPU_STATE);
    program->heap = address_of(program, HD_GPU_HEAP);
    return VK_SUCCESS;
}

static VkResult load(HdVulkanProgram *program, const HdImage *image)
{
    if (program->is_loaded)
        return VK_SUCCESS;
    VULKAN_TRY(vulkan_start(program->gpu));
    if (!program->is_compiled)
        vulkan_compile(program, image);
    if (program->failure)
        runtime_fail(runtime_current_site, "%s", program->failure);
    if (!program->data)
        VULKAN_TRY(place_variables(program));
    VULKAN_TRY(initialise_variables(program));
    vulkan_save_modules(program);
    program->is_loaded = true;
    return VK_SUCCESS;
}

/* ---- Looking up ---- */

static VkResult find_program(HdVulkanGpu *gpu, HdImage *image, HdVulkanProgram **program)
{
    vulkan_lock_programs();
    VkResult result = load(*program = program_of(gpu, image), image);
    vulkan_unlock_programs();
    return result;
}

VkResult vulkan_find_variable(HdVulkanGpu *gpu, HdImage *image, const char *symbol,
                              uint64_t *address)
{
    HdVulkanProgram *program;
    VULKAN_TRY(find_program(gpu, image, &program));
    *address = address_of(program, symbol);
    return VK_SUCCESS;
}

VkResult vulkan_find_kernel(HdVulkanGpu *gpu, HdImage *image, const char *symbol,
                            HdVulkanKernel **kernel)
{
    HdVulkanProgram *program;
    VULKAN_TRY(find_program(gpu, image, &program));
    *kernel = map_get_string(&program->kernels_by_symbol, symbol);
    return VK_SUCCESS;
}

VkResult vulkan_find_kernel_of(HdVulkanGpu *gpu, HdSite *site, HdVulkanKernel **kernel)
{
    HdVulkanKernel **per_gpu = __atomic_load_n(&site->__state, __ATOMIC_ACQUIRE);
    if (per_gpu && (*kernel = __atomic_load_n(&per_gpu[gpu->number], __ATOMIC_ACQUIRE)))
        return VK_SUCCESS;
    VULKAN_TRY(vulkan_find_kernel(gpu, site->__image, site->__kernel, kernel));
    vulkan_lock_programs();
    if (!(per_gpu = site->__state))
        per_gpu = runtime_allocate((size_t)vulkan_driver.gpu_count * sizeof *per_gpu);
    __atomic_store_n(&per_gpu[gpu->number], *kernel, __ATOMIC_RELEASE);
    __atomic_store_n(&site->__state, per_gpu, __ATOMIC_RELEASE);
    vulkan_unlock_programs();
    return VK_SUCCESS;
}

HdGridStatus vulkan_find_grid_kernel(HdDevice *device, HdSite *site, HdGridKernel *found)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    HdVulkanKernel *kernel;
    VkResult result = vulkan_find_kernel(gpu, site->__image, site->__kernel, &kernel);
    if (result != VK_SUCCESS) {
        vulkan_report(gpu, site, result, "load the device code");
        return vulkan_grid_status(result);
    }
    if (!kernel)
        return GRID_NO_CODE;
    const HdSpirvKernel *code = kernel->code;
    *found = (HdGridKernel){kernel,
                            code->argument_count,
                            kernel->argument_sizes,
                            kernel->max_threads < CUDA_MAX_THREADS ? kernel->max_threads
                                                                   : CUDA_MAX_THREADS,
                            code->shared_size,
                            code->private_size,
                            code->refusal};
    return GRID_OK;
}

/* ---- Before the device is chosen ---- */

static const char *refusal_of(const HdVulkanProgram *program)
{
    VEC_FOR_EACH(kernel, &program->code.kernels)
        if (kernel->refusal && kernel->recipe)
            return kernel->refusal;
    VEC_FOR_EACH(variable, &program->code.variables)
        if (variable->is_managed && !program->gpu->is_software)
            return "a __managed__ variable needs one address on the host and the device, which "
                   "Vulkan cannot ask a GPU for";
    return program->failure;
}

static void look_for_refusal(HdImage *image, void *context)
{
    char **refusal = context;
    for (int i = 0; i < vulkan_driver.gpu_count && !*refusal; i++) {
        HdVulkanProgram *program = program_of(&vulkan_driver.gpus[i], image);
        vulkan_compile(program, image);
        const char *found = refusal_of(program);
        if (found)
            *refusal = memcpy(runtime_allocate(strlen(found) + 1), found, strlen(found));
    }
}

/* Its state is for another kind of device to use. */
static void forget(HdImage *image, void *unused)
{
    (void)unused;
    HdVulkanProgram *programs = image->__state;
    for (int i = 0; programs && i < vulkan_driver.gpu_count; i++)
        arena_free(&programs[i].own_arena);
    free(programs);
    image->__state = NULL;
}

char *vulkan_find_refusal(void)
{
    char *refusal = NULL;
    images_for_each(look_for_refusal, &refusal);
    if (refusal)
        images_for_each(forget, NULL);
    return refusal;
}

/* ---- Images that are made at run time. They are compiled now, so that errors are heard. ---- */

static HdCompileStatus generate(HdDevice *device, HdCompiler *compiler, HdArena *arena,
                                HdImage *image)
{
    image->__state = ARENA_ARRAY(arena, HdVulkanProgram, vulkan_driver.gpu_count);
    HdVulkanProgram *program = program_of(vulkan_gpu_of(device), image);
    program->arena = arena;
    return vulkan_compile_with(program, image, compiler);
}

static void discard(HdDevice *device, HdImage *image)
{
    HdVulkanProgram *program = program_of(vulkan_gpu_of(device), image);
    if (vulkan_driver.is_forked || vulkan_driver.is_exiting)
        return;
    for (uint32_t i = 0; i < program->code.kernels.count; i++)
        vulkan_destroy_pipelines(&program->kernels[i]);
    if (program->data)
        vulkan_release(program->gpu, program->data);
}

const HdJitOps vulkan_jit_ops = {generate, discard};
