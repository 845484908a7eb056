/* Tokens, and the lexer for the host compiler's preprocessed output. */
#pragma once

#include "front/front.h"

/* clang-format off */
#define TOKEN_PUNCTUATORS(X) \
    X(LPAREN, "(") X(RPAREN, ")") X(LBRACKET, "[") X(RBRACKET, "]") X(LBRACE, "{") X(RBRACE, "}") \
    X(DOT, ".") X(ARROW, "->") X(ELLIPSIS, "...") X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":") \
    X(QUESTION, "?") X(INCREMENT, "++") X(DECREMENT, "--") X(TILDE, "~") X(BANG, "!") \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") \
    X(AMP, "&") X(PIPE, "|") X(CARET, "^") X(SHL, "<<") X(SHR, ">>") \
    X(EQ, "==") X(NE, "!=") X(LT, "<") X(LE, "<=") X(GT, ">") X(GE, ">=") \
    X(AMP_AMP, "&&") X(PIPE_PIPE, "||") X(ASSIGN, "=") \
    X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") \
    X(PERCENT_ASSIGN, "%=") X(AMP_ASSIGN, "&=") X(PIPE_ASSIGN, "|=") X(CARET_ASSIGN, "^=") \
    X(SHL_ASSIGN, "<<=") X(SHR_ASSIGN, ">>=") X(SCOPE, "::")

/* Those that can begin a type name come first, then the other declaration specifiers.
 * OTHER_QUALIFIER is any that only a dialect has; its HdName says what it means. */
#define TOKEN_KEYWORDS(X) \
    X(VOID, "void") X(BOOL, "_Bool") X(CHAR, "char") X(SHORT, "short") X(INT, "int") \
    X(LONG, "long") X(FLOAT, "float") X(DOUBLE, "double") X(SIGNED, "signed") \
    X(UNSIGNED, "unsigned") X(COMPLEX, "_Complex") X(INT128, "__int128") \
    X(STRUCT, "struct") X(UNION, "union") \
    X(ENUM, "enum") X(TYPEOF, "__typeof__") X(TYPEOF_UNQUAL, "__typeof_unqual__") \
    X(AUTO_TYPE, "__auto_type") X(CONST, "const") X(VOLATILE, "volatile") \
    X(RESTRICT, "__restrict") X(ATOMIC, "_Atomic") X(ALIGNAS, "_Alignas") \
    X(OTHER_QUALIFIER, "_Nullable") X(ATTRIBUTE, "__attribute__") \
    X(TYPEDEF, "typedef") X(EXTERN, "extern") X(STATIC, "static") X(AUTO, "auto") \
    X(REGISTER, "register") X(THREAD_LOCAL, "_Thread_local") X(CONSTEXPR, "constexpr") \
    X(INLINE, "__inline") X(NORETURN, "_Noreturn") \
    X(IF, "if") X(ELSE, "else") X(WHILE, "while") X(DO, "do") X(FOR, "for") X(SWITCH, "switch") \
    X(CASE, "case") X(DEFAULT, "default") X(BREAK, "break") X(CONTINUE, "continue") \
    X(GOTO, "goto") X(RETURN, "return") X(ASM, "__asm__") X(LABEL, "__label__") \
    X(SIZEOF, "sizeof") X(ALIGNOF, "_Alignof") X(GNU_ALIGNOF, "__alignof__") \
    X(GENERIC, "_Generic") X(STATIC_ASSERT, "_Static_assert") X(EXTENSION, "__extension__") \
    X(REAL, "__real__") X(IMAG, "__imag__") X(NULLPTR, "nullptr")

