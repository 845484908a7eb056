/* A recipe reads
 *
 *     FILL BY_THREAD BLOCK_FREE; BLOCKS; THREADS; ITERATIONS[; DIVISOR]...
 *
 * The numbers are those of HdGpuLaunch. The parts after them are formulas, with 0 for "not known".
 */
#include "target/gpu/launch.h"

#include "target/gpu/formula.h"
#include "target/gpu/gpu.h"

#include <stdlib.h>

/* The heap is slow and small, so its users get few threads where they leave the choice. */
enum { HEAP_BLOCKS = 32 };

enum { PART_BLOCKS, PART_THREADS, PART_ITERATIONS, PART_DIVISORS };

struct HdGpuRecipe {
    HdGridFill fill;
    bool shares_by_thread, is_block_free, uses_heap;
    VEC(const HdFormula *) parts;
};

void gpu_put_recipe(HdText *out, const HdGpuLaunch *launch)
{
    text_printf(out, "%d %d %d", launch->fill, launch->shares_by_thread, launch->is_block_free);
    const char *const parts[] = {launch->blocks, launch->threads, launch->iterations};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_printf(out, "; %s", parts[i] ? parts[i] : "0");
    VEC_FOR_EACH(divisor, &launch->divisors)
        text_printf(out, "; %s", *divisor);
}

const HdGpuRecipe *gpu_read_recipe(HdArena *arena, const char *text, uint32_t argument_count,
                                   uint32_t needs)
{
    HdGpuRecipe *recipe = ARENA_NEW(arena, HdGpuRecipe);
    char *end;
    recipe->uses_heap = needs & GPU_NEEDS_HEAP;
    recipe->fill = (HdGridFill)strtoul(text, &end, 10);
    recipe->shares_by_thread = strtoul(end, &end, 10);
    recipe->is_block_free = strtoul(end, &end, 10);
    for (const char *at = end; *at == ';';) {
        at++;
        VEC_PUSH(arena, &recipe->parts, formula_read(arena, &at, argument_count));
        if (!VEC_LAST(&recipe->parts))
            return NULL;
    }
    uint32_t count = recipe->parts.count;
    return count >= PART_DIVISORS && count <= PART_DIVISORS + GPU_MAX_DIVISORS ? recipe : NULL;
}

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

HdGpuLimits gpu_narrow_limits(HdGpuLimits limits, int32_t blocks, int32_t threads)
{
    limits.max_grid = (uint32_t)blocks;
    limits.max_block = (uint32_t)smaller(limits.max_block, threads);
    return limits;
}

static int64_t resident_blocks(const HdGpuLimits *limits, int64_t threads)
{
    if (!limits->sm)
        return limits->resident_threads / (threads > GPU_WARP * 2 ? threads : GPU_WARP * 2);
    HdKernelDemand demand = {(uint32_t)threads, limits->registers, limits->shared_size};
    return gpu_occupancy(limits->sm, demand).blocks;
}

uint32_t gpu_choose_block(uint32_t sm, HdKernelDemand usual, uint32_t max_block)
{
    HdOccupancy first = gpu_occupancy(sm, usual), best = first;
    uint32_t chosen = usual.threads;
    if (first.warps == first.max_warps)
        return chosen;
    /* Smaller blocks leave fewer registers unused. */
    for (HdKernelDemand tried = usual; (tried.threads /= 2) >= 2 * GPU_WARP;) {
        HdOccupancy found = gpu_occupancy(sm, tried);
        if (found.warps > best.warps) {
            best = found;
            chosen = tried.threads;
        }
    }
    /* A larger block may have idle threads, so it must not displace another. */
    for (HdKernelDemand tried = usual; (tried.threads *= 2) <= max_block;) {
        HdOccupancy found = gpu_occupancy(sm, tried);
        if (found.warps > best.warps && found.blocks == first.blocks) {
            best = found;
            chosen = tried.threads;
        }
    }
    return chosen;
}

static int64_t usual_blocks(const HdGpuRecipe *recipe, const HdGpuLimits *limits, int64_t threads,
                            int64_t iterations)
{
    int64_t per_processor = resident_blocks(limits, threads);
    int64_t blocks = limits->processors;
    if (recipe->fill == GRID_ONE)
        return 1;
    if (recipe->uses_heap)
        blocks = smaller(blocks, HEAP_BLOCKS);
    else if (recipe->fill == GRID_FULL && iterations > 0)
        blocks = INT32_MAX;
    else if (recipe->fill != GRID_PROCESSORS && per_processor > 1)
        blocks *= per_processor;
    if (iterations <= 0)
        return blocks;
    return smaller(blocks, recipe->shares_by_thread ? (iterations - 1) / threads + 1 : iterations);
}

HdGpuGrid gpu_follow_recipe(const HdGpuRecipe *recipe, const HdGpuLimits *limits,
                            const uint64_t *arguments, int teams, int threads)
{
    const HdFormula *const *parts = recipe->parts.items;
    int64_t block = formula_evaluate(parts[PART_THREADS], arguments);
    block = smaller(block > 0 ? block : threads > 0 ? threads : GPU_MAX_THREADS, limits->max_block);
    if (recipe->is_block_free && limits->sm) {
        HdKernelDemand usual = {(uint32_t)block, limits->registers, limits->shared_size};
        block = gpu_choose_block(limits->sm, usual, limits->max_block);
    }
    int64_t grid = formula_evaluate(parts[PART_BLOCKS], arguments);
    if (grid <= 0)
        grid = teams > 0 && recipe->fill != GRID_ONE
                   ? teams
                   : usual_blocks(recipe, limits, block,
                                  formula_evaluate(parts[PART_ITERATIONS], arguments));

    if (limits->max_grid)
        grid = smaller(grid, limits->max_grid);

    /* Kernels count their threads in 31 bits. */
    HdGpuGrid launch = {.blocks = (uint32_t)smaller(grid, INT32_MAX / block),
                        .threads = (uint32_t)block};
    for (uint32_t i = PART_DIVISORS; i < recipe->parts.count; i++) {
        HdReciprocal reciprocal = gpu_reciprocal((uint64_t)formula_evaluate(parts[i], arguments));
        launch.extra[launch.extra_count++] = reciprocal.multiplier;
        launch.extra[launch.extra_count++] = reciprocal.shift;
    }
    return launch;
}
