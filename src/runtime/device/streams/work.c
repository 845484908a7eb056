/* What goes into streams, besides kernels: copies, fills and host calls. */
#include "runtime/device/streams/streams.h"

#include <string.h>

/* ---- Copies and fills ---- */

typedef struct {
    HdWork work;
    HdDevice *device;
    HdBoxCopy copy;
    uint8_t value; /* of a fill, which uses only the destination */
} HdMove;

static cudaError_t copy_box(HdDevice *device, HdBoxCopy copy)
{
    const HdSeparateMemoryOps *separate = separate_memory_of(device);
    bool is_to_device = copy.to.type == cudaMemoryTypeDevice,
         is_from_device = copy.from.type == cudaMemoryTypeDevice;
    if (separate && (is_to_device || is_from_device)) {
        /* Managed memory is the host's here, whatever the program calls it. */
        copy.direction = box_direction(is_to_device, is_from_device);
        return separate->copy(device, &copy);
    }
    for (size_t z = 0; z < copy.extent.depth; z++) {
        for (size_t y = 0; y < copy.extent.height; y++) {
            uint64_t to = box_row(copy.to, y, z), from = box_row(copy.from, y, z);
            if (separate)
                memmove((void *)to, (const void *)from, copy.extent.width);
            else
                device->ops->copy(device, copy.direction, to, from, copy.extent.width);
        }
    }
    return cudaSuccess;
}

static cudaError_t run_copy(HdWork *work, cudaError_t fault)
{
    const HdMove *move = (HdMove *)work;
    const HdBoxCopy *copy = &move->copy;
    HdTraceSpan span = trace_begin(move->device, box_trace_kind(copy));
    if (copy->direction == COPY_FROM_DEVICE)
        runtime_expect_writes(copy->to.address, copy->extent.width);
    fault = copy_box(move->device, *copy);
    trace_end(&span, NULL, box_size(copy->extent));
    return fault;
}

cudaError_t streams_copy(HdDevice *device, const HdBoxCopy *copy, HdOrder order)
{
    static const HdWorkUnit units[] = {[COPY_TO_DEVICE] = UNIT_TO_DEVICE,
                                       [COPY_FROM_DEVICE] = UNIT_FROM_DEVICE,
                                       [COPY_ON_DEVICE] = UNIT_WITHIN_DEVICE};
    REQUIRE(streams_is_in_bounds(device, copy->to, copy->extent), InvalidValue);
    REQUIRE(streams_is_in_bounds(device, copy->from, copy->extent), InvalidValue);
    HdMove *move = runtime_allocate(sizeof *move);
    *move = (HdMove){{.run = run_copy, .unit = units[copy->direction]}, device, *copy, 0};
    /* Programs count on a GPU's driver being done with pageable memory when it returns. */
    order.is_async &=
        copy->to.type != cudaMemoryTypeUnregistered &&
        copy->from.type != cudaMemoryTypeUnregistered &&
        (copy->to.type != cudaMemoryTypeHost || copy->from.type != cudaMemoryTypeHost);
    return streams_submit(device, &move->work, order);
}

static cudaError_t run_fill(HdWork *work, cudaError_t fault)
{
    const HdMove *move = (HdMove *)work;
    const HdSeparateMemoryOps *separate = separate_memory_of(move->device);
    HdBox to = move->copy.to;
    size_t width = move->copy.extent.width, height = move->copy.extent.height;
    if (separate && to.type == cudaMemoryTypeDevice)
        return separate->fill(move->device, to, width, height, move->value);
    for (size_t y = 0; y < height; y++)
        memset((void *)box_row(to, y, 0), move->value, width);
    return fault;
}

cudaError_t streams_fill(HdDevice *device, HdBox to, size_t width, size_t height, uint8_t value,
                         HdOrder order)
{
    struct cudaExtent extent = {width, height, 1};
    REQUIRE(streams_is_in_bounds(device, to, extent), InvalidValue);
    HdMove *move = runtime_allocate(sizeof *move);
    *move = (HdMove){
        {.run = run_fill, .unit = UNIT_WITHIN_DEVICE}, device, {.to = to, .extent = extent}, value};
    return streams_submit(device, &move->work, order);
}

/* ---- Host calls ---- */

typedef struct {
    HdWork work;
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void *data;
} HdHostCall;

static cudaError_t run_host_call(HdWork *work, cudaError_t fault)
{
    const HdHostCall *call = (HdHostCall *)work;
    call->function(call->stream, fault, call->data);
    return fault;
}

cudaError_t streams_call_host(HdDevice *device, cudaStream_t stream, cudaStreamCallback_t function,
                              void *data)
{
    HdHostCall *call = runtime_allocate(sizeof *call);
    *call = (HdHostCall){{.run = run_host_call, .unit = UNIT_HOST_CALLS}, function, stream, data};
    return streams_submit(device, &call->work, (HdOrder){stream, true});
}
