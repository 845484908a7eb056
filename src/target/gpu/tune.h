/* The passes that work within a budget of registers. */
#pragma once

#include "opt/edit.h"
#include "target/gpu/pressure.h"

typedef bool HdBudgetedPass(HdFunc *fn, uint32_t budget);

HdBudgetedPass gpu_unroll_loading_loops, gpu_issue_loads_early, gpu_rematerialize;
