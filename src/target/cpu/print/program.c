/* A whole program: its variables, its functions, and the tables through which the runtime finds
 * them. Everything but the last table is static, so that the variants can be linked together. */
#include "target/cpu/print/printer.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { POINTER_SIZE = 8, MAX_NAME_LENGTH = 48 };

/* The source's name helps a debugger or profiler, and the number makes it unique. */
static const char *c_name(HdArena *arena, const HdSymbol *symbol, uint32_t index)
{
    char *name = arena_printf(arena, "%.*s_s%u", MAX_NAME_LENGTH, symbol->source_name, index);
    for (char *c = name; *c; c++)
        if (!isascii(*c) || !(c == name ? isalpha(*c) : isalnum(*c)))
            *c = '_';
    return name;
}

static const char *quoted(HdPrinter *p, const char *bytes, size_t size)
{
    HdText text = {.arena = p->arena};
    text_put_quoted(&text, bytes, size);
    return text_string(&text);
}

static const char *qualifier(const HdGlobal *global)
{
    return global->is_constant && !global->is_mapped ? "const " : "";
}

/* A variable is a struct of byte arrays, with a pointer between each two. */
static uint64_t bytes_before(const HdGlobal *global, uint32_t pointer, uint64_t *begin)
{
    const HdRelocation *relocations = global->relocations.items;
    *begin = pointer ? relocations[pointer - 1].offset + POINTER_SIZE : 0;
    return (pointer < global->relocations.count ? relocations[pointer].offset : global->size) -
           *begin;
}

static void declare_global(HdPrinter *p, const HdSymbol *symbol)
{
    const HdGlobal *global = symbol->global;
    const char *name = print_symbol_name(p, symbol);
    print_line(p, "static %sstruct __attribute__((packed)) %s {", qualifier(global), name);
    for (uint32_t i = 0; i <= global->relocations.count; i++) {
        uint64_t begin;
        print_line(p, "  char bytes%u[%" PRIu64 "];", i, bytes_before(global, i, &begin));
        if (i < global->relocations.count)
            print_line(p, "  ptr pointer%u;", i);
    }
    print_line(p, "} %s __attribute__((aligned(%u)));", name, global->align);
}

static void define_global(HdPrinter *p, const HdSymbol *symbol)
{
    const HdGlobal *global = symbol->global;
    const char *name = print_symbol_name(p, symbol);
    print_line(p, "static %sstruct %s %s = {", qualifier(global), name, name);
    for (uint32_t i = 0; i <= global->relocations.count; i++) {
        uint64_t begin, size = bytes_before(global, i, &begin);
        while (size && (!global->data || !global->data[begin + size - 1]))
            size = global->data ? size - 1 : 0;
        if (size)
            print_line(p, "  .bytes%u = %s,", i, quoted(p, global->data + begin, size));
        if (i < global->relocations.count)
            print_line(p, "  .pointer%u = (ptr)&%s + %" PRId64 ",", i,
                       print_symbol_name(p, global->relocations.items[i].symbol),
                       global->relocations.items[i].addend);
    }
    print_line(p, "};");
}

static void print_entry(HdPrinter *p, const HdKernelEntry *kernel)
{
    const char *name = print_symbol_name(p, kernel->fn->symbol);
    HdText args = {.arena = p->arena};
    for (uint32_t i = 0; i < kernel->fn->params.count; i++)
        text_printf(&args, ", HD_SLOT(%s, %u)",
                    print_scalar_type(kernel->fn->params.items[i]->type), i);
    print_line(p, "static void %s_entry(HdCpuContext *context, const void *slots) {", name);
    print_line(p, "  %s(context%s);", name, text_string(&args));
    print_line(p, "}\n");
}

