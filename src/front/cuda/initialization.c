/* Constructing classes, and initialising variables, temporaries and other whole objects. */
#include "front/cuda/building.h"

/* ---- Classes ---- */

void building_initialize_by_default(HdBuilding *b, HdPlace place, const HdField *field,
                                    HdInitStyle style)
{
    HdCxx *x = b->x;
    HdClass *class = cxx_class(place.type);
    const HdToken *own = field->name ? map_get_pointer(&class->initializers, field->name) : NULL;
    if (!own) {
        building_initialize(b, place_of_field(place, field), style, (HdExprList){0});
        return;
    }
    HdExpr *self = cxx_address(x, building_object_at(b, place));
    HdContext outer = x->c;
    HdDecl *function = x->p.function;
    HdDetour detour = cxx_enter(x, class->scope, own, ERRORS_HEARD);
    x->c.self = self;
    x->c.function = outer.function;
    x->c.is_unevaluated = outer.is_unevaluated;
    x->p.function = function;
    HdInitializer initializer = cxx_parse_initializer(x);
    building_initialize(b, place_of_field(place, field), initializer.style, initializer.args);
    cxx_leave(x, &detour, class->type->tag->name);
}

static void construct_members(HdBuilding *b, HdPlace place, const HdClass *except)
{
    const HdClass *class = cxx_class(place.type);
    VEC_FOR_EACH(field, &place.type->tag->fields) {
        bool has_own = field->name && map_get_pointer(&class->initializers, field->name);
        bool is_excepted =
            except && field->name && !*field->name && cxx_class(field->type) == except;
        if (!is_excepted && (has_own || place.type->kind != TYPE_UNION))
            building_initialize_by_default(b, place, field, INIT_DEFAULT);
    }
}

static void copy_members(HdBuilding *b, HdPlace place, HdExpr *source)
{
    HdCxx *x = b->x;
    HdClass *class = cxx_class(place.type);
    source = cxx_class(source->type) == class ? source : cxx_as_base(x, source, class);
    if (!class->copies_itself) {
        cxx_check_byte_copy(x, source, class->copy_limits);
        if (class->is_empty)
            building_add_effect(b, source);
        else
            building_add_value(b, place, cxx_value(x, source));
        return;
    }
    source = building_evaluate_once(b, source);
    VEC_FOR_EACH(field, &place.type->tag->fields) {
        HdExpr *part = place_in(x, source, place_of_field((HdPlace){0}, field));
        if (cxx_is_reference(field->type))
            building_add_value(b, place_of_field(place, field), cxx_value(x, part));
        else if (!field_is_padding(field))
            building_initialize(b, place_of_field(place, field), INIT_DIRECT,
                                cxx_list_of(x, part, NULL));
    }
}

static bool take_over(HdBuilding *b, HdPlace place, const HdExpr *temporary)
{
    HdCxx *x = b->x;
    HdExpr *node = temporary->kind == EXPR_COMPOUND_LITERAL && temporary->is_rvalue &&
                           cxx_same_unqualified(temporary->type, place.type)
                       ? map_get_pointer(&x->temporaries, temporary->decl)
                       : NULL;
    if (!node)
        return false;
    *node = *building_object_at(b, place);
    b->init->leaves_rest &= temporary->decl->init->leaves_rest;
    VEC_FOR_EACH(item, &temporary->decl->init->items) {
        VEC_PUSH(x->arena, &b->init->items, *item);
        VEC_LAST(&b->init->items).offset += place.offset;
    }
    return true;
}

static void call_constructor(HdBuilding *b, HdPlace place, HdChoice choice, HdExprList args)
{
    HdCxx *x = b->x;
    HdClass *class = cxx_class(place.type), *owner = choice.function->class;
    bool is_defaulted =
        (cxx_use_function(x, choice.function, b->loc)->sketch->flags & SAYS_DEFAULT) != 0;
    if (is_defaulted && args.count)
        copy_members(b, place,
                     cxx_follow(x, cxx_convert(x, args.items[0],
                                               choice.function->type->params.items[0], false)));
    else if (!is_defaulted)
        building_add_effect(b,
                            cxx_call_chosen(x, choice, building_object_at(b, place), args, b->loc));
    if (is_defaulted ? !args.count : owner != class)
        construct_members(b, place, is_defaulted ? NULL : owner);
}

