/* Variables with static storage. */
#include "target/ptx/printer.h"

#include <heddle/gpu_abi.h>
#include <inttypes.h>
#include <string.h>

enum { WIDEST_ACCESS = 16, WORD = 4, POINTER = 8, VALUES_PER_LINE = 24 };

static uint32_t alignment(uint32_t align)
{
    return align > WIDEST_ACCESS ? align : WIDEST_ACCESS;
}

const char *ptx_object(HdPtxPrinter *p, const char *name, uint64_t size, uint32_t align)
{
    /* One that is smaller than the widest access needs no more than its own size. */
    uint32_t wanted = size <= WORD ? WORD : size < WIDEST_ACCESS ? POINTER : WIDEST_ACCESS;
    return PTX_FORMAT(p, ".align %u .b8 %s[%" PRIu64 "]", align > wanted ? align : wanted, name,
                      size ? align_up(size, WORD) : WORD);
}

uint64_t ptx_object_footprint(uint64_t size, uint32_t align)
{
    uint64_t padded = align_up(size, WIDEST_ACCESS);
    return padded + alignment(align) - WIDEST_ACCESS;
}

/* One with pointers in it is an array of those, as PTX before 7.1 has no other way to say them. */
static void print_declaration(HdPtxPrinter *p, const HdSymbol *symbol, const char *linkage)
{
    const HdGlobal *global = symbol->global;
    const char *name = ptx_name_of(p, symbol);
    const char *space = global->space == GLOBAL_MANAGED
                            ? ".global .attribute(.managed)"
                            : ptx_space_suffix(gpu_space_of_variable(global));
    if (global->space == GLOBAL_DYNAMIC_SHARED)
        text_printf(p->out, ".extern .shared .align %u .b8 %s[]", alignment(global->align), name);
    else if (global->relocations.count)
        text_printf(p->out, "%s%s .align %u .u64 %s[%" PRIu64 "]", linkage, space,
                    alignment(global->align), name, (global->size + POINTER - 1) / POINTER);
    else
        text_printf(p->out, "%s%s %s", linkage, space,
                    ptx_object(p, name, global->size, global->align));
}

static void print_address(HdPtxPrinter *p, const HdSymbol *holder, const HdRelocation *relocation)
{
    const char *name = ptx_name_of(p, relocation->symbol);
    if (relocation->offset % POINTER || (relocation->symbol->func && relocation->addend))
        diag_error(p->diags, holder->loc,
                   "PTX cannot initialise '%s' with an address that is not aligned",
                   holder->source_name);
    else if (relocation->symbol->func)
        text_puts(p->out, name);
    else
        text_printf(p->out, "generic(%s)+%" PRId64, name, relocation->addend);
}

static void print_initialiser(HdPtxPrinter *p, const HdSymbol *symbol)
{
    const HdGlobal *global = symbol->global;
    const HdRelocation *relocation = global->relocations.items;
    uint32_t relocations_left = global->relocations.count;
    uint64_t step = relocations_left ? POINTER : 1, end = global->size;
    while (step == 1 && end > 1 && !global->data[end - 1])
        end--;
    for (uint64_t at = 0; at < end; at += step) {
        text_puts(p->out, !at ? " = {" : at / step % VALUES_PER_LINE ? ", " : ",\n    ");
        uint64_t value = 0;
        memcpy(&value, global->data + at, end - at < step ? end - at : step);
        if (relocations_left && relocation->offset < at + step) {
            print_address(p, symbol, relocation++);
            relocations_left--;
        } else {
            text_printf(p->out, step == 1 ? "%" PRIu64 : "0x%" PRIx64, value);
        }
    }
    text_puts(p->out, end ? "}" : "");
}

/* The driver finds a variable by name even if other modules cannot. */
static const char *standalone_linkage(const HdSymbol *symbol)
{
    if (symbol->linkage == SYMBOL_UNDEFINED)
        return ".extern ";
    if (!symbol->global->is_mapped || symbol->linkage == SYMBOL_INTERNAL)
        return "";
    return symbol->linkage == SYMBOL_WEAK ? ".weak " : ".visible ";
}

typedef enum { UNSEEN, OPEN, ANNOUNCED, PRINTED } HdProgress;

/* A name must be declared before it is used, so what a variable points to comes first. Only one
 * that is part of a cycle needs a declaration of its own. */
static void print_variable(HdPtxPrinter *p, const HdSymbol *symbol, HdMap *states)
{
    HdProgress *progress = map_get_pointer(states, symbol);
    if (*progress == OPEN) {
        print_declaration(p, symbol, ".extern ");
        text_puts(p->out, ";\n");
        *progress = ANNOUNCED;
    }
    if (*progress != UNSEEN)
        return;
    *progress = OPEN;
    VEC_FOR_EACH(relocation, &symbol->global->relocations)
        if (relocation->symbol->global)
            print_variable(p, relocation->symbol, states);

    bool is_visible = *progress == ANNOUNCED || symbol->global->is_mapped ||
                      strcmp(symbol->name, HD_GPU_STATE) == 0;
    print_declaration(p, symbol,
                      p->options->is_standalone && *progress != ANNOUNCED
                          ? standalone_linkage(symbol)
                      : is_visible ? ".visible "
                                   : "");
    if (symbol->global->data)
        print_initialiser(p, symbol);
    text_puts(p->out, ";\n");
    *progress = PRINTED;
}

void ptx_print_variables(HdPtxPrinter *p)
{
    HdMap states = {0};
    VEC_FOR_EACH(symbol, &p->module->symbols)
        map_put_pointer(p->arena, &states, *symbol, ARENA_NEW(p->arena, HdProgress));
    VEC_FOR_EACH(symbol, &p->module->symbols)
        if ((*symbol)->global)
            print_variable(p, *symbol, &states);
}
