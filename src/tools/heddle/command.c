/* Parses the command line. A flag that is not known here goes to every run of the host compiler. */
#include "tools/heddle/command.h"

#include "support/arch_range.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    HdCommand *command;
    HdArena *arena;
    HdDiags *diags;
    HdWords words;
    uint32_t next;
    const char *language; /* of the latest -x, or NULL to go by the suffix */
    int gnu89_inline;     /* -1 until a flag chooses */
} HdCommandParser;

/* Flags whose value is the next argument, when they stand alone. */
static const char *const takes_value[] = {"-o",
                                          "-x",
                                          "-D",
                                          "-U",
                                          "-I",
                                          "-A",
                                          "-L",
                                          "-l",
                                          "-T",
                                          "-u",
                                          "-e",
                                          "-z",
                                          "-B",
                                          "-MF",
                                          "-MT",
                                          "-MQ",
                                          "-MJ",
                                          "-include",
                                          "-include-pch",
                                          "-imacros",
                                          "-isystem",
                                          "-iquote",
                                          "-idirafter",
                                          "-iprefix",
                                          "-iwithprefix",
                                          "-iwithprefixbefore",
                                          "-isysroot",
                                          "-imultilib",
                                          "-Xpreprocessor",
                                          "-Xassembler",
                                          "-Xlinker",
                                          "-Xclang",
                                          "-mllvm",
                                          "-target",
                                          "--param",
                                          "--sysroot",
                                          "-specs",
                                          "-aux-info",
                                          "-dumpbase",
                                          "-dumpbase-ext",
                                          "-dumpdir",
                                          "-wrapper",
                                          "--output",
                                          "--include",
                                          "--define-macro",
                                          "--undefine-macro",
                                          "--include-directory",
                                          "--library-directory",
                                          NULL};

static const struct {
    HdArgKind kind;
    const char *patterns[32];
} flag_kinds[] = {
    {ARG_OPENMP_LIBRARY, {"-lgomp", "-lomp", "-liomp5"}},
    {ARG_OPENCL, {"-cl-*"}},
    {ARG_DEPEND, {"-M*", "-Wp,-M*"}},
    {ARG_LISTING,
     {"-P", "-C", "-CC", "-dD", "-dM", "-dN", "-dI", "-dU", "-fdirectives-only",
      "-fpch-preprocess"}},
    {ARG_KEEP, {"-save-temps*", "--save-temps*"}},
    {ARG_PREPROCESS,
     {"-D*", "-U*", "-I*", "-A*", "-H", "-i*", "-Wp,*", "-Xpreprocessor", "-nostdinc*", "-undef",
      "-finput-charset=*", "--include*", "--define-macro*", "--undefine-macro*"}},
    {ARG_GENERAL, {"-gcc-toolchain*", "-gen*", "-emit*"}},
    {ARG_DEBUG, {"-g*"}},
    {ARG_LINK,
     {"-l*",
      "-L*",
      "-Wl,*",
      "-Xlinker",
      "-T*",
      "-u*",
      "-e*",
      "-z*",
      "-shared*",
      "-static*",
      "-pie",
      "-no-pie",
      "-r",
      "-s",
      "-rdynamic",
      "-nostdlib",
      "-nodefaultlibs",
      "-nostartfiles",
      "-nolibc",
      "-fuse-ld=*",
      "--library-directory*"}},
};

static const struct {
    const char *suffixes, *language;
} languages[] = {
    {".c.", "c"},
    {".i.", "cpp-output"},
    {".h.", "c-header"},
    {".cc.cp.cxx.cpp.CPP.c++.C.", "c++"},
    {".ii.", "c++-cpp-output"},
    {".hh.H.hp.hxx.hpp.HPP.h++.tcc.", "c++-header"},
    {".m.", "objective-c"},
    {".s.", "assembler"},
    {".S.sx.", "assembler-with-cpp"},
    {".f.for.ftn.", "f77"},
    {".F.FOR.fpp.FPP.FTN.", "f77-cpp-input"},
    {".f90.f95.f03.f08.", "f95"},
    {".F90.F95.F03.F08.", "f95-cpp-input"},
    {".cu.", "cuda"},
    {".cl.", "cl"},
};

