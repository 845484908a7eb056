/* Makes the tables of compile/prelude.h while heddle is being built:
 *
 *     heddle-prelude OUTPUT.c PRELUDE.h [NAME PATH]...
 *
 * Each file at PATH becomes the header of that NAME. */
#include "compile/prelude.h"
#include "front/cuda/sketch.h"
#include "front/preprocess/preprocess.h"

#include <errno.h>
#include <stdio.h>

typedef VEC(uint32_t) Indices;

typedef struct {
    const char *text, *macro;
    Indices pieces;
} Name;

/* What stands around a declaration. */
typedef struct {
    const char *opening, *closing;
    const HdOutline *outline;
} Surroundings;

typedef struct {
    const HdToken *first, *end;
    Surroundings around;
} Piece;

typedef struct {
    HdArena *arena;
    HdDiags *diags;
    HdMap headers; /* HdBytes by name */
    HdText strings, tables;
    HdMap offsets; /* in the strings, by text */
} Output;

typedef struct {
    Output *out;
    HdArena *arena;
    HdCudaSource *source;
    HdMap by_text;
    VEC(Name *) names;
    VEC(Piece) pieces;
    Indices links;
} Index;

/* The names that the front end looks up by itself when it meets another. */
static const struct {
    const char *name, *implied;
} implications[] = {
    {"new", "malloc"},
    {"delete", "free"},
    {"threadIdx", "uint3"},
    {"blockIdx", "uint3"},
    {"blockDim", "dim3"},
    {"gridDim", "dim3"},
    {"tuple", "tuple_size"},
    {"tuple", "get"},
    {"pair", "tuple_size"},
    {"pair", "get"},
    {"array", "tuple_size"},
    {"array", "get"},
    {"tuple_size", "tuple_element"},
};

static uint32_t add_string(Output *out, HdBytes text)
{
    void **slot = map_slot(out->arena, &out->offsets, text.data, text.size);
    if (!*slot) {
        *slot = arena_copy(out->arena, &(uint32_t){(uint32_t)out->strings.size}, sizeof(uint32_t));
        text_append(&out->strings, text.data, text.size);
        text_putc(&out->strings, '\0');
    }
    return *(uint32_t *)*slot;
}

static uint32_t add_word(Output *out, const char *text)
{
    return text ? add_string(out, (HdBytes){text, strlen(text)}) : 0;
}

static Name *name_of(Index *index, const char *text)
{
    Name *name = map_get_string(&index->by_text, text);
    if (!name) {
        name = arena_copy(index->arena, &(Name){.text = text}, sizeof *name);
        map_put_string(index->arena, &index->by_text, text, name);
        VEC_PUSH(index->arena, &index->names, name);
    }
    return name;
}

static void add_once(HdArena *arena, Indices *list, uint32_t number)
{
    VEC_FOR_EACH(other, list)
        if (*other == number)
            return;
    VEC_PUSH(arena, list, number);
}

/* ---- Preprocessing ---- */

static HdBytes find_header(const void *context, const char *path)
{
    const HdBytes *text = map_get_string(&((const Index *)context)->out->headers, path);
    return text ? *text : (HdBytes){0};
}

static void note_macro(void *context, const char *name, HdBytes definition)
{
    Index *index = context;
    Name *entry = name_of(index, arena_strdup(index->arena, name));
    entry->macro = NULL;
    if (!definition.data)
        return;
    const char *text = arena_strndup(index->arena, definition.data, definition.size);
    int parameters = *text == '(' ? (int)strcspn(text, ")") + 1 : 0;
    entry->macro =
        arena_printf(index->arena, "%s%.*s=%s", name, parameters, text, text + parameters);
}

static HdBytes preprocess_prelude(Index *index, HdNamedText prelude, bool has_fast_math)
{
    HdPreprocessOptions options = {.system_header = find_header,
                                   .context = index,
                                   .note_macro = note_macro,
                                   .listener = index,
                                   .is_cxx = true};
    VEC_PUSH(index->arena, &options.include_folders, PRELUDE_CUDA_FOLDER);
    VEC_PUSH(index->arena, &options.include_folders, PRELUDE_LIBC_FOLDER);
    VEC_PUSH(index->arena, &options.macros, (HdMacroFlag){.text = "__cplusplus=201703L"});
    if (has_fast_math)
        VEC_PUSH(index->arena, &options.macros, (HdMacroFlag){.text = "__USE_FAST_MATH__"});
    return preprocess(index->arena, index->out->diags, &options, prelude);
}

