/* Loads, stores and atomics, in Vulkan's memory model. */
#include "target/spirv/print/printer.h"

typedef struct {
    uint32_t pointer;
    SpvStorageClass storage;
} HdPlace;

static HdPlace place_of(HdPrinter *p, const HdInst *access, uint32_t type)
{
    const HdInst *address = ir_arg(access, 0);
    if (address->op != IR_BANK_ELEMENT) {
        uint32_t pointer_type = spirv_pointer_type(p, SpvStorageClassPhysicalStorageBuffer, type);
        return (HdPlace){
            spirv_compute(p, SpvOpConvertUToPtr, pointer_type, WORDS(spirv_operand(p, access, 0))),
            SpvStorageClassPhysicalStorageBuffer};
    }
    SpvStorageClass storage = p->shader->banks.items[address->number].is_shared
                                  ? SpvStorageClassWorkgroup
                                  : SpvStorageClassFunction;
    uint32_t index = spirv_operand(p, address, 0);
    return (HdPlace){spirv_compute(p, SpvOpAccessChain, spirv_pointer_type(p, storage, type),
                                   WORDS(p->banks[address->number], index)),
                     storage};
}

/* ---- Plain accesses ---- */

static uint32_t lanes_of(const HdInst *access)
{
    return access->op == IR_STORE_WIDE ? access->args.count - 1 : ir_lanes_of(access->type);
}

static uint32_t type_in_memory(HdPrinter *p, const HdInst *access)
{
    uint32_t size = ir_memory_size(access->memory);
    if (size > 2)
        return spirv_type(p, ir_with_lanes(ir_memory_type(access->memory), lanes_of(access)));
    spirv_require(
        p, size == 1 ? SpvCapabilityStorageBuffer8BitAccess : SpvCapabilityStorageBuffer16BitAccess,
        NULL);
    return spirv_declare(p, SpvOpTypeInt, 0, WORDS(8 * size, 0));
}

/* Only accesses that are not private are ordered by barriers. Returns the new count of words. */
static uint32_t add_memory_operands(HdPrinter *p, const HdInst *access, HdPlace place,
                                    uint32_t *words, uint32_t count)
{
    uint32_t *mask = &words[count++];
    *mask = SpvMemoryAccessMaskNone;
    if (place.storage == SpvStorageClassPhysicalStorageBuffer) {
        *mask |= SpvMemoryAccessAlignedMask;
        words[count++] = ir_memory_size(access->memory) * (lanes_of(access) ? lanes_of(access) : 1);
    }
    if (place.storage == SpvStorageClassFunction || (access->flags & IR_INVARIANT))
        return count;
    *mask |= SpvMemoryAccessNonPrivatePointerMask;
    if (access->flags & IR_VOLATILE) {
        *mask |= SpvMemoryAccessVolatileMask |
                 (access->type == IR_VOID ? SpvMemoryAccessMakePointerAvailableMask
                                          : SpvMemoryAccessMakePointerVisibleMask);
        words[count++] = spirv_number(
            p, place.storage == SpvStorageClassWorkgroup ? SpvScopeWorkgroup : SpvScopeQueueFamily);
    }
    return count;
}

static uint32_t print_load(HdPrinter *p, const HdInst *load)
{
    uint32_t type = type_in_memory(p, load);
    HdPlace place = place_of(p, load, type);
    uint32_t words[4] = {place.pointer}, count = add_memory_operands(p, load, place, words, 1);
    uint32_t value = spirv_compute(p, SpvOpLoad, type, (HdOperands){words, count});
    if (ir_memory_size(load->memory) > 2)
        return value;
    return spirv_compute(p, SpvOpUConvert, spirv_type(p, IR_I32), WORDS(value));
}

