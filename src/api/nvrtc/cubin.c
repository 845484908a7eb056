/* PTX to a cubin, by NVIDIA's tools: nvJitLink if it can be loaded, and otherwise ptxas. */
#include "api/nvrtc/program.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { TOOL_MISSING, TOOL_FAILED, TOOL_SUCCEEDED } Outcome;

typedef VEC(const char *) Words;

typedef void Step(HdRtcBuild *build, void *state);

/* For a step with a handle or files to release afterwards. False if memory ran out. */
static bool survive(HdRtcBuild *build, Step *step, void *state)
{
    jmp_buf out_of_memory, *outer = build->arena.out_of_memory;
    if (setjmp(out_of_memory)) {
        build->arena.out_of_memory = outer;
        return false;
    }
    build->arena.out_of_memory = &out_of_memory;
    step(build, state);
    build->arena.out_of_memory = outer;
    return true;
}

/* ---- nvJitLink ---- */

enum { LINKER_INPUT_PTX = 2 };

typedef struct {
    int (*create)(void **handle, uint32_t count, const char **options);
    int (*destroy)(void **handle);
    int (*add_data)(void *handle, int type, const void *data, size_t size, const char *name);
    int (*complete)(void *handle);
    struct LinkerOutput {
        int (*size)(void *handle, size_t *size);
        int (*get)(void *handle, void *bytes);
    } cubin, errors, notes;
    void *handle;
} Linker;

/* The library stays loaded, since loading it costs more than using it. */
static bool find_linker(Linker *linker)
{
    static const char *const names[] = {"nvJitLinkCreate",
                                        "nvJitLinkDestroy",
                                        "nvJitLinkAddData",
                                        "nvJitLinkComplete",
                                        "nvJitLinkGetLinkedCubinSize",
                                        "nvJitLinkGetLinkedCubin",
                                        "nvJitLinkGetErrorLogSize",
                                        "nvJitLinkGetErrorLog",
                                        "nvJitLinkGetInfoLogSize",
                                        "nvJitLinkGetInfoLog"};
    void *library = dlopen("libnvJitLink.so.13", RTLD_LAZY | RTLD_NODELETE);
    if (!library)
        return false;
    void *functions[COUNT_OF(names)];
    bool has_all = true;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        has_all &= (functions[i] = dlsym(library, names[i])) != NULL;
    _Static_assert(sizeof functions == offsetof(Linker, handle), "a name for each function");
    memcpy(linker, functions, sizeof functions);
    dlclose(library);
    return has_all;
}

static HdBytes read_output(HdArena *arena, void *handle, struct LinkerOutput output)
{
    size_t size = 0;
    char *bytes = output.size(handle, &size) == 0 && size ? arena_alloc(arena, size + 1) : NULL;
    return bytes && output.get(handle, bytes) == 0 ? (HdBytes){bytes, size} : (HdBytes){"", 0};
}

static void run_linker(HdRtcBuild *build, void *state)
{
    const Linker *linker = state;
    void *handle = linker->handle;
    bool is_linked = linker->add_data(handle, LINKER_INPUT_PTX, build->ptx.data,
                                      build->ptx.size + 1, build->text.source.name) == 0 &&
                     linker->complete(handle) == 0;
    text_puts(&build->diags.log, read_output(&build->arena, handle, linker->errors).data);
    text_puts(&build->diags.log, read_output(&build->arena, handle, linker->notes).data);
    if (is_linked)
        build->cubin = read_output(&build->arena, handle, linker->cubin);
}

static Outcome try_linker(HdRtcBuild *build)
{
    HdArena *arena = &build->arena;
    Linker linker = {0};
    if (!find_linker(&linker))
        return TOOL_MISSING;
    Words words = {0};
    VEC_PUSH(arena, &words, arena_printf(arena, "-arch=%s", build->target->name));
    if (build->compiler.options.line_markers)
        VEC_PUSH(arena, &words, "-lineinfo");
    VEC_FOR_EACH(option, &build->ptxas_options)
        VEC_PUSH(arena, &words, arena_printf(arena, "-Xptxas=%s", *option));

    bool has_memory = linker.create(&linker.handle, words.count, words.items) != 0 ||
                      survive(build, run_linker, &linker);
    if (linker.handle)
        linker.destroy(&linker.handle);
    if (!has_memory)
        longjmp(*arena->out_of_memory, 1);
    return build->cubin.size ? TOOL_SUCCEEDED : TOOL_FAILED;
}

