/* Compiles damaged copies of a unit. Each must give code or a located error, and quickly.
 *
 *     mutate PREPROCESSED.i FIRST END    tries the mutants with these seeds
 *     mutate PREPROCESSED.i SEED         prints one
 *
 * A file that ends in .ii is CUDA. Each seed goes to standard error first, so that the last line
 * names a mutant that crashed. */
#include "compile/cuda.h"
#include "random-token.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CHANGES = 3, SECONDS_PER_MUTANT = 60 };

typedef enum { REPLACE, INSERT, DELETE, SET_BYTE, TRUNCATE } HdChange;

static void change(HdArena *arena, HdMutator *m)
{
    static const HdChange changes[] = {REPLACE, REPLACE, REPLACE, REPLACE,  REPLACE, REPLACE,
                                       INSERT,  INSERT,  DELETE,  SET_BYTE, TRUNCATE};
    HdChange kind = changes[random_below(m, COUNT_OF(changes))];
    HdBytes old = random_token(m), added = similar_token(m, old);
    HdText out = {.arena = arena};
    text_append(&out, m->text.data, (size_t)(old.data - m->text.data));
    if (kind == REPLACE || kind == INSERT)
        text_append(&out, added.data, added.size);
    text_putc(&out, (char)(kind == SET_BYTE ? random_below(m, 256) : ' '));
    const char *rest = kind == INSERT ? old.data : old.data + old.size;
    if (kind != TRUNCATE)
        text_append(&out, rest, (size_t)(m->text.data + m->text.size - rest));
    m->text = text_bytes(&out);
}

static HdBytes make_mutant(HdArena *arena, HdBytes text, uint64_t seed)
{
    HdMutator m = {text, 0, seed};
    /* The headers stay whole. */
    for (const char *at = text.data; (at = strstr(at, "\" 2\n")); at++)
        m.start = (size_t)(at - text.data);
    for (size_t left = 1 + random_below(&m, MOST_CHANGES); left > 0 && m.text.size > m.start;
         left--)
        change(arena, &m);
    return m.text;
}

static HdCompileStatus compile_as_cuda(HdCompiler *compiler, HdBytes text)
{
    HdCudaFile file = {.path = "mutant.cu", .preprocessed = text};
    HdCompileStatus status = compile_cuda_host(compiler, &file);
    return status ? status : compile_cuda_device(compiler, &file, UNIT_IR_BINARY, &(HdBytes){0});
}

/* Counts the mutant in `accepted` if it compiles. False if the outcome is not a proper one. */
static bool try_mutant(HdBytes text, bool is_cuda, uint64_t seed, uint64_t *accepted)
{
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}};
    HdCompiler compiler = {.arena = &arena,
                           .diags = &diags,
                           .options = {.front.standard = 2017, .level = 2, .verify = true}};
    HdBytes mutant = make_mutant(&arena, text, seed), code;
    HdCompileStatus status = is_cuda
                                 ? compile_as_cuda(&compiler, mutant)
                                 : compile_unit(&compiler, "mutant.c", mutant, UNIT_HOST, &code);
    *accepted += status == COMPILE_OK;
    const char *log = text_string(&diags.log);
    bool is_proper =
        status == COMPILE_OK || (status == COMPILE_FAILED && strstr(log, ": error: ") &&
                                 !strstr(log, "heddle: error") && !strstr(log, "internal error"));
    if (!is_proper)
        fputs(log, stderr);
    arena_free(&arena);
    return is_proper;
}

static bool try_mutants(HdBytes text, bool is_cuda, uint64_t first, uint64_t end)
{
    uint64_t accepted = 0;
    for (uint64_t seed = first; seed < end; seed++) {
        fprintf(stderr, "seed %lu\n", seed);
        alarm(SECONDS_PER_MUTANT);
        if (!try_mutant(text, is_cuda, seed, &accepted))
            return false;
    }
    printf("%lu accepted, %lu refused\n", accepted, end - first - accepted);
    return true;
}

int main(int argc, char **argv)
{
    HdArena arena = {0};
    HdBytes text = argc == 3 || argc == 4 ? text_read_file(&arena, argv[1]) : (HdBytes){0};
    bool is_fine = text.size > 0;
    if (!is_fine) {
        fputs("usage: mutate PREPROCESSED.i FIRST [END]\n", stderr);
    } else if (argc == 3) {
        HdBytes mutant = make_mutant(&arena, text, strtoul(argv[2], NULL, 10));
        is_fine = fwrite(mutant.data, 1, mutant.size, stdout) == mutant.size;
    } else {
        is_fine = try_mutants(text, strstr(argv[1], ".ii"), strtoul(argv[2], NULL, 10),
                              strtoul(argv[3], NULL, 10));
    }
    arena_free(&arena);
    return !is_fine;
}
