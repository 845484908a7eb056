/* Classes: their bases, their layout under the Itanium ABI, and what their members make of them. */
#include "front/cuda/cxx.h"

enum { MAX_PARTS = 1 << 20 };

/* The name of the field that holds a base. No member can have it, and it is not anonymous. */
static const char base_field_name[] = "";

HdClass *cxx_new_class(HdCxx *x, HdNameScope *home, HdName *name, HdTypeKind kind, HdLoc loc)
{
    HdClass *class = ARENA_NEW(x->arena, HdClass);
    HdType *type = ARENA_NEW(x->arena, HdType);
    type->kind = kind;
    type->tag = ARENA_NEW(x->arena, HdTag);
    *type->tag = (HdTag){.loc = loc, .underlying = type_basic(TYPE_INT), .cxx = class};
    type->typedef_name = type->tag->name = cxx_spell_name(x, home, name, NULL);
    *class = (HdClass){.type = type, .name = name, .home = home};

    HdFunction *function = x->c.function;
    if (home->kind == SCOPE_BLOCK && function && function->decl)
        class->local_name =
            arena_printf(x->arena, "%s.%u", function->decl->symbol, function->local_count++);
    else if (home->kind == SCOPE_BLOCK || !name)
        class->local_name = arena_printf(x->arena, "unnamed.%u.%u", loc.line, loc.column);
    return class;
}

HdEntity *cxx_sketched_tag(HdCxx *x, HdNameScope *scope, HdSketch *sketch)
{
    HdEntity *entity = map_get_pointer(&scope->by_sketch, sketch);
    if (entity)
        return entity;
    HdTypeKind kind = sketch->kind == SKETCH_ENUM          ? TYPE_ENUM
                      : sketch->first->kind == TOKEN_UNION ? TYPE_UNION
                                                           : TYPE_STRUCT;
    HdName *name = sketch->name || !sketch->relative ? sketch->name : sketch->relative->name;
    HdClass *class = cxx_new_class(x, scope, name, kind, sketch->name_token->loc);
    class->sketch = sketch;
    entity = cxx_type_entity(x, class->type);
    map_put_pointer(x->arena, &scope->by_sketch, sketch, entity);
    if (kind == TYPE_ENUM && scope->kind != SCOPE_BLOCK)
        cxx_open_enum(x, class);
    return entity;
}

/* ---- Opening ---- */

/* A nested class that is declared in its class and defined outside. */
static HdSketch *find_outer_definition(HdCxx *x, const HdClass *class, HdNameScope **around)
{
    for (HdNameScope *scope = class->home; scope && class->name; scope = scope->parent) {
        HdSketchList sketches = scope->kind == SCOPE_NAMESPACE
                                    ? sketch_find(&scope->outline->qualified, class->name)
                                    : (HdSketchList){0};
        VEC_FOR_EACH(it, &sketches)
            if ((*it)->members && (*around = cxx_scope_of_definition(x, *it, scope, class->home)))
                return *it;
    }
    return NULL;
}

/* Many rules visit all of them, and a few lines can double their number. */
static bool count_part(HdCxx *x, HdClass *class, const HdClass *part, HdLoc loc)
{
    uint32_t count = class->part_count + 1 + (part ? part->part_count : 0);
    if (count > MAX_PARTS)
        cxx_give_up(x, loc, "the number of bases and members in this class", MAX_PARTS);
    else
        class->part_count = count;
    return count <= MAX_PARTS;
}

static void add_base(HdCxx *x, HdClass *class, const HdType *type, HdLoc loc)
{
    HdClass *base = cxx_class(type);
    if (base)
        cxx_open_class(x, base);
    if (!count_part(x, class, base, loc))
        return;
    if (base && base->scope && cxx_find_base(x, base, class, NULL) < 0)
        VEC_PUSH(x->arena, &class->bases, base);
    else if (type->kind != TYPE_ERROR)
        cxx_error(x, loc, "'%s' is not a complete class, so it cannot be a base",
                  cxx_spell(x, type));
}

static bool mentions_template_parameter(const HdCxx *x, const HdToken *first, const HdClass *class)
{
    for (const HdNameScope *scope = x->c.scope; scope; scope = scope->parent)
        for (const HdToken *token = first; scope->kind == SCOPE_TEMPLATE && token < x->p.token;
             token++)
            if (token->name &&
                (token->name == class->name || map_get_pointer(&scope->names, token->name)))
                return true;
    return false;
}

