/* Commands on a range of one buffer: fills, maps and migration. */
#include "api/opencl/buffer.h"

typedef struct {
    HdCommand command;
    cl_mem buffer;
    size_t offset, size;
    HdAccess access;
    char *mapped;
    size_t period;
    char pattern[sizeof(cl_long16)];
} HdRangeCommand;

static HdRangeCommand *new_range(const HdRequest *request, cl_mem buffer, size_t offset,
                                 size_t size, HdAccess access)
{
    HdRangeCommand *range = command_new(request, sizeof *range, 1);
    if (range) {
        *range = (HdRangeCommand){range->command, buffer, offset, size, .access = access};
        command_hold(&range->command, buffer);
    }
    return range;
}

static cl_int locate(cl_command_queue queue, const HdRangeCommand *range, uint64_t *address)
{
    STEP(storage_acquire(range->buffer, queue->place, range->offset, range->size, range->access,
                         address));
    *address += range->offset;
    return CL_SUCCESS;
}

/* ---- Fills ---- */

static cl_int run_fill(HdCommand *command, cl_command_queue queue)
{
    const HdRangeCommand *fill = (HdRangeCommand *)command;
    uint64_t address;
    STEP(locate(queue, fill, &address));
    return ON_QUEUE(queue, channel_fill, address, fill->size, fill->pattern, fill->period);
}

/* NOLINTNEXTLINE(readability-function-size) */
cl_int opencl_enqueue_fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                  size_t period, size_t offset, size_t size, cl_uint wait_count,
                                  const cl_event *waits, cl_event *event)
{
    HdRequest request = {queue, CL_COMMAND_FILL_BUFFER, wait_count, waits, event, false};
    STEP(command_check(&request));
    STEP(buffer_check(queue, buffer));
    NEED(pattern && __builtin_popcountll(period) == 1 && period <= sizeof(cl_long16) &&
             (offset | size) % period == 0,
         INVALID_VALUE);
    NEED(size ? buffer_has_range(buffer, offset, size) : offset <= buffer->size, INVALID_VALUE);
    HdRangeCommand *fill = new_range(&request, buffer, offset, size, ACCESS_OVERWRITE);
    NEED(fill, OUT_OF_HOST_MEMORY);
    fill->command.run = size ? run_fill : NULL;
    memcpy(fill->pattern, pattern, fill->period = period);
    return command_submit(&request, &fill->command);
}

/* ---- Maps ---- */

/* A map reads the range, and an unmap overwrites it. */
static cl_int run_mapping(HdCommand *command, cl_command_queue queue)
{
    const HdRangeCommand *range = (HdRangeCommand *)command;
    uint64_t address, mapped = (uintptr_t)range->mapped;
    STEP(locate(queue, range, &address));
    if (queue->device->is_in_place)
        return CL_SUCCESS;
    return range->access == ACCESS_READ
               ? ON_QUEUE(queue, channel_copy, COPY_FROM_DEVICE, mapped, address, range->size)
               : ON_QUEUE(queue, channel_copy, COPY_TO_DEVICE, address, mapped, range->size);
}

static void add_mapping(cl_mem buffer, HdMapping *mapping)
{
    opencl_lock();
    mapping->next = buffer->mappings;
    buffer->mappings = mapping;
    opencl_unlock();
}

/* NULL if there is none. */
static HdMapping *take_mapping(cl_mem buffer, const void *pointer)
{
    opencl_lock();
    HdMapping **link = &buffer->mappings;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    HdMapping *mapping = *link;
    if (mapping)
        *link = mapping->next;
    opencl_unlock();
    return mapping;
}

