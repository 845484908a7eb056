/* Allocated code as bytes: the frame, the order of its pieces, and its jumps.
 *
 * The frame starts at an aligned rsp. rax brings the caller's rsp to the code, which keeps it at
 * the offset that each RETURN gives, so no register is spent on a frame pointer. */
#include "target/cpu/x86/encode.h"
#include "target/cpu/x86/image.h"

enum { CODE_ALIGN = 32, SHORT_JUMP = 2 };
enum { JUMP_BYTE = 0xEB, JUMP_LONG = 0xE9, BRANCH_BYTE = 0x70, BRANCH_LONG = 0x80 };

typedef struct {
    const HdX86Code *code;
    HdX86InstList hot, cold;
    uint32_t label_count;
} HdLayout;

static void add(HdLayout *l, bool is_cold, HdX86Inst inst)
{
    VEC_PUSH(l->code->arena, is_cold ? &l->cold : &l->hot, inst);
}

static void add_prologue(HdLayout *l)
{
    const HdX86Code *code = l->code;
    add(l, false, (HdX86Inst){X86_MOV, X86_WIDE, .to = X86_RAX, .b = x86_reg(X86_RSP)});
    X86_FOR_EACH_IN(reg, code->used & X86_PRESERVED)
        add(l, false, (HdX86Inst){X86_PUSH, .b = x86_reg((HdX86Reg)reg)});
    add(l, false, (HdX86Inst){X86_SUB_IMM, X86_WIDE, .to = X86_RSP, .imm = code->frame_size});
    add(l, false,
        (HdX86Inst){X86_AND_IMM, X86_WIDE, .to = X86_RSP, .imm = -(int64_t)code->frame_align});
}

static void add_epilogue(HdLayout *l, const HdX86Inst *leave)
{
    HdX86Inst inst = {X86_MOV, X86_WIDE, .to = X86_RCX, .b = x86_at(X86_RSP, (int32_t)leave->imm)};
    add(l, leave->is_cold, inst);
    inst.b = x86_at(X86_RCX, 0);
    X86_FOR_EACH_IN(reg, l->code->used & X86_PRESERVED) {
        inst.to = (HdX86Reg)reg;
        inst.b.offset -= X86_GENERAL_SIZE;
        add(l, leave->is_cold, inst);
    }
    add(l, leave->is_cold, (HdX86Inst){X86_MOV, X86_WIDE, .to = X86_RSP, .b = x86_reg(X86_RCX)});
    if (l->code->uses_ymm)
        add(l, leave->is_cold, (HdX86Inst){.op = X86_ZERO_UPPER});
    add(l, leave->is_cold, (HdX86Inst){.op = X86_RET});
}

static void add_jump(HdLayout *l, bool is_cold, const HdX86Inst *jump)
{
    for (uint32_t i = 0; i < jump->copy_count; i++)
        add(l, is_cold, l->code->moves.items[jump->first_copy + i]);
    add(l, is_cold, (HdX86Inst){X86_JUMP, .imm = jump->imm});
}

/* A branch's moves go out of line, unless that is where it is itself. */
static void add_branch(HdLayout *l, const HdX86Inst *branch)
{
    HdX86Inst test = {X86_BRANCH, .condition = branch->condition, .imm = branch->imm};
    if (!branch->copy_count) {
        add(l, branch->is_cold, test);
        return;
    }
    test.imm = l->label_count++;
    test.condition = branch->is_cold ? x86_negate(test.condition) : test.condition;
    add(l, branch->is_cold, test);
    if (!branch->is_cold)
        add(l, true, (HdX86Inst){X86_LABEL, .imm = test.imm});
    add_jump(l, true, branch);
    if (branch->is_cold)
        add(l, true, (HdX86Inst){X86_LABEL, .imm = test.imm});
}

static void order_code(HdLayout *l)
{
    add_prologue(l);
    VEC_FOR_EACH(inst, &l->code->insts) {
        if (inst->op == X86_JUMP)
            add_jump(l, inst->is_cold, inst);
        else if (inst->op == X86_BRANCH)
            add_branch(l, inst);
        else if (inst->op == X86_RETURN)
            add_epilogue(l, inst);
        else if (inst->op != X86_ZERO_UPPER || l->code->uses_ymm)
            add(l, inst->is_cold, *inst);
    }
    VEC_FOR_EACH(inst, &l->cold)
        add(l, false, *inst);
}

/* ---- Bytes ---- */

typedef struct {
    size_t end; /* of the jump */
    uint32_t label;
} HdForwardJump;

typedef struct {
    HdX86Image *image;
    HdText *out;
    size_t *label_ends; /* one more than the label's offset; 0 until it is known */
    VEC(HdForwardJump) forward;
    HdArena *arena;
} HdWriter;

