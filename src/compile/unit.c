/* Translation units, from preprocessed text to host code that carries their IR. */
#include "compile/unit.h"

#include "compile/device_library.h"
#include "compile/reach.h"
#include "compile/variants.h"
#include "host/transfer/transfer.h"
#include "ir/binary.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "opt/divergent_barriers.h"

typedef struct {
    const char *path;
    HdBytes text;
    HdUnitOutput kind;
} HdUnitInput;

static bool verify(HdStage *stage, const HdModule *module, const char *step)
{
    VEC_FOR_EACH(symbol, &module->symbols) {
        HdLoc where;
        const char *fault = ir_verify_symbol(module, *symbol, &where);
        if (fault) {
            diag_error(stage->diags, where, "internal error: invalid IR after %s, %s", step, fault);
            return false;
        }
    }
    return true;
}

/* No other file can supply what a system header declares. This comes before optimisation, so that
 * the chain of calls is the source's and the verdict does not depend on the level. */
static void check_system_symbols(HdStage *stage, const HdModule *module)
{
    HdReach reach = compile_find_reach(module);
    const HdModule *library = NULL;
    VEC_FOR_EACH(use, &reach.undefined) {
        if (!(*use)->symbol->from_system_header)
            continue;
        library =
            library ? library : ir_read_symbols(stage->arena, stage->diags, compile_device_library);
        if (library && !compile_provides(library, (*use)->symbol))
            compile_report_undefined(stage->diags, *use);
    }
}

HdModule *compile_check_lowered(HdStage *stage, HdModule *module)
{
    if (stage->diags->errors == stage->errors_before &&
        (!stage->options->verify || verify(stage, module, "lowering")))
        check_system_symbols(stage, module);
    return compile_end_phase(stage, PHASE_LOWER) ? module : NULL;
}

bool compile_optimise(HdStage *stage, HdModule *module)
{
    opt_module(module,
               &(HdOptOptions){.level = stage->options->level, .verify = stage->options->verify});
    verify(stage, module, "optimisation");
    opt_warn_of_divergent_barriers(module, stage->diags);
    return compile_end_phase(stage, PHASE_OPTIMISE);
}

/* NULL after an error. */
static HdModule *translate(HdStage *stage, const char *path, HdBytes text, HdUnit **unit)
{
    *unit = front_parse(stage->arena, stage->diags, &stage->options->front, path, text);
    if (!compile_end_phase(stage, PHASE_PARSE))
        return NULL;
    return compile_check_lowered(stage, compile_lower_variants(stage, *unit));
}

HdBytes compile_encode(HdStage *stage, const HdModule *module)
{
    HdBytes encoded = ir_encode(stage->arena, module);
    compile_end_phase(stage, PHASE_ENCODE);
    return encoded;
}

HdBytes compile_print(HdStage *stage, const HdModule *module)
{
    HdText text = {.arena = stage->arena};
    ir_print(&text, module);
    return text_bytes(&text);
}

HdCompileStatus compile_finish_unit(HdStage *stage, HdModule *module, HdUnitOutput kind)
{
    if (!module || (kind != UNIT_CHECK && !compile_optimise(stage, module)))
        return COMPILE_FAILED;
    if (kind == UNIT_IR_TEXT)
        stage->output = compile_print(stage, module);
    else if (kind == UNIT_IR_BINARY)
        stage->output = compile_encode(stage, module);
    return COMPILE_OK;
}

static HdCompileStatus run_unit(HdStage *stage, const void *context)
{
    const HdUnitInput *input = context;
    HdModule *module = translate(stage, input->path, input->text, &(HdUnit *){NULL});
    return compile_finish_unit(stage, module, input->kind);
}

/* ---- Host code ---- */

typedef struct {
    HdUnitFile *files;
    uint32_t count;
    bool is_whole_program;
} HdFileSet;

/* Its errors are added to the count only at the end, since they would cut the others' checks short.
 */
static HdUnit *read_offloading(HdStage *stage, HdUnitFile *file, uint32_t *errors)
{
    HdUnit *unit;
    HdModule *module = translate(stage, file->path, file->preprocessed, &unit);
    if (module && compile_optimise(stage, module))
        file->module = compile_keep(stage, compile_encode(stage, module));
    *errors += stage->diags->errors - stage->errors_before;
    stage->diags->errors = stage->errors_before;
    return file->module.size ? unit : NULL;
}

