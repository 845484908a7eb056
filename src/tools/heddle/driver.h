/* The state of one `heddle` command, and the steps that it is made of.
 *
 * A step that returns false has told the user why. */
#pragma once

#include "tools/heddle/command.h"
#include "tools/heddle/jobs.h"

/* The host compiler's share of -ftime-report. */
typedef enum { TOOL_PREPROCESS, TOOL_HOST, TOOL_CPU, TOOL_LINK, TOOL_COUNT } HdTool;

typedef struct HdCudaBuild HdCudaBuild;

typedef struct {
    const HdArg *arg;
    const char *standard_input; /* a copy of it, if the source is `-` */
    HdJob *preprocessor, *compiler;
    const char *preprocessed; /* a path, or NULL if it is not C */
    const char *output;
    HdBytes text;      /* preprocessed, while it waits to be translated */
    HdBytes module;    /* its encoded device code, once translated */
    HdCudaBuild *cuda; /* NULL for another language */
} HdSource;

typedef struct {
    HdArena *arena;
    HdDiags *diags;
    HdCommand command;
    HdCompiler compiler;
    const char *prefix; /* holds bin, include and lib */
    HdWords host_compiler;
    bool host_is_gcc;
    int clang_version; /* the major one, if that is the host compiler */
    VEC(HdSource) sources;
    HdPhaseTime tools[TOOL_COUNT];
} HdDriver;

#define WORDS_ADD(driver, words, ...) \
    words_add((driver)->arena, words, (const char *const[]){__VA_ARGS__, NULL})

/* ---- driver.c ---- */

/* `more` ends in NULL. */
void words_add(HdArena *arena, HdWords *words, const char *const *more);

bool driver_find_tools(HdDriver *driver);
/* A path under the prefix. */
const char *driver_path(HdDriver *driver, const char *relative);
/* The path with another suffix, and in the current folder unless `keep_folder`. */
const char *driver_rename(HdDriver *driver, const char *path, const char *suffix, bool keep_folder);

/* The host compiler with OpenMP on, and the user's arguments of these kinds. */
HdWords driver_host_command(HdDriver *driver, unsigned kinds);
/* The flags that give any language <heddle/...> and CUDA's headers. */
void driver_add_headers(HdDriver *driver, HdWords *words);
/* The flags that give C heddle's headers and macros. They go before the user's. */
void driver_add_dialect(HdDriver *driver, HdWords *words);
/* Starts the command. `job` supplies all but `argv`. */
HdJob *driver_start(HdDriver *driver, HdWords words, HdJob job);

bool driver_error(HdDriver *driver, const char *format, ...) DIAG_FORMAT(2);
/* Prints the diagnostics so far, and returns whether the status is success. */
bool driver_report(HdDriver *driver, HdCompileStatus status);
/* Logs -Rpass=occupancy's remarks, if the command asks for any, for each GPU that it names. */
HdCompileStatus driver_remark_occupancy(HdDriver *driver, HdBytes modules);
void driver_show_log(HdDriver *driver, const HdJob *job);
/* `-` is standard output. */
bool driver_write(HdDriver *driver, const char *path, HdBytes bytes);

/* ---- sources.c ---- */

/* Preprocesses and translates each source. Those that need the host compiler are left running. */
bool sources_start(HdDriver *driver);
bool sources_finish(HdDriver *driver);

/* The host compiler would name a make rule, coverage notes and the like after a temporary file. */
void sources_start_compiler(HdDriver *driver, HdSource *source, HdWords words, const char *language,
                            const char *path);
void sources_add_dependency_flags(HdDriver *driver, const HdSource *source, HdWords *words);
void sources_add_auxiliary_names(HdDriver *driver, const HdSource *source, HdWords *words);
/* Against warnings that need comments and macros to stay quiet, which preprocessed text lacks. */
void sources_add_quiet_flags(HdDriver *driver, HdBytes preprocessed, HdWords *words);
/* Refuses flags that change a layout or a value, since device code would not follow. */
bool sources_check_flags(HdDriver *driver, const HdSource *source);
bool sources_warn_of_cxx_regions(HdDriver *driver, const HdSource *source);

/* ---- cuda.c: the steps for one CUDA source, in order ---- */

void cuda_start(HdDriver *driver, HdSource *source);
bool cuda_start_host(HdDriver *driver, HdSource *source);
bool cuda_make_module(HdDriver *driver, HdSource *source);
/* Leaves the assembler running. Also call it after a step has failed. */
bool cuda_finish(HdDriver *driver, HdSource *source);
/* The flags that give CUDA its header and macros. */
void cuda_add_dialect(HdDriver *driver, HdWords *words);

/* ---- opencl.c ---- */

bool opencl_start(HdDriver *driver, HdSource *source);

/* ---- modules.c: concatenations of encoded modules ---- */

/* Appends the section heddle_ir of an ELF file. Anything else has none. */
void modules_of_file(HdText *modules, const char *path);
/* Those of the command's sources and objects, in order. */
HdBytes modules_of_inputs(HdDriver *driver);
/* Those of all members of the archives that the command names, by path or by -l. */
HdBytes modules_of_archives(HdDriver *driver);
/* Whether they are the same modules, in any order. */
bool modules_equal(HdArena *arena, HdBytes left, HdBytes right);

/* ---- link.c ---- */

/* Stands for nvcc's -dlink with an empty object: device code is linked with the program. */
bool link_device_only(HdDriver *driver);
bool link_program(HdDriver *driver, const char *output);
/* The variant that --emit=cpu shows and remarks describe. */
HdCpuVariant link_best_variant(void);
