/* Entries of kernels, and memory of a size that is not constant. */
#include "target/cpu/plan/plan.h"
#include "target/cpu/x86/legalize.h"

static HdValue read_argument(HdBuilder *b, const HdFunc *kernel, uint32_t index, HdValue slot)
{
    HdIrType type = kernel->params.items[index]->type;
    HdIrMemory memory = type == IR_BOOL ? MEM_U8 : ir_memory_of(type);
    if (ir_is_grid_kernel(kernel)) {
        const HdKernelArg *arg = &kernel->kernel->args.items[index];
        slot = ir_load(b, MEM_PTR, slot);
        if (arg->is_by_value)
            return slot;
        memory = arg->size == 1 ? MEM_U8 : arg->size == 2 ? MEM_U16 : memory;
    }
    HdValue value = ir_load(b, memory, slot);
    return type == IR_BOOL ? ir_binary_const(b, IR_NE, value, 0) : value;
}

HdFunc *x86_add_entry(HdFunc *kernel)
{
    HdModule *module = kernel->module;
    HdFunc *entry =
        ir_add_func(module, arena_printf(module->arena, "%s entry", kernel->symbol->name), IR_VOID);
    entry->symbol->linkage = SYMBOL_INTERNAL;
    HdValue slots = ir_add_func_param(entry, IR_PTR);
    HdBuilder b = ir_builder_at_end(entry, &entry->body, kernel->symbol->loc);
    HdInst *call = ir_call(&b, IR_VOID, ir_address_of(entry, kernel->symbol));
    ir_nullary(&b, IR_RETURN, IR_VOID);
    b = ir_builder_before(entry, call);
    for (uint32_t i = 0; i < kernel->params.count; i++)
        ir_add_arg(
            entry, call,
            read_argument(&b, kernel, i, ir_offset(&b, slots, i * (int64_t)sizeof(uint64_t))));
    return entry;
}

/* Each has the memory that it used last and the size of that, and keeps it if it is enough. */
typedef struct {
    HdValue memory, size;
} HdScratchPlaces;

static void release(HdBuilder *b, HdScratchPlaces scratch)
{
    HdValue memory = ir_load(b, MEM_PTR, scratch.memory);
    HdBuilder held = ir_when(b, ir_binary(b, IR_NE, memory, ir_const(b->fn, IR_PTR, 0)));
    ir_add_arg(b->fn, SERVICE_CALL(&held, IR_VOID, release), memory);
}

static HdScratchPlaces reserve(HdFunc *fn, HdInst *alloca)
{
    HdBuilder b = ir_builder_before(fn, fn->body.first);
    HdScratchPlaces scratch = {ir_alloca(&b, sizeof(void *), sizeof(void *)),
                               ir_alloca(&b, sizeof(uint64_t), sizeof(uint64_t))};
    ir_store(&b, MEM_PTR, scratch.memory, ir_const(fn, IR_PTR, 0));
    ir_store(&b, MEM_I64, scratch.size, ir_i64(&b, 0));

    b = ir_builder_before(fn, alloca);
    HdValue size = ir_arg(alloca, 0);
    HdBuilder grow = ir_when(&b, ir_binary(&b, IR_ULT, ir_load(&b, MEM_I64, scratch.size), size));
    release(&grow, scratch);
    HdInst *memory = SERVICE_CALL(&grow, IR_PTR, allocate);
    ir_add_arg(fn, memory, size);
    ir_store(&grow, MEM_PTR, scratch.memory, memory);
    ir_store(&grow, MEM_I64, scratch.size, size);
    ir_replace(alloca, ir_load(&b, MEM_PTR, scratch.memory));
    return scratch;
}

bool x86_lower_dynamic_allocas(HdFunc *fn)
{
    VEC(HdScratchPlaces) all = {0};
    HdValueList returns = {0};
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        if (inst->op == IR_ALLOCA_DYNAMIC)
            VEC_PUSH(opt_scratch(fn), &all, reserve(fn, inst));
        else if (inst->op == IR_RETURN)
            VEC_PUSH(opt_scratch(fn), &returns, inst);
    }
    VEC_FOR_EACH(leave, &returns) {
        HdBuilder b = ir_builder_before(fn, *leave);
        VEC_FOR_EACH(scratch, &all)
            release(&b, *scratch);
    }
    return all.count > 0;
}
