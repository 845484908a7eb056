#include "opt/neighbours.h"

#include "ir/builder.h"
#include "opt/alias.h"
#include "opt/passes.h"

enum { MAX_DISTANCE = 96, WORD = 4 };

/* Whether `access` cannot be moved across `inst`. */
static bool is_obstacle(const HdInst *inst, const HdInst *access)
{
    if (inst->construct || ir_has(inst, OP_TERMINATOR))
        return true;
    if (access->op == IR_STORE && ir_has(inst, OP_READS))
        return inst->op != IR_LOAD ||
               (!(inst->flags & IR_INVARIANT) && alias_may_clobber(access, inst));
    return alias_may_clobber(inst, access);
}

/* Numbers of one size differ only by a bitcast. */
static bool are_alike(HdIrMemory a, HdIrMemory b)
{
    return a == b || (a != MEM_PTR && b != MEM_PTR && ir_memory_size(a) >= WORD &&
                      ir_memory_size(a) == ir_memory_size(b));
}

static HdInst *find_group(HdInst *first, int64_t size, HdInst **group)
{
    HdAddress address = alias_split(ir_arg(first, 0));
    int64_t element = ir_memory_size(first->memory), start = address.offset & -size,
            missing = size / element;
    HdInst *inst = first;
    for (int distance = 0; inst && distance < MAX_DISTANCE; distance++, inst = inst->next) {
        HdAddress other = inst->op == first->op ? alias_split(ir_arg(inst, 0)) : (HdAddress){0};
        int64_t at = other.offset - start;
        if (inst->construct)
            return NULL;
        if (other.base == address.base && are_alike(inst->memory, first->memory) &&
            inst->flags == first->flags && at >= 0 && at < size && at % element == 0 &&
            !group[at / element]) {
            group[at / element] = inst;
            if (--missing == 0)
                return inst;
        }
    }
    return NULL;
}

static bool can_move(HdInst *const *group, uint32_t count, const HdInst *first, const HdInst *last)
{
    for (uint32_t i = 0; i < count; i++) {
        bool is_load = first->op == IR_LOAD;
        for (const HdInst *inst = is_load ? first : group[i]->next;
             inst != (is_load ? group[i] : last->next); inst = inst->next)
            if (is_obstacle(inst, group[i]))
                return false;
    }
    return true;
}

HdInst *neighbours_find(HdInst *first, int64_t size, HdInst **group)
{
    HdInst *last = find_group(first, size, group);
    return last && can_move(group, (uint32_t)size / ir_memory_size(first->memory), first, last)
               ? last
               : NULL;
}

/* ---- Bytes and halves of an aligned word ---- */

static HdInst *like_group(HdInst *access, HdInst *const *group)
{
    access->flags = group[0]->flags;
    access->align = group[0]->align > WORD ? group[0]->align : 0;
    return access;
}

static void pack(HdFunc *fn, HdInst *const *group, HdInst *place)
{
    HdBuilder b = ir_builder_before(fn, place);
    HdAddress at = alias_split(ir_arg(group[0], 0));
    HdValue address = ir_offset(&b, at.base, at.offset), parts[WORD] = {0};
    bool loads = place->op == IR_LOAD;
    HdValue word = loads ? like_group(ir_load(&b, MEM_I32, address), group) : ir_i32(&b, 0);
    int64_t size = ir_memory_size(place->memory);
    for (int64_t i = 0; i < WORD / size; i++) {
        if (loads) {
            parts[i] =
                ir_wrap_to(&b, place->memory, ir_binary_const(&b, IR_LSHR, word, 8 * size * i));
        } else {
            HdValue part = ir_wrap_to(&b, size == 1 ? MEM_U8 : MEM_U16, ir_arg(group[i], 1));
            word = ir_binary(&b, IR_OR, word, ir_binary_const(&b, IR_SHL, part, 8 * size * i));
        }
    }
    if (!loads)
        like_group(ir_store(&b, MEM_I32, address, word), group);
    for (int64_t i = 0; i < WORD / size; i++) {
        if (loads)
            ir_replace(group[i], parts[i]);
        else
            ir_remove(group[i]);
    }
}

bool opt_pack_narrow_accesses(HdFunc *fn)
{
    HdValueList accesses = {0};
    IR_WALK(inst, &fn->body)
        if (alias_is_plain_access(inst) && ir_memory_size(inst->memory) < WORD &&
            alias_root(ir_arg(inst, 0))->op != IR_ALLOCA)
            VEC_PUSH(opt_scratch(fn), &accesses, inst);
    bool changed = false;
    VEC_FOR_EACH(it, &accesses) {
        HdInst *first = *it, *group[WORD] = {0};
        HdInst *last = first->block ? neighbours_find(first, WORD, group) : NULL;
        if (last && group[0]->align >= WORD) {
            pack(fn, group, first->op == IR_LOAD ? first : last);
            changed = true;
        }
    }
    if (changed)
        ir_update_all_args(fn);
    return changed;
}
