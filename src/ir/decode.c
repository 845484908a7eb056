/* Reads the binary form: see format.h. It trusts no byte. Every count is bounded by the bytes that
 * are left and every index is checked; what is well-formed but wrong is the verifier's to find. */
#include "ir/format.h"
#include "ir/verify.h"

#include <string.h>

typedef struct {
    HdArena *arena;
    HdDiags *diags;
    const HdEncodedModule *encoded;
    HdBytes rest;
    jmp_buf failed;

    HdResolver *resolve;
    void *context;
    HdFunc *fn;
    HdValueList values;
    HdLoc loc; /* of the latest instruction */
    uint32_t depth;
} HdDecoder;

void ir_report_damage(HdDiags *diags, const char *detail)
{
    diag_error(diags, (HdLoc){0}, "device code is damaged: %s", detail);
}

static _Noreturn void fail(HdDecoder *d, const char *detail)
{
    ir_report_damage(d->diags, detail);
    longjmp(d->failed, 1);
}

/* ---- Numbers ---- */

static const char *get_bytes(HdDecoder *d, uint64_t size)
{
    if (size > d->rest.size)
        fail(d, "it ends too early");
    d->rest = (HdBytes){d->rest.data + size, d->rest.size - size};
    return d->rest.data - size;
}

static uint64_t get(HdDecoder *d)
{
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)*get_bytes(d, 1);
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    fail(d, "a number is too long");
}

static int64_t get_signed(HdDecoder *d)
{
    uint64_t number = get(d);
    return (int64_t)(number >> 1 ^ -(number & 1));
}

static uint32_t checked(HdDecoder *d, uint64_t number, uint64_t limit)
{
    if (number >= limit || number > UINT32_MAX)
        fail(d, "a number is out of range");
    return (uint32_t)number;
}

static uint32_t get_below(HdDecoder *d, uint64_t limit)
{
    return checked(d, get(d), limit);
}

static uint32_t get_u32(HdDecoder *d)
{
    return get_below(d, UINT64_MAX);
}

/* Of things that take at least a byte each. */
static uint32_t get_count(HdDecoder *d)
{
    return get_below(d, d->rest.size);
}

static HdIrType get_type(HdDecoder *d)
{
    return (HdIrType)get_below(d, IR_SCALAR_COUNT);
}

static uint32_t index_entry(const HdEncodedModule *encoded, HdIndexPart part, uint32_t number)
{
    uint32_t entry;
    memcpy(&entry, encoded->index[part] + number * sizeof entry, sizeof entry);
    return entry;
}

static void go_to(HdDecoder *d, HdIndexPart part, uint32_t number)
{
    d->rest = d->encoded->bytes;
    get_bytes(d, index_entry(d->encoded, part, number));
}

static const char *get_text(HdDecoder *d)
{
    uint64_t length = get(d);
    return arena_strndup(d->arena, get_bytes(d, length), length);
}

static const char *string_numbered(HdDecoder *d, uint32_t number)
{
    const char **string = &d->encoded->strings.items[number];
    if (!*string) {
        HdBytes rest = d->rest;
        go_to(d, INDEX_STRINGS, number);
        *string = get_text(d);
        d->rest = rest;
    }
    return *string;
}

static const char *get_string(HdDecoder *d)
{
    return string_numbered(d, get_below(d, d->encoded->strings.count));
}

static const char *get_file(HdDecoder *d)
{
    uint32_t number = get_below(d, d->encoded->strings.count + 1ULL);
    return number ? string_numbered(d, number - 1) : NULL;
}

/* ---- The header and the table ---- */

static const char *header_fault(HdBytes bytes, HdEncodedHeader *header)
{
    if (bytes.size < sizeof *header)
        return "it ends too early";
    memcpy(header, bytes.data, sizeof *header);
    if (memcmp(header->magic, IR_MAGIC, sizeof header->magic) != 0)
        return "it does not start as a module does";
    if (header->size > bytes.size - sizeof *header)
        return "it ends too early";
    if (header->checksum != hash_bytes(bytes.data + sizeof *header, header->size))
        return "its checksum is wrong";
    return NULL;
}

