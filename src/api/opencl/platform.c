/* The platform, and its list of devices. */
#include "api/opencl/api.h"

#include <heddle/opencl_abi.h>

enum { NVIDIA_VENDOR_ID = 0x10DE };

struct _cl_platform_id opencl_platform = {&__heddle_opencl_dispatch};

static struct _cl_device_id devices[MAX_DEVICES];
static atomic_uint device_count;

/* A null one is this one, where the loader lets it through. */
static bool is_platform(cl_platform_id platform)
{
    return !platform || platform == &opencl_platform;
}

cl_int opencl_get_platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    NEED(platforms ? room > 0 : count != NULL, INVALID_VALUE);
    if (platforms)
        platforms[0] = &opencl_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int opencl_get_platform_info(cl_platform_id platform, cl_platform_info query, size_t room,
                                void *value, size_t *size)
{
    HdAnswer answer = {room, value, size};
    NEED(is_platform(platform), INVALID_PLATFORM);
    switch (query) {
    case CL_PLATFORM_PROFILE: return opencl_answer_text(answer, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return opencl_answer_text(answer, "OpenCL 1.2 heddle " HEDDLE_VERSION);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return opencl_answer_text(answer, "heddle");
    case CL_PLATFORM_EXTENSIONS:
        return opencl_answer_text(answer, "cl_khr_icd " HD_OPENCL_EXTENSIONS);
    case CL_PLATFORM_ICD_SUFFIX_KHR: return opencl_answer_text(answer, "HEDDLE");
    default: return CL_INVALID_VALUE;
    }
}

void *opencl_get_extension_function_address(const char *name)
{
    return name && !strcmp(name, "clIcdGetPlatformIDsKHR") ? opencl_get_platform_ids : NULL;
}

void *opencl_get_extension_function_address_for_platform(cl_platform_id platform, const char *name)
{
    return platform == &opencl_platform ? opencl_get_extension_function_address(name) : NULL;
}

/* The compiler keeps nothing between builds. */
cl_int opencl_unload_compiler(void)
{
    return CL_SUCCESS;
}

cl_int opencl_unload_platform_compiler(cl_platform_id platform)
{
    return platform == &opencl_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

/* ---- Devices ---- */

size_t opencl_device_attribute(cl_device_id device, enum cudaDeviceAttr attribute)
{
    int value = 0;
    device->runtime->ops->streams->attribute(device->runtime, attribute, &value);
    return value > 0 ? (size_t)value : 0;
}

static void add_device(HdDevice *runtime)
{
    cudaDeviceProp properties = {0};
    if (!runtime || device_count == MAX_DEVICES ||
        runtime->ops->streams->identify(runtime, &properties, &(int){0}) != cudaSuccess)
        return;
    cl_device_id device = &devices[device_count];
    device->dispatch = &__heddle_opencl_dispatch;
    device->runtime = runtime;
    device->type = runtime->ops->shares_host_memory ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    device->is_in_place = runtime->ops->reaches_host_memory;
    memcpy(device->name, properties.name, sizeof device->name);
    device->memory_size = properties.totalGlobalMem;
    device->traits = runtime->ops->basis
                         ? runtime->ops->basis->traits(runtime)
                         : (HdDeviceTraits){NVIDIA_VENDOR_ID, 0, device->memory_size / 2};
    device->padded_local_size =
        opencl_device_attribute(device, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    device->local_size = opencl_device_attribute(device, cudaDevAttrMaxSharedMemoryPerBlock);
    device->units = opencl_device_attribute(device, cudaDevAttrMultiProcessorCount);
    device->max_group = opencl_device_attribute(device, cudaDevAttrMaxThreadsPerBlock);
    for (int axis = 0; axis < 3; axis++) {
        device->max_items[axis] = opencl_device_attribute(device, cudaDevAttrMaxBlockDimX + axis);
        device->max_groups[axis] = opencl_device_attribute(device, cudaDevAttrMaxGridDimX + axis);
    }
    device_count++;
}

static void find_devices(void)
{
    const HdDevices *found = devices_find();
    if (found->error[0])
        runtime_error(NULL, "%s", found->error);
    for (int i = 0; i < found->count; i++)
        add_device(&found->items[i]);
    add_device(devices_open_spare_cpu());
}

bool opencl_is_device(cl_device_id device)
{
    uintptr_t offset = (uintptr_t)device - (uintptr_t)devices;
    return offset < device_count * sizeof *devices && offset % sizeof *devices == 0;
}

cl_int opencl_get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *found, cl_uint *count)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    NEED(is_platform(platform), INVALID_PLATFORM);
    NEED(type == CL_DEVICE_TYPE_ALL || (type && !(type & ~known)), INVALID_DEVICE_TYPE);
    NEED(found ? room > 0 : count != NULL, INVALID_VALUE);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);

    cl_uint matches = 0;
    for (cl_uint i = 0; i < device_count; i++) {
        if (!(type & (devices[i].type | (i ? 0 : CL_DEVICE_TYPE_DEFAULT))))
            continue;
        if (found && matches < room)
            found[matches] = &devices[i];
        matches++;
    }
    if (count)
        *count = matches;
    return matches ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int opencl_create_sub_devices(cl_device_id device, const cl_device_partition_property *how,
                                 cl_uint room, cl_device_id *parts, cl_uint *count)
{
    (void)how, (void)room, (void)parts, (void)count;
    return opencl_is_device(device) ? CL_INVALID_VALUE : CL_INVALID_DEVICE;
}

/* Only parts of devices would be counted. */
cl_int opencl_retain_device(cl_device_id device)
{
    return opencl_is_device(device) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int opencl_release_device(cl_device_id device)
{
    return opencl_retain_device(device);
}
