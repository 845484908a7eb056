/* Copies and fills. All are of boxes: slices of rows of bytes. */
#include "api/cuda/api.h"

typedef enum cudaMemcpyKind HdCopyKind;
typedef struct cudaExtent HdBoxExtent;

static const HdOrder blocking = {NULL, false};

static HdOrder in_stream(cudaStream_t stream)
{
    return (HdOrder){stream, true};
}

/* ---- Boxes ---- */

static HdBox box_at(const void *pointer, size_t pitch, size_t rows)
{
    return (HdBox){.address = (uintptr_t)pointer, .pitch = pitch, .rows = rows};
}

static bool is_empty(HdBoxExtent extent)
{
    return !extent.width || !extent.height || !extent.depth;
}

static cudaError_t check_box(HdBox box, HdBoxExtent extent)
{
    size_t end;
    REQUIRE(extent.width <= box.pitch, InvalidPitchValue);
    REQUIRE(box.address && extent.height <= box.rows, InvalidValue);
    REQUIRE(!__builtin_mul_overflow(box.rows, extent.depth, &end) &&
                !__builtin_mul_overflow(end, box.pitch, &end) &&
                !__builtin_add_overflow(end, box.address, &end),
            InvalidValue);
    return cudaSuccess;
}

static bool is_dense(HdBox box, HdBoxExtent extent)
{
    return box.pitch == extent.width && (box.rows == extent.height || extent.depth == 1);
}

/* The kind decides only where the memory does not: managed memory is on either side, and an
 * address may be in use on both. */
static cudaError_t find_side(const HdCall *call, HdBox *box, HdCopyKind kind,
                             bool is_said_on_device, bool *is_on_device)
{
    HdPlace place = call->ops->locate(call->device, (const void *)box->address);
    if (place.may_be_host && kind == cudaMemcpyDefault) {
        runtime_error(NULL,
                      "%p is an address of both the host and the device, so the copy needs a kind "
                      "other than cudaMemcpyDefault",
                      (void *)box->address);
        return cudaErrorInvalidMemcpyDirection;
    }
    box->type = place.may_be_host && !is_said_on_device ? cudaMemoryTypeUnregistered : place.type;
    REQUIRE(box->type != cudaMemoryTypeUnregistered || !is_said_on_device, InvalidValue);
    *is_on_device = box->type == cudaMemoryTypeManaged
                        ? is_said_on_device || kind == cudaMemcpyDefault
                        : box->type == cudaMemoryTypeDevice;
    return cudaSuccess;
}

/* ---- Copies ---- */

static cudaError_t copy_box(HdBox to, HdBox from, HdBoxExtent extent, HdCopyKind kind,
                            HdOrder order)
{
    API_ENTER();
    API_REQUIRE((unsigned)kind <= cudaMemcpyDefault, InvalidMemcpyDirection);
    if (is_empty(extent))
        return cudaSuccess;
    API_TRY(check_box(to, extent));
    API_TRY(check_box(from, extent));
    bool is_to_device, is_from_device, is_within = kind == cudaMemcpyDeviceToDevice;
    API_TRY(
        find_side(&call, &to, kind, is_within || kind == cudaMemcpyHostToDevice, &is_to_device));
    API_TRY(find_side(&call, &from, kind, is_within || kind == cudaMemcpyDeviceToHost,
                      &is_from_device));

    size_t size = box_size(extent);
    HdBoxCopy copy = {to, from, extent, box_direction(is_to_device, is_from_device)};
    if (is_dense(to, extent) && is_dense(from, extent))
        copy.extent = (HdBoxExtent){size, 1, 1};
    HdTraceSpan wait =
        order.is_async ? (HdTraceSpan){0} : trace_begin_wait(call.device, box_trace_kind(&copy));
    cudaError_t error = call.ops->copy(call.device, &copy, order);
    if (!error)
        device_count_bytes(call.device, copy.direction, size);
    return order.is_async ? api_finish(&call, error) : api_finish_wait(&call, &wait, error);
}

static cudaError_t copy_bytes(void *to, const void *from, size_t size, HdCopyKind kind,
                              HdOrder order)
{
    return copy_box(box_at(to, size, 1), box_at(from, size, 1), (HdBoxExtent){size, 1, 1}, kind,
                    order);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, HdCopyKind kind)
{
    return copy_bytes(to, from, size, kind, blocking);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, HdCopyKind kind,
                            cudaStream_t stream)
{
    return copy_bytes(to, from, size, kind, in_stream(stream));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, HdCopyKind kind)
{
    return copy_box(box_at(to, to_pitch, height), box_at(from, from_pitch, height),
                    (HdBoxExtent){width, height, 1}, kind, blocking);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, HdCopyKind kind, cudaStream_t stream)
{
    return copy_box(box_at(to, to_pitch, height), box_at(from, from_pitch, height),
                    (HdBoxExtent){width, height, 1}, kind, in_stream(stream));
}

static cudaError_t box_within(struct cudaPitchedPtr whole, struct cudaPos at, HdBoxExtent extent,
                              HdBox *box)
{
    /* The height of a slice matters only to one who goes beyond the first. */
    bool is_flat = !at.z && extent.depth == 1;
    REQUIRE(extent.width <= whole.pitch, InvalidPitchValue);
    REQUIRE(whole.ptr && at.x <= whole.pitch - extent.width, InvalidValue);
    REQUIRE(is_flat || (extent.height <= whole.ysize && at.y <= whole.ysize - extent.height),
            InvalidValue);
    *box = box_at(whole.ptr, whole.pitch, is_flat ? extent.height : whole.ysize);
    box->address = box_row(*box, at.y, at.z) + at.x;
    return cudaSuccess;
}

