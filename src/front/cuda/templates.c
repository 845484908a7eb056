/* Template headers and arguments, and the instances of class, alias and variable templates. */
#include "front/cuda/cxx.h"

/* ---- Headers ---- */

static bool names_type_parameter(const HdToken *token, const HdToken *end)
{
    if (token->kind != TOKEN_TYPENAME && token->kind != TOKEN_CLASS)
        return false;
    token += 1 + (token[1].kind == TOKEN_ELLIPSIS);
    return token + (token->kind == TOKEN_IDENTIFIER) == end;
}

/* The name in `int N`, `T *P`, `float F(float)` or `float (*F)(float)`; or NULL. */
static const HdToken *find_value_name(HdCxx *x, const HdToken *first, const HdToken *end)
{
    for (const HdToken *token = first; token < end; token = skip_term(x->source, token))
        if (token->kind == TOKEN_LPAREN && token[-1].kind != TOKEN_DECLTYPE &&
            token[token->reach - 1].kind == TOKEN_IDENTIFIER &&
            (token[1].kind == TOKEN_STAR || token[1].kind == TOKEN_AMP))
            return &token[token->reach - 1];
    const HdToken *last = end - 1;
    for (const HdToken *token = first + 1; token < last; token = skip_term(x->source, token))
        if (token->kind == TOKEN_IDENTIFIER && token[1].kind == TOKEN_LPAREN &&
            token_after(token + 1) == end)
            return token;
    bool is_type = last == first || last[-1].kind == TOKEN_SCOPE ||
                   (last - 1 == first && first->kind == TOKEN_CONST);
    return last->kind == TOKEN_IDENTIFIER && !is_type ? last : NULL;
}

static HdTemplateParameter read_parameter(HdCxx *x, const HdToken *first, const HdToken *end)
{
    HdTemplateParameter parameter = {.first = first};
    const HdToken *token = first;
    for (; token < end && token->kind != TOKEN_ASSIGN; token = skip_term(x->source, token))
        parameter.is_pack |= token->kind == TOKEN_ELLIPSIS;
    if (token < end) {
        parameter.default_argument = token + 1;
        end = token;
    }
    parameter.kind = first->kind == TOKEN_TEMPLATE      ? ENTITY_TEMPLATE
                     : names_type_parameter(first, end) ? ENTITY_TYPE
                                                        : ENTITY_VALUE;
    const HdToken *name = parameter.kind == ENTITY_VALUE ? find_value_name(x, first, end) : end - 1;
    parameter.key = name && name->kind == TOKEN_IDENTIFIER ? name->name : NULL;
    return parameter;
}

const HdHeader *cxx_header(HdCxx *x, const HdToken *open)
{
    HdHeader *header = map_get_pointer(&x->headers, open);
    if (header)
        return header;
    header = ARENA_NEW(x->arena, HdHeader);
    map_put_pointer(x->arena, &x->headers, open, header);
    const HdToken *close = skip_angles(x->source, open) - 1;
    for (const HdToken *token = open + 1; token < close; token++) {
        const HdToken *first = token;
        token = skip_expression(x->source, token, close);
        if (token > first)
            VEC_PUSH(x->arena, &header->parameters, read_parameter(x, first, token));
    }
    return header;
}

/* ---- Arguments ---- */

HdNameScope *cxx_bind(HdCxx *x, HdNameScope *parent, const HdHeader *header, HdEntityList arguments)
{
    HdNameScope *scope = cxx_new_scope(x, SCOPE_TEMPLATE, parent);
    for (uint32_t i = 0; i < arguments.count; i++)
        if (header->parameters.items[i].key)
            map_put_pointer(x->arena, &scope->names, header->parameters.items[i].key,
                            arguments.items[i]);
    return scope;
}

