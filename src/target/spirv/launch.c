/* What a kernel is told at its launch, in terms of push constants and Vulkan's built-in variables.
 */
#include "opt/alias.h"
#include "target/spirv/lower.h"

#include <heddle/gpu_abi.h>
#include <string.h>

enum { WORD = 4, ARGUMENTS = sizeof(HdSpirvLaunchHeader) };

static HdValue push_word(HdBuilder *b, uint64_t offset)
{
    return ir_on_axis(b, IR_PUSH_CONSTANT, (int64_t)offset);
}

static HdValue push_value(HdBuilder *b, HdIrMemory memory, uint64_t offset)
{
    HdValue bits = push_word(b, offset - offset % WORD);
    if (ir_memory_size(memory) > WORD) {
        HdValue high = ir_convert(b, IR_ZEXT, IR_I64, push_word(b, offset + WORD));
        bits = ir_binary(b, IR_OR, ir_convert(b, IR_ZEXT, IR_I64, bits),
                         ir_binary_const(b, IR_SHL, high, 32));
    } else {
        bits =
            ir_wrap_to(b, memory, ir_binary_const(b, IR_LSHR, bits, 8 * (int64_t)(offset % WORD)));
    }
    return ir_convert(b, IR_BITCAST, ir_memory_type(memory), bits);
}

/* ---- Arguments ---- */

static const HdKernelArg *by_value(const HdFunc *fn, uint32_t index)
{
    const HdKernelArg *arg = index < fn->kernel->args.count ? &fn->kernel->args.items[index] : NULL;
    return arg && arg->is_by_value ? arg : NULL;
}

static void lay_out_arguments(HdShader *shader)
{
    const HdFunc *fn = shader->fn;
    HdSpirvKernel *kernel = &shader->described;
    for (uint32_t i = 0; i < fn->params.count; i++) {
        const HdKernelArg *arg = ir_is_grid_kernel(fn) ? &fn->kernel->args.items[i] : NULL;
        uint32_t size = arg ? (uint32_t)arg->size : ir_type_size(fn->params.items[i]->type);
        uint32_t align = !by_value(fn, i) ? ir_type_size(fn->params.items[i]->type) : arg->align;
        uint32_t offset = (uint32_t)align_up(kernel->arguments_size, align);
        VEC_PUSH(fn->module->arena, &kernel->arguments, (HdSpirvArgument){offset, size});
        kernel->arguments_size = (uint32_t)align_up(offset + size, WORD);
    }
}

/* Push constants have no addresses, and may only be indexed uniformly. */
static bool is_only_read_in_place(const HdFunc *fn, const HdInst *param, uint64_t size)
{
    IR_WALK(inst, &fn->body) {
        VEC_FOR_EACH(arg, &inst->args) {
            HdAddress address = alias_split(*arg);
            bool is_step = inst->op == IR_PTRADD && ir_arg(inst, 1)->op == IR_CONST;
            bool is_read = inst->op == IR_LOAD && address.offset >= 0 &&
                           (uint64_t)address.offset + ir_memory_size(inst->memory) <= size;
            if (address.base == param && !is_step && !is_read)
                return false;
        }
    }
    return true;
}

static bool fit_in_push_constants(const HdShader *shader)
{
    const HdFunc *fn = shader->fn;
    for (uint32_t i = 0; i < fn->params.count; i++)
        if (by_value(fn, i) &&
            !is_only_read_in_place(fn, fn->params.items[i], by_value(fn, i)->size))
            return false;
    return ARGUMENTS + shader->described.arguments_size <= shader->target->push_constant_size;
}

static void read_in_place(HdFunc *fn, const HdInst *param, uint64_t offset)
{
    IR_WALK(inst, &fn->body) {
        HdAddress address = inst->op == IR_LOAD ? alias_split(ir_arg(inst, 0)) : (HdAddress){0};
        HdBuilder b = ir_builder_before(fn, inst);
        if (address.base == param)
            ir_replace(inst, push_value(&b, inst->memory, offset + (uint64_t)address.offset));
    }
}

static void read_arguments(HdShader *shader, HdBuilder *entry)
{
    HdFunc *fn = shader->fn;
    HdSpirvKernel *kernel = &shader->described;
    lay_out_arguments(shader);
    kernel->has_arguments_in_memory = !fit_in_push_constants(shader);
    shader->push_constant_size =
        ARGUMENTS + (kernel->has_arguments_in_memory ? sizeof(uint64_t) : kernel->arguments_size);
    HdValue block = kernel->has_arguments_in_memory ? push_value(entry, MEM_PTR, ARGUMENTS) : NULL;
    for (uint32_t i = 0; i < fn->params.count; i++) {
        HdValue param = fn->params.items[i], value;
        uint32_t offset = kernel->arguments.items[i].offset;
        if (!block && by_value(fn, i)) {
            read_in_place(fn, param, ARGUMENTS + offset);
            value = ir_undef(fn, IR_PTR);
        } else if (!block) {
            value = push_value(entry, ir_memory_of(param->type), ARGUMENTS + offset);
        } else if (by_value(fn, i)) {
            value = ir_offset(entry, block, offset);
        } else {
            value = ir_load(entry, ir_memory_of(param->type), ir_offset(entry, block, offset));
            value->flags = IR_INVARIANT;
        }
        ir_replace(param, value);
    }
    fn->params.count = fn->kernel->args.count = 0;
}