static void construct(HdBuilding *b, HdPlace place, HdInitStyle style, HdExprList args)
{
    HdCxx *x = b->x;
    HdClass *class = cxx_class(place.type);
    HdExpr *only = args.count == 1 ? args.items[0] : NULL;
    bool is_copy =
        only && cxx_class(only->type) && cxx_find_base(x, cxx_class(only->type), class, NULL) >= 0;
    if (is_copy && take_over(b, place, only))
        return;
    if (is_copy && !class->has_own_copy &&
        !(class->copy_limits.is_deleted && cxx_is_lvalue(only))) {
        copy_members(b, place, only);
        return;
    }
    HdCall call = {cxx_own_functions(x, class, x->source->constructor), .args = args};
    call.is_implicit = call.forbids_user_conversions = style == INIT_COPY;
    HdChoice choice = class->has_constructor || is_copy ? cxx_choose(x, &call) : (HdChoice){0};
    if (!args.count && style != INIT_DEFAULT &&
        (!choice.function || choice.function->sketch->flags & SAYS_DEFAULT))
        b->init->leaves_rest = false;
    HdFunction *conversion = only && !choice.function
                                 ? cxx_find_conversion(x, only, place.type, style == INIT_DIRECT)
                                 : NULL;
    if (choice.function)
        call_constructor(b, place, choice, args);
    else if (!args.count && !class->has_constructor)
        construct_members(b, place, NULL);
    else if (conversion)
        construct(b, place, INIT_DIRECT,
                  cxx_list_of(x,
                              cxx_call_chosen(x, (HdChoice){.function = conversion}, only,
                                              (HdExprList){0}, b->loc),
                              NULL));
    else if (only && style == INIT_COPY && !choice.rival)
        cxx_error(x, b->loc, "'%s' cannot be converted to '%s'", cxx_spell(x, only->type),
                  cxx_spell(x, place.type));
    else
        cxx_report_choice(x, &call, choice,
                          arena_printf(x->arena, "the constructor of '%s'", class->type->tag->name),
                          b->loc);
}

/* ---- Any object ---- */

/* A std::initializer_list points to an array, which is a temporary. */
static void initialize_list(HdBuilding *b, HdPlace place, HdExpr *list)
{
    HdCxx *x = b->x;
    const HdField *first = place.type->tag->fields.items, *size = first + 1;
    const HdType *type = type_array_of(x->arena, first->type->base, list->args.count);
    HdExpr *array =
        cxx_temporary(x, type, (HdInitializer){INIT_COPY, cxx_list_of(x, list, NULL), b->loc});
    building_add_value(b, place_of_field(place, first), cxx_value(x, array));
    building_add_value(b, place_of_field(place, size),
                       cxx_integer(x, size->type, list->args.count, b->loc));
}

/* In `T({a, b})` the list is a constructor's argument; failing that, it is a T which is copied. */
static HdChoice choose_for_list(HdCxx *x, HdClass *class, HdExpr *list)
{
    if (!list->is_implicit)
        return cxx_choose_list_constructor(x, class, list);
    list->is_implicit = false;
    HdCall call = {cxx_own_functions(x, class, x->source->constructor),
                   .args = cxx_list_of(x, list, NULL)};
    return class->has_constructor ? cxx_choose(x, &call) : (HdChoice){0};
}

static void initialize_class(HdBuilding *b, HdPlace place, HdInitStyle style, HdExprList args)
{
    HdClass *class = cxx_class(place.type);
    if (args.count != 1 || args.items[0]->kind != EXPR_BRACES) {
        construct(b, place, style, args);
        return;
    }
    HdExprList items = args.items[0]->args;
    HdClass *from = items.count == 1 ? cxx_class(items.items[0]->type) : NULL;
    bool is_copy = from && cxx_find_base(b->x, from, class, NULL) >= 0;
    HdChoice choice = is_copy ? (HdChoice){0} : choose_for_list(b->x, class, args.items[0]);
    if (choice.function)
        call_constructor(b, place, choice, args);
    else if (items.count && !is_copy && cxx_list_element(place.type))
        initialize_list(b, place, args.items[0]);
    else if (!class->is_aggregate || !items.count || is_copy)
        construct(b, place, INIT_DIRECT, items);
    else
        building_fill(b, place, items);
}

void building_initialize(HdBuilding *b, HdPlace place, HdInitStyle style, HdExprList args)
{
    HdCxx *x = b->x;
    if (!cxx_has_room(x, b->loc))
        return;
    VEC_FOR_EACH(arg, &args)
        if (check_failed(*arg))
            return;
    HdExpr *only = args.count == 1 ? args.items[0] : NULL;
    bool is_empty = !args.count || (only && only->kind == EXPR_BRACES && !only->args.count);
    if (place.type->kind == TYPE_ARRAY)
        building_initialize_array(b, place, style, args);
    else if (cxx_class(place.type))
        initialize_class(b, place, style, args);
    else if (place.type->kind == TYPE_ERROR ||
             (style == INIT_DEFAULT && !cxx_is_reference(place.type)))
        return;
    else if (is_empty && !cxx_is_reference(place.type))
        b->init->leaves_rest = false;
    else if (only &&
             (only->kind != EXPR_BRACES || only->args.count == 1 || cxx_is_reference(place.type)))
        building_add_value(b, place, cxx_convert(x, only, place.type, style == INIT_DIRECT));
    else
        cxx_error(x, b->loc, "'%s' needs one initialiser", cxx_spell(x, place.type));
}

/* ---- Whole objects ---- */

