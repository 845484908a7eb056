#include "runtime/profile.h"

enum { NVIDIA_VENDOR_ID = 0x10DE };

size_t profile_attribute(HdDevice *device, enum cudaDeviceAttr attribute)
{
    int value = 0;
    device->ops->streams->attribute(device, attribute, &value);
    return value > 0 ? (size_t)value : 0;
}

cudaError_t profile_read(HdDevice *device, HdDeviceProfile *profile)
{
    cudaDeviceProp properties = {0};
    TRY(device->ops->streams->identify(device, &properties, &(int){0}));
    memcpy(profile->name, properties.name, sizeof profile->name);
    profile->memory_size = properties.totalGlobalMem;
    profile->traits = device->ops->basis
                          ? device->ops->basis->traits(device)
                          : (HdDeviceTraits){NVIDIA_VENDOR_ID, 0, profile->memory_size / 2};
    profile->padded_local_size = profile_attribute(device, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    profile->local_size = profile_attribute(device, cudaDevAttrMaxSharedMemoryPerBlock);
    profile->units = profile_attribute(device, cudaDevAttrMultiProcessorCount);
    profile->max_group = profile_attribute(device, cudaDevAttrMaxThreadsPerBlock);
    for (int axis = 0; axis < 3; axis++) {
        profile->max_items[axis] = profile_attribute(device, cudaDevAttrMaxBlockDimX + axis);
        profile->max_groups[axis] = profile_attribute(device, cudaDevAttrMaxGridDimX + axis);
    }
    return cudaSuccess;
}

/* ---- OpenCL C ---- */

static const struct {
    const char *name;
    HdLack unless;
} optional_extensions[] = {
    {"cl_khr_fp64", LACKS_FLOAT64},
    {"cl_khr_int64_base_atomics", LACKS_INT64_ATOMICS},
    {"cl_khr_int64_extended_atomics", LACKS_INT64_ATOMICS},
};

void profile_append_extensions(const HdDeviceProfile *profile, char *text)
{
    char *end = text + strlen(text);
    for (size_t i = 0; i < COUNT_OF(optional_extensions); i++)
        if (!(profile->traits.lacks & optional_extensions[i].unless))
            end = stpcpy(stpcpy(end, " "), optional_extensions[i].name);
}

static bool lacks_extension(void *context, const char *name)
{
    const HdDeviceProfile *profile = context;
    for (size_t i = 0; i < COUNT_OF(optional_extensions); i++)
        if (!strcmp(optional_extensions[i].name, name))
            return profile->traits.lacks & optional_extensions[i].unless;
    return false;
}

void profile_configure_opencl(HdDeviceProfile *profile, HdOpenclOptions *options)
{
    options->lacks_extension = lacks_extension;
    options->device = profile;
    /* Else a constant without a suffix would make a kernel need doubles. */
    options->has_single_constants |= (profile->traits.lacks & LACKS_FLOAT64) != 0;
}
