/* Names, registers and immediates. A pointer's register holds an address in its own space. */
#include "target/ptx/printer.h"

#include "support/format.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    char prefix[4], type[5];
} classes[IR_SCALAR_COUNT] = {
    [IR_BOOL] = {"%p", "pred"}, [IR_I32] = {"%r", "b32"},  [IR_I64] = {"%rd", "b64"},
    [IR_F32] = {"%f", "f32"},   [IR_F64] = {"%fd", "f64"}, [IR_PTR] = {"%a", "b64"},
};

/* Every name gets a dollar sign, which keeps it apart from PTX's own. */
const char *ptx_symbol_name(HdArena *arena, const char *symbol)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    HdText name = {.arena = arena};
    for (const char *c = symbol; *c; c++) {
        if (strchr(plain, *c) && (c > symbol || *c > '9'))
            text_putc(&name, *c);
        else if (*c == '.')
            text_puts(&name, "$_");
        else
            text_printf(&name, "$%02x", (unsigned char)*c);
    }
    if (!strchr(text_string(&name), '$'))
        text_putc(&name, '$');
    return text_string(&name);
}

/* Whether a client or another module may ask for it by name. */
static bool is_public(const HdSymbol *symbol)
{
    if (symbol->global && symbol->global->is_mapped)
        return true;
    return symbol->linkage == SYMBOL_EXPORTED || symbol->linkage == SYMBOL_UNDEFINED;
}

const char *ptx_name_of(HdPtxPrinter *p, const HdSymbol *symbol)
{
    const HdPtxGridKernel *grid = map_get_pointer(&p->grid_kernels, symbol);
    if (grid)
        return grid->entry;
    if (p->options->is_standalone && is_public(symbol) &&
        !text_starts_with(symbol->name, "heddle."))
        return arena_strndup(p->arena, symbol->name, strcspn(symbol->name, "."));
    if (strcmp(symbol->name, GPU_ALLOCATE) == 0)
        return "malloc";
    return strcmp(symbol->name, GPU_RELEASE) == 0 ? "free"
                                                  : ptx_symbol_name(p->arena, symbol->name);
}

void ptx_emit(HdPtxPrinter *p, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_puts(&p->body, "    ");
    text_vprintf(&p->body, format, args);
    text_puts(&p->body, ";\n");
    va_end(args);
}

/* Older assemblers take control to go on after a trap, and may then misplace reconvergence. */
void ptx_emit_trap(HdPtxPrinter *p)
{
    ptx_emit(p, "trap");
    ptx_emit(p, "exit");
}

const char *ptx_type(HdPtxPrinter *p, HdIrType type, char kind)
{
    const char *name = classes[ir_scalar_of(type)].type;
    if (name[0] != 'b' || kind == 'b')
        return name;
    char *other = arena_copy(p->arena, name, sizeof classes->type);
    other[0] = kind;
    return other;
}

const char *ptx_space_suffix(HdSpace space)
{
    static const char *const suffixes[] = {
        [SPACE_UNKNOWN] = "",       [SPACE_GLOBAL] = ".global",       [SPACE_SHARED] = ".shared",
        [SPACE_PRIVATE] = ".local", [SPACE_CONSTANT_BANK] = ".const", [SPACE_ARGUMENT] = ".param",
        [SPACE_GENERIC] = ""};
    return suffixes[space];
}

const char *ptx_temporary(HdPtxPrinter *p, HdIrType type)
{
    const char *prefix = classes[ir_scalar_of(type)].prefix;
    char *name = arena_alloc(p->arena, sizeof classes->prefix + FORMAT_MOST_DIGITS);
    memcpy(name, prefix, sizeof classes->prefix);
    format_decimal(name + (prefix[2] ? 3 : 2), p->register_counts[ir_scalar_of(type)]++);
    return name;
}

bool ptx_is_short_pointer(const HdPtxPrinter *p, const HdInst *value)
{
    return value->type == IR_PTR && gpu_space_of(&p->spaces, value) == SPACE_SHARED;
}

HdIrType ptx_register_type(const HdPtxPrinter *p, const HdInst *value)
{
    return ptx_is_short_pointer(p, value) ? IR_I32 : value->type;
}

void ptx_declare_registers(HdPtxPrinter *p)
{
    for (HdIrScalar type = IR_BOOL; type < IR_SCALAR_COUNT; type++)
        if (p->register_counts[type])
            text_printf(p->out, "    .reg .%s %s<%u>;\n", classes[type].type, classes[type].prefix,
                        p->register_counts[type]);
    if (p->short_register_count)
        text_printf(p->out, "    .reg .b16 %%h<%u>;\n", p->short_register_count);
}

