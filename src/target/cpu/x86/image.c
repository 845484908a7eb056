#include "target/cpu/x86/image.h"

#include <heddle/cpu_abi.h>

static void append_zeros(HdText *text, uint64_t count)
{
    static const char zeros[256];
    for (; count > sizeof zeros; count -= sizeof zeros)
        text_append(text, zeros, sizeof zeros);
    text_append(text, zeros, count);
}

/* Without bytes, it is zeros. */
static uint32_t add_object(HdX86Image *image, HdX86Segment segment, const void *bytes,
                           uint64_t size, uint64_t align)
{
    HdText *text = &image->segments[segment];
    uint64_t offset = align_up(text->size, align);
    image->align = align > image->align ? align : image->align;
    if (segment == SEGMENT_ZEROS) {
        text->size = offset + size;
    } else {
        append_zeros(text, offset - text->size + (bytes ? 0 : size));
        text_append(text, bytes ? bytes : "", bytes ? size : 0);
    }
    VEC_PUSH(image->arena, &image->symbols, (HdX86Place){segment, offset});
    return image->symbols.count - 1;
}

static char *bytes_at(const HdX86Image *image, HdX86Place place)
{
    return image->segments[place.segment].data + place.offset;
}

static HdX86Place within(const HdX86Image *image, uint32_t symbol, uint64_t offset)
{
    HdX86Place place = image->symbols.items[symbol];
    return (HdX86Place){place.segment, place.offset + offset};
}

static void point(HdX86Image *image, HdX86Place from, uint32_t to)
{
    VEC_PUSH(image->arena, &image->addresses, (HdX86Reference){from, to, NATIVE_BASE});
}

uint32_t x86_symbol_of(const HdX86Image *image, const HdSymbol *symbol)
{
    return (uint32_t)(uintptr_t)map_get_pointer(&image->of_ir_symbol, symbol);
}

static uint32_t add_variable(HdX86Image *image, const HdGlobal *global)
{
    HdX86Segment segment = !global->data && !global->relocations.count ? SEGMENT_ZEROS
                           : global->is_constant && !global->is_mapped ? SEGMENT_CONSTANTS
                                                                       : SEGMENT_VARIABLES;
    return add_object(image, segment, global->data, global->size, global->align);
}

HdX86Image x86_start_image(HdModule *program)
{
    HdArena *arena = program->arena;
    HdX86Image image = {arena, .align = NATIVE_PAGE_SIZE};
    for (int i = 0; i < SEGMENT_COUNT; i++)
        image.segments[i].arena = arena;
    VEC_PUSH(arena, &image.symbols, (HdX86Place){0});
    VEC_FOR_EACH(symbol, &program->symbols) {
        uintptr_t number = (*symbol)->global ? add_variable(&image, (*symbol)->global)
                                             : add_object(&image, SEGMENT_CODE, NULL, 0, 1);
        map_put_pointer(arena, &image.of_ir_symbol, *symbol, (void *)number);
    }
    VEC_FOR_EACH(symbol, &program->symbols) {
        if (!(*symbol)->global)
            continue;
        VEC_FOR_EACH(pointer, &(*symbol)->global->relocations) {
            HdX86Place place = within(&image, x86_symbol_of(&image, *symbol), pointer->offset);
            memcpy(bytes_at(&image, place), &pointer->addend, sizeof pointer->addend);
            point(&image, place, x86_symbol_of(&image, pointer->symbol));
        }
    }
    return image;
}

uint32_t x86_add_constant(HdX86Image *image, const void *bytes, uint32_t size)
{
    void **known = map_slot(image->arena, &image->of_constant, bytes, size);
    if (!*known)
        *known = (void *)(uintptr_t)add_object(image, SEGMENT_CONSTANTS, bytes, size, size);
    return (uint32_t)(uintptr_t)*known;
}

