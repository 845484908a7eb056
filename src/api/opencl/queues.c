/* Command queues, and the commands that only order others. */
#include "api/opencl/queue.h"

static void destroy_queue(void *object)
{
    cl_command_queue queue = object;
    schedule_close_queue(queue);
    channel_close(&queue->channel);
    object_drop(queue->context);
}

static cl_int make_queue(cl_command_queue *made, cl_context context, cl_device_id device,
                         cl_command_queue_properties properties)
{
    NEED(object_is(context, OBJECT_CONTEXT), INVALID_CONTEXT);
    int place = opencl_place_of(context, device);
    NEED(place >= 0, INVALID_DEVICE);
    NEED(!(properties & ~(cl_command_queue_properties)QUEUE_PROPERTIES), INVALID_VALUE);
    cl_command_queue queue = *made = object_new(OBJECT_QUEUE, sizeof **made, destroy_queue);
    NEED(queue, OUT_OF_HOST_MEMORY);
    queue->context = object_hold(context);
    queue->place = place;
    queue->properties = properties;
    queue->device = device;
    queue->channel.device = device->runtime;
    NEED(!ON_QUEUE(queue, channel_open), OUT_OF_RESOURCES);
    return schedule_open_queue(queue);
}

cl_command_queue opencl_create_command_queue(cl_context context, cl_device_id device,
                                             cl_command_queue_properties properties, cl_int *error)
{
    cl_command_queue queue = NULL;
    cl_int status = make_queue(&queue, context, device, properties);
    return opencl_made(queue, status, error);
}

/* It belongs to 2.0, but programs that are built with newer headers call it without asking. */
cl_command_queue opencl_create_command_queue_with_properties(cl_context context,
                                                             cl_device_id device,
                                                             const cl_queue_properties *list,
                                                             cl_int *error)
{
    bool has_flags = list && list[0] == CL_QUEUE_PROPERTIES;
    if (list && list[has_flags ? 2 : 0])
        return opencl_made(NULL, CL_INVALID_VALUE, error);
    return opencl_create_command_queue(context, device, has_flags ? list[1] : 0, error);
}

cl_int opencl_retain_command_queue(cl_command_queue queue)
{
    return object_retain(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int opencl_release_command_queue(cl_command_queue queue)
{
    STEP(opencl_flush(queue));
    return object_release(queue, OBJECT_QUEUE) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int opencl_get_command_queue_info(cl_command_queue queue, cl_command_queue_info query,
                                     size_t room, void *value, size_t *size)
{
    HdAnswer answer = {room, value, size};
    NEED(object_is(queue, OBJECT_QUEUE), INVALID_COMMAND_QUEUE);
    switch (query) {
    case CL_QUEUE_CONTEXT: return ANSWER(cl_context, queue->context);
    case CL_QUEUE_DEVICE: return ANSWER(cl_device_id, queue->device);
    case CL_QUEUE_REFERENCE_COUNT: return ANSWER(cl_uint, queue->object.references);
    case CL_QUEUE_PROPERTIES: return ANSWER(cl_command_queue_properties, queue->properties);
    default: return CL_INVALID_VALUE;
    }
}

cl_int opencl_flush(cl_command_queue queue)
{
    NEED(object_is(queue, OBJECT_QUEUE), INVALID_COMMAND_QUEUE);
    opencl_lock();
    schedule_flush(queue);
    opencl_unlock();
    return CL_SUCCESS;
}

cl_int opencl_finish(cl_command_queue queue)
{
    NEED(object_is(queue, OBJECT_QUEUE), INVALID_COMMAND_QUEUE);
    opencl_lock();
    cl_int failure = schedule_await_queue(queue);
    opencl_unlock();
    return failure ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int enqueue_order(HdRequest request)
{
    STEP(command_check(&request));
    HdCommand *command = command_new(&request, sizeof *command, 0);
    NEED(command, OUT_OF_HOST_MEMORY);
    command->follows_all = !request.wait_count;
    command->leads_all = request.type == CL_COMMAND_BARRIER;
    return command_submit(&request, command);
}

cl_int opencl_enqueue_marker_with_wait_list(cl_command_queue queue, cl_uint wait_count,
                                            const cl_event *waits, cl_event *event)
{
    return enqueue_order((HdRequest){queue, CL_COMMAND_MARKER, wait_count, waits, event, false});
}

cl_int opencl_enqueue_barrier_with_wait_list(cl_command_queue queue, cl_uint wait_count,
                                             const cl_event *waits, cl_event *event)
{
    return enqueue_order((HdRequest){queue, CL_COMMAND_BARRIER, wait_count, waits, event, false});
}

cl_int opencl_enqueue_marker(cl_command_queue queue, cl_event *event)
{
    NEED(object_is(queue, OBJECT_QUEUE), INVALID_COMMAND_QUEUE);
    NEED(event, INVALID_VALUE);
    return opencl_enqueue_marker_with_wait_list(queue, 0, NULL, event);
}

cl_int opencl_enqueue_barrier(cl_command_queue queue)
{
    return opencl_enqueue_barrier_with_wait_list(queue, 0, NULL, NULL);
}

cl_int opencl_enqueue_wait_for_events(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    NEED(object_is(queue, OBJECT_QUEUE), INVALID_COMMAND_QUEUE);
    NEED(count && events, INVALID_VALUE);
    cl_int status = opencl_enqueue_barrier_with_wait_list(queue, count, events, NULL);
    return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}