/* ---- Cutting ---- */

static const char *spell(const Index *index, const HdToken *first, const HdToken *last)
{
    return arena_strndup(index->arena, index->source->text.data + first->span.begin,
                         last->span.end - first->span.begin);
}

static const HdToken *end_of_declaration(const HdOutline *outline, const HdToken *first)
{
    const HdToken *end = first;
    while (end->kind != TOKEN_SEMICOLON && !token_ends_group(end))
        end = token_after(end);
    end += end->kind == TOKEN_SEMICOLON;
    VEC_FOR_EACH(it, &outline->all)
        if ((*it)->kind == SKETCH_FUNCTION && (*it)->body && (*it)->end > first && (*it)->end < end)
            end = (*it)->end;
    return end;
}

static const HdToken *add_piece(Index *index, Surroundings around, const HdToken *first)
{
    const HdToken *end = end_of_declaration(around.outline, first);
    bool is_named = false;
    VEC_FOR_EACH(it, &around.outline->all) {
        const HdToken *name = (*it)->name_token;
        if (name >= first && name < end && name->kind == TOKEN_IDENTIFIER) {
            add_once(index->arena, &name_of(index, name->name->text)->pieces, index->pieces.count);
            is_named = true;
        }
    }
    if (!is_named)
        diag_error(index->out->diags, first->loc, "no identifier leads to this declaration");
    VEC_PUSH(index->arena, &index->pieces, (Piece){first, end, around});
    return end;
}

static void cut(Index *index, Surroundings around, const HdToken *token)
{
    while (!token_ends_group(token)) {
        bool is_namespace = token->kind == TOKEN_NAMESPACE;
        if (token->kind == TOKEN_SEMICOLON) {
            token++;
        } else if ((is_namespace || token->kind == TOKEN_EXTERN) && token[2].kind == TOKEN_LBRACE) {
            Surroundings inner = {
                arena_printf(index->arena, "%s%s", around.opening, spell(index, token, token + 2)),
                arena_printf(index->arena, "}%s", around.closing), around.outline};
            if (is_namespace)
                inner.outline =
                    sketch_find(&around.outline->named, token[1].name).items[0]->members;
            cut(index, inner, token + 3);
            token = token_after(token + 2);
        } else {
            token = add_piece(index, around, token);
        }
    }
}

/* ---- Tables ---- */

static void put_links(Index *index, const Indices *list)
{
    text_printf(&index->out->tables, "{%u, %u}", index->links.count, list->count);
    VEC_FOR_EACH(number, list)
        VEC_PUSH(index->arena, &index->links, *number);
}

static bool is_in_std(const Piece *piece)
{
    return piece->around.outline->parent != NULL;
}

static Indices needs_of(Index *index, const Piece *piece)
{
    Indices needs = {0};
    for (const HdToken *token = piece->first; token < piece->end; token++) {
        const Name *name = token->name ? map_get_string(&index->by_text, token->name->text) : NULL;
        for (uint32_t i = 0; name && i < name->pieces.count; i++)
            if (is_in_std(piece) || !is_in_std(&index->pieces.items[name->pieces.items[i]]))
                add_once(index->arena, &needs, name->pieces.items[i]);
    }
    return needs;
}

static void put_pieces(Index *index, const char *variant)
{
    HdText *tables = &index->out->tables;
    text_printf(tables, "static const HdPreludePiece %s_pieces[] = {\n", variant);
    VEC_FOR_EACH(piece, &index->pieces) {
        /* Only namespace std needs to be told from the host's. */
        const char *opening = piece->around.opening, *closing = piece->around.closing;
        static const char for_device[] = "extern \"__heddle_device\" {";
        if (!is_in_std(piece) && text_starts_with(opening, for_device)) {
            opening += strlen(for_device);
            closing++;
        }
        const char *text = arena_printf(index->arena, "# %u \"%s\" 3\n%s%s%s\n",
                                        piece->first->loc.line, piece->first->loc.file, opening,
                                        spell(index, piece->first, piece->end - 1), closing);
        Indices needs = needs_of(index, piece);
        text_printf(tables, "{{%u, %zu}, ", add_word(index->out, text), strlen(text));
        put_links(index, &needs);
        text_printf(tables, ", %d},\n", is_in_std(piece));
    }
    text_puts(tables, "};\n");
}

