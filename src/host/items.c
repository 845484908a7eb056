/* The items that a construct hands to the runtime: first a kernel's unmapped arguments, then the
 * storage to map. */
#include "host/construct.h"

#include "heddle/abi.h"

static const char *next_item(HdHostConstruct *c)
{
    return arena_printf(c->arena, "__heddle_items_%u[%u]", c->id, c->item_count++);
}

static const char *fixed_items(const HdHostConstruct *c)
{
    return c->item_count ? arena_printf(c->arena, "__heddle_items_%u", c->id) : "0";
}

static bool is_ever_mapped(const HdUnit *unit, const HdDecl *variable)
{
    VEC_FOR_EACH(it, &unit->directives) {
        VEC_FOR_EACH(map, &(*it)->offload.maps) {
            if (!map->is_lookup && map->item->kind == EXPR_DECL && map->item->decl == variable)
                return true;
        }
    }
    return false;
}

/* A deferred task may outlive a local pointer, whose address could then be anyone's. */
static bool can_attach(const HdHostConstruct *c, HdExpr *pointer)
{
    HdOmpPath path = openmp_path(pointer);
    if (path.pointer || path.variable->storage != STORAGE_AUTOMATIC)
        return true;
    if (path.variable->is_register)
        return false;
    return pointer->kind != EXPR_DECL || !openmp_clause(c->directive, CLAUSE_NOWAIT) ||
           is_ever_mapped(c->host->unit, path.variable);
}

/* ---- Maps ---- */

/* Whether an update moves it piece by piece. */
static bool may_have_gaps(const HdHostConstruct *c, const HdExpr *item)
{
    const HdExpr *array = openmp_subscripted_array(item);
    return c->directive->leaves == OMP_UPDATE &&
           ((item->kind == EXPR_SECTION && openmp_stride(item)) ||
            (array && openmp_is_section(array)));
}

static uint32_t count_repeats(const HdHostConstruct *c, const HdExpr *item)
{
    uint32_t count = 0;
    for (const HdExpr *part = item; part; part = openmp_subscripted_array(part))
        count += part->kind == EXPR_SECTION;
    return may_have_gaps(c, item) ? count : 0;
}

static const char *spell_stride(HdHostConstruct *c, const HdExpr *section)
{
    HdExpr *stride = openmp_stride(section);
    return stride ? host_spell_integer(c, stride) : "1";
}

static const char *name_of(HdHostConstruct *c, const HdOmpMap *map)
{
    HdSpan span = map->item->span;
    return editor_quote(c->editor, span.end ? editor_source(c->editor, span)
                                            : openmp_path(map->item).variable->name);
}

/* A pointer is looked up by its value, and anything else by its address. */
static const char *spell_looked_up(HdHostConstruct *c, const HdOmpMap *map)
{
    const HdOmpCapture *capture = &c->directive->offload.captures.items[map->argument];
    return arena_printf(c->arena, "%s%s", capture->passing == PASS_MAPPED ? "&" : "",
                        capture->variable->name);
}

static const char *spell_map_flags(HdHostConstruct *c, const HdOmpMap *map, const char *size)
{
    bool is_unread = c->plan && map_get_pointer(&c->plan->unread, map);
    bool counts = c->directive->leaves & (OMP_ENTER_DATA | OMP_EXIT_DATA) && !c->mapper;
    const char *flags = host_spell_flags(c, map->flags | (is_unread ? __HEDDLE_UNREAD : 0) |
                                                (counts ? __HEDDLE_COUNTS : 0));
    const uint64_t *largest_touched = map_get_pointer(&c->host->touched, c->directive);
    if (!largest_touched)
        return flags;
    return arena_printf(c->arena, "%s | (%s > %lluUL ? __HEDDLE_UNTOUCHED : 0)", flags, size,
                        (unsigned long long)*largest_touched);
}

