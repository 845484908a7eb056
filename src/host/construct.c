/* An offload construct as calls to the runtime.
 *
 *     {
 *         the site; the values of clauses; the items
 *         #pragma omp task ...              with nowait or depend
 *         if (!__heddle_target(...))
 *             #pragma omp target if(target: 0) ...
 *             the user's statement
 *     }
 *
 * The host compiler thus still checks the region, and builds the version that runs on the host. */
#include "host/construct.h"

#include "front/constant.h"

/* What the environment may choose. */
static const char *free_sizes(const HdOmpDirective *target)
{
    const HdOmpDirective *teams = target->leaves == OMP_TARGET ? openmp_only_child(target) : target;
    if (!teams || !(teams->leaves & OMP_TEAMS))
        return "";
    bool has_count = openmp_clause(teams, CLAUSE_NUM_TEAMS);
    if (openmp_clause(teams, CLAUSE_THREAD_LIMIT) || openmp_clause(target, CLAUSE_THREAD_LIMIT))
        return has_count ? "" : " | __HEDDLE_FREE_TEAMS";
    return has_count ? " | __HEDDLE_FREE_THREADS"
                     : " | __HEDDLE_FREE_TEAMS | __HEDDLE_FREE_THREADS";
}

static void declare_site(HdHostConstruct *c)
{
    const HdOmpDirective *directive = c->directive;
    const char *kernel = directive->offload.kernel_name;
    const char *flags = c->plan                      ? "__HEDDLE_GUARDED"
                        : c->host->copies_as_written ? "__HEDDLE_AS_WRITTEN"
                                                     : "0";
    editor_line(c->editor,
                "static struct __heddle_site __heddle_site_%u = "
                "{&__heddle_image_made_by_linking_with_heddle, %s, %u, %s, .__flags = %s%s};",
                c->id, editor_quote(c->editor, directive->loc.file), directive->loc.line,
                kernel ? editor_quote(c->editor, kernel) : "0", flags, free_sizes(directive));
}

static const char *value_of(const HdOmpClause *clause, const char *otherwise)
{
    return clause ? clause->host_value->name : otherwise;
}

static void declare_values(HdHostConstruct *c)
{
    const HdOmpDirective *directive = c->directive;
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->host_value)
            editor_line(c->editor, "int %s = %s(%s);", clause->host_value->name,
                        clause->kind == CLAUSE_IF ? "!!" : "",
                        editor_source(c->editor, clause->expr->span));
    }
    editor_line(c->editor, "int __heddle_where_%u = %s ? %s : __HEDDLE_HOST_DEVICE;", c->id,
                value_of(openmp_if_clause(directive, directive->leaves & OMP_ANY_OFFLOAD), "1"),
                value_of(openmp_clause(directive, CLAUSE_DEVICE), "__HEDDLE_DEFAULT_DEVICE"));
}

/* The arguments that all of the runtime's entry points begin with. */
static const char *common_arguments(const HdHostConstruct *c)
{
    return arena_printf(c->arena, "&__heddle_site_%u, __heddle_where_%u, %s", c->id, c->id,
                        host_items_arguments(c));
}

/* ---- The target task ---- */

static bool is_firstprivate(const HdOmpCapture *capture)
{
    return capture->passing == PASS_VALUE || capture->passing == PASS_POINTER ||
           capture->passing == PASS_COPY;
}

static bool is_host_value(const HdOmpDirective *directive, const HdDecl *variable)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->host_value == variable)
            return true;
    }
    return false;
}

static void put_clauses(HdHostConstruct *c, HdText *text, HdOmpClauseKind kind)
{
    VEC_FOR_EACH(clause, &c->directive->clauses)
        if (clause->kind == kind)
            text_printf(text, " %s", editor_source(c->editor, clause->span));
}

/* It holds the whole construct, since the items must name the task's own copies. */
static void open_reducing_task(HdHostConstruct *c)
{
    HdText text = {.arena = c->arena};
    put_clauses(c, &text, CLAUSE_TASK_REDUCTION);
    if (!host_waits_for_all(c->directive))
        put_clauses(c, &text, CLAUSE_DEPEND);
    editor_line(c->editor, "#pragma omp task default(shared) if(0)%s", text_string(&text));
}

