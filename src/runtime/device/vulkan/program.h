/* An image as one GPU has it: its kernels, their pipelines, and the memory of its variables. */
#pragma once

#include "runtime/device/vulkan/vulkan.h"
#include "support/map.h"

#include <heddle/gpu_abi.h>

typedef struct HdVulkanKernel HdVulkanKernel;
typedef struct HdVulkanPipeline HdVulkanPipeline;

typedef struct {
    HdVulkanGpu *gpu;
    HdArena own_arena, *arena; /* an image that is made at run time lends its own */
    /* ---- Once it is compiled ---- */
    bool is_compiled;
    const char *failure; /* the compiler's log, if it has no code */
    HdSpirvProgram code;
    HdVulkanKernel *kernels; /* one for each of the code's */
    HdMap kernels_by_symbol, variables_by_symbol;
    /* ---- Once it is loaded ---- */
    bool is_loaded;
    uint64_t data, state, heap; /* addresses: of all variables, and of the runtime's two; or 0 */
    atomic_bool has_heap;
} HdVulkanProgram;

struct HdVulkanKernel {
    HdVulkanProgram *program;
    const HdSpirvKernel *code;
    uint32_t *argument_sizes;
    uint32_t max_threads;
    pthread_mutex_t lock; /* for adding pipelines */
    _Atomic(HdVulkanPipeline *) pipelines;
};

/* ---- program.c ---- */

/* Loads the image if need be. The kernel is NULL if the image has no such one. */
VkResult vulkan_find_kernel(HdVulkanGpu *gpu, HdImage *image, const char *symbol,
                            HdVulkanKernel **kernel);
/* The same, but the site remembers it. */
VkResult vulkan_find_kernel_of(HdVulkanGpu *gpu, HdSite *site, HdVulkanKernel **kernel);
/* HdDeviceOps.find_refusal. */
char *vulkan_find_refusal(void);
/* Around fork, since a child looks variables up when it exits. */
void vulkan_lock_programs(void);
void vulkan_unlock_programs(void);

/* ---- pipeline.c ---- */

/* The sizes are within the kernel's and the device's limits. */
VkResult vulkan_find_pipeline(HdVulkanKernel *kernel, const uint32_t block[3], uint32_t shared_size,
                              VkPipeline *pipeline);
void vulkan_destroy_pipelines(HdVulkanKernel *kernel);

/* ---- cache.c ---- */

/* What the driver said of the pipeline with this key in an earlier run, for free(); or NULL. */
void *vulkan_cache_read(uint64_t key, size_t *size);
void vulkan_cache_write(uint64_t key, const void *bytes, size_t size);

/* ---- output.c ---- */

/* Fills the program's HdGpuState, if it has one. */
VkResult vulkan_connect_state(const HdVulkanProgram *program);
/* Fills its HdGpuHeap, unless that has been done. */
VkResult vulkan_connect_heap(HdVulkanProgram *program);

typedef struct {
    char text[sizeof((HdGpuOutput *)NULL)->abort_message]; /* empty unless a thread has aborted */
} HdAbortMessage;

/* Around each kernel that has GPU_NEEDS_OUTPUT, of which one runs at a time. The second prints what
 * it has written. */
void vulkan_output_begin(HdVulkanGpu *gpu);
VkResult vulkan_output_end(const HdVulkanProgram *program, const HdSite *site, FILE *file,
                           HdAbortMessage *message);

/* ---- launch.c ---- */

/* HdDeviceOps.launch. */
void vulkan_launch(HdDevice *device, const HdLaunch *launch);