static uint32_t add_table(HdX86Image *image, uint64_t count, uint64_t row_size)
{
    return add_object(image, SEGMENT_CONSTANTS, NULL, count * row_size, sizeof(void *));
}

uint32_t x86_import(HdX86Image *image, HdNativeAddress function)
{
    uint32_t *symbol = &image->imports[function];
    if (!*symbol) {
        *symbol = add_table(image, 1, sizeof(void *));
        VEC_PUSH(image->arena, &image->addresses,
                 (HdX86Reference){within(image, *symbol, 0), 0, function});
    }
    return *symbol;
}

/* ---- The tables of cpu_abi.h ---- */

#define PUT_ROW(image, place, ...) \
    memcpy(bytes_at(image, place), &(__VA_ARGS__), sizeof(__VA_ARGS__))
#define POINT_FIELD(image, row, Type, field, to) \
    point(image, (HdX86Place){(row).segment, (row).offset + offsetof(Type, field)}, to)

static uint32_t add_string(HdX86Image *image, const char *text)
{
    return add_object(image, SEGMENT_CONSTANTS, text, strlen(text) + 1, 1);
}

static uint32_t entry_of(const HdX86Image *image, const HdMap *entries, const HdFunc *kernel)
{
    return x86_symbol_of(image, ((const HdFunc *)map_get_pointer(entries, kernel))->symbol);
}

static uint32_t add_kernels(HdX86Image *image, const HdKernelList *kernels, const HdMap *entries)
{
    uint32_t table = add_table(image, kernels->count, sizeof(HdCpuKernel));
    for (uint32_t i = 0; i < kernels->count; i++) {
        const HdFunc *fn = kernels->items[i].fn;
        HdX86Place row = within(image, table, i * sizeof(HdCpuKernel));
        PUT_ROW(image, row,
                (HdCpuKernel){NULL, NULL, fn->params.count, kernels->items[i].reads_extents});
        POINT_FIELD(image, row, HdCpuKernel, symbol, add_string(image, fn->symbol->name));
        POINT_FIELD(image, row, HdCpuKernel, entry, entry_of(image, entries, fn));
    }
    return table;
}

static uint32_t add_argument_sizes(HdX86Image *image, const HdFunc *kernel)
{
    uint32_t sizes = add_table(image, kernel->params.count, sizeof(uint32_t));
    for (uint32_t i = 0; i < kernel->params.count; i++)
        PUT_ROW(image, within(image, sizes, i * sizeof(uint32_t)),
                (uint32_t){(uint32_t)kernel->kernel->args.items[i].size});
    return sizes;
}

static uint32_t add_grid_kernels(HdX86Image *image, const HdGridList *grids, const HdMap *entries)
{
    uint32_t table = add_table(image, grids->count, sizeof(HdCpuGridKernel));
    for (uint32_t i = 0; i < grids->count; i++) {
        const HdGridEntry *grid = &grids->items[i];
        const HdFunc *fn = grid->fn;
        HdX86Place row = within(image, table, i * sizeof(HdCpuGridKernel));
        PUT_ROW(image, row,
                (HdCpuGridKernel){.argument_count = fn->params.count,
                                  .has_fibers = grid->has_fibers,
                                  .max_threads = grid->max_threads,
                                  .shared_size = grid->shared_size,
                                  .memory_size = grid->memory_size});
        POINT_FIELD(image, row, HdCpuGridKernel, symbol, add_string(image, fn->symbol->name));
        POINT_FIELD(image, row, HdCpuGridKernel, entry, entry_of(image, entries, fn));
        POINT_FIELD(image, row, HdCpuGridKernel, argument_sizes, add_argument_sizes(image, fn));
        if (grid->unsupported)
            POINT_FIELD(image, row, HdCpuGridKernel, unsupported,
                        add_string(image, grid->unsupported));
    }
    return table;
}

