/* Reductions of scalars, arrays and array sections. */
#include "lower/openmp/internal.h"

/* A copy with no more elements than this is an ordinary variable, which may become registers. */
enum { MOST_SEPARATE_ELEMENTS = 16 };

/* ---- The original ---- */

/* Keeps constants constant, since the count decides the code. */
static HdValue fold(HdLowering *l, HdOp op, HdValue x, HdValue y)
{
    if (x->op != IR_CONST || y->op != IR_CONST)
        return ir_binary(&l->b, op, x, y);
    uint64_t a = (uint64_t)x->number, b = (uint64_t)y->number;
    return ir_i64(&l->b, (int64_t)(op == IR_ADD ? a + b : op == IR_SUB ? a - b : a * b));
}

static HdValue lower_bound(HdLowering *l, HdExpr *expr)
{
    int64_t value = 0;
    return !expr || constant_integer(expr, &value) ? ir_i64(&l->b, value) : lower_value(l, expr);
}

static HdValue array_length(HdLowering *l, const HdType *array)
{
    if (array->vla_length)
        return ir_load(&l->b, MEM_I64, lower_variable_address(l, array->vla_length));
    return ir_i64(&l->b, array->length);
}

HdOmpReduction lower_omp_find_reduction(HdLowering *l, const HdOmpClause *clause, uint32_t index)
{
    HdExpr *item = clause->items.items[index];
    HdOmpPath path = openmp_path(item);
    HdOmpReduction r = {.reducer = (HdOmpReducer)clause->choice,
                        .declared = clause->declared.items[index],
                        .is_scanned = clause->is_scanned,
                        .variable = path.variable,
                        .element = item->type};
    r.is_behind_pointer = path.pointer != NULL;
    r.offset = ir_i64(&l->b, 0);
    r.count = ir_i64(&l->b, 1);
    for (; r.element->kind == TYPE_ARRAY; r.element = r.element->base)
        r.count = fold(l, IR_MUL, r.count, array_length(l, r.element));
    if (r.element->kind == TYPE_COMPLEX && r.reducer == REDUCER_SUM && !r.declared) {
        r.element = r.element->base;
        r.count = fold(l, IR_MUL, r.count, ir_i64(&l->b, 2));
    }

    for (HdExpr *part = item; part && part->kind != EXPR_DECL;
         part = openmp_subscripted_array(part)) {
        HdValue first = lower_bound(l, part->right);
        r.offset = fold(l, IR_ADD, r.offset, fold(l, IR_MUL, first, lower_size(l, part->type)));
        if (part->kind != EXPR_SECTION)
            continue;
        HdValue length = part->length ? lower_bound(l, part->length)
                                      : fold(l, IR_SUB, array_length(l, part->left->type), first);
        r.count = fold(l, IR_MUL, r.count, length);
    }

    HdValue base = lower_variable_address(l, r.variable);
    if (r.is_behind_pointer)
        base = ir_load(&l->b, MEM_PTR, base);
    r.original = ir_is_const(r.offset, 0) ? base : ir_binary(&l->b, IR_PTRADD, base, r.offset);
    return r;
}

/* ---- Operators ---- */

/* Whether its elements are combined by ordinary code, one thread at a time. */
static bool is_general(const HdOmpReduction *r)
{
    return r->declared || r->is_scanned || r->element->kind == TYPE_COMPLEX;
}

/* IR_OP_COUNT if there is none: && and || must also turn the original into 0 or 1. */
static HdOp combiner_of(const HdOmpReduction *r)
{
    /* clang-format off */
    static const struct {
        HdOp for_signed, for_unsigned, for_float, for_bool;
    } combiners[] = {
        [REDUCER_SUM]         = {IR_ADD,      IR_ADD,      IR_FADD,     IR_OR},
        [REDUCER_PRODUCT]     = {IR_MUL,      IR_MUL,      IR_FMUL,     IR_MUL},
        [REDUCER_AND]         = {IR_AND,      IR_AND,      IR_OP_COUNT, IR_MUL},
        [REDUCER_OR]          = {IR_OR,       IR_OR,       IR_OP_COUNT, IR_OR},
        [REDUCER_XOR]         = {IR_XOR,      IR_XOR,      IR_OP_COUNT, IR_XOR},
        [REDUCER_MIN]         = {IR_SMIN,     IR_UMIN,     IR_FMIN,     IR_MUL},
        [REDUCER_MAX]         = {IR_SMAX,     IR_UMAX,     IR_FMAX,     IR_OR},
        [REDUCER_LOGICAL_AND] = {IR_OP_COUNT, IR_OP_COUNT, IR_OP_COUNT, IR_MUL},
        [REDUCER_LOGICAL_OR]  = {IR_OP_COUNT, IR_OP_COUNT, IR_OP_COUNT, IR_OR},
    };
    /* clang-format on */
    if (r->element->kind == TYPE_BOOL) /* a product's identity is 1, not all ones */
        return combiners[r->reducer].for_bool;
    if (!type_is_integer(r->element))
        return combiners[r->reducer].for_float;
    return type_is_signed(r->element) ? combiners[r->reducer].for_signed
                                      : combiners[r->reducer].for_unsigned;
}

