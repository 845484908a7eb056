/* The SPIR-V back end: portable IR to compute shaders for Vulkan 1.2. */
#pragma once

#include "opt/opt.h"
#include "target/spirv/program.h"

typedef struct {
    const HdSpirvTarget *target;
    HdSpirvOutput output;
    HdOptOptions opt;
    /* A kernel that the target cannot run is no error here: see HdSpirvKernel.refusal. */
    bool defers_refusals;
} HdSpirvOptions;

/* Consumes a linked whole program without undefined symbols, which need not be optimised yet.
 * `library` is the device library. */
void spirv_generate(HdText *out, HdModule *program, HdBytes library, HdDiags *diags,
                    const HdSpirvOptions *given);
