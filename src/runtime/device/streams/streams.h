/* The parts of scheduled_stream_ops. */
#pragma once

#include "runtime/device/streams/basis.h"
#include "runtime/device/streams/schedule.h"

static inline const HdSeparateMemoryOps *separate_memory_of(const HdDevice *device)
{
    return device->ops->basis->separate;
}

/* ---- streams.c ---- */

/* Takes the lock, and a block from malloc. */
cudaError_t streams_submit(const HdDevice *, HdWork *work, HdOrder order);
cudaError_t streams_synchronize(HdDevice *);

/* ---- exit.c ---- */

/* Before work is submitted to a device that has a driver. */
void streams_settle_at_exit(void);

/* ---- attributes.c ---- */

cudaError_t streams_identify(HdDevice *, cudaDeviceProp *, int *driver_version);
cudaError_t streams_attribute(HdDevice *, enum cudaDeviceAttr, int *value);
cudaError_t streams_get_limit(HdDevice *, enum cudaLimit, size_t *value);
cudaError_t streams_set_limit(HdDevice *, enum cudaLimit, size_t value);
void streams_reset_limits(void);

/* ---- allocations.c ---- */

cudaError_t streams_allocate(HdDevice *, HdMemoryKind, size_t size, unsigned flags, void **);
cudaError_t streams_release(HdDevice *, HdMemoryKind, void *);
cudaError_t streams_allocate_async(HdDevice *, size_t size, cudaStream_t, void **);
cudaError_t streams_release_async(HdDevice *, void *, cudaStream_t);
cudaError_t streams_available(HdDevice *, size_t *available, size_t *total);
HdPlace streams_locate(HdDevice *, const void *);
cudaError_t streams_map_host(HdDevice *, void *on_host, void **on_device);
cudaError_t streams_find_variable(HdDevice *, HdImage *, const char *symbol, size_t size,
                                  bool is_managed, uint64_t *address);
/* Whether the box ends in the allocation that it begins in, if it begins in one. */
bool streams_is_in_bounds(const HdDevice *, HdBox, struct cudaExtent);
/* Whether it is in pinned or registered memory that kernels do not reach at that address. */
bool streams_is_only_for_host(const HdDevice *, uint64_t address);
/* Frees all memory, and gives the variables their first values. */
void streams_reset_memory(HdDevice *);

/* ---- work.c ---- */

cudaError_t streams_copy(HdDevice *, const HdBoxCopy *, HdOrder);
cudaError_t streams_fill(HdDevice *, HdBox, size_t width, size_t height, uint8_t value, HdOrder);
cudaError_t streams_call_host(HdDevice *, cudaStream_t, cudaStreamCallback_t, void *data);

/* ---- kernels.c ---- */

cudaError_t streams_find_kernel(HdDevice *, HdSite *, HdStreamKernel **);
cudaError_t streams_get_kernel_attribute(HdDevice *, HdStreamKernel *, HdKernelAttribute, int *);
cudaError_t streams_set_kernel_attribute(HdDevice *, HdStreamKernel *, HdKernelAttribute, int);
cudaError_t streams_occupancy(HdDevice *, HdStreamKernel *, int threads, size_t shared_size, int *);
cudaError_t streams_launch(HdDevice *, HdStreamKernel *, const HdStreamLaunch *);
void streams_flush_output(HdDevice *);
