/* Mutates text by whole tokens, since the result often still parses and so reaches later steps.
 * Half of all mutations stay libFuzzer's own. */
#include "../tests/tools/random-token.h"
#include "support/vec.h"

#include <string.h>

// NOLINTBEGIN(readability-identifier-naming)
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
// NOLINTEND(readability-identifier-naming)

enum { LONGEST_PIECE = 256 };

static HdBytes random_line(HdMutator *m)
{
    const char *start = random_token(m).data, *end = start;
    while (start > m->text.data + m->start && start[-1] != '\n')
        start--;
    while (end < m->text.data + m->text.size && *end++ != '\n') {
    }
    return (HdBytes){start, (size_t)(end - start)};
}

/* Numbers at the edges of types, and words that change what kind of thing is declared or named. */
static HdBytes unusual_token(HdMutator *m, HdBytes old)
{
    static const char *const numbers[] = {
        "0",
        "1",
        "-1",
        "31",
        "64",
        "65536",
        "0x7fffffff",
        "0x80000000",
        "0xffffffff",
        "4294967296",
        "(-2147483648)",
        "0x7fffffffffffffff",
        "1e999",
        "0.5f",
        "\"s\"",
        "0x8000000000000000",
        "{}",
        "(void)0",
        "nullptr",
        "0xffffffffffffffff",
    };
    static const char *const words[] = {
        "void",  "char",     "bool",     "double",     "long double", "__int128",        "_Float16",
        "half",  "float4",   "auto",     "const",      "static",      "extern",          "typedef",
        "union", "enum",     "struct S", "int *",      "int &",       "int[]",           "int()",
        "this",  "template", "sizeof",   "__shared__", "constexpr",   "_Complex double", "...",
    };
    const char *token = isdigit((unsigned char)*old.data) || !random_below(m, 4)
                            ? numbers[random_below(m, COUNT_OF(numbers))]
                            : words[random_below(m, COUNT_OF(words))];
    return (HdBytes){token, strlen(token)};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    char *text = (char *)data;
    HdMutator m = {{text, size}, 1, seed}; /* the first byte may choose options */
    if (size < 2 || random_below(&m, 2))
        return LLVMFuzzerMutate(data, size, most);
    size_t way = random_below(&m, 8);
    HdBytes old = way < 2 ? random_line(&m) : random_token(&m);
    HdBytes piece = way == 0   ? (HdBytes){"", 0}
                    : way == 1 ? random_line(&m)
                    : way < 5  ? unusual_token(&m, old)
                               : similar_token(&m, old);
    old.size = way == 1 ? 0 : old.size;
    if (piece.size > LONGEST_PIECE || size - old.size + piece.size > most)
        return LLVMFuzzerMutate(data, size, most);
    char copy[LONGEST_PIECE], *at = text + (old.data - text);
    memcpy(copy, piece.data, piece.size);
    memmove(at + piece.size, at + old.size, (size_t)(text + size - at) - old.size);
    memcpy(at, copy, piece.size);
    return size - old.size + piece.size;
}
