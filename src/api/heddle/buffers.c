/* Buffers, and copies that stay inside them. */
#include "api/heddle/api.h"

#include <stdlib.h>

hd_status hd_buffer_allocate(hd_device *device, size_t size, hd_buffer **buffer)
{
    NEED_POINTER(buffer);
    *buffer = NULL;
    NEED_POINTER(device);
    NEED(size, INVALID_CALL, "a buffer cannot be empty");
    NEED(size <= device->profile.memory_size, OUT_OF_MEMORY,
         "%zu bytes are more than the device has", size);
    hd_buffer *made = calloc(1, sizeof *made);
    if (!made)
        return capi_out_of_memory();
    cudaError_t error = channel_allocate(device->channel.device, size, &made->address);
    if (error) {
        free(made);
        return capi_status_of(error, "allocate the buffer");
    }
    made->device = capi_hold_device(device);
    made->size = size;
    *buffer = made;
    return HD_OK;
}

uint64_t hd_buffer_address(const hd_buffer *buffer)
{
    return buffer ? buffer->address : 0;
}

void hd_buffer_free(hd_buffer *buffer)
{
    if (!buffer)
        return;
    channel_free(buffer->device->channel.device, buffer->address);
    hd_device_close(buffer->device);
    free(buffer);
}

/* ---- Copies ---- */

static hd_status check_range(const hd_buffer *buffer, size_t offset, size_t size)
{
    NEED(offset <= buffer->size && size <= buffer->size - offset, INVALID_CALL,
         "%zu bytes at offset %zu do not fit a buffer of %zu", size, offset, buffer->size);
    return HD_OK;
}

static hd_status copy(hd_device *device, HdDirection direction, uint64_t to, uint64_t from,
                      size_t size)
{
    cudaError_t error =
        size ? channel_copy(&device->channel, direction, to, from, size) : cudaSuccess;
    cudaError_t finished = channel_finish(&device->channel);
    return capi_status_of(error ? error : finished, "copy");
}

hd_status hd_buffer_write(hd_buffer *to, size_t offset, const void *from, size_t size)
{
    NEED_POINTER(to);
    if (size)
        NEED_POINTER(from);
    STEP(check_range(to, offset, size));
    return copy(to->device, COPY_TO_DEVICE, to->address + offset, (uintptr_t)from, size);
}

hd_status hd_buffer_read(const hd_buffer *from, size_t offset, void *to, size_t size)
{
    NEED_POINTER(from);
    if (size)
        NEED_POINTER(to);
    STEP(check_range(from, offset, size));
    return copy(from->device, COPY_FROM_DEVICE, (uintptr_t)to, from->address + offset, size);
}

hd_status hd_buffer_copy(hd_buffer *to, size_t to_offset, const hd_buffer *from, size_t from_offset,
                         size_t size)
{
    NEED_POINTER(to);
    NEED_POINTER(from);
    NEED(to->device == from->device, INVALID_CALL, "the buffers belong to different devices");
    STEP(check_range(to, to_offset, size));
    STEP(check_range(from, from_offset, size));
    NEED(to != from || to_offset + size <= from_offset || from_offset + size <= to_offset,
         INVALID_CALL, "the two ranges overlap");
    return copy(to->device, COPY_ON_DEVICE, to->address + to_offset, from->address + from_offset,
                size);
}
