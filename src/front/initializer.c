/* Initialisers (C17 6.7.9). Braces and designators are resolved into a flat list of items. */
#include "front/check.h"
#include "front/constant.h"

#include <string.h>

enum { MOST_ITEMS = 1 << 24 };

typedef struct {
    const HdType *type;
    uint64_t offset;
    const HdField *bit_field;
} HdSubobject;

/* An aggregate that is being filled, and which of its elements or members comes next. */
typedef struct {
    HdSubobject object;
    int64_t index;
} HdLevel;

/* The outermost level has braces; those inside it were entered by designators or without braces. */
typedef VEC(HdLevel) HdCursor;

/* GNU C's `[first ... last]`. */
typedef struct {
    uint64_t stride;
    int64_t count;
} HdRepeat;

typedef VEC(HdRepeat) HdRepeats;

typedef struct {
    HdParser *p;
    HdInit *init;
    HdMap union_members; /* the HdField last initialised, by the union's offset and tag */
} HdFilling;

static int64_t parse_braced(HdFilling *f, HdSubobject object);

static bool has_elements(const HdType *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
}

static bool is_aggregate(const HdType *type)
{
    return has_elements(type) || type_is_record(type);
}

/* ---- Items ---- */

static uint64_t item_end(const HdInitItem *item)
{
    if (item->bit_field)
        return item->offset + (item->bit_field->bit_offset + item->bit_field->bit_width + 7u) / 8;
    bool is_open_string = item->value->kind == EXPR_STRING && !type_is_complete(item->type);
    return item->offset + (is_open_string ? item->value->string.size : type_size(item->type));
}

static void push_item(HdFilling *f, HdInitItem item)
{
    VEC_PUSH(f->p->arena, &f->init->items, item);
    if (f->init->extent < item_end(&item))
        f->init->extent = item_end(&item);
}

/* An aggregate that is initialised again starts from zero. */
static void forget_items(HdFilling *f, HdSubobject object)
{
    if (object.offset >= f->init->extent)
        return;
    uint64_t end = object.offset + type_size(object.type);
    uint32_t kept = 0;
    VEC_FOR_EACH(item, &f->init->items)
        if (item->offset < object.offset || item_end(item) > end)
            f->init->items.items[kept++] = *item;
    f->init->items.count = kept;
}

static bool is_string_for(const HdType *type, const HdExpr *value)
{
    return type->kind == TYPE_ARRAY && value->kind == EXPR_STRING && type_is_integer(type->base) &&
           type_size(type->base) == type_size(value->type->base);
}

static bool initialises_whole(const HdType *type, const HdExpr *value)
{
    if (!is_aggregate(type) || is_string_for(type, value) || check_failed(value))
        return true;
    if (type->kind == TYPE_VECTOR)
        return value->type->kind == TYPE_VECTOR;
    return type->kind != TYPE_ARRAY && type_compatible_unqualified(type, value->type);
}

static void add_item(HdFilling *f, HdSubobject object, HdExpr *value)
{
    if (!is_string_for(object.type, value))
        value = check_convert(f->p, value, object.type);
    if (!check_failed(value))
        push_item(f, (HdInitItem){object.offset, object.type, object.bit_field, value, NULL});
}

/* Copies the items from `first` on along each range. Their side effects happen once. */
static void repeat_items(HdFilling *f, uint32_t first, const HdRepeats *repeats)
{
    HdParser *p = f->p;
    for (uint32_t i = first; repeats->count && i < f->init->items.count; i++) {
        HdInitItem *item = &f->init->items.items[i];
        if (p->function && ast_has_side_effects(item->value))
            item->value = check_value(
                p, check_decl_reference(p, p->token, scope_new_temporary(p, item->value)));
    }
    VEC_FOR_EACH(repeat, repeats) {
        uint32_t end = f->init->items.count;
        if (end > first && repeat->count > (MOST_ITEMS - (int64_t)first) / (end - first)) {
            parser_give_up(p, p->token->loc, "the number of values in this list", MOST_ITEMS);
            return;
        }
        /* Growing by steps would take several times the memory. */
        uint32_t needed = first + (end - first) * (uint32_t)repeat->count;
        if (end > first && needed / 2 > f->init->items.capacity) {
            HdInitItem *items = ARENA_ARRAY(p->arena, HdInitItem, needed);
            f->init->items.items = memcpy(items, f->init->items.items, end * sizeof *items);
            f->init->items.capacity = needed;
        }
        for (int64_t copy = 1; end > first && copy < repeat->count; copy++) {
            for (uint32_t i = first; i < end; i++) {
                HdInitItem item = f->init->items.items[i];
                item.offset -= (uint64_t)copy * repeat->stride;
                push_item(f, item);
            }
        }
    }
}

