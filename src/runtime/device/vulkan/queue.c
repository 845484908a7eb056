/* An operation records a batch of its own, submits it and waits for its fence.
 *
 * That needs no semaphores, and no barrier before a kernel: by Vulkan's memory model a
 * fence makes the writes before it available, and a submission makes all that is available visible
 * to the whole device. Only the host needs a barrier, which ends each batch. */
#include "runtime/device/vulkan/queue.h"

#include "runtime/device/cpu/wait.h"

#include <stdlib.h>

enum {
    MAX_FAMILIES = 32,
    SPIN_NANOSECONDS = 200000, /* a short kernel ends sooner than a sleeping thread wakes */
    LARGEST_PUT_OFF = 16 << 10,
    PUT_OFF_BYTES = 64 << 10,
    PUT_OFF_COUNT = 64,
};

struct HdVulkanQueue {
    VkQueue handle;
    uint32_t family;
    pthread_mutex_t submitting, idle_lock;
    HdVulkanBatch *idle;
};

typedef struct {
    VkBuffer buffer;
    VkDeviceSize offset, size;
} HdUpload;

/* Those that were put off. Noting one does not call the driver, so an exit handler can unmap. */
typedef struct {
    pthread_mutex_t lock;
    HdUpload items[PUT_OFF_COUNT];
    size_t count, size;
    char bytes[PUT_OFF_BYTES];
    HdVulkanBatch *under_way; /* earlier ones, in the compute queue; or NULL */
} HdUploads;

struct HdVulkanQueues {
    HdVulkanQueue items[QUEUE_ROLES], *of_role[QUEUE_ROLES];
    HdUploads uploads;
};

/* ---- Choosing queues ---- */

/* The family that can do the least besides, since that has hardware to itself. -1 if none. */
static int find_family(const VkQueueFamilyProperties *families, uint32_t count, VkQueueFlags needed,
                       VkQueueFlags unwanted)
{
    int best = -1;
    for (int i = 0; i < (int)count; i++) {
        VkQueueFlags flags = families[i].queueFlags;
        if (flags & needed && !(flags & unwanted) && families[i].queueCount &&
            (best < 0 || __builtin_popcount(flags) < __builtin_popcount(families[best].queueFlags)))
            best = i;
    }
    return best;
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

HdQueuePlan vulkan_plan_queues(const HdVulkanGpu *gpu)
{
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    gpu->instance_api->GetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
    int compute = find_family(families, count, VK_QUEUE_COMPUTE_BIT, 0);
    if (compute < 0)
        return (HdQueuePlan){0};
    const VkQueueFlags plain =
        VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT;
    int transfer = find_family(families, count, VK_QUEUE_TRANSFER_BIT, ~plain);

    HdQueuePlan plan = {.families = {(uint32_t)compute, (uint32_t)transfer},
                        .family_count = transfer < 0 ? 1 : 2,
                        .queue_counts = {1, 0},
                        .roles[QUEUE_COMPUTE] = {(uint32_t)compute, 0}};
    uint32_t last = plan.family_count - 1, family = plan.families[last];
    for (HdQueueRole role = QUEUE_UPLOAD; role < QUEUE_ROLES; role++) {
        plan.queue_counts[last] = smaller(plan.queue_counts[last] + 1, families[family].queueCount);
        plan.roles[role].family = family;
        plan.roles[role].index = plan.queue_counts[last] - 1;
    }
    return plan;
}

HdVulkanQueues *vulkan_queues_new(HdVulkanGpu *gpu, const HdQueuePlan *plan)
{
    HdVulkanQueues *queues = runtime_allocate_lasting(sizeof *queues);
    pthread_mutex_init(&queues->uploads.lock, NULL);
    for (HdQueueRole role = 0; role < QUEUE_ROLES; role++) {
        HdVulkanQueue *queue = &queues->items[role];
        queue->family = plan->roles[role].family;
        gpu->api.GetDeviceQueue(gpu->handle, queue->family, plan->roles[role].index,
                                &queue->handle);
        pthread_mutex_init(&queue->submitting, NULL);
        pthread_mutex_init(&queue->idle_lock, NULL);
        bool is_shared = role && queues->items[role - 1].handle == queue->handle;
        queues->of_role[role] = is_shared ? queues->of_role[role - 1] : queue;
    }
    return queues;
}

/* ---- Batches ---- */

/* For a batch that the GPU is not working on, or never will again. Returns `result`. */
static VkResult discard(HdVulkanBatch *batch, VkResult result)
{
    HdVulkanGpu *gpu = batch->gpu;
    if (result == VK_ERROR_DEVICE_LOST)
        gpu->is_lost = true;
    gpu->api.DestroyFence(gpu->handle, batch->fence, NULL);
    gpu->api.DestroyCommandPool(gpu->handle, batch->pool, NULL);
    free(batch);
    return result;
}

static VkResult equip(HdVulkanBatch *batch)
{
    const HdVulkanGpu *gpu = batch->gpu;
    VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                         .queueFamilyIndex = batch->queue->family};
    VkCommandPool pool;
    VULKAN_TRY(gpu->api.CreateCommandPool(gpu->handle, &pool_info, NULL, &pool));
    batch->pool = pool;
    VkCommandBufferAllocateInfo commands_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandPool = pool, .commandBufferCount = 1};
    VULKAN_TRY(gpu->api.AllocateCommandBuffers(gpu->handle, &commands_info, &batch->commands));
    VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    VULKAN_TRY(gpu->api.CreateFence(gpu->handle, &fence_info, NULL, &fence));
    batch->fence = fence;
    return VK_SUCCESS;
}

