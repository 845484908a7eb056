/* The table of identifiers and keywords. */
#include "front/characters.h"
#include "front/lexer.h"

#include <string.h>

typedef struct {
    const char *text;
    HdTokenKind kind;
    int since;   /* the first standard that has it */
    bool in_gnu; /* a keyword under every -std=gnu */
} Keyword;

static const Keyword other_spellings[] = {
    {"inline", TOKEN_INLINE, 1999, true},
    {"restrict", TOKEN_RESTRICT, 1999, false},
    {"asm", TOKEN_ASM, INT32_MAX, true},
    {"typeof", TOKEN_TYPEOF, 2023, true},
    {"typeof_unqual", TOKEN_TYPEOF_UNQUAL, 2023, false},
    {"alignas", TOKEN_ALIGNAS, 2023, false},
    {"alignof", TOKEN_ALIGNOF, 2023, false},
    {"static_assert", TOKEN_STATIC_ASSERT, 2023, false},
    {"thread_local", TOKEN_THREAD_LOCAL, 2023, false},
    {"_Nonnull", TOKEN_OTHER_QUALIFIER, 0, true},
    {"_Null_unspecified", TOKEN_OTHER_QUALIFIER, 0, true},
    {"__seg_fs", TOKEN_OTHER_QUALIFIER, 0, true},
    {"__seg_gs", TOKEN_OTHER_QUALIFIER, 0, true},
    {"__alignof", TOKEN_GNU_ALIGNOF, 0, true},
    {"__asm", TOKEN_ASM, 0, true},
    {"__attribute", TOKEN_ATTRIBUTE, 0, true},
    {"__complex", TOKEN_COMPLEX, 0, true},
    {"__complex__", TOKEN_COMPLEX, 0, true},
    {"__const", TOKEN_CONST, 0, true},
    {"__const__", TOKEN_CONST, 0, true},
    {"__imag", TOKEN_IMAG, 0, true},
    {"__inline__", TOKEN_INLINE, 0, true},
    {"__int128__", TOKEN_INT128, 0, true},
    {"__real", TOKEN_REAL, 0, true},
    {"__restrict__", TOKEN_RESTRICT, 0, true},
    {"__signed", TOKEN_SIGNED, 0, true},
    {"__signed__", TOKEN_SIGNED, 0, true},
    {"__thread", TOKEN_THREAD_LOCAL, 0, true},
    {"__typeof", TOKEN_TYPEOF, 0, true},
    {"__volatile", TOKEN_VOLATILE, 0, true},
    {"__volatile__", TOKEN_VOLATILE, 0, true},
};

#define KEYWORD(id, text) {text, TOKEN_##id, 0, true},
/* clang-format off */
static const Keyword cuda_keywords[] = {
    TOKEN_CUDA_KEYWORDS(KEYWORD)
    KEYWORD(BOOL, "bool") KEYWORD(CONSTEXPR, "constexpr") KEYWORD(CONSTEXPR, "consteval")
    KEYWORD(NULLPTR, "nullptr") KEYWORD(ASM, "asm") KEYWORD(ALIGNAS, "alignas")
    KEYWORD(ALIGNOF, "alignof") KEYWORD(STATIC_ASSERT, "static_assert")
    KEYWORD(THREAD_LOCAL, "thread_local") KEYWORD(DECLTYPE, "__decltype")
    KEYWORD(IDENTIFIER, "restrict") KEYWORD(IDENTIFIER, "typeof_unqual")
    KEYWORD(AMP_AMP, "and") KEYWORD(PIPE_PIPE, "or") KEYWORD(BANG, "not") KEYWORD(CARET, "xor")
    KEYWORD(AMP, "bitand") KEYWORD(PIPE, "bitor") KEYWORD(TILDE, "compl") KEYWORD(NE, "not_eq")
    KEYWORD(AMP_ASSIGN, "and_eq") KEYWORD(PIPE_ASSIGN, "or_eq") KEYWORD(CARET_ASSIGN, "xor_eq")
};
/* clang-format on */

