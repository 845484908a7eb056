/* Writes the trace in Chrome's Trace Event Format, which Perfetto reads.
 *
 * Each event is written when it ends, over the file's closing brackets and with new ones. So
 * nothing is kept in memory, and the file is whole JSON even if the program crashes. */
#include "runtime/trace.h"

#include "runtime/device/cpu/wait.h"
#include "runtime/rank.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

/* The format knows only processes and threads. The host and each device appear as a process, and a
 * device's tracks as threads, with numbers above any that Linux gives. */
enum { HOST_PROCESS = 1, FIRST_DEVICE_PROCESS = 2, FIRST_TRACK = 1 << 23, LANES = 64 };

/* Spans of one thread may not overlap, so work that does gets a further lane. A bit for each. */
typedef struct {
    uint64_t busy, named;
} HdTrack;

static const struct {
    const char *track, *work, *wait, *category;
} words[TRACE_KIND_COUNT] = {
    [TRACE_TO_DEVICE] = {"to device", "copy to device", "wait for copy to device", "copy"},
    [TRACE_KERNEL] = {"kernels", "kernel", "wait for kernel", "kernel"},
    [TRACE_FROM_DEVICE] = {"from device", "copy from device", "wait for copy from device", "copy"},
    [TRACE_ON_DEVICE] = {"within device", "copy within device", "wait for copy within device",
                         "copy"},
};

bool trace_is_on;

static struct {
    pthread_mutex_t lock;
    char *path;
    int file;  /* -1 after a failure */
    off_t end; /* of the last event */
    int64_t origin;
    HdTrack *tracks; /* TRACE_KIND_COUNT for each device */
} trace = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* ---- The file: with the lock ---- */

static void give_up(const char *why)
{
    runtime_warn(NULL, "cannot write HEDDLE_TRACE to '%s': %s", trace.path, why);
    trace.file = -1;
}

/* Takes the event, which is NULL if memory was short. */
static void write_event(json_t *event)
{
    static const char closing[] = "\n]}\n";
    char *text = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
    if (text && trace.file >= 0) {
        const char *before = trace.end ? ",\n" : "{\"traceEvents\":[\n";
        struct iovec parts[] = {{(void *)before, strlen(before)},
                                {text, strlen(text)},
                                {(void *)closing, strlen(closing)}};
        size_t length = parts[0].iov_len + parts[1].iov_len;
        int cancel_state;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
        ssize_t written = pwritev(trace.file, parts, 3, trace.end);
        if (written != (ssize_t)(length + parts[2].iov_len))
            give_up(strerror(written < 0 ? errno : ENOSPC));
        pthread_setcancelstate(cancel_state, NULL);
        trace.end += (off_t)length;
    }
    free(text);
}

/* JSON is UTF-8, which a file's name need not be. This changes `text` if it is not. */
static json_t *string_of(char *text)
{
    json_t *string = json_string(text);
    for (char *at = text; !string && *at; at++)
        if (*at & 0x80)
            *at = '?';
    return string ? string : json_string(text);
}

static void write_name(const char *of_what, int process, int thread, char *name)
{
    write_event(json_pack("{ss ss si si s{so}}", "name", of_what, "ph", "M", "pid", process, "tid",
                          thread, "args", "name", string_of(name)));
}

/* ---- Starting ---- */

/* The file is the parent's. */
static void stop_in_child(void)
{
    trace_is_on = false;
}

static void write_device_name(const char *kind, const HdDevice *device)
{
    char description[256], name[320];
    device->ops->describe(device, description, sizeof description);
    snprintf(name, sizeof name, "%s device %d: %s", kind, device->number, description);
    write_name("process_name", FIRST_DEVICE_PROCESS + device->number, 0, name);
}

void trace_name_device(const char *kind, const HdDevice *device)
{
    pthread_mutex_lock(&trace.lock);
    if (trace_is_on)
        write_device_name(kind, device);
    pthread_mutex_unlock(&trace.lock);
}

