/* Sketches the declarations of namespaces and classes. What is not understood is passed over: the
 * host compiler reports it if it is wrong, and we do if device code turns out to need it. */
#include "front/cuda/sketch.h"

#include <string.h>

typedef struct {
    HdCudaSource *source;
    HdOutline *outline;
    uint32_t flags; /* that each declaration here has */
    uint32_t depth;
    bool is_for_device; /* within extern "__heddle_device" */
    const HdToken **too_deep;
} HdSketcher;

static void sketch_declarations(HdSketcher s, const HdToken *token);

/* ---- Outlines ---- */

HdSketchList sketch_find(const HdMap *map, const HdName *name)
{
    const HdSketchList *list = map_get_pointer(map, name);
    return list ? *list : (HdSketchList){0};
}

static void enter_name(HdArena *arena, HdMap *map, HdSketch *sketch)
{
    HdSketchList *list = map_get_pointer(map, sketch->name);
    if (!list) {
        list = ARENA_NEW(arena, HdSketchList);
        map_put_pointer(arena, map, sketch->name, list);
    }
    VEC_PUSH(arena, list, sketch);
}

/* A constant stays one that any code may use. */
static bool is_for_device_by_default(const HdSketcher *s, const HdSketch *sketch)
{
    if (!s->source->options.defaults_to_device ||
        sketch->flags & (SAYS_HOST | SAYS_GLOBAL | SAYS_SPACE))
        return false;
    if (sketch->kind != SKETCH_VARIABLE || s->outline->is_class || sketch->flags & SAYS_CONSTEXPR)
        return sketch->kind == SKETCH_FUNCTION;
    bool is_const = false;
    for (const HdToken *token = sketch->first; token < sketch->name_start; token++)
        is_const = token->kind == TOKEN_CONST || (is_const && token->kind != TOKEN_STAR);
    return !is_const && sketch->name_start == sketch->name_token;
}

/* NVRTC has next to no namespace std, so programs written for it declare their own. */
static void hide_library(const HdSketcher *s, const HdSketch *sketch)
{
    bool is_specialization =
        sketch->arguments || (sketch->header_count && sketch->headers[0][1].kind == TOKEN_GT);
    if (!s->source->options.is_device_only || sketch->name_token->in_system_header ||
        is_specialization || !s->outline->name || strcmp(s->outline->name->text, "std") != 0)
        return;
    HdSketchList *list = map_get_pointer(&s->outline->named, sketch->name);
    if (list && list->items[0]->name_token->in_system_header &&
        (sketch->body || sketch->kind != SKETCH_CLASS))
        list->count = 0;
}

static HdSketch *add(const HdSketcher *s, HdSketch draft)
{
    HdArena *arena = s->source->arena;
    HdOutline *outline = s->outline;
    HdSketch *sketch = arena_copy(arena, &draft, sizeof draft);
    sketch->flags |= is_for_device_by_default(s, sketch) ? SAYS_DEVICE : 0;
    VEC_PUSH(arena, &outline->all, sketch);
    if (!sketch->name || sketch->flags & SAYS_INSTANTIATE)
        return sketch;
    bool is_qualified = sketch->name_start != sketch->name_token && sketch->kind != SKETCH_USING;
    if (!is_qualified)
        hide_library(s, sketch);
    enter_name(arena,
               sketch->flags & SAYS_FRIEND ? &outline->friends
               : is_qualified              ? &outline->qualified
                                           : &outline->named,
               sketch);
    if (sketch->header_count && !is_qualified)
        map_put_pointer(arena, &s->source->templates, sketch->name, sketch);
    return sketch;
}

static HdOutline *new_outline(const HdSketcher *s, HdName *name)
{
    HdOutline *outline = ARENA_NEW(s->source->arena, HdOutline);
    *outline = (HdOutline){.parent = s->outline, .name = name};
    return outline;
}

static bool has_text(const HdSketcher *s, const HdToken *token, const char *start)
{
    return text_starts_with(s->source->text.data + token->span.begin, start);
}

