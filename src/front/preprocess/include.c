/* Finds and enters files: those in memory, then beside the includer, then in the folders. */
#include "front/preprocess/internal.h"

#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST_INCLUDE = 200, WORK_TO_FIND_A_FILE = 500 };

typedef struct {
    const char *name; /* NULL after an error */
    bool is_quoted;
} HeaderName;

typedef struct {
    const char *path;          /* NULL if there is no such file */
    const HdNamedText *memory; /* or else it has these: */
    struct {
        uint64_t device, inode;
    } identity;
    uint32_t next_folder;
} Found;

static bool find_on_disk(const char *path, uint32_t next_folder, Found *found)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, R_OK) != 0)
        return false;
    *found = (Found){path, NULL, {status.st_dev, status.st_ino}, next_folder};
    return true;
}

static bool find_in_memory(const Preprocessor *pp, const char *name, Found *found)
{
    VEC_FOR_EACH(header, &pp->options->headers) {
        if (strcmp(header->name, name) == 0) {
            *found = (Found){.path = header->name, .memory = header};
            return true;
        }
    }
    return false;
}

/* No disk resolves the `..` in a path between the dialect's own headers. */
static const char *without_parents(HdArena *arena, const char *path)
{
    for (const char *up; (up = strstr(path, "/../"));) {
        const char *folder = memrchr(path, '/', (size_t)(up - path));
        if (!folder)
            break;
        path = arena_printf(arena, "%.*s%s", (int)(folder - path), path, up + strlen("/.."));
    }
    return path;
}

static bool find_at(Preprocessor *pp, const char *path, uint32_t next_folder, Found *found)
{
    const HdPreprocessOptions *options = pp->options;
    HdNamedText own = {without_parents(pp->arena, path), {0}};
    if (options->system_header)
        own.text = options->system_header(options->context, own.name);
    if (!own.text.data)
        return find_on_disk(path, next_folder, found);
    void **slot = map_slot(pp->arena, &pp->system_headers, own.name, strlen(own.name));
    *slot = *slot ? *slot : arena_copy(pp->arena, &own, sizeof own);
    *found = (Found){.path = own.name, .memory = *slot, .next_folder = next_folder};
    return true;
}

static Found find(Preprocessor *pp, HeaderName header, bool is_next)
{
    const PpFile *includer = &VEC_LAST(&pp->files);
    const char *name = header.name;
    Found found = {0};
    is_next &= pp->files.count > 1;
    if (!pp_spend(pp, WORK_TO_FIND_A_FILE) || (!is_next && find_in_memory(pp, name, &found)))
        return found;
    if (*name == '/') {
        find_on_disk(name, 0, &found);
        return found;
    }
    if (header.is_quoted && !is_next &&
        (pp->files.count > 1 || !pp->options->skips_source_folder)) {
        const char *slash = strrchr(includer->path, '/');
        int folder_length = slash ? (int)(slash + 1 - includer->path) : 0;
        const char *path = arena_printf(pp->arena, "%.*s%s", folder_length, includer->path, name);
        if (find_in_memory(pp, path, &found) || find_at(pp, path, 0, &found))
            return found;
    }
    for (uint32_t i = is_next ? includer->next_folder : 0; i < pp->options->include_folders.count;
         i++) {
        const char *folder = pp->options->include_folders.items[i];
        const char *separator = *folder && folder[strlen(folder) - 1] != '/' ? "/" : "";
        if (find_at(pp, arena_printf(pp->arena, "%s%s%s", folder, separator, name), i + 1, &found))
            break;
    }
    return found;
}

