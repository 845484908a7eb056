/* printf and abort: see <heddle/gpu_abi.h>. */
#include "opt/alias.h"
#include "target/spirv/lower.h"

#include <heddle/gpu_abi.h>
#include <string.h>

enum { SLOT = 8, MAX_PLAIN_FORMAT = 512 };

/* With its NUL, in whole slots. */
static void store_text(HdBuilder *b, HdValue to, const char *text)
{
    for (size_t at = 0, length = strlen(text); at <= length; at += SLOT) {
        int64_t bytes = 0;
        memcpy(&bytes, text + at, length - at < SLOT ? length - at : SLOT);
        ir_store(b, MEM_I64, ir_offset(b, to, (int64_t)at), ir_i64(b, bytes));
    }
}

/* ---- printf ---- */

static const char *constant_format(const HdInst *inst)
{
    HdAddress address = alias_split(ir_arg(inst, 0));
    const HdGlobal *text = address.base->op == IR_GLOBAL ? address.base->symbol->global : NULL;
    if (!text || !text->is_constant || !text->data || text->is_mapped || address.offset ||
        text->size > MAX_PLAIN_FORMAT || !memchr(text->data, '\0', text->size))
        return NULL;
    return text->data;
}

/* -1 if it has a string, or anything unusual. */
static int count_slots(const char *format)
{
    int count = 0;
    for (const char *at = format; (at = strchr(at, '%')); at++) {
        at += 1 + strspn(at + 1, "-+ #'0123456789.hljztLq");
        if (!*at || !strchr("%diouxXaAeEfFgGcp", *at))
            return -1;
        count += *at != '%';
    }
    return count;
}

/* The library's printf reads the format on the device, and would be inlined at each call. Most
 * records can be laid out here. */
HdValue spirv_build_printf(HdBuilder *b, const HdInst *inst)
{
    const char *format = constant_format(inst);
    int64_t slots = format ? count_slots(format) : -1;
    if (slots < 0)
        return gpu_call_library(b, HD_GPU_PRINTF, IR_I32, &inst->args);

    int64_t text_offset = (int64_t)sizeof(HdGpuRecord) + SLOT * slots;
    HdValue args[] = {ir_i64(b, text_offset + (int64_t)align_up(strlen(format) + 1, SLOT)),
                      ir_i32(b, slots)};
    HdValue record = gpu_call_library(b, HD_GPU_OPEN_RECORD, IR_PTR, &(HdValueList){args, 2, 2});
    HdValue has_room = ir_binary_const(b, IR_NE, record, 0);
    HdBuilder in = ir_when(b, has_room);
    if (slots)
        ir_build(&in, IR_COPY, IR_VOID, ir_offset(&in, record, sizeof(HdGpuRecord)),
                 ir_arg(inst, 1), ir_i64(b, SLOT * slots))
            ->align = SLOT;
    store_text(&in, ir_offset(&in, record, text_offset), format);
    ir_nullary(&in, IR_FENCE, IR_VOID);
    ir_store(&in, MEM_I64, record, ir_i64(b, (int64_t)HD_GPU_RECORD_MARK))->flags = IR_VOLATILE;
    return ir_select(b, has_room, ir_i32(b, 0), ir_i32(b, -1));
}

/* ---- Aborts ---- */

void spirv_return_at_aborts(HdFunc *kernel)
{
    for (HdInst *inst = kernel->body.first; inst; inst = ir_walk_next(inst, &kernel->body)) {
        if (inst->op != IR_ABORT)
            continue;
        while (inst->next)
            ir_remove(inst->next);
        inst->op = IR_RETURN;
        inst->args.count = 0;
    }
}
