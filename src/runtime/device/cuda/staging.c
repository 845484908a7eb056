/* Large copies to and from pageable memory, through two page-locked buffers.
 *
 * Given pageable memory, the driver stages it too, but it may block while it does, and the cores
 * cannot share that work. Registering the program's own pages is no way out, since the program may
 * free them, or register them itself, without our knowing. */
#include "runtime/device/staging.h"

#include "runtime/device/cuda/cuda.h"

struct HdCudaStage {
    char *buffers[2];
    CUevent moved[2]; /* follows the GPU's last copy to or from that buffer */
    HdCudaStage *next_idle;
};

typedef struct {
    HdStaging staging;
    HdGpu *gpu;
    CUstream stream;
    HdCudaStage *stage;
    const char *action;
    uint64_t device;
} HdStagedCopy;

/* ---- Buffers ---- */

/* NULL if no more memory can be locked. */
static HdCudaStage *new_stage(HdGpu *gpu)
{
    void *memory;
    CUresult result = gpu->api->MemHostAlloc(&memory, 2 * (size_t)STAGING_LARGEST_CHUNK, 0);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return NULL;
    cuda_check(gpu, result, "lock host memory");
    HdCudaStage *stage = runtime_allocate(sizeof *stage);
    for (size_t i = 0; i < 2; i++) {
        stage->buffers[i] = (char *)memory + i * STAGING_LARGEST_CHUNK;
        result =
            CUDA_WITH_ROOM(gpu, gpu->api->EventCreate(&stage->moved[i], CU_EVENT_DISABLE_TIMING));
        cuda_check(gpu, result, "make an event");
    }
    return stage;
}

static HdCudaStage *take_stage(HdGpu *gpu)
{
    pthread_mutex_lock(&gpu->lock);
    HdCudaStage *stage = gpu->idle_stages;
    if (stage)
        gpu->idle_stages = stage->next_idle;
    pthread_mutex_unlock(&gpu->lock);
    return stage ? stage : new_stage(gpu);
}

static void give_back(HdGpu *gpu, HdCudaStage *stage)
{
    pthread_mutex_lock(&gpu->lock);
    stage->next_idle = gpu->idle_stages;
    gpu->idle_stages = stage;
    pthread_mutex_unlock(&gpu->lock);
}

/* ---- Chunks ---- */

static bool start_moving(HdStaging *staging, size_t buffer, size_t offset, size_t size)
{
    const HdStagedCopy *copy = (HdStagedCopy *)staging;
    const HdCudaApi *api = copy->gpu->api;
    char *staged = staging->buffers[buffer];
    uint64_t device = copy->device + offset;
    cuda_check(copy->gpu,
               staging->direction == COPY_TO_DEVICE
                   ? api->MemcpyHtoDAsync(device, staged, size, copy->stream)
                   : api->MemcpyDtoHAsync(staged, device, size, copy->stream),
               copy->action);
    cuda_check(copy->gpu, api->EventRecord(copy->stage->moved[buffer], copy->stream), copy->action);
    return true;
}

static bool wait_until_moved(HdStaging *staging, size_t buffer)
{
    const HdStagedCopy *copy = (HdStagedCopy *)staging;
    cuda_check(copy->gpu, copy->gpu->api->EventSynchronize(copy->stage->moved[buffer]),
               copy->action);
    return true;
}

/* ---- Copies ---- */

/* The query fails for memory that the driver has neither allocated nor registered. */
static bool is_pageable(const HdGpu *gpu, const char *address)
{
    unsigned type;
    return gpu->api->PointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                         (uintptr_t)address) != CUDA_SUCCESS;
}

bool cuda_copy_staged(HdGpu *gpu, CUstream stream, HdDirection direction, char *host,
                      uint64_t device, size_t size, const char *action)
{
    if (!is_pageable(gpu, host) && !is_pageable(gpu, host + size - 1))
        return false;
    HdCudaStage *stage = take_stage(gpu);
    if (!stage)
        return false;
    HdStaging staging = {
        direction, {stage->buffers[0], stage->buffers[1]}, start_moving, wait_until_moved};
    HdStagedCopy copy = {staging, gpu, stream, stage, action, device};
    staging_copy(&copy.staging, host, size);
    give_back(gpu, stage);
    return true;
}
