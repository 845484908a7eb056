/* Vulkan's loader, behind which lavapipe looks like a discrete GPU, and is as strict as one: it has
 * a queue family that only copies, memory that the host cannot map or must flush, and few
 * allocations.
 *
 * MOCK_LACKS=version|addresses|int64  takes away something that heddle needs
 * MOCK_LOSE_AT=N                      loses the device at the Nth dispatch
 * MOCK_LOG=1                          prints submissions, and the size of each pipeline cache */
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum { FAMILY_VIDEO, FAMILY_TRANSFER, FAMILY_COMPUTE, FAMILY_COUNT };
enum { TYPE_WINDOW, TYPE_FLUSHED, TYPE_LOCAL, TYPE_UNCACHED, TYPE_CACHED, TYPE_COUNT };
enum { MOST_ALLOCATIONS = 14, MOST_OBJECTS = 4096 };

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "the mock requires %s\n", #condition), abort()))

#define WRAPPED(X) \
    X(GetDeviceProcAddr) \
    X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceQueueFamilyProperties) \
    X(GetPhysicalDeviceMemoryProperties) \
    X(CreateDevice) \
    X(GetDeviceQueue) \
    X(CreateCommandPool) \
    X(AllocateCommandBuffers) \
    X(CmdDispatch) \
    X(QueueSubmit) \
    X(WaitForFences) \
    X(GetFenceStatus) \
    X(CreateBuffer) \
    X(GetBufferMemoryRequirements) \
    X(AllocateMemory) \
    X(FreeMemory) \
    X(MapMemory) \
    X(CreatePipelineCache)

#define MEMBER(name) PFN_vk##name name;
static struct {
    WRAPPED(MEMBER)
} real;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VkQueue real_queue;
static uint32_t queues[FAMILY_COUNT][2]; /* a handle points to its family's number */
static atomic_int allocations, dispatches;
static atomic_bool is_lost;

/* ---- The family of each pool and command buffer, and the type of each allocation ---- */

static struct {
    const void *handle;
    uint32_t value;
} notes[MOST_OBJECTS];

static uint32_t *note_on(const void *handle)
{
    pthread_mutex_lock(&lock);
    int i = 0;
    while (notes[i].handle && notes[i].handle != handle)
        REQUIRE(++i < MOST_OBJECTS);
    notes[i].handle = handle;
    pthread_mutex_unlock(&lock);
    return &notes[i].value;
}

/* ---- What it claims ---- */

static bool lacks(const char *what)
{
    return getenv("MOCK_LACKS") && !strcmp(getenv("MOCK_LACKS"), what);
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out)
{
    real.GetPhysicalDeviceProperties(device, out);
    strcpy(out->deviceName, "Mock");
    out->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    out->limits.maxMemoryAllocationCount = MOST_ALLOCATIONS;
    if (lacks("version"))
        out->apiVersion = VK_API_VERSION_1_1;
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *out)
{
    real.GetPhysicalDeviceFeatures2(device, out);
    out->features.shaderInt64 = !lacks("int64");
    for (VkPhysicalDeviceVulkan12Features *next = out->pNext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
            next->bufferDeviceAddress = !lacks("addresses");
}

static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice device, uint32_t *count,
                                                   VkQueueFamilyProperties *out)
{
    uint32_t one = 1;
    real.GetPhysicalDeviceQueueFamilyProperties(device, &one, out);
    REQUIRE(*count >= FAMILY_COUNT);
    *count = FAMILY_COUNT;
    out[FAMILY_VIDEO] = (VkQueueFamilyProperties){VK_QUEUE_TRANSFER_BIT | 0x20, 1};
    out[FAMILY_TRANSFER] = (VkQueueFamilyProperties){VK_QUEUE_TRANSFER_BIT, 2};
    out[FAMILY_COMPUTE] = (VkQueueFamilyProperties){VK_QUEUE_COMPUTE_BIT, 1};
}

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice device,
                                              VkPhysicalDeviceMemoryProperties *out)
{
    enum { LOCAL = 1, VISIBLE = 2, COHERENT = 4, CACHED = 8 };
    *out = (VkPhysicalDeviceMemoryProperties){TYPE_COUNT,
                                              {[TYPE_WINDOW] = {LOCAL | VISIBLE | COHERENT, 2},
                                               [TYPE_FLUSHED] = {VISIBLE | CACHED, 1},
                                               [TYPE_LOCAL] = {LOCAL, 0},
                                               [TYPE_UNCACHED] = {VISIBLE | COHERENT, 1},
                                               [TYPE_CACHED] = {VISIBLE | COHERENT | CACHED, 1}},
                                              3,
                                              {{1 << 30, 1}, {1 << 30}, {1 << 20, 1}}};
}

