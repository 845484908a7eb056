/* A program as bytes: a version, a checksum of the rest, and then the members of HdSpirvProgram in
 * order. A number takes 8 bytes. A string or a list starts with its length, and an absent string is
 * an empty one. Executables may carry this, so any change needs a new version. */
#include "target/spirv/lower.h"

#include <string.h>

enum { VERSION = 1 };

const HdSpirvTarget spirv_usual_target = {
    .features = SPIRV_FLOAT64 | SPIRV_BUFFER_8BIT | SPIRV_BUFFER_16BIT |
                SPIRV_BUFFER_INT64_ATOMICS | SPIRV_SHARED_INT64_ATOMICS |
                SPIRV_SUBGROUP_ARITHMETIC | SPIRV_CLOCK | SPIRV_SPECIAL_VALUES_32 |
                SPIRV_SPECIAL_VALUES_64 | SPIRV_ROUNDS_TO_EVEN_32 | SPIRV_ROUNDS_TO_EVEN_64,
    .shared_size = 32 << 10,
    .push_constant_size = 128,
};

bool spirv_program_suits(const HdSpirvProgram *program, const HdSpirvTarget *target)
{
    if ((target->features & program->consulted) != program->features ||
        target->push_constant_size < program->push_constant_size ||
        (program->wants_more_shared && target->shared_size > program->shared_size))
        return false;
    bool takes_more_constants = target->push_constant_size > program->push_constant_size;
    VEC_FOR_EACH(kernel, &program->kernels)
        if (kernel->shared_size > target->shared_size ||
            (kernel->has_arguments_in_memory && takes_more_constants))
            return false;
    return true;
}

/* ---- Writing ---- */

static void put_number(HdText *out, uint64_t number)
{
    text_append(out, &number, sizeof number);
}

static void put_bytes(HdText *out, HdBytes bytes)
{
    put_number(out, bytes.size);
    text_append(out, bytes.size ? bytes.data : "", bytes.size);
}

static void put_string(HdText *out, const char *string)
{
    put_bytes(out, (HdBytes){string, string ? strlen(string) : 0});
}

static void put_kernel(HdText *out, const HdSpirvKernel *kernel, const char *recipe)
{
    put_string(out, kernel->symbol);
    put_string(out, kernel->refusal);
    put_bytes(out, kernel->code);
    put_number(out, kernel->needs);
    put_number(out, kernel->argument_count);
    put_string(out, recipe);
    put_number(out, kernel->arguments.count);
    VEC_FOR_EACH(argument, &kernel->arguments) {
        put_number(out, argument->offset);
        put_number(out, argument->size);
    }
    put_number(out, kernel->arguments_size);
    put_number(out, kernel->has_arguments_in_memory);
    put_number(out, kernel->uses_subgroups_as_warps);
    put_number(out, kernel->max_threads);
    put_number(out, kernel->shared_size);
    put_number(out, kernel->private_size);
}

void spirv_write_program(HdText *out, const HdSpirvProgram *program, const char *const *recipes)
{
    HdText body = {.arena = out->arena};
    put_number(&body, program->kernels.count);
    for (uint32_t i = 0; i < program->kernels.count; i++)
        put_kernel(&body, &program->kernels.items[i], recipes[i]);
    put_number(&body, program->variables.count);
    VEC_FOR_EACH(variable, &program->variables) {
        put_string(&body, variable->symbol);
        put_number(&body, variable->offset);
        put_number(&body, variable->is_managed);
    }
    put_bytes(&body, program->data);
    put_number(&body, program->data_size);
    put_number(&body, program->relocations.count);
    VEC_FOR_EACH(offset, &program->relocations)
        put_number(&body, *offset);
    put_number(&body, program->consulted);
    put_number(&body, program->features);
    put_number(&body, program->shared_size);
    put_number(&body, program->push_constant_size);
    put_number(&body, program->wants_more_shared);

    put_number(out, VERSION);
    put_number(out, hash_bytes(body.data, body.size));
    text_append(out, body.data, body.size);
}

/* ---- Reading ---- */

typedef struct {
    HdArena *arena;
    HdBytes rest;
    bool is_damaged;
} HdReader;

/* A copy, followed by a NUL. */
static HdBytes take(HdReader *r, uint64_t size)
{
    r->is_damaged |= size > r->rest.size;
    size = r->is_damaged ? 0 : size;
    HdBytes taken = {arena_strndup(r->arena, r->rest.data, size), size};
    r->rest = (HdBytes){r->rest.data + size, r->rest.size - size};
    return taken;
}

static uint64_t take_number(HdReader *r)
{
    uint64_t number = 0;
    HdBytes bytes = take(r, sizeof number);
    memcpy(&number, bytes.data, bytes.size);
    return number;
}

static uint32_t take_small(HdReader *r)
{
    return (uint32_t)take_number(r);
}

static HdBytes take_bytes(HdReader *r)
{
    return take(r, take_number(r));
}

static const char *take_string(HdReader *r)
{
    HdBytes string = take_bytes(r);
    return string.size ? string.data : NULL;
}

#define FOR_EACH_ITEM(r) for (uint64_t left = take_number(r); left && !(r)->is_damaged; left--)

static HdSpirvKernel take_kernel(HdReader *r)
{
    HdSpirvKernel kernel = {.symbol = take_string(r)};
    kernel.refusal = take_string(r);
    kernel.code = take_bytes(r);
    kernel.needs = take_small(r);
    kernel.argument_count = take_small(r);
    const char *recipe = take_string(r);
    if (recipe)
        kernel.recipe = gpu_read_recipe(r->arena, recipe, kernel.argument_count, kernel.needs);
    r->is_damaged |= recipe && !kernel.recipe;
    FOR_EACH_ITEM(r)
    {
        uint32_t offset = take_small(r);
        VEC_PUSH(r->arena, &kernel.arguments, (HdSpirvArgument){offset, take_small(r)});
    }
    kernel.arguments_size = take_small(r);
    kernel.has_arguments_in_memory = take_number(r);
    kernel.uses_subgroups_as_warps = take_number(r);
    kernel.max_threads = take_small(r);
    kernel.shared_size = take_small(r);
    kernel.private_size = take_small(r);
    return kernel;
}

bool spirv_read_program(HdArena *arena, HdBytes bytes, HdSpirvProgram *program)
{
    HdReader reader = {arena, bytes, false}, *r = &reader;
    *program = (HdSpirvProgram){0};
    uint64_t version = take_number(r), checksum = take_number(r);
    if (version != VERSION || checksum != hash_bytes(r->rest.data, r->rest.size))
        return false;
    FOR_EACH_ITEM(r)
    VEC_PUSH(arena, &program->kernels, take_kernel(r));
    FOR_EACH_ITEM(r)
    {
        HdSpirvVariable variable = {.symbol = take_string(r)};
        variable.offset = take_number(r);
        variable.is_managed = take_number(r);
        VEC_PUSH(arena, &program->variables, variable);
    }
    program->data = take_bytes(r);
    program->data_size = take_number(r);
    FOR_EACH_ITEM(r)
    VEC_PUSH(arena, &program->relocations, take_number(r));
    program->consulted = take_small(r);
    program->features = take_small(r);
    program->shared_size = take_small(r);
    program->push_constant_size = take_small(r);
    program->wants_more_shared = take_small(r);
    return !r->is_damaged;
}
