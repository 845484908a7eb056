/* Each resource allows some number of blocks, and the scarcest decides. */
#include "target/gpu/occupancy.h"

#include "support/align.h"
#include "support/vec.h"

enum {
    WARP = 32,
    MAX_THREADS = 1024,
    REGISTER_FILE = 64 << 10,
    REGISTER_STEP = 8,
    MAX_REGISTERS = 255,
    SCHEDULERS = 4, /* each has its share of the register file, and a warp stays with one */
    K = 1024,
};

/* clang-format off */
static const HdMultiprocessor multiprocessors[] = {
    /* sm warps blocks registers shared   by block reserved step */
    {50,  64,   32,    64 * K,   64 * K,  48 * K,  0,       256},
    {52,  64,   32,    64 * K,   96 * K,  48 * K,  0,       256},
    {53,  64,   32,    32 * K,   64 * K,  48 * K,  0,       256},
    {60,  64,   32,    64 * K,   64 * K,  48 * K,  0,       256},
    {61,  64,   32,    64 * K,   96 * K,  48 * K,  0,       256},
    {62,  64,   32,    32 * K,   64 * K,  48 * K,  0,       256},
    {70,  64,   32,    64 * K,   96 * K,  96 * K,  0,       256},
    {75,  32,   16,    64 * K,   64 * K,  64 * K,  0,       256},
    {80,  64,   32,    64 * K,   164 * K, 163 * K, K,       128},
    {86,  48,   16,    64 * K,   100 * K, 99 * K,  K,       128},
    {87,  48,   16,    64 * K,   164 * K, 163 * K, K,       128},
    {88,  48,   16,    64 * K,   100 * K, 99 * K,  K,       128},
    {89,  48,   24,    64 * K,   100 * K, 99 * K,  K,       128},
    {90,  64,   32,    64 * K,   228 * K, 227 * K, K,       128},
    {101, 48,   24,    64 * K,   228 * K, 227 * K, K,       128},
    {103, 64,   32,    64 * K,   228 * K, 227 * K, K,       128},
    {110, 48,   24,    64 * K,   228 * K, 227 * K, K,       128},
    {120, 48,   24,    64 * K,   100 * K, 99 * K,  K,       128},
};
/* clang-format on */

const HdMultiprocessor *gpu_multiprocessor(uint32_t sm)
{
    size_t i = COUNT_OF(multiprocessors) - 1;
    while (i > 0 && multiprocessors[i].sm > sm)
        i--;
    return &multiprocessors[i];
}

static uint32_t blocks_by_registers(const HdMultiprocessor *chip, uint32_t warps,
                                    uint32_t registers)
{
    if (!registers)
        return UINT32_MAX;
    if (registers > MAX_REGISTERS)
        return 0;
    uint32_t each_warp = align_up(registers, REGISTER_STEP) * WARP;
    /* A launch is checked as if the block took as much from every scheduler. */
    if (each_warp * align_up(warps, SCHEDULERS) > chip->block_registers)
        return 0;
    uint32_t schedulers = chip->sm == 60 ? SCHEDULERS / 2 : SCHEDULERS;
    return REGISTER_FILE / schedulers / each_warp * schedulers / warps;
}

static uint32_t blocks_by_shared(const HdMultiprocessor *chip, uint32_t size)
{
    if (size > chip->block_shared)
        return 0;
    uint32_t taken = align_up(size + chip->reserved, chip->shared_step);
    return taken ? chip->shared / taken : UINT32_MAX;
}

HdOccupancy gpu_occupancy(uint32_t sm, HdKernelDemand demand)
{
    const HdMultiprocessor *chip = gpu_multiprocessor(sm);
    if (!demand.threads || demand.threads > MAX_THREADS)
        return (HdOccupancy){.max_warps = chip->warps, .limits = 1u << LIMIT_WARPS};

    uint32_t warps = align_up(demand.threads, WARP) / WARP;
    const uint32_t allowed[] = {
        [LIMIT_WARPS] = chip->warps / warps,
        [LIMIT_BLOCKS] = chip->blocks,
        [LIMIT_REGISTERS] = blocks_by_registers(chip, warps, demand.registers),
        [LIMIT_SHARED] = blocks_by_shared(chip, demand.shared_size),
    };
    HdOccupancy occupancy = {.blocks = UINT32_MAX, .max_warps = chip->warps};
    for (uint32_t limit = 0; limit < COUNT_OF(allowed); limit++) {
        if (allowed[limit] < occupancy.blocks) {
            occupancy.blocks = allowed[limit];
            occupancy.limits = 0;
        }
        if (allowed[limit] == occupancy.blocks)
            occupancy.limits |= 1u << limit;
    }
    occupancy.warps = occupancy.blocks * warps;
    return occupancy;
}

uint32_t gpu_most_registers(uint32_t sm, HdKernelDemand demand, uint32_t blocks)
{
    uint32_t most = 0;
    for (uint32_t low = 1, high = (MAX_REGISTERS + 1) / REGISTER_STEP; low <= high;) {
        uint32_t middle = (low + high) / 2, step = middle * REGISTER_STEP;
        demand.registers = step > MAX_REGISTERS ? MAX_REGISTERS : step;
        if (gpu_occupancy(sm, demand).blocks >= blocks) {
            most = demand.registers;
            low = middle + 1;
        } else {
            high = middle - 1;
        }
    }
    return most;
}

uint32_t gpu_most_shared(uint32_t sm, HdKernelDemand demand, uint32_t blocks)
{
    const HdMultiprocessor *chip = gpu_multiprocessor(sm);
    demand.shared_size = 0;
    if (gpu_occupancy(sm, demand).blocks < blocks)
        return 0;
    uint32_t share = chip->shared / (blocks ? blocks : 1) / chip->shared_step * chip->shared_step;
    share -= chip->reserved;
    return share < chip->block_shared ? share : chip->block_shared;
}