HdName *names_intern(HdNames *names, const char *text, size_t length)
{
    void **slot = map_slot(names->arena, &names->map, text, length);
    if (!*slot) {
        HdName *name = ARENA_NEW(names->arena, HdName);
        name->text = arena_strndup(names->arena, text, length);
        name->kind = char_find_stray(name->text) ? TOKEN_INVALID : TOKEN_IDENTIFIER;
        *slot = name;
    }
    return *slot;
}

/* `text` is a literal, and needs no copy. */
static void add_keyword(HdNames *names, const char *text, HdTokenKind kind)
{
    HdName *name = ARENA_NEW(names->arena, HdName);
    name->text = text;
    name->kind = kind;
    map_put_string(names->arena, &names->map, text, name);
}

/* Each may also be written without its underscores. */
static void add_opencl_keywords(HdNames *names)
{
    static const struct {
        const char *text;
        uint8_t qualifiers;
    } words[] = {{"__kernel", 0},         {"__global", QUAL_GLOBAL},
                 {"__local", QUAL_LOCAL}, {"__constant", QUAL_CONSTANT | QUAL_CONST},
                 {"__private", 0},        {"__read_only", 0},
                 {"__write_only", 0},     {"__read_write", 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(words); i++) {
        const char *text = words[i / 2].text + i % 2 * strlen("__");
        HdName *name = names_intern(names, text, strlen(text));
        name->kind = TOKEN_OTHER_QUALIFIER;
        name->qualifiers = words[i / 2].qualifiers;
        name->marks_kernel = i / 2 == 0;
    }
}

static bool is_new_in_c23(HdTokenKind kind)
{
    return kind == TOKEN_CONSTEXPR || kind == TOKEN_NULLPTR;
}

void names_init(HdNames *names, HdArena *arena, const HdFrontOptions *options)
{
    static const Keyword keywords[] = {TOKEN_KEYWORDS(KEYWORD)};
    *names = (HdNames){.arena = arena};
    map_reserve(arena, &names->map, 2 * COUNT_OF(keywords));
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (options->standard >= 2023 || !is_new_in_c23(keywords[i].kind))
            add_keyword(names, keywords[i].text, keywords[i].kind);
    for (size_t i = 0; i < COUNT_OF(other_spellings); i++) {
        const Keyword *keyword = &other_spellings[i];
        if (options->standard >= keyword->since || (keyword->in_gnu && !options->is_strict))
            add_keyword(names, keyword->text, keyword->kind);
    }
    for (size_t i = 0; options->dialect == DIALECT_CUDA && i < COUNT_OF(cuda_keywords); i++)
        add_keyword(names, cuda_keywords[i].text, cuda_keywords[i].kind);
    if (options->dialect == DIALECT_OPENCL)
        add_opencl_keywords(names);
}

const char *token_kind_description(HdTokenKind kind)
{
#define QUOTED(id, text) [TOKEN_##id] = "'" text "'",
    static const char *const descriptions[TOKEN_KIND_COUNT] = {
        [TOKEN_END] = "the end of the file",
        [TOKEN_INVALID] = "an invalid token",
        [TOKEN_IDENTIFIER] = "an identifier",
        [TOKEN_NUMBER] = "a number",
        [TOKEN_CHARACTER] = "a character constant",
        [TOKEN_STRING] = "a string",
        [TOKEN_PRAGMA_OMP] = "'#pragma omp'",
        [TOKEN_PRAGMA_UNROLL] = "'#pragma unroll'",
        [TOKEN_PRAGMA_END] = "the end of the line",
        TOKEN_PUNCTUATORS(QUOTED) TOKEN_KEYWORDS(QUOTED) TOKEN_CUDA_KEYWORDS(QUOTED)};
    return descriptions[kind];
}
