/* One instruction with real registers, as bytes. */
#pragma once

#include "target/cpu/x86/code.h"

enum { X86_MAX_LENGTH = 15 };

typedef struct {
    uint8_t bytes[X86_MAX_LENGTH];
    uint8_t length;
    uint8_t symbol_at; /* where the 4 bytes of a symbol's distance go; they hold its offset */
} HdX86Encoding;

HdX86Encoding x86_encode(const HdX86Inst *inst);
