/* Takes each source file to its output. C with offload constructs goes through heddle's compiler on
 * the way; everything else goes from its original text to the host compiler. */
#include "front/lexer.h"
#include "tools/heddle/driver.h"
#include "tools/heddle/pragmas.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_language(const HdSource *source, const char *language)
{
    return !strcmp(source->arg->language, language);
}

static bool is_header(const HdSource *source)
{
    return strstr(source->arg->language, "-header") != NULL;
}

/* ---- File names, as gcc chooses them ---- */

static const char *output_of(HdDriver *driver, const HdSource *source)
{
    static const char *const emit_suffixes[] = {[EMIT_IR] = ".ir", [EMIT_HOST] = ".host.i"};
    const HdCommand *command = &driver->command;
    const char *path = source->arg->text;
    bool is_intermediate = command->mode == MODE_LINK && !is_header(source);
    if (command->mode == MODE_CHECK || command_emits_program(command))
        return NULL;
    if (is_intermediate)
        return jobs_temporary(driver->arena, driver_rename(driver, path, ".o", false));
    if (command->output)
        return command->output;
    if (command->mode == MODE_EMIT)
        return driver_rename(driver, path, emit_suffixes[command->emit], false);
    if (is_header(source))
        return arena_printf(driver->arena, "%s.gch", path);
    return driver_rename(driver, path, command->mode == MODE_ASSEMBLY ? ".s" : ".o", false);
}

const char *sources_add_dependency_flags(HdDriver *driver, const HdSource *source, HdWords *words)
{
    const HdCommand *command = &driver->command;
    const char *path = source->arg->text;
    command_select(command, ARG_DEPEND, driver->arena, words);
    if (!command_has(command, "-MD") && !command_has(command, "-MMD"))
        return NULL;
    const char *file = NULL;
    VEC_FOR_EACH(arg, &command->args)
        if (flag_matches(arg->text, "-MF*"))
            file = arg->value ? arg->value : arg->text + strlen("-MF");
    if (!file) {
        file = command->output ? driver_rename(driver, command->output, ".d", true)
                               : driver_rename(driver, path, ".d", false);
        if (!command->output && command->mode == MODE_LINK && strcmp(file, "a.d") != 0)
            file = arena_printf(driver->arena, "a-%s", file);
        WORDS_ADD(driver, words, "-MF", file);
    }
    if (!command_has(command, "-MT*") && !command_has(command, "-MQ*"))
        WORDS_ADD(driver, words, "-MQ",
                  command->output ? command->output : driver_rename(driver, path, ".o", false));
    VEC_PUSH(driver->arena, &driver->rule_files, file);
    return file;
}

