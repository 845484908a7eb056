/* NVRTC's options: see docs/nvrtc.md. */
#include "api/nvrtc/program.h"
#include "opt/opt.h"

#include <stdlib.h>

typedef enum {
    FORM_FLAG,     /* NAME */
    FORM_TRUTH,    /* NAME=true or NAME=false */
    FORM_VALUE,    /* NAME=VALUE, or the value as the next word */
    FORM_ATTACHED, /* likewise, or right after the short name */
} Form;

/* A flag's value is "true". Returns false if the value is not valid. */
typedef bool Action(HdRtcBuild *build, const char *value);

typedef struct {
    const char *name, *short_name;
    Form form;
    Action *action;      /* NULL if it changes nothing that a program can tell */
    const char *warning; /* unless its value is "false" */
    const char *refusal; /* likewise */
} Option;

static bool is_true(const char *value)
{
    return strcmp(value, "false") != 0;
}

static bool set_arch(HdRtcBuild *build, const char *value)
{
    static const char virtual[] = "compute_";
    build->wants_cubin = !text_starts_with(value, virtual);
    build->target = ptx_target_named(
        build->wants_cubin ? value : arena_printf(&build->arena, "sm_%s", value + strlen(virtual)));
    return build->target != NULL;
}

static bool set_standard(HdRtcBuild *build, const char *value)
{
    return (build->text.standard = compile_cuda_standard(value)) != 0;
}

static bool define(HdRtcBuild *build, const char *value)
{
    VEC_PUSH(&build->arena, &build->text.preprocess.macros, (HdMacroFlag){value, false});
    return true;
}

static bool undefine(HdRtcBuild *build, const char *value)
{
    VEC_PUSH(&build->arena, &build->text.preprocess.macros, (HdMacroFlag){value, true});
    return true;
}

static bool add_folder(HdRtcBuild *build, const char *value)
{
    VEC_PUSH(&build->arena, &build->text.preprocess.include_folders, value);
    return true;
}

static bool add_include(HdRtcBuild *build, const char *value)
{
    VEC_PUSH(&build->arena, &build->text.preprocess.first_includes, value);
    return true;
}

static bool add_ptxas_options(HdRtcBuild *build, const char *value)
{
    char *rest = arena_strdup(&build->arena, value);
    for (const char *word; (word = strsep(&rest, ", "));)
        if (*word)
            VEC_PUSH(&build->arena, &build->ptxas_options, word);
    return true;
}

static bool set_register_limit(HdRtcBuild *build, const char *value)
{
    char *end;
    unsigned long limit = strtoul(value, &end, 10);
    if (*end || limit > INT32_MAX)
        return false;
    build->compiler.options.lower.max_registers = (uint32_t)limit;
    return add_ptxas_options(build, arena_printf(&build->arena, "-maxrregcount=%lu", limit));
}

static bool set_time_file(HdRtcBuild *build, const char *value)
{
    build->time_file = value;
    return true;
}

#define SETTER(name, member, setting) \
    static bool name(HdRtcBuild *build, const char *value) \
    { \
        build->member = is_true(value) == (setting); \
        return true; \
    }
SETTER(set_relocatable, compiler.options.relocatable_device_code, true)
SETTER(set_whole_program, compiler.options.relocatable_device_code, false)
SETTER(set_line_info, compiler.options.line_markers, true)
SETTER(set_contraction, compiler.options.lower.contract, true)
SETTER(set_default_device, compiler.options.front.defaults_to_device, true)
SETTER(set_fast_math, text.has_fast_math, true)
SETTER(set_no_source_include, text.preprocess.skips_source_folder, true)
SETTER(set_no_warnings, diags.no_warnings, true)

static bool set_debug(HdRtcBuild *build, const char *value)
{
    return set_line_info(build, value) && define(build, "__CUDACC_DEBUG__");
}

static bool announce_int128(HdRtcBuild *build, const char *value)
{
    (void)value;
    return define(build, "__CUDACC_RTC_INT128__");
}

static const char no_lto[] = "heddle makes PTX, and no LTO IR";

