/* Loads, stores and atomics, in the forms that the target has for each kind of memory. */
#include "target/spirv/lower.h"

enum { MAX_DEPTH = 6 };

typedef struct {
    const HdShader *shader;
    HdFunc *fn;
    const HdPointers *pointers;
    /* By id, for a pointer into a bank that is chosen by a jump or a select: its offset there. */
    HdValue *offsets;
} HdLowering;

/* ---- Offsets in banks. They take 32 bits, and mostly need no division to become indices. ---- */

/* words * the word's size + bytes */
typedef struct {
    HdValue words, bytes;
} HdOffset;

static HdValue low_half(HdBuilder *b, HdValue value, int depth)
{
    bool distributes = value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MUL;
    if (!distributes || depth == MAX_DEPTH)
        return ir_convert(b, IR_TRUNC, IR_I32, value);
    HdValue x = low_half(b, ir_arg(value, 0), depth + 1);
    return ir_binary(b, value->op, x, low_half(b, ir_arg(value, 1), depth + 1));
}

static void add_term(HdBuilder *b, HdOffset *offset, HdValue term, int64_t word_size, int depth)
{
    if (term->op == IR_ADD && depth < MAX_DEPTH) {
        add_term(b, offset, ir_arg(term, 0), word_size, depth + 1);
        add_term(b, offset, ir_arg(term, 1), word_size, depth + 1);
        return;
    }
    const HdInst *factor = term->op == IR_MUL ? ir_arg(term, 1) : term;
    if (factor->op != IR_CONST || factor->number % word_size) {
        offset->bytes = ir_binary(b, IR_ADD, offset->bytes, low_half(b, term, 0));
        return;
    }
    HdValue words = ir_i32(b, factor->number / word_size);
    if (term != factor)
        words = ir_binary(b, IR_MUL, low_half(b, ir_arg(term, 0), 0), words);
    offset->words = ir_binary(b, IR_ADD, offset->words, words);
}

static HdOffset offset_of(const HdLowering *l, HdBuilder *b, HdValue pointer, int64_t word_size)
{
    HdOffset offset = {ir_i32(b, 0), ir_i32(b, 0)};
    if (pointer->op == IR_PTRADD) {
        offset = offset_of(l, b, ir_arg(pointer, 0), word_size);
        add_term(b, &offset, ir_arg(pointer, 1), word_size, 0);
    } else if (spirv_place_of(l->pointers, pointer)) {
        add_term(b, &offset, ir_i64(b, spirv_place_of(l->pointers, pointer)->offset), word_size, 0);
    } else if (pointer->op != IR_UNDEF && l->offsets[pointer->id]) {
        offset.bytes = l->offsets[pointer->id];
    }
    return offset;
}

static HdValue bytes_of(const HdLowering *l, HdBuilder *b, HdValue pointer)
{
    HdOffset offset = offset_of(l, b, pointer, 1);
    return ir_binary(b, IR_ADD, offset.words, offset.bytes);
}

static bool is_in_bank(const HdLowering *l, const HdInst *value)
{
    return value->type == IR_PTR && spirv_bank_behind(l->pointers, value) != NO_BANK;
}

/* Each of a construct's pointers into a bank gets a companion, which is its offset. */
static void add_companions(HdLowering *l, HdInst *construct, const HdValueList *values,
                           HdValue (*add)(HdFunc *, HdInst *, HdIrType))
{
    for (uint32_t i = 0, count = values->count; i < count; i++) {
        const HdInst *value = values->items[i];
        if (is_in_bank(l, value))
            l->offsets[value->id] = add(l->fn, construct, IR_I32);
    }
}

static void carry_offsets(HdLowering *l, HdBuilder *b, HdInst *inst)
{
    if (inst->construct) {
        add_companions(l, inst, &inst->construct->params, ir_add_param);
        add_companions(l, inst, &inst->construct->results, ir_add_result);
    }
    if (inst->op == IR_SELECT && is_in_bank(l, inst)) {
        HdValue if_true = bytes_of(l, b, ir_arg(inst, 1));
        l->offsets[inst->id] =
            ir_select(b, ir_arg(inst, 0), if_true, bytes_of(l, b, ir_arg(inst, 2)));
    } else if (inst->op == IR_BREAK || inst->op == IR_NEXT || inst->op == IR_LOOP) {
        for (uint32_t i = 0, count = inst->args.count; i < count; i++)
            if (gpu_pointer_destination(inst, i) && is_in_bank(l, gpu_pointer_destination(inst, i)))
                ir_add_arg(l->fn, inst, bytes_of(l, b, ir_arg(inst, i)));
    }
}

/* ---- Accesses by way of whole words ---- */

static bool reads_only(const HdInst *access)
{
    return access->op == IR_LOAD || access->op == IR_ATOMIC_LOAD;
}

