/* Scalar replacement of aggregates: split an alloca into variables, and those into SSA values.
 *
 * An alloca qualifies if it is only loaded, stored, copied and filled, at constant offsets, and is
 * not written by the threads of a fork that share it. Copies and fills become loads and stores
 * first. Accesses that overlap, as in unions and bit-fields, share one integer variable of up to
 * 8 bytes, from which each takes its bits. */
#include "opt/alias.h"
#include "opt/edit.h"
#include "opt/passes.h"

#include <stdlib.h>

enum { MAX_PIECES_PER_COPY = 256 };

typedef struct {
    HdInst *inst;
    int64_t begin, end;
} HdAccess;

typedef struct {
    bool is_rejected;
    bool has_parts; /* an access that does not start at its first byte */
    VEC(HdAccess) accesses;
} HdAllocaUses;

typedef struct {
    HdFunc *fn;
    HdAllocaUses *uses; /* by alloca */
    HdValueList allocas, bulk_ops;
} HdSplitter;

static bool is_bulk_op(const HdInst *inst)
{
    return inst->op == IR_COPY || inst->op == IR_FILL;
}

/* The bytes that `inst` touches through its operand `index`, or -1 if that is not a plain access.
 */
static int64_t access_size(const HdInst *inst, uint32_t index, const HdInst *alloca)
{
    if (alias_is_plain_access(inst))
        return index == 0 ? (int64_t)ir_memory_size(inst->memory) : -1;
    if (!is_bulk_op(inst) || (inst->flags & IR_VOLATILE) || ir_arg(inst, 2)->op != IR_CONST)
        return -1;
    int64_t piece = alloca->align < 8 ? alloca->align : 8;
    return ir_arg(inst, 2)->number <= MAX_PIECES_PER_COPY * piece ? ir_arg(inst, 2)->number : -1;
}

/* Returns whether the operand is an alloca's address. */
static bool note_use(HdSplitter *s, HdInst *inst, uint32_t index)
{
    HdAddress address = alias_split(ir_arg(inst, index));
    if (address.base->op != IR_ALLOCA || (inst->op == IR_PTRADD && ir_arg(inst, 1)->op == IR_CONST))
        return false;
    HdAllocaUses *uses = &s->uses[address.base->id];
    int64_t size = access_size(inst, index, address.base);
    uses->has_parts |= address.offset != 0;
    bool writes = index == 0 && inst->op != IR_LOAD;
    if (size < 0 || address.offset < 0 || address.offset > address.base->number - size ||
        (writes && edit_enclosing_fork(inst) != ir_parent(address.base)))
        uses->is_rejected = true;
    else if (!is_bulk_op(inst))
        VEC_PUSH(opt_scratch(s->fn), &uses->accesses,
                 (HdAccess){inst, address.offset, address.offset + size});
    return true;
}

static HdAllocaUses *candidate_at(const HdSplitter *s, HdValue pointer)
{
    if (pointer->type != IR_PTR)
        return NULL;
    HdValue base = alias_split(pointer).base;
    return base->op == IR_ALLOCA && !s->uses[base->id].is_rejected ? &s->uses[base->id] : NULL;
}

/* Cuts the next piece of a copy like the accesses that a candidate on either side already has, and
 * otherwise by its alignment. */
static HdIrMemory choose_piece(const HdSplitter *s, const HdInst *op, int64_t done)
{
    int64_t remaining = ir_arg(op, 2)->number - done, size = 8;
    for (uint32_t side = 0; side < 2; side++) {
        const HdAllocaUses *uses = candidate_at(s, ir_arg(op, side));
        if (!uses)
            continue;
        HdAddress address = alias_split(ir_arg(op, side));
        int64_t at = address.offset + done, room = remaining;
        VEC_FOR_EACH(access, &uses->accesses) {
            if (access->begin == at && access->end - at <= remaining)
                return access->inst->memory;
            if (access->begin > at && access->begin - at < room)
                room = access->begin - at;
        }
        while (size > 1 && (size > room || size > address.base->align || at % size))
            size /= 2;
    }
    return size == 8 ? MEM_I64 : size == 4 ? MEM_I32 : size == 2 ? MEM_U16 : MEM_U8;
}

static HdValue reinterpret(HdBuilder *b, HdValue value, HdIrType type)
{
    if (value->type == type)
        return value;
    HdIrType integer = ir_type_size(value->type) == 4 ? IR_I32 : IR_I64;
    if (value->type != integer)
        value = ir_convert(b, IR_BITCAST, integer, value);
    if (ir_type_size(type) != ir_type_size(integer))
        value = integer == IR_I32 ? ir_convert(b, IR_ZEXT, IR_I64, value)
                                  : ir_convert(b, IR_TRUNC, IR_I32, value);
    return value->type == type ? value : ir_convert(b, IR_BITCAST, type, value);
}

static void note_piece(HdSplitter *s, HdInst *access, const HdInst *op, int64_t offset)
{
    uint32_t known = op->align ? op->align : 1;
    while (offset % known)
        known /= 2;
    access->align = known != ir_memory_size(access->memory) ? known : 0;
    note_use(s, access, 0);
}

