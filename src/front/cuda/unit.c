/* The device code of a file for one architecture: from its kernels and variables to all that they
 * need. */
#include "front/cuda/cxx.h"

#include <inttypes.h>
#include <string.h>

void cxx_add_root(HdCxx *x, HdFunction *function, HdLoc loc)
{
    HdFunction *definition = cxx_use_function(x, function, (HdLoc){0});
    HdDecl *decl = definition->decl;
    if (decl->kernel &&
        (definition->type->base->kind != TYPE_VOID || definition->type->is_variadic))
        cxx_error(x, loc, "a kernel must return 'void', and cannot have variable arguments");
    /* A member or an explicit instantiation that is exported has one definition in the program. */
    if (!decl->kernel &&
        !((definition->sketch->flags | function->sketch->flags) & (SAYS_INLINE | SAYS_CONSTEXPR)))
        decl->is_inline_only = false;
    VEC_FOR_EACH(listed, &x->p.unit->decls)
        if (*listed == decl)
            return;
    if (decl->is_defined)
        VEC_PUSH(x->arena, &x->p.unit->decls, decl);
}

/* ---- Kernels that the host has instantiated ---- */

/* The demangler writes a function's address as `&(name(int))`, or with a template's result first.
 * This gives the name, and `*end` is after all that. */
static HdBytes addressed_function(const char *open, const char **end)
{
    const char *name = open + 1, *parameters = name;
    int depth = 0;
    for (*end = name; **end && depth >= 0; ++*end) {
        name = **end == ' ' && !depth ? *end + 1 : name;
        parameters = **end == '(' && !depth ? *end : parameters;
        depth += (**end == '(' || **end == '<') - (**end == ')' || **end == '>');
    }
    return (HdBytes){name, parameters > name ? (size_t)(parameters - name) : 0};
}

/* The demangler's words for what lookup sees through. */
static const char *as_source(HdCxx *x, const char *spelling)
{
    static const char unnamed[] = "(anonymous namespace)::", tag[] = "[abi:";
    HdText text = {.arena = x->arena};
    while (*spelling) {
        const char *end;
        HdBytes function = spelling[0] == '&' && spelling[1] == '('
                               ? addressed_function(spelling + 1, &end)
                               : (HdBytes){0};
        if (function.size && strchr("< ", text.size ? text.data[text.size - 1] : '.')) {
            text_puts(&text, as_source(x, arena_strndup(x->arena, function.data, function.size)));
            spelling = end;
        } else if (text_starts_with(spelling, unnamed)) {
            spelling += strlen(unnamed);
        } else if (text_starts_with(spelling, tag)) {
            spelling += strcspn(spelling, "]") + (strchr(spelling, ']') != NULL);
        } else {
            text_putc(&text, *spelling++);
        }
    }
    return text_string(&text);
}

static bool is_defined_at(const HdCxx *x, const HdSketch *sketch, const HdKernelRequest *request)
{
    for (const HdToken *token = sketch->first; token < sketch->end; token = token_after(token))
        if (token->kind == TOKEN_GLOBAL && token->loc.line == request->loc.line && sketch->body)
            return strcmp(token->loc.file, request->loc.file) == 0 &&
                   cuda_place_in_line(x->source, token) == request->place_in_line;
    return false;
}

static HdFunction *find_requested(HdCxx *x, const HdUsedName *name, const HdKernelRequest *request)
{
    HdFunction *best = NULL;
    VEC_FOR_EACH(it, &name->entity->functions) {
        HdUsedName one = *name;
        one.entity = &(HdEntity){.kind = ENTITY_FUNCTIONS, .functions = {it, 1, 1}};
        HdFunction *function =
            (*it)->sketch->flags & SAYS_GLOBAL && !(*it)->header == !name->has_arguments
                ? cxx_choose_by_type(x, &one, NULL)
                : NULL;
        if (function && strcmp(cxx_mangle_function(x, function).name, request->mangled_name) == 0)
            return function;
        if (function && (!best || is_defined_at(x, function->sketch, request)))
            best = function;
    }
    return best;
}