HdInitializer cxx_parse_initializer(HdCxx *x)
{
    HdInitializer initializer = {INIT_DIRECT, .loc = x->p.token->loc};
    if (cxx_at(x, TOKEN_LPAREN)) {
        initializer.args = cxx_parse_list(x);
        if (initializer.args.count == 1 && initializer.args.items[0]->kind == EXPR_BRACES)
            initializer.args.items[0]->is_implicit = true;
    } else if (cxx_at(x, TOKEN_LBRACE) || cxx_at(x, TOKEN_ASSIGN)) {
        initializer.style = cxx_accept(x, TOKEN_ASSIGN) ? INIT_COPY : INIT_DIRECT;
        initializer.args = cxx_list_of(x, cxx_parse_assignment(x), NULL);
    } else {
        initializer.style = INIT_DEFAULT;
    }
    return initializer;
}

/* Returns the node through which it is built. */
static HdExpr *build_variable(HdCxx *x, HdDecl *variable, HdInitializer initializer)
{
    const HdType *type = variable->type;
    HdExpr *object = check_decl_reference(&x->p, &(HdToken){.loc = variable->loc}, variable);
    HdBuilding b = building_start(x, object, initializer.loc);
    bool is_unsized = type->kind == TYPE_ARRAY && type->length < 0 && initializer.args.count;
    variable->init = b.init;
    if (!cxx_require_complete(x, is_unsized ? type->base : type, variable->loc)) {
        variable->type = type_basic(TYPE_ERROR);
    } else if (is_unsized) {
        uint64_t length = building_initialize_array(&b, (HdPlace){.type = type}, initializer.style,
                                                    initializer.args);
        object->type = variable->type = type_array_of(x->arena, type->base, (int64_t)length);
    } else {
        building_initialize(&b, (HdPlace){.type = type}, initializer.style, initializer.args);
    }
    x->mortal_count += cxx_needs_destruction(type);
    return object;
}

void cxx_initialize_variable(HdCxx *x, HdDecl *variable, HdInitializer initializer)
{
    build_variable(x, variable, initializer);
    HdInit *init = variable->init;
    if (!init->items.count && init->leaves_rest)
        variable->init = NULL;
    else if (!init->items.count && type_is_scalar(variable->type))
        building_add_value(&(HdBuilding){.x = x, .init = init}, (HdPlace){.type = variable->type},
                           cxx_reinterpret(x,
                                           cxx_integer(x, type_basic(TYPE_INT), 0, variable->loc),
                                           type_unqualified(x->arena, variable->type)));
}

static HdExpr *as_literal(HdCxx *x, HdDecl *variable, HdExpr *node)
{
    HdExpr *literal =
        check_node(&x->p, EXPR_COMPOUND_LITERAL, variable->type, variable->loc, NULL, NULL);
    literal->decl = variable;
    literal->is_lvalue = literal->is_rvalue = true;
    VEC_FOR_EACH(item, &variable->init->items) {
        check_height(&x->p, literal, item->value->height);
        literal->type = check_failed(item->value) ? item->value->type : literal->type;
    }
    map_put_pointer(x->arena, &x->temporaries, variable, node);
    return literal;
}

HdExpr *cxx_temporary(HdCxx *x, const HdType *type, HdInitializer initializer)
{
    HdDecl *variable = scope_new_decl(&x->p, DECL_VARIABLE, NULL, type, initializer.loc);
    uint32_t errors = x->p.diags->errors;
    HdExpr *literal = as_literal(x, variable, build_variable(x, variable, initializer));
    VEC_FOR_EACH(arg, &initializer.args)
        errors -= check_failed(*arg);
    return x->p.diags->errors == errors ? literal : check_error(&x->p, initializer.loc);
}

HdExpr *cxx_built_by_call(HdCxx *x, const HdType *type, HdExpr *call)
{
    HdDecl *variable = scope_new_decl(&x->p, DECL_VARIABLE, NULL, type, call->loc);
    HdBuilding b = building_start(
        x, check_decl_reference(&x->p, &(HdToken){.loc = call->loc}, variable), call->loc);
    call->args.items[0] = cxx_address(x, b.object);
    building_add_effect(&b, call);
    variable->init = b.init;
    x->mortal_count += cxx_needs_destruction(type);
    return as_literal(x, variable, b.object);
}

/* ---- Objects that are not variables ---- */

HdExpr *cxx_initialize_object(HdCxx *x, HdExpr *object, const HdField *field,
                              HdInitializer initializer)
{
    HdBuilding b = building_start(x, object, initializer.loc);
    HdPlace whole = {.type = type_unqualified(x->arena, object->type)};
    HdPlace place = field ? place_of_field(whole, field) : whole;
    if (field && initializer.style == INIT_DEFAULT)
        building_initialize_by_default(&b, whole, field, INIT_DEFAULT);
    else
        building_initialize(&b, place, initializer.style, initializer.args);
    return building_as_assignments(&b, place);
}
