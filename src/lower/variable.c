/* Automatic variables: their storage, their bindings and their initialisers. */
#include "front/constant.h"
#include "lower/internal.h"
#include "lower/openmp/hooks.h"

/* An initialiser of more constants than this is copied from a table. */
enum { MOST_CONSTANTS_STORED = 16 };
enum { LARGEST_AUTOMATIC = 1 << 30 };

static HdBinding *push_binding(HdLowering *l, const HdDecl *variable, HdValue address)
{
    HdBinding *binding = ARENA_NEW(l->arena, HdBinding);
    *binding = (HdBinding){
        .decl = variable, .address = address, .hidden = map_get_pointer(&l->bindings, variable)};
    map_put_pointer(l->arena, &l->bindings, variable, binding);
    VEC_PUSH(l->arena, &l->binding_stack, binding);
    return binding;
}

void lower_bind(HdLowering *l, const HdDecl *variable, HdValue address)
{
    push_binding(l, variable, address);
}

bool lower_is_bound(const HdLowering *l, const HdDecl *variable)
{
    return map_get_pointer(&l->bindings, variable) != NULL;
}

uint32_t lower_enter_scope(const HdLowering *l)
{
    return l->binding_stack.count;
}

void lower_leave_scope(HdLowering *l, uint32_t scope)
{
    while (l->binding_stack.count > scope) {
        const HdBinding *binding = l->binding_stack.items[--l->binding_stack.count];
        map_put_pointer(l->arena, &l->bindings, binding->decl, binding->hidden);
    }
}

HdValue lower_variable_address(HdLowering *l, HdDecl *variable)
{
    const HdBinding *binding = map_get_pointer(&l->bindings, variable);
    if (binding)
        return binding->is_indirect ? ir_load(&l->b, MEM_PTR, binding->address) : binding->address;
    if (variable->kind == DECL_VARIABLE && variable->storage == STORAGE_AUTOMATIC) {
        lower_error(l, l->b.loc, "'%s' has no storage on the device here",
                    variable->name ? variable->name : "the length of this array");
        return ir_undef(l->b.fn, IR_PTR);
    }
    if (variable->on_device == ON_DEVICE_LINK)
        return lower_omp_link_address(l, variable);
    return ir_address_of(l->b.fn, lower_symbol(l, variable));
}

static HdValue allocate_aligned(HdLowering *l, const HdType *type, uint32_t align)
{
    if (!type_is_variably_sized(type)) {
        lower_is_within(l, type_size(type), "the size of this local object, in bytes,",
                        LARGEST_AUTOMATIC);
        return ir_alloca(&l->b, type_size(type), align);
    }
    HdValue address = ir_build(&l->b, IR_ALLOCA_DYNAMIC, IR_PTR, lower_size(l, type), NULL, NULL);
    address->align = align;
    return address;
}

HdValue lower_allocate(HdLowering *l, const HdType *type)
{
    return allocate_aligned(l, type, lower_object_at(NULL, type).align);
}

HdValue lower_declare(HdLowering *l, HdDecl *variable)
{
    return lower_declare_as(l, variable, variable);
}

HdValue lower_declare_as(HdLowering *l, HdDecl *variable, const HdDecl *model)
{
    uint32_t align = lower_alignment(model);
    HdValue address = model->allocator ? lower_omp_allocate(l, model->type, align, model->allocator)
                                       : allocate_aligned(l, model->type, align);
    HdBinding *binding = push_binding(l, variable, address);
    if (address->op != IR_ALLOCA) {
        /* The array's scope may outlast the block that a jump ends. */
        binding->is_indirect = true;
        binding->address = ir_alloca(&l->b, ir_type_size(IR_PTR), ir_type_size(IR_PTR));
        ir_store(&l->b, MEM_PTR, binding->address, address);
    }
    return address;
}

/* ---- Tables of constants ---- */

static bool is_all_numbers(const HdInit *init)
{
    VEC_FOR_EACH(item, &init->items) {
        HdConstant constant;
        if (item->value->kind == EXPR_STRING)
            continue;
        if (!type_is_arithmetic(item->type) || !constant_evaluate(item->value, &constant) ||
            constant.kind == CONSTANT_ADDRESS)
            return false;
    }
    return true;
}

static HdValue constant_table(HdLowering *l, const HdDecl *variable)
{
    HdLoc loc = l->b.loc;
    HdSymbol *table = lower_unnamed_global(l, "table");
    table->global->align = lower_alignment(variable);
    table->global->is_constant = true;
    lower_static_data(l, table->global, variable->type, variable->init);
    l->b.loc = loc;
    return ir_address_of(l->b.fn, table);
}

