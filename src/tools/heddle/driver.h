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
    const char *host_version; /* what --version says, once it has been asked */
    VEC(HdSource) sources;
    HdWords rule_files; /* that -MD and -MMD write */
    HdPhaseTime tools[TOOL_COUNT];
} HdDriver;

#define WORDS_ADD(driver, words, ...) \
    words_add((driver)->arena, words, (const char *const[]){__VA_ARGS__, NULL})

/* ---- driver.c ---- */

/* `more` ends in NULL. */
void words_add(HdArena *arena, HdWords *words, const char *const *more);

bool driver_find_prefix(HdDriver *driver);
/* A path under the prefix. */
const char *driver_path(HdDriver *driver, const char *relative);
/* The path with another suffix, and in the current folder unless `keep_folder`. */
const char *driver_rename(HdDriver *driver, const char *path, const char *suffix, bool keep_folder);
/* Where -save-temps leaves a link's file of that name. */
const char *driver_beside_program(HdDriver *driver, const char *name);

/* The host compiler with OpenMP on, and the user's arguments of these kinds. */
HdWords driver_host_command(HdDriver *driver, unsigned kinds);
/* The flags that give any language <heddle/...> and CUDA's headers. */
void driver_add_headers(HdDriver *driver, HdWords *words);
/* The flags that give C heddle's headers and macros. They go before the user's. */
void driver_add_dialect(HdDriver *driver, HdWords *words);
/* For a job whose messages go through a log to the terminal. */
void driver_keep_colours(HdDriver *driver, HdWords *words);
/* Starts the command. `job` supplies all but `argv`. */
HdJob *driver_start(HdDriver *driver, HdWords words, HdJob job);

bool driver_error(HdDriver *driver, const char *format, ...) DIAG_FORMAT(2);
/* Prints the diagnostics so far, and returns whether the status is success. */
bool driver_report(HdDriver *driver, HdCompileStatus status);
/* Logs -Rpass=occupancy's remarks, if the command asks for any, for each GPU that it names. */
HdCompileStatus driver_remark_occupancy(HdDriver *driver, HdBytes modules);
void driver_show_log(HdDriver *driver, const HdJob *job);
bool driver_is_regular(const char *path);
/* `-` is standard output. */
bool driver_write(HdDriver *driver, const char *path, HdBytes bytes);

/* ---- host_compiler.c ---- */

/* Whether this command was started by another heddle's host compiler. */
bool host_compiler_is_caller(void);
bool host_compiler_find(HdDriver *driver);
HdWords host_compiler_words(HdDriver *driver);
/* The command's standard output, or NULL if it fails. */
const char *host_compiler_ask(HdDriver *driver, HdWords words);
/* NULL if it does not work. */
const char *host_compiler_version(HdDriver *driver);
/* The major one, or 0 for gcc. */
int host_compiler_clang_version(HdDriver *driver);
/* Its path in the host compiler's folders of libraries, or NULL. */
const char *host_compiler_find_file(HdDriver *driver, const char *name);

/* ---- preprocess.c ---- */

bool preprocess_only(HdDriver *driver);
/* Also for questions such as -dumpversion. Returns only on failure. */
bool preprocess_by_host(HdDriver *driver);

/* ---- plain.c ---- */

/* Returns whether the source has been compiled. If not, it has said nothing. */
bool plain_compile(HdDriver *driver, HdSource *source);

/* ---- sources.c ---- */

/* Preprocesses and translates each source. Those that need the host compiler are left running. */
bool sources_start(HdDriver *driver);
bool sources_finish(HdDriver *driver);
/* After a failure. A whole make rule stays, since an older object may depend on it. */
void sources_remove_partial_rules(HdDriver *driver);

/* The host compiler for the source's language, with the user's arguments of these kinds. */
HdWords sources_command(HdDriver *driver, const HdSource *source, unsigned kinds);
/* If the source is `-`, since several steps read it. */
bool sources_save_standard_input(HdDriver *driver, HdSource *source);
/* The host compiler would name a make rule, coverage notes and the like after a temporary file. */
void sources_start_compiler(HdDriver *driver, HdSource *source, HdWords words, const char *language,
                            const char *path);
/* Returns the file that -MD or -MMD writes, or NULL without those. */
const char *sources_add_dependency_flags(HdDriver *driver, const HdSource *source, HdWords *words);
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
/* For -E: adds what the text for each value of __CUDA_ARCH__ depends on. */
bool cuda_append_device_side(HdDriver *driver, HdSource *source, HdBytes *text);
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
/* Assembly that notes the command's -O and -g in an object, for a link without them. */
const char *modules_flag_note(HdDriver *driver);
/* Takes those from the notes of the command's inputs, or else of the linked `program`. Returns
 * whether that changed the compiler's options. */
bool modules_adopt_flags(HdDriver *driver, const char *program);
/* Whether they are the same modules, in any order. */
bool modules_equal(HdArena *arena, HdBytes left, HdBytes right);

/* ---- link.c ---- */

/* Stands for nvcc's -dlink with an empty object: device code is linked with the program. */
bool link_device_only(HdDriver *driver);
bool link_program(HdDriver *driver, const char *output);
/* The variant that --emit=cpu shows and remarks describe. */
HdCpuVariant link_best_variant(void);