static void explain_request(HdCxx *x, const HdUsedName *name, const HdKernelRequest *request)
{
    uint32_t errors = x->heard->errors;
    VEC_FOR_EACH(it, &name->entity->functions) {
        const HdFunction *last = (*it)->last_instance ? (*it)->last_instance : *it;
        if (last->signature == SIGNATURE_BAD)
            cxx_explain_signature(x, last);
    }
    if (x->heard->errors == errors && (*name->entity->functions.items)->header)
        cxx_error(x, request->loc, "'%s' cannot be instantiated for the device", request->spelling);
}

static void add_requested(HdCxx *x, const HdKernelRequest *request)
{
    if (strstr(request->spelling, "{lambda") || strstr(request->spelling, "$_") ||
        strstr(request->spelling, "'lambda")) {
        cxx_error(x, request->loc,
                  "a lambda that is defined in a host function cannot be given to a kernel, as in "
                  "'%s'; use a class with operator()",
                  request->spelling);
        return;
    }
    HdDetour detour = cxx_enter(x, x->global, x->source->tokens.items, ERRORS_HEARD);
    const char *text = as_source(x, request->spelling);
    x->p.unit->text = (HdBytes){text, strlen(text)};
    x->p.tokens = lexer_run(&x->source->names, x->heard, x->p.options, "", x->p.unit->text);
    VEC_FOR_EACH(token, &x->p.tokens)
        token->loc = (HdLoc){request->loc.file, request->loc.line, 0};
    x->p.token = x->p.tokens.items;
    x->c.ignores_order = true;
    HdUsedName name = cxx_parse_name(x, FIND_ANY);
    HdFunction *function = NULL;
    if (!name.entity || (name.entity->kind != ENTITY_FUNCTIONS && !x->p.stuck_at))
        cxx_report_undeclared(x, &name);
    else if (!x->p.stuck_at && !(function = find_requested(x, &name, request)))
        explain_request(x, &name, request);
    if (!cxx_leave(x, &detour, NULL))
        diag_note(x->heard, request->loc,
                  "in '%s', which the host launches; its types must be declared outside functions",
                  request->spelling);
    if (function) {
        function->requested_name = request->mangled_name;
        cxx_add_root(x, function, request->loc);
    }
}

/* ---- What is made unasked ---- */

/* The function that a definition or an explicit instantiation is of. */
static void add_declared(HdCxx *x, HdNameScope *scope, HdSketch *sketch)
{
    HdDetour detour = cxx_enter(x, scope, sketch->name_start, ERRORS_HEARD);
    x->c.ignores_order = true;
    HdUsedName name = cxx_parse_name(x, FIND_ANY);
    HdFunction *own = cxx_new_function(x, scope, sketch), *function = NULL;
    own->header = NULL;
    if (name.entity && name.entity->kind == ENTITY_FUNCTIONS && name.entity->functions.count) {
        own->scope = name.entity->functions.items[0]->owner;
        if (cxx_read_signature(x, own))
            function = cxx_choose_by_type(x, &name, own->type);
        else
            cxx_explain_signature(x, own);
    }
    cxx_leave(x, &detour, NULL);
    if (function && (function->sketch->flags & SAYS_GLOBAL || sketch->flags & SAYS_DEVICE))
        cxx_add_root(x, function, sketch->name_token->loc);
}

static bool is_special_member(const HdCxx *x, const HdSketch *sketch)
{
    return sketch->name == x->source->constructor || sketch->name == x->source->destructor ||
           sketch->name == x->source->conversion;
}

static bool is_exportable_member(const HdSketch *member)
{
    return member->kind == SKETCH_FUNCTION && !member->body && !member->header_count &&
           (member->flags & (SAYS_DEVICE | SAYS_FRIEND | SAYS_DEFAULT | SAYS_DELETE)) ==
               SAYS_DEVICE;
}

