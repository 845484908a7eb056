/* A GPU's context, streams, events and kernels, for CUDA's runtime API.
 *
 * As with NVIDIA's runtime, the primary context stays current after a call, so that a library such
 * as cuBLAS works on the device that the program has chosen. */
#include "runtime/device/cuda/streams.h"

#include <stdlib.h>
#include <string.h>

cudaError_t cuda_error_from(HdGpu *gpu, CUresult result)
{
    /* A failed assertion leaves its message and traps, which the driver reports in several ways. */
    if (error_is_fault((cudaError_t)result) && cuda_output_explain_fault(gpu))
        return cudaErrorAssert;
    return (cudaError_t)result;
}

/* ---- Tracing ---- */

struct HdGpuSpan {
    HdDevice *device;
    cudaStream_t stream;
    HdTraceKind kind;
    HdSite site;
    size_t bytes;
    HdTraceSpan span;
    bool has_work;
    char file[]; /* the site's, whose library may be gone before the work is done */
};

static void open_span(CUstream stream, CUresult result, void *data)
{
    (void)stream, (void)result;
    HdGpuSpan *span = data;
    span->span = trace_begin(span->device, span->kind);
}

static void close_span(CUstream stream, CUresult result, void *data)
{
    (void)stream, (void)result;
    HdGpuSpan *span = data;
    if (span->has_work)
        trace_end(&span->span, span->site.__file ? &span->site : NULL, span->bytes);
    free(span);
}

HdGpuSpan *cuda_trace_begin(HdDevice *device, cudaStream_t stream, HdTraceKind kind,
                            const HdSite *site, size_t bytes)
{
    if (!trace_is_on)
        return NULL;
    size_t length = site ? strlen(site->__file) : 0;
    HdGpuSpan *span = runtime_allocate(sizeof *span + length + 1);
    *span = (HdGpuSpan){device, stream, kind, .bytes = bytes};
    if (site) {
        span->site.__file = memcpy(span->file, site->__file, length + 1);
        span->site.__line = site->__line;
    }
    if (GPU_CALL(device, StreamAddCallback, stream, open_span, span, 0) == cudaSuccess)
        return span;
    free(span);
    return NULL;
}

void cuda_trace_end(HdGpuSpan *span, bool has_work, bool waits)
{
    if (!span)
        return;
    HdDevice *device = span->device;
    cudaStream_t stream = span->stream;
    span->has_work = has_work;
    /* After a fault this fails, and the span is left to the first call, which may be yet to come.
     */
    if (GPU_CALL(device, StreamAddCallback, stream, close_span, span, 0) == cudaSuccess && waits)
        GPU_CALL(device, StreamSynchronize, stream);
}

/* ---- The device ---- */

static cudaError_t identify(HdDevice *device, cudaDeviceProp *properties, int *driver_version)
{
    const HdGpu *gpu = cuda_gpu_of(device);
    memcpy(properties->name, gpu->name, sizeof gpu->name);
    properties->totalGlobalMem = gpu->memory_size;
    *driver_version = gpu->driver->version;
    return gpu->api->DeviceGetUuid ? GPU_CALL(device, DeviceGetUuid, &properties->uuid, gpu->handle)
                                   : cudaSuccess;
}

static cudaError_t attribute(HdDevice *device, enum cudaDeviceAttr which, int *value)
{
    return GPU_CALL(device, DeviceGetAttribute, value, which, cuda_gpu_of(device)->handle);
}

static cudaError_t enter(HdDevice *device)
{
    CUcontext context, current = NULL;
    TRY((cudaError_t)cuda_retain_context(cuda_gpu_of(device), &context));
    TRY(GPU_CALL(device, CtxGetCurrent, &current));
    return current == context ? cudaSuccess : GPU_CALL(device, CtxSetCurrent, context);
}

static cudaError_t after_waiting(HdDevice *device, cudaError_t error)
{
    HdGpu *gpu = cuda_gpu_of(device);
    return error ? error : cuda_error_from(gpu, cuda_output_make_room(gpu));
}

static cudaError_t synchronize(HdDevice *device)
{
    return after_waiting(device, GPU_CALL(device, CtxSynchronize, ));
}

static void flush_output(HdDevice *device)
{
    cuda_output_flush(cuda_gpu_of(device));
}

