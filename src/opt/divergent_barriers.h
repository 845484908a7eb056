/* The warning about a barrier that only some of a block's threads reach. */
#pragma once

#include "ir/ir.h"

/* For optimised grid kernels, with what has been inlined into them. */
void opt_warn_of_divergent_barriers(HdModule *module, HdDiags *diags);
