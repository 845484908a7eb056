/* Launches: the arguments as push constants, and the grid in as many dispatches as it takes. */
#include "runtime/device/vulkan/program.h"
#include "runtime/device/vulkan/queue.h"
#include "runtime/print.h"

enum {
    DISPATCHES_PER_BATCH = 256,
    ARGUMENT_ALIGNMENT = 16,
    /* Vulkan does not tell. Too many cost little, and too few would leave the GPU idle. */
    RESIDENT_THREADS = 2048,
};

typedef struct {
    HdVulkanKernel *kernel;
    const HdSite *site;
    const uint32_t *grid, *block;
    uint32_t shared_size;
    void *const *arguments; /* a pointer to the bytes of each, the recipe's included */
    FILE *output;

    VkPipeline pipeline;
    const void *constants; /* that follow the header */
    uint32_t constants_size;
    const char *action; /* that is under way, for a message */
    HdAbortMessage abort;
} HdRun;

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* ---- Dispatching ---- */

/* Moves on to the next part of the grid. False after the last. */
static bool advance(HdSpirvLaunchHeader *header, const uint32_t most[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (header->grid[axis] - header->first_block[axis] > most[axis]) {
            header->first_block[axis] += most[axis];
            return true;
        }
        header->first_block[axis] = 0;
    }
    return false;
}

/* Blocks need not see one another's writes, so no barrier lies between the parts. Returns whether
 * any are left. */
static bool record_parts(const HdRun *run, const HdVulkanBatch *batch, HdSpirvLaunchHeader *header)
{
    const HdVulkanGpu *gpu = batch->gpu;
    const HdVulkanApi *api = &gpu->api;
    const uint32_t *most = gpu->properties.limits.maxComputeWorkGroupCount;
    api->CmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, run->pipeline);
    if (run->constants_size)
        api->CmdPushConstants(batch->commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT,
                              sizeof *header, run->constants_size, run->constants);
    for (int i = 0; i < DISPATCHES_PER_BATCH; i++) {
        uint32_t count[3];
        for (int axis = 0; axis < 3; axis++)
            count[axis] = smaller(header->grid[axis] - header->first_block[axis], most[axis]);
        api->CmdPushConstants(batch->commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                              sizeof *header, header);
        api->CmdDispatch(batch->commands, count[0], count[1], count[2]);
        if (!advance(header, most))
            return false;
    }
    return true;
}

static VkResult dispatch(const HdRun *run)
{
    const HdVulkanProgram *program = run->kernel->program;
    HdSpirvLaunchHeader header = {program->data,
                                  .grid = {run->grid[0], run->grid[1], run->grid[2]}};
    for (bool has_more = true; has_more;) {
        HdVulkanBatch *batch;
        VULKAN_TRY(vulkan_begin_dispatches(program->gpu, &batch));
        has_more = record_parts(run, batch, &header);
        VULKAN_TRY(vulkan_finish(batch));
    }
    return VK_SUCCESS;
}

static VkResult dispatch_and_print(HdRun *run)
{
    const HdVulkanProgram *program = run->kernel->program;
    run->action = "run the kernel";
    if (!(run->kernel->code->needs & GPU_NEEDS_OUTPUT) || !program->state)
        return dispatch(run);
    vulkan_output_begin(program->gpu);
    VkResult result = dispatch(run);
    VkResult printed = vulkan_output_end(program, run->site, run->output, &run->abort);
    return result != VK_SUCCESS ? result : printed;
}

/* ---- Arguments ---- */

static VkResult run_with_copy(HdRun *run)
{
    HdVulkanGpu *gpu = run->kernel->program->gpu;
    HdVulkanAllocation copy;
    run->action = "pass the kernel's arguments";
    VULKAN_TRY(vulkan_allocate_evicting(gpu, VULKAN_LOCAL, run->constants_size, ARGUMENT_ALIGNMENT,
                                        &copy));
    VkResult result = vulkan_copy(gpu, COPY_TO_DEVICE, copy.address, (uintptr_t)run->constants,
                                  run->constants_size);
    HdRun indirect = *run;
    indirect.constants = &copy.address;
    indirect.constants_size = sizeof copy.address;
    if (result == VK_SUCCESS)
        result = dispatch_and_print(&indirect);
    vulkan_release(gpu, copy.address);
    run->action = indirect.action;
    run->abort = indirect.abort;
    return result;
}

