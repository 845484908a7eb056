#include "compile/prelude.h"

static const HdPreludeName *find(const HdPrelude *prelude, const char *text)
{
    for (uint64_t i = hash_bytes(text, strlen(text));; i++) {
        const HdPreludeName *name = &prelude->names[i & (prelude->name_slots - 1)];
        if (!name->text || strcmp(prelude_strings + name->text, text) == 0)
            return name;
    }
}

const char *prelude_macro(const HdPrelude *prelude, const char *name)
{
    uint32_t macro = find(prelude, name)->macro;
    return macro ? prelude_strings + macro : NULL;
}

HdBytes prelude_header(const char *path)
{
    for (const HdPreludeHeader *header = prelude_headers; header->path; header++)
        if (strcmp(prelude_strings + header->path, path) == 0)
            return (HdBytes){prelude_strings + header->text.first, header->text.count};
    return (HdBytes){0};
}

void prelude_note_name(HdPreludeChoice *choice, const char *name)
{
    const HdPreludeName *found = find(choice->prelude, name);
    if (found->pieces.count)
        VEC_PUSH(choice->arena, &choice->named, found);
    choice->names_std |= strcmp(name, "std") == 0;
}

static void choose(const HdPreludeChoice *choice, bool *is_chosen, HdPreludeRun links)
{
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t index = choice->prelude->links[links.first + i];
        const HdPreludePiece *piece = &choice->prelude->pieces[index];
        if (!is_chosen[index] && (choice->names_std || !piece->is_in_std)) {
            is_chosen[index] = true;
            choose(choice, is_chosen, piece->needs);
        }
    }
}

void prelude_write(HdText *out, const HdPreludeChoice *choice)
{
    const HdPrelude *prelude = choice->prelude;
    bool *is_chosen = ARENA_ARRAY(choice->arena, bool, prelude->piece_count);
    VEC_FOR_EACH(name, &choice->named)
        choose(choice, is_chosen, (*name)->pieces);
    const bool *end = is_chosen + prelude->piece_count;
    for (const bool *at = is_chosen; (at = memchr(at, true, (size_t)(end - at))); at++) {
        HdPreludeRun text = prelude->pieces[at - is_chosen].text;
        text_append(out, prelude_strings + text.first, text.count);
    }
}
