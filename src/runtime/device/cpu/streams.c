/* The CPU device in a GPU's terms. A multiprocessor is a thread of the pool, which runs one block
 * at a time. */
#include "runtime/device/cpu/cpu.h"
#include "runtime/device/cpu/pool.h"
#include "runtime/device/streams/basis.h"
#include "runtime/rank.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Those of sm_80, which `cpu` counts as. */
enum { CPU_ARCH = 80, CPU_USUAL_SHARED = 48 << 10, CPU_MOST_SHARED = 163 << 10 };

static void identify(HdDevice *device, cudaDeviceProp *properties)
{
    (void)device;
    snprintf(properties->name, sizeof properties->name, "heddle CPU device");
}

static size_t memory_size(HdDevice *device, size_t *offered)
{
    (void)device;
    static atomic_size_t total;
    if (!total)
        total = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    /* Programs take what is said to be free, and the host needs its share. */
    *offered = rank_share_of_memory() / 2;
    return total;
}

/* In kHz. Programs divide by it, so a CPU that does not say is taken to make 1 GHz. */
static int clock_rate(void)
{
    long megahertz = 0;
    char line[256];
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && megahertz < 1 && fgets(line, sizeof line, file))
        if (!strncmp(line, "cpu MHz", strlen("cpu MHz")) && strchr(line, ':'))
            megahertz = strtol(strchr(line, ':') + 1, NULL, 10);
    if (file)
        fclose(file);
    return megahertz < 1 ? 1000000 : (int)megahertz * 1000;
}

static int last_level_cache(void)
{
    long size = sysconf(_SC_LEVEL3_CACHE_SIZE);
    if (size <= 0)
        size = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return size <= 0 ? 0 : size > INT_MAX ? INT_MAX : (int)size;
}

/* What the device lacks, or the system does not tell, is 0. */
static int value_of(HdDevice *device, enum cudaDeviceAttr attribute)
{
    (void)device;
    switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return CPU_ARCH / 10;
    case cudaDevAttrMultiProcessorCount: return pool_size();
    case cudaDevAttrClockRate: return clock_rate();
    case cudaDevAttrL2CacheSize: return last_level_cache();
    case cudaDevAttrMaxThreadsPerBlock:
    case cudaDevAttrMaxThreadsPerMultiProcessor:
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY: return HD_CPU_MAX_THREADS;
    case cudaDevAttrMaxSharedMemoryPerBlock: return CPU_USUAL_SHARED;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return CPU_MOST_SHARED;
    case cudaDevAttrMaxBlocksPerMultiprocessor:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrDirectManagedMemAccessFromHost:
    case cudaDevAttrHostNativeAtomicSupported:
    case cudaDevAttrHostRegisterReadOnlySupported:
    case cudaDevAttrCanUseHostPointerForRegisteredMem: return 1;
    default: return streams_usual_attribute(attribute);
    }
}

static HdDeviceTraits traits(HdDevice *device)
{
    /* Programs size their buffers by it, and the host needs its share. */
    return (HdDeviceTraits){.max_allocation = memory_size(device, &(size_t){0}) / 4};
}

const HdStreamBasis cpu_stream_basis = {
    .identify = identify,
    .attribute = value_of,
    .memory_size = memory_size,
    .traits = traits,
};