static const struct {
    const char *flag;
    HdMode mode;
} modes[] = {
    {"-c", MODE_COMPILE},    {"-S", MODE_ASSEMBLY},       {"-fsyntax-only", MODE_CHECK},
    {"-E", MODE_PREPROCESS}, {"--version", MODE_VERSION}, {"--list-devices", MODE_LIST_DEVICES},
    {"--help", MODE_HELP},
};

bool flag_matches(const char *flag, const char *pattern)
{
    size_t length = strlen(pattern);
    return pattern[length - 1] == '*' ? !strncmp(flag, pattern, length - 1)
                                      : !strcmp(flag, pattern);
}

bool flag_matches_any(const char *flag, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (flag_matches(flag, *patterns))
            return true;
    return false;
}

bool flag_takes_value(const char *flag)
{
    return flag_matches_any(flag, takes_value);
}

/* What follows the prefix, or NULL if the flag does not start with it. */
static const char *after(const char *flag, const char *prefix)
{
    return text_starts_with(flag, prefix) ? flag + strlen(prefix) : NULL;
}

static void choose_mode(HdCommand *command, HdMode mode)
{
    if (mode > command->mode)
        command->mode = mode;
}

/* ---- Flags that only heddle reads ---- */

static void parse_emit(HdCommandParser *parser, const char *stage)
{
    static const char *const stages[] = {
        [EMIT_IR] = "ir",   [EMIT_HOST] = "host",   [EMIT_CPU] = "cpu",
        [EMIT_PTX] = "ptx", [EMIT_SPIRV] = "spirv", [EMIT_EFFECTS] = "effects"};
    choose_mode(parser->command, MODE_EMIT);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (!strcmp(stage, stages[i])) {
            parser->command->emit = (HdEmit)i;
            return;
        }
    }
    diag_error(parser->diags, (HdLoc){0},
               "'--emit=%s' is unknown; the stages are ir, host, cpu, ptx, spirv and effects",
               stage);
}

static void add_gpu_target(HdCommandParser *parser, const HdPtxTarget *target)
{
    VEC_FOR_EACH(known, &parser->command->gpu_targets)
        if (*known == target)
            return;
    VEC_PUSH(parser->arena, &parser->command->gpu_targets, target);
    VEC_PUSH(parser->arena, &parser->command->options.named_archs, 10 * (int)target->sm);
}

static void add_vulkan(HdCommandParser *parser)
{
    parser->command->names_vulkan = true;
    VEC_PUSH(parser->arena, &parser->command->options.named_archs, ARCH_VULKAN);
}

static void refuse_architecture(HdCommandParser *parser, const char *name)
{
    HdText names = {.arena = parser->arena};
    for (const HdPtxTarget *target = ptx_targets; target->name; target++)
        text_printf(&names, ", %s", target->name);
    diag_error(parser->diags, (HdLoc){0},
               "offload architecture '%s' is unknown; there are cpu, vulkan%s", name, names.data);
}

static void parse_architectures(HdCommandParser *parser, const char *list)
{
    /* The GPUs of AMD and Intel are reached through Vulkan. */
    static const char *const found_when_running[] = {"native", "gfx*", "amdgcn*", "spir*", NULL};
    char *rest = arena_strdup(parser->arena, list);
    for (const char *name; (name = strsep(&rest, ","));) {
        const HdPtxTarget *target = ptx_target_named(name);
        if (target)
            add_gpu_target(parser, target);
        else if (!strcmp(name, "cpu"))
            VEC_PUSH(parser->arena, &parser->command->options.named_archs, ARCH_CPU);
        else if (!strcmp(name, "vulkan"))
            add_vulkan(parser);
        else if (!flag_matches_any(name, found_when_running))
            refuse_architecture(parser, name);
    }
}