static HdLvalue element_at(HdLowering *l, const HdOmpReduction *r, HdValue base, HdValue offset)
{
    return lower_object_at(ir_binary(&l->b, IR_PTRADD, base, offset), r->element);
}

/* Without an initialiser it is zero, like a static object. */
static void initialise_declared(HdLowering *l, const HdOmpReduction *r, HdValue offset)
{
    const HdOmpDeclaredReduction *declared = r->declared;
    HdLvalue copy = element_at(l, r, r->copy, offset);
    uint32_t scope = lower_enter_scope(l);
    lower_bind(l, declared->copy, copy.address);
    lower_bind(l, declared->original, element_at(l, r, r->original, offset).address);
    lower_initialise(l, copy, declared->copy->init ? declared->copy->init : &(HdInit){0});
    if (declared->initializer)
        lower_effects(l, declared->initializer);
    lower_leave_scope(l, scope);
}

static void initialise_element(HdLowering *l, const HdOmpReduction *r, HdValue offset)
{
    if (r->declared) {
        initialise_declared(l, r, offset);
        return;
    }
    if (r->element->kind == TYPE_COMPLEX) {
        lower_store(l, element_at(l, r, r->copy, offset),
                    lower_convert(l, ir_i32(&l->b, 1), type_basic(TYPE_INT), r->element));
        return;
    }
    HdOp combiner = combiner_of(r);
    HdIrMemory memory = lower_memory(l, r->element);
    HdValue identity = combiner != IR_OP_COUNT
                           ? ir_identity(l->b.fn, combiner, memory)
                           : lower_convert(l, ir_i32(&l->b, r->reducer == REDUCER_LOGICAL_AND),
                                           type_basic(TYPE_INT), r->element);
    ir_store(&l->b, memory, ir_binary(&l->b, IR_PTRADD, r->copy, offset), identity);
}

typedef struct {
    const HdOmpReduction *reduction;
    HdValue value;
} LogicalUpdate;

static HdValue update_logically(HdLowering *l, void *context, HdValue old)
{
    const LogicalUpdate *update = context;
    HdOp op = update->reduction->reducer == REDUCER_LOGICAL_AND ? IR_AND : IR_OR;
    HdValue truth = ir_binary(&l->b, op, lower_truth(l, old), lower_truth(l, update->value));
    return lower_convert(l, ir_convert(&l->b, IR_ZEXT, IR_I32, truth), type_basic(TYPE_INT),
                         update->reduction->element);
}

static void describe(HdLowering *l, const HdOmpReduction *r, HdInst *inst)
{
    inst->combiner = combiner_of(r);
    inst->memory = lower_memory(l, r->element);
}

static void combine_element(HdLowering *l, const HdOmpReduction *r, HdValue offset)
{
    HdValue original = ir_binary(&l->b, IR_PTRADD, r->original, offset);
    HdValue value =
        ir_load(&l->b, lower_memory(l, r->element), ir_binary(&l->b, IR_PTRADD, r->copy, offset));
    if (combiner_of(r) != IR_OP_COUNT)
        describe(l, r, ir_build(&l->b, IR_REDUCE, IR_VOID, original, value, NULL));
    else
        lower_atomic_loop(l, lower_object_at(original, r->element), update_logically,
                          &(LogicalUpdate){r, value}, 0);
}

/* For a thread that has the original to itself. */
static void combine_alone(HdLowering *l, const HdOmpReduction *r, HdValue offset)
{
    HdLvalue original = element_at(l, r, r->original, offset);
    HdLvalue copy = element_at(l, r, r->copy, offset);
    if (r->declared) {
        uint32_t scope = lower_enter_scope(l);
        lower_bind(l, r->declared->out, original.address);
        lower_bind(l, r->declared->in, copy.address);
        lower_effects(l, r->declared->combiner);
        lower_leave_scope(l, scope);
        return;
    }
    HdValue old = lower_load(l, original), value = lower_load(l, copy);
    if (r->element->kind == TYPE_COMPLEX)
        value = lower_operator(l, OPERATOR_MUL, r->element, old, value);
    else if (combiner_of(r) != IR_OP_COUNT)
        value = ir_binary(&l->b, combiner_of(r), old, value);
    else
        value = update_logically(l, &(LogicalUpdate){r, value}, old);
    lower_store(l, original, value);
}

