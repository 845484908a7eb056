/* The cuda device: NVIDIA's GPUs through their driver, or the simulator in the driver's place.
 *
 * Nothing is given back to the driver at exit, since it may have shut down by then. An error ends
 * the program, at the line of the construct that this thread is carrying out; but the operations in
 * streams.c return theirs. */
#pragma once

#include "runtime/device.h"
#include "runtime/device/cuda/api.h"
#include "support/map.h"
#include "target/ptx/launch.h"
#include "target/ptx/targets.h"

#include <pthread.h>

extern const HdDeviceOps cuda_device_ops, sim_device_ops;
extern const HdStreamOps cuda_stream_ops;
extern const HdJitOps cuda_jit_ops;

typedef struct HdCudaDriver HdCudaDriver;
typedef struct HdCudaQueue HdCudaQueue;
typedef struct HdCudaStage HdCudaStage;
typedef struct HdCudaPool HdCudaPool;
typedef struct HdCudaOutput HdCudaOutput;

typedef struct {
    const HdCudaDriver *driver;
    const HdCudaApi *api;
    CUdevice handle;
    int number; /* OpenMP's, which skips the GPUs that cannot be used */
    char name[128];
    uint32_t sm, processors;
    size_t memory_size;
    HdCudaPool *pool;
    atomic_bool must_keep_context; /* it holds OpenMP's mappings, or __managed__ variables */
    unsigned resets;               /* of its context, each of which unloads the modules */

    pthread_mutex_t lock; /* of what follows; never held while waiting for the GPU's work */
    CUcontext context;    /* retained at first use, since that takes time and memory */
    HdCudaQueue *idle_queues;
    HdCudaStage *idle_stages;
    const HdCudaQueue *uploader; /* the last to begin an upload that may be unfinished, or NULL */
    CUevent uploaded;            /* follows all such uploads */
} HdGpu;

struct HdCudaDriver {
    bool is_simulator;
    CUresult (*allow_pageable_access)(void); /* the simulator's, which otherwise reports one */
    HdCudaApi api;
    int version; /* 12040 for CUDA 12.4 */
    HdGpu *gpus;
    int gpu_count;
    char why_not[384];
    bool is_forked; /* this process is a child, where the driver does not work */
};

/* ---- device.c ---- */

HdGpu *cuda_gpu_of(const HdDevice *device);

/* ---- driver.c ---- */

/* Opens the library and finds its GPUs, or leaves none and says why not. */
void cuda_driver_open(HdCudaDriver *driver);

/* Its name and meaning. */
typedef struct {
    char text[192];
} HdCudaErrorText;
HdCudaErrorText cuda_error_text(const HdCudaApi *api, CUresult error);

/* Ends the program unless the result is success. `action` follows "cannot". */
void cuda_check(const HdGpu *gpu, CUresult result, const char *action);
/* As runtime_allocate, but it fails as those do. */
void *cuda_allocate_record(const HdGpu *gpu, size_t size);
/* The same, for a failure about which there is more to say. */
_Noreturn void cuda_fail(const HdGpu *gpu, CUresult result, const char *action, const char *more);

/* While a thread has one, those two jump to it instead. */
typedef struct {
    jmp_buf place;
    CUresult result;
    int entries; /* calls of cuda_enter that have not been left */
} HdCudaCatcher;
extern _Thread_local HdCudaCatcher *cuda_catcher;

/* ---- queue.c ---- */

/* The primary context. */
CUresult cuda_retain_context(HdGpu *gpu, CUcontext *context);
/* Forgets it and all that was made in it, after a reset. */
void cuda_forget_context(HdGpu *gpu);

/* Makes the primary context current, above whatever the program has made current. False if the
 * driver has shut down, as it does while the program exits. */
bool cuda_try_enter(HdGpu *gpu);
void cuda_enter(HdGpu *gpu);
void cuda_leave(HdGpu *gpu);

/* Enters, and takes a stream that no other thread has, behind all uploads so far. */
HdCudaQueue *cuda_queue_take(HdGpu *gpu);
CUstream cuda_queue_stream(const HdCudaQueue *queue);
/* Waits for its work, gives it back and leaves. */
void cuda_queue_finish(HdCudaQueue *queue, const char *action);

/* The construct whose kernel this thread has found and has yet to launch, or NULL. */
extern _Thread_local const HdSite *cuda_coming_launch;

void cuda_copy(HdGpu *gpu, HdDirection direction, uint64_t to, uint64_t from, size_t size);
void cuda_copy_between(HdGpu *to_gpu, uint64_t to, HdGpu *from_gpu, uint64_t from, size_t size);

/* ---- staging.c: in the context ---- */

