/* Stands in for Vulkan's loader, and makes lavapipe map memory somewhere else than its device
 * address, as a GPU's driver does. It also refuses to import memory. LOADER is the real one. */
#define _GNU_SOURCE
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

static PFN_vkGetDeviceProcAddr find_for_device;

/* The device maps each block right after allocating it. */
static _Thread_local void *second_view;

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *asked,
                         const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory)
{
    for (const VkBaseInStructure *next = asked->pNext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT)
            return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    size_t size = asked->allocationSize;
    int file = memfd_create("block", 0);
    if (file < 0 || ftruncate(file, (off_t)size) != 0)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkImportMemoryHostPointerInfoEXT import = {
        VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, asked->pNext,
        VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT,
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)};
    second_view = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    VkMemoryAllocateInfo info = *asked;
    info.pNext = &import;
    return ((PFN_vkAllocateMemory)find_for_device(device, "vkAllocateMemory"))(device, &info,
                                                                               callbacks, memory);
}

static VkResult map(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void **pointer)
{
    *pointer = (char *)second_view + offset;
    return VK_SUCCESS;
}

static PFN_vkVoidFunction find_with_changes(VkDevice device, const char *name)
{
    return !strcmp(name, "vkAllocateMemory") ? (PFN_vkVoidFunction)allocate
           : !strcmp(name, "vkMapMemory")    ? (PFN_vkVoidFunction)map
                                             : find_for_device(device, name);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
    PFN_vkGetInstanceProcAddr find = dlsym(dlopen(LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    if (strcmp(name, "vkGetDeviceProcAddr") != 0)
        return find(instance, name);
    find_for_device = (PFN_vkGetDeviceProcAddr)find(instance, name);
    return (PFN_vkVoidFunction)find_with_changes;
}