static bool writes_only(const HdInst *access)
{
    return access->op == IR_STORE || access->op == IR_ATOMIC_STORE;
}

static HdValue access_word(HdBuilder *b, const HdInst *model, HdOp op, HdWordPart part,
                           HdValue value)
{
    bool has_result = op != IR_STORE && op != IR_ATOMIC_STORE;
    HdValue access = ir_build(b, op, has_result ? part.type : IR_VOID, part.address, value, NULL);
    access->memory = ir_memory_of(part.type);
    access->flags = model->flags & (gpu_is_atomic_access(access) ? IR_ORDERED | IR_SYSTEM_SCOPE
                                                                 : IR_VOLATILE | IR_INVARIANT);
    return access;
}

/* No other thread can see the word, so an atomic is a load and a store. */
static HdValue access_alone(HdBuilder *b, const HdInst *inst, const HdWordPart *parts,
                            uint32_t count)
{
    HdValue word = access_word(b, inst, IR_LOAD, parts[0], NULL);
    HdWordPart whole = parts[0];
    if (count == 2) {
        HdValue high =
            ir_convert(b, IR_ZEXT, IR_I64, access_word(b, inst, IR_LOAD, parts[1], NULL));
        word = ir_binary(b, IR_OR, ir_convert(b, IR_ZEXT, IR_I64, word),
                         ir_binary_const(b, IR_SHL, high, 32));
        whole.type = IR_I64;
    }
    HdValue old = gpu_take_part(b, inst, whole, word);
    if (reads_only(inst))
        return old;
    word = gpu_put_part(b, inst, whole, word, gpu_atomic_result(b, inst, old));
    for (uint32_t i = 0; i < count; i++) {
        HdValue piece = ir_binary_const(b, IR_LSHR, word, 32 * (int64_t)i);
        access_word(b, inst, IR_STORE, parts[i],
                    count == 2 ? ir_convert(b, IR_TRUNC, IR_I32, piece) : piece);
    }
    return old;
}

/* Other threads may store to the rest of the word meanwhile. */
static void store_part(HdBuilder *b, const HdInst *store, HdWordPart part)
{
    HdValue value = ir_arg(store, 1);
    HdValue with_ones = gpu_put_part(b, store, part, ir_const(b->fn, part.type, -1), value);
    HdValue with_zeros = gpu_put_part(b, store, part, ir_const(b->fn, part.type, 0), value);
    access_word(b, store, IR_ATOMIC_UPDATE, part, with_ones)->combiner = IR_AND;
    access_word(b, store, IR_ATOMIC_UPDATE, part, with_zeros)->combiner = IR_OR;
}

static bool has_integer_atomic(const HdInst *atomic)
{
    return atomic->op != IR_ATOMIC_UPDATE ||
           (ir_type_in(atomic->type, TYS_INT) && atomic->combiner != IR_MUL);
}

static HdValue access_among_others(HdBuilder *b, const HdInst *inst, HdWordPart part)
{
    bool is_whole = ir_memory_size(inst->memory) == ir_type_size(part.type);
    if (reads_only(inst))
        return gpu_take_part(b, inst, part, access_word(b, inst, inst->op, part, NULL));
    if (inst->op == IR_STORE && !is_whole) {
        store_part(b, inst, part);
        return NULL;
    }
    if (!is_whole || !has_integer_atomic(inst))
        return gpu_update_part(b, inst, part);
    HdValue access =
        access_word(b, inst, inst->op, part, ir_convert(b, IR_BITCAST, part.type, ir_arg(inst, 1)));
    access->number = inst->number;
    if (inst->op == IR_ATOMIC_CAS)
        ir_add_arg(b->fn, access, ir_arg(inst, 2));
    return writes_only(inst) ? NULL : ir_convert(b, IR_BITCAST, inst->type, access);
}

/* ---- Each kind of memory ---- */

static HdValue access_bank(const HdLowering *l, HdBuilder *b, const HdInst *inst, int32_t number,
                           HdOffset offset)
{
    const HdBank *bank = &l->shader->banks.items[number];
    uint32_t size = ir_memory_size(inst->memory), word_size = ir_type_size(bank->word);
    HdValue index = ir_binary(b, IR_ADD, offset.words,
                              ir_binary_const(b, IR_ASHR, offset.bytes, __builtin_ctz(word_size)));
    HdValue shift =
        size >= word_size
            ? ir_i32(b, 0)
            : ir_binary_const(b, IR_MUL, ir_binary_const(b, IR_AND, offset.bytes, word_size - 1),
                              8);
    uint32_t count = size > word_size ? 2 : 1;
    HdWordPart parts[2];
    for (uint32_t i = 0; i < count; i++) {
        HdValue word =
            ir_build(b, IR_BANK_ELEMENT, IR_PTR, ir_binary_const(b, IR_ADD, index, i), NULL, NULL);
        word->number = number;
        parts[i] = (HdWordPart){word, bank->word, shift};
    }
    return bank->is_shared && count == 1 ? access_among_others(b, inst, parts[0])
                                         : access_alone(b, inst, parts, count);
}

