/* Merge neighbouring loads or stores into accesses of 8 or 16 bytes.
 *
 * Those must be aligned to their size, which C's types rarely promise of a kernel's arguments. So a
 * kernel that would gain is kept twice, and tests its arguments to choose the copy that assumes it.
 * CUDA's vector types do promise it, and a grid kernel is left to say so with those. */
#include "opt/neighbours.h"
#include "target/gpu/plan.h"

enum { WIDEST = 16, MAX_DEPTH = 8, MAX_VERSIONED_SIZE = 4000 };

typedef struct {
    HdFunc *fn;
    bool only_looks;  /* for the parameters whose alignment would help */
    bool *is_trusted; /* by id: those parameters; or NULL */
    bool found;
    uint32_t most_stated; /* the largest alignment that any access states */
} HdWidener;

/* A power of two that divides the value, up to WIDEST. */
static uint64_t alignment_of(const HdWidener *w, const HdInst *value, int depth)
{
    uint64_t bits = 1;
    if (value->op == IR_CONST)
        bits = (uint64_t)value->number;
    else if (value->op == IR_ALLOCA || value->op == IR_SHARED ||
             (value->op == IR_GLOBAL && value->symbol->linkage != SYMBOL_UNDEFINED))
        bits = WIDEST; /* the printer sees to that */
    else if (value->op == IR_PARAM && !value->owner && value->type == IR_PTR)
        bits = w->only_looks || (w->is_trusted && w->is_trusted[value->id]) ? WIDEST : 1;
    else if (depth == MAX_DEPTH)
        bits = 1;
    else if (value->op == IR_ADD || value->op == IR_SUB || value->op == IR_PTRADD)
        bits = alignment_of(w, ir_arg(value, 0), depth + 1) |
               alignment_of(w, ir_arg(value, 1), depth + 1);
    else if (value->op == IR_MUL)
        bits = alignment_of(w, ir_arg(value, 0), depth + 1) *
               alignment_of(w, ir_arg(value, 1), depth + 1);
    else if (value->op == IR_SHL && ir_arg(value, 1)->op == IR_CONST)
        bits = alignment_of(w, ir_arg(value, 0), depth + 1) << (ir_arg(value, 1)->number & 31);
    else if (value->op == IR_SEXT || value->op == IR_ZEXT || value->op == IR_TRUNC)
        bits = alignment_of(w, ir_arg(value, 0), depth + 1);
    bits |= WIDEST;
    return bits & -bits;
}

static HdValue as_type(HdBuilder *b, HdIrType type, HdValue value)
{
    return value->type == type ? value : ir_convert(b, IR_BITCAST, type, value);
}

static void merge(HdFunc *fn, HdInst *const *group, uint32_t count, HdInst *place)
{
    HdBuilder b = ir_builder_before(fn, place);
    HdAddress address = alias_split(ir_arg(group[0], 0));
    bool is_load = place->op == IR_LOAD;
    HdInst *wide = ir_build(&b, is_load ? IR_LOAD_WIDE : IR_STORE_WIDE,
                            is_load ? ir_with_lanes(place->type, count) : IR_VOID,
                            ir_offset(&b, address.base, address.offset), NULL, NULL);
    wide->memory = place->memory;
    wide->flags = place->flags;
    HdBuilder before = ir_builder_before(fn, wide);
    HdValue elements[WIDEST / 4];
    for (uint32_t i = 0; i < count && is_load; i++) {
        elements[i] = ir_build(&b, IR_ELEMENT, place->type, wide, NULL, NULL);
        elements[i]->number = i;
    }
    for (uint32_t i = 0; i < count && is_load; i++)
        elements[i] = as_type(&b, group[i]->type, elements[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (is_load) {
            ir_replace(group[i], elements[i]);
        } else {
            ir_add_arg(fn, wide,
                       as_type(&before, ir_memory_type(wide->memory), ir_arg(group[i], 1)));
            ir_remove(group[i]);
        }
    }
}

static void try_to_widen(HdWidener *w, HdInst *first)
{
    HdValue base = alias_split(ir_arg(first, 0)).base;
    int64_t element = ir_memory_size(first->memory);
    int64_t known = (int64_t)alignment_of(w, base, 0);
    for (int64_t size = WIDEST; element >= 4 && size > element; size /= 2) {
        if (known < size && w->most_stated < size)
            continue;
        HdInst *group[WIDEST / 4] = {0}, *last = neighbours_find(first, size, group);
        uint32_t count = (uint32_t)(size / element);
        if (!last || (known < size && group[0]->align < size))
            continue;
        bool is_worth_a_test = alias_root(base)->op == IR_PARAM && group[0]->align < size;
        if (!w->only_looks)
            merge(w->fn, group, count, first->op == IR_LOAD ? first : last);
        else if (is_worth_a_test)
            w->is_trusted[alias_root(base)->id] = true;
        w->found |= !w->only_looks || is_worth_a_test;
        return;
    }
}

static bool widen_block(HdWidener *w, HdBlock *block)
{
    HdValueList accesses = {0};
    IR_WALK(inst, block) {
        if (!alias_is_plain_access(inst))
            continue;
        VEC_PUSH(opt_scratch(w->fn), &accesses, inst);
        w->most_stated = inst->align > w->most_stated ? inst->align : w->most_stated;
    }
    VEC_FOR_EACH(access, &accesses)
        if ((*access)->block)
            try_to_widen(w, *access);
    return w->found;
}

/* Returns the arm that runs when the trusted arguments are aligned. */
static HdBlock *split_by_alignment(HdFunc *fn, const bool *is_trusted)
{
    HdBlock original = {0};
    HdBuilder aside = {.block = &original}, b = ir_builder_at_end(fn, &fn->body, fn->symbol->loc);
    IR_FOR_EACH_INST(inst, &fn->body)
        if (inst->op != IR_ALLOCA && inst->op != IR_SHARED)
            edit_move(&aside, inst);
    HdValue bits = ir_i64(&b, 0);
    VEC_FOR_EACH(param, &fn->params)
        if (is_trusted[(*param)->id])
            bits = ir_is_const(bits, 0)
                       ? ir_convert(&b, IR_BITCAST, IR_I64, *param)
                       : ir_binary(&b, IR_OR, bits, ir_convert(&b, IR_BITCAST, IR_I64, *param));
    HdInst *branch =
        ir_if(&b, ir_binary_const(&b, IR_EQ, ir_binary_const(&b, IR_AND, bits, WIDEST - 1), 0));
    ir_nullary(&b, IR_UNREACHABLE, IR_VOID);

    HdBuilder aligned = ir_builder_in(&b, branch, 0), other = ir_builder_in(&b, branch, 1);
    HdCloner cloner = edit_cloner(fn);
    IR_FOR_EACH_INST(inst, &original)
        edit_clone(&cloner, &aligned, inst);
    edit_move_range(&other, original.first, NULL);
    return ir_arm(branch, 0);
}

bool gpu_widen_accesses(HdFunc *fn)
{
    HdWidener look = {fn, true, OPT_TABLE(fn, bool), .found = false};
    bool changed = fn->kernel && !ir_is_grid_kernel(fn) &&
                   edit_size(&fn->body, MAX_VERSIONED_SIZE) <= MAX_VERSIONED_SIZE &&
                   widen_block(&look, &fn->body);
    if (changed)
        widen_block(&(HdWidener){.fn = fn, .is_trusted = look.is_trusted},
                    split_by_alignment(fn, look.is_trusted));
    changed |= widen_block(&(HdWidener){.fn = fn}, &fn->body);
    if (changed)
        ir_update_all_args(fn);
    return changed;
}
