/* Launches the shaders in this folder through Vulkan. Each call is one submission and one wait.
 *
 * GLSL_DEVICE is a text that holds the device's name, GLSL_SHADERS the folder with the SPIR-V,
 * GLSL_GROUP_SIZE the size of a workgroup, and GLSL_GROUPS the number that share a reduction. */
#include "../workloads.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum { SLOTS = 3, ADDRESS_BYTES = SLOTS * 8, PUSH_BYTES = 64, MOST_DEVICES = 16 };

#define INFO(type, ...) \
    { \
        .sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__ \
    }
#define CHECK(call) check((call) == VK_SUCCESS, #call)

static void check(bool is_fine, const char *what)
{
    if (!is_fine) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    check(value, name);
    return value;
}

static uint32_t number_setting(const char *name)
{
    return (uint32_t)strtoul(setting(name), NULL, 10);
}

/* ---- The device ---- */

static VkPhysicalDevice physical;
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;
static VkFence fence;
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout layout;

static void find_device(void)
{
    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2);
    VkInstanceCreateInfo info = INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application);
    VkInstance instance;
    CHECK(vkCreateInstance(&info, NULL, &instance));
    VkPhysicalDevice all[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    vkEnumeratePhysicalDevices(instance, &count, all);
    for (uint32_t i = 0; i < count && !physical; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        physical = strstr(setting("GLSL_DEVICE"), properties.deviceName) ? all[i] : NULL;
    }
    check(physical, "finding the device");
}

static uint32_t find_family(void)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = 16, family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    check(family < count, "finding a queue");
    return family;
}

static void make_device(uint32_t family)
{
    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(physical, &offered);
    VkPhysicalDeviceFeatures features = {.shaderFloat64 = offered.shaderFloat64};
    VkPhysicalDeviceVulkan12Features more =
        INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .bufferDeviceAddress = true);
    VkDeviceQueueCreateInfo queues = INFO(DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
                                          .queueCount = 1, .pQueuePriorities = &(float){1});
    VkDeviceCreateInfo info = INFO(DEVICE_CREATE_INFO, .pNext = &more, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queues, .pEnabledFeatures = &features);
    CHECK(vkCreateDevice(physical, &info, NULL, &device));
    vkGetDeviceQueue(device, family, 0, &queue);

    VkCommandPoolCreateInfo pool = INFO(COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
    VkCommandBufferAllocateInfo buffer =
        INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1);
    CHECK(vkCreateCommandPool(device, &pool, NULL, &buffer.commandPool));
    CHECK(vkAllocateCommandBuffers(device, &buffer, &commands));
    CHECK(vkCreateFence(device, &(VkFenceCreateInfo)INFO(FENCE_CREATE_INFO), NULL, &fence));
}

static void make_layouts(void)
{
    VkDescriptorSetLayoutBinding bindings[SLOTS];
    for (uint32_t slot = 0; slot < SLOTS; slot++)
        bindings[slot] = (VkDescriptorSetLayoutBinding){slot, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                        VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo set =
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = SLOTS, .pBindings = bindings);
    CHECK(vkCreateDescriptorSetLayout(device, &set, NULL, &set_layout));
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES};
    VkPipelineLayoutCreateInfo info =
        INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout,
             .pushConstantRangeCount = 1, .pPushConstantRanges = &range);
    CHECK(vkCreatePipelineLayout(device, &info, NULL, &layout));
}

__attribute__((constructor)) static void start(void)
{
    find_device();
    make_device(find_family());
    make_layouts();
}

static void begin(void)
{
    VkCommandBufferBeginInfo info =
        INFO(COMMAND_BUFFER_BEGIN_INFO, .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    CHECK(vkBeginCommandBuffer(commands, &info));
}

/* Later commands, and the host, see what was written. */
static void publish(void)
{
    VkMemoryBarrier barrier =
        INFO(MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
    VkPipelineStageFlags stages =
        VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    vkCmdPipelineBarrier(commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                         NULL, 0, NULL);
}

static void finish(void)
{
    CHECK(vkEndCommandBuffer(commands));
    VkSubmitInfo info = INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands);
    CHECK(vkQueueSubmit(queue, 1, &info, fence));
    CHECK(vkWaitForFences(device, 1, &fence, true, UINT64_MAX));
    CHECK(vkResetFences(device, 1, &fence));
}

/* ---- Arrays ---- */

typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    void *mapped;
} Buffer;

static uint32_t find_memory_type(uint32_t allowed, bool is_for_host)
{
    VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    if (is_for_host)
        wanted = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    uint32_t type = 0;
    while (type < memory.memoryTypeCount &&
           (!(allowed >> type & 1) || (wanted & ~memory.memoryTypes[type].propertyFlags)))
        type++;
    check(type < memory.memoryTypeCount, "finding a type of memory");
    return type;
}

