/* Makes a GPU's logical device at its first use, since that takes time and memory. */
#include "runtime/device/vulkan/features.h"
#include "runtime/device/vulkan/queue.h"

enum { MAX_EXTENSIONS = 4 };

const char *vulkan_result_text(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "the driver is out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
    case VK_ERROR_DEVICE_LOST:
        return "the device is lost (VK_ERROR_DEVICE_LOST); a kernel has used a bad address, or "
               "has run for longer than the driver allows";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no Vulkan driver is installed";
    case VK_ERROR_INITIALIZATION_FAILED:
        return "the driver has failed (VK_ERROR_INITIALIZATION_FAILED)";
    case VK_ERROR_LAYER_NOT_PRESENT: return "a layer that the environment asks for is missing";
    case VK_ERROR_MEMORY_MAP_FAILED: return "the driver cannot map memory";
    case VK_ERROR_TOO_MANY_OBJECTS: return "the driver has too many objects";
    case VULKAN_BAD_ADDRESS: return "the range is not within one allocation of the device";
    case VULKAN_FORKED:
        return "Vulkan does not work in a process that was forked after it had started; fork "
               "before the first use of a device, or set HEDDLE_DEVICE=cpu";
    case VULKAN_EXITING:
        return "the driver's compiler has shut down before this exit handler; call atexit after "
               "the first kernel has run";
    default: {
        static _Thread_local char text[48];
        snprintf(text, sizeof text, "the driver reports VkResult %d", result);
        return text;
    }
    }
}

#define FAILURE_FORMAT "cannot %s on device %d (%s): %s"

void vulkan_report(const HdVulkanGpu *gpu, const HdSite *site, VkResult result, const char *action)
{
    runtime_error(site, FAILURE_FORMAT, action, gpu->number, gpu->properties.deviceName,
                  vulkan_result_text(result));
}

void vulkan_check(const HdVulkanGpu *gpu, VkResult result, const char *action)
{
    if (result != VK_SUCCESS)
        runtime_fail(runtime_current_site, FAILURE_FORMAT, action, gpu->number,
                     gpu->properties.deviceName, vulkan_result_text(result));
}

/* No more than the target claims, so that validation holds the compiler to that. Returns the number
 * of extensions. */
static uint32_t choose_features(const HdVulkanGpu *gpu, HdVulkanFeatures *wanted,
                                const char *extensions[MAX_EXTENSIONS])
{
    uint32_t has = gpu->target.features, count = 0;
    vulkan_features_init(wanted);
    wanted->core.features.shaderInt64 = wanted->v12.bufferDeviceAddress = VK_TRUE;
    wanted->v12.vulkanMemoryModel = VK_TRUE;
    wanted->core.features.shaderFloat64 = !!(has & SPIRV_FLOAT64);
    wanted->v11.storageBuffer16BitAccess = !!(has & SPIRV_BUFFER_16BIT);
    wanted->v12.storageBuffer8BitAccess = !!(has & SPIRV_BUFFER_8BIT);
    wanted->v12.shaderBufferInt64Atomics = !!(has & SPIRV_BUFFER_INT64_ATOMICS);
    wanted->v12.shaderSharedInt64Atomics = !!(has & SPIRV_SHARED_INT64_ATOMICS);
    wanted->v12.shaderSubgroupExtendedTypes = !!(has & SPIRV_SUBGROUP_ARITHMETIC);
    if (has & (SPIRV_FLOAT32_ATOMIC_ADD | SPIRV_FLOAT64_ATOMIC_ADD)) {
        extensions[count++] = VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME;
        vulkan_chain_atomic_float(wanted);
        wanted->atomic_float.shaderBufferFloat32AtomicAdd = !!(has & SPIRV_FLOAT32_ATOMIC_ADD);
        wanted->atomic_float.shaderBufferFloat64AtomicAdd = !!(has & SPIRV_FLOAT64_ATOMIC_ADD);
    }
    if (has & SPIRV_CLOCK) {
        extensions[count++] = VK_KHR_SHADER_CLOCK_EXTENSION_NAME;
        vulkan_chain_clock(wanted);
        wanted->clock.shaderSubgroupClock = VK_TRUE;
    }
    if (has & SPIRV_WARPS) {
        extensions[count++] = VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME;
        vulkan_chain_size_control(wanted);
        wanted->size_control.subgroupSizeControl = gpu->can_require_subgroup_size;
        wanted->size_control.computeFullSubgroups = VK_TRUE;
    }
    if (gpu->import_alignment)
        extensions[count++] = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
    return count;
}

static VkResult make_device(HdVulkanGpu *gpu)
{
    static const float priorities[QUEUE_ROLES] = {0.5f, 0.5f, 0.5f};
    HdQueuePlan plan = vulkan_plan_queues(gpu);
    VkDeviceQueueCreateInfo queues[COUNT_OF(plan.families)];
    for (uint32_t i = 0; i < plan.family_count; i++) {
        gpu->families[i] = plan.families[i];
        queues[i] = (VkDeviceQueueCreateInfo){
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = plan.families[i],
            .queueCount = plan.queue_counts[i], .pQueuePriorities = priorities};
    }
    gpu->family_count = plan.family_count;
    HdVulkanFeatures features;
    const char *extensions[MAX_EXTENSIONS];
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features.core,
                               .queueCreateInfoCount = plan.family_count,
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = choose_features(gpu, &features, extensions),
                               .ppEnabledExtensionNames = extensions};
    VkDevice handle;
    VULKAN_TRY(gpu->instance_api->CreateDevice(gpu->physical, &info, NULL, &handle));
    gpu->handle = handle;
#define FIND_FUNCTION(name) \
    gpu->api.name = (PFN_vk##name)gpu->instance_api->GetDeviceProcAddr(handle, "vk" #name);
    VULKAN_DEVICE_FUNCTIONS(FIND_FUNCTION)
    gpu->queues = vulkan_queues_new(gpu, &plan);
    vulkan_watch_for_exit();
    return VK_SUCCESS;
}

static VkResult start(HdVulkanGpu *gpu)
{
    if (!gpu->handle)
        VULKAN_TRY(make_device(gpu));
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, gpu->target.push_constant_size};
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
    VULKAN_TRY(gpu->api.CreatePipelineLayout(gpu->handle, &info, NULL, &gpu->layout));
    gpu->is_started = true;
    return VK_SUCCESS;
}

VkResult vulkan_start(HdVulkanGpu *gpu)
{
    if (vulkan_driver.is_forked)
        return VULKAN_FORKED;
    if (gpu->is_started)
        return gpu->is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
    pthread_mutex_lock(&gpu->start_lock);
    VkResult result = gpu->is_started ? VK_SUCCESS : start(gpu);
    pthread_mutex_unlock(&gpu->start_lock);
    return result;
}
