/* Functions: their signatures and instances, finding their definitions, and their form in C. */
#include "front/cuda/cxx.h"

#include <string.h>

HdFunction *cxx_new_function(HdCxx *x, HdNameScope *owner, HdSketch *sketch)
{
    HdFunction *function = ARENA_NEW(x->arena, HdFunction);
    *function = (HdFunction){.sketch = sketch, .owner = owner, .scope = owner};
    if (owner->kind == SCOPE_CLASS && !(sketch->flags & (SAYS_STATIC | SAYS_FRIEND)))
        function->class = owner->class;
    if (sketch->header_count)
        function->header = cxx_header(x, sketch->headers[0]);

    HdArchSide side =
        sketch->flags & (SAYS_DEVICE | SAYS_GLOBAL) ? ARCH_SIDE_DEVICE : ARCH_SIDE_HOST;
    function->arch = arch_plain(side);
    const HdToken *arch = side == ARCH_SIDE_DEVICE ? sketch->arch : sketch->host_arch;
    if (arch) {
        HdSpan span = arch->span;
        const char *text = arena_strndup(x->arena, x->source->text.data + span.begin + 1,
                                         span.end - span.begin - 2);
        if (!arch_parse(x->heard, arch->loc, text, side, &function->arch) ||
            function->arch.side != side)
            function->arch = arch_plain(side);
    }
    return function;
}

/* As under nvcc's --expt-relaxed-constexpr, the host's constexpr functions may be called. */
bool cxx_is_callable(const HdCxx *x, const HdFunction *function)
{
    (void)x;
    return function->arch.side == ARCH_SIDE_DEVICE ||
           (!function->arch.name &&
            function->sketch->flags & (SAYS_CONSTEXPR | SAYS_DEFAULT | SAYS_DELETE));
}

const char *cxx_spell_function(HdCxx *x, const HdFunction *function)
{
    const HdNameScope *owner = function->owner;
    const HdName *name = function->sketch->name;
    if (name == x->source->constructor && owner->class->name)
        name = owner->class->name;
    if (name == x->source->destructor && owner->class->name)
        name = cxx_name(x, arena_printf(x->arena, "~%s", owner->class->name->text));
    if (name == x->source->conversion && function->type)
        name =
            cxx_name(x, arena_printf(x->arena, "operator %s", cxx_spell(x, function->type->base)));
    while (function->sketch->flags & SAYS_FRIEND && owner->kind != SCOPE_NAMESPACE)
        owner = owner->parent;
    return cxx_spell_name(x, owner, name, function->primary ? &function->arguments : NULL);
}

/* ---- Signatures ---- */

static bool parse_signature(HdCxx *x, HdFunction *function, HdErrorPolicy policy)
{
    HdNameScope *scope = function->header
                             ? cxx_bind_placeholders(x, function->scope, function->header)
                             : function->scope;
    HdDetour detour = cxx_enter(x, scope, function->sketch->first, policy);
    x->c.is_pattern = function->header != NULL;
    x->c.function = function;
    x->c.sole_user = function->sketch->flags & SAYS_GLOBAL ? function : NULL;
    HdCxxDeclarator declarator = cxx_parse_sketched(x, function->sketch, function);
    function->type = declarator.type;
    function->prototype = declarator.prototype;
    function->attributes = declarator.attributes;
    bool is_function = declarator.type->kind == TYPE_FUNCTION && !x->p.stuck_at;
    if (!cxx_leave(x, &detour, NULL) && !function->header)
        return false;
    if (!is_function || function->header)
        return is_function;
    VEC_FOR_EACH(parameter, &function->type->params) {
        if (cxx_has_auto(*parameter) && policy == ERRORS_UNHEARD)
            diag_error(x->heard, function->sketch->name_token->loc,
                       "'auto' parameters are not supported in device code, except in lambdas");
        is_function &= !cxx_is_dependent(*parameter);
    }
    return is_function &&
           (cxx_has_auto(function->type->base) || !cxx_is_dependent(function->type->base));
}

