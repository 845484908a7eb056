/* Links encoded modules by name. A definition takes over the HdSymbol of earlier declarations, so
 * their references stay valid, and only the bodies that are chosen are decoded. */
#include "ir/format.h"
#include "ir/typing.h"
#include "ir/verify.h"

typedef struct {
    HdModule *into;
    HdDiags *diags;
    HdEncodedModule from;
    bool is_library;
    HdSymbol **resolved;   /* by index in `from` */
    VEC(uint32_t) defined; /* the indices whose definitions were chosen */
} HdLinker;

/* Everything but the name and the body. */
static void adopt(HdSymbol *symbol, const HdSymbol *from)
{
    symbol->source_name = from->source_name;
    symbol->from_system_header = from->from_system_header;
    symbol->loc = from->loc;
    HdFunc *fn = symbol->func;
    if (!fn) {
        *symbol->global = *from->global;
        return;
    }
    *fn = (HdFunc){.module = fn->module,
                   .symbol = symbol,
                   .result = from->func->result,
                   .inlining = from->func->inlining,
                   .kernel = from->func->kernel};
    VEC_FOR_EACH(param, &from->func->params)
        ir_add_func_param(fn, (*param)->type);
}

static const char *kind_name(const HdSymbol *symbol)
{
    return symbol->func ? "function" : "variable";
}

static bool can_merge(HdLinker *l, const HdSymbol *old, const HdSymbol *new)
{
    if (!old->func != !new->func) {
        diag_error(l->diags, new->loc, "'%s' is a %s here, but a %s in other device code",
                   new->source_name, kind_name(new), kind_name(old));
        diag_note(l->diags, old->loc, "it is a %s here", kind_name(old));
        return false;
    }
    if (old->linkage == SYMBOL_EXPORTED && new->linkage == SYMBOL_EXPORTED && !l->is_library) {
        diag_error(l->diags, new->loc, "'%s' is defined twice in device code", new->source_name);
        diag_note(l->diags, old->loc, "the other definition is here");
        return false;
    }
    return true;
}

/* Equal names of internal symbols mean that one module was given twice. */
static bool overrides(const HdLinker *l, const HdSymbol *new, const HdSymbol *old)
{
    if (old->linkage == SYMBOL_UNDEFINED)
        return new->linkage != SYMBOL_UNDEFINED;
    return old->linkage == SYMBOL_WEAK && new->linkage == SYMBOL_EXPORTED && !l->is_library;
}

static HdSymbol *resolve(void *context, uint32_t index)
{
    HdLinker *l = context;
    if (l->resolved[index])
        return l->resolved[index];
    const HdSymbol *new = ir_decode_symbol(&l->from, index, l->diags);
    if (!new)
        return NULL;
    HdSymbol *symbol = ir_find_symbol(l->into, new->name);
    if (symbol && !can_merge(l, symbol, new))
        return NULL;
    bool is_first = !symbol;
    if (is_first)
        symbol = new->func ? ir_add_func(l->into, new->name, IR_VOID)->symbol
                           : ir_add_global(l->into, new->name);
    bool is_chosen = overrides(l, new, symbol);
    if (is_first || is_chosen)
        adopt(symbol, new);
    if (is_chosen) {
        bool weakens = l->is_library && new->linkage == SYMBOL_EXPORTED;
        symbol->linkage = weakens ? SYMBOL_WEAK : new->linkage;
        VEC_PUSH(l->into->arena, &l->defined, index);
    }
    l->resolved[index] = symbol;
    return symbol;
}

static const char *signature(HdArena *arena, HdIrType result, const HdValueList *values,
                             uint32_t first)
{
    HdText text = {.arena = arena};
    text_printf(&text, "%s (", ir_type_name(arena, result));
    for (uint32_t i = first; i < values->count; i++)
        text_printf(&text, "%s%s", i > first ? ", " : "",
                    ir_type_name(arena, values->items[i]->type));
    text_putc(&text, ')');
    return text_string(&text);
}

/* Earlier modules' calls too, since each was compiled against its own declaration. */
static bool check_calls(HdLinker *l, const HdFunc *fn)
{
    bool all_match = true;
    IR_WALK(inst, &fn->body) {
        if (inst->op != IR_CALL || ir_call_matches(inst))
            continue;
        const HdFunc *callee = ir_callee(inst);
        diag_error(l->diags, inst->loc, "this call to '%s' does not match its definition",
                   callee->symbol->source_name);
        diag_note(l->diags, callee->symbol->loc, "it is defined as '%s', but called as '%s'",
                  signature(l->into->arena, callee->result, &callee->params, 0),
                  signature(l->into->arena, inst->type, &inst->args, 1));
        all_match = false;
    }
    return all_match;
}

static bool finish(HdLinker *l)
{
    /* Decoding a library's body may add to the list. */
    for (uint32_t i = 0; i < l->defined.count; i++) {
        uint32_t index = l->defined.items[i];
        if (!ir_decode_body(&l->from, index, l->resolved[index], l->diags, resolve, l))
            return false;
    }
    bool all_match = true;
    VEC_FOR_EACH(symbol, &l->into->symbols)
        if ((*symbol)->func && !check_calls(l, (*symbol)->func))
            all_match = false;
    for (uint32_t i = 0; i < l->from.symbols.count && all_match; i++) {
        HdLoc where;
        const char *fault =
            l->resolved[i] ? ir_verify_symbol(l->into, l->resolved[i], &where) : NULL;
        if (fault) {
            ir_report_damage(l->diags, fault);
            return false;
        }
    }
    return all_match;
}

bool ir_link(HdModule *into, HdDiags *diags, HdBytes encoded)
{
    HdLinker l = {.into = into, .diags = diags};
    if (!ir_decode_table(&l.from, into->arena, diags, encoded))
        return false;
    l.resolved = ARENA_ARRAY(into->arena, HdSymbol *, l.from.symbols.count);
    bool all_resolved = true;
    for (uint32_t i = 0; i < l.from.symbols.count; i++)
        all_resolved &= resolve(&l, i) != NULL;
    return all_resolved && finish(&l);
}

static bool is_needed(const HdLinker *l, const HdSymbol *offered)
{
    const HdSymbol *wanted = ir_find_symbol(l->into, offered->name);
    return wanted && wanted->linkage == SYMBOL_UNDEFINED && !wanted->func == !offered->func;
}

static bool has_undefined(const HdModule *module)
{
    VEC_FOR_EACH(symbol, &module->symbols)
        if ((*symbol)->linkage == SYMBOL_UNDEFINED)
            return true;
    return false;
}

bool ir_link_needed(HdModule *into, HdDiags *diags, HdBytes library)
{
    if (!has_undefined(into))
        return true;
    HdLinker l = {.into = into, .diags = diags, .is_library = true};
    if (!ir_open_library(&l.from, into->arena, diags, library))
        return false;
    l.resolved = ARENA_ARRAY(into->arena, HdSymbol *, l.from.symbols.count);
    bool *is_candidate = ARENA_ARRAY(into->arena, bool, l.from.symbols.count);
    VEC_FOR_EACH(symbol, &into->symbols)
        if ((*symbol)->linkage == SYMBOL_UNDEFINED)
            ir_mark_candidates(&l.from, (*symbol)->name, is_candidate);
    bool all_resolved = true;
    for (uint32_t i = 0; i < l.from.symbols.count; i++) {
        if (l.from.slot_count && !is_candidate[i])
            continue;
        const HdSymbol *offered = ir_decode_symbol(&l.from, i, diags);
        all_resolved &= offered && (!is_needed(&l, offered) || resolve(&l, i));
    }
    return all_resolved && finish(&l);
}