static cl_int map(HdRequest request, cl_mem buffer, cl_map_flags flags, size_t offset, size_t size,
                  char **pointer)
{
    const cl_map_flags both = CL_MAP_READ | CL_MAP_WRITE;
    STEP(command_check(&request));
    STEP(buffer_check(request.queue, buffer));
    NEED(buffer_has_range(buffer, offset, size), INVALID_VALUE);
    NEED(flags == CL_MAP_WRITE_INVALIDATE_REGION || !(flags & ~both), INVALID_VALUE);
    NEED(!(flags & CL_MAP_READ) || buffer_lets_host_read(buffer), INVALID_OPERATION);
    NEED(!(flags & ~CL_MAP_READ) || buffer_lets_host_write(buffer), INVALID_OPERATION);
    char *host = storage_host(buffer);
    NEED(host, MAP_FAILURE);

    HdMapping *mapping = malloc(sizeof *mapping);
    HdRangeCommand *range = mapping ? new_range(&request, buffer, offset, size, ACCESS_READ) : NULL;
    if (!range) {
        free(mapping);
        return CL_OUT_OF_HOST_MEMORY;
    }
    range->command.run = flags == CL_MAP_WRITE_INVALIDATE_REGION ? NULL : run_mapping;
    range->mapped = *pointer = host + offset;
    *mapping = (HdMapping){NULL, *pointer, offset, size, flags != CL_MAP_READ};
    add_mapping(buffer, mapping);
    cl_int status = command_submit(&request, &range->command);
    if (status)
        free(take_mapping(buffer, *pointer));
    return status;
}

/* NOLINTNEXTLINE(readability-function-size) */
void *opencl_enqueue_map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                                const cl_event *waits, cl_event *event, cl_int *error)
{
    HdRequest request = {queue, CL_COMMAND_MAP_BUFFER, wait_count, waits, event, blocks};
    char *pointer = NULL;
    cl_int status = map(request, buffer, flags, offset, size, &pointer);
    return opencl_made(status ? NULL : pointer, status, error);
}

cl_int opencl_enqueue_unmap_mem_object(cl_command_queue queue, cl_mem buffer, void *pointer,
                                       cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    HdRequest request = {queue, CL_COMMAND_UNMAP_MEM_OBJECT, wait_count, waits, event, false};
    STEP(command_check(&request));
    STEP(buffer_check(queue, buffer));
    HdMapping *mapping = take_mapping(buffer, pointer);
    NEED(mapping, INVALID_VALUE);
    HdRangeCommand *range =
        new_range(&request, buffer, mapping->offset, mapping->size, ACCESS_OVERWRITE);
    if (!range) {
        add_mapping(buffer, mapping);
        return CL_OUT_OF_HOST_MEMORY;
    }
    range->command.run = mapping->writes ? run_mapping : NULL;
    range->mapped = pointer;
    free(mapping);
    return command_submit(&request, &range->command);
}

/* ---- Migration ---- */

/* The buffers are what it holds. */
typedef struct {
    HdCommand command;
    HdAccess access;
} HdMigration;

static cl_int run_migration(HdCommand *command, cl_command_queue queue)
{
    for (cl_uint i = command->wait_count; i < command->held_count; i++) {
        cl_mem buffer = command->held[i];
        STEP(storage_acquire(buffer, queue->place, 0, buffer->size,
                             ((HdMigration *)command)->access, &(uint64_t){0}));
    }
    return CL_SUCCESS;
}

cl_int opencl_enqueue_migrate_mem_objects(cl_command_queue queue, cl_uint count,
                                          const cl_mem *buffers, cl_mem_migration_flags flags,
                                          cl_uint wait_count, const cl_event *waits,
                                          cl_event *event)
{
    const cl_mem_migration_flags to_host = CL_MIGRATE_MEM_OBJECT_HOST,
                                 undefined = CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    HdRequest request = {queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, wait_count, waits, event, false};
    STEP(command_check(&request));
    NEED(count && buffers && !(flags & ~(to_host | undefined)), INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++)
        STEP(buffer_check(queue, buffers[i]));
    HdMigration *migration = command_new(&request, sizeof *migration, count);
    NEED(migration, OUT_OF_HOST_MEMORY);
    /* The host sees a buffer only through reads and maps, which fetch it themselves. */
    migration->command.run = flags & to_host ? NULL : run_migration;
    migration->access = flags & undefined ? ACCESS_OVERWRITE : ACCESS_READ;
    for (cl_uint i = 0; i < count; i++)
        command_hold(&migration->command, buffers[i]);
    return command_submit(&request, &migration->command);
}
