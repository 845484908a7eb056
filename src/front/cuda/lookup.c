/* Scopes, and finding a name in them. A namespace or class makes its entity at the first lookup. */
#include "front/cuda/cxx.h"

typedef VEC(HdNameScope *) HdScopeList;

HdEntity *cxx_new_entity(HdCxx *x, HdEntity entity)
{
    return arena_copy(x->arena, &entity, sizeof entity);
}

HdEntity *cxx_type_entity(HdCxx *x, const HdType *type)
{
    return cxx_new_entity(x, (HdEntity){.kind = ENTITY_TYPE, .type = type});
}

HdNameScope *cxx_new_scope(HdCxx *x, HdScopeKind kind, HdNameScope *parent)
{
    HdNameScope *scope = ARENA_NEW(x->arena, HdNameScope);
    *scope = (HdNameScope){.kind = kind, .parent = parent};
    return scope;
}

HdNameScope *cxx_namespace(HdCxx *x, HdNameScope *parent, HdSketch *sketch)
{
    HdEntity *entity = map_get_pointer(&parent->by_sketch, sketch);
    if (!entity) {
        entity = cxx_new_entity(x, (HdEntity){.kind = ENTITY_NAMESPACE,
                                              .scope = cxx_new_scope(x, SCOPE_NAMESPACE, parent)});
        entity->scope->outline = sketch->members;
        map_put_pointer(x->arena, &parent->by_sketch, sketch, entity);
    }
    return entity->scope;
}

void cxx_declare(HdCxx *x, const HdToken *name, HdEntity *entity)
{
    const HdEntity *old = map_get_pointer(&x->c.scope->names, name->name);
    if (old && old->kind == ENTITY_VARIABLE && old->position != name) {
        cxx_error(x, name->loc, "redefinition of '%s'", name->name->text);
        parser_note_previous(&x->p, old->variable->loc);
    }
    entity = cxx_new_entity(x, *entity);
    entity->position = name;
    map_put_pointer(x->arena, &x->c.scope->names, name->name, entity);
}

void cxx_add_functions(HdCxx *x, HdFunctionSet *set, HdFunctionSet more)
{
    uint32_t old_count = set->count;
    VEC_FOR_EACH(function, &more) {
        bool is_new = true;
        for (uint32_t i = 0; i < old_count; i++)
            is_new &= set->items[i] != *function;
        if (is_new)
            VEC_PUSH(x->arena, set, *function);
    }
}

/* ---- Entities from sketches ---- */

static HdEntity *resolve_alias(HdCxx *x, HdNameScope *scope, const HdSketch *sketch)
{
    HdDetour detour = cxx_enter(x, scope, sketch->first, ERRORS_HEARD);
    HdEntity *entity;
    if (sketch->kind == SKETCH_ALIAS || sketch->kind == SKETCH_TYPEDEF) {
        HdCxxDeclarator declarator = sketch->kind == SKETCH_ALIAS
                                         ? (HdCxxDeclarator){.type = cxx_parse_type(x)}
                                         : cxx_parse_sketched(x, sketch, NULL);
        HdType *type = type_copy(x->arena, declarator.type);
        if (scope->kind == SCOPE_NAMESPACE && !cxx_is_reference(type)) {
            type->typedef_name = sketch->name->text;
            type->typedef_qualifiers = type->qualifiers;
        }
        type->align = declarator.attributes.align ? declarator.attributes.align : type->align;
        entity = cxx_type_entity(x, type);
    } else {
        HdUsedName name = cxx_parse_name(x, FIND_ANY);
        if (!name.entity)
            cxx_report_undeclared(x, &name);
        entity = name.entity;
    }
    return cxx_leave(x, &detour, sketch->name ? sketch->name->text : NULL)
               ? cxx_new_entity(x, *entity)
               : cxx_new_entity(x, (HdEntity){0});
}

static bool is_specialization(HdCxx *x, const HdSketch *sketch)
{
    return sketch->arguments ||
           (sketch->header_count && !cxx_header(x, sketch->headers[0])->parameters.count);
}