static void write_task_pragma(HdHostConstruct *c)
{
    const HdOmpDirective *directive = c->directive;
    HdText text = {.arena = c->arena};
    text_printf(&text, "firstprivate(__heddle_where_%u", c->id);
    if (host_items_variable(c))
        text_printf(&text, ", %s", host_items_variable(c));
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->host_value)
            text_printf(&text, ", %s", clause->host_value->name);
    }
    VEC_FOR_EACH(capture, &directive->offload.captures) {
        if (is_firstprivate(capture) && !capture->witness &&
            !is_host_value(directive, capture->variable))
            text_printf(&text, ", %s", capture->variable->name);
    }
    VEC_FOR_EACH(constant, &directive->offload.constants)
        text_printf(&text, ", %s", (*constant)->name);
    text_puts(&text, openmp_clause(directive, CLAUSE_NOWAIT) && !c->plan ? ")" : ") if(0)");
    put_clauses(c, &text, CLAUSE_DEPEND);
    editor_line(c->editor, "#pragma omp task default(shared) %s", text_string(&text));
}

/* ---- The version that runs on the host ---- */

static void keep_clause(HdHostConstruct *c, HdText *text, const HdOmpClause *clause)
{
    const char *value = clause->host_value ? clause->host_value->name : NULL;
    switch (clause->kind) {
    case CLAUSE_DEPEND:
    case CLAUSE_DEVICE:
    case CLAUSE_HAS_DEVICE_ADDR:
    case CLAUSE_IS_DEVICE_PTR:
    case CLAUSE_MAP:
    case CLAUSE_TASK_REDUCTION:
    case CLAUSE_NOWAIT: return;
    case CLAUSE_USES_ALLOCATOR:
        text_printf(text, " firstprivate(%s)", clause->items.items[0]->decl->name);
        return;
    case CLAUSE_DEFAULTMAP:
        if (clause->choice != DEFAULT_FIRSTPRIVATE)
            return;
        break;
    case CLAUSE_IF:
        if (clause->leaves & OMP_PARALLEL)
            text_printf(text, " if(parallel: %s) firstprivate(%s)", value, value);
        else if (clause->leaves & OMP_SIMD)
            text_printf(text, " if(simd: %s) firstprivate(%s)", value, value);
        return;
    default: break;
    }
    if (value)
        text_printf(text, " %s(%s) firstprivate(%s)", clause->name, value, value);
    else
        host_put_clause(text, c->editor, c->directive, clause);
}

/* On the host, to be mapped only means not to be firstprivate. */
static void share_variable(HdText *text, const HdDecl *variable)
{
    text_printf(text, " map(tofrom: %s%s)", variable->name,
                type_is_complete(variable->type) ? "" : "[0:0]");
}

static bool is_device_own(const HdOmpDirective *directive, const HdDecl *variable)
{
    VEC_FOR_EACH(capture, &directive->offload.captures) {
        if (capture->variable == variable)
            return false;
    }
    return variable->on_device == ON_DEVICE_ENTER &&
           !openmp_clause_naming(directive, CLAUSE_PRIVATE, variable) &&
           !openmp_clause_naming(directive, CLAUSE_FIRSTPRIVATE, variable) &&
           !openmp_is_loop_variable(directive, variable);
}

/* Each hides the user's variable. Returns what destroys them. */
static const char *make_allocators(HdHostConstruct *c)
{
    HdText ends = {.arena = c->arena};
    VEC_FOR_EACH(clause, &c->directive->clauses) {
        if (clause->kind != CLAUSE_USES_ALLOCATOR)
            continue;
        const char *name = clause->items.items[0]->decl->name;
        editor_line(c->editor,
                    "__typeof__(%s) %s = omp_init_allocator(omp_default_mem_space, %d, "
                    "(void *)%s);",
                    name, name, clause->choice,
                    clause->expr ? editor_source(c->editor, clause->expr->span) : "0");
        text_printf(&ends, "omp_destroy_allocator(%s); ", name);
    }
    return text_string(&ends);
}