HdNameScope *cxx_bind_placeholders(HdCxx *x, HdNameScope *parent, const HdHeader *header)
{
    HdEntityList placeholders = {0};
    for (uint32_t i = 0; i < header->parameters.count; i++) {
        const HdTemplateParameter *parameter = &header->parameters.items[i];
        HdEntity *placeholder = cxx_new_entity(
            x, (HdEntity){parameter->kind == ENTITY_VALUE ? ENTITY_UNKNOWN : parameter->kind,
                          .is_placeholder = true, .is_expansion = parameter->is_pack,
                          .header = header, .index = i});
        placeholder->type = cxx_pattern_type(x, placeholder);
        HdEntity *pack =
            parameter->is_pack ? cxx_new_entity(x, (HdEntity){.kind = ENTITY_PACK}) : NULL;
        if (pack)
            VEC_PUSH(x->arena, &pack->items, placeholder);
        VEC_PUSH(x->arena, &placeholders, pack ? pack : placeholder);
    }
    return cxx_bind(x, parent, header, placeholders);
}

HdEntity **cxx_distribute(HdCxx *x, const HdHeader *header, HdEntityList written)
{
    HdEntity **slots = ARENA_ARRAY(x->arena, HdEntity *, header->parameters.count + 1);
    uint32_t slot = 0;
    VEC_FOR_EACH(argument, &written) {
        if (slot == header->parameters.count)
            return NULL;
        if (!header->parameters.items[slot].is_pack) {
            slots[slot++] = *argument;
            continue;
        }
        slots[slot] =
            slots[slot] ? slots[slot] : cxx_new_entity(x, (HdEntity){.kind = ENTITY_PACK});
        VEC_PUSH(x->arena, &slots[slot]->items, *argument);
    }
    return slots;
}

static const HdType *parse_parameter_type(HdCxx *x, const HdTemplateParameter *parameter)
{
    cxx_go_to(x, parameter->first);
    HdCxxSpecifiers specifiers = cxx_parse_specifiers(x, NULL);
    HdCxxDeclarator declarator = {.is_parameter = true};
    cxx_parse_declarator(x, &specifiers, &declarator);
    x->c.packs.count = 0;
    return cxx_decayed(x, declarator.type);
}

static HdEntity *convert_argument(HdCxx *x, const HdTemplateParameter *parameter,
                                  HdEntity *argument, HdLoc loc)
{
    static const char *const kinds[] = {
        [ENTITY_TYPE] = "a type", [ENTITY_VALUE] = "a value", [ENTITY_TEMPLATE] = "a template"};
    const HdClass *class = argument->kind == ENTITY_TYPE ? cxx_class(argument->type) : NULL;
    if (parameter->kind == ENTITY_TEMPLATE && class && class->instance)
        return class->instance->primary;
    if (cxx_entity_is_dependent(argument))
        return argument;
    if (argument->kind != parameter->kind)
        cxx_stop(x, loc, "a template argument here must be %s", kinds[parameter->kind]);
    if (argument->kind != ENTITY_VALUE || x->p.stuck_at)
        return argument;
    const HdType *type = parse_parameter_type(x, parameter);
    if (cxx_class(cxx_has_auto(type) ? argument->value->type : type))
        diag_error(x->heard, loc,
                   "template arguments of class type are not supported in device code");
    HdExpr *value = cxx_constant(x, argument->value, cxx_has_auto(type) ? NULL : type);
    return cxx_new_entity(
        x, check_failed(value) ? (HdEntity){0} : (HdEntity){.kind = ENTITY_VALUE, .value = value});
}

static HdEntity *complete_argument(HdCxx *x, const HdTemplateParameter *parameter, HdEntity *given,
                                   HdLoc loc)
{
    if (parameter->is_pack) {
        HdEntity *pack = cxx_new_entity(x, (HdEntity){.kind = ENTITY_PACK});
        for (uint32_t i = 0; given && i < given->items.count; i++)
            VEC_PUSH(x->arena, &pack->items,
                     convert_argument(x, parameter, given->items.items[i], loc));
        return pack;
    }
    if (!given && !parameter->default_argument) {
        cxx_stop(x, loc, "a template argument is missing here");
        return cxx_new_entity(x, (HdEntity){0});
    }
    if (!given) {
        cxx_go_to(x, parameter->default_argument);
        given = cxx_parse_template_argument(x);
    }
    return convert_argument(x, parameter, given, loc);
}

