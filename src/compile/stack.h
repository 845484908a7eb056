/* A stack that is deep enough for source at the limits of nesting, whatever thread compiles it. */
#pragma once

#include "compile/compile.h"

typedef HdCompileStatus HdStackTask(void *context);

/* Runs the task on the caller's stack if that has room, else on one that is mapped for the call.
 * No longjmp may leave the task. */
HdCompileStatus compile_on_deep_stack(HdStackTask *task, void *context);
