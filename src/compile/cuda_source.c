#include "compile/cuda_source.h"

#include "compile/cuda.h"
#include "compile/prelude.h"
#include "compile/unit.h"
#include "front/cuda/cuda.h"

typedef struct {
    HdCudaText *text;
    int arch;
    const HdPtxTarget *target; /* NULL unless PTX is wanted */
} HdTextInput;

typedef struct {
    const HdTextInput *input;
    HdStage *stage;
    HdPreludeChoice choice;
} HdTextBuild;

/* ---- Preprocessing ---- */

static bool is_defined_by_flag(const HdCudaText *text, const char *name)
{
    bool is_defined = false;
    VEC_FOR_EACH(flag, &text->preprocess.macros)
        if (text_starts_with(flag->text, name) && strchr("=", flag->text[strlen(name)]))
            is_defined = !flag->undefines;
    return is_defined;
}

/* The value of a macro that depends on the options, or 0 if it is not defined. */
static int option_value(const HdTextBuild *build, const char *name)
{
    const HdPtxTarget *target = build->input->target;
    int arch = compile_cuda_arch_macro(build->input->arch), suffix = target ? target->suffix : 0;
    if (strcmp(name, "__CUDA_ARCH__") == 0 || strcmp(name, "__CUDA_ARCH_LIST__") == 0)
        return arch;
    if (strcmp(name, "__CUDA_ARCH_SPECIFIC__") == 0)
        return suffix == 'a' ? arch : 0;
    if (strcmp(name, "__CUDA_ARCH_FAMILY_SPECIFIC__") == 0)
        return suffix ? arch : 0;
    if (text_starts_with(name, "__CUDA_ARCH_FEAT_SM") && suffix == 'a')
        return !strcmp(name,
                       arena_printf(build->stage->arena, "__CUDA_ARCH_FEAT_SM%u_ALL", target->sm));
    return strcmp(name, "__CUDACC_RDC__") == 0 && build->stage->options->relocatable_device_code;
}

static const char *predefined(const void *context, const char *name)
{
    const HdTextBuild *build = context;
    const HdCudaText *text = build->input->text;
    int value = text_starts_with(name, "__CUDA") ? option_value(build, name) : 0;
    if (value)
        return arena_printf(build->stage->arena, "%s=%d", name, value);
    if (strcmp(name, "__cplusplus") == 0)
        return arena_printf(build->stage->arena, "%s=%dL", name,
                            text->standard ? text->standard : 201703);
    if (strcmp(name, "assert") == 0 && is_defined_by_flag(text, "NDEBUG"))
        return "assert(...)=((void)0)";
    if (strcmp(name, "assert") == 0 && !build->input->target)
        return "assert(...)=((__VA_ARGS__) ? (void)0 : "
               "__assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))";
    return prelude_macro(build->choice.prelude, name);
}

static HdBytes system_header(const void *context, const char *path)
{
    (void)context;
    return prelude_header(path);
}

static void note_name(void *listener, const char *name)
{
    prelude_note_name(listener, name);
}

/* They follow the source, so that its macros apply to them. */
static HdNamedText with_name_expressions(HdArena *arena, const HdCudaText *text)
{
    if (!text->name_expressions.count)
        return text->source;
    HdText whole = {.arena = arena};
    text_append(&whole, text->source.text.data, text->source.text.size);
    text_puts(&whole, "\n\n#line 1 \"" CUDA_NAME_EXPRESSIONS "\"\n");
    VEC_FOR_EACH(expression, &text->name_expressions)
        text_printf(&whole, "__asm__(%s);\n", *expression);
    return (HdNamedText){text->source.name, text_bytes(&whole)};
}

/* heddle's CUDA headers come before the toolkit's, which a client is likely to name. Its few C
 * headers come after any that the client has. */
