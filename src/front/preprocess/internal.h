/* What the preprocessor's files share. */
#pragma once

#include "front/preprocess/preprocess.h"

#include <string.h>

typedef enum {
    PP_END, /* of a file, of a directive's line, or of the tokens being expanded on their own */
    PP_NAME,
    PP_NUMBER,
    PP_STRING,
    PP_CHARACTER,
    PP_PUNCTUATOR,
    PP_HASH,
    PP_PASTE,
    PP_OTHER,
    PP_PRAGMA,      /* a whole #pragma on its way to the output; the text follows that word */
    PP_PLACEMARKER, /* stands for no tokens, and hands its space on to the next one */
    PP_PARAMETER,   /* in a macro's body */
    PP_VA_OPT,      /* in a macro's body, before the tokens that it encloses */
} PpKind;

typedef enum {
    BUILTIN_NONE,
    BUILTIN_LINE,
    BUILTIN_FILE,
    BUILTIN_FILE_NAME,
    BUILTIN_BASE_FILE,
    BUILTIN_INCLUDE_LEVEL,
    BUILTIN_COUNTER,
    BUILTIN_DATE,
    BUILTIN_TIME,
    /* These count as defined, but are operators. */
    BUILTIN_PRAGMA,
    BUILTIN_HAS_INCLUDE,
    BUILTIN_HAS_INCLUDE_NEXT,
} PpBuiltin;

typedef struct PpMacro PpMacro;

typedef struct PpSavedMacro {
    PpMacro *macro;
    struct PpSavedMacro *next;
} PpSavedMacro;

typedef struct {
    const char *text;
    PpMacro *macro;      /* read it with pp_macro */
    PpSavedMacro *saved; /* by #pragma push_macro */
    uint32_t parameter;  /* counted from 1, while a definition is being read */
    bool is_settled;     /* whether it is too late for a predefined macro */
    bool is_written;
} PpName;

typedef struct {
    const char *text;
    union {
        PpName *name;
        uint32_t parameter; /* PP_PARAMETER's index */
        uint32_t enclosed;  /* how many tokens PP_VA_OPT has */
    };
    uint32_t length, line, column;
    uint8_t kind;
    bool has_space : 1, starts_line : 1;
    bool is_painted : 1;              /* met inside its own expansion, and so never expanded */
    bool stringifies : 1, pastes : 1; /* in a body: follows #, comes before ## */
} PpToken;

typedef VEC(PpToken) PpTokens;

typedef struct {
    const PpToken *at, *end;
} PpRange;

struct PpMacro {
    PpTokens body;
    VEC(PpName *) parameters;
    HdLoc loc;
    PpBuiltin builtin;
    bool is_function, is_variadic, is_active;
};

/* A file's text after splicing. Every line ends in '\n', the last one too. */
typedef struct {
    HdBytes text;
    VEC(uint32_t) splices; /* the offsets at which a line end was removed */
    bool is_once;
} PpSource;

typedef struct {
    const char *file; /* as #line has it */
    const PpSource *source;
    const char *at, *end, *line_start;
    uint32_t line, next_splice;
    bool starts_line;
    bool is_one_line; /* a line's end gives PP_END, and is not passed */
} PpScanner;

typedef struct {
    PpScanner scanner;
    PpSource *source;
    const char *path;
    uint32_t next_folder;      /* where #include_next starts */
    uint32_t outer_conditions; /* how many were open at its start */
} PpFile;

typedef struct {
    HdLoc loc;
    bool was_taken, has_else;
} PpCondition;

/* Tokens that are read before the file's. Without a macro, their end gives PP_END. */
typedef struct {
    PpRange rest;
    PpMacro *macro;
    PpTokens *buffer;
} PpContext;

typedef struct {
    uint32_t begin, end;
    uint32_t expanded_begin, expanded_end;
    bool is_expanded;
} PpArgument;

typedef struct {
    HdText text;
    const char *file;
    uint32_t line;
    PpToken last; /* PP_END at the start of a line */
} PpOutput;

