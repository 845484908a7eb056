/* Finds which architectures a file's use of __CUDA_ARCH__ can tell apart.
 *
 * Where the macro is only compared with numbers, those that get the same answers share one run of
 * the preprocessor. Any other use gives each value a run of its own. */
#include "compile/cuda.h"
#include "compile/stage.h"
#include "compile/variants.h"
#include "front/characters.h"

#include <stdlib.h>
#include <string.h>

static const char macro[] = "__CUDA_ARCH__";

typedef struct {
    HdArena *arena;
    VEC(long) thresholds; /* a value below one may be told from those that are not */
    bool is_mentioned, is_used_as_value;
} HdArchUses;

int compile_next_arch(const HdCudaFile *file, int arch)
{
    if (file->only_arch)
        return arch < file->only_arch ? file->only_arch : 0;
    return compile_known_arch_after(arch);
}

int compile_cuda_arch_macro(int arch)
{
    return arch == ARCH_CPU ? 800 : arch == ARCH_VULKAN ? 600 : arch;
}

/* ---- One text ---- */

/* A copy without comments, spliced lines or blanks, but for one between two words. */
static const char *compact(HdArena *arena, const char *at)
{
    HdText text = {.arena = arena};
    text_putc(&text, '\n');
    for (bool after_blank = false; *at;) {
        const char *end = at + 1;
        if (at[0] == '/' && at[1] == '*') {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : at + strlen(at);
        } else if (at[0] == '/' && at[1] == '/') {
            end = at + strcspn(at, "\n");
        } else if (at[0] == '\\' && at[1 + (at[1] == '\r')] == '\n') {
            end = strchr(at, '\n') + 1;
        } else if (!char_is_blank(*at)) {
            if (after_blank && char_is_word(*at) && char_is_word(text.data[text.size - 1]))
                text_putc(&text, ' ');
            /* A string may hold what looks like the start of a comment. */
            while (*at == '"' && *end && *end != '\n' && *end++ != '"')
                end += end[-1] == '\\' && *end;
            text_append(&text, at, (size_t)(end - at));
            after_blank = false;
            at = end;
            continue;
        }
        after_blank = true;
        at = end;
    }
    return text.data;
}

static bool follows(const char *text, const char *at, const char *const *words)
{
    for (; *words; words++) {
        size_t length = strlen(*words);
        if ((size_t)(at - text) >= length && !memcmp(at - length, *words, length))
            return true;
    }
    return false;
}

/* Whether the macro, which ends at `at`, is all of one side of a comparison with a number. */
static bool read_comparison(HdArchUses *uses, const char *at)
{
    size_t length = strspn(at, "<>=!");
    bool or_equal = length == 2 && at[1] == '=';
    if (!char_is_digit(at[length]) || (!or_equal && (length != 1 || !strchr("<>", *at))))
        return false;
    char *end;
    long number = strtol(at + length, &end, 0);
    end += strspn(end, "lLuU");
    if (!strchr(")\n?;", *end) && strncmp(end, "&&", 2) != 0 && strncmp(end, "||", 2) != 0)
        return false;
    bool is_equality = *at == '=' || *at == '!', splits_above = (*at == '>') != or_equal;
    if (is_equality || !splits_above)
        VEC_PUSH(uses->arena, &uses->thresholds, number);
    if ((is_equality || splits_above) && number < LONG_MAX)
        VEC_PUSH(uses->arena, &uses->thresholds, number + 1);
    return true;
}

static void find_uses(HdArchUses *uses, HdBytes source)
{
    static const char *const existence[] = {"defined ", "defined(", "#ifdef ", "#ifndef ", NULL};
    static const char *const operand_starts[] = {"#if ", "#elif ", "(", "&&", "||", NULL};
    if (!memmem(source.data, source.size, macro, sizeof macro - 1))
        return;
    const char *text = compact(uses->arena, source.data);
    for (const char *at = text, *end; (at = strstr(at, macro)); at = end) {
        end = at + sizeof macro - 1;
        if (char_is_word(at[-1]) || char_is_word(*end))
            continue;
        uses->is_mentioned = true;
        if (follows(text, at, existence))
            continue;
        bool is_bracketed = at[-1] == '(' && *end == ')';
        if (!follows(text, at - is_bracketed, operand_starts) ||
            !read_comparison(uses, end + is_bracketed))
            uses->is_used_as_value = true;
    }
}

/* ---- The file ---- */

static bool is_told_apart(const HdArchUses *uses, int a, int b)
{
    VEC_FOR_EACH(threshold, &uses->thresholds)
        if ((a < *threshold) != (b < *threshold))
            return true;
    return uses->is_used_as_value && a != b;
}

typedef struct {
    HdCudaFile *file;
    HdBytes more_text;
} HdPlanInput;

static HdCompileStatus run_plan(HdStage *stage, const void *context)
{
    const HdPlanInput *input = context;
    HdCudaFile *file = input->file;
    HdArchUses uses = {.arena = stage->arena};
    find_uses(&uses, input->more_text);
    /* An installed library may have empty bodies where the macro is not defined. */
    HdFileNames files = lexer_files(stage->arena, file->preprocessed, true);
    VEC_FOR_EACH(name, &files)
        find_uses(&uses, diag_source(stage->diags, *name));

    HdArena *arena = stage->compiler->arena;
    for (int arch = ARCH_HOST; uses.is_mentioned && (arch = compile_next_arch(file, arch));) {
        uint32_t i = 0;
        while (i < file->passes.count &&
               is_told_apart(&uses, file->passes.items[i].cuda_arch, compile_cuda_arch_macro(arch)))
            i++;
        if (i == file->passes.count)
            VEC_PUSH(arena, &file->passes,
                     (HdArchPass){.cuda_arch = compile_cuda_arch_macro(arch)});
        VEC_PUSH(arena, &file->passes.items[i].archs, arch);
    }
    return COMPILE_OK;
}

HdCompileStatus compile_cuda_plan_passes(HdCompiler *compiler, HdCudaFile *file, HdBytes more_text)
{
    return compile_run_stage(compiler, run_plan, &(HdPlanInput){file, more_text}, &(HdBytes){0});
}
