/* The parser, as a dialect's subfolder sees it. It checks as it goes, in one pass.
 *
 * After a syntax error the parser is *stuck*: it sees only TOKEN_END and reports nothing, so every
 * rule returns at once, until one that knows where its construct ends skips there. Rules never
 * return NULL; what is wrong has TYPE_ERROR, and nothing more is said about it. */
#pragma once

#include "front/lexer.h"

typedef struct HdScope HdScope;
typedef struct HdFunctionState HdFunctionState;
typedef struct HdOmpParser HdOmpParser;

typedef struct HdParser HdParser;

/* The rules that a dialect puts in the place of C's, where it borrows others that use them. */
typedef struct {
    HdExpr *(*expression)(HdParser *), *(*assignment)(HdParser *), *(*conditional)(HdParser *);
    const HdType *(*type_name)(HdParser *);
    HdStmt *(*statement)(HdParser *); /* NULL leaves this one to C's rule */
    void (*give_up)(HdParser *, HdLoc, const char *what, int limit);
} HdGrammar;

struct HdParser {
    HdArena *arena;
    HdDiags *diags;
    const HdFrontOptions *options;
    HdUnit *unit;
    HdNames names;

    HdTokenList tokens;
    const HdToken *token;    /* the next one */
    const HdToken *stuck_at; /* where the syntax error is, or NULL */

    HdScope *scope;
    HdDecl *function;    /* whose body is being parsed, else NULL */
    HdStmt *statement;   /* the innermost one under construction, else NULL */
    bool allow_sections; /* postfix [a:b] gives EXPR_SECTION */
    HdOmpParser *openmp; /* for src/front/openmp; NULL at first */

    HdFunctionState *body;    /* of `function` */
    HdDeclList temporaries;   /* lengths of arrays and the like, until a construct declares them */
    uint32_t nesting;         /* of the rules now running */
    uint32_t tallest;         /* the greatest height of an expression in the current operand */
    const HdType *char_type;  /* plain char */
    const HdGrammar *grammar; /* NULL for C */
};

/* ---- Tokens ---- */

static inline bool parser_at(const HdParser *p, HdTokenKind kind)
{
    return p->token->kind == kind;
}

/* 0 is the next token. Past the end there is only TOKEN_END. */
const HdToken *parser_peek(const HdParser *p, uint32_t ahead);
/* Returns the token that it passed. It never passes TOKEN_END. */
const HdToken *parser_advance(HdParser *p);
bool parser_accept(HdParser *p, HdTokenKind kind);
bool parser_expect(HdParser *p, HdTokenKind kind);
/* A word is an identifier or a keyword. */
bool parser_at_word(const HdParser *p, const char *word);
bool parser_accept_word(HdParser *p, const char *word);
/* NULL after a syntax error. */
const HdToken *parser_expect_identifier(HdParser *p);
/* From the start of `first` to the end of the last token passed. */
HdSpan parser_span_from(const HdParser *p, const HdToken *first);
const char *parser_token_text(const HdParser *p, const HdToken *token);

/* Passes one token, or a whole bracketed group. It stops at TOKEN_PRAGMA_END if inside a pragma. */
void parser_skip_balanced(HdParser *p);
/* Passes the rest of a pragma's line and its TOKEN_PRAGMA_END, and gets the parser unstuck. */
void parser_skip_pragma(HdParser *p);

/* ---- Errors ---- */

/* A fault of meaning: parsing goes on. */
void parser_error(HdParser *p, HdLoc loc, const char *format, ...) DIAG_FORMAT(3);
/* "expected WHAT before 'token'", which leaves the parser stuck. */
void parser_expected(HdParser *p, const char *what);

/* ---- Names ---- */

/* The variable, function, typedef or enumerator in scope, or NULL. */
HdDecl *parser_lookup(const HdName *name);
void parser_push_scope(HdParser *p);
void parser_pop_scope(HdParser *p);
/* A new automatic variable, bound in the innermost scope. */
HdDecl *parser_declare_variable(HdParser *p, HdName *name, const HdType *type, HdLoc loc);

/* ---- Grammar ---- */

/* These three leave an lvalue as it is. */
HdExpr *parse_expression(HdParser *p);
HdExpr *parse_assignment(HdParser *p);
HdExpr *parse_conditional(HdParser *p);
/* A conditional expression that must be an integer constant; false if that was reported. */
bool parse_integer_constant(HdParser *p, int64_t *value);

bool parser_at_type_name(const HdParser *p);
const HdType *parse_type_name(HdParser *p);

/* One statement, whose parent is `p->statement`. */
HdStmt *parse_statement(HdParser *p);
/* Makes a statement that starts at the next token, and is the parent of those parsed until it is
 * ended, which also completes its span. Calls must pair up. */
HdStmt *parser_begin_statement(HdParser *p, HdStmtKind kind);
HdStmt *parser_end_statement(HdParser *p, HdStmt *stmt);

/* ---- Checking ---- */

/* Reads an lvalue, and decays an array or function. The others below do this first. */
HdExpr *check_value(HdParser *p, HdExpr *expr);
/* A scalar, converted to _Bool. */
HdExpr *check_condition(HdParser *p, HdExpr *expr);
/* Converts as if by assignment. */
HdExpr *check_convert(HdParser *p, HdExpr *expr, const HdType *type);

/* New nodes at the place of a token. */
HdExpr *check_decl_reference(HdParser *p, const HdToken *at, HdDecl *decl);
HdExpr *check_integer(HdParser *p, const HdToken *at, const HdType *type, uint64_t value);
HdExpr *check_binary(HdParser *p, HdLoc loc, HdOperator op, HdExpr *left, HdExpr *right);