/* Those of `using Base::f`, or of `using Bases::f...`. */
static void add_used_functions(HdCxx *x, HdFunctionSet *set, HdNameScope *scope,
                               const HdSketch *sketch)
{
    /* Beside others, it may name functions that device code lacks, or lead back to these. */
    HdDetour detour = cxx_enter(x, scope, sketch->first, ERRORS_UNHEARD);
    HdExpansion e = cxx_start_element(x);
    const HdEntity *entity = cxx_parse_name(x, FIND_ANY).entity;
    if (!cxx_expands(x, &e, cxx_accept(x, TOKEN_ELLIPSIS)) && entity)
        cxx_add_functions(x, set, entity->functions);
    while (cxx_next_element(x, &e))
        if ((entity = cxx_parse_name(x, FIND_ANY).entity))
            cxx_add_functions(x, set, entity->functions);
    cxx_leave(x, &detour, NULL);
}

static HdEntity *gather_functions(HdCxx *x, HdNameScope *scope, HdSketchList sketches)
{
    HdEntity *entity = cxx_new_entity(x, (HdEntity){.kind = ENTITY_FUNCTIONS, .scope = scope});
    VEC_FOR_EACH(it, &sketches)
        if ((*it)->kind == SKETCH_FUNCTION && !is_specialization(x, *it))
            VEC_PUSH(x->arena, &entity->functions, cxx_new_function(x, scope, *it));
    /* After `using std::sqrt`, that leads back here. */
    map_put_pointer(x->arena, &scope->names, sketches.items[0]->name, entity);
    VEC_FOR_EACH(it, &sketches)
        if ((*it)->kind == SKETCH_USING && (*it)->name != x->source->constructor)
            add_used_functions(x, &entity->functions, scope, *it);
    return entity;
}

static HdSketch *defining_sketch(HdSketchList sketches, HdSketchKind kind)
{
    HdSketch *best = NULL;
    VEC_FOR_EACH(it, &sketches) {
        HdSketch *sketch = *it;
        bool defines =
            kind == SKETCH_VARIABLE ? !(sketch->flags & SAYS_EXTERN) : sketch->body != NULL;
        if (sketch->kind == kind && (!best || defines))
            best = sketch;
    }
    return best;
}

static HdEntity *make_variable(HdCxx *x, HdNameScope *scope, const HdSketch *sketch)
{
    HdEntity *entity = cxx_new_entity(x, (HdEntity){.scope = scope, .name = sketch->name});
    if (scope->kind == SCOPE_CLASS && !(sketch->flags & SAYS_STATIC)) {
        entity->kind = ENTITY_FIELD;
        entity->is_mutable = sketch->flags & SAYS_MUTABLE;
        return entity;
    }
    cxx_define_static(x, scope, sketch, entity);
    return entity;
}

static HdEntity *find_enumerator(HdCxx *x, HdNameScope *scope, const HdSketch *sketch)
{
    HdClass *owner = cxx_sketched_tag(x, scope, sketch->relative)->type->tag->cxx;
    cxx_open_enum(x, owner);
    return map_get_pointer(&owner->scope->names, sketch->name);
}

/* The kinds that hide a class of the same name come first. */
static HdEntity *make_entity(HdCxx *x, HdNameScope *scope, HdSketchList sketches, HdSought sought)
{
    static const HdSketchKind order[] = {
        SKETCH_FUNCTION, SKETCH_VARIABLE, SKETCH_ENUMERATOR, SKETCH_NAMESPACE,       SKETCH_CLASS,
        SKETCH_ENUM,     SKETCH_ALIAS,    SKETCH_TYPEDEF,    SKETCH_NAMESPACE_ALIAS, SKETCH_USING};
    HdSketch *sketch = NULL;
    for (size_t i = sought == FIND_TYPES ? 3 : 0; i < COUNT_OF(order) && !sketch; i++)
        sketch = defining_sketch(sketches, order[i]);
    if (!sketch)
        return NULL;
    if (map_get_pointer(&x->source->concepts, sketch->name))
        diag_error(x->heard, sketch->name_token->loc, "concepts are not supported in device code");
    if (sketch->header_count && sketch->kind != SKETCH_FUNCTION)
        return cxx_new_entity(x, (HdEntity){.kind = ENTITY_TEMPLATE,
                                            .scope = scope,
                                            .name = sketch->name,
                                            .sketches = sketches});
    switch (sketch->kind) {
    case SKETCH_FUNCTION: return gather_functions(x, scope, sketches);
    case SKETCH_VARIABLE: return make_variable(x, scope, sketch);
    case SKETCH_ENUMERATOR: return find_enumerator(x, scope, sketch);
    case SKETCH_NAMESPACE:
        return cxx_new_entity(
            x, (HdEntity){.kind = ENTITY_NAMESPACE, .scope = cxx_namespace(x, scope, sketch)});
    case SKETCH_CLASS:
    case SKETCH_ENUM: return cxx_sketched_tag(x, scope, sketch);
    default: {
        if (sketch->name_end && sketch->name_end->kind == TOKEN_ELLIPSIS)
            return gather_functions(x, scope, sketches);
        HdEntity *entity = resolve_alias(x, scope, sketch);
        return entity->kind == ENTITY_FUNCTIONS ? gather_functions(x, scope, sketches) : entity;
    }
    }
}