static bool has_global_access(const HdSpirvTarget *target, const HdInst *inst)
{
    uint32_t size = ir_memory_size(inst->memory);
    if (!gpu_is_atomic_access(inst))
        return size > 2 || spirv_has(target, size == 1 ? SPIRV_BUFFER_8BIT : SPIRV_BUFFER_16BIT);
    return inst->op == IR_ATOMIC_UPDATE && inst->combiner == IR_FADD &&
           spirv_has(target, size == 4 ? SPIRV_FLOAT32_ATOMIC_ADD : SPIRV_FLOAT64_ATOMIC_ADD);
}

/* Signs are extended by shifts, since Mesa 22.3 compares widened numbers wrongly. */
static HdValue access_as_it_is(HdBuilder *b, const HdInst *inst)
{
    HdValue access = edit_copy(b, inst);
    if (inst->op != IR_LOAD || (inst->memory != MEM_S8 && inst->memory != MEM_S16))
        return access;
    access->memory = inst->memory == MEM_S8 ? MEM_U8 : MEM_U16;
    return ir_wrap_to(b, inst->memory, access);
}

static HdValue access_global(const HdLowering *l, HdBuilder *b, const HdInst *inst)
{
    if (has_global_access(l->shader->target, inst))
        return access_as_it_is(b, inst);
    uint32_t size = ir_memory_size(inst->memory);
    HdValue address = ir_arg(inst, 0);
    return access_among_others(
        b, inst,
        size < 4 ? gpu_word_around(b, address)
                 : (HdWordPart){address, size == 4 ? IR_I32 : IR_I64, ir_i32(b, 0)});
}

static void yield(HdBuilder *b, HdInst *branch, const HdInst *access, HdValue value)
{
    HdInst *jump = ir_break(b, branch);
    if (access->type != IR_VOID)
        ir_add_arg(b->fn, jump, value);
}

/* Tests for the private bank if `spaces` is 2, then for the shared one if it is at least 1. */
static HdValue access_generic(const HdLowering *l, HdBuilder *b, const HdInst *inst, int spaces)
{
    if (spaces == 0)
        return access_global(l, b, inst);
    bool is_shared = spaces == 1;
    int32_t bank = spirv_bank_maybe_behind(l->pointers, ir_arg(inst, 0), is_shared);
    if (bank == NO_BANK)
        return access_generic(l, b, inst, spaces - 1);

    HdValue bits = ir_convert(b, IR_BITCAST, IR_I64, ir_arg(inst, 0));
    HdValue tag = ir_convert(b, IR_TRUNC, IR_I32, ir_binary_const(b, IR_LSHR, bits, 32));
    HdInst *branch =
        ir_if(b, ir_binary_const(b, IR_EQ, tag, is_shared ? SPIRV_SHARED_TAG : SPIRV_PRIVATE_TAG));
    HdBuilder in = ir_builder_in(b, branch, 0), out = ir_builder_in(b, branch, 1);
    HdOffset offset = {ir_i32(b, 0), ir_convert(&in, IR_TRUNC, IR_I32, bits)};
    yield(&in, branch, inst, access_bank(l, &in, inst, bank, offset));
    yield(&out, branch, inst, access_generic(l, &out, inst, spaces - 1));
    return inst->type == IR_VOID ? NULL : ir_add_result(b->fn, branch, inst->type);
}

static HdValue lower_access(const HdLowering *l, HdBuilder *b, const HdInst *inst)
{
    int32_t bank = spirv_bank_behind(l->pointers, ir_arg(inst, 0));
    if (bank == NO_BANK)
        return access_generic(l, b, inst, 2);
    int64_t word_size = ir_type_size(l->shader->banks.items[bank].word);
    return access_bank(l, b, inst, bank, offset_of(l, b, ir_arg(inst, 0), word_size));
}

/* Operands are brought up to date only at the end, since the analysis knows the old ones. */
void spirv_lower_accesses(HdShader *shader, const HdPointers *pointers)
{
    HdFunc *fn = shader->fn;
    HdLowering l = {shader, fn, pointers, OPT_TABLE(fn, HdValue)};
    IR_WALK(inst, &fn->body) {
        HdBuilder b = ir_builder_before(fn, inst);
        if (!inst->memory) {
            carry_offsets(&l, &b, inst);
            continue;
        }
        HdValue loaded = lower_access(&l, &b, inst);
        ir_replace(inst, inst->type == IR_VOID ? NULL : loaded);
    }
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        VEC_FOR_EACH(arg, &inst->args)
            if (spirv_place_of(pointers, *arg))
                *arg = ir_const(fn, IR_PTR, (int64_t)spirv_place_of(pointers, *arg)->address);
    }
}
