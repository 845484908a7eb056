/* The table's forms, and addresses in shared memory, in terms of ordinary ops.
 *
 * An asynchronous copy is made at once, so there is never anything to wait for. */
#include "opt/expand.h"
#include "target/cpu/grid/internal.h"

/* ---- Shared memory ---- */

/* Makes it if it is new. */
static HdGlobal *own_variable(HdBuilder *b, const char *name, HdValue *address)
{
    HdSymbol *symbol = ir_find_symbol(b->fn->module, name);
    symbol = symbol ? symbol : ir_add_global(b->fn->module, name);
    symbol->linkage = SYMBOL_INTERNAL;
    *address = ir_address_of(b->fn, symbol);
    return symbol->global;
}

/* A shared address is a pointer's low half, which keeps its alignment. */
static HdValue low_half(HdBuilder *b, HdValue pointer)
{
    return ir_convert(b, IR_TRUNC, IR_I32, ir_convert(b, IR_BITCAST, IR_I64, pointer));
}

/* If the address is a pointer's plus some distance, returns that pointer and builds the distance.
 */
static HdValue split_address(HdBuilder *b, HdValue address, HdValue *distance, int depth)
{
    enum { MAX_DEPTH = 6 };
    if (address->op == IR_TO_SHARED) {
        *distance = ir_i32(b, 0);
        return ir_arg(address, 0);
    }
    for (uint32_t i = 0; i < 2 && address->op == IR_ADD && depth < MAX_DEPTH; i++) {
        HdValue pointer = split_address(b, ir_arg(address, i), distance, depth + 1);
        if (pointer) {
            *distance = ir_binary(b, IR_ADD, *distance, ir_arg(address, 1 - i));
            return pointer;
        }
    }
    return NULL;
}

static HdValue from_shared(HdBuilder *b, HdValue address)
{
    HdValue distance, base = split_address(b, address, &distance, 0);
    if (base)
        return ir_binary(b, IR_PTRADD, base, ir_convert(b, IR_SEXT, IR_I64, distance));
    /* As integers, since it may lead into any of the block's objects. */
    *own_variable(b, "heddle.block", &base) =
        (HdGlobal){.align = 1, .space = GLOBAL_DYNAMIC_SHARED};
    distance = ir_convert(b, IR_SEXT, IR_I64, ir_binary(b, IR_SUB, address, low_half(b, base)));
    return ir_convert(b, IR_BITCAST, IR_PTR,
                      ir_binary(b, IR_ADD, ir_convert(b, IR_BITCAST, IR_I64, base), distance));
}

/* ---- The exchange: see cpu_matrix_abi.h ---- */

enum { CARRY_ROW = HD_CPU_EXCHANGE_ROWS };

static HdValue exchange_at(HdBuilder *b, HdValue thread, uint32_t row)
{
    HdValue exchange;
    *own_variable(b, "heddle.exchange", &exchange) =
        (HdGlobal){.size = sizeof(uint32_t[CARRY_ROW + 1][HD_CPU_EXCHANGE_PITCH]),
                   .align = 4,
                   .space = GLOBAL_SHARED};
    return ir_element(b, ir_offset(b, exchange, (int64_t)row * HD_CPU_EXCHANGE_PITCH * 4),
                      ir_convert(b, IR_SEXT, IR_I64, thread), 4);
}

/* Both advance `row`. */
static void put(HdBuilder *b, uint32_t *row, HdValue value)
{
    if (ir_type_size(value->type) == 4) {
        ir_store(b, ir_memory_of(value->type), exchange_at(b, grid_thread_number(b), (*row)++),
                 value);
        return;
    }
    value = value->type == IR_I64 ? value : ir_convert(b, IR_BITCAST, IR_I64, value);
    put(b, row, ir_convert(b, IR_TRUNC, IR_I32, value));
    put(b, row, ir_convert(b, IR_TRUNC, IR_I32, ir_binary_const(b, IR_LSHR, value, 32)));
}

static HdValue take(HdBuilder *b, HdValue thread, uint32_t *row, HdIrType type)
{
    if (ir_type_size(type) == 4)
        return ir_load(b, ir_memory_of(type), exchange_at(b, thread, (*row)++));
    HdValue low = ir_convert(b, IR_ZEXT, IR_I64, take(b, thread, row, IR_I32));
    HdValue high = ir_convert(b, IR_ZEXT, IR_I64, take(b, thread, row, IR_I32));
    HdValue bits = ir_binary(b, IR_OR, low, ir_binary_const(b, IR_SHL, high, 32));
    return type == IR_I64 ? bits : ir_convert(b, IR_BITCAST, type, bits);
}

