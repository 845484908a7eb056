/* What a name means in an expression, members, and calls. */
#include "front/cuda/cxx.h"

#include <string.h>

/* ---- Names ---- */

static HdExpr *overloads(HdCxx *x, const HdUsedName *name, HdExpr *object)
{
    HdExpr *expr =
        check_node(&x->p, EXPR_OVERLOADS, type_basic(TYPE_VOID), name->token->loc, object, NULL);
    expr->overloads = arena_copy(x->arena, name, sizeof *name);
    VEC_FOR_EACH(argument, &name->arguments)
        if (name->has_arguments && cxx_entity_is_dependent(*argument))
            return check_error(&x->p, expr->loc);
    return expr;
}

/* A lambda has no access to the variable, so it makes a copy. */
static HdExpr *uncaptured_constant(HdCxx *x, const HdDecl *variable)
{
    HdExpr *copy = cxx_object(x, variable->init->items.items[0].value);
    copy->type = variable->type;
    copy->is_rvalue = false;
    return copy;
}

static HdExpr *use_variable(HdCxx *x, HdDecl *variable, HdLoc loc)
{
    HdExpr *expr = cxx_variable(x, variable, loc);
    if (x->c.is_unevaluated || x->c.is_pattern)
        return expr;
    if (variable->on_device == ON_DEVICE_NEVER)
        return cxx_fail(x, loc, "'%s' is a variable of the host, which device code cannot use",
                        variable->name);
    if (variable->storage != STORAGE_AUTOMATIC || variable->function == x->p.function)
        return expr;
    const HdInit *init = variable->init;
    if (type_is_scalar(variable->type) && init && init->items.count &&
        init->items.items[0].constant)
        return uncaptured_constant(x, variable);
    return cxx_fail(x, loc, "'%s' belongs to the function around this one, and is not captured",
                    variable->name);
}

static HdExpr *use_entity(HdCxx *x, const HdUsedName *name, HdExpr *object)
{
    const HdEntity *entity = name->entity;
    HdLoc loc = name->token->loc;
    switch (entity->kind) {
    case ENTITY_UNKNOWN: return check_error(&x->p, loc);
    case ENTITY_FUNCTIONS: return overloads(x, name, object);
    case ENTITY_VARIABLE: return use_variable(x, entity->variable, loc);
    case ENTITY_VALUE: {
        HdExpr *copy = arena_copy(x->arena, entity->value, sizeof(HdExpr));
        copy->loc = loc;
        if (cxx_is_reference(copy->type))
            return cxx_follow(x, copy);
        /* A template's argument is no literal, so 0 is not a null pointer. */
        return copy->kind == EXPR_INTEGER ? cxx_reinterpret(x, copy, copy->type) : copy;
    }
    case ENTITY_FIELD:
        object = object ? object : cxx_implicit_object(x, entity->scope->class);
        if (!object && x->c.is_unevaluated)
            object = cxx_specimen(
                x, cxx_reference_to(x, entity->scope->class->type, VARIANT_REFERENCE), loc);
        return object ? cxx_field(x, object, entity, loc)
                      : cxx_fail(x, loc, "the member '%s' is used without an object",
                                 name->name->text);
    default:
        cxx_stop(x, loc, "'%s' is not a value", name->name->text);
        return check_error(&x->p, loc);
    }
}

HdExpr *cxx_named_expression(HdCxx *x, const HdUsedName *name)
{
    if (name->entity)
        return use_entity(x, name, NULL);
    if (cxx_at(x, TOKEN_LPAREN))
        return overloads(x, name, NULL); /* its arguments may find it */
    cxx_report_undeclared(x, name);
    return check_error(&x->p, name->token->loc);
}

HdExpr *cxx_member(HdCxx *x, HdExpr *object, const HdUsedName *name)
{
    if (check_failed(object))
        return object;
    HdExpr *member = use_entity(x, name, object);
    bool is_static = name->entity->kind == ENTITY_VARIABLE || name->entity->kind == ENTITY_VALUE;
    return is_static && ast_has_side_effects(object) ? cxx_sequence(x, object, member) : member;
}

