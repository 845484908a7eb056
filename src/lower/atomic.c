/* Atomic accesses. What no instruction does directly is done on the integer word that holds the
 * object, by compare-and-swap. */
#include "lower/internal.h"

/* The integer that holds an object. */
typedef struct {
    HdLvalue object;
    HdValue address;
    HdIrMemory memory;
    uint32_t first_bit; /* of a bit-field */
} HdWord;

static HdWord word_of(HdLowering *l, HdLvalue object)
{
    HdWord word = {object, object.address, MEM_I64, 0};
    uint64_t size = type_size(object.type);
    if (!lower_is_aggregate(object.type))
        size = ir_memory_size(lower_memory(l, object.type));
    if (size == 0 || size > 8 || (size & (size - 1))) {
        lower_unsupported(l, l->b.loc, "an atomic object that is not of 1, 2, 4 or 8 bytes");
        return word;
    }
    if (object.type->kind == TYPE_COMPLEX && object.align < size)
        lower_unsupported(l, l->b.loc, "atomic access to a complex object that is not _Atomic");
    const HdField *field = object.bit_field;
    bool is_own_word = type_is_integer(object.type) && !field;
    word.memory = is_own_word ? lower_memory(l, object.type) : lower_unsigned_memory(size);
    if (field) {
        uint32_t skipped = (uint32_t)(field->offset % size);
        word.address = ir_offset(&l->b, object.address, -(int64_t)skipped);
        word.first_bit = 8 * skipped + field->bit_offset;
        if (word.first_bit + field->bit_width > 8 * size) {
            lower_unsupported(l, l->b.loc, "atomic access to a bit-field that spans two words");
            word.object.bit_field = NULL;
        }
    }
    return word;
}

static HdValue bit_cast(HdLowering *l, HdValue value, HdIrType type)
{
    return value->type == type ? value : ir_convert(&l->b, IR_BITCAST, type, value);
}

static HdValue unpack(HdLowering *l, const HdWord *word, HdValue bits)
{
    const HdType *type = word->object.type;
    if (word->object.bit_field)
        return lower_extract_bits(l, bits, word->first_bit, word->object.bit_field->bit_width,
                                  type_is_signed(type));
    if (!lower_is_aggregate(type))
        return bit_cast(l, bits, lower_type(l, type));
    HdValue copy = ir_alloca(&l->b, 8, 8);
    ir_store(&l->b, word->memory, copy, bits);
    return copy;
}

/* `others` supplies the bits around a bit-field. */
static HdValue pack(HdLowering *l, const HdWord *word, HdValue value, HdValue others)
{
    const HdType *type = word->object.type;
    if (word->object.bit_field)
        return lower_insert_bits(l, others, word->first_bit, word->object.bit_field->bit_width,
                                 value);
    if (!lower_is_aggregate(type))
        return bit_cast(l, value, ir_memory_type(word->memory));
    return lower_load_as(l, (HdLvalue){value, type, NULL, 1}, word->memory);
}

static HdInst *build_atomic(HdLowering *l, HdOp op, const HdWord *word, HdValue x, HdValue y,
                            uint16_t flags)
{
    HdIrType type = op == IR_ATOMIC_STORE ? IR_VOID : ir_memory_type(word->memory);
    HdInst *inst = ir_build(&l->b, op, type, word->address, x, y);
    inst->memory = word->memory;
    inst->flags = flags;
    return inst;
}

HdValue lower_atomic_load(HdLowering *l, HdLvalue object, uint16_t flags)
{
    HdWord word = word_of(l, object);
    return unpack(l, &word, build_atomic(l, IR_ATOMIC_LOAD, &word, NULL, NULL, flags));
}

HdUpdate lower_atomic_loop(HdLowering *l, HdLvalue object, HdUpdater *updater, void *context,
                           uint16_t flags)
{
    HdWord word = word_of(l, object);
    HdValue first = build_atomic(l, IR_ATOMIC_LOAD, &word, NULL, NULL, flags & IR_TEAM_SCOPE);
    HdInst *loop = ir_build(&l->b, IR_LOOP, IR_VOID, first, NULL, NULL);
    loop->flags = IR_LOCK_FREE;
    HdValue expected = ir_add_param(l->b.fn, loop, first->type);

    lower_enter_arm(l, loop, 0);
    HdValue desired = pack(l, &word, updater(l, context, unpack(l, &word, expected)), expected);
    HdValue found = build_atomic(l, IR_ATOMIC_CAS, &word, expected, desired, flags);
    HdInst *done = ir_break_if(&l->b, ir_binary(&l->b, IR_EQ, found, expected), loop);
    ir_add_arg(l->b.fn, done, expected);
    ir_add_arg(l->b.fn, done, desired);
    ir_build(&l->b, IR_NEXT, IR_VOID, found, NULL, NULL);
    lower_leave_arm(l, loop, NULL);

    HdValue before = unpack(l, &word, ir_add_result(l->b.fn, loop, first->type));
    return (HdUpdate){before, unpack(l, &word, ir_add_result(l->b.fn, loop, first->type))};
}