bool cxx_read_signature(HdCxx *x, HdFunction *function)
{
    if (function->signature == SIGNATURE_UNREAD) {
        function->signature = SIGNATURE_BAD; /* while it is being read */
        if (!function->primary)
            cxx_refuse_constraints(x, function->sketch);
        if (parse_signature(x, function, ERRORS_UNHEARD))
            function->signature = SIGNATURE_GOOD;
    }
    return function->signature == SIGNATURE_GOOD;
}

void cxx_explain_signature(HdCxx *x, const HdFunction *function)
{
    HdFunction copy = *function;
    parse_signature(x, &copy, ERRORS_AS_BEFORE);
}

HdFunction *cxx_specialize(HdCxx *x, HdFunction *primary, HdEntity *const *slots)
{
    HdEntityList arguments = {0};
    HdDetour detour = cxx_enter(x, primary->scope, primary->sketch->first, ERRORS_UNHEARD);
    x->c.sole_user = detour.c.sole_user;
    cxx_complete_arguments(x, primary->scope, primary->header, slots, &arguments);
    if (!cxx_leave(x, &detour, NULL) ||
        cxx_entity_is_dependent(&(HdEntity){.kind = ENTITY_PACK, .items = arguments}))
        return NULL;
    HdFunction *instance = NULL;
    HdInstances *alike = cxx_instances_like(x, primary, arguments);
    VEC_FOR_EACH(it, alike)
        instance = cxx_same_arguments(((HdFunction *)*it)->arguments, arguments) ? *it : instance;
    if (!instance) {
        instance = ARENA_NEW(x->arena, HdFunction);
        *instance = (HdFunction){primary->sketch,
                                 primary->owner,
                                 cxx_bind(x, primary->scope, primary->header, arguments),
                                 primary->class,
                                 .primary = primary,
                                 .arguments = arguments,
                                 .arch = primary->arch};
        VEC_PUSH(x->arena, alike, instance);
        primary->last_instance = instance;
    }
    return cxx_read_signature(x, instance) ? instance : NULL;
}

bool cxx_same_signature(const HdFunction *a, const HdFunction *b)
{
    return cxx_same_parameters(a->type, b->type) &&
           (a->prototype.qualifiers & ~QUAL_RESTRICT) ==
               (b->prototype.qualifiers & ~QUAL_RESTRICT) &&
           a->prototype.reference == b->prototype.reference &&
           (a->sketch->name != b->sketch->name ||
            strcmp(a->sketch->name->text, "a conversion") != 0 ||
            cxx_same_type(a->type->base, b->type->base));
}

/* ---- Definitions ---- */

static bool bind_header(HdCxx *x, HdNameScope **scope, const HdToken *open, HdEntityList arguments)
{
    const HdHeader *header = cxx_header(x, open);
    if (header->parameters.count)
        *scope = header->parameters.count == arguments.count
                     ? cxx_bind(x, *scope, header, arguments)
                     : NULL;
    return *scope != NULL;
}

/* The headers of a definition outside its class stand for the classes around it, outermost first.
 */
static bool bind_classes(HdCxx *x, HdNameScope **scope, const HdSketch *sketch,
                         const HdNameScope *owner, uint32_t *used)
{
    if (owner->kind != SCOPE_CLASS)
        return true;
    const HdClass *class = owner->class;
    return bind_classes(x, scope, sketch, class->home, used) &&
           (!class->bound.count ||
            (*used < sketch->header_count &&
             bind_header(x, scope, sketch->headers[(*used)++], class->bound)));
}

HdNameScope *cxx_scope_of_definition(HdCxx *x, const HdSketch *sketch, HdNameScope *home,
                                     HdNameScope *owner)
{
    HdNameScope *scope = owner;
    uint32_t used = 0;
    if (!bind_classes(x, &scope, sketch, owner, &used) || used != sketch->header_count)
        return NULL;
    HdDetour detour = cxx_enter(x, scope == owner ? home : scope, sketch->first, ERRORS_UNHEARD);
    bool is_same = cxx_parse_qualifiers(x, sketch) == owner;
    return cxx_leave(x, &detour, NULL) && is_same ? scope : NULL;
}