static VkResult run_kernel(HdRun *run)
{
    HdVulkanKernel *kernel = run->kernel;
    const HdSpirvKernel *code = kernel->code;
    run->action = "run the kernel";
    VULKAN_TRY(vulkan_start(kernel->program->gpu));
    run->action = "make the heap";
    if (code->needs & GPU_NEEDS_HEAP)
        VULKAN_TRY(vulkan_connect_heap(kernel->program));
    run->action = "compile the kernel";
    VULKAN_TRY(vulkan_find_pipeline(kernel, run->block, run->shared_size, &run->pipeline));

    run->constants_size = (uint32_t)align_up(code->arguments_size, sizeof(uint32_t));
    char bytes[run->constants_size + 1];
    memset(bytes, 0, sizeof bytes);
    for (uint32_t i = 0; i < code->arguments.count; i++)
        memcpy(bytes + code->arguments.items[i].offset, run->arguments[i],
               code->arguments.items[i].size);
    run->constants = bytes;
    VkResult result = code->has_arguments_in_memory ? run_with_copy(run) : dispatch_and_print(run);
    run->constants = NULL;
    return result;
}

/* ---- OpenMP ---- */

void vulkan_launch(HdDevice *device, const HdLaunch *launch)
{
    HdVulkanGpu *gpu = vulkan_gpu_of(device);
    HdVulkanKernel *kernel = (HdVulkanKernel *)launch->kernel->handle;
    const HdSpirvKernel *code = kernel->code;
    HdGpuLimits limits = {.processors = gpu->processors,
                          .max_block = smaller(kernel->max_threads,
                                               gpu->properties.limits.maxComputeWorkGroupSize[0]),
                          .resident_threads = RESIDENT_THREADS};
    limits = gpu_narrow_limits(limits, launch->limits.teams, launch->limits.threads);
    HdGpuGrid plan =
        gpu_follow_recipe(code->recipe, &limits, launch->arguments, launch->teams, launch->threads);
    void *arguments[code->argument_count + GPU_MAX_EXTRA_ARGUMENTS];
    for (uint32_t i = 0; i < code->argument_count; i++)
        arguments[i] = (void *)&launch->arguments[i];
    for (uint32_t i = 0; i < plan.extra_count; i++)
        arguments[code->argument_count + i] = &plan.extra[i];

    const uint32_t grid[3] = {plan.blocks, 1, 1}, block[3] = {plan.threads, 1, 1};
    HdRun run = {kernel, launch->site, grid, block, .arguments = arguments, .output = stdout};
    VkResult result = run_kernel(&run);
    if (run.abort.text[0])
        runtime_abort(launch->site, run.abort.text);
    vulkan_check(gpu, result, run.action);
}

/* ---- Grid kernels ---- */

HdGridStatus vulkan_launch_grid(HdDevice *device, const HdGridLaunch *launch)
{
    HdVulkanKernel *kernel = (HdVulkanKernel *)launch->kernel->handle;
    HdRun run = {kernel,
                 launch->site,
                 launch->grid,
                 launch->block,
                 launch->shared_size,
                 launch->arguments,
                 .output = launch->output};
    VkResult result = run_kernel(&run);
    if (run.abort.text[0]) {
        runtime_error(launch->site, "the kernel stopped: %s", run.abort.text);
        return print_is_assertion(run.abort.text) ? GRID_ASSERTED : GRID_TRAPPED;
    }
    if (result == VK_SUCCESS)
        return GRID_OK;
    vulkan_report(vulkan_gpu_of(device), launch->site, result, run.action);
    return vulkan_grid_status(result);
}
