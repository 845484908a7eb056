/* The way to one device, for one thread at a time. Its work is done in order.
 *
 * With NVIDIA's driver that is a stream. A device whose operations block works on the calling
 * thread instead, which saves a switch of threads and keeps a kernel's fault from stopping the
 * device. */
#pragma once

#include "api/opencl/api.h"

typedef struct {
    cl_device_id device;
    cudaStream_t stream; /* the device's own, until the channel is opened */
} HdChannel;

/* A kernel as loaded on a device. */
typedef struct {
    HdSite site;
    HdGridKernel grid;
    HdStreamKernel *in_stream; /* from malloc; or else the other */
    size_t max_group, private_size, shared_size;
} HdDeviceKernel;

/* One end of a copy. */
typedef struct {
    uint64_t address;
    size_t row_pitch, slice_pitch;
} HdRows;

cl_int channel_open(HdChannel *channel);
void channel_close(HdChannel *channel);
/* Waits for its work, and prints what kernels have printed. */
cl_int channel_finish(HdChannel *channel);

cl_int channel_allocate(cl_device_id device, size_t size, uint64_t *address);
void channel_free(cl_device_id device, uint64_t address);

/* `region` is in bytes, rows and slices. The host's memory is in use until channel_finish. */
cl_int channel_copy_rows(HdChannel *, HdDirection, HdRows to, HdRows from, const size_t region[3]);
cl_int channel_copy(HdChannel *, HdDirection, uint64_t to, uint64_t from, size_t size);
cl_int channel_fill(HdChannel *, uint64_t to, size_t size, const char *pattern, size_t period);

/* Given its site. False if the device cannot load it. */
bool channel_find_kernel(cl_device_id device, HdDeviceKernel *kernel);
/* `launch` needs no site or stream. */
cl_int channel_launch(HdChannel *, const HdDeviceKernel *kernel, HdStreamLaunch launch);