/* Whether an explicit specialisation's name has the instance's template arguments. */
static bool has_arguments_of(HdCxx *x, const HdFunction *instance, const HdSketch *sketch)
{
    HdFunction *primary = instance->primary;
    HdFunction candidate = {
        .sketch = (HdSketch *)sketch, instance->owner, x->c.scope, instance->class};
    cxx_go_to(x, sketch->arguments ? sketch->arguments : x->p.token);
    HdEntity **slots =
        cxx_distribute(x, primary->header,
                       sketch->arguments ? cxx_parse_template_arguments(x) : (HdEntityList){0});
    return slots && cxx_read_signature(x, &candidate) &&
           cxx_deduce_signature(x, primary, slots, candidate.type) &&
           cxx_specialize(x, primary, slots) == instance;
}

static bool is_for_same_target(const HdFunction *function, const HdFunction *other)
{
    uint32_t sides = other->sketch->flags & (SAYS_DEVICE | SAYS_GLOBAL | SAYS_HOST);
    return sides ? arch_same(&function->arch, &other->arch) : !function->arch.name;
}

/* The sketch, as a declaration of the same function; or NULL. `home` is the scope that has it. */
static HdFunction *as_redeclaration(HdCxx *x, const HdFunction *function, HdSketch *sketch,
                                    HdNameScope *home)
{
    HdNameScope *scope = function->owner;
    bool is_qualified = sketch->name_start != sketch->name_token;
    uint32_t used = 0;
    if (sketch->kind != SKETCH_FUNCTION ||
        !is_for_same_target(function, cxx_new_function(x, home, sketch)) ||
        (is_qualified && !bind_classes(x, &scope, sketch, function->owner, &used)) ||
        sketch->header_count != used + (function->primary != NULL) ||
        (function->primary && !bind_header(x, &scope, sketch->headers[used], function->arguments)))
        return NULL;

    HdNameScope *outside = scope == function->owner ? home : scope;
    HdDetour detour = cxx_enter(x, outside, sketch->first, ERRORS_UNHEARD);
    bool is_same = !is_qualified || cxx_parse_qualifiers(x, sketch) == function->owner;
    x->c.scope = scope;
    if (function->primary && !cxx_header(x, sketch->headers[used])->parameters.count)
        is_same = is_same && has_arguments_of(x, function, sketch);
    else if (function->primary)
        is_same = is_same && cxx_complete_arguments(x, scope, cxx_header(x, sketch->headers[used]),
                                                    function->arguments.items, &(HdEntityList){0});
    if (!cxx_leave(x, &detour, NULL) || !is_same)
        return NULL;

    HdFunction *other = ARENA_NEW(x->arena, HdFunction);
    *other = (HdFunction){sketch,
                          function->owner,
                          scope,
                          function->class,
                          .primary = function->primary,
                          .arguments = function->arguments,
                          .arch = function->arch};
    return cxx_read_signature(x, other) && cxx_same_signature(function, other) ? other : NULL;
}

static bool is_explicit_specialization(HdCxx *x, const HdSketch *sketch)
{
    return sketch->header_count && !cxx_header(x, sketch->headers[0])->parameters.count;
}

static HdFunction *search_definitions(HdCxx *x, HdFunction *function, bool wants_special)
{
    const HdName *name = function->sketch->name;
    for (HdNameScope *scope = function->owner; scope; scope = scope->parent) {
        for (int is_own = scope == function->owner; is_own >= 0 && scope->outline; is_own--) {
            HdSketchList sketches =
                sketch_find(is_own ? &scope->outline->named : &scope->outline->qualified, name);
            VEC_FOR_EACH(it, &sketches) {
                bool defines = (*it)->body || (*it)->flags & SAYS_DEFAULT;
                HdFunction *found = defines && is_explicit_specialization(x, *it) == wants_special
                                        ? as_redeclaration(x, function, *it, scope)
                                        : NULL;
                if (found)
                    return found;
            }
        }
    }
    return NULL;
}

static HdFunction *find_definition(HdCxx *x, HdFunction *function)
{
    bool is_instance =
        function->primary || (function->owner->class && function->owner->class->instance);
    HdFunction *found = is_instance ? search_definitions(x, function, true) : NULL;
    if (!found && !function->sketch->body)
        found = search_definitions(x, function, false);
    return found ? found : function;
}