/* ---- The cursor ---- */

/* Moves past unnamed bit-fields, and tells whether anything is left. */
static bool has_next(HdLevel *level)
{
    const HdType *type = level->object.type;
    if (has_elements(type))
        return level->index < type->length || (type->length < 0 && !type->vla_length);
    for (; level->index < type->tag->fields.count; level->index++) {
        const HdField *field = &type->tag->fields.items[level->index];
        if (field->name || !field->is_bit_field)
            return true;
    }
    return false;
}

static void step(HdLevel *level)
{
    level->index = level->object.type->kind == TYPE_UNION ? UINT32_MAX : level->index + 1;
}

static HdSubobject current(HdFilling *f, const HdLevel *level)
{
    HdSubobject object = level->object;
    if (has_elements(object.type))
        return (HdSubobject){object.type->base,
                             object.offset + (uint64_t)level->index * type_size(object.type->base),
                             NULL};

    HdField *field = &object.type->tag->fields.items[level->index];
    if (object.type->kind == TYPE_UNION) {
        uint64_t key[] = {object.offset, (uintptr_t)object.type->tag};
        void **chosen = map_slot(f->p->arena, &f->union_members, key, sizeof key);
        if (*chosen && *chosen != field)
            forget_items(f, object);
        *chosen = field;
    }
    return (HdSubobject){field->type, object.offset + field->offset,
                         field->is_bit_field ? field : NULL};
}

/* Leaves the levels that are full. False if the outermost one is. */
static bool find_next(HdCursor *cursor)
{
    while (!has_next(&VEC_LAST(cursor))) {
        if (cursor->count == 1)
            return false;
        cursor->count--;
        step(&VEC_LAST(cursor));
    }
    return true;
}

static void descend(HdFilling *f, HdCursor *cursor)
{
    VEC_PUSH(f->p->arena, cursor, (HdLevel){current(f, &VEC_LAST(cursor)), 0});
}

/* ---- Designators ---- */

static bool designate_member(HdFilling *f, HdCursor *cursor, const HdToken *name)
{
    HdFieldPath path = check_find_field(f->p, VEC_LAST(cursor).object.type, name);
    for (uint32_t i = path.count; i-- > 0;) {
        HdLevel *level = &VEC_LAST(cursor);
        level->index = path.items[i] - level->object.type->tag->fields.items;
        if (i > 0)
            descend(f, cursor);
    }
    return path.count > 0;
}

/* A range leaves the cursor at its last element, after which the list goes on. */
static bool designate_element(HdFilling *f, HdLevel *level, HdRepeats *repeats)
{
    HdParser *p = f->p;
    HdLoc loc = parser_advance(p)->loc;
    int64_t first = 0;
    bool is_valid = parse_integer_constant(p, &first);
    int64_t last = first;
    if (parser_accept(p, TOKEN_ELLIPSIS))
        is_valid &= parse_integer_constant(p, &last);
    parser_expect(p, TOKEN_RBRACKET);

    const HdType *type = level->object.type;
    if (!is_valid || type->kind == TYPE_ERROR)
        return false;
    if (type->kind != TYPE_ARRAY) {
        parser_error(p, loc, "an index cannot designate a part of '%s'", parser_spell(p, type));
        return false;
    }
    uint64_t stride = type_size(type->base);
    if (first < 0 || last < first ||
        last >= (type->length < 0 ? INT64_MAX / (int64_t)(stride + 1) : type->length)) {
        parser_error(p, loc, "this index is outside the array");
        return false;
    }
    level->index = last;
    if (last > first)
        VEC_PUSH(p->arena, repeats, (HdRepeat){stride, last - first + 1});
    return true;
}

