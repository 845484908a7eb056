/* The context, streams and copies.
 *
 * An operation takes a stream for itself and waits for it, so host threads do not wait for one
 * another's kernels. The streams are of the default kind, which keeps them in order with what the
 * program or a library such as cuBLAS puts on the null stream. */
#include "runtime/device/cuda/cuda.h"

#include <stdlib.h>
#include <string.h>

enum { STAGING_SIZE = 64 << 10 };

struct HdCudaQueue {
    HdGpu *gpu;
    CUstream stream;
    /* Page-locked, for small copies. The part that is used belongs to unfinished uploads. */
    char *staging;
    size_t staging_used;
    HdCudaQueue *next_idle;
};

_Thread_local const HdSite *cuda_coming_launch;

/* ---- The context ---- */

CUresult cuda_retain_context(HdGpu *gpu, CUcontext *context)
{
    if ((*context = __atomic_load_n(&gpu->context, __ATOMIC_ACQUIRE)))
        return CUDA_SUCCESS;
    CUresult result = CUDA_SUCCESS;
    pthread_mutex_lock(&gpu->lock);
    if (!(*context = gpu->context) &&
        (result = gpu->api->DevicePrimaryCtxRetain(context, gpu->handle)) == CUDA_SUCCESS)
        __atomic_store_n(&gpu->context, *context, __ATOMIC_RELEASE);
    pthread_mutex_unlock(&gpu->lock);
    return result;
}

void cuda_forget_context(HdGpu *gpu)
{
    pthread_mutex_lock(&gpu->lock);
    for (HdCudaQueue *queue; (queue = gpu->idle_queues); free(queue))
        gpu->idle_queues = queue->next_idle;
    gpu->context = NULL;
    gpu->uploader = NULL;
    gpu->uploaded = NULL;
    gpu->resets++;
    pthread_mutex_unlock(&gpu->lock);
}

static void count_entry(int change)
{
    if (cuda_catcher)
        cuda_catcher->entries += change;
}

static CUcontext context_of(HdGpu *gpu)
{
    if (gpu->driver->is_forked)
        runtime_fail(runtime_current_site,
                     "NVIDIA's driver does not work in a process that was forked after it had "
                     "started; fork before the first use of a device, or set HEDDLE_DEVICE=cpu");
    CUcontext context;
    cuda_check(gpu, cuda_retain_context(gpu, &context), "make a context");
    return context;
}

bool cuda_try_enter(HdGpu *gpu)
{
    CUresult result = gpu->api->CtxPushCurrent(context_of(gpu));
    if (result == CUDA_ERROR_DEINITIALIZED)
        return false;
    cuda_check(gpu, result, "enter the context");
    count_entry(1);
    return true;
}

void cuda_enter(HdGpu *gpu)
{
    cuda_check(gpu, gpu->api->CtxPushCurrent(context_of(gpu)), "enter the context");
    count_entry(1);
}

void cuda_leave(HdGpu *gpu)
{
    CUcontext context;
    count_entry(-1);
    cuda_check(gpu, gpu->api->CtxPopCurrent(&context), "leave the context");
}

/* ---- Queues ---- */

static HdCudaQueue *new_queue(HdGpu *gpu)
{
    HdCudaQueue *queue = cuda_allocate_record(gpu, sizeof *queue);
    void *staging;
    CUresult result =
        CUDA_WITH_ROOM(gpu, gpu->api->StreamCreate(&queue->stream, CU_STREAM_DEFAULT));
    cuda_check(gpu, result, "make a stream");
    cuda_check(gpu, gpu->api->MemHostAlloc(&staging, STAGING_SIZE, 0), "lock host memory");
    queue->gpu = gpu;
    queue->staging = staging;
    return queue;
}

/* Needs the GPU's lock. */
static void follow_uploads(const HdCudaQueue *queue)
{
    const HdGpu *gpu = queue->gpu;
    if (gpu->uploader && gpu->uploader != queue)
        cuda_check(gpu, gpu->api->StreamWaitEvent(queue->stream, gpu->uploaded, 0),
                   "order two streams");
}

/* In the context. */
static HdCudaQueue *take_queue(HdGpu *gpu)
{
    pthread_mutex_lock(&gpu->lock);
    HdCudaQueue *queue = gpu->idle_queues;
    if (queue) {
        gpu->idle_queues = queue->next_idle;
    } else {
        pthread_mutex_unlock(&gpu->lock);
        queue = new_queue(gpu);
        pthread_mutex_lock(&gpu->lock);
    }
    follow_uploads(queue);
    pthread_mutex_unlock(&gpu->lock);
    return queue;
}

static void wait_for(HdCudaQueue *queue, const char *action)
{
    cuda_check(queue->gpu, queue->gpu->api->StreamSynchronize(queue->stream), action);
    queue->staging_used = 0;
}

