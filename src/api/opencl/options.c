/* The options of clBuildProgram, clCompileProgram and clLinkProgram. */
#include "api/opencl/program.h"
#include "compile/flags.h"

#include <ctype.h>

/* The next word, or NULL. Quotes keep spaces in it, and a backslash keeps a quote or a space. */
static const char *take_word(HdArena *arena, const char **rest)
{
    const char *at = *rest;
    while (isspace((unsigned char)*at))
        at++;
    if (!*at)
        return NULL;
    HdText word = {.arena = arena};
    for (bool is_quoted = false; *at && (is_quoted || !isspace((unsigned char)*at)); at++) {
        if (*at == '"') {
            is_quoted = !is_quoted;
            continue;
        }
        at += *at == '\\' && (at[1] == '"' || at[1] == ' ');
        text_putc(&word, *at);
    }
    *rest = at;
    return text_string(&word);
}

static bool read_compiler_flag(HdCompiler *compiler, const char *word, const char **rest,
                               HdOpenclOptions *options)
{
    const char *value = NULL;
    if (compile_common_flag(compiler, word))
        return true;
    if (compile_flag_needs_value(word) && !(value = take_word(compiler->arena, rest)))
        return false;
    return compile_opencl_option(compiler, options, word, value);
}

/* They allow what heddle does not do. The specification spells one in two ways. */
static bool is_linker_math_flag(const char *word)
{
    static const char *const flags[] = {"-cl-denorms-are-zero", "-cl-no-signed-zeros",
                                        "-cl-no-signed-zeroes", "-cl-unsafe-math-optimizations",
                                        "-cl-finite-math-only", "-cl-fast-relaxed-math"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (!strcmp(word, flags[i]))
            return true;
    return false;
}

bool options_parse(HdCompiler *compiler, const char *text, bool is_link, HdBuildOptions *options)
{
    *options = (HdBuildOptions){.source = {.version = 120}};
    compiler->options.level = 2;
    bool enables_link_options = false;
    for (const char *word; (word = take_word(compiler->arena, &text));) {
        bool is_known;
        if (compile_remark_flag(compiler->diags, word))
            continue;
        if (!is_link)
            is_known = read_compiler_flag(compiler, word, &text, &options->source);
        else if (!strcmp(word, "-create-library"))
            is_known = options->makes_library = true;
        else if (!strcmp(word, "-enable-link-options"))
            is_known = enables_link_options = true;
        else
            is_known = is_linker_math_flag(word);
        if (!is_known) {
            diag_error(compiler->diags, (HdLoc){0}, "'%s' is not a valid %s option of OpenCL 1.2",
                       word, is_link ? "linker" : "compiler");
            return false;
        }
    }
    if (enables_link_options && !options->makes_library)
        diag_error(compiler->diags, (HdLoc){0}, "'-enable-link-options' needs '-create-library'");
    return !enables_link_options || options->makes_library;
}