static bool is_immediate(const HdInst *value)
{
    return value->op == IR_CONST || value->op == IR_UNDEF;
}

static const char *immediate(HdPtxPrinter *p, const HdInst *value)
{
    int64_t bits = value->op == IR_CONST ? value->number : 0;
    if (value->type == IR_F32)
        return PTX_FORMAT(p, "0f%08" PRIX32, (uint32_t)bits);
    if (value->type == IR_F64)
        return PTX_FORMAT(p, "0d%016" PRIX64, (uint64_t)bits);
    if (bits >= 0) {
        char *digits = arena_alloc(p->arena, FORMAT_MOST_DIGITS + 1);
        format_decimal(digits, (uint64_t)bits);
        return digits;
    }
    return bits == INT64_MIN ? "0x8000000000000000" : PTX_FORMAT(p, "%" PRId64, bits);
}

static const char *moved(HdPtxPrinter *p, HdIrType type, const char *source)
{
    const char *copy = ptx_temporary(p, type);
    ptx_emit(p, "mov.%s %s, %s", ptx_type(p, type, 'u'), copy, source);
    return copy;
}

/* Once, at the start. */
static const char *address_of_symbol(HdPtxPrinter *p, const HdInst *value)
{
    const char **name = &p->registers[value->id];
    if (!*name) {
        HdIrType type = ptx_register_type(p, value);
        *name = ptx_temporary(p, type);
        text_printf(&p->prologue, "    mov.%s %s, %s;\n", ptx_type(p, type, 'u'), *name,
                    ptx_name_of(p, value->symbol));
    }
    return *name;
}

static const char *as_it_is(HdPtxPrinter *p, const HdInst *value)
{
    if (value->op == IR_GLOBAL || value->op == IR_FUNC)
        return address_of_symbol(p, value);
    if (!is_immediate(value))
        return ptx_register(p, value);
    return value->type == IR_BOOL ? moved(p, IR_BOOL, immediate(p, value)) : immediate(p, value);
}

const char *ptx_operand_in(HdPtxPrinter *p, const HdInst *value, HdSpace space)
{
    const char *text = as_it_is(p, value);
    HdSpace own =
        value->type == IR_PTR && !is_immediate(value) ? gpu_space_of(&p->spaces, value) : space;
    if (own == space)
        return text;
    const char *converted = ptx_temporary(p, IR_PTR);
    if (own == SPACE_SHARED) {
        ptx_emit(p, "cvt.s64.s32 %s, %s", converted, text);
        text = converted;
    }
    ptx_emit(p, "cvta%s%s.u64 %s, %s", own == SPACE_GENERIC ? ".to" : "",
             ptx_space_suffix(own == SPACE_GENERIC ? space : own), converted, text);
    if (space != SPACE_SHARED)
        return converted;
    const char *shortened = ptx_temporary(p, IR_I32);
    ptx_emit(p, "cvt.u32.u64 %s, %s", shortened, converted);
    return shortened;
}

const char *ptx_operand(HdPtxPrinter *p, const HdInst *value)
{
    return ptx_operand_in(p, value, SPACE_GENERIC);
}

const char *ptx_operand_for(HdPtxPrinter *p, const HdInst *value, const HdInst *target)
{
    return ptx_operand_in(
        p, value, target->type == IR_PTR ? gpu_space_of(&p->spaces, target) : SPACE_GENERIC);
}

const char *ptx_in_register(HdPtxPrinter *p, const HdInst *value)
{
    const char *text = ptx_operand(p, value);
    return *text == '%' ? text : moved(p, value->type, text);
}

const char *ptx_address_in(HdPtxPrinter *p, const HdInst *pointer, HdSpace space)
{
    HdAddress split = ptx_split_address(pointer);
    bool is_named = split.base->op == IR_GLOBAL && gpu_space_of(&p->spaces, split.base) == space;
    const char *base = is_named                   ? ptx_name_of(p, split.base->symbol)
                       : is_immediate(split.base) ? ptx_in_register(p, split.base)
                                                  : ptx_operand_in(p, split.base, space);
    return split.offset ? PTX_FORMAT(p, "[%s+%" PRId64 "]", base, split.offset)
                        : PTX_FORMAT(p, "[%s]", base);
}
