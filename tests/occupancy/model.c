// The model gives known values, and those of the toolkit's calculator where that is installed.
// RUN: %cc -O1 -I %root/src -idirafter /usr/local/cuda/include %s %root/src/target/gpu/occupancy.c -o %t
// RUN: %t
#include "target/gpu/occupancy.h"
#include "target/ptx/targets.c"

#include <assert.h>
#include <stdio.h>

enum {
    WARPS = 1 << LIMIT_WARPS,
    BLOCKS = 1 << LIMIT_BLOCKS,
    REGISTERS = 1 << LIMIT_REGISTERS,
    SHARED = 1 << LIMIT_SHARED
};

static const struct {
    uint32_t sm;
    HdKernelDemand demand;
    uint32_t blocks, limits;
} known[] = {
    {50, {256, 32, 0}, 8, WARPS | REGISTERS},
    {52, {64, 16, 16384}, 6, SHARED},
    {53, {1024, 40, 0}, 0, REGISTERS},
    {60, {32, 96, 0}, 20, REGISTERS},
    {60, {32, 88, 0}, 22, REGISTERS},
    {61, {32, 88, 0}, 20, REGISTERS},
    {75, {32, 32, 0}, 16, BLOCKS},
    {75, {256, 64, 0}, 4, WARPS | REGISTERS},
    {75, {256, 65, 0}, 3, REGISTERS},
    {80, {128, 32, 49152}, 3, SHARED},
    {86, {1024, 32, 0}, 1, WARPS},
    {89, {32, 32, 0}, 24, BLOCKS},
    {90, {256, 255, 0}, 1, REGISTERS},
    {90, {256, 32, 232448}, 1, SHARED},
    {90, {256, 32, 232449}, 0, SHARED},
    {100, {1025, 32, 0}, 0, WARPS},
    {120, {128, 24, 0}, 12, WARPS},
};

/* Each of these gives the last value before a step. */
static void check_inverses(uint32_t sm, HdKernelDemand demand)
{
    uint32_t blocks = gpu_occupancy(sm, demand).blocks;
    if (!blocks)
        return;
    HdKernelDemand most = demand;
    most.registers = gpu_most_registers(sm, demand, blocks);
    assert(gpu_occupancy(sm, most).blocks == blocks);
    most.registers++;
    assert(gpu_occupancy(sm, most).blocks < blocks);
    most = demand;
    most.shared_size = gpu_most_shared(sm, demand, blocks);
    assert(gpu_occupancy(sm, most).blocks == blocks);
    most.shared_size++;
    assert(gpu_occupancy(sm, most).blocks < blocks);
}

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>

static void compare(uint32_t sm, HdKernelDemand demand)
{
    const HdMultiprocessor *chip = gpu_multiprocessor(sm);
    cudaOccDeviceProp device = {
        .computeMajor = sm / 10,
        .computeMinor = sm % 10,
        .maxThreadsPerBlock = 1024,
        .maxThreadsPerMultiprocessor = 32 * chip->warps,
        .regsPerBlock = chip->block_registers,
        .regsPerMultiprocessor = 65536,
        .warpSize = 32,
        .sharedMemPerBlock = 49152,
        .sharedMemPerMultiprocessor = chip->shared,
        .numSms = 1,
        .sharedMemPerBlockOptin = chip->block_shared,
        .reservedSharedMemPerBlock = chip->reserved,
    };
    cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024,
                                    .numRegs = demand.registers,
                                    .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                    .maxDynamicSharedSizeBytes = chip->block_shared,
                                    .numBlockBarriers = 1};
    cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult theirs;
    cudaOccError status = cudaOccMaxActiveBlocksPerMultiprocessor(
        &theirs, &device, &kernel, &state, demand.threads, demand.shared_size);
    if (status == CUDA_OCC_ERROR_UNKNOWN_DEVICE && sm / 10 > 9 && __CUDA_OCC_MAJOR__ < 12)
        return;
    unsigned factors = theirs.limitingFactors;
    uint32_t limits = (factors & OCC_LIMIT_WARPS ? WARPS : 0) |
                      (factors & OCC_LIMIT_BLOCKS ? BLOCKS : 0) |
                      (factors & OCC_LIMIT_REGISTERS ? REGISTERS : 0) |
                      (factors & OCC_LIMIT_SHARED_MEMORY ? SHARED : 0);
    HdOccupancy ours = gpu_occupancy(sm, demand);
    bool agree = status == CUDA_OCC_SUCCESS && limits == ours.limits &&
                 (uint32_t)theirs.activeBlocksPerMultiprocessor == ours.blocks;
    if (!agree)
        fprintf(stderr, "sm_%u, %u threads, %u registers, %u bytes\n", sm, demand.threads,
                demand.registers, demand.shared_size);
    assert(agree);
}
#else
#define compare(sm, demand) ((void)0)
#endif

static void sweep(uint32_t sm)
{
    for (uint32_t threads = 1; threads <= 1024; threads += threads % 32 ? 31 : 1) {
        for (uint32_t registers = 0; registers <= 255; registers++) {
            HdKernelDemand demand = {threads, registers, registers % 4 * 3000};
            compare(sm, demand);
            if (registers % 50 == 0)
                check_inverses(sm, demand);
        }
        for (uint32_t size = 0; size <= 230 << 10; size += size % 128 ? 127 : 1) {
            HdKernelDemand demand = {threads, size % 3 * 24, size};
            compare(sm, demand);
        }
    }
}

int main(void)
{
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        HdOccupancy found = gpu_occupancy(known[i].sm, known[i].demand);
        assert(found.blocks == known[i].blocks && found.limits == known[i].limits);
    }
    for (const HdPtxTarget *target = ptx_targets; target->name; target++)
        if (!target->suffix)
            sweep(target->sm);
}
