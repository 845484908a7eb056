/* Memory accesses, atomics, calls and clocks. */
#include "opt/alias.h"
#include "target/ptx/printer.h"

#include <assert.h>
#include <inttypes.h>

static bool has(const HdPtxPrinter *p, HdPtxFeature feature)
{
    return ptx_has(p->options->target, feature);
}

/* ---- Memory ---- */

typedef struct {
    HdSpace space;
    const char *suffix, *address;
} HdPlace;

static HdPlace place_of(HdPtxPrinter *p, const HdInst *access)
{
    HdSpace space = gpu_space_behind(&p->spaces, ir_arg(access, 0));
    /* Such a store is undefined, but must not keep the module from assembling. */
    if (space == SPACE_CONSTANT_BANK && ir_has(access, OP_WRITES) && access->op != IR_ATOMIC_LOAD)
        return (HdPlace){SPACE_GENERIC, "",
                         PTX_FORMAT(p, "[%s]", ptx_operand(p, ir_arg(access, 0)))};
    return (HdPlace){space, ptx_space_suffix(space), ptx_address_in(p, ir_arg(access, 0), space)};
}

static const char *memory_type(HdIrMemory memory)
{
    static const char *const names[MEM_COUNT] = {
        [MEM_S8] = "s8",   [MEM_U8] = "u8",   [MEM_S16] = "s16",
        [MEM_U16] = "u16", [MEM_I32] = "u32", [MEM_I64] = "u64",
        [MEM_F32] = "f32", [MEM_F64] = "f64", [MEM_PTR] = "u64"};
    return names[memory];
}

static const char *scope_of(const HdInst *inst, const char *for_device)
{
    return inst->flags & IR_TEAM_SCOPE     ? ".cta"
           : inst->flags & IR_SYSTEM_SCOPE ? ".sys"
                                           : for_device;
}

static void print_fence(HdPtxPrinter *p, const HdInst *inst)
{
    ptx_emit(p, "membar%s", scope_of(inst, ".gl"));
}

static const char *strength(HdPtxPrinter *p, const HdInst *access, HdSpace space)
{
    bool is_atomic = ir_has(access, OP_SYNCHRONISES);
    if (space == SPACE_PRIVATE || space == SPACE_CONSTANT_BANK ||
        (!is_atomic && !(access->flags & IR_VOLATILE)))
        return "";
    return is_atomic && has(p, PTX_MEMORY_MODEL)
               ? PTX_FORMAT(p, ".relaxed%s", scope_of(access, ".gpu"))
               : ".volatile";
}

/* The registers that a wide load fills are those of its ELEMENTs, which follow it. */
static const char *loaded_registers(HdPtxPrinter *p, const HdInst *load)
{
    if (load->op != IR_LOAD_WIDE)
        return ptx_register(p, load);
    HdText list = {.arena = p->arena};
    const HdInst *element = load->next;
    for (uint32_t i = 0; i < ir_lanes_of(load->type); i++) {
        bool is_used = element->op == IR_ELEMENT && element->number == i;
        text_printf(&list, "%s%s", i ? ", " : "{",
                    is_used ? ptx_register(p, element) : ptx_temporary(p, load->type));
        element = is_used ? element->next : element;
    }
    return PTX_FORMAT(p, "%s}", text_string(&list));
}

static void print_load(HdPtxPrinter *p, const HdInst *load)
{
    HdPlace place = place_of(p, load);
    const char *width =
        load->op == IR_LOAD_WIDE ? PTX_FORMAT(p, ".v%u", ir_lanes_of(load->type)) : "";
    ptx_emit(p, "ld%s%s%s%s.%s %s, %s", strength(p, load, place.space), place.suffix,
             (load->flags & IR_INVARIANT) && place.space == SPACE_GLOBAL ? ".nc" : "", width,
             memory_type(load->memory), loaded_registers(p, load), place.address);
    if (load->type == IR_PTR && gpu_space_of(&p->spaces, load) == SPACE_GLOBAL)
        ptx_emit(p, "cvta.to.global.u64 %s, %s", ptx_register(p, load), ptx_register(p, load));
}

