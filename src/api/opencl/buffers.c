/* Making buffers and sub-buffers, and asking about them. */
#include "api/opencl/buffer.h"

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_MEMORY = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

static bool are_valid(cl_mem_flags flags)
{
    return !(flags & ~(cl_mem_flags)(KERNEL_ACCESS | HOST_ACCESS | HOST_MEMORY)) &&
           __builtin_popcountll(flags & KERNEL_ACCESS) <= 1 &&
           __builtin_popcountll(flags & HOST_ACCESS) <= 1 &&
           (!(flags & CL_MEM_USE_HOST_PTR) || (flags & HOST_MEMORY) == CL_MEM_USE_HOST_PTR);
}

static void destroy_buffer(void *object)
{
    cl_mem buffer = object;
    for (HdDestructor *destructor; (destructor = buffer->destructors); free(destructor)) {
        buffer->destructors = destructor->next;
        destructor->function(buffer, destructor->data);
    }
    for (HdMapping *mapping; (mapping = buffer->mappings); free(mapping))
        buffer->mappings = mapping->next;
    if (!buffer->parent && buffer->storage)
        storage_free(buffer);
    object_drop(buffer->parent);
    object_drop(buffer->context);
}

static cl_mem new_buffer(cl_context context, cl_mem_flags flags, size_t size)
{
    cl_mem buffer = object_new(OBJECT_BUFFER, sizeof *buffer, destroy_buffer);
    if (buffer) {
        buffer->context = object_hold(context);
        buffer->flags = flags;
        buffer->size = size;
    }
    return buffer;
}

static cl_int make_buffer(cl_mem *made, cl_context context, cl_mem_flags flags, size_t size,
                          void *given)
{
    NEED(object_is(context, OBJECT_CONTEXT), INVALID_CONTEXT);
    NEED(are_valid(flags), INVALID_VALUE);
    bool fits = false;
    for (cl_uint i = 0; i < context->device_count; i++)
        fits |= size <= context->devices[i]->profile.traits.max_allocation;
    NEED(size && fits, INVALID_BUFFER_SIZE);
    NEED(!given == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)), INVALID_HOST_PTR);
    NEED(*made = new_buffer(context, flags ? flags : CL_MEM_READ_WRITE, size), OUT_OF_HOST_MEMORY);
    return storage_new(*made, given);
}

cl_mem opencl_create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *given,
                            cl_int *error)
{
    cl_mem buffer = NULL;
    cl_int status = make_buffer(&buffer, context, flags, size, given);
    return opencl_made(buffer, status, error);
}

/* A sub-buffer may be more restricted than its parent, and not less. */
static cl_int inherit_flags(cl_mem_flags parent, cl_mem_flags *flags)
{
    NEED(are_valid(*flags) && !(*flags & HOST_MEMORY), INVALID_VALUE);
    cl_mem_flags kernel = *flags & KERNEL_ACCESS, host = *flags & HOST_ACCESS;
    NEED(!kernel || kernel & parent || !(parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)),
         INVALID_VALUE);
    NEED(!host || host & (parent | CL_MEM_HOST_NO_ACCESS) || !(parent & HOST_ACCESS),
         INVALID_VALUE);
    *flags |= parent & (HOST_MEMORY | (kernel ? 0 : KERNEL_ACCESS) | (host ? 0 : HOST_ACCESS));
    return CL_SUCCESS;
}

static cl_int make_sub_buffer(cl_mem *made, cl_mem parent, cl_mem_flags flags,
                              const cl_buffer_region *region)
{
    NEED(object_is(parent, OBJECT_BUFFER) && !parent->parent, INVALID_MEM_OBJECT);
    STEP(inherit_flags(parent->flags, &flags));
    NEED(region, INVALID_VALUE);
    NEED(region->size, INVALID_BUFFER_SIZE);
    NEED(buffer_has_range(parent, region->origin, region->size), INVALID_VALUE);
    NEED(region->origin % BUFFER_ALIGN == 0, MISALIGNED_SUB_BUFFER_OFFSET);
    cl_mem buffer = *made = new_buffer(parent->context, flags, region->size);
    NEED(buffer, OUT_OF_HOST_MEMORY);
    buffer->parent = object_hold(parent);
    buffer->origin = region->origin;
    buffer->storage = parent->storage;
    return CL_SUCCESS;
}

cl_mem opencl_create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *error)
{
    cl_mem buffer = NULL;
    cl_int status = make_sub_buffer(&buffer, parent, flags,
                                    type == CL_BUFFER_CREATE_TYPE_REGION ? region : NULL);
    return opencl_made(buffer, status, error);
}

cl_int opencl_retain_mem_object(cl_mem buffer)
{
    return object_retain(buffer, OBJECT_BUFFER) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int opencl_release_mem_object(cl_mem buffer)
{
    return object_release(buffer, OBJECT_BUFFER) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int opencl_set_mem_object_destructor_callback(cl_mem buffer, void (*function)(cl_mem, void *),
                                                 void *data)
{
    NEED(object_is(buffer, OBJECT_BUFFER), INVALID_MEM_OBJECT);
    NEED(function, INVALID_VALUE);
    HdDestructor *destructor = malloc(sizeof *destructor);
    NEED(destructor, OUT_OF_HOST_MEMORY);
    opencl_lock();
    *destructor = (HdDestructor){buffer->destructors, function, data};
    buffer->destructors = destructor;
    opencl_unlock();
    return CL_SUCCESS;
}

static cl_uint count_mappings(cl_mem buffer)
{
    cl_uint count = 0;
    opencl_lock();
    for (const HdMapping *mapping = buffer->mappings; mapping; mapping = mapping->next)
        count++;
    opencl_unlock();
    return count;
}

cl_int opencl_get_mem_object_info(cl_mem buffer, cl_mem_info query, size_t room, void *value,
                                  size_t *size)
{
    HdAnswer answer = {room, value, size};
    NEED(object_is(buffer, OBJECT_BUFFER), INVALID_MEM_OBJECT);
    switch (query) {
    case CL_MEM_TYPE: return ANSWER(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS: return ANSWER(cl_mem_flags, buffer->flags);
    case CL_MEM_SIZE: return ANSWER(size_t, buffer->size);
    case CL_MEM_HOST_PTR:
        return ANSWER(void *, buffer->flags &CL_MEM_USE_HOST_PTR ? storage_host(buffer) : NULL);
    case CL_MEM_MAP_COUNT: return ANSWER(cl_uint, count_mappings(buffer));
    case CL_MEM_REFERENCE_COUNT: return ANSWER(cl_uint, buffer->object.references);
    case CL_MEM_CONTEXT: return ANSWER(cl_context, buffer->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return ANSWER(cl_mem, buffer->parent);
    case CL_MEM_OFFSET: return ANSWER(size_t, buffer->origin);
    default: return CL_INVALID_VALUE;
    }
}

cl_int buffer_check(cl_command_queue queue, cl_mem buffer)
{
    NEED(object_is(buffer, OBJECT_BUFFER), INVALID_MEM_OBJECT);
    NEED(buffer->context == queue->context, INVALID_CONTEXT);
    return CL_SUCCESS;
}
