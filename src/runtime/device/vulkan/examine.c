/* What a physical device can do, less what HEDDLE_VULKAN_WITHOUT takes away. */
#include "runtime/device/vulkan/features.h"
#include "runtime/device/vulkan/queue.h"

#include <stdlib.h>

enum {
    WARP = 32,
    /* Too many only make blocks short. A software renderer needs them so, since it cuts loops. */
    GUESSED_PROCESSORS = 64,
    SMALL_GRID = 3,
    SMALL_MEMORY = 128 << 20,
};

/* Those of an extension that the device lacks stay zero. */
typedef struct {
    HdVulkanFeatures has;
    VkPhysicalDeviceVulkan11Properties v11;
    VkPhysicalDeviceVulkan12Properties v12;
    VkPhysicalDeviceSubgroupSizeControlPropertiesEXT sizes;
    VkPhysicalDeviceMaintenance4PropertiesKHR buffers;
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT imports;
    VkPhysicalDeviceShaderCorePropertiesAMD amd;
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia;
} HdAnswers;

/* ---- Asking ---- */

static void chain_extension(const char *name, VkPhysicalDeviceProperties2 *properties,
                            HdAnswers *answers)
{
    if (!strcmp(name, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME)) {
        vulkan_chain_atomic_float(&answers->has);
    } else if (!strcmp(name, VK_KHR_SHADER_CLOCK_EXTENSION_NAME)) {
        vulkan_chain_clock(&answers->has);
    } else if (!strcmp(name, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) {
        vulkan_chain_size_control(&answers->has);
        vulkan_chain(properties, &answers->sizes,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT);
    } else if (!strcmp(name, VK_KHR_MAINTENANCE_4_EXTENSION_NAME)) {
        vulkan_chain(properties, &answers->buffers,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES_KHR);
    } else if (!strcmp(name, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME)) {
        vulkan_chain(properties, &answers->imports,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT);
    } else if (!strcmp(name, VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME)) {
        vulkan_chain(properties, &answers->amd,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD);
    } else if (!strcmp(name, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) {
        vulkan_chain(properties, &answers->nvidia,
                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV);
    }
}

static void ask(const HdVulkanGpu *gpu, HdAnswers *answers)
{
    const HdVulkanInstanceApi *api = gpu->instance_api;
    VkPhysicalDeviceProperties2 properties = {.sType =
                                                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    vulkan_features_init(&answers->has);
    vulkan_chain(&properties, &answers->v11,
                 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    vulkan_chain(&properties, &answers->v12,
                 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
    uint32_t count = 0;
    api->EnumerateDeviceExtensionProperties(gpu->physical, NULL, &count, NULL);
    VkExtensionProperties extensions[count + 1];
    api->EnumerateDeviceExtensionProperties(gpu->physical, NULL, &count, extensions);
    for (uint32_t i = 0; i < count; i++)
        chain_extension(extensions[i].extensionName, &properties, answers);
    api->GetPhysicalDeviceFeatures2(gpu->physical, &answers->has.core);
    api->GetPhysicalDeviceProperties2(gpu->physical, &properties);
}

/* ---- The target ---- */

static uint32_t bit_if(bool condition, uint32_t bit)
{
    return condition ? bit : 0;
}

static bool has_subgroup_operations(const HdAnswers *answers, VkSubgroupFeatureFlags operations)
{
    return answers->v11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT &&
           (answers->v11.subgroupSupportedOperations & operations) == operations;
}

/* A pipeline that requires no size has the usual one, since the code is older than SPIR-V 1.6. */
static bool choose_warps(HdVulkanGpu *gpu, const HdAnswers *answers)
{
    const VkPhysicalDeviceSubgroupSizeControlPropertiesEXT *sizes = &answers->sizes;
    gpu->can_require_subgroup_size =
        answers->has.size_control.subgroupSizeControl &&
        sizes->requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT &&
        sizes->minSubgroupSize <= WARP && WARP <= sizes->maxSubgroupSize;
    gpu->warp_subgroup_size = gpu->can_require_subgroup_size ? WARP : gpu->subgroup_size;
    gpu->max_warp_subgroups = sizes->maxComputeWorkgroupSubgroups;
    return answers->has.size_control.computeFullSubgroups && gpu->warp_subgroup_size % WARP == 0 &&
           has_subgroup_operations(answers, VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                                VK_SUBGROUP_FEATURE_SHUFFLE_BIT);
}

static uint32_t float_controls(VkShaderFloatControlsIndependence independence, bool has_32,
                               uint32_t bit_32, bool has_64, uint32_t bit_64)
{
    if (independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL && has_32 != has_64)
        return 0;
    return bit_if(has_32, bit_32) | bit_if(has_64, bit_64);
}

static uint32_t find_features(const HdAnswers *answers)
{
    const HdVulkanFeatures *has = &answers->has;
    const VkPhysicalDeviceVulkan12Properties *v12 = &answers->v12;
    uint32_t least_lanes =
        answers->sizes.minSubgroupSize ? answers->sizes.minSubgroupSize : answers->v11.subgroupSize;
    return bit_if(has->core.features.shaderFloat64, SPIRV_FLOAT64) |
           bit_if(has->v12.storageBuffer8BitAccess, SPIRV_BUFFER_8BIT) |
           bit_if(has->v11.storageBuffer16BitAccess, SPIRV_BUFFER_16BIT) |
           bit_if(has->v12.shaderBufferInt64Atomics, SPIRV_BUFFER_INT64_ATOMICS) |
           bit_if(has->v12.shaderSharedInt64Atomics, SPIRV_SHARED_INT64_ATOMICS) |
           bit_if(has->atomic_float.shaderBufferFloat32AtomicAdd, SPIRV_FLOAT32_ATOMIC_ADD) |
           bit_if(has->atomic_float.shaderBufferFloat64AtomicAdd, SPIRV_FLOAT64_ATOMIC_ADD) |
           bit_if(has->v12.shaderSubgroupExtendedTypes && least_lanes >= 4 &&
                      has_subgroup_operations(answers, VK_SUBGROUP_FEATURE_ARITHMETIC_BIT),
                  SPIRV_SUBGROUP_ARITHMETIC) |
           bit_if(has->clock.shaderSubgroupClock, SPIRV_CLOCK) |
           float_controls(v12->denormBehaviorIndependence, v12->shaderDenormPreserveFloat32,
                          SPIRV_DENORMALS_32, v12->shaderDenormPreserveFloat64,
                          SPIRV_DENORMALS_64) |
           bit_if(v12->shaderSignedZeroInfNanPreserveFloat32, SPIRV_SPECIAL_VALUES_32) |
           bit_if(v12->shaderSignedZeroInfNanPreserveFloat64, SPIRV_SPECIAL_VALUES_64) |
           float_controls(v12->roundingModeIndependence, v12->shaderRoundingModeRTEFloat32,
                          SPIRV_ROUNDS_TO_EVEN_32, v12->shaderRoundingModeRTEFloat64,
                          SPIRV_ROUNDS_TO_EVEN_64) |
           bit_if(v12->driverID == VK_DRIVER_ID_MESA_LLVMPIPE,
                  SPIRV_EXACT_DIVISION | SPIRV_LAVAPIPE) |
           bit_if(v12->driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY, SPIRV_FUSED_FMA);
}

/* ---- HEDDLE_VULKAN_WITHOUT ---- */

/* Beyond the bits of HdSpirvFeature. */
enum {
    HAS_EMULATED_WARPS = 1 << 25,
    HAS_IMPORTS = 1 << 26,
    HAS_HOST_ACCESS = 1 << 27,
    HAS_LARGE_GRIDS = 1 << 28,
    HAS_LARGE_MEMORY = 1 << 29,
    HAS_CACHE = 1 << 30
};

static const struct {
    const char *name;
    uint32_t bits;
} masks[] = {
    {"float64", SPIRV_FLOAT64 | SPIRV_FLOAT64_ATOMIC_ADD},
    {"8-bit", SPIRV_BUFFER_8BIT},
    {"16-bit", SPIRV_BUFFER_16BIT},
    {"int64-atomics", SPIRV_BUFFER_INT64_ATOMICS | SPIRV_SHARED_INT64_ATOMICS},
    {"float-atomics", SPIRV_FLOAT32_ATOMIC_ADD | SPIRV_FLOAT64_ATOMIC_ADD},
    {"subgroups", SPIRV_SUBGROUP_ARITHMETIC | SPIRV_WARPS},
    {"warps", SPIRV_WARPS},
    {"emulated-warps", HAS_EMULATED_WARPS},
    {"clock", SPIRV_CLOCK},
    {"float-controls", SPIRV_DENORMALS_32 | SPIRV_DENORMALS_64 | SPIRV_SPECIAL_VALUES_32 |
                           SPIRV_SPECIAL_VALUES_64 | SPIRV_ROUNDS_TO_EVEN_32 |
                           SPIRV_ROUNDS_TO_EVEN_64},
    {"exact-division", SPIRV_EXACT_DIVISION},
    {"lavapipe", SPIRV_LAVAPIPE},
    {"fused-fma", SPIRV_FUSED_FMA},
    {"host-access", HAS_HOST_ACCESS},
    {"imports", HAS_IMPORTS},
    {"large-grids", HAS_LARGE_GRIDS},
    {"large-memory", HAS_LARGE_MEMORY},
    {"cache", HAS_CACHE},
};

static uint32_t mask_named(const char *name, size_t length)
{
    char known[256] = "";
    for (size_t i = 0, used = 0; i < COUNT_OF(masks); i++) {
        if (strlen(masks[i].name) == length && !memcmp(masks[i].name, name, length))
            return masks[i].bits;
        used += (size_t)snprintf(known + used, sizeof known - used, " %s", masks[i].name);
    }
    runtime_fail(NULL, "HEDDLE_VULKAN_WITHOUT has '%.*s', which is none of:%s", (int)length, name,
                 known);
}

static uint32_t read_mask(void)
{
    uint32_t mask = 0;
    const char *at = runtime_setting("HEDDLE_VULKAN_WITHOUT");
    while (at && *(at += strspn(at, ", "))) {
        size_t length = strcspn(at, ", ");
        mask |= mask_named(at, length);
        at += length;
    }
    return mask;
}

/* ---- The rest ---- */

static uint32_t count_processors(const HdAnswers *answers)
{
    const VkPhysicalDeviceShaderCorePropertiesAMD *amd = &answers->amd;
    uint32_t units =
        amd->shaderEngineCount * amd->shaderArraysPerEngineCount * amd->computeUnitsPerShaderArray;
    uint32_t told = units ? units : answers->nvidia.shaderSMCount;
    return told ? told : GUESSED_PROCESSORS;
}

static void lower_to(size_t *size, VkDeviceSize limit)
{
    if (limit && limit < *size)
        *size = limit;
}

/* Only where the GPU's own memory is the host's, and cached there, is a plain copy the fastest. */
static bool shares_memory(const HdVulkanGpu *gpu)
{
    const VkMemoryPropertyFlags flags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                        VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    if (!gpu->is_software && gpu->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU)
        return false;
    for (uint32_t i = 0; i < gpu->memory_types.memoryTypeCount; i++)
        if ((gpu->memory_types.memoryTypes[i].propertyFlags & flags) == flags)
            return true;
    return false;
}

static bool measure_memory(HdVulkanGpu *gpu, const HdAnswers *answers, uint32_t mask)
{
    VkPhysicalDeviceMemoryProperties *types = &gpu->memory_types;
    gpu->instance_api->GetPhysicalDeviceMemoryProperties(gpu->physical, types);
    gpu->must_stage = mask & HAS_HOST_ACCESS || !shares_memory(gpu);
    gpu->import_alignment =
        mask & HAS_IMPORTS ? 0 : answers->imports.minImportedHostPointerAlignment;
    int type = vulkan_choose_memory_type(gpu, VULKAN_LOCAL, UINT32_MAX);
    if (type < 0)
        return false;
    gpu->memory_size = types->memoryHeaps[types->memoryTypes[type].heapIndex].size;
    lower_to(&gpu->memory_size, bit_if(mask & HAS_LARGE_MEMORY, SMALL_MEMORY));
    size_t largest = gpu->memory_size;
    lower_to(&largest, answers->v11.maxMemoryAllocationSize);
    lower_to(&largest, answers->buffers.maxBufferSize);
    /* A block has room to align its contents. */
    gpu->max_allocation = (largest / VULKAN_MAX_ALIGNMENT - 1) * VULKAN_MAX_ALIGNMENT;
    return true;
}

const char *vulkan_examine(HdVulkanGpu *gpu)
{
    if (gpu->properties.apiVersion < VK_API_VERSION_1_2)
        return "Vulkan 1.2";
    HdAnswers answers = {0};
    ask(gpu, &answers);
    if (!answers.has.v12.bufferDeviceAddress)
        return "buffer device addresses (bufferDeviceAddress)";
    if (!answers.has.v12.vulkanMemoryModel)
        return "Vulkan's memory model (vulkanMemoryModel)";
    if (!answers.has.core.features.shaderInt64)
        return "64-bit integers (shaderInt64)";
    if (!vulkan_plan_queues(gpu).family_count)
        return "a queue for computing";

    uint32_t mask = read_mask();
    VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    memcpy(gpu->uuid, answers.v11.deviceUUID, VK_UUID_SIZE);
    snprintf(gpu->driver, sizeof gpu->driver, "%s %s", answers.v12.driverName,
             answers.v12.driverInfo);
    gpu->is_software = gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    gpu->processors = count_processors(&answers);
    gpu->subgroup_size = answers.v11.subgroupSize;
    gpu->caches_pipelines = !(mask & HAS_CACHE);
    uint32_t features =
        find_features(&answers) |
        bit_if(choose_warps(gpu, &answers) || mask & HAS_EMULATED_WARPS, SPIRV_WARPS);
    gpu->target = (HdSpirvTarget){.features = features & ~mask,
                                  .shared_size = limits->maxComputeSharedMemorySize,
                                  .push_constant_size = limits->maxPushConstantsSize};
    for (int axis = 0; axis < 3 && mask & HAS_LARGE_GRIDS; axis++)
        limits->maxComputeWorkGroupCount[axis] = SMALL_GRID;
    return measure_memory(gpu, &answers, mask) ? NULL : "memory of its own";
}