static void parse_backend(HdCommandParser *parser, const char *source, const char *name)
{
    if (!strcmp(name, "cc") || !strcmp(name, "native"))
        parser->command->cpu_backend = name[0] == 'c' ? BACKEND_CC : BACKEND_NATIVE;
    else
        diag_error(parser->diags, (HdLoc){0}, "%s is '%s', not cc or native", source, name);
}

static void parse_ptx_version(HdCommandParser *parser, const char *version)
{
    parser->command->options.last_ptx_version = ptx_version_named(version);
    if (!parser->command->options.last_ptx_version)
        diag_error(parser->diags, (HdLoc){0},
                   "unknown PTX version '%s'; they are written as 7.1 is", version);
}

static void parse_remarks(HdCommandParser *parser, const char *list, bool *enabled)
{
    char *rest = arena_strdup(parser->arena, list);
    for (const char *name; (name = strsep(&rest, ",|"));) {
        bool is_known = false;
        for (HdRemark remark = 0; remark < REMARK_COUNT; remark++)
            if (!strcmp(name, ".*") || !strcmp(name, diag_remark_name(remark)))
                is_known = enabled[remark] = true;
        if (!is_known)
            diag_error(parser->diags, (HdLoc){0},
                       "unknown remark '%s'; there are vectorize, transfer and occupancy", name);
    }
}

static bool parse_own_flag(HdCommandParser *parser, const char *flag, const char *value)
{
    HdCommand *command = parser->command;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (!strcmp(flag, modes[i].flag)) {
            choose_mode(command, modes[i].mode);
            return true;
        }
    }
    const char *rest;
    if ((rest = after(flag, "--output=")) || (rest = after(flag, "--output")) ||
        (rest = after(flag, "-o")))
        command->output = value ? value : rest;
    else if ((rest = after(flag, "-x")))
        parser->language = strcmp(value ? value : rest, "none") ? (value ? value : rest) : NULL;
    else if ((rest = after(flag, "--emit=")))
        parse_emit(parser, rest);
    else if ((rest = after(flag, "--offload-arch=")))
        parse_architectures(parser, rest);
    else if ((rest = after(flag, "--ptx-version=")))
        parse_ptx_version(parser, rest);
    else if ((rest = after(flag, "--cuda-feature=+ptx")) && *rest)
        parse_ptx_version(parser, arena_printf(parser->arena, "%c.%s", *rest, rest + 1));
    else if ((rest = after(flag, "-Rpass=")))
        parse_remarks(parser, rest, parser->diags->remark_passed);
    else if ((rest = after(flag, "-Rpass-missed=")))
        parse_remarks(parser, rest, parser->diags->remark_missed);
    else if (!strcmp(flag, "-run"))
        command->run = true;
    else if (!strcmp(flag, "-ftime-report"))
        command->time_report = true;
    else if (!strcmp(flag, "-fopenmp") || !strcmp(flag, "-fno-openmp"))
        command->no_openmp = flag[2] == 'n';
    else if (!strcmp(flag, "-ftransfer-opt") || !strcmp(flag, "-fno-transfer-opt"))
        command->options.copies_as_written = flag[2] == 'n';
    else if (!strcmp(flag, "-Wdivergent-barrier") || !strcmp(flag, "-Wno-divergent-barrier"))
        parser->diags->allows_divergent_barriers = flag[2] == 'n';
    else if (!strcmp(flag, "-fopenmp-force-usm"))
        command->options.front.shares_memory = true;
    else if ((rest = after(flag, "-fcpu-backend=")))
        parse_backend(parser, "-fcpu-backend", rest);
    else if (!strcmp(flag, "-static-libheddle"))
        command->static_runtime = true;
    else
        return false;
    return true;
}

