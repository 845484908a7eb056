/* A whole program, from the modules of its objects to code for a device. */
#include "compile/device_library.h"
#include "compile/reach.h"
#include "compile/stage.h"
#include "ir/binary.h"
#include "target/gpu/report.h"
#include "target/ptx/ptx.h"
#include "target/spirv/spirv.h"
#include "target/summary/summary.h"

typedef struct {
    HdBytes modules, members;
    HdCpuVariant variant;
    bool is_native;
    const HdPtxTarget *target;
    HdGpuReport *report;
} HdProgramInput;

static HdModule *link_modules(HdStage *stage, HdBytes modules)
{
    HdModule *program = ir_module_new(stage->arena);
    for (HdBytes module; (module = ir_take_module(stage->diags, &modules)).size;)
        if (!ir_link(program, stage->diags, module))
            return NULL;
    return stage->diags->errors == stage->errors_before ? program : NULL;
}

/* What no kernel reaches may name undefined symbols, which no back end should see. */
static void drop_unreached(HdModule *program, const HdReach *reach)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        HdSymbol *symbol = program->symbols.items[i];
        if (map_get_pointer(&reach->first_uses, symbol))
            program->symbols.items[kept++] = symbol;
        else
            map_put_string(program->arena, &program->symbols_by_name, symbol->name, NULL);
    }
    program->symbols.count = kept;
}

static HdCompileStatus complete_program(HdStage *stage, HdModule *program)
{
    if (!ir_link_needed(program, stage->diags, compile_device_library))
        return COMPILE_FAILED;
    HdReach reach = compile_find_reach(program);
    VEC_FOR_EACH(use, &reach.undefined)
        compile_report_undefined(stage->diags, *use);
    drop_unreached(program, &reach);
    return reach.undefined.count ? COMPILE_UNDEFINED_SYMBOLS : COMPILE_OK;
}

static bool names_cpu(const HdCompileOptions *options)
{
    VEC_FOR_EACH(arch, &options->named_archs)
        if (*arch == ARCH_CPU)
            return true;
    return false;
}

static HdOptOptions opt_options(const HdCompileOptions *options)
{
    return (HdOptOptions){options->level, options->verify, true,
                          .skipped = options->skipped_passes};
}

HdCpuOptions compile_cpu_options(const HdCompileOptions *options, HdCpuVariant variant)
{
    return (HdCpuOptions){
        .variant = variant,
        .opt = opt_options(options),
        .line_markers = options->line_markers,
        .is_named = names_cpu(options),
        .forced_lanes = options->forced_lanes,
    };
}

HdCompileStatus compile_link_program(HdStage *stage, HdBytes modules, HdModule **program)
{
    *program = link_modules(stage, modules);
    HdCompileStatus status = *program ? complete_program(stage, *program) : COMPILE_FAILED;
    compile_end_phase(stage, PHASE_LINK_DEVICE);
    return status;
}

static HdCompileStatus run_cpu(HdStage *stage, const void *context)
{
    const HdProgramInput *input = context;
    HdModule *program;
    HdCompileStatus status = compile_link_program(stage, input->modules, &program);
    if (status != COMPILE_OK)
        return status;

    HdText out = {.arena = stage->arena};
    HdCpuOptions options = compile_cpu_options(stage->options, input->variant);
    options.is_native = input->is_native;
    stage->compiler->suits_c_compiler = cpu_generate(&out, program, stage->diags, &options);
    stage->output = text_bytes(&out);
    return compile_end_phase(stage, PHASE_GENERATE_CPU) ? COMPILE_OK : COMPILE_FAILED;
}

HdCompileStatus compile_cpu(HdCompiler *compiler, HdBytes modules, HdCpuVariant variant,
                            HdBytes *output)
{
    return compile_run_stage(compiler, run_cpu,
                             &(HdProgramInput){.modules = modules, .variant = variant}, output);
}

HdCompileStatus compile_native(HdCompiler *compiler, HdBytes modules, HdBytes *output)
{
    HdProgramInput input = {.modules = modules, .variant = CPU_AVX2, .is_native = true};
    return compile_run_stage(compiler, run_cpu, &input, output);
}

