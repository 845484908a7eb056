/* Streams and events on the scheduler, behind the interface of all devices. */
#include "runtime/device/streams/streams.h"

#include "runtime/device/cpu/wait.h"

#include <search.h>
#include <stdlib.h>

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

static void unlock_on_return(const bool *unused)
{
    (void)unused;
    schedule_unlock();
}

/* Holds the schedule's lock until the function returns. */
#define LOCK() \
    schedule_lock(); \
    __attribute__((cleanup(unlock_on_return), unused)) const bool is_locked = true

/* ---- Streams ---- */

cudaError_t streams_submit(const HdDevice *device, HdWork *work, HdOrder order)
{
    if (!device->ops->shares_host_memory)
        streams_settle_at_exit();
    LOCK();
    HdStream *stream = schedule_find_stream(order.stream);
    if (!stream) {
        free(work);
        return cudaErrorInvalidResourceHandle;
    }
    HdMark mark = schedule_submit(stream, work, !order.is_async);
    return order.is_async ? cudaSuccess : schedule_await(mark, false);
}

static cudaError_t priority_range(HdDevice *device, int *least, int *greatest)
{
    (void)device;
    *least = LEAST_PRIORITY;
    *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

static cudaError_t create_stream(HdDevice *device, unsigned flags, int priority,
                                 cudaStream_t *handle)
{
    (void)device;
    LOCK();
    priority = priority > LEAST_PRIORITY      ? LEAST_PRIORITY
               : priority < GREATEST_PRIORITY ? GREATEST_PRIORITY
                                              : priority;
    *handle = (cudaStream_t)schedule_create_stream(flags, priority);
    return cudaSuccess;
}

static cudaError_t destroy_stream(HdDevice *device, cudaStream_t handle)
{
    (void)device;
    LOCK();
    HdStream *stream = schedule_find_stream(handle);
    REQUIRE(stream, InvalidResourceHandle);
    schedule_destroy_stream(stream);
    return cudaSuccess;
}

static cudaError_t describe_stream(HdDevice *device, cudaStream_t handle, unsigned *flags,
                                   int *priority)
{
    (void)device;
    LOCK();
    const HdStream *stream = schedule_find_stream(handle);
    REQUIRE(stream, InvalidResourceHandle);
    *flags = stream->flags;
    *priority = stream->priority;
    return cudaSuccess;
}

static cudaError_t await_stream(HdDevice *device, cudaStream_t handle, bool only_asks)
{
    (void)device;
    LOCK();
    const HdStream *stream = schedule_find_stream(handle);
    REQUIRE(stream, InvalidResourceHandle);
    return schedule_await_stream(stream, only_asks);
}

/* ---- Events ---- */

typedef struct {
    HdMark mark; /* of its latest record; zero before the first */
    bool is_timed;
    int64_t nanoseconds;
} HdEvent;

typedef struct {
    HdWork work;
    HdEvent *event; /* which may be gone by the time that it runs */
} HdRecord;

static void *events; /* a tree, for tsearch, under the schedule's lock */

static int compare_addresses(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static HdEvent *find_event(const void *handle)
{
    HdEvent **node = (HdEvent **)tfind(handle, &events, compare_addresses);
    return node ? *node : NULL;
}

static cudaError_t create_event(HdDevice *device, unsigned flags, cudaEvent_t *handle)
{
    (void)device;
    LOCK();
    HdEvent *event = runtime_allocate(sizeof *event);
    event->is_timed = !(flags & cudaEventDisableTiming);
    if (!tsearch(event, &events, compare_addresses))
        runtime_fail(NULL, "out of host memory");
    *handle = (cudaEvent_t)event;
    return cudaSuccess;
}

static cudaError_t destroy_event(HdDevice *device, cudaEvent_t handle)
{
    (void)device;
    LOCK();
    REQUIRE(tdelete(handle, &events, compare_addresses), InvalidResourceHandle);
    free(handle);
    return cudaSuccess;
}

/* A record that is older than the event's latest leaves the time alone. */
static cudaError_t run_record(HdWork *work, cudaError_t fault)
{
    HdEvent *event = find_event(((HdRecord *)work)->event);
    if (event && event->mark.serial == work->serial)
        event->nanoseconds = wait_nanoseconds();
    return fault;
}

static cudaError_t record_event(HdDevice *device, cudaEvent_t handle, cudaStream_t in)
{
    (void)device;
    LOCK();
    HdEvent *event = find_event(handle);
    HdStream *stream = schedule_find_stream(in);
    REQUIRE(event && stream, InvalidResourceHandle);
    HdRecord *record = runtime_allocate(sizeof *record);
    *record = (HdRecord){{.run = run_record, .unit = UNIT_NONE}, event};
    event->mark = schedule_next_mark(stream);
    schedule_submit(stream, &record->work, false);
    return cudaSuccess;
}

static cudaError_t follow_event(HdDevice *device, cudaStream_t in, cudaEvent_t handle)
{
    (void)device;
    LOCK();
    const HdEvent *event = find_event(handle);
    HdStream *stream = schedule_find_stream(in);
    REQUIRE(event && stream, InvalidResourceHandle);
    HdWork *wait = runtime_allocate(sizeof *wait);
    *wait = (HdWork){.unit = UNIT_NONE, .after = event->mark};
    schedule_submit(stream, wait, false);
    return cudaSuccess;
}

static cudaError_t await_event(HdDevice *device, cudaEvent_t handle, bool only_asks)
{
    (void)device;
    LOCK();
    const HdEvent *event = find_event(handle);
    REQUIRE(event, InvalidResourceHandle);
    return schedule_await(event->mark, only_asks);
}

static cudaError_t elapsed(HdDevice *device, cudaEvent_t start, cudaEvent_t end,
                           float *milliseconds)
{
    (void)device;
    LOCK();
    const HdEvent *first = find_event(start), *last = find_event(end);
    REQUIRE(first && first->is_timed && first->mark.serial, InvalidResourceHandle);
    REQUIRE(last && last->is_timed && last->mark.serial, InvalidResourceHandle);
    REQUIRE(schedule_has_reached(first->mark) && schedule_has_reached(last->mark), NotReady);
    *milliseconds = (float)((double)(last->nanoseconds - first->nanoseconds) / 1e6);
    return cudaSuccess;
}

/* ---- The device ---- */

static cudaError_t enter(HdDevice *device)
{
    (void)device;
    return schedule_fault();
}

cudaError_t streams_synchronize(HdDevice *device)
{
    (void)device;
    LOCK();
    return schedule_await_all();
}

static cudaError_t reset(HdDevice *device)
{
    schedule_lock();
    schedule_reset();
    tdestroy(events, free);
    events = NULL;
    schedule_unlock();
    streams_flush_output(device);
    streams_reset_memory(device);
    streams_reset_limits();
    return cudaSuccess;
}

const HdStreamOps scheduled_stream_ops = {
    .identify = streams_identify,
    .attribute = streams_attribute,
    .reset = reset,
    .enter = enter,
    .synchronize = streams_synchronize,
    .flush_output = streams_flush_output,
    .get_limit = streams_get_limit,
    .set_limit = streams_set_limit,
    .allocate = streams_allocate,
    .release = streams_release,
    .allocate_async = streams_allocate_async,
    .release_async = streams_release_async,
    .available = streams_available,
    .locate = streams_locate,
    .map_host = streams_map_host,
    .copy = streams_copy,
    .fill = streams_fill,
    .priority_range = priority_range,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .describe_stream = describe_stream,
    .await_stream = await_stream,
    .follow_event = follow_event,
    .call_host = streams_call_host,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .record_event = record_event,
    .await_event = await_event,
    .elapsed = elapsed,
    .find_variable = streams_find_variable,
    .find_kernel = streams_find_kernel,
    .get_kernel_attribute = streams_get_kernel_attribute,
    .set_kernel_attribute = streams_set_kernel_attribute,
    .occupancy = streams_occupancy,
    .launch = streams_launch,
};
