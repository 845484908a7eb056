#include "ir/kernel.h"

#include <string.h>

/* clang-format off */
#define FIELD(kind, name) {ANNOTATION_##kind, name}
#define FACT_INFO(id, text, list, ...) [FACT_##id] = {text, list, {__VA_ARGS__}},
const HdFactInfo ir_fact_info[FACT_COUNT] = {KERNEL_FACTS(FACT_INFO)};
/* clang-format on */

const char *const ir_arg_space_names[ARG_SPACE_COUNT] = {"", "global", "constant", "local",
                                                         "hidden"};

bool ir_fact_is_valid(const HdKernelFact *fact)
{
    if (fact->kind >= FACT_COUNT || fact->values.kind != ANNOTATION_LIST ||
        fact->archs.low < ARCH_CPU || fact->archs.low > fact->archs.high)
        return false;
    const HdFactField *field = ir_fact_info[fact->kind].fields;
    VEC_FOR_EACH(value, &fact->values.items) {
        if (!field->name || field->kind != value->kind)
            return false;
        field++;
    }
    return !field->name && annotation_depth(&fact->values) <= ANNOTATION_MAX_DEPTH;
}

bool ir_kernels_take_same_args(const HdKernelInfo *a, const HdKernelInfo *b)
{
    bool same = a->kind == b->kind && a->args.count == b->args.count;
    for (uint32_t i = 0; same && i < a->args.count; i++) {
        const HdKernelArg *x = &a->args.items[i], *y = &b->args.items[i];
        same = x->size == y->size && x->align == y->align && x->is_by_value == y->is_by_value &&
               strcmp(x->type_name, y->type_name) == 0;
    }
    return same;
}

static HdKernelFact *fact_that_continues(const HdKernelInfo *kernel, const HdKernelFact *next)
{
    VEC_FOR_EACH(fact, &kernel->facts)
        if (fact->kind == next->kind && fact->archs.high == next->archs.low - 1 &&
            annotation_equal(&fact->values, &next->values))
            return fact;
    return NULL;
}

void ir_append_facts(HdArena *arena, HdKernelInfo *into, const HdKernelInfo *from,
                     HdArchRange archs)
{
    VEC_FOR_EACH(it, &from->facts) {
        HdKernelFact fact = {it->kind, arch_intersection(it->archs, archs), it->values};
        if (fact.archs.low > fact.archs.high)
            continue;
        HdKernelFact *earlier = fact_that_continues(into, &fact);
        if (earlier)
            earlier->archs.high = fact.archs.high;
        else
            VEC_PUSH(arena, &into->facts, fact);
    }
}

const HdKernelFact *ir_find_fact(const HdKernelInfo *kernel, HdFactKind kind)
{
    VEC_FOR_EACH(fact, &kernel->facts)
        if (fact->kind == kind)
            return fact;
    return NULL;
}

uint64_t ir_shared_variables_size(const HdKernelInfo *kernel)
{
    enum { SIZE_FIELD = 2 };
    uint64_t size = 0;
    VEC_FOR_EACH(fact, &kernel->facts)
        if (fact->kind == FACT_SHARED)
            size += ir_fact_number(fact, SIZE_FIELD);
    return size;
}

bool ir_required_block_size(const HdKernelInfo *kernel, int64_t *sizes)
{
    const HdKernelFact *fact = ir_find_fact(kernel, FACT_REQUIRED_SIZE);
    if (!fact)
        return false;
    for (uint32_t axis = 0; axis < fact->values.items.count; axis++)
        if (ir_fact_number(fact, axis) > UINT16_MAX)
            return false;
    for (uint32_t axis = 0; axis < fact->values.items.count; axis++)
        sizes[axis] = (int64_t)ir_fact_number(fact, axis);
    return true;
}