/* The size of the module that `bytes` starts with, or 0 after reporting an error. */
static size_t check_header(HdDiags *diags, HdBytes bytes)
{
    HdEncodedHeader header;
    const char *fault = header_fault(bytes, &header);
    if (fault) {
        ir_report_damage(diags, fault);
        return 0;
    }
    if (header.version != IR_BINARY_VERSION) {
        diag_error(
            diags, (HdLoc){0},
            "device code has IR version %u, but this heddle reads version %d; compile it again",
            header.version, IR_BINARY_VERSION);
        return 0;
    }
    return sizeof header + header.size;
}

HdBytes ir_take_module(HdDiags *diags, HdBytes *modules)
{
    HdBytes rest = *modules;
    while (rest.size && !*rest.data)
        rest = (HdBytes){rest.data + 1, rest.size - 1};
    size_t size = rest.size ? check_header(diags, rest) : 0;
    *modules = size ? (HdBytes){rest.data + size, rest.size - size} : (HdBytes){0};
    return (HdBytes){rest.data, size};
}

static HdAnnotationValue get_annotation_value(HdDecoder *d, uint32_t depth)
{
    HdAnnotationValue value = {.kind = get_below(d, ANNOTATION_LIST + 1)};
    switch (value.kind) {
    case ANNOTATION_REAL: memcpy(&value.real, &(uint64_t){get(d)}, sizeof value.real); break;
    case ANNOTATION_STRING:
        value.string.size = get(d);
        value.string.data =
            arena_copy(d->arena, get_bytes(d, value.string.size), value.string.size);
        break;
    case ANNOTATION_LIST:
        checked(d, depth, ANNOTATION_MAX_DEPTH);
        for (uint32_t count = get_count(d); count; count--)
            VEC_PUSH(d->arena, &value.items, get_annotation_value(d, depth + 1));
        break;
    default: value.integer = (uint64_t)get_signed(d); break;
    }
    return value;
}

/* It is checked here, since readers of the table alone run no verifier. */
static HdKernelFact get_fact(HdDecoder *d)
{
    HdKernelFact fact = {.kind = get_below(d, FACT_COUNT)};
    fact.archs.low = (int)get_below(d, ARCH_LAST + 1ULL);
    fact.archs.high = (int)get_below(d, ARCH_LAST + 1ULL);
    fact.values = get_annotation_value(d, 0);
    if (!ir_fact_is_valid(&fact))
        fail(d, "a kernel's metadata is malformed");
    return fact;
}

static HdKernelInfo *get_kernel(HdDecoder *d, uint32_t arg_count)
{
    HdKernelInfo *kernel = ARENA_NEW(d->arena, HdKernelInfo);
    kernel->kind = get_below(d, KERNEL_GRID + 1);
    if (kernel->kind == KERNEL_GRID)
        kernel->mangled_name = get_string(d);
    for (uint32_t i = 0; i < arg_count; i++) {
        HdKernelArg arg = {.name = get_string(d)};
        arg.type_name = get_string(d);
        arg.qualifiers = get_u32(d);
        arg.size = get(d);
        arg.align = get_u32(d);
        arg.is_by_value = get_below(d, 2);
        arg.space = get_below(d, ARG_SPACE_COUNT);
        VEC_PUSH(d->arena, &kernel->args, arg);
    }
    for (uint32_t count = get_count(d); count; count--)
        VEC_PUSH(d->arena, &kernel->facts, get_fact(d));
    return kernel;
}

static HdSymbol *get_func(HdDecoder *d, const char *name, uint32_t bits)
{
    HdFunc *fn = ir_add_func(d->encoded->declarations, name, get_type(d));
    for (uint32_t count = get_count(d); count; count--)
        ir_add_func_param(fn, get_type(d));
    fn->inlining = get_below(d, INLINE_NEVER + 1);
    if (bits & SYMBOL_BIT_KERNEL)
        fn->kernel = get_kernel(d, fn->params.count);
    return fn->symbol;
}

