/* The pipeline as library calls: a unit to host code that carries IR, and the IR of a whole
 * program to code for a device.
 *
 * Each call works in an arena of its own, which it frees, and survives running out of memory in
 * that one and in the compiler's. */
#pragma once

#include "front/front.h"
#include "lower/lower.h"
#include "target/cpu/cpu.h"
#include "target/ptx/targets.h"
#include "target/spirv/program.h"

typedef enum {
    COMPILE_OK,
    COMPILE_FAILED, /* the log says why */
    /* Likewise, but all that is wrong is that kernels reach symbols which no module defines. */
    COMPILE_UNDEFINED_SYMBOLS,
    COMPILE_OUT_OF_MEMORY, /* the log says nothing of it */
} HdCompileStatus;

typedef struct {
    HdFrontOptions front;
    HdLowerOptions lower;
    int level;                 /* as in -O0 to -O3 */
    bool verify;               /* check the IR after every step */
    uint32_t skipped_passes;   /* as in HdOptOptions */
    uint32_t forced_lanes;     /* instead of the cost model's choice, unless 0 */
    bool line_markers;         /* for -g */
    bool copies_as_written;    /* -fno-transfer-opt */
    bool defers_refusals;      /* a kernel that a GPU cannot run is no error until it is launched */
    uint32_t last_ptx_version; /* that may be used, or 0 for any */
    bool relocatable_device_code; /* -rdc */
    VEC(int) named_archs;         /* those that the command asks for, as in arch_range.h */
} HdCompileOptions;

typedef enum {
    PHASE_PREPROCESS, /* by our own preprocessor */
    PHASE_PARSE,
    PHASE_INSTANTIATE,
    PHASE_LOWER,
    PHASE_OPTIMISE,
    PHASE_ENCODE,
    PHASE_PLAN_TRANSFERS,
    PHASE_REWRITE_HOST,
    PHASE_LINK_DEVICE,
    PHASE_SUMMARISE,
    PHASE_GENERATE_CPU,
    PHASE_GENERATE_PTX,
    PHASE_GENERATE_SPIRV,
    PHASE_COUNT
} HdPhase;

typedef struct {
    double seconds;
    uint32_t runs;
} HdPhaseTime;

const char *compile_phase_name(HdPhase phase);

/* Set the first three members and zero the rest. One thread uses it at a time. */
typedef struct {
    HdArena *arena; /* holds every output; the log must be in it too */
    HdDiags *diags;
    HdCompileOptions options;
    HdPhaseTime phases[PHASE_COUNT]; /* summed over all calls, for -ftime-report */
    bool suits_c_compiler;           /* what cpu_generate said in the latest compile_cpu */
} HdCompiler;

/* ---- Units ---- */

/* Whether the text has a target, `declare target`, `requires`, `metadirective` or `begin declare
 * variant` directive. */
bool compile_has_offload_directive(HdBytes text);
/* Whether it has one of those, or C that depends on the architecture. If not, the host compiler can
 * take the file as it is. */
bool compile_has_offload(HdBytes preprocessed);

typedef enum {
    UNIT_CHECK,     /* diagnostics alone */
    UNIT_IR_TEXT,   /* --emit=ir */
    UNIT_IR_BINARY, /* one encoded module */
    UNIT_HOST,      /* preprocessed C for the host compiler, with that module inside */
} HdUnitOutput;

/* `preprocessed` ends in a NUL that its size does not count. Every output is followed by one. */
HdCompileStatus compile_unit(HdCompiler *compiler, const char *path, HdBytes preprocessed,
                             HdUnitOutput kind, HdBytes *output);

/* One of the files that are compiled together. Set the first two members and zero the rest. */
typedef struct {
    const char *path;
    HdBytes preprocessed;
    HdBytes host;   /* as UNIT_HOST; empty if it has errors, or if the original text will do */
    HdBytes module; /* the one inside that, if the file has offload constructs */
} HdUnitFile;

/* The files must be linked together, since the transfer optimiser relies on what it sees in each.
 * With `is_whole_program` they are linked into an executable with only the system's libraries. */
HdCompileStatus compile_together(HdCompiler *compiler, HdUnitFile *files, uint32_t count,
                                 bool is_whole_program);

/* ---- Programs: `modules` is a concatenation of encoded ones, as in the section heddle_ir ---- */

/* Links the modules with the device library and generates one variant's C, to be compiled with
 * cpu_compiler_flags. Each variant repeats the same remarks. */
HdCompileStatus compile_cpu(HdCompiler *compiler, HdBytes modules, HdCpuVariant variant,
                            HdBytes *output);
/* Likewise, machine code for AVX2 in the form of target/cpu/x86/native.h. */
HdCompileStatus compile_native(HdCompiler *compiler, HdBytes modules, HdBytes *output);

/* Links the modules with the device library and generates a PTX module. */
HdCompileStatus compile_ptx(HdCompiler *compiler, HdBytes modules, const HdPtxTarget *target,
                            HdBytes *output);

typedef struct HdGpuReport HdGpuReport;
/* Reports on the kernels of that module, in the compiler's arena, and logs nothing. Of `report`,
 * only `block` may be set. */
HdCompileStatus compile_report(HdCompiler *compiler, HdBytes modules, const HdPtxTarget *target,
                               HdGpuReport *report);

/* As compile_ptx, for a Vulkan device. */
HdCompileStatus compile_spirv(HdCompiler *compiler, HdBytes modules, const HdSpirvTarget *target,
                              HdSpirvOutput kind, HdBytes *output);

/* Links likewise, and says what each kernel reads and writes. */
HdCompileStatus compile_effects(HdCompiler *compiler, HdBytes modules, HdBytes *output);

/* What compile_cpu gives the back end. */
HdCpuOptions compile_cpu_options(const HdCompileOptions *options, HdCpuVariant variant);

/* Chooses among the modules of archive members as a linker would: those that define a symbol which
 * the kernels reach and `modules` lacks, and so on. `chosen` is their concatenation. */
HdCompileStatus compile_choose_members(HdCompiler *compiler, HdBytes modules, HdBytes members,
                                       HdBytes *chosen);

/* A zeroed one describes an image without device code. */
typedef struct {
    bool has_variant[CPU_VARIANT_COUNT];
    HdBytes target_code;   /* as compile_put_target writes it */
    HdBytes modules;       /* all of them */
    HdBytes extra_modules; /* to carry besides those of the linked objects */
} HdImageOptions;

/* The C file that defines the image of <heddle/abi.h>, which it includes. */
HdCompileStatus compile_image(HdCompiler *compiler, const HdImageOptions *image, HdBytes *output);