static const HdToken *skip_declaration(const HdToken *token)
{
    for (; !token_ends_group(token); token = token_after(token))
        if (token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_LBRACE)
            return token_after(token);
    return token;
}

/* ---- Names and specifiers ---- */

uint32_t sketch_flag_of(HdTokenKind kind)
{
    static const uint32_t flags[TOKEN_KIND_COUNT] = {
        [TOKEN_DEVICE] = SAYS_DEVICE,
        [TOKEN_HOST] = SAYS_HOST,
        [TOKEN_GLOBAL] = SAYS_GLOBAL,
        [TOKEN_SHARED] = SAYS_SHARED,
        [TOKEN_CONSTANT] = SAYS_CONSTANT,
        [TOKEN_MANAGED] = SAYS_MANAGED,
        [TOKEN_NOINLINE] = SAYS_NOINLINE,
        [TOKEN_CONSTEXPR] = SAYS_CONSTEXPR,
        [TOKEN_STATIC] = SAYS_STATIC,
        [TOKEN_EXTERN] = SAYS_EXTERN,
        [TOKEN_INLINE] = SAYS_INLINE,
        [TOKEN_TYPEDEF] = SAYS_TYPEDEF,
        [TOKEN_FRIEND] = SAYS_FRIEND,
        [TOKEN_VIRTUAL] = SAYS_VIRTUAL,
        [TOKEN_EXPLICIT] = SAYS_EXPLICIT,
        [TOKEN_MUTABLE] = SAYS_MUTABLE,
        [TOKEN_THREAD_LOCAL] = SAYS_THREAD_LOCAL,
    };
    return flags[kind];
}

/* Passes attributes, qualifiers and the keywords that are flags. */
static const HdToken *read_flags(const HdSketcher *s, HdSketch *draft, const HdToken *token)
{
    for (;; token++) {
        for (const HdToken *end = skip_attributes(token); token < end; token++) {
            bool is_device = token->kind == TOKEN_STRING && has_text(s, token, "\"device:");
            if (is_device || (token->kind == TOKEN_STRING && has_text(s, token, "\"host:"))) {
                draft->flags |= is_device ? SAYS_DEVICE : SAYS_HOST;
                *(is_device ? &draft->arch : &draft->host_arch) = token;
            }
        }
        HdTokenKind kind = token->kind;
        draft->flags |= sketch_flag_of(kind);
        if ((kind == TOKEN_DEVICE || kind == TOKEN_HOST) && token[1].kind == TOKEN_LPAREN &&
            token[2].kind == TOKEN_STRING) {
            *(kind == TOKEN_DEVICE ? &draft->arch : &draft->host_arch) = token + 2;
            token += 1 + token[1].reach;
        } else if (!sketch_flag_of(kind) && !(kind >= TOKEN_CONST && kind <= TOKEN_RESTRICT) &&
                   kind != TOKEN_EXTENSION && kind != TOKEN_REGISTER && kind != TOKEN_TYPENAME) {
            return token;
        }
    }
}

static bool starts_name(const HdToken *token)
{
    return token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_SCOPE ||
           token->kind == TOKEN_TILDE || token->kind == TOKEN_OPERATOR;
}

/* One part of a qualified name. */
static const HdToken *read_name_part(const HdSketcher *s, HdSketch *draft, const HdToken *token)
{
    HdCudaSource *source = s->source;
    const HdName *outer = draft->name_token      ? draft->name
                          : s->outline->is_class ? s->outline->name
                                                 : NULL;
    draft->name_token = token;
    draft->name = token->name;
    if (token->kind == TOKEN_OPERATOR) {
        token = skip_operator_name(source, token, &draft->name);
        while (draft->name == source->conversion && token->kind != TOKEN_LPAREN &&
               !token_ends_group(token))
            token =
                token->kind == TOKEN_DECLTYPE ? token_after(token + 1) : skip_term(source, token);
    } else if (token->kind == TOKEN_TILDE) {
        draft->name = source->destructor;
        token += 1 + (token[1].kind == TOKEN_IDENTIFIER);
    } else {
        token++;
    }
    const HdToken *end = token->kind == TOKEN_LT ? skip_angles(source, token) : NULL;
    draft->arguments = end ? token : NULL;
    token = end ? end : token;
    if (draft->name == outer && token->kind == TOKEN_LPAREN && token[1].kind != TOKEN_STAR &&
        token[1].kind != TOKEN_AMP)
        draft->name = source->constructor;
    return token;
}

