/* Checks every rule of ir.h and ops.h. Each check returns false after describing its fault. */
#include "ir/verify.h"

#include "ir/forms.h"
#include "ir/text.h"
#include "ir/typing.h"

typedef struct {
    const HdInst *value; /* the one that was seen with this id */
    bool is_visible;
} HdValueState;

typedef struct {
    const HdModule *module;
    const HdSymbol *symbol;
    const HdFunc *fn;
    const HdInst *inst; /* to quote; NULL while links are in doubt, since printing follows them */
    HdValueState *values;
    bool checks_calls;
    const char *fault;
    HdLoc where;
} HdVerifier;

DIAG_FORMAT(2) static bool fail(HdVerifier *v, const char *format, ...)
{
    HdText text = {.arena = v->module->arena};
    text_printf(&text, "in @%s: ", v->symbol->name);
    if (v->inst) {
        text_putc(&text, '`');
        ir_print_inst(&text, v->fn, v->inst);
        text_puts(&text, "`: ");
    }
    va_list args;
    va_start(args, format);
    text_vprintf(&text, format, args);
    va_end(args);
    v->fault = text_string(&text);
    v->where = v->inst ? v->inst->loc : v->symbol->loc;
    return false;
}

#define REQUIRE(v, condition, ...) \
    do { \
        if (!(condition)) \
            return fail(v, __VA_ARGS__); \
    } while (0)

static const char *type_name(const HdVerifier *v, HdIrType type)
{
    return ir_type_name(v->module->arena, type);
}

static bool is_type_in(HdIrType type, uint32_t set)
{
    return ir_scalar_of(type) < IR_SCALAR_COUNT && ir_type_in(type, set);
}

static bool is_power_of_two(uint32_t number)
{
    return __builtin_popcount(number) == 1;
}

static bool is_in_module(const HdVerifier *v, const HdSymbol *symbol)
{
    return symbol && ir_find_symbol(v->module, symbol->name) == symbol;
}

/* ---- Links and ids ---- */

static bool claim_id(HdVerifier *v, const HdInst *value)
{
    REQUIRE(v, value->op < IR_OP_COUNT, "an instruction has no valid op");
    const char *name = ir_op_info[value->op].text;
    REQUIRE(v, value->id < v->fn->value_count, "the id of a `%s` is too large", name);
    REQUIRE(v, !v->values[value->id].value, "the id of a `%s` is used twice", name);
    REQUIRE(v, !value->replacement, "a `%s` was replaced, but is still there", name);
    v->values[value->id].value = value;
    return true;
}

static bool check_owned(HdVerifier *v, const HdValueList *values, HdOp op, const HdInst *owner)
{
    VEC_FOR_EACH(value, values) {
        REQUIRE(v, *value && (*value)->op == op && (*value)->owner == owner && !(*value)->block,
                "a %s does not belong to its owner", ir_op_info[op].text);
        REQUIRE(v, is_type_in((*value)->type, TYS_VALUE), "a %s has type %s", ir_op_info[op].text,
                type_name(v, (*value)->type));
        if (!claim_id(v, *value))
            return false;
    }
    return true;
}

static bool check_links(HdVerifier *v, const HdBlock *block, const HdInst *owner)
{
    REQUIRE(v, block->owner == owner, "a block has the wrong owner");
    const HdInst *previous = NULL;
    for (const HdInst *inst = block->first; inst; previous = inst, inst = inst->next) {
        if (!claim_id(v, inst))
            return false;
        const char *name = ir_op_info[inst->op].text;
        REQUIRE(v, inst->block == block && inst->previous == previous, "a `%s` is linked wrongly",
                name);
        REQUIRE(v, !ir_has(inst, OP_FLOATING), "a `%s` stands in a block", name);
        REQUIRE(v, ir_has(inst, OP_CONSTRUCT) == (inst->construct != NULL),
                "a `%s` has the wrong number of arms", name);
        if (!inst->construct)
            continue;
        REQUIRE(v, inst->op == IR_IF || !ir_arm(inst, 1)->first, "a `%s` has a second arm", name);
        if (!check_owned(v, &inst->construct->params, IR_PARAM, inst) ||
            !check_owned(v, &inst->construct->results, IR_RESULT, inst))
            return false;
        IR_FOR_EACH_ARM(arm, inst)
            if (!check_links(v, arm, inst))
                return false;
    }
    REQUIRE(v, block->last == previous, "a block has the wrong last instruction");
    return true;
}

