/* Going elsewhere to parse and coming back, and parsing a pattern once for each item of a pack. */
#include "front/cuda/cxx.h"

#include <string.h>

enum { MAX_DEPTH = 512, MAX_DETOURS = 1000000, MAX_MEBIBYTES = 1024 };

/* ---- Detours ---- */

void cxx_give_up(HdCxx *x, HdLoc loc, const char *what, int limit)
{
    if (!x->has_given_up)
        diag_error(x->heard, loc, "%s exceeds the limit of %d", what, limit);
    x->has_given_up = true;
    x->p.stuck_at = x->p.token = &VEC_LAST(&x->p.tokens);
}

bool cxx_has_room(HdCxx *x, HdLoc loc)
{
    if (x->arena->taken - x->taken_before > (size_t)MAX_MEBIBYTES << 20)
        cxx_give_up(x, loc, "the memory for device code's templates and objects, in MiB,",
                    MAX_MEBIBYTES);
    return !x->has_given_up;
}

void cxx_check_depth(HdCxx *x, uint32_t depth, HdLoc loc)
{
    if (depth > MAX_DEPTH)
        cxx_give_up(x, loc, "the depth of instantiation", MAX_DEPTH);
}

HdDetour cxx_enter(HdCxx *x, HdNameScope *scope, const HdToken *token, HdErrorPolicy policy)
{
    HdParser *p = &x->p;
    HdDetour detour = {*p, x->c, p->unit->text, 0};
    cxx_check_depth(x, ++x->depth, token->loc);
    cxx_has_room(x, token->loc);
    if (++x->detours > MAX_DETOURS)
        cxx_give_up(x, token->loc, "the number of declarations that are instantiated", MAX_DETOURS);

    x->c = (HdContext){.scope = scope};
    p->unit->text = x->source->text;
    p->tokens = x->source->tokens;
    p->diags = policy == ERRORS_HEARD     ? x->heard
               : policy == ERRORS_UNHEARD ? &x->unheard
                                          : p->diags;
    p->token = x->has_given_up ? &VEC_LAST(&p->tokens) : token;
    p->stuck_at = x->has_given_up ? p->token : NULL;
    p->function = NULL;
    p->statement = NULL;
    detour.errors = p->diags->errors;
    return detour;
}

bool cxx_leave(HdCxx *x, const HdDetour *detour, const char *what)
{
    HdDiags *diags = x->p.diags;
    bool is_fine = diags->errors == detour->errors && !x->p.stuck_at;
    /* What was tried in silence is no fault of what tried it. */
    if (diags != detour->p.diags && diags == &x->unheard)
        diags->errors = detour->errors;
    if (diags->errors > detour->errors && what && x->depth < 8 && detour->p.token->loc.file &&
        detour->p.token > detour->p.tokens.items && !detour->p.stuck_at)
        diag_note(diags, detour->p.token[-1].loc, "in '%s', which is needed here", what);
    x->p = detour->p;
    x->c = detour->c;
    x->p.unit->text = detour->text;
    x->depth--;
    if (x->has_given_up)
        x->p.stuck_at = x->p.token = &VEC_LAST(&x->p.tokens);
    return is_fine;
}

void cxx_stop(HdCxx *x, HdLoc loc, const char *format, ...)
{
    if (x->p.stuck_at)
        return;
    va_list args;
    va_start(args, format);
    diag_verror(x->p.diags, loc, format, args);
    va_end(args);
    x->p.stuck_at = x->p.token = &VEC_LAST(&x->p.tokens);
}

void cxx_insist(HdCxx *x, HdLoc loc, const char *message)
{
    if (x->p.diags != x->heard && !x->p.stuck_at)
        diag_error(x->heard, loc, "%s", message);
    cxx_stop(x, loc, "%s", message);
}

HdExpr *cxx_refuse(HdCxx *x, HdLoc loc, const char *feature)
{
    if (x->c.is_unevaluated && !x->c.is_pattern)
        cxx_insist(x, loc, arena_printf(x->arena, "%s not supported in device code", feature));
    cxx_stop(x, loc, "%s not supported in device code", feature);
    return check_error(&x->p, loc);
}

void cxx_refuse_constraints(HdCxx *x, const HdSketch *sketch)
{
    /* Heard even where errors only rule out an overload, since another would be taken. */
    if (sketch->flags & SAYS_REQUIRES)
        diag_error(
            x->heard, sketch->name_token->loc,
            "concepts and 'requires' clauses are not supported in device code; use std::enable_if");
}

void cxx_go_to(HdCxx *x, const HdToken *token)
{
    if (!x->p.stuck_at)
        x->p.token = token;
}

HdName *cxx_name(HdCxx *x, const char *text)
{
    return names_intern(&x->source->names, text, strlen(text));
}

/* ---- Packs ---- */

HdExpansion cxx_start_element(HdCxx *x)
{
    return (HdExpansion){
        .start = x->p.token, .first_pack = x->c.packs.count, .dependence = x->c.dependence};
}

bool cxx_expands(HdCxx *x, HdExpansion *e, bool has_ellipsis)
{
    if (!has_ellipsis)
        return false;
    HdLoc loc = x->p.token[-1].loc;
    if (x->c.packs.count == e->first_pack && !x->c.is_pattern)
        cxx_stop(x, loc, "there is no parameter pack here to expand");
    x->c.dependence = e->dependence; /* an empty pack has stood for something unknown */
    e->end = x->p.token;
    e->first_index = x->c.indices.count;
    e->count = 1;
    for (uint32_t i = e->first_pack; i < x->c.packs.count; i++) {
        HdEntity *pack = x->c.packs.items[i];
        if (i > e->first_pack && pack->items.count != e->count && !x->c.is_pattern)
            cxx_stop(x, loc, "these packs differ in length (%u and %u)", e->count,
                     pack->items.count);
        if (i == e->first_pack || pack->items.count < e->count)
            e->count = pack->items.count;
        VEC_PUSH(x->arena, &x->c.indices, (HdPackIndex){pack, 0});
    }
    return true;
}

bool cxx_next_element(HdCxx *x, HdExpansion *e)
{
    if (!e->end)
        return false;
    x->c.packs.count = e->first_pack;
    x->c.ahead_start = NULL;
    if (e->next == e->count || x->p.stuck_at || !cxx_has_room(x, e->start->loc)) {
        x->c.indices.count = e->first_index;
        cxx_go_to(x, e->end);
        return false;
    }
    e->is_pattern = x->c.indices.count == e->first_index;
    for (uint32_t i = e->first_index; i < x->c.indices.count; i++) {
        HdPackIndex *index = &x->c.indices.items[i];
        index->index = e->next;
        e->is_pattern |= index->pack->items.items[e->next]->is_expansion;
    }
    e->next++;
    cxx_go_to(x, e->start);
    return true;
}

HdEntity *cxx_element(HdCxx *x, HdEntity *entity)
{
    if (!entity || entity->kind != ENTITY_PACK)
        return entity;
    VEC_PUSH(x->arena, &x->c.packs, entity);
    uint32_t index = 0;
    VEC_FOR_EACH(current, &x->c.indices)
        index = current->pack == entity ? current->index : index;
    return entity->items.count ? entity->items.items[index] : cxx_new_entity(x, (HdEntity){0});
}

void cxx_check_expanded(HdCxx *x, HdLoc loc)
{
    if (x->c.packs.count && !x->c.indices.count)
        cxx_error(x, loc, "a parameter pack is used here without '...'");
    x->c.packs.count = x->c.indices.count ? x->c.packs.count : 0;
}