static cudaError_t reset(HdDevice *device)
{
    HdGpu *gpu = cuda_gpu_of(device);
    if (!gpu->context)
        return cudaSuccess;
    cudaError_t fault = enter(device);
    fault = fault ? fault : synchronize(device);
    if (gpu->must_keep_context)
        return fault;
    cuda_output_forget(gpu);
    TRY(GPU_CALL(device, DevicePrimaryCtxReset, gpu->handle));
    cuda_forget_context(gpu);
    return GPU_CALL(device, DevicePrimaryCtxRelease, gpu->handle);
}

static cudaError_t set_flags(HdDevice *device, unsigned flags)
{
    return GPU_CALL(device, DevicePrimaryCtxSetFlags, cuda_gpu_of(device)->handle,
                    flags & ~cudaDeviceMapHost);
}

static cudaError_t get_limit(HdDevice *device, enum cudaLimit limit, size_t *value)
{
    return GPU_CALL(device, CtxGetLimit, value, limit);
}

static cudaError_t set_limit(HdDevice *device, enum cudaLimit limit, size_t value)
{
    return GPU_CALL(device, CtxSetLimit, limit, value);
}

static cudaError_t can_reach(HdDevice *device, HdDevice *peer, int *can)
{
    return GPU_CALL(device, DeviceCanAccessPeer, can, cuda_gpu_of(device)->handle,
                    cuda_gpu_of(peer)->handle);
}

static cudaError_t set_reach(HdDevice *device, HdDevice *peer, bool is_enabled)
{
    CUcontext context;
    TRY((cudaError_t)cuda_retain_context(cuda_gpu_of(peer), &context));
    return is_enabled ? GPU_CALL(device, CtxEnablePeerAccess, context, 0)
                      : GPU_CALL(device, CtxDisablePeerAccess, context);
}

/* ---- Streams and events ---- */

static cudaError_t priority_range(HdDevice *device, int *least, int *greatest)
{
    return GPU_CALL(device, CtxGetStreamPriorityRange, least, greatest);
}

static cudaError_t create_stream(HdDevice *device, unsigned flags, int priority,
                                 cudaStream_t *stream)
{
    return GPU_CALL(device, StreamCreateWithPriority, stream, flags, priority);
}

static cudaError_t destroy_stream(HdDevice *device, cudaStream_t stream)
{
    return GPU_CALL(device, StreamDestroy, stream);
}

static cudaError_t describe_stream(HdDevice *device, cudaStream_t stream, unsigned *flags,
                                   int *priority)
{
    TRY(GPU_CALL(device, StreamGetFlags, stream, flags));
    return GPU_CALL(device, StreamGetPriority, stream, priority);
}

static cudaError_t await_stream(HdDevice *device, cudaStream_t stream, bool only_asks)
{
    return only_asks ? GPU_CALL(device, StreamQuery, stream)
                     : after_waiting(device, GPU_CALL(device, StreamSynchronize, stream));
}

static cudaError_t follow_event(HdDevice *device, cudaStream_t stream, cudaEvent_t event)
{
    return GPU_CALL(device, StreamWaitEvent, stream, event, 0);
}

static cudaError_t call_host(HdDevice *device, cudaStream_t stream, cudaStreamCallback_t function,
                             void *data)
{
    return GPU_CALL(device, StreamAddCallback, stream, function, data, 0);
}

static cudaError_t explain_status(HdDevice *device, cudaError_t status)
{
    return cuda_error_from(cuda_gpu_of(device), status);
}

static cudaError_t create_event(HdDevice *device, unsigned flags, cudaEvent_t *event)
{
    return GPU_CALL(device, EventCreate, event, flags);
}

static cudaError_t destroy_event(HdDevice *device, cudaEvent_t event)
{
    return GPU_CALL(device, EventDestroy, event);
}

static cudaError_t record_event(HdDevice *device, cudaEvent_t event, cudaStream_t stream)
{
    return GPU_CALL(device, EventRecord, event, stream);
}

static cudaError_t await_event(HdDevice *device, cudaEvent_t event, bool only_asks)
{
    return only_asks ? GPU_CALL(device, EventQuery, event)
                     : after_waiting(device, GPU_CALL(device, EventSynchronize, event));
}

static cudaError_t elapsed(HdDevice *device, cudaEvent_t start, cudaEvent_t end,
                           float *milliseconds)
{
    return GPU_CALL(device, EventElapsedTime, milliseconds, start, end);
}

/* ---- Code ---- */

struct HdStreamKernel {
    CUfunction function;
    HdCudaOutput *output;
};

