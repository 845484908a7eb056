/* Declarations of registers, variables and parameters, and the storage that they get. */
#include "ptx/parser.h"

#include <string.h>

enum { MAX_REGISTER_RANGE = 1 << 24, MAX_DIMENSIONS = 32 };

/* What follows the state space in a declaration, up to the first name. */
typedef struct {
    Suffix type;
    uint32_t elements, alignment;
    bool is_managed;
} Shape;

typedef struct {
    Token name;
    uint64_t size;
    bool is_unsized; /* the first dimension is empty */
    uint32_t dimension_count;
    uint64_t strides[MAX_DIMENSIONS]; /* bytes in an element of each dimension */
} Declarator;

static Suffix directive_suffix(Token token)
{
    return token.kind == TOKEN_DIRECTIVE ? suffix_find(token.text + 1, token.length - 1) : S_NONE;
}

static uint32_t parse_alignment(Parser *p)
{
    uint32_t alignment = parse_count(p);
    if (!alignment || alignment & (alignment - 1))
        parser_fail(p, "an alignment must be a power of two");
    return alignment;
}

static Shape parse_shape(Parser *p)
{
    Shape shape = {.elements = 1};
    for (;;) {
        Suffix suffix = directive_suffix(p->token);
        if (parser_accept(p, ".align")) {
            shape.alignment = parse_alignment(p);
        } else if (parser_accept(p, ".attribute")) {
            parser_expect(p, "(");
            parser_expect(p, ".managed");
            parser_expect(p, ")");
            shape.is_managed = true;
        } else if (parser_accept(p, ".ptr")) { /* describes what the parameter points to */
            if (suffix_info[directive_suffix(p->token)].class == CLASS_SPACE)
                parser_take(p);
            if (parser_accept(p, ".align"))
                parse_alignment(p);
        } else if (suffix_info[suffix].class == CLASS_VECTOR) {
            shape.elements = suffix_info[suffix].size;
            parser_take(p);
        } else if (suffix_info[suffix].class <= CLASS_FLOAT && !shape.type) {
            shape.type = suffix;
            parser_take(p);
        } else {
            break;
        }
    }
    if (!shape.type)
        parser_expected(p, "a type");
    if (!shape.alignment)
        shape.alignment = shape.elements * ((type_bits(shape.type) + 7) / 8);
    return shape;
}

static Declarator parse_declarator(Parser *p, Shape shape)
{
    if (shape.type == S_PRED)
        parser_fail(p, "only registers can be predicates");
    Declarator declarator = {.name = parser_name(p), .size = type_bits(shape.type) / 8};
    uint32_t lengths[MAX_DIMENSIONS], count = 0;
    while (count < MAX_DIMENSIONS - 1 && parser_accept(p, "[")) {
        bool is_empty = count == 0 && token_is(p->token, "]");
        declarator.is_unsized |= is_empty;
        lengths[count++] = is_empty ? 0 : parse_count(p);
        parser_expect(p, "]");
    }
    if (shape.elements > 1)
        lengths[count++] = shape.elements;
    declarator.dimension_count = count;
    while (count--) {
        declarator.strides[count] = declarator.size;
        if (__builtin_mul_overflow(declarator.size, lengths[count], &declarator.size) ||
            declarator.size >> WINDOW_SHIFT)
            parser_fail(p, "the array is too large");
    }
    return declarator;
}

/* ---- Initial values ---- */

static uint64_t parse_initial_address(Parser *p)
{
    bool is_generic = token_is(token_after(p->token), "(") && parser_accept(p, "generic");
    if (is_generic)
        parser_expect(p, "(");
    Token name = parser_name(p);
    const Symbol *symbol = symbol_find(p, name);
    if (!symbol)
        parser_fail(p, "'%.*s' is not declared", name.length, name.text);
    if (symbol->kind != SYMBOL_FUNCTION && symbol->space != S_GLOBAL && symbol->space != S_CONST)
        parser_fail(p, "the address of '%.*s' cannot be an initial value", name.length, name.text);
    uint64_t address = symbol_use_address(p, symbol);
    if (is_generic) {
        parser_expect(p, ")");
        address += module_generic_base(p->module, symbol->space);
    }
    return address + parse_offset(p);
}

static uint64_t parse_initial_scalar(Parser *p, Suffix type)
{
    if (p->token.kind == TOKEN_WORD)
        return parse_initial_address(p);
    Number number = parse_number(p);
    if (!token_is(p->token, "("))
        return number_as_type(p, number, type);

    /* 0xFF00(x) is the second byte of x. */
    parser_require(p, (Token){TOKEN_WORD, "mask()", sizeof "mask()" - 1, p->token.line}, 0, 71);
    unsigned shift = number.bits ? __builtin_ctzll(number.bits) : 0;
    if (shift % 8 || number.bits >> shift != 0xff)
        parser_fail(p, "a mask must select one byte");
    parser_take(p);
    uint64_t value = p->token.kind == TOKEN_WORD ? parse_initial_address(p)
                                                 : number_as_type(p, parse_number(p), S_U64);
    parser_expect(p, ")");
    return value >> shift & 0xff;
}