static void parse_bases(HdCxx *x, HdClass *class)
{
    do {
        bool is_public = class->sketch->first->kind != TOKEN_CLASS;
        for (; x->p.token->kind >= TOKEN_PUBLIC && x->p.token->kind <= TOKEN_PRIVATE;
             parser_advance(&x->p))
            is_public = cxx_at(x, TOKEN_PUBLIC);
        HdLoc loc = x->p.token->loc;
        if (cxx_at(x, TOKEN_VIRTUAL))
            cxx_refuse(x, loc, "virtual base classes are");
        class->is_aggregate &= is_public;
        HdExpansion e = cxx_start_element(x);
        const HdType *type = cxx_parse_specifiers(x, NULL).type;
        if (!type)
            parser_expected(&x->p, "a base class");
        else if (!cxx_expands(x, &e, cxx_accept(x, TOKEN_ELLIPSIS)))
            add_base(x, class, type, loc);
        if (type && cxx_class(type) && !mentions_template_parameter(x, e.start, class))
            VEC_PUSH(x->arena, &class->fixed_bases, cxx_class(type));
        while (cxx_next_element(x, &e))
            add_base(x, class, cxx_parse_specifiers(x, NULL).type, loc);
    } while (cxx_accept(x, TOKEN_COMMA));
}

void cxx_open_class(HdCxx *x, HdClass *class)
{
    if (class->type->kind == TYPE_ENUM)
        cxx_open_enum(x, class);
    if (class->state != CLASS_NAMED)
        return;
    class->state = CLASS_OPEN;
    HdNameScope *around = class->home;
    if (class->instance)
        class->sketch = cxx_choose_specialization(x, class->instance, &around, &class->bound);
    else if (!class->sketch || !class->sketch->members)
        class->sketch = find_outer_definition(x, class, &around);
    if (!class->sketch || !class->sketch->members)
        return;
    HdNameScope *scope = cxx_new_scope(x, SCOPE_CLASS, around);
    scope->outline = class->sketch->members;
    scope->class = class;
    class->scope = scope;
    class->is_aggregate = true;

    HdDetour detour = cxx_enter(x, around, class->sketch->body, ERRORS_HEARD);
    if (cxx_accept(x, TOKEN_COLON))
        parse_bases(x, class);
    cxx_leave(x, &detour, class->type->tag->name);
}

int cxx_find_base(HdCxx *x, HdClass *class, const HdClass *base, uint64_t *offset)
{
    if (class == base)
        return 0;
    cxx_open_class(x, class);
    for (uint32_t i = 0; i < class->bases.count; i++) {
        int distance = cxx_find_base(x, class->bases.items[i], base, offset);
        if (distance < 0)
            continue;
        if (offset && cxx_complete(x, class->type))
            *offset += class->type->tag->fields.items[i].offset;
        return distance + 1;
    }
    return -1;
}

HdFunctionSet cxx_own_functions(HdCxx *x, HdClass *class, HdName *name)
{
    HdFunctionSet functions = {0};
    cxx_open_class(x, class);
    const HdEntity *own = class->scope ? cxx_lookup_own(x, class->scope, name, FIND_ANY) : NULL;
    if (own)
        cxx_add_functions(x, &functions, own->functions);
    HdSketchList sketches =
        class->scope ? sketch_find(&class->scope->outline->named, name) : (HdSketchList){0};
    VEC_FOR_EACH(sketch, &sketches)
        if ((*sketch)->kind == SKETCH_USING && name == x->source->constructor)
            VEC_FOR_EACH(base, &class->bases)
                cxx_add_functions(x, &functions, cxx_own_functions(x, *base, name));
    return functions;
}

/* ---- Layout ---- */

/* Other members may use its padding, or all of it if it is empty. */
static void allow_overlap(HdMember *member)
{
    const HdClass *class = cxx_class(member->field.type);
    member->padding = type_size(class->type) - class->data_size;
    member->is_empty = class->is_empty;
}

