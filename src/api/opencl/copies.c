/* Reads, writes and copies. Each is a copy of a rectangle, which may have only one row. */
#include "api/opencl/buffer.h"

/* One end, as the program gives it. */
typedef struct {
    cl_mem buffer;
    const void *host; /* instead, if the direction says so */
    const size_t *origin;
    size_t row_pitch, slice_pitch;
} HdGivenEnd;

typedef struct {
    cl_mem buffer; /* NULL on the host */
    HdRows rows;   /* in a buffer, its address is an offset */
    size_t span;   /* from its first byte to its last */
} HdEnd;

typedef struct {
    HdCommand command;
    HdDirection direction;
    HdEnd to, from;
    size_t region[3];
} HdCopyCommand;

/* ---- Checks ---- */

static bool find_offset(const HdRows *rows, size_t x, size_t y, size_t z, size_t *offset)
{
    return !__builtin_mul_overflow(y, rows->row_pitch, &y) &&
           !__builtin_mul_overflow(z, rows->slice_pitch, &z) && !__builtin_add_overflow(x, y, &x) &&
           !__builtin_add_overflow(x, z, offset);
}

static cl_int resolve(HdGivenEnd given, const size_t region[3], HdEnd *end)
{
    NEED(given.origin && region && region[0] && region[1] && region[2], INVALID_VALUE);
    HdRows rows = {.row_pitch = given.row_pitch ? given.row_pitch : region[0]};
    size_t slice, offset, span;
    NEED(rows.row_pitch >= region[0] && !__builtin_mul_overflow(region[1], rows.row_pitch, &slice),
         INVALID_VALUE);
    rows.slice_pitch = given.slice_pitch ? given.slice_pitch : slice;
    NEED(rows.slice_pitch >= slice && rows.slice_pitch % rows.row_pitch == 0, INVALID_VALUE);
    NEED(find_offset(&rows, given.origin[0], given.origin[1], given.origin[2], &offset) &&
             find_offset(&rows, region[0], region[1] - 1, region[2] - 1, &span),
         INVALID_VALUE);
    NEED(given.buffer ? buffer_has_range(given.buffer, offset, span) : given.host != NULL,
         INVALID_VALUE);
    rows.address = (uintptr_t)given.host + offset;
    *end = (HdEnd){given.buffer, rows, span};
    return CL_SUCCESS;
}

static size_t start_of_row(const HdEnd *end, size_t row, size_t height)
{
    return end->buffer->origin + end->rows.address + row / height * end->rows.slice_pitch +
           row % height * end->rows.row_pitch;
}

/* Each end's rows rise, so the two are walked as in a merge. */
static bool overlap(const HdEnd *a, const HdEnd *b, const size_t region[3])
{
    size_t rows = region[1] * region[2];
    for (size_t i = 0, j = 0; a->buffer->storage == b->buffer->storage && i < rows && j < rows;) {
        size_t left = start_of_row(a, i, region[1]), right = start_of_row(b, j, region[1]);
        if (left < right + region[0] && right < left + region[0])
            return true;
        left < right ? i++ : j++;
    }
    return false;
}

static cl_int check_pair(HdDirection direction, const HdEnd *to, const HdEnd *from,
                         const size_t region[3])
{
    if (direction == COPY_TO_DEVICE) {
        NEED(buffer_lets_host_write(to->buffer), INVALID_OPERATION);
    } else if (direction == COPY_FROM_DEVICE) {
        NEED(buffer_lets_host_read(from->buffer), INVALID_OPERATION);
    } else {
        NEED(to->buffer != from->buffer || to->rows.row_pitch == from->rows.row_pitch ||
                 to->rows.slice_pitch == from->rows.slice_pitch,
             INVALID_VALUE);
        NEED(!overlap(to, from, region), MEM_COPY_OVERLAP);
    }
    return CL_SUCCESS;
}

/* ---- The command ---- */

static cl_int locate(cl_command_queue queue, const HdEnd *end, HdAccess access, HdRows *rows)
{
    uint64_t base = 0;
    if (end->buffer)
        STEP(storage_acquire(end->buffer, queue->place, end->rows.address, end->span, access,
                             &base));
    *rows = end->rows;
    rows->address += base;
    return CL_SUCCESS;
}

static cl_int run_copy(HdCommand *command, cl_command_queue queue)
{
    const HdCopyCommand *copy = (HdCopyCommand *)command;
    bool has_gaps = copy->to.span != copy->region[0] * copy->region[1] * copy->region[2];
    HdRows to, from;
    STEP(locate(queue, &copy->from, ACCESS_READ, &from));
    STEP(locate(queue, &copy->to, has_gaps ? ACCESS_UPDATE : ACCESS_OVERWRITE, &to));
    /* A program may read a buffer into the memory that it has given to it. */
    if (queue->device->is_in_place && !memcmp(&to, &from, sizeof to))
        return CL_SUCCESS;
    return ON_QUEUE(queue, channel_copy_rows, copy->direction, to, from, copy->region);
}

