/* Allocating memory of each kind, and asking about it. */
#include "api/cuda/api.h"

enum { PITCH_ALIGNMENT = 512, ALL_HOST_ALLOC_FLAGS = 7, ALL_HOST_REGISTER_FLAGS = 15 };

/* ---- Allocating and releasing ---- */

static cudaError_t allocate(HdMemoryKind kind, void **pointer, size_t size, unsigned flags)
{
    API_ENTER();
    API_REQUIRE(pointer, InvalidValue);
    *pointer = NULL;
    return size ? API_DO(allocate, kind, size, flags, pointer) : cudaSuccess;
}

static cudaError_t release(HdMemoryKind kind, void *pointer)
{
    API_ENTER();
    if (!pointer)
        return cudaSuccess;
    HdTraceSpan wait = trace_begin_wait(call.device, TRACE_KERNEL);
    return api_finish_wait(&call, &wait, call.ops->release(call.device, kind, pointer));
}

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    return allocate(MEMORY_DEVICE, pointer, size, 0);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    HdCall call = {0};
    API_REQUIRE(pitch, InvalidValue);
    size_t size;
    *pitch = align_up(width, PITCH_ALIGNMENT);
    API_REQUIRE(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &size),
                MemoryAllocation);
    return cudaMalloc(pointer, size);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    HdCall call = {0};
    size_t rows;
    API_REQUIRE(pointer, InvalidValue);
    API_REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &rows), MemoryAllocation);
    *pointer = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return api_finish(NULL, cudaErrorInvalidValue);
    return allocate(MEMORY_MANAGED, pointer, size, flags);
}

cudaError_t cudaFree(void *pointer)
{
    return release(MEMORY_DEVICE, pointer);
}

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    if (flags > ALL_HOST_ALLOC_FLAGS)
        return api_finish(NULL, cudaErrorInvalidValue);
    return allocate(MEMORY_PINNED, pointer, size, flags);
}

cudaError_t cudaFreeHost(void *pointer)
{
    return release(MEMORY_PINNED, pointer);
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags)
{
    API_ENTER();
    API_REQUIRE(pointer && size && size <= UINTPTR_MAX - (uintptr_t)pointer, InvalidValue);
    API_REQUIRE(flags <= ALL_HOST_REGISTER_FLAGS, InvalidValue);
    return API_DO(allocate, MEMORY_REGISTERED, size, flags, &pointer);
}

cudaError_t cudaHostUnregister(void *pointer)
{
    return pointer ? release(MEMORY_REGISTERED, pointer) : api_finish(NULL, cudaErrorInvalidValue);
}

/* ---- In a stream's order ---- */

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
{
    API_ENTER();
    API_REQUIRE(pointer, InvalidValue);
    *pointer = NULL;
    return size ? API_DO(allocate_async, size, stream, pointer) : cudaSuccess;
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    API_ENTER();
    return pointer ? API_DO(release_async, pointer, stream) : cudaSuccess;
}

/* A device has only its default pool, whose handle is its number plus 1. */
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    API_FIND(device);
    API_REQUIRE(pool, InvalidValue);
    *pool = (cudaMemPool_t)((intptr_t)device + 1);
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    HdCall owner;
    API_ENTER();
    API_REQUIRE(attribute == cudaMemPoolAttrReleaseThreshold && value, InvalidValue);
    API_REQUIRE((uintptr_t)pool <= INT_MAX && !api_find_device((int)(intptr_t)pool - 1, &owner),
                InvalidValue);
    if (owner.ops->keep_released)
        API_TRY(owner.ops->keep_released(owner.device, *(const uint64_t *)value));
    return cudaSuccess;
}

/* ---- Questions ---- */

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    API_ENTER();
    size_t unwanted;
    return API_DO(available, available ? available : &unwanted, total ? total : &unwanted);
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags)
{
    API_ENTER();
    API_REQUIRE(on_device && !flags, InvalidValue);
    API_REQUIRE(call.ops->locate(call.device, on_host).type == cudaMemoryTypeHost, InvalidValue);
    API_TRY(call.ops->map_host(call.device, on_host, on_device));
    API_REQUIRE(*on_device, InvalidValue);
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    API_ENTER();
    API_REQUIRE(attributes, InvalidValue);
    HdPlace place = call.ops->locate(call.device, pointer);
    bool is_known = place.type != cudaMemoryTypeUnregistered;
    *attributes = (struct cudaPointerAttributes){
        .type = place.type,
        .device = is_known ? place.device : cudaInvalidDeviceId,
        .devicePointer = is_known ? (void *)pointer : NULL,
        .hostPointer = place.type == cudaMemoryTypeDevice ? NULL : (void *)pointer,
    };
    if (place.type == cudaMemoryTypeHost)
        API_TRY(call.ops->map_host(call.device, (void *)pointer, &attributes->devicePointer));
    return cudaSuccess;
}

/* ---- Hints for managed memory ---- */

static cudaError_t check_managed(const HdCall *call, const void *pointer, size_t size)
{
    const void *last = (const void *)((uintptr_t)pointer + (size ? size - 1 : 0));
    REQUIRE(call->ops->locate(call->device, pointer).type == cudaMemoryTypeManaged, InvalidValue);
    REQUIRE(call->ops->locate(call->device, last).type == cudaMemoryTypeManaged, InvalidValue);
    return cudaSuccess;
}

static cudaError_t check_stream(const HdCall *call, cudaStream_t stream)
{
    return call->ops->describe_stream(call->device, stream, &(unsigned){0}, &(int){0});
}

/* NULL is the host. */
static cudaError_t find_location(struct cudaMemLocation location, HdDevice **where)
{
    HdCall found = {0};
    REQUIRE(location.type >= cudaMemLocationTypeDevice &&
                location.type <= cudaMemLocationTypeHostNumaCurrent,
            InvalidValue);
    if (location.type == cudaMemLocationTypeDevice)
        TRY(api_find_device(location.id, &found));
    *where = found.device;
    return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, struct cudaMemLocation to,
                                 unsigned flags, cudaStream_t stream)
{
    HdDevice *where;
    API_ENTER();
    API_REQUIRE(size && !flags, InvalidValue);
    API_TRY(find_location(to, &where));
    if (call.ops->prefetch)
        return API_DO(prefetch, pointer, size, where, stream);
    API_TRY(check_managed(&call, pointer, size));
    return api_finish(&call, check_stream(&call, stream));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    HdDevice *where = NULL;
    API_ENTER();
    API_REQUIRE(size && advice >= cudaMemAdviseSetReadMostly &&
                    advice <= cudaMemAdviseUnsetAccessedBy,
                InvalidValue);
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
        API_TRY(find_location(location, &where));
    if (call.ops->advise)
        return API_DO(advise, pointer, size, advice, where);
    return api_finish(&call, check_managed(&call, pointer, size));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
                                     unsigned flags)
{
    API_ENTER();
    bool is_legacy = !stream || stream == cudaStreamLegacy;
    API_REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                    (flags == cudaMemAttachSingle && !is_legacy),
                InvalidValue);
    if (call.ops->attach)
        return API_DO(attach, pointer, size, flags, stream);
    API_TRY(check_managed(&call, pointer, size));
    return api_finish(&call, check_stream(&call, stream));
}
