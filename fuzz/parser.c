/* The parsers, and the steps after them for what they accept. An input's first byte chooses the
 * dialect. */
#include "compile/cuda.h"
#include "compile/cuda_source.h"
#include "compile/opencl.h"
#include "harness.h"

#include <string.h>

typedef enum { OPENMP_C, OPENCL_C, CUDA_AT_RUN_TIME, CUDA_WITH_HOST, DIALECT_COUNT } HdChoice;

/* Stands for every header where the host compiler would preprocess, since real ones are large. */
static HdBytes any_header(const void *context, const char *path)
{
    (void)context, (void)path;
    static const char text[] =
        "#ifndef NULL\n#define NULL 0\n#define assert(x) ((void)(x))\n"
        "#ifndef __cplusplus\n#define bool _Bool\n#define true 1\n#define false 0\n#endif\n"
        "typedef signed char int8_t; typedef short int16_t; typedef int int32_t;\n"
        "typedef long int64_t, intptr_t, ptrdiff_t; typedef unsigned char uint8_t;\n"
        "typedef unsigned short uint16_t; typedef unsigned uint32_t;\n"
        "typedef unsigned long uint64_t, uintptr_t, size_t;\n"
        "int printf(const char *, ...); void *malloc(size_t), free(void *);\n#endif\n";
    return (HdBytes){text, sizeof text - 1};
}

static HdCompileStatus compile_with_host(HdCompiler *compiler, HdNamedText source, bool is_cuda)
{
    HdPreprocessOptions options = {
        .system_header = any_header, .skips_source_folder = true, .is_cxx = is_cuda};
    VEC_PUSH(compiler->arena, &options.include_folders, "<fuzz>");
    if (is_cuda)
        VEC_PUSH(compiler->arena, &options.macros, (HdMacroFlag){.text = "__cplusplus"});
    HdBytes text = preprocess(compiler->arena, compiler->diags, &options, source), output;
    if (compiler->diags->errors)
        return COMPILE_FAILED;
    if (!is_cuda)
        return compile_unit(compiler, source.name, text, UNIT_HOST, &output);
    HdCudaFile file = {.path = source.name, .preprocessed = text, .only_arch = 800};
    HdCompileStatus status = compile_cuda_host(compiler, &file);
    return status ? status : compile_cuda_device(compiler, &file, UNIT_IR_BINARY, &output);
}

static HdCompileStatus compile(HdCompiler *compiler, HdChoice choice, HdNamedText source)
{
    HdBytes output;
    if (choice == OPENCL_C)
        return compile_opencl(compiler, &(HdOpenclOptions){.version = 120}, source, UNIT_IR_BINARY,
                              &output);
    if (choice == CUDA_AT_RUN_TIME)
        return compile_cuda_text(compiler, &(HdCudaText){.source = source}, 900, &output);
    return compile_with_host(compiler, source, choice == CUDA_WITH_HOST);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}, .keeps_messages = true};
    HdCompiler compiler = {.arena = &arena,
                           .diags = &diags,
                           .options = {.front.standard = 2017, .level = 1, .verify = true}};
    HdNamedText source = {"input", {(const char *)data + 1, size - 1}};
    HdCompileStatus status = compile(&compiler, data[0] % DIALECT_COUNT, source);
    const char *log = text_string(&diags.log);
    if (status == COMPILE_OUT_OF_MEMORY)
        fuzz_fail("out of memory", log);
    if (status != COMPILE_OK && !diags.errors)
        fuzz_fail("a refusal has no message", log);
    VEC_FOR_EACH(message, &diags.messages)
        if (text_starts_with(message->text, "internal error"))
            fuzz_fail("internal error", log);
    arena_free(&arena);
    return 0;
}
