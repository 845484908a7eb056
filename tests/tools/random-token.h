/* Picks tokens of a text at random, for the mutators of the tests and the fuzzers. */
#pragma once

#include "support/map.h"
#include "support/text.h"

#include <ctype.h>

typedef struct {
    HdBytes text;
    size_t start; /* of the part that may change, which is not empty */
    uint64_t state;
} HdMutator;

static inline size_t random_below(HdMutator *m, size_t limit)
{
    m->state = hash_bytes(&m->state, sizeof m->state);
    return m->state % limit;
}

static inline bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* A word, a number, or one other character. */
static inline HdBytes random_token(HdMutator *m)
{
    const char *first = m->text.data + m->start, *limit = m->text.data + m->text.size;
    const char *at = first + random_below(m, m->text.size - m->start);
    while (at + 1 < limit && isspace((unsigned char)*at))
        at++;
    const char *end = at + 1;
    while (is_word(*at) && at > first && is_word(at[-1]))
        at--;
    while (is_word(*at) && end < limit && is_word(*end))
        end++;
    return (HdBytes){at, (size_t)(end - at)};
}

/* Mostly a word for a word, since that often still parses and so reaches the later stages. */
static inline HdBytes similar_token(HdMutator *m, HdBytes old)
{
    HdBytes token = random_token(m);
    for (int tries = 0; tries < 4 && is_word(*token.data) != is_word(*old.data); tries++)
        token = random_token(m);
    return token;
}
