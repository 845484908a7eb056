/* Summaries as text and as C. */
#include "target/summary/summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef VEC(const HdFunc *) HdKernelFuncs;

/* A grid kernel's program moves its own data, so it needs no summary. */
static HdKernelFuncs kernels_of(HdArena *arena, const HdModule *program)
{
    HdKernelFuncs kernels = {0};
    VEC_FOR_EACH(symbol, &program->symbols)
        if ((*symbol)->func && (*symbol)->func->kernel && !ir_is_grid_kernel((*symbol)->func))
            VEC_PUSH(arena, &kernels, (*symbol)->func);
    return kernels;
}

/* ---- Text ---- */

static const char *spell_offsets(HdArena *arena, HdOffsets offsets)
{
    if (!offsets.stride)
        return arena_printf(arena, "%" PRId64, offsets.first);
    return arena_printf(arena, "%" PRId64 "+%" PRId64 "k", offsets.first, offsets.stride);
}

static void print_uses(HdText *out, const char *name, unsigned uses)
{
    text_printf(out, "  %s:%s%s%s", name, uses & HD_USE_READS ? " reads" : "",
                uses & HD_USE_WRITES ? " writes" : "", uses & HD_USE_ESCAPES ? " escapes" : "");
}

static void print_path(HdText *out, const HdPath *path, const char *name)
{
    print_uses(out, name, path->uses);
    for (uint32_t i = 0; i < path->address_store_count; i++)
        text_printf(out, "%s %s", i ? "," : "; may store addresses at",
                    spell_offsets(out->arena, path->address_stores[i]));
    text_putc(out, '\n');
    for (const HdPath *child = path + 1; child <= path + path->descendants;
         child += child->descendants + 1)
        print_path(
            out, child,
            arena_printf(out->arena, "%s->[%s]", name, spell_offsets(out->arena, child->slot)));
}

void summary_print_text(HdText *out, const HdModule *program)
{
    HdKernelFuncs kernels = kernels_of(out->arena, program);
    VEC_FOR_EACH(it, &kernels) {
        const HdSymbol *symbol = (*it)->symbol;
        HdSummary summary = summary_of_kernel(out->arena, *it);
        text_printf(out, "%s:%u: in %s\n", symbol->loc.file ? symbol->loc.file : "?",
                    symbol->loc.line, symbol->source_name);
        for (uint32_t i = 0; i < summary.path_count; i += summary.paths[i].descendants + 1) {
            const HdPath *root = &summary.paths[i];
            print_path(out, root,
                       root->variable ? ir_find_symbol(program, root->variable)->source_name
                                      : (*it)->kernel->args.items[root->argument].name);
        }
        if (summary.other_uses) {
            print_uses(out, "other pointers", summary.other_uses);
            text_putc(out, '\n');
        }
    }
}

/* ---- C ---- */

static void put_offsets(HdText *out, HdOffsets offsets)
{
    text_printf(out, "{%" PRId64 ", %" PRId64 ", %" PRId64 "}, ", offsets.first, offsets.stride,
                offsets.size);
}

static void put_string(HdText *out, const char *string)
{
    if (string)
        text_put_quoted(out, string, strlen(string));
    text_puts(out, string ? ", " : "0, ");
}

static void put_path(HdText *out, const HdPath *path)
{
    text_printf(out, "        {%d, ", path->argument);
    put_string(out, path->variable);
    put_offsets(out, path->slot);
    text_printf(out, "%u, %u, %u, %s", path->descendants, path->uses, path->uses_below,
                path->address_store_count ? "(const HdOffsets[]){" : "0");
    for (uint32_t i = 0; i < path->address_store_count; i++)
        put_offsets(out, path->address_stores[i]);
    text_printf(out, "%s, %u, 0},\n", path->address_store_count ? "}" : "",
                path->address_store_count);
}

static void put_summary(HdText *out, const HdFunc *kernel)
{
    HdSummary summary = summary_of_kernel(out->arena, kernel);
    text_puts(out, "    {");
    put_string(out, summary.kernel);
    text_puts(out, summary.path_count ? "(HdPath[]){\n" : "0");
    for (uint32_t i = 0; i < summary.path_count; i++)
        put_path(out, &summary.paths[i]);
    text_printf(out, "%s, %u, %u, (const uint8_t[]){", summary.path_count ? "    }" : "",
                summary.path_count, summary.other_uses);
    for (uint32_t i = 0; i < kernel->params.count; i++)
        text_printf(out, "%u, ", summary.argument_uses[i]);
    text_printf(out, "0}, %u},\n", summary.reveals_loaded);
}

static int compare_names(const void *left, const void *right)
{
    const HdFunc *const *a = left, *const *b = right;
    return strcmp((*a)->symbol->name, (*b)->symbol->name);
}

uint32_t summary_print_tables(HdText *out, const HdModule *program)
{
    HdKernelFuncs kernels = kernels_of(out->arena, program);
    if (kernels.count)
        qsort(kernels.items, kernels.count, sizeof(const HdFunc *), compare_names);
    text_puts(out, "static const HdSummary summaries[] = {\n");
    VEC_FOR_EACH(kernel, &kernels)
        put_summary(out, *kernel);
    text_puts(out, "    {0}};\n\n");
    return kernels.count;
}
