/* OpenCL C to a module of portable IR, which compile_cpu and compile_ptx take like any other.
 *
 * Each kernel is a grid kernel whose blocks are work-groups. Its `source_name` and `mangled_name`
 * are its name in the source. Its arguments are the source's, and then an HdOpenclRange. One that
 * points to local memory is passed as a 32-bit offset into the block's dynamic shared memory. */
#pragma once

#include "compile/compile.h"
#include "front/preprocess/preprocess.h"

typedef struct {
    HdPreprocessOptions preprocess; /* without `predefined` */
    int version;                    /* 100, 110 or 120, from -cl-std */
    bool has_single_constants;      /* -cl-single-precision-constant */
    bool has_relaxed_math;          /* -cl-fast-relaxed-math */
    /* Hides the macros of extensions that the device lacks. It may be NULL. */
    bool (*lacks_extension)(void *device, const char *name);
    void *device;
} HdOpenclOptions;

/* Applies one flag, with its separate argument or NULL. False if OpenCL has no such option. */
bool compile_opencl_option(HdCompiler *compiler, HdOpenclOptions *options, const char *flag,
                           const char *value);

/* `kind` is not UNIT_HOST. */
HdCompileStatus compile_opencl(HdCompiler *compiler, const HdOpenclOptions *options,
                               HdNamedText source, HdUnitOutput kind, HdBytes *output);
