/* Launching a kernel over a range. */
#include "api/opencl/program.h"

#include <heddle/opencl_abi.h>

enum { USUAL_GPU_GROUP = 256, GROUPS_PER_UNIT = 8, LEAST_LANES = 8 };

typedef struct {
    HdCommand command;
    cl_kernel kernel;
    const HdDeviceKernel *loaded;
    HdOpenclRange *range; /* among the values */
    dim3 block;
    uint32_t shared_size;
    /* These follow it in its block. */
    void **pointers;
    cl_mem *buffers; /* by argument */
} HdLaunchCommand;

/* ---- The size of a group ---- */

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The largest, or 0. */
static size_t find_divisor(size_t count, size_t most, size_t multiple)
{
    if (count % multiple)
        return 0;
    size_t size = smaller(count, most) / multiple * multiple;
    while (size && count % size)
        size -= multiple;
    return size;
}

/* Rows are as long as can be, in whole warps or vectors where that costs little of their length.
 * A group is kept small enough for every unit to get several. */
static void choose_group(cl_device_id device, size_t most, const size_t global[3], size_t local[3])
{
    double items = (double)global[0] * (double)global[1] * (double)global[2];
    double share = items / (double)(device->profile.units * GROUPS_PER_UNIT);
    if (device->type == CL_DEVICE_TYPE_GPU)
        most = smaller(most, USUAL_GPU_GROUP);
    if (share < (double)most)
        most = smaller(most, share > GROUP_MULTIPLE ? (size_t)share : GROUP_MULTIPLE);
    for (int axis = 0; axis < 3; axis++) {
        size_t limit = smaller(most, device->profile.max_items[axis]);
        size_t longest = local[axis] = find_divisor(global[axis], limit, 1);
        for (size_t lanes = LEAST_LANES; axis == 0 && lanes <= GROUP_MULTIPLE; lanes *= 2) {
            size_t whole = find_divisor(global[axis], limit, lanes);
            if (4 * whole >= longest)
                local[axis] = whole;
        }
        most /= local[axis];
    }
}

static cl_int check_group(cl_kernel kernel, cl_device_id device, const size_t global[3],
                          const size_t local[3])
{
    size_t items = 1, most = kernel_on(kernel, device)->max_group;
    for (int axis = 0; axis < 3; axis++) {
        NEED(local[axis] && global[axis] % local[axis] == 0, INVALID_WORK_GROUP_SIZE);
        NEED(!kernel->required_size[0] || local[axis] == kernel->required_size[axis],
             INVALID_WORK_GROUP_SIZE);
        NEED(local[axis] <= device->profile.max_items[axis], INVALID_WORK_ITEM_SIZE);
        items *= local[axis];
    }
    return items <= most ? CL_SUCCESS : CL_INVALID_WORK_GROUP_SIZE;
}

/* The sizes as the program gives them. */
typedef struct {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
} HdGivenRange;

static cl_int resolve_range(cl_kernel kernel, cl_device_id device, HdGivenRange given,
                            HdOpenclRange *range, dim3 *block)
{
    NEED(given.dimensions >= 1 && given.dimensions <= 3, INVALID_WORK_DIMENSION);
    NEED(given.global, INVALID_GLOBAL_WORK_SIZE);
    *range = (HdOpenclRange){.dimensions = given.dimensions};
    size_t global[3] = {1, 1, 1}, local[3] = {1, 1, 1};
    for (cl_uint axis = 0; axis < given.dimensions; axis++) {
        NEED(global[axis] = given.global[axis], INVALID_GLOBAL_WORK_SIZE);
        range->global_offset[axis] = given.offset ? given.offset[axis] : 0;
        NEED(range->global_offset[axis] <= SIZE_MAX - global[axis], INVALID_GLOBAL_OFFSET);
        local[axis] = given.local ? given.local[axis] : 1;
    }
    NEED(given.local || !kernel->required_size[0], INVALID_WORK_GROUP_SIZE);
    if (given.local)
        STEP(check_group(kernel, device, global, local));
    else
        choose_group(device, kernel_on(kernel, device)->max_group, global, local);
    for (int axis = 0; axis < 3; axis++)
        range->group_count[axis] = global[axis] / local[axis];
    *block = (dim3){(unsigned)local[0], (unsigned)local[1], (unsigned)local[2]};
    return CL_SUCCESS;
}

/* ---- Running ---- */

static cl_int place_buffers(const HdLaunchCommand *launch, cl_command_queue queue)
{
    for (cl_uint i = 0; i < launch->kernel->argument_count; i++) {
        cl_mem buffer = launch->buffers[i];
        if (!buffer)
            continue;
        bool only_reads = buffer->flags & CL_MEM_READ_ONLY ||
                          launch->kernel->info->args.items[i].space == ARG_SPACE_CONSTANT;
        STEP(storage_acquire(buffer, queue->place, 0, buffer->size,
                             only_reads ? ACCESS_READ : ACCESS_UPDATE, launch->pointers[i]));
    }
    return CL_SUCCESS;
}

