/* Overload resolution, and after it the choice by architecture. */
#include "front/cuda/cxx.h"

typedef struct {
    HdFunction *function;
    HdMatch *matches;   /* that of the object, and then one for each argument */
    uint32_t own_count; /* of the arguments that are its parameters */
} HdViable;

typedef VEC(HdViable) HdViableList;

static HdExprList arguments_for(HdCxx *x, const HdCall *call, const HdFunction *function)
{
    if (!call->object_is_first || function->class)
        return call->args;
    return cxx_list_of(x, call->object, call->args.count ? call->args.items[0] : NULL);
}

static HdFunction *instantiate(HdCxx *x, const HdCall *call, HdFunction *function)
{
    if (call->is_implicit && function->sketch->flags & SAYS_EXPLICIT)
        return NULL;
    bool has_arguments = call->name && call->name->has_arguments;
    if ((!call->admits_host && !cxx_is_callable(x, function)) ||
        (has_arguments && !function->header) || !cxx_read_signature(x, function))
        return NULL;
    if (!function->header)
        return function;
    HdEntity **slots = cxx_distribute(x, function->header,
                                      has_arguments ? call->name->arguments : (HdEntityList){0});
    return slots && cxx_deduce_call(x, function, slots, arguments_for(x, call, function))
               ? cxx_specialize(x, function, slots)
               : NULL;
}

static bool takes_count(const HdFunction *function, uint32_t count)
{
    uint32_t most = function->prototype.parameters.count;
    return count < most ? function->prototype.parameters.items[count].default_argument != NULL
                        : count == most || function->type->is_variadic;
}

static bool try_candidate(HdCxx *x, const HdCall *call, HdFunction *function, HdViable *viable)
{
    HdExprList args = arguments_for(x, call, function);
    if (!takes_count(function, args.count))
        return false;
    *viable =
        (HdViable){function, ARENA_ARRAY(x->arena, HdMatch, call->args.count + 1), args.count};
    HdMatch *match = viable->matches + (args.count == call->args.count);
    if (function->class && call->object && function->sketch->name != x->source->constructor)
        viable->matches[0] = cxx_match_object(x, call->object, function);
    for (uint32_t i = 0; i < args.count && viable->matches[0].rank != RANK_NONE; i++) {
        match[i] = i < function->type->params.count
                       ? cxx_match(x, args.items[i], function->type->params.items[i],
                                   !call->forbids_user_conversions)
                       : (HdMatch){.rank = RANK_ELLIPSIS};
        if (match[i].rank == RANK_NONE)
            return false;
    }
    return viable->matches[0].rank != RANK_NONE;
}

/* Negative if the first is better. */
static int compare(HdCxx *x, const HdCall *call, const HdViable *a, const HdViable *b)
{
    bool a_wins = false, b_wins = false;
    for (uint32_t i = 0; i <= call->args.count; i++) {
        int order = cxx_compare_matches(a->matches[i], b->matches[i]);
        a_wins |= order < 0;
        b_wins |= order > 0;
    }
    if (a_wins || b_wins)
        return b_wins - a_wins;
    const HdFunction *f = a->function->primary, *g = b->function->primary;
    if (!f || !g)
        return (f != NULL) - (g != NULL);
    return a->own_count == b->own_count ? -cxx_order_templates(x, f, g, a->own_count) : 0;
}

/* ---- Architectures ---- */

static bool is_for_host(const HdFunction *function)
{
    return function->arch.side == ARCH_SIDE_HOST || function->sketch->flags & SAYS_HOST;
}

/* Those of this side, if it has any. */
static HdFunctionSet keep_side(HdCxx *x, HdFunctionSet tied)
{
    bool is_host = x->options->arch == ARCH_HOST;
    HdFunctionSet kept = {0};
    VEC_FOR_EACH(function, &tied)
        if (is_host ? is_for_host(*function) : (*function)->arch.side == ARCH_SIDE_DEVICE)
            VEC_PUSH(x->arena, &kept, *function);
    if (kept.count && kept.count < tied.count)
        *x->range = arch_intersection(*x->range, is_host ? (HdArchRange){ARCH_HOST, ARCH_HOST}
                                                         : ARCH_ALL_DEVICES);
    return kept.count ? kept : tied;
}

