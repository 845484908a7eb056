/* Value numbering, for the passes that share it with the simplifier. */
#pragma once

#include "ir/ir.h"

/* Where the table keeps a pure instruction that computes the same, flags aside. NULL at first. */
HdInst **simplify_twin_of(HdArena *arena, HdMap *table, const HdInst *inst);