bool cxx_complete_arguments(HdCxx *x, HdNameScope *parent, const HdHeader *header,
                            HdEntity *const *slots, HdEntityList *arguments)
{
    HdLoc loc = x->p.token[x->p.token > x->p.tokens.items ? -1 : 0].loc;
    bool is_pattern = x->c.is_pattern;
    HdNameScope *scope = cxx_new_scope(x, SCOPE_TEMPLATE, parent);
    HdDetour detour = cxx_enter(x, scope, x->source->tokens.items, ERRORS_AS_BEFORE);
    x->c.is_pattern = is_pattern;
    x->c.sole_user = detour.c.sole_user;
    for (uint32_t i = 0; i < header->parameters.count; i++) {
        const HdTemplateParameter *parameter = &header->parameters.items[i];
        VEC_PUSH(x->arena, arguments, complete_argument(x, parameter, slots[i], loc));
        if (parameter->key)
            map_put_pointer(x->arena, &scope->names, parameter->key, VEC_LAST(arguments));
    }
    return cxx_leave(x, &detour, NULL);
}

static bool any_is_dependent(HdEntityList arguments)
{
    return cxx_entity_is_dependent(&(HdEntity){.kind = ENTITY_PACK, .items = arguments});
}

/* ---- Specialisations ---- */

typedef struct {
    HdSketch *sketch;
    const HdHeader *header;
    HdEntityList patterns, bound;
} HdSpecialization;

/* The declaration that has the default arguments. */
static const HdSketch *primary_sketch(HdCxx *x, const HdEntity *primary)
{
    const HdSketch *best = NULL;
    uint32_t most = 0;
    VEC_FOR_EACH(it, &primary->sketches) {
        if ((*it)->arguments || !(*it)->header_count)
            continue;
        uint32_t defaults = 0;
        VEC_FOR_EACH(parameter, &cxx_header(x, (*it)->headers[0])->parameters)
            defaults += parameter->default_argument != NULL;
        best = !best || defaults > most ? *it : best;
        most = defaults > most ? defaults : most;
    }
    return best;
}

/* False after an error. */
static bool canonical_arguments(HdCxx *x, const HdEntity *primary, HdEntityList written, HdLoc loc,
                                HdEntityList *arguments)
{
    const HdSketch *sketch = primary_sketch(x, primary);
    const HdHeader *header = sketch ? cxx_header(x, sketch->headers[0]) : NULL;
    HdEntity **slots = header ? cxx_distribute(x, header, written) : NULL;
    if (!slots)
        cxx_error(x, loc,
                  header ? "'%s' is given too many template arguments"
                         : "'%s' is not available in device code",
                  primary->name->text);
    return slots && cxx_complete_arguments(x, primary->scope, header, slots, arguments);
}

static HdEntityList parse_specialized(HdCxx *x, HdNameScope *scope, const HdSketch *sketch,
                                      bool is_pattern, bool *is_valid)
{
    HdDetour detour = cxx_enter(x, scope, sketch->arguments, ERRORS_UNHEARD);
    x->c.is_pattern = is_pattern;
    HdEntityList written = cxx_parse_template_arguments(x);
    bool is_stuck = x->p.stuck_at;
    *is_valid = cxx_leave(x, &detour, NULL) || (is_pattern && !is_stuck);
    return written;
}