static Buffer make_buffer(size_t size, bool is_for_host)
{
    Buffer made = {0};
    VkBufferCreateInfo info =
        INFO(BUFFER_CREATE_INFO, .size = size,
             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                      VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    CHECK(vkCreateBuffer(device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made.buffer, &needs);
    VkMemoryAllocateFlagsInfo flags =
        INFO(MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
    VkMemoryAllocateInfo memory =
        INFO(MEMORY_ALLOCATE_INFO, .pNext = &flags, .allocationSize = needs.size,
             .memoryTypeIndex = find_memory_type(needs.memoryTypeBits, is_for_host));
    CHECK(vkAllocateMemory(device, &memory, NULL, &made.memory));
    CHECK(vkBindBufferMemory(device, made.buffer, made.memory, 0));
    VkBufferDeviceAddressInfo where = INFO(BUFFER_DEVICE_ADDRESS_INFO, .buffer = made.buffer);
    made.address = vkGetBufferDeviceAddress(device, &where);
    if (is_for_host)
        CHECK(vkMapMemory(device, made.memory, 0, size, 0, &made.mapped));
    return made;
}

static void free_buffer(Buffer buffer)
{
    vkDestroyBuffer(device, buffer.buffer, NULL);
    vkFreeMemory(device, buffer.memory, NULL);
}

static void copy(Buffer to, Buffer from, size_t size)
{
    begin();
    vkCmdCopyBuffer(commands, from.buffer, to.buffer, 1, &(VkBufferCopy){.size = size});
    publish();
    finish();
}

void *array_enter(void *host, size_t size)
{
    Buffer *array = malloc(sizeof *array), staging = make_buffer(size, true);
    check(array, "malloc");
    *array = make_buffer(size, false);
    memcpy(staging.mapped, host, size);
    copy(*array, staging, size);
    free_buffer(staging);
    return array;
}

void array_leave(void *array, void *host, size_t size)
{
    Buffer staging = make_buffer(size, true);
    copy(staging, *(Buffer *)array, size);
    memcpy(host, staging.mapped, size);
    free_buffer(staging);
}

/* ---- Shaders ---- */

/* It is made at its first launch, and keeps that one's arrays. */
typedef struct {
    const char *name;
    uint32_t rows; /* of a workgroup */
    uint32_t columns;
    VkPipeline pipeline;
    VkDescriptorSet set;
    VkDeviceAddress addresses[SLOTS];
} Shader;

static void make_pipeline(Shader *shader)
{
    static uint32_t code[1 << 14];
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.spv", setting("GLSL_SHADERS"), shader->name);
    FILE *file = fopen(path, "rbe");
    check(file, path);
    VkShaderModuleCreateInfo module = INFO(SHADER_MODULE_CREATE_INFO, .pCode = code,
                                           .codeSize = fread(code, 1, sizeof code, file));
    fclose(file);

    shader->columns = number_setting("GLSL_GROUP_SIZE") / shader->rows;
    uint32_t sizes[] = {shader->columns, shader->rows};
    VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}};
    VkSpecializationInfo constants = {2, entries, sizeof sizes, sizes};
    VkComputePipelineCreateInfo info =
        INFO(COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
             .stage = INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                           .pName = "main", .pSpecializationInfo = &constants));
    CHECK(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
    CHECK(vkCreateComputePipelines(device, NULL, 1, &info, NULL, &shader->pipeline));
}

static void bind_arrays(Shader *shader, const void *const arrays[SLOTS])
{
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SLOTS};
    VkDescriptorPoolCreateInfo pool =
        INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size);
    VkDescriptorSetAllocateInfo set =
        INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = &set_layout);
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &set.descriptorPool));
    CHECK(vkAllocateDescriptorSets(device, &set, &shader->set));
    for (uint32_t slot = 0; slot < SLOTS && arrays[slot]; slot++) {
        const Buffer *array = arrays[slot];
        VkDescriptorBufferInfo range = {array->buffer, 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write =
            INFO(WRITE_DESCRIPTOR_SET, .dstSet = shader->set, .dstBinding = slot,
                 .descriptorCount = 1, .descriptorType = size.type, .pBufferInfo = &range);
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
        shader->addresses[slot] = array->address;
    }
}

/* Over `width` by `height` invocations, rounded up to whole workgroups. */
static void launch(Shader *shader, const void *const arrays[SLOTS], const void *parameters,
                   uint32_t size, uint32_t width, uint32_t height)
{
    if (!shader->pipeline) {
        make_pipeline(shader);
        bind_arrays(shader, arrays);
    }
    VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
    vkCmdBindPipeline(commands, point, shader->pipeline);
    vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &shader->set, 0, NULL);
    vkCmdPushConstants(commands, layout, stage, 0, ADDRESS_BYTES, shader->addresses);
    vkCmdPushConstants(commands, layout, stage, ADDRESS_BYTES, size, parameters);
    vkCmdDispatch(commands, (width - 1) / shader->columns + 1, (height - 1) / shader->rows + 1, 1);
    publish();
}

/* ---- The workloads ---- */

double dot(const double *x, const double *y, int n)
{
    static Shader shader = {.name = "dot", .rows = 1};
    static Buffer results;
    uint32_t groups = number_setting("GLSL_GROUPS");
    if (!results.mapped)
        results = make_buffer(groups * sizeof(double), true);
    begin();
    launch(&shader, (const void *[SLOTS]){x, y, &results}, &n, sizeof n,
           groups * number_setting("GLSL_GROUP_SIZE"), 1);
    finish();
    double sum = 0;
    for (uint32_t i = 0; i < groups; i++)
        sum += ((double *)results.mapped)[i];
    return sum;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
void gemm(int m, int n, int k, float alpha, const float *a, const float *b, float beta, float *c)
{
    static Shader shader = {.name = "gemm", .rows = 8};
    struct {
        int m, n, k;
        float alpha, beta;
    } parameters = {m, n, k, alpha, beta};
    begin();
    launch(&shader, (const void *[SLOTS]){a, b, c}, &parameters, sizeof parameters, n, m);
    finish();
}

void nbody_step(Body *body, Velocity *vel, int n, float dt)
{
    static Shader accelerate = {.name = "accelerate", .rows = 1},
                  move = {.name = "move", .rows = 1};
    struct {
        int n;
        float dt;
    } parameters = {n, dt};
    const void *arrays[SLOTS] = {body, vel};
    begin();
    launch(&accelerate, arrays, &parameters, sizeof parameters, n, 1);
    launch(&move, arrays, &parameters, sizeof parameters, n, 1);
    finish();
}
