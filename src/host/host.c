/* The host's translation unit: its directives replaced and its guards added, then its device code.
 */
#include "host/host.h"

#include "front/symbol.h"
#include "host/construct.h"
#include "host/overloads.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    HdArena *arena;
    const HdHostUnit *host;
    const HdUnit *unit;
    HdEditor editor;
    uint32_t construct_count;
} Rewriter;

static bool encloses_offload(const HdUnit *unit, const HdOmpDirective *directive)
{
    VEC_FOR_EACH(it, &unit->directives) {
        const HdOmpDirective *outer = (*it)->leaves & OMP_ANY_OFFLOAD ? (*it)->parent : NULL;
        while (outer && outer != directive)
            outer = outer->parent;
        if (outer)
            return true;
    }
    return false;
}

/* Each site names the image, and clang holds even a static initialiser to `default(none)`. */
static const char *image_sharing(const HdUnit *unit, const HdOmpDirective *directive)
{
    const HdOmpClause *clause = openmp_clause(directive, CLAUSE_DEFAULT);
    return clause && clause->choice != DEFAULT_SHARED && encloses_offload(unit, directive)
               ? " shared(__heddle_image_made_by_linking_with_heddle)"
               : "";
}

/* Returns what must follow its statement, or NULL. */
static const char *replace_directive(Rewriter *r, const HdOmpDirective *directive)
{
    HdEditor *e = &r->editor;
    const char *after = NULL;
    editor_begin_code(e, e->place);
    if (directive->leaves & OMP_ANY_OFFLOAD) {
        HdHostConstruct c = {.arena = r->arena, .host = r->host, .editor = e};
        c.directive = directive;
        c.plan = map_get_pointer(&r->host->plans, directive);
        c.id = r->construct_count++;
        after = host_open_construct(&c);
    } else if (directive->leaves == OMP_REQUIRES) {
        VEC_FOR_EACH(clause, &directive->clauses)
            editor_line(e, "#pragma omp requires %s", editor_source(e, clause->span));
    } else if (host_must_restate(directive)) {
        after = host_restate(e, directive);
    } else if (directive->mapper) {
        host_declare_mapper(e, directive->mapper);
    } else if (directive->variant.end) {
        editor_line(e, "#pragma omp %s%s", editor_source(e, directive->variant),
                    image_sharing(r->unit, directive));
    }
    editor_skip_to(e, directive->span.end);
    editor_end_code(e);
    return after;
}

/* ---- Wraps ---- */

static void insert(HdEditor *e, const char *code, uint32_t dropped)
{
    if (!code)
        return;
    editor_begin_code(e, e->place);
    editor_line(e, "%s", code);
    editor_skip_to(e, e->offset + dropped);
    editor_end_code(e);
}

/* Insertions first, then outer ones. They are in one array, so their addresses give their order in
 * it. */
static int compare_wraps(const void *left, const void *right)
{
    const HdWrap *a = *(const HdWrap *const *)left, *b = *(const HdWrap *const *)right;
    if (a->span.begin != b->span.begin)
        return a->span.begin < b->span.begin ? -1 : 1;
    bool a_is_empty = a->span.begin == a->span.end, b_is_empty = b->span.begin == b->span.end;
    if (a_is_empty != b_is_empty)
        return a_is_empty ? -1 : 1;
    if (a->span.end != b->span.end)
        return a->span.end > b->span.end ? -1 : 1;
    return (a > b) - (a < b);
}

static void write_wrapped(Rewriter *r, HdWrapList wraps, uint32_t end);

/* `next` points at the wrap, and is moved past those within it. The list ends in NULL. */
static void write_wrap(Rewriter *r, const HdWrap ***next)
{
    HdEditor *e = &r->editor;
    const HdWrap *wrap = *(*next)++;
    if (wrap->span.begin < e->offset)
        return; /* its text has been dropped */
    editor_copy_to(e, wrap->span.begin);
    if (wrap->between) {
        HdEditor start = *e;
        e->is_repeating = true;
        insert(e, wrap->before, 0);
        write_wrapped(r, wrap->first_wraps, wrap->span.end);
        *e = start;
    }
    const char *after = wrap->directive ? replace_directive(r, wrap->directive) : wrap->after;
    insert(e, wrap->between ? wrap->between : wrap->before, wrap->dropped);
    while (**next && (**next)->span.begin < wrap->span.end)
        write_wrap(r, next);
    editor_copy_to(e, wrap->span.end);
    if (wrap->appended)
        text_puts(e->out, wrap->appended);
    insert(e, after, 0);
}