static PpSource *load(Preprocessor *pp, const Found *found)
{
    void **slot = found->memory
                      ? map_slot(pp->arena, &pp->sources, &found->memory, sizeof found->memory)
                      : map_slot(pp->arena, &pp->sources, &found->identity, sizeof found->identity);
    if (!*slot) {
        if (found->memory)
            diag_set_source(pp->diags, found->path, found->memory->text);
        pp->has_stopped |= diag_refuse_utf16(pp->diags, found->path);
        HdBytes text = diag_source(pp->diags, found->path);
        if (text.size > INT32_MAX) {
            pp_stop(pp, pp->origin, arena_printf(pp->arena, "%s is over 2 GiB", found->path));
            text.size = 0;
        }
        *slot = pp_splice(pp, text);
    }
    return *slot;
}

static void enter(Preprocessor *pp, const Found *found)
{
    PpSource *source = load(pp, found);
    if (source->is_once)
        return;
    pp_spend(pp, source->text.size / 8);
    VEC_PUSH(pp->arena, &pp->files,
             (PpFile){pp_scan_source(source, found->path), source, found->path, found->next_folder,
                      pp->conditions.count});
    pp_write_marker(pp, found->path, 1);
}

void pp_enter_source(Preprocessor *pp, HdNamedText source)
{
    const HdNamedText *memory = arena_copy(pp->arena, &source, sizeof source);
    enter(pp, &(Found){.path = source.name, .memory = memory});

    /* The file that is entered last is read first. */
    uint32_t count = pp->options->first_includes.count;
    Found *found = ARENA_ARRAY(pp->arena, Found, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = pp->options->first_includes.items[i];
        found[i] = find(pp, (HeaderName){name, true}, false);
        if (!found[i].path && !find_on_disk(name, 0, &found[i]))
            pp_stop(pp, (HdLoc){0}, arena_printf(pp->arena, "cannot find '%s' to include", name));
    }
    while (count && !pp->has_stopped)
        enter(pp, &found[--count]);
}

static HeaderName name_in_string(Preprocessor *pp, const PpToken *string)
{
    return (HeaderName){arena_strndup(pp->arena, string->text + 1, string->length - 2),
                        *string->text == '"'};
}

/* From tokens, which macros may give. A name in <> that is written out is not expanded. */
static HeaderName read_header_name(Preprocessor *pp)
{
    uint32_t contexts = pp->contexts.count;
    PpToken first = pp_next(pp);
    if (first.kind == PP_STRING && *first.text == '"')
        return name_in_string(pp, &first);
    PpToken (*next)(Preprocessor *) = pp->contexts.count == contexts ? pp_read : pp_next;
    HdText name = {.arena = pp->arena};
    for (PpToken token;
         pp_is(&first, "<") && (token = next(pp)).kind != PP_END && pp_spend(pp, token.length);) {
        if (pp_is(&token, ">"))
            return (HeaderName){text_string(&name), false};
        if (token.has_space)
            text_putc(&name, ' ');
        text_append(&name, token.text, token.length);
    }
    pp_error(pp, &first, "expected \"FILE\" or <FILE>");
    return (HeaderName){0};
}

void pp_include(Preprocessor *pp, const PpToken *directive, bool is_next)
{
    HeaderName header;
    PpToken token;
    if (pp_scan_header_name(pp, pp_scanner(pp), &token)) {
        header = name_in_string(pp, &token);
    } else {
        pp_begin_line(pp, pp_scanner(pp));
        header = read_header_name(pp);
        pp_end_line(pp);
    }
    pp_skip_line(pp, pp_scanner(pp));
    if (!header.name)
        return;
    Found found = find(pp, header, is_next);
    if (!found.path)
        pp_stop(pp, pp_loc(pp, directive),
                arena_printf(pp->arena, "cannot find '%s' to include", header.name));
    else if (pp->files.count >= DEEPEST_INCLUDE)
        pp_give_up(pp, pp_loc(pp, directive), "the depth of #include", DEEPEST_INCLUDE);
    else
        enter(pp, &found);
}

bool pp_has_include(Preprocessor *pp, bool is_next)
{
    HeaderName header = read_header_name(pp);
    return header.name && find(pp, header, is_next).path;
}
