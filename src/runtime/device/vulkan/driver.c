/* Opens Vulkan's loader, and chooses among the devices that it lists. */
#include "runtime/device/vulkan/vulkan.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_LISTED = 64 };

HdVulkanDriver vulkan_driver;

static HdVulkanInstanceApi api;

__attribute__((format(printf, 1, 2))) static bool refuse(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(vulkan_driver.why_not, sizeof vulkan_driver.why_not, format, args);
    va_end(args);
    return false;
}

static bool may_use_software(void)
{
    const char *device = runtime_setting("HEDDLE_DEVICE");
    const char *software = runtime_setting("HEDDLE_VULKAN_SOFTWARE");
    return (device && !strcmp(device, "vulkan")) || (software && strcmp(software, "0") != 0);
}

/* The loader loads every installed driver, and Mesa's bring LLVM with them. A driver reaches a GPU
 * only through a device file, so without one that time can be saved. */
static bool has_gpu_file(void)
{
    static const char *const patterns[] = {"/dev/dri/renderD*", "/dev/nvidiactl", "/dev/dxg",
                                           "/dev/mali0", "/dev/kgsl-3d0"};
    bool has_one = false;
    for (size_t i = 0; i < COUNT_OF(patterns) && !has_one; i++) {
        glob_t found;
        if (glob(patterns[i], GLOB_NOSORT, NULL, &found) != 0)
            continue;
        for (size_t k = 0; k < found.gl_pathc; k++)
            has_one |= access(found.gl_pathv[k], R_OK | W_OK) == 0;
        globfree(&found);
    }
    return has_one;
}

static bool make_instance(VkInstance *instance)
{
    if (runtime_why_no_driver())
        return refuse("%s", runtime_why_no_driver());
    void *library = dlopen("libvulkan.so.1", RTLD_NOW);
    PFN_vkGetInstanceProcAddr find = library ? dlsym(library, "vkGetInstanceProcAddr") : NULL;
    if (!find)
        return refuse("cannot load Vulkan's loader: %s", dlerror());
    /* Any later loader accepts any version, and leaves it to each device. */
    if (!find(NULL, "vkEnumerateInstanceVersion"))
        return refuse("the loader has only Vulkan 1.0");
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "heddle",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, instance);
    if (result != VK_SUCCESS)
        return refuse("vkCreateInstance failed: %s", vulkan_result_text(result));
#define FIND_FUNCTION(name) api.name = (PFN_vk##name)find(*instance, "vk" #name);
    VULKAN_INSTANCE_FUNCTIONS(FIND_FUNCTION)
    return true;
}

/* Two drivers may offer the same GPU. */
static bool is_known(const HdVulkanGpu *gpu)
{
    for (int i = 0; i < vulkan_driver.gpu_count; i++)
        if (!memcmp(vulkan_driver.gpus[i].uuid, gpu->uuid, VK_UUID_SIZE))
            return true;
    return false;
}

static void consider(VkPhysicalDevice physical, VkPhysicalDeviceType wanted)
{
    HdVulkanGpu *gpu = &vulkan_driver.gpus[vulkan_driver.gpu_count];
    *gpu = (HdVulkanGpu){&api, physical, .number = vulkan_driver.gpu_count};
    api.GetPhysicalDeviceProperties(physical, &gpu->properties);
    if (gpu->properties.deviceType != wanted)
        return;
    const char *name = gpu->properties.deviceName;
    if (wanted == VK_PHYSICAL_DEVICE_TYPE_CPU && !may_use_software()) {
        if (!vulkan_driver.why_not[0])
            refuse("%s is a software renderer, which HEDDLE_DEVICE=vulkan would use", name);
        return;
    }
    const char *lack = vulkan_examine(gpu);
    if (lack) {
        refuse("%s lacks %s", name, lack);
    } else if (!is_known(gpu)) {
        pthread_mutex_init(&gpu->start_lock, NULL);
        gpu->memory = vulkan_memory_new();
        gpu->output = vulkan_output_new();
        vulkan_driver.gpu_count++;
    }
}

static void find_gpus(VkInstance instance)
{
    static const VkPhysicalDeviceType order[] = {
        VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER,
        VK_PHYSICAL_DEVICE_TYPE_CPU};
    VkPhysicalDevice listed[MAX_LISTED];
    uint32_t count = MAX_LISTED;
    if (api.EnumeratePhysicalDevices(instance, &count, listed) < 0 || !count) {
        refuse("no Vulkan driver finds a device");
        return;
    }
    vulkan_driver.gpus = runtime_allocate_lasting(count * sizeof *vulkan_driver.gpus);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (order[i] == VK_PHYSICAL_DEVICE_TYPE_CPU && vulkan_driver.gpu_count)
            return;
        for (uint32_t k = 0; k < count && vulkan_driver.gpu_count < (int)count; k++)
            consider(listed[k], order[i]);
    }
}

void vulkan_driver_open(void)
{
    if (!may_use_software() && !has_gpu_file()) {
        refuse("there is no GPU in /dev that this user may open; HEDDLE_DEVICE=vulkan also looks "
               "for a software renderer");
        return;
    }
    static VkInstance instance;
    if (!make_instance(&instance))
        return;
    find_gpus(instance);
    if (!vulkan_driver.gpu_count)
        api.DestroyInstance(instance, NULL);
}

static void note_exit(void)
{
    vulkan_driver.is_exiting = true;
}

void vulkan_watch_for_exit(void)
{
    atexit(note_exit);
}
