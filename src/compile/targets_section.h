/* The section heddle_targets of a linked program lists what was generated ahead of time: for each
 * target its name and then its code, each ended by a NUL. For binary code the second string is `#`
 * and the size in decimal, and the bytes follow it. */
#pragma once

#include "support/text.h"

#include <stdbool.h>

#define TARGETS_SECTION "heddle_targets"
#define VULKAN_TARGET "vulkan"
#define NATIVE_TARGET "cpu-avx2"

typedef struct {
    const char *name; /* "sm_80", VULKAN_TARGET, or "cpu-" and a variant */
    /* PTX, which a NUL follows; a SPIRV_PROGRAM; what compile_native gives; or empty for the CPU's
     * code that is linked in. */
    HdBytes code;
} HdTargetCode;

void compile_put_target(HdText *section, const char *name, const char *code);
void compile_put_binary_target(HdText *section, const char *name, HdBytes code);
/* Takes the first one off. False at the end, or if it is damaged. */
bool compile_take_target(HdBytes *section, HdTargetCode *target);
