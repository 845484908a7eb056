/* The CPU back end: portable IR to C for the system compiler, or to machine code. */
#pragma once

#include "opt/opt.h"

/* A program carries one complete version of its device code for each. */
typedef enum { CPU_BASELINE, CPU_AVX2, CPU_VARIANT_COUNT } HdCpuVariant;

typedef struct {
    HdCpuVariant variant;
    HdOptOptions opt;
    bool is_native;        /* for CPU_AVX2: the output is that of x86/native.h, and not C */
    bool line_markers;     /* for -g */
    bool is_named;         /* by --offload-arch, so a kernel that cannot run is an error now */
    uint32_t forced_lanes; /* 1, 8, 16 or 32 overrides the cost model, for tests and tuning */
} HdCpuOptions;

/* The value of HEDDLE_CPU_LANES, which may be NULL, as `forced_lanes`. */
uint32_t cpu_read_lanes(const char *text, HdDiags *diags);

/* The name of the hidden HdCpuCode object that a variant's C defines. */
const char *cpu_code_symbol(HdCpuVariant variant);

/* The flags that its C must be compiled with, besides -c and -fPIC; NULL-terminated. */
const char *const *cpu_compiler_flags(HdArena *arena, const HdCpuOptions *options, bool is_gcc);

/* Consumes a linked whole program without undefined symbols, which need not be optimised yet.
 * The C includes <heddle/cpu_abi.h> and other headers of that folder. Returns whether it leaves
 * scalar code that the C compiler may well improve. */
bool cpu_generate(HdText *out, HdModule *program, HdDiags *diags, const HdCpuOptions *options);
