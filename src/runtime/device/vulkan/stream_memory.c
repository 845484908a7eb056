/* Pinned, managed and registered memory, and the copies and fills of streams.
 *
 * A buffer's device address is the driver's choice. It need not be where the host has the same
 * memory, it may be where the host has other memory, and it may be beyond the host's addresses. */
#include "runtime/device/vulkan/streams.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 256, LEAST_DIRECT_COPY = 64 << 10 };

static bool has_one_address(const HdVulkanAllocation *allocation)
{
    return (uintptr_t)allocation->host == allocation->address;
}

bool vulkan_has_host_addresses(HdVulkanGpu *gpu)
{
    HdVulkanAllocation probe;
    if (!gpu->has_host_addresses &&
        vulkan_allocate(gpu, VULKAN_MAPPED, ALIGNMENT, ALIGNMENT, &probe) == VK_SUCCESS) {
        gpu->has_host_addresses = has_one_address(&probe) ? 1 : -1;
        vulkan_release(gpu, probe.address);
    }
    return gpu->has_host_addresses > 0;
}

static bool collides(HdDevice *device, uint64_t address)
{
    /* This fails for a page that is not mapped. */
    uint64_t page = address & -(uint64_t)getpagesize();
    return !vulkan_has_host_addresses(vulkan_gpu_of(device)) &&
           mincore((void *)page, 1, &(unsigned char){0}) == 0;
}

/* ---- The host's memory ---- */

static cudaError_t refuse_managed(const HdVulkanGpu *gpu)
{
    runtime_error(NULL,
                  "managed memory needs one address on the host and the device, which the Vulkan "
                  "driver of '%s' does not give; use cudaMalloc, or HEDDLE_DEVICE=cpu",
                  gpu->properties.deviceName);
    return cudaErrorNotSupported;
}

/* Copies need no import, so only a program that asks for a mapping hears of a failure. */
static cudaError_t map_registered(HdVulkanGpu *gpu, size_t size, unsigned flags,
                                  HdHostMapping *mapping)
{
    HdVulkanImport import;
    VkResult result = vulkan_import(gpu, mapping->on_host, size, &import);
    mapping->on_device = result ? 0 : import.address;
    if (!result)
        *(HdVulkanImport *)(mapping->handle = runtime_allocate(sizeof import)) = import;
    if (!result || !(flags & cudaHostRegisterMapped))
        return cudaSuccess;
    runtime_error(NULL,
                  "kernels on '%s' cannot reach this registered memory: %s; use cudaHostAlloc",
                  gpu->properties.deviceName,
                  gpu->import_alignment ? "its Vulkan driver refuses to import it"
                                        : "its Vulkan driver lacks VK_EXT_external_memory_host");
    return cudaErrorNotSupported;
}

static cudaError_t map(HdDevice *device, HdMemoryKind kind, size_t size, unsigned flags,
                       HdHostMapping *mapping)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    if (kind == MEMORY_REGISTERED)
        return map_registered(gpu, size, flags, mapping);
    HdVulkanAllocation allocation;
    REQUIRE(vulkan_allocate(gpu, VULKAN_MAPPED, size, ALIGNMENT, &allocation) == VK_SUCCESS,
            MemoryAllocation);
    if (kind == MEMORY_MANAGED && !has_one_address(&allocation)) {
        vulkan_release(gpu, allocation.address);
        return refuse_managed(gpu);
    }
    *mapping = (HdHostMapping){allocation.host, allocation.address, NULL};
    return cudaSuccess;
}

static void unmap(HdDevice *device, HdMemoryKind kind, const HdHostMapping *mapping)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    if (kind != MEMORY_REGISTERED)
        vulkan_release(gpu, mapping->on_device);
    else if (mapping->handle)
        vulkan_end_import(gpu, mapping->handle);
    free(mapping->handle);
}

static cudaError_t share_variable(HdDevice *device, uint64_t address)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    HdVulkanAllocation data;
    if (!vulkan_locate(gpu, address, &data) || !has_one_address(&data))
        return refuse_managed(gpu);
    return cudaSuccess;
}

/* ---- Copies and fills ---- */

static cudaError_t fault_from(const HdVulkanGpu *gpu, VkResult result, const char *action)
{
    if (result == VK_SUCCESS)
        return cudaSuccess;
    vulkan_report(gpu, runtime_current_site, result, action);
    return result == VULKAN_BAD_ADDRESS ? cudaErrorIllegalAddress : cudaErrorLaunchFailure;
}

/* A GPU copies pinned memory with no staging, if it is given the buffer's device address. */
static void address_pinned(HdDevice *device, HdBoxCopy *copy)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    bool is_upload = copy->direction == COPY_TO_DEVICE;
    HdBox *on_host = is_upload ? &copy->from : &copy->to;
    if (on_host->type != cudaMemoryTypeHost || box_size(copy->extent) < LEAST_DIRECT_COPY)
        return;
    void *address;
    HdVulkanAllocation pinned, other;
    device->ops->streams->map_host(device, (void *)on_host->address, &address);
    /* Registered memory is not found; and the host is the faster where it reaches both sides. */
    if (!vulkan_locate(gpu, (uintptr_t)address, &pinned) ||
        !vulkan_locate(gpu, (is_upload ? copy->to : copy->from).address, &other) || other.host)
        return;
    on_host->address = (uintptr_t)address;
    copy->direction = COPY_ON_DEVICE;
}

static cudaError_t copy(HdDevice *device, const HdBoxCopy *asked)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    HdBoxCopy what = *asked;
    address_pinned(device, &what);
    return fault_from(gpu, vulkan_copy_box(gpu, &what), "copy");
}

static cudaError_t fill(HdDevice *device, HdBox box, size_t width, size_t height, uint8_t value)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    return fault_from(gpu, vulkan_fill(gpu, box, width, height, value), "fill memory");
}

const HdSeparateMemoryOps vulkan_separate_memory = {
    .map = map,
    .unmap = unmap,
    .share_variable = share_variable,
    .collides = collides,
    .copy = copy,
    .fill = fill,
};
