/* The kind `vulkan` behind the interface of all devices. */
#include "runtime/device/cpu/pool.h"
#include "runtime/device/vulkan/program.h"
#include "runtime/device/vulkan/streams.h"
#include "runtime/effects.h"

HdVulkanGpu *vulkan_gpu_of(const HdDevice *device)
{
    return &vulkan_driver.gpus[device->number];
}

/* ---- Finding them ---- */

static void enter_child(void)
{
    vulkan_driver.is_forked = true;
    vulkan_unlock_programs();
}

static void open_driver(void)
{
    vulkan_driver_open();
    if (!vulkan_driver.gpu_count)
        return;
    pool_init(); /* for copies */
    pthread_atfork(vulkan_lock_programs, vulkan_unlock_programs, enter_child);
}

static int count(const char **why_not)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_driver);
    *why_not = vulkan_driver.why_not;
    return vulkan_driver.gpu_count;
}

/* Discrete GPUs are listed before integrated ones. */
static int count_best(void)
{
    const HdVulkanGpu *gpus = vulkan_driver.gpus;
    int best = 1;
    while (best < vulkan_driver.gpu_count &&
           gpus[best].properties.deviceType == gpus->properties.deviceType)
        best++;
    return best;
}

static void describe(const HdDevice *device, char *text, size_t size)
{
    const HdVulkanGpu *gpu = vulkan_gpu_of(device);
    uint32_t version = gpu->properties.apiVersion;
    snprintf(text, size, "%s%s, %zu MiB, subgroups of %u%s, Vulkan %u.%u, %s",
             gpu->properties.deviceName, gpu->is_software ? ", a software renderer" : "",
             gpu->memory_size >> 20, gpu->subgroup_size,
             gpu->target.features & SPIRV_FLOAT64 ? "" : ", no doubles",
             VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version), gpu->driver);
}

static int arch(const HdDevice *device)
{
    (void)device;
    return ARCH_VULKAN;
}

/* ---- Memory ---- */

static uint64_t allocate(HdDevice *device, size_t size, size_t alignment)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    HdVulkanAllocation allocation;
    vulkan_check(gpu, vulkan_start(gpu), "allocate memory");
    VkResult result = vulkan_allocate(gpu, VULKAN_LOCAL, size, alignment, &allocation);
    if (vulkan_is_short_of_memory(result))
        return 0;
    vulkan_check(gpu, result, "allocate memory");
    return allocation.address;
}

static void release(HdDevice *device, uint64_t address)
{
    if (!vulkan_release(vulkan_gpu_of(device), address))
        runtime_fail(runtime_current_site, "%p is freed, but is not an allocation of device %d",
                     (void *)address, device->number);
}

static void trim(HdDevice *device)
{
    vulkan_trim(vulkan_gpu_of(device));
}

static void copy(HdDevice *device, HdDirection direction, uint64_t to, uint64_t from, size_t size)
{
    static const char *const actions[] = {[COPY_TO_DEVICE] = "copy from the host",
                                          [COPY_FROM_DEVICE] = "copy to the host",
                                          [COPY_ON_DEVICE] = "copy"};
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    vulkan_check(gpu, vulkan_copy(gpu, direction, to, from, size), actions[direction]);
}

/* ---- Code ---- */

static uint64_t find_variable(HdDevice *device, HdImage *image, const char *symbol)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    uint64_t address = 0;
    vulkan_check(gpu, vulkan_find_variable(gpu, image, symbol, &address), "load the device code");
    return address;
}

static bool find_kernel(HdDevice *device, HdSite *site, HdKernel *kernel)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    HdVulkanKernel *found = NULL;
    vulkan_check(gpu, vulkan_find_kernel_of(gpu, site, &found), "load the device code");
    if (!found)
        return false;
    if (found->code->refusal)
        runtime_fail(NULL, "%s%s", found->code->refusal,
                     runtime_setting("HEDDLE_DEVICE")
                         ? ""
                         : "\nIts library was loaded after the device had been chosen; set "
                           "HEDDLE_DEVICE=cpu.");
    *kernel = (HdKernel){found, found->code->argument_count, effects_of_arguments(site), false};
    return true;
}

const HdDeviceOps vulkan_device_ops = {
    .count = count,
    .count_best = count_best,
    .find_refusal = vulkan_find_refusal,
    .describe = describe,
    .arch = arch,
    .allocate = allocate,
    .release = release,
    .trim = trim,
    .copy = copy,
    .find_variable = find_variable,
    .find_kernel = find_kernel,
    .launch = vulkan_launch,
    .find_grid_kernel = vulkan_find_grid_kernel,
    .launch_grid = vulkan_launch_grid,
    .basis = &vulkan_stream_basis,
    .streams = &scheduled_stream_ops,
    .jit = &vulkan_jit_ops,
};
