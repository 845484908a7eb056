/* A vector of booleans has all bits of a lane set or clear, in lanes of 4 or 8 bytes. */
#pragma once

#include "ir/ir.h"

/* The size of their lanes, by value: a side table in the scratch arena. */
uint8_t *cpu_choose_mask_sizes(HdFunc *fn);