/* Its parameters are deduced, and its arguments must then come out the same. */
static bool try_specialization(HdCxx *x, const HdEntity *instance, HdSpecialization *s)
{
    const HdEntity *primary = instance->primary;
    bool is_valid;
    s->header = cxx_header(x, s->sketch->headers[s->sketch->header_count - 1]);
    s->patterns = parse_specialized(x, cxx_bind_placeholders(x, primary->scope, s->header),
                                    s->sketch, true, &is_valid);
    HdEntity **slots = cxx_distribute(x, s->header, (HdEntityList){0});
    if (!is_valid || !cxx_deduce_arguments(x, s->header, slots, s->patterns,
                                           cxx_flatten(x, instance->arguments)))
        return false;

    HdDetour detour = cxx_enter(x, primary->scope, s->sketch->first, ERRORS_UNHEARD);
    HdEntityList arguments = {0};
    is_valid = cxx_complete_arguments(x, primary->scope, s->header, slots, &s->bound);
    HdEntityList written =
        is_valid ? parse_specialized(x, cxx_bind(x, primary->scope, s->header, s->bound), s->sketch,
                                     false, &is_valid)
                 : arguments;
    is_valid =
        is_valid && canonical_arguments(x, primary, written, s->sketch->first->loc, &arguments);
    cxx_leave(x, &detour, NULL);
    return is_valid && cxx_same_arguments(arguments, instance->arguments);
}

static bool is_as_special(HdCxx *x, const HdSpecialization *a, const HdSpecialization *b)
{
    return !a->header->parameters.count ||
           (b->header->parameters.count &&
            cxx_deduce_arguments(x, b->header, cxx_distribute(x, b->header, (HdEntityList){0}),
                                 b->patterns, a->patterns));
}

/* Also those that name it with qualifiers, as in `template <> struct std::is_pod<T>`. */
static HdSketchList all_sketches(HdCxx *x, const HdEntity *primary)
{
    HdSketchList all = primary->sketches;
    all.capacity = all.count;
    for (HdNameScope *scope = primary->scope; scope; scope = scope->parent) {
        HdSketchList others = scope->kind == SCOPE_NAMESPACE
                                  ? sketch_find(&scope->outline->qualified, primary->name)
                                  : (HdSketchList){0};
        VEC_FOR_EACH(it, &others) {
            HdDetour detour = cxx_enter(x, scope, (*it)->first, ERRORS_UNHEARD);
            bool is_same =
                (*it)->header_count == 1 && cxx_parse_qualifiers(x, *it) == primary->scope;
            if (cxx_leave(x, &detour, NULL) && is_same)
                VEC_PUSH(x->arena, &all, *it);
        }
    }
    return all;
}

HdSketch *cxx_choose_specialization(HdCxx *x, const HdEntity *instance, HdNameScope **scope,
                                    HdEntityList *bound)
{
    const HdEntity *primary = instance->primary;
    HdSpecialization best = {0}, general = {.bound = instance->arguments};
    HdSketchList sketches = all_sketches(x, primary);
    VEC_FOR_EACH(it, &sketches) {
        HdSpecialization s = {.sketch = *it};
        bool defines = s.sketch->kind != SKETCH_CLASS || s.sketch->members;
        if (!s.sketch->header_count)
            continue;
        cxx_refuse_constraints(x, s.sketch);
        if (!s.sketch->arguments && (defines || !general.sketch))
            general.sketch = s.sketch;
        else if (s.sketch->arguments && try_specialization(x, instance, &s) &&
                 (!best.sketch || (is_as_special(x, &s, &best) && defines)))
            best = s;
    }
    if (!best.sketch && general.sketch) {
        best = general;
        best.header = cxx_header(x, best.sketch->headers[0]);
    }
    if (!best.sketch || best.header->parameters.count != best.bound.count)
        return NULL;
    *scope = cxx_bind(x, primary->scope, best.header, best.bound);
    *bound = best.bound;
    return best.sketch;
}

/* ---- Instances ---- */