static bool are_rivals(const HdFunction *a, const HdFunction *b)
{
    bool have_c_linkage = a->sketch->flags & b->sketch->flags & SAYS_EXTERN_C;
    return arch_same(&a->arch, &b->arch) &&
           ((a->sketch->body && b->sketch->body) || (a->owner != b->owner && !have_c_linkage));
}

/* They have one signature, and so are declarations of one function, or for several targets. */
static HdChoice choose_by_arch(HdCxx *x, HdFunctionSet tied)
{
    tied = keep_side(x, tied);
    HdArchSpec *specs = ARENA_ARRAY(x->arena, HdArchSpec, tied.count);
    bool has_names = false;
    for (uint32_t i = 0; i < tied.count; i++) {
        specs[i] = tied.items[i]->arch;
        has_names |= specs[i].name != NULL;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (are_rivals(tied.items[earlier], tied.items[i]))
                return (HdChoice){NULL, tied.items[i], false};
    }
    if (!has_names)
        return (HdChoice){tied.items[0], NULL, false};
    int chosen = arch_choose(specs, tied.count, x->options->arch, x->range);
    for (int earlier = chosen - 1; earlier >= 0; earlier--)
        chosen = arch_same(&specs[earlier], &specs[chosen]) ? earlier : chosen;
    return (HdChoice){tied.items[chosen < 0 ? 0 : chosen], NULL, chosen < 0};
}

void cxx_check_arch_overloads(HdCxx *x, HdFunctionSet functions)
{
    for (uint32_t i = 0; i < functions.count; i++) {
        HdFunction *a = functions.items[i];
        for (uint32_t earlier = 0; earlier < i && a->arch.side == ARCH_SIDE_DEVICE; earlier++) {
            HdFunction *b = functions.items[earlier];
            if (a->header || b->header || a->owner != b->owner || !are_rivals(a, b) ||
                !cxx_read_signature(x, a) || !cxx_read_signature(x, b) || !cxx_same_signature(a, b))
                continue;
            cxx_error(x, a->sketch->name_token->loc, "'%s' already has an overload for %s",
                      cxx_spell_function(x, a), a->arch.name ? a->arch.name : "any device");
            parser_note_previous(&x->p, b->sketch->name_token->loc);
        }
    }
}

/* ---- Choosing ---- */

/* One declaration's default arguments serve the others, and the overloads for architectures. */
static void share_default_arguments(HdFunctionSet functions)
{
    VEC_FOR_EACH(from, &functions) {
        const HdPrototype *own = &(*from)->prototype;
        bool has_defaults = false;
        VEC_FOR_EACH(parameter, &own->parameters)
            has_defaults |= parameter->default_argument != NULL;
        for (uint32_t i = 0; has_defaults && i < functions.count; i++) {
            HdFunction *to = functions.items[i];
            if (to->owner != (*from)->owner || !to->primary != !(*from)->primary ||
                !cxx_same_signature(*from, to) ||
                (to->primary && (to->arch.name == (*from)->arch.name ||
                                 !cxx_same_arguments(to->arguments, (*from)->arguments))))
                continue;
            for (uint32_t k = 0; k < own->parameters.count; k++)
                if (!to->prototype.parameters.items[k].default_argument)
                    to->prototype.parameters.items[k].default_argument =
                        own->parameters.items[k].default_argument;
        }
    }
}

HdChoice cxx_choose(HdCxx *x, const HdCall *call)
{
    HdFunctionSet functions = {0};
    VEC_FOR_EACH(candidate, &call->candidates) {
        HdFunction *function = instantiate(x, call, *candidate);
        if (function)
            VEC_PUSH(x->arena, &functions, function);
    }
    share_default_arguments(functions);
    HdViableList viable = {0};
    VEC_FOR_EACH(function, &functions) {
        HdViable one;
        if (try_candidate(x, call, *function, &one))
            VEC_PUSH(x->arena, &viable, one);
    }
    if (!viable.count && x->c.is_unevaluated && !call->admits_host) {
        HdCall wider = *call;
        wider.admits_host = true;
        return cxx_choose(x, &wider);
    }
    const HdViable *best = viable.items;
    VEC_FOR_EACH(other, &viable)
        best = other != best && compare(x, call, other, best) < 0 ? other : best;

    HdFunctionSet tied = {0};
    VEC_FOR_EACH(other, &viable) {
        int order = other == best ? 0 : compare(x, call, best, other);
        if (other != best && order >= 0 &&
            (order > 0 || !cxx_same_signature(best->function, other->function)))
            return (HdChoice){NULL, other->function, false};
        if (order == 0)
            VEC_PUSH(x->arena, &tied, other->function);
    }
    return tied.count ? choose_by_arch(x, tied) : (HdChoice){0};
}