static uint32_t put_names(Index *index, const char *variant)
{
    HdText *tables = &index->out->tables;
    uint32_t slots = 1;
    while (slots < 2 * index->names.count)
        slots *= 2;
    bool *is_taken = ARENA_ARRAY(index->arena, bool, slots);
    text_printf(tables, "static const HdPreludeName %s_names[%u] = {\n", variant, slots);
    VEC_FOR_EACH(it, &index->names) {
        const Name *name = *it;
        uint32_t slot = hash_bytes(name->text, strlen(name->text)) & (slots - 1);
        while (is_taken[slot])
            slot = (slot + 1) & (slots - 1);
        is_taken[slot] = true;
        uint32_t text = add_word(index->out, name->text);
        text_printf(tables, "[%u] = {%u, %u, ", slot, text, add_word(index->out, name->macro));
        put_links(index, &name->pieces);
        text_puts(tables, "},\n");
    }
    text_puts(tables, "};\n");
    return slots;
}

static void put_index(Output *out, HdNamedText prelude, const char *variant, bool has_fast_math)
{
    Index index = {.out = out, .arena = out->arena};
    HdBytes text = preprocess_prelude(&index, prelude, has_fast_math);
    index.source = cuda_scan(out->arena, out->diags, &(HdFrontOptions){.is_device_only = true},
                             prelude.name, text);
    if (out->diags->errors)
        return;
    cut(&index, (Surroundings){"", "", index.source->global}, index.source->tokens.items);
    for (size_t i = COUNT_OF(implications); i-- > 0;)
        VEC_FOR_EACH(piece, &name_of(&index, implications[i].implied)->pieces)
            add_once(out->arena, &name_of(&index, implications[i].name)->pieces, *piece);

    put_pieces(&index, variant);
    uint32_t slots = put_names(&index, variant);
    text_printf(&out->tables, "static const uint16_t %s_links[] = {", variant);
    VEC_FOR_EACH(link, &index.links)
        text_printf(&out->tables, "%u,", *link);
    text_printf(&out->tables, "};\nconst HdPrelude %s = {%s_names, %u, %s_pieces, %u, %s_links};\n",
                variant, variant, slots, variant, index.pieces.count, variant);
}

static HdBytes read_file(Output *out, const char *path)
{
    HdBytes text = text_read_file(out->arena, path);
    if (!text.data)
        diag_error(out->diags, (HdLoc){0}, "cannot read %s: %s", path, strerror(errno));
    return text.data ? text : (HdBytes){"", 0};
}

static void put_headers(Output *out, char **words)
{
    text_puts(&out->tables, "const HdPreludeHeader prelude_headers[] = {\n");
    for (; *words; words += 2) {
        HdBytes text = read_file(out, words[1]);
        map_put_string(out->arena, &out->headers, words[0],
                       arena_copy(out->arena, &text, sizeof text));
        uint32_t name = add_word(out, words[0]);
        text_printf(&out->tables, "{%u, {%u, %zu}},\n", name, add_string(out, text), text.size);
    }
    text_puts(&out->tables, "{0}};\n");
}

static void write_output(Output *out, const char *path)
{
    text_puts(&out->tables, "const char prelude_strings[] = ");
    text_put_quoted(&out->tables, out->strings.data, out->strings.size);
    FILE *file = fopen(path, "we");
    bool written = file && fprintf(file, "%s;\n", text_string(&out->tables)) >= 0;
    if (!file || fclose(file) != 0 || !written)
        diag_error(out->diags, (HdLoc){0}, "cannot write %s: %s", path, strerror(errno));
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc % 2 == 0) {
        fputs("usage: heddle-prelude OUTPUT.c PRELUDE.h [NAME PATH]...\n", stderr);
        return 2;
    }
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}};
    Output out = {&arena, &diags, .strings = {.arena = &arena}, .tables = {.arena = &arena}};
    text_putc(&out.strings, '\0'); /* so that no string is at 0 */
    text_puts(&out.tables, "#include \"compile/prelude.h\"\n");
    put_headers(&out, argv + 3);
    HdNamedText prelude = {"<heddle>/prelude.h", read_file(&out, argv[2])};
    put_index(&out, prelude, "prelude_accurate", false);
    put_index(&out, prelude, "prelude_fast_math", true);
    if (!diags.errors)
        write_output(&out, argv[1]);
    fputs(text_string(&diags.log), stderr);
    arena_free(&arena);
    return diags.errors != 0;
}