static const HdToken *read_name(const HdSketcher *s, HdSketch *draft, const HdToken *token)
{
    draft->name_start = token;
    draft->name_token = NULL;
    draft->name = NULL;
    do {
        token += token->kind == TOKEN_SCOPE;
        token += token->kind == TOKEN_TEMPLATE;
        if (!starts_name(token) || token->kind == TOKEN_SCOPE) {
            draft->name = NULL; /* as in a pointer to a member */
            break;
        }
        token = read_name_part(s, draft, token);
    } while (token->kind == TOKEN_SCOPE);
    return draft->name_end = token;
}

/* ---- Classes and enums ---- */

static void add_enumerators(const HdSketcher *s, HdSketch *owner, const HdToken *token)
{
    for (; token->kind == TOKEN_IDENTIFIER; token += token->kind == TOKEN_COMMA) {
        add(s, (HdSketch){SKETCH_ENUMERATOR, .name = token->name, .first = token,
                          .name_start = token, .name_token = token, .relative = owner});
        token = skip_expression(s->source, token + 1, NULL);
    }
}

static void add_members(const HdSketcher *s, HdSketch *sketch, const HdToken *brace)
{
    HdSketcher inner = *s;
    inner.outline = sketch->members = new_outline(s, sketch->name);
    inner.outline->is_class = true;
    inner.flags = sketch->first->kind == TOKEN_CLASS ? SAYS_PRIVATE : 0;
    sketch_declarations(inner, brace + 1);
    sketch->is_anonymous_member =
        !sketch->name && s->outline->is_class && sketch->end->kind == TOKEN_SEMICOLON;
    VEC_FOR_EACH(member, &inner.outline->all) {
        HdSketch alias = **member;
        alias.relative = sketch;
        if (sketch->is_anonymous_member && alias.kind == SKETCH_VARIABLE && alias.name)
            add(s, alias);
    }
}

/* `*defined` is set if it has a body. */
static const HdToken *read_tag(const HdSketcher *s, HdSketch draft, const HdToken *token,
                               HdSketch **defined)
{
    draft.kind = token->kind == TOKEN_ENUM ? SKETCH_ENUM : SKETCH_CLASS;
    draft.first = token++;
    bool is_scoped =
        draft.kind == SKETCH_ENUM && (token->kind == TOKEN_CLASS || token->kind == TOKEN_STRUCT);
    token = skip_attributes(token + is_scoped);
    draft.name_start = draft.name_token = token;
    if (starts_name(token))
        token = read_name(s, &draft, token);
    if (token->kind == TOKEN_IDENTIFIER && strcmp(token->name->text, "final") == 0)
        token++;
    const HdToken *brace = token;
    while (token->kind == TOKEN_COLON && brace->kind != TOKEN_LBRACE &&
           brace->kind != TOKEN_SEMICOLON && !token_ends_group(brace))
        brace = skip_term(s->source, brace);
    bool is_alone = brace->kind == TOKEN_SEMICOLON && !(draft.flags & SAYS_FRIEND);
    if (brace->kind != TOKEN_LBRACE && !is_alone)
        return token;

    draft.body = is_alone && draft.kind == SKETCH_CLASS ? NULL : token;
    draft.end = is_alone ? brace : skip_attributes(token_after(brace));
    HdSketch *sketch = add(s, draft);
    if (is_alone)
        return brace;
    map_put_pointer(s->source->arena, &s->source->tags, sketch->first, sketch);
    if (sketch->kind == SKETCH_CLASS)
        add_members(s, sketch, brace);
    else if (!is_scoped)
        add_enumerators(s, sketch, brace + 1);
    *defined = sketch;
    return sketch->end;
}

