/* A GPU's memory, for CUDA's runtime API. It bypasses the pool, as a program that frees expects
 * libraries and other processes to get the memory. */
#include "runtime/device/cuda/streams.h"

/* ---- Allocation ---- */

static CUresult try_allocate(HdGpu *gpu, HdMemoryKind kind, size_t size, unsigned flags,
                             void **pointer)
{
    if (kind == MEMORY_PINNED)
        return gpu->api->MemHostAlloc(pointer, size, flags);
    if (kind == MEMORY_REGISTERED)
        return GPU_RESULT(gpu, MemHostRegister, *pointer, size, flags);
    /* The simulator bounds a block tightly, but a narrow atomic works on the word around it. */
    size_t padded = size > PTRDIFF_MAX ? size : align_up(size, sizeof(int32_t));
    CUdeviceptr address = 0;
    CUresult result = kind == MEMORY_MANAGED
                          ? GPU_RESULT(gpu, MemAllocManaged, &address, padded, flags)
                          : gpu->api->MemAlloc(&address, padded);
    *pointer = (void *)address;
    return result;
}

cudaError_t cuda_allocate_kind(HdDevice *device, HdMemoryKind kind, size_t size, unsigned flags,
                               void **pointer)
{
    HdGpu *gpu = cuda_gpu_of(device);
    return cuda_error_from(gpu,
                           CUDA_WITH_ALL_ROOM(gpu, try_allocate(gpu, kind, size, flags, pointer)));
}

cudaError_t cuda_release_kind(HdDevice *device, HdMemoryKind kind, void *pointer)
{
    switch (kind) {
    case MEMORY_PINNED: return GPU_CALL(device, MemFreeHost, pointer);
    case MEMORY_REGISTERED: return GPU_CALL(device, MemHostUnregister, pointer);
    default: return GPU_CALL(device, MemFree, (uintptr_t)pointer);
    }
}

cudaError_t cuda_allocate_async(HdDevice *device, size_t size, cudaStream_t stream, void **pointer)
{
    HdGpu *gpu = cuda_gpu_of(device);
    CUdeviceptr address = 0;
    CUresult result =
        CUDA_WITH_ALL_ROOM(gpu, GPU_RESULT(gpu, MemAllocAsync, &address, size, stream));
    *pointer = (void *)address;
    return cuda_error_from(gpu, result);
}

cudaError_t cuda_release_async(HdDevice *device, void *pointer, cudaStream_t stream)
{
    return GPU_CALL(device, MemFreeAsync, (uintptr_t)pointer, stream);
}

cudaError_t cuda_keep_released(HdDevice *device, uint64_t size)
{
    CUmemoryPool pool = NULL;
    TRY(GPU_CALL(device, DeviceGetDefaultMemPool, &pool, cuda_gpu_of(device)->handle));
    return GPU_CALL(device, MemPoolSetAttribute, pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &size);
}

cudaError_t cuda_available(HdDevice *device, size_t *available, size_t *total)
{
    return GPU_CALL(device, MemGetInfo, available, total);
}

HdPlace cuda_locate(HdDevice *device, const void *pointer)
{
    const HdGpu *gpu = cuda_gpu_of(device);
    CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                    CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    unsigned type = 0, is_managed = 0;
    int ordinal = 0;
    void *values[] = {&type, &is_managed, &ordinal};
    HdPlace place = {cudaMemoryTypeUnregistered, device->number, false};
    if (GPU_RESULT(gpu, PointerGetAttributes, COUNT_OF(wanted), wanted, values,
                   (uintptr_t)pointer) != CUDA_SUCCESS ||
        !type)
        return place;
    place.type = is_managed                   ? cudaMemoryTypeManaged
                 : type == CU_MEMORYTYPE_HOST ? cudaMemoryTypeHost
                                              : cudaMemoryTypeDevice;
    for (int i = 0; i < gpu->driver->gpu_count; i++)
        if (gpu->driver->gpus[i].handle == ordinal)
            place.device = i;
    return place;
}

