/* The comment that says how to launch a kernel:
 *
 *     // heddle.launch.1 NAME ARGUMENTS NEEDS RECIPE
 *
 * A grid kernel has this instead, where the refusal takes the rest of the line:
 *
 *     // heddle.grid.1 NAME ENTRY ARGUMENTS NEEDS MAX_THREADS MIN_BLOCKS[ REFUSAL]
 */
#include "target/ptx/launch.h"

#include "target/ptx/printer.h"

#include <stdlib.h>
#include <string.h>

static const char marker[] = "// heddle.launch.1 ", grid_marker[] = "// heddle.grid.1 ";

void ptx_put_launch(HdText *out, const HdGpuLaunch *launch, uint32_t needs)
{
    text_printf(out, "%s%s %u %u ", marker,
                ptx_symbol_name(out->arena, launch->kernel->symbol->name), launch->argument_count,
                needs);
    gpu_put_recipe(out, launch);
    text_putc(out, '\n');
}

void ptx_put_grid_launch(HdText *out, const HdPtxGridKernel *kernel, uint32_t needs)
{
    text_printf(out, "%s%s %s %u %u %u %u%s", grid_marker,
                ptx_symbol_name(out->arena, kernel->fn->symbol->name), kernel->entry,
                kernel->fn->params.count, needs, kernel->bounds.max_threads,
                kernel->bounds.min_blocks, kernel->refusal ? " " : "");
    /* PTX is ASCII, even in its comments. */
    for (const char *c = kernel->refusal; c && *c; c++)
        text_putc(out, (char)(*c >= ' ' && *c <= '~' ? *c : '?'));
    text_putc(out, '\n');
}

static uint32_t read_number(const char **at)
{
    char *end;
    unsigned long number = strtoul(*at, &end, 10);
    *at = end;
    return (uint32_t)number;
}

/* What follows the name in a kernel's comment, or NULL. */
static const char *find_comment(HdArena *arena, const char *ptx, const char *kind, const char *name)
{
    const char *start = arena_printf(arena, "\n%s%s ", kind, name), *at = strstr(ptx, start);
    return at ? at + strlen(start) : NULL;
}

static void read_grid_kernel(HdArena *arena, const char *at, HdPtxKernel *kernel)
{
    size_t length = strcspn(at, " ");
    *kernel = (HdPtxKernel){.name = arena_strndup(arena, at, length)};
    at += length;
    kernel->argument_count = read_number(&at);
    kernel->needs = read_number(&at);
    kernel->max_threads = read_number(&at);
    kernel->min_blocks = read_number(&at);
    if (*at++ == ' ')
        kernel->refusal = arena_strndup(arena, at, strcspn(at, "\n"));
}

bool ptx_read_kernel(HdArena *arena, const char *ptx, const char *symbol, HdPtxKernel *kernel)
{
    const char *name = ptx_symbol_name(arena, symbol);
    const char *at = find_comment(arena, ptx, grid_marker, name);
    if (at) {
        read_grid_kernel(arena, at, kernel);
        return true;
    }
    *kernel = (HdPtxKernel){.name = name};
    at = find_comment(arena, ptx, marker, name);
    if (!at)
        return false;
    kernel->argument_count = read_number(&at);
    kernel->needs = read_number(&at);
    kernel->recipe = gpu_read_recipe(arena, at, kernel->argument_count, kernel->needs);
    return kernel->recipe != NULL;
}