/* ---- Warps ---- */

static void sync_whole_warp(HdBuilder *b)
{
    ir_build(b, IR_SYNC_WARP, IR_VOID, ir_i32(b, -1), NULL, NULL)->flags = IR_OVER_LANES;
}

static HdValue description_of(HdBuilder *b, const HdForm *form)
{
    HdArena *arena = b->fn->module->arena;
    HdValue address;
    HdGlobal *global = own_variable(b, arena_printf(arena, "heddle.form.%d", form->id), &address);
    if (!global->data) {
        HdCpuMatrixOp *op = ARENA_NEW(arena, HdCpuMatrixOp);
        grid_describe_matrix_op(form, op);
        *global = (HdGlobal){sizeof *op, _Alignof(HdCpuMatrixOp), .is_constant = true,
                             .data = (const char *)op};
    }
    return address;
}

/* The warp's first lane has the runtime do the work of all. */
static void expand_matrix(HdBuilder *b, const HdInst *inst, const HdForm *form, HdValue *results)
{
    uint32_t row = 0;
    VEC_FOR_EACH(arg, &inst->args)
        put(b, &row, *arg);
    sync_whole_warp(b);
    HdBuilder first = ir_when(b, ir_binary_const(b, IR_EQ, ir_nullary(b, IR_WARP_LANE, IR_I32), 0));
    ir_build(&first, IR_CPU_MATRIX, IR_VOID, description_of(b, form),
             exchange_at(&first, grid_thread_number(&first), 0), NULL);
    sync_whole_warp(b);
    row = 0;
    for (uint32_t i = 0; i < form->results.value_count; i++)
        results[i] =
            take(b, grid_thread_number(b), &row, form_type(form_letter(&form->results, i)));
}

static void expand_match(HdBuilder *b, const HdInst *inst, const HdForm *form, HdValue *results)
{
    HdValue value = ir_arg(inst, 0), mask = ir_arg(inst, 1), peers = ir_i32(b, 0);
    put(b, &(uint32_t){0}, value);
    HdValue present = ir_build(b, IR_WARP_BALLOT, IR_I32, mask, ir_bool(b, true), NULL);
    HdValue first = ir_binary_const(b, IR_AND, grid_thread_number(b), -IR_WARP_SIZE);
    for (int64_t lane = 0; lane < IR_WARP_SIZE; lane++) {
        HdValue other =
            take(b, ir_binary_const(b, IR_ADD, first, lane), &(uint32_t){0}, value->type);
        HdValue bit =
            ir_select(b, ir_binary(b, IR_EQ, other, value), ir_i32(b, 1L << lane), ir_i32(b, 0));
        peers = ir_binary(b, IR_OR, peers, bit);
    }
    results[0] = ir_binary(b, IR_AND, peers, present);
    ir_build(b, IR_SYNC_WARP, IR_VOID, mask, NULL, NULL);
    if (form_has(form, "all")) {
        results[1] = ir_binary(b, IR_EQ, results[0], present);
        results[0] = ir_select(b, results[1], present, ir_i32(b, 0));
    }
}

/* ---- Barriers in memory ---- */

/* The low half of one holds the arrivals that are pending, and the high half those that each phase
 * expects. The top bit is the phase's parity. A state is the whole of it before an arrival. */
static HdValue within_block(HdValue access)
{
    access->memory = MEM_I64;
    access->flags = IR_TEAM_SCOPE;
    return access;
}

static HdValue read_barrier(HdBuilder *b, HdValue address)
{
    return within_block(ir_build(b, IR_ATOMIC_LOAD, IR_I64, address, NULL, NULL));
}

static HdValue in_both_halves(HdBuilder *b, HdValue count)
{
    return ir_binary_const(b, IR_MUL, count, (1L << 32) + 1);
}

