/* The front end: preprocessed text to a checked syntax tree. */
#pragma once

#include "front/ast.h"

typedef enum { DIALECT_OPENMP_C, DIALECT_CUDA, DIALECT_OPENCL } HdDialect;

/* What the host compiler's flags change about the language. */
typedef struct {
    HdDialect dialect;
    int standard;   /* the year: 1989, 1999, 2011, 2017 or 2023 */
    bool is_strict; /* -std=c17 rather than gnu17: `asm` and `typeof` are plain names */
    bool gnu89_inline, unsigned_char, short_enums;
    bool shares_memory;        /* as if every file said `requires unified_shared_memory` */
    bool has_single_constants; /* one without a suffix is a float */
    /* CUDA source that no host compiler checks; and in that, what names no side is the device's. */
    bool is_device_only, defaults_to_device;
    int arch; /* the one that C is parsed for; see HdArchView */
} HdFrontOptions;

/* See HdUnit's `id`. */
const char *front_unit_id(HdArena *arena, const char *path, HdBytes text);

/* `text` ends in a NUL and outlives the unit. The result is only usable if no error was added. */
HdUnit *front_parse(HdArena *arena, HdDiags *diags, const HdFrontOptions *options, const char *path,
                    HdBytes text);