/* It says whether the function is static or `extern "C"`. */
static HdFunction *first_declaration(HdCxx *x, HdFunction *function)
{
    const HdEntity *entity =
        function->primary || function->owner->kind != SCOPE_NAMESPACE
            ? NULL
            : cxx_lookup_own(x, function->owner, function->sketch->name, FIND_ANY);
    for (uint32_t i = 0; entity && i < entity->functions.count; i++) {
        HdFunction *other = entity->functions.items[i];
        if (other == function ||
            (!other->header && other->owner == function->owner &&
             arch_same(&other->arch, &function->arch) && cxx_read_signature(x, other) &&
             cxx_same_signature(function, other)))
            return other;
    }
    return function;
}

/* ---- As C ---- */

bool cxx_is_passed_by_address(HdCxx *x, const HdType *type)
{
    const HdClass *class = cxx_class(type);
    return class && cxx_complete(x, type) && (class->copies_itself || class->destructor);
}

const HdType *cxx_lowered_type(HdCxx *x, const HdType *type, const HdDecl *self)
{
    HdType *lowered = type_copy(x->arena, type);
    lowered->params.count = lowered->params.capacity = 0;
    if (cxx_is_passed_by_address(x, type->base)) {
        VEC_PUSH(x->arena, &lowered->params, type_pointer_to(x->arena, type->base));
        lowered->base = type_basic(TYPE_VOID);
    }
    if (self)
        VEC_PUSH(x->arena, &lowered->params, self->type);
    VEC_FOR_EACH(parameter, &type->params)
        VEC_PUSH(x->arena, &lowered->params,
                 cxx_is_passed_by_address(x, *parameter) ? type_pointer_to(x->arena, *parameter)
                                                         : *parameter);
    return lowered;
}

void cxx_set_result(HdCxx *x, HdFunction *function, const HdType *result)
{
    HdDecl *decl = function->decl;
    HdType *type = type_copy(x->arena, function->type);
    type->base = result;
    function->type = type;
    decl->type = decl->kernel ? type : cxx_lowered_type(x, type, function->self);
    decl->params.count = 0;
    if (cxx_is_passed_by_address(x, result)) {
        function->result =
            scope_new_decl(&x->p, DECL_VARIABLE, NULL, decl->type->params.items[0], decl->loc);
        function->result->is_parameter = true;
        VEC_PUSH(x->arena, &decl->params, function->result);
    }
    if (function->self)
        VEC_PUSH(x->arena, &decl->params, function->self);
    VEC_FOR_EACH(parameter, &function->prototype.parameters) {
        if (cxx_is_passed_by_address(x, parameter->type) && !decl->kernel)
            parameter->variable->type = cxx_reference_to(x, parameter->type, VARIANT_REFERENCE);
        VEC_PUSH(x->arena, &decl->params, parameter->variable);
    }
    VEC_FOR_EACH(parameter, &decl->params)
        (*parameter)->function = decl;
}

/* Those whose names it does not have already. */
static void inherit_annotations(HdCxx *x, HdDecl *decl, HdAnnotationList annotations)
{
    uint32_t own_count = decl->annotations.count;
    VEC_FOR_EACH(annotation, &annotations) {
        bool is_new = true;
        for (uint32_t i = 0; i < own_count; i++)
            is_new &= strcmp(decl->annotations.items[i].name, annotation->name) != 0;
        if (is_new)
            VEC_PUSH(x->arena, &decl->annotations, *annotation);
    }
}

static void merge_attributes(HdCxx *x, HdFunction *definition, const HdFunction *declaration)
{
    HdDecl *decl = definition->decl;
    for (uint32_t i = 0; i < definition->prototype.parameters.count; i++)
        inherit_annotations(x, definition->prototype.parameters.items[i].variable,
                            declaration->prototype.parameters.items[i].variable->annotations);
    const HdFunction *both[] = {definition, declaration};
    for (int i = 0; i < 1 + (definition != declaration); i++) {
        const HdCxxAttributes *attributes = &both[i]->attributes;
        VEC_FOR_EACH(attribute, &attributes->list)
            VEC_PUSH(x->arena, &decl->attributes, *attribute);
        if (both[i]->sketch->flags & SAYS_NOINLINE)
            VEC_PUSH(x->arena, &decl->attributes, (HdAttribute){.name = "noinline"});
        inherit_annotations(x, decl, attributes->annotations);
        if (decl->kernel && !decl->kernel->max_threads) {
            decl->kernel->max_threads = attributes->launch_bounds[0];
            decl->kernel->min_blocks = attributes->launch_bounds[1];
        }
        if (decl->kernel && !decl->kernel->max_registers)
            decl->kernel->max_registers = attributes->max_registers;
    }
    if (decl->kernel && decl->kernel->max_threads && decl->kernel->max_registers)
        cxx_error(x, decl->loc, "a kernel cannot have both '__launch_bounds__' and '__maxnreg__'");
}