static void add_field(HdCxx *x, HdClass *class, HdRecordPlan *plan, const HdSketch *sketch)
{
    HdCxxDeclarator declarator = cxx_parse_sketched(x, sketch, NULL);
    HdField field = {sketch->name ? sketch->name->text : NULL, declarator.type,
                     .loc = sketch->name_token->loc};
    int64_t width;
    if (cxx_accept(x, TOKEN_COLON) && cxx_parse_integer(x, &width)) {
        if (!type_is_integer(field.type) || width < 0 || width > 8 * (int64_t)type_size(field.type))
            cxx_error(x, field.loc, "this bit-field does not fit its type");
        field.is_bit_field = true;
        field.bit_width = (uint8_t)width;
    }
    if (field.name && (cxx_at(x, TOKEN_ASSIGN) || cxx_at(x, TOKEN_LBRACE))) {
        map_put_pointer(x->arena, &class->initializers, field.name, (void *)x->p.token);
        class->needs_construction = class->has_nontrivial_default = true;
        class->is_plain_data = false;
    }
    bool is_flexible = field.type->kind == TYPE_ARRAY && field.type->length < 0;
    if (!cxx_require_complete(x, is_flexible ? field.type->base : field.type, field.loc))
        field = (HdField){field.name, type_basic(TYPE_ERROR), .loc = field.loc};
    *(sketch->flags & SAYS_PRIVATE ? &class->has_private_data : &class->has_public_data) = true;
    class->is_aggregate &= !(sketch->flags & SAYS_PRIVATE);
    class->is_plain_data &= !(sketch->flags & SAYS_PRIVATE) && !cxx_is_reference(field.type);
    const HdAttributeList *attributes = &declarator.attributes.list;
    HdMember member = {field, declarator.attributes.align,
                       .is_packed = attribute_find(attributes, "packed") != NULL};
    if (attribute_find(attributes, "no_unique_address") && cxx_class(field.type)) {
        allow_overlap(&member);
        class->is_plain_data = false;
    }
    VEC_PUSH(x->arena, &plan->members, member);
}

static bool has_defaulted_constructor(const HdCxx *x, const HdClass *class)
{
    HdSketchList all = sketch_find(&class->scope->outline->named, x->source->constructor);
    VEC_FOR_EACH(it, &all)
        if ((*it)->flags & SAYS_DEFAULT && (*it)->name_end->reach <= 2)
            return true;
    return false;
}

static void note_special(HdCxx *x, HdClass *class, const HdSketch *sketch)
{
    bool is_provided = !(sketch->flags & (SAYS_DEFAULT | SAYS_DELETE));
    if (sketch->flags & SAYS_VIRTUAL)
        cxx_error(x, sketch->name_token->loc, "virtual functions are not supported in device code");
    if (sketch->name == x->source->constructor && (is_provided || sketch->kind == SKETCH_USING)) {
        class->has_constructor = class->needs_construction = true;
        class->is_aggregate = class->is_plain_data = false;
        class->has_nontrivial_default |= !has_defaulted_constructor(x, class);
    }
    if (sketch->name != x->source->destructor || !is_provided)
        return;
    class->is_plain_data = false;
    class->has_destructor = true;
    if (sketch->flags & SAYS_DEVICE && !(sketch->body && sketch->body->reach == 1))
        class->destructor = sketch;
}

static void add_members(HdCxx *x, HdClass *class, HdRecordPlan *plan)
{
    VEC_FOR_EACH(base, &class->bases) {
        const HdType *type = (*base)->type;
        cxx_complete(x, type);
        HdMember member = {.field = {base_field_name, type, .loc = class->type->tag->loc}};
        allow_overlap(&member);
        VEC_PUSH(x->arena, &plan->members, member);
    }
    VEC_FOR_EACH(it, &class->scope->outline->all) {
        HdSketch *sketch = *it;
        if (sketch->is_anonymous_member) {
            const HdType *type = cxx_sketched_tag(x, class->scope, sketch)->type;
            cxx_complete(x, type);
            VEC_PUSH(x->arena, &plan->members,
                     (HdMember){.field = {NULL, type, .loc = sketch->first->loc}});
        } else if (sketch->kind == SKETCH_VARIABLE &&
                   !(sketch->flags & (SAYS_STATIC | SAYS_FRIEND)) && !sketch->relative) {
            add_field(x, class, plan, sketch);
        } else if (sketch->kind == SKETCH_FUNCTION || sketch->kind == SKETCH_USING) {
            note_special(x, class, sketch);
        }
    }
}

