/* Constant expressions and initialisers: what the machine computes, as literals and addresses. */
#include "front/cuda/machine.h"

/* NULL for the address of something that does not last. */
static HdExpr *as_expression(HdMachine *m, const HdType *type, HdDatum value, HdLoc loc)
{
    HdCxx *x = m->x;
    HdExpr literal = machine_number(type, value), *base = value.object ? value.object->base : NULL;
    literal.loc = loc;
    if (!value.object)
        return arena_copy(x->arena, &literal, sizeof literal);
    if (!base || (base->kind == EXPR_DECL && base->decl->storage != STORAGE_STATIC)) {
        machine_fail(m, "it gives the address of %s", "a temporary or a local variable");
        return NULL;
    }
    HdExpr *part = value.integer ? cxx_part(x, base, value.integer, x->p.char_type) : base;
    return cxx_reinterpret(x, check_address(&x->p, loc, part), type);
}

static HdExpr *try_constant(HdMachine *m, HdExpr *expr)
{
    HdDatum value;
    HdMap frame = {0};
    m->frame = &frame;
    if (!type_is_scalar(expr->type) && !check_failed(expr))
        machine_fail(m, "'%s' is not a scalar", cxx_spell(m->x, expr->type));
    HdExpr *result = !m->fault && machine_evaluate(m, expr, &value)
                         ? as_expression(m, expr->type, value, expr->loc)
                         : NULL;
    m->frame = NULL;
    return result;
}

HdExpr *cxx_constant(HdCxx *x, HdExpr *expr, const HdType *type)
{
    HdMachine m = {.x = x};
    expr = type ? cxx_convert(x, expr, type, false) : cxx_value(x, expr);
    HdExpr *result = try_constant(&m, expr);
    if (!result && *m.fault)
        cxx_error(x, expr->loc, "this must be constant, but %s", m.fault);
    return result ? result : check_error(&x->p, expr->loc);
}

bool cxx_parse_integer(HdCxx *x, int64_t *value)
{
    const HdExpr *constant = cxx_constant(x, cxx_parse_conditional(x), type_basic(TYPE_LONG));
    *value = check_failed(constant) ? 0 : (int64_t)constant->integer;
    return !check_failed(constant);
}

/* A zero is left out, unless it is the whole variable. */
static bool gather_scalar(HdMachine *m, HdInit *init, HdDatum place, const HdType *type,
                          const HdField *bit_field, const HdDecl *variable)
{
    HdCxx *x = m->x;
    HdDatum value;
    if (!machine_load_field(m, place, type, bit_field, &value))
        return false;
    if (type != variable->type && !value.object && !value.integer && value.real == 0 &&
        !__builtin_signbit(value.real))
        return true;
    HdInitItem item = {place.integer, type_unqualified(x->arena, type), bit_field,
                       .constant = ARENA_NEW(x->arena, HdConstant)};
    item.value = as_expression(m, item.type, value, variable->loc);
    if (!item.value || !constant_evaluate(item.value, (HdConstant *)item.constant))
        return machine_fail(m, "'%s' is not evaluated", cxx_spell(x, type));
    VEC_PUSH(x->arena, &init->items, item);
    return true;
}

/* A union is kept as its bytes. */
static bool gather(HdMachine *m, HdInit *init, HdDatum place, const HdType *type,
                   const HdDecl *variable)
{
    HdCxx *x = m->x;
    if (type->kind == TYPE_UNION && !place.object->pointees)
        type = type_array_of(x->arena, type_basic(TYPE_UCHAR), (int64_t)type_size(type));
    if (!type_size(type))
        return true;
    bool is_done = cxx_has_room(x, variable->loc) || machine_fail(m, "%s", "");
    for (int64_t i = 0; type->kind == TYPE_ARRAY && i < type->length && is_done; i++)
        is_done =
            gather(m, init,
                   (HdDatum){place.object, place.integer + (uint64_t)i * type_size(type->base), 0},
                   type->base, variable);
    for (uint32_t i = 0; type_is_record(type) && i < type->tag->fields.count && is_done; i++) {
        const HdField *field = &type->tag->fields.items[i];
        HdDatum part = {place.object, place.integer + field->offset, 0};
        is_done = !field->is_bit_field
                      ? gather(m, init, part, field->type, variable)
                      : !field->name || gather_scalar(m, init, part, field->type, field, variable);
    }
    return machine_is_aggregate(type) ? is_done
                                      : gather_scalar(m, init, place, type, NULL, variable);
}

static bool is_all_constants(HdCxx *x, HdInit *init)
{
    VEC_FOR_EACH(item, &init->items) {
        HdConstant constant;
        if (!type_is_scalar(item->type) || !constant_evaluate(item->value, &constant) ||
            constant.base)
            return false;
    }
    VEC_FOR_EACH(item, &init->items) {
        HdConstant constant;
        constant_evaluate(item->value, &constant);
        item->constant = arena_copy(x->arena, &constant, sizeof constant);
        HdExpr literal =
            machine_number(item->type, (HdDatum){NULL, constant.integer, constant.real});
        literal.loc = item->value->loc;
        item->value = arena_copy(x->arena, &literal, sizeof literal);
    }
    return true;
}

const char *cxx_fold_variable(HdCxx *x, HdDecl *variable, bool is_optional)
{
    if (!variable->init || is_all_constants(x, variable->init))
        return NULL;
    HdMap frame = {0};
    HdMachine m = {.x = x, .frame = &frame, .is_optional = is_optional};
    HdInit *folded = ARENA_NEW(x->arena, HdInit);
    if (!machine_define(&m, variable))
        return m.fault;
    HdObject *object = map_get_pointer(&frame, variable);
    object->base = check_decl_reference(&x->p, &(HdToken){.loc = variable->loc}, variable);
    if (!gather(&m, folded, (HdDatum){.object = object}, variable->type, variable))
        return m.fault;
    variable->init = folded;
    return NULL;
}
