/* Clauses for the version of a region that runs on the host. Host compilers refuse some forms that
 * devices take, so those are put in an older way with the same effect. */
#include "host/construct.h"

#include <string.h>

/* With a last value to find, only the whole nest will do. */
static bool is_partly_shared(const HdOmpDirective *directive)
{
    return directive->nest.shared_depth < directive->nest.loops.count && !directive->runs_in_order;
}

/* As in `teams loop` around `loop bind(parallel)`, with no `parallel` between them. */
static bool binds_through_loop(const HdOmpDirective *directive)
{
    return directive->leaves == OMP_LOOP && openmp_loop_binding(directive) == OMP_PARALLEL &&
           directive->parent && directive->parent->leaves & OMP_LOOP;
}

static void put_collapse(HdText *text, const HdOmpDirective *directive)
{
    const HdOmpNest *nest = &directive->nest;
    text_printf(text, " collapse(%u)", nest->shared_depth);
    for (uint32_t i = nest->shared_depth; i < nest->loops.count; i++) {
        const HdDecl *variable = nest->loops.items[i].variable;
        if (!openmp_declares(directive, variable) &&
            !openmp_clause_naming(directive, CLAUSE_PRIVATE, variable))
            text_printf(text, " private(%s)", variable->name);
    }
}

/* In place of `step(n)`, which an older compiler takes for a call. */
static void put_linear(HdText *text, const HdEditor *e, const HdOmpClause *clause)
{
    VEC_FOR_EACH(item, &clause->items) {
        text_printf(text, " linear(%s: %s)", (*item)->decl->name,
                    clause->expr ? editor_source(e, clause->expr->span) : "1");
    }
}

/* Such as `assume` and `unroll`, which an older compiler warns of. */
static bool is_hint_on_statement(const HdOmpDirective *directive)
{
    return directive->leaves == OMP_HINT && directive->stmt->body;
}

static bool is_about_allocators(const HdOmpClause *clause)
{
    return clause->kind == CLAUSE_ALLOCATE || !strcmp(clause->name, "uses_allocators");
}

/* The kind of memory is only a hint, and the host has one. */
static void put_allocate(HdText *text, const HdEditor *e, const HdOmpClause *clause)
{
    if (clause->kind == CLAUSE_ALLOCATE && (clause->expr || clause->choice))
        text_printf(text, " %s", editor_source(e, clause->span));
}

bool host_waits_for_all(const HdOmpDirective *directive)
{
    VEC_FOR_EACH(clause, &directive->clauses)
        if (clause->kind == CLAUSE_DEPEND && clause->choice)
            return true;
    return false;
}

static bool copies_into_scope(const HdOmpDirective *directive)
{
    return directive->leaves == OMP_SCOPE && openmp_clause(directive, CLAUSE_FIRSTPRIVATE);
}

void host_put_clause(HdText *text, const HdEditor *e, const HdOmpDirective *directive,
                     const HdOmpClause *clause)
{
    if ((host_waits_for_all(directive) &&
         (clause->kind == CLAUSE_DEPEND || clause->kind == CLAUSE_IF)) ||
        (copies_into_scope(directive) && clause->kind == CLAUSE_FIRSTPRIVATE))
        return;
    if (clause->kind == CLAUSE_COLLAPSE && is_partly_shared(directive))
        put_collapse(text, directive);
    else if (clause->kind == CLAUSE_LINEAR)
        put_linear(text, e, clause);
    else if (clause->kind == CLAUSE_BIND && binds_through_loop(directive))
        text_puts(text, " bind(thread)");
    else if (is_about_allocators(clause))
        put_allocate(text, e, clause);
    else if (clause->span.end)
        text_printf(text, " %s", editor_source(e, clause->span));
}

bool host_must_restate(const HdOmpDirective *directive)
{
    if (directive->leaves == OMP_ALLOCATE)
        return directive->clauses.count && !directive->clauses.items->expr;
    return directive->is_in_target &&
           (is_partly_shared(directive) || binds_through_loop(directive) ||
            is_hint_on_statement(directive) || host_waits_for_all(directive) ||
            copies_into_scope(directive) || openmp_clause(directive, CLAUSE_LINEAR) ||
            openmp_clause(directive, CLAUSE_ALLOCATE));
}

static void declare_copies(HdEditor *e, const HdOmpClause *clause)
{
    VEC_FOR_EACH(item, &clause->items) {
        const char *name = (*item)->decl->name;
        editor_line(e,
                    "const volatile void *__heddle_first_%s = &%s; __typeof__(%s) %s; "
                    "__builtin_memcpy((void *)&%s, (const void *)__heddle_first_%s, sizeof %s);",
                    name, name, name, name, name, name, name);
    }
}

const char *host_restate(HdEditor *e, const HdOmpDirective *directive)
{
    if (is_hint_on_statement(directive) || directive->leaves == OMP_ALLOCATE)
        return NULL;
    bool waits = host_waits_for_all(directive) && directive->leaves == OMP_TASK;
    bool has_block = waits || copies_into_scope(directive);
    if (has_block)
        editor_line(e, waits ? "{\n#pragma omp taskwait" : "{");
    HdText text = {.arena = e->out->arena};
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (copies_into_scope(directive) && clause->kind == CLAUSE_FIRSTPRIVATE)
            declare_copies(e, clause);
        host_put_clause(&text, e, directive, clause);
    }
    editor_line(e, "#pragma omp %s%s%s", directive->name, text_string(&text),
                waits ? " if(0)" : "");
    return has_block ? "}" : NULL;
}
