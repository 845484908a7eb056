/* Kernels, variables and images as JSON. */
#include "compile/targets_section.h"
#include "ir/binary.h"
#include "tools/inspect/inspect.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* JSON cannot hold text that is not UTF-8, so that is given with C's escapes. */
static json_t *bytes(HdArena *arena, HdBytes text)
{
    json_t *value = json_stringn(text.size ? text.data : "", text.size);
    if (value)
        return value;
    HdText quoted = {.arena = arena};
    text_put_quoted(&quoted, text.data, text.size);
    return json_stringn(quoted.data + 1, quoted.size - 2);
}

json_t *inspect_string(HdArena *arena, const char *text)
{
    return text ? bytes(arena, (HdBytes){text, strlen(text)}) : json_null();
}

/* A number that the JSON library cannot hold is given as a string. */
static json_t *describe_value(HdArena *arena, const HdAnnotationValue *value)
{
    switch (value->kind) {
    case ANNOTATION_SIGNED: return json_integer((json_int_t)value->integer);
    case ANNOTATION_UNSIGNED:
        return value->integer <= INT64_MAX ? json_integer((json_int_t)value->integer)
                                           : json_sprintf("%" PRIu64, value->integer);
    case ANNOTATION_BOOL: return json_boolean(value->integer);
    case ANNOTATION_REAL:
        return isfinite(value->real) ? json_real(value->real) : json_sprintf("%g", value->real);
    case ANNOTATION_STRING: return bytes(arena, value->string);
    case ANNOTATION_LIST: break;
    }
    json_t *list = json_array();
    VEC_FOR_EACH(item, &value->items)
        json_array_append_new(list, describe_value(arena, item));
    return list;
}

static json_t *describe_fact(HdArena *arena, const HdKernelFact *fact)
{
    json_t *object = json_object();
    const HdFactField *field = ir_fact_info[fact->kind].fields;
    VEC_FOR_EACH(value, &fact->values.items)
        json_object_set_new(object, field++->name, describe_value(arena, value));
    if (fact->archs.low != ARCH_CPU)
        json_object_set_new(object, "from_arch", json_integer(fact->archs.low));
    if (fact->archs.high != ARCH_LAST)
        json_object_set_new(object, "to_arch", json_integer(fact->archs.high));
    return object;
}

static json_t *describe_facts(HdArena *arena, const HdKernelInfo *kernel, HdFactKind kind)
{
    json_t *list = json_array();
    VEC_FOR_EACH(fact, &kernel->facts)
        if (fact->kind == kind)
            json_array_append_new(list, describe_fact(arena, fact));
    return list;
}

static json_t *describe_argument(HdArena *arena, const HdKernelArg *argument)
{
    return json_pack("{so so sI sI sb sb sb ss*}", "name", inspect_string(arena, argument->name),
                     "type", inspect_string(arena, argument->type_name), "size",
                     (json_int_t)argument->size, "align", (json_int_t)argument->align, "const",
                     argument->qualifiers & KERNEL_ARG_CONST, "volatile",
                     argument->qualifiers & KERNEL_ARG_VOLATILE, "restrict",
                     argument->qualifiers & KERNEL_ARG_RESTRICT, "address_space",
                     argument->space ? ir_arg_space_names[argument->space] : NULL);
}

static json_t *describe_symbol(HdArena *arena, const HdSymbol *symbol)
{
    return json_pack(
        "{so so so sI}", "name",
        inspect_string(arena, symbol->source_name ? symbol->source_name : symbol->name), "symbol",
        inspect_string(arena, symbol->name), "file", inspect_string(arena, symbol->loc.file),
        "line", (json_int_t)symbol->loc.line);
}

static json_t *describe_kernel(HdArena *arena, const HdSymbol *symbol)
{
    json_t *kernel = describe_symbol(arena, symbol), *arguments = json_array();
    const HdKernelInfo *info = symbol->func->kernel;
    VEC_FOR_EACH(argument, &info->args)
        if (argument->space != ARG_SPACE_HIDDEN)
            json_array_append_new(arguments, describe_argument(arena, argument));
    json_object_set_new(kernel, "arguments", arguments);
    json_object_set_new(kernel, "mangled_name", inspect_string(arena, info->mangled_name));
    for (HdFactKind kind = 0; kind < FACT_COUNT; kind++)
        json_object_set_new(kernel, ir_fact_info[kind].list_name,
                            describe_facts(arena, info, kind));
    return kernel;
}

static json_t *describe_variable(HdArena *arena, const HdSymbol *symbol)
{
    json_t *variable = describe_symbol(arena, symbol);
    json_object_set_new(variable, "size", json_integer((json_int_t)symbol->global->size));
    json_object_set_new(variable, "const", json_boolean(symbol->global->is_constant));
    return variable;
}

static json_t *describe_images(HdArena *arena, HdBytes modules, HdBytes targets)
{
    json_t *images = json_array();
    if (modules.size)
        json_array_append_new(images, json_pack("{ss ss sI}", "target", "any", "format", "ir",
                                                "size", (json_int_t)modules.size));
    for (HdTargetCode target; compile_take_target(&targets, &target);) {
        size_t size = target.code.size;
        const char *format = !size || !strcmp(target.name, NATIVE_TARGET) ? "native"
                             : strcmp(target.name, VULKAN_TARGET)         ? "ptx"
                                                                          : "spirv";
        json_array_append_new(
            images, json_pack("{so ss so}", "target", inspect_string(arena, target.name), "format",
                              format, "size", size ? json_integer((json_int_t)size) : json_null()));
    }
    return images;
}

json_t *inspect_describe(HdArena *arena, HdDiags *diags, const char *path, const char *kind,
                         HdBytes modules, HdBytes targets)
{
    json_t *kernels = json_array(), *variables = json_array();
    HdMap seen = {0}; /* a weak definition may be in several modules */
    for (HdBytes rest = modules, encoded; (encoded = ir_take_module(diags, &rest)).size;) {
        const HdModule *module = ir_read_symbols(arena, diags, encoded);
        for (uint32_t i = 0; module && i < module->symbols.count; i++) {
            HdSymbol *symbol = module->symbols.items[i];
            if (symbol->linkage == SYMBOL_UNDEFINED || map_get_string(&seen, symbol->name))
                continue;
            map_put_string(arena, &seen, symbol->name, symbol);
            if (symbol->func && symbol->func->kernel)
                json_array_append_new(kernels, describe_kernel(arena, symbol));
            else if (symbol->global && symbol->global->is_mapped)
                json_array_append_new(variables, describe_variable(arena, symbol));
        }
    }
    return json_pack("{so ss so so so}", "file", inspect_string(arena, path), "kind", kind,
                     "kernels", kernels, "variables", variables, "images",
                     describe_images(arena, modules, targets));
}