/* As a compound literal. With gaps, it is only the first element. */
static const char *spell_map(HdHostConstruct *c, const HdOmpMap *map)
{
    HdOmpPath path = openmp_path(map->item);
    const char *name = name_of(c, map), *base, *begin, *size = "0", *pointer = "0";
    if (map->is_lookup) {
        base = begin = spell_looked_up(c, map);
    } else {
        HdExpr variable = {.kind = EXPR_DECL, .decl = path.variable};
        base = path.pointer ? host_spell(c, path.pointer)
                            : arena_printf(c->arena, "&%s", host_spell(c, &variable));
        begin = arena_printf(c->arena, "&%s", host_spell(c, map->item));
        size = may_have_gaps(c, map->item) ? arena_printf(c->arena, "sizeof *%s", begin)
                                           : host_spell_size(c, map->item, name);
        if (path.pointer && (c->mapper || can_attach(c, path.pointer)))
            pointer = arena_printf(c->arena, "(const void *)&%s", base);
    }
    return arena_printf(c->arena,
                        "(struct __heddle_item){__HEDDLE_MAP, %s, %d, %d, {(const void *)%s}, "
                        "(const void *)%s, %s, %s, %s}",
                        spell_map_flags(c, map, size), map->argument, map->group, base, begin, size,
                        pointer, name);
}

static void put_item(HdHostConstruct *c, const char *item, bool is_added)
{
    if (is_added)
        editor_line(c->editor, "__heddle_add_item(&__heddle_list_%u, &%s);", c->id, item);
    else
        editor_line(c->editor, "%s = %s;", next_item(c), item);
}

static void write_map(HdHostConstruct *c, const HdOmpMap *map, bool is_added)
{
    put_item(c, spell_map(c, map), is_added);
    for (HdExpr *part = map->item; part && may_have_gaps(c, map->item);
         part = openmp_subscripted_array(part)) {
        if (part->kind != EXPR_SECTION)
            continue;
        const char *stride = spell_stride(c, part);
        put_item(c,
                 arena_printf(c->arena,
                              "(struct __heddle_item){__HEDDLE_REPEAT, 0, -1, 0, {0}, "
                              "(const void *)(%s * sizeof %s), %s, 0, %s}",
                              stride, host_spell(c, part), host_spell_section_length(c, part),
                              name_of(c, map)),
                 is_added);
    }
}

/* ---- Lists ---- */

void host_declare_mapper(HdEditor *e, const HdOmpMapper *mapper)
{
    editor_line(e, "typedef %s __heddle_mapped_%u;", editor_source(e, mapper->type_text),
                mapper->id);
}

static void add_elements(HdHostConstruct *c, const char *item, const HdOmpMapper *mapper)
{
    editor_line(c->editor, "__heddle_add_elements(&__heddle_list_%u, &%s, %u, %llu, %s);", c->id,
                item, mapper->id, (unsigned long long)type_size(mapper->type),
                host_spell_flags(c, mapper->own_flags));
}

static void open_iterator(HdHostConstruct *c, const HdOmpIterator *iterator)
{
    const char *begin = host_spell_integer(c, iterator->begin);
    const char *end = host_spell_integer(c, iterator->end);
    const char *step = iterator->step ? host_spell_integer(c, iterator->step) : "1";
    const char *index = arena_printf(c->arena, "__heddle_index_%u", c->temporary_count++);
    const HdType *type = iterator->variable->type;
    editor_line(c->editor,
                "long %s;\nfor (%s = %s; %s > 0 ? %s < %s : %s < 0 && %s > %s; %s += %s) {", index,
                index, begin, step, index, end, step, index, end, index, step);
    editor_line(
        c->editor, "%s %s = %s;",
        type_spelling(c->arena, type_integer_of_size(type_size(type), type_is_signed(type))),
        iterator->variable->name, index);
}

/* A mapper takes each element of a section with gaps alone. */
static void list_with_gaps(HdHostConstruct *c, const HdOmpMap *map)
{
    HdText loops = {.arena = c->arena}, offset = {.arena = c->arena};
    for (HdExpr *part = map->item; part; part = openmp_subscripted_array(part)) {
        if (part->kind != EXPR_SECTION)
            continue;
        const char *stride = spell_stride(c, part);
        const char *index = arena_printf(c->arena, "__heddle_index_%u", c->temporary_count++);
        editor_line(c->editor, "long %s;", index);
        text_printf(&loops, "for (%s = 0; %s < (long)%s; %s++) ", index, index,
                    host_spell_section_length(c, part), index);
        text_printf(&offset, " + %s * %s * (long)sizeof %s", index, stride, host_spell(c, part));
    }
    editor_line(c->editor, "%s{ struct __heddle_item __heddle_piece = %s;", text_string(&loops),
                spell_map(c, map));
    editor_line(c->editor, "__heddle_piece.__begin = (const char *)__heddle_piece.__begin%s;",
                text_string(&offset));
    add_elements(c, "__heddle_piece", map->mapper);
    editor_line(c->editor, "}");
}