static void print_store(HdPtxPrinter *p, const HdInst *store)
{
    HdPlace place = place_of(p, store);
    HdText values = {.arena = p->arena};
    for (uint32_t i = 1; i < store->args.count; i++)
        text_printf(&values, "%s%s", i > 1 ? ", " : "", ptx_operand(p, ir_arg(store, i)));
    if (store->op == IR_STORE_WIDE)
        ptx_emit(p, "st%s.v%u.%s %s, {%s}", place.suffix, store->args.count - 1,
                 memory_type(store->memory), place.address, values.data);
    else
        ptx_emit(p, "st%s%s.%s %s, %s", strength(p, store, place.space), place.suffix,
                 memory_type(store->memory), place.address, values.data);
}

const char *ptx_combiner(HdOp combiner)
{
    static const char *const combiners[IR_OP_COUNT] = {
        [IR_ADD] = "add.u",  [IR_FADD] = "add.f", [IR_AND] = "and.b",
        [IR_OR] = "or.b",    [IR_XOR] = "xor.b",  [IR_SMIN] = "min.s",
        [IR_SMAX] = "max.s", [IR_UMIN] = "min.u", [IR_UMAX] = "max.u"};
    return combiners[combiner];
}

static const char *atomic_operation(HdPtxPrinter *p, const HdInst *inst)
{
    const char *name = inst->op == IR_ATOMIC_UPDATE ? ptx_combiner(inst->combiner)
                       : inst->op == IR_ATOMIC_SWAP ? "exch.b"
                       : inst->op == IR_ATOMIC_INC  ? "inc.u"
                       : inst->op == IR_ATOMIC_DEC  ? "dec.u"
                                                    : "cas.b";
    return PTX_FORMAT(p, "%s%u", name, 8 * ir_memory_size(inst->memory));
}

static void print_atomic(HdPtxPrinter *p, const HdInst *inst)
{
    HdPlace place = place_of(p, inst);
    const char *operands = ptx_operand(p, ir_arg(inst, 1));
    /* In shared memory the scope makes no difference. */
    const char *scope =
        has(p, PTX_SCOPED_ATOMICS) && place.space != SPACE_SHARED ? scope_of(inst, "") : "";
    if (inst->op == IR_ATOMIC_CAS)
        operands = PTX_FORMAT(p, "%s, %s", operands, ptx_in_register(p, ir_arg(inst, 2)));
    if (inst->op == IR_ATOMIC_UPDATE && !p->use_counts[inst->id] && !(inst->flags & IR_ORDERED))
        ptx_emit(p, "red%s%s.%s %s, %s", scope, place.suffix, atomic_operation(p, inst),
                 place.address, operands);
    else
        ptx_emit(p, "atom%s%s.%s %s, %s, %s", scope, place.suffix, atomic_operation(p, inst),
                 ptx_register(p, inst), place.address, operands);
}

/* ---- Calls ---- */

static bool matches_callee(const HdInst *call)
{
    const HdFunc *callee = ir_callee(call);
    bool matches =
        callee && callee->result == call->type && callee->params.count + 1 == call->args.count;
    for (uint32_t i = 1; matches && i < call->args.count; i++)
        matches = callee->params.items[i - 1]->type == ir_arg(call, i)->type;
    return matches;
}

