/* Queues, their commands, and events. */
#pragma once

#include "api/opencl/api.h"

typedef struct HdCommand HdCommand;
typedef struct HdQueueThread HdQueueThread;
typedef void HdEventFunction(cl_event, cl_int status, void *data);

typedef struct HdEventCallback {
    struct HdEventCallback *next;
    cl_event event; /* held */
    cl_int status;  /* that it waits for, and then the one that it is told */
    HdEventFunction *function;
    void *data;
} HdEventCallback;

struct _cl_event {
    HdObject object;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event */
    cl_command_type type;
    /* With the lock. */
    cl_int status;
    bool is_followed;              /* by a command of another queue */
    cl_ulong times[CL_QUEUED + 1]; /* by status, if its queue profiles */
    HdEventCallback *callbacks;
};

/* Calls one of the channel's functions, and gives OpenCL's status. */
#define ON_QUEUE(queue, function, ...) \
    opencl_status_of((queue)->device, function(&(queue)->channel, ##__VA_ARGS__))

struct _cl_command_queue {
    HdObject object;
    cl_context context;
    int place; /* of its device in the context */
    cl_command_queue_properties properties;
    cl_device_id device;
    HdChannel channel; /* for the thread that runs a command */
    /* With the lock. */
    HdCommand *first, *last; /* a running one stays in the list */
    uint64_t serial;         /* of the latest command */
    bool is_running;
    unsigned waiters; /* threads of the program, which run its commands while they wait */
    cl_int failure;   /* of a command, until a call that waits has returned it */
    HdQueueThread *thread;
};

/* The first member of a larger structure, which `run` knows. */
struct HdCommand {
    cl_int (*run)(HdCommand *, cl_command_queue); /* may be NULL */
    HdCommand *next;
    uint64_t serial;
    cl_event event;
    bool is_watched;  /* the program has its event, or waits for it */
    bool follows_all; /* in a queue that is out of order: it waits for all earlier commands */
    bool leads_all;   /* likewise, all later ones wait for it */
    const HdSite *site;
    cl_uint wait_count, held_count;
    void **held; /* the events that it waits for, and then other objects */
};

/* What every call that enqueues is given. */
typedef struct {
    cl_command_queue queue;
    cl_command_type type;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool is_blocking;
} HdRequest;

/* ---- schedule.c ---- */

cl_int schedule_open_queue(cl_command_queue queue);
void schedule_close_queue(cl_command_queue queue);

/* Checks the queue and the list of events. */
cl_int command_check(const HdRequest *request);
/* Zeroed, aligned to BUFFER_ALIGN, and with room to hold so many objects; or NULL. Nothing may keep
 * it from being submitted. */
void *command_new(const HdRequest *request, size_t size, size_t objects);
/* Until it has run. */
void command_hold(HdCommand *command, void *object);
cl_int command_submit(const HdRequest *request, HdCommand *command);

/* These need the lock. The first two let go of it while they wait. */
void schedule_await_event(cl_event event);
cl_int schedule_await_queue(cl_command_queue queue);
void schedule_flush(cl_command_queue queue);
void schedule_note_end(cl_event event);

/* ---- events.c ---- */

cl_event event_new(cl_context context, cl_command_queue queue, cl_command_type type);
/* With the lock. */
void event_advance(cl_event event, cl_int status);

static inline bool event_has_ended(cl_event event)
{
    return event->status <= CL_COMPLETE;
}