/* clang-format off */
static const Option options[] = {
    {"--gpu-architecture", "-arch", FORM_VALUE, .action = set_arch},
    {"--define-macro", "-D", FORM_ATTACHED, .action = define},
    {"--undefine-macro", "-U", FORM_ATTACHED, .action = undefine},
    {"--include-path", "-I", FORM_ATTACHED, .action = add_folder},
    {"--pre-include", "-include", FORM_VALUE, .action = add_include},
    {"--no-source-include", "-no-source-include", FORM_FLAG, .action = set_no_source_include},
    {"--std", "-std", FORM_VALUE, .action = set_standard},
    {"--device-as-default-execution-space", "-default-device", FORM_FLAG, .action = set_default_device},
    {"--device-int128", "-device-int128", FORM_FLAG, .action = announce_int128},
    {"--relocatable-device-code", "-rdc", FORM_TRUTH, .action = set_relocatable},
    {"--device-c", "-dc", FORM_FLAG, .action = set_relocatable},
    {"--device-w", "-dw", FORM_FLAG, .action = set_whole_program},
    {"--generate-line-info", "-lineinfo", FORM_FLAG, .action = set_line_info},
    {"--use_fast_math", "-use_fast_math", FORM_FLAG, .action = set_fast_math},
    {"--fmad", "-fmad", FORM_TRUTH, .action = set_contraction},
    {"--maxrregcount", "-maxrregcount", FORM_VALUE, .action = set_register_limit},
    {"--ptxas-options", "-Xptxas", FORM_VALUE, .action = add_ptxas_options},
    {"--disable-warnings", "-w", FORM_FLAG, .action = set_no_warnings},
    {"--time", "-time", FORM_VALUE, .action = set_time_file},

    {"--device-debug", "-G", FORM_FLAG, set_debug, .warning = "the code is optimised, and has only line information"},
    {"--ftz", "-ftz", FORM_TRUTH, .warning = "subnormal numbers are kept, as IEEE 754 has them"},

    {"--dlink-time-opt", "-dlto", FORM_FLAG, .refusal = no_lto},
    {"--gen-opt-lto", "-gen-opt-lto", FORM_FLAG, .refusal = no_lto},
    {"--optix-ir", "-optix-ir", FORM_FLAG, .refusal = "heddle makes PTX, and no OptiX IR"},
    {"--device-stack-protector", "-device-stack-protector", FORM_TRUTH, .refusal = "heddle has no stack canaries"},
    {"--fdevice-time-trace", "-fdevice-time-trace", FORM_VALUE, .refusal = "use --time"},

#define NO_EFFECT(name, short_name, kind) {"--" name, "-" short_name, .form = FORM_##kind}
    NO_EFFECT("prec-div", "prec-div", TRUTH),
    NO_EFFECT("prec-sqrt", "prec-sqrt", TRUTH),
    NO_EFFECT("restrict", "restrict", FLAG),
    NO_EFFECT("dopt", "dopt", VALUE),
    NO_EFFECT("Ofast-compile", "Ofc", VALUE),
    NO_EFFECT("extra-device-vectorization", "extra-device-vectorization", FLAG),
    NO_EFFECT("extensible-whole-program", "ewp", FLAG),
    NO_EFFECT("jump-table-density", "jtd", VALUE),
    NO_EFFECT("modify-stack-limit", "modify-stack-limit", TRUTH),
    NO_EFFECT("no-cache", "no-cache", FLAG),
    NO_EFFECT("frandom-seed", "frandom-seed", VALUE),
    NO_EFFECT("split-compile", "split-compile", VALUE),
    NO_EFFECT("minimal", "minimal", FLAG),
    NO_EFFECT("fdevice-syntax-only", "fdevice-syntax-only", FLAG),
    NO_EFFECT("device-float128", "device-float128", FLAG),
    NO_EFFECT("builtin-move-forward", "builtin-move-forward", TRUTH),
    NO_EFFECT("builtin-initializer-list", "builtin-initializer-list", TRUTH),
    NO_EFFECT("pch", "pch", FLAG),
    NO_EFFECT("create-pch", "create-pch", VALUE),
    NO_EFFECT("use-pch", "use-pch", VALUE),
    NO_EFFECT("pch-dir", "pch-dir", VALUE),
    NO_EFFECT("pch-verbose", "pch-verbose", TRUTH),
    NO_EFFECT("pch-messages", "pch-messages", TRUTH),
    NO_EFFECT("instantiate-templates-in-pch", "instantiate-templates-in-pch", TRUTH),
    NO_EFFECT("optimization-info", "opt-info", VALUE),
    NO_EFFECT("display-error-number", "err-no", FLAG),
    NO_EFFECT("no-display-error-number", "no-err-no", FLAG),
    NO_EFFECT("diag-error", "diag-error", VALUE),
    NO_EFFECT("diag-suppress", "diag-suppress", VALUE),
    NO_EFFECT("diag-warn", "diag-warn", VALUE),
    NO_EFFECT("brief-diagnostics", "brief-diag", TRUTH),
};
/* clang-format on */