void sources_remove_partial_rules(HdDriver *driver)
{
    VEC_FOR_EACH(file, &driver->rule_files) {
        struct stat status;
        if (lstat(*file, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        HdBytes rule = text_read_file(driver->arena, *file);
        if (rule.data &&
            (rule.size < 2 || rule.data[rule.size - 1] != '\n' || rule.data[rule.size - 2] == '\\'))
            unlink(*file);
    }
}

void sources_add_auxiliary_names(HdDriver *driver, const HdSource *source, HdWords *words)
{
    static const char *const writers[] = {
        "--coverage",    "-ftest-coverage", "-fprofile-*",  "-gsplit-dwarf",
        "-fstack-usage", "-fdump-*",        "-save-temps*", NULL};
    const HdCommand *command = &driver->command;
    if (command->mode != MODE_LINK || !driver->host_is_gcc || command_has(command, "-dump*"))
        return;
    const char *name = driver_rename(driver, source->arg->text, "", false);
    const char *program = command->output ? command->output : "a";
    bool is_namesake = command->source_count == 1 && !strcmp(basename(program), name);
    VEC_FOR_EACH(arg, &command->args) {
        if (flag_matches_any(arg->text, writers)) {
            WORDS_ADD(driver, words, "-dumpbase",
                      is_namesake ? program : arena_printf(driver->arena, "%s-%s", program, name));
            return;
        }
    }
}

/* ---- The host compiler's steps ---- */

HdWords sources_command(HdDriver *driver, const HdSource *source, unsigned kinds)
{
    HdWords words = driver_host_command(driver, 0);
    if (is_language(source, "c") || is_language(source, "c-header") ||
        is_language(source, "cpp-output")) {
        driver_add_dialect(driver, &words);
        kinds |= ARG_C;
    } else if (flag_matches(source->arg->language, "c++*")) {
        driver_add_headers(driver, &words);
        kinds |= ARG_CXX;
    }
    command_select(&driver->command, kinds, driver->arena, &words);
    return words;
}

/* Its warnings are kept for later, since compiling the original text would repeat them. */
static void start_preprocessor(HdDriver *driver, HdSource *source, const char *const *more_flags)
{
    HdWords words = sources_command(driver, source, ARG_GENERAL | ARG_PREPROCESS);
    if (more_flags)
        words_add(driver->arena, &words, more_flags);
    source->preprocessed = jobs_temporary(driver->arena, "preprocessed.i");
    WORDS_ADD(driver, &words, "-include", "heddle/abi.h", "-E", "-o", source->preprocessed);
    driver_keep_colours(driver, &words);
    if (is_language(source, "c")) {
        sources_add_dependency_flags(driver, source, &words);
        WORDS_ADD(driver, &words, "-x", "c", source->arg->text);
    } else {
        WORDS_ADD(driver, &words, "-w", "-x", "c", "/dev/null");
    }
    source->preprocessor = driver_start(driver, words,
                                        (HdJob){.input = source->standard_input,
                                                .log = jobs_temporary(driver->arena, "log"),
                                                .time = &driver->tools[TOOL_PREPROCESS]});
}

void sources_start_compiler(HdDriver *driver, HdSource *source, HdWords words, const char *language,
                            const char *path)
{
    HdMode mode = driver->command.mode;
    sources_add_auxiliary_names(driver, source, &words);
    if (mode == MODE_CHECK)
        WORDS_ADD(driver, &words, "-fsyntax-only");
    else
        WORDS_ADD(driver, &words, mode == MODE_ASSEMBLY ? "-S" : "-c", "-o", source->output);
    WORDS_ADD(driver, &words, "-x", language, path);
    source->compiler = driver_start(driver, words,
                                    (HdJob){.input = source->standard_input,
                                            .product = source->output,
                                            .time = &driver->tools[TOOL_HOST]});
}

static void compile_original(HdDriver *driver, HdSource *source)
{
    HdWords words = sources_command(driver, source, ARGS_COMPILE | ARG_PREPROCESS);
    sources_add_dependency_flags(driver, source, &words);
    sources_start_compiler(driver, source, words, source->arg->language, source->arg->text);
}

/* Whether one of the user's files may mark a case that falls through by a comment. */
static bool may_comment_on_fallthrough(HdDriver *driver, HdBytes preprocessed)
{
    HdFileNames files = lexer_files(driver->arena, preprocessed, false);
    VEC_FOR_EACH(file, &files)
        if (strcasestr(diag_source(driver->diags, *file).data, "fall") || !strcmp(*file, "<stdin>"))
            return true;
    return false;
}

void sources_add_quiet_flags(HdDriver *driver, HdBytes preprocessed, HdWords *words)
{
    if (!driver->host_is_gcc)
        WORDS_ADD(driver, words, "-Wno-parentheses-equality", "-Wno-self-assign",
                  "-Wno-unused-command-line-argument");
    else if (may_comment_on_fallthrough(driver, preprocessed))
        WORDS_ADD(driver, words, "-Wno-implicit-fallthrough");
}

/* Where -save-temps would leave the preprocessed text, if it is given. */
static const char *rewritten_path(HdDriver *driver, const HdSource *source)
{
    const HdCommand *command = &driver->command;
    const char *name = driver_rename(driver, source->arg->text, ".i", false);
    if (!command_has_kind(command, ARG_KEEP) || !is_language(source, "c") || !source->output)
        return jobs_temporary(driver->arena, name);
    if (command->mode == MODE_LINK)
        return driver_beside_program(driver, name);
    const char *path = driver_rename(driver, source->output, ".i", true);
    return *path == '/' ? path : arena_printf(driver->arena, "./%s", path);
}

static bool compile_rewritten(HdDriver *driver, HdSource *source, HdBytes preprocessed,
                              HdBytes host)
{
    HdWords words = driver_host_command(driver, ARGS_COMPILE | ARG_C);
    sources_add_quiet_flags(driver, preprocessed, &words);
    /* gcc would give the sections for its own offloading random names. */
    if (driver->host_is_gcc && !command_has(&driver->command, "-frandom-seed*"))
        WORDS_ADD(driver, &words,
                  arena_printf(driver->arena, "-frandom-seed=0x%" PRIx64,
                               hash_bytes(host.data, host.size)));
    HdText text = {.arena = driver->arena};
    text_append(&text, host.data, host.size);
    if (source->module.size) {
        const char *note = modules_flag_note(driver);
        text_puts(&text, "\n__asm__(");
        text_put_quoted(&text, note, strlen(note));
        text_puts(&text, ");\n");
        /* The link must find the device code in the object. */
        if (command_has(&driver->command, "-flto*"))
            WORDS_ADD(driver, &words, driver->host_is_gcc ? "-ffat-lto-objects" : "-fno-lto");
    }
    const char *path = rewritten_path(driver, source);
    if (!driver_write(driver, path, text_bytes(&text)))
        return false;
    sources_start_compiler(driver, source, words, "cpp-output", path);
    return true;
}

/* ---- Translation ---- */

/* Input that is already preprocessed lacks <heddle/abi.h>, which `prelude` supplies. */
static HdBytes add_prelude(HdDriver *driver, const HdSource *source, HdBytes prelude)
{
    const char *path = source->arg->text;
    HdBytes text =
        text_read_file(driver->arena, source->standard_input ? source->standard_input : path);
    if (!text.data || strstr(text.data, "struct __heddle_site {"))
        return text;

    HdText marker = {.arena = driver->arena}, whole = {.arena = driver->arena};
    if (flag_matches(text.data, "# *")) {
        text_append(&marker, text.data, strcspn(text.data, "\n"));
    } else {
        text_puts(&marker, "# 1 ");
        text_put_quoted(&marker, path, strlen(path));
    }
    /* The first marker names the unit in debug information. */
    text_printf(&whole, "%s\n%s\n%s\n", marker.data, prelude.data, marker.data);
    text_append(&whole, text.data, text.size);
    return text_bytes(&whole);
}

static bool emit(HdDriver *driver, HdSource *source, HdBytes text, bool has_offload)
{
    static const HdUnitOutput kinds[] = {
        [EMIT_IR] = UNIT_IR_TEXT,      [EMIT_HOST] = UNIT_HOST,
        [EMIT_CPU] = UNIT_IR_BINARY,   [EMIT_PTX] = UNIT_IR_BINARY,
        [EMIT_SPIRV] = UNIT_IR_BINARY, [EMIT_EFFECTS] = UNIT_IR_BINARY};
    HdEmit stage = driver->command.emit;
    HdBytes output = stage == EMIT_HOST ? text : (HdBytes){"", 0};
    if (has_offload && !driver_report(driver, compile_unit(&driver->compiler, source->arg->text,
                                                           text, kinds[stage], &output)))
        return false;
    if (!command_emits_program(&driver->command))
        return driver_write(driver, source->output, output);
    source->module = output;
    return true;
}

bool sources_check_flags(HdDriver *driver, const HdSource *source)
{
    static const char *const refused[] = {
        "-m16",
        "-m32",
        "-mx32",
        "-mlong-double-64",
        "-mms-bitfields",
        "-fpack-struct*",
        "-fsso-struct=*",
        "-funsigned-bitfields",
        "-fno-signed-bitfields",
        "-fms-extensions",
        "-fplan9-extensions",
        "-fshort-wchar",
        "-fexec-charset=*",
        "-fwide-exec-charset=*",
        "-fsingle-precision-constant",
        NULL,
    };
    VEC_FOR_EACH(arg, &driver->command.args) {
        if (flag_matches_any(arg->text, refused) &&
            strcasecmp(arg->text, "-fexec-charset=UTF-8") != 0)
            return driver_error(driver,
                                "%s: '%s' is not supported in a file with offload constructs",
                                source->arg->text, arg->text);
    }
    return true;
}

/* Sets its `text`, unless nothing is left to do for it. */
static bool read_preprocessed(HdDriver *driver, HdSource *source)
{
    if (!job_wait(source->preprocessor)) {
        driver_show_log(driver, source->preprocessor);
        return false;
    }
    const char *path = source->arg->text;
    HdBytes text = text_read_file(driver->arena, source->preprocessed);
    const char *const *disguises = text.data && driver->host_is_gcc && is_language(source, "c")
                                       ? pragmas_disguises(driver->arena, text)
                                       : NULL;
    if (disguises) {
        start_preprocessor(driver, source, disguises);
        if (!job_wait(source->preprocessor)) {
            driver_show_log(driver, source->preprocessor);
            return false;
        }
        text = pragmas_unmask(driver->arena, text_read_file(driver->arena, source->preprocessed));
    }
    if (text.data && is_language(source, "cpp-output"))
        text = add_prelude(driver, source, text);
    if (!text.data)
        return driver_error(driver, "cannot read '%s': %s", path, strerror(errno));

    bool has_offload = compile_has_offload(text), emits = driver->command.mode == MODE_EMIT;
    if (has_offload || emits)
        driver_show_log(driver, source->preprocessor);
    if (has_offload && !sources_check_flags(driver, source))
        return false;
    if (emits)
        return emit(driver, source, text, has_offload);
    source->text = text;
    return true;
}

static bool is_system_library(const char *name)
{
    static const char *const names[] = {"m", "c", "dl", "rt", "pthread", "asan", "ubsan", NULL};
    return flag_matches_any(name, names);
}

/* Whether what follows `-Wl,` brings in no code and exports none. */
static bool keeps_program_closed(HdArena *arena, const char *list)
{
    static const char *const with_value[] = {"-rpath", "-rpath-link", "-z", NULL};
    static const char *const alone[] = {
        "-rpath=*",       "-z*",         "-O*",           "--as-needed", "--no-as-needed",
        "--push-state",   "--pop-state", "--gc-sections", "--build-id*", "--sort-common",
        "--hash-style=*", NULL};
    char *rest = arena_strdup(arena, list);
    for (const char *word; (word = strsep(&rest, ","));) {
        if (flag_matches_any(word, with_value))
            strsep(&rest, ",");
        else if (!flag_matches_any(word, alone) &&
                 !(flag_matches(word, "-l*") && is_system_library(word + 2)))
            return false;
    }
    return true;
}

/* Whether nothing but the sources and the system's libraries make up an executable. */
static bool is_whole_program(HdDriver *driver, uint32_t seen_sources)
{
    static const char *const openings[] = {"-shared",   "-r",        "-rdynamic", "-u*",
                                           "-Xlinker*", "-nostart*", NULL};
    const HdCommand *command = &driver->command;
    VEC_FOR_EACH(arg, &command->args) {
        if (flag_matches(arg->text, "-l*") && arg->kind != ARG_OPENMP_LIBRARY &&
            !is_system_library(arg->value ? arg->value : arg->text + 2))
            return false;
        if (flag_matches_any(arg->text, openings) ||
            (flag_matches(arg->text, "-Wl,*") &&
             !keeps_program_closed(driver->arena, arg->text + strlen("-Wl,"))))
            return false;
    }
    return command->mode == MODE_LINK && !command->link_input_count &&
           seen_sources == command->source_count;
}

/* Takes those of the sources that are waiting. */
static bool translate(HdDriver *driver, HdSource *sources, uint32_t count)
{
    VEC(HdUnitFile) files = {0};
    bool has_offload = false;
    for (const HdSource *source = sources; source < sources + count; source++) {
        if (!source->text.data)
            continue;
        VEC_PUSH(driver->arena, &files,
                 (HdUnitFile){.path = source->arg->text, .preprocessed = source->text});
        has_offload |= compile_has_offload(source->text);
    }
    bool is_fine =
        !has_offload ||
        driver_report(driver, compile_together(&driver->compiler, files.items, files.count,
                                               is_whole_program(driver, files.count)));
    const HdUnitFile *file = files.items;
    for (HdSource *source = sources; source < sources + count; source++) {
        if (!source->text.data)
            continue;
        source->module = file->module;
        if (file->host.size && !file->module.size)
            driver_show_log(driver, source->preprocessor);
        if (file->host.size)
            is_fine &= compile_rewritten(driver, source, source->text, file->host);
        else if (!has_offload || !compile_has_offload(source->text))
            compile_original(driver, source);
        file++;
    }
    return is_fine;
}

bool sources_save_standard_input(HdDriver *driver, HdSource *source)
{
    if (strcmp(source->arg->text, "-") != 0)
        return true;
    HdText text = {.arena = driver->arena};
    char block[16384];
    for (size_t size; (size = fread(block, 1, sizeof block, stdin)) > 0;)
        text_append(&text, block, size);
    source->standard_input = jobs_temporary(driver->arena, "input");
    return driver_write(driver, source->standard_input, text_bytes(&text));
}

/* The host compiler runs them on the host, where they do not see what C code has mapped. */
bool sources_warn_of_cxx_regions(HdDriver *driver, const HdSource *source)
{
    const char *path = source->arg->text;
    HdBytes text =
        text_read_file(driver->arena, source->standard_input ? source->standard_input : path);
    if (text.data && compile_has_offload_directive(text))
        diag_warning(driver->diags, (HdLoc){0},
                     "%s: only C is offloaded; target regions in C++ run on the host", path);
    return driver_report(driver, driver->diags->errors ? COMPILE_FAILED : COMPILE_OK);
}

static bool start_source(HdDriver *driver, HdSource *source)
{
    const HdCommand *command = &driver->command;
    source->output = output_of(driver, source);
    if (!sources_save_standard_input(driver, source))
        return false;
    if (is_language(source, "c++") && !command->no_openmp &&
        !sources_warn_of_cxx_regions(driver, source))
        return false;
    if (is_language(source, "cl"))
        return opencl_start(driver, source);
    if (is_language(source, "c") && !command->no_openmp && plain_compile(driver, source))
        return true;
    if (is_language(source, "cuda"))
        cuda_start(driver, source);
    else if ((is_language(source, "c") || is_language(source, "cpp-output")) && !command->no_openmp)
        start_preprocessor(driver, source, NULL);
    else if (command->mode == MODE_EMIT)
        return driver_error(driver,
                            "'--emit' needs CUDA, OpenCL C or C with OpenMP, which '%s' is not",
                            source->arg->text);
    else
        compile_original(driver, source);
    return true;
}

bool sources_start(HdDriver *driver)
{
    VEC_FOR_EACH(arg, &driver->command.args)
        if (arg->kind == ARG_SOURCE)
            VEC_PUSH(driver->arena, &driver->sources, (HdSource){.arg = arg});
    /* A file with errors does not stop the others from being checked. */
    bool is_fine = true;
    VEC_FOR_EACH(source, &driver->sources)
        is_fine &= start_source(driver, source);
    /* Objects that are kept may later be linked with others, so only a link's sources see one
     * another. */
    bool links = driver->command.mode == MODE_LINK;
    VEC_FOR_EACH(source, &driver->sources) {
        if (source->cuda && !cuda_start_host(driver, source)) {
            is_fine = false;
            source->cuda = NULL;
        } else if (source->preprocessor && !source->cuda) {
            is_fine &= read_preprocessed(driver, source);
        }
        if (!links)
            is_fine &= translate(driver, source, 1);
        if (is_header(source))
            source->output = NULL; /* it is nothing to link */
    }
    is_fine &= !links || translate(driver, driver->sources.items, driver->sources.count);
    VEC_FOR_EACH(source, &driver->sources)
        is_fine &= !source->cuda || cuda_make_module(driver, source);
    return is_fine;
}

bool sources_finish(HdDriver *driver)
{
    bool is_fine = true;
    VEC_FOR_EACH(source, &driver->sources)
        is_fine &= !source->cuda || cuda_finish(driver, source);
    VEC_FOR_EACH(source, &driver->sources)
        is_fine &= !source->compiler || job_wait(source->compiler);
    return is_fine;
}
