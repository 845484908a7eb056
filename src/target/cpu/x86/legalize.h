/* What the native back end does to the IR before it selects instructions. */
#pragma once

#include "opt/passes.h"

/* A new function, an HdCpuBody, that takes a kernel's arguments from their slots and calls it. */
HdFunc *x86_add_entry(HdFunc *kernel);
/* ALLOCA_DYNAMIC becomes calls of the runtime. */
HdPass x86_lower_dynamic_allocas;
/* Leaves only ops that have an instruction, or a short sequence in selection. */
HdPass x86_legalize;
/* The work on loops that the C printer leaves to the C compiler. */
void x86_tune_loops(HdFunc *fn, const HdOptOptions *options);
