#include "compile/opencl.h"

#include "compile/unit.h"
#include "front/opencl/names.h"

#include <string.h>

typedef struct {
    const HdOpenclOptions *options;
    HdNamedText source;
    HdUnitOutput kind;
} HdOpenclInput;

static const char *predefined(const void *context, const char *name)
{
    const HdOpenclOptions *options = context;
    if (strcmp(name, "__OPENCL_C_VERSION__") == 0)
        return options->version == 100   ? "__OPENCL_C_VERSION__=100"
               : options->version == 110 ? "__OPENCL_C_VERSION__=110"
                                         : "__OPENCL_C_VERSION__=120";
    if (options->has_relaxed_math && strcmp(name, "__FAST_RELAXED_MATH__") == 0)
        return "__FAST_RELAXED_MATH__=1";
    const char *macro = opencl_macro(name);
    bool is_hidden =
        macro && options->lacks_extension && options->lacks_extension(options->device, name);
    return is_hidden ? NULL : macro;
}

/* One such pragma holds for the whole unit, since contraction is only ever allowed. */
static bool forbids_contraction(const char *text)
{
    static const char pragma[] = "FP_CONTRACT";
    for (const char *at = text; (at = strstr(at, pragma));) {
        at += strlen(pragma);
        if (strncmp(at + strspn(at, " \t"), "OFF", 3) == 0)
            return true;
    }
    return false;
}

static HdCompileStatus run_opencl(HdStage *stage, const void *context)
{
    const HdOpenclInput *input = context;
    HdPreprocessOptions preprocessing = input->options->preprocess;
    preprocessing.has_trigraphs = true;
    preprocessing.predefined = predefined;
    preprocessing.context = input->options;
    HdBytes text = preprocess(stage->arena, stage->diags, &preprocessing, input->source);
    if (!compile_end_phase(stage, PHASE_PREPROCESS))
        return COMPILE_FAILED;

    HdFrontOptions front = {DIALECT_OPENCL, 1999, .arch = ARCH_CPU,
                            .has_single_constants = input->options->has_single_constants};
    HdUnit *unit = front_parse(stage->arena, stage->diags, &front, input->source.name, text);
    if (!compile_end_phase(stage, PHASE_PARSE))
        return COMPILE_FAILED;
    HdLowerOptions lower = {.contract = !forbids_contraction(text.data),
                            .whole_unit = true,
                            .max_registers = stage->options->lower.max_registers};
    HdModule *module = lower_opencl_unit(stage->arena, stage->diags, &lower, unit);
    return compile_finish_unit(stage, compile_check_lowered(stage, module), input->kind);
}

HdCompileStatus compile_opencl(HdCompiler *compiler, const HdOpenclOptions *options,
                               HdNamedText source, HdUnitOutput kind, HdBytes *output)
{
    return compile_run_stage(compiler, run_opencl, &(HdOpenclInput){options, source, kind}, output);
}