static HdSymbol *get_global(HdDecoder *d, const char *name, uint32_t bits)
{
    HdSymbol *symbol = ir_add_global(d->encoded->declarations, name);
    symbol->global->size = get(d);
    symbol->global->align = get_u32(d);
    symbol->global->space = get_below(d, GLOBAL_SPACE_COUNT);
    symbol->global->is_constant = bits & SYMBOL_BIT_CONSTANT;
    symbol->global->is_mapped = bits & SYMBOL_BIT_MAPPED;
    return symbol;
}

static HdEncodedSymbol get_symbol(HdDecoder *d)
{
    uint32_t offset = (uint32_t)(d->rest.data - d->encoded->bytes.data);
    const char *name = get_string(d);
    const char *source_name = get_string(d);
    if (!*name || ir_find_symbol(d->encoded->declarations, name))
        fail(d, "a symbol has no name of its own");
    uint32_t bits = get_below(d, SYMBOL_BITS + 1);
    HdSymbolLinkage linkage = get_below(d, SYMBOL_INTERNAL + 1);
    HdLoc loc = {.file = get_file(d)};
    loc.line = get_u32(d);
    loc.column = get_u32(d);

    HdSymbol *symbol = bits & SYMBOL_BIT_FUNC ? get_func(d, name, bits) : get_global(d, name, bits);
    symbol->source_name = source_name;
    symbol->linkage = linkage;
    symbol->from_system_header = bits & SYMBOL_BIT_SYSTEM;
    symbol->loc = loc;
    return (HdEncodedSymbol){symbol, {NULL, get(d)}, bits & SYMBOL_BIT_DATA, offset};
}

static void get_end(HdDecoder *d)
{
    if (d->rest.size)
        fail(d, "bytes are left over");
}

static void get_table(HdDecoder *d, HdEncodedModule *encoded)
{
    get_bytes(d, sizeof(HdEncodedHeader));
    for (uint32_t count = get_count(d); count; count--) {
        VEC_PUSH(d->arena, &encoded->string_offsets,
                 (uint32_t)(d->rest.data - encoded->bytes.data));
        VEC_PUSH(d->arena, &encoded->strings, get_text(d));
    }
    for (uint32_t count = get_count(d); count; count--)
        VEC_PUSH(d->arena, &encoded->symbols, get_symbol(d));
    VEC_FOR_EACH(symbol, &encoded->symbols)
        symbol->body.data = get_bytes(d, symbol->body.size);
    get_end(d);
}

/* Takes any index off the end of `encoded->bytes`. Its footer is zeroed if there is none. */
static HdIndexFooter split_index(HdEncodedModule *encoded)
{
    HdBytes bytes = encoded->bytes;
    HdEncodedHeader header;
    HdIndexFooter footer;
    if (bytes.size < sizeof header + sizeof footer)
        return (HdIndexFooter){0};
    memcpy(&header, bytes.data, sizeof header);
    memcpy(&footer, bytes.data + bytes.size - sizeof footer, sizeof footer);
    const uint64_t counts[] = {footer.string_count, footer.symbol_count, footer.symbol_count,
                               footer.slot_count};
    uint64_t size = sizeof(uint32_t) * (counts[0] + counts[1] + counts[2] + counts[3]);
    if (memcmp(footer.magic, IR_INDEX_MAGIC, sizeof footer.magic) != 0 ||
        header.size > bytes.size ||
        sizeof header + header.size + size + sizeof footer != bytes.size)
        return (HdIndexFooter){0};
    encoded->bytes.size = sizeof header + header.size;
    const char *at = bytes.data + encoded->bytes.size;
    for (HdIndexPart part = 0; part < INDEX_PART_COUNT; at += sizeof(uint32_t) * counts[part++])
        encoded->index[part] = at;
    return footer;
}

