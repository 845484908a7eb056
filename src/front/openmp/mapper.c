/* `declare mapper`, and the mapper that applies to each item (OpenMP 5.2, section 5.8.8). */
#include "front/openmp/internal.h"

#include "heddle/abi.h"

/* ---- Where mappers are visible ---- */

static const char *find_hidden_name(const HdOmpScoped *scoped)
{
    VEC_FOR_EACH(used, &scoped->used_names)
        if (parser_lookup(used->name) != used->decl)
            return used->name->text;
    return NULL;
}

void openmp_note_mappers(HdParser *p, HdOmpDirective *directive)
{
    for (uint32_t i = p->openmp->scoped.count; i-- > 0;) {
        const HdOmpScoped *scoped = &p->openmp->scoped.items[i];
        if (scoped->mapper && openmp_is_visible(p, scoped))
            VEC_PUSH(p->arena, &directive->visible_mappers,
                     (HdOmpVisibleMapper){scoped->mapper, find_hidden_name(scoped)});
    }
}

static bool is_for(const HdOmpMapper *mapper, const char *name, const HdType *type)
{
    return mapper && mapper->name == name && type_compatible_unqualified(mapper->type, type);
}

/* ---- Choosing ---- */

typedef struct {
    HdParser *p;
    HdOmpDirective *directive;
    HdMap implied; /* by tag; the tag itself for none */
} Chooser;

static const HdOmpMapper *find_declared(const Chooser *c, const char *name, const HdType *type)
{
    VEC_FOR_EACH(visible, &c->directive->visible_mappers)
        if (is_for(visible->mapper, name, type))
            return visible->mapper;
    return NULL;
}

static const HdOmpMapper *find_default(Chooser *c, const HdType *type);

/* NULL unless some member has a default mapper. */
static const HdOmpMapper *find_implied(Chooser *c, const HdType *type)
{
    if (type->kind != TYPE_STRUCT)
        return NULL;
    void *known = map_get_pointer(&c->implied, type->tag);
    if (known)
        return known == type->tag ? NULL : known;

    HdOmpMapper *mapper = ARENA_NEW(c->p->arena, HdOmpMapper);
    *mapper = (HdOmpMapper){.id = ++c->p->openmp->mapper_count, .type = type};
    mapper->own_flags = __HEDDLE_TO | __HEDDLE_FROM;
    VEC_FOR_EACH(field, &type->tag->fields) {
        const HdType *element = type_innermost_element(field->type);
        const HdOmpMapper *inner = type_is_complete(field->type) ? find_default(c, element) : NULL;
        if (inner && type_size(element))
            VEC_PUSH(c->p->arena, &mapper->members,
                     (HdOmpMappedMember){inner, field->offset,
                                         type_size(field->type) / type_size(element)});
    }
    map_put_pointer(c->p->arena, &c->implied, type->tag,
                    mapper->members.count ? (void *)mapper : type->tag);
    return mapper->members.count ? mapper : NULL;
}

static const HdOmpMapper *find_default(Chooser *c, const HdType *type)
{
    const HdOmpMapper *declared = find_declared(c, NULL, type);
    return declared ? declared : find_implied(c, type);
}

static bool is_own_variable(const HdOmpDirective *directive, const HdExpr *item)
{
    return directive->mapper && item->kind == EXPR_DECL &&
           item->decl == directive->mapper->variable;
}

/* A name applies to those of a clause's items that have its type. */
static const HdOmpMapper *choose(Chooser *c, const HdOmpMap *map)
{
    const HdType *type = type_innermost_element(map->item->type);
    const char *name = map->clause ? map->clause->mapper : NULL;
    if (!type_is_record(type))
        return NULL;
    const HdOmpMapper *mapper = name ? find_declared(c, name, type) : find_default(c, type);
    if (name && !mapper)
        parser_error(c->p, map->item->loc, "no mapper '%s' is declared for '%s'", name,
                     parser_spell(c->p, type));
    bool is_endless = mapper == c->directive->mapper && is_own_variable(c->directive, map->item);
    return is_endless ? find_implied(c, type) : mapper;
}

/* Its text is evaluated at the construct. */
static void check_names(HdParser *p, HdOmpDirective *directive, const HdOmpMapper *mapper)
{
    VEC_FOR_EACH(visible, &directive->visible_mappers)
        if (visible->mapper == mapper && visible->hidden_name)
            parser_error(p, directive->loc,
                         "the mapper for '%s' uses '%s', which another declaration hides here",
                         parser_spell(p, mapper->type), visible->hidden_name);
}

static void add_reached(HdParser *p, HdOmpDirective *directive, const HdOmpMapper *mapper)
{
    VEC_FOR_EACH(it, &directive->offload.mappers)
        if (*it == mapper)
            return;
    VEC_PUSH(p->arena, &directive->offload.mappers, mapper);
    check_names(p, directive, mapper);
}

