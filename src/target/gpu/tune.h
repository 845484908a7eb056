/* The passes of gpu_tune that are a GPU's own. */
#pragma once

#include "opt/edit.h"
#include "target/gpu/pressure.h"

HdPass gpu_mark_short_nests;
bool gpu_unroll_loading_loops(HdFunc *fn, uint32_t budget);
/* If these change anything, the pressure has to be measured again. */
bool gpu_issue_loads_early(HdFunc *fn, const HdPressure *pressure, uint32_t budget);
bool gpu_rematerialize(HdFunc *fn, const HdPressure *pressure, uint32_t budget);