static bool at_designator(const HdParser *p)
{
    return parser_at(p, TOKEN_DOT) || parser_at(p, TOKEN_LBRACKET) ||
           (parser_at(p, TOKEN_IDENTIFIER) && parser_peek(p, 1)->kind == TOKEN_COLON);
}

static bool parse_designation(HdFilling *f, HdCursor *cursor, HdRepeats *repeats)
{
    HdParser *p = f->p;
    cursor->count = 1;
    if (parser_at(p, TOKEN_IDENTIFIER)) { /* GNU C's `member: value` */
        const HdToken *name = parser_advance(p);
        parser_advance(p);
        return designate_member(f, cursor, name);
    }
    bool is_valid = true;
    for (bool is_first = true; parser_at(p, TOKEN_DOT) || parser_at(p, TOKEN_LBRACKET);
         is_first = false) {
        if (!is_first && is_valid)
            descend(f, cursor);
        if (parser_accept(p, TOKEN_DOT)) {
            const HdToken *name = parser_expect_identifier(p);
            is_valid = is_valid && name && designate_member(f, cursor, name);
        } else if (is_valid) {
            is_valid = designate_element(f, &VEC_LAST(cursor), repeats);
        } else {
            parser_skip_balanced(p);
        }
    }
    parser_accept(p, TOKEN_ASSIGN);
    if (!is_valid) {
        cursor->count = 1;
        cursor->items[0].index = 0;
    }
    return is_valid;
}

/* ---- Lists ---- */

static void skip_value(HdParser *p)
{
    if (parser_at(p, TOKEN_LBRACE))
        parser_skip_balanced(p);
    else
        parse_assignment(p);
}

/* Enters aggregates without braces until the value fits. Like gcc, it drops excess values. */
static void place_value(HdFilling *f, HdCursor *cursor, HdExpr *value)
{
    while (find_next(cursor)) {
        HdSubobject object = current(f, &VEC_LAST(cursor));
        if (initialises_whole(object.type, value)) {
            add_item(f, object, value);
            return;
        }
        descend(f, cursor);
        /* An empty aggregate uses up a value. */
        if (!has_next(&VEC_LAST(cursor)))
            return;
    }
}

/* Returns how many elements of an array were given. */
static int64_t parse_aggregate_list(HdFilling *f, HdSubobject object)
{
    HdParser *p = f->p;
    HdCursor cursor = {0};
    VEC_PUSH(p->arena, &cursor, (HdLevel){object, 0});
    int64_t length = 0;
    while (!parser_at(p, TOKEN_RBRACE) && !parser_at(p, TOKEN_END)) {
        HdRepeats repeats = {0};
        bool is_designated = at_designator(p);
        if (is_designated ? !parse_designation(f, &cursor, &repeats) : !find_next(&cursor)) {
            skip_value(p);
        } else {
            HdExpr *value = parser_at(p, TOKEN_LBRACE) ? NULL : parse_assignment(p);
            if (value && !is_designated && length == 0 && is_string_for(object.type, value)) {
                add_item(f, object, value);
                parser_accept(p, TOKEN_COMMA);
                return value->type->length;
            }
            if (!value && is_aggregate(current(f, &VEC_LAST(&cursor)).type))
                forget_items(f, current(f, &VEC_LAST(&cursor)));
            uint32_t first = f->init->items.count;
            if (value)
                place_value(f, &cursor, value);
            else
                parse_braced(f, current(f, &VEC_LAST(&cursor)));
            repeat_items(f, first, &repeats);
            length = cursor.items[0].index >= length ? cursor.items[0].index + 1 : length;
            step(&VEC_LAST(&cursor));
        }
        if (!parser_accept(p, TOKEN_COMMA))
            break;
    }
    return length;
}