/* ---- The grid ---- */

static HdValue block_size(HdBuilder *b, int64_t axis)
{
    return ir_on_axis(b, IR_SPEC_CONSTANT, SPEC_BLOCK_X + axis);
}

static HdValue block_index(HdBuilder *b, int64_t axis)
{
    HdValue first = push_word(b, offsetof(HdSpirvLaunchHeader, first_block) + WORD * (size_t)axis);
    return ir_binary(b, IR_ADD, ir_on_axis(b, IR_DISPATCH_INDEX, axis), first);
}

static HdValue grid_size(HdBuilder *b, int64_t axis)
{
    return push_word(b, offsetof(HdSpirvLaunchHeader, grid) + WORD * (size_t)axis);
}

/* Vulkan does not say which invocations make a subgroup, so threads are numbered by theirs. */
static HdValue thread_by_subgroup(HdBuilder *b)
{
    HdValue first = ir_binary(b, IR_MUL, ir_nullary(b, IR_SUBGROUP_INDEX, IR_I32),
                              ir_on_axis(b, IR_SPEC_CONSTANT, SPEC_SUBGROUP_SIZE));
    return ir_binary(b, IR_ADD, first, ir_nullary(b, IR_SUBGROUP_LANE, IR_I32));
}

static HdValue index_by_subgroup(HdBuilder *b, int64_t axis)
{
    HdValue index = thread_by_subgroup(b);
    for (int64_t faster = 0; faster < axis; faster++)
        index = ir_binary(b, IR_UDIV, index, block_size(b, faster));
    return ir_binary(b, IR_UREM, index, block_size(b, axis));
}

static HdValue read_grid(const HdShader *shader, HdBuilder *b, const HdInst *inst)
{
    bool by_subgroup = shader->described.uses_subgroups_as_warps;
    switch (inst->op) {
    case IR_BLOCK_SIZE: return block_size(b, inst->number);
    case IR_GPU_BLOCK:
    case IR_BLOCK_INDEX: return block_index(b, inst->number);
    case IR_GPU_BLOCKS:
    case IR_GRID_SIZE: return grid_size(b, inst->number);
    case IR_GPU_THREADS:
        return ir_binary(b, IR_MUL, ir_binary(b, IR_MUL, block_size(b, 0), block_size(b, 1)),
                         block_size(b, 2));
    case IR_GPU_THREAD: return by_subgroup ? thread_by_subgroup(b) : NULL;
    case IR_THREAD_INDEX: return by_subgroup ? index_by_subgroup(b, inst->number) : NULL;
    default: return NULL;
    }
}

/* ---- Variables ---- */

static void find_variables(HdShader *shader, HdInst *inst, HdValue data, const HdMap *offsets)
{
    HdBuilder b = ir_builder_before(shader->fn, inst);
    VEC_FOR_EACH(arg, &inst->args) {
        if ((*arg)->op != IR_GLOBAL)
            continue;
        const char *name = (*arg)->symbol->name;
        shader->described.needs |= strcmp(name, HD_GPU_STATE) == 0  ? GPU_NEEDS_OUTPUT
                                   : strcmp(name, HD_GPU_HEAP) == 0 ? GPU_NEEDS_HEAP
                                                                    : 0;
        *arg = ir_offset(&b, data, *(const int64_t *)map_get_pointer(offsets, (*arg)->symbol));
    }
}

void spirv_read_launch(HdShader *shader, const HdMap *offsets)
{
    HdFunc *fn = shader->fn;
    HdBuilder entry = ir_builder_before(fn, fn->body.first);
    /* What comes first may itself be replaced. */
    entry.before = ir_convert(&entry, IR_BITCAST, IR_I32, ir_i32(&entry, 0));
    HdValue data = push_value(&entry, MEM_PTR, offsetof(HdSpirvLaunchHeader, data));
    read_arguments(shader, &entry);
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        find_variables(shader, inst, data, offsets);
        HdBuilder b = ir_builder_before(fn, inst);
        HdValue told = read_grid(shader, &b, inst);
        if (told)
            ir_replace(inst, told);
    }
}
