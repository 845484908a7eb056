/* The `heddle-inspect` command: lists the device code of a file. */
#include "compile/targets_section.h"
#include "tools/heddle/jobs.h"
#include "tools/inspect/inspect.h"
#include "tools/sections.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: heddle-inspect [--json] [--arch=sm_NN]... [--block=XxYxZ] FILE [-- FLAGS]\n"
    "Lists the kernels, variables and images of an executable, shared library, object, archive\n"
    "or source file. A source file is compiled with FLAGS, such as -I and -D.\n"
    "Each kernel's occupancy and slow lines are predicted for the architectures and the block's\n"
    "shape that --arch and --block give, or else that the file tells.\n";

typedef struct {
    const char *path;
    bool as_json, wants_help;
    HdOccupancyRequest occupancy;
    char **flags; /* ends in NULL */
} HdRequest;

static bool add_target(HdArena *arena, HdRequest *request, const char *name)
{
    const HdPtxTarget *target = ptx_target_named(name);
    VEC_FOR_EACH(known, &request->occupancy.targets)
        if (*known == target)
            return true;
    if (target)
        VEC_PUSH(arena, &request->occupancy.targets, target);
    return target != NULL;
}

/* An object does not record the architectures that its source was compiled for. */
static void add_targets_of_flags(HdArena *arena, HdRequest *request)
{
    for (char **flag = request->flags; *flag; flag++) {
        if (!text_starts_with(*flag, "--offload-arch=") && !text_starts_with(*flag, "-arch=") &&
            (flag == request->flags || strcmp(flag[-1], "-arch") != 0))
            continue;
        char *rest = arena_strdup(arena, *flag);
        for (const char *name; (name = strtok_r(rest, "=,", &rest));)
            add_target(arena, request, name);
    }
}

static bool parse_block(uint32_t block[IR_AXES], const char *text)
{
    long threads = 1;
    block[1] = block[2] = 1;
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        char *end;
        long size = strtol(text, &end, 10);
        if (size <= 0 || size > IR_MAX_BLOCK_SIZE / threads)
            return false;
        threads *= size;
        block[axis] = (uint32_t)size;
        if (*end != 'x')
            return !*end;
        text = end + 1;
    }
    return false;
}

static bool parse_option(HdArena *arena, HdRequest *request, const char *word)
{
    const char *value = strchr(word, '=') + 1;
    bool is_arch = text_starts_with(word, "--arch=");
    if (is_arch ? add_target(arena, request, value) : parse_block(request->occupancy.block, value))
        return true;
    fprintf(stderr, "heddle-inspect: error: '%s' is not %s\n", value,
            is_arch ? "an NVIDIA architecture, such as sm_80"
                    : "a block of at most 1024 threads, such as 16x16");
    return false;
}

static bool parse_request(HdArena *arena, HdRequest *request, char **argv)
{
    for (argv++; *argv && strcmp(*argv, "--") != 0; argv++) {
        if (!strcmp(*argv, "--json")) {
            request->as_json = true;
        } else if (!strcmp(*argv, "--help")) {
            request->wants_help = true;
        } else if (text_starts_with(*argv, "--arch=") || text_starts_with(*argv, "--block=")) {
            if (!parse_option(arena, request, *argv))
                return false;
        } else if (**argv == '-' || request->path) {
            return false;
        } else {
            request->path = *argv;
        }
    }
    request->flags = *argv ? argv + 1 : argv;
    if (!request->occupancy.targets.count)
        add_targets_of_flags(arena, request);
    return request->path || request->wants_help;
}

static bool is_source(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && (!strcmp(suffix, ".c") || !strcmp(suffix, ".i") || !strcmp(suffix, ".cu") ||
                      !strcmp(suffix, ".cl"));
}

/* With the `heddle` beside this command. Returns the object, or NULL. */
static const char *compile(HdArena *arena, const HdRequest *request)
{
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self) || !jobs_begin(arena))
        return NULL;
    *strrchr(self, '/') = '\0';
    const char *object = jobs_temporary(arena, "inspected.o");
    const char *fixed[] = {arena_printf(arena, "%s/heddle", self), "-c", request->path, "-o",
                           object};
    VEC(const char *) words = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(arena, &words, fixed[i]);
    for (char **flag = request->flags; *flag; flag++)
        VEC_PUSH(arena, &words, *flag);
    VEC_PUSH(arena, &words, NULL);
    HdJob job = {.argv = words.items};
    job_start(&job);
    return job_wait(&job) ? object : NULL;
}

/* NULL after an error. */
static json_t *describe_file(HdArena *arena, HdDiags *diags, const HdRequest *request)
{
    static const char *const kinds[] = {
        [FILE_OBJECT] = "object", [FILE_LINKED] = "program", [FILE_ARCHIVE] = "archive"};
    const char *path = request->path;
    if (access(path, R_OK) != 0) {
        diag_error(diags, (HdLoc){0}, "%s: %s", path, strerror(errno));
        return NULL;
    }
    const char *binary = is_source(path) ? compile(arena, request) : path;
    if (!binary) {
        diag_error(diags, (HdLoc){0}, "cannot compile %s", path);
        return NULL;
    }
    HdText modules = {.arena = arena}, targets = {.arena = arena};
    HdFileKind kind =
        sections_append(&modules, binary, IR_SECTION, FILE_OBJECT | FILE_LINKED | FILE_ARCHIVE);
    if (kind == FILE_OTHER) {
        diag_error(diags, (HdLoc){0}, "%s is not an ELF file, an archive, or C or CUDA source",
                   path);
        return NULL;
    }
    sections_append(&targets, binary, TARGETS_SECTION, FILE_LINKED);
    json_t *description =
        inspect_describe(arena, diags, path, binary == path ? kinds[kind] : "source",
                         text_bytes(&modules), text_bytes(&targets));
    if (!diags->errors)
        inspect_add_occupancy(arena, diags, description, text_bytes(&modules), request->occupancy);
    return description;
}

static void print(HdDiags *diags, const HdRequest *request, const json_t *description)
{
    if (request->as_json) {
        json_dumpf(description, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        inspect_print(description);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        diag_error(diags, (HdLoc){0}, "cannot write the output: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    HdRequest request = {0};
    HdArena arena = {0};
    bool is_valid = argc > 0 && parse_request(&arena, &request, argv);
    if (!is_valid || request.wants_help) {
        fputs(usage, is_valid ? stdout : stderr);
        arena_free(&arena);
        return is_valid ? 0 : 2;
    }
    HdDiags diags = {.log = {.arena = &arena}};
    json_t *description = describe_file(&arena, &diags, &request);
    jobs_end();
    if (!diags.errors)
        print(&diags, &request, description);
    json_decref(description);
    fputs(text_string(&diags.log), stderr);
    arena_free(&arena);
    return diags.errors != 0;
}