HdChoice cxx_choose_list_constructor(HdCxx *x, HdClass *class, HdExpr *list)
{
    HdCall call = {.args = cxx_list_of(x, list, NULL)};
    HdFunctionSet all = cxx_own_functions(x, class, x->source->constructor);
    VEC_FOR_EACH(it, &all)
        if (list->args.count && cxx_is_callable(x, *it) && cxx_read_signature(x, *it) &&
            (*it)->type->params.count &&
            cxx_list_element(cxx_referent((*it)->type->params.items[0])))
            VEC_PUSH(x->arena, &call.candidates, *it);
    return cxx_choose(x, &call);
}

HdFunction *cxx_choose_by_type(HdCxx *x, const HdUsedName *name, const HdType *type)
{
    HdFunctionSet fitting = {0};
    VEC_FOR_EACH(it, &name->entity->functions) {
        HdFunction *function = *it;
        if (!cxx_is_callable(x, function) || (name->has_arguments && !function->header) ||
            !cxx_read_signature(x, function))
            continue;
        HdEntity **slots =
            !function->header
                ? NULL
                : cxx_distribute(x, function->header,
                                 name->has_arguments ? name->arguments : (HdEntityList){0});
        if (function->header)
            function = slots && (!type || cxx_deduce_signature(x, function, slots, type))
                           ? cxx_specialize(x, function, slots)
                           : NULL;
        if (!function || (type && !cxx_same_parameters(function->type, type)))
            continue;
        if (fitting.count && fitting.items[0]->primary && !function->primary)
            fitting.count = 0;
        if (fitting.count && !cxx_same_signature(fitting.items[0], function))
            return NULL;
        if (!fitting.count || !function->primary == !fitting.items[0]->primary)
            VEC_PUSH(x->arena, &fitting, function);
    }
    HdChoice choice = fitting.count ? choose_by_arch(x, fitting) : (HdChoice){0};
    return choice.lacks_arch ? NULL : choice.function;
}

/* ---- Messages ---- */

static const char *spell_arguments(HdCxx *x, const HdCall *call)
{
    HdText text = {.arena = x->arena};
    if (call->object_is_first)
        text_puts(&text, cxx_spell(x, call->object->type));
    VEC_FOR_EACH(arg, &call->args)
        text_printf(&text, "%s%s", text.size ? ", " : "",
                    (*arg)->kind == EXPR_BRACES      ? "{...}"
                    : (*arg)->kind == EXPR_OVERLOADS ? "<function>"
                                                     : cxx_spell(x, (*arg)->type));
    return text_string(&text);
}

static void note_candidate(HdCxx *x, const HdFunction *function)
{
    const HdFunction *failed = function->signature == SIGNATURE_BAD ? function
                               : function->last_instance            ? function->last_instance
                                                                    : NULL;
    if (failed && failed->signature == SIGNATURE_BAD)
        cxx_explain_signature(x, failed);
    else
        diag_note(x->p.diags, function->sketch->name_token->loc, "this is a candidate");
}

void cxx_report_choice(HdCxx *x, const HdCall *call, HdChoice choice, const char *what, HdLoc loc)
{
    enum { MOST_NOTES = 4 };
    HdFunctionSet callable = {0};
    VEC_FOR_EACH(function, &call->candidates)
        if (cxx_is_callable(x, *function))
            VEC_PUSH(x->arena, &callable, *function);
    if (!callable.count && call->candidates.count)
        cxx_error(x, loc, "%s is for the host only, so device code cannot call it", what);
    else if (choice.rival && choice.rival->arch.name)
        cxx_error(x, loc, "%s has more than one overload for %s", what, choice.rival->arch.name);
    else
        cxx_error(x, loc, choice.rival ? "%s is ambiguous for (%s)" : "%s has no overload for (%s)",
                  what, spell_arguments(x, call));
    if (x->p.diags == &x->unheard || x->p.stuck_at)
        return;
    if (choice.rival)
        diag_note(x->p.diags, choice.rival->sketch->name_token->loc, "this is one of them");
    for (uint32_t i = 0; !choice.rival && callable.count <= MOST_NOTES && i < callable.count; i++)
        note_candidate(x, callable.items[i]);
}
