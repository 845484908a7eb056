/* The way to one device, for code that is compiled at run time. Its work is done in order.
 *
 * With NVIDIA's driver that is a stream. A device whose operations block works on the calling
 * thread instead, which saves a switch of threads and keeps a kernel's fault from stopping the
 * device. */
#pragma once

#include "ir/ir.h"
#include "runtime/profile.h"

enum { BUFFER_ALIGN = 128 }; /* of OpenCL's long16 */

typedef struct {
    HdDevice *device;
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

cudaError_t channel_open(HdChannel *channel);
void channel_close(HdChannel *channel);
/* Waits for its work, and prints what kernels have printed. */
cudaError_t channel_finish(HdChannel *channel);

cudaError_t channel_allocate(HdDevice *device, size_t size, uint64_t *address);
void channel_free(HdDevice *device, uint64_t address);

/* `region` is in bytes, rows and slices. The host's memory is in use until channel_finish. */
cudaError_t channel_copy_rows(HdChannel *, HdDirection, HdRows to, HdRows from,
                              const size_t region[3]);
cudaError_t channel_copy(HdChannel *, HdDirection, uint64_t to, uint64_t from, size_t size);
cudaError_t channel_fill(HdChannel *, uint64_t to, size_t size, const char *pattern, size_t period);

/* Finds a kernel of an image from jit_load. Unless memory is short, a failure is logged. Even then,
 * `kernel` is to be released. */
HdCompileStatus channel_load_kernel(HdDevice *device, const HdDeviceProfile *profile,
                                    HdDiags *diags, HdImage *image, const HdSymbol *symbol,
                                    HdDeviceKernel *kernel);
void channel_release_kernel(HdDeviceKernel *kernel);
/* `launch` needs no site or stream. */
cudaError_t channel_launch(HdChannel *, const HdDeviceKernel *kernel, HdStreamLaunch launch);
