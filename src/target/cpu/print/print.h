/* Planned and vectorised IR as GNU C. */
#pragma once

#include "target/cpu/program.h"

void print_program(HdText *out, const HdCpuProgram *planned, const HdCpuOptions *options);
