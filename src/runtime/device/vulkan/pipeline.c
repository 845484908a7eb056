/* A kernel's pipelines: one for each size of block and of dynamic shared memory. */
#include "runtime/device/vulkan/program.h"

#include <stdlib.h>

enum { SHARED_GRAIN = 256, SHARED_STEPS = 16 };

struct HdVulkanPipeline {
    uint32_t constants[SPEC_COUNT];
    VkPipeline handle;
    HdVulkanPipeline *next;
};

/* Near sizes share a pipeline. */
static uint32_t round_shared_size(const HdVulkanKernel *kernel, uint32_t size)
{
    uint32_t grain = SHARED_GRAIN;
    while (grain * SHARED_STEPS < size)
        grain *= 2;
    uint32_t rounded = (uint32_t)align_up(size, grain);
    uint32_t room = kernel->program->gpu->target.shared_size - kernel->code->shared_size;
    return rounded <= room ? rounded : size;
}

/* ---- The cache on disk, which has a file per pipeline ---- */

static uint64_t cache_key(const HdVulkanKernel *kernel, const uint32_t *constants)
{
    const VkPhysicalDeviceProperties *device = &kernel->program->gpu->properties;
    const uint64_t parts[] = {
        hash_bytes(kernel->code->code.data, kernel->code->code.size),
        hash_bytes(constants, SPEC_COUNT * sizeof *constants),
        hash_bytes(device->pipelineCacheUUID, VK_UUID_SIZE),
        device->vendorID,
        device->deviceID,
        device->driverVersion,
    };
    return hash_bytes(parts, sizeof parts);
}

/* A pipeline can do without one. */
static VkPipelineCache open_cache(const HdVulkanGpu *gpu, uint64_t key, size_t *size)
{
    void *bytes = vulkan_cache_read(key, size);
    VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                      .initialDataSize = *size, .pInitialData = bytes};
    VkPipelineCache cache;
    VkResult result = gpu->api.CreatePipelineCache(gpu->handle, &info, NULL, &cache);
    free(bytes);
    return result == VK_SUCCESS ? cache : VK_NULL_HANDLE;
}

static void save_cache(const HdVulkanGpu *gpu, VkPipelineCache cache, uint64_t key, size_t old_size)
{
    size_t size;
    if (gpu->api.GetPipelineCacheData(gpu->handle, cache, &size, NULL) != VK_SUCCESS ||
        size == old_size)
        return;
    void *bytes = malloc(size + 1);
    if (bytes && gpu->api.GetPipelineCacheData(gpu->handle, cache, &size, bytes) == VK_SUCCESS)
        vulkan_cache_write(key, bytes, size);
    free(bytes);
}

/* ---- Making one ---- */

static VkResult compile(const HdVulkanKernel *kernel, VkShaderModule module, VkPipelineCache cache,
                        HdVulkanPipeline *pipeline)
{
    const HdVulkanGpu *gpu = kernel->program->gpu;
    VkSpecializationMapEntry entries[SPEC_COUNT];
    for (uint32_t id = 0; id < SPEC_COUNT; id++)
        entries[id] = (VkSpecializationMapEntry){id, id * sizeof(uint32_t), sizeof(uint32_t)};
    VkSpecializationInfo constants = {SPEC_COUNT, entries, sizeof pipeline->constants,
                                      pipeline->constants};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT lanes = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
        .requiredSubgroupSize = gpu->warp_subgroup_size};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main",
                  .pSpecializationInfo = &constants},
        .layout = gpu->layout};
    if (kernel->code->uses_subgroups_as_warps) {
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
        info.stage.pNext = gpu->can_require_subgroup_size ? &lanes : NULL;
    }
    return gpu->api.CreateComputePipelines(gpu->handle, cache, 1, &info, NULL, &pipeline->handle);
}

