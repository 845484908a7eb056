/* Each pointer value gets the places that it may point to, in rounds until nothing grows. A call
 * has a frame of its own, so that a helper's callers are not mixed up. */
#include "target/summary/trace.h"

/* Past the first two, calls of a function share a frame. */
enum { MAX_CALL_DEPTH = 16, MAX_VALUES = 100000, MAX_INDEX_DEPTH = 6 };

typedef struct HdFrame HdFrame;

struct HdFrame {
    const HdFunc *fn;
    const HdFrame *caller; /* NULL if it is shared */
    uint32_t depth;
    HdPlaces *values, returned;
    HdFrame **callees; /* by value */
};

typedef struct {
    HdObjects objects;
    HdTracedKernel kernel;
    HdMap globals, frames_by_function;
    VEC(HdFrame *) shared_frames;
    uint64_t value_count;
} HdTracer;

static void trace_frame(HdTracer *t, HdFrame *frame);

/* ---- Values ---- */

static HdPlaces places_of_global(HdTracer *t, const HdSymbol *symbol)
{
    HdArena *arena = t->objects.arena;
    HdPlace *start = map_get_pointer(&t->globals, symbol);
    if (!start) {
        start = objects_add(&t->objects, OBJECT_GLOBAL).items;
        start->object->symbol = symbol;
        map_put_pointer(arena, &t->globals, symbol, start);
        VEC_PUSH(arena, &t->kernel.globals, start->object);
    }
    return (HdPlaces){start, 1, 1};
}

static HdPlaces places_of(HdTracer *t, const HdFrame *frame, const HdInst *value)
{
    if (value->op == IR_GLOBAL)
        return places_of_global(t, value->symbol);
    if (value->op == IR_CONST && value->type == IR_PTR && value->number)
        return t->objects.unknown;
    return frame->values[value->id];
}

static HdPlaces operand(HdTracer *t, const HdFrame *frame, const HdInst *inst, uint32_t index)
{
    return places_of(t, frame, ir_arg(inst, index));
}

/* Of an i64 that is added to a pointer. An index so large that this wraps is outside any object. */
static HdOffsets offsets_of(const HdInst *value, unsigned depth)
{
    if (value->op == IR_CONST)
        return offsets_scale((HdOffsets){.first = 1}, value->number);
    if (depth == MAX_INDEX_DEPTH || !ir_has(value, OP_PURE) || value->args.count != 2)
        return OFFSETS_ANY;
    HdOffsets left = offsets_of(ir_arg(value, 0), depth + 1);
    const HdInst *right = ir_arg(value, 1);
    if (value->op == IR_ADD)
        return offsets_add(left, offsets_of(right, depth + 1));
    if (value->op == IR_MUL && right->op == IR_CONST)
        return offsets_scale(left, right->number);
    if (value->op == IR_SHL && right->op == IR_CONST && (uint64_t)right->number < 32)
        return offsets_scale(left, (int64_t)1 << right->number);
    return OFFSETS_ANY;
}

static int64_t size_of(const HdInst *size)
{
    return size->op == IR_CONST ? size->number : -1;
}

/* Bytes that are merely moved may be those of a pointer, whatever their type. */
static bool may_be_address(const HdInst *value)
{
    if (value->op == IR_SELECT)
        return ir_arg(value, 1)->op != IR_CONST || ir_arg(value, 2)->op != IR_CONST;
    bool is_computed_float =
        ir_type_in(value->type, TYS_FLOAT) && ir_has(value, OP_PURE) && value->op != IR_BITCAST;
    return value->op != IR_CONST && value->op != IR_UNDEF && !is_computed_float;
}

/* ---- Addresses as numbers ---- */

static bool is_one_object(HdPlaces a, HdPlaces b)
{
    return !a.count || !b.count ||
           (a.count == 1 && b.count == 1 && a.items->object == b.items->object);
}

static bool is_address_as_number(const HdInst *value)
{
    return value->op == IR_BITCAST && ir_arg(value, 0)->type == IR_PTR;
}