HdExpr *cxx_function_value(HdCxx *x, HdExpr *expr, const HdType *type)
{
    const HdUsedName *name = expr->overloads;
    HdFunction *function = name->entity ? cxx_choose_by_type(x, name, type) : NULL;
    if (!function)
        return cxx_fail(x, expr->loc, "'%s' names no single function that device code can call",
                        name->name->text);
    if (function->class)
        return cxx_refuse(x, expr->loc, "pointers to members are");
    if (function->sketch->flags & SAYS_GLOBAL && !x->c.names_kernels)
        return cxx_refuse(x, expr->loc, "using a kernel (dynamic parallelism) is");
    function = cxx_use_function(x, function, expr->loc);
    HdExpr *value = check_decl_reference(&x->p, name->token, function->decl);
    value->type = function->type;
    return value;
}

/* ---- Calls ---- */

static HdExpr *pass(HdCxx *x, HdExpr *argument, const HdType *type)
{
    if (type->typedef_name && strcmp(type->typedef_name, "__heddle_constant") == 0)
        return cxx_constant(x, argument, type);
    if (!cxx_is_passed_by_address(x, type))
        return cxx_convert(x, argument, type, false);
    return cxx_address(
        x, cxx_temporary(
               x, type, (HdInitializer){INIT_COPY, cxx_list_of(x, argument, NULL), argument->loc}));
}

/* `self` is the address of the object, or NULL. */
static HdExpr *build_call(HdCxx *x, HdExpr *pointer, const HdType *type, HdExpr *self,
                          HdExprList args)
{
    const HdType *result = type->base;
    bool builds_result = cxx_is_passed_by_address(x, result);
    if (!cxx_is_reference(result) && result->kind != TYPE_VOID && !x->c.is_unevaluated)
        cxx_require_complete(x, result, pointer->loc);
    if (!cxx_class(result) && !cxx_is_reference(result))
        result = type_unqualified(x->arena, result);
    HdExpr *call = check_node(&x->p, EXPR_CALL, builds_result ? type_basic(TYPE_VOID) : result,
                              pointer->loc, pointer, NULL);
    if (builds_result)
        VEC_PUSH(x->arena, &call->args, pointer);
    if (self)
        VEC_PUSH(x->arena, &call->args, self);
    for (uint32_t i = 0; i < args.count; i++)
        VEC_PUSH(x->arena, &call->args,
                 i < type->params.count ? pass(x, args.items[i], type->params.items[i])
                                        : check_argument(&x->p, cxx_value(x, args.items[i]), NULL));
    VEC_FOR_EACH(argument, &call->args) {
        if (check_failed(*argument))
            return *argument;
        check_height(&x->p, call, (*argument)->height);
    }
    return builds_result              ? cxx_built_by_call(x, result, call)
           : cxx_is_reference(result) ? cxx_follow(x, call)
                                      : call;
}

static HdExpr *parse_default_argument(HdCxx *x, const HdFunction *function, uint32_t index)
{
    bool is_unevaluated = x->c.is_unevaluated;
    HdDetour detour =
        cxx_enter(x, function->prototype.scope->parent,
                  function->prototype.parameters.items[index].default_argument, ERRORS_AS_BEFORE);
    x->c.is_unevaluated = is_unevaluated;
    HdExpr *value = cxx_parse_assignment(x);
    cxx_leave(x, &detour, function->sketch->name->text);
    return value;
}

HdExpr *cxx_unsupported(HdCxx *x, const char *message, const HdType *type, HdLoc loc)
{
    HdExpr *text = check_value(&x->p, literal_string(&x->p, &(HdToken){.loc = loc}, message));
    HdExpr *stop =
        cxx_call_builtin(x, "__builtin_heddle_unsupported", type_basic(TYPE_VOID), text, loc);
    if (type->kind == TYPE_VOID)
        return stop;
    const HdType *pointer = cxx_is_reference(type) ? type : type_pointer_to(x->arena, type);
    HdExpr *nothing =
        cxx_follow(x, cxx_reinterpret(x, cxx_integer(x, type_basic(TYPE_LONG), 0, loc), pointer));
    return cxx_sequence(x, stop, cxx_is_reference(type) ? nothing : cxx_value(x, nothing));
}