HdSketch *sketch_tag_at(HdCudaSource *source, const HdToken *keyword)
{
    HdSketch *sketch = map_get_pointer(&source->tags, keyword);
    const HdToken *too_deep = NULL;
    HdSketcher s = {source, ARENA_NEW(source->arena, HdOutline), .too_deep = &too_deep};
    if (!sketch)
        read_tag(&s, (HdSketch){0}, keyword, &sketch);
    return sketch;
}

/* ---- Functions and variables ---- */

/* Up to the first declarator. */
static const HdToken *read_specifiers(const HdSketcher *s, HdSketch *draft, HdSketch **tag)
{
    const HdToken *token = draft->first;
    for (bool has_type = false;; has_type = true) {
        token = read_flags(s, draft, token);
        HdTokenKind kind = token->kind;
        HdSketch name = {0};
        if (kind == TOKEN_STRUCT || kind == TOKEN_UNION || kind == TOKEN_ENUM ||
            kind == TOKEN_CLASS) {
            token = read_tag(s, *draft, token, tag);
        } else if (kind == TOKEN_DECLTYPE || kind == TOKEN_TYPEOF ||
                   (token->name && strcmp(token->name->text, "__underlying_type") == 0)) {
            token = token_after(token + 1);
            token = token->kind == TOKEN_SCOPE ? read_name(s, &name, token) : token;
        } else if ((kind >= TOKEN_VOID && kind <= TOKEN_INT128) || kind == TOKEN_AUTO ||
                   (kind >= TOKEN_WCHAR && kind <= TOKEN_CHAR32)) {
            token++;
        } else if (!has_type && starts_name(token)) {
            const HdToken *end = read_name(s, &name, token);
            if (!name.name || name.name == s->source->constructor ||
                name.name_token->kind != TOKEN_IDENTIFIER)
                return token;
            token = end;
        } else {
            return token;
        }
    }
}

/* Finds the name, and returns the token after the outermost brackets around it. */
static const HdToken *read_declarator(const HdSketcher *s, HdSketch *draft, const HdToken *token)
{
    const HdToken *outermost = NULL;
    bool is_bare = true; /* only parentheses stand between the name and what is around them */
    for (draft->name = NULL; !draft->name;) {
        token = read_flags(s, draft, token);
        if (starts_name(token)) {
            token = read_name(s, draft, token);
        } else if (token->kind == TOKEN_LPAREN) {
            outermost = outermost ? outermost : token;
            token++;
        } else if (token->kind == TOKEN_STAR || token->kind == TOKEN_AMP ||
                   token->kind == TOKEN_AMP_AMP) {
            is_bare = !outermost;
            token++;
        } else {
            draft->name_start = draft->name_token = draft->name_end = token;
            break;
        }
    }
    const HdToken *next = skip_attributes(token),
                  *after = outermost ? token_after(outermost) : next;
    next = next->kind == TOKEN_RPAREN && is_bare ? after : next;
    draft->kind = draft->flags & SAYS_TYPEDEF ? SKETCH_TYPEDEF
                  : draft->name && next->kind == TOKEN_LPAREN &&
                          !guess_holds_values(s->source, s->outline, draft, next)
                      ? SKETCH_FUNCTION
                      : SKETCH_VARIABLE;
    return after;
}

static const HdToken *skip_function_body(const HdSketcher *s, const HdToken *token)
{
    while (!token_ends_group(token) && token->kind != TOKEN_SEMICOLON &&
           (token->kind != TOKEN_LBRACE || token[-1].kind == TOKEN_IDENTIFIER ||
            token[-1].kind == TOKEN_GT))
        token = skip_term(s->source, token);
    return token;
}