/* A distance within one object tells nothing of where that is. */
static void trace_numbers(HdTracer *t, const HdFrame *frame, const HdInst *inst)
{
    if (inst->op == IR_SUB && is_address_as_number(ir_arg(inst, 0)) &&
        is_address_as_number(ir_arg(inst, 1))) {
        HdPlaces left = operand(t, frame, ir_arg(inst, 0), 0);
        HdPlaces right = operand(t, frame, ir_arg(inst, 1), 0);
        if (left.count && right.count && is_one_object(left, right))
            return;
    }
    VEC_FOR_EACH(arg, &inst->args)
        if (is_address_as_number(*arg))
            objects_use(&t->objects, operand(t, frame, *arg, 0), HD_USE_ESCAPES);
}

/* It could tell host memory from a copy, but gives no way to reach either. */
static void trace_comparison(HdTracer *t, const HdFrame *frame, const HdInst *inst)
{
    HdPlaces sides[] = {operand(t, frame, inst, 0), operand(t, frame, inst, 1)};
    if (is_one_object(sides[0], sides[1]))
        return;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        VEC_FOR_EACH(place, &sides[i]) {
            if (place->object->kind == OBJECT_ARGUMENT)
                place->object->uses |= HD_USE_ESCAPES;
            t->objects.reveals_loaded |= place->object->kind == OBJECT_LOADED;
        }
}

/* ---- Control flow and calls ---- */

static void flow(HdTracer *t, HdPlaces *to, HdPlaces from)
{
    objects_flow(&t->objects, to, from, (HdOffsets){0});
}

/* From the operands, starting at `first`, to as many values. */
static void flow_all(HdTracer *t, HdFrame *frame, const HdInst *inst, uint32_t first,
                     const HdValue *to)
{
    for (uint32_t i = first; i < inst->args.count; i++)
        flow(t, &frame->values[to[i - first]->id], operand(t, frame, inst, i));
}

static void flow_carried(HdTracer *t, HdFrame *frame, const HdInst *inst, const HdInst *loop)
{
    uint32_t first = inst == loop ? ir_first_carried_arg(loop) : 0;
    if (first == inst->args.count)
        return;
    flow_all(t, frame, inst, first, loop->construct->params.items + ir_first_carried_param(loop));
    if (loop->op == IR_WORKSHARE)
        flow_all(t, frame, inst, first, loop->construct->results.items);
}

static HdFrame *new_frame(HdTracer *t, const HdFunc *fn, const HdFrame *caller)
{
    HdArena *arena = t->objects.arena;
    HdFrame frame = {.fn = fn,
                     .caller = caller,
                     .depth = caller ? caller->depth + 1 : 0,
                     .values = ARENA_ARRAY(arena, HdPlaces, fn->value_count),
                     .callees = ARENA_ARRAY(arena, HdFrame *, fn->value_count)};
    t->value_count += fn->value_count;
    return arena_copy(arena, &frame, sizeof frame);
}

static HdFrame *shared_frame(HdTracer *t, const HdFunc *fn)
{
    HdFrame *frame = map_get_pointer(&t->frames_by_function, fn);
    if (!frame) {
        frame = new_frame(t, fn, NULL);
        map_put_pointer(t->objects.arena, &t->frames_by_function, fn, frame);
        VEC_PUSH(t->objects.arena, &t->shared_frames, frame);
    }
    return frame;
}

static HdFrame *frame_for_call(HdTracer *t, const HdFrame *caller, const HdFunc *fn)
{
    bool takes_pointers = false, is_recursive = false;
    VEC_FOR_EACH(param, &fn->params)
        takes_pointers |= (*param)->type == IR_PTR;
    for (const HdFrame *frame = caller; frame; frame = frame->caller)
        is_recursive |= frame->fn == fn;
    bool is_affordable = caller->depth < MAX_CALL_DEPTH && t->value_count < MAX_VALUES;
    return takes_pointers && !is_recursive && is_affordable ? new_frame(t, fn, caller)
                                                            : shared_frame(t, fn);
}

