/* `use_device_ptr` and `use_device_addr`.
 *
 * A pointer is hidden by another of the same name. Any other variable must keep its type and have a
 * new address, so each mention of it is replaced. */
#include "host/construct.h"
#include "host/overloads.h"

static bool is_renamed(const HdOmpClause *clause, HdExpr *item)
{
    return clause->kind == CLAUSE_USE_DEVICE_PTR && openmp_names_own_address(clause, item);
}

static bool renames(const HdOmpDirective *region, const HdDecl *variable)
{
    VEC_FOR_EACH(clause, &region->clauses)
        VEC_FOR_EACH(item, &clause->items)
            if (is_renamed(clause, *item) && openmp_path(*item).variable == variable)
                return true;
    return false;
}

static const char *holder_name(HdArena *arena, const HdOmpDirective *region, const char *name)
{
    return arena_printf(arena, "__heddle_use_%u_%s", region->span.begin, name);
}

const char *host_variable_name(HdArena *arena, const HdOmpDirective *at, const HdDecl *variable)
{
    for (const HdOmpDirective *outer = at->parent; outer; outer = outer->parent)
        if (renames(outer, variable))
            return arena_printf(arena, "(*%s)", holder_name(arena, outer, variable->name));
    return variable->name;
}

void host_use_device_addresses(HdHostConstruct *c)
{
    HdText shadows = {.arena = c->arena};
    VEC_FOR_EACH(clause, &c->directive->clauses) {
        if (clause->kind != CLAUSE_USE_DEVICE_PTR)
            continue;
        VEC_FOR_EACH(item, &clause->items) {
            const char *name = openmp_path(*item).variable->name;
            const char *holder = holder_name(c->arena, c->directive, name);
            const char *address = is_renamed(clause, *item) ? "&" : "";
            editor_line(c->editor,
                        "__typeof__(%s%s) %s = "
                        "__heddle_device_address(__heddle_where_%u, (const void *)%s%s);",
                        address, name, holder, c->id, address, name);
            if (!*address)
                text_printf(&shadows, " __typeof__(%s) %s = %s;", name, name, holder);
        }
    }
    editor_line(c->editor, "{%s", text_string(&shadows));
}

typedef struct {
    HdArena *arena;
    const HdOmpDirective *region;
    const HdDecl *variable;
    HdWrapList *wraps;
} HdRenamer;

static bool rename_in_expr(void *context, HdExpr *expr)
{
    const HdRenamer *r = context;
    if (expr->kind == EXPR_DECL && expr->decl == r->variable) {
        const char *holder = holder_name(r->arena, r->region, r->variable->name);
        VEC_PUSH(r->arena, r->wraps,
                 host_replacement(expr->span, arena_printf(r->arena, "(*%s)", holder)));
    }
    return true;
}

/* A region that runs on the host after all has the host's variable. */
static bool rename_in_stmt(void *context, HdStmt *stmt)
{
    const HdRenamer *r = context;
    const HdOmpDirective *inner = stmt->kind == STMT_OMP ? stmt->directive : NULL;
    return !inner || !(inner->leaves & OMP_TARGET || renames(inner, r->variable) ||
                       openmp_clause_naming(inner, CLAUSE_PRIVATE, r->variable));
}

void host_wrap_device_addresses(HdArena *arena, const HdOmpDirective *region, HdWrapList *wraps)
{
    VEC_FOR_EACH(clause, &region->clauses) {
        VEC_FOR_EACH(item, &clause->items) {
            HdRenamer r = {arena, region, openmp_path(*item).variable, wraps};
            if (is_renamed(clause, *item))
                ast_visit_stmt(&(HdVisitor){rename_in_stmt, rename_in_expr, &r},
                               region->stmt->body);
        }
    }
}
