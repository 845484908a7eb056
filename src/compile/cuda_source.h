/* CUDA source without host code, compiled in memory for one architecture. It starts no process, and
 * reads no file unless the source includes one. */
#pragma once

#include "compile/compile.h"
#include "front/preprocess/preprocess.h"

/* Set all but `lowered_names`. */
typedef struct {
    HdNamedText source;
    HdPreprocessOptions preprocess; /* only its macros, headers and where to find files */
    int standard;                   /* the value of __cplusplus, or 0 for C++17's */
    bool has_fast_math;
    /* Constant expressions for the addresses of kernels and variables, such as "&scale<float>".
     * Each instantiates what it names. */
    VEC(const char *) name_expressions;
    const char **lowered_names; /* receives their mangled names, in the compiler's arena */
    /* Unless NULL, receives the encoded module that PTX is made from, for its metadata. */
    HdBytes *lowered_module;
} HdCudaText;

/* The value of __cplusplus for a name such as "c++17", or 0. */
int compile_cuda_standard(const char *name);

/* An encoded module like compile_opencl's, but right only for that architecture. */
HdCompileStatus compile_cuda_text(HdCompiler *compiler, HdCudaText *text, int arch,
                                  HdBytes *output);

/* A module for NVIDIA's driver alone, with nvcc's names: see HdPtxOptions.is_standalone. */
HdCompileStatus compile_cuda_text_to_ptx(HdCompiler *compiler, HdCudaText *text,
                                         const HdPtxTarget *target, HdBytes *output);
