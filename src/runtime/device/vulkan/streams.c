/* A Vulkan GPU in CUDA's terms. */
#include "runtime/device/vulkan/streams.h"

#include <string.h>

enum {
    COMPUTE_CAPABILITY_MAJOR = 6,
    /* Vulkan does not tell these. Programs divide by the first, which is in kHz, and size their
     * grids by the others, which are those of sm_60. */
    CLOCK_RATE = 1000000,
    RESIDENT_THREADS = 2048,
    RESIDENT_BLOCKS = 32,
};

static void identify(HdDevice *device, cudaDeviceProp *properties)
{
    const HdVulkanGpu *gpu = vulkan_gpu_of(device);
    snprintf(properties->name, sizeof properties->name, "%s", gpu->properties.deviceName);
    memcpy(&properties->uuid, gpu->uuid, sizeof properties->uuid);
}

static int at_most(uint32_t value, int most)
{
    return value < (uint32_t)most ? (int)value : most;
}

static int attribute(HdDevice *device, enum cudaDeviceAttr which)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    int threads = at_most(limits->maxComputeWorkGroupInvocations, CUDA_MAX_THREADS);
    switch (which) {
    case cudaDevAttrComputeCapabilityMajor: return COMPUTE_CAPABILITY_MAJOR;
    case cudaDevAttrMultiProcessorCount: return (int)gpu->processors;
    case cudaDevAttrClockRate: return CLOCK_RATE;
    case cudaDevAttrMaxThreadsPerBlock: return threads;
    case cudaDevAttrMaxBlockDimX: return at_most(limits->maxComputeWorkGroupSize[0], threads);
    case cudaDevAttrMaxBlockDimY: return at_most(limits->maxComputeWorkGroupSize[1], threads);
    case cudaDevAttrMaxBlockDimZ:
        return at_most(limits->maxComputeWorkGroupSize[2], streams_usual_attribute(which));
    /* A software renderer's thread runs one block at a time. */
    case cudaDevAttrMaxThreadsPerMultiProcessor:
        return gpu->is_software ? threads : RESIDENT_THREADS;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return gpu->is_software ? 1 : RESIDENT_BLOCKS;
    case cudaDevAttrMaxSharedMemoryPerBlock:
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
        return at_most(gpu->target.shared_size, INT_MAX);
    case cudaDevAttrIntegrated:
        return gpu->is_software ||
               gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    /* Drivers end work that takes seconds. */
    case cudaDevAttrKernelExecTimeout: return !gpu->is_software;
    case cudaDevAttrHostRegisterSupported: return gpu->import_alignment != 0;
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
        return gpu->import_alignment && vulkan_has_host_addresses(gpu);
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrDirectManagedMemAccessFromHost: return vulkan_has_host_addresses(gpu);
    default: return streams_usual_attribute(which);
    }
}

static size_t memory_size(HdDevice *device, size_t *offered)
{
    const HdVulkanGpu *gpu = vulkan_gpu_of(device);
    /* Programs take what is said to be free, and the host or the display needs a share. */
    size_t total = gpu->memory_size;
    *offered = attribute(device, cudaDevAttrIntegrated) ? total / 2 : total - total / 8;
    return total;
}

static HdDeviceTraits traits(HdDevice *device)
{
    static const struct {
        uint32_t features;
        HdLack otherwise;
    } needs[] = {
        {SPIRV_FLOAT64, LACKS_FLOAT64},
        {SPIRV_BUFFER_INT64_ATOMICS | SPIRV_SHARED_INT64_ATOMICS, LACKS_INT64_ATOMICS},
        {SPIRV_FUSED_FMA, LACKS_FUSED_MULTIPLY_ADD},
        {SPIRV_DENORMALS_32, LACKS_DENORMALS_32},
        {SPIRV_DENORMALS_64, LACKS_DENORMALS_64},
        {SPIRV_SPECIAL_VALUES_32, LACKS_SPECIAL_VALUES_32},
        {SPIRV_SPECIAL_VALUES_64, LACKS_SPECIAL_VALUES_64},
        {SPIRV_ROUNDS_TO_EVEN_32, LACKS_ROUNDING_TO_EVEN_32},
        {SPIRV_ROUNDS_TO_EVEN_64, LACKS_ROUNDING_TO_EVEN_64},
    };
    const HdVulkanGpu *gpu = vulkan_gpu_of(device);
    size_t half = gpu->memory_size / 2;
    HdDeviceTraits result = {gpu->properties.vendorID, 0,
                             gpu->max_allocation < half ? gpu->max_allocation : half};
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].features & ~gpu->target.features)
            result.lacks |= needs[i].otherwise;
    return result;
}

static size_t heap_size(HdDevice *device)
{
    return vulkan_heap_size(vulkan_gpu_of(device));
}

static bool set_heap_size(HdDevice *device, size_t size)
{
    return vulkan_set_heap_size(vulkan_gpu_of(device), size);
}

const HdStreamBasis vulkan_stream_basis = {
    .identify = identify,
    .attribute = attribute,
    .memory_size = memory_size,
    .traits = traits,
    .heap_size = heap_size,
    .set_heap_size = set_heap_size,
    .separate = &vulkan_separate_memory,
};
