/* CUDA source without host code, compiled in memory for one architecture. It starts no process, and
 * reads no file unless the source includes one. */
#pragma once

#include "compile/compile.h"
#include "front/preprocess/preprocess.h"

/* Set all but the last member. */
typedef struct {
    HdNamedText source;
    HdPreprocessOptions preprocess; /* only its macros, headers and where to find files */
    int standard;                   /* the value of __cplusplus, or 0 for C++17's */
    bool has_fast_math;
    /* Constant expressions for the addresses of kernels and variables, such as "&scale<float>".
     * Each instantiates what it names. */
    VEC(const char *) name_expressions;
    const char **lowered_names; /* receives their mangled names, in the compiler's arena */
} HdCudaText;

/* A module for NVIDIA's driver alone, with nvcc's names: see HdPtxOptions.is_standalone. */
HdCompileStatus compile_cuda_text_to_ptx(HdCompiler *compiler, HdCudaText *text,
                                         const HdPtxTarget *target, HdBytes *output);
