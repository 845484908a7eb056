/* A block's memory: shared variables, and what its threads keep between phases.
 *
 * Dynamic shared memory starts at offset 0 and everything else lies below, so that all offsets are
 * constants. */
#include "ir/typing.h"
#include "opt/alias.h"
#include "target/cpu/grid/internal.h"
#include "target/cpu/vectorize/vectorize.h"

#include <stdlib.h>

enum { LINE_SIZE = 64 };

static bool is_shared_variable(const HdInst *value)
{
    return value->op == IR_GLOBAL && ir_is_shared(value->symbol->global);
}

static int64_t take_room(uint64_t *used, uint64_t size, uint32_t align)
{
    align = align > LINE_SIZE ? align : LINE_SIZE;
    *used = align_up(*used + size, align);
    return -(int64_t)*used;
}

HdSharedLayout grid_lay_out_common_variables(HdModule *program)
{
    HdSharedLayout common = {0};
    VEC_FOR_EACH(symbol, &program->symbols) {
        if (!(*symbol)->func || (*symbol)->func->kernel)
            continue;
        IR_WALK(inst, &(*symbol)->func->body) {
            VEC_FOR_EACH(arg, &inst->args) {
                if (!is_shared_variable(*arg) || map_get_pointer(&common.offsets, (*arg)->symbol))
                    continue;
                const HdGlobal *global = (*arg)->symbol->global;
                int64_t *offset = ARENA_NEW(program->arena, int64_t);
                if (global->space == GLOBAL_SHARED)
                    *offset = take_room(&common.size, global->size, global->align);
                map_put_pointer(program->arena, &common.offsets, (*arg)->symbol, offset);
            }
        }
    }
    return common;
}

static void add_shared_sizes(HdArena *arena, HdMap *seen, const HdSymbol *symbol, uint64_t *size)
{
    if (map_get_pointer(seen, symbol))
        return;
    map_put_pointer(arena, seen, symbol, size);
    const HdGlobal *global = symbol->global;
    if (global) {
        if (global->space == GLOBAL_SHARED)
            *size = align_up(*size, global->align) + global->size;
        VEC_FOR_EACH(relocation, &global->relocations)
            add_shared_sizes(arena, seen, relocation->symbol, size);
        return;
    }
    IR_WALK(inst, &symbol->func->body)
        VEC_FOR_EACH(arg, &inst->args)
            if (ir_op_info[(*arg)->op].immediate == IMM_SYMBOL)
                add_shared_sizes(arena, seen, (*arg)->symbol, size);
}

