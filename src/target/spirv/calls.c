/* Vulkan has neither function pointers nor recursion, so every call is inlined in the end. */
#include "ir/typing.h"
#include "target/spirv/lower.h"

#include <string.h>

enum { ADDRESS_STEP = 16, MAX_INLINED_SIZE = 500000 };

/* ---- Function pointers ---- */

typedef struct {
    HdModule *program;
    VEC(HdSymbol *) taken;
    HdMap addresses; /* by symbol: an int64_t */
} HdTakenAddresses;

static int64_t number_of(HdTakenAddresses *t, HdSymbol *symbol)
{
    HdArena *arena = t->program->arena;
    int64_t *address = map_get_pointer(&t->addresses, symbol);
    if (!address) {
        VEC_PUSH(arena, &t->taken, symbol);
        address =
            arena_copy(arena, &(int64_t){(int64_t)t->taken.count * ADDRESS_STEP}, sizeof *address);
        map_put_pointer(arena, &t->addresses, symbol, address);
    }
    return *address;
}

static void number_in_variable(HdTakenAddresses *t, HdGlobal *global)
{
    char *data = NULL;
    uint32_t kept = 0;
    VEC_FOR_EACH(relocation, &global->relocations) {
        if (!relocation->symbol->func) {
            global->relocations.items[kept++] = *relocation;
            continue;
        }
        if (!data)
            global->data = data = arena_copy(t->program->arena, global->data, global->size);
        int64_t address = number_of(t, relocation->symbol) + relocation->addend;
        memcpy(data + relocation->offset, &address, sizeof address);
    }
    global->relocations.count = kept;
}

static void number_in_function(HdTakenAddresses *t, HdFunc *fn)
{
    IR_WALK(inst, &fn->body) {
        bool is_direct = inst->op == IR_CALL && ir_call_matches(inst);
        for (uint32_t i = is_direct; i < inst->args.count; i++)
            if (ir_arg(inst, i)->op == IR_FUNC)
                inst->args.items[i] = ir_const(fn, IR_PTR, number_of(t, ir_arg(inst, i)->symbol));
    }
}

static void call_by_number(HdTakenAddresses *t, HdFunc *fn, HdInst *call)
{
    HdBuilder b = ir_builder_before(fn, call);
    HdInst *choice = ir_nullary(&b, IR_BLOCK, IR_VOID);
    b = ir_builder_in(&b, choice, 0);
    VEC_FOR_EACH(symbol, &t->taken) {
        if ((*symbol)->func->kernel || !ir_call_fits(call, (*symbol)->func))
            continue;
        HdValue matches = ir_binary_const(&b, IR_EQ, ir_arg(call, 0), number_of(t, *symbol));
        HdInst *leave = ir_break_if(&b, matches, choice);
        HdBuilder chosen = ir_builder_before(fn, leave);
        HdInst *direct = edit_copy(&chosen, call);
        direct->args.items[0] = ir_address_of(fn, *symbol);
        if (call->type != IR_VOID)
            ir_add_arg(fn, leave, direct);
    }
    ir_build(&b, IR_ABORT, IR_VOID,
             gpu_message(&b, "a call through a pointer that leads to no function of its type"),
             NULL, NULL);
    ir_nullary(&b, IR_UNREACHABLE, IR_VOID);
    if (call->type == IR_VOID)
        ir_remove(call);
    else
        ir_replace(call, ir_add_result(fn, choice, call->type));
}

void spirv_resolve_function_pointers(HdModule *program)
{
    HdTakenAddresses t = {.program = program};
    VEC_FOR_EACH(symbol, &program->symbols) {
        if ((*symbol)->func)
            number_in_function(&t, (*symbol)->func);
        else
            number_in_variable(&t, (*symbol)->global);
    }
    for (uint32_t i = 0, count = program->symbols.count; i < count; i++) {
        HdFunc *fn = program->symbols.items[i]->func;
        if (!fn)
            continue;
        IR_WALK(inst, &fn->body) {
            ir_update_args(inst);
            if (inst->op == IR_CALL && !ir_callee(inst))
                call_by_number(&t, fn, inst);
        }
    }
}

/* ---- Recursion ---- */

typedef struct {
    HdArena *arena;
    HdMap sizes; /* by function: a uint64_t, which is 0 while it is being measured */
    HdObstacle obstacle;
} HdCallSearch;

/* With all its calls inlined. */
static uint64_t measure(HdCallSearch *s, const HdFunc *fn)
{
    uint64_t *known = ARENA_NEW(s->arena, uint64_t), size = 1;
    map_put_pointer(s->arena, &s->sizes, fn, known);
    IR_WALK(inst, &fn->body) {
        const HdFunc *callee = inst->op == IR_CALL ? ir_callee(inst) : NULL;
        const uint64_t *callees = callee ? map_get_pointer(&s->sizes, callee) : NULL;
        if (callees && !*callees)
            s->obstacle = (HdObstacle){
                arena_printf(s->arena, "'%s' may call itself, and Vulkan has no recursion",
                             callee->symbol->source_name),
                inst->loc};
        size += callees ? *callees : callee ? measure(s, callee) : 1;
        if (size > MAX_INLINED_SIZE && !s->obstacle.reason)
            s->obstacle = (HdObstacle){
                arena_printf(s->arena, "with its calls inlined, it has over %d instructions",
                             MAX_INLINED_SIZE),
                inst->loc};
        if (s->obstacle.reason)
            break;
    }
    return *known = size;
}

HdObstacle spirv_find_endless_calls(const HdFunc *kernel)
{
    HdCallSearch s = {.arena = kernel->module->arena};
    measure(&s, kernel);
    return s.obstacle;
}