static HdValue replace_value(HdLowering *l, void *value, HdValue old)
{
    (void)l, (void)old;
    return value;
}

HdValue lower_atomic_swap(HdLowering *l, HdLvalue object, HdValue value, uint16_t flags)
{
    if (object.bit_field)
        return lower_atomic_loop(l, object, replace_value, value, flags).before;
    HdWord word = word_of(l, object);
    HdValue bits = pack(l, &word, value, NULL);
    return unpack(l, &word, build_atomic(l, IR_ATOMIC_SWAP, &word, bits, NULL, flags));
}

void lower_atomic_store(HdLowering *l, HdLvalue object, HdValue value, uint16_t flags)
{
    if (object.bit_field) {
        lower_atomic_swap(l, object, value, flags);
        return;
    }
    HdWord word = word_of(l, object);
    build_atomic(l, IR_ATOMIC_STORE, &word, pack(l, &word, value, NULL), NULL, flags);
}

HdExchange lower_compare_exchange(HdLowering *l, HdLvalue object, HdValue expected, HdValue desired,
                                  uint16_t flags)
{
    HdWord word = word_of(l, object);
    expected = pack(l, &word, expected, NULL);
    desired = pack(l, &word, desired, NULL);
    HdValue found = build_atomic(l, IR_ATOMIC_CAS, &word, expected, desired, flags);
    HdValue succeeded = ir_binary(&l->b, IR_EQ, found, expected);
    return (HdExchange){unpack(l, &word, found), succeeded};
}

typedef struct {
    HdOperator op;
    const HdType *object_type, *type;
    HdValue right;
} HdOperation;

static HdValue apply_operation(HdLowering *l, void *context, HdValue old)
{
    const HdOperation *operation = context;
    HdValue left = lower_convert(l, old, operation->object_type, operation->type);
    HdValue result = lower_operator(l, operation->op, operation->type, left, operation->right);
    /* Atomic arithmetic wraps (C17 7.17.7.5p3). */
    result->flags &= (uint16_t)~IR_NO_WRAP;
    return lower_convert(l, result, operation->type, operation->object_type);
}

/* The combiner that updates the object as the operation would, or IR_OP_COUNT. For integers, the
 * low bits of these results depend only on those of the operands, so any width will do. */
static HdOp combiner_for(const HdOperation *operation)
{
    const HdType *object = operation->object_type, *type = operation->type;
    HdOperator op = operation->op;
    if (!lower_is_supported(object) || !lower_is_supported(type))
        return IR_OP_COUNT;
    if (type_is_floating(object) && object->kind == type->kind)
        return op == OPERATOR_ADD || op == OPERATOR_SUB ? IR_FADD
               : op == OPERATOR_MUL                     ? IR_FMUL
                                                        : IR_OP_COUNT;
    if (!type_is_integer(object) || !type_is_integer(type) || object->kind == TYPE_BOOL)
        return IR_OP_COUNT;
    switch (op) {
    case OPERATOR_ADD:
    case OPERATOR_SUB: return IR_ADD;
    case OPERATOR_MUL: return IR_MUL;
    case OPERATOR_AND: return IR_AND;
    case OPERATOR_OR: return IR_OR;
    case OPERATOR_XOR: return IR_XOR;
    default: return IR_OP_COUNT;
    }
}

HdValue lower_atomic_combine(HdLowering *l, HdLvalue object, HdOp combiner, HdValue operand,
                             uint16_t flags)
{
    HdWord word = {object, object.address, lower_memory(l, object.type), 0};
    HdInst *update = build_atomic(l, IR_ATOMIC_UPDATE, &word, operand, NULL, flags);
    update->combiner = combiner;
    return update;
}

HdUpdate lower_atomic_operator(HdLowering *l, HdLvalue object, HdOperator op,
                               const HdType *operation_type, HdValue right, uint16_t flags)
{
    HdOperation operation = {op, object.type, operation_type, right};
    HdOp combiner = combiner_for(&operation);
    if (combiner == IR_OP_COUNT || object.bit_field)
        return lower_atomic_loop(l, object, apply_operation, &operation, flags);

    HdValue operand = right;
    if (op == OPERATOR_SUB)
        operand = combiner == IR_FADD
                      ? ir_unary(&l->b, IR_FNEG, right)
                      : ir_binary(&l->b, IR_SUB, ir_const(l->b.fn, right->type, 0), right);
    operand = lower_convert(l, operand, operation_type, object.type);
    HdValue update = lower_atomic_combine(l, object, combiner, operand, flags);
    return (HdUpdate){update, apply_operation(l, &operation, update)};
}
