/* Work depends only on work with a lower serial number, so the oldest can always run.
 *
 * A thread that waits runs work itself, which saves a switch of threads. It takes only what it
 * is waiting for, and no host call, which might want a lock that the thread holds. */
#include "runtime/device/streams/schedule.h"

#include "runtime/device/threads.h"

#include <pthread.h>
#include <stdlib.h>

/* As on a GPU, a program that runs far ahead is held back. */
enum { MAX_PENDING = 4096, EVERY_STREAM = 0, LEGACY_ID = 1 };

static HdStream legacy = {.id = LEGACY_ID};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_finished;
    HdStream *streams;
    uint64_t serial;
    bool is_busy[UNIT_COUNT];
    pthread_t runners[UNIT_COUNT]; /* of the busy ones */
    int workers, idle_workers;
    _Atomic cudaError_t fault;
    pthread_key_t own_stream; /* the id of the stream that cudaStreamPerThread means */
    bool has_key;
} schedule = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER,
              &legacy, .serial = LEGACY_ID};

#define FOR_EACH_STREAM(stream) \
    for (HdStream *stream = schedule.streams; (stream); (stream) = (stream)->next)

void schedule_lock(void)
{
    pthread_mutex_lock(&schedule.lock);
}

void schedule_unlock(void)
{
    pthread_mutex_unlock(&schedule.lock);
}

cudaError_t schedule_fault(void)
{
    return schedule.fault;
}

/* ---- Streams ---- */

static HdStream *stream_with_id(uint64_t id)
{
    FOR_EACH_STREAM(stream)
        if (stream->id == id)
            return stream;
    return NULL;
}

HdStream *schedule_create_stream(unsigned flags, int priority)
{
    HdStream *stream = runtime_allocate(sizeof *stream);
    *stream = (HdStream){
        .next = legacy.next, .id = ++schedule.serial, .flags = flags, .priority = priority};
    return legacy.next = stream;
}

static void free_finished_streams(void)
{
    for (HdStream **link = &legacy.next, *stream; (stream = *link);) {
        if (stream->is_destroyed && !stream->first) {
            *link = stream->next;
            free(stream);
        } else {
            link = &stream->next;
        }
    }
}

void schedule_destroy_stream(HdStream *stream)
{
    stream->is_destroyed = true;
    free_finished_streams();
}

static void destroy_own_stream(void *id)
{
    schedule_lock();
    HdStream *stream = stream_with_id((uintptr_t)id);
    if (stream)
        schedule_destroy_stream(stream);
    schedule_unlock();
}

static HdStream *own_stream(void)
{
    if (!schedule.has_key && pthread_key_create(&schedule.own_stream, destroy_own_stream) != 0)
        return &legacy; /* whose order is only stricter */
    schedule.has_key = true;
    HdStream *stream = stream_with_id((uintptr_t)pthread_getspecific(schedule.own_stream));
    if (!stream) {
        stream = schedule_create_stream(cudaStreamDefault, 0);
        pthread_setspecific(schedule.own_stream, (void *)stream->id);
    }
    return stream;
}

HdStream *schedule_find_stream(cudaStream_t handle)
{
    if (!handle || handle == cudaStreamLegacy)
        return &legacy;
    if (handle == cudaStreamPerThread)
        return own_stream();
    FOR_EACH_STREAM(stream)
        if (stream == (HdStream *)handle && !stream->is_destroyed)
            return stream;
    return NULL;
}

/* ---- What can run ---- */

static bool has_work_up_to(const HdStream *stream, uint64_t serial)
{
    return stream->first && stream->first->serial <= serial;
}

bool schedule_has_reached(HdMark mark)
{
    const HdStream *stream = mark.serial ? stream_with_id(mark.stream) : NULL;
    return !stream || !has_work_up_to(stream, mark.serial);
}

/* The legacy stream and the blocking streams each wait for the other's earlier work. */
static bool is_held_by_others(const HdStream *stream, uint64_t serial)
{
    if (stream != &legacy)
        return !(stream->flags & cudaStreamNonBlocking) && has_work_up_to(&legacy, serial);
    for (const HdStream *other = legacy.next; other; other = other->next)
        if (!(other->flags & cudaStreamNonBlocking) && has_work_up_to(other, serial))
            return true;
    return false;
}

static bool is_ready(const HdStream *stream)
{
    const HdWork *work = stream->first;
    return work && !stream->is_running &&
           (work->unit == UNIT_NONE || !schedule.is_busy[work->unit]) &&
           schedule_has_reached(work->after) && !is_held_by_others(stream, work->serial);
}

static bool goes_before(const HdStream *a, const HdStream *b)
{
    return a->priority != b->priority ? a->priority < b->priority
                                      : a->first->serial < b->first->serial;
}

/* Whether the mark surely cannot be reached before the stream's first work is done. */
static bool is_needed_for(const HdStream *stream, HdMark goal)
{
    return has_work_up_to(stream, goal.serial) &&
           (goal.stream == EVERY_STREAM || goal.stream == stream->id ||
            (goal.stream == LEGACY_ID && !(stream->flags & cudaStreamNonBlocking)));
}

/* For a thread that waits for `goal`, or else for a worker. */
static HdStream *choose(const HdMark *goal)
{
    HdStream *best = NULL;
    FOR_EACH_STREAM(stream)
        if (is_ready(stream) && (!best || goes_before(stream, best)) &&
            (!goal || (is_needed_for(stream, *goal) && stream->first->unit != UNIT_HOST_CALLS)))
            best = stream;
    return best;
}

/* ---- Running it ---- */