/* As several grids, if the device's are too small. */
static cl_int run_launch(HdCommand *command, cl_command_queue queue)
{
    const HdLaunchCommand *launch = (HdLaunchCommand *)command;
    STEP(place_buffers(launch, queue));
    const size_t *most = queue->device->profile.max_groups;
    const uint64_t *count = launch->range->group_count;
    uint64_t *first = launch->range->first_group;
    for (int axis = 0; axis < 3;) {
        unsigned grid[3];
        for (int i = 0; i < 3; i++)
            grid[i] = (unsigned)smaller(count[i] - first[i], most[i]);
        STEP(ON_QUEUE(queue, channel_launch, launch->loaded,
                      (HdStreamLaunch){.grid = {grid[0], grid[1], grid[2]},
                                       .block = launch->block,
                                       .shared_size = launch->shared_size,
                                       .arguments = launch->pointers}));
        for (axis = 0; axis < 3 && (first[axis] += grid[axis]) == count[axis]; axis++)
            first[axis] = 0;
    }
    return CL_SUCCESS;
}

/* ---- Enqueueing: with the lock ---- */

static cl_int check_arguments(cl_kernel kernel, cl_device_id device)
{
    cl_ulong padded = 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const HdArgument *argument = &kernel->arguments[i];
        NEED(argument->is_set, INVALID_KERNEL_ARGS);
        NEED(!argument->buffer || (object_is(argument->buffer, OBJECT_BUFFER) &&
                                   argument->buffer->context == kernel->program->context),
             INVALID_MEM_OBJECT);
        if (argument->local_size)
            padded = align_up(padded, HD_OPENCL_LOCAL_ALIGN) + argument->local_size;
    }
    NEED(padded + kernel_on(kernel, device)->shared_size <= device->profile.padded_local_size,
         OUT_OF_RESOURCES);
    return kernel_local_size(kernel) <= device->profile.local_size ? CL_SUCCESS
                                                                   : CL_OUT_OF_RESOURCES;
}

static void take_arguments(HdLaunchCommand *launch, char *values)
{
    cl_kernel kernel = launch->kernel;
    memcpy(values, kernel->values, kernel->values_size);
    for (cl_uint i = 0; i <= kernel->argument_count; i++) {
        const HdArgument *argument = &kernel->arguments[i];
        launch->pointers[i] = values + argument->offset;
        if ((launch->buffers[i] = argument->buffer))
            command_hold(&launch->command, argument->buffer);
        if (argument->local_size) {
            uint32_t offset = align_up(launch->shared_size, HD_OPENCL_LOCAL_ALIGN);
            memcpy(launch->pointers[i], &offset, sizeof offset);
            launch->shared_size = offset + (uint32_t)argument->local_size;
        }
    }
    launch->range = launch->pointers[kernel->argument_count];
}

static cl_int make_launch(const HdRequest *request, cl_kernel kernel, HdLaunchCommand **made)
{
    cl_device_id device = request->queue->device;
    STEP(check_arguments(kernel, device));
    size_t count = kernel->argument_count + 1;
    size_t head = align_up(sizeof **made + 2 * count * sizeof(void *), BUFFER_ALIGN);
    HdLaunchCommand *launch = *made = command_new(request, head + kernel->values_size, count);
    NEED(launch, OUT_OF_HOST_MEMORY);
    launch->kernel = kernel;
    launch->loaded = kernel_on(kernel, device);
    launch->pointers = (void **)(launch + 1);
    launch->buffers = (cl_mem *)(launch->pointers + count);
    launch->command.run = run_launch;
    launch->command.site = &launch->loaded->site;
    command_hold(&launch->command, kernel);
    take_arguments(launch, (char *)launch + head);
    return CL_SUCCESS;
}

static cl_int enqueue_launch(HdRequest request, cl_kernel kernel, HdGivenRange given)
{
    STEP(command_check(&request));
    NEED(object_is(kernel, OBJECT_KERNEL), INVALID_KERNEL);
    NEED(kernel->program->context == request.queue->context, INVALID_CONTEXT);
    cl_device_id device = request.queue->device;
    NEED(kernel_on(kernel, device), INVALID_PROGRAM_EXECUTABLE);
    HdOpenclRange range;
    dim3 block;
    STEP(resolve_range(kernel, device, given, &range, &block));

    HdLaunchCommand *launch;
    opencl_lock();
    cl_int status = make_launch(&request, kernel, &launch);
    opencl_unlock();
    STEP(status);
    *launch->range = range;
    launch->block = block;
    return command_submit(&request, &launch->command);
}

/* NOLINTNEXTLINE(readability-function-size) */
cl_int opencl_enqueue_range_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                   const size_t *offset, const size_t *global, const size_t *local,
                                   cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    HdRequest request = {queue, CL_COMMAND_NDRANGE_KERNEL, wait_count, waits, event, false};
    return enqueue_launch(request, kernel, (HdGivenRange){dimensions, offset, global, local});
}

cl_int opencl_enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                           const cl_event *waits, cl_event *event)
{
    const size_t one = 1;
    HdRequest request = {queue, CL_COMMAND_TASK, wait_count, waits, event, false};
    return enqueue_launch(request, kernel, (HdGivenRange){1, NULL, &one, &one});
}