static const HdToken *read_function_end(const HdSketcher *s, HdSketch *draft, const HdToken *token)
{
    for (token = read_flags(s, draft, token);
         !token_ends_group(token) && token->kind != TOKEN_COMMA && token->kind != TOKEN_SEMICOLON;
         token = read_flags(s, draft, skip_term(s->source, token))) {
        const HdToken *clause = token;
        token = skip_constraints(s->source, token);
        draft->flags |= token != clause ? SAYS_REQUIRES : 0;
        if (token->kind == TOKEN_SEMICOLON)
            break;
        draft->flags |= token->kind == TOKEN_DEFAULT  ? SAYS_DEFAULT
                        : token->kind == TOKEN_DELETE ? SAYS_DELETE
                                                      : 0;
        if (token->kind != TOKEN_COLON && token->kind != TOKEN_LBRACE)
            continue;
        draft->body = token[-1].kind == TOKEN_TRY ? token - 1 : token;
        token = token_after(token->kind == TOKEN_COLON ? skip_function_body(s, token) : token);
        while (token->kind == TOKEN_CATCH)
            token = token_after(token_after(token + 1));
        break;
    }
    return token;
}

static void pass_over(const HdSketcher *s, const HdToken *token)
{
    if (!s->source->first_passed_over && !s->outline->is_class)
        s->source->first_passed_over = token;
}

static const HdToken *read_simple_declaration(const HdSketcher *s, HdSketch draft)
{
    HdSketch *tag = NULL;
    const HdToken *token = read_specifiers(s, &draft, &tag);
    while (token->kind != TOKEN_SEMICOLON) {
        HdSketch one = draft;
        one.declarator = token;
        token = read_declarator(s, &one, token);
        if (!one.name && token->kind != TOKEN_COLON) {
            pass_over(s, draft.first);
            return skip_declaration(token);
        }
        if (one.kind != SKETCH_FUNCTION &&
            (token->kind == TOKEN_IDENTIFIER || sketch_flag_of(token->kind)))
            pass_over(s, token);
        one.end = token = one.kind == SKETCH_FUNCTION ? read_function_end(s, &one, token)
                                                      : skip_expression(s->source, token, NULL);
        HdSketch *sketch = add(s, one);
        if (tag && !tag->name && !tag->relative && one.kind == SKETCH_TYPEDEF &&
            one.declarator == one.name_token)
            tag->relative = sketch;
        if (one.body || token->kind != TOKEN_COMMA)
            break;
        token++;
    }
    return token;
}

/* ---- Namespaces and `using` ---- */

static HdOutline *open_namespace(const HdSketcher *s, const HdToken *name, bool is_inline)
{
    bool is_named = name->kind == TOKEN_IDENTIFIER;
    HdSketchList earlier =
        is_named ? sketch_find(&s->outline->named, name->name) : s->outline->directives;
    VEC_FOR_EACH(it, &earlier)
        if ((*it)->kind == SKETCH_NAMESPACE && (is_named || !(*it)->name))
            return (*it)->members;
    HdSketch *sketch = add(s, (HdSketch){SKETCH_NAMESPACE, .name = is_named ? name->name : NULL,
                                         .first = name, .name_start = name, .name_token = name});
    sketch->members = new_outline(s, sketch->name);
    sketch->members->is_inline = is_inline || !is_named;
    if (sketch->members->is_inline)
        VEC_PUSH(s->source->arena, &s->outline->directives, sketch);
    return sketch->members;
}

static bool is_systems(const HdSketcher *s, const HdToken *token)
{
    return token->in_system_header && !s->is_for_device;
}