/* Under -rdc, those that are defined outside the class. */
static void export_members(HdCxx *x, HdClass *class)
{
    cxx_open_class(x, class);
    for (uint32_t i = 0; class->scope && i < class->scope->outline->all.count; i++) {
        const HdSketch *member = class->scope->outline->all.items[i];
        HdFunctionSet functions = is_exportable_member(member)
                                      ? cxx_own_functions(x, class, member->name)
                                      : (HdFunctionSet){0};
        VEC_FOR_EACH(function, &functions)
            if ((*function)->sketch == member && cxx_read_signature(x, *function))
                cxx_add_root(x, *function, member->name_token->loc);
    }
}

/* The host's own classes are left unopened, since their bases may be beyond device code. */
static bool has_exportable_member(const HdSketch *sketch)
{
    for (uint32_t i = 0;
         sketch->kind == SKETCH_CLASS && sketch->members && i < sketch->members->all.count; i++)
        if (is_exportable_member(sketch->members->all.items[i]))
            return true;
    return false;
}

/* A class that is no template, or an explicit instantiation of one that is. */
static void export_class(HdCxx *x, HdNameScope *scope, const HdSketch *sketch)
{
    if (!(sketch->flags & SAYS_INSTANTIATE) &&
        (!has_exportable_member(sketch) ||
         (sketch->header_count && cxx_header(x, sketch->headers[0])->parameters.count)))
        return;
    HdDetour detour = cxx_enter(x, scope, sketch->name_start, ERRORS_UNHEARD);
    const HdEntity *entity = cxx_parse_name(x, FIND_TYPES).entity;
    HdClass *class = cxx_leave(x, &detour, NULL) && entity && entity->kind == ENTITY_TYPE
                         ? cxx_class(entity->type)
                         : NULL;
    bool has_any = class && has_exportable_member(sketch);
    if (class && class->instance)
        VEC_FOR_EACH(definition, &class->instance->primary->sketches)
            has_any |= has_exportable_member(*definition);
    if (has_any)
        export_members(x, class);
}

static bool is_root(HdCxx *x, const HdSketch *sketch)
{
    bool is_template = sketch->header_count &&
                       cxx_header(x, sketch->headers[sketch->header_count - 1])->parameters.count;
    bool is_exported = x->options->exports_functions && sketch->flags & SAYS_DEVICE &&
                       !is_special_member(x, sketch) &&
                       !(sketch->flags & (SAYS_STATIC | SAYS_INLINE | SAYS_CONSTEXPR)) &&
                       !sketch->name_token->in_system_header &&
                       sketch->header_count <= !is_template;
    return sketch->kind == SKETCH_FUNCTION && !is_template &&
           (sketch->body || sketch->flags & SAYS_INSTANTIATE) &&
           (sketch->flags & SAYS_GLOBAL || is_exported);
}

static void check_assertion(HdCxx *x, HdNameScope *scope, const HdSketch *sketch)
{
    HdDetour detour = cxx_enter(x, scope, sketch->first, ERRORS_HEARD);
    if (cxx_parse_static_assert(x))
        cxx_error(x, sketch->first->loc, "static assertion failed for this architecture");
    cxx_leave(x, &detour, NULL);
}

static void add_roots(HdCxx *x, HdNameScope *scope)
{
    HdMap checked = {0};
    VEC_FOR_EACH(it, &scope->outline->all) {
        HdSketch *sketch = *it;
        bool is_own = sketch->name && sketch->name_start == sketch->name_token;
        if (sketch->kind == SKETCH_NAMESPACE)
            add_roots(x, cxx_namespace(x, scope, sketch));
        if (sketch->kind == SKETCH_CLASS && sketch->name && x->options->exports_functions &&
            !sketch->first->in_system_header)
            export_class(x, scope, sketch);
        if (sketch->kind == SKETCH_ASSERTION && x->source->options.is_device_only)
            check_assertion(x, scope, sketch);
        if (is_root(x, sketch))
            add_declared(x, scope, sketch);
        if (!is_own || x->options->arch == ARCH_HOST || map_get_pointer(&checked, sketch->name))
            continue;
        if (sketch->kind == SKETCH_VARIABLE && sketch->flags & SAYS_SPACE &&
            !sketch->header_count && !(sketch->flags & SAYS_SHARED) &&
            !sketch->name_token->in_system_header)
            cxx_lookup_own(x, scope, sketch->name, FIND_ANY);
        if (sketch->kind == SKETCH_FUNCTION && sketch->arch) {
            map_put_pointer(x->arena, &checked, sketch->name, sketch);
            cxx_check_arch_overloads(x,
                                     cxx_lookup_own(x, scope, sketch->name, FIND_ANY)->functions);
        }
    }
}

