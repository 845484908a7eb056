/* Using the compiler inside someone else's program. */
#pragma once

#include "compile/compile.h"

typedef HdCompileStatus HdCompileStep(HdCompiler *compiler, void *context);

/* The step has the locale, the floating-point environment and the room on its stack of a fresh
 * process, and may run out of memory in the compiler's arena. */
HdCompileStatus compile_run_hosted(HdCompiler *compiler, HdCompileStep *step, void *context);
