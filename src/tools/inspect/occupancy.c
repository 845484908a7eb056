/* Each kernel's occupancy and slow lines as JSON. They come from compiling the file's IR. */
#include "compile/compile.h"
#include "target/gpu/report.h"
#include "tools/inspect/inspect.h"

static json_t *describe_finding(HdArena *arena, const HdFinding *finding)
{
    static const char *const kinds[] = {[FINDING_DIVERGENT] = "divergent_branch",
                                        [FINDING_UNCOALESCED] = "uncoalesced_access",
                                        [FINDING_BANK_CONFLICT] = "bank_conflict"};
    json_t *object =
        json_pack("{ss so sI sI sb ss ss*}", "kind", kinds[finding->kind], "file",
                  inspect_string(arena, finding->loc.file), "line", (json_int_t)finding->loc.line,
                  "column", (json_int_t)finding->loc.column, "certain", finding->is_certain,
                  "message", gpu_describe_finding(arena, finding), "access", finding->access);
    if (finding->kind == FINDING_BANK_CONFLICT)
        json_object_set_new(object, "ways", json_integer(finding->cost));
    if (finding->kind == FINDING_UNCOALESCED) {
        json_object_set_new(object, "sectors", json_integer(finding->cost));
        json_object_set_new(object, "ideal_sectors", json_integer(finding->ideal));
    }
    if (finding->stride)
        json_object_set_new(object, "stride", json_integer(finding->stride));
    return object;
}

static json_t *describe_report(HdArena *arena, const HdPtxTarget *target,
                               const HdKernelReport *kernel)
{
    static const char *const origins[] = {[BLOCK_ASSUMED] = "assumed",
                                          [BLOCK_GIVEN] = "given",
                                          [BLOCK_BOUNDED] = "launch_bounds",
                                          [BLOCK_DECLARED] = "declared",
                                          [BLOCK_LAUNCHED] = "launched"};
    HdOccupancy occupancy = kernel->occupancy;
    json_t *limits = json_array(), *findings = json_array();
    for (uint32_t limit = 0; limit < COUNT_OF(gpu_limit_names); limit++)
        if (occupancy.limits >> limit & 1)
            json_array_append_new(limits, json_string(gpu_limit_names[limit]));
    VEC_FOR_EACH(finding, &kernel->findings)
        json_array_append_new(findings, describe_finding(arena, finding));
    return json_pack(
        "{ss si sI sb s[iii] ss si si si so ss ss? so}", "target", target->name,
        "estimated_registers", (int)kernel->demand.registers, "shared_bytes",
        (json_int_t)kernel->demand.shared_size, "dynamic_shared", kernel->has_dynamic_shared,
        "block", (int)kernel->block[0], (int)kernel->block[1], (int)kernel->block[2],
        "block_origin", origins[kernel->origin], "blocks", (int)occupancy.blocks, "warps",
        (int)occupancy.warps, "max_warps", (int)occupancy.max_warps, "limited_by", limits,
        "summary", gpu_describe_occupancy(arena, target->sm, kernel), "next_step",
        gpu_describe_next_step(arena, target->sm, kernel), "findings", findings);
}

static const char *text_at(const json_t *list, size_t index, const char *key)
{
    return json_string_value(json_object_get(json_array_get(list, index), key));
}

static void choose_targets(HdArena *arena, HdOccupancyRequest *request, const json_t *images)
{
    for (size_t i = 0; i < json_array_size(images); i++) {
        const HdPtxTarget *target = ptx_target_named(text_at(images, i, "target"));
        if (target)
            VEC_PUSH(arena, &request->targets, target);
    }
    if (!request->targets.count)
        VEC_PUSH(arena, &request->targets, ptx_target_named(PTX_DEFAULT_TARGET));
}

void inspect_add_occupancy(HdArena *arena, HdDiags *diags, json_t *description, HdBytes modules,
                           HdOccupancyRequest request)
{
    json_t *kernels = json_object_get(description, "kernels");
    HdMap lists = {0}; /* by symbol */
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        json_t *list = json_array();
        json_object_set_new(json_array_get(kernels, i), "occupancy", list);
        map_put_string(arena, &lists, text_at(kernels, i, "symbol"), list);
    }
    if (!json_array_size(kernels))
        return;
    if (!request.targets.count)
        choose_targets(arena, &request, json_object_get(description, "images"));

    HdCompiler compiler = {.arena = arena, .diags = diags, .options = {.level = 2}};
    VEC_FOR_EACH(target, &request.targets) {
        HdGpuReport report = {.block = {request.block[0], request.block[1], request.block[2]}};
        HdCompileStatus status = compile_report(&compiler, modules, *target, &report);
        if (status != COMPILE_OK) {
            diag_warning(
                diags, (HdLoc){0}, "no occupancy is reported, since %s",
                status == COMPILE_UNDEFINED_SYMBOLS
                    ? "the kernels use other files' device code; inspect the linked program"
                    : "the device code cannot be linked and compiled as one program");
            return;
        }
        VEC_FOR_EACH(kernel, &report.kernels) {
            json_t *list = map_get_string(&lists, kernel->symbol);
            if (list)
                json_array_append_new(list, describe_report(arena, *target, kernel));
        }
    }
}