/* ---- Operands ---- */

static bool is_constant(const HdInst *value)
{
    return ir_has(value, OP_FLOATING) && ir_op_info[value->op].immediate != IMM_OWNER;
}

/* Asking for an interned value again changes the function only if it was faulty. */
static bool is_interned(const HdVerifier *v, const HdInst *value)
{
    HdFunc *fn = (HdFunc *)v->fn;
    switch (value->op) {
    case IR_CONST: return ir_const(fn, value->type, value->number) == value;
    case IR_UNDEF: return ir_undef(fn, value->type) == value;
    default: return ir_address_of(fn, value->symbol) == value;
    }
}

static bool check_operand(HdVerifier *v, const HdInst *value, uint32_t number)
{
    REQUIRE(v, value, "operand %u is missing", number);
    REQUIRE(v, !value->replacement, "operand %u was replaced", number);
    REQUIRE(v, is_type_in(value->type, TYS_VALUE), "operand %u has no value", number);
    bool is_known = value->id < v->fn->value_count && v->values[value->id].value == value;
    if (is_known) {
        REQUIRE(v, v->values[value->id].is_visible, "operand %u is out of scope", number);
        return true;
    }
    REQUIRE(v, is_constant(value), "operand %u was removed, or is another function's", number);
    REQUIRE(v, ir_op_info[value->op].immediate != IMM_SYMBOL || is_in_module(v, value->symbol),
            "operand %u names a symbol that the module lacks", number);
    REQUIRE(v, is_interned(v, value), "operand %u is not one of this function's constants", number);
    if (!claim_id(v, value))
        return false;
    v->values[value->id].is_visible = true;
    return true;
}

/* The slots give an exact count, or with MANY a least one. */
static bool check_slot_count(HdVerifier *v, const HdInst *inst)
{
    const HdOpInfo *info = &ir_op_info[inst->op];
    uint32_t fixed = 0;
    while (fixed < COUNT_OF(info->args) && info->args[fixed] != SLOT_NONE &&
           info->args[fixed] != SLOT_MANY)
        fixed++;
    bool takes_more = fixed < COUNT_OF(info->args) && info->args[fixed] == SLOT_MANY;
    REQUIRE(v, takes_more ? inst->args.count >= fixed : inst->args.count == fixed,
            "has %u operands instead of %u", inst->args.count, fixed);
    return true;
}

static bool check_types(HdVerifier *v, const HdInst *inst)
{
    const HdOpInfo *info = &ir_op_info[inst->op];
    HdIrType t = ir_operating_type(inst);
    REQUIRE(v, is_type_in(t, info->types), "cannot be used at type %s", type_name(v, t));
    HdIrType result = ir_slot_type(info->result, t);
    REQUIRE(v, inst->type == result, "its type is %s instead of %s", type_name(v, inst->type),
            type_name(v, result));
    for (uint32_t i = 0; i < inst->args.count; i++) {
        HdIrType have = ir_arg(inst, i)->type, want = ir_operand_type(v->fn, inst, t, i);
        bool selects_whole = inst->op == IR_SELECT && i == 0 && have == IR_BOOL;
        REQUIRE(v, want == IR_VOID || have == want || selects_whole,
                "operand %u is %s instead of %s", i + 1, type_name(v, have), type_name(v, want));
    }
    return true;
}

static bool converts(HdOp op, HdIrType from, HdIrType to)
{
    if (ir_lanes_of(from) != ir_lanes_of(to))
        return false;
    switch (op) {
    case IR_ZEXT: return ir_type_in(from, TYS_BOOL | TYS_I32) && from != to;
    case IR_SITOF:
    case IR_UITOF: return ir_type_in(from, TYS_INT);
    case IR_FTOSI:
    case IR_FTOUI: return ir_type_in(from, TYS_FLOAT);
    case IR_BITCAST: return ir_type_size(from) == ir_type_size(to);
    default: return true;
    }
}

