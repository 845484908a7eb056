/* Where a thread is in its launch, and what it does together with others. */
#include "target/spirv/print/printer.h"

#include <assert.h>

static uint32_t on_axis(HdPrinter *p, SpvBuiltIn built_in, const HdInst *inst)
{
    uint32_t axes = spirv_built_in(p, built_in, IR_AXES);
    return spirv_compute(p, SpvOpCompositeExtract, spirv_type(p, IR_I32),
                         WORDS(axes, (uint32_t)inst->number));
}

static uint32_t push_constant(HdPrinter *p, const HdInst *inst)
{
    uint32_t word = spirv_type(p, IR_I32), member = spirv_number(p, 0);
    uint32_t index = spirv_number(p, (uint32_t)(inst->number / sizeof(uint32_t)));
    uint32_t pointer =
        spirv_compute(p, SpvOpAccessChain, spirv_pointer_type(p, SpvStorageClassPushConstant, word),
                      WORDS(p->push_constants, member, index));
    return spirv_compute(p, SpvOpLoad, word, WORDS(pointer));
}

static void barrier(HdPrinter *p, SpvScope among, uint32_t memory)
{
    uint32_t scope = spirv_number(p, among);
    spirv_put(p, SECTION_CODE, SpvOpControlBarrier,
              WORDS(scope, scope, spirv_number(p, SEMANTICS_ACQUIRE_RELEASE | memory)));
}

/* ---- Subgroups ---- */

static uint32_t subgroup_built_in(HdPrinter *p, SpvBuiltIn built_in)
{
    spirv_require(p, SpvCapabilityGroupNonUniform, NULL);
    return spirv_built_in(p, built_in, 0);
}

static uint32_t subgroup_scope(HdPrinter *p, SpvCapability needed)
{
    spirv_require(p, SpvCapabilityGroupNonUniform, NULL);
    spirv_require(p, needed, NULL);
    return spirv_number(p, SpvScopeSubgroup);
}

static uint32_t subgroup_reduce(HdPrinter *p, const HdInst *inst)
{
    static const SpvOp ops[IR_OP_COUNT] = {
        [IR_ADD] = SpvOpGroupNonUniformIAdd,       [IR_MUL] = SpvOpGroupNonUniformIMul,
        [IR_FADD] = SpvOpGroupNonUniformFAdd,      [IR_FMUL] = SpvOpGroupNonUniformFMul,
        [IR_SMIN] = SpvOpGroupNonUniformSMin,      [IR_SMAX] = SpvOpGroupNonUniformSMax,
        [IR_UMIN] = SpvOpGroupNonUniformUMin,      [IR_UMAX] = SpvOpGroupNonUniformUMax,
        [IR_FMIN] = SpvOpGroupNonUniformFMin,      [IR_FMAX] = SpvOpGroupNonUniformFMax,
        [IR_AND] = SpvOpGroupNonUniformBitwiseAnd, [IR_OR] = SpvOpGroupNonUniformBitwiseOr,
        [IR_XOR] = SpvOpGroupNonUniformBitwiseXor};
    uint32_t scope = subgroup_scope(p, SpvCapabilityGroupNonUniformArithmetic);
    uint32_t value = spirv_operand(p, inst, 0);
    SpvGroupOperation extent =
        inst->op == IR_SUBGROUP_SCAN ? SpvGroupOperationExclusiveScan : SpvGroupOperationReduce;
    return spirv_compute(p, ops[inst->combiner], spirv_type(p, inst->type),
                         WORDS(scope, extent, value));
}

static uint32_t subgroup_ballot(HdPrinter *p, const HdInst *inst)
{
    uint32_t word = spirv_type(p, IR_I32),
             scope = subgroup_scope(p, SpvCapabilityGroupNonUniformBallot);
    uint32_t vote = spirv_operand(p, inst, 0);
    uint32_t votes = spirv_compute(p, SpvOpGroupNonUniformBallot,
                                   spirv_type(p, ir_with_lanes(IR_I32, 4)), WORDS(scope, vote));
    uint32_t lane = subgroup_built_in(p, SpvBuiltInSubgroupLocalInvocationId);
    uint32_t warp = spirv_compute(p, SpvOpUDiv, word, WORDS(lane, spirv_number(p, IR_WARP_SIZE)));
    return spirv_compute(p, SpvOpVectorExtractDynamic, word, WORDS(votes, warp));
}

static uint32_t subgroup_shuffle(HdPrinter *p, const HdInst *inst)
{
    uint32_t scope = subgroup_scope(p, SpvCapabilityGroupNonUniformShuffle);
    uint32_t value = spirv_operand(p, inst, 0), lane = spirv_operand(p, inst, 1);
    return spirv_compute(p, SpvOpGroupNonUniformShuffle, spirv_type(p, IR_I32),
                         WORDS(scope, value, lane));
}

static uint32_t print_value(HdPrinter *p, const HdInst *inst)
{
    switch (inst->op) {
    case IR_THREAD_INDEX: return on_axis(p, SpvBuiltInLocalInvocationId, inst);
    case IR_DISPATCH_INDEX: return on_axis(p, SpvBuiltInWorkgroupId, inst);
    case IR_GPU_THREAD: return spirv_built_in(p, SpvBuiltInLocalInvocationIndex, 0);
    case IR_PUSH_CONSTANT: return push_constant(p, inst);
    case IR_SPEC_CONSTANT: return p->spec_constants[inst->number];
    case IR_SUBGROUP_LANE: return subgroup_built_in(p, SpvBuiltInSubgroupLocalInvocationId);
    case IR_SUBGROUP_SIZE: return subgroup_built_in(p, SpvBuiltInSubgroupSize);
    case IR_SUBGROUP_INDEX: return subgroup_built_in(p, SpvBuiltInSubgroupId);
    case IR_SUBGROUP_SCAN:
    case IR_SUBGROUP_REDUCE: return subgroup_reduce(p, inst);
    case IR_SUBGROUP_BALLOT: return subgroup_ballot(p, inst);
    case IR_SUBGROUP_SHUFFLE: return subgroup_shuffle(p, inst);
    case IR_SUBGROUP_ELECT: {
        uint32_t scope = subgroup_scope(p, SpvCapabilityGroupNonUniform);
        return spirv_compute(p, SpvOpGroupNonUniformElect, spirv_type(p, IR_BOOL), WORDS(scope));
    }
    default:
        assert(inst->op == IR_CLOCK);
        spirv_require(p, SpvCapabilityShaderClockKHR, "SPV_KHR_shader_clock");
        uint32_t scope = spirv_number(p, SpvScopeSubgroup);
        return spirv_compute(p, SpvOpReadClockKHR, spirv_type(p, IR_I64), WORDS(scope));
    }
}

uint32_t spirv_print_thread_op(HdPrinter *p, const HdInst *inst)
{
    if (inst->type != IR_VOID)
        return print_value(p, inst);
    assert(inst->op == IR_BARRIER || inst->op == IR_SYNC_WARP || inst->op == IR_FENCE);
    if (inst->op == IR_FENCE)
        spirv_print_fence(p, spirv_scope_of(inst));
    else if (inst->op == IR_SYNC_WARP)
        barrier(p, SpvScopeSubgroup, SEMANTICS_ALL_MEMORY);
    else
        barrier(p, SpvScopeWorkgroup,
                inst->flags & IR_TEAM_SCOPE ? SpvMemorySemanticsWorkgroupMemoryMask
                                            : SEMANTICS_ALL_MEMORY);
    return 0;
}