static HdBytes preprocess_text(HdTextBuild *build)
{
    HdArena *arena = build->stage->arena;
    const HdCudaText *text = build->input->text;
    HdPreprocessOptions options = text->preprocess;
    options.predefined = predefined;
    options.system_header = system_header;
    options.context = build;
    options.note_name = note_name;
    options.listener = &build->choice;
    options.is_cxx = true;
    memset(&options.include_folders, 0, sizeof options.include_folders);
    VEC_PUSH(arena, &options.include_folders, PRELUDE_CUDA_FOLDER);
    VEC_FOR_EACH(folder, &text->preprocess.include_folders)
        VEC_PUSH(arena, &options.include_folders, *folder);
    VEC_PUSH(arena, &options.include_folders, PRELUDE_LIBC_FOLDER);
    HdBytes own =
        preprocess(arena, build->stage->diags, &options, with_name_expressions(arena, text));

    HdText whole = {.arena = arena};
    prelude_write(&whole, &build->choice);
    text_append(&whole, own.data, own.size);
    return text_bytes(&whole);
}

/* ---- The pipeline ---- */

/* NULL after an error. */
static HdUnit *parse_text(HdStage *stage, const HdTextInput *input)
{
    HdCudaText *text = input->text;
    HdTextBuild build = {input, stage,
                         .choice = {stage->arena, .prelude = text->has_fast_math
                                                                 ? &prelude_fast_math
                                                                 : &prelude_accurate}};
    HdBytes whole = preprocess_text(&build);
    if (!compile_end_phase(stage, PHASE_PREPROCESS))
        return NULL;
    HdFrontOptions front = stage->options->front;
    front.is_device_only = true;
    HdCudaSource *source = cuda_scan(stage->arena, stage->diags, &front, text->source.name, whole);
    if (!compile_end_phase(stage, PHASE_PARSE))
        return NULL;

    uint32_t count = text->name_expressions.count;
    HdCudaOptions options = {.arch = input->arch,
                             .unit_id = "0",
                             .exports_functions = stage->options->relocatable_device_code,
                             .lowered_names = ARENA_ARRAY(stage->arena, const char *, count),
                             .name_count = count};
    HdUnit *unit = cuda_instantiate(source, stage->diags, &options, &(HdArchRange){0});
    if (!compile_end_phase(stage, PHASE_INSTANTIATE))
        return NULL;
    text->lowered_names = ARENA_ARRAY(stage->compiler->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        text->lowered_names[i] = arena_strdup(stage->compiler->arena, options.lowered_names[i]);
    return unit;
}

static HdCompileStatus run_text(HdStage *stage, const void *context)
{
    const HdTextInput *input = context;
    HdUnit *unit = parse_text(stage, input);
    if (!unit)
        return COMPILE_FAILED;
    HdLowerOptions lower = stage->options->lower;
    lower.is_standalone = input->target != NULL;
    HdModule *module = lower_cuda_unit(stage->arena, stage->diags, &lower, unit);
    if (!input->target)
        return compile_finish_unit(stage, compile_check_lowered(stage, module), UNIT_IR_BINARY);
    if (!compile_end_phase(stage, PHASE_LOWER))
        return COMPILE_FAILED;
    if (input->text->lowered_module)
        *input->text->lowered_module = compile_keep(stage, compile_encode(stage, module));
    return compile_standalone_ptx(stage, module, input->target);
}

HdCompileStatus compile_cuda_text_to_ptx(HdCompiler *compiler, HdCudaText *text,
                                         const HdPtxTarget *target, HdBytes *output)
{
    return compile_run_stage(compiler, run_text, &(HdTextInput){text, 10 * (int)target->sm, target},
                             output);
}

HdCompileStatus compile_cuda_text(HdCompiler *compiler, HdCudaText *text, int arch, HdBytes *output)
{
    return compile_run_stage(compiler, run_text, &(HdTextInput){text, arch, NULL}, output);
}

int compile_cuda_standard(const char *name)
{
    static const struct {
        const char *name;
        int date;
    } standards[] = {{"c++03", 199711},
                     {"c++11", 201103},
                     {"c++14", 201402},
                     {"c++17", 201703},
                     {"c++20", 202002}};
    for (size_t i = 0; i < COUNT_OF(standards); i++)
        if (strcmp(name, standards[i].name) == 0)
            return standards[i].date;
    return 0;
}