/* Whether the class provides one of them that copies or moves its objects. */
static bool takes_own_class(HdCxx *x, HdClass *class, HdName *name, HdCopyLimits *limits)
{
    const HdEntity *own = cxx_lookup_own(x, class->scope, name, FIND_ANY);
    for (uint32_t i = 0; own && i < own->functions.count; i++) {
        HdFunction *function = own->functions.items[i];
        if (function->header || function->sketch->flags & SAYS_DEFAULT)
            continue;
        if (!cxx_read_signature(x, function) || !function->type->params.count ||
            cxx_class(cxx_referent(function->type->params.items[0])) != class ||
            (function->type->params.count > 1 &&
             !function->prototype.parameters.items[1].default_argument))
            continue;
        limits->is_deleted |= (function->sketch->flags & SAYS_DELETE) != 0;
        if (function->sketch->flags & SAYS_DELETE)
            continue;
        class->is_plain_data = false;
        if (cxx_is_callable(x, function))
            return true;
        limits->is_for_host = true;
    }
    return false;
}

static void inherit_properties(HdClass *class, const HdClass *part)
{
    class->is_plain_data &= part->is_plain_data;
    class->has_nontrivial_default |= part->has_nontrivial_default;
    class->has_destructor |= part->has_destructor;
    class->copy_limits.is_for_host |= part->copy_limits.is_for_host && !part->copies_itself;
    class->assignment_limits.is_for_host |=
        part->assignment_limits.is_for_host && !part->assigns_itself;
    if (class->type->kind == TYPE_UNION)
        return;
    class->destructor = class->destructor ? class->destructor : part->destructor;
    class->needs_construction |= part->needs_construction;
    class->copies_itself |= part->copies_itself;
    class->assigns_itself |= part->assigns_itself;
}

/* ---- Placing ---- */

/* Whether an object of the type has, or is, one of the empty class at that offset. */
static bool has_at(const HdType *type, int64_t offset, const HdClass *empty)
{
    if (offset < 0 || (uint64_t)offset >= type_size(type))
        return false;
    if (type->kind == TYPE_ARRAY)
        return has_at(type->base, offset % (int64_t)type_size(type->base), empty);
    for (uint32_t i = 0; type_is_record(type) && i < type->tag->fields.count; i++) {
        const HdField *field = &type->tag->fields.items[i];
        if (has_at(field->type, offset - (int64_t)field->offset, empty))
            return true;
    }
    return offset == 0 && cxx_class(type) == empty;
}

/* Two objects of one class cannot have one address. `empty` is at that offset in the other. */
static bool collides(const HdType *empty, int64_t offset, const HdType *other)
{
    VEC_FOR_EACH(base, &empty->tag->fields)
        if (cxx_class(base->type) && collides(base->type, offset + (int64_t)base->offset, other))
            return true;
    return has_at(other, offset, cxx_class(empty));
}

static uint64_t data_end(const HdMember *member, const HdField *field)
{
    if (field->is_bit_field)
        return field->offset + (field->bit_offset + field->bit_width + 7u) / 8;
    return member->is_empty ? 0 : field->offset + type_size(field->type) - member->padding;
}

/* Moves the first member that collides with an earlier one, and returns whether there was one. */
static bool resolve_collision(HdRecordPlan *plan, const HdField *fields)
{
    uint64_t end = 0;
    bool has_empty = false;
    for (uint32_t i = 0; i < plan->members.count; i++) {
        HdMember *member = &plan->members.items[i];
        has_empty |= member->is_empty;
        for (uint32_t j = 0; j < i && has_empty; j++) {
            int64_t distance = (int64_t)(fields[j].offset - fields[i].offset);
            if ((plan->members.items[j].is_empty &&
                 collides(fields[j].type, distance, fields[i].type)) ||
                (member->is_empty && collides(fields[i].type, -distance, fields[j].type))) {
                member->least_offset = end > fields[i].offset ? end : fields[i].offset + 1;
                return true;
            }
        }
        end = data_end(member, &fields[i]) > end ? data_end(member, &fields[i]) : end;
    }
    return false;
}