/* ---- The host compiler's flags that also concern device code ---- */

static void note_standard(HdFrontOptions *front, const char *name)
{
    static const struct {
        const char *pattern;
        int year;
    } years[] = {{"89", 1989},   {"90", 1989},   {"1990", 1989}, {"199409", 1989},
                 {"9*", 1999},   {"199*", 1999}, {"11", 2011},   {"1x", 2011},
                 {"2011", 2011}, {"1*", 2017},   {"201*", 2017}, {"2*", 2023}};
    const char *version = after(name, "iso9899:");
    if (!version)
        version = name + strcspn(name, "+0123456789");
    for (size_t i = 0; i < COUNT_OF(years); i++) {
        if (flag_matches(version, years[i].pattern)) {
            front->standard = years[i].year;
            front->is_strict = !after(name, "gnu");
            return;
        }
    }
}

static int optimisation_level(const char *level)
{
    if (*level >= '0' && *level <= '9') {
        long number = strtol(level, NULL, 10);
        return number > 3 ? 3 : (int)number;
    }
    if (!strcmp(level, "fast"))
        return 3;
    return *level == 's' || *level == 'z' ? 2 : 1;
}

/* Follows -fNAME and -fno-NAME. */
static bool note_switch(const char *flag, const char *name, bool *is_on)
{
    const char *off = after(flag, "-fno-"), *rest = off ? off : after(flag, "-f");
    if (!rest || strcmp(rest, name) != 0)
        return false;
    *is_on = !off;
    return true;
}

static void note_switches(HdCommandParser *parser, const char *flag)
{
    HdCompileOptions *options = &parser->command->options;
    bool is_on;
    note_switch(flag, "unsigned-char", &options->front.unsigned_char);
    note_switch(flag, "short-enums", &options->front.short_enums);
    note_switch(flag, "wrapv", &options->lower.signed_wraps);
    if (note_switch(flag, "signed-char", &is_on))
        options->front.unsigned_char = !is_on;
    if (note_switch(flag, "strict-overflow", &is_on))
        options->lower.signed_wraps = !is_on;
    if (note_switch(flag, "gnu89-inline", &is_on))
        parser->gnu89_inline = is_on;
}

static void note_flag(HdCommandParser *parser, const char *flag)
{
    HdCommand *command = parser->command;
    HdCompileOptions *options = &command->options;
    static const char *const debug_levels[] = {"-g",     "-g0",      "-g1",      "-g2", "-g3",
                                               "-ggdb*", "-gdwarf*", "-gline-*", NULL};
    command->has_level |= flag_matches(flag, "-O*");
    command->has_debug_choice |= flag_matches_any(flag, debug_levels);
    const char *rest;
    if ((rest = after(flag, "-std=")) || (rest = after(flag, "--std=")))
        note_standard(&options->front, rest);
    else if (!strcmp(flag, "-ansi"))
        note_standard(&options->front, "c89");
    else if ((rest = after(flag, "-O")))
        options->level = optimisation_level(rest);
    else if ((rest = after(flag, "-ffp-contract=")))
        options->lower.contract = strcmp(rest, "off") != 0;
    else if (!strcmp(flag, "-M") || !strcmp(flag, "-MM"))
        choose_mode(command, MODE_PREPROCESS);
    else if (!strcmp(flag, "-w"))
        parser->diags->no_warnings = true;
    else if (!strcmp(flag, "-Werror") || !strcmp(flag, "-Wno-error"))
        parser->diags->warnings_are_errors = flag[2] == 'e';
    else if (!strcmp(flag, "-v"))
        command->verbose = true;
    else if (flag_matches_any(flag, debug_levels))
        options->line_markers = strcmp(flag, "-g0") != 0;
    else
        note_switches(parser, flag);
}

/* ---- Arguments ---- */

