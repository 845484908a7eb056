/* Launches, checked against the kernel's metadata and the device's limits. */
#include "api/heddle/api.h"

#include <heddle/opencl_abi.h>
#include <inttypes.h>
#include <stdlib.h>

/* ---- Checks ---- */

static hd_status check_argument(const hd_kernel *kernel, size_t index, hd_arg arg)
{
    static const char *const kinds[] = {
        [HD_ARG_VALUE] = "a value", [HD_ARG_BUFFER] = "a buffer", [HD_ARG_LOCAL] = "local memory"};
    const hd_parameter *parameter = &kernel->parameters[index];
#define NEED_OF_ARGUMENT(condition, format, ...) \
    NEED(condition, KERNEL_ARGUMENTS, "argument %zu ('%s', of type %s) of '%s' " format, index, \
         parameter->name, parameter->type, kernel->info.name, ##__VA_ARGS__)
    NEED_OF_ARGUMENT(arg.kind == parameter->kind, "must be %s, not %s", kinds[parameter->kind],
                     (size_t)arg.kind < COUNT_OF(kinds) ? kinds[arg.kind] : "of an unknown kind");
    if (arg.kind == HD_ARG_VALUE) {
        NEED_OF_ARGUMENT(arg.size == parameter->size, "has %zu bytes, not %zu", parameter->size,
                         arg.size);
        NEED_OF_ARGUMENT(arg.data, "is given no value");
    } else if (arg.kind == HD_ARG_BUFFER) {
        const hd_buffer *buffer = arg.data;
        NEED_OF_ARGUMENT(!buffer || buffer->device == kernel->device,
                         "is given a buffer of another device");
        size_t size = buffer ? buffer->size : 0;
        NEED_OF_ARGUMENT(arg.size <= size, "is given offset %zu in a buffer of %zu bytes", arg.size,
                         size);
    } else {
        NEED_OF_ARGUMENT(arg.size, "is given no bytes");
    }
    return HD_OK;
}

static hd_status check_shape(const hd_kernel *kernel, hd_dim grid, hd_dim block)
{
    const HdDeviceProfile *profile = &kernel->device->profile;
    const hd_kernel_info *info = &kernel->info;
    const uint32_t blocks[] = {grid.x, grid.y, grid.z}, threads[] = {block.x, block.y, block.z};
    uint64_t total = 1;
    for (int axis = 0; axis < 3; axis++) {
        char letter = "xyz"[axis];
        NEED(blocks[axis] && blocks[axis] <= profile->max_groups[axis], LAUNCH_SIZE,
             "blocks.%c is %u, not from 1 to %zu", letter, blocks[axis], profile->max_groups[axis]);
        NEED(threads[axis] && threads[axis] <= profile->max_items[axis], LAUNCH_SIZE,
             "threads.%c is %u, not from 1 to %zu", letter, threads[axis],
             profile->max_items[axis]);
        NEED(!info->required_threads[axis] || threads[axis] == info->required_threads[axis],
             LAUNCH_SIZE, "threads.%c is %u, but '%s' requires %u", letter, threads[axis],
             info->name, info->required_threads[axis]);
        total *= threads[axis];
    }
    NEED(total <= info->device_max_threads, LAUNCH_SIZE,
         "a block has %" PRIu64 " threads, but '%s' allows at most %u", total, info->name,
         info->device_max_threads);
    return HD_OK;
}

/* Adds a part of the block's dynamic shared memory, and gives its offset. */
static hd_status take_shared(const hd_kernel *kernel, size_t size, uint32_t *end, uint32_t *offset)
{
    uint64_t most = kernel->device->info.max_shared_size;
    *offset = (uint32_t)align_up(*end, HD_OPENCL_LOCAL_ALIGN);
    NEED(size <= most && kernel->loaded.shared_size + *offset + size <= most, LAUNCH_SIZE,
         "'%s' would have more than the device's %" PRIu64 " bytes of shared memory",
         kernel->info.name, most);
    *end = *offset + (uint32_t)size;
    return HD_OK;
}

/* ---- Arguments. They are copied, since the kernel's types may be aligned more strictly. ---- */

static HdOpenclRange range_of(const HdStreamLaunch *launch)
{
    dim3 grid = launch->grid, block = launch->block;
    return (HdOpenclRange){.group_count = {grid.x, grid.y, grid.z},
                           .dimensions = grid.z > 1 || block.z > 1   ? 3
                                         : grid.y > 1 || block.y > 1 ? 2
                                                                     : 1};
}

static hd_status put_argument(const hd_kernel *kernel, hd_arg arg, void *slot,
                              HdStreamLaunch *launch)
{
    if (arg.kind == HD_ARG_LOCAL)
        return take_shared(kernel, arg.size, &launch->shared_size, slot);
    if (arg.kind == HD_ARG_BUFFER)
        *(uint64_t *)slot = hd_buffer_address(arg.data) + arg.size;
    else
        memcpy(slot, arg.data, arg.size);
    return HD_OK;
}

/* Of a pointer to each argument, and then their values, wherever the block starts. */
static size_t arguments_size(const HdKernelInfo *metadata)
{
    size_t size = 1;
    VEC_FOR_EACH(arg, &metadata->args)
        size += sizeof(void *) + arg->align + arg->size;
    return size;
}

static hd_status put_and_launch(const hd_kernel *kernel, const hd_arg *args, HdStreamLaunch launch)
{
    const HdKernelInfo *metadata = kernel->symbol->func->kernel;
    uintptr_t end = (uintptr_t)(launch.arguments + metadata->args.count);
    for (uint32_t i = 0; i < metadata->args.count; i++) {
        const HdKernelArg *arg = &metadata->args.items[i];
        void *slot = launch.arguments[i] = (void *)align_up(end, arg->align);
        end = (uintptr_t)slot + arg->size;
        if (arg->space == ARG_SPACE_HIDDEN)
            *(HdOpenclRange *)slot = range_of(&launch);
        else
            STEP(put_argument(kernel, args[i], slot, &launch));
    }
    return capi_status_of(channel_launch(&kernel->device->channel, &kernel->loaded, launch),
                          "run the kernel");
}

hd_status hd_launch(const hd_kernel *kernel, hd_dim blocks, hd_dim threads, size_t shared_size,
                    const hd_arg *args, size_t arg_count)
{
    NEED_POINTER(kernel);
    if (arg_count)
        NEED_POINTER(args);
    const hd_kernel_info *info = &kernel->info;
    NEED(kernel->device, INVALID_CALL, "'%s' was compiled for an arch, not for a device",
         info->name);
    NEED(arg_count == info->parameter_count, KERNEL_ARGUMENTS, "'%s' takes %zu argument%s, not %zu",
         info->name, info->parameter_count, info->parameter_count == 1 ? "" : "s", arg_count);
    for (size_t i = 0; i < arg_count; i++)
        STEP(check_argument(kernel, i, args[i]));
    STEP(check_shape(kernel, blocks, threads));
    HdStreamLaunch launch = {.grid = {blocks.x, blocks.y, blocks.z},
                             .block = {threads.x, threads.y, threads.z}};
    STEP(take_shared(kernel, shared_size, &launch.shared_size, &(uint32_t){0}));

    if (!(launch.arguments = malloc(arguments_size(kernel->symbol->func->kernel))))
        return capi_out_of_memory();
    hd_status status = put_and_launch(kernel, args, launch);
    free(launch.arguments);
    return status;
}
