/* A report in words, for -Rpass=occupancy and heddle-inspect. */
#include "target/gpu/report.h"

#include <inttypes.h>

const char *const gpu_limit_names[] = {[LIMIT_WARPS] = "warps",
                                       [LIMIT_BLOCKS] = "blocks",
                                       [LIMIT_REGISTERS] = "registers",
                                       [LIMIT_SHARED] = "shared memory"};

static const char *describe_block(HdArena *arena, const HdKernelReport *kernel)
{
    static const char *const origins[] = {
        [BLOCK_ASSUMED] = "assumed",
        [BLOCK_GIVEN] = "as given",
        [BLOCK_BOUNDED] = "assumed from the launch bounds",
        [BLOCK_DECLARED] = "as declared",
        [BLOCK_LAUNCHED] = "as launched",
    };
    const uint32_t *block = kernel->block;
    HdText text = {.arena = arena};
    text_printf(&text, "%u", block[0]);
    if (block[1] > 1 || block[2] > 1)
        text_printf(&text, "x%u", block[1]);
    if (block[2] > 1)
        text_printf(&text, "x%u", block[2]);
    text_printf(&text, " thread%s (%s)", kernel->demand.threads == 1 ? "" : "s",
                origins[kernel->origin]);
    return text_string(&text);
}

const char *gpu_describe_occupancy(HdArena *arena, uint32_t sm, const HdKernelReport *kernel)
{
    HdOccupancy occupancy = kernel->occupancy;
    HdText text = {.arena = arena};
    text_printf(&text, "sm_%u: an estimated %u registers", sm, kernel->demand.registers);
    if (kernel->wanted_registers > kernel->demand.registers)
        text_printf(&text, " (%u without a limit, so it may spill)", kernel->wanted_registers);
    text_printf(
        &text, ", %u bytes of shared memory%s; occupancy %u%% (%u of %u warps) in blocks of %s",
        kernel->demand.shared_size, kernel->has_dynamic_shared ? " besides the launch's" : "",
        (200 * occupancy.warps / occupancy.max_warps + 1) / 2, occupancy.warps, occupancy.max_warps,
        describe_block(arena, kernel));
    const char *joint = ", limited by ";
    for (uint32_t limit = 0; limit < COUNT_OF(gpu_limit_names); limit++) {
        if (occupancy.warps < occupancy.max_warps && (occupancy.limits >> limit & 1)) {
            text_printf(&text, "%s%s", joint, gpu_limit_names[limit]);
            joint = " and ";
        }
    }
    return text_string(&text);
}

const char *gpu_describe_next_step(HdArena *arena, uint32_t sm, const HdKernelReport *kernel)
{
    HdOccupancy occupancy = kernel->occupancy;
    if (occupancy.warps == occupancy.max_warps)
        return NULL;
    if (occupancy.limits & 1u << LIMIT_BLOCKS)
        return "a multiprocessor holds no more blocks, so only larger ones would fill it";
    if (occupancy.limits & 1u << LIMIT_WARPS)
        return "blocks of this size do not divide a multiprocessor's warps";

    HdKernelDemand bare = {.threads = kernel->demand.threads};
    HdText text = {.arena = arena};
    text_printf(&text, "%s block would fit with at most ", occupancy.blocks ? "another" : "a");
    if (occupancy.limits & 1u << LIMIT_REGISTERS)
        text_printf(&text, "%u registers%s", gpu_most_registers(sm, bare, occupancy.blocks + 1),
                    occupancy.limits & 1u << LIMIT_SHARED ? " and " : "");
    if (occupancy.limits & 1u << LIMIT_SHARED)
        text_printf(&text, "%u bytes of shared memory",
                    gpu_most_shared(sm, bare, occupancy.blocks + 1));
    return text_string(&text);
}

const char *gpu_describe_finding(HdArena *arena, const HdFinding *finding)
{
    static const char *const causes[] = {
        [SPREAD_NONE] = "the lanes' addresses have different bases",
        [SPREAD_STRIDE] = "the stride is known only at run time",
        [SPREAD_IRREGULAR] = "the address has no regular stride",
        [SPREAD_DATA] = "the address depends on each thread's data",
    };
    const char *stride =
        finding->stride
            ? arena_printf(arena, ", with a stride of %" PRId64 " bytes", finding->stride)
            : "";
    if (finding->kind == FINDING_BANK_CONFLICT)
        return arena_printf(arena, "%u-way bank conflict in a shared %s%s", finding->cost,
                            finding->access, stride);
    if (finding->kind == FINDING_UNCOALESCED && finding->is_certain)
        return arena_printf(arena, "uncoalesced %s: %u sectors for each request instead of %u%s",
                            finding->access, finding->cost, finding->ideal, stride);
    if (finding->kind == FINDING_UNCOALESCED)
        return arena_printf(arena,
                            "possibly uncoalesced %s: up to %u sectors for each request instead of "
                            "%u, since %s",
                            finding->access, finding->cost, finding->ideal,
                            causes[finding->spread]);
    if (finding->is_certain)
        return "divergent branch: the threads' indices send a warp both ways";
    return finding->spread == SPREAD_DATA
               ? "possibly divergent branch: it depends on each thread's data"
               : "possibly divergent branch: it tests the thread's index against a run-time value";
}

void gpu_remark(HdDiags *diags, const HdGpuReport *report)
{
    HdArena *arena = report->arena;
    VEC_FOR_EACH(kernel, &report->kernels) {
        const char *summary = gpu_describe_occupancy(arena, report->sm, kernel);
        const char *step = gpu_describe_next_step(arena, report->sm, kernel);
        diag_remark(diags, REMARK_OCCUPANCY, true, kernel->loc, "'%s' on %s", kernel->name,
                    summary);
        if (step)
            diag_remark(diags, REMARK_OCCUPANCY, false, kernel->loc, "'%s' on %s; %s", kernel->name,
                        summary, step);
        VEC_FOR_EACH(finding, &kernel->findings)
            diag_remark(diags, REMARK_OCCUPANCY, false, finding->loc,
                        "%s, in '%s' on sm_%u with blocks of %s",
                        gpu_describe_finding(arena, finding), kernel->name, report->sm,
                        describe_block(arena, kernel));
    }
}
