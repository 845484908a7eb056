/* Which objects in shared and private memory go into which array.
 *
 * Each has an array of its own, which lets the driver tell them apart, unless one pointer may lead
 * to either. Those whose address is stored, cast or mixed with other spaces' have escaped, and are
 * in one array for each space. A generic pointer tells the space by its upper half. */
#include "opt/alias.h"
#include "target/spirv/lower.h"

/* Where a pointer may lead: one of these, or a class of objects. */
enum { TO_NOTHING, TO_GLOBAL, TO_ANYTHING, ESCAPED_PRIVATE, ESCAPED_SHARED, FIRST_OBJECT };

typedef struct {
    uint32_t parent; /* in its class */
    bool is_shared, is_dynamic;
    uint64_t size;
    uint32_t align;
    HdObjectPlace place;
    bool has_narrower_access, has_wide_atomic; /* than 8 bytes; of 8 bytes. For the whole class. */
} HdObject;

struct HdPointers {
    HdArena *arena;
    VEC(HdObject) objects;
    uint32_t *by_id, count;
    uint32_t dynamic_memory;
    bool changed;
};

/* ---- Classes ---- */

static uint32_t class_of(const HdPointers *p, uint32_t target)
{
    while (p->objects.items[target].parent != target)
        target = p->objects.items[target].parent;
    return target;
}

static void unite(HdPointers *p, uint32_t a, uint32_t b)
{
    p->objects.items[a > b ? a : b].parent = a > b ? b : a;
}

static void escape(HdPointers *p, uint32_t target)
{
    if (target >= FIRST_OBJECT)
        unite(p, target, p->objects.items[target].is_shared ? ESCAPED_SHARED : ESCAPED_PRIVATE);
}

static uint32_t target_of(const HdPointers *p, const HdInst *pointer)
{
    return pointer->id < p->count ? class_of(p, p->by_id[pointer->id]) : TO_GLOBAL;
}

static void lead_to(HdPointers *p, const HdInst *pointer, uint32_t target)
{
    uint32_t old = target_of(p, pointer);
    if (!target || target == old)
        return;
    if (old > TO_ANYTHING && target > TO_ANYTHING &&
        p->objects.items[old].is_shared == p->objects.items[target].is_shared) {
        unite(p, old, target);
        return;
    }
    if (old) {
        escape(p, old);
        escape(p, target);
    }
    p->changed |= old != TO_ANYTHING;
    p->by_id[pointer->id] = old ? TO_ANYTHING : target;
}

/* ---- Objects ---- */

static uint32_t add_object(HdPointers *p, HdObject object)
{
    object.parent = p->objects.count;
    object.place.bank = NO_BANK;
    VEC_PUSH(p->arena, &p->objects, object);
    return object.parent;
}

static uint32_t add_variable(HdPointers *p, const HdGlobal *global)
{
    if (!ir_is_shared(global))
        return TO_GLOBAL;
    if (global->space == GLOBAL_SHARED)
        return add_object(
            p, (HdObject){.is_shared = true, .size = global->size, .align = global->align});
    if (!p->dynamic_memory)
        p->dynamic_memory = add_object(p, (HdObject){.is_shared = true, .is_dynamic = true});
    uint32_t *align = &p->objects.items[p->dynamic_memory].align;
    *align = global->align > *align ? global->align : *align;
    return p->dynamic_memory;
}

static bool is_object(const HdInst *value)
{
    return value->op == IR_ALLOCA || value->op == IR_SHARED ||
           (value->op == IR_GLOBAL && ir_is_shared(value->symbol->global));
}

/* The host can only have given addresses in global memory. */
static void find_sources(HdPointers *p, const HdFunc *fn)
{
    VEC_FOR_EACH(param, &fn->params)
        p->by_id[(*param)->id] = TO_GLOBAL;
    IR_WALK(inst, &fn->body) {
        VEC_FOR_EACH(arg, &inst->args) {
            if ((*arg)->op == IR_GLOBAL && !p->by_id[(*arg)->id])
                p->by_id[(*arg)->id] = add_variable(p, (*arg)->symbol->global);
            else if ((*arg)->op == IR_CONST)
                p->by_id[(*arg)->id] = (*arg)->number >> 32 ? TO_ANYTHING : TO_GLOBAL;
        }
        if (is_object(inst))
            p->by_id[inst->id] = add_object(p, (HdObject){.is_shared = inst->op == IR_SHARED,
                                                          .size = (uint64_t)inst->number,
                                                          .align = inst->align});
        else if (inst->type == IR_PTR && inst->op != IR_PTRADD && inst->op != IR_SELECT)
            p->by_id[inst->id] =
                inst->op == IR_LOAD && ir_is_by_value(fn, alias_root(ir_arg(inst, 0)))
                    ? TO_GLOBAL
                    : TO_ANYTHING;
    }
}