static void give_back(HdCudaQueue *queue)
{
    HdGpu *gpu = queue->gpu;
    pthread_mutex_lock(&gpu->lock);
    if (gpu->uploader == queue && !queue->staging_used)
        gpu->uploader = NULL;
    queue->next_idle = gpu->idle_queues;
    gpu->idle_queues = queue;
    pthread_mutex_unlock(&gpu->lock);
    cuda_leave(gpu);
}

HdCudaQueue *cuda_queue_take(HdGpu *gpu)
{
    cuda_enter(gpu);
    return take_queue(gpu);
}

CUstream cuda_queue_stream(const HdCudaQueue *queue)
{
    return queue->stream;
}

void cuda_queue_finish(HdCudaQueue *queue, const char *action)
{
    wait_for(queue, action);
    give_back(queue);
}

/* ---- Copies ---- */

/* Later work on any of our streams follows it, so nobody need wait for it now. */
static void begin_upload(HdCudaQueue *queue, uint64_t to, const void *from, size_t size)
{
    static const char action[] = "copy from the host";
    HdGpu *gpu = queue->gpu;
    char *staged = memcpy(queue->staging + queue->staging_used, from, size);
    queue->staging_used += align_up(size, 16);
    cuda_check(gpu, gpu->api->MemcpyHtoDAsync(to, staged, size, queue->stream), action);

    pthread_mutex_lock(&gpu->lock);
    if (!gpu->uploaded)
        cuda_check(gpu, gpu->api->EventCreate(&gpu->uploaded, CU_EVENT_DISABLE_TIMING), action);
    follow_uploads(queue);
    cuda_check(gpu, gpu->api->EventRecord(gpu->uploaded, queue->stream), action);
    gpu->uploader = queue;
    pthread_mutex_unlock(&gpu->lock);
}

/* After a data construct the program may hand the memory to streams of its own, so the copy must be
 * complete. A small one that this thread makes just before a launch is waited for together with
 * that. */
static void upload(HdGpu *gpu, uint64_t to, const void *from, size_t size)
{
    static const char action[] = "copy from the host";
    /* Once the driver has shut down, nothing could read it. */
    if (!cuda_try_enter(gpu))
        return;
    HdCudaQueue *queue = take_queue(gpu);
    bool is_for_kernel = cuda_coming_launch && cuda_coming_launch == runtime_current_site;
    if (is_for_kernel && size <= STAGING_SIZE - queue->staging_used) {
        begin_upload(queue, to, from, size);
        give_back(queue);
        return;
    }
    if (size <= STAGING_SIZE ||
        !cuda_copy_staged(gpu, queue->stream, COPY_TO_DEVICE, (char *)from, to, size, action))
        cuda_check(gpu, gpu->api->MemcpyHtoDAsync(to, from, size, queue->stream), action);
    cuda_queue_finish(queue, action);
}

static void download(HdGpu *gpu, void *to, uint64_t from, size_t size)
{
    static const char action[] = "copy to the host";
    HdCudaQueue *queue = cuda_queue_take(gpu);
    /* The stream's uploads will have read the staging area before this writes it. */
    void *landing = size <= STAGING_SIZE ? queue->staging : to;
    if (size <= STAGING_SIZE ||
        !cuda_copy_staged(gpu, queue->stream, COPY_FROM_DEVICE, to, from, size, action))
        cuda_check(gpu, gpu->api->MemcpyDtoHAsync(landing, from, size, queue->stream), action);
    wait_for(queue, action);
    if (landing != to)
        memcpy(to, landing, size);
    give_back(queue);
}

static void move(HdGpu *gpu, uint64_t to, uint64_t from, size_t size)
{
    /* The driver leaves an overlap undefined, and other devices do as memmove does. */
    if (to < from + size && from < to + size) {
        void *copy = runtime_allocate(size);
        download(gpu, copy, from, size);
        upload(gpu, to, copy, size);
        free(copy);
        return;
    }
    HdCudaQueue *queue = cuda_queue_take(gpu);
    cuda_check(gpu, gpu->api->MemcpyDtoDAsync(to, from, size, queue->stream), "copy");
    cuda_queue_finish(queue, "copy");
}

void cuda_copy(HdGpu *gpu, HdDirection direction, uint64_t to, uint64_t from, size_t size)
{
    if (direction == COPY_TO_DEVICE)
        upload(gpu, to, (const void *)from, size);
    else if (direction == COPY_FROM_DEVICE)
        download(gpu, (void *)to, from, size);
    else
        move(gpu, to, from, size);
}

/* The driver goes through the host by itself where the two have no direct link. */
void cuda_copy_between(HdGpu *to_gpu, uint64_t to, HdGpu *from_gpu, uint64_t from, size_t size)
{
    static const char action[] = "copy from another GPU";
    cuda_queue_finish(cuda_queue_take(from_gpu), action); /* its unfinished uploads */
    HdCudaQueue *queue = cuda_queue_take(to_gpu);
    cuda_check(to_gpu,
               to_gpu->api->MemcpyPeerAsync(to, context_of(to_gpu), from, context_of(from_gpu),
                                            size, queue->stream),
               action);
    cuda_queue_finish(queue, action);
}
