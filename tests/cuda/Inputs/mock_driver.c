/* A libcuda.so.1 that passes calls on to the simulator at SIMULATOR, a macro, and misbehaves as the
 * environment says:
 *
 *   MOCK_LOG=1            print each call's name on standard output
 *   MOCK_GRIDS=1          likewise the size of each launch
 *   MOCK_FAIL=NAME:ERROR  that function fails
 *   MOCK_VERSION, MOCK_COUNT, MOCK_MAJOR, MOCK_MODE, MOCK_REGISTERS   change those answers
 *   MOCK_BLOCKS=N         memory runs out when N blocks are allocated
 *   MOCK_MOST_LOCKED=N    no block of more than N bytes can be page-locked
 *   MOCK_SHUT_DOWN=1      from an exit handler on, every call fails as a real driver's does */
#include "runtime/device/cuda/api.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every parameter is an integer or a pointer, so one type of function can forward them all. */
#define PARAMETERS \
    uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f, uintptr_t g, \
        uintptr_t h, uintptr_t i, uintptr_t j, uintptr_t k
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k

static bool has_shut_down;
static long blocks;

static void shut_down(void)
{
    has_shut_down = true;
}

static void override(const char *setting, uintptr_t answer)
{
    if (getenv(setting))
        *(int *)answer = atoi(getenv(setting));
}

static CUresult refusal(const char *name)
{
    const char *failing = getenv("MOCK_FAIL"), *most_blocks = getenv("MOCK_BLOCKS");
    if (failing && !strncmp(failing, name, strlen(name)) && failing[strlen(name)] == ':')
        return (CUresult)atoi(strchr(failing, ':') + 1);
    if (has_shut_down && !strstr(name, "GetError"))
        return CUDA_ERROR_DEINITIALIZED;
    if (!strcmp(name, "MemAlloc") && most_blocks && blocks >= atoi(most_blocks))
        return CUDA_ERROR_OUT_OF_MEMORY;
    return CUDA_SUCCESS;
}

static CUresult forward(const char *name, const char *symbol, PARAMETERS)
{
    if (getenv("MOCK_LOG") && !strstr(name, "Current"))
        printf("%s\n", name);
    CUresult result = refusal(name);
    if (getenv("MOCK_GRIDS") && !strcmp(name, "LaunchKernel"))
        printf("%u blocks of %u\n", (unsigned)b, (unsigned)e);
    const char *most_locked = getenv("MOCK_MOST_LOCKED");
    if (!strcmp(name, "MemHostAlloc") && most_locked && b > strtoul(most_locked, NULL, 10))
        result = CUDA_ERROR_OUT_OF_MEMORY;
    if (result != CUDA_SUCCESS)
        return result;
    result = ((CUresult(*)(PARAMETERS))dlsym(dlopen(SIMULATOR, RTLD_NOW), symbol))(ARGUMENTS);

    if (!strcmp(name, "Init") && getenv("MOCK_SHUT_DOWN"))
        atexit(shut_down);
    if (!strcmp(name, "DriverGetVersion"))
        override("MOCK_VERSION", a);
    if (!strcmp(name, "DeviceGetCount"))
        override("MOCK_COUNT", a);
    bool asks_first_gpu = !strcmp(name, "DeviceGetAttribute") && (int)c == 0;
    if (asks_first_gpu && (int)b == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        override("MOCK_MAJOR", a);
    if (asks_first_gpu && (int)b == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE)
        override("MOCK_MODE", a);
    if (!strcmp(name, "FuncGetAttribute") && (int)b == CU_FUNC_ATTRIBUTE_NUM_REGS)
        override("MOCK_REGISTERS", a);
    if (result == CUDA_SUCCESS && getenv("MOCK_BLOCKS"))
        blocks += !strcmp(name, "MemAlloc") - !strcmp(name, "MemFree");
    return result;
}

#define DEFINE(name, version, parameters) \
    CUresult cu##name##version(PARAMETERS) \
    { \
        return forward(#name, "cu" #name #version, ARGUMENTS); \
    }
CUDA_ALL_FUNCTIONS(DEFINE)