static HdCompileStatus generate_ptx(HdStage *stage, HdModule *program, const HdPtxTarget *target,
                                    bool is_standalone, HdGpuReport *report)
{
    HdText out = {.arena = stage->arena};
    const HdCompileOptions *options = stage->options;
    uint32_t needed = target->version;
    uint32_t last =
        options->last_ptx_version ? options->last_ptx_version : ptx_newest_version(INT_MAX);
    if (last < needed) {
        diag_error(stage->diags, (HdLoc){0}, "%s needs PTX %u.%u or later", target->name,
                   needed / 10, needed % 10);
        return COMPILE_FAILED;
    }
    HdPtxOptions ptx = {
        .target = target,
        .opt = opt_options(options),
        .line_info = options->line_markers,
        .defers_refusals = options->defers_refusals || report,
        .last_version = last,
        .is_standalone = is_standalone,
        .report = report,
    };
    ptx_generate(&out, program, compile_device_library, stage->diags, &ptx);
    stage->output = text_bytes(&out);
    return compile_end_phase(stage, PHASE_GENERATE_PTX) ? COMPILE_OK : COMPILE_FAILED;
}

static HdCompileStatus run_ptx(HdStage *stage, const void *context)
{
    const HdProgramInput *input = context;
    HdModule *program;
    HdCompileStatus status = compile_link_program(stage, input->modules, &program);
    return status == COMPILE_OK ? generate_ptx(stage, program, input->target, false, input->report)
                                : status;
}

/* A whole program keeps only what its kernels and mapped variables reach, so functions that other
 * modules may call are listed in such a variable. */
static void keep_exported_functions(HdModule *module)
{
    HdGlobal list = {.align = sizeof(uint64_t), .is_mapped = true};
    VEC_FOR_EACH(symbol, &module->symbols) {
        if ((*symbol)->func && !(*symbol)->func->kernel && (*symbol)->linkage == SYMBOL_EXPORTED) {
            VEC_PUSH(module->arena, &list.relocations,
                     (HdRelocation){.offset = list.size, .symbol = *symbol});
            list.size += sizeof(uint64_t);
        }
    }
    if (!list.size)
        return;
    list.data = arena_alloc(module->arena, list.size);
    HdSymbol *symbol = ir_add_global(module, "__heddle_exported_functions");
    symbol->linkage = SYMBOL_INTERNAL;
    *symbol->global = list;
}

/* Others find these by name, so it cannot be respelled. nvcc refuses them too. */
static void check_public_names(HdStage *stage, const HdModule *module)
{
    VEC_FOR_EACH(it, &module->symbols) {
        const HdSymbol *symbol = *it;
        bool is_public = symbol->func ? symbol->func->kernel != NULL : symbol->global->is_mapped;
        is_public |= stage->options->relocatable_device_code &&
                     (symbol->linkage == SYMBOL_EXPORTED || symbol->linkage == SYMBOL_UNDEFINED);
        const char *at = symbol->name;
        while (is_public && (int8_t)*at > 0)
            at++;
        if (is_public && *at)
            diag_error(stage->diags, symbol->loc,
                       "'%s' needs a name in PTX, which allows only ASCII", symbol->source_name);
    }
}

HdCompileStatus compile_standalone_ptx(HdStage *stage, HdModule *module, const HdPtxTarget *target)
{
    bool is_relocatable = stage->options->relocatable_device_code;
    check_public_names(stage, module);
    if (is_relocatable)
        keep_exported_functions(module);
    if (!ir_link_needed(module, stage->diags, compile_device_library))
        return COMPILE_FAILED;
    HdReach reach = compile_find_reach(module);
    VEC_FOR_EACH(use, &reach.undefined) {
        const HdSymbol *symbol = (*use)->symbol;
        bool is_external = is_relocatable && !symbol->from_system_header;
        if (!is_external && strcmp(symbol->name, PTX_DRIVER_ASSERT) != 0)
            diag_error(stage->diags, (*use)->loc, "'%s' is not defined for the device",
                       symbol->source_name);
    }
    if (!compile_end_phase(stage, PHASE_LINK_DEVICE))
        return COMPILE_UNDEFINED_SYMBOLS;
    return generate_ptx(stage, module, target, true, NULL);
}

HdCompileStatus compile_ptx(HdCompiler *compiler, HdBytes modules, const HdPtxTarget *target,
                            HdBytes *output)
{
    return compile_run_stage(compiler, run_ptx,
                             &(HdProgramInput){.modules = modules, .target = target}, output);
}

