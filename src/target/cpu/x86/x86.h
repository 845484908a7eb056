/* The native back end: planned and vectorised IR as x86-64 code for AVX2 and FMA. */
#pragma once

#include "target/cpu/program.h"

/* See native.h for the output. */
void x86_generate(HdText *out, const HdCpuProgram *program, HdDiags *diags,
                  const HdOptOptions *options);