static void write_fallback_pragma(HdHostConstruct *c)
{
    const HdOmpDirective *directive = c->directive;
    HdText text = {.arena = c->arena};
    text_printf(&text, "%s if(target: 0)", directive->name);
    VEC_FOR_EACH(clause, &directive->clauses)
        keep_clause(c, &text, clause);
    VEC_FOR_EACH(capture, &directive->offload.captures) {
        if (!is_firstprivate(capture))
            share_variable(&text, capture->variable);
    }
    VEC_FOR_EACH(it, &directive->outer_variables) {
        if (is_device_own(directive, *it))
            share_variable(&text, *it);
    }
    editor_line(c->editor, "#pragma omp %s", text_string(&text));
}

/* ---- Constructs ---- */

/* A clause that sizes the launch, if the host knows its value. */
static const char *launch_size(const HdHostConstruct *c, HdOmpClauseKind kind)
{
    for (const HdOmpDirective *d = c->directive; d; d = openmp_only_child(d)) {
        const HdOmpClause *clause = openmp_clause(d, kind);
        int64_t value;
        bool is_constant = clause && constant_integer(clause->expr, &value);
        /* The kernel's own value may be another. */
        if ((d != c->directive && d->variant.end) ||
            (is_constant && c->host->unit->arch.is_constant))
            return NULL;
        if (clause && clause->host_value)
            return clause->host_value->name;
        if (is_constant)
            return arena_printf(c->arena, "%d", (int)value);
    }
    return NULL;
}

static const char *open_target(HdHostConstruct *c)
{
    const char *teams = launch_size(c, CLAUSE_NUM_TEAMS);
    const char *threads = launch_size(c, CLAUSE_NUM_THREADS);
    threads = threads ? threads : launch_size(c, CLAUSE_THREAD_LIMIT);

    editor_line(c->editor, "{");
    host_locate_copies(c);
    editor_line(c->editor, "if (!__heddle_target(%s, %s, %s)) {", common_arguments(c),
                teams ? teams : "0", threads ? threads : "0");
    const char *ends = make_allocators(c);
    write_fallback_pragma(c);
    return arena_printf(c->arena, "%s}%s }", ends, host_release_items(c));
}

static const char *open_data_region(HdHostConstruct *c)
{
    editor_line(c->editor, "__heddle_where_%u = __heddle_enter_data(%s);", c->id,
                common_arguments(c));
    host_use_device_addresses(c);
    return arena_printf(c->arena, "} __heddle_exit_data(%s);%s", common_arguments(c),
                        host_release_items(c));
}

static const char *open_body(HdHostConstruct *c)
{
    uint32_t leaves = c->directive->leaves;
    if (leaves & OMP_TARGET)
        return open_target(c);
    if (leaves == OMP_TARGET_DATA)
        return open_data_region(c);
    const char *function = leaves == OMP_ENTER_DATA  ? "enter_data"
                           : leaves == OMP_EXIT_DATA ? "exit_data"
                                                     : "update";
    editor_line(c->editor, "{ __heddle_%s(%s);%s }", function, common_arguments(c),
                host_release_items(c));
    return "";
}

const char *host_open_construct(HdHostConstruct *c)
{
    const HdOmpDirective *directive = c->directive;
    bool waits = host_waits_for_all(directive);
    bool reduces = openmp_clause(directive, CLAUSE_TASK_REDUCTION);
    editor_line(c->editor, waits ? "{\n#pragma omp taskwait" : "{");
    if (reduces) {
        open_reducing_task(c);
        editor_line(c->editor, "{");
    }
    editor_line(c->editor, EDITOR_HUSH);
    declare_site(c);
    declare_values(c);
    host_declare_items(c);
    editor_line(c->editor, EDITOR_UNHUSH);

    if (!waits && !reduces &&
        (openmp_clause(directive, CLAUSE_NOWAIT) || openmp_clause(directive, CLAUSE_DEPEND)))
        write_task_pragma(c);
    return arena_printf(c->arena, reduces ? "%s } }" : "%s }", open_body(c));
}
