/* Runs the commands of queues. A queue runs one at a time, and queues run side by side.
 *
 * Each has a thread. But a thread of the program that waits for a queue runs its commands itself,
 * and the queue's thread leaves it a moment to do so. A launch that is waited for at once then
 * costs no switch of threads, and in a run of them no system call. */
#include "api/opencl/queue.h"
#include "runtime/device/threads.h"

enum { DOZE_NANOSECONDS = 100000 };

/* It outlives its queue, and then frees this. With the lock. */
struct HdQueueThread {
    HdQueueThread *next;
    cl_command_queue queue; /* NULL once that is gone */
    pthread_cond_t wake;
    bool is_asleep; /* and will not look again by itself */
    bool is_urgent;
};

static HdQueueThread *threads;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER; /* for the program's threads */

/* ---- Choosing: with the lock ---- */

static bool is_in_order(cl_command_queue queue)
{
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static bool has_no_more_waits(const HdCommand *command)
{
    for (cl_uint i = 0; i < command->wait_count; i++)
        if (!event_has_ended(command->held[i]))
            return false;
    return true;
}

static HdCommand *find_ready(cl_command_queue queue)
{
    for (HdCommand *command = queue->first; command && !queue->is_running;
         command = command->next) {
        if ((!command->follows_all || command == queue->first) && has_no_more_waits(command))
            return command;
        if (is_in_order(queue) || command->leads_all)
            break;
    }
    return NULL;
}

void schedule_flush(cl_command_queue queue)
{
    if (queue->waiters || !find_ready(queue))
        return;
    queue->thread->is_urgent = true;
    pthread_cond_signal(&queue->thread->wake);
}

void schedule_note_end(cl_event event)
{
    pthread_cond_broadcast(&progress);
    for (HdQueueThread *thread = threads; thread && event->is_followed; thread = thread->next)
        schedule_flush(thread->queue);
}

/* ---- Running: with the lock, which is let go meanwhile ---- */

static void unlink_command(cl_command_queue queue, const HdCommand *command)
{
    HdCommand **link = &queue->first, *before = NULL;
    for (; *link != command; link = &before->next)
        before = *link;
    *link = command->next;
    if (queue->last == command)
        queue->last = before;
}

/* Without the lock. */
static cl_int carry_out(cl_command_queue queue, HdCommand *command, bool must_finish)
{
    const HdSite *outer = runtime_current_site;
    runtime_current_site = command->site;
    cl_int status = command->run ? command->run(command, queue) : CL_SUCCESS;
    cl_int finished = status || must_finish ? ON_QUEUE(queue, channel_finish) : CL_SUCCESS;
    runtime_current_site = outer;
    status = status ? status : finished;
    cl_context context = queue->context;
    if (status && context->notify)
        context->notify(status == CL_OUT_OF_RESOURCES ? "a command failed on the device"
                                                      : "there is no memory for a command",
                        NULL, 0, context->notify_data);
    return status;
}

/* Returns the command's event, which keeps the queue alive until the caller drops it. */
static cl_event run(cl_command_queue queue, HdCommand *command)
{
    cl_event event = command->event;
    bool is_cancelled = false;
    for (cl_uint i = 0; i < command->wait_count; i++)
        is_cancelled |= ((cl_event)command->held[i])->status < 0;
    /* A GPU stays busy if a launch whose end nobody can see is left to the next command. */
    bool must_finish = command->is_watched || event->type != CL_COMMAND_NDRANGE_KERNEL ||
                       !command->next || !is_in_order(queue);
    queue->is_running = true;
    if (!is_cancelled)
        event_advance(event, CL_RUNNING);
    else
        command->run = NULL;
    opencl_unlock();

    cl_int failure = carry_out(queue, command, must_finish);
    for (cl_uint i = 0; i < command->held_count; i++)
        object_drop(command->held[i]);

    opencl_lock();
    queue->is_running = false;
    unlink_command(queue, command);
    free(command);
    if (!queue->failure)
        queue->failure = failure;
    event_advance(event, is_cancelled ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : failure);
    return event;
}

static void run_and_drop(cl_command_queue queue, HdCommand *command)
{
    cl_event event = run(queue, command);
    opencl_unlock();
    object_drop(event);
    opencl_lock();
}

/* ---- A queue's thread ---- */

static void doze(HdQueueThread *thread)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    long nanoseconds = until.tv_nsec + DOZE_NANOSECONDS;
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    opencl_wait(&thread->wake, &until);
}

static void *serve(void *argument)
{
    HdQueueThread *thread = argument;
    pthread_setname_np(pthread_self(), "heddle-queue");
    opencl_lock();
    for (uint64_t seen = 0; thread->queue;) {
        if (!thread->is_urgent && seen == thread->queue->serial) {
            thread->is_asleep = true;
            opencl_wait(&thread->wake, NULL);
            thread->is_asleep = false;
            continue;
        }
        seen = thread->queue->serial;
        if (!thread->is_urgent)
            doze(thread);
        /* What came during the doze has not had its moment. */
        for (HdCommand *command; thread->queue && !thread->queue->waiters &&
                                 (command = find_ready(thread->queue)) &&
                                 (thread->is_urgent || command->serial <= seen);) {
            thread->is_urgent = true;
            run_and_drop(thread->queue, command);
        }
        thread->is_urgent = false;
    }
    opencl_unlock();
    pthread_cond_destroy(&thread->wake);
    free(thread);
    return NULL;
}