static void add_exposures(HdLowering *l, const HdExpr *expr, int change)
{
    if (expr->kind != EXPR_DECL || expr->decl->type->kind != TYPE_ARRAY)
        return;
    int *count = map_get_pointer(&l->exposures, expr->decl);
    if (!count) {
        count = ARENA_NEW(l->arena, int);
        map_put_pointer(l->arena, &l->exposures, expr->decl, count);
    }
    *count += change;
}

static bool count_use(void *context, HdExpr *expr)
{
    add_exposures(context, expr, 1);
    if (expr->kind == EXPR_CAST && expr->cast == CAST_LOAD) {
        const HdExpr *root = expr->left;
        while (root->kind == EXPR_INDEX || root->kind == EXPR_MEMBER ||
               (root->kind == EXPR_CAST && root->cast == CAST_DECAY))
            root = root->left;
        add_exposures(context, root, -1);
    }
    return true;
}

/* Whether all threads can share one copy of a constant array, since none sees its address. */
static bool can_share(HdLowering *l, const HdDecl *variable)
{
    if (variable->type->kind != TYPE_ARRAY || lower_qualifiers(variable->type) != QUAL_CONST ||
        !variable->name || !variable->function || !is_all_numbers(variable->init))
        return false;
    HdStmt *body = variable->function->body;
    if (!map_get_pointer(&l->exposures, body)) {
        map_put_pointer(l->arena, &l->exposures, body, body);
        ast_visit_stmt(&(HdVisitor){.expr = count_use, .context = l}, body);
    }
    const int *count = map_get_pointer(&l->exposures, variable);
    return !count || !*count;
}

/* ---- Initialisers ---- */

static void fill_with_zeros(HdLowering *l, HdLvalue object)
{
    ir_build(&l->b, IR_FILL, IR_VOID, object.address, ir_i32(&l->b, 0), lower_size(l, object.type))
        ->align = object.align;
}

static bool covers_every_byte(const HdInit *init, const HdType *type)
{
    uint64_t covered = 0;
    VEC_FOR_EACH(item, &init->items)
        if (item->offset == covered && !item->bit_field && item->type->kind != TYPE_VOID)
            covered += type_size(item->type);
    return !type_is_variably_sized(type) && covered == type_size(type);
}

static void initialise_item(HdLowering *l, HdLvalue whole, const HdInitItem *item)
{
    if (item->type->kind == TYPE_VOID) {
        lower_value(l, item->value);
        return;
    }
    HdLvalue part = lower_subobject(l, whole, item->offset, item->type);
    part.bit_field = item->bit_field;
    if (item->type->kind != TYPE_ARRAY || item->value->kind != EXPR_STRING) {
        lower_store(l, part, lower_value(l, item->value));
        return;
    }
    /* The item of `char s[] = "..."` has the type from before its length was known. */
    uint64_t size = type_is_complete(item->type) ? type_size(item->type) : item->value->string.size;
    if (size > item->value->string.size) {
        size = item->value->string.size;
        fill_with_zeros(l, part);
    }
    lower_copy(l, part, lower_lvalue(l, item->value), ir_i64(&l->b, (int64_t)size));
}

void lower_initialise(HdLowering *l, HdLvalue object, const HdInit *init)
{
    if (!init->leaves_rest && !covers_every_byte(init, object.type))
        fill_with_zeros(l, object);
    VEC_FOR_EACH(item, &init->items)
        if (lower_has_room(l))
            initialise_item(l, object, item);
}

static void initialise(HdLowering *l, const HdDecl *variable, HdLvalue object)
{
    if (variable->init->items.count > MOST_CONSTANTS_STORED && is_all_numbers(variable->init))
        lower_store(l, object, constant_table(l, variable));
    else
        lower_initialise(l, object, variable->init);
}

static void define_automatic(HdLowering *l, HdDecl *variable)
{
    if (ast_attribute(variable, "cleanup"))
        lower_unsupported(l, variable->loc, "the 'cleanup' attribute");
    if (variable->init && can_share(l, variable)) {
        lower_bind(l, variable, constant_table(l, variable));
        return;
    }
    const HdType *type = variable->type;
    HdLvalue object = lower_object_at(lower_declare(l, variable), type);
    if (variable->init)
        initialise(l, variable, object);
    else if (type_is_scalar(type) && lower_is_supported(type) && !lower_is_aggregate(type))
        /* Otherwise a loop around it would seem to carry its value. */
        ir_store(&l->b, lower_memory(l, type), object.address, lower_placeholder(l, type));
}

void lower_define(HdLowering *l, HdDecl *variable)
{
    if (variable->kind != DECL_VARIABLE || variable->storage != STORAGE_AUTOMATIC)
        return;
    HdLoc outer = l->b.loc;
    l->b.loc = variable->loc;
    define_automatic(l, variable);
    l->b.loc = outer;
}

void lower_define_all(HdLowering *l, const HdDeclList *variables)
{
    VEC_FOR_EACH(variable, variables)
        lower_define(l, *variable);
}