/* In a block of its own, so its temporaries are not those of any other. */
static void list_map(HdHostConstruct *c, const HdOmpMap *map)
{
    c->temporaries = (HdMap){0};
    uint32_t depth = map->clause ? map->clause->iterators.count : 0;
    editor_line(c->editor, "{");
    for (uint32_t i = 0; i < depth; i++)
        open_iterator(c, &map->clause->iterators.items[i]);
    if (!map->mapper) {
        write_map(c, map, true);
    } else if (!may_have_gaps(c, map->item)) {
        add_elements(c, spell_map(c, map), map->mapper);
    } else {
        list_with_gaps(c, map);
    }
    for (uint32_t i = 0; i <= depth; i++)
        editor_line(c->editor, "}");
}

static void list_members(HdHostConstruct *c, const HdOmpMapper *mapper)
{
    VEC_FOR_EACH(member, &mapper->members) {
        const char *at = arena_printf(c->arena, "(const char *)__heddle_list_%u.__element + %llu",
                                      c->id, (unsigned long long)member->offset);
        add_elements(
            c,
            arena_printf(c->arena,
                         "(struct __heddle_item){__HEDDLE_MAP, __HEDDLE_TO | __HEDDLE_FROM, -1, 0, "
                         "{%s}, %s, %llu, 0, \"a member\"}",
                         at, at,
                         (unsigned long long)member->count * type_size(member->mapper->type)),
            member->mapper);
    }
}

/* The user's text sees a copy of the element, since C has no references. */
static void list_mapper(HdHostConstruct *c, const HdOmpMapper *mapper)
{
    editor_line(c->editor, "case %u: {", mapper->id);
    list_members(c, mapper);
    if (mapper->directive) {
        editor_line(c->editor,
                    "__heddle_mapped_%u *__heddle_element = (void *)__heddle_list_%u.__element, "
                    "%s = *__heddle_element;",
                    mapper->id, c->id, mapper->variable->name);
        c->mapper = mapper;
        VEC_FOR_EACH(map, &mapper->directive->offload.maps)
            list_map(c, map);
        c->mapper = NULL;
    }
    editor_line(c->editor, "break; }");
}

static void declare_list(HdHostConstruct *c)
{
    const HdOmpOffload *offload = &c->directive->offload;
    editor_line(c->editor, "struct __heddle_list __heddle_list_%u;", c->id);
    editor_line(c->editor, "__heddle_begin_list(&__heddle_list_%u, %s, %u);", c->id, fixed_items(c),
                c->item_count);
    VEC_FOR_EACH(map, &offload->maps)
        if (openmp_is_listed(map))
            list_map(c, map);
    if (offload->mappers.count) {
        editor_line(c->editor, "while (__heddle_next_element(&__heddle_list_%u))", c->id);
        editor_line(c->editor, "switch (__heddle_list_%u.__mapper) {", c->id);
        VEC_FOR_EACH(mapper, &offload->mappers)
            list_mapper(c, *mapper);
        editor_line(c->editor, "}");
    }
    if (!(c->directive->leaves & (OMP_UPDATE | OMP_EXIT_DATA)))
        editor_line(c->editor, "__heddle_join_items(&__heddle_list_%u);", c->id);
}

/* ---- The rest ---- */

static void write_overwritten(HdHostConstruct *c, const HdOverwrite *overwrite)
{
    const char *item = next_item(c), *base = overwrite->base;
    editor_line(c->editor,
                "%s = (struct __heddle_item){__HEDDLE_OVERWRITTEN, 0, %d, 0, {(const void *)%s}, "
                "0, 0, %s%s, %s};",
                item, overwrite->argument, base, overwrite->argument < 0 ? "(const void *)&" : "0",
                overwrite->argument < 0 ? base : "", editor_quote(c->editor, base));
    editor_line(c->editor,
                "{ %s __heddle_find_overwritten(__heddle_steps, %u, __heddle_values, &%s); }",
                overwrite->declared, overwrite->step_count, item);
}

static const char *spell_witnessed_length(HdHostConstruct *c, const HdOmpCapture *capture)
{
    HdText array = {.arena = c->arena};
    text_printf(&array, capture->witness_is_typedef ? "(*(%s *)&__heddle_site_%u)" : "%s",
                capture->witness, c->id);
    for (uint32_t i = 0; i < capture->witness_depth; i++)
        text_puts(&array, "[0]");
    return host_spell_array_length(c, text_string(&array));
}

