/* What the functions of the OpenCL platform share: its objects, and how a call answers. */
#pragma once

#include "api/opencl/functions.h"
#include "runtime/channel.h"
#include "support/vec.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Each returns from the calling function, unless all is well. */
#define NEED(condition, error) \
    do { \
        if (!(condition)) \
            return CL_##error; \
    } while (0)
#define STEP(call) \
    do { \
        cl_int stepped_ = (call); \
        if (stepped_ != CL_SUCCESS) \
            return stepped_; \
    } while (0)

/* ---- objects.c ---- */

typedef enum {
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_EVENT,
    OBJECT_BUFFER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_KIND_COUNT
} HdObjectKind;

/* The first member of what a handle points to. */
typedef struct HdObject {
    const cl_icd_dispatch *dispatch;
    HdObjectKind kind;
    atomic_uint references; /* the program's */
    atomic_uint holds;      /* those, and the platform's own; 0 once it is gone */
    void (*destroy)(void *object);
    struct HdObject *next_free;
} HdObject;

/* Guards what the comments say, and is never held while compiling, running or calling back. */
void opencl_lock(void);
void opencl_unlock(void);
/* Lets go of it meanwhile. `until` is on the monotonic clock, or NULL. */
void opencl_wait(pthread_cond_t *condition, const struct timespec *until);

/* Zeroed, with one reference; or NULL. All of a kind have one size. */
void *object_new(HdObjectKind kind, size_t size, void (*destroy)(void *object));
/* Any value may be asked about. */
bool object_is(const void *handle, HdObjectKind kind);
/* Returns the object. */
void *object_hold(void *object);
/* Without the lock. It may be NULL. */
void object_drop(void *handle);
/* The program's side of those two. False for a handle that is not valid. */
bool object_retain(void *handle, HdObjectKind kind);
bool object_release(void *handle, HdObjectKind kind);

/* Ends a function that makes an object. One that was made in vain is dropped. */
void *opencl_made(void *object, cl_int status, cl_int *error);

/* Where a query's result goes. */
typedef struct {
    size_t room;
    void *value;
    size_t *size;
} HdAnswer;

cl_int opencl_answer(HdAnswer answer, const void *bytes, size_t size);
cl_int opencl_answer_text(HdAnswer answer, const char *text);
/* Needs `answer` in scope. */
#define ANSWER(Type, ...) \
    opencl_answer(answer, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

/* ---- platform.c ---- */

enum {
    MAX_DEVICES = 64, /* so that a set of them is a word */
    QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
    HdDevice *runtime;
    cl_device_type type;
    bool is_in_place; /* its kernels work on the host's memory */
    HdDeviceProfile profile;
};

extern struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
} opencl_platform;

bool opencl_is_device(cl_device_id device);
/* What a failure of a channel to the device means to OpenCL. */
cl_int opencl_status_of(cl_device_id device, cudaError_t error);

/* ---- contexts.c ---- */

typedef void HdNotify(const char *message, const void *, size_t, void *data);

struct _cl_context {
    HdObject object;
    cl_device_id devices[MAX_DEVICES];
    cl_uint device_count;
    cl_context_properties properties[5];
    size_t property_count;
    HdNotify *notify;
    void *notify_data;
};

/* The device's place in the list, or -1. */
int opencl_find_device(const cl_device_id *devices, cl_uint count, cl_device_id device);

static inline int opencl_place_of(cl_context context, cl_device_id device)
{
    return opencl_find_device(context->devices, context->device_count, device);
}
