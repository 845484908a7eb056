/* The front end for CUDA. A file is scanned once, for where its declarations are and what they
 * name. Only those that device code needs are then parsed, into the same tree as C's.
 *
 * Declarations in `extern "__heddle_device" { ... }` are for device code alone: the host compiler
 * is not shown them, and they stand in for the system's namespace std. */
#pragma once

#include "front/lexer.h"
#include "support/arch_range.h"

typedef struct HdCudaSource HdCudaSource;

/* `text` is preprocessed, ends in a NUL and outlives the result, which is only usable if no error
 * was added. */
HdCudaSource *cuda_scan(HdArena *arena, HdDiags *diags, const HdFrontOptions *options,
                        const char *path, HdBytes text);
HdTokenList cuda_tokens(const HdCudaSource *source);

/* A kernel that the host compiler has instantiated. */
typedef struct {
    const char *mangled_name;
    const char *spelling; /* that, demangled without its parameters: "ns::zip<4, float>" */
    HdLoc loc;            /* the file and line of `__global__` in its definition */
    uint32_t place_in_line;
} HdKernelRequest;

/* How many `__global__` come before this one on its line, where macros may have put several. */
uint32_t cuda_place_in_line(const HdCudaSource *source, const HdToken *global);

typedef struct {
    int arch;            /* 0 gives only the kernels' declarations, as the host sees them */
    const char *unit_id; /* the same for all architectures */
    /* Kernels that are no templates, and explicit instantiations, are made even if not requested.
     */
    const HdKernelRequest *requests;
    uint32_t request_count;
    bool exports_functions; /* -rdc: other files may call `__device__` functions */
    /* The text ends in this many `__asm__(EXPRESSION);`, in the file CUDA_NAME_EXPRESSIONS. Each is
     * the address of a kernel or variable, whose mangled name the array receives. */
    uint32_t name_count;
    const char **lowered_names;
} HdCudaOptions;

#define CUDA_NAME_EXPRESSIONS "<name expressions>"

/* The device code for one architecture. Its `decls` are what must be lowered: the kernels, the
 * variables that the host can name, and exported functions. `range` receives the architectures for
 * which the result is the same.
 *
 * Where a call has no overload for this architecture, or a static_assert fails that depends on it,
 * the tree calls `void __builtin_heddle_unsupported(const char *message)`. */
HdUnit *cuda_instantiate(HdCudaSource *source, HdDiags *diags, const HdCudaOptions *options,
                         HdArchRange *range);
