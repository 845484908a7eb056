/* What the parsers of clauses share. */
#pragma once

#include "front/openmp/internal.h"

typedef struct {
    HdParser *p;
    HdOmpDirective *directive;
    HdOmpClause clause;
} HdClauseReader;

/* ---- reader.c ---- */

typedef struct {
    const char *word;
    int value;
} HdClauseWord;

/* NULL, or 0 after an error, if the next word is none of them. */
#define ACCEPT_ONE_OF(p, words) clause_accept_one_of(p, words, COUNT_OF(words))
#define EXPECT_ONE_OF(p, words, what) clause_expect_one_of(p, words, COUNT_OF(words), what)
const HdClauseWord *clause_accept_one_of(HdParser *p, const HdClauseWord *words, size_t count);
int clause_expect_one_of(HdParser *p, const HdClauseWord *words, size_t count, const char *what);

/* Whether a colon ends a list of modifiers before the clause ends. */
bool clause_has_modifiers(const HdParser *p);
void clause_skip_arguments(HdClauseReader *r);
/* Refuses the next word, and gives up on the clause. */
void clause_refuse_word(HdClauseReader *r, const char *role);
/* Converted to that type; NULL after an error. */
HdExpr *clause_parse_integer(HdClauseReader *r, HdTypeKind kind);
void clause_parse_items(HdClauseReader *r);

/* What the C parser dislikes in a directive that is not ours must not stop the compilation, so it
 * goes to `held_back`. Returns the diagnostics to restore. */
HdDiags *clause_hold_back_errors(HdParser *p, const HdOmpDirective *directive, HdDiags *held_back);

/* ---- map_clause.c, reduction.c, allocate.c: what is between the parentheses ---- */

void clause_parse_map(HdClauseReader *r);
void clause_parse_motion(HdClauseReader *r);
void clause_parse_defaultmap(HdClauseReader *r);
void clause_parse_reduction(HdClauseReader *r);
void clause_parse_allocate(HdClauseReader *r);
void clause_parse_uses_allocators(HdClauseReader *r);
