/* What one warp's access costs: sectors of global memory, or turns at the banks of shared memory.
 *
 * Each group of lanes is taken to start at a sector's edge, and to lie far from the others. */
#include "target/gpu/warps.h"

enum { SECTOR = 32, BANKS = 32, BANK_WIDTH = 4 };

static uint32_t bytes_accessed(const HdInst *inst)
{
    uint32_t count = inst->op == IR_LOAD_WIDE    ? ir_lanes_of(inst->type)
                     : inst->op == IR_STORE_WIDE ? inst->args.count - 1
                                                 : 1;
    return count * (inst->memory ? ir_memory_size(inst->memory) : ir_type_size(inst->type));
}

static const char *sort_of_access(const HdInst *inst)
{
    if (inst->op == IR_LOAD || inst->op == IR_LOAD_WIDE)
        return "load";
    if (inst->op == IR_STORE || inst->op == IR_STORE_WIDE)
        return "store";
    bool counts = inst->op == IR_ATOMIC_INC || inst->op == IR_ATOMIC_DEC;
    return gpu_is_atomic_access(inst) || counts ? "atomic" : NULL;
}

/* Each address as a number of units from the lowest of its group. */
static HdLanes in_units(const HdLanes *address, uint32_t mask, uint32_t unit)
{
    HdLanes units = *address;
    FOR_EACH_LANE(lane, mask) {
        int64_t lowest = address->offsets[lane];
        FOR_EACH_LANE(other, mask)
            if (address->groups[other] == address->groups[lane] && address->offsets[other] < lowest)
                lowest = address->offsets[other];
        units.offsets[lane] =
            (int64_t)(((uint64_t)address->offsets[lane] - (uint64_t)lowest) / unit);
    }
    return units;
}

static int64_t stride_of(const HdLanes *address, uint32_t mask)
{
    uint32_t pairs = mask & mask >> 1;
    uint64_t stride = 0;
    FOR_EACH_LANE(lane, pairs) {
        uint64_t step = (uint64_t)address->offsets[lane + 1] - (uint64_t)address->offsets[lane];
        if (address->groups[lane] != address->groups[lane + 1] || !step ||
            (stride && step != stride))
            return 0;
        stride = step;
    }
    return (int64_t)stride;
}

/* The banks serve 128 bytes at a time, so wider accesses go by halves or quarters of the warp.
 * Lanes that want the same word share it. Nothing is known of conflicts between groups. */
static uint32_t ways_of_conflict(const HdLanes *address, uint32_t mask, uint32_t size)
{
    uint32_t width = size > BANK_WIDTH ? size : BANK_WIDTH, places = BANKS * BANK_WIDTH / width;
    HdLanes words = in_units(address, mask, width);
    uint32_t worst = 1;
    FOR_EACH_LANE(lane, mask) {
        uint32_t rivals = 0;
        FOR_EACH_LANE(other, mask)
            if (other / places == lane / places && words.groups[other] == words.groups[lane] &&
                (uint64_t)words.offsets[other] % places == (uint64_t)words.offsets[lane] % places)
                rivals |= 1u << other;
        uint32_t ways = rivals == 1u << lane ? 1 : lanes_count_values(&words, rivals);
        worst = ways > worst ? ways : worst;
    }
    return worst;
}

/* Idle lanes between active ones count, since their gaps are the branch's doing. */
static uint32_t fewest_sectors(uint32_t mask, uint32_t size)
{
    uint32_t span = mask ? (uint32_t)(GPU_WARP - __builtin_clz(mask) - __builtin_ctz(mask)) : 0;
    return (span * size + SECTOR - 1) / SECTOR;
}

static uint32_t fewest_sectors_by_group(const HdLanes *address, uint32_t mask, uint32_t size)
{
    uint32_t members[GPU_WARP] = {0}, sectors = 0;
    FOR_EACH_LANE(lane, mask)
        members[address->groups[lane]] |= 1u << lane;
    for (uint32_t group = 0; group < GPU_WARP; group++)
        sectors += fewest_sectors(members[group], size);
    return sectors;
}

bool gpu_judge_access(const HdInst *inst, const HdLanes *address, uint32_t mask, HdFinding *finding)
{
    const char *sort = sort_of_access(inst);
    if (!sort || (address->space != SPACE_GLOBAL && address->space != SPACE_SHARED))
        return false;
    uint32_t size = bytes_accessed(inst);
    *finding = (HdFinding){.loc = inst->loc, .access = sort, .stride = stride_of(address, mask)};
    if (address->space == SPACE_SHARED) {
        finding->kind = FINDING_BANK_CONFLICT;
        finding->is_certain = true;
        finding->cost = ways_of_conflict(address, mask, size);
        finding->ideal = 1;
        return finding->cost > 1;
    }
    HdLanes sectors = in_units(address, mask, SECTOR);
    finding->kind = FINDING_UNCOALESCED;
    finding->cost = lanes_count_values(&sectors, mask);
    finding->ideal = fewest_sectors(mask, size);
    /* One more than the fewest is no worse than a run that is not aligned. */
    finding->is_certain = finding->cost > fewest_sectors_by_group(address, mask, size) + 1;
    finding->spread = finding->is_certain ? SPREAD_NONE : address->spread;
    return finding->cost > finding->ideal + 1;
}
