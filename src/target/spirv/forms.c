/* NVIDIA's own instructions. Copies and matches have plain equivalents; the rest are refused. */
#include "opt/expand.h"
#include "target/spirv/lower.h"

#include <string.h>

const char *spirv_object_to_form(HdArena *arena, const HdInst *inst)
{
    if (ir_is_asm(inst))
        return "it has inline PTX that only NVIDIA's GPUs can run";
    if (!ir_is_form(inst))
        return NULL;
    HdForm form = ir_form_of(inst);
    if (form.kind <= FORM_ASYNC_WAIT)
        return NULL;
    return arena_printf(
        arena, "'%.*s' is %s, which Vulkan lacks", (int)strcspn(form.name, "+"), form.name,
        form.kind <= FORM_MBARRIER ? "a barrier in memory" : "a tensor instruction");
}

static void expand_match(HdBuilder *b, const HdInst *inst, const HdForm *form, HdValue *results)
{
    HdValue value = ir_arg(inst, 0), mask = ir_arg(inst, 1);
    HdValue present = ir_build(b, IR_WARP_BALLOT, IR_I32, mask, ir_bool(b, true), NULL);
    HdValue peers = edit_variable_of(b, ir_i32(b, 0));
    HdCountedLoop each = ir_counted_loop(b, ir_i32(b, 0), ir_i32(b, IR_WARP_SIZE), ir_i32(b, 1));
    HdBuilder *in = &each.body;
    HdValue other = ir_build(in, IR_WARP_SHUFFLE, value->type, mask, value, each.index);
    ir_add_arg(b->fn, other, ir_i32(b, IR_WARP_SIZE));
    HdValue is_peer = ir_convert(in, IR_ZEXT, IR_I32, ir_binary(in, IR_EQ, other, value));
    HdValue bit = ir_binary(in, IR_SHL, is_peer, each.index);
    edit_set(in, peers, ir_binary(in, IR_OR, edit_get(in, peers), bit));
    results[0] = ir_binary(b, IR_AND, edit_get(b, peers), present);
    if (form_has(form, "all")) {
        results[1] = ir_binary(b, IR_EQ, results[0], present);
        results[0] = ir_select(b, results[1], present, ir_i32(b, 0));
    }
}

static void expand_form(HdBuilder *b, HdInst *inst)
{
    HdForm form = ir_form_of(inst);
    HdValue results[FORM_MAX_RESULTS] = {0};
    if (form.kind == FORM_MATCH)
        expand_match(b, inst, &form, results);
    else if (form.kind == FORM_ASYNC_COPY)
        expand_async_copy(b, inst, &form);
    expand_replace_form(inst, results);
}

static HdValue from_shared(HdBuilder *b, HdValue address)
{
    HdValue bits = ir_convert(b, IR_ZEXT, IR_I64, address);
    return ir_convert(b, IR_BITCAST, IR_PTR,
                      ir_binary_const(b, IR_OR, bits, (int64_t)SPIRV_SHARED_TAG << 32));
}

void spirv_expand_forms(HdFunc *kernel)
{
    HdValueList forms = {0};
    HdValue carry = NULL;
    IR_WALK(inst, &kernel->body) {
        HdBuilder b = ir_builder_before(kernel, inst);
        if (ir_is_form(inst)) {
            VEC_PUSH(opt_scratch(kernel), &forms, inst);
        } else if (inst->op == IR_FROM_SHARED) {
            ir_replace(inst, from_shared(&b, ir_arg(inst, 0)));
        } else if (inst->op == IR_TO_SHARED) {
            HdValue bits = ir_convert(&b, IR_BITCAST, IR_I64, ir_arg(inst, 0));
            ir_replace(inst, ir_convert(&b, IR_TRUNC, IR_I32, bits));
        } else if (inst->op == IR_CARRY) {
            carry = carry ? carry : ir_alloca(&b, sizeof(int32_t), sizeof(int32_t));
            ir_replace(inst, carry);
        } else if (inst->op == IR_SLEEP) {
            ir_remove(inst);
        }
    }
    VEC_FOR_EACH(form, &forms) {
        HdBuilder b = ir_builder_before(kernel, *form);
        expand_form(&b, *form);
    }
}
