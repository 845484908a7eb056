/* Streams of work for a device whose operations block, and the threads that run it.
 *
 * Everything here but the two locking functions needs the lock. */
#pragma once

#include "runtime/streams.h"

/* Each does one piece of work at a time. A kernel has the whole device. */
typedef enum {
    UNIT_KERNELS,
    UNIT_TO_DEVICE,
    UNIT_FROM_DEVICE,
    UNIT_WITHIN_DEVICE,
    UNIT_HOST_CALLS,
    UNIT_COUNT,
    UNIT_NONE = UNIT_COUNT /* the work is instant, and is done with the lock */
} HdWorkUnit;

/* A place in a stream: all its work up to a serial number. It may outlive the stream. */
typedef struct {
    uint64_t stream, serial;
} HdMark;

/* Extend it by making it the first member of a larger structure. */
typedef struct HdWork {
    /* A result other than success is a fault, after which only host calls and instant work run. */
    cudaError_t (*run)(struct HdWork *, cudaError_t fault);
    HdWorkUnit unit;
    HdMark after;
    uint64_t serial;
    struct HdWork *next;
} HdWork;

typedef struct HdStream {
    struct HdStream *next;
    uint64_t id, latest;  /* the serial number of its newest work */
    HdWork *first, *last; /* the first stays while it runs */
    unsigned pending, flags;
    int priority; /* lower goes first */
    bool is_running, is_destroyed;
} HdStream;

void schedule_lock(void);
void schedule_unlock(void);

/* It lasts until schedule_reset. This one does not need the lock. */
cudaError_t schedule_fault(void);

HdStream *schedule_create_stream(unsigned flags, int priority);
/* It stays until its work is done. */
void schedule_destroy_stream(HdStream *stream);
/* NULL for a handle that is not valid. */
HdStream *schedule_find_stream(cudaStream_t handle);

/* Takes a block from malloc. If `will_wait`, the caller goes on to schedule_await the result. */
HdMark schedule_submit(HdStream *stream, HdWork *work, bool will_wait);
/* What that would return now. */
HdMark schedule_next_mark(const HdStream *stream);
bool schedule_has_reached(HdMark mark);

/* These let go of the lock while they wait, and return the fault. */
cudaError_t schedule_await(HdMark mark, bool only_asks);
/* The legacy stream counts as busy while a blocking stream is. */
cudaError_t schedule_await_stream(const HdStream *stream, bool only_asks);
cudaError_t schedule_await_all(void);
/* Waits for all work that no host call holds up, unless this thread is in the middle of some. */
void schedule_settle(void);
/* Waits, destroys all streams and clears the fault. */
void schedule_reset(void);
