/* The platform, and its list of devices. */
#include "api/opencl/api.h"

#include <heddle/cuda/cuda_runtime_api.h>
#include <heddle/opencl_abi.h>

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

cl_int opencl_status_of(cl_device_id device, cudaError_t error)
{
    if (error == cudaSuccess)
        return CL_SUCCESS;
    if (error == cudaErrorMemoryAllocation)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    /* OpenCL has no code that says more. A fault is repeated by every later call. Other devices
     * than NVIDIA's have said what happened. */
    static _Atomic cudaError_t reported;
    if (!device->runtime->ops->basis && error != cudaErrorCudartUnloading &&
        atomic_exchange(&reported, error) != error)
        runtime_error(runtime_current_site, "the GPU reports: %s", cudaGetErrorString(error));
    return CL_OUT_OF_RESOURCES;
}

static void add_device(HdDevice *runtime)
{
    cl_device_id device = &devices[device_count];
    if (!runtime || device_count == MAX_DEVICES ||
        profile_read(runtime, &device->profile) != cudaSuccess)
        return;
    device->dispatch = &__heddle_opencl_dispatch;
    device->runtime = runtime;
    device->type = runtime->ops->shares_host_memory ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    device->is_in_place = runtime->ops->reaches_host_memory;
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