/* Those that only CUDA has. */
#define TOKEN_CUDA_KEYWORDS(X) \
    X(CLASS, "class") X(TYPENAME, "typename") X(DECLTYPE, "decltype") X(WCHAR, "wchar_t") \
    X(CHAR16, "char16_t") X(CHAR32, "char32_t") X(TEMPLATE, "template") X(NAMESPACE, "namespace") \
    X(USING, "using") X(OPERATOR, "operator") X(THIS, "this") X(TRUE, "true") X(FALSE, "false") \
    X(PUBLIC, "public") X(PROTECTED, "protected") X(PRIVATE, "private") X(FRIEND, "friend") \
    X(VIRTUAL, "virtual") X(EXPLICIT, "explicit") X(MUTABLE, "mutable") X(NOEXCEPT, "noexcept") \
    X(STATIC_CAST, "static_cast") X(REINTERPRET_CAST, "reinterpret_cast") \
    X(CONST_CAST, "const_cast") X(DYNAMIC_CAST, "dynamic_cast") X(TYPEID, "typeid") \
    X(NEW, "new") X(DELETE, "delete") X(THROW, "throw") X(TRY, "try") X(CATCH, "catch") \
    X(GLOBAL, "__global__") X(DEVICE, "__device__") X(HOST, "__host__") X(SHARED, "__shared__") \
    X(CONSTANT, "__constant__") X(MANAGED, "__managed__") X(NOINLINE, "__noinline__") \
    X(MAXNREG, "__maxnreg__") X(LAUNCH_BOUNDS, "__launch_bounds__")

#define TOKEN_ENUM(id, text) TOKEN_##id,
typedef enum {
    TOKEN_END, /* of the file, or what a parser that has hit a syntax error sees */
    TOKEN_INVALID, /* already reported */
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER, /* a preprocessing number */
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_PRAGMA_OMP, /* `#pragma omp`; the rest of its line follows as ordinary tokens */
    TOKEN_PRAGMA_UNROLL, /* likewise, but in the other dialects, where the first yields no tokens */
    TOKEN_PRAGMA_END, /* empty, just before that line's end */
    TOKEN_PUNCTUATORS(TOKEN_ENUM)
    TOKEN_KEYWORDS(TOKEN_ENUM)
    TOKEN_CUDA_KEYWORDS(TOKEN_ENUM)
    TOKEN_KIND_COUNT
} HdTokenKind;
/* clang-format on */

typedef struct HdBinding HdBinding;

/* An interned identifier or keyword. */
typedef struct {
    const char *text; /* in UTF-8 */
    HdTokenKind kind;
    uint8_t qualifiers; /* of a TOKEN_OTHER_QUALIFIER */
    bool marks_kernel;  /* likewise */
    /* The rest is the parser's. */
    bool reported_undeclared;
    HdBinding *ordinary, *tag, *label; /* its innermost meaning in each name space */
    HdDecl *linked;                    /* the entity with linkage of this name, in scope or not */
} HdName;

typedef struct {
    HdTokenKind kind : 8;
    bool in_system_header : 1;
    unsigned pack : 8; /* the `#pragma pack` in force, or 0 */
    uint32_t reach;    /* in CUDA, from an opening bracket to the closing one, in tokens */
    HdSpan span;
    HdName *name; /* of an identifier or keyword, else NULL */
    HdLoc loc;
} HdToken;

typedef struct {
    HdArena *arena;
    HdMap map;
} HdNames;

/* Enters the keywords that the options call for. */
void names_init(HdNames *names, HdArena *arena, const HdFrontOptions *options);
HdName *names_intern(HdNames *names, const char *text, size_t length);

typedef VEC(HdToken) HdTokenList;

/* Ends in TOKEN_END. Directives other than those two pragmas yield no tokens. In CUDA `>>` is two
 * tokens, as is `>>=`, and brackets that do not pair up are an error. */
HdTokenList lexer_run(HdNames *names, HdDiags *diags, const HdFrontOptions *options,
                      const char *path, HdBytes text);

typedef VEC(const char *) HdFileNames;

/* The files that the line markers name. */
HdFileNames lexer_files(HdArena *arena, HdBytes text, bool with_system_headers);

/* The token after this one, or after the whole group that it opens. */
static inline const HdToken *token_after(const HdToken *token)
{
    return token + token->reach + (token->kind != TOKEN_END);
}

/* Moves the tokens of one line from their columns in `text` to those in the file that they came
 * from, where the line starts at `source`. */
void columns_restore(HdToken *tokens, uint32_t count, const char *text, const char *source);

/* For messages: "';'", "'while'", "an identifier". */
const char *token_kind_description(HdTokenKind kind);
