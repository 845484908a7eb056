/* nvcc's flags, as the words of gcc's and heddle's that mean the same. */
#include "tools/heddle/command.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    HdCommand *command;
    HdArena *arena;
    HdDiags *diags;
    HdWords out;
    bool awaits_register_count; /* as the next of ptxas's options */
} HdNvcc;

typedef struct HdNvccFlag HdNvccFlag;
typedef void HdNvccAction(HdNvcc *n, const HdNvccFlag *flag, const char *value);

struct HdNvccFlag {
    const char *name, *long_name; /* without their dashes; either may be NULL */
    bool takes_value;
    HdNvccAction *action; /* NULL if it changes nothing that a program can tell */
    const char *text;     /* for the action */
};

static void add(HdNvcc *n, const char *word)
{
    VEC_PUSH(n->arena, &n->out, word);
}

static void add_macro(HdNvcc *n, const char *definition)
{
    VEC_PUSH(n->arena, &n->command->cuda_macros, definition);
}

static void refuse_value(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    diag_error(n->diags, (HdLoc){0}, "'--%s %s' is not supported", flag->long_name, value);
}

/* ---- Actions ---- */

static void rename_to(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    add(n, arena_printf(n->arena, "%s%s", flag->text, value ? value : ""));
}

/* Each item of a list, after the flag's text if it has one. */
static void pass_list(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    HdText spaced = {.arena = n->arena};
    for (const char *c = value; *c; c++) {
        /* -Xcompiler -Wl,-rpath,x is one flag. */
        bool keeps_comma =
            c > value &&
            (c[-1] == '\\' || (*value == '-' && value[1] == 'W' && value[2] && value[3] == ','));
        text_putc(&spaced, (char)(*c == ',' && !keeps_comma ? ' ' : *c));
    }
    HdWords items = {0};
    response_split(n->arena, &items, text_string(&spaced));
    VEC_FOR_EACH(item, &items) {
        if (flag->text)
            add(n, flag->text);
        add(n, *item);
    }
}

static void pass_value(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    add(n, flag->text);
    add(n, value);
}

static void define(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    (void)value;
    add_macro(n, flag->text);
}

static void refuse(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    (void)value;
    diag_error(n->diags, (HdLoc){0}, "'-%s' is not supported: %s", flag->name, flag->text);
}

static void warn_unless_false(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    if (strcmp(value, "false") != 0)
        diag_warning(n->diags, (HdLoc){0}, "'-%s' has no effect: %s", flag->name, flag->text);
}

/* Real and virtual architectures both become PTX for that architecture. */
static void choose_architecture(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    (void)flag;
    if (flag_matches(value, "compute_*"))
        value = arena_printf(n->arena, "sm_%s", value + strlen("compute_"));
    if (strcmp(value, "all") != 0 && strcmp(value, "all-major") != 0)
        add(n, arena_printf(n->arena, "--offload-arch=%s", value));
}

static void generate_code(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    const char *arch = strstr(value, "arch=");
    if (!arch) {
        diag_error(n->diags, (HdLoc){0}, "'-gencode %s' lacks 'arch='", value);
        return;
    }
    arch += strlen("arch=");
    choose_architecture(n, flag, arena_strndup(n->arena, arch, strcspn(arch, ",\"")));
}