static void pad(HdText *out, size_t align)
{
    static const char *const nops[] = {"",
                                       "\x90",
                                       "\x66\x90",
                                       "\x0F\x1F\x00",
                                       "\x0F\x1F\x40\x00",
                                       "\x0F\x1F\x44\x00\x00",
                                       "\x66\x0F\x1F\x44\x00\x00",
                                       "\x0F\x1F\x80\x00\x00\x00\x00",
                                       "\x0F\x1F\x84\x00\x00\x00\x00\x00"};
    for (size_t left; (left = -out->size % align) != 0;) {
        size_t length = left < COUNT_OF(nops) ? left : COUNT_OF(nops) - 1;
        text_append(out, nops[length], length);
    }
}

static void write_jump(HdWriter *w, const HdX86Inst *jump)
{
    bool is_branch = jump->op == X86_BRANCH;
    size_t known = w->label_ends[jump->imm];
    int64_t distance = (int64_t)known - 1 - (int64_t)w->out->size;
    if (known && distance - SHORT_JUMP >= INT8_MIN) {
        text_putc(w->out, (char)(is_branch ? BRANCH_BYTE + jump->condition : JUMP_BYTE));
        text_putc(w->out, (char)(distance - SHORT_JUMP));
        return;
    }
    if (is_branch)
        text_putc(w->out, 0x0F);
    text_putc(w->out, (char)(is_branch ? BRANCH_LONG + jump->condition : JUMP_LONG));
    text_append(w->out, &(int32_t){0}, sizeof(int32_t));
    VEC_PUSH(w->arena, &w->forward, (HdForwardJump){w->out->size, (uint32_t)jump->imm});
}

static void write_inst(HdWriter *w, const HdX86Inst *inst)
{
    HdX86Encoding encoding = x86_encode(inst);
    if (inst->b.symbol) {
        /* The processor counts from the instruction's end. */
        int32_t addend = inst->b.offset - (encoding.length - encoding.symbol_at);
        memcpy(encoding.bytes + encoding.symbol_at, &addend, sizeof addend);
        HdX86Place place = {SEGMENT_CODE, w->out->size + encoding.symbol_at};
        VEC_PUSH(w->image->arena, &w->image->distances,
                 (HdX86Reference){place, inst->b.symbol, NATIVE_BASE});
    }
    text_append(w->out, encoding.bytes, encoding.length);
}

static bool is_next(const HdX86Inst *inst, const HdX86Inst *end, int64_t label)
{
    for (; inst < end && inst->op == X86_LABEL; inst++)
        if (inst->imm == label)
            return true;
    return false;
}

/* Of a branch and a jump together, the branch gets the loop's back edge, or what is not next. */
static void swap_if_better(const HdWriter *w, HdX86Inst *branch, const HdX86Inst *end)
{
    HdX86Inst *jump = branch + 1;
    if (jump->op != X86_JUMP || !(w->label_ends[jump->imm] || is_next(jump + 1, end, branch->imm)))
        return;
    int64_t label = branch->imm;
    *branch = (HdX86Inst){X86_BRANCH, .condition = x86_negate(branch->condition), .imm = jump->imm};
    jump->imm = label;
}

void x86_add_function(HdX86Image *image, uint32_t symbol, const HdX86Code *code)
{
    HdLayout l = {code, .label_count = code->label_count};
    order_code(&l);
    HdWriter w = {image, &image->segments[SEGMENT_CODE],
                  ARENA_ARRAY(code->arena, size_t, l.label_count), .arena = code->arena};
    pad(w.out, CODE_ALIGN);
    image->symbols.items[symbol].offset = w.out->size;
    const HdX86Inst *end = l.hot.items + l.hot.count;
    VEC_FOR_EACH(inst, &l.hot) {
        if (inst->op == X86_LOOP && !inst->is_cold)
            pad(w.out, CODE_ALIGN);
        if (inst->op == X86_BRANCH)
            swap_if_better(&w, inst, end);
        if (inst->op == X86_LOOP || inst->op == X86_LABEL)
            w.label_ends[inst->imm] = w.out->size + 1;
        else if (inst->op != X86_JUMP && inst->op != X86_BRANCH)
            write_inst(&w, inst);
        else if (!is_next(inst + 1, end, inst->imm))
            write_jump(&w, inst);
    }
    VEC_FOR_EACH(jump, &w.forward) {
        int32_t distance = (int32_t)(w.label_ends[jump->label] - 1 - jump->end);
        memcpy(w.out->data + jump->end - sizeof distance, &distance, sizeof distance);
    }
}