static cl_int enqueue_copy(HdRequest request, HdDirection direction, HdGivenEnd given_to,
                           HdGivenEnd given_from, const size_t region[3])
{
    STEP(command_check(&request));
    if (direction != COPY_TO_DEVICE)
        STEP(buffer_check(request.queue, given_from.buffer));
    if (direction != COPY_FROM_DEVICE)
        STEP(buffer_check(request.queue, given_to.buffer));
    HdEnd to, from;
    STEP(resolve(given_to, region, &to));
    STEP(resolve(given_from, region, &from));
    STEP(check_pair(direction, &to, &from, region));

    HdCopyCommand *copy = command_new(&request, sizeof *copy, 2);
    NEED(copy, OUT_OF_HOST_MEMORY);
    *copy = (HdCopyCommand){copy->command, direction, to, from, {region[0], region[1], region[2]}};
    copy->command.run = run_copy;
    if (to.buffer)
        command_hold(&copy->command, to.buffer);
    if (from.buffer)
        command_hold(&copy->command, from.buffer);
    return command_submit(&request, &copy->command);
}

/* ---- The calls, whose parameters are the specification's ---- */

/* NOLINTBEGIN(readability-function-size) */
#define LINEAR(buffer, host, offset) ((HdGivenEnd){buffer, host, (size_t[3]){offset}, 0, 0})

cl_int opencl_enqueue_read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                  size_t offset, size_t size, void *host, cl_uint wait_count,
                                  const cl_event *waits, cl_event *event)
{
    HdRequest request = {queue, CL_COMMAND_READ_BUFFER, wait_count, waits, event, blocks};
    return enqueue_copy(request, COPY_FROM_DEVICE, LINEAR(NULL, host, 0),
                        LINEAR(buffer, NULL, offset), (size_t[]){size, 1, 1});
}

cl_int opencl_enqueue_write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                   size_t offset, size_t size, const void *host, cl_uint wait_count,
                                   const cl_event *waits, cl_event *event)
{
    HdRequest request = {queue, CL_COMMAND_WRITE_BUFFER, wait_count, waits, event, blocks};
    return enqueue_copy(request, COPY_TO_DEVICE, LINEAR(buffer, NULL, offset),
                        LINEAR(NULL, host, 0), (size_t[]){size, 1, 1});
}

cl_int opencl_enqueue_copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                  size_t from_offset, size_t to_offset, size_t size,
                                  cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    HdRequest request = {queue, CL_COMMAND_COPY_BUFFER, wait_count, waits, event, false};
    return enqueue_copy(request, COPY_ON_DEVICE, LINEAR(to, NULL, to_offset),
                        LINEAR(from, NULL, from_offset), (size_t[]){size, 1, 1});
}

cl_int opencl_enqueue_read_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                       const size_t *origin, const size_t *host_origin,
                                       const size_t *region, size_t row_pitch, size_t slice_pitch,
                                       size_t host_row_pitch, size_t host_slice_pitch, void *host,
                                       cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    HdRequest request = {queue, CL_COMMAND_READ_BUFFER_RECT, wait_count, waits, event, blocks};
    return enqueue_copy(request, COPY_FROM_DEVICE,
                        (HdGivenEnd){NULL, host, host_origin, host_row_pitch, host_slice_pitch},
                        (HdGivenEnd){buffer, NULL, origin, row_pitch, slice_pitch}, region);
}

cl_int opencl_enqueue_write_buffer_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                        const size_t *origin, const size_t *host_origin,
                                        const size_t *region, size_t row_pitch, size_t slice_pitch,
                                        size_t host_row_pitch, size_t host_slice_pitch,
                                        const void *host, cl_uint wait_count, const cl_event *waits,
                                        cl_event *event)
{
    HdRequest request = {queue, CL_COMMAND_WRITE_BUFFER_RECT, wait_count, waits, event, blocks};
    return enqueue_copy(
        request, COPY_TO_DEVICE, (HdGivenEnd){buffer, NULL, origin, row_pitch, slice_pitch},
        (HdGivenEnd){NULL, host, host_origin, host_row_pitch, host_slice_pitch}, region);
}

cl_int opencl_enqueue_copy_buffer_rect(cl_command_queue queue, cl_mem from, cl_mem to,
                                       const size_t *from_origin, const size_t *to_origin,
                                       const size_t *region, size_t from_row_pitch,
                                       size_t from_slice_pitch, size_t to_row_pitch,
                                       size_t to_slice_pitch, cl_uint wait_count,
                                       const cl_event *waits, cl_event *event)
{
    HdRequest request = {queue, CL_COMMAND_COPY_BUFFER_RECT, wait_count, waits, event, false};
    return enqueue_copy(
        request, COPY_ON_DEVICE, (HdGivenEnd){to, NULL, to_origin, to_row_pitch, to_slice_pitch},
        (HdGivenEnd){from, NULL, from_origin, from_row_pitch, from_slice_pitch}, region);
}
/* NOLINTEND(readability-function-size) */