static bool is_true(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    if (value && strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
        refuse_value(n, flag, value);
    return !value || *value == 't';
}

static void choose_relocatable(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    if ((n->command->options.relocatable_device_code = is_true(n, flag, value)))
        add_macro(n, "-D__CUDACC_RDC__");
    if (flag->text)
        add(n, flag->text);
}

static void choose_contraction(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    n->command->options.lower.contract = is_true(n, flag, value);
}

static void limit_registers(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    (void)flag;
    char *end;
    long count = strtol(value, &end, 10);
    if (end == value || *end || count < 0 || count > INT32_MAX)
        diag_error(n->diags, (HdLoc){0}, "'-maxrregcount' takes a number, not '%s'", value);
    n->command->options.lower.max_registers = (uint32_t)count;
}

/* Of ptxas's options, only the limit on registers can be written into PTX. */
static void read_assembler_options(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    char *rest = arena_strndup(n->arena, value, strlen(value));
    for (const char *word; (word = strtok_r(rest, ", =", &rest));) {
        if (n->awaits_register_count)
            limit_registers(n, flag, word);
        n->awaits_register_count = !strcmp(word + strspn(word, "-"), "maxrregcount");
    }
}

static void mark_lines(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    n->command->options.line_markers = true;
    if (flag->text)
        define(n, flag, value);
}

static void choose_device_link(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    (void)flag, (void)value;
    n->command->links_device_only = true;
}

static void choose_host_compiler(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    (void)flag;
    bool is_folder = access(arena_printf(n->arena, "%s/.", value), F_OK) == 0;
    n->command->host_compiler = is_folder ? arena_printf(n->arena, "%s/gcc", value) : value;
}

static void choose_default_stream(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    if (!strcmp(value, "per-thread"))
        warn_unless_false(n, flag, value);
    else if (strcmp(value, "legacy") != 0 && strcmp(value, "null") != 0)
        refuse_value(n, flag, value);
}

static void check_machine(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    if (strcmp(value, "64") != 0)
        refuse_value(n, flag, value);
}

static void read_options(HdNvcc *n, const HdNvccFlag *flag, const char *value);

/* ---- The flags ---- */

#define ONLY_PTX "heddle makes PTX, which '-ptx' writes"

/* clang-format off */
static const HdNvccFlag flags[] = {
    {"arch", "gpu-architecture", true, choose_architecture, NULL},
    {"gencode", "generate-code", true, generate_code, NULL},
    {"code", "gpu-code", true, NULL, NULL},
    {"Xcompiler", "compiler-options", true, pass_list, NULL},
    {NULL, "linker-options", true, pass_list, "-Xlinker"},
    {"ccbin", "compiler-bindir", true, choose_host_compiler, NULL},
    {"optf", "options-file", true, read_options, NULL},
    {"rdc", "relocatable-device-code", true, choose_relocatable, NULL},
    {"dc", "device-c", false, choose_relocatable, "-c"},
    {"dw", "device-w", false, rename_to, "-c"},
    {"dlink", "device-link", false, choose_device_link, NULL},
    {"ptx", "ptx", false, rename_to, "--emit=ptx"},
    {"lineinfo", "generate-line-info", false, mark_lines, NULL},
    {"G", "device-debug", false, mark_lines, "-D__CUDACC_DEBUG__"},
    {"maxrregcount", "maxrregcount", true, limit_registers, NULL},
    {"Xptxas", "ptxas-options", true, read_assembler_options, NULL},
    {"fmad", "fmad", true, choose_contraction, NULL},
    {"default-stream", "default-stream", true, choose_default_stream, "stream 0 is the legacy stream, whose order is stricter"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", false, define, "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"use_fast_math", "use_fast_math", false, define, "-D__USE_FAST_MATH__"},
    {"m", "machine", true, check_machine, NULL},

    {"std", "std", true, rename_to, "-std="},
    {"isystem", "system-include", true, pass_value, "-isystem"},
    {NULL, "optimize", true, rename_to, "-O"},
    {NULL, "x", true, rename_to, "-x"},
    {NULL, "compile", false, rename_to, "-c"},
    {NULL, "preprocess", false, rename_to, "-E"},
    {NULL, "run", false, rename_to, "-run"},
    {NULL, "output-file", true, pass_value, "-o"},
    {NULL, "pre-include", true, pass_value, "-include"},
    {NULL, "include-path", true, pass_list, "-I"},
    {NULL, "library", true, pass_list, "-l"},
    {NULL, "library-path", true, pass_list, "-L"},
    {NULL, "disable-warnings", false, rename_to, "-w"},
    {NULL, "generate-dependencies", false, rename_to, "-M"},
    {NULL, "generate-dependencies-with-compile", false, rename_to, "-MD"},
    {NULL, "dependency-output", true, pass_value, "-MF"},

    {"ftz", "ftz", true, warn_unless_false, "subnormal numbers are kept"},
    {"prec-div", "prec-div", true, NULL, NULL},
    {"prec-sqrt", "prec-sqrt", true, NULL, NULL},
    {"Xnvlink", "nvlink-options", true, NULL, NULL},
    {"Xfatbin", "fatbin-options", true, NULL, NULL},
    {"Xcudafe", NULL, true, NULL, NULL},
    {"diag-suppress", "diag-suppress", true, NULL, NULL},
    {"diag-warn", "diag-warn", true, NULL, NULL},
    {"diag-error", "diag-error", true, NULL, NULL},
    {"err-no", "display-error-number", false, NULL, NULL},
    {"compress-mode", "compress-mode", true, NULL, NULL},
    {"Ofc", "Ofast-compile", true, NULL, NULL},
    {"static-global-template-stub", "static-global-template-stub", true, NULL, NULL},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", true, NULL, NULL},
    {"keep-device-functions", "keep-device-functions", false, NULL, NULL},
    {"use-local-env", "use-local-env", false, NULL, NULL},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", false, NULL, NULL},
    {"Wdefault-stream-launch", "Wdefault-stream-launch", false, NULL, NULL},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds", false, NULL, NULL},
    {"cudart", "cudart", true, NULL, NULL},
    {"cudadevrt", "cudadevrt", true, NULL, NULL},
    {NULL, "threads", true, NULL, NULL},
    {"split-compile", "split-compile", true, NULL, NULL},
    {"dopt", "dopt", true, NULL, NULL},
    {"link", "link", false, NULL, NULL},
    {"dlto", "dlink-time-opt", false, NULL, NULL},
    {"extended-lambda", "extended-lambda", false, NULL, NULL},
    {"expt-extended-lambda", "expt-extended-lambda", false, NULL, NULL},
    {"restrict", "restrict", false, NULL, NULL},
    {"res-usage", "resource-usage", false, NULL, NULL},
    {"src-in-ptx", "source-in-ptx", false, NULL, NULL},
    {"extra-device-vectorization", "extra-device-vectorization", false, NULL, NULL},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", false, NULL, NULL},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", false, NULL, NULL},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", false, NULL, NULL},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", false, NULL, NULL},

    {"cubin", "cubin", false, refuse, ONLY_PTX},
    {"fatbin", "fatbin", false, refuse, ONLY_PTX},
    {"optix-ir", "optix-ir", false, refuse, ONLY_PTX},
    {"ltoir", "ltoir", false, refuse, ONLY_PTX},
    {"cuda", "cuda", false, refuse, "'--emit=host' writes the host's code"},
    {"keep", "keep", false, refuse, "'--emit' writes each stage's output"},
    {"lib", "lib", false, refuse, "compile with '-c', and run ar"},
    {"dryrun", "dryrun", false, refuse, "'-v' shows the commands as they run"},
};
/* clang-format on */

