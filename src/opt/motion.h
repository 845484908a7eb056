/* Global code motion, by dominance and loop depth. */
#pragma once

#include "opt/passes.h"

/* An expression that two arms compute, or an arm and later code, is computed once before both. */
HdPass opt_hoist_common;
/* An expression that only one arm needs is computed there. It never enters a loop. */
HdPass opt_sink;
/* Both arms' loads or stores become one, at an address that is chosen; and a load that cannot fault
 * leaves its arm. */
HdPass opt_merge_arms;
/* An address is computed from an earlier one, where that is cheaper. */
HdPass opt_chain_addresses;
/* Likewise it is carried round its loop, for so many in each at most. */
bool opt_carry_addresses(HdFunc *fn, uint32_t most);
