/* The vulkan device: any GPU that has Vulkan 1.2 and buffer device addresses.
 *
 * Any thread may call these functions at any time, and their work is complete when they return.
 * They start the GPU if need be. They return their errors; device.c ends the program for OpenMP.
 * Nothing is given back to the driver at exit, since exit handlers may still offload. */
#pragma once

#include "runtime/device/vulkan/api.h"
#include "runtime/streams.h"
#include "target/spirv/program.h"

#include <pthread.h>

extern const HdDeviceOps vulkan_device_ops;
extern const HdJitOps vulkan_jit_ops;

/* Results of our own, in the place of those of extensions that are never enabled. */
#define VULKAN_BAD_ADDRESS VK_ERROR_INVALID_DEVICE_ADDRESS_EXT /* not within one allocation */
#define VULKAN_FORKED VK_ERROR_SURFACE_LOST_KHR /* a child, where the driver does not work */
#define VULKAN_EXITING VK_ERROR_OUT_OF_DATE_KHR /* the driver's compiler has shut down */

/* Returns from the calling function, unless the result is success. */
#define VULKAN_TRY(call) \
    do { \
        VkResult tried_ = (call); \
        if (tried_ != VK_SUCCESS) \
            return tried_; \
    } while (0)

/* In a block of a grid kernel, whatever the GPU allows. */
enum { CUDA_MAX_THREADS = 1024 };

typedef struct HdVulkanMemory HdVulkanMemory;
typedef struct HdVulkanQueues HdVulkanQueues;
typedef struct HdVulkanOutput HdVulkanOutput;

typedef struct {
    /* ---- Known once it is found ---- */
    const HdVulkanInstanceApi *instance_api;
    VkPhysicalDevice physical;
    int number; /* OpenMP's */
    /* The name, the type and the limits. A launch may exceed maxComputeWorkGroupCount. */
    VkPhysicalDeviceProperties properties;
    uint8_t uuid[VK_UUID_SIZE];
    char driver[2 * VK_MAX_DRIVER_NAME_SIZE]; /* its name and version */
    HdSpirvTarget target;
    bool is_software;
    bool must_stage;     /* the host is not to touch VULKAN_LOCAL memory */
    uint32_t processors; /* a guess, unless the vendor has an extension that tells */
    uint32_t subgroup_size;
    /* For kernels that use subgroups as warps: the size that they require, and how many fit. */
    uint32_t warp_subgroup_size, max_warp_subgroups;
    bool can_require_subgroup_size;
    bool caches_pipelines;
    VkPhysicalDeviceMemoryProperties memory_types;
    size_t memory_size, max_allocation;
    size_t import_alignment; /* for VK_EXT_external_memory_host, or 0 without it */
    HdVulkanOutput *output;
    atomic_int has_host_addresses; /* 1 or -1, once that has been tried */

    /* ---- Made by vulkan_start ---- */
    pthread_mutex_t start_lock;
    atomic_bool is_started;
    atomic_bool is_lost; /* for good: all work then gives VK_ERROR_DEVICE_LOST */
    VkDevice handle;
    HdVulkanApi api;
    VkPipelineLayout layout;
    uint32_t families[2], family_count; /* of the queues that share all buffers */
    HdVulkanQueues *queues;
    HdVulkanMemory *memory;
} HdVulkanGpu;

/* ---- device.c ---- */

HdVulkanGpu *vulkan_gpu_of(const HdDevice *device);

/* ---- driver.c ---- */

typedef struct {
    HdVulkanGpu *gpus;
    int gpu_count;
    char why_not[512];
    bool is_forked;         /* this process is a child, where the driver does not work */
    atomic_bool is_exiting; /* so the driver may have shut down */
} HdVulkanDriver;

extern HdVulkanDriver vulkan_driver;

/* Opens the loader and finds the GPUs, or leaves none and says why not. */
void vulkan_driver_open(void);
/* After the driver may have added exit handlers: `is_exiting` is then set before they run. */
void vulkan_watch_for_exit(void);

/* ---- examine.c ---- */

/* Fills what is known of a GPU, given its first two members. NULL, or else what it lacks. */
const char *vulkan_examine(HdVulkanGpu *gpu);

/* ---- start.c ---- */

