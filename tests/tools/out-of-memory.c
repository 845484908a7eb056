/* Compiles a unit and its CPU code while the Nth allocation fails, for every N. Each run must end
 * in a status and free everything, and the same compiler must then work as if nothing had happened.
 *
 *     out-of-memory PREPROCESSED.i */
#include "compile/compile.h"

#include <stdio.h>

static long allocations_left = -1, live_blocks;

void *__real_calloc(size_t count, size_t size);
void __real_free(void *block);

void *__wrap_calloc(size_t count, size_t size)
{
    if (allocations_left-- == 0)
        return NULL;
    live_blocks++;
    return __real_calloc(count, size);
}

void *__wrap_malloc(size_t size)
{
    return __wrap_calloc(1, size);
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}

static HdCompileStatus compile(HdCompiler *compiler, HdBytes source, HdBytes *code)
{
    HdUnitFile file = {.path = "unit.c", .preprocessed = source};
    HdCompileStatus status = compile_together(compiler, &file, 1, true);
    return status == COMPILE_OK ? compile_cpu(compiler, file.module, CPU_AVX2, code) : status;
}

/* Gives a hash of the code that is generated in the end, or 0 if there is none. */
static HdCompileStatus compile_failing(HdBytes source, long failing, uint64_t *hash)
{
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}, .remark_passed[REMARK_VECTORIZE] = true};
    HdCompiler compiler = {
        .arena = &arena, .diags = &diags, .options = {.front.standard = 2017, .level = 3}};
    HdBytes code;
    allocations_left = failing;
    HdCompileStatus status = compile(&compiler, source, &code);
    allocations_left = -1;
    bool works = status == COMPILE_OK || compile(&compiler, source, &code) == COMPILE_OK;
    *hash = works ? hash_bytes(code.data, code.size) : 0;
    if (!works)
        fputs(text_string(&diags.log), stderr);
    arena_free(&arena);
    return status;
}

static bool survives_every_failure(HdBytes source)
{
    uint64_t expected, hash;
    long blocks_before = live_blocks;
    HdCompileStatus status = compile_failing(source, -1, &expected);
    for (long failing = 0; expected; failing++) {
        status = compile_failing(source, failing, &hash);
        if (hash != expected || live_blocks != blocks_before) {
            printf("allocation %ld: %s\n", failing, hash == expected ? "a leak" : "other code");
            return false;
        }
        if (status != COMPILE_OUT_OF_MEMORY) {
            printf("survived %ld failures\n", failing);
            break;
        }
    }
    return status == COMPILE_OK;
}

int main(int argc, char **argv)
{
    HdArena arena = {0};
    HdBytes source = argc == 2 ? text_read_file(&arena, argv[1]) : (HdBytes){0};
    bool survives = source.data && survives_every_failure(source);
    arena_free(&arena);
    return !survives;
}