static HdArgKind flag_kind(const char *flag)
{
    for (size_t i = 0; i < COUNT_OF(flag_kinds); i++)
        if (flag_matches_any(flag, flag_kinds[i].patterns))
            return flag_kinds[i].kind;
    return ARG_GENERAL;
}

/* CMake gives clang a precompiled header as `-Xclang -include-pch -Xclang FILE`. */
static bool is_include_for_clang(const HdCommand *command, const char *flag, const char *value)
{
    if (strcmp(flag, "-Xclang") != 0 || !value)
        return false;
    const HdArg *last = command->args.count ? &command->args.items[command->args.count - 1] : NULL;
    return flag_matches(value, "-include*") ||
           (last && !strcmp(last->text, "-Xclang") && flag_matches(last->value, "-include*"));
}

static void parse_flag(HdCommandParser *parser, const char *flag)
{
    const char *value = NULL;
    if (flag_takes_value(flag)) {
        if (parser->next == parser->words.count) {
            diag_error(parser->diags, (HdLoc){0}, "missing argument to '%s'", flag);
            return;
        }
        value = parser->words.items[parser->next++];
    }
    if (parse_own_flag(parser, flag, value))
        return;
    if (value && (!strcmp(flag, "-l") || !strcmp(flag, "-L"))) {
        flag = arena_printf(parser->arena, "%s%s", flag, value);
        value = NULL;
    }
    note_flag(parser, flag);
    HdArgKind kind =
        is_include_for_clang(parser->command, flag, value) ? ARG_PREPROCESS : flag_kind(flag);
    VEC_PUSH(parser->arena, &parser->command->args, (HdArg){kind, flag, value, NULL});
}

static const char *language_of(HdArena *arena, const char *path)
{
    const char *suffix = strrchr(basename(path), '.');
    const char *key = suffix ? arena_printf(arena, "%s.", suffix) : "/";
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (strstr(languages[i].suffixes, key))
            return languages[i].language;
    return NULL;
}

static void parse_input(HdCommandParser *parser, const char *path)
{
    static const char *const openmp_libraries[] = {"libgomp.*", "libomp.*", "libiomp5.*", NULL};
    HdCommand *command = parser->command;
    HdArg arg = {ARG_SOURCE, path, NULL, parser->language};
    if (!arg.language)
        arg.language = language_of(parser->arena, path);
    else if (!strcmp(arg.language, "cu"))
        arg.language = "cuda";

    if (!arg.language) {
        bool is_openmp = flag_matches_any(basename(path), openmp_libraries);
        arg.kind = is_openmp ? ARG_OPENMP_LIBRARY : ARG_LINK_INPUT;
        command->link_input_count++;
    } else {
        command->has_cuda |= !strcmp(arg.language, "cuda");
        command->source_count++;
    }
    VEC_PUSH(parser->arena, &command->args, arg);
}

static void read_environment(HdCompileOptions *options, HdDiags *diags)
{
    const char *verify = getenv("HEDDLE_VERIFY"), *lanes = getenv("HEDDLE_CPU_LANES");
    options->verify = verify && *verify && strcmp(verify, "0") != 0;
    const char *unknown =
        opt_read_pass_names(getenv("HEDDLE_SKIP_PASSES"), &options->skipped_passes);
    if (unknown)
        diag_error(diags, (HdLoc){0}, "HEDDLE_SKIP_PASSES names no pass at '%s'", unknown);
    options->forced_lanes = cpu_read_lanes(lanes, diags);
}

/* Sanitizers do not see the masked loads and stores of vector code, nor any of native code. */
static bool sanitizes_memory(const HdCommand *command)
{
    VEC_FOR_EACH(arg, &command->args)
        if (flag_matches(arg->text, "-fsanitize=*") &&
            (strstr(arg->text, "address") || strstr(arg->text, "thread")))
            return true;
    return false;
}

