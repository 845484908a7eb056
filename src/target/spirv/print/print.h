/* Lowered kernels as a SPIR-V module. */
#pragma once

#include "target/spirv/lower.h"

/* If `entry` is NULL, each entry point has its kernel's name. All must agree in
 * `uses_subgroups_as_warps`, since a module has one workgroup size. */
HdBytes spirv_print(HdArena *arena, const HdShader *shaders, uint32_t count, const char *entry);
