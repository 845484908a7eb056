/* The kinds `cuda` and `sim` behind the interface of all devices, and launches. */
#include "runtime/device/cpu/pool.h"
#include "runtime/device/cuda/cuda.h"
#include "runtime/effects.h"

#include <stdio.h>

static HdCudaDriver nvidia, simulator = {.is_simulator = true};

HdGpu *cuda_gpu_of(const HdDevice *device)
{
    return &(device->ops == &sim_device_ops ? &simulator : &nvidia)->gpus[device->number];
}

/* For OpenMP. */
static HdGpu *gpu_of(const HdDevice *device)
{
    HdGpu *gpu = cuda_gpu_of(device);
    if (!gpu->must_keep_context)
        gpu->must_keep_context = true;
    return gpu;
}

/* ---- Finding them ---- */

static void enter_child(void)
{
    nvidia.is_forked = simulator.is_forked = true;
    cuda_unlock_modules();
}

static void prepare_host(void)
{
    pool_init(); /* for staging */
    pthread_atfork(cuda_lock_modules, cuda_unlock_modules, enter_child);
}

static void open_nvidia(void)
{
    cuda_driver_open(&nvidia);
}

static void open_simulator(void)
{
    cuda_driver_open(&simulator);
}

static int count_gpus(const HdCudaDriver *driver, const char **why_not)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (driver->gpu_count)
        pthread_once(&once, prepare_host);
    *why_not = driver->why_not;
    return driver->gpu_count;
}

static int count_nvidia(const char **why_not)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_nvidia);
    return count_gpus(&nvidia, why_not);
}

static int count_simulated(const char **why_not)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_simulator);
    return count_gpus(&simulator, why_not);
}

/* That takes Linux's heterogeneous memory management, or a coherent link. */
static bool share_memory(const HdDevice *device)
{
    const HdGpu *gpu = cuda_gpu_of(device);
    int can_share = 0;
    if (gpu->driver->allow_pageable_access)
        gpu->driver->allow_pageable_access();
    return !gpu->api->DeviceGetAttribute(&can_share, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS,
                                         gpu->handle) &&
           can_share;
}

static void describe(const HdDevice *device, char *text, size_t size)
{
    const HdGpu *gpu = cuda_gpu_of(device);
    int version = gpu->driver->version;
    snprintf(text, size, "%s, sm_%u, %u multiprocessors, %zu MiB, CUDA %d.%d", gpu->name, gpu->sm,
             gpu->processors, gpu->memory_size >> 20, version / 1000, version % 1000 / 10);
}

static int arch(const HdDevice *device)
{
    return 10 * (int)cuda_gpu_of(device)->sm;
}

/* ---- Memory ---- */

static uint64_t allocate(HdDevice *device, size_t size, size_t alignment)
{
    return cuda_allocate(gpu_of(device), size, alignment);
}

static void release(HdDevice *device, uint64_t address)
{
    cuda_release(gpu_of(device), address);
}

static void trim(HdDevice *device)
{
    cuda_trim(cuda_gpu_of(device));
}

static void copy(HdDevice *device, HdDirection direction, uint64_t to, uint64_t from, size_t size)
{
    cuda_copy(gpu_of(device), direction, to, from, size);
}

static void copy_between(HdDevice *to_device, uint64_t to, HdDevice *from_device, uint64_t from,
                         size_t size)
{
    cuda_copy_between(gpu_of(to_device), to, gpu_of(from_device), from, size);
}

/* ---- Code ---- */

static uint64_t find_variable(HdDevice *device, HdImage *image, const char *symbol)
{
    return cuda_find_variable(gpu_of(device), image, symbol);
}

static bool find_kernel(HdDevice *device, HdSite *site, HdKernel *kernel)
{
    cuda_coming_launch = site;
    const HdCudaKernel *found = cuda_find_kernel(gpu_of(device), site);
    if (found)
        *kernel = (HdKernel){found, found->ptx->argument_count, effects_of_arguments(site), false};
    return found != NULL;
}

static void launch(HdDevice *device, const HdLaunch *what)
{
    cuda_coming_launch = NULL;
    HdGpu *gpu = gpu_of(device);
    const HdCudaKernel *kernel = what->kernel->handle;
    HdGpuLimits limits =
        gpu_narrow_limits(kernel->limits, what->limits.teams, what->limits.threads);
    HdGpuGrid plan = gpu_follow_recipe(kernel->ptx->recipe, &limits, what->arguments, what->teams,
                                       what->threads);
    /* The driver knows each parameter's size, and a narrow one is at the start of its slot. */
    uint32_t own_count = kernel->ptx->argument_count;
    void *parameters[own_count + GPU_MAX_EXTRA_ARGUMENTS];
    for (uint32_t i = 0; i < own_count; i++)
        parameters[i] = (void *)&what->arguments[i];
    for (uint32_t i = 0; i < plan.extra_count; i++)
        parameters[own_count + i] = &plan.extra[i];

    if (kernel->output)
        cuda_output_begin(kernel->output);
    HdCudaQueue *queue = cuda_queue_take(gpu);
    CUresult result = CUDA_WITH_ALL_ROOM(
        gpu, gpu->api->LaunchKernel(kernel->function, plan.blocks, 1, 1, plan.threads, 1, 1, 0,
                                    cuda_queue_stream(queue), parameters, NULL));
    cuda_check(gpu, result, "launch the kernel");
    cuda_queue_finish(queue, "finish the kernel");
    if (kernel->output)
        cuda_output_end(kernel->output);
}

#define SHARED_OPS \
    .share_memory = share_memory, .describe = describe, .arch = arch, .allocate = allocate, \
    .release = release, .trim = trim, .copy = copy, .copy_between = copy_between, \
    .find_variable = find_variable, .find_kernel = find_kernel, .launch = launch, \
    .streams = &cuda_stream_ops, .jit = &cuda_jit_ops

const HdDeviceOps cuda_device_ops = {.count = count_nvidia, SHARED_OPS};
const HdDeviceOps sim_device_ops = {.count = count_simulated, SHARED_OPS};