/* ---- Queues, all of which are lavapipe's one ---- */

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *device)
{
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *asked = &info->pQueueCreateInfos[i];
        REQUIRE(asked->queueCount <= 1u + (asked->queueFamilyIndex == FAMILY_TRANSFER));
        for (uint32_t k = 0; k < asked->queueCount; k++)
            queues[asked->queueFamilyIndex][k] = asked->queueFamilyIndex;
    }
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    queue.queueFamilyIndex = 0;
    queue.queueCount = 1;
    VkDeviceCreateInfo changed = *info;
    changed.queueCreateInfoCount = 1;
    changed.pQueueCreateInfos = &queue;
    return real.CreateDevice(physical, &changed, allocator, device);
}

static void GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue)
{
    REQUIRE(index < 2 && family && queues[family][index] == family);
    real.GetDeviceQueue(device, 0, 0, &real_queue);
    *queue = (VkQueue)&queues[family][index];
}

static VkResult CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkCommandPool *pool)
{
    VkCommandPoolCreateInfo changed = *info;
    changed.queueFamilyIndex = 0;
    VkResult result = real.CreateCommandPool(device, &changed, allocator, pool);
    *note_on(*pool) = info->queueFamilyIndex;
    return result;
}

static VkResult AllocateCommandBuffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                       VkCommandBuffer *commands)
{
    VkResult result = real.AllocateCommandBuffers(device, info, commands);
    *note_on(*commands) = *note_on(info->commandPool);
    return result;
}

static void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
    REQUIRE(*note_on(commands) == FAMILY_COMPUTE);
    if (getenv("MOCK_LOSE_AT") && ++dispatches == atoi(getenv("MOCK_LOSE_AT")))
        is_lost = true;
    real.CmdDispatch(commands, x, y, z);
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *info, VkFence fence)
{
    uint32_t *family = (uint32_t *)queue;
    REQUIRE(*note_on(info->pCommandBuffers[0]) == *family);
    if (getenv("MOCK_LOG"))
        printf("submit %s %d\n", *family == FAMILY_COMPUTE ? "compute" : "transfer",
               (int)(family - queues[*family]));
    pthread_mutex_lock(&lock);
    VkResult result = real.QueueSubmit(real_queue, count, info, fence);
    pthread_mutex_unlock(&lock);
    return result;
}

static VkResult WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                              uint64_t timeout)
{
    VkResult result = real.WaitForFences(device, count, fences, all, timeout);
    return is_lost ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult GetFenceStatus(VkDevice device, VkFence fence)
{
    return is_lost ? VK_NOT_READY : real.GetFenceStatus(device, fence);
}

/* ---- Memory ---- */

static VkResult CreateBuffer(VkDevice device, const VkBufferCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkBuffer *buffer)
{
    REQUIRE(info->pNext ||
            (info->sharingMode == VK_SHARING_MODE_CONCURRENT && info->queueFamilyIndexCount == 2));
    VkBufferCreateInfo changed = *info;
    changed.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    return real.CreateBuffer(device, &changed, allocator, buffer);
}

static void GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *out)
{
    real.GetBufferMemoryRequirements(device, buffer, out);
    out->memoryTypeBits = (1 << TYPE_COUNT) - 1;
}

static VkResult AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    REQUIRE(++allocations <= MOST_ALLOCATIONS);
    REQUIRE(info->memoryTypeIndex == TYPE_LOCAL || info->memoryTypeIndex == TYPE_CACHED);
    VkMemoryAllocateInfo changed = *info;
    changed.memoryTypeIndex = 0;
    VkResult result = real.AllocateMemory(device, &changed, allocator, memory);
    *note_on(*memory) = info->memoryTypeIndex;
    return result;
}

static void FreeMemory(VkDevice device, VkDeviceMemory memory,
                       const VkAllocationCallbacks *allocator)
{
    allocations -= memory != VK_NULL_HANDLE;
    real.FreeMemory(device, memory, allocator);
}

static VkResult MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                          VkDeviceSize size, VkMemoryMapFlags flags, void **host)
{
    REQUIRE(*note_on(memory) != TYPE_LOCAL);
    return real.MapMemory(device, memory, offset, size, flags, host);
}

static VkResult CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkPipelineCache *cache)
{
    if (getenv("MOCK_LOG"))
        printf("cache of %zu bytes\n", info->initialDataSize);
    return real.CreatePipelineCache(device, info, allocator, cache);
}

/* ---- Looking up ---- */

static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction found);

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name)
{
    return wrap(name, real.GetDeviceProcAddr(device, name));
}

static PFN_vkVoidFunction wrap(const char *name, PFN_vkVoidFunction found)
{
#define WRAP(function) \
    if (!strcmp(name, "vk" #function)) { \
        real.function = (PFN_vk##function)found; \
        return (PFN_vkVoidFunction)function; \
    }
    WRAPPED(WRAP)
    return found;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
    static PFN_vkGetInstanceProcAddr find;
    if (!find)
        find = (PFN_vkGetInstanceProcAddr)dlsym(dlopen(LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    return wrap(name, find(instance, name));
}