static bool is_plain_call(const HdInst *call, const HdFunc *callee)
{
    bool matches = callee && callee->body.first && callee->result == call->type &&
                   callee->params.count + 1 == call->args.count;
    for (uint32_t i = 0; matches && i < callee->params.count; i++)
        matches = callee->params.items[i]->type == ir_arg(call, i + 1)->type;
    return matches;
}

static void trace_anything(HdTracer *t, HdFrame *frame, const HdInst *inst)
{
    for (uint32_t i = 0; i < inst->args.count; i++)
        objects_use(&t->objects, operand(t, frame, inst, i), HD_USE_ESCAPES);
    objects_copy(&t->objects, t->objects.unknown, t->objects.unknown, -1);
    if (inst->type == IR_PTR)
        flow(t, &frame->values[inst->id], t->objects.unknown);
}

static void trace_call(HdTracer *t, HdFrame *frame, const HdInst *call)
{
    const HdFunc *fn = ir_callee(call);
    if (!is_plain_call(call, fn)) {
        trace_anything(t, frame, call);
        return;
    }
    if (!frame->callees[call->id])
        frame->callees[call->id] = frame_for_call(t, frame, fn);
    HdFrame *callee = frame->callees[call->id];
    for (uint32_t i = 0; i < fn->params.count; i++)
        flow(t, &callee->values[fn->params.items[i]->id], operand(t, frame, call, i + 1));
    if (callee->caller)
        trace_frame(t, callee);
    flow(t, &frame->values[call->id], callee->returned);
}

/* ---- Memory ---- */

static void trace_load(HdTracer *t, HdFrame *frame, const HdInst *inst)
{
    HdPlaces address = operand(t, frame, inst, 0);
    if (inst->type == IR_PTR)
        objects_load_pointer(&t->objects, &frame->values[inst->id], address);
    else
        objects_load_bytes(&t->objects, address, ir_memory_size(inst->memory));
}

static HdPlaces addresses_in(HdTracer *t, const HdFrame *frame, const HdInst *value)
{
    if (value->type == IR_PTR)
        return places_of(t, frame, value);
    return may_be_address(value) ? t->objects.unknown : (HdPlaces){0};
}

static void trace_store(HdTracer *t, const HdFrame *frame, const HdInst *inst)
{
    objects_store(&t->objects, operand(t, frame, inst, 0), ir_memory_size(inst->memory),
                  addresses_in(t, frame, VEC_LAST(&inst->args)));
}

static void trace_combining(HdTracer *t, const HdFrame *frame, const HdInst *inst)
{
    int64_t size = ir_memory_size(inst->memory);
    if (inst->op == IR_REDUCE_ARRAY) {
        int64_t count = size_of(ir_arg(inst, 2));
        size = count >= 0 && count < INT32_MAX ? size * count : -1;
        objects_load_bytes(&t->objects, operand(t, frame, inst, 1), size);
    }
    HdPlaces address = operand(t, frame, inst, 0);
    bool is_float = ir_type_in(ir_memory_type(inst->memory), TYS_FLOAT);
    objects_load_bytes(&t->objects, address, size);
    objects_store(&t->objects, address, size, is_float ? (HdPlaces){0} : t->objects.unknown);
}

