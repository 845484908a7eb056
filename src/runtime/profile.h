/* What a device says about itself, gathered once for the interfaces that compile at run time. */
#pragma once

#include "compile/opencl.h"
#include "runtime/device/streams/basis.h"

typedef struct {
    char name[256];
    HdDeviceTraits traits;
    uint64_t memory_size, local_size;
    uint64_t padded_local_size; /* what a launch may take, with the gaps between its arguments */
    size_t units, max_group, max_items[3], max_groups[3];
} HdDeviceProfile;

cudaError_t profile_read(HdDevice *device, HdDeviceProfile *profile);
/* 0 if the device does not say. */
size_t profile_attribute(HdDevice *device, enum cudaDeviceAttr attribute);

/* Appends those of OpenCL's extensions that it has and some devices lack, each after a space. */
void profile_append_extensions(const HdDeviceProfile *profile, char *text);
/* Makes OpenCL C suit the device. The profile must last until it is compiled. */
void profile_configure_opencl(HdDeviceProfile *profile, HdOpenclOptions *options);