static void copy_original(HdLowering *l, const HdOmpReduction *r, HdValue offset)
{
    lower_store(l, element_at(l, r, r->copy, offset),
                lower_load(l, element_at(l, r, r->original, offset)));
}

/* ---- The private copy ---- */

static bool is_small(const HdOmpReduction *r)
{
    return r->count->op == IR_CONST && r->count->number > 0 &&
           r->count->number <= MOST_SEPARATE_ELEMENTS;
}

typedef void ElementAction(HdLowering *l, const HdOmpReduction *r, HdValue offset);

static void for_each_element(HdLowering *l, const HdOmpReduction *r, ElementAction *action)
{
    int64_t size = (int64_t)type_size(r->element);
    if (is_small(r)) {
        for (int64_t i = 0; i < r->count->number; i++)
            action(l, r, ir_i64(&l->b, i * size));
        return;
    }
    HdBuilder after = l->b;
    HdCountedLoop loop = ir_counted_loop(&l->b, ir_i64(&l->b, 0), r->count, ir_i64(&l->b, 1));
    l->b = loop.body;
    action(l, r, ir_binary_const(&l->b, IR_MUL, loop.index, size));
    l->b = after;
}

static void make_copy(HdLowering *l, HdOmpReduction *r)
{
    uint64_t size = type_size(r->element);
    uint32_t align = (uint32_t)type_align(r->element);
    if (is_small(r)) {
        r->copy = ir_alloca(&l->b, (uint64_t)r->count->number * size, align);
    } else if (!is_general(r) && combiner_of(r) != IR_OP_COUNT) {
        r->copy = ir_build(&l->b, IR_REDUCTION_COPY, IR_PTR, r->count, NULL, NULL);
        describe(l, r, r->copy);
        return;
    } else {
        HdValue bytes = ir_binary_const(&l->b, IR_MUL, r->count, (int64_t)size);
        r->copy = ir_build(&l->b, IR_ALLOCA_DYNAMIC, IR_PTR, bytes, NULL, NULL);
        r->copy->align = align;
    }
    for_each_element(l, r, initialise_element);
}

/* The variable is moved so that its section falls on the copy. */
void lower_omp_begin_reduction(HdLowering *l, HdOmpReduction *r)
{
    make_copy(l, r);
    HdValue base = r->copy;
    if (!ir_is_const(r->offset, 0))
        base = ir_binary(&l->b, IR_PTRADD, base, fold(l, IR_SUB, ir_i64(&l->b, 0), r->offset));
    if (r->is_behind_pointer)
        ir_store(&l->b, MEM_PTR, lower_declare(l, r->variable), base);
    else
        lower_bind(l, r->variable, base);
}

void lower_omp_end_reduction(HdLowering *l, const HdOmpReduction *r)
{
    enum { OWN_LOCK = 2 }; /* those that the source names are odd, or 0 */
    if (r->is_scanned)
        return;
    if (is_general(r)) {
        HdInst *critical = ir_nullary(&l->b, IR_CRITICAL, IR_VOID);
        critical->number = OWN_LOCK;
        lower_enter_arm(l, critical, 0);
        for_each_element(l, r, combine_alone);
        lower_leave_arm(l, critical, NULL);
    } else if (r->copy->op == IR_REDUCTION_COPY) {
        describe(l, r, ir_build(&l->b, IR_REDUCE_ARRAY, IR_VOID, r->original, r->copy, r->count));
    } else {
        for_each_element(l, r, combine_element);
    }
}

/* ---- Scans ---- */

void lower_omp_scan(HdLowering *l, const HdOmpSharing *sharing, HdOmpScanPoint point)
{
    const HdOmpDirective *scan = sharing->directive->scan;
    const HdOmpClause *kind = scan ? openmp_clause(scan, CLAUSE_SCAN) : NULL;
    if (!kind)
        return;
    /* The part that makes an iteration's own value comes first if that is to be included. */
    HdOmpScanPoint input = kind->choice ? SCAN_BEFORE_BODY : SCAN_AT_DIRECTIVE;
    HdOmpScanPoint use = kind->choice ? SCAN_AT_DIRECTIVE : SCAN_BEFORE_BODY;
    VEC_FOR_EACH(r, &sharing->reductions) {
        if (r->is_scanned && point == input)
            for_each_element(l, r, initialise_element);
        if (r->is_scanned && point == input + 1)
            for_each_element(l, r, combine_alone);
        if (r->is_scanned && point == use)
            for_each_element(l, r, copy_original);
    }
}
