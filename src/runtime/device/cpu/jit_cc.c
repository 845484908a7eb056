#include "runtime/device/cpu/jit_cc.h"

#include "runtime/device/cpu/cpu.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CODE_POINTER "__heddle_jit_code"

typedef VEC(const char *) HdWords;

/* In a folder that only this user can enter. */
typedef struct {
    char folder[PATH_MAX];
    char source[PATH_MAX + 16], library[PATH_MAX + 16], log[PATH_MAX + 16];
    HdBytes code;
    HdCpuVariant variant;
    void *handle;
} HdCcBuild;

static HdWords name_compiler(HdArena *arena)
{
    HdWords words = {0};
    const char *name = runtime_setting("HEDDLE_CC");
    if (name && strchr(name, '/') && access(name, X_OK) == 0) {
        VEC_PUSH(arena, &words, name);
    } else if (name) {
        char *rest = arena_strdup(arena, name);
        for (char *word; (word = strtok_r(rest, " \t", &rest));)
            VEC_PUSH(arena, &words, word);
    }
    if (!words.count)
        VEC_PUSH(arena, &words, "cc");
    return words;
}

static int start(char *const *words, const char *log, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    /* The compiler waits for children of its own, whatever this program does about signals. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawnp(child, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Returns what it printed, or NULL after reporting a failure. */
static const char *run(HdCompiler *compiler, const HdCcBuild *build, HdWords words)
{
    VEC_PUSH(compiler->arena, &words, NULL);
    pid_t child;
    int error = start((char *const *)words.items, build->log, &child);
    if (error) {
        diag_error(compiler->diags, (HdLoc){0},
                   "the CPU device needs a C compiler, and cannot run '%s': %s; HEDDLE_CC names "
                   "another",
                   words.items[0], strerror(error));
        return NULL;
    }
    /* If the program reaps children itself the status is lost, and dlopen finds out. */
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    const char *log = text_read_file(compiler->arena, build->log).data;
    log = log ? log : "";
    if (!status)
        return log;
    diag_error(compiler->diags, (HdLoc){0}, "the C compiler '%s' failed:\n%s", words.items[0], log);
    return NULL;
}

static bool ask_if_gcc(HdCompiler *compiler, const HdCcBuild *build, bool *is_gcc)
{
    static _Atomic enum { NOT_ASKED, IS_GCC, IS_CLANG } answer;
    if (answer == NOT_ASKED) {
        HdWords words = name_compiler(compiler->arena);
        VEC_PUSH(compiler->arena, &words, "--version");
        const char *version = run(compiler, build, words);
        if (!version)
            return false;
        answer = strstr(version, "clang") ? IS_CLANG : IS_GCC;
    }
    *is_gcc = answer == IS_GCC;
    return true;
}

static bool write_source(HdCompiler *compiler, const HdCcBuild *build)
{
    FILE *file = fopen(build->source, "we");
    bool is_written = file && fprintf(file, "%s\nconst HdCpuCode *const " CODE_POINTER " = &%s;\n",
                                      build->code.data, cpu_code_symbol(build->variant)) >= 0;
    if (file && fclose(file) == 0 && is_written)
        return true;
    diag_error(compiler->diags, (HdLoc){0}, "cannot write '%s': %s", build->source,
               strerror(errno));
    return false;
}

static HdCompileStatus build_library(HdCompiler *compiler, void *context)
{
    HdCcBuild *build = context;
    HdArena *arena = compiler->arena;
    bool is_gcc;
    if (!ask_if_gcc(compiler, build, &is_gcc) || !write_source(compiler, build))
        return COMPILE_FAILED;

    HdWords words = name_compiler(arena);
    HdCpuOptions options = compile_cpu_options(&compiler->options, build->variant);
    for (const char *const *flag = cpu_compiler_flags(arena, &options, is_gcc); *flag; flag++)
        VEC_PUSH(arena, &words, *flag);
    char own_folder[PATH_MAX];
    if (runtime_find_own_folder(own_folder) && strcmp(own_folder, "/usr/lib") != 0)
        VEC_PUSH(arena, &words, arena_printf(arena, "-isystem%s/../include", own_folder));
    if (options.line_markers)
        VEC_PUSH(arena, &words, "-g");
    /* A kernel's name must not bind to a function of the program. */
    const char *const rest[] = {"-pipe",       "-fPIC", "-shared",      "-Wl,-Bsymbolic",
                                build->source, "-o",    build->library, "-lm"};
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        VEC_PUSH(arena, &words, rest[i]);
    if (!run(compiler, build, words))
        return COMPILE_FAILED;

    if ((build->handle = dlopen(build->library, RTLD_NOW)))
        return COMPILE_OK;
    diag_error(compiler->diags, (HdLoc){0},
               "cannot load the compiled code: %s; TMPDIR names another folder for it", dlerror());
    return COMPILE_FAILED;
}

static HdCompileStatus build_in_folder(HdCompiler *compiler, HdCcBuild *build)
{
    const char *parent = runtime_setting("TMPDIR");
    parent = parent ? parent : "/tmp";
    snprintf(build->folder, sizeof build->folder, "%s/heddle-XXXXXX", parent);
    if (!mkdtemp(build->folder)) {
        diag_error(compiler->diags, (HdLoc){0}, "cannot make a temporary folder in '%s': %s",
                   parent, strerror(errno));
        return COMPILE_FAILED;
    }
    snprintf(build->source, sizeof build->source, "%s/kernels.c", build->folder);
    snprintf(build->library, sizeof build->library, "%s/kernels.so", build->folder);
    snprintf(build->log, sizeof build->log, "%s/log", build->folder);
    HdCompileStatus status = jit_run(compiler, build_library, build);
    unlink(build->source);
    unlink(build->library);
    unlink(build->log);
    rmdir(build->folder);
    return status;
}

HdCompileStatus cpu_generate_with_cc(HdCompiler *compiler, HdImage *image)
{
    HdCcBuild *build = ARENA_NEW(compiler->arena, HdCcBuild);
    build->variant = cpu_uses_avx2() ? CPU_AVX2 : CPU_BASELINE;
    HdCompileStatus status =
        compile_cpu(compiler, jit_modules_of(image), build->variant, &build->code);
    if (status != COMPILE_OK || (status = build_in_folder(compiler, build)) != COMPILE_OK)
        return status;

    const HdCpuCode *const *code = dlsym(build->handle, CODE_POINTER);
    if (!code) {
        dlclose(build->handle);
        diag_error(compiler->diags, (HdLoc){0}, "the C compiler has hidden '" CODE_POINTER "'");
        return COMPILE_FAILED;
    }
    *(build->variant == CPU_AVX2 ? &image->__cpu_avx2 : &image->__cpu_baseline) = *code;
    image->__state = build->handle;
    return COMPILE_OK;
}

void cpu_discard_from_cc(HdImage *image)
{
    dlclose(image->__state);
}
