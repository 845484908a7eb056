/* The functions of Vulkan that the device calls. All are looked up at run time. */
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define VULKAN_INSTANCE_FUNCTIONS(X) \
    X(CreateDevice) \
    X(DestroyInstance) \
    X(EnumerateDeviceExtensionProperties) \
    X(EnumeratePhysicalDevices) \
    X(GetDeviceProcAddr) \
    X(GetPhysicalDeviceExternalBufferProperties) \
    X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties)

#define VULKAN_DEVICE_FUNCTIONS(X) \
    X(AllocateCommandBuffers) \
    X(AllocateMemory) \
    X(BeginCommandBuffer) \
    X(BindBufferMemory) \
    X(CmdBindPipeline) \
    X(CmdCopyBuffer) \
    X(CmdDispatch) \
    X(CmdFillBuffer) \
    X(CmdPipelineBarrier) \
    X(CmdPushConstants) \
    X(CmdUpdateBuffer) \
    X(CreateBuffer) \
    X(CreateCommandPool) \
    X(CreateComputePipelines) \
    X(CreateFence) \
    X(CreatePipelineCache) \
    X(CreatePipelineLayout) \
    X(CreateShaderModule) \
    X(DestroyBuffer) \
    X(DestroyCommandPool) \
    X(DestroyFence) \
    X(DestroyPipeline) \
    X(DestroyPipelineCache) \
    X(DestroyShaderModule) \
    X(EndCommandBuffer) \
    X(FreeMemory) \
    X(GetBufferDeviceAddress) \
    X(GetBufferMemoryRequirements) \
    X(GetDeviceQueue) \
    X(GetFenceStatus) \
    X(GetPipelineCacheData) \
    X(MapMemory) \
    X(QueueSubmit) \
    X(ResetCommandPool) \
    X(ResetFences) \
    X(WaitForFences)

#define VULKAN_FUNCTION_MEMBER(name) PFN_vk##name name;

typedef struct {
    VULKAN_INSTANCE_FUNCTIONS(VULKAN_FUNCTION_MEMBER)
} HdVulkanInstanceApi;

typedef struct {
    VULKAN_DEVICE_FUNCTIONS(VULKAN_FUNCTION_MEMBER)
} HdVulkanApi;
