/* The command line: gcc's, with each argument sorted by the steps that take it. */
#pragma once

#include "compile/compile.h"
#include "support/vec.h"

/* In order of precedence: the latest one that a flag asks for wins. */
typedef enum {
    MODE_LINK,
    MODE_COMPILE,  /* -c */
    MODE_ASSEMBLY, /* -S */
    MODE_CHECK,    /* -fsyntax-only */
    MODE_EMIT,
    MODE_PREPROCESS, /* -E, -M and -MM */
    MODE_LIST_DEVICES,
    MODE_VERSION,
    MODE_HELP,
} HdMode;

typedef enum { EMIT_IR, EMIT_HOST, EMIT_CPU, EMIT_PTX, EMIT_SPIRV, EMIT_EFFECTS } HdEmit;

/* Bits, so that a step can name the kinds that it takes. */
typedef enum {
    ARG_GENERAL = 1 << 0,
    ARG_DEBUG = 1 << 1,      /* -g3 would put macro definitions into preprocessed text */
    ARG_PREPROCESS = 1 << 2, /* -D, -I and the like */
    ARG_DEPEND = 1 << 3,     /* the -M family */
    ARG_LISTING = 1 << 4,    /* changes what -E writes */
    ARG_LINK = 1 << 5,
    ARG_OPENMP_LIBRARY = 1 << 6, /* must follow the runtime, which replaces some of its routines */
    ARG_SOURCE = 1 << 7,
    ARG_LINK_INPUT = 1 << 8,
    ARG_C = 1 << 9, /* in a command with CUDA sources, -std is for one language alone */
    ARG_CXX = 1 << 10,
    ARG_OPENCL = 1 << 11,
    ARG_KEEP = 1 << 12, /* -save-temps, which would also change what -E writes */
    ARGS_COMPILE = ARG_GENERAL | ARG_DEBUG | ARG_KEEP,
} HdArgKind;

/* Who makes the AVX2 version of the kernels. */
typedef enum { BACKEND_AUTOMATIC, BACKEND_CC, BACKEND_NATIVE } HdBackendChoice;

typedef struct {
    HdArgKind kind;
    const char *text;
    const char *value;    /* the separate argument of a flag, or NULL */
    const char *language; /* of a source, as -x names it */
} HdArg;

typedef VEC(const char *) HdWords;

typedef struct {
    HdMode mode;
    HdEmit emit;
    VEC(HdArg) args; /* in order, without those that only heddle reads, -o, -x and the mode's */
    const char *output;
    VEC(const HdPtxTarget *) gpu_targets; /* of --offload-arch, each once */
    bool names_vulkan;                    /* likewise */
    uint32_t source_count, link_input_count;
    HdCompileOptions options;
    bool run, time_report, verbose;
    bool no_openmp;
    const char *openmp_date; /* for _OPENMP */
    bool static_runtime;     /* -static-libheddle */
    HdBackendChoice cpu_backend;
    bool has_level, has_debug_choice; /* whether any -O or -g was given */
    bool used_response_file;
    HdWords run_args;
    const char *host_compiler; /* of -ccbin, or NULL */
    HdWords cuda_macros;       /* -D flags for CUDA sources alone */
    bool has_cuda, links_device_only;
} HdCommand;

/* Whether it writes one file of code for all its inputs together. */
static inline bool command_emits_program(const HdCommand *command)
{
    return command->mode == MODE_EMIT && command->emit >= EMIT_CPU;
}

/* For --emit=ptx. */
static inline const HdPtxTarget *command_ptx_target(const HdCommand *command)
{
    return command->gpu_targets.count ? command->gpu_targets.items[0]
                                      : ptx_target_named(PTX_DEFAULT_TARGET);
}

/* Errors, and the choice of warnings and remarks, go to `diags`. */
void command_parse(HdCommand *command, HdArena *arena, HdDiags *diags, int argc, char **argv);

/* Whether an argument matches the pattern, in which a final `*` stands for anything. */
bool command_has(const HdCommand *command, const char *pattern);
bool command_has_kind(const HdCommand *command, HdArgKind kind);
/* Whether a folder that -L names has the library that -lNAME would. */
bool command_finds_library(const HdCommand *command, HdArena *arena, const char *name);
bool flag_matches(const char *flag, const char *pattern);
/* `patterns` ends in NULL. */
bool flag_matches_any(const char *flag, const char *const *patterns);

/* Whether the next argument is its value. */
bool flag_takes_value(const char *flag);

/* Replaces the OpenMP flags of other compilers by those of gcc, nvcc and heddle. */
HdWords vendors_translate(HdCommand *command, HdArena *arena, HdDiags *diags, HdWords words);

bool nvcc_takes_value(const char *flag);
/* Replaces nvcc's flags by those of gcc and heddle, and notes in the command what neither has. */
HdWords nvcc_translate(HdCommand *command, HdArena *arena, HdDiags *diags, HdWords words);
/* For a command with CUDA sources: reads the flags that gcc has too as nvcc would. */
void nvcc_adapt_args(HdCommand *command, HdArena *arena);
/* Puts the toolkit's headers behind heddle's. Its runtime is linked only if -L names its folder and
 * an object that was built with those headers needs it. */
void nvcc_demote_toolkit(HdCommand *command, HdArena *arena);

/* Appends the arguments whose kind is among `kinds`, in order. */
void command_select(const HdCommand *command, unsigned kinds, HdArena *arena, HdWords *words);

/* Replaces each @FILE by the words in that file, as gcc does. Returns whether there was any. */
bool response_expand(HdArena *arena, HdDiags *diags, HdWords *words, const char *word);
void response_split(HdArena *arena, HdWords *words, const char *text);
/* The contents of a response file that holds these words. */
HdBytes response_join(HdArena *arena, const char *const *words, uint32_t count);