/* An error in it is one of whatever names it, and so may only rule out an overload. */
static HdEntity *expand_alias(HdCxx *x, const HdEntity *primary, HdEntityList arguments)
{
    const HdSketch *sketch = primary->sketches.items[0];
    bool is_pattern = x->c.is_pattern;
    HdNameScope *scope = cxx_bind(x, primary->scope, cxx_header(x, sketch->headers[0]), arguments);
    HdDetour detour = cxx_enter(x, scope, sketch->first, ERRORS_AS_BEFORE);
    x->c.is_pattern = is_pattern;
    const HdType *type = cxx_parse_type(x);
    return cxx_leave(x, &detour, primary->name->text) ? cxx_type_entity(x, type)
                                                      : cxx_new_entity(x, (HdEntity){0});
}

static HdEntity *new_instance(HdCxx *x, HdEntity *primary, HdEntityList arguments,
                              HdInstances *alike)
{
    const HdSketch *sketch = primary_sketch(x, primary);
    HdEntity *instance = cxx_new_entity(x, (HdEntity){.primary = primary, .arguments = arguments});
    VEC_PUSH(x->arena, alike, instance);
    if (sketch->kind == SKETCH_VARIABLE) {
        HdNameScope *scope;
        sketch = cxx_choose_specialization(x, instance, &scope, &(HdEntityList){0});
        if (sketch)
            cxx_define_static(x, scope, sketch, instance);
        return instance;
    }
    HdClass *class = cxx_new_class(x, primary->scope, primary->name,
                                   sketch->first->kind == TOKEN_UNION ? TYPE_UNION : TYPE_STRUCT,
                                   sketch->name_token->loc);
    HdType *type = (HdType *)class->type;
    type->typedef_name = type->tag->name =
        cxx_spell_name(x, primary->scope, primary->name, &arguments);
    class->instance = instance;
    instance->kind = ENTITY_TYPE;
    instance->type = type;
    return instance;
}

static bool expands_into_single(HdCxx *x, const HdEntity *primary, HdEntityList written)
{
    const HdHeader *header = cxx_header(x, primary->sketches.items[0]->headers[0]);
    for (uint32_t i = 0; i < written.count && i < header->parameters.count; i++)
        if (written.items[i]->is_expansion && !header->parameters.items[i].is_pack)
            return true;
    return false;
}

HdEntity *cxx_instantiate(HdCxx *x, HdEntity *primary, HdEntityList written, HdLoc loc)
{
    HdSketchKind kind = primary->is_placeholder ? SKETCH_CLASS : primary->sketches.items[0]->kind;
    if (kind == SKETCH_ALIAS && expands_into_single(x, primary, written))
        return cxx_type_entity(x, cxx_pattern_type(x, cxx_new_entity(x, (HdEntity){0})));
    if (kind != SKETCH_ALIAS && (primary->is_placeholder || any_is_dependent(written))) {
        HdEntity *pattern = cxx_new_entity(x, (HdEntity){.primary = primary, .arguments = written});
        return kind == SKETCH_CLASS ? cxx_type_entity(x, cxx_pattern_type(x, pattern)) : pattern;
    }
    HdEntityList arguments = {0};
    if (x->p.stuck_at || !canonical_arguments(x, primary, written, loc, &arguments))
        return cxx_new_entity(x, (HdEntity){0});
    if (kind == SKETCH_ALIAS)
        return expand_alias(x, primary, arguments);
    if (any_is_dependent(arguments))
        return cxx_new_entity(x, (HdEntity){0});

    /* A using-declaration makes a copy of the template's entity. */
    primary = cxx_lookup_own(x, primary->scope, primary->name, FIND_ANY);
    HdInstances *alike = cxx_instances_like(x, primary, arguments);
    VEC_FOR_EACH(instance, alike)
        if (cxx_same_arguments(((HdEntity *)*instance)->arguments, arguments))
            return *instance;
    return new_instance(x, primary, arguments, alike);
}
