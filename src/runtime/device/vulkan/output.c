/* What the device library needs of the runtime: a buffer for printf and assert, and a heap. A GPU
 * has one of each. The buffer is mapped, so a launch that prints nothing costs no copy. */
#include "runtime/device/gpu_output.h"
#include "runtime/device/vulkan/program.h"

enum { LARGEST_USUAL_HEAP = 256 << 20, HEAP_FRACTION = 32, ALIGNMENT = 16 };

static const char room_setting[] = "HEDDLE_VULKAN_OUTPUT";

struct HdVulkanOutput {
    pthread_mutex_t in_use; /* by a running kernel */
    /* These are made under the programs' lock. */
    HdVulkanAllocation buffer, heap;
    size_t room, chosen_heap_size;
};

HdVulkanOutput *vulkan_output_new(void)
{
    HdVulkanOutput *output = runtime_allocate_lasting(sizeof *output);
    pthread_mutex_init(&output->in_use, NULL);
    return output;
}

static VkResult allocate_zeroed(HdVulkanGpu *gpu, HdVulkanMemoryKind kind, size_t size,
                                HdVulkanAllocation *zeroed)
{
    HdVulkanAllocation memory;
    VULKAN_TRY(vulkan_allocate_evicting(gpu, kind, size, ALIGNMENT, &memory));
    VkResult result = vulkan_fill(gpu, (HdBox){.address = memory.address}, size, 1, 0);
    if (result == VK_SUCCESS)
        *zeroed = memory;
    else
        vulkan_release(gpu, memory.address);
    return result;
}

/* ---- Output ---- */

static bool needs_output(const HdVulkanProgram *program)
{
    VEC_FOR_EACH(kernel, &program->code.kernels)
        if (kernel->needs & GPU_NEEDS_OUTPUT)
            return true;
    return false;
}

VkResult vulkan_connect_state(const HdVulkanProgram *program)
{
    HdVulkanGpu *gpu = program->gpu;
    HdVulkanOutput *output = gpu->output;
    if (!program->state)
        return VK_SUCCESS;
    HdGpuState state = {.device_number = gpu->number};
    if (needs_output(program)) {
        if (!output->buffer.address) {
            output->room = gpu_output_room(room_setting);
            VULKAN_TRY(allocate_zeroed(gpu, VULKAN_MAPPED, gpu_output_size(output->room),
                                       &output->buffer));
        }
        state.output = (HdGpuOutput *)output->buffer.address;
        state.output_size = output->room;
    }
    return vulkan_copy(gpu, COPY_TO_DEVICE, program->state, (uintptr_t)&state, sizeof state);
}

void vulkan_output_begin(HdVulkanGpu *gpu)
{
    pthread_mutex_lock(&gpu->output->in_use);
}

static VkResult empty(const HdVulkanProgram *program, const HdSite *site, FILE *file)
{
    const HdVulkanOutput *output = program->gpu->output;
    HdGpuOutput *buffer = (HdGpuOutput *)output->buffer.host;
    /* If the device is lost, whatever is in the buffer may tell why. */
    HdGpuState state = {.output_used = output->room};
    VkResult result = vulkan_copy(program->gpu, COPY_FROM_DEVICE, (uintptr_t)&state, program->state,
                                  sizeof state);
    size_t size = state.output_used < output->room ? state.output_used : output->room;
    gpu_output_print(file, buffer, 0, size, false);
    gpu_output_report_loss(site, buffer, state.output_used, output->room, room_setting);
    memset(buffer, 0, sizeof *buffer + size);
    return result == VK_SUCCESS ? vulkan_connect_state(program) : result;
}

VkResult vulkan_output_end(const HdVulkanProgram *program, const HdSite *site, FILE *file,
                           HdAbortMessage *message)
{
    HdVulkanOutput *output = program->gpu->output;
    const HdGpuOutput *buffer = (const HdGpuOutput *)output->buffer.host;
    snprintf(message->text, sizeof message->text, "%.*s", (int)sizeof message->text - 1,
             strcmp(buffer->abort_message, SPIRV_LOOPS_WERE_CUT)
                 ? buffer->abort_message
                 : "lavapipe cut the loops of a thread short, after 65,535 rounds in all");
    VkResult result =
        message->text[0] || gpu_output_has_news(buffer) ? empty(program, site, file) : VK_SUCCESS;
    pthread_mutex_unlock(&output->in_use);
    return result;
}

/* ---- The heap ---- */

static size_t heap_size(const HdVulkanGpu *gpu)
{
    if (gpu->output->chosen_heap_size)
        return gpu->output->chosen_heap_size;
    size_t share = gpu->memory_size / HEAP_FRACTION;
    return runtime_size_setting("HEDDLE_VULKAN_HEAP",
                                share < LARGEST_USUAL_HEAP ? share : LARGEST_USUAL_HEAP);
}

size_t vulkan_heap_size(HdVulkanGpu *gpu)
{
    vulkan_lock_programs();
    size_t size = heap_size(gpu);
    vulkan_unlock_programs();
    return size;
}

bool vulkan_set_heap_size(HdVulkanGpu *gpu, size_t size)
{
    vulkan_lock_programs();
    bool can = !gpu->output->heap.address && size <= gpu->max_allocation;
    if (can)
        gpu->output->chosen_heap_size = size < ALIGNMENT ? ALIGNMENT : size;
    vulkan_unlock_programs();
    return can;
}

static VkResult connect_heap(HdVulkanProgram *program)
{
    HdVulkanGpu *gpu = program->gpu;
    HdVulkanAllocation *memory = &gpu->output->heap;
    if (!memory->address)
        VULKAN_TRY(allocate_zeroed(gpu, VULKAN_LOCAL, heap_size(gpu), memory));
    HdGpuHeap heap = {(char *)memory->address, memory->size};
    VULKAN_TRY(vulkan_copy(gpu, COPY_TO_DEVICE, program->heap, (uintptr_t)&heap, sizeof heap));
    program->has_heap = true;
    return VK_SUCCESS;
}

VkResult vulkan_connect_heap(HdVulkanProgram *program)
{
    if (program->has_heap || !program->heap)
        return VK_SUCCESS;
    vulkan_lock_programs();
    VkResult result = program->has_heap ? VK_SUCCESS : connect_heap(program);
    vulkan_unlock_programs();
    return result;
}