static void make_decl(HdCxx *x, HdFunction *definition, const HdFunction *declaration,
                      HdMangled mangled)
{
    const HdSketch *sketch = definition->sketch;
    uint32_t flags = sketch->flags | declaration->sketch->flags;
    HdDecl *decl = definition->decl = ARENA_NEW(x->arena, HdDecl);
    *decl =
        (HdDecl){DECL_FUNCTION, .loc = sketch->name_token->loc, .span = sketch->name_token->span};
    decl->name =
        mangled.name == sketch->name->text ? mangled.name : cxx_spell_function(x, declaration);
    mangled.name = declaration->requested_name ? declaration->requested_name : mangled.name;
    decl->symbol = cxx_symbol(x, mangled);
    decl->linkage = mangled.is_internal ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL;
    decl->storage = STORAGE_STATIC;
    decl->is_defined = sketch->body != NULL;
    decl->in_system_header = sketch->name_token->in_system_header;
    decl->is_inline_only =
        !mangled.is_internal && sketch->body &&
        (flags & (SAYS_INLINE | SAYS_CONSTEXPR) || definition->scope->kind != SCOPE_NAMESPACE ||
         definition->primary || !(flags & SAYS_GLOBAL || x->options->exports_functions));
    if (flags & SAYS_GLOBAL) {
        decl->kernel = ARENA_NEW(x->arena, HdKernelDecl);
        *decl->kernel = (HdKernelDecl){.source_name = decl->name, .mangled_name = mangled.name};
    }
    merge_attributes(x, definition, declaration);
    definition->obstacle = definition->obstacle ? definition->obstacle : declaration->obstacle;
    cxx_set_result(x, definition, definition->type->base);
    map_put_pointer(x->arena, &x->by_decl, decl, definition);
}

/* Without -rdc, each file's `__device__` functions are its own. */
static bool is_private_to_file(const HdCxx *x, const HdFunction *definition)
{
    return definition->sketch->body && !x->options->exports_functions &&
           !(definition->sketch->flags & SAYS_GLOBAL);
}

HdFunction *cxx_use_function(HdCxx *x, HdFunction *function, HdLoc loc)
{
    if (!function->definition) {
        HdFunction *first = first_declaration(x, function);
        HdMangled mangled = cxx_mangle_function(x, first);
        const char *key = mangled.name;
        first->requested_name = function->requested_name;
        function->definition = map_get_string(&x->by_symbol, key);
        if (!function->definition) {
            HdFunction *definition = function->definition = find_definition(x, function);
            mangled.is_internal |= is_private_to_file(x, definition);
            map_put_string(x->arena, &x->by_symbol, key, definition);
            make_decl(x, definition, first, mangled);
        }
    }
    HdFunction *definition = function->definition;
    bool needs_result = cxx_has_auto(definition->type->base);
    if (definition->body == BODY_UNWANTED && definition->sketch->body &&
        (!x->c.is_unevaluated || needs_result)) {
        definition->body = BODY_QUEUED;
        definition->first_use = loc;
        definition->first_user = x->c.function;
        definition->call_depth = x->c.function ? x->c.function->call_depth + 1 : 0;
        cxx_check_depth(x, definition->call_depth, loc);
        VEC_PUSH(x->arena, &x->queue, definition);
    }
    if (needs_result)
        cxx_parse_body(x, definition);
    if (cxx_has_auto(definition->type->base))
        cxx_error(x, loc, "'%s' is used before its result's type is known", definition->decl->name);
    return definition;
}
