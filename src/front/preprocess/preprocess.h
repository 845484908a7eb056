/* The preprocessor for source that has no host code, and so needs no host compiler. */
#pragma once

#include "support/diag.h"
#include "support/vec.h"

/* A file that is in memory. */
typedef struct {
    const char *name;
    HdBytes text;
} HdNamedText;

/* -D or -U. The text is "NAME", "NAME=BODY" or "NAME(A, B)=BODY". */
typedef struct {
    const char *text;
    bool undefines;
} HdMacroFlag;

typedef struct {
    VEC(HdMacroFlag) macros; /* in the command's order */
    VEC(const char *) include_folders;
    VEC(const char *) first_includes; /* as with -include */
    VEC(HdNamedText) headers;         /* found by their exact names, before any file */
    /* The dialect's own macro of that name, as HdMacroFlag's text; or NULL. It is asked once about
     * each name that the source uses, so nothing is defined at start-up. May be NULL. */
    const char *(*predefined)(const void *context, const char *name);
    /* The text of the dialect's own header at that path, in one of the include folders; `data` is
     * NULL if there is none. May be NULL. */
    HdBytes (*system_header)(const void *context, const char *path);
    const void *context;
    /* Told once of each name in the output. May be NULL. */
    void (*note_name)(void *listener, const char *name);
    /* Told of what follows the name in each #define; `data` is NULL for #undef. May be NULL. */
    void (*note_macro)(void *listener, const char *name, HdBytes definition);
    void *listener;
    bool skips_source_folder; /* when the source itself includes a name in quotes */
    bool has_trigraphs;
    bool is_cxx; /* raw strings, digit separators, suffixes on literals, and `true` in #if */
} HdPreprocessOptions;

/* Gives what `cc -E` would: text with line markers and pragmas, followed by a NUL. It is only
 * usable if no error was added. `source` and the headers are made known to `diags`, which quotes
 * them. */
HdBytes preprocess(HdArena *arena, HdDiags *diags, const HdPreprocessOptions *options,
                   HdNamedText source);