static void check_combination(const HdCommand *command, HdDiags *diags)
{
    bool per_source = command->mode == MODE_COMPILE || command->mode == MODE_ASSEMBLY ||
                      (command->mode == MODE_EMIT && !command_emits_program(command));
    if (command->output && per_source && command->source_count > 1)
        diag_error(diags, (HdLoc){0},
                   "cannot specify '-o' with '-c', '-S' or '--emit' with multiple files");
    if (command->mode == MODE_EMIT && command->emit == EMIT_PTX && command->gpu_targets.count > 1)
        diag_error(diags, (HdLoc){0}, "'--emit=ptx' takes one GPU architecture");
    if (command->run && (command->mode != MODE_LINK || command_has(command, "-shared") ||
                         command_has(command, "-r")))
        diag_error(diags, (HdLoc){0}, "'-run' needs a command that links an executable");
    if (command->run_args.count && !command->run)
        diag_error(diags, (HdLoc){0}, "the arguments after '--' need '-run'");
}

void command_parse(HdCommand *command, HdArena *arena, HdDiags *diags, int argc, char **argv)
{
    *command = (HdCommand){.options = {.front = {.standard = 2017, .unsigned_char = CHAR_MIN == 0},
                                       .lower = {.contract = true},
                                       .level = 2},
                           .openmp_date = "201811"};
    HdCommandParser parser = {command, arena, diags, .gnu89_inline = -1};
    int i = 1;
    for (; i < argc && strcmp(argv[i], "--") != 0; i++)
        command->used_response_file |= response_expand(arena, diags, &parser.words, argv[i]);
    while (++i < argc)
        VEC_PUSH(arena, &command->run_args, argv[i]);

    parser.words = vendors_translate(command, arena, diags, parser.words);
    parser.words = nvcc_translate(command, arena, diags, parser.words);
    while (parser.next < parser.words.count) {
        const char *word = parser.words.items[parser.next++];
        if (word[0] == '-' && word[1])
            parse_flag(&parser, word);
        else
            parse_input(&parser, word);
    }
    if (command->has_cuda)
        nvcc_adapt_args(command, arena);
    nvcc_demote_toolkit(command, arena);
    HdFrontOptions *front = &command->options.front;
    front->gnu89_inline = parser.gnu89_inline < 0 ? front->standard == 1989 : parser.gnu89_inline;
    read_environment(&command->options, diags);
    const char *backend = getenv("HEDDLE_CPU_BACKEND");
    if (backend && *backend && !command->cpu_backend)
        parse_backend(&parser, "HEDDLE_CPU_BACKEND", backend);
    if (sanitizes_memory(command)) {
        if (!command->options.forced_lanes)
            command->options.forced_lanes = 1;
        command->cpu_backend = BACKEND_CC;
    }
    check_combination(command, diags);
}

bool command_has(const HdCommand *command, const char *pattern)
{
    VEC_FOR_EACH(arg, &command->args)
        if (flag_matches(arg->text, pattern))
            return true;
    return false;
}

bool command_has_kind(const HdCommand *command, HdArgKind kind)
{
    VEC_FOR_EACH(arg, &command->args)
        if (arg->kind == kind)
            return true;
    return false;
}

bool command_finds_library(const HdCommand *command, HdArena *arena, const char *name)
{
    VEC_FOR_EACH(arg, &command->args)
        if (flag_matches(arg->text, "-L*") &&
            (access(arena_printf(arena, "%s/lib%s.so", arg->text + 2, name), F_OK) == 0 ||
             access(arena_printf(arena, "%s/lib%s.a", arg->text + 2, name), F_OK) == 0))
            return true;
    return false;
}

void command_select(const HdCommand *command, unsigned kinds, HdArena *arena, HdWords *words)
{
    VEC_FOR_EACH(arg, &command->args) {
        if (!(arg->kind & kinds))
            continue;
        VEC_PUSH(arena, words, arg->text);
        if (arg->value)
            VEC_PUSH(arena, words, arg->value);
    }
}
