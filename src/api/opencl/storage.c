/* A buffer's memory on each device of its context, and the copies between those.
 *
 * Which device has the current bytes is known by range, since several may write their own
 * sub-buffers at once. */
#include "api/opencl/buffer.h"

/* ---- Memory: with the storage's lock ---- */

/* If a device of the context works in place, its allocator suits the host's copy best. */
static cl_device_id find_in_place(cl_context context)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i]->is_in_place)
            return context->devices[i];
    return NULL;
}

static char *host_of(cl_context context, HdBufferStorage *storage)
{
    if (storage->host)
        return storage->host;
    cl_device_id device = find_in_place(context);
    uint64_t address = 0;
    if (device)
        channel_allocate(device->runtime, storage->size, &address);
    else
        address = (uintptr_t)aligned_alloc(BUFFER_ALIGN, align_up(storage->size, BUFFER_ALIGN));
    storage->owns_host = address != 0;
    return storage->host = (char *)address;
}

static cl_int allocate_on(cl_context context, HdBufferStorage *storage, int place)
{
    uint64_t *address = &storage->addresses[place];
    cl_device_id device = context->devices[place];
    if (!*address && !device->is_in_place)
        return opencl_status_of(device, channel_allocate(device->runtime, storage->size, address));
    if (!*address)
        *address = (uintptr_t)host_of(context, storage);
    return *address ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static cl_int copy_now(cl_device_id device, HdDirection direction, uint64_t to, uint64_t from,
                       size_t size)
{
    HdChannel channel = {.device = device->runtime};
    cudaError_t error = channel_copy(&channel, direction, to, from, size);
    return opencl_status_of(device, error ? error : channel_finish(&channel));
}

static cl_int move(cl_context context, const HdBufferStorage *storage, int to, int from,
                   size_t offset, size_t size)
{
    cl_device_id target = context->devices[to], source = context->devices[from];
    bool to_cpu = target->type == CL_DEVICE_TYPE_CPU, from_cpu = source->type == CL_DEVICE_TYPE_CPU;
    HdDirection direction = to_cpu ? COPY_FROM_DEVICE : from_cpu ? COPY_TO_DEVICE : COPY_ON_DEVICE;
    return copy_now(to_cpu ? source : target, direction, storage->addresses[to] + offset,
                    storage->addresses[from] + offset, size);
}

/* ---- Segments: likewise ---- */

/* There is room for one more. */
static void split_at(HdBufferStorage *storage, size_t offset)
{
    HdSegment *segment = storage->segments, *end = segment + storage->segment_count;
    while (segment->end < offset)
        segment++;
    if (!offset || segment->end == offset)
        return;
    memmove(segment + 1, segment, (size_t)(end - segment) * sizeof *segment);
    segment->end = offset;
    storage->segment_count++;
}

static void merge_equals(HdBufferStorage *storage)
{
    HdSegment *kept = storage->segments;
    for (size_t i = 1; i < storage->segment_count; i++) {
        kept += kept->places != storage->segments[i].places;
        *kept = storage->segments[i];
    }
    storage->segment_count = (size_t)(kept - storage->segments) + 1;
}

static cl_int gather(cl_context context, HdBufferStorage *storage, int place, size_t begin,
                     size_t end, HdAccess access)
{
    HdSegment *segments =
        reallocarray(storage->segments, storage->segment_count + 2, sizeof *segments);
    NEED(segments, OUT_OF_HOST_MEMORY);
    storage->segments = segments;
    split_at(storage, begin);
    split_at(storage, end);
    uint64_t own = (uint64_t)1 << place;
    for (size_t at = 0; at < end; at = segments++->end) {
        if (at < begin)
            continue;
        if (access != ACCESS_OVERWRITE && segments->places && !(segments->places & own))
            STEP(move(context, storage, place, __builtin_ctzll(segments->places), at,
                      segments->end - at));
        segments->places = access == ACCESS_READ ? segments->places | own : own;
    }
    merge_equals(storage);
    return CL_SUCCESS;
}

/* ---- Entry points ---- */

cl_int storage_acquire(cl_mem buffer, int place, size_t offset, size_t size, HdAccess access,
                       uint64_t *address)
{
    HdBufferStorage *storage = buffer->storage;
    size_t begin = buffer->origin + offset;
    pthread_mutex_lock(&storage->lock);
    cl_int status = allocate_on(buffer->context, storage, place);
    if (!status && storage->segments)
        status = gather(buffer->context, storage, place, begin, begin + size, access);
    *address = storage->addresses[place] + buffer->origin;
    pthread_mutex_unlock(&storage->lock);
    return status;
}

char *storage_host(cl_mem buffer)
{
    pthread_mutex_lock(&buffer->storage->lock);
    char *host = host_of(buffer->context, buffer->storage);
    pthread_mutex_unlock(&buffer->storage->lock);
    return host ? host + buffer->origin : NULL;
}

cl_int storage_new(cl_mem buffer, void *given)
{
    cl_context context = buffer->context;
    HdBufferStorage *storage = buffer->storage =
        calloc(1, sizeof *storage + context->device_count * sizeof *storage->addresses);
    NEED(storage, OUT_OF_HOST_MEMORY);
    pthread_mutex_init(&storage->lock, NULL);
    storage->size = buffer->size;
    if (buffer->flags & CL_MEM_USE_HOST_PTR)
        storage->host = given;
    if (context->device_count > 1) {
        NEED(storage->segments = malloc(sizeof *storage->segments), OUT_OF_HOST_MEMORY);
        storage->segments[storage->segment_count++] = (HdSegment){storage->size, 0};
        if (!given)
            return CL_SUCCESS; /* which devices will need it is not known */
    }
    cl_device_id in_place = find_in_place(context);
    int place = in_place ? opencl_place_of(context, in_place) : 0;
    uint64_t address;
    STEP(storage_acquire(buffer, place, 0, buffer->size, ACCESS_OVERWRITE, &address));
    if (!given || (in_place && address == (uintptr_t)given))
        return CL_SUCCESS;
    return copy_now(context->devices[place], COPY_TO_DEVICE, address, (uintptr_t)given,
                    buffer->size);
}

void storage_free(cl_mem buffer)
{
    HdBufferStorage *storage = buffer->storage;
    cl_context context = buffer->context;
    for (cl_uint i = 0; i < context->device_count; i++)
        if (storage->addresses[i] && !context->devices[i]->is_in_place)
            channel_free(context->devices[i]->runtime, storage->addresses[i]);
    if (storage->owns_host && find_in_place(context))
        channel_free(find_in_place(context)->runtime, (uintptr_t)storage->host);
    else if (storage->owns_host)
        free(storage->host);
    pthread_mutex_destroy(&storage->lock);
    free(storage->segments);
    free(storage);
}