bool ir_decode_table(HdEncodedModule *encoded, HdArena *arena, HdDiags *diags, HdBytes bytes)
{
    *encoded = (HdEncodedModule){.declarations = ir_module_new(arena), .bytes = bytes};
    split_index(encoded);
    HdDecoder decoder = {
        .arena = arena, .diags = diags, .encoded = encoded, .rest = encoded->bytes};
    if (!check_header(diags, bytes))
        return false;
    if (setjmp(decoder.failed))
        return false;
    get_table(&decoder, encoded);
    return true;
}

bool ir_open_library(HdEncodedModule *encoded, HdArena *arena, HdDiags *diags, HdBytes bytes)
{
    *encoded = (HdEncodedModule){.declarations = ir_module_new(arena), .bytes = bytes};
    HdIndexFooter footer = split_index(encoded);
    if (!footer.slot_count)
        return ir_decode_table(encoded, arena, diags, bytes);
    encoded->slot_count = footer.slot_count;
    encoded->strings.count = footer.string_count;
    encoded->strings.items = ARENA_ARRAY(arena, const char *, footer.string_count);
    encoded->symbols.count = footer.symbol_count;
    encoded->symbols.items = ARENA_ARRAY(arena, HdEncodedSymbol, footer.symbol_count);
    return true;
}

const HdSymbol *ir_decode_symbol(const HdEncodedModule *encoded, uint32_t index, HdDiags *diags)
{
    if (encoded->symbols.items[index].symbol)
        return encoded->symbols.items[index].symbol;
    HdDecoder decoder = {.arena = encoded->declarations->arena, .diags = diags, .encoded = encoded};
    if (setjmp(decoder.failed))
        return NULL;
    go_to(&decoder, INDEX_SYMBOLS, index);
    HdEncodedSymbol symbol = get_symbol(&decoder);
    go_to(&decoder, INDEX_BODIES, index);
    symbol.body.data = get_bytes(&decoder, symbol.body.size);
    encoded->symbols.items[index] = symbol;
    return symbol.symbol;
}

void ir_mark_candidates(const HdEncodedModule *encoded, const char *name, bool *flags)
{
    uint64_t hash = hash_bytes(name, strlen(name));
    for (uint32_t i = 0; i < encoded->slot_count; i++) {
        uint32_t entry = index_entry(encoded, INDEX_SLOTS, (hash + i) & (encoded->slot_count - 1));
        if (entry - 1 >= encoded->symbols.count)
            return;
        flags[entry - 1] = true;
    }
}

HdModule *ir_read_symbols(HdArena *arena, HdDiags *diags, HdBytes encoded)
{
    HdEncodedModule module;
    return ir_decode_table(&module, arena, diags, encoded) ? module.declarations : NULL;
}

/* ---- Bodies ---- */

static HdSymbol *resolve_symbol(HdDecoder *d, uint64_t index)
{
    HdSymbol *symbol = d->resolve(d->context, checked(d, index, d->encoded->symbols.count));
    if (!symbol)
        longjmp(d->failed, 1);
    return symbol;
}

static HdValue get_operand(HdDecoder *d)
{
    uint64_t tagged = get(d), number = tagged >> OPERAND_KIND_BITS;
    HdOperandKind kind = tagged & ((1 << OPERAND_KIND_BITS) - 1);
    if (kind == OPERAND_VALUE)
        return d->values.items[d->values.count - 1 - checked(d, number, d->values.count)];
    if (kind == OPERAND_SYMBOL)
        return ir_address_of(d->fn, resolve_symbol(d, number));
    HdIrType type = (HdIrType)checked(d, number, IR_SCALAR_COUNT);
    return kind == OPERAND_UNDEF ? ir_undef(d->fn, type) : ir_const(d->fn, type, get_signed(d));
}