void openmp_choose_mappers(HdParser *p, HdOmpDirective *directive)
{
    Chooser c = {.p = p, .directive = directive};
    VEC_FOR_EACH(map, &directive->offload.maps) {
        if (directive->visible_mappers.count || (map->clause && map->clause->mapper))
            map->mapper = choose(&c, map);
        if (map->mapper && !directive->mapper)
            add_reached(p, directive, map->mapper);
    }
    /* The list grows as it is read. */
    for (uint32_t i = 0; i < directive->offload.mappers.count; i++) {
        const HdOmpMapper *mapper = directive->offload.mappers.items[i];
        VEC_FOR_EACH(member, &mapper->members)
            add_reached(p, directive, member->mapper);
        if (mapper->directive)
            VEC_FOR_EACH(map, &mapper->directive->offload.maps)
                if (map->mapper)
                    add_reached(p, directive, map->mapper);
    }
}

/* ---- The directive ---- */

static void note_used_names(HdParser *p, HdOmpScoped *scoped, const HdName *own)
{
    for (const HdToken *token = p->token;
         token->kind != TOKEN_PRAGMA_END && token->kind != TOKEN_END; token++) {
        bool is_member = token[-1].kind == TOKEN_DOT || token[-1].kind == TOKEN_ARROW;
        const HdDecl *decl = token->kind == TOKEN_IDENTIFIER && !is_member && token->name != own
                                 ? parser_lookup(token->name)
                                 : NULL;
        if (decl)
            VEC_PUSH(p->arena, &scoped->used_names, (HdOmpUsedName){token->name, decl});
    }
}

/* Bounds are computed from a copy of the struct. */
static bool refuse_flexible_member(void *context, HdExpr *expr)
{
    if (expr->kind == EXPR_CAST && expr->cast == CAST_DECAY && expr->left->kind == EXPR_MEMBER &&
        !type_is_complete(expr->left->type))
        parser_error(context, expr->loc, "a mapper cannot subscript a flexible array member");
    return true;
}

/* All elements of an array are then copied at once. */
static void take_out_whole(HdOmpMapper *mapper)
{
    HdOmpDirective *directive = mapper->directive;
    uint32_t kept = 0;
    VEC_FOR_EACH(map, &directive->offload.maps) {
        if (is_own_variable(directive, map->item) && !map->mapper && !openmp_is_iterated(map))
            mapper->own_flags = map->flags;
        else
            directive->offload.maps.items[kept++] = *map;
    }
    directive->offload.maps.count = kept;
}

static void analyse_mapper(HdParser *p, HdOmpMapper *mapper)
{
    HdOmpDirective *directive = mapper->directive;
    uint32_t errors = p->diags->errors;
    openmp_check_clauses(p, directive);
    if (!directive->clauses.count)
        parser_error(p, directive->loc, "'declare mapper' needs a 'map' clause");
    if (errors != p->diags->errors)
        return;
    openmp_add_named_maps(p, directive);
    VEC_FOR_EACH(map, &directive->offload.maps)
        ast_visit_expr(&(HdVisitor){.expr = refuse_flexible_member, .context = p}, map->item);
    openmp_choose_mappers(p, directive);
    take_out_whole(mapper);
}

/* Up to the clauses. Returns the variable's name, or NULL after an error. */
static const HdToken *parse_head(HdParser *p, HdOmpMapper *mapper)
{
    parser_expect(p, TOKEN_LPAREN);
    if (p->token->name && parser_peek(p, 1)->kind == TOKEN_COLON) {
        mapper->name = parser_at_word(p, "default") ? NULL : p->token->name->text;
        parser_advance(p);
        parser_advance(p);
    }
    const HdToken *first = p->token;
    mapper->type = parse_specifiers(p).type;
    const HdToken *name = parser_expect_identifier(p);
    if (!name || !parser_expect(p, TOKEN_RPAREN))
        return NULL;
    mapper->type_text = (HdSpan){first->span.begin, name->span.begin};
    if (!mapper->type || !type_is_record(mapper->type) || !type_is_complete(mapper->type)) {
        parser_error(p, first->loc, "a mapper needs a complete struct or union");
        return NULL;
    }
    VEC_FOR_EACH(scoped, &p->openmp->scoped)
        if (scoped->scope == p->scope && is_for(scoped->mapper, mapper->name, mapper->type))
            parser_error(p, first->loc, "this mapper for '%s' is already declared",
                         parser_spell(p, mapper->type));
    return name;
}

void openmp_parse_declare_mapper(HdParser *p, HdOmpDirective *directive)
{
    HdOmpMapper *mapper = ARENA_NEW(p->arena, HdOmpMapper);
    *mapper = (HdOmpMapper){.id = ++p->openmp->mapper_count, .directive = directive};
    const HdToken *name = parse_head(p, mapper);
    if (!name) {
        parser_skip_pragma(p);
        return;
    }
    directive->mapper = mapper;
    HdOmpScoped scoped = {.scope = p->scope, .mapper = mapper};
    note_used_names(p, &scoped, name->name);
    VEC_PUSH(p->arena, &p->openmp->scoped, scoped);
    openmp_note_mappers(p, directive);

    parser_push_scope(p);
    mapper->variable = parser_declare_variable(p, name->name, mapper->type, name->loc);
    openmp_parse_clauses(p, directive);
    parser_pop_scope(p);
    if (!p->diags->errors)
        analyse_mapper(p, mapper);
}