static void parse_initializer(Parser *p, Suffix type, const Declarator *declarator, uint32_t depth,
                              char *bytes)
{
    if (depth == declarator->dimension_count) {
        uint64_t value = parse_initial_scalar(p, type);
        memcpy(bytes, &value, type_bits(type) / 8);
        return;
    }
    uint64_t offset = 0, limit = depth ? declarator->strides[depth - 1] : declarator->size;
    parser_expect(p, "{");
    do {
        if (offset >= limit)
            parser_fail(p, "there are too many initial values");
        parse_initializer(p, type, declarator, depth + 1, bytes + offset);
        offset += declarator->strides[depth];
    } while (parser_accept(p, ","));
    parser_expect(p, "}");
}

/* An array without a size needs its storage before its values are read, since they may point into
 * it. This looks ahead to count them. */
static uint64_t count_initial_elements(const Parser *p)
{
    uint64_t count = 1;
    int depth = 1;
    for (Token token = token_after(p->token); token.kind != TOKEN_END && depth;
         token = token_after(token)) {
        depth += token_is(token, "{") - token_is(token, "}");
        count += depth == 1 && token_is(token, ",");
    }
    return count;
}

/* ---- Storage ---- */

static Allocation *allocate_zeroed(Parser *p, AllocationKind kind, uint64_t size, const char *name)
{
    VEC_PUSH(p->arena, &p->module->allocations, NULL);
    /* Managed memory counts towards no device, but all of it is touched here. */
    Allocation *allocation =
        size <= p->memory->capacity ? memory_allocate(p->memory, kind, p->device, size) : NULL;
    if (!allocation) {
        p->status = CUDA_ERROR_OUT_OF_MEMORY;
        parser_fail(p, "there is no memory for '%s'", name);
    }
    VEC_LAST(&p->module->allocations) = allocation;
    memset(allocation->bytes, 0, size);
    allocation->name = name;
    return allocation;
}

static void place_in_device_memory(Parser *p, Symbol *symbol, Shape shape)
{
    Module *module = p->module;
    const char *name = arena_strndup(p->arena, symbol->name.text, symbol->name.length);
    if (symbol->space == S_GLOBAL) {
        AllocationKind kind = shape.is_managed ? ALLOCATION_MANAGED : ALLOCATION_VARIABLE;
        symbol->address = allocate_zeroed(p, kind, symbol->size, name)->address;
    } else {
        uint64_t offset = align_up(module->constant_bytes, shape.alignment);
        if (offset + symbol->size > MAX_CONSTANT_BYTES)
            parser_fail(p, "the module has more than %d bytes of constants", MAX_CONSTANT_BYTES);
        if (!module->constant_bank)
            module->constant_bank =
                allocate_zeroed(p, ALLOCATION_CONSTANT, MAX_CONSTANT_BYTES, "constant memory");
        module->constant_bytes = (uint32_t)(offset + symbol->size);
        symbol->address = CONST_ORIGIN + offset;
    }
    Variable variable = {symbol->address + module_generic_base(module, symbol->space),
                         symbol->size};
    if (!p->depth)
        map_put_string(p->arena, &module->variables, name,
                       arena_copy(p->arena, &variable, sizeof variable));
}

static void place_in_shared_memory(Parser *p, Symbol *symbol, bool is_dynamic)
{
    Module *module = p->module;
    if (symbol->size > 1 << (SHARED_WINDOW_SHIFT - 1) ||
        module->shared.count == MAX_SHARED_VARIABLES)
        parser_fail(p, "there is too much shared memory");
    if (!is_dynamic) {
        const char *name = arena_strndup(p->arena, symbol->name.text, symbol->name.length);
        VEC_PUSH(p->arena, &module->shared, (SharedVariable){name, (uint32_t)symbol->size});
    }
    symbol->address = (uint64_t)(is_dynamic ? 1 : module->shared.count) << SHARED_WINDOW_SHIFT;
}

static uint32_t reserve(Parser *p, uint32_t *used, uint64_t size, uint32_t alignment)
{
    uint64_t offset = align_up(*used, alignment);
    if (offset + size > MAX_STACK_BYTES)
        parser_fail(p, "the function has more than %d bytes of local memory", MAX_STACK_BYTES);
    *used = (uint32_t)(offset + size);
    return (uint32_t)offset;
}