static bool hides_types(HdSketchList sketches)
{
    VEC_FOR_EACH(sketch, &sketches)
        if ((*sketch)->kind >= SKETCH_ENUMERATOR)
            return true;
    return false;
}

HdEntity *cxx_lookup_own(HdCxx *x, HdNameScope *scope, HdName *name, HdSought sought)
{
    HdEntity *being_made = &x->being_made;
    HdSketchList sketches =
        scope->outline ? sketch_find(&scope->outline->named, name) : (HdSketchList){0};
    /* A second key, for the class that a function or variable hides. */
    const void *key = sought == FIND_TYPES && hides_types(sketches) ? (void *)&name->kind : name;
    HdEntity *entity = map_get_pointer(&scope->names, key);
    if (entity || !sketches.count)
        return entity == being_made ? NULL : entity;
    map_put_pointer(x->arena, &scope->names, key, being_made);
    entity = make_entity(x, scope, sketches, key == name ? FIND_ANY : FIND_TYPES);
    map_put_pointer(x->arena, &scope->names, key, entity);
    return entity;
}

/* ---- Searching ---- */

/* Before anything is made of it, since that may report errors. */
static bool is_declared_yet(const HdCxx *x, const HdNameScope *scope, const HdName *name)
{
    if (x->c.ignores_order || scope->kind == SCOPE_CLASS || scope->kind == SCOPE_TEMPLATE)
        return true;
    if (scope->kind == SCOPE_BLOCK) {
        const HdEntity *entity = map_get_pointer(&scope->names, name);
        return entity && entity->position <= x->p.token;
    }
    HdSketchList sketches = sketch_find(&scope->outline->named, name);
    return sketches.count && (sketches.items[0]->kind == SKETCH_FUNCTION ||
                              sketches.items[0]->name_token <= x->p.token);
}

static bool is_in_template(const HdCxx *x)
{
    for (const HdNameScope *scope = x->c.scope; scope; scope = scope->parent)
        if (scope->kind == SCOPE_TEMPLATE)
            return true;
    return false;
}

/* Those that have been declared, and any overload for an architecture. As under nvcc, a template
 * that would see none sees those that follow it. */
static HdEntity *declared_so_far(HdCxx *x, HdEntity *entity)
{
    if (!entity || entity->kind != ENTITY_FUNCTIONS || x->c.ignores_order)
        return entity;
    HdEntity *some =
        cxx_new_entity(x, (HdEntity){.kind = ENTITY_FUNCTIONS, .scope = entity->scope});
    VEC_FOR_EACH(function, &entity->functions)
        if ((*function)->sketch->name_token <= x->p.token || (*function)->arch.name ||
            (*function)->owner->kind == SCOPE_CLASS)
            VEC_PUSH(x->arena, &some->functions, *function);
    return some->functions.count ? some : is_in_template(x) ? entity : NULL;
}

