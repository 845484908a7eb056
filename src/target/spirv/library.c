/* Where the device library stands in for an instruction.
 *
 * Vulkan's division may be 2.5 ulp off, its square root more, and its Fma may round twice. Doubles
 * need be no more precise than floats, and lavapipe does round them to whole numbers wrongly. */
#include "target/spirv/lower.h"

#include <heddle/gpu_abi.h>
#include <string.h>

static const char *rounding_for_doubles(HdOp op)
{
    switch (op) {
    case IR_FTRUNC: return "__heddle_exact_trunc";
    case IR_FFLOOR: return "__heddle_exact_floor";
    case IR_FCEIL: return "__heddle_exact_ceil";
    case IR_FRINT: return "__heddle_exact_rint";
    default: return NULL;
    }
}

static const char *stand_in_for(const HdInst *inst, const HdSpirvTarget *target)
{
    bool is_float = inst->type == IR_F32;
    const char *callee = inst->op == IR_CALL ? ir_arg(inst, 0)->symbol->name : "";
    if (inst->op == IR_HEAP_ALLOCATE || strcmp(callee, GPU_ALLOCATE) == 0)
        return HD_GPU_ALLOCATE;
    if (inst->op == IR_HEAP_RELEASE || strcmp(callee, GPU_RELEASE) == 0)
        return HD_GPU_RELEASE;
    if (inst->op == IR_FDIV && !spirv_has(target, SPIRV_EXACT_DIVISION))
        return is_float ? "__heddle_exact_divf" : "__heddle_exact_div";
    if (inst->op == IR_FSQRT && !spirv_has(target, SPIRV_EXACT_DIVISION))
        return is_float ? "__heddle_exact_sqrtf" : "__heddle_exact_sqrt";
    if (inst->op == IR_FMA && !spirv_has(target, SPIRV_FUSED_FMA))
        return is_float ? "fmaf" : "fma";
    return inst->type == IR_F64 ? rounding_for_doubles(inst->op) : NULL;
}

static HdValue build_stand_in(HdBuilder *b, const HdInst *inst, const HdSpirvTarget *target)
{
    if (inst->op == IR_PRINTF)
        return spirv_build_printf(b, inst);
    if (inst->op == IR_DEVICE_NUMBER)
        return ir_load(b, MEM_I32, gpu_state_member(b, offsetof(HdGpuState, device_number)));
    const char *name = stand_in_for(inst, target);
    if (!name)
        return NULL;
    uint32_t skipped = inst->op == IR_CALL;
    return gpu_call_library(
        b, name, inst->type,
        &(HdValueList){inst->args.items + skipped, inst->args.count - skipped, 0});
}

void spirv_call_library(HdFunc *fn, const HdSpirvTarget *target)
{
    spirv_watch_for_parted_warps(fn);
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        HdBuilder b = ir_builder_before(fn, inst);
        HdValue stand_in = build_stand_in(&b, inst, target);
        if (stand_in)
            ir_replace(inst, stand_in);
        else if (inst->op == IR_ABORT)
            gpu_call_library(&b, HD_GPU_LEAVE_MESSAGE, IR_VOID, &inst->args);
    }
}