/* Makes the logical device, unless that has been done. */
VkResult vulkan_start(HdVulkanGpu *gpu);
/* What it means, for a message. */
const char *vulkan_result_text(VkResult result);
/* Says that something has failed. `action` follows "cannot". */
void vulkan_report(const HdVulkanGpu *gpu, const HdSite *site, VkResult result, const char *action);
/* The same, at this thread's construct, and ends the program; unless the result is success. */
void vulkan_check(const HdVulkanGpu *gpu, VkResult result, const char *action);

static inline bool vulkan_is_short_of_memory(VkResult result)
{
    return result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* For a failure. */
static inline HdGridStatus vulkan_grid_status(VkResult result)
{
    return vulkan_is_short_of_memory(result) ? GRID_OUT_OF_MEMORY : GRID_TRAPPED;
}

/* ---- memory.c ---- */

typedef enum {
    VULKAN_LOCAL,  /* the fastest for kernels */
    VULKAN_MAPPED, /* the host can read and write it too, with no flush */
    VULKAN_MEMORY_KINDS
} HdVulkanMemoryKind;

typedef struct {
    uint64_t address;
    size_t size; /* as asked for */
    HdVulkanMemoryKind kind;
    /* Where the host has it: only by chance the same number as `address`. NULL for VULKAN_LOCAL
     * memory, unless the GPU shares the host's. */
    char *host;
    VkBuffer buffer;
    VkDeviceSize offset; /* in that */
} HdVulkanAllocation;

enum { VULKAN_MAX_ALIGNMENT = 4096 };

/* The best for the kind among the types whose bits are set, or -1. */
int vulkan_choose_memory_type(const HdVulkanGpu *gpu, HdVulkanMemoryKind kind, uint32_t allowed);
HdVulkanMemory *vulkan_memory_new(void);

/* The alignment is a power of two. */
VkResult vulkan_allocate(HdVulkanGpu *gpu, HdVulkanMemoryKind kind, size_t size, size_t alignment,
                         HdVulkanAllocation *allocation);
/* The same, with a last try after evicting what the ledger has cached. That makes copies, so it is
 * not for the code that serves them. */
VkResult vulkan_allocate_evicting(HdVulkanGpu *gpu, HdVulkanMemoryKind kind, size_t size,
                                  size_t alignment, HdVulkanAllocation *allocation);
/* False if no allocation begins there. No work may be using it. */
bool vulkan_release(HdVulkanGpu *gpu, uint64_t address);
/* Finds the allocation that holds a device address. An image's variables share one. */
bool vulkan_locate(HdVulkanGpu *gpu, uint64_t address, HdVulkanAllocation *allocation);
/* Frees the blocks that are kept for reuse. */
void vulkan_trim(HdVulkanGpu *gpu);
/* The part of `memory_size` that this process has not allocated. */
size_t vulkan_available(HdVulkanGpu *gpu);

/* ---- copy.c ---- */

/* The direction says which addresses are the host's; COPY_ON_DEVICE has none, and may overlap. */
VkResult vulkan_copy(HdVulkanGpu *gpu, HdDirection direction, uint64_t to, uint64_t from,
                     size_t size);
/* Likewise. The boxes' types are not looked at. */
VkResult vulkan_copy_box(HdVulkanGpu *gpu, const HdBoxCopy *copy);
/* At a device address. */
VkResult vulkan_fill(HdVulkanGpu *gpu, HdBox box, size_t width, size_t height, uint8_t value);

/* ---- program.c ---- */

/* The address is 0 if the image does not define it. If an image has a managed variable, all its
 * variables are in VULKAN_MAPPED memory. */
VkResult vulkan_find_variable(HdVulkanGpu *gpu, HdImage *image, const char *symbol,
                              uint64_t *address);
/* HdDeviceOps.find_grid_kernel. */
HdGridStatus vulkan_find_grid_kernel(HdDevice *device, HdSite *site, HdGridKernel *found);

/* ---- launch.c ---- */

/* HdDeviceOps.launch_grid. The loss of the device is GRID_TRAPPED. */
HdGridStatus vulkan_launch_grid(HdDevice *device, const HdGridLaunch *launch);

/* ---- output.c ---- */

HdVulkanOutput *vulkan_output_new(void);
/* Of the heap for kernels' malloc. It can be set until a kernel has needed the heap. */
size_t vulkan_heap_size(HdVulkanGpu *gpu);
bool vulkan_set_heap_size(HdVulkanGpu *gpu, size_t size);
