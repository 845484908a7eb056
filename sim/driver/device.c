/* What the devices say about themselves, and the names of errors. */
#include "driver/driver.h"

#include <stdio.h>

enum { LAST_ATTRIBUTE = 147 };

EXPORT cuDeviceGetCount(int *count)
{
    ENTER(NEEDS_INIT);
    REQUIRE(count, INVALID_VALUE);
    *count = driver.model.device_count;
    return CUDA_SUCCESS;
}

EXPORT cuDeviceGet(int *device, int ordinal)
{
    ENTER(NEEDS_INIT);
    REQUIRE(device, INVALID_VALUE);
    REQUIRE(device_exists(ordinal), INVALID_DEVICE);
    *device = ordinal;
    return CUDA_SUCCESS;
}

EXPORT cuDeviceGetName(char *name, int size, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(name && size > 0, INVALID_VALUE);
    REQUIRE(device_exists(device), INVALID_DEVICE);
    snprintf(name, size, "heddle PTX simulator");
    return CUDA_SUCCESS;
}

EXPORT cuDeviceGetUuid(char (*uuid)[16], int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(uuid, INVALID_VALUE);
    REQUIRE(device_exists(device), INVALID_DEVICE);
    snprintf(*uuid, sizeof *uuid, "heddle-sim-%04x", (uint16_t)device);
    return CUDA_SUCCESS;
}

EXPORT cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(bytes, INVALID_VALUE);
    REQUIRE(device_exists(device), INVALID_DEVICE);
    *bytes = driver.memory.capacity;
    return CUDA_SUCCESS;
}

EXPORT cuDeviceCanAccessPeer(int *can, int device, int peer)
{
    ENTER(NEEDS_INIT);
    REQUIRE(can, INVALID_VALUE);
    REQUIRE(device_exists(device) && device_exists(peer), INVALID_DEVICE);
    *can = device != peer;
    return CUDA_SUCCESS;
}

EXPORT cuDeviceGetAttribute(int *value, int attribute, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(value && attribute > 0 && attribute <= LAST_ATTRIBUTE, INVALID_VALUE);
    REQUIRE(device_exists(device), INVALID_DEVICE);
    const Architecture *architecture = driver.model.architecture;
    /* By CU_DEVICE_ATTRIBUTE_ name. What the simulator lacks is 0. */
    const int values[LAST_ATTRIBUTE + 1] = {
        [1] = MAX_BLOCK_THREADS, /* MAX_THREADS_PER_BLOCK */
        [2] = MAX_BLOCK_THREADS, /* MAX_BLOCK_DIM_X, Y and Z */
        [3] = MAX_BLOCK_THREADS,
        [4] = MAX_BLOCK_DEPTH,
        [5] = INT32_MAX, /* MAX_GRID_DIM_X, Y and Z */
        [6] = UINT16_MAX,
        [7] = UINT16_MAX,
        [8] = MAX_STATIC_SHARED,  /* MAX_SHARED_MEMORY_PER_BLOCK */
        [9] = MAX_CONSTANT_BYTES, /* TOTAL_CONSTANT_MEMORY */
        [10] = WARP_SIZE,
        [11] = INT32_MAX, /* MAX_PITCH */
        [12] = 65536,     /* MAX_REGISTERS_PER_BLOCK */
        [13] = 1000000,   /* CLOCK_RATE in kHz, as %clock counts */
        [14] = 512,       /* TEXTURE_ALIGNMENT */
        [15] = 1,         /* GPU_OVERLAP */
        [16] = MULTIPROCESSORS,
        [19] = 1,                     /* CAN_MAP_HOST_MEMORY */
        [33] = device + 1,            /* PCI_BUS_ID */
        [39] = architecture->threads, /* MAX_THREADS_PER_MULTIPROCESSOR */
        [40] = 2,                     /* ASYNC_ENGINE_COUNT */
        [41] = 1,                     /* UNIFIED_ADDRESSING */
        [75] = architecture->sm / 10, /* COMPUTE_CAPABILITY_MAJOR and MINOR */
        [76] = architecture->sm % 10,
        [78] = 1,                                    /* STREAM_PRIORITIES_SUPPORTED */
        [81] = architecture->shared_kib << 10,       /* MAX_SHARED_MEMORY_PER_MULTIPROCESSOR */
        [82] = 65536,                                /* MAX_REGISTERS_PER_MULTIPROCESSOR */
        [83] = 1,                                    /* MANAGED_MEMORY */
        [88] = driver.memory.reaches_pageable,       /* PAGEABLE_MEMORY_ACCESS */
        [89] = architecture->sm >= 60,               /* CONCURRENT_MANAGED_ACCESS */
        [91] = 1,                                    /* CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM */
        [95] = architecture->sm >= 60,               /* COOPERATIVE_LAUNCH */
        [97] = architecture->block_shared_kib << 10, /* MAX_SHARED_MEMORY_PER_BLOCK_OPTIN */
        [99] = 1,                                    /* HOST_REGISTER_SUPPORTED */
        [106] = architecture->blocks,                /* MAX_BLOCKS_PER_MULTIPROCESSOR */
        [111] = (int)model_reserved_shared(&driver.model), /* RESERVED_SHARED_MEMORY_PER_BLOCK */
        [115] = 1,                                         /* MEMORY_POOLS_SUPPORTED */
    };
    *value = values[attribute];
    return CUDA_SUCCESS;
}

/* Not NVIDIA's. It is off at first, so that a host pointer in a kernel is reported. */
EXPORT sim_allow_pageable_access(void)
{
    ENTER(NEEDS_INIT);
    driver.memory.reaches_pageable = driver.model.architecture->sm >= 70;
    return CUDA_SUCCESS;
}

static CUresult describe_status(CUresult status, bool by_name, const char **text)
{
#define STATUS_ROW(name, code, description) {name, #name, description},
    static const struct {
        CUresult status;
        const char *name, *description;
    } rows[] = {STATUSES(STATUS_ROW)};
    REQUIRE(text, INVALID_VALUE);
    *text = NULL;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].status == status)
            *text = by_name ? rows[i].name : rows[i].description;
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

EXPORT cuGetErrorName(CUresult status, const char **name)
{
    return describe_status(status, true, name);
}

EXPORT cuGetErrorString(CUresult status, const char **description)
{
    return describe_status(status, false, description);
}