static VkResult clear(HdVulkanBatch *batch)
{
    const HdVulkanGpu *gpu = batch->gpu;
    VULKAN_TRY(gpu->api.ResetFences(gpu->handle, 1, &batch->fence));
    return gpu->api.ResetCommandPool(gpu->handle, batch->pool, 0);
}

static void put_barrier(const HdVulkanBatch *batch, VkPipelineStageFlags from,
                        VkPipelineStageFlags to)
{
    VkMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = to == VK_PIPELINE_STAGE_HOST_BIT
                             ? VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT
                             : VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    batch->gpu->api.CmdPipelineBarrier(batch->commands, from, to, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static VkResult begin(HdVulkanGpu *gpu, HdVulkanQueue *queue, VkPipelineStageFlags stage,
                      HdVulkanBatch **begun)
{
    pthread_mutex_lock(&queue->idle_lock);
    HdVulkanBatch *batch = queue->idle;
    if (batch)
        queue->idle = batch->next_idle;
    pthread_mutex_unlock(&queue->idle_lock);
    if (!batch) {
        if (!(batch = malloc(sizeof *batch)))
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        *batch = (HdVulkanBatch){.gpu = gpu, .queue = queue};
    }
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkResult result = batch->fence ? clear(batch) : equip(batch);
    if (result || (result = gpu->api.BeginCommandBuffer(batch->commands, &info)))
        return discard(batch, result);
    batch->stage = stage;
    /* The fences suffice, but the validation layers lose track of them when threads submit at once.
     */
    if (stage == VK_PIPELINE_STAGE_TRANSFER_BIT)
        put_barrier(batch, stage, stage);
    *begun = batch;
    return VK_SUCCESS;
}

VkResult vulkan_submit(HdVulkanBatch *batch)
{
    const HdVulkanApi *api = &batch->gpu->api;
    put_barrier(batch, batch->stage, VK_PIPELINE_STAGE_HOST_BIT);
    VkResult result = api->EndCommandBuffer(batch->commands);
    if (result == VK_SUCCESS) {
        VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                             .pCommandBuffers = &batch->commands};
        pthread_mutex_lock(&batch->queue->submitting);
        result = api->QueueSubmit(batch->queue->handle, 1, &info, batch->fence);
        pthread_mutex_unlock(&batch->queue->submitting);
    }
    return result ? discard(batch, result) : VK_SUCCESS;
}

static VkResult await_fence(const HdVulkanGpu *gpu, VkFence fence)
{
    VkResult result = VK_NOT_READY;
    /* A software renderer needs the core itself. */
    if (!gpu->is_software)
        for (int64_t start = wait_nanoseconds();
             result == VK_NOT_READY && wait_nanoseconds() - start < SPIN_NANOSECONDS;)
            result = gpu->api.GetFenceStatus(gpu->handle, fence);
    while (result == VK_NOT_READY || result == VK_TIMEOUT)
        result = gpu->api.WaitForFences(gpu->handle, 1, &fence, VK_TRUE, UINT64_MAX);
    return result;
}

VkResult vulkan_wait(HdVulkanBatch *batch)
{
    HdVulkanQueue *queue = batch->queue;
    /* After any failure, nobody knows what the GPU is still writing. */
    if (await_fence(batch->gpu, batch->fence) != VK_SUCCESS)
        batch->gpu->is_lost = true;
    VkResult result = batch->gpu->is_lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
    pthread_mutex_lock(&queue->idle_lock);
    batch->next_idle = queue->idle;
    queue->idle = batch;
    pthread_mutex_unlock(&queue->idle_lock);
    return result;
}

VkResult vulkan_finish(HdVulkanBatch *batch)
{
    VULKAN_TRY(vulkan_submit(batch));
    return vulkan_wait(batch);
}

/* ---- Uploads that are put off. The first three functions need their lock. ---- */

static VkResult await_uploads(HdUploads *uploads)
{
    HdVulkanBatch *batch = uploads->under_way;
    uploads->under_way = NULL;
    return batch ? vulkan_wait(batch) : VK_SUCCESS;
}

/* Each has a barrier behind it, which holds for all later work in the queue. */
static VkResult submit_uploads(HdVulkanGpu *gpu)
{
    HdUploads *uploads = &gpu->queues->uploads;
    HdVulkanBatch *batch;
    VULKAN_TRY(await_uploads(uploads));
    VULKAN_TRY(
        begin(gpu, gpu->queues->of_role[QUEUE_COMPUTE], VK_PIPELINE_STAGE_TRANSFER_BIT, &batch));
    const char *bytes = uploads->bytes;
    for (const HdUpload *item = uploads->items; item < uploads->items + uploads->count; item++) {
        gpu->api.CmdUpdateBuffer(batch->commands, item->buffer, item->offset, item->size, bytes);
        put_barrier(batch, VK_PIPELINE_STAGE_TRANSFER_BIT,
                    VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
        bytes += item->size;
    }
    VULKAN_TRY(vulkan_submit(batch));
    uploads->under_way = batch;
    uploads->count = uploads->size = 0;
    return VK_SUCCESS;
}

static VkResult advance_uploads(HdVulkanGpu *gpu, bool waits)
{
    if (gpu->queues->uploads.count)
        VULKAN_TRY(submit_uploads(gpu));
    return waits ? await_uploads(&gpu->queues->uploads) : VK_SUCCESS;
}

static VkResult follow_uploads(HdVulkanGpu *gpu, bool waits)
{
    if (gpu->is_lost)
        return VK_ERROR_DEVICE_LOST;
    pthread_mutex_lock(&gpu->queues->uploads.lock);
    VkResult result = advance_uploads(gpu, waits);
    pthread_mutex_unlock(&gpu->queues->uploads.lock);
    return result;
}

VkResult vulkan_finish_uploads(HdVulkanGpu *gpu)
{
    return follow_uploads(gpu, true);
}

VkResult vulkan_begin_copies(HdVulkanGpu *gpu, HdQueueRole role, HdVulkanBatch **batch)
{
    HdVulkanQueue *queue = gpu->queues->of_role[role];
    VULKAN_TRY(follow_uploads(gpu, queue != gpu->queues->of_role[QUEUE_COMPUTE]));
    return begin(gpu, queue, VK_PIPELINE_STAGE_TRANSFER_BIT, batch);
}

VkResult vulkan_begin_dispatches(HdVulkanGpu *gpu, HdVulkanBatch **batch)
{
    VULKAN_TRY(follow_uploads(gpu, false));
    return begin(gpu, gpu->queues->of_role[QUEUE_COMPUTE], VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                 batch);
}

bool vulkan_can_put_off(VkDeviceSize offset, size_t size)
{
    return size <= LARGEST_PUT_OFF && (offset | size) % sizeof(uint32_t) == 0;
}

VkResult vulkan_put_off_upload(HdVulkanGpu *gpu, VkBuffer buffer, VkDeviceSize offset,
                               const void *bytes, size_t size)
{
    HdUploads *uploads = &gpu->queues->uploads;
    pthread_mutex_lock(&uploads->lock);
    bool has_room = uploads->count < PUT_OFF_COUNT && uploads->size + size <= PUT_OFF_BYTES;
    VkResult result = has_room ? VK_SUCCESS : submit_uploads(gpu);
    if (result == VK_SUCCESS) {
        uploads->items[uploads->count++] = (HdUpload){buffer, offset, size};
        memcpy(uploads->bytes + uploads->size, bytes, size);
        uploads->size += size;
    }
    pthread_mutex_unlock(&uploads->lock);
    return result;
}