cudaError_t cuda_map_host(HdDevice *device, void *on_host, void **on_device)
{
    CUdeviceptr address = 0;
    TRY(GPU_CALL(device, MemHostGetDevicePointer, &address, on_host, 0));
    *on_device = (void *)address;
    return cudaSuccess;
}

/* ---- Copies and fills ---- */

static CUmemorytype driver_type(HdBox box)
{
    return box.type <= cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

static cudaError_t copy_rows(HdDevice *device, const HdBoxCopy *copy, HdOrder order)
{
    CUDA_MEMCPY3D rows = {
        .srcMemoryType = driver_type(copy->from),
        .srcHost = (const void *)copy->from.address,
        .srcDevice = copy->from.address,
        .srcPitch = copy->from.pitch,
        .srcHeight = copy->from.rows,
        .dstMemoryType = driver_type(copy->to),
        .dstHost = (void *)copy->to.address,
        .dstDevice = copy->to.address,
        .dstPitch = copy->to.pitch,
        .dstHeight = copy->to.rows,
        .WidthInBytes = copy->extent.width,
        .Height = copy->extent.height,
        .Depth = copy->extent.depth,
    };
    return order.is_async ? GPU_CALL(device, Memcpy3DAsync, &rows, order.stream)
                          : GPU_CALL(device, Memcpy3D, &rows);
}

cudaError_t cuda_copy_box(HdDevice *device, const HdBoxCopy *copy, HdOrder order)
{
    uint64_t to = copy->to.address, from = copy->from.address;
    size_t size = box_size(copy->extent);
    HdGpuSpan *span = cuda_trace_begin(device, order.stream, box_trace_kind(copy), NULL, size);
    cudaError_t error = size != copy->extent.width ? copy_rows(device, copy, order)
                        : order.is_async
                            ? GPU_CALL(device, MemcpyAsync, to, from, size, order.stream)
                            : GPU_CALL(device, Memcpy, to, from, size);
    cuda_trace_end(span, !error, !order.is_async);
    if (!error && !order.is_async && copy->direction == COPY_FROM_DEVICE)
        return cuda_error_from(cuda_gpu_of(device), cuda_output_make_room(cuda_gpu_of(device)));
    return error;
}

cudaError_t cuda_fill(HdDevice *device, HdBox to, size_t width, size_t height, uint8_t value,
                      HdOrder order)
{
    TRY(height == 1 ? GPU_CALL(device, MemsetD8Async, to.address, value, width, order.stream)
                    : GPU_CALL(device, MemsetD2D8Async, to.address, to.pitch, value, width, height,
                               order.stream));
    /* Only memory that the host can see makes cudaMemset wait. */
    if (order.is_async || to.type == cudaMemoryTypeDevice)
        return cudaSuccess;
    return GPU_CALL(device, StreamSynchronize, order.stream);
}

/* ---- Managed memory ---- */

static CUdevice handle_of(const HdDevice *where)
{
    return where ? cuda_gpu_of(where)->handle : CU_DEVICE_CPU;
}

cudaError_t cuda_prefetch(HdDevice *device, const void *pointer, size_t size, HdDevice *where,
                          cudaStream_t stream)
{
    return GPU_CALL(device, MemPrefetchAsync, (uintptr_t)pointer, size, handle_of(where), stream);
}

cudaError_t cuda_advise(HdDevice *device, const void *pointer, size_t size,
                        enum cudaMemoryAdvise advice, HdDevice *where)
{
    return GPU_CALL(device, MemAdvise, (uintptr_t)pointer, size, advice, handle_of(where));
}

cudaError_t cuda_attach(HdDevice *device, void *pointer, size_t size, unsigned flags,
                        cudaStream_t stream)
{
    return GPU_CALL(device, StreamAttachMemAsync, stream, (uintptr_t)pointer, size, flags);
}