static void print_store(HdPrinter *p, const HdInst *store)
{
    uint32_t type = type_in_memory(p, store), values[4] = {0};
    for (uint32_t i = 1; i < store->args.count; i++)
        values[i - 1] = spirv_operand(p, store, i);
    uint32_t value = values[0];
    if (lanes_of(store))
        value =
            spirv_compute(p, SpvOpCompositeConstruct, type, (HdOperands){values, lanes_of(store)});
    else if (ir_memory_size(store->memory) <= 2)
        value = spirv_compute(p, SpvOpUConvert, type, WORDS(value));
    HdPlace place = place_of(p, store, type);
    uint32_t words[5] = {place.pointer, value},
             count = add_memory_operands(p, store, place, words, 2);
    spirv_put(p, SECTION_CODE, SpvOpStore, (HdOperands){words, count});
}

/* ---- Atomics ---- */

static SpvOp update_op(HdPrinter *p, const HdInst *update)
{
    static const SpvOp ops[IR_OP_COUNT] = {
        [IR_ADD] = SpvOpAtomicIAdd,  [IR_FADD] = SpvOpAtomicFAddEXT, [IR_AND] = SpvOpAtomicAnd,
        [IR_OR] = SpvOpAtomicOr,     [IR_XOR] = SpvOpAtomicXor,      [IR_SMIN] = SpvOpAtomicSMin,
        [IR_SMAX] = SpvOpAtomicSMax, [IR_UMIN] = SpvOpAtomicUMin,    [IR_UMAX] = SpvOpAtomicUMax};
    if (update->combiner == IR_FADD)
        spirv_require(p,
                      update->type == IR_F32 ? SpvCapabilityAtomicFloat32AddEXT
                                             : SpvCapabilityAtomicFloat64AddEXT,
                      "SPV_EXT_shader_atomic_float_add");
    return ops[update->combiner];
}

/* Vulkan's strongest order is acquire and release, so an ordered atomic stands between fences. */
static void fence_if_ordered(HdPrinter *p, const HdInst *atomic)
{
    if (atomic->flags & IR_ORDERED)
        spirv_print_fence(p, spirv_scope_of(atomic));
}

static uint32_t print_atomic(HdPrinter *p, const HdInst *inst)
{
    if (inst->memory == MEM_I64)
        spirv_require(p, SpvCapabilityInt64Atomics, NULL);
    fence_if_ordered(p, inst);
    uint32_t type = spirv_type(p, ir_memory_type(inst->memory)), old = 0;
    HdPlace place = place_of(p, inst, type);
    uint32_t scope = spirv_number(
        p, place.storage == SpvStorageClassWorkgroup ? SpvScopeWorkgroup : spirv_scope_of(inst));
    uint32_t relaxed = spirv_number(p, SpvMemorySemanticsMaskNone);
    uint32_t value = inst->args.count > 1 ? spirv_operand(p, inst, 1) : 0;
    if (inst->op == IR_ATOMIC_LOAD)
        old = spirv_compute(p, SpvOpAtomicLoad, type, WORDS(place.pointer, scope, relaxed));
    else if (inst->op == IR_ATOMIC_STORE)
        spirv_put(p, SECTION_CODE, SpvOpAtomicStore, WORDS(place.pointer, scope, relaxed, value));
    else if (inst->op == IR_ATOMIC_CAS)
        old = spirv_compute(
            p, SpvOpAtomicCompareExchange, type,
            WORDS(place.pointer, scope, relaxed, relaxed, spirv_operand(p, inst, 2), value));
    else
        old =
            spirv_compute(p, inst->op == IR_ATOMIC_SWAP ? SpvOpAtomicExchange : update_op(p, inst),
                          type, WORDS(place.pointer, scope, relaxed, value));
    fence_if_ordered(p, inst);
    return old;
}

void spirv_print_fence(HdPrinter *p, SpvScope scope)
{
    uint32_t semantics = spirv_number(p, SEMANTICS_ACQUIRE_RELEASE | SEMANTICS_ALL_MEMORY);
    spirv_put(p, SECTION_CODE, SpvOpMemoryBarrier, WORDS(spirv_number(p, scope), semantics));
}

uint32_t spirv_print_access(HdPrinter *p, const HdInst *inst)
{
    if (gpu_is_atomic_access(inst))
        return print_atomic(p, inst);
    if (inst->type != IR_VOID)
        return print_load(p, inst);
    print_store(p, inst);
    return 0;
}