/* ---- ptxas, whose three standard streams are files in memory ---- */

enum { STREAM_COUNT = 3 };

typedef struct {
    Words command;
    int streams[STREAM_COUNT];
    Outcome outcome;
} Ptxas;

static HdBytes read_stream(HdArena *arena, int stream)
{
    struct stat status;
    size_t size = fstat(stream, &status) == 0 ? (size_t)status.st_size : 0;
    char *bytes = arena_alloc(arena, size + 1);
    return (HdBytes){bytes, pread(stream, bytes, size, 0) == (ssize_t)size ? size : 0};
}

static Outcome spawn_and_wait(const Words *command, const int *streams)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return TOOL_FAILED;
    for (int i = 0; i < STREAM_COUNT && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child = 0;
    if (!error)
        error =
            posix_spawnp(&child, *command->items, &actions, NULL, (char **)command->items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        return error == ENOENT ? TOOL_MISSING : TOOL_FAILED;
    /* If the client ignores SIGCHLD there is no status, and the output has to tell. */
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status ? TOOL_FAILED : TOOL_SUCCEEDED;
}

static void run_ptxas(HdRtcBuild *build, void *state)
{
    Ptxas *ptxas = state;
    const int *streams = ptxas->streams;
    if (streams[0] < 0 || streams[1] < 0 || streams[2] < 0 ||
        pwrite(streams[0], build->ptx.data, build->ptx.size, 0) != (ssize_t)build->ptx.size)
        return;
    Outcome ending = spawn_and_wait(&ptxas->command, streams);
    text_puts(&build->diags.log, read_stream(&build->arena, streams[2]).data);
    if (ending == TOOL_SUCCEEDED)
        build->cubin = read_stream(&build->arena, streams[1]);
    ptxas->outcome = ending == TOOL_SUCCEEDED && !build->cubin.size ? TOOL_FAILED : ending;
}

static Outcome try_ptxas(HdRtcBuild *build)
{
    HdArena *arena = &build->arena;
    const char *fixed[] = {"ptxas",      "-arch", build->target->name,
                           "/dev/stdin", "-o",    "/dev/stdout"};
    Words command = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(arena, &command, fixed[i]);
    if (build->compiler.options.relocatable_device_code)
        VEC_PUSH(arena, &command, "--compile-only");
    if (build->compiler.options.line_markers)
        VEC_PUSH(arena, &command, "-lineinfo");
    VEC_FOR_EACH(option, &build->ptxas_options)
        VEC_PUSH(arena, &command, *option);
    VEC_PUSH(arena, &command, NULL);

    Ptxas ptxas = {command, .outcome = TOOL_FAILED};
    for (int i = 0; i < STREAM_COUNT; i++)
        ptxas.streams[i] = memfd_create("ptxas", MFD_CLOEXEC);
    bool has_memory = survive(build, run_ptxas, &ptxas);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (ptxas.streams[i] >= 0)
            close(ptxas.streams[i]);
    if (!has_memory)
        longjmp(*arena->out_of_memory, 1);
    return ptxas.outcome;
}

bool rtc_assemble(HdRtcBuild *build)
{
    /* What nvJitLink gives is linked already. */
    bool is_relocatable = build->compiler.options.relocatable_device_code;
    Outcome outcome = is_relocatable ? TOOL_MISSING : try_linker(build);
    if (outcome == TOOL_MISSING)
        outcome = try_ptxas(build);
    if (outcome == TOOL_MISSING)
        diag_error(&build->diags, (HdLoc){0},
                   "a cubin needs %sptxas on PATH; the driver can load the PTX instead",
                   is_relocatable ? "" : "libnvJitLink.so.13 on the library path, or ");
    else if (outcome == TOOL_FAILED)
        diag_error(&build->diags, (HdLoc){0}, "NVIDIA's assembler made no cubin for %s",
                   build->target->name);
    return outcome == TOOL_SUCCEEDED;
}
