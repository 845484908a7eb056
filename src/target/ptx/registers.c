/* A jump's operands share registers with what they are assigned to, where their spans allow. ptxas
 * would do the same, but it takes time over each move. */
#include "target/ptx/printer.h"

struct HdPtxClass {
    VEC(HdSpan) spans;
    const char *name;
    HdPtxClass *merged_into;
};

/* Some instructions write their results before they have read all their operands. */
static HdSpan span_of(const HdPtxPrinter *p, const HdInst *value)
{
    HdSpan span = p->liveness.spans[value->id];
    if (value->op == IR_ELEMENT || value->op == IR_OUTPUT)
        span.first = p->liveness.positions[ir_arg(value, 0)->id];
    else if (value->op >= IR_FORM || (value->op == IR_SELECT && value->type == IR_BOOL))
        span.first--;
    return span;
}

static HdPtxClass *class_of(HdPtxPrinter *p, const HdInst *value)
{
    HdPtxClass **class = &p->classes[value->id];
    if (!*class) {
        *class = ARENA_NEW(p->arena, HdPtxClass);
        (*class)->name = p->registers[value->id];
        VEC_PUSH(p->arena, &(*class)->spans, span_of(p, value));
    }
    while ((*class)->merged_into)
        *class = (*class)->merged_into;
    return *class;
}

static bool is_live_in(const HdPtxClass *class, HdSpan span)
{
    VEC_FOR_EACH(own, &class->spans)
        if (spans_overlap(*own, span))
            return true;
    return false;
}

static void coalesce(HdPtxPrinter *p, const HdInst *target, const HdInst *value)
{
    enum { MAX_MEMBERS = 64 };
    if (value->op < IR_PARAM || (value->type == IR_PTR && gpu_space_of(&p->spaces, value) !=
                                                              gpu_space_of(&p->spaces, target)))
        return;
    HdPtxClass *into = class_of(p, target), *from = class_of(p, value);
    if (into->spans.count + from->spans.count > MAX_MEMBERS)
        return;
    VEC_FOR_EACH(span, &from->spans)
        if (is_live_in(into, *span))
            return;
    VEC_FOR_EACH(span, &from->spans)
        VEC_PUSH(p->arena, &into->spans, *span);
    from->merged_into = into;
}

/* A parameter that leaves its loop is left apart, so that the last test can be the back edge. */
static void coalesce_all(HdPtxPrinter *p, const HdValueList *targets, const HdInst *source)
{
    for (uint32_t i = 0; i < targets->count; i++)
        if (source->op != IR_BREAK || ir_arg(source, i)->op != IR_PARAM ||
            ir_arg(source, i)->owner != source->target)
            coalesce(p, targets->items[i], ir_arg(source, i));
}

/* What a loop carries matters most. */
void ptx_coalesce(HdPtxPrinter *p)
{
    p->classes = ARENA_ARRAY(p->arena, HdPtxClass *, p->fn->value_count);
    p->liveness = liveness_analyze(p->arena, p->fn, p->is_folded);
    IR_WALK(inst, &p->fn->body)
        if (inst->op == IR_NEXT)
            coalesce_all(p, &ir_parent(inst)->construct->params, inst);
    IR_WALK(inst, &p->fn->body) {
        if (inst->op == IR_BREAK)
            coalesce_all(p, &inst->target->construct->results, inst);
        else if (inst->op == IR_LOOP)
            coalesce_all(p, &inst->construct->params, inst);
    }
}

const char *ptx_register(HdPtxPrinter *p, const HdInst *value)
{
    const char **name =
        p->classes[value->id] ? &class_of(p, value)->name : &p->registers[value->id];
    if (!*name)
        *name = ptx_temporary(p, ptx_register_type(p, value));
    return *name;
}

bool ptx_is_register_in_use(HdPtxPrinter *p, const HdInst *value, const HdInst *place)
{
    uint32_t after = p->liveness.positions[place->id] + 1;
    return is_live_in(class_of(p, value), (HdSpan){after, after});
}

/* ---- Assignments ---- */

typedef struct {
    const char *to, *from;
    HdIrType type;
} HdMove;

static bool is_read(const HdMove *moves, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (moves[i].from == name)
            return true;
    return false;
}

/* All at once: each register is written after it has been read, and a cycle takes a temporary. */
void ptx_assign(HdPtxPrinter *p, const HdValueList *targets, const HdInst *source)
{
    HdMove *moves = ARENA_ARRAY(p->arena, HdMove, targets->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < targets->count; i++) {
        if (!ptx_needs_move(p, targets->items[i], ir_arg(source, i)))
            continue;
        moves[count].from = ptx_operand_for(p, ir_arg(source, i), targets->items[i]);
        moves[count].to = ptx_register(p, targets->items[i]);
        moves[count++].type = ptx_register_type(p, targets->items[i]);
    }
    for (; count; count--, moves++) {
        uint32_t ready = 0;
        while (ready < count && is_read(moves, count, moves[ready].to))
            ready++;
        if (ready == count) {
            const char *saved = ptx_temporary(p, moves->type);
            ptx_emit(p, "mov.%s %s, %s", ptx_type(p, moves->type, 'b'), saved, moves->to);
            for (uint32_t i = 0; i < count; i++)
                moves[i].from = moves[i].from == moves->to ? saved : moves[i].from;
            ready = 0;
        }
        HdMove move = moves[ready];
        moves[ready] = moves[0];
        ptx_emit(p, "mov.%s %s, %s", ptx_type(p, move.type, 'b'), move.to, move.from);
    }
}

bool ptx_needs_move(HdPtxPrinter *p, const HdInst *target, const HdInst *value)
{
    return value->op != IR_UNDEF &&
           (value->op < IR_PARAM || class_of(p, target) != class_of(p, value));
}
