/* The state behind the driver API. Like the API it is one for the process, and one lock guards it.
 *
 * The functions named cu... have the names, arguments and results of NVIDIA's. */
#pragma once

#include "exec/launch.h"

#include <time.h>

#define EXPORT __attribute__((visibility("default"))) CUresult

typedef uint64_t CUdeviceptr;
typedef struct Context Context;
typedef struct Work Work;

/* A place in a stream: all of its work up to a serial number. It may outlive the stream. */
typedef struct {
    uint64_t stream, serial;
} Mark;

typedef struct Stream {
    struct Stream *next;
    Context *context;
    uint64_t id, latest; /* the serial number of its newest work */
    Work *first, *last;
    uint32_t pending;
    uint64_t queried; /* work up to here has already been called unfinished */
    unsigned flags;
    int priority;
    bool is_destroyed;
} Stream;

typedef struct Event {
    struct Event *next;
    Context *context;
    Mark mark;
    bool is_timed;
    struct timespec time;
} Event;

enum { MEMORY_TYPE_HOST = 1, MEMORY_TYPE_DEVICE = 2, MEMORY_TYPE_UNIFIED = 4 };
enum { LIMIT_STACK, LIMIT_PRINTF, LIMIT_HEAP, LIMIT_COUNT };

/* A device's primary context. */
struct Context {
    int device;
    uint32_t retains, flags;
    CUresult fault; /* sticks until the context is reset */
    size_t limits[LIMIT_COUNT];
    bool has_fixed_limit[LIMIT_COUNT];
    uint32_t peers; /* a bit for each device that it can reach */
    Stream default_stream;
    Module *modules;
};

typedef struct {
    bool is_initialized;
    Model model;
    Memory memory;
    Context contexts[MAX_DEVICES];
    Stream *streams;
    Event *events;
    uint64_t serials;
    uint32_t pending_host_writes;
    bool watches_host_calls;
    /* These are read at exit, without the lock. */
    _Atomic uint64_t bytes_to_device, bytes_from_device;
    _Atomic bool had_context[MAX_DEVICES];
} Driver;

extern Driver driver;

/* ---- context.c ---- */

typedef struct {
    CUresult status;
    Context *context;
    bool holds_lock;
} Entry;

typedef enum { NEEDS_NOTHING, NEEDS_INIT, NEEDS_CONTEXT } Needs;

Entry driver_enter(Needs needs);
void driver_leave(const Entry *entry);

#define TRY(call) \
    do { \
        CUresult tried_ = (call); \
        if (tried_) \
            return tried_; \
    } while (0)

#define REQUIRE(condition, error) TRY((condition) ? CUDA_SUCCESS : CUDA_ERROR_##error)

/* Holds the lock until the function returns, and declares `entry`. */
#define ENTER(needs) \
    __attribute__((cleanup(driver_leave))) const Entry entry = driver_enter(needs); \
    TRY(entry.status)

bool device_exists(int device);
bool context_is_active(const Context *context);

/* ---- queue.c ---- */

/* What a stream does. Extend it by making it the first member of a larger structure. */
struct Work {
    Work *next;
    uint64_t serial;
    CUresult (*run)(Work *work);
    bool writes_host; /* memory that the driver cannot tell is being read later */
    bool runs_after_fault;
};

/* Takes a block from malloc, which may be NULL after a failure. The work runs only once something
 * that the API promises depends on it. */
CUresult stream_submit(Stream *stream, Work *work, CUresult (*run)(Work *work));
CUresult stream_wait_for(Stream *stream, Mark mark);
CUresult stream_finish(Stream *stream);
CUresult context_finish(Context *context);
void finish_everything(void);
CUresult mark_reach(Mark mark);
bool mark_is_reached(Mark mark);
/* Says "not ready" once, and runs the work when asked again. */
CUresult mark_query(Mark mark);

/* ---- host_calls.c ---- */

/* Such a function must not call the API. */
extern _Thread_local bool is_in_host_function;

/* ---- streams.c, events.c, modules.c ---- */

/* Turns a handle into the stream that it stands for. */
CUresult stream_resolve(Context *context, Stream **stream);
void streams_free(Context *context);
void streams_collect(void);
void events_free(const Context *context);
bool kernel_is_loaded(const Context *context, const Function *kernel);