/* Bytes are copied, not read as a value: the variable need not have one yet. */
static void write_value(HdHostConstruct *c, const char *item, const HdOmpCapture *capture)
{
    const char *name = capture->variable->name;
    if (capture->witness)
        editor_line(c->editor, "%s.__base.__address = (const void *)%s;", item,
                    spell_witnessed_length(c, capture));
    else if (capture->passing == PASS_DEVICE_ADDRESS)
        editor_line(c->editor, "%s.__base.__address = (const void *)&%s;", item,
                    host_variable_name(c->arena, c->directive, capture->variable));
    else if (capture->variable->is_register || capture->variable->type->qualifiers & QUAL_VOLATILE)
        editor_line(c->editor,
                    "__builtin_memcpy(&%s.__base, (__typeof__((void)0, %s)[]){%s}, sizeof %s);",
                    item, name, name, name);
    else
        editor_line(c->editor, "__builtin_memcpy(&%s.__base, (const void *)&%s, sizeof %s);", item,
                    name, name);
}

static bool is_unmapped(const HdOmpCapture *capture)
{
    return capture->passing != PASS_MAPPED && capture->passing != PASS_POINTER;
}

static void write_unmapped(HdHostConstruct *c, const HdOmpCapture *capture, uint32_t argument)
{
    const char *item = next_item(c), *name = capture->witness ? "" : capture->variable->name;
    bool is_copy = capture->passing == PASS_COPY;
    editor_line(c->editor, "%s = (struct __heddle_item){%s, 0, %u, 0, {0}, 0, %s%s, 0, %s};", item,
                is_copy ? "__HEDDLE_PRIVATE" : "__HEDDLE_VALUE", argument,
                is_copy ? "sizeof " : "0", is_copy ? name : "", editor_quote(c->editor, name));
    if (!is_copy)
        write_value(c, item, capture);
}

void host_declare_items(HdHostConstruct *c)
{
    const HdOmpOffload *offload = &c->directive->offload;
    uint32_t count = c->plan ? c->plan->overwrites.count : 0;
    VEC_FOR_EACH(map, &offload->maps)
        count += openmp_is_listed(map) ? 0 : 1 + count_repeats(c, map->item);
    VEC_FOR_EACH(capture, &offload->captures)
        count += is_unmapped(capture);
    if (count)
        editor_line(c->editor, "struct __heddle_item __heddle_items_%u[%u];", c->id, count);

    for (uint32_t i = 0; i < offload->captures.count; i++)
        if (is_unmapped(&offload->captures.items[i]))
            write_unmapped(c, &offload->captures.items[i], i);
    VEC_FOR_EACH(map, &offload->maps)
        if (!openmp_is_listed(map))
            write_map(c, map, false);
    if (c->plan)
        VEC_FOR_EACH(overwrite, &c->plan->overwrites)
            write_overwritten(c, overwrite);
    if (offload->has_list)
        declare_list(c);
}

const char *host_items_variable(const HdHostConstruct *c)
{
    if (c->directive->offload.has_list)
        return arena_printf(c->arena, "__heddle_list_%u", c->id);
    return c->item_count ? fixed_items(c) : NULL;
}

static const char *all_items(const HdHostConstruct *c)
{
    return c->directive->offload.has_list
               ? arena_printf(c->arena, "__heddle_list_%u.__items", c->id)
               : fixed_items(c);
}

const char *host_items_arguments(const HdHostConstruct *c)
{
    return c->directive->offload.has_list
               ? arena_printf(c->arena, "%s, __heddle_list_%u.__count", all_items(c), c->id)
               : arena_printf(c->arena, "%s, %u", all_items(c), c->item_count);
}

const char *host_release_items(const HdHostConstruct *c)
{
    return c->directive->offload.has_list
               ? arena_printf(c->arena, " __heddle_end_list(&__heddle_list_%u);", c->id)
               : "";
}

void host_locate_copies(HdHostConstruct *c)
{
    uint32_t index = 0;
    VEC_FOR_EACH(capture, &c->directive->offload.captures) {
        if (capture->passing == PASS_COPY)
            editor_line(c->editor, "%s[%u].__begin = %s[%u].__base.__address = (const void *)&%s;",
                        all_items(c), index, all_items(c), index, capture->variable->name);
        index += is_unmapped(capture);
    }
}