static HdInst *get_head(HdDecoder *d)
{
    HdOp op = get_below(d, IR_FIRST_VECTOR_OP);
    if (ir_op_info[op].flags & OP_FLOATING)
        fail(d, "a constant stands in a block");
    uint32_t bits = get_below(d, INST_BITS + 1);
    HdInst *inst =
        ir_new_inst(d->fn, op, (HdIrType)checked(d, bits & INST_TYPE_MASK, IR_SCALAR_COUNT));
    if (bits & INST_BIT_DETAILS) {
        inst->flags = (uint16_t)get_below(d, 1 << IR_FLAG_COUNT);
        inst->memory = get_below(d, MEM_COUNT);
        inst->align = get_u32(d);
    }
    if (bits & INST_BIT_NEW_FILE)
        d->loc.file = get_file(d);
    if (bits & INST_BIT_NEW_PLACE) {
        d->loc.line += (uint32_t)get_signed(d);
        d->loc.column = get_u32(d);
    }
    inst->loc = d->loc;
    return inst;
}

static void get_immediate(HdDecoder *d, HdInst *inst)
{
    HdImmediate immediate = ir_op_info[inst->op].immediate;
    if (immediate == IMM_NUMBER) {
        inst->number = get_signed(d);
    } else if (immediate == IMM_COMBINER) {
        inst->combiner = get_below(d, IR_FIRST_VECTOR_OP);
    } else if (immediate == IMM_TARGET) {
        inst->target = ir_parent(inst);
        for (uint32_t skipped = get_below(d, d->depth); skipped; skipped--)
            inst->target = ir_parent(inst->target);
    }
}

static void number_values(HdDecoder *d, const HdValueList *values)
{
    VEC_FOR_EACH(value, values)
        VEC_PUSH(d->arena, &d->values, *value);
}

static void get_block(HdDecoder *d, HdBlock *block);

static void get_construct(HdDecoder *d, HdInst *inst)
{
    if (++d->depth > IR_MAX_NESTING) {
        diag_error(d->diags, inst->loc, "device code nests more than %d deep", IR_MAX_NESTING);
        longjmp(d->failed, 1);
    }
    for (uint32_t count = get_count(d); count; count--)
        ir_add_param(d->fn, inst, get_type(d));
    for (uint32_t count = get_count(d); count; count--)
        ir_add_result(d->fn, inst, get_type(d));
    number_values(d, &inst->construct->params);
    IR_FOR_EACH_ARM(arm, inst)
        get_block(d, arm);
    number_values(d, &inst->construct->results);
    d->depth--;
}

static void get_block(HdDecoder *d, HdBlock *block)
{
    do {
        HdInst *inst = get_head(d);
        ir_insert(block, NULL, inst);
        get_immediate(d, inst);
        for (uint32_t count = get_count(d); count; count--)
            ir_add_arg(d->fn, inst, get_operand(d));
        if (inst->construct)
            get_construct(d, inst);
        else if (inst->type != IR_VOID)
            VEC_PUSH(d->arena, &d->values, inst);
    } while (!ir_has(block->last, OP_TERMINATOR));
}

static void get_data(HdDecoder *d, HdGlobal *global, bool has_data)
{
    if (has_data)
        global->data = arena_copy(d->arena, get_bytes(d, global->size), global->size);
    for (uint32_t count = get_count(d); count; count--) {
        HdRelocation relocation = {.offset = get(d)};
        relocation.symbol = resolve_symbol(d, get(d));
        relocation.addend = get_signed(d);
        VEC_PUSH(d->arena, &global->relocations, relocation);
    }
}

bool ir_decode_body(const HdEncodedModule *encoded, uint32_t index, HdSymbol *into, HdDiags *diags,
                    HdResolver *resolve, void *context)
{
    const HdEncodedSymbol *from = &encoded->symbols.items[index];
    HdDecoder decoder = {.arena = encoded->declarations->arena,
                         .diags = diags,
                         .encoded = encoded,
                         .rest = from->body,
                         .resolve = resolve,
                         .context = context,
                         .fn = into->func,
                         .loc = into->loc};
    if (setjmp(decoder.failed))
        return false;
    if (into->func) {
        number_values(&decoder, &into->func->params);
        get_block(&decoder, &into->func->body);
    } else {
        get_data(&decoder, into->global, from->has_data);
    }
    get_end(&decoder);
    return true;
}