static void split_bulk_op(HdSplitter *s, HdInst *op)
{
    /* All loads come before all stores, since the two ends of a copy may overlap. */
    HdBuilder loads = ir_builder_before(s->fn, op), stores = ir_builder_before(s->fn, op->next);
    HdValue pattern = NULL;
    if (op->op == IR_FILL) {
        HdValue byte = reinterpret(&loads, ir_wrap_to(&loads, MEM_U8, ir_arg(op, 1)), IR_I64);
        pattern = ir_binary_const(&loads, IR_MUL, byte, 0x0101010101010101);
    }
    stores.loc = op->loc;
    for (int64_t done = 0; done < ir_arg(op, 2)->number;) {
        HdIrMemory memory = choose_piece(s, op, done);
        HdValue value = pattern ? reinterpret(&loads, pattern, ir_memory_type(memory))
                                : ir_load(&loads, memory, ir_offset(&loads, ir_arg(op, 1), done));
        if (!pattern)
            note_piece(s, value, op, done);
        note_piece(s, ir_store(&stores, memory, ir_offset(&stores, ir_arg(op, 0), done), value), op,
                   done);
        done += ir_memory_size(memory);
    }
    ir_remove(op);
}

static int compare_accesses(const void *left, const void *right)
{
    const HdAccess *a = left, *b = right;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return a->inst->id < b->inst->id ? -1 : 1;
}

static void turn_into_variable_access(HdInst *access, HdValue variable)
{
    access->op = access->op == IR_LOAD ? IR_GET : IR_SET;
    access->args.items[0] = variable;
}

/* `variable` holds the bytes of `whole`, of which `access` sees all or some. */
static void rewrite_access(HdFunc *fn, const HdAccess *access, HdValue variable,
                           const HdAccess *whole)
{
    HdInst *inst = access->inst;
    HdBuilder b = ir_builder_before(fn, inst);
    bool is_partial = access->begin != whole->begin || access->end != whole->end;
    if (!is_partial && inst->memory == ir_memory_of(variable->type)) {
        turn_into_variable_access(inst, variable);
        return;
    }
    int64_t shift = 8 * (access->begin - whole->begin);
    if (inst->op == IR_LOAD) {
        HdValue value = edit_get(&b, variable);
        if (shift)
            value = ir_binary_const(&b, IR_LSHR, value, shift);
        ir_replace(inst, ir_wrap_to(&b, inst->memory, reinterpret(&b, value, inst->type)));
        return;
    }
    HdValue value = reinterpret(&b, ir_arg(inst, 1), variable->type);
    if (is_partial) {
        int64_t mask = (int64_t)(UINT64_MAX >> (64 - 8 * (access->end - access->begin)) << shift);
        value = ir_binary_const(&b, IR_AND, ir_binary_const(&b, IR_SHL, value, shift), mask);
        value =
            ir_binary(&b, IR_OR, value, ir_binary_const(&b, IR_AND, edit_get(&b, variable), ~mask));
    }
    edit_set(&b, variable, value);
    ir_remove(inst);
}

/* Accesses from `first` up to `end` overlap one another and no others. */
static void promote_cluster(HdFunc *fn, HdInst *alloca, const HdAccess *first, const HdAccess *end,
                            const HdAccess *whole)
{
    HdIrType integer = whole->end - whole->begin > 4 ? IR_I64 : IR_I32, type = integer;
    bool has_parts = false;
    for (const HdAccess *access = first; access < end; access++) {
        has_parts |= access->begin != whole->begin || access->end != whole->end;
        if (type == integer)
            type = ir_memory_type(access->inst->memory);
    }
    HdBuilder b = ir_builder_before(fn, alloca);
    HdValue variable =
        has_parts ? edit_variable_of(&b, ir_const(fn, integer, 0)) : edit_variable(&b, type);
    for (const HdAccess *access = first; access < end; access++)
        rewrite_access(fn, access, variable, whole);
}

static bool promote_alloca(HdSplitter *s, HdInst *alloca)
{
    HdAllocaUses *uses = &s->uses[alloca->id];
    if (uses->is_rejected || uses->accesses.count == 0)
        return false;
    if (uses->has_parts)
        qsort(uses->accesses.items, uses->accesses.count, sizeof(HdAccess), compare_accesses);
    const HdAccess *first = uses->accesses.items, *limit = first + uses->accesses.count;
    bool changed = false;
    while (first < limit) {
        HdAccess whole = *first;
        const HdAccess *end = first;
        for (; end < limit && end->begin < whole.end; end++)
            whole.end = end->end > whole.end ? end->end : whole.end;
        if (whole.end - whole.begin <= 8) {
            promote_cluster(s->fn, alloca, first, end, &whole);
            changed = true;
        }
        first = end;
    }
    return changed;
}

bool opt_split_allocas(HdFunc *fn)
{
    if (!fn->may_hold[IR_ALLOCA])
        return false;
    HdSplitter s = {.fn = fn, .uses = OPT_TABLE(fn, HdAllocaUses)};
    IR_WALK(inst, &fn->body) {
        if (inst->op == IR_ALLOCA)
            VEC_PUSH(opt_scratch(fn), &s.allocas, inst);
        bool uses_alloca = false;
        for (uint32_t i = 0; i < inst->args.count; i++)
            uses_alloca |= ir_arg(inst, i)->type == IR_PTR && note_use(&s, inst, i);
        if (uses_alloca && is_bulk_op(inst))
            VEC_PUSH(opt_scratch(fn), &s.bulk_ops, inst);
    }

    bool changed = false;
    VEC_FOR_EACH(op, &s.bulk_ops)
        if (candidate_at(&s, ir_arg(*op, 0)) || candidate_at(&s, ir_arg(*op, 1)))
            split_bulk_op(&s, *op);
    VEC_FOR_EACH(alloca, &s.allocas)
        changed |= promote_alloca(&s, *alloca);
    if (changed)
        opt_build_ssa(fn);
    return changed;
}