static void print_call(HdPtxPrinter *p, const HdInst *call)
{
    HdText names = {.arena = p->arena}, prototype = {.arena = p->arena};
    text_puts(&p->body, "    {\n");
    for (uint32_t i = 1; i < call->args.count; i++) {
        const HdInst *arg = ir_arg(call, i);
        const char *value = ptx_in_register(p, arg);
        uint32_t bits = 8 * ir_type_size(arg->type);
        ptx_emit(p, ".param .b%u %sarg%u", bits, ptx_own(p), i);
        ptx_emit(p, "st.param.%s [%sarg%u], %s", ptx_type(p, arg->type, 'b'), ptx_own(p), i, value);
        text_printf(&names, "%s%sarg%u", i > 1 ? ", " : "", ptx_own(p), i);
        text_printf(&prototype, "%s.param .b%u _", i > 1 ? ", " : "", bits);
    }
    bool returns = call->type != IR_VOID;
    const char *result_type =
        returns ? PTX_FORMAT(p, ".param .b%u", 8 * ir_type_size(call->type)) : "";
    if (returns)
        ptx_emit(p, "%s %sreturned", result_type, ptx_own(p));
    const char *result = returns ? PTX_FORMAT(p, "(%sreturned), ", ptx_own(p)) : "";
    if (matches_callee(call)) {
        ptx_emit(p, "call %s%s, (%s)", result, ptx_name_of(p, ir_callee(call)->symbol),
                 text_string(&names));
    } else {
        const char *callee = ptx_in_register(p, ir_arg(call, 0));
        ptx_emit(p, "prototype%u: .callprototype (%s%s) _ (%s)", call->id, result_type,
                 returns ? " _" : "", text_string(&prototype));
        ptx_emit(p, "call %s%s, (%s), prototype%u", result, callee, text_string(&names), call->id);
    }
    if (returns)
        ptx_emit(p, "ld.param.%s %s, [%sreturned]", ptx_type(p, call->type, 'b'),
                 ptx_register(p, call), ptx_own(p));
    text_puts(&p->body, "    }\n");
}

/* ---- Time ---- */

static void print_seconds(HdPtxPrinter *p, const HdInst *inst)
{
    const char *nanoseconds = ptx_temporary(p, IR_I64), *result = ptx_register(p, inst);
    ptx_emit(p, "mov.u64 %s, %%globaltimer", nanoseconds);
    ptx_emit(p, "cvt.rn.f64.u64 %s, %s", result, nanoseconds);
    ptx_emit(p, "mul.rn.f64 %s, %s, 1e-9", result, result);
}

void ptx_print_effect(HdPtxPrinter *p, const HdInst *inst)
{
    if (inst->flags & IR_ORDERED)
        print_fence(p, inst);
    switch (inst->op) {
    case IR_ALLOCA:
    case IR_SHARED:
        ptx_emit(p, "mov.%s %s, %sobject%u", ptx_type(p, ptx_register_type(p, inst), 'u'),
                 ptx_register(p, inst), ptx_own(p), inst->id);
        break;
    case IR_LOAD:
    case IR_LOAD_WIDE:
    case IR_ATOMIC_LOAD: print_load(p, inst); break;
    case IR_STORE:
    case IR_STORE_WIDE:
    case IR_ATOMIC_STORE: print_store(p, inst); break;
    case IR_ATOMIC_SWAP:
    case IR_ATOMIC_UPDATE:
    case IR_ATOMIC_INC:
    case IR_ATOMIC_DEC:
    case IR_ATOMIC_CAS: print_atomic(p, inst); break;
    case IR_CALL: print_call(p, inst); break;
    case IR_SECONDS: print_seconds(p, inst); break;
    case IR_CLOCK: ptx_emit(p, "mov.u64 %s, %%clock64", ptx_register(p, inst)); break;
    case IR_SLEEP:
        if (has(p, PTX_SLEEP))
            ptx_emit(p, "nanosleep.u32 %s", ptx_operand(p, ir_arg(inst, 0)));
        break;
    case IR_UNSUPPORTED:
    case IR_ABORT: ptx_emit_trap(p); break;
    default: assert(inst->op == IR_FENCE);
    }
    if (inst->op == IR_FENCE || (inst->flags & IR_ORDERED))
        print_fence(p, inst);
}
