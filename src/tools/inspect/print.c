/* The description as text. */
#include "ir/kernel.h"
#include "tools/inspect/inspect.h"

#include <stdio.h>

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "?";
}

static long long number_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void print_fact(const HdFactInfo *info, const json_t *fact)
{
    printf("    [%s]", info->text);
    for (const HdFactField *field = info->fields; field->name; field++) {
        fputs(field == info->fields || field->kind == ANNOTATION_LIST ? " " : ", ", stdout);
        if (field->kind == ANNOTATION_STRING)
            fputs(text_of(fact, field->name), stdout);
        else if (field->kind == ANNOTATION_LIST)
            json_dumpf(json_object_get(fact, field->name), stdout, 0);
        else
            printf("%s %lld", field->name, number_of(fact, field->name));
    }
    if (number_of(fact, "from_arch"))
        printf(", from arch %lld", number_of(fact, "from_arch"));
    if (number_of(fact, "to_arch"))
        printf(", up to arch %lld", number_of(fact, "to_arch"));
    putchar('\n');
}

/* OpenCL's names of types leave these out. */
static void print_space(const json_t *argument)
{
    static const char *const qualifiers[] = {"const", "volatile", "restrict"};
    printf("%s ", text_of(argument, "address_space"));
    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        if (json_is_true(json_object_get(argument, qualifiers[i])))
            printf("%s ", qualifiers[i]);
}

static void print_occupancy(const json_t *report)
{
    printf("    [occupancy] %s\n", text_of(report, "summary"));
    if (json_is_string(json_object_get(report, "next_step")))
        printf("      %s\n", text_of(report, "next_step"));
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        printf("      %s:%lld: %s\n", text_of(finding, "file"), number_of(finding, "line"),
               text_of(finding, "message"));
    }
}

/* A region has no name of its own, and goes by its function's. */
static void print_kernel(const json_t *kernel)
{
    bool is_named = json_is_string(json_object_get(kernel, "mangled_name"));
    printf("  %s:%lld: %s%s, as %s\n", text_of(kernel, "file"), number_of(kernel, "line"),
           is_named ? "" : "in ", text_of(kernel, "name"),
           text_of(kernel, is_named ? "mangled_name" : "symbol"));
    const json_t *arguments = json_object_get(kernel, "arguments");
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const json_t *argument = json_array_get(arguments, i);
        printf("    %s: ", text_of(argument, "name"));
        if (json_object_get(argument, "address_space"))
            print_space(argument);
        printf("%s, %lld bytes\n", text_of(argument, "type"), number_of(argument, "size"));
    }
    for (const HdFactInfo *info = ir_fact_info; info < ir_fact_info + FACT_COUNT; info++) {
        const json_t *facts = json_object_get(kernel, info->list_name);
        for (size_t i = 0; i < json_array_size(facts); i++)
            print_fact(info, json_array_get(facts, i));
    }
    const json_t *reports = json_object_get(kernel, "occupancy");
    for (size_t i = 0; i < json_array_size(reports); i++)
        print_occupancy(json_array_get(reports, i));
}

static void print_variable(const json_t *variable)
{
    printf("  %s:%lld: %s, %lld bytes%s\n", text_of(variable, "file"), number_of(variable, "line"),
           text_of(variable, "name"), number_of(variable, "size"),
           json_is_true(json_object_get(variable, "const")) ? ", const" : "");
}

static void print_image(const json_t *image)
{
    printf("  %s: %s", text_of(image, "target"), text_of(image, "format"));
    if (number_of(image, "size"))
        printf(", %lld bytes", number_of(image, "size"));
    putchar('\n');
}

static void print_list(const json_t *description, const char *key, void (*print)(const json_t *))
{
    const json_t *list = json_object_get(description, key);
    printf("%s: %zu\n", key, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        print(json_array_get(list, i));
}

void inspect_print(const json_t *description)
{
    printf("%s: %s\n", text_of(description, "file"), text_of(description, "kind"));
    print_list(description, "kernels", print_kernel);
    print_list(description, "variables", print_variable);
    print_list(description, "images", print_image);
}