/* False if it is none of the ops that access memory. */
static bool trace_access(HdTracer *t, HdFrame *frame, const HdInst *inst)
{
    HdObjects *o = &t->objects;
    switch (inst->op) {
    case IR_LOAD:
    case IR_ATOMIC_LOAD: trace_load(t, frame, inst); break;
    case IR_STORE:
    case IR_ATOMIC_STORE: trace_store(t, frame, inst); break;
    case IR_ATOMIC_SWAP:
    case IR_ATOMIC_CAS:
        trace_load(t, frame, inst);
        trace_store(t, frame, inst);
        break;
    case IR_ATOMIC_UPDATE:
    case IR_REDUCE:
    case IR_REDUCE_ARRAY: trace_combining(t, frame, inst); break;
    case IR_COPY:
        objects_copy(o, operand(t, frame, inst, 0), operand(t, frame, inst, 1),
                     size_of(ir_arg(inst, 2)));
        break;
    case IR_FILL:
        objects_store(o, operand(t, frame, inst, 0), size_of(ir_arg(inst, 2)),
                      addresses_in(t, frame, ir_arg(inst, 1)));
        break;
    case IR_PRINTF: trace_printf(o, operand(t, frame, inst, 0), operand(t, frame, inst, 1)); break;
    case IR_ABORT: objects_use(o, operand(t, frame, inst, 0), HD_USE_READS); break;
    default: return false;
    }
    return true;
}

/* ---- Instructions ---- */

static bool involves_pointers(const HdInst *inst)
{
    VEC_FOR_EACH(arg, &inst->args)
        if ((*arg)->type == IR_PTR)
            return true;
    return inst->type == IR_PTR;
}

static void trace_instruction(HdTracer *t, HdFrame *frame, const HdInst *inst)
{
    HdPlaces *result = &frame->values[inst->id];
    switch (inst->op) {
    case IR_ALLOCA:
    case IR_ALLOCA_DYNAMIC:
    case IR_REDUCTION_COPY:
        if (!result->count)
            *result = objects_add(&t->objects, OBJECT_LOCAL);
        break;
    case IR_PTRADD:
        objects_flow(&t->objects, result,
                     ir_is_const(ir_arg(inst, 0), 0) ? t->objects.unknown
                                                     : operand(t, frame, inst, 0),
                     offsets_of(ir_arg(inst, 1), 0));
        break;
    case IR_BITCAST:
        if (inst->type == IR_PTR)
            flow(t, result, t->objects.unknown);
        break;
    case IR_SELECT:
        flow(t, result, operand(t, frame, inst, 1));
        flow(t, result, operand(t, frame, inst, 2));
        break;
    case IR_EQ:
    case IR_NE:
    case IR_ULT:
    case IR_ULE: trace_comparison(t, frame, inst); break;
    case IR_BREAK: flow_all(t, frame, inst, 0, inst->target->construct->results.items); break;
    case IR_NEXT: flow_carried(t, frame, inst, ir_parent(inst)); break;
    case IR_LOOP:
    case IR_WORKSHARE: flow_carried(t, frame, inst, inst); break;
    case IR_RETURN: flow(t, &frame->returned, operand(t, frame, inst, 0)); break;
    case IR_CALL: trace_call(t, frame, inst); break;
    default:
        if (!trace_access(t, frame, inst))
            trace_anything(t, frame, inst);
    }
}

static void trace_frame(HdTracer *t, HdFrame *frame)
{
    IR_WALK(inst, &frame->fn->body) {
        trace_numbers(t, frame, inst);
        if (involves_pointers(inst))
            trace_instruction(t, frame, inst);
    }
}

HdTracedKernel trace_kernel(HdArena *arena, const HdFunc *kernel)
{
    HdTracer t = {.objects = objects_begin(arena)};
    t.kernel.arguments = ARENA_ARRAY(arena, HdObject *, kernel->params.count + 1);
    t.kernel.unknown = t.objects.unknown.items->object;
    HdFrame *frame = shared_frame(&t, kernel);
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        const HdInst *param = kernel->params.items[i];
        if (param->type != IR_PTR)
            continue;
        frame->values[param->id] = objects_add(&t.objects, OBJECT_ARGUMENT);
        t.kernel.arguments[i] = frame->values[param->id].items->object;
    }
    while (t.objects.changed) {
        t.objects.changed = false;
        for (uint32_t i = 0; i < t.shared_frames.count; i++)
            trace_frame(&t, t.shared_frames.items[i]);
    }
    t.kernel.reveals_loaded = t.objects.reveals_loaded;
    return t.kernel;
}