typedef struct {
    HdArena *arena; /* freed at the end */
    HdDiags *diags;
    const HdPreprocessOptions *options;
    HdMap names, sources;
    HdMap system_headers; /* HdNamedTexts, by their paths */

    VEC(PpFile) files;
    VEC(PpCondition) conditions;
    PpToken ahead; /* scanned in search of a '(' */
    bool has_ahead;

    VEC(PpContext) contexts;
    VEC(PpArgument) arguments;
    VEC(PpTokens *) spare_buffers;
    bool has_pending_space;
    uint32_t depth, counter;
    HdLoc origin; /* of the latest token that the file gave outside any macro's arguments */

    int64_t work_left;
    bool has_stopped;
    PpOutput output;
} Preprocessor;

static inline PpScanner *pp_scanner(Preprocessor *pp)
{
    return &VEC_LAST(&pp->files).scanner;
}

static inline bool pp_is(const PpToken *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline PpRange pp_range(const PpTokens *tokens, uint32_t begin, uint32_t end)
{
    return begin < end ? (PpRange){tokens->items + begin, tokens->items + end} : (PpRange){0};
}

/* preprocess.c */
HdLoc pp_loc(Preprocessor *pp, const PpToken *token);
void pp_error(Preprocessor *pp, const PpToken *token, const char *format, ...) DIAG_FORMAT(3);
/* An error after which every read gives PP_END. */
void pp_stop(Preprocessor *pp, HdLoc loc, const char *message);
void pp_give_up(Preprocessor *pp, HdLoc loc, const char *what, int limit);
/* Counts work, in tokens, against the limit. False once preprocessing has stopped. */
bool pp_spend(Preprocessor *pp, size_t work);

/* scanner.c */
PpSource *pp_splice(Preprocessor *pp, HdBytes text);
PpScanner pp_scan_source(const PpSource *source, const char *file);
/* For text that the preprocessor made itself, or was given as an option. */
PpScanner pp_scan_line(Preprocessor *pp, HdBytes text, HdLoc loc);
PpToken pp_scan(Preprocessor *pp, PpScanner *scanner);
/* Reads <name> as one PP_STRING, if that comes next. */
bool pp_scan_header_name(Preprocessor *pp, PpScanner *scanner, PpToken *token);
void pp_skip_line(Preprocessor *pp, PpScanner *scanner);
PpName *pp_intern(Preprocessor *pp, const char *text, size_t length);

/* macro.c */
PpMacro *pp_macro(Preprocessor *pp, PpName *name);
void pp_define(Preprocessor *pp, PpScanner *scanner);
void pp_undefine(Preprocessor *pp, PpScanner *scanner);
void pp_apply_flag(Preprocessor *pp, HdMacroFlag flag);
void pp_define_builtins(Preprocessor *pp);
PpToken pp_expand_builtin(Preprocessor *pp, PpBuiltin builtin, PpToken name);

/* expand.c */
PpToken pp_read(Preprocessor *pp); /* the next token as it is */
PpToken pp_next(Preprocessor *pp); /* the next token after expansion */
/* Until pp_end_line, tokens come from the rest of the scanner's line. */
void pp_begin_line(Preprocessor *pp, PpScanner *scanner);
void pp_end_line(Preprocessor *pp);

/* directive.c */
PpToken pp_read_file(Preprocessor *pp); /* obeys any directives before the token */
void pp_leave_file(Preprocessor *pp);
/* The rest of the line as a pragma: PP_PRAGMA, or PP_END if it was the preprocessor's own. */
PpToken pp_pragma(Preprocessor *pp, PpScanner *scanner, PpToken start);
PpToken pp_pragma_operator(Preprocessor *pp, PpToken start);

/* include.c */
void pp_enter_source(Preprocessor *pp, HdNamedText source);
void pp_include(Preprocessor *pp, const PpToken *directive, bool is_next);
/* Reads the operand of __has_include, after its '('. */
bool pp_has_include(Preprocessor *pp, bool is_next);

/* condition.c: the value of the rest of the line */
bool pp_evaluate(Preprocessor *pp);

/* output.c */
void pp_write(Preprocessor *pp, const PpToken *token, HdLoc loc);
void pp_write_marker(Preprocessor *pp, const char *file, uint32_t line);
/* Appends the token to a line's text, apart from `previous` where it must be or was. */
void pp_spell(HdText *text, const PpToken *previous, const PpToken *token);
