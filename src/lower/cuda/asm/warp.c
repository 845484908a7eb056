/* What a thread asks about itself, and does with others. */
#include "lower/cuda/asm/translate.h"
#include "lower/internal.h"
#include "support/arch_range.h"

#include <string.h>

/* ---- Special registers ---- */

static HdValue index_register(HdBuilder *b, const char *name)
{
    static const char *const names[] = {"%tid.", "%ntid.", "%ctaid.", "%nctaid."};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i]);
        if (strncmp(name, names[i], length) == 0 && name[length] >= 'x' && name[length] <= 'z' &&
            !name[length + 1])
            return ir_on_axis(b, IR_THREAD_INDEX + i, name[length] - 'x');
    }
    return NULL;
}

static HdValue warp_number(HdBuilder *b)
{
    HdValue thread = ir_on_axis(b, IR_THREAD_INDEX, IR_AXES - 1);
    for (int axis = IR_AXES - 2; axis >= 0; axis--) {
        thread = ir_binary(b, IR_MUL, thread, ir_on_axis(b, IR_BLOCK_SIZE, axis));
        thread = ir_binary(b, IR_ADD, thread, ir_on_axis(b, IR_THREAD_INDEX, axis));
    }
    return ir_binary_const(b, IR_UDIV, thread, IR_WARP_SIZE);
}

static HdValue lane_mask(HdBuilder *b, const char *relation)
{
    static const struct {
        const char *relation;
        int32_t for_lane_0, flipped;
    } masks[] = {{"eq", 1, 0}, {"ge", -1, 0}, {"gt", -2, 0}, {"lt", -1, -1}, {"le", -2, -1}};
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        if (strcmp(relation, masks[i].relation) != 0)
            continue;
        HdValue lane = ir_nullary(b, IR_WARP_LANE, IR_I32);
        return ir_binary_const(b, IR_XOR,
                               ir_binary(b, IR_SHL, ir_i32(b, masks[i].for_lane_0), lane),
                               masks[i].flipped);
    }
    return NULL;
}

/* Those that the IR has no op for. */
static HdValue computed_register(HdBuilder *b, const char *name)
{
    static const char mask[] = "%lanemask_";
    if (text_starts_with(name, mask))
        return lane_mask(b, name + strlen(mask));
    if (strcmp(name, "%warpid") == 0)
        return warp_number(b);
    if (strcmp(name, "%clock") == 0)
        return ir_nullary(b, IR_CLOCK, IR_I64);
    if (strcmp(name, "%globaltimer") != 0)
        return NULL;
    HdValue seconds = ir_nullary(b, IR_SECONDS, IR_F64);
    return ir_convert(b, IR_FTOSI, IR_I64,
                      ir_binary(b, IR_FMUL, seconds, ir_const_float(b->fn, IR_F64, 1e9)));
}

HdValue asm_special_register(HdAsm *a, const char *name)
{
    if (strcmp(name, "WARP_SZ") == 0)
        return ir_i32(a->b, IR_WARP_SIZE);
    if (strcmp(name, "%laneid") == 0)
        return ir_nullary(a->b, IR_WARP_LANE, IR_I32);
    if (strcmp(name, "%clock64") == 0)
        return ir_nullary(a->b, IR_CLOCK, IR_I64);
    HdValue value = index_register(a->b, name);
    if (!value)
        asm_prefer_text(a, ARCH_FIRST_NVIDIA);
    return value ? value : computed_register(a->b, name);
}

/* ---- Warps ---- */

/* The forms from before sm_70 take no mask. */
static HdValue take_mask(HdAsm *a, uint32_t index)
{
    return asm_take(a, "sync") ? asm_read_as(a, index, ASM_WORD)
                               : ir_nullary(a->b, IR_WARP_ACTIVE, IR_I32);
}

/* Its control holds a mask of the bits that number a segment, and a limit within that. */
static void shuffle(HdAsm *a, HdOp op)
{
    enum { INDEXED, UP, DOWN, BUTTERFLY };
    static const HdOp steps[] = {IR_OR, IR_SUB, IR_ADD, IR_XOR};
    HdBuilder *b = a->b;
    int mode = asm_take_one(a, "idx up down bfly");
    asm_require(a, mode >= 0);
    asm_prefer_text(a, 700);
    HdValue value = asm_read_as(a, 1, ASM_WORD), lane = ir_nullary(b, IR_WARP_LANE, IR_I32);
    HdValue n = ir_binary_const(b, IR_AND, asm_read_as(a, 2, ASM_WORD), IR_WARP_SIZE - 1);
    HdValue control = asm_read_as(a, 3, ASM_WORD),
            segment = ir_binary_const(b, IR_LSHR, control, 8);
    HdValue first = ir_binary(b, IR_AND, lane, segment);
    HdValue within =
        ir_binary_const(b, IR_AND, ir_binary_const(b, IR_XOR, segment, -1), IR_WARP_SIZE - 1);
    HdValue limit = ir_binary(b, IR_OR, first, ir_binary(b, IR_AND, control, within));
    HdValue source = mode > INDEXED ? ir_binary(b, steps[mode], lane, n)
                                    : ir_binary(b, IR_OR, first, ir_binary(b, IR_AND, n, within));
    HdValue is_valid =
        mode == UP ? ir_binary(b, IR_SLE, limit, source) : ir_binary(b, IR_SLE, source, limit);
    source = ir_select(b, is_valid, source, lane);
    HdValue result = ir_build(b, op, IR_I32, take_mask(a, 4), value, source);
    ir_add_arg(b->fn, result, ir_i32(b, IR_WARP_SIZE));
    asm_write_as(a, ASM_WORD, result, is_valid);
}