/* It is the host compiler's business; if it cannot be parsed here, it is just not seen. */
static HdUnit *read_plain(HdStage *stage, const HdUnitFile *file)
{
    HdDiags unheard = {.log = {.arena = stage->arena}};
    HdUnit *unit =
        front_parse(stage->arena, &unheard, &stage->options->front, file->path, file->preprocessed);
    compile_end_phase(stage, PHASE_PARSE);
    return unheard.errors ? NULL : unit;
}

/* The planner reads one tree for the host and all devices, so it must not see a unit where they
 * differ. Those are moved to the end. Returns how many come before them. */
static uint32_t set_aside_variants(HdStage *stage, HdHostUnit *hosts, HdUnitFile **files,
                                   uint32_t count)
{
    uint32_t plain = 0;
    for (uint32_t i = 0; i < count; i++) {
        HdHostUnit host = hosts[i];
        HdUnitFile *file = files[i];
        if (host.unit->arch.is_used) {
            VEC_FOR_EACH(it, &host.unit->directives)
                if ((*it)->leaves & OMP_ANY_OFFLOAD)
                    diag_remark(stage->diags, REMARK_TRANSFER, false, (*it)->loc,
                                "copies as written, since this file has variants by architecture");
            continue;
        }
        hosts[i] = hosts[plain];
        files[i] = files[plain];
        hosts[plain] = host;
        files[plain++] = file;
    }
    return plain;
}

static HdCompileStatus run_together(HdStage *stage, const void *context)
{
    const HdFileSet *set = context;
    const HdCompileOptions *options = stage->options;
    bool plans_transfers = options->level > 0 && !options->copies_as_written;
    HdHostUnit *hosts = ARENA_ARRAY(stage->arena, HdHostUnit, set->count);
    HdUnitFile **files = ARENA_ARRAY(stage->arena, HdUnitFile *, set->count);
    uint32_t seen = 0, errors = 0;
    for (HdUnitFile *file = set->files; file < set->files + set->count; file++) {
        HdUnit *unit = compile_has_offload(file->preprocessed) || set->count == 1
                           ? read_offloading(stage, file, &errors)
                       : plans_transfers ? read_plain(stage, file)
                                         : NULL;
        files[seen] = file;
        hosts[seen] = (HdHostUnit){.unit = unit, .copies_as_written = options->copies_as_written};
        seen += unit != NULL;
    }
    if (!options->copies_as_written && !errors) {
        uint32_t plain = set_aside_variants(stage, hosts, files, seen);
        transfer_plan(stage->arena, stage->diags, hosts, plain,
                      set->is_whole_program && plain == set->count, plans_transfers);
        compile_end_phase(stage, PHASE_PLAN_TRANSFERS);
    }
    for (uint32_t i = 0; i < seen; i++) {
        if (!files[i]->module.size && !hosts[i].wraps.count)
            continue;
        HdText text = {.arena = stage->arena};
        host_rewrite(&text, &hosts[i], files[i]->module);
        files[i]->host = compile_keep(stage, text_bytes(&text));
        compile_end_phase(stage, PHASE_REWRITE_HOST);
    }
    stage->diags->errors += errors;
    return errors ? COMPILE_FAILED : COMPILE_OK;
}

HdCompileStatus compile_together(HdCompiler *compiler, HdUnitFile *files, uint32_t count,
                                 bool is_whole_program)
{
    return compile_run_stage(compiler, run_together, &(HdFileSet){files, count, is_whole_program},
                             &(HdBytes){0});
}

HdCompileStatus compile_unit(HdCompiler *compiler, const char *path, HdBytes preprocessed,
                             HdUnitOutput kind, HdBytes *output)
{
    if (kind != UNIT_HOST)
        return compile_run_stage(compiler, run_unit, &(HdUnitInput){path, preprocessed, kind},
                                 output);
    HdUnitFile file = {.path = path, .preprocessed = preprocessed};
    HdCompileStatus status = compile_together(compiler, &file, 1, false);
    *output = status == COMPILE_OK ? file.host : (HdBytes){"", 0};
    return status;
}
