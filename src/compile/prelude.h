/* CUDA's built-in macros, declarations and headers, for source that has no host code.
 *
 * heddle's build preprocesses devlib/rtc/prelude.h, cuts it into pieces of one declaration each,
 * and indexes them by name. A compilation is given only the pieces that its source names, and those
 * that they name in turn, so its cost does not depend on how many there are. The tables hold
 * offsets rather than pointers, which would have to be relocated at start-up. */
#pragma once

#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

/* The folders of include/heddle/cuda and devlib/rtc/libc, as messages name them. */
#define PRELUDE_CUDA_FOLDER "<heddle>/cuda"
#define PRELUDE_LIBC_FOLDER "<heddle>/libc"

typedef struct {
    uint32_t first, count;
} HdPreludeRun;

typedef struct {
    uint32_t text;       /* in the strings; 0 in a free slot */
    uint32_t macro;      /* likewise, as HdMacroFlag's text; or 0 */
    HdPreludeRun pieces; /* in the links: those that declare it */
} HdPreludeName;

typedef struct {
    HdPreludeRun text;  /* in the strings; it starts with a line marker */
    HdPreludeRun needs; /* in the links: the pieces that it names */
    bool is_in_std;     /* so it is of no use to a source that does not name `std` */
} HdPreludePiece;

typedef struct {
    const HdPreludeName *names; /* a hash table with linear probing */
    uint32_t name_slots;        /* a power of two */
    const HdPreludePiece *pieces;
    uint32_t piece_count;
    const uint16_t *links;
} HdPrelude;

typedef struct {
    uint32_t path; /* in the strings */
    HdPreludeRun text;
} HdPreludeHeader;

/* ---- What the build generates ---- */

extern const char prelude_strings[];
extern const HdPrelude prelude_accurate, prelude_fast_math;
extern const HdPreludeHeader prelude_headers[]; /* ended by a zeroed one */

/* ---- prelude.c ---- */

/* Set the first two members and zero the rest. */
typedef struct {
    HdArena *arena;
    const HdPrelude *prelude;
    VEC(const HdPreludeName *) named;
    bool names_std;
} HdPreludeChoice;

/* NULL if there is none. */
const char *prelude_macro(const HdPrelude *prelude, const char *name);
/* `data` is NULL if there is none. */
HdBytes prelude_header(const char *path);

void prelude_note_name(HdPreludeChoice *choice, const char *name);
/* Appends the pieces that the names noted so far need, in their order. */
void prelude_write(HdText *out, const HdPreludeChoice *choice);