static void parse_scalar_list(HdFilling *f, HdSubobject object)
{
    HdParser *p = f->p;
    if (parser_at(p, TOKEN_LBRACE))
        parse_braced(f, object);
    else if (!parser_at(p, TOKEN_RBRACE))
        add_item(f, object, parse_assignment(p));
    while (parser_accept(p, TOKEN_COMMA) && !parser_at(p, TOKEN_RBRACE))
        skip_value(p);
}

static int64_t parse_braced(HdFilling *f, HdSubobject object)
{
    HdParser *p = f->p;
    if (object.type->kind == TYPE_ERROR) {
        parser_skip_balanced(p);
        return 0;
    }
    int64_t length = 0;
    parser_enter(p);
    parser_advance(p);
    if (is_aggregate(object.type))
        length = parse_aggregate_list(f, object);
    else
        parse_scalar_list(f, object);
    parser_expect(p, TOKEN_RBRACE);
    parser_leave(p);
    return length;
}

/* ---- Whole objects ---- */

static void finish(HdParser *p, HdDecl *decl, HdInit *init, int64_t length)
{
    if (decl->type->kind == TYPE_ARRAY && !type_is_complete(decl->type)) {
        HdType *complete = type_copy(p->arena, decl->type);
        complete->length = length;
        complete->typedef_name = NULL;
        decl->type = complete;
    }
    /* A region must get the host's value of the host's variable, which this parse may not know. */
    bool is_the_hosts = p->unit->arch.is_constant && p->unit->arch.current != ARCH_HOST &&
                        parser_arch_scope(p).high == ARCH_HOST;
    if ((type_innermost_element(decl->type)->qualifiers & ~QUAL_SPACES) == QUAL_CONST &&
        !is_the_hosts) {
        VEC_FOR_EACH(item, &init->items) {
            HdConstant constant;
            if (!type_is_scalar(item->type) || item->bit_field)
                continue;
            if (item > init->items.items && item[-1].value == item->value)
                item->constant = item[-1].constant;
            else if (constant_evaluate(item->value, &constant))
                item->constant = arena_copy(p->arena, &constant, sizeof constant);
        }
    }
    decl->init = init;
}

void initializer_from_expr(HdParser *p, HdDecl *decl, HdExpr *value)
{
    HdFilling f = {.p = p, .init = ARENA_NEW(p->arena, HdInit)};
    int64_t length = 1;
    if (is_string_for(decl->type, value)) {
        length = value->type->length;
    } else if (decl->type->kind == TYPE_ARRAY && value->kind == EXPR_COMPOUND_LITERAL &&
               type_compatible_unqualified(decl->type, value->type)) {
        finish(p, decl, value->decl->init, value->type->length);
        return;
    } else if (decl->type->kind == TYPE_ARRAY && !check_failed(value)) {
        value = check_fail(p, value->loc,
                           "an array's initialiser must be a list in braces or a matching string");
    }
    add_item(&f, (HdSubobject){.type = decl->type}, value);
    finish(p, decl, f.init, length);
}

void parse_initializer(HdParser *p, HdDecl *decl)
{
    bool is_empty = parser_peek(p, 1)->kind == TOKEN_RBRACE;
    if (decl->type->kind != TYPE_ARRAY && !type_is_complete(decl->type)) {
        parser_error(p, decl->loc, "the incomplete type '%s' cannot be initialised",
                     parser_spell(p, decl->type));
        decl->type = type_basic(TYPE_ERROR);
    } else if (type_is_variably_sized(decl->type) && decl->type->kind == TYPE_ARRAY && !is_empty) {
        parser_error(p, decl->loc, "an array of variable length can only be initialised with '{}'");
        decl->type = type_basic(TYPE_ERROR);
    }
    if (!parser_at(p, TOKEN_LBRACE)) {
        initializer_from_expr(p, decl, parse_assignment(p));
        return;
    }
    HdFilling f = {.p = p, .init = ARENA_NEW(p->arena, HdInit)};
    finish(p, decl, f.init, parse_braced(&f, (HdSubobject){.type = decl->type}));
}