/* ---- Flags, memory and immediates ---- */

static uint32_t allowed_flags(const HdInst *inst)
{
    switch (inst->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_SEXT:
    case IR_TRUNC: return IR_NO_WRAP;
    case IR_IF: return IR_OVER_LANES | (inst->flags & IR_LIKELY ? IR_LIKELY : IR_UNLIKELY);
    case IR_LOOP: return IR_LOCK_FREE | IR_INDEPENDENT | IR_LIKELY;
    case IR_PARALLEL: return IR_OVER_TEAMS;
    case IR_BARRIER: return IR_OVER_TEAMS | IR_TEAM_SCOPE;
    case IR_SYNC_WARP: return IR_OVER_LANES;
    case IR_STORE_STRIDED: return IR_STREAMING;
    case IR_LOAD: return IR_VOLATILE | IR_INVARIANT;
    case IR_WORKSHARE: return IR_OVER_TEAMS | IR_OVER_THREADS | IR_OVER_LANES | IR_STATIC;
    default: break;
    }
    bool is_atomic = ir_has(inst, OP_SYNCHRONISES | OP_CONVERGENT);
    uint32_t scope = inst->flags & IR_TEAM_SCOPE ? IR_TEAM_SCOPE : IR_SYSTEM_SCOPE;
    return (ir_has(inst, OP_UPDATES) ? IR_VOLATILE : 0) | (is_atomic ? IR_ORDERED | scope : 0);
}

static uint32_t combiner_types(HdOp op)
{
    switch (op) {
    case IR_ADD:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX: return TYS_INT;
    case IR_FADD:
    case IR_FMUL:
    case IR_FMIN:
    case IR_FMAX: return TYS_FLOAT;
    default: return 0;
    }
}

static bool check_memory(HdVerifier *v, const HdInst *inst)
{
    bool combines = ir_op_info[inst->op].immediate == IMM_COMBINER && inst->op != IR_WARP_REDUCE;
    if (combines || ir_op_is_access(inst->op)) {
        REQUIRE(v, inst->memory != MEM_NONE && inst->memory < MEM_COUNT,
                "does not say how it sees memory");
        HdIrScalar stored = ir_memory_type(inst->memory);
        REQUIRE(v, !ir_op_is_access(inst->op) || stored == ir_scalar_of(ir_operating_type(inst)),
                "its memory holds another type");
        REQUIRE(v, !combines || ir_type_in(stored, combiner_types(inst->combiner)),
                "has no combiner for %s", type_name(v, stored));
    } else {
        REQUIRE(v, inst->memory == MEM_NONE, "is no access, but says how it sees memory");
    }
    bool needs_align = inst->op == IR_COPY || inst->op == IR_FILL || inst->op == IR_ALLOCA ||
                       inst->op == IR_ALLOCA_DYNAMIC;
    REQUIRE(v, is_power_of_two(inst->align) || (!inst->align && !needs_align),
            "its alignment is not a power of two");
    return true;
}

/* ---- Control flow ---- */

static bool check_count(HdVerifier *v, const HdInst *inst, uint32_t count)
{
    REQUIRE(v, inst->args.count == count, "has %u operands instead of %u", inst->args.count, count);
    return true;
}

static bool is_sealed(const HdInst *construct)
{
    return construct->op != IR_BLOCK && construct->op != IR_IF && construct->op != IR_LOOP;
}

/* `target` is NULL for the function. */
static bool check_way_out(HdVerifier *v, const HdInst *jump, const HdInst *target)
{
    const HdInst *sealed = NULL;
    for (const HdInst *around = ir_parent(jump); around != target; around = ir_parent(around)) {
        REQUIRE(v, around, "its target does not enclose it");
        sealed = is_sealed(around) ? around : sealed;
    }
    REQUIRE(v, !sealed, "jumps out of a `%s`", ir_op_info[sealed->op].text);
    return true;
}

static bool check_break(HdVerifier *v, const HdInst *jump)
{
    const HdInst *target = jump->target;
    REQUIRE(v, target, "has no target");
    if (!check_way_out(v, jump, target))
        return false;
    REQUIRE(v,
            target->op == IR_BLOCK || target->op == IR_LOOP ||
                (target == ir_parent(jump) && target->op != IR_WORKSHARE),
            "cannot leave a `%s` from here", ir_op_info[target->op].text);
    return check_count(v, jump, target->construct->results.count);
}