void trace_open(const HdDevices *devices)
{
    const char *path = runtime_setting("HEDDLE_TRACE");
    if (!path)
        return;
    trace.path = rank_own_path(path);
    trace.file = open(trace.path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (trace.file < 0) {
        give_up(strerror(errno));
        return;
    }
    write_name("process_name", HOST_PROCESS, 0, (char[]){"host"});
    for (int i = 0; i < devices->count; i++)
        write_device_name(devices->kind, &devices->items[i]);
    trace.tracks =
        runtime_allocate(((size_t)devices->count + 1) * sizeof(HdTrack[TRACE_KIND_COUNT]));
    trace.origin = wait_nanoseconds();
    pthread_atfork(NULL, NULL, stop_in_child);
    trace_is_on = trace.file >= 0;
}

/* ---- Spans ---- */

static int track_number(const HdTraceSpan *span)
{
    return span->device->number * TRACE_KIND_COUNT + (int)span->kind;
}

HdTraceSpan trace_open_span(const HdDevice *device, HdTraceKind kind, bool is_wait)
{
    HdTraceSpan span = {.device = device, .kind = kind, .is_wait = is_wait};
    if (!is_wait) {
        HdTrack *track = &trace.tracks[track_number(&span)];
        pthread_mutex_lock(&trace.lock);
        span.lane = ~track->busy ? (unsigned)__builtin_ctzll(~track->busy) : LANES - 1;
        track->busy |= 1ULL << span.lane;
        pthread_mutex_unlock(&trace.lock);
    }
    span.start = wait_nanoseconds();
    return span;
}

/* These two return the thread's number in the trace, and name it on first use. */

static int host_thread(void)
{
    static _Thread_local int thread;
    if (!thread) {
        thread = gettid();
        write_name("thread_name", HOST_PROCESS, thread,
                   thread == getpid() ? (char[]){"main thread"} : (char[]){"thread"});
    }
    return thread;
}

static int leave_lane(const HdTraceSpan *span, int process)
{
    HdTrack *track = &trace.tracks[track_number(span)];
    int thread = FIRST_TRACK + track_number(span) * LANES + (int)span->lane;
    uint64_t bit = 1ULL << span->lane;
    if (!(track->named & bit)) {
        char name[32];
        snprintf(name, sizeof name, "%s", words[span->kind].track);
        write_name("thread_name", process, thread, name);
    }
    track->named |= bit;
    track->busy &= ~bit;
    return thread;
}

static json_t *arguments_of(const HdTraceSpan *span, const HdSite *site, size_t bytes)
{
    json_t *arguments = json_pack("{si}", "device", span->device->number);
    if (bytes)
        json_object_set_new(arguments, "bytes", json_integer((json_int_t)bytes));
    char *source;
    if (site && asprintf(&source, "%s:%u", site->__file, site->__line) >= 0) {
        json_object_set_new(arguments, "source", string_of(source));
        free(source);
    }
    return arguments;
}

void trace_close_span(const HdTraceSpan *span, const HdSite *site, size_t bytes)
{
    double start = (double)(span->start - trace.origin) / 1e3; /* microseconds */
    double duration = (double)(wait_nanoseconds() - span->start) / 1e3;
    json_t *arguments = arguments_of(span, site, bytes);
    const char *name = span->is_wait ? words[span->kind].wait : words[span->kind].work;
    const char *category = span->is_wait ? "wait" : words[span->kind].category;
    int process = span->is_wait ? HOST_PROCESS : FIRST_DEVICE_PROCESS + span->device->number;

    pthread_mutex_lock(&trace.lock);
    int thread = span->is_wait ? host_thread() : leave_lane(span, process);
    write_event(json_pack("{ss ss ss sf sf si si so}", "name", name, "cat", category, "ph", "X",
                          "ts", start, "dur", duration, "pid", process, "tid", thread, "args",
                          arguments));
    pthread_mutex_unlock(&trace.lock);
}

/* A program that never asked for a device still leaves a trace, without events. */
__attribute__((destructor)) static void open_at_last(void)
{
    if (runtime_setting("HEDDLE_TRACE") && !runtime_is_shadowed())
        devices_find();
}
