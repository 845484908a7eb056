/* The host code of one offload construct. */
#pragma once

#include "host/editor.h"
#include "host/host.h"

/* The names of its variables end in `id`, so that nested constructs do not hide one another's. */
typedef struct {
    HdArena *arena;
    const HdHostUnit *host;
    HdEditor *editor;
    const HdOmpDirective *directive;
    const HdConstructPlan *plan; /* NULL unless it is guarded */
    uint32_t id;
    HdMap temporaries; /* their names, by the expression that they hold */
    uint32_t temporary_count, item_count;
    const HdOmpMapper *mapper; /* whose items are being written, or NULL */
} HdHostConstruct;

/* ---- construct.c ---- */

/* Writes what replaces the pragma. Returns what must follow the construct's statement. */
const char *host_open_construct(HdHostConstruct *c);

/* ---- clauses.c ---- */

/* Appends a clause as the host compiler is to see it; one that is only implied adds nothing. */
void host_put_clause(HdText *text, const HdEditor *e, const HdOmpDirective *directive,
                     const HdOmpClause *clause);
/* Whether a directive must be replaced, by what host_restate writes. That returns what must follow
 * its statement, or NULL. */
bool host_must_restate(const HdOmpDirective *directive);
const char *host_restate(HdEditor *e, const HdOmpDirective *directive);
/* Whether it depends on omp_all_memory. Then it follows a `taskwait`, and is not deferred. */
bool host_waits_for_all(const HdOmpDirective *directive);

/* ---- spelling.c ---- */

/* An integer, evaluated once however often it is asked for. NULL stands for 0. */
const char *host_spell_integer(HdHostConstruct *c, HdExpr *expr);
/* A path that openmp_path accepts, without side effects. A section gives its first element. */
const char *host_spell(HdHostConstruct *c, HdExpr *expr);
const char *host_spell_array_length(HdHostConstruct *c, const char *array);
const char *host_spell_section_length(HdHostConstruct *c, HdExpr *section);
/* The bytes that an item names. Stops the program if there are gaps between them. */
const char *host_spell_size(HdHostConstruct *c, HdExpr *item, const char *name);
const char *host_spell_flags(HdHostConstruct *c, uint32_t flags);

/* ---- items.c ---- */

/* Declares and fills the array of struct __heddle_item, and any list that it is the start of. */
void host_declare_items(HdHostConstruct *c);
/* What to declare firstprivate in a task; or NULL. */
const char *host_items_variable(const HdHostConstruct *c);
/* The items and their number, as arguments. */
const char *host_items_arguments(const HdHostConstruct *c);
/* A statement for when they are no longer needed, or "". */
const char *host_release_items(const HdHostConstruct *c);
/* Points the items of firstprivate aggregates at the variables that are now in scope. */
void host_locate_copies(HdHostConstruct *c);
/* What replaces `declare mapper`. */
void host_declare_mapper(HdEditor *e, const HdOmpMapper *mapper);

/* ---- device_addresses.c ---- */

/* After a `target data` region has mapped its items: finds their addresses, and opens a block. */
void host_use_device_addresses(HdHostConstruct *c);
/* Makes the region's statement use the variables that those give. */
void host_wrap_device_addresses(HdArena *arena, const HdOmpDirective *region, HdWrapList *wraps);
/* What a variable is called at a directive, which may be in such a region. */
const char *host_variable_name(HdArena *arena, const HdOmpDirective *at, const HdDecl *variable);