static uint32_t add_mapped_variables(HdX86Image *image, const HdModule *module, uint32_t *count)
{
    VEC(const HdSymbol *) mapped = {0};
    VEC_FOR_EACH(symbol, &module->symbols)
        if ((*symbol)->global && (*symbol)->global->is_mapped)
            VEC_PUSH(image->arena, &mapped, *symbol);
    uint32_t table = add_table(image, *count = mapped.count, sizeof(HdCpuVariable));
    for (uint32_t i = 0; i < mapped.count; i++) {
        const HdSymbol *symbol = mapped.items[i];
        HdX86Place row = within(image, table, i * sizeof(HdCpuVariable));
        PUT_ROW(image, row, (HdCpuVariable){.size = symbol->global->size});
        POINT_FIELD(image, row, HdCpuVariable, symbol, add_string(image, symbol->name));
        POINT_FIELD(image, row, HdCpuVariable, address, x86_symbol_of(image, symbol));
    }
    return table;
}

static HdX86Place add_tables(HdX86Image *image, const HdCpuProgram *program, const HdMap *entries)
{
    HdCpuCode code = {.kernel_count = program->kernels.count,
                      .grid_kernel_count = program->grids.count};
    HdX86Place row = within(image, add_table(image, 1, sizeof code), 0);
    POINT_FIELD(image, row, HdCpuCode, kernels, add_kernels(image, &program->kernels, entries));
    POINT_FIELD(image, row, HdCpuCode, grid_kernels,
                add_grid_kernels(image, &program->grids, entries));
    POINT_FIELD(image, row, HdCpuCode, variables,
                add_mapped_variables(image, program->module, &code.variable_count));
    PUT_ROW(image, row, code);
    return row;
}

/* ---- Linking ---- */

static void add_to(char *bytes, uint64_t amount, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    value += amount;
    memcpy(bytes, &value, size);
}

static void link_references(HdText *out, HdX86Image *image, const uint64_t *starts)
{
    VEC_FOR_EACH(distance, &image->distances) {
        HdX86Place to = image->symbols.items[distance->symbol];
        add_to(bytes_at(image, distance->place),
               starts[to.segment] + to.offset - distance->place.offset, sizeof(int32_t));
    }
    VEC_FOR_EACH(pointer, &image->addresses) {
        HdX86Place to = image->symbols.items[pointer->symbol], from = pointer->place;
        add_to(bytes_at(image, from), starts[to.segment] + to.offset, sizeof(void *));
        HdNativeRelocation relocation = {(uint32_t)(starts[from.segment] + from.offset),
                                         pointer->address};
        text_append(out, &relocation, sizeof relocation);
    }
}

bool x86_finish_image(HdText *out, HdX86Image *image, const HdCpuProgram *program,
                      const HdMap *entries)
{
    HdX86Place table = add_tables(image, program, entries);
    uint64_t starts[SEGMENT_COUNT + 1] = {0};
    for (int i = 0; i < SEGMENT_COUNT; i++)
        starts[i + 1] = align_up(starts[i] + image->segments[i].size, image->align);
    if (starts[SEGMENT_COUNT] > INT32_MAX)
        return false;
    HdNativeHeader header = {.size = starts[SEGMENT_COUNT],
                             .stored_size = starts[SEGMENT_ZEROS],
                             .align = image->align,
                             .code_size = image->segments[SEGMENT_CODE].size,
                             .constants_at = starts[SEGMENT_CONSTANTS],
                             .variables_at = starts[SEGMENT_VARIABLES],
                             .table_at = starts[table.segment] + table.offset,
                             .relocation_count = image->addresses.count};
    text_append(out, &header, sizeof header);
    link_references(out, image, starts);
    for (int i = 0; i < SEGMENT_ZEROS; i++) {
        text_append(out, text_string(&image->segments[i]), image->segments[i].size);
        append_zeros(out, starts[i + 1] - starts[i] - image->segments[i].size);
    }
    return true;
}