static void place_in_frame(Parser *p, Symbol *symbol, Shape shape)
{
    Function *function = p->function;
    if (!function)
        parser_fail(p, "a .%s variable belongs in a function", suffix_info[symbol->space].text);
    symbol->in_frame = true;
    symbol->address = reserve(p, &p->frame_used, symbol->size, shape.alignment);
    if (function->frame_bytes < p->frame_used)
        function->frame_bytes = p->frame_used;
    if (symbol->space == S_LOCAL) {
        function->local_bytes += (uint32_t)symbol->size;
        function->locals_end = p->frame_used;
    }
}

/* ---- Declarations ---- */

static Symbol *declare_variable(Parser *p, Suffix space, const Declarator *declarator)
{
    Symbol *symbol = symbol_declare(p, SYMBOL_VARIABLE, declarator->name);
    symbol->space = space;
    symbol->size = declarator->size;
    return symbol;
}

static void parse_device_variable(Parser *p, Suffix space, Shape shape, bool is_extern)
{
    Declarator declarator = parse_declarator(p, shape);
    bool has_value = !is_extern && parser_accept(p, "=");
    if (declarator.is_unsized && has_value)
        declarator.size = count_initial_elements(p) * declarator.strides[0];

    Symbol *symbol = symbol_find(p, declarator.name);
    if (!symbol || !symbol->is_undefined || symbol->space != space ||
        symbol->size != declarator.size || p->depth) {
        symbol = declare_variable(p, space, &declarator);
        place_in_device_memory(p, symbol, shape);
    }
    symbol->is_undefined = is_extern;
    if (!has_value)
        return;
    uint64_t address = symbol->address + module_generic_base(p->module, space);
    const Allocation *allocation = memory_nearest(p->memory, address);
    parse_initializer(p, shape.type, &declarator, 0,
                      allocation->bytes + (address - allocation->address));
}

static void parse_variable(Parser *p, Suffix space, Shape shape, bool is_extern)
{
    if (space == S_GLOBAL || space == S_CONST) {
        parse_device_variable(p, space, shape, is_extern);
        return;
    }
    Declarator declarator = parse_declarator(p, shape);
    Symbol *symbol = declare_variable(p, space, &declarator);
    if (space == S_SHARED)
        place_in_shared_memory(p, symbol, is_extern);
    else
        place_in_frame(p, symbol, shape);
}

static void declare_registers(Parser *p, Token name, Shape shape)
{
    if (!p->function || shape.elements > 1)
        parser_fail(p, "the simulator has only scalar registers, within functions");
    bool is_range = parser_accept(p, "<");
    Symbol *symbol = symbol_declare(p, is_range ? SYMBOL_REGISTER_RANGE : SYMBOL_REGISTER, name);
    symbol->type = shape.type;
    symbol->size = is_range ? parse_count(p) : 1;
    if (symbol->size > MAX_REGISTER_RANGE)
        parser_fail(p, "there are too many registers");
    symbol->slots = ARENA_ARRAY(p->scratch, Slot, symbol->size);
    if (is_range)
        parser_expect(p, ">");
}

bool parse_variables(Parser *p, bool is_extern)
{
    Suffix space = directive_suffix(p->token);
    bool is_register = token_is(p->token, ".reg");
    if (!is_register && suffix_info[space].class != CLASS_SPACE)
        return false;
    parser_take(p);
    Shape shape = parse_shape(p);
    do {
        if (is_register)
            declare_registers(p, parser_name(p), shape);
        else
            parse_variable(p, space, shape, is_extern);
    } while (parser_accept(p, ","));
    parser_expect(p, ";");
    return true;
}

Parameter parse_parameter(Parser *p, Function *function, bool declares)
{
    if (!function->is_kernel && parser_accept(p, ".reg")) {
        Shape shape = parse_shape(p);
        Token name = parser_name(p);
        if (shape.type == S_PRED)
            parser_fail(p, "a parameter cannot be a predicate");
        if (declares)
            declare_registers(p, name, shape);
        Slot slot = declares ? symbol_find_register(p, name, &shape.type) : SLOT_NONE;
        return (Parameter){false, slot, type_bits(shape.type) / 8};
    }
    parser_expect(p, ".param");
    Shape shape = parse_shape(p);
    Declarator declarator = parse_declarator(p, shape);
    Parameter parameter = {true, 0, (uint32_t)declarator.size};
    if (!declares)
        return parameter;
    Symbol *symbol = declare_variable(p, S_PARAM, &declarator);
    if (function->is_kernel) {
        parameter.where = reserve(p, &function->parameter_bytes, symbol->size, shape.alignment);
        symbol->address = PARAM_ORIGIN + parameter.where;
    } else {
        place_in_frame(p, symbol, shape);
        parameter.where = (uint32_t)symbol->address;
    }
    return parameter;
}
