/* Finds the host compiler, and which kind it is. */
#include "tools/heddle/driver.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Set for the host compiler, so that a wrapper which leads back to heddle ends in an error. */
#define NESTING_VARIABLE "HEDDLE_RUNS_HOST_COMPILER"

bool host_compiler_is_caller(void)
{
    return getenv(NESTING_VARIABLE) != NULL;
}

/* Follows PATH and links. A link to heddle on PATH is passed over, as ccache does with its own, and
 * `name` then becomes a path. */
static bool resolve(HdArena *arena, const char **name, char file[PATH_MAX])
{
    if (strchr(*name, '/'))
        return realpath(*name, file) != NULL;
    char self[PATH_MAX];
    const char *folders = getenv("PATH");
    if (!folders || !realpath("/proc/self/exe", self))
        return false;
    bool has_met_self = false;
    char *rest = arena_strdup(arena, folders);
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *path = arena_printf(arena, "%s/%s", *folder ? folder : ".", *name);
        if (access(path, X_OK) != 0 || !realpath(path, file))
            continue;
        if (strcmp(file, self) != 0) {
            *name = has_met_self ? path : *name;
            return true;
        }
        has_met_self = true;
    }
    return false;
}

static bool is_machine_code(const char *path)
{
    char magic[4];
    FILE *file = fopen(path, "rbe");
    bool is_elf = file && fread(magic, sizeof magic, 1, file) && !memcmp(magic, "\177ELF", 4);
    if (file)
        fclose(file);
    return is_elf;
}

/* Asking would cost as much as a small compilation. Scripts and ccache may stand for anything. */
static bool identify_by_name(HdDriver *driver)
{
    char file[PATH_MAX];
    if (!resolve(driver->arena, &driver->host_compiler.items[0], file) || !is_machine_code(file))
        return false;
    const char *name = basename(file);
    driver->host_is_gcc = fnmatch("?(*-)gcc?(-+([0-9.]))", name, FNM_EXTMATCH) == 0;
    return driver->host_is_gcc || fnmatch("clang?(-+([0-9.]))", name, FNM_EXTMATCH) == 0;
}

HdWords host_compiler_words(HdDriver *driver)
{
    HdWords words = {0};
    VEC_FOR_EACH(word, &driver->host_compiler)
        VEC_PUSH(driver->arena, &words, *word);
    return words;
}

const char *host_compiler_ask(HdDriver *driver, HdWords words)
{
    HdJob *job = driver_start(driver, words,
                              (HdJob){.output = jobs_temporary(driver->arena, "answer"),
                                      .log = jobs_temporary(driver->arena, "log")});
    return job_wait(job) ? text_read_file(driver->arena, job->output).data : NULL;
}

const char *host_compiler_version(HdDriver *driver)
{
    if (!driver->host_version) {
        HdWords words = host_compiler_words(driver);
        WORDS_ADD(driver, &words, "--version");
        driver->host_version = host_compiler_ask(driver, words);
    }
    return driver->host_version;
}

int host_compiler_clang_version(HdDriver *driver)
{
    const char *version = driver->host_is_gcc ? NULL : host_compiler_version(driver);
    const char *number = version ? strstr(version, "clang version ") : NULL;
    return number ? (int)strtol(number + strlen("clang version "), NULL, 10) : 0;
}

const char *host_compiler_find_file(HdDriver *driver, const char *name)
{
    HdWords words = driver_host_command(driver, ARG_GENERAL);
    WORDS_ADD(driver, &words, arena_printf(driver->arena, "-print-file-name=%s", name));
    const char *path = host_compiler_ask(driver, words);
    return path && strchr(path, '/') ? arena_strndup(driver->arena, path, strlen(path) - 1) : NULL;
}

bool host_compiler_find(HdDriver *driver)
{
    const char *chosen = driver->command.host_compiler,
               *name = chosen ? chosen : getenv("HEDDLE_CC");
    if (name && strchr(name, '/') && access(name, X_OK) == 0)
        WORDS_ADD(driver, &driver->host_compiler, name);
    else if (name)
        response_split(driver->arena, &driver->host_compiler, name);
    if (!driver->host_compiler.count)
        WORDS_ADD(driver, &driver->host_compiler, "cc");
    if (host_compiler_is_caller())
        return driver_error(driver, "the host compiler runs heddle; HEDDLE_CC names another");
    jobs_set_variable(driver->arena, NESTING_VARIABLE "=1");
    if (identify_by_name(driver))
        return true;

    const char *version = host_compiler_version(driver);
    if (!version || flag_matches(version, "heddle *"))
        return driver_error(driver, "the host compiler '%s' %s; HEDDLE_CC names another",
                            driver->host_compiler.items[0],
                            version ? "is heddle" : "does not work");
    driver->host_is_gcc = !strstr(version, "clang");
    return true;
}
