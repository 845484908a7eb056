/* A block takes short runs from many places, which the hardware's prefetcher does not follow. So a
 * load in a loop of the spine asks for the lines of a later round. Any other asks for those of the
 * next block, since a core runs neighbouring blocks in turn.
 *
 * The distance is only a hint, so it takes no notice of wrapping, and expects an inner loop's
 * values to keep the distance that they start with. */
#include "opt/alias.h"
#include "target/cpu/grid/internal.h"

enum {
    LINE_SIZE = 64,
    ROUNDS_AHEAD = 4,
    HUGE_DISTANCE = 1 << 20,
    MAX_DEPTH = 16,
    MAX_EARLY_DEPTH = 4,
    MAX_LOOK_BACK = 256
};

typedef struct {
    HdBuilder *start;   /* of the function */
    const HdInst *loop; /* whose later round is meant, or NULL for the next block */
    HdMap distances;
} HdPrefetcher;

static HdValue widened(HdBuilder *b, HdValue value)
{
    return value->type == IR_I32 ? ir_convert(b, IR_SEXT, IR_I64, value) : value;
}

/* A copy at the function's start, or NULL. */
static HdValue made_early(HdPrefetcher *p, HdValue value, int depth)
{
    if (value->op == IR_CONST || (value->op == IR_PARAM && !value->owner))
        return value;
    if (depth == 0 || !edit_is_speculatable(value))
        return NULL;
    HdValue args[3];
    for (uint32_t i = 0; i < value->args.count; i++)
        if (!(args[i] = made_early(p, ir_arg(value, i), depth - 1)))
            return NULL;
    HdValue copy = edit_copy(p->start, value);
    copy->flags = 0;
    for (uint32_t i = 0; i < value->args.count; i++)
        copy->args.items[i] = args[i];
    return copy;
}

static HdValue distance_of(HdPrefetcher *p, HdValue value, int depth);

static HdValue distance_of_product(HdPrefetcher *p, const HdInst *product, int depth)
{
    for (uint32_t side = 0; side < 2; side++) {
        HdValue distance = distance_of(p, ir_arg(product, side), depth);
        HdValue factor = distance ? made_early(p, ir_arg(product, !side), MAX_EARLY_DEPTH) : NULL;
        if (factor)
            return ir_binary(p->start, IR_MUL, distance, widened(p->start, factor));
    }
    return NULL;
}

static HdValue distance_of_counter(HdPrefetcher *p, uint32_t index)
{
    const HdInst *following = ir_arg(ir_arm(p->loop, 0)->last, index);
    if ((following->op != IR_ADD && following->op != IR_PTRADD) ||
        ir_arg(following, 0) != p->loop->construct->params.items[index])
        return NULL;
    HdValue step = made_early(p, ir_arg(following, 1), MAX_EARLY_DEPTH);
    return step ? ir_binary_const(p->start, IR_MUL, widened(p->start, step), ROUNDS_AHEAD) : NULL;
}

static HdValue find_distance(HdPrefetcher *p, HdValue value, int depth)
{
    switch (value->op) {
    case IR_BLOCK_INDEX: return value->number == 0 && !p->loop ? ir_i64(p->start, 1) : NULL;
    case IR_SEXT:
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_SUB: return distance_of(p, ir_arg(value, 0), depth);
    case IR_MUL: return distance_of_product(p, value, depth);
    case IR_ADD:
    case IR_PTRADD: {
        HdValue left = distance_of(p, ir_arg(value, 0), depth);
        HdValue right = distance_of(p, ir_arg(value, 1), depth);
        return left && right ? ir_binary(p->start, IR_ADD, left, right) : left ? left : right;
    }
    case IR_PARAM:
        for (uint32_t i = 0; value->owner && i < value->owner->args.count; i++)
            if (value->owner->construct->params.items[i] == value)
                return value->owner == p->loop ? distance_of_counter(p, i)
                                               : distance_of(p, ir_arg(value->owner, i), depth);
        return NULL;
    default: return NULL;
    }
}

/* How much larger a value will be by then: an i64, or NULL for nothing known. */
static HdValue distance_of(HdPrefetcher *p, HdValue value, int depth)
{
    HdValue known = map_get_pointer(&p->distances, value);
    if (!known && depth > 0) {
        known = find_distance(p, value, depth - 1);
        map_put_pointer(opt_scratch(p->start->fn), &p->distances, value, known ? known : value);
    }
    return known == value ? NULL : known;
}

/* Of the loads from one base, such as a stencil's along a row, the first one asks for all. */
static bool is_covered(const HdInst *load)
{
    HdAddress own = alias_split(ir_arg(load, 0));
    int left = MAX_LOOK_BACK;
    for (const HdInst *inst = load->previous; inst && left--; inst = inst->previous) {
        if (inst->op != IR_LOAD_STRIDED)
            continue;
        HdAddress other = alias_split(ir_arg(inst, 0));
        if (other.base == own.base && other.offset > own.offset - LINE_SIZE &&
            other.offset < own.offset + LINE_SIZE)
            return true;
    }
    return false;
}

static HdValue distance_in(HdBuilder *start, const HdInst *loop, const HdInst *load)
{
    return distance_of(&(HdPrefetcher){.start = start, .loop = loop}, ir_arg(load, 0), MAX_DEPTH);
}

/* A loop with huge steps has few rounds. */
static HdValue choose_distance(HdBuilder *start, const HdInst *load)
{
    const HdInst *loop = ir_parent(load);
    while (loop && (loop->op != IR_LOOP || !(loop->flags & IR_LIKELY)))
        loop = ir_parent(loop);
    HdValue block = distance_in(start, NULL, load);
    HdValue round = loop ? distance_in(start, loop, load) : NULL;
    if (!block || !round)
        return block ? block : round;
    return ir_select(start, ir_binary_const(start, IR_SLT, round, HUGE_DISTANCE), round, block);
}

bool grid_prefetch(HdFunc *fn)
{
    HdBuilder start = ir_builder_before(fn, fn->body.first);
    bool changed = false;
    IR_WALK(load, &fn->body) {
        if (load->op != IR_LOAD_STRIDED || load->number != ir_memory_size(load->memory) ||
            (load->previous && load->previous->op == IR_PREFETCH) || is_covered(load) ||
            alias_root(ir_arg(load, 0))->op == IR_CPU_BLOCK_OBJECT)
            continue;
        HdValue distance = choose_distance(&start, load);
        if (!distance)
            continue;
        HdBuilder b = ir_builder_before(fn, load);
        HdValue later = ir_binary(&b, IR_PTRADD, ir_arg(load, 0), distance);
        for (int64_t offset = 0; offset < load->number * ir_lanes_of(load->type);
             offset += LINE_SIZE)
            ir_build(&b, IR_PREFETCH, IR_VOID, ir_offset(&b, later, offset), NULL, NULL);
        changed = true;
    }
    return changed;
}
