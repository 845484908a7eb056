/* Instruction selection: legal IR as machine code with virtual registers. */
#pragma once

#include "target/cpu/x86/image.h"

/* The code is in the function's scratch arena. */
HdX86Code x86_select(HdX86Image *image, HdFunc *fn);
