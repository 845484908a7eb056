/* The ops that only some hardware has, in terms of those that all has. */
#pragma once

#include "ir/forms.h"

static inline bool expand_knows(HdOp op)
{
    return op >= IR_MUL_HIGH && op <= IR_FAST_RSQRT;
}

/* Whether the second operand is a function that stands in for the op. */
static inline bool expand_has_fallback(HdOp op)
{
    return op >= IR_FAST_EXP2 && op <= IR_FAST_TANH;
}

/* Builds the value of `inst`. */
HdValue expand_op(HdBuilder *b, const HdInst *inst);

/* Makes a FORM_ASYNC_COPY at once. */
void expand_async_copy(HdBuilder *b, const HdInst *inst, const HdForm *form);

/* With its OUTPUTs. The first result is NULL if there is none. */
void expand_replace_form(HdInst *inst, const HdValue *results);

/* An atomic update of an i32 by compare-and-swap, with the address, width and flags of `atomic`.
 * The new value is built from `old` at `body`. Closing gives the value that was replaced. */
typedef struct {
    const HdInst *atomic;
    HdInst *loop;
    HdValue old;
    HdBuilder body;
} HdSwapLoop;

HdSwapLoop expand_open_swap_loop(HdBuilder *b, const HdInst *atomic);
HdValue expand_close_swap_loop(HdSwapLoop *swap, HdValue desired);