/* Copies on the stream, and waits. False if the driver had better be given the host memory itself:
 * it is page-locked already, or none can be locked. */
bool cuda_copy_staged(HdGpu *gpu, CUstream stream, HdDirection direction, char *host,
                      uint64_t device, size_t size, const char *action);

/* ---- memory.c ---- */

HdCudaPool *cuda_pool_new(void);
/* 0 if memory is short. */
uint64_t cuda_allocate(HdGpu *gpu, size_t size, size_t alignment);
void cuda_release(HdGpu *gpu, uint64_t address);
/* Frees the blocks that are kept for reuse. */
void cuda_trim(HdGpu *gpu);

/* The result of a call to the driver, which is tried again after trimming if memory is short. */
#define CUDA_WITH_ROOM(gpu, call) \
    __extension__({ \
        CUresult result_ = (call); \
        result_ == CUDA_ERROR_OUT_OF_MEMORY ? (cuda_trim(gpu), (call)) : result_; \
    })

/* Evicts what the ledger has cached, if anything. That makes copies, so it is not for the code that
 * serves them. */
bool cuda_evict(HdGpu *gpu);

/* Likewise, with a last try after evicting. */
#define CUDA_WITH_ALL_ROOM(gpu, call) \
    __extension__({ \
        CUresult first_ = CUDA_WITH_ROOM(gpu, call); \
        first_ == CUDA_ERROR_OUT_OF_MEMORY &&cuda_evict(gpu) ? (call) : first_; \
    })

/* ---- code.c ---- */

typedef struct {
    const char *ptx;
    bool has_line_info;
    HdMap kernels;  /* from symbol to HdPtxKernel */
    uint32_t needs; /* of all of them */
} HdCudaCode;

/* The target of the image's best embedded PTX for the GPU, or else the GPU's own. */
const HdPtxTarget *cuda_choose_target(const HdImage *image, const HdGpu *gpu);
HdCudaCode cuda_make_code(HdArena *arena, const HdImage *image, const HdPtxTarget *target,
                          const HdGpu *gpu);

/* ---- module.c ---- */

typedef struct {
    const HdPtxKernel *ptx;
    CUfunction function;
    HdGpuLimits limits;
    HdCudaOutput *output; /* NULL unless it may print or abort */
} HdCudaKernel;

/* These load the image if need be. Asked the same again, they do not call the driver. */
const HdCudaKernel *cuda_find_kernel(HdGpu *gpu, HdSite *site);
uint64_t cuda_find_variable(HdGpu *gpu, HdImage *image, const char *symbol);
/* The same, but failures are returned, and the site keeps nothing. */
CUresult cuda_try_find_kernel(HdGpu *gpu, const HdSite *site, const HdCudaKernel **kernel);
CUresult cuda_try_find_variable(HdGpu *gpu, HdImage *image, const char *symbol, uint64_t *address);
/* For an image that does not last: before its first use, and after its last. */
void cuda_adopt_image(const HdGpu *gpu, HdArena *arena, HdImage *image);
void cuda_unload_image(HdGpu *gpu, HdImage *image);
/* Around fork, since a child looks variables up when it exits. */
void cuda_lock_modules(void);
void cuda_unlock_modules(void);

/* ---- limits.c: in the context ---- */

/* Before a module that calls malloc is loaded. */
void cuda_raise_heap_limit(HdGpu *gpu);
/* Before a kernel that may recur is launched. */
void cuda_raise_stack_limit(HdGpu *gpu, CUfunction function);

/* ---- output.c ---- */

/* Fills a module's HdGpuState. The result is NULL unless it `needs_output`. */
HdCudaOutput *cuda_output_connect(HdGpu *gpu, uint64_t state, bool needs_output);
/* Around each kernel that uses it. The second prints what that has written. */
void cuda_output_begin(HdCudaOutput *output);
void cuda_output_end(HdCudaOutput *output);
/* In place of the second, for a kernel that is not waited for. */
void cuda_output_end_launch(HdCudaOutput *output);
/* Prints what such kernels have written so far, without calling the driver. */
void cuda_output_flush(HdGpu *gpu);
/* Empties the buffers that are filling up, for which it waits for all the GPU's work. */
CUresult cuda_output_make_room(HdGpu *gpu);
/* After a fault: prints all that is left. True if a kernel has failed an assertion. */
bool cuda_output_explain_fault(HdGpu *gpu);
/* Before its module is unloaded, with the modules' lock. Another module may then have the buffer.
 */
void cuda_output_disconnect(HdCudaOutput *output);
/* Before a reset. */
void cuda_output_forget(HdGpu *gpu);
/* After an error, for which the program is about to end: prints what kernels have left, and aborts
 * if one of them asked to. Only the first thread to call it returns. */
void cuda_output_salvage(void);
