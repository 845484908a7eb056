#include "opt/twins.h"

#include "opt/passes.h"

static HdTwins with_capacity(HdArena *arena, uint32_t capacity)
{
    return (HdTwins){arena, ARENA_ARRAY(arena, HdTwin, capacity), 0, capacity};
}

HdTwins twins_new(const HdFunc *fn)
{
    uint32_t capacity = 16;
    while (capacity < fn->value_count)
        capacity *= 2;
    return with_capacity(opt_scratch(fn), capacity);
}

static void grow(HdTwins *twins)
{
    HdTwins larger = with_capacity(twins->arena, 2 * twins->capacity);
    for (const HdTwin *twin = twins->entries; twin < twins->entries + twins->capacity; twin++) {
        if (!twin->inst)
            continue;
        uint32_t place = twin->hash;
        while (larger.entries[place & (larger.capacity - 1)].hash)
            place++;
        larger.entries[place & (larger.capacity - 1)] = *twin;
        larger.count++;
    }
    *twins = larger;
}

/* The order of the operands plays no part, since some commute. */
static inline uint32_t hash_of(const HdInst *inst)
{
    uint64_t sum = (uint64_t)inst->number + ((uint64_t)inst->op << 20);
    for (uint32_t i = 0; i < inst->args.count; i++) {
        uint64_t id = ir_arg(inst, i)->id + 0x9E3779B9U;
        sum += id * id * id;
    }
    return hash_number(sum) | 1U << 31;
}

static bool are_twins(const HdInst *a, const HdInst *b)
{
    if (a->op != b->op || a->type != b->type || a->number != b->number ||
        a->args.count != b->args.count)
        return false;
    bool is_swapped =
        ir_has(a, OP_COMMUTES) && ir_arg(a, 0) == ir_arg(b, 1) && ir_arg(a, 1) == ir_arg(b, 0);
    for (uint32_t i = is_swapped ? 2 : 0; i < a->args.count; i++)
        if (ir_arg(a, i) != ir_arg(b, i))
            return false;
    return true;
}

HdInst **twins_find(HdTwins *twins, const HdInst *inst)
{
    if (twins->count >= twins->capacity / 4 * 3)
        grow(twins);
    uint32_t hash = hash_of(inst);
    for (uint32_t place = hash;; place++) {
        HdTwin *twin = &twins->entries[place & (twins->capacity - 1)];
        if (!twin->hash) {
            twin->hash = hash;
            twins->count++;
            return &twin->inst;
        }
        if (twin->hash == hash && twin->inst && are_twins(twin->inst, inst))
            return &twin->inst;
    }
}

void twins_forget(HdTwins *twins, const HdInst *inst)
{
    uint32_t mask = twins->capacity - 1;
    for (uint32_t place = hash_of(inst); twins->entries[place & mask].hash; place++)
        if (twins->entries[place & mask].inst == inst)
            twins->entries[place & mask].inst = NULL;
}