/* A constexpr function is still called, so that constants have some value and the rest of the
 * file can be compiled. */
static HdExpr *call_lacking_overload(HdCxx *x, HdFunction *function, HdExpr *object,
                                     HdExprList args, HdLoc loc)
{
    const char *message = arena_printf(x->arena, "'%s' has no overload for this architecture",
                                       cxx_spell_function(x, function));
    const HdType *result = function->type->base;
    if (function->sketch->flags & SAYS_CONSTEXPR || cxx_has_auto(result)) {
        HdExpr *stand_in = cxx_call_chosen(x, (HdChoice){.function = function}, object, args, loc);
        if (function->sketch->flags & SAYS_CONSTEXPR)
            return cxx_sequence(x, cxx_unsupported(x, message, type_basic(TYPE_VOID), loc),
                                stand_in);
        result = function->definition ? function->definition->type->base : stand_in->type;
    }
    return cxx_unsupported(x, message, result, loc);
}

HdExpr *cxx_call_chosen(HdCxx *x, HdChoice choice, HdExpr *object, HdExprList args, HdLoc loc)
{
    HdFunction *function = choice.function;
    uint32_t flags = function->sketch->flags;
    if (choice.lacks_arch)
        return call_lacking_overload(x, function, object, args, loc);
    if (flags & SAYS_DELETE)
        return cxx_fail(x, loc, "'%s' is deleted", cxx_spell_function(x, function));
    if (flags & SAYS_GLOBAL)
        return cxx_refuse(x, loc, "calling a kernel (dynamic parallelism) is");
    if (function->class && !object && !(object = cxx_implicit_object(x, function->class)))
        return cxx_fail(x, loc, "'%s' is called without an object",
                        cxx_spell_function(x, function));
    if (flags & SAYS_DEFAULT && function->sketch->name == cxx_name(x, "operator="))
        return cxx_assign_members(
            x, cxx_object(x, object),
            cxx_follow(x, cxx_convert(x, args.items[0], function->type->params.items[0], false)));

    if (flags & SAYS_DEFAULT && function->sketch->name != x->source->constructor &&
        function->sketch->name != x->source->destructor)
        return cxx_refuse(x, loc, "defaulted comparisons are");
    args.capacity = args.count;
    for (uint32_t i = args.count; i < function->prototype.parameters.count; i++)
        VEC_PUSH(x->arena, &args, parse_default_argument(x, function, i));
    const HdFunction *definition = cxx_use_function(x, function, loc);
    if (cxx_is_dependent(definition->type->base))
        return check_error(&x->p, loc);
    HdExpr *callee =
        check_value(&x->p, check_decl_reference(&x->p, &(HdToken){.loc = loc}, definition->decl));
    HdExpr *self = function->class ? cxx_address(x, cxx_as_base(x, object, function->class)) : NULL;
    HdExpr *call = build_call(x, callee, definition->type, self, args);
    return object && !self && ast_has_side_effects(object) ? cxx_sequence(x, object, call) : call;
}