uint32_t grid_shared_size(const HdFunc *kernel)
{
    uint64_t size = 0;
    add_shared_sizes(opt_scratch(kernel), &(HdMap){0}, kernel->symbol, &size);
    return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

static HdValue object_at(HdFunc *fn, int64_t offset)
{
    HdBuilder start = ir_builder_before(fn, fn->body.first);
    HdValue object = ir_nullary(&start, IR_CPU_BLOCK_OBJECT, IR_PTR);
    object->number = offset;
    return object;
}

HdValue grid_new_object(HdFunc *fn, HdGridEntry *kernel, uint64_t size, uint32_t align)
{
    return object_at(fn, take_room(&kernel->memory_size, size, align));
}

/* Whole warps, and a line more so that the arrays do not all meet in the same sets of the cache. */
static uint32_t array_length(const HdGridEntry *kernel)
{
    return align_up(kernel->max_threads, IR_WARP_SIZE) + LINE_SIZE / 4;
}

HdValue grid_new_array(HdFunc *fn, HdGridEntry *kernel, uint32_t element_size)
{
    return grid_new_object(fn, kernel, (uint64_t)array_length(kernel) * element_size, LINE_SIZE);
}

void grid_place_alloca(HdFunc *fn, HdGridEntry *kernel, HdInst *alloca)
{
    int64_t size = (int64_t)align_up((uint64_t)alloca->number, alloca->align);
    int64_t element_size = vectorize_interleave(fn, alloca, array_length(kernel));
    HdValue all = grid_new_object(fn, kernel, (uint64_t)size * array_length(kernel), alloca->align);
    HdBuilder b = ir_builder_before(fn, alloca);
    HdValue thread = ir_convert(&b, IR_SEXT, IR_I64, grid_thread_number(&b));
    ir_replace(alloca, ir_element(&b, all, thread, element_size ? element_size : size));
}

static HdValue address_of_variable(HdFunc *fn, const HdSymbol *symbol, const HdSharedLayout *common,
                                   HdGridEntry *kernel)
{
    const int64_t *offset = map_get_pointer(&common->offsets, symbol);
    if (!kernel) {
        /* Not an object of its own, since a parameter may point into it. */
        HdBuilder b = ir_builder_before(fn, fn->body.first);
        HdValue block = services_read_context(&b, MEM_PTR, offsetof(HdCpuContext, block));
        HdValue memory = ir_load(&b, MEM_PTR, ir_offset(&b, block, offsetof(HdCpuBlock, memory)));
        return ir_offset(&b, memory, *offset);
    }
    if (offset || symbol->global->space == GLOBAL_DYNAMIC_SHARED)
        return object_at(fn, offset ? *offset : 0);
    return grid_new_object(fn, kernel, symbol->global->size, symbol->global->align);
}

/* A block's threads take turns on one core, so they need no atomic instructions among them. */
static void mark_if_within_block(HdInst *inst)
{
    if (!ir_op_is_access(inst->op) || !ir_has(inst, OP_SYNCHRONISES))
        return;
    HdValue root = alias_root(ir_arg(inst, 0));
    if (is_shared_variable(root) || root->op == IR_CPU_BLOCK_OBJECT)
        inst->flags = IR_TEAM_SCOPE;
}

void grid_place_shared_variables(HdFunc *fn, const HdSharedLayout *common, HdGridEntry *kernel)
{
    HdMap addresses = {0};
    IR_WALK(inst, &fn->body)
        mark_if_within_block(inst);
    IR_WALK(inst, &fn->body) {
        VEC_FOR_EACH(arg, &inst->args) {
            if (!is_shared_variable(*arg))
                continue;
            const HdSymbol *symbol = (*arg)->symbol;
            const void *key = symbol->global->space == GLOBAL_SHARED ? symbol : (const void *)fn;
            if (!map_get_pointer(&addresses, key))
                map_put_pointer(opt_scratch(fn), &addresses, key,
                                address_of_variable(fn, symbol, common, kernel));
            *arg = map_get_pointer(&addresses, key);
        }
    }
}

/* ---- Indices ---- */

enum { MAX_SMALL_OFFSET = 1 << 20, MAX_ADDRESS_DEPTH = 12 };

static bool is_widened_index(const HdInst *value)
{
    return (value->op == IR_SEXT || value->op == IR_ZEXT) && ir_arg(value, 0)->type == IR_I32;
}

/* Whether it only adds up indices times sizes, so that none of them can be large and cancel out. */
static bool is_sum_of_indices(const HdInst *value, int depth)
{
    if (value->op == IR_CONST)
        return value->number > -MAX_SMALL_OFFSET;
    if (depth == MAX_ADDRESS_DEPTH)
        return false;
    if (value->op == IR_MUL)
        return ir_arg(value, 1)->op == IR_CONST && ir_arg(value, 1)->number > 0 &&
               is_sum_of_indices(ir_arg(value, 0), depth + 1);
    if (value->op == IR_ADD || value->op == IR_PTRADD)
        return is_sum_of_indices(ir_arg(value, 0), depth + 1) &&
               is_sum_of_indices(ir_arg(value, 1), depth + 1);
    return value->op == IR_CPU_BLOCK_OBJECT || is_widened_index(value);
}

static HdValue widen_small(HdBuilder *b, HdValue index)
{
    HdValue addend = index->op == IR_ADD ? ir_arg(index, 1) : NULL;
    if (addend && addend->op == IR_CONST && llabs(addend->number) < MAX_SMALL_OFFSET)
        return ir_binary_const(b, IR_ADD, widen_small(b, ir_arg(index, 0)), addend->number);
    HdValue wide = ir_convert(b, IR_SEXT, IR_I64, index);
    wide->flags = IR_NO_WRAP;
    return wide;
}

static HdValue with_small_indices(HdBuilder *b, HdValue value)
{
    if (is_widened_index(value))
        return widen_small(b, ir_arg(value, 0));
    if (!ir_has(value, OP_PURE))
        return value;
    HdValue left = with_small_indices(b, ir_arg(value, 0));
    return ir_binary(b, value->op, left, with_small_indices(b, ir_arg(value, 1)));
}

void grid_mark_small_indices(HdFunc *fn)
{
    IR_WALK(inst, &fn->body) {
        if (!ir_op_is_access(inst->op) || alias_root(ir_arg(inst, 0))->op != IR_CPU_BLOCK_OBJECT ||
            !is_sum_of_indices(ir_arg(inst, 0), 0))
            continue;
        HdBuilder b = ir_builder_before(fn, inst);
        inst->args.items[0] = with_small_indices(&b, ir_arg(inst, 0));
    }
}