static void retire_first(HdStream *stream)
{
    HdWork *work = stream->first;
    stream->first = work->next;
    stream->pending--;
    free(work);
}

static void do_instant_work(void)
{
    for (bool has_progressed = true; has_progressed;) {
        has_progressed = false;
        FOR_EACH_STREAM(stream) {
            while (stream->first && stream->first->unit == UNIT_NONE && is_ready(stream)) {
                if (stream->first->run)
                    stream->first->run(stream->first, schedule.fault);
                retire_first(stream);
                has_progressed = true;
            }
        }
    }
}

static void *worker_main(void *unused);

/* False if there is none, and the system refuses one. */
static bool call_worker(void)
{
    if (schedule.idle_workers) {
        pthread_cond_signal(&schedule.has_work);
    } else if (schedule.workers < UNIT_COUNT) {
        cpu_set_t places;
        threads_find_places(&places);
        bool has_started = threads_start(worker_main, NULL, &places);
        schedule.workers += has_started;
        schedule.idle_workers += has_started;
    }
    return schedule.workers;
}

static void hand_over(void)
{
    if (choose(NULL))
        call_worker();
}

static void run_first(HdStream *stream)
{
    HdWork *work = stream->first;
    cudaError_t fault = schedule.fault;
    if (!fault || work->unit == UNIT_HOST_CALLS) {
        stream->is_running = schedule.is_busy[work->unit] = true;
        schedule.runners[work->unit] = pthread_self();
        hand_over();
        schedule_unlock();
        fault = work->run(work, fault);
        schedule_lock();
        stream->is_running = schedule.is_busy[work->unit] = false;
    }
    if (!schedule.fault)
        schedule.fault = fault;
    retire_first(stream);
    do_instant_work();
    free_finished_streams();
    pthread_cond_broadcast(&schedule.has_finished);
}

static void *worker_main(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "heddle-stream");
    schedule_lock();
    for (;;) {
        schedule.idle_workers--;
        for (HdStream *stream; (stream = choose(NULL));)
            run_first(stream);
        schedule.idle_workers++;
        pthread_cond_wait(&schedule.has_work, &schedule.lock);
    }
    return NULL;
}

/* Runs one piece of work, or waits until another thread has. */
static void make_progress(HdMark goal)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    HdStream *stream = choose(&goal);
    if (!stream && (stream = choose(NULL)) && call_worker())
        stream = NULL;
    if (stream)
        run_first(stream);
    else
        pthread_cond_wait(&schedule.has_finished, &schedule.lock);
    pthread_setcancelstate(cancel_state, NULL);
}

/* Without a worker, one who only asks would be told "not ready" for ever. */
static bool need_not_wait(bool only_asks)
{
    return only_asks && (schedule.workers || call_worker());
}

cudaError_t schedule_await(HdMark mark, bool only_asks)
{
    while (!schedule_has_reached(mark)) {
        REQUIRE(!need_not_wait(only_asks), NotReady);
        make_progress(mark);
    }
    hand_over();
    return schedule.fault;
}

static bool any_has_work_up_to(uint64_t serial)
{
    FOR_EACH_STREAM(stream)
        if (has_work_up_to(stream, serial))
            return true;
    return false;
}

cudaError_t schedule_await_stream(const HdStream *stream, bool only_asks)
{
    HdMark end = {stream->id, stream->latest};
    bool is_legacy = stream == &legacy;
    uint64_t newest = is_legacy ? schedule.serial : end.serial;
    while (!schedule_has_reached(end) || (is_legacy && is_held_by_others(&legacy, newest))) {
        REQUIRE(!need_not_wait(only_asks), NotReady);
        make_progress((HdMark){end.stream, newest});
    }
    hand_over();
    return schedule.fault;
}

cudaError_t schedule_await_all(void)
{
    for (uint64_t newest = schedule.serial; any_has_work_up_to(newest);)
        make_progress((HdMark){EVERY_STREAM, newest});
    hand_over();
    return schedule.fault;
}

static bool can_progress_up_to(uint64_t serial)
{
    FOR_EACH_STREAM(stream)
        if (has_work_up_to(stream, serial) && stream->first->unit != UNIT_HOST_CALLS &&
            (stream->is_running || is_ready(stream)))
            return true;
    return false;
}

void schedule_settle(void)
{
    /* A signal handler may be what has called exit. */
    for (HdWorkUnit unit = 0; unit < UNIT_HOST_CALLS; unit++)
        if (schedule.is_busy[unit] && pthread_equal(schedule.runners[unit], pthread_self()))
            return;
    for (uint64_t newest = schedule.serial; can_progress_up_to(newest);)
        make_progress((HdMark){EVERY_STREAM, newest});
}

HdMark schedule_next_mark(const HdStream *stream)
{
    return (HdMark){stream->id, schedule.serial + 1};
}

HdMark schedule_submit(HdStream *stream, HdWork *work, bool will_wait)
{
    work->next = NULL;
    work->serial = stream->latest = ++schedule.serial;
    *(stream->first ? &stream->last->next : &stream->first) = work;
    stream->last = work;
    HdMark mark = {stream->id, work->serial};
    if (++stream->pending > MAX_PENDING)
        schedule_await((HdMark){stream->id, stream->first->serial}, false);
    else if (work->unit == UNIT_NONE)
        do_instant_work();
    else if (!will_wait && work == stream->first && is_ready(stream))
        call_worker();
    return mark;
}

void schedule_reset(void)
{
    schedule_await_all();
    for (HdStream *stream = legacy.next; stream; stream = stream->next)
        stream->is_destroyed = true;
    free_finished_streams();
    schedule.fault = cudaSuccess;
}