void cxx_finish_class(HdCxx *x, HdClass *class, HdRecordPlan *plan)
{
    HdTag *tag = class->type->tag;
    class->part_count = 0;
    VEC_FOR_EACH(member, &plan->members)
        if (!count_part(x, class, cxx_class(type_innermost_element(member->field.type)),
                        member->field.loc))
            member->field.type = type_basic(TYPE_ERROR);
    do {
        tag->fields.count = 0;
        if (!layout_record(x->arena, plan, tag))
            cxx_error(x, tag->loc, "'%s' is too large", tag->name);
    } while (resolve_collision(plan, tag->fields.items));

    for (uint32_t i = 0; i < tag->fields.count; i++) {
        const HdField *field = &tag->fields.items[i];
        const HdClass *part = cxx_class(type_innermost_element(field->type));
        uint64_t end = data_end(&plan->members.items[i], field);
        class->data_size = end > class->data_size ? end : class->data_size;
        if (part)
            inherit_properties(class, part);
    }
    class->is_empty = !class->data_size;
    tag->size = tag->size || (tag->fields.count > class->bases.count) ? tag->size : tag->align;
    if (class->is_plain_data && !class->is_empty)
        class->data_size = tag->size;
    class->state = CLASS_COMPLETE;
}

static void check_assertions(HdCxx *x, const HdClass *class)
{
    VEC_FOR_EACH(sketch, &class->scope->outline->all) {
        if ((*sketch)->kind == SKETCH_ASSERTION) {
            cxx_go_to(x, (*sketch)->first);
            cxx_parse_static_assert(x);
        }
    }
}

static void lay_out(HdCxx *x, HdClass *class)
{
    const HdSketch *sketch = class->sketch;
    HdDetour detour = cxx_enter(x, class->scope, sketch->first + 1, ERRORS_HEARD);
    class->state = CLASS_BEING_LAID_OUT;
    class->is_plain_data = !class->bases.count;
    const HdToken *brace = sketch->body;
    while (brace->kind != TOKEN_LBRACE)
        brace = skip_term(x->source, brace);
    HdCxxAttributes attributes = {0};
    cxx_parse_attributes(x, &attributes);
    cxx_go_to(x, token_after(brace));
    cxx_parse_attributes(x, &attributes);

    HdRecordPlan plan = {.is_union = class->type->kind == TYPE_UNION, .align = attributes.align};
    plan.is_packed = attribute_find(&attributes.list, "packed") != NULL;
    plan.pack = brace[brace->reach].pack;
    add_members(x, class, &plan);
    class->copies_itself = class->has_own_copy =
        takes_own_class(x, class, x->source->constructor, &class->copy_limits);
    class->assigns_itself = class->has_own_assignment =
        takes_own_class(x, class, cxx_name(x, "operator="), &class->assignment_limits);
    cxx_finish_class(x, class, &plan);
    check_assertions(x, class);
    cxx_leave(x, &detour, class->type->tag->name);
}

bool cxx_complete(HdCxx *x, const HdType *type)
{
    const HdType *element = type_innermost_element(type);
    HdClass *class = element->tag ? element->tag->cxx : NULL;
    if (class)
        cxx_open_class(x, class);
    if (class && class->state == CLASS_OPEN && class->scope && element->kind != TYPE_ENUM)
        lay_out(x, class);
    return type_is_complete(type) && type_is_complete(element);
}

bool cxx_require_complete(HdCxx *x, const HdType *type, HdLoc loc)
{
    if (cxx_is_dependent(type) && type->kind != TYPE_POINTER)
        return false;
    if (!cxx_complete(x, type)) {
        cxx_error(x, loc, "'%s' is incomplete", cxx_spell(x, type));
        return false;
    }
    uint64_t size = type_size(type_innermost_element(type));
    for (; type->kind == TYPE_ARRAY; type = type->base) {
        if (__builtin_mul_overflow(size, type->length, &size) || size > INT64_MAX) {
            cxx_error(x, loc, "this array is too large");
            return false;
        }
    }
    return true;
}

void cxx_check_byte_copy(HdCxx *x, const HdExpr *source, HdCopyLimits limits)
{
    if (limits.is_for_host && cxx_is_lvalue(source) && !x->c.is_unevaluated)
        cxx_error(
            x, source->loc,
            "the function that copies '%s' is for the host only, so device code cannot call it",
            cxx_spell(x, source->type));
}
