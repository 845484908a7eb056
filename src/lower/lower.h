/* Syntax tree to IR. */
#pragma once

#include "front/ast.h"
#include "ir/ir.h"

typedef struct {
    bool contract;     /* a * b + c within one expression may be fused: not -ffp-contract=off */
    bool signed_wraps; /* -fwrapv */
    bool whole_unit;   /* every function and variable is device code, as in the device library */
    /* For NVIDIA's driver and linker: printf's arguments are packed, and not in slots of 8 bytes.
     */
    bool is_standalone;
    uint32_t max_registers; /* -maxrregcount, or 0 */
} HdLowerOptions;

/* The unit's kernels, what it declares for the device, and all that those reach in it. The result
 * is only usable if no error was added. */
HdModule *lower_unit(HdArena *arena, HdDiags *diags, const HdLowerOptions *options, HdUnit *unit);
/* Likewise for what cuda_instantiate gives. */
HdModule *lower_cuda_unit(HdArena *arena, HdDiags *diags, const HdLowerOptions *options,
                          HdUnit *unit);
/* Likewise for OpenCL C, with `whole_unit` set. */
HdModule *lower_opencl_unit(HdArena *arena, HdDiags *diags, const HdLowerOptions *options,
                            HdUnit *unit);
