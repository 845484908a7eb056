/* The order of a collapsed nest's dimensions. */
#pragma once

#include "target/common/uses.h"

/* Returns whether it changed any. */
bool interchange_nests(HdFunc *kernel, const HdUses *uses);
