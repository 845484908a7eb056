/* The flags that mean the same to every interface that compiles at run time. Each function applies
 * one, and returns false if it is not of its kind. */
#pragma once

#include "compile/compile.h"
#include "front/preprocess/preprocess.h"

/* -Rpass= and -Rpass-missed=. */
bool compile_remark_flag(HdDiags *diags, const char *flag);
/* -g, and those about warnings. */
bool compile_common_flag(HdCompiler *compiler, const char *flag);
/* -D, -U and -I. `value` is the separate argument, or NULL. */
bool compile_preprocessor_flag(HdArena *arena, HdPreprocessOptions *options, const char *flag,
                               const char *value);
/* Whether it is one of those without its argument, which is then the next word. */
bool compile_flag_needs_value(const char *flag);