cl_int schedule_open_queue(cl_command_queue queue)
{
    HdQueueThread *thread = malloc(sizeof *thread);
    NEED(thread, OUT_OF_HOST_MEMORY);
    *thread = (HdQueueThread){.queue = queue, .wake = PTHREAD_COND_INITIALIZER};
    cpu_set_t places;
    threads_find_places(&places);
    if (!threads_start(serve, thread, &places)) {
        free(thread);
        return CL_OUT_OF_HOST_MEMORY;
    }
    opencl_lock();
    thread->next = threads;
    threads = queue->thread = thread;
    opencl_unlock();
    return CL_SUCCESS;
}

void schedule_close_queue(cl_command_queue queue)
{
    if (!queue->thread)
        return;
    opencl_lock();
    HdQueueThread **link = &threads;
    while (*link != queue->thread)
        link = &(*link)->next;
    *link = queue->thread->next;
    queue->thread->queue = NULL;
    pthread_cond_signal(&queue->thread->wake);
    opencl_unlock();
}

/* ---- Waiting: with the lock ---- */

/* For the event, or else for the commands that the queue has now. */
static void await(cl_command_queue queue, cl_event event)
{
    uint64_t latest = queue->serial;
    queue->waiters++;
    while (event ? !event_has_ended(event) : queue->first && queue->first->serial <= latest) {
        HdCommand *command = find_ready(queue);
        if (command) {
            run_and_drop(queue, command);
            continue;
        }
        HdTraceSpan wait = trace_begin_wait(queue->device->runtime, TRACE_KERNEL);
        opencl_wait(&progress, NULL);
        trace_end(&wait, NULL, 0);
    }
    queue->waiters--;
    schedule_flush(queue);
}

void schedule_await_event(cl_event event)
{
    if (event->queue)
        await(event->queue, event);
    while (!event_has_ended(event))
        opencl_wait(&progress, NULL);
}

/* So a program that asks for no events still hears of a fault. */
static cl_int take_failure(cl_command_queue queue)
{
    cl_int failure = queue->failure;
    queue->failure = CL_SUCCESS;
    return failure;
}

cl_int schedule_await_queue(cl_command_queue queue)
{
    await(queue, NULL);
    return take_failure(queue);
}

/* ---- Commands ---- */

cl_int command_check(const HdRequest *request)
{
    NEED(object_is(request->queue, OBJECT_QUEUE), INVALID_COMMAND_QUEUE);
    NEED(!request->wait_count == !request->waits, INVALID_EVENT_WAIT_LIST);
    for (cl_uint i = 0; i < request->wait_count; i++) {
        NEED(object_is(request->waits[i], OBJECT_EVENT), INVALID_EVENT_WAIT_LIST);
        NEED(request->waits[i]->context == request->queue->context, INVALID_CONTEXT);
    }
    return CL_SUCCESS;
}

void *command_new(const HdRequest *request, size_t size, size_t objects)
{
    size = align_up(size, sizeof(void *));
    HdCommand *command;
    if (posix_memalign((void **)&command, BUFFER_ALIGN,
                       size + (request->wait_count + objects) * sizeof(void *)) != 0)
        return NULL;
    memset(command, 0, size);
    command->event = event_new(request->queue->context, request->queue, request->type);
    if (!command->event) {
        free(command);
        return NULL;
    }
    command->held = (void **)((char *)command + size);
    command->wait_count = request->wait_count;
    for (cl_uint i = 0; i < request->wait_count; i++)
        command_hold(command, request->waits[i]);
    return command;
}

void command_hold(HdCommand *command, void *object)
{
    command->held[command->held_count++] = object_hold(object);
}

static cl_int await_submitted(cl_event event)
{
    await(event->queue, event);
    cl_int failure = take_failure(event->queue);
    return event->status ? event->status : failure;
}

cl_int command_submit(const HdRequest *request, HdCommand *command)
{
    cl_command_queue queue = request->queue;
    cl_event event = object_hold(command->event); /* one for the command, and one for this call */
    command->is_watched = request->event || request->is_blocking;

    opencl_lock();
    for (cl_uint i = 0; i < request->wait_count; i++)
        request->waits[i]->is_followed |= request->waits[i]->queue != queue;
    command->serial = ++queue->serial;
    *(queue->first ? &queue->last->next : &queue->first) = command;
    queue->last = command;
    event_advance(event, CL_SUBMITTED);
    cl_int status = CL_SUCCESS;
    if (request->is_blocking) {
        status = await_submitted(event);
    } else if (queue->waiters) {
        pthread_cond_broadcast(&progress);
    } else if (queue->thread->is_asleep) {
        queue->thread->is_asleep = false;
        pthread_cond_signal(&queue->thread->wake);
    }
    opencl_unlock();

    if (request->event && status == CL_SUCCESS)
        *request->event = event;
    else
        object_release(event, OBJECT_EVENT);
    return status;
}
