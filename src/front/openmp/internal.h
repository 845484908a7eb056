/* What the parts of the OpenMP front end share. */
#pragma once

#include "front/constant.h"
#include "front/openmp/directive.h"
#include "front/openmp/hooks.h"

typedef struct {
    HdOnDevice on_device;
    HdLoc loc;
} HdOmpDeclareBlock;

/* A name in a mapper's text, and what it means there. */
typedef struct {
    const HdName *name;
    const HdDecl *decl;
} HdOmpUsedName;

/* A declared reduction or mapper. */
typedef struct {
    const HdScope *scope;
    const HdOmpDeclaredReduction *reduction;
    const HdOmpMapper *mapper;
    VEC(HdOmpUsedName) used_names;
} HdOmpScoped;

struct HdOmpParser {
    HdOmpDirective *current; /* whose body is being parsed */
    VEC(HdOmpDeclareBlock) declare_blocks;
    HdOmpVariant *pending_variants; /* for the next function */
    HdOmpVariant *variant_block;    /* the innermost `begin declare variant` */
    HdLoc variant_call_in_clause;
    VEC(HdOmpScoped) scoped;  /* oldest first */
    uint32_t copies;          /* how often metadirectives have the current statement parsed, or 0 */
    bool atomics_are_ordered; /* by default */
    uint32_t host_value_count, kernel_count, mapper_count;
};

/* ---- directive.c ---- */

/* Whether heddle, and not the host compiler alone, answers for the directive. */
bool openmp_is_ours(const HdOmpDirective *directive);
/* An error if it is ours, else the directive's `problem`. */
void openmp_complain(HdParser *p, HdOmpDirective *directive, HdLoc loc, const char *format, ...)
    DIAG_FORMAT(4);

/* These two start at TOKEN_PRAGMA_OMP. */
bool openmp_at_directive(const HdParser *p, const char *name);
void openmp_pass_name(HdParser *p);
/* These two take a whole pragma's tokens, ended by TOKEN_END. The second parses them in place of
 * the pragma that the parser is at, and then any statement. */
bool openmp_takes_statement(HdParser *p, HdTokenList pragma);
HdStmt *openmp_parse_directive(HdParser *p, HdTokenList pragma, bool is_block_item);

/* ---- metadirective.c, variant.c ---- */

HdStmt *openmp_parse_metadirective(HdParser *p, bool is_block_item);
/* Gives the pending variants to what has just been declared. */
void openmp_attach_variants(HdParser *p, HdDecl *base);
void openmp_finish_variants(HdParser *p);

/* ---- Each of these passes the rest of the pragma ---- */

void openmp_parse_clauses(HdParser *p, HdOmpDirective *directive);

void openmp_parse_declare_target(HdParser *p, HdOmpDirective *directive);
void openmp_parse_begin_declare_target(HdParser *p, HdOmpDirective *directive);
void openmp_parse_end_declare_target(HdParser *p, HdOmpDirective *directive);
void openmp_parse_requires(HdParser *p, HdOmpDirective *directive);
void openmp_parse_threadprivate(HdParser *p, HdOmpDirective *directive);
void openmp_parse_declare_variant(HdParser *p, HdOmpDirective *directive);
void openmp_parse_declare_reduction(HdParser *p, HdOmpDirective *directive);
void openmp_parse_declare_mapper(HdParser *p, HdOmpDirective *directive);
void openmp_parse_allocate(HdParser *p, HdOmpDirective *directive);
void openmp_parse_begin_declare_variant(HdParser *p, HdOmpDirective *directive);
void openmp_parse_end_declare_variant(HdParser *p, HdOmpDirective *directive);

/* ---- declare.c ---- */

bool openmp_is_visible(const HdParser *p, const HdOmpScoped *scoped);
/* Declares the variables that the initialisers of declared ones point to. */
void openmp_declare_implied(HdParser *p);
/* Under `requires unified_shared_memory`, makes devices use the host's variables. */
void openmp_share_variables(HdParser *p);

/* ---- Analyses, which run when the unit is parsed and has no error ---- */

void openmp_check_clauses(HdParser *p, HdOmpDirective *directive);
void openmp_check_nesting(HdParser *p, HdOmpDirective *directive);
void openmp_check_jumps(HdParser *p, HdDecl *function);
void openmp_analyse_loops(HdParser *p, HdOmpDirective *directive);
void openmp_analyse_atomic(HdParser *p, HdOmpDirective *directive);
/* Adds the clauses that the rules for data-sharing imply. */
void openmp_imply_sharing(HdParser *p, HdOmpDirective *directive);
void openmp_analyse_target(HdParser *p, HdOmpDirective *directive);
void openmp_analyse_data(HdParser *p, HdOmpDirective *directive);

bool openmp_is_private_around(const HdOmpDirective *directive, const HdDecl *variable);
/* Those declared outside the directive that its body needs, in the order of their first use. */
HdDeclList openmp_outer_variables(HdArena *arena, HdOmpDirective *directive);
/* Those that the whole construct needs: less what it privatises, plus what its clauses read. */
HdDeclList openmp_needed_variables(HdArena *arena, HdOmpDirective *directive);

/* ---- mapper.c ---- */

/* At the directive's pragma. */
void openmp_note_mappers(HdParser *p, HdOmpDirective *directive);
/* Gives each of its maps the mapper that applies. */
void openmp_choose_mappers(HdParser *p, HdOmpDirective *directive);

/* ---- map.c ---- */

/* The result is good until the next call. */
HdOmpMap *openmp_add_map(HdParser *p, HdOmpDirective *directive, HdExpr *item, uint32_t flags);
void openmp_add_named_maps(HdParser *p, HdOmpDirective *directive);
/* Adds the pointers through which a kernel reaches the mapped items. */
void openmp_map_pointer_chains(HdParser *p, HdOmpDirective *directive);
void openmp_group_maps(HdOmpDirective *directive);

/* ---- tree.c ---- */

/* Whether `part`, or an expression of the same form, occurs in `expr`. */
bool openmp_contains(HdExpr *expr, const HdExpr *part);
HdDecl *openmp_new_variable(HdArena *arena, const char *name, const HdType *type, HdLoc loc);
HdExpr *openmp_reference(HdArena *arena, HdDecl *variable, HdLoc loc);