HdCompileStatus compile_report(HdCompiler *compiler, HdBytes modules, const HdPtxTarget *target,
                               HdGpuReport *report)
{
    HdDiags *diags = compiler->diags, unheard = {.log = {.arena = compiler->arena}};
    report->arena = compiler->arena;
    report->sm = target->sm;
    compiler->diags = &unheard;
    HdCompileStatus status = compile_run_stage(
        compiler, run_ptx,
        &(HdProgramInput){.modules = modules, .target = target, .report = report}, &(HdBytes){0});
    compiler->diags = diags;
    return status;
}

typedef struct {
    HdBytes modules;
    const HdSpirvTarget *target;
    HdSpirvOutput kind;
} HdSpirvInput;

static HdCompileStatus run_spirv(HdStage *stage, const void *context)
{
    const HdSpirvInput *input = context;
    HdModule *program;
    HdCompileStatus status = compile_link_program(stage, input->modules, &program);
    if (status != COMPILE_OK)
        return status;

    HdText out = {.arena = stage->arena};
    const HdCompileOptions *options = stage->options;
    spirv_generate(&out, program, compile_device_library, stage->diags,
                   &(HdSpirvOptions){input->target, input->kind, opt_options(options),
                                     options->defers_refusals});
    stage->output = text_bytes(&out);
    return compile_end_phase(stage, PHASE_GENERATE_SPIRV) ? COMPILE_OK : COMPILE_FAILED;
}

HdCompileStatus compile_spirv(HdCompiler *compiler, HdBytes modules, const HdSpirvTarget *target,
                              HdSpirvOutput kind, HdBytes *output)
{
    return compile_run_stage(compiler, run_spirv, &(HdSpirvInput){modules, target, kind}, output);
}

static HdCompileStatus run_effects(HdStage *stage, const void *modules)
{
    HdModule *program;
    HdCompileStatus status = compile_link_program(stage, *(const HdBytes *)modules, &program);
    HdText out = {.arena = stage->arena};
    if (status == COMPILE_OK)
        summary_print_text(&out, program);
    stage->output = text_bytes(&out);
    return status;
}

HdCompileStatus compile_effects(HdCompiler *compiler, HdBytes modules, HdBytes *output)
{
    return compile_run_stage(compiler, run_effects, &modules, output);
}

/* ---- Archives ---- */

typedef struct {
    HdBytes encoded;
    const HdModule *symbols;
} HdMember;

typedef VEC(HdMember) HdMemberList;

static HdMemberList read_members(HdStage *stage, HdBytes modules)
{
    HdMemberList members = {0};
    for (HdBytes module; (module = ir_take_module(stage->diags, &modules)).size;)
        VEC_PUSH(stage->arena, &members,
                 (HdMember){module, ir_read_symbols(stage->arena, stage->diags, module)});
    return members;
}

/* The first that defines a symbol which is reached but undefined, or NULL. */
static const HdMember *find_needed(const HdModule *program, const HdModule *library,
                                   const HdMemberList *members)
{
    HdReach reach = compile_find_reach(program);
    VEC_FOR_EACH(use, &reach.undefined) {
        if (compile_provides(library, (*use)->symbol))
            continue;
        VEC_FOR_EACH(member, members)
            if (compile_provides(member->symbols, (*use)->symbol))
                return member;
    }
    return NULL;
}

static HdCompileStatus run_choice(HdStage *stage, const void *context)
{
    const HdProgramInput *input = context;
    HdMemberList members = read_members(stage, input->members);
    const HdModule *library = ir_read_symbols(stage->arena, stage->diags, compile_device_library);
    HdModule *program = link_modules(stage, input->modules);
    HdText chosen = {.arena = stage->arena};
    const HdMember *member;
    while (program && (member = find_needed(program, library, &members)) &&
           ir_link(program, stage->diags, member->encoded))
        text_append(&chosen, member->encoded.data, member->encoded.size);
    stage->output = text_bytes(&chosen);
    return compile_end_phase(stage, PHASE_LINK_DEVICE) ? COMPILE_OK : COMPILE_FAILED;
}

HdCompileStatus compile_choose_members(HdCompiler *compiler, HdBytes modules, HdBytes members,
                                       HdBytes *chosen)
{
    return compile_run_stage(compiler, run_choice,
                             &(HdProgramInput){.modules = modules, .members = members}, chosen);
}