static bool check_next(HdVerifier *v, const HdInst *jump)
{
    const HdInst *loop = ir_parent(jump);
    REQUIRE(v, loop && (loop->op == IR_LOOP || loop->op == IR_WORKSHARE),
            "does not end the arm of a loop");
    return check_count(v, jump, loop->construct->params.count - ir_first_carried_param(loop));
}

static bool check_workshare(HdVerifier *v, const HdInst *loop)
{
    const HdValueList *params = &loop->construct->params, *results = &loop->construct->results;
    REQUIRE(v, loop->number >= 1 && loop->number <= params->count, "needs an index per dimension");
    uint32_t dimensions = ir_first_carried_param(loop);
    for (uint32_t i = 0; i < dimensions; i++)
        REQUIRE(v, params->items[i]->type == IR_I64, "index %u is not an i64", i + 1);
    REQUIRE(v, results->count == params->count - dimensions, "needs a result per carried value");
    for (uint32_t i = 0; i < results->count; i++)
        REQUIRE(v, results->items[i]->type == params->items[dimensions + i]->type,
                "result %u differs in type from its carried value", i + 1);
    return check_count(v, loop, IR_WORKSHARE_COUNTS + params->count);
}

static bool check_form(HdVerifier *v, const HdInst *inst)
{
    HdForm form;
    REQUIRE(v, inst->number == (HdFormId)inst->number && form_get((HdFormId)inst->number, &form),
            "names no form");
    REQUIRE(v, inst->op == form.op, "must be a `%s`", ir_op_info[form.op].text);
    REQUIRE(v, inst->type == form_type(form_letter(&form.results, 0)),
            "its type is not that of its first result");
    for (uint32_t i = 0; i < inst->args.count; i++)
        REQUIRE(
            v,
            form_letter(&form.operands, i) != 'n' ||
                (ir_arg(inst, i)->op == IR_CONST && form_allows(&form, ir_arg(inst, i)->number)),
            "operand %u is not a constant that it takes", i + 1);
    return check_count(v, inst, form.operands.value_count);
}

static bool check_output(HdVerifier *v, const HdInst *output)
{
    const HdInst *source = ir_arg(output, 0);
    REQUIRE(v,
            (ir_is_form(source) || ir_is_asm(source)) && output->number > 0 &&
                ir_output(source, (uint32_t)output->number) == output,
            "does not follow its instruction");
    if (ir_is_asm(source))
        return true;
    HdForm form = ir_form_of(source);
    REQUIRE(v, output->type == form_type(form_letter(&form.results, (uint32_t)output->number)),
            "its instruction has no such result");
    return true;
}

static bool check_own_rules(HdVerifier *v, const HdInst *inst)
{
    if (inst->construct && inst->op != IR_LOOP && inst->op != IR_WORKSHARE) {
        REQUIRE(v, !inst->construct->params.count, "cannot have parameters");
        REQUIRE(v, !ir_has(inst, OP_FORKS) || !inst->construct->results.count,
                "cannot have results");
    }
    REQUIRE(v, !ir_has(inst, OP_CONVERTS) || converts(inst->op, ir_arg(inst, 0)->type, inst->type),
            "cannot convert from %s", type_name(v, ir_arg(inst, 0)->type));
    if (ir_is_shuffle(inst))
        return check_count(v, inst, 4);
    if (ir_is_form(inst))
        return check_form(v, inst);
    switch (inst->op) {
    case IR_OUTPUT: return check_output(v, inst);
    case IR_THREAD_INDEX:
    case IR_BLOCK_SIZE:
    case IR_BLOCK_INDEX:
    case IR_GRID_SIZE:
        REQUIRE(v, inst->number >= 0 && inst->number < IR_AXES, "has no such axis");
        return true;
    case IR_WARP_REDUCE:
        REQUIRE(v, combiner_types(inst->combiner) == TYS_INT && inst->combiner != IR_MUL,
                "has no combiner for a warp");
        return true;
    case IR_LAUNCH_BOUNDS:
        REQUIRE(v, ir_is_grid_kernel(v->fn), "stands outside a grid kernel");
        return true;
    case IR_ALLOCA:
        REQUIRE(v, inst->number >= 0, "its size is negative");
        REQUIRE(v, !ir_parent(inst) || ir_has(ir_parent(inst), OP_FORKS),
                "must stand directly in a function or a forked arm");
        return true;
    case IR_SIMD: REQUIRE(v, inst->number >= 0, "its limit is negative"); return true;
    case IR_CALL:
        REQUIRE(v, !v->checks_calls || ir_call_matches(inst), "does not match its callee");
        return true;
    case IR_LOOP:
        REQUIRE(v, inst->number >= IR_UNROLL_FULLY, "its unroll count is negative");
        return check_count(v, inst, inst->construct->params.count);
    case IR_WORKSHARE: return check_workshare(v, inst);
    case IR_BREAK: return check_break(v, inst);
    case IR_NEXT: return check_next(v, inst);
    case IR_RETURN:
        return check_way_out(v, inst, NULL) && check_count(v, inst, v->fn->result != IR_VOID);
    default: return true;
    }
}