/* What follows the name: "" or "=value". NULL if it is another. */
static const char *match_name(const char *word, const char *name)
{
    if (!name || !text_starts_with(word, name))
        return NULL;
    const char *rest = word + strlen(name);
    return !*rest || *rest == '=' ? rest : NULL;
}

static const char *match_flag(const char *word, const HdNvccFlag *flag)
{
    return word[1] == '-' ? match_name(word + 2, flag->long_name)
                          : match_name(word + 1, flag->name);
}

bool nvcc_takes_value(const char *word)
{
    for (const HdNvccFlag *flag = flags; *word == '-' && flag < flags + COUNT_OF(flags); flag++) {
        const char *rest = match_flag(word, flag);
        if (rest && !*rest)
            return flag->takes_value;
    }
    return false;
}

/* ---- Words ---- */

/* These are gcc's too, which would read them differently. Returns how many words they are. */
static uint32_t translate_shared(HdNvcc *n, const char *word, const char *next)
{
    static const char *const warnings[] = {
        "all-warnings",          "cross-execution-space-call", "reorder",
        "default-stream-launch", "ext-lambda-captures-this",   NULL};
    const char *rest = word[1] == '-' ? word + 2 : word + 1;
    const char *kind = flag_matches(rest, "Werror=*") ? rest + strlen("Werror=") : next;
    if (match_name(rest, "Werror") && kind && flag_matches_any(kind, warnings) &&
        (kind == next || *kind != 'r')) {
        if (*kind == 'a')
            add(n, "-Werror");
        return kind == next ? 2 : 1;
    }
    if (flag_matches(word, "-Xlinker=*")) {
        pass_list(n, &(HdNvccFlag){.text = "-Xlinker"}, word + strlen("-Xlinker="));
        return 1;
    }
    if (!strcmp(word, "-t") && next && isdigit((unsigned char)*next))
        return 2;
    return word[1] == 't' && isdigit((unsigned char)word[2]);
}