static HdEntity *merge(HdCxx *x, HdEntity *a, HdEntity *b)
{
    if (!a || !b || a->kind != ENTITY_FUNCTIONS || b->kind != ENTITY_FUNCTIONS)
        return a ? a : b;
    HdEntity *both = cxx_new_entity(x, (HdEntity){.kind = ENTITY_FUNCTIONS, .scope = a->scope});
    cxx_add_functions(x, &both->functions, a->functions);
    cxx_add_functions(x, &both->functions, b->functions);
    return both;
}

static bool is_sought(const HdEntity *entity, HdSought sought)
{
    return entity &&
           (sought == FIND_ANY || entity->kind <= ENTITY_TYPE || entity->kind >= ENTITY_TEMPLATE);
}

static HdEntity *find_declared(HdCxx *x, HdNameScope *scope, HdName *name, HdSought sought)
{
    HdEntity *entity =
        is_declared_yet(x, scope, name) ? cxx_lookup_own(x, scope, name, sought) : NULL;
    if (!is_sought(entity, sought))
        return NULL;
    return scope->kind == SCOPE_BLOCK ? entity : declared_so_far(x, entity);
}

/* NULL if it names nothing that device code knows, or is being resolved. */
static HdNameScope *nominated_by(HdCxx *x, HdNameScope *scope, HdSketch *directive)
{
    if (directive->kind == SKETCH_NAMESPACE)
        return cxx_namespace(x, scope, directive);
    HdEntity *entity = map_get_pointer(&scope->by_sketch, directive);
    if (!entity) {
        entity = cxx_new_entity(x, (HdEntity){0});
        map_put_pointer(x->arena, &scope->by_sketch, directive, entity);
        HdDetour detour = cxx_enter(x, scope, directive->first, ERRORS_UNHEARD);
        const HdEntity *found = cxx_parse_name(x, FIND_TYPES).entity;
        if (cxx_leave(x, &detour, NULL) && found && found->kind == ENTITY_NAMESPACE)
            *entity = *found;
    }
    return entity->scope;
}

static void nominate(HdCxx *x, HdScopeList *list, HdNameScope *scope);

static void nominate_all(HdCxx *x, HdScopeList *list, HdNameScope *scope)
{
    VEC_FOR_EACH(other, &scope->nominated)
        nominate(x, list, *other);
    if (scope->kind == SCOPE_NAMESPACE)
        VEC_FOR_EACH(directive, &scope->outline->directives)
            if (x->c.ignores_order || (*directive)->first < x->p.token)
                nominate(x, list, nominated_by(x, scope, *directive));
}

static void nominate(HdCxx *x, HdScopeList *list, HdNameScope *scope)
{
    VEC_FOR_EACH(listed, list)
        scope = *listed == scope ? NULL : scope;
    if (scope && list->count == AST_MAX_NESTING) {
        cxx_give_up(x, x->p.token->loc, "the number of namespaces in use here", AST_MAX_NESTING);
    } else if (scope) {
        VEC_PUSH(x->arena, list, scope);
        nominate_all(x, list, scope);
    }
}