static bool check_inst(HdVerifier *v, const HdInst *inst)
{
    v->inst = inst;
    for (uint32_t i = 0; i < inst->args.count; i++)
        if (!check_operand(v, ir_arg(inst, i), i + 1))
            return false;
    REQUIRE(v, !inst->next || !ir_has(inst, OP_TERMINATOR), "does not end its block");
    if (!check_slot_count(v, inst))
        return false;
    if (inst->op >= IR_FIRST_VECTOR_OP)
        return true;
    REQUIRE(v, !(inst->flags & ~allowed_flags(inst)), "has a flag that it cannot have");
    REQUIRE(v, inst->type == IR_VOID || !is_type_in(inst->type, TYS_VOID), "void has no lanes");
    REQUIRE(v, ir_scalar_of(inst->type) < IR_SCALAR_COUNT, "has no valid type");
    return check_own_rules(v, inst) && check_types(v, inst) && check_memory(v, inst);
}

static void set_visible(HdVerifier *v, const HdValueList *values, bool is_visible)
{
    VEC_FOR_EACH(value, values)
        v->values[(*value)->id].is_visible = is_visible;
}

static void set_defined(HdVerifier *v, const HdInst *inst, bool is_visible)
{
    v->values[inst->id].is_visible = is_visible;
    if (inst->construct)
        set_visible(v, &inst->construct->results, is_visible);
}

static bool check_block(HdVerifier *v, const HdBlock *block, const HdValueList *params)
{
    set_visible(v, params, true);
    IR_FOR_EACH_INST(inst, block) {
        if (!check_inst(v, inst))
            return false;
        IR_FOR_EACH_ARM(arm, inst)
            if (!check_block(v, arm, &inst->construct->params))
                return false;
        set_defined(v, inst, true);
    }
    v->inst = block->owner;
    REQUIRE(v, block->last && ir_has(block->last, OP_TERMINATOR), "a block has no terminator");
    IR_FOR_EACH_INST(inst, block)
        set_defined(v, inst, false);
    set_visible(v, params, false);
    return true;
}

/* ---- Symbols ---- */

static bool check_kernel(HdVerifier *v, const HdFunc *fn)
{
    REQUIRE(v, fn->result == IR_VOID, "a kernel cannot return a value");
    REQUIRE(v, !ir_is_grid_kernel(fn) || fn->kernel->mangled_name, "has no mangled name");
    REQUIRE(v, fn->kernel->args.count == fn->params.count,
            "the kernel describes %u of %u parameters", fn->kernel->args.count, fn->params.count);
    for (uint32_t i = 0; i < fn->params.count; i++) {
        const HdKernelArg *arg = &fn->kernel->args.items[i];
        HdIrType type = fn->params.items[i]->type;
        uint32_t qualifiers = KERNEL_ARG_CONST | KERNEL_ARG_VOLATILE | KERNEL_ARG_RESTRICT;
        REQUIRE(v, arg->name && arg->type_name, "kernel argument %u lacks a name or type", i + 1);
        REQUIRE(v, !(arg->qualifiers & ~qualifiers), "kernel argument %u has an unknown qualifier",
                i + 1);
        REQUIRE(v, is_power_of_two(arg->align),
                "the alignment of kernel argument %u is not a power of two", i + 1);
        REQUIRE(v, !arg->is_by_value || (type == IR_PTR && ir_is_grid_kernel(fn)),
                "kernel argument %u cannot be passed by value", i + 1);
        REQUIRE(v, type == IR_PTR || arg->size <= ir_type_size(type),
                "kernel argument %u does not fit its parameter", i + 1);
    }
    for (uint32_t i = 0; i < fn->kernel->facts.count; i++)
        REQUIRE(v, ir_fact_is_valid(&fn->kernel->facts.items[i]), "kernel fact %u is malformed",
                i + 1);
    return true;
}

