/* What the driver's steps share: finding the installation, running the host compiler, and talking
 * to the user. */
#include "tools/heddle/driver.h"

#include "target/gpu/report.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void words_add(HdArena *arena, HdWords *words, const char *const *more)
{
    for (; *more; more++)
        VEC_PUSH(arena, words, *more);
}

/* ---- Messages and files ---- */

bool driver_report(HdDriver *driver, HdCompileStatus status)
{
    if (status == COMPILE_OUT_OF_MEMORY)
        diag_error(driver->diags, (HdLoc){0}, "out of memory");
    HdText *log = &driver->diags->log;
    fwrite(text_string(log), 1, log->size, stderr);
    *log = (HdText){.arena = log->arena};
    driver->diags->errors = 0;
    return status == COMPILE_OK;
}

HdCompileStatus driver_remark_occupancy(HdDriver *driver, HdBytes modules)
{
    const HdCommand *command = &driver->command;
    if (!diag_wants_remarks(driver->diags, REMARK_OCCUPANCY))
        return COMPILE_OK;
    for (uint32_t i = 0; i == 0 || i < command->gpu_targets.count; i++) {
        HdGpuReport report = {0};
        const HdPtxTarget *target = i ? command->gpu_targets.items[i] : command_ptx_target(command);
        HdCompileStatus status = compile_report(&driver->compiler, modules, target, &report);
        if (status != COMPILE_OK)
            return status;
        gpu_remark(driver->diags, &report);
    }
    return COMPILE_OK;
}

bool driver_error(HdDriver *driver, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_verror(driver->diags, (HdLoc){0}, format, args);
    va_end(args);
    return driver_report(driver, COMPILE_FAILED);
}

void driver_show_log(HdDriver *driver, const HdJob *job)
{
    HdBytes log = text_read_file(driver->arena, job->log);
    if (log.data)
        fwrite(log.data, 1, log.size, stderr);
    if (job->status && !log.size)
        driver_error(driver, "'%s' failed without a message; the disk of TMPDIR may be full",
                     job->argv[0]);
}

bool driver_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool driver_write(HdDriver *driver, const char *path, HdBytes bytes)
{
    FILE *file = strcmp(path, "-") ? fopen(path, "wbe") : stdout;
    if (!file)
        return driver_error(driver, "cannot write '%s': %s", path, strerror(errno));
    bool is_guarded = file != stdout && !jobs_is_temporary(path);
    if (is_guarded)
        jobs_guard_output(path);
    bool is_written = !bytes.size || fwrite(bytes.data, bytes.size, 1, file) == 1;
    if ((file == stdout ? fflush(file) : fclose(file)) != 0 || !is_written)
        is_written = driver_error(driver, "cannot write '%s': %s", path, strerror(errno));
    if (is_guarded)
        jobs_settle_output(is_written);
    return is_written;
}

const char *driver_path(HdDriver *driver, const char *relative)
{
    return arena_printf(driver->arena, "%s/%s", driver->prefix, relative);
}

const char *driver_rename(HdDriver *driver, const char *path, const char *suffix, bool keep_folder)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    const char *begin = keep_folder ? path : name, *end = dot ? dot : name + strlen(name);
    return arena_printf(driver->arena, "%.*s%s", (int)(end - begin), begin, suffix);
}

const char *driver_beside_program(HdDriver *driver, const char *name)
{
    const char *program = driver->command.output ? driver->command.output : "a";
    return arena_printf(driver->arena, "%s%s-%s", *program == '/' ? "" : "./", program, name);
}

/* ---- The host compiler ---- */

HdWords driver_host_command(HdDriver *driver, unsigned kinds)
{
    HdWords words = host_compiler_words(driver);
    if (!driver->command.no_openmp)
        WORDS_ADD(driver, &words, "-fopenmp", driver->host_is_gcc ? "-foffload=disable" : NULL);
    command_select(&driver->command, kinds, driver->arena, &words);
    return words;
}

void driver_add_headers(HdDriver *driver, HdWords *words)
{
    WORDS_ADD(driver, words, "-isystem", driver_path(driver, "include/heddle/cuda"));
    /* Moving /usr/include ahead of the compiler's own headers would break #include_next. */
    if (strcmp(driver->prefix, "/usr") != 0)
        WORDS_ADD(driver, words, "-isystem", driver_path(driver, "include"));
}

void driver_add_dialect(HdDriver *driver, HdWords *words)
{
    WORDS_ADD(driver, words, "-D__HEDDLE__", "-isystem", driver_path(driver, "include/heddle"));
    driver_add_headers(driver, words);
    if (!driver->command.no_openmp)
        WORDS_ADD(driver, words, "-U_OPENMP",
                  arena_printf(driver->arena, "-D_OPENMP=%s", driver->command.openmp_date));
}

void driver_keep_colours(HdDriver *driver, HdWords *words)
{
    const char *terminal = getenv("TERM");
    if (isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 &&
        !command_has(&driver->command, "-fdiagnostics-color*") &&
        !command_has(&driver->command, "-fno-diagnostics-color") &&
        !command_has(&driver->command, "-fno-color-diagnostics"))
        WORDS_ADD(driver, words, "-fdiagnostics-color=always");
}

/* A command that came in a response file may be too long to pass on in any other way. */
static void move_to_response_file(HdDriver *driver, HdWords *words)
{
    uint32_t kept = driver->host_compiler.count;
    const char *path = jobs_temporary(driver->arena, "arguments");
    if (!driver_write(driver, path,
                      response_join(driver->arena, words->items + kept, words->count - kept)))
        return;
    words->count = kept;
    WORDS_ADD(driver, words, arena_printf(driver->arena, "@%s", path));
}

/* As a shell would read it. */
static void show_word(const char *word)
{
    bool needs_quotes = !*word || word[strcspn(word, " \t\n\"'\\$`&|;<>()*?[]{}#~!")];
    fputs(needs_quotes ? " '" : " ", stderr);
    for (; *word; word++)
        fprintf(stderr, *word == '\'' ? "'\\%c'" : "%c", *word);
    fputs(needs_quotes ? "'" : "", stderr);
}

HdJob *driver_start(HdDriver *driver, HdWords words, HdJob job)
{
    enum { LONG_COMMAND = 500 };
    if (driver->command.verbose) {
        VEC_FOR_EACH(word, &words)
            show_word(*word);
        fputc('\n', stderr);
    }
    if (driver->command.used_response_file && words.count > LONG_COMMAND)
        move_to_response_file(driver, &words);
    VEC_PUSH(driver->arena, &words, NULL);
    job.argv = words.items;
    HdJob *started = arena_copy(driver->arena, &job, sizeof job);
    job_start(started);
    return started;
}

bool driver_find_prefix(HdDriver *driver)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        return driver_error(driver, "cannot find where heddle is installed: %s", strerror(errno));
    for (int level = 0; level < 2 && strrchr(path, '/'); level++)
        *strrchr(path, '/') = '\0';
    driver->prefix = arena_strdup(driver->arena, path);
    return true;
}
