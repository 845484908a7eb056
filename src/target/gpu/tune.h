/* The passes of gpu_tune that are a GPU's own. */
#pragma once

#include "opt/edit.h"
#include "target/gpu/pressure.h"

typedef bool HdBudgetedPass(HdFunc *fn, uint32_t budget);

HdPass gpu_mark_short_nests;
HdBudgetedPass gpu_unroll_loading_loops, gpu_issue_loads_early, gpu_rematerialize;
