/* Value numbering: a hash table of pure instructions, by what they compute. */
#pragma once

#include "ir/ir.h"

typedef struct {
    HdInst *inst;  /* NULL once forgotten */
    uint32_t hash; /* 0 in a free entry */
} HdTwin;

typedef struct {
    HdArena *arena;
    HdTwin *entries;
    uint32_t count, capacity;
} HdTwins;

/* Empty, and in the function's scratch arena. */
HdTwins twins_new(const HdFunc *fn);
/* Where the table keeps an instruction that computes the same, flags aside. NULL at first. */
HdInst **twins_find(HdTwins *twins, const HdInst *inst);
void twins_forget(HdTwins *twins, const HdInst *inst);