/* What follows the option's name in the word, or NULL if it is another's. */
static const char *match(const Option *option, const char *word)
{
    const char *name = word[0] && word[1] == '-' ? option->name : option->short_name;
    if (!text_starts_with(word, name))
        return NULL;
    const char *rest = word + strlen(name);
    if (!*rest || (option->form == FORM_ATTACHED && name == option->short_name))
        return rest + strspn(rest, "= ");
    return option->form != FORM_FLAG && strchr("= ", *rest) ? rest + strspn(rest, "= ") : NULL;
}

static const Option *find_option(const char *word, const char **value)
{
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if ((*value = match(&options[i], word)))
            return &options[i];
    return NULL;
}

static const char *trimmed(HdArena *arena, const char *word)
{
    word += strspn(word, " \t");
    size_t length = strlen(word);
    while (length && strchr(" \t", word[length - 1]))
        length--;
    return arena_strndup(arena, word, length);
}

static void apply(HdRtcBuild *build, const Option *option, const char *value)
{
    bool is_valid =
        option->form == FORM_TRUTH ? !is_true(value) || strcmp(value, "true") == 0 : *value != '\0';
    if (!is_valid || (option->action && !option->action(build, value)))
        diag_error(&build->diags, (HdLoc){0}, "invalid value '%s' for %s (%s)", value, option->name,
                   option->short_name);
    else if (option->refusal && is_true(value))
        diag_error(&build->diags, (HdLoc){0}, "%s is not supported: %s", option->name,
                   option->refusal);
}

static void read_environment(HdRtcBuild *build)
{
    HdCompileOptions *settings = &build->compiler.options;
    const char *verify = getenv("HEDDLE_VERIFY");
    settings->verify = verify && strcmp(verify, "1") == 0;
    const char *rest = opt_read_pass_names(getenv("HEDDLE_SKIP_PASSES"), &settings->skipped_passes);
    if (rest)
        diag_error(&build->diags, (HdLoc){0}, "HEDDLE_SKIP_PASSES names no pass at '%s'", rest);
}

bool rtc_read_options(HdRtcBuild *build, int count, const char *const *words)
{
    bool is_on[COUNT_OF(options)] = {0};
    build->target = ptx_target_named("sm_75");
    build->compiler.options.lower.contract = true;
    read_environment(build);
    for (int i = 0; i < count; i++) {
        const char *word = trimmed(&build->arena, words[i]), *value;
        const Option *option = find_option(word, &value);
        if (!option) {
            diag_error(&build->diags, (HdLoc){0}, "unrecognized option '%s'", word);
            continue;
        }
        if (option->form == FORM_FLAG)
            value = "true";
        else if (!*value && option->form != FORM_TRUTH && i + 1 < count)
            value = trimmed(&build->arena, words[++i]);
        apply(build, option, value);
        is_on[option - options] = is_true(value);
    }
    /* Last, since -w may follow them. */
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (is_on[i] && options[i].warning)
            diag_warning(&build->diags, (HdLoc){0}, "despite %s, %s", options[i].name,
                         options[i].warning);
    return !build->diags.errors;
}