static void print_grid_entry(HdPrinter *p, const HdFunc *fn)
{
    const char *name = print_symbol_name(p, fn->symbol);
    HdText args = {.arena = p->arena}, sizes = {.arena = p->arena};
    for (uint32_t i = 0; i < fn->params.count; i++) {
        const HdKernelArg *arg = &fn->kernel->args.items[i];
        const char *type = arg->size == 1   ? "u8"
                           : arg->size == 2 ? "u16"
                                            : print_scalar_type(fn->params.items[i]->type);
        if (arg->is_by_value)
            text_printf(&args, ", HD_SLOT(ptr, %u)", i);
        else
            text_printf(&args, ", *(unaligned_%s *)HD_SLOT(ptr, %u)", type, i);
        text_printf(&sizes, "%" PRIu64 ", ", arg->size);
    }
    print_line(p, "static const u32 %s_sizes[] = {%s0};", name, text_string(&sizes));
    print_line(p, "static void %s_entry(HdCpuContext *context, const void *slots) {", name);
    print_line(p, "  %s(context%s);", name, text_string(&args));
    print_line(p, "}\n");
}

static void print_grid_table(HdPrinter *p, const HdGridList *grids)
{
    print_line(p, "static const HdCpuGridKernel grid_kernels[] = {");
    VEC_FOR_EACH(kernel, grids) {
        const HdSymbol *symbol = kernel->fn->symbol;
        const char *name = print_symbol_name(p, symbol), *why = kernel->unsupported;
        print_line(p, "  {%s, %s_entry, %s, %s_sizes, %u, %d, %u, %u, %" PRIu64 "},",
                   quoted(p, symbol->name, strlen(symbol->name)), name,
                   why ? quoted(p, why, strlen(why)) : "0", name, kernel->fn->params.count,
                   kernel->has_fibers, kernel->max_threads, kernel->shared_size,
                   kernel->memory_size);
    }
    print_line(p, "};");
}

static void print_tables(HdPrinter *p, const HdModule *program, const HdKernelList *kernels,
                         const HdGridList *grids)
{
    print_grid_table(p, grids);
    print_line(p, "static const HdCpuKernel kernels[] = {");
    VEC_FOR_EACH(kernel, kernels) {
        const HdSymbol *symbol = kernel->fn->symbol;
        const char *name = print_symbol_name(p, symbol);
        print_line(p, "  {%s, %s_entry, %u, %d},", quoted(p, symbol->name, strlen(symbol->name)),
                   name, kernel->fn->params.count, kernel->reads_extents);
    }
    print_line(p, "};\nstatic const HdCpuVariable variables[] = {");
    uint32_t variable_count = 0;
    VEC_FOR_EACH(item, &program->symbols) {
        const HdSymbol *symbol = *item;
        if (!symbol->global || !symbol->global->is_mapped)
            continue;
        print_line(p, "  {%s, &%s, %" PRIu64 "},", quoted(p, symbol->name, strlen(symbol->name)),
                   print_symbol_name(p, symbol), symbol->global->size);
        variable_count++;
    }
    print_line(p, "};\n__attribute__((visibility(\"hidden\")))");
    print_line(p, "const HdCpuCode %s = {kernels, %u, variables, %u, grid_kernels, %u};",
               cpu_code_symbol(p->options->variant), kernels->count, variable_count, grids->count);
}

void print_program(HdText *out, const HdCpuProgram *planned, const HdCpuOptions *options)
{
    const HdModule *program = planned->module;
    const HdKernelList *kernels = &planned->kernels;
    const HdGridList *grids = &planned->grids;
    HdPrinter p = {.out = out, .arena = arena_scratch(program->arena), .options = options};
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        const HdSymbol *symbol = program->symbols.items[i];
        map_put_pointer(program->arena, &p.symbol_names, symbol,
                        (void *)c_name(program->arena, symbol, i));
    }

    print_line(&p, "#include <heddle/%s>\n",
               options->variant == CPU_AVX2 ? "cpu_avx2.h" : "cpu_scalar.h");
    VEC_FOR_EACH(symbol, &program->symbols) {
        if ((*symbol)->func)
            print_line(&p, "%s;", print_signature(&p, (*symbol)->func));
        else
            declare_global(&p, *symbol);
    }
    VEC_FOR_EACH(symbol, &program->symbols)
        if ((*symbol)->global)
            define_global(&p, *symbol);
    VEC_FOR_EACH(kernel, kernels)
        print_entry(&p, kernel);
    VEC_FOR_EACH(kernel, grids)
        print_grid_entry(&p, kernel->fn);
    print_tables(&p, program, kernels, grids);
    VEC_FOR_EACH(symbol, &program->symbols)
        if ((*symbol)->func)
            print_function(&p, (*symbol)->func);
}
