/* What a device says about itself. */
#include "runtime/device/streams/streams.h"

#include <heddle/cuda/cuda_runtime_api.h>

cudaError_t streams_identify(HdDevice *device, cudaDeviceProp *properties, int *driver_version)
{
    device->ops->basis->identify(device, properties);
    properties->totalGlobalMem = device->ops->basis->memory_size(device, &(size_t){0});
    *driver_version = CUDART_VERSION;
    return cudaSuccess;
}

int streams_usual_attribute(enum cudaDeviceAttr attribute)
{
    switch (attribute) {
    case cudaDevAttrWarpSize: return 32;
    case cudaDevAttrMaxBlockDimZ: return 64;
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxPitch: return INT_MAX;
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return UINT16_MAX;
    case cudaDevAttrTotalConstantMemory:
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return 64 << 10;
    case cudaDevAttrTextureAlignment:
    case cudaDevAttrTexturePitchAlignment: return 256;
    case cudaDevAttrAsyncEngineCount:
    case cudaDevAttrSingleToDoublePrecisionPerfRatio: return 2;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default: return 0;
    }
}

cudaError_t streams_attribute(HdDevice *device, enum cudaDeviceAttr attribute, int *value)
{
    REQUIRE(attribute > 0 && attribute <= cudaDevAttrIpcEventSupport, InvalidValue);
    *value = device->ops->basis->attribute(device, attribute);
    return cudaSuccess;
}

/* ---- Limits. Those that the device does not have are only remembered. ---- */

static const size_t usual_limits[] = {
    [cudaLimitStackSize] = 1 << 10,
    [cudaLimitPrintfFifoSize] = 1 << 20,
    [cudaLimitMallocHeapSize] = 8 << 20,
};
enum { LIMIT_COUNT = sizeof usual_limits / sizeof *usual_limits };

static atomic_size_t limits[LIMIT_COUNT]; /* 0 for the usual */

static bool is_devices_own(const HdDevice *device, enum cudaLimit limit)
{
    return limit == cudaLimitMallocHeapSize && device->ops->basis->heap_size;
}

cudaError_t streams_get_limit(HdDevice *device, enum cudaLimit limit, size_t *value)
{
    REQUIRE((unsigned)limit < LIMIT_COUNT, UnsupportedLimit);
    if (is_devices_own(device, limit))
        *value = device->ops->basis->heap_size(device);
    else
        *value = limits[limit] ? limits[limit] : usual_limits[limit];
    return cudaSuccess;
}

cudaError_t streams_set_limit(HdDevice *device, enum cudaLimit limit, size_t value)
{
    REQUIRE((unsigned)limit < LIMIT_COUNT, UnsupportedLimit);
    if (is_devices_own(device, limit))
        REQUIRE(device->ops->basis->set_heap_size(device, value), InvalidValue);
    limits[limit] = value;
    return cudaSuccess;
}

void streams_reset_limits(void)
{
    for (int i = 0; i < LIMIT_COUNT; i++)
        limits[i] = 0;
}