static const HdToken *read_namespace(const HdSketcher *s, const HdToken *token, bool is_inline)
{
    const HdToken *name = token = skip_attributes(token);
    if (name->kind == TOKEN_IDENTIFIER && name[1].kind == TOKEN_ASSIGN) {
        add(s, (HdSketch){SKETCH_NAMESPACE_ALIAS, .name = name->name, .first = name + 2,
                          .name_start = name, .name_token = name});
        return skip_declaration(token);
    }
    bool is_library = name->kind == TOKEN_IDENTIFIER && !s->outline->parent &&
                      (strcmp(name->name->text, "std") == 0 || has_text(s, name, "__gnu_"));
    HdSketcher inner = *s;
    do {
        if (token->kind == TOKEN_SCOPE && ++inner.depth > AST_MAX_NESTING)
            return *s->too_deep = token;
        token += token->kind == TOKEN_SCOPE;
        inner.outline = open_namespace(&inner, token, is_inline);
        token = skip_attributes(token + (token->kind == TOKEN_IDENTIFIER));
    } while (token->kind == TOKEN_SCOPE);
    if (token->kind == TOKEN_LBRACE && !(is_library && is_systems(s, name)))
        sketch_declarations(inner, token + 1);
    return skip_declaration(token);
}

/* One name. `may_go_on` receives whether another may follow. */
static const HdToken *read_used_name(const HdSketcher *s, HdSketch draft, const HdToken *token,
                                     bool *may_go_on)
{
    draft.first = token + (token->kind == TOKEN_NAMESPACE || token->kind == TOKEN_TYPENAME);
    const HdToken *end = skip_attributes(read_name(s, &draft, draft.first));
    draft.kind = token->kind == TOKEN_NAMESPACE ? SKETCH_DIRECTIVE
                 : end->kind == TOKEN_ASSIGN    ? SKETCH_ALIAS
                                                : SKETCH_USING;
    const HdToken *name = draft.name_token;
    if (draft.kind == SKETCH_ALIAS)
        draft.first = end + 1;
    else if (draft.kind == SKETCH_DIRECTIVE)
        draft.name = NULL;
    for (const HdToken *part = draft.first; draft.kind == SKETCH_USING && part < name; part++)
        if (part->name == name->name && s->outline->is_class)
            draft.name = s->source->constructor; /* `using Base::Base` */
    if (draft.kind == SKETCH_DIRECTIVE)
        VEC_PUSH(s->source->arena, &s->outline->directives, add(s, draft));
    else if (draft.kind == SKETCH_ALIAS || !is_systems(s, token) || s->outline->parent)
        add(s, draft);
    *may_go_on = draft.kind == SKETCH_USING;
    return end;
}

static const HdToken *read_using(const HdSketcher *s, HdSketch draft, const HdToken *token)
{
    bool may_go_on;
    const HdToken *end = read_used_name(s, draft, token, &may_go_on);
    while (may_go_on && end->kind == TOKEN_COMMA)
        end = read_used_name(s, (HdSketch){.flags = draft.flags}, end + 1, &may_go_on);
    while (end->kind != TOKEN_SEMICOLON && !token_ends_group(end))
        end = token_after(end);
    return end;
}

/* ---- Declarations ---- */