static cudaError_t copy_3d(const struct cudaMemcpy3DParms *copy, HdOrder order)
{
    HdCall call = {0};
    HdBox to = {0}, from = {0};
    API_REQUIRE(copy && !copy->srcArray && !copy->dstArray, InvalidValue);
    if (!is_empty(copy->extent)) {
        API_TRY(box_within(copy->dstPtr, copy->dstPos, copy->extent, &to));
        API_TRY(box_within(copy->srcPtr, copy->srcPos, copy->extent, &from));
    }
    return copy_box(to, from, copy->extent, copy->kind, order);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    return copy_3d(copy, blocking);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return copy_3d(copy, in_stream(stream));
}

/* ---- Between devices, which share one space of addresses ---- */

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream)
{
    API_FIND(to_device);
    API_TRY(api_find_device(from_device, &call));
    return copy_bytes(to, from, size, cudaMemcpyDeviceToDevice, in_stream(stream));
}

static cudaError_t synchronize(int device)
{
    HdCall call = {0};
    API_TRY(api_enter(device, &call));
    return api_finish(&call, call.ops->synchronize(call.device));
}

/* It is ordered with all work on all three devices. */
cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size)
{
    cudaError_t error = synchronize(to_device);
    error = error ? error : synchronize(from_device);
    TRY(synchronize(api_current_device)); /* which makes that one current again */
    TRY(error);
    TRY(cudaMemcpyPeerAsync(to, to_device, from, from_device, size, NULL));
    return synchronize(api_current_device);
}

/* ---- Variables ---- */

static cudaError_t find_variable(const void *symbol, uint64_t *address, size_t *size)
{
    API_ENTER();
    return api_finish(&call, registry_find_variable(&call, symbol, address, size));
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    uint64_t address = 0;
    TRY(pointer ? find_variable(symbol, &address, &(size_t){0})
                : api_finish(NULL, cudaErrorInvalidValue));
    *pointer = (void *)address;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    return size ? find_variable(symbol, &(uint64_t){0}, size)
                : api_finish(NULL, cudaErrorInvalidValue);
}

/* `usual` is the kind of a copy between it and the host. */
static cudaError_t copy_variable(const void *symbol, size_t offset, void *other, size_t size,
                                 HdCopyKind kind, HdCopyKind usual, HdOrder order)
{
    HdCall call = {0};
    uint64_t address = 0;
    size_t whole = 0;
    TRY(find_variable(symbol, &address, &whole));
    API_REQUIRE(offset <= whole && size <= whole - offset, InvalidValue);
    API_REQUIRE(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
                InvalidMemcpyDirection);
    void *part = (void *)(address + offset);
    return usual == cudaMemcpyHostToDevice ? copy_bytes(part, other, size, kind, order)
                                           : copy_bytes(other, part, size, kind, order);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               HdCopyKind kind)
{
    return copy_variable(symbol, offset, (void *)from, size, kind, cudaMemcpyHostToDevice,
                         blocking);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, HdCopyKind kind, cudaStream_t stream)
{
    return copy_variable(symbol, offset, (void *)from, size, kind, cudaMemcpyHostToDevice,
                         in_stream(stream));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 HdCopyKind kind)
{
    return copy_variable(symbol, offset, to, size, kind, cudaMemcpyDeviceToHost, blocking);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      HdCopyKind kind, cudaStream_t stream)
{
    return copy_variable(symbol, offset, to, size, kind, cudaMemcpyDeviceToHost, in_stream(stream));
}

/* ---- Fills ---- */

static cudaError_t fill(HdBox to, int value, HdBoxExtent extent, HdOrder order)
{
    API_ENTER();
    if (is_empty(extent))
        return cudaSuccess;
    API_REQUIRE(check_box(to, extent) == cudaSuccess, InvalidValue);
    to.type = call.ops->locate(call.device, (const void *)to.address).type;
    API_REQUIRE(to.type != cudaMemoryTypeUnregistered, InvalidValue);
    if (is_dense(to, extent))
        extent = (HdBoxExtent){box_size(extent), 1, 1};
    else if (to.rows == extent.height)
        extent = (HdBoxExtent){extent.width, extent.height * extent.depth, 1};
    for (size_t z = 0; z < extent.depth; z++, to.address = box_row(to, 0, 1))
        API_TRY(
            call.ops->fill(call.device, to, extent.width, extent.height, (uint8_t)value, order));
    return cudaSuccess;
}

static HdBox box_of(struct cudaPitchedPtr pointer, HdBoxExtent extent)
{
    return box_at(pointer.ptr, pointer.pitch, extent.depth > 1 ? pointer.ysize : extent.height);
}

cudaError_t cudaMemset(void *to, int value, size_t size)
{
    return cudaMemset2D(to, size, value, size, 1);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream)
{
    return cudaMemset2DAsync(to, size, value, size, 1, stream);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return fill(box_at(to, pitch, height), value, (HdBoxExtent){width, height, 1}, blocking);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    return fill(box_at(to, pitch, height), value, (HdBoxExtent){width, height, 1},
                in_stream(stream));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, HdBoxExtent extent)
{
    return fill(box_of(to, extent), value, extent, blocking);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, HdBoxExtent extent,
                              cudaStream_t stream)
{
    return fill(box_of(to, extent), value, extent, in_stream(stream));
}