static void write_wrapped(Rewriter *r, HdWrapList wraps, uint32_t end)
{
    const HdWrap **sorted = ARENA_ARRAY(r->arena, const HdWrap *, wraps.count + 1);
    for (uint32_t i = 0; i < wraps.count; i++)
        sorted[i] = &wraps.items[i];
    qsort((void *)sorted, wraps.count, sizeof(const HdWrap *), compare_wraps);
    while (*sorted)
        write_wrap(r, &sorted);
    editor_copy_to(&r->editor, end);
}

/* ---- Directives ---- */

/* In place of the alignment that an `allocate` directive asks for. */
static void align_variables(Rewriter *r, HdWrapList *wraps, const HdOmpClause *clause)
{
    const char *attribute =
        arena_printf(r->arena, "__attribute__((__aligned__(%d)))", clause->choice);
    VEC_FOR_EACH(item, &clause->items) {
        uint32_t name = (*item)->decl->span.begin;
        if (clause->choice > (int)type_align((*item)->type))
            VEC_PUSH(r->arena, wraps, host_replacement((HdSpan){name, name}, attribute));
    }
}

static void wrap_directive(Rewriter *r, HdWrapList *wraps, const HdOmpDirective *directive)
{
    if (directive->leaves == OMP_ALLOCATE && host_must_restate(directive))
        align_variables(r, wraps, directive->clauses.items);
    if (directive->leaves == OMP_TARGET_DATA)
        host_wrap_device_addresses(r->arena, directive, wraps);
    if (directive->leaves & (OMP_ANY_OFFLOAD | OMP_DECLARATION | OMP_REQUIRES) ||
        directive->variant.end || host_must_restate(directive)) {
        const HdStmt *body = directive->leaves & (OMP_ANY_OFFLOAD | OMP_TASK | OMP_SCOPE)
                                 ? directive->stmt->body
                                 : NULL;
        HdSpan span = {directive->span.begin, body ? body->span.end : directive->span.end};
        VEC_PUSH(r->arena, wraps, (HdWrap){.span = span, .directive = directive});
        return;
    }
    const char *sharing = image_sharing(r->unit, directive);
    if (*sharing)
        VEC_PUSH(
            r->arena, wraps,
            (HdWrap){.span = openmp_clause(directive, CLAUSE_DEFAULT)->span, .appended = sharing});
}

/* Wraps the edits from `edit` on and the directives that `part` gives. Those of a fork's first arm
 * go into the fork's own list. A fork comes before the directives that start with it. */
static void wrap_part(Rewriter *r, HdWrapList *wraps, uint32_t edit, HdFork part)
{
    uint32_t directive = part.first_directive;
    HdWrapList directives = {0};
    while (edit < part.edit_end) {
        const HdHostEdit *it = &r->unit->edits.items[edit++];
        if (!it->fork) {
            if (!it->is_in_place)
                VEC_PUSH(r->arena, wraps, host_replacement(it->span, it->replacement));
            continue;
        }
        HdWrap fork = {.span = it->span, .between = "} else {", .after = "}"};
        fork.before = arena_printf(r->arena, "if (%s) {", it->replacement);
        wrap_part(r, &fork.first_wraps, edit, *it->fork);
        VEC_PUSH(r->arena, wraps, fork);
        while (directive < it->fork->first_directive)
            wrap_directive(r, &directives, r->unit->directives.items[directive++]);
        directive = it->fork->directive_end;
        edit = it->fork->edit_end;
    }
    while (directive < part.directive_end)
        wrap_directive(r, &directives, r->unit->directives.items[directive++]);
    VEC_FOR_EACH(wrap, &directives)
        VEC_PUSH(r->arena, wraps, *wrap);
}