static bool check_func(HdVerifier *v, const HdFunc *fn)
{
    v->fn = fn;
    v->values = ARENA_ARRAY(v->module->arena, HdValueState, fn->value_count);
    REQUIRE(v, fn->result == IR_VOID || is_type_in(fn->result, TYS_VALUE),
            "has no valid result type");
    if (!check_owned(v, &fn->params, IR_PARAM, NULL) || (fn->kernel && !check_kernel(v, fn)))
        return false;
    if (fn->symbol->linkage == SYMBOL_UNDEFINED) {
        REQUIRE(v, !fn->body.first, "is undefined, but has a body");
        return true;
    }
    return check_links(v, &fn->body, NULL) && check_block(v, &fn->body, &fn->params);
}

static bool check_global(HdVerifier *v, const HdGlobal *global)
{
    if (v->symbol->linkage == SYMBOL_UNDEFINED) {
        REQUIRE(v, !global->data && !global->relocations.count, "is undefined, but has a value");
        return true;
    }
    REQUIRE(v, is_power_of_two(global->align), "its alignment is not a power of two");
    REQUIRE(v,
            !ir_is_shared(global) || !(global->data || global->relocations.count ||
                                       global->is_mapped || global->is_constant),
            "is shared, so it cannot have a value, or be mapped or const");
    uint64_t free_from = 0, pointer_size = ir_type_size(IR_PTR);
    VEC_FOR_EACH(relocation, &global->relocations) {
        REQUIRE(v, is_in_module(v, relocation->symbol),
                "holds the address of a symbol that the module lacks");
        REQUIRE(v, !relocation->symbol->global || !ir_is_shared(relocation->symbol->global),
                "holds the address of a shared variable");
        REQUIRE(v, relocation->offset >= free_from, "its addresses overlap or are out of order");
        REQUIRE(v,
                global->size >= pointer_size && relocation->offset <= global->size - pointer_size,
                "an address lies outside it");
        free_from = relocation->offset + pointer_size;
    }
    return true;
}

static bool check_symbol(HdVerifier *v, const HdSymbol *symbol)
{
    REQUIRE(v, is_in_module(v, symbol), "cannot be found by its name");
    REQUIRE(v, symbol->source_name, "has no source name");
    REQUIRE(v, !symbol->func != !symbol->global, "must be either a function or a variable");
    if (symbol->global)
        return check_global(v, symbol->global);
    REQUIRE(v, symbol->func->symbol == symbol && symbol->func->module == v->module,
            "its function belongs elsewhere");
    return check_func(v, symbol->func);
}

const char *ir_verify_func(const HdFunc *fn)
{
    HdVerifier verifier = {.module = fn->module, .symbol = fn->symbol};
    check_func(&verifier, fn);
    return verifier.fault;
}

const char *ir_verify_symbol(const HdModule *module, const HdSymbol *symbol, HdLoc *where)
{
    HdVerifier verifier = {.module = module, .symbol = symbol, .checks_calls = true};
    check_symbol(&verifier, symbol);
    *where = verifier.where;
    return verifier.fault;
}

const char *ir_verify(const HdModule *module)
{
    VEC_FOR_EACH(symbol, &module->symbols) {
        HdLoc where;
        const char *fault = ir_verify_symbol(module, *symbol, &where);
        if (fault)
            return fault;
    }
    return NULL;
}
