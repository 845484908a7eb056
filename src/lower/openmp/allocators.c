/* Variables that an allocator provides. They are ordinary ones, aligned as it asks. */
#include "lower/openmp/internal.h"

static HdValue call(HdLowering *l, const char *name, HdValue *args, uint32_t count)
{
    return lower_call_library(l, name, IR_I64, (HdValueList){args, count, count});
}

void lower_omp_make_allocators(HdLowering *l, const HdOmpDirective *directive)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->kind != CLAUSE_USES_ALLOCATOR)
            continue;
        HdValue args[] = {ir_i64(&l->b, 0), ir_i32(&l->b, clause->choice),
                          clause->expr ? lower_value(l, clause->expr)
                                       : ir_const(l->b.fn, IR_PTR, 0)};
        HdDecl *variable = clause->items.items[0]->decl;
        HdValue handle = lower_convert(l, call(l, "omp_init_allocator", args, COUNT_OF(args)),
                                       type_basic(TYPE_ULONG), variable->type);
        lower_store(l, lower_object_at(lower_declare(l, variable), variable->type), handle);
    }
}

HdValue lower_omp_allocate(HdLowering *l, const HdType *type, uint32_t align, HdExpr *allocator)
{
    HdValue asked =
        call(l, "__heddle_allocator_alignment", (HdValue[]){lower_value(l, allocator)}, 1);
    HdValue alignment = ir_binary_const(&l->b, IR_UMAX, asked, align);
    HdValue size = ir_binary(&l->b, IR_ADD, lower_size(l, type), alignment);
    HdValue room = ir_build(&l->b, IR_ALLOCA_DYNAMIC, IR_PTR, size, NULL, NULL);
    room->align = align;
    HdValue negated =
        ir_binary(&l->b, IR_SUB, ir_i64(&l->b, 0), ir_convert(&l->b, IR_BITCAST, IR_I64, room));
    HdValue mask = ir_binary_const(&l->b, IR_SUB, alignment, 1);
    return ir_binary(&l->b, IR_PTRADD, room, ir_binary(&l->b, IR_AND, negated, mask));
}

HdValue lower_omp_declare_private(HdLowering *l, const HdOmpDirective *directive, HdDecl *variable)
{
    const HdOmpClause *clause = openmp_clause_naming(directive, CLAUSE_ALLOCATE, variable);
    HdDecl copy = *variable;
    copy.allocator = NULL;
    if (clause) {
        copy.align = copy.align > (uint32_t)clause->choice ? copy.align : (uint32_t)clause->choice;
        copy.allocator = clause->expr;
    }
    return lower_declare_as(l, variable, &copy);
}
