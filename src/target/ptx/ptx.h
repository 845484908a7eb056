/* The PTX back end: portable IR to a module for NVIDIA's driver. */
#pragma once

#include "opt/opt.h"
#include "target/ptx/targets.h"

typedef struct HdGpuReport HdGpuReport;

typedef struct {
    const HdPtxTarget *target;
    HdOptOptions opt;
    bool line_info; /* for -g */
    /* A grid kernel that the target cannot run is no error here: see HdPtxKernel.refusal. */
    bool defers_refusals;
    uint32_t last_version; /* of PTX, that may be used; at least the target's */
    /* For the driver alone, without heddle's runtime: symbols keep nvcc's names, PRINTF takes its
     * arguments as vprintf does, and what is undefined is left to the driver or a linker. */
    bool is_standalone;
    HdGpuReport *report; /* unless NULL, it gets every kernel that the target can run */
} HdPtxOptions;

/* Two of the driver's functions, as symbols. */
#define PTX_DRIVER_ASSERT "__assertfail"
#define PTX_DRIVER_PRINTF "vprintf.driver"

/* Consumes a linked whole program without undefined symbols, which need not be optimised yet. The
 * text also tells how to launch each kernel: see launch.h. `library` is the device library. */
void ptx_generate(HdText *out, HdModule *program, HdBytes library, HdDiags *diags,
                  const HdPtxOptions *options);

/* Of what ptx_generate has made. */
uint32_t ptx_version_of(const char *module);

/* What PTX calls a variable or function of that symbol. A kernel's is in its HdPtxKernel. */
const char *ptx_symbol_name(HdArena *arena, const char *symbol);