static void follow_pointers(HdPointers *p, const HdFunc *fn)
{
    IR_WALK(inst, &fn->body) {
        for (uint32_t i = 0; i < inst->args.count; i++) {
            if (ir_arg(inst, i)->type != IR_PTR)
                continue;
            const HdInst *destination = gpu_pointer_destination(inst, i);
            if (destination)
                lead_to(p, destination, target_of(p, ir_arg(inst, i)));
            else if (inst->type != IR_BOOL && (i > 0 || !inst->memory))
                escape(p, target_of(p, ir_arg(inst, i)));
        }
    }
}

/* ---- Banks ---- */

static void note_access(HdObject *class, const HdInst *access)
{
    bool is_wide = ir_memory_size(access->memory) == sizeof(int64_t);
    class->has_narrower_access |= !is_wide;
    class->has_wide_atomic |= is_wide && class->is_shared && gpu_is_atomic_access(access);
}

static void note_accesses(HdPointers *p, const HdFunc *fn)
{
    IR_WALK(inst, &fn->body) {
        uint32_t target = inst->memory ? target_of(p, ir_arg(inst, 0)) : TO_NOTHING;
        if (target == TO_ANYTHING) {
            note_access(&p->objects.items[ESCAPED_PRIVATE], inst);
            note_access(&p->objects.items[ESCAPED_SHARED], inst);
        } else if (target > TO_ANYTHING) {
            note_access(&p->objects.items[target], inst);
        }
    }
}

static void place_object(HdPointers *p, HdShader *shader, uint32_t index)
{
    HdObject *object = &p->objects.items[index], *class = &p->objects.items[class_of(p, index)];
    if (class->place.bank == NO_BANK) {
        bool is_wide = class->has_wide_atomic || !class->has_narrower_access;
        class->place.bank = (int32_t)shader->banks.count;
        VEC_PUSH(shader->fn->module->arena, &shader->banks,
                 (HdBank){.is_shared = class->is_shared, .word = is_wide ? IR_I64 : IR_I32});
    }
    HdBank *bank = &shader->banks.items[class->place.bank];
    uint64_t offset = align_up(bank->size, object->align ? object->align : 1);
    object->place = (HdObjectPlace){class->place.bank, (uint32_t)offset, 0};
    bank->size = align_up(offset + (object->size ? object->size : !object->is_dynamic),
                          ir_type_size(bank->word));
    bank->ends_in_dynamic_memory = object->is_dynamic;
}

/* Those that have not escaped need addresses only to be compared. */
static void give_addresses(HdPointers *p)
{
    for (uint32_t i = FIRST_OBJECT; i < p->objects.count; i++) {
        HdObject *object = &p->objects.items[i];
        uint64_t tag = object->is_shared ? SPIRV_SHARED_TAG : SPIRV_PRIVATE_TAG;
        if (class_of(p, i) >= FIRST_OBJECT)
            tag = SPIRV_PRIVATE_TAG + 1 + (uint64_t)object->place.bank;
        object->place.address = tag << 32 | object->place.offset;
    }
}

const HdPointers *spirv_place_objects(HdShader *shader)
{
    const HdFunc *fn = shader->fn;
    HdPointers *p = ARENA_NEW(opt_scratch(fn), HdPointers);
    *p = (HdPointers){opt_scratch(fn), .by_id = OPT_TABLE(fn, uint32_t), .count = fn->value_count};
    for (uint32_t i = 0; i < FIRST_OBJECT; i++)
        add_object(p, (HdObject){.is_shared = i == ESCAPED_SHARED});
    find_sources(p, fn);
    for (p->changed = true; p->changed;) {
        p->changed = false;
        follow_pointers(p, fn);
    }
    note_accesses(p, fn);
    for (uint32_t i = FIRST_OBJECT; i < p->objects.count; i++)
        if (i != p->dynamic_memory)
            place_object(p, shader, i);
    if (p->dynamic_memory)
        place_object(p, shader, p->dynamic_memory);
    give_addresses(p);
    return p;
}

const HdObjectPlace *spirv_place_of(const HdPointers *p, const HdInst *value)
{
    return is_object(value) ? &p->objects.items[p->by_id[value->id]].place : NULL;
}

int32_t spirv_bank_behind(const HdPointers *p, const HdInst *pointer)
{
    return p->objects.items[target_of(p, pointer)].place.bank;
}

int32_t spirv_bank_maybe_behind(const HdPointers *p, const HdInst *pointer, bool is_shared)
{
    if (target_of(p, pointer) != TO_ANYTHING)
        return NO_BANK;
    return p->objects.items[is_shared ? ESCAPED_SHARED : ESCAPED_PRIVATE].place.bank;
}