/* What only a device's code or another variant uses would seem unused. */
static HdWrap hush_unused(const HdUnit *unit)
{
    uint32_t start = 0; /* after the markers that name the unit */
    for (const char *text = unit->text.data; text[start] == '#';) {
        start += (uint32_t)strcspn(text + start, "\n");
        start += text[start] == '\n';
    }
    return host_replacement((HdSpan){start, start},
                            "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                            "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n"
                            "#pragma GCC diagnostic ignored \"-Wunused-const-variable\"\n"
                            "#pragma GCC diagnostic ignored \"-Wunused-but-set-variable\"\n"
                            "#pragma GCC diagnostic ignored \"-Wunused-parameter\"");
}

/* ---- Device code and variables ---- */

static void embed_ir(Rewriter *r, HdBytes ir)
{
    enum { BYTES_PER_LINE = 1024 };
    HdEditor *e = &r->editor;
    editor_line(e,
                "static const char __heddle_ir[%zu] __attribute__((__used__, __retain__, "
                "__aligned__(8), __section__(\"heddle_ir\"))) =",
                ir.size);
    for (size_t done = 0; done < ir.size; done += BYTES_PER_LINE) {
        size_t left = ir.size - done;
        text_put_quoted(e->out, ir.data + done, left < BYTES_PER_LINE ? left : BYTES_PER_LINE);
        text_puts(e->out, left <= BYTES_PER_LINE ? ";\n" : "\n");
    }
}

static bool is_registered(const HdDecl *decl)
{
    return decl->kind == DECL_VARIABLE && decl->is_defined && decl->linkage != LINKAGE_NONE &&
           (decl->on_device == ON_DEVICE_ENTER || decl->on_device == ON_DEVICE_LINK);
}

/* The earliest priority lets the user's own constructors and destructors offload. */
static void write_registrar(Rewriter *r, const char *when, const char *action, uint32_t count)
{
    editor_line(&r->editor,
                "__attribute__((__%s__(101))) static void __heddle_%s_unit(void) { "
                "__heddle_%s_variables(&__heddle_image_made_by_linking_with_heddle, "
                "__heddle_variables, %u); }",
                when, action, action, count);
}

static void register_variables(Rewriter *r)
{
    HdEditor *e = &r->editor;
    uint32_t count = 0;
    VEC_FOR_EACH(it, &r->unit->decls) {
        const HdDecl *decl = *it;
        if (!is_registered(decl))
            continue;
        if (!count++)
            editor_line(e, "static const struct __heddle_variable __heddle_variables[] = {");
        editor_line(e, "{%s, (void *)&%s, %llu, %d},",
                    editor_quote(e, symbol_device_name(r->unit, decl)), decl->name,
                    (unsigned long long)type_size(decl->type), decl->on_device == ON_DEVICE_LINK);
    }
    if (!count)
        return;
    editor_line(e, "};");
    write_registrar(r, "constructor", "register", count);
    write_registrar(r, "destructor", "unregister", count);
}

void host_rewrite(HdText *out, const HdHostUnit *host, HdBytes ir)
{
    const HdUnit *unit = host->unit;
    Rewriter r = {out->arena, host, unit, editor_start(out, unit), 0};
    HdWrapList wraps = {0};
    VEC_FOR_EACH(wrap, &host->wraps)
        VEC_PUSH(r.arena, &wraps, *wrap);
    if (unit->arch.is_used)
        VEC_PUSH(r.arena, &wraps, hush_unused(unit));
    host_wrap_overloads(r.arena, unit, &wraps);
    wrap_part(&r, &wraps, 0, (HdFork){0, unit->directives.count, unit->edits.count});
    write_wrapped(&r, wraps, (uint32_t)unit->text.size);

    editor_begin_code(&r.editor, r.editor.place);
    host_write_dispatchers(&r.editor, unit);
    if (ir.size)
        embed_ir(&r, ir);
    register_variables(&r);
    if (unit->shares_memory)
        editor_line(&r.editor,
                    "__attribute__((__constructor__(101))) static void __heddle_require(void) { "
                    "__heddle_require_shared_memory(%s); }",
                    editor_quote(&r.editor, unit->path));
}
