/* Walking the syntax tree, and questions about it. */
#include "front/ast.h"

#include <string.h>

const HdAttribute *ast_attribute(const HdDecl *decl, const char *name)
{
    VEC_FOR_EACH(attribute, &decl->attributes)
        if (strcmp(attribute->name, name) == 0)
            return attribute;
    return NULL;
}

static void visit_initializer(const HdVisitor *visitor, const HdDecl *decl)
{
    if (decl->init)
        VEC_FOR_EACH(item, &decl->init->items)
            ast_visit_expr(visitor, item->value);
}

void ast_visit_expr(const HdVisitor *visitor, HdExpr *expr)
{
    if (!expr || (visitor->expr && !visitor->expr(visitor->context, expr)))
        return;
    VEC_FOR_EACH(length, &expr->vla_lengths)
        visit_initializer(visitor, *length);
    if (expr->kind == EXPR_CONDITIONAL)
        ast_visit_expr(visitor, expr->condition);
    if (expr->left)
        ast_visit_expr(visitor, expr->left);
    if (expr->right)
        ast_visit_expr(visitor, expr->right);
    VEC_FOR_EACH(arg, &expr->args)
        ast_visit_expr(visitor, *arg);
    if (expr->kind == EXPR_SECTION)
        ast_visit_expr(visitor, expr->length);
    else if (expr->kind == EXPR_COMPOUND_LITERAL)
        visit_initializer(visitor, expr->decl);
    else if (expr->kind == EXPR_STATEMENT)
        ast_visit_stmt(visitor, expr->body);
}

void ast_visit_stmt(const HdVisitor *visitor, HdStmt *stmt)
{
    if (!stmt || (visitor->stmt && !visitor->stmt(visitor->context, stmt)))
        return;
    VEC_FOR_EACH(decl, &stmt->decls)
        visit_initializer(visitor, *decl);
    VEC_FOR_EACH(operand, &stmt->operands)
        ast_visit_expr(visitor, *operand);
    if (stmt->kind == STMT_COMPOUND)
        VEC_FOR_EACH(child, &stmt->stmts)
            ast_visit_stmt(visitor, *child);
    ast_visit_stmt(visitor, stmt->init);
    if (stmt->kind != STMT_DO)
        ast_visit_expr(visitor, stmt->expr);
    ast_visit_stmt(visitor, stmt->body);
    if (stmt->kind == STMT_DO)
        ast_visit_expr(visitor, stmt->expr);
    ast_visit_expr(visitor, stmt->step);
    ast_visit_stmt(visitor, stmt->otherwise);
}

static bool find_side_effect(void *context, HdExpr *expr)
{
    bool *found = context;
    switch (expr->kind) {
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN:
    case EXPR_CALL:
    case EXPR_BUILTIN:
    case EXPR_VA_ARG:
    case EXPR_STATEMENT: *found = true; break;
    case EXPR_CAST:
        *found |= expr->cast == CAST_LOAD && (expr->left->type->qualifiers & QUAL_VOLATILE);
        break;
    default: break;
    }
    *found |= expr->vla_lengths.count > 0;
    return !*found;
}

bool ast_has_side_effects(HdExpr *expr)
{
    bool found = false;
    ast_visit_expr(&(HdVisitor){.expr = find_side_effect, .context = &found}, expr);
    return found;
}

char *ast_patched_text(HdArena *arena, const HdUnit *unit, HdSpan span)
{
    char *text = arena_alloc(arena, span.end - span.begin + 1);
    memcpy(text, unit->text.data + span.begin, span.end - span.begin);
    VEC_FOR_EACH(edit, &unit->edits) {
        if (!edit->is_in_place || edit->span.begin < span.begin || edit->span.end > span.end)
            continue;
        const char *from = edit->replacement;
        for (uint32_t at = edit->span.begin; at < edit->span.end; at++)
            text[at - span.begin] = (char)(*from ? *from++ : ' ');
    }
    return text;
}