static HdExpr *call_overloads(HdCxx *x, const HdExpr *callee, HdExprList args)
{
    const HdUsedName *name = callee->overloads;
    HdCall call = {.name = name, .object = callee->left, .args = args};
    HdClass *class = NULL;
    if (name->entity)
        cxx_add_functions(x, &call.candidates, name->entity->functions);
    VEC_FOR_EACH(function, &call.candidates)
        class = (*function)->owner->kind == SCOPE_CLASS ? (*function)->owner->class : class;
    if (class && !call.object)
        call.object = cxx_implicit_object(x, class);
    VEC_FOR_EACH(argument, &args)
        if (!class && !name->is_qualified)
            cxx_add_associated(x, &call.candidates, name->name, (*argument)->type);

    HdChoice choice = cxx_choose(x, &call);
    if (choice.function)
        return cxx_call_chosen(x, choice, call.object, args, callee->loc);
    if (call.candidates.count)
        cxx_report_choice(x, &call, choice, arena_printf(x->arena, "'%s'", name->name->text),
                          callee->loc);
    else
        cxx_report_undeclared(x, name);
    return check_error(&x->p, callee->loc);
}

static HdUsedName implied_name(HdCxx *x, const char *text, HdLoc loc)
{
    return (HdUsedName){.token = arena_copy(x->arena, &(HdToken){.loc = loc}, sizeof(HdToken)),
                        .name = cxx_name(x, text)};
}

HdExpr *cxx_call_named(HdCxx *x, HdNameScope *scope, const char *text, HdExprList args, HdLoc loc)
{
    HdUsedName name = implied_name(x, text, loc);
    name.is_qualified = scope != NULL;
    name.entity = scope ? cxx_lookup_own(x, scope, name.name, FIND_ANY) : NULL;
    return cxx_call(x, overloads(x, &name, NULL), args);
}

HdExpr *cxx_call_get(HdCxx *x, HdExpr *tuple, uint32_t index)
{
    HdUsedName name = implied_name(x, "get", tuple->loc);
    HdExpr *value = cxx_integer(x, type_basic(TYPE_ULONG), index, tuple->loc);
    name.has_arguments = true;
    VEC_PUSH(x->arena, &name.arguments,
             cxx_new_entity(x, (HdEntity){.kind = ENTITY_VALUE, .value = value}));
    name.entity = cxx_lookup_in(x, cxx_class(tuple->type)->scope, name.name, FIND_ANY);
    return name.entity ? cxx_call(x, cxx_member(x, tuple, &name), (HdExprList){0})
                       : cxx_call(x, overloads(x, &name, NULL), cxx_list_of(x, tuple, NULL));
}

HdExpr *cxx_call_member(HdCxx *x, HdExpr *object, const char *text, HdExprList args, HdLoc loc)
{
    HdClass *class = cxx_class(object->type);
    HdUsedName name = implied_name(x, text, loc);
    if (!cxx_require_complete(x, object->type, loc))
        return check_error(&x->p, loc);
    name.entity = class ? cxx_lookup_in(x, class->scope, name.name, FIND_ANY) : NULL;
    if (!name.entity)
        return cxx_fail(x, loc, "'%s' has no '%s'", cxx_spell(x, object->type), text);
    return cxx_call(x, cxx_member(x, object, &name), args);
}

HdExpr *cxx_call(HdCxx *x, HdExpr *callee, HdExprList args)
{
    VEC_FOR_EACH(argument, &args)
        callee = check_failed(*argument) ? *argument : callee;
    if (check_failed(callee))
        return callee;
    if (callee->kind == EXPR_OVERLOADS)
        return call_overloads(x, callee, args);
    if (cxx_class(callee->type))
        return cxx_call_member(x, callee, "operator()", args, callee->loc);

    HdExpr *pointer = cxx_value(x, callee);
    const HdType *type = pointer->type->base;
    if (pointer->type->kind != TYPE_POINTER || type->kind != TYPE_FUNCTION ||
        (callee->kind == EXPR_DECL && callee->decl->is_implicit) ||
        args.count < type->params.count ||
        (args.count > type->params.count && !type->is_variadic)) {
        VEC_FOR_EACH(argument, &args)
            *argument = cxx_value(x, cxx_as_builtin(x, *argument));
        return check_call(&x->p, callee, args); /* a built-in, or an error */
    }
    const HdType *lowered = type_pointer_to(x->arena, cxx_lowered_type(x, type, NULL));
    return build_call(x, cxx_reinterpret(x, pointer, lowered), type, NULL, args);
}
