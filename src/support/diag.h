/* Source locations, and the log of errors, warnings and remarks about them. */
#pragma once

#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

#include <stdbool.h>
#include <stdint.h>

/* A place in the user's source. `file` is NULL where there is none; lines and columns (in bytes)
 * count from 1, and column 0 means the whole line. */
typedef struct {
    const char *file;
    uint32_t line, column;
} HdLoc;

/* The argument of -Rpass= and -Rpass-missed=. */
typedef enum { REMARK_VECTORIZE, REMARK_TRANSFER, REMARK_OCCUPANCY, REMARK_COUNT } HdRemark;

typedef enum { DIAG_ERROR, DIAG_WARNING, DIAG_NOTE, DIAG_REMARK } HdMessageKind;

typedef struct {
    HdMessageKind kind;
    HdLoc loc;
    const char *text;
} HdMessage;

enum { DIAG_MAX_ERRORS = 20 };

/* Initialise it as `{.log = {.arena = arena}}`. */
typedef struct {
    HdText log;      /* rendered as gcc does, with the source line and a caret */
    uint32_t errors; /* those past DIAG_MAX_ERRORS are counted but not logged */
    bool no_warnings, warnings_are_errors;
    bool allows_divergent_barriers; /* -Wno-divergent-barrier */
    bool remark_passed[REMARK_COUNT], remark_missed[REMARK_COUNT];
    bool muted;    /* the latest message was dropped, and so are its notes */
    HdMap sources; /* file name to HdBytes */
    bool keeps_messages;
    VEC(HdMessage) messages; /* then those of the log, one by one and in its arena */
} HdDiags;

#define DIAG_FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

void diag_error(HdDiags *diags, HdLoc loc, const char *format, ...) DIAG_FORMAT(3);
void diag_verror(HdDiags *diags, HdLoc loc, const char *format, va_list args)
    __attribute__((format(printf, 3, 0)));
void diag_warning(HdDiags *diags, HdLoc loc, const char *format, ...) DIAG_FORMAT(3);
void diag_note(HdDiags *diags, HdLoc loc, const char *format, ...) DIAG_FORMAT(3);
void diag_remark(HdDiags *diags, HdRemark remark, bool passed, HdLoc loc, const char *format, ...)
    DIAG_FORMAT(5);

static inline bool diag_wants_remarks(const HdDiags *diags, HdRemark remark)
{
    return diags->remark_passed[remark] || diags->remark_missed[remark];
}

const char *diag_remark_name(HdRemark remark);

/* The text of a source file, read once. Empty if it is not a readable regular file. */
HdBytes diag_source(HdDiags *diags, const char *file);
#define DIAG_UTF16 "this file is in UTF-16 or UTF-32; save it as UTF-8"
/* If the file is, reports that, makes its text empty, and returns true. */
bool diag_refuse_utf16(HdDiags *diags, const char *file);
/* Makes a copy of `text` the file's text, for source that is in memory. */
void diag_set_source(HdDiags *diags, const char *file, HdBytes text);