static cudaError_t find_variable(HdDevice *device, HdImage *image, const char *symbol, size_t size,
                                 bool is_managed, uint64_t *address)
{
    (void)size;
    HdGpu *gpu = cuda_gpu_of(device);
    if (is_managed)
        gpu->must_keep_context = true;
    return cuda_error_from(gpu, cuda_try_find_variable(gpu, image, symbol, address));
}

static cudaError_t find_kernel(HdDevice *device, HdSite *site, HdStreamKernel **found)
{
    HdGpu *gpu = cuda_gpu_of(device);
    const HdCudaKernel *kernel;
    TRY(cuda_error_from(gpu, cuda_try_find_kernel(gpu, site, &kernel)));
    REQUIRE(kernel, InvalidDeviceFunction);
    if (kernel->ptx->refusal) {
        runtime_error(runtime_current_site, "%s", kernel->ptx->refusal);
        return cudaErrorNoKernelImageForDevice;
    }
    REQUIRE(*found = malloc(sizeof **found), MemoryAllocation);
    **found = (HdStreamKernel){kernel->function, kernel->output};
    return cudaSuccess;
}

static cudaError_t get_kernel_attribute(HdDevice *device, HdStreamKernel *kernel,
                                        HdKernelAttribute which, int *value)
{
    return GPU_CALL(device, FuncGetAttribute, value, which, kernel->function);
}

static cudaError_t set_kernel_attribute(HdDevice *device, HdStreamKernel *kernel,
                                        HdKernelAttribute which, int value)
{
    return GPU_CALL(device, FuncSetAttribute, kernel->function, which, value);
}

static cudaError_t occupancy(HdDevice *device, HdStreamKernel *kernel, int threads,
                             size_t shared_size, int *blocks)
{
    return GPU_CALL(device, OccupancyMaxActiveBlocksPerMultiprocessor, blocks, kernel->function,
                    threads, shared_size);
}

static CUresult try_launch(HdGpu *gpu, CUfunction function, const HdStreamLaunch *launch)
{
    dim3 grid = launch->grid, block = launch->block;
    if (launch->is_cooperative)
        return GPU_RESULT(gpu, LaunchCooperativeKernel, function, grid.x, grid.y, grid.z, block.x,
                          block.y, block.z, launch->shared_size, launch->stream, launch->arguments);
    return gpu->api->LaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                  launch->shared_size, launch->stream, launch->arguments, NULL);
}

static cudaError_t launch(HdDevice *device, HdStreamKernel *kernel, const HdStreamLaunch *what)
{
    HdGpu *gpu = cuda_gpu_of(device);
    HdGpuSpan *span = cuda_trace_begin(device, what->stream, TRACE_KERNEL, what->site, 0);
    if (kernel->output)
        cuda_output_begin(kernel->output);
    CUresult result = CUDA_WITH_ALL_ROOM(gpu, try_launch(gpu, kernel->function, what));
    if (kernel->output)
        cuda_output_end_launch(kernel->output);
    cuda_trace_end(span, result == CUDA_SUCCESS, false);
    return cuda_error_from(gpu, result);
}

const HdStreamOps cuda_stream_ops = {
    .identify = identify,
    .attribute = attribute,
    .reset = reset,
    .enter = enter,
    .synchronize = synchronize,
    .flush_output = flush_output,
    .set_flags = set_flags,
    .get_limit = get_limit,
    .set_limit = set_limit,
    .can_reach = can_reach,
    .set_reach = set_reach,
    .allocate = cuda_allocate_kind,
    .release = cuda_release_kind,
    .allocate_async = cuda_allocate_async,
    .release_async = cuda_release_async,
    .keep_released = cuda_keep_released,
    .available = cuda_available,
    .locate = cuda_locate,
    .map_host = cuda_map_host,
    .copy = cuda_copy_box,
    .fill = cuda_fill,
    .prefetch = cuda_prefetch,
    .advise = cuda_advise,
    .attach = cuda_attach,
    .priority_range = priority_range,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .describe_stream = describe_stream,
    .await_stream = await_stream,
    .follow_event = follow_event,
    .call_host = call_host,
    .explain_status = explain_status,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .record_event = record_event,
    .await_event = await_event,
    .elapsed = elapsed,
    .find_variable = find_variable,
    .find_kernel = find_kernel,
    .get_kernel_attribute = get_kernel_attribute,
    .set_kernel_attribute = set_kernel_attribute,
    .occupancy = occupancy,
    .launch = launch,
};
