/* Checks that a pass leaves each convergent op under the divergent branches that it was under. */
#pragma once

#include "ir/ir.h"

typedef struct HdControlMap HdControlMap;

/* Before the pass: sets each instruction's `origin`. NULL if there is no convergent op. The map is
 * in the scratch arena. */
HdControlMap *convergence_record(HdFunc *fn);
/* After it: what is wrong, or NULL. */
const char *convergence_check(HdFunc *fn, const HdControlMap *before);