static bool encloses(const HdNameScope *outer, const HdNameScope *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

static HdEntity *find_member(HdCxx *x, HdClass *class, HdName *name, HdSought sought)
{
    cxx_open_class(x, class);
    HdEntity *entity = class->scope ? cxx_lookup_own(x, class->scope, name, sought) : NULL;
    if (is_sought(entity, sought))
        return entity;
    if (name == class->name)
        return cxx_type_entity(x, class->type);
    entity = NULL;
    VEC_FOR_EACH(base, &class->bases)
        entity = entity ? entity : find_member(x, *base, name, sought);
    return entity;
}

HdEntity *cxx_lookup_in(HdCxx *x, HdNameScope *scope, HdName *name, HdSought sought)
{
    if (scope->kind == SCOPE_CLASS)
        return find_member(x, scope->class, name, sought);
    HdEntity *own = find_declared(x, scope, name, sought), *entity = own;
    HdScopeList nominated = {0};
    nominate_all(x, &nominated, scope);
    VEC_FOR_EACH(other, &nominated)
        if (!own || (*other)->outline->is_inline)
            entity = merge(x, entity, find_declared(x, *other, name, sought));
    return entity;
}

/* A template's own code does not see into the bases that depend on its parameters. What they have
 * is still found if nothing around the class has that name. */
static bool is_out_of_sight(HdCxx *x, HdNameScope *scope, HdName *name, HdSought sought)
{
    HdClass *class = scope->class;
    if (name == class->name || cxx_lookup_own(x, scope, name, sought))
        return false;
    VEC_FOR_EACH(base, &class->fixed_bases)
        if (find_member(x, *base, name, sought))
            return false;
    HdNameScope *inner = x->c.scope;
    x->c.scope = scope->parent;
    bool is_around = cxx_lookup(x, name, sought) != NULL;
    x->c.scope = inner;
    return is_around;
}

HdEntity *cxx_lookup(HdCxx *x, HdName *name, HdSought sought)
{
    HdScopeList nominated = {0};
    for (HdNameScope *scope = x->c.scope; scope; scope = scope->parent) {
        HdEntity *entity = scope->kind == SCOPE_CLASS ? find_member(x, scope->class, name, sought)
                                                      : find_declared(x, scope, name, sought);
        if (entity && scope->kind == SCOPE_CLASS && is_out_of_sight(x, scope, name, sought))
            continue;
        /* A nominated namespace counts as part of the innermost one that is around both. */
        nominate_all(x, &nominated, scope);
        for (uint32_t i = 0; i < nominated.count && scope->kind == SCOPE_NAMESPACE; i++)
            if (encloses(scope, nominated.items[i]))
                entity = merge(x, entity, find_declared(x, nominated.items[i], name, sought));
        if (entity)
            return entity;
    }
    return NULL;
}

/* ---- By arguments ---- */

static void add_friends(HdCxx *x, HdFunctionSet *set, HdName *name, HdNameScope *scope)
{
    HdSketchList sketches = sketch_find(&scope->outline->friends, name);
    VEC_FOR_EACH(it, &sketches) {
        if (!(*it)->body)
            continue;
        HdFunction *function = map_get_pointer(&scope->by_sketch, *it);
        if (!function) {
            function = cxx_new_function(x, scope, *it);
            map_put_pointer(x->arena, &scope->by_sketch, *it, function);
        }
        cxx_add_functions(x, set, (HdFunctionSet){&function, 1, 1});
    }
}

static void add_of_namespace(HdCxx *x, HdFunctionSet *set, HdName *name, HdNameScope *scope)
{
    HdEntity *entity = cxx_lookup_own(x, scope, name, FIND_ANY);
    entity = is_in_template(x) ? entity : declared_so_far(x, entity);
    if (entity)
        cxx_add_functions(x, set, entity->functions);
    VEC_FOR_EACH(inner, &scope->outline->directives)
        if ((*inner)->kind == SKETCH_NAMESPACE)
            add_of_namespace(x, set, name, cxx_namespace(x, scope, *inner));
}

static void add_of_class(HdCxx *x, HdFunctionSet *set, HdName *name, HdClass *class)
{
    HdNameScope *home = class->home;
    while (home->kind != SCOPE_NAMESPACE || home->outline->is_inline)
        home = home->parent;
    add_of_namespace(x, set, name, home);
    if (class->type->kind == TYPE_ENUM)
        return;
    cxx_open_class(x, class);
    if (class->scope && class->scope->outline)
        add_friends(x, set, name, class->scope);
    VEC_FOR_EACH(base, &class->bases)
        add_of_class(x, set, name, *base);
}

static void add_associated(HdCxx *x, HdFunctionSet *set, HdName *name, const HdType *type,
                           uint32_t search)
{
    while (type->base)
        type = type->base;
    HdClass *class = type->tag ? type->tag->cxx : NULL;
    if (!class || class->last_search == search)
        return;
    class->last_search = search;
    add_of_class(x, set, name, class);
    HdEntityList arguments =
        class->instance ? cxx_flatten(x, class->instance->arguments) : (HdEntityList){0};
    VEC_FOR_EACH(argument, &arguments)
        if ((*argument)->kind == ENTITY_TYPE)
            add_associated(x, set, name, (*argument)->type, search);
}

void cxx_add_associated(HdCxx *x, HdFunctionSet *set, HdName *name, const HdType *type)
{
    add_associated(x, set, name, type, ++x->searches);
}
