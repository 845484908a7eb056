/* Queues, and batches of commands for them. The GPU has been started. */
#pragma once

#include "runtime/device/vulkan/vulkan.h"

/* Where a GPU has too few queues, roles share one. */
typedef enum { QUEUE_COMPUTE, QUEUE_UPLOAD, QUEUE_DOWNLOAD, QUEUE_ROLES } HdQueueRole;

typedef struct {
    uint32_t family_count; /* 0 if the device cannot compute */
    uint32_t families[2], queue_counts[2];
    struct {
        uint32_t family, index;
    } roles[QUEUE_ROLES];
} HdQueuePlan;

HdQueuePlan vulkan_plan_queues(const HdVulkanGpu *gpu);
HdVulkanQueues *vulkan_queues_new(HdVulkanGpu *gpu, const HdQueuePlan *plan);

typedef struct HdVulkanQueue HdVulkanQueue;

/* One thread has it at a time. */
typedef struct HdVulkanBatch {
    VkCommandBuffer commands;
    HdVulkanGpu *gpu;
    HdVulkanQueue *queue;
    VkCommandPool pool;
    VkFence fence;
    VkPipelineStageFlags stage; /* in which its commands write */
    struct HdVulkanBatch *next_idle;
} HdVulkanBatch;

/* Their commands will see all work that has been finished, and all uploads that were put off. */
VkResult vulkan_begin_copies(HdVulkanGpu *gpu, HdQueueRole role, HdVulkanBatch **batch);
VkResult vulkan_begin_dispatches(HdVulkanGpu *gpu, HdVulkanBatch **batch);
/* After a failure the batch is gone. */
VkResult vulkan_submit(HdVulkanBatch *batch);
/* Ends a batch that was submitted. The host then sees what it has written. */
VkResult vulkan_wait(HdVulkanBatch *batch);
/* The two together. */
VkResult vulkan_finish(HdVulkanBatch *batch);

/* Whether an upload is small and aligned enough to travel among the commands. */
bool vulkan_can_put_off(VkDeviceSize offset, size_t size);
/* Takes the bytes now, and lets the next batch wait for them, which saves a round trip. */
VkResult vulkan_put_off_upload(HdVulkanGpu *gpu, VkBuffer buffer, VkDeviceSize offset,
                               const void *bytes, size_t size);
/* Before a buffer is destroyed. */
VkResult vulkan_finish_uploads(HdVulkanGpu *gpu);
