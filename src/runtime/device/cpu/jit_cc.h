/* Code for the CPU device at run time: the system's C compiler makes a shared object of it. */
#pragma once

#include "runtime/jit.h"

HdCompileStatus cpu_generate_with_cc(HdCompiler *compiler, HdImage *image);
void cpu_discard_from_cc(HdImage *image);
