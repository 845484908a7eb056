/* Opens the driver's library, finds the GPUs that can be used, and words its errors. */
#include "runtime/device/cuda/cuda.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_DRIVER = 8000 };

_Thread_local HdCudaCatcher *cuda_catcher;

HdCudaErrorText cuda_error_text(const HdCudaApi *api, CUresult error)
{
    HdCudaErrorText result;
    const char *name = NULL, *meaning = NULL;
    if (api->GetErrorName(error, &name) || api->GetErrorString(error, &meaning) || !name ||
        !meaning)
        snprintf(result.text, sizeof result.text, "CUDA error %u", error);
    else
        snprintf(result.text, sizeof result.text, "%s (%s)", meaning, name);
    return result;
}

void cuda_fail(const HdGpu *gpu, CUresult result, const char *action, const char *more)
{
    if (cuda_catcher) {
        cuda_catcher->result = result;
        if (*more)
            runtime_error(runtime_current_site, "cannot %s: %s\n%s", action,
                          cuda_error_text(gpu->api, result).text, more);
        longjmp(cuda_catcher->place, 1);
    }
    cuda_output_salvage();
    runtime_fail(runtime_current_site, "cannot %s on device %d (%s): %s%s%s", action, gpu->number,
                 gpu->name, cuda_error_text(gpu->api, result).text, *more ? "\n" : "", more);
}

void *cuda_allocate_record(const HdGpu *gpu, size_t size)
{
    void *record = calloc(1, size);
    if (!record)
        cuda_fail(gpu, CUDA_ERROR_OUT_OF_MEMORY, "allocate host memory", "");
    return record;
}

void cuda_check(const HdGpu *gpu, CUresult result, const char *action)
{
    if (result == CUDA_ERROR_DEINITIALIZED)
        cuda_fail(gpu, result, action, "The driver shuts down before some exit handlers run.");
    if (result != CUDA_SUCCESS)
        cuda_fail(gpu, result, action, "");
}

/* ---- Opening ---- */

__attribute__((format(printf, 2, 3))) static bool refuse(HdCudaDriver *driver, const char *format,
                                                         ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(driver->why_not, sizeof driver->why_not, format, args);
    va_end(args);
    return false;
}

static bool succeeds(HdCudaDriver *driver, CUresult result, const char *function)
{
    return result == CUDA_SUCCESS ||
           refuse(driver, "%s failed: %s", function, cuda_error_text(&driver->api, result).text);
}

static void *open_simulator(void)
{
    char folder[PATH_MAX], path[PATH_MAX + 32];
    if (!runtime_find_own_folder(folder))
        return NULL;
    snprintf(path, sizeof path, "%s/heddle/sim/libcuda.so.1", folder);
    return dlopen(path, RTLD_NOW);
}

static bool find_functions(HdCudaDriver *driver, void *library)
{
#define FUNCTION_ROW(name, version, parameters) {"cu" #name #version, offsetof(HdCudaApi, name)},
    static const struct {
        char symbol[48];
        size_t offset;
    } functions[] = {CUDA_ALL_FUNCTIONS(FUNCTION_ROW)}, needed[] = {CUDA_FUNCTIONS(FUNCTION_ROW)};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].symbol);
        if (!function && i < COUNT_OF(needed))
            return refuse(driver, "libcuda.so.1 lacks %s", functions[i].symbol);
        memcpy((char *)&driver->api + functions[i].offset, &function, sizeof function);
    }
    return true;
}

static bool start(HdCudaDriver *driver)
{
    if (runtime_why_no_driver())
        return refuse(driver, "%s", runtime_why_no_driver());
    void *library = driver->is_simulator ? open_simulator() : dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) {
        const char *why = dlerror();
        return refuse(driver, "cannot load %s: %s",
                      driver->is_simulator ? "the simulator" : "NVIDIA's driver",
                      why ? why : "its folder is unknown");
    }
    void *allow = dlsym(library, "sim_allow_pageable_access");
    memcpy((void *)&driver->allow_pageable_access, (void *)&allow, sizeof allow);
    if (!find_functions(driver, library) ||
        !succeeds(driver, driver->api.DriverGetVersion(&driver->version), "cuDriverGetVersion"))
        return false;
    if (driver->version < OLDEST_DRIVER)
        return refuse(driver, "the driver is for CUDA %d.%d, and heddle needs %d.0 or later",
                      driver->version / 1000, driver->version % 1000 / 10, OLDEST_DRIVER / 1000);
    return succeeds(driver, driver->api.Init(0), "cuInit");
}

static bool read_attribute(HdCudaDriver *driver, const HdGpu *gpu, CUdevice_attribute attribute,
                           int *value)
{
    return succeeds(driver, driver->api.DeviceGetAttribute(value, attribute, gpu->handle),
                    "cuDeviceGetAttribute");
}

/* False if it cannot be used. */
static bool examine(HdCudaDriver *driver, int ordinal, HdGpu *gpu)
{
    const HdCudaApi *api = &driver->api;
    *gpu = (HdGpu){.driver = driver, .api = api, .number = driver->gpu_count};
    int major, minor, processors, mode;
    if (!succeeds(driver, api->DeviceGet(&gpu->handle, ordinal), "cuDeviceGet") ||
        !succeeds(driver, api->DeviceGetName(gpu->name, sizeof gpu->name - 1, gpu->handle),
                  "cuDeviceGetName") ||
        !succeeds(driver, api->DeviceTotalMem(&gpu->memory_size, gpu->handle),
                  "cuDeviceTotalMem") ||
        !read_attribute(driver, gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major) ||
        !read_attribute(driver, gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor) ||
        !read_attribute(driver, gpu, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &processors) ||
        !read_attribute(driver, gpu, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, &mode))
        return false;
    gpu->sm = (uint32_t)(10 * major + minor);
    gpu->processors = (uint32_t)processors;
    if (!ptx_target_for(gpu->sm, driver->version))
        return refuse(driver, "%s is sm_%u, and heddle needs %s or later", gpu->name, gpu->sm,
                      ptx_targets[0].name);
    if (mode == CU_COMPUTEMODE_PROHIBITED)
        return refuse(driver, "%s is set to prohibit computing", gpu->name);
    return true;
}

void cuda_driver_open(HdCudaDriver *driver)
{
    int count = 0;
    if (!start(driver) || !succeeds(driver, driver->api.DeviceGetCount(&count), "cuDeviceGetCount"))
        return;
    if (count <= 0) {
        refuse(driver, "the driver finds no GPU");
        return;
    }
    driver->gpus = runtime_allocate_lasting((size_t)count * sizeof *driver->gpus);
    for (int ordinal = 0; ordinal < count; ordinal++) {
        HdGpu *gpu = &driver->gpus[driver->gpu_count];
        if (!examine(driver, ordinal, gpu))
            continue;
        pthread_mutex_init(&gpu->lock, NULL);
        gpu->pool = cuda_pool_new();
        driver->gpu_count++;
    }
}