static void vote(HdAsm *a, HdOp op)
{
    HdBuilder *b = a->b;
    HdValue truth = asm_read_as(a, 1, ASM_PREDICATE), mask = take_mask(a, 2);
    if (op == IR_WARP_BALLOT) {
        asm_require(a, asm_take(a, "ballot"));
        asm_write_as(a, ASM_WORD, ir_build(b, op, IR_I32, mask, truth, NULL), NULL);
        return;
    }
    int mode = asm_take_one(a, "any all uni");
    asm_require(a, mode >= 0);
    HdValue result = ir_build(b, mode ? IR_WARP_ALL : IR_WARP_ANY, IR_BOOL, mask, truth, NULL);
    if (mode == 2)
        result =
            ir_binary(b, IR_OR, result, ir_build(b, op, IR_BOOL, mask, ir_not(b, truth), NULL));
    asm_write(a, result);
}

static void reduce(HdAsm *a, HdOp op)
{
    static const HdOp combiners[] = {IR_ADD, IR_AND, IR_OR, IR_XOR, IR_UMIN, IR_UMAX};
    int which = asm_take_one(a, "add and or xor min max");
    if (which < 0 || a->type.bits != 32 || (a->type.kind == 'b') != (which >= 1 && which <= 3)) {
        lower_error(a->l, a->b->loc, "PTX has no '%s'", a->in->opcode);
        return;
    }
    HdValue value = asm_read(a, 1),
            total = ir_build(a->b, op, IR_I32, take_mask(a, 2), value, NULL);
    total->combiner = combiners[which] - (a->type.kind == 's' && which > 3 ? IR_UMIN - IR_SMIN : 0);
    asm_write(a, total);
}

static void active_mask(HdAsm *a, HdOp op)
{
    asm_write(a, ir_nullary(a->b, op, IR_I32));
}

/* ---- Blocks ---- */

/* Only a barrier for the whole block has a translation, and then its number is of no account. */
static void take_barrier(HdAsm *a, uint32_t index)
{
    const HdAsmTerm *number = asm_operand(a, index, 0, 1)->terms.items;
    bool is_aligned = asm_take(a, "aligned") || strncmp(a->in->opcode, "bar.", 4) == 0;
    asm_take(a, "cta");
    if (number->kind != TERM_INTEGER || number->integer || !is_aligned)
        asm_prefer_text(a, is_aligned ? ARCH_FIRST_NVIDIA : 700);
}

static void barrier(HdAsm *a, HdOp op)
{
    asm_require(a, asm_take(a, "sync"));
    if (asm_take(a, "warp")) {
        ir_build(a->b, IR_SYNC_WARP, IR_VOID, asm_read_as(a, 0, ASM_WORD), NULL, NULL);
        return;
    }
    take_barrier(a, 0);
    ir_nullary(a->b, op, IR_VOID);
}

static void reducing_barrier(HdAsm *a, HdOp op)
{
    int which = asm_take_one(a, "popc or and");
    asm_require(a, asm_take(a, "red") && which >= 0);
    take_barrier(a, 1);
    HdValue truth = asm_read_as(a, 2, ASM_PREDICATE);
    if (!a->has_failed)
        asm_write(a, ir_build(a->b, op + which, which ? IR_BOOL : IR_I32, truth, NULL, NULL));
}

static void nap(HdAsm *a, HdOp op)
{
    ir_build(a->b, op, IR_VOID, asm_read_as(a, 0, ASM_WORD), NULL, NULL);
}

static void trap(HdAsm *a, HdOp op)
{
    (void)op;
    lower_abort(a->l, a->b->loc, "trap");
}

const HdAsmRow asm_warp_rows[] = {
    {"shfl", "b", shuffle, IR_WARP_SHUFFLE},
    {"vote", "b", vote, IR_WARP_BALLOT},
    {"vote", "p", vote, IR_WARP_ALL},
    {"redux", "bus", reduce, IR_WARP_REDUCE},
    {"activemask", "b", active_mask, IR_WARP_ACTIVE},
    {"bar", "", barrier, IR_SYNC_BLOCK},
    {"barrier", "", barrier, IR_SYNC_BLOCK},
    {"bar", "up", reducing_barrier, IR_SYNC_COUNT},
    {"barrier", "up", reducing_barrier, IR_SYNC_COUNT},
    {"nanosleep", "u", nap, IR_SLEEP},
    {"trap", "", trap, IR_ABORT},
    {0},
};
