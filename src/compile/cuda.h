/* The pipeline for a CUDA file. The host compiler runs between its steps:
 *
 *     compile_cuda_host           C++, to be compiled to assembly
 *     compile_cuda_plan_passes    values of __CUDA_ARCH__ to preprocess the file with again
 *     compile_cuda_read_assembly  the stubs, whose symbols are to be demangled
 *     compile_cuda_device         the module; without kernel templates it need not wait for stubs
 *     compile_cuda_finish         the assembly, with the module and the tables that register it
 */
#pragma once

#include "compile/compile.h"
#include "front/cuda/cuda.h"
#include "host/cuda/cuda.h"

/* The file as the architectures see it whose __CUDA_ARCH__ passes the same tests. */
typedef struct {
    int cuda_arch;
    VEC(int) archs; /* as __builtin_current_arch() numbers them */
    HdBytes text;   /* set it; or if the preprocessor failed, `failure` */
    const char *failure;
} HdArchPass;

/* Set the first four members and zero the rest. All of it is in the compiler's arena. */
typedef struct {
    const char *path;
    HdBytes preprocessed;
    bool host_is_gcc;
    int only_arch; /* the one that the module is needed for, or 0 for all */
    HdCudaSource *source;
    HdCudaHost host;
    VEC(HdArchPass) passes;
    HdCudaAssembly assembly;
    const char **stub_spellings; /* set them: each symbol demangled, without its parameters */
    HdDeclList kernels, variables;
} HdCudaFile;

HdCompileStatus compile_cuda_host(HdCompiler *compiler, HdCudaFile *file);
/* Plans none unless the program's own files, or `more_text`, mention __CUDA_ARCH__. */
HdCompileStatus compile_cuda_plan_passes(HdCompiler *compiler, HdCudaFile *file, HdBytes more_text);
HdCompileStatus compile_cuda_read_assembly(HdCompiler *compiler, HdCudaFile *file, HdBytes text);
/* `kind` is UNIT_IR_TEXT or UNIT_IR_BINARY. */
HdCompileStatus compile_cuda_device(HdCompiler *compiler, HdCudaFile *file, HdUnitOutput kind,
                                    HdBytes *output);
/* Completes `assembly.text`. */
HdCompileStatus compile_cuda_finish(HdCompiler *compiler, HdCudaFile *file, HdBytes module);

/* The lowest architecture above this one that the file is compiled for, or 0. They are cpu, vulkan
 * and those that have PTX. */
int compile_next_arch(const HdCudaFile *file, int arch);
/* The value of __CUDA_ARCH__ there. */
int compile_cuda_arch_macro(int arch);