/* By compare-and-swap, since the lanes of a phase arrive together. */
static HdValue arrive(HdBuilder *outside, HdValue address, HdValue count, bool drops)
{
    HdInst *loop = ir_nullary(outside, IR_LOOP, IR_VOID);
    loop->flags = IR_LOCK_FREE;
    HdBuilder inside = ir_builder_in(outside, loop, 0), *b = &inside;
    HdValue old = read_barrier(b, address);
    HdValue now = ir_binary(b, IR_SUB, old, drops ? in_both_halves(b, count) : count);
    HdValue expected = ir_binary_const(b, IR_AND, ir_binary_const(b, IR_LSHR, now, 32), INT32_MAX);
    HdValue next_phase = ir_binary(b, IR_ADD, now, ir_binary_const(b, IR_OR, expected, INT64_MIN));
    now = ir_select(b, ir_binary_const(b, IR_EQ, ir_convert(b, IR_TRUNC, IR_I32, now), 0),
                    next_phase, now);
    HdValue found = within_block(ir_build(b, IR_ATOMIC_CAS, IR_I64, address, old, now));
    ir_add_arg(b->fn, ir_break_if(b, ir_binary(b, IR_EQ, found, old), loop), old);
    ir_nullary(b, IR_NEXT, IR_VOID);
    return ir_add_result(b->fn, loop, IR_I64);
}

static HdValue expand_barrier(HdBuilder *b, const HdInst *inst, const HdForm *form)
{
    HdValue address = ir_arg(inst, 0), last = VEC_LAST(&inst->args);
    HdValue count = last->type == IR_I32 ? ir_convert(b, IR_ZEXT, IR_I64, last) : ir_i64(b, 1);
    if (form_has(form, "pending_count"))
        return ir_convert(b, IR_TRUNC, IR_I32, last);
    if (form_has(form, "arrive") || form_has(form, "arrive_drop"))
        return arrive(b, address, count, form_has(form, "arrive_drop"));
    if (form_has(form, "init"))
        ir_store(b, MEM_I64, address, in_both_halves(b, count));
    if (inst->type == IR_VOID)
        return NULL;
    HdValue state = form_has(form, "parity") ? ir_binary_const(b, IR_SHL, count, 63) : last;
    return ir_binary_const(b, IR_SLT, ir_binary(b, IR_XOR, read_barrier(b, address), state), 0);
}

/* ---- The pass ---- */

static void expand_form(HdBuilder *b, HdInst *inst)
{
    HdForm form = ir_form_of(inst);
    HdValue results[FORM_MAX_RESULTS] = {0};
    switch (form.kind) {
    case FORM_MATCH: expand_match(b, inst, &form, results); break;
    case FORM_ASYNC_COPY: expand_async_copy(b, inst, &form); break;
    case FORM_ASYNC_COMMIT:
    case FORM_ASYNC_WAIT: break;
    case FORM_ASYNC_ARRIVE:
        if (form_has(&form, "noinc"))
            arrive(b, ir_arg(inst, 0), ir_i64(b, 1), false);
        break;
    case FORM_MBARRIER: results[0] = expand_barrier(b, inst, &form); break;
    default: expand_matrix(b, inst, &form, results);
    }
    expand_replace_form(inst, results);
}

static bool expand_forms_in(HdFunc *fn, HdBlock *block)
{
    bool changed = false;
    for (HdInst *inst = block->first, *next; inst; inst = next) {
        for (next = inst->next; next && next->op == IR_OUTPUT;)
            next = next->next;
        ir_update_args(inst);
        IR_FOR_EACH_ARM(arm, inst)
            changed |= expand_forms_in(fn, arm);
        HdBuilder b = ir_builder_before(fn, inst);
        changed |= ir_is_form(inst) || inst->op == IR_FROM_SHARED;
        if (ir_is_form(inst))
            expand_form(&b, inst);
        else if (inst->op == IR_FROM_SHARED)
            ir_replace(inst, from_shared(&b, ir_arg(inst, 0)));
    }
    return changed;
}

bool grid_expand_forms(HdFunc *fn)
{
    bool changed = expand_forms_in(fn, &fn->body);
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        HdBuilder b = ir_builder_before(fn, inst);
        if (inst->op == IR_TO_SHARED)
            ir_replace(inst, low_half(&b, ir_arg(inst, 0)));
        else if (inst->op == IR_CARRY)
            ir_replace(inst, exchange_at(&b, grid_thread_number(&b), CARRY_ROW));
    }
    return changed;
}
