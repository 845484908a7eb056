/* Sketches: where each declaration is and what it names, found by brackets alone. Nothing is looked
 * up, so any C++ can be sketched, and one sketch serves every instantiation and architecture. */
#pragma once

#include "front/cuda/cuda.h"

typedef enum {
    SKETCH_NAMESPACE,
    SKETCH_NAMESPACE_ALIAS,
    SKETCH_DIRECTIVE, /* using namespace */
    SKETCH_USING,
    SKETCH_ALIAS, /* using name = type */
    SKETCH_TYPEDEF,
    SKETCH_CLASS,
    SKETCH_ENUM,
    SKETCH_ENUMERATOR, /* of an enum that is not scoped */
    SKETCH_VARIABLE,   /* or a data member */
    SKETCH_FUNCTION,
    SKETCH_ASSERTION,
} HdSketchKind;

typedef enum {
    SAYS_DEVICE = 1 << 0,
    SAYS_HOST = 1 << 1,
    SAYS_GLOBAL = 1 << 2,
    SAYS_SHARED = 1 << 3,
    SAYS_CONSTANT = 1 << 4,
    SAYS_MANAGED = 1 << 5,
    SAYS_NOINLINE = 1 << 6,
    SAYS_CONSTEXPR = 1 << 7,
    SAYS_STATIC = 1 << 8,
    SAYS_EXTERN = 1 << 9,
    SAYS_EXTERN_C = 1 << 10,
    SAYS_INLINE = 1 << 11,
    SAYS_TYPEDEF = 1 << 12,
    SAYS_FRIEND = 1 << 13,
    SAYS_VIRTUAL = 1 << 14,
    SAYS_EXPLICIT = 1 << 15,
    SAYS_MUTABLE = 1 << 16,
    SAYS_THREAD_LOCAL = 1 << 17,
    SAYS_DEFAULT = 1 << 18,
    SAYS_DELETE = 1 << 19,
    SAYS_PRIVATE = 1 << 20,     /* or protected */
    SAYS_INSTANTIATE = 1 << 21, /* an explicit instantiation */
    SAYS_REQUIRES = 1 << 22,    /* or a concept constrains it in another way */
    SAYS_SPACE = SAYS_DEVICE | SAYS_SHARED | SAYS_CONSTANT | SAYS_MANAGED,
} HdSketchFlag;

enum { SKETCH_MAX_HEADERS = 4 };

typedef struct HdSketch HdSketch;
typedef struct HdOutline HdOutline;
typedef VEC(HdSketch *) HdSketchList;

struct HdSketch {
    HdSketchKind kind;
    uint32_t flags;
    HdName *name; /* NULL if it has none; see HdCudaSource for the special ones */
    const HdToken *headers[SKETCH_MAX_HEADERS]; /* the `<` of each template header */
    uint32_t header_count;
    const HdToken *first;      /* of its specifiers, or of what `using` and the like refer to */
    const HdToken *declarator; /* where its own starts */
    /* Its name: from any qualifiers, to the last part, to the end of any template arguments. */
    const HdToken *name_start, *name_token, *arguments, *name_end;
    const HdToken *body; /* a `{`; or the `:` before bases or member initialisers; or NULL */
    const HdToken *end;  /* the token after it */
    const HdToken *arch, *host_arch; /* the strings that name its architectures, or NULL */
    HdOutline *members;              /* of a namespace, or of a class that it defines */
    /* Of an enumerator, its enum; of a member of an anonymous union or struct, that. Of a class or
     * enum without a name, the typedef that gives it one. */
    HdSketch *relative;
    bool is_anonymous_member;
};

/* What a namespace or class declares. */
struct HdOutline {
    HdOutline *parent;
    HdName *name;
    bool is_class, is_inline; /* an unnamed namespace is also inline */
    HdSketchList all;         /* in order */
    HdSketchList directives;  /* and inline namespaces */
    /* HdSketchLists by name: its own, those that define a member of something else, and friends. */
    HdMap named, qualified, friends;
};

struct HdCudaSource {
    HdArena *arena;
    HdFrontOptions options;
    const char *path;
    HdBytes text;
    HdNames names;
    HdTokenList tokens;
    HdOutline *global;
    HdMap tags;      /* the sketch of each class or enum that has a body, by its keyword */
    HdMap templates; /* the names that some template has */
    HdMap numbers;   /* those that follow `int` or the like, and so are probably not templates */
    HdMap concepts;
    const HdToken *first_passed_over; /* where a declaration was not understood, or NULL */
    HdName *constructor, *destructor, *conversion;
};

/* ---- sketch.c ---- */

/* Returns what is wrong with the file, at `*where`; or NULL. */
const char *sketch_file(HdCudaSource *source, HdLoc *where);
/* The class or enum that is defined at this keyword, or NULL if it is only mentioned there. */
HdSketch *sketch_tag_at(HdCudaSource *source, const HdToken *keyword);
HdSketchList sketch_find(const HdMap *map, const HdName *name);
/* The flag that a specifier's keyword stands for, or 0. */
uint32_t sketch_flag_of(HdTokenKind kind);

/* ---- guesses.c ---- */

/* Fills in `numbers`, and adds templates' template parameters to `templates`. */
void guess_kinds_of_names(HdCudaSource *source);
/* Whether a `<` after it compares. */
bool guess_is_number(const HdCudaSource *source, const HdToken *name);
/* Whether parentheses after a declared name hold its initialiser, rather than parameters. */
bool guess_holds_values(const HdCudaSource *source, const HdOutline *outline, const HdSketch *draft,
                        const HdToken *open);
/* Whether a concept stands in the template header from `open` up to `end`. */
bool guess_is_constrained(const HdCudaSource *source, const HdToken *open, const HdToken *end);

/* ---- skip.c: each returns the token after what it passes ---- */

const HdToken *skip_attributes(const HdToken *token);
/* From a `<` to its `>`. NULL if it has none. */
const HdToken *skip_angles(const HdCudaSource *source, const HdToken *open);
/* One token, a bracketed group, or a name and what seem to be its template arguments. */
const HdToken *skip_term(const HdCudaSource *source, const HdToken *token);
/* Up to the comma, semicolon or closing bracket that ends it, or to `limit`, which may be NULL. */
const HdToken *skip_expression(const HdCudaSource *source, const HdToken *token,
                               const HdToken *limit);
/* A `requires` clause, if one starts here. */
const HdToken *skip_constraints(const HdCudaSource *source, const HdToken *token);
const HdToken *skip_statement(const HdToken *token);
/* From the keyword `operator`. A conversion's type is not passed. */
const HdToken *skip_operator_name(HdCudaSource *source, const HdToken *keyword, HdName **name);

static inline bool token_ends_group(const HdToken *token)
{
    return token->kind == TOKEN_RPAREN || token->kind == TOKEN_RBRACKET ||
           token->kind == TOKEN_RBRACE || token->kind == TOKEN_END;
}

/* Whether it is `first` and then `second` with nothing between, as the halves of `>>` are. */
static inline bool token_joins(const HdToken *token, HdTokenKind first, HdTokenKind second)
{
    return token->kind == first && token[1].kind == second &&
           token->span.end == token[1].span.begin;
}