static VkResult compile_cached(const HdVulkanKernel *kernel, VkShaderModule module,
                               HdVulkanPipeline *pipeline)
{
    const HdVulkanGpu *gpu = kernel->program->gpu;
    if (!gpu->caches_pipelines)
        return compile(kernel, module, VK_NULL_HANDLE, pipeline);
    uint64_t key = cache_key(kernel, pipeline->constants);
    size_t size;
    VkPipelineCache cache = open_cache(gpu, key, &size);
    VkResult result = compile(kernel, module, cache, pipeline);
    if (cache && result == VK_SUCCESS)
        save_cache(gpu, cache, key, size);
    gpu->api.DestroyPipelineCache(gpu->handle, cache, NULL);
    return result;
}

static VkResult make(const HdVulkanKernel *kernel, HdVulkanPipeline *pipeline)
{
    const HdVulkanGpu *gpu = kernel->program->gpu;
    /* lavapipe would crash in LLVM, whose globals are made at its first use and destroyed at exit.
     */
    if (gpu->is_software && vulkan_driver.is_exiting)
        return VULKAN_EXITING;
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = kernel->code->code.size,
                                     .pCode = (const uint32_t *)kernel->code->code.data};
    VkShaderModule module;
    VULKAN_TRY(gpu->api.CreateShaderModule(gpu->handle, &info, NULL, &module));
    VkResult result = compile_cached(kernel, module, pipeline);
    gpu->api.DestroyShaderModule(gpu->handle, module, NULL);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, vulkan_watch_for_exit);
    return result;
}

/* ---- Finding one ---- */

static VkPipeline look_up(const HdVulkanKernel *kernel, const HdVulkanPipeline *wanted)
{
    for (const HdVulkanPipeline *known = kernel->pipelines; known; known = known->next)
        if (!memcmp(known->constants, wanted->constants, sizeof known->constants))
            return known->handle;
    return VK_NULL_HANDLE;
}

/* With the kernel's lock. */
static VkResult add(HdVulkanKernel *kernel, HdVulkanPipeline wanted, VkPipeline *pipeline)
{
    if ((*pipeline = look_up(kernel, &wanted)))
        return VK_SUCCESS;
    HdVulkanPipeline *kept = malloc(sizeof *kept);
    VkResult result = kept ? make(kernel, &wanted) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        free(kept);
        return result;
    }
    wanted.next = kernel->pipelines;
    *kept = wanted;
    kernel->pipelines = kept;
    *pipeline = wanted.handle;
    return VK_SUCCESS;
}

VkResult vulkan_find_pipeline(HdVulkanKernel *kernel, const uint32_t block[3], uint32_t shared_size,
                              VkPipeline *pipeline)
{
    const HdVulkanGpu *gpu = kernel->program->gpu;
    HdVulkanPipeline wanted = {
        .constants = {[SPEC_BLOCK_X] = block[0],
                      [SPEC_BLOCK_Y] = block[1],
                      [SPEC_BLOCK_Z] = block[2],
                      [SPEC_DYNAMIC_SHARED] = round_shared_size(kernel, shared_size),
                      [SPEC_SUBGROUP_SIZE] = kernel->code->uses_subgroups_as_warps
                                                 ? gpu->warp_subgroup_size
                                                 : gpu->subgroup_size}};
    if ((*pipeline = look_up(kernel, &wanted)))
        return VK_SUCCESS;
    pthread_mutex_lock(&kernel->lock);
    VkResult result = add(kernel, wanted, pipeline);
    pthread_mutex_unlock(&kernel->lock);
    return result;
}

void vulkan_destroy_pipelines(HdVulkanKernel *kernel)
{
    const HdVulkanGpu *gpu = kernel->program->gpu;
    for (HdVulkanPipeline *pipeline; (pipeline = kernel->pipelines); free(pipeline)) {
        kernel->pipelines = pipeline->next;
        gpu->api.DestroyPipeline(gpu->handle, pipeline->handle, NULL);
    }
}
