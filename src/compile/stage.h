/* One call into the pipeline: its scratch memory, its clock and its count of errors. */
#pragma once

#include "compile/compile.h"

#include <time.h>

typedef struct {
    HdCompiler *compiler;
    HdArena *arena; /* freed when the stage ends */
    HdDiags *diags;
    const HdCompileOptions *options;
    uint32_t errors_before;
    struct timespec phase_start;
    HdBytes output;
} HdStage;

typedef HdCompileStatus HdStageBody(HdStage *stage, const void *input);

/* On success the stage's output is copied into the compiler's arena; otherwise it is empty. */
HdCompileStatus compile_run_stage(HdCompiler *compiler, HdStageBody *body, const void *input,
                                  HdBytes *output);

/* A copy that outlives the stage, followed by a NUL. */
HdBytes compile_keep(HdStage *stage, HdBytes bytes);

/* Links modules with the device library, and keeps what kernels and mapped variables reach. */
HdCompileStatus compile_link_program(HdStage *stage, HdBytes modules, HdModule **program);

/* Consumes a module that has only been lowered, and makes the stage's output of it: see
 * HdPtxOptions.is_standalone. */
HdCompileStatus compile_standalone_ptx(HdStage *stage, HdModule *module, const HdPtxTarget *target);

/* Charges the time since the previous phase ended. False if the stage has had an error. */
bool compile_end_phase(HdStage *stage, HdPhase phase);
