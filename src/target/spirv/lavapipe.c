/* The faults of lavapipe, as of Mesa 22.3.
 *
 * Above all, it counts the rounds of all of a shader's loops together. Once 65,535 are used up,
 * each loop ends after its first round, and nothing says so. */
#include "target/spirv/lower.h"

#include <heddle/gpu_abi.h>
#include <string.h>

/* It ignores conditions beyond a depth of 80, to which the printer and its own passes add. */
enum { MAX_NESTING = 60 };

/* A zero that the driver cannot fold. */
static HdValue hidden_zero(HdBuilder *b)
{
    return ir_binary_const(b, IR_LSHR, ir_on_axis(b, IR_GRID_SIZE, 0), 31);
}

/* It takes x + 0 for x and x * 0 for 0, whatever the shader asks. */
static void hide_zeros(HdFunc *kernel, const HdSpirvTarget *target)
{
    IR_WALK(inst, &kernel->body) {
        for (uint32_t i = 0; inst->op >= IR_FADD && inst->op <= IR_FMAD && i < inst->args.count;
             i++) {
            if (ir_arg(inst, i)->op != IR_CONST || ir_float_value(ir_arg(inst, i)) != 0 ||
                !spirv_has(target, SPIRV_LAVAPIPE))
                continue;
            HdBuilder b = ir_builder_before(kernel, inst);
            HdValue bits = hidden_zero(&b);
            bits = inst->type == IR_F64 ? ir_convert(&b, IR_ZEXT, IR_I64, bits) : bits;
            bits = ir_binary_const(&b, IR_OR, bits, ir_arg(inst, i)->number);
            inst->args.items[i] = ir_convert(&b, IR_BITCAST, inst->type, bits);
        }
    }
}

/* It may have begun the second round's sum when it stops. */
static HdValue were_loops_cut(HdBuilder *b)
{
    HdValue rounds = ir_binary_const(b, IR_ADD, hidden_zero(b), 3);
    HdInst *loop = ir_build(b, IR_LOOP, IR_VOID, ir_i32(b, 0), NULL, NULL);
    loop->number = 1;
    HdBuilder in = ir_builder_in(b, loop, 0);
    HdValue done = ir_binary_const(&in, IR_ADD, ir_add_param(b->fn, loop, IR_I32), 1);
    ir_add_arg(b->fn, ir_break_if(&in, ir_binary(&in, IR_ULE, rounds, done), loop), done);
    ir_build(&in, IR_NEXT, IR_VOID, done, NULL, NULL);
    return ir_binary(b, IR_NE, ir_add_result(b->fn, loop, IR_I32), rounds);
}

/* The lanes that fill up the last subgroup of a row touch no memory, but would go round loops on
 * values that are never loaded, until no rounds are left. In a row of one thread the driver takes
 * every lane's index to be 0. */
static HdValue is_real_invocation(HdBuilder *b)
{
    HdValue size = ir_on_axis(b, IR_BLOCK_SIZE, 0);
    HdValue spare =
        ir_binary(b, IR_UREM, size, ir_on_axis(b, IR_SPEC_CONSTANT, SPEC_SUBGROUP_SIZE));
    HdValue index = ir_binary(b, IR_UMAX, ir_on_axis(b, IR_THREAD_INDEX, 0),
                              ir_nullary(b, IR_SUBGROUP_LANE, IR_I32));
    HdValue is_within = ir_binary(b, IR_ULT, index, size);
    return ir_binary(b, IR_OR, ir_binary_const(b, IR_EQ, spare, 0), is_within);
}

static void watch_for_cut_loops(HdFunc *kernel)
{
    HdInst *code = spirv_join_returns(kernel);
    HdBuilder b = ir_builder_before(kernel, code);
    b = ir_when(&b, is_real_invocation(&b));
    edit_move(&b, code);
    b = ir_when(&b, were_loops_cut(&b));
    HdValue output = ir_load(&b, MEM_PTR, gpu_state_member(&b, offsetof(HdGpuState, output)));
    int32_t message;
    memcpy(&message, SPIRV_LOOPS_WERE_CUT, sizeof message);
    ir_store(&b, MEM_I32, ir_offset(&b, output, offsetof(HdGpuOutput, abort_message)),
             ir_i32(&b, message));
}

void spirv_suit_lavapipe(HdFunc *kernel, const HdSpirvTarget *target)
{
    hide_zeros(kernel, target);
    if (edit_contains(&kernel->body, IR_LOOP) && spirv_has(target, SPIRV_LAVAPIPE))
        watch_for_cut_loops(kernel);
}

const char *spirv_object_to_nesting(const HdInst *inst)
{
    uint32_t depth = 0;
    for (; inst && inst->construct; inst = ir_parent(inst))
        depth += inst->op != IR_BLOCK;
    return depth > MAX_NESTING ? "its branches are nested more deeply than lavapipe can follow"
                               : NULL;
}