/* ---- Interfaces ---- */

static void describe_layout(HdCxx *x, HdText *text, HdMap *seen, const HdType *type)
{
    while (type->base)
        type = type->base;
    if (!type->tag || map_get_pointer(seen, type->tag) || !cxx_complete(x, type))
        return;
    map_put_pointer(x->arena, seen, type->tag, type->tag);
    text_printf(text, "; %s: %" PRIu64 " bytes", type->tag->name, type_size(type));
    VEC_FOR_EACH(field, &type->tag->fields)
        text_printf(text, ", %s at %" PRIu64 ".%u", cxx_mangle_type(x, field->type), field->offset,
                    field->bit_offset);
    VEC_FOR_EACH(field, &type->tag->fields)
        describe_layout(x, text, seen, field->type);
}

/* A class that is only pointed to may be beyond device code, which is no error. */
static void describe_interfaces(HdCxx *x)
{
    HdDeclList decls = x->p.unit->decls;
    VEC_FOR_EACH(decl, &decls)
        if ((*decl)->kernel)
            VEC_FOR_EACH(parameter, &(*decl)->params)
                cxx_require_complete(x, (*parameter)->type, (*parameter)->loc);
    x->heard = &x->unheard;
    VEC_FOR_EACH(decl, &decls) {
        if (!(*decl)->kernel)
            continue;
        HdText text = {.arena = x->arena};
        HdMap seen = {0};
        text_puts(&text, cxx_mangle_type(x, (*decl)->type));
        VEC_FOR_EACH(parameter, &(*decl)->params)
            describe_layout(x, &text, &seen, (*parameter)->type);
        (*decl)->kernel->interface = text_string(&text);
    }
}

HdUnit *cuda_instantiate(HdCudaSource *source, HdDiags *diags, const HdCudaOptions *options,
                         HdArchRange *range)
{
    HdArena *arena = source->arena;
    HdCxx *x = ARENA_NEW(arena, HdCxx);
    HdUnit *unit = ARENA_NEW(arena, HdUnit);
    *unit = (HdUnit){
        .arena = arena, .text = source->text, .path = source->path, .id = options->unit_id};
    *range = (HdArchRange){ARCH_HOST, ARCH_LAST};
    *x = (HdCxx){
        .arena = arena, .source = source, .options = options, .range = range, .heard = diags};
    x->taken_before = arena->taken;
    x->unheard = (HdDiags){.log = {.arena = arena}, .errors = DIAG_MAX_ERRORS + 1};
    x->p = (HdParser){arena,         diags,          &source->options,     unit,
                      source->names, source->tokens, source->tokens.items, .grammar = &cxx_grammar};
    x->c.scope = x->global = cxx_new_scope(x, SCOPE_NAMESPACE, NULL);
    x->global->outline = source->global;
    parser_push_scope(&x->p);
    library_declare_types(&x->p);
    source->names = x->p.names;

    for (uint32_t i = 0; i < options->request_count; i++)
        add_requested(x, &options->requests[i]);
    add_roots(x, x->global);
    cxx_lower_names(x);
    for (uint32_t i = 0; i < x->queue.count && options->arch != ARCH_HOST &&
                         diags->errors <= DIAG_MAX_ERRORS && !x->has_given_up;
         i++)
        cxx_parse_body(x, x->queue.items[i]);
    cxx_place_obstacles(x);
    describe_interfaces(x);
    parser_pop_scope(&x->p);
    return unit;
}