/* Returns how many words the flag takes, or 0 if it is not nvcc's. */
static uint32_t translate_flag(HdNvcc *n, const char *word, const char *next)
{
    for (const HdNvccFlag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        const char *rest = match_flag(word, flag);
        if (!rest || (*rest && !flag->takes_value))
            continue;
        const char *value = *rest ? rest + 1 : flag->takes_value ? next : NULL;
        if (flag->takes_value && !value)
            diag_error(n->diags, (HdLoc){0}, "missing argument to '%s'", word);
        else if (flag->action)
            flag->action(n, flag, value);
        return value && !*rest ? 2 : 1;
    }
    return translate_shared(n, word, next);
}

static void translate(HdNvcc *n, HdWords words)
{
    for (uint32_t i = 0; i < words.count;) {
        const char *word = words.items[i], *next = i + 1 < words.count ? words.items[i + 1] : NULL;
        uint32_t taken = word[0] == '-' && word[1] ? translate_flag(n, word, next) : 0;
        if (!taken) {
            add(n, word);
            taken = next && flag_takes_value(word) ? 2 : 1;
            if (taken == 2)
                add(n, next);
        }
        i += taken;
    }
}

static void read_options(HdNvcc *n, const HdNvccFlag *flag, const char *value)
{
    HdWords words = {0};
    if (!response_expand(n->arena, n->diags, &words, arena_printf(n->arena, "@%s", value))) {
        diag_error(n->diags, (HdLoc){0}, "cannot read the options file '%s'", value);
        return;
    }
    VEC_FOR_EACH(word, &words) {
        if (flag_matches(*word, "-optf*") || flag_matches(*word, "--options-file*")) {
            refuse_value(n, flag, "within such a file");
            return;
        }
    }
    translate(n, words);
}

HdWords nvcc_translate(HdCommand *command, HdArena *arena, HdDiags *diags, HdWords words)
{
    HdNvcc n = {.command = command, .arena = arena, .diags = diags};
    translate(&n, words);
    if (n.awaits_register_count)
        diag_error(diags, (HdLoc){0}, "missing argument to ptxas's '-maxrregcount'");
    return n.out;
}

void nvcc_adapt_args(HdCommand *command, HdArena *arena)
{
    VEC_FOR_EACH(arg, &command->args) {
        if (flag_matches(arg->text, "-std=*"))
            arg->kind = strstr(arg->text, "++") ? ARG_CXX : ARG_C;
        if (!strcmp(arg->text, "-Xlinker") && strchr(arg->value, ','))
            *arg = (HdArg){.kind = ARG_LINK, .text = arena_printf(arena, "-Wl,%s", arg->value)};
    }
}

void nvcc_demote_toolkit(HdCommand *command, HdArena *arena)
{
    VEC_FOR_EACH(arg, &command->args) {
        if (flag_matches(arg->text, "-lcudart*") || !strcmp(arg->text, "-lcudadevrt") ||
            !strcmp(arg->text, "-lculibos")) {
            const char *library =
                command_finds_library(command, arena, arg->text + 2) ? arg->text : NULL;
            arg->text = arena_printf(arena, "-Wl,--push-state,--as-needed,%s%s--pop-state",
                                     library ? library : "", library ? "," : "");
        }
        if (!flag_matches(arg->text, "-I*") && strcmp(arg->text, "-isystem") != 0)
            continue;
        const char *folder = arg->value ? arg->value : arg->text + 2;
        if (access(arena_printf(arena, "%s/driver_types.h", folder), F_OK) == 0 &&
            access(arena_printf(arena, "%s/../cuda_abi.h", folder), F_OK) != 0)
            *arg = (HdArg){.kind = ARG_PREPROCESS, .text = "-idirafter", .value = folder};
    }
}