static const HdToken *read_declaration(HdSketcher s, const HdToken *token)
{
    HdSketch draft = {.flags = s.flags};
    token += token->kind == TOKEN_EXTENSION;
    if (token->kind == TOKEN_EXTERN && token[1].kind == TOKEN_STRING) {
        s.is_for_device |= has_text(&s, token + 1, "\"__heddle_device\"");
        s.flags &= ~(uint32_t)SAYS_EXTERN_C;
        s.flags |= has_text(&s, token + 1, "\"C\"") ? SAYS_EXTERN_C : 0;
        token += 2;
        if (token->kind == TOKEN_LBRACE) {
            sketch_declarations(s, token + 1);
            return token_after(token);
        }
        draft.flags = s.flags | SAYS_EXTERN;
    }
    for (; token->kind == TOKEN_TEMPLATE && token[1].kind == TOKEN_LT; draft.header_count++) {
        const HdToken *end = skip_angles(s.source, token + 1);
        if (!end || draft.header_count == SKETCH_MAX_HEADERS)
            return skip_declaration(token);
        draft.headers[draft.header_count] = token + 1;
        bool is_constrained = guess_is_constrained(s.source, token + 1, end);
        token = skip_constraints(s.source, end);
        draft.flags |= is_constrained || token != end ? SAYS_REQUIRES : 0;
    }
    if (draft.header_count && token->name && strcmp(token->name->text, "concept") == 0 &&
        token[1].kind == TOKEN_IDENTIFIER)
        map_put_pointer(s.source->arena, &s.source->concepts, token[1].name, token[1].name);
    bool is_inline = token->kind == TOKEN_INLINE && token[1].kind == TOKEN_NAMESPACE;
    if (is_inline || token->kind == TOKEN_NAMESPACE)
        return read_namespace(&s, token + 1 + is_inline, is_inline);
    if (token->kind == TOKEN_USING)
        return read_using(&s, draft, token + 1);
    if (token->kind == TOKEN_STATIC_ASSERT)
        add(&s, (HdSketch){SKETCH_ASSERTION, .first = token});
    if (token->kind == TOKEN_STATIC_ASSERT || token->kind == TOKEN_ASM ||
        (token->kind == TOKEN_EXTERN && token[1].kind == TOKEN_TEMPLATE))
        return skip_declaration(token);
    draft.flags |= token->kind == TOKEN_TEMPLATE ? SAYS_INSTANTIATE : 0;
    draft.first = token + (token->kind == TOKEN_TEMPLATE);
    return read_simple_declaration(&s, draft);
}

/* A missing semicolon must not hide the kernel that follows it. `count` is how many sketches the
 * outline had before these tokens. */
static void check_kernels_seen(const HdSketcher *s, const HdToken *first, const HdToken *end,
                               uint32_t count)
{
    if (!s->source->options.is_device_only ||
        (first->kind == TOKEN_EXTERN && first[1].kind == TOKEN_TEMPLATE))
        return;
    const HdSketch *last = s->outline->all.count > count ? VEC_LAST(&s->outline->all) : NULL;
    for (const HdToken *token = first; token < end; token = token_after(token))
        if (token->kind == TOKEN_GLOBAL &&
            (!last || last->kind != SKETCH_FUNCTION || token > last->name_token))
            pass_over(s, token);
}

static void sketch_declarations(HdSketcher s, const HdToken *token)
{
    if (++s.depth > AST_MAX_NESTING)
        *s.too_deep = token;
    while (!token_ends_group(token) && !*s.too_deep) {
        const HdToken *next = token + 1;
        uint32_t count = s.outline->all.count;
        if (token->kind >= TOKEN_PUBLIC && token->kind <= TOKEN_PRIVATE)
            s.flags = token->kind == TOKEN_PUBLIC ? 0 : SAYS_PRIVATE;
        else if (token->kind != TOKEN_SEMICOLON && token->kind != TOKEN_COLON)
            next = read_declaration(s, token);
        check_kernels_seen(&s, token, next, count);
        token = next > token ? next : token_after(token);
    }
}

const char *sketch_file(HdCudaSource *source, HdLoc *where)
{
    HdNames *names = &source->names;
    source->constructor = names_intern(names, "a constructor", strlen("a constructor"));
    source->destructor = names_intern(names, "a destructor", strlen("a destructor"));
    source->conversion = names_intern(names, "a conversion", strlen("a conversion"));
    source->global = ARENA_NEW(source->arena, HdOutline);
    guess_kinds_of_names(source);
    const HdToken *too_deep = NULL;
    sketch_declarations((HdSketcher){source, source->global, .too_deep = &too_deep},
                        source->tokens.items);
    if (!too_deep && source->options.is_device_only && source->first_passed_over) {
        *where = source->first_passed_over->loc;
        return "this is not a valid declaration, or the one before it lacks its ';'";
    }
    if (!too_deep)
        return NULL;
    *where = too_deep->loc;
    return arena_printf(source->arena, "the depth of nesting exceeds the limit of %d",
                        AST_MAX_NESTING);
}
