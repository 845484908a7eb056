/* Gives kernels the program's own memory, through VK_EXT_external_memory_host. */
#include "runtime/device/vulkan/streams.h"

#include <unistd.h>

#define HANDLE_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT
#define USAGE (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT)

static bool can_import_buffers(const HdVulkanGpu *gpu)
{
    VkPhysicalDeviceExternalBufferInfo info = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO, .usage = USAGE,
        .handleType = HANDLE_TYPE};
    VkExternalBufferProperties answer = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    gpu->instance_api->GetPhysicalDeviceExternalBufferProperties(gpu->physical, &info, &answer);
    return answer.externalMemoryProperties.externalMemoryFeatures &
           VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT;
}

/* It must be coherent, since the program goes on using its own pointer and flushes nothing. */
static VkResult choose_type(const HdVulkanGpu *gpu, void *pages, uint32_t allowed, uint32_t *type)
{
    PFN_vkGetMemoryHostPointerPropertiesEXT ask =
        (PFN_vkGetMemoryHostPointerPropertiesEXT)gpu->instance_api->GetDeviceProcAddr(
            gpu->handle, "vkGetMemoryHostPointerPropertiesEXT");
    VkMemoryHostPointerPropertiesEXT answer = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    VULKAN_TRY(ask ? ask(gpu->handle, HANDLE_TYPE, pages, &answer)
                   : VK_ERROR_EXTENSION_NOT_PRESENT);
    int best = vulkan_choose_memory_type(gpu, VULKAN_MAPPED, allowed & answer.memoryTypeBits);
    *type = (uint32_t)best;
    return best < 0 ? VK_ERROR_INVALID_EXTERNAL_HANDLE : VK_SUCCESS;
}

static VkResult import_pages(HdVulkanGpu *gpu, void *pages, size_t size, HdVulkanImport *import)
{
    /* Only kernels use it, and they all run in one queue. */
    VkExternalMemoryBufferCreateInfo external = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = HANDLE_TYPE};
    VkBufferCreateInfo buffer_info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external, .size = size,
                                      .usage = USAGE};
    VkBuffer buffer;
    VULKAN_TRY(gpu->api.CreateBuffer(gpu->handle, &buffer_info, NULL, &buffer));
    import->buffer = buffer;
    VkMemoryRequirements needs;
    gpu->api.GetBufferMemoryRequirements(gpu->handle, buffer, &needs);
    if (needs.size > size)
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;

    VkImportMemoryHostPointerInfoEXT source = {
        VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, NULL, HANDLE_TYPE, pages};
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, &source,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo memory_info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags,
                                        .allocationSize = size};
    VULKAN_TRY(choose_type(gpu, pages, needs.memoryTypeBits, &memory_info.memoryTypeIndex));
    VkDeviceMemory memory;
    VULKAN_TRY(gpu->api.AllocateMemory(gpu->handle, &memory_info, NULL, &memory));
    import->memory = memory;
    VULKAN_TRY(gpu->api.BindBufferMemory(gpu->handle, buffer, memory, 0));
    VkBufferDeviceAddressInfo which = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer};
    import->address = gpu->api.GetBufferDeviceAddress(gpu->handle, &which);
    return VK_SUCCESS;
}

VkResult vulkan_import(HdVulkanGpu *gpu, void *pointer, size_t size, HdVulkanImport *import)
{
    size_t alignment = gpu->import_alignment;
    if (!alignment || !can_import_buffers(gpu))
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    if (size > gpu->max_allocation - 2 * alignment)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    size_t lead = (uintptr_t)pointer % alignment, whole = align_up(lead + size, alignment);
    /* Only the pages that the range touches are known to exist. */
    if (whole != size && alignment > (size_t)getpagesize())
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    VULKAN_TRY(vulkan_start(gpu));
    *import = (HdVulkanImport){0};
    VkResult result = import_pages(gpu, (char *)pointer - lead, whole, import);
    if (result != VK_SUCCESS)
        vulkan_end_import(gpu, import);
    import->address += lead;
    return result;
}

void vulkan_end_import(HdVulkanGpu *gpu, const HdVulkanImport *import)
{
    gpu->api.DestroyBuffer(gpu->handle, import->buffer, NULL);
    gpu->api.FreeMemory(gpu->handle, import->memory, NULL);
}
