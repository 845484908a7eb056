/* Compiles an image for a GPU. */
#pragma once

#include "runtime/device/vulkan/program.h"
#include "runtime/jit.h"

/* Sets `is_compiled` and what goes with that. */
void vulkan_compile(HdVulkanProgram *program, const HdImage *image);
/* The same, with the caller's compiler, which is told of errors. */
HdCompileStatus vulkan_compile_with(HdVulkanProgram *program, const HdImage *image,
                                    HdCompiler *compiler);
/* For HEDDLE_VULKAN_SAVE_SPIRV. */
void vulkan_save_modules(const HdVulkanProgram *program);
