/* The C++ of device code, as the files that implement it see it.
 *
 * Everything is on demand. Looking a name up parses its declaration, and calling a function queues
 * its body. A template is parsed afresh for each instantiation, with its parameters bound. For
 * deduction, its signature is also parsed with them bound to placeholders, whose type is
 * TYPE_ERROR, so that the rules for errors pass over whatever depends on them.
 *
 * The result is C's tree, and C's typing rules do the arithmetic. Access control is not checked. */
#pragma once

#include "front/check.h"
#include "front/cuda/entities.h"

/* ---- The parser ---- */

typedef struct {
    HdEntity *pack;
    uint32_t index;
} HdPackIndex;

/* What depends on the place that is being parsed. */
typedef struct {
    HdNameScope *scope;
    HdFunction *function;
    HdExpr *self; /* the value of `this`, or NULL */
    bool is_pattern, is_unevaluated;
    HdFunction *sole_user; /* of what is parsed here; NULL in a declaration that others can name */
    bool is_in_angles;     /* so `>` ends an expression */
    bool is_in_parameter;  /* which may turn out to be a pack */
    bool ignores_order;    /* of declarations */
    bool names_kernels;    /* as only a name expression may */
    uint32_t dependence;   /* counts the uses of placeholders */
    VEC(HdPackIndex) indices;
    HdEntityList packs; /* those that have been used and not yet expanded */
    /* A name that was parsed to see whether it is a type. */
    const HdToken *ahead_start, *ahead_end;
    HdUsedName ahead;
} HdContext;

typedef struct {
    HdParser p; /* first, so that C's rules can lead back here */
    HdContext c;
    HdArena *arena;
    HdCudaSource *source;
    const HdCudaOptions *options;
    HdArchRange *range;
    HdDiags *heard, unheard;
    HdNameScope *global;
    HdEntity being_made; /* stands for a name while its declaration is parsed */
    uint32_t depth, detours;
    uint32_t searches;                       /* for associated classes, so far */
    uint32_t machine_nesting, machine_steps; /* of all constant evaluations together */
    size_t taken_before;                     /* by the arena */
    uint32_t mortal_count;                   /* of the objects so far that need destruction */
    bool has_given_up;
    HdMap headers;     /* by their `<` */
    HdMap instances;   /* see cxx_instances_like */
    HdMap by_symbol;   /* functions' definitions, and built-ins' declarations */
    HdMap by_decl;     /* functions' definitions */
    HdMap temporaries; /* by its variable, the node through which one is being built */
    HdFunctionSet queue;
    HdExpr *obstacle; /* as a function has one, for a constant that any may have used */
} HdCxx;

static inline bool cxx_at(const HdCxx *x, HdTokenKind kind)
{
    return x->p.token->kind == kind;
}

static inline bool cxx_accept(HdCxx *x, HdTokenKind kind)
{
    return parser_accept(&x->p, kind);
}

static inline bool cxx_expect(HdCxx *x, HdTokenKind kind)
{
    return parser_expect(&x->p, kind);
}

#define cxx_error(x, ...) parser_error(&(x)->p, __VA_ARGS__)
#define cxx_fail(x, ...) check_fail(&(x)->p, __VA_ARGS__)

/* ---- context.c ---- */

typedef enum {
    ERRORS_HEARD,
    ERRORS_UNHEARD, /* they only mean that something does not apply */
    ERRORS_AS_BEFORE,
} HdErrorPolicy;

typedef struct {
    HdParser p;
    HdContext c;
    HdBytes text;
    uint32_t errors;
} HdDetour;

/* Reports that a limit is passed, even where errors are unheard. Nothing is parsed after that. */
void cxx_give_up(HdCxx *x, HdLoc loc, const char *what, int limit);
/* Asked wherever a little source can make much tree. False once any limit is passed. */
bool cxx_has_room(HdCxx *x, HdLoc loc);
void cxx_check_depth(HdCxx *x, uint32_t depth, HdLoc loc);
/* Goes to parse something elsewhere. */
HdDetour cxx_enter(HdCxx *x, HdNameScope *scope, const HdToken *token, HdErrorPolicy policy);
/* Returns whether that had no error. If it had, and `what` is not NULL, a note names it. */
bool cxx_leave(HdCxx *x, const HdDetour *detour, const char *what);
/* An error after which nothing more is parsed here. */
void cxx_stop(HdCxx *x, HdLoc loc, const char *format, ...) DIAG_FORMAT(3);
/* The same, heard even where it would only rule out an overload, and so change the meaning. */
void cxx_insist(HdCxx *x, HdLoc loc, const char *message);
HdExpr *cxx_refuse(HdCxx *x, HdLoc loc, const char *feature);
void cxx_refuse_constraints(HdCxx *x, const HdSketch *sketch);
/* Moves on, unless the parser is stuck. */
void cxx_go_to(HdCxx *x, const HdToken *token);
HdName *cxx_name(HdCxx *x, const char *text);

/* An element of a list is parsed once to find its packs, and if `...` follows, once for each:
 *
 *     HdExpansion e = cxx_start_element(x);
 *     item = parse(x);
 *     if (!cxx_expands(x, &e, cxx_accept(x, TOKEN_ELLIPSIS)))
 *         add(item);
 *     while (cxx_next_element(x, &e))
 *         add(parse(x));
 */
typedef struct {
    const HdToken *start, *end;
    uint32_t first_pack, first_index, next, count, dependence;
    bool is_pattern; /* the element that is being parsed is itself to be expanded later */
} HdExpansion;

HdExpansion cxx_start_element(HdCxx *x);
bool cxx_expands(HdCxx *x, HdExpansion *e, bool has_ellipsis);
bool cxx_next_element(HdCxx *x, HdExpansion *e);
/* What a pack's name stands for here; any other entity itself. */
HdEntity *cxx_element(HdCxx *x, HdEntity *entity);
void cxx_check_expanded(HdCxx *x, HdLoc loc);

/* ---- types.c ---- */

static inline bool cxx_is_reference(const HdType *type)
{
    return type->kind == TYPE_POINTER &&
           (type->variant == VARIANT_REFERENCE || type->variant == VARIANT_RVALUE_REFERENCE);
}

static inline const HdType *cxx_referent(const HdType *type)
{
    return cxx_is_reference(type) ? type->base : type;
}

/* NULL unless it is a class. */
static inline HdClass *cxx_class(const HdType *type)
{
    return type_is_record(type) ? type->tag->cxx : NULL;
}

static inline bool cxx_is_aggregate(const HdType *type)
{
    return type->kind == TYPE_ARRAY || (cxx_class(type) && cxx_class(type)->is_aggregate);
}

static inline bool cxx_is_scoped_enum(const HdType *type)
{
    return type->kind == TYPE_ENUM && type->tag->cxx->is_scoped;
}

const HdType *cxx_reference_to(HdCxx *x, const HdType *type, HdTypeVariant kind);
const HdType *cxx_qualified(HdCxx *x, const HdType *type, unsigned qualifiers);
/* The const and volatile of it, or of its elements. */
unsigned cxx_qualifiers(const HdType *type);
const HdType *cxx_decayed(HdCxx *x, const HdType *type);
const HdType *cxx_pattern_type(HdCxx *x, const HdEntity *pattern);
const HdType *cxx_nullptr_type(HdCxx *x);
/* The wide one that has the values of that kind. */
const HdType *cxx_character_type(HdCxx *x, HdTypeKind kind);
/* What a std::initializer_list holds, even in a pattern; NULL for any other type. */
const HdType *cxx_list_element(const HdType *type);
/* A struct of that many bytes, to copy or clear them. */
const HdType *cxx_bytes_type(HdCxx *x, uint64_t size, uint64_t align);
bool cxx_is_dependent(const HdType *type);
bool cxx_has_auto(const HdType *type);
bool cxx_same_type(const HdType *a, const HdType *b);
bool cxx_same_unqualified(const HdType *a, const HdType *b);
bool cxx_same_parameters(const HdType *a, const HdType *b);
bool cxx_entity_is_dependent(const HdEntity *entity);
bool cxx_same_arguments(HdEntityList a, HdEntityList b);
bool cxx_same_argument(const HdEntity *a, const HdEntity *b);
/* The instances of a template that may have these arguments: HdEntity's, or HdFunction's. */
typedef VEC(void *) HdInstances;
HdInstances *cxx_instances_like(HdCxx *x, const void *primary, HdEntityList arguments);
/* With the items of packs in their places. */
HdEntityList cxx_flatten(HdCxx *x, HdEntityList arguments);
const char *cxx_spell(HdCxx *x, const HdType *type);
/* With the names of its scopes, and `arguments` unless that is NULL. */
const char *cxx_spell_name(HdCxx *x, const HdNameScope *home, const HdName *name,
                           const HdEntityList *arguments);

/* ---- lookup.c ---- */

typedef enum { FIND_ANY, FIND_TYPES } HdSought;

HdEntity *cxx_new_entity(HdCxx *x, HdEntity entity);
HdEntity *cxx_type_entity(HdCxx *x, const HdType *type);
HdNameScope *cxx_new_scope(HdCxx *x, HdScopeKind kind, HdNameScope *parent);
HdNameScope *cxx_namespace(HdCxx *x, HdNameScope *parent, HdSketch *sketch);
/* Binds a name in a block. */
void cxx_declare(HdCxx *x, const HdToken *name, HdEntity *entity);
/* These give NULL if it is not found. */
HdEntity *cxx_lookup(HdCxx *x, HdName *name, HdSought sought);
HdEntity *cxx_lookup_in(HdCxx *x, HdNameScope *scope, HdName *name, HdSought sought);
/* Only what the scope itself declares. */
HdEntity *cxx_lookup_own(HdCxx *x, HdNameScope *scope, HdName *name, HdSought sought);
void cxx_add_functions(HdCxx *x, HdFunctionSet *set, HdFunctionSet more);
/* Argument-dependent lookup. */
void cxx_add_associated(HdCxx *x, HdFunctionSet *set, HdName *name, const HdType *type);

/* ---- names.c ---- */

HdUsedName cxx_parse_name(HdCxx *x, HdSought sought);
/* After `.` or `->`. */
HdUsedName cxx_parse_member_name(HdCxx *x, HdClass *class);
/* The scope that the qualifiers before the sketch's name stand for, or NULL. */
HdNameScope *cxx_parse_qualifiers(HdCxx *x, const HdSketch *sketch);
HdEntityList cxx_parse_template_arguments(HdCxx *x);
HdEntity *cxx_parse_template_argument(HdCxx *x);
/* Whether a declaration's specifiers start here, and not an expression such as `T(1)`. */
bool cxx_at_type(HdCxx *x);
void cxx_report_undeclared(HdCxx *x, const HdUsedName *name);

/* ---- attributes.c ---- */

void cxx_parse_attributes(HdCxx *x, HdCxxAttributes *attributes);

/* ---- declarators.c ---- */

typedef struct {
    const HdToken *first;
    const HdType *type; /* NULL if there is none */
    uint32_t flags;     /* HdSketchFlag bits */
    HdCxxAttributes attributes;
} HdCxxSpecifiers;

typedef struct {
    /* Set by the caller. */
    const HdSketch *sketch;
    bool is_abstract, is_parameter, may_have_initializer;
    HdFunction *function; /* that it declares */

    const HdToken *name;
    const HdType *type;
    bool is_pack;
    HdPrototype prototype;
    HdCxxAttributes attributes; /* with those of the specifiers */
} HdCxxDeclarator;

/* They end at `stop`, if not before. */
HdCxxSpecifiers cxx_parse_specifiers(HdCxx *x, const HdToken *stop);
/* Just a name, one keyword or `decltype`, as in `T(1)`. */
const HdType *cxx_parse_simple_type(HdCxx *x);
void cxx_parse_declarator(HdCxx *x, const HdCxxSpecifiers *specifiers, HdCxxDeclarator *declarator);
/* Its specifiers and its own declarator. */
HdCxxDeclarator cxx_parse_sketched(HdCxx *x, const HdSketch *sketch, HdFunction *function);
const HdType *cxx_parse_type(HdCxx *x);
/* After `new`. Of an array it is the element's, and `*length` is then set. */
const HdType *cxx_parse_allocated_type(HdCxx *x, HdExpr **length);
const HdType *cxx_auto_type(HdCxx *x);
bool cxx_is_decltype_auto(const HdType *type);
const HdType *cxx_declared_type(HdCxx *x, HdExpr *expr, const HdToken *first);

/* ---- classes.c and enums.c ---- */

HdClass *cxx_new_class(HdCxx *x, HdNameScope *home, HdName *name, HdTypeKind kind, HdLoc loc);
HdEntity *cxx_sketched_tag(HdCxx *x, HdNameScope *scope, HdSketch *sketch);
/* After this its members can be looked up, unless it has no `scope`. */
void cxx_open_class(HdCxx *x, HdClass *class);
void cxx_open_enum(HdCxx *x, HdClass *class);
/* Lays out a class, or an array's elements. Returns whether the type is complete. */
bool cxx_complete(HdCxx *x, const HdType *type);
/* The same, with an error. */
bool cxx_require_complete(HdCxx *x, const HdType *type, HdLoc loc);
void cxx_finish_class(HdCxx *x, HdClass *class, HdRecordPlan *plan);
/* Before the bytes of an object are copied, for lack of a function that device code has. */
void cxx_check_byte_copy(HdCxx *x, const HdExpr *source, HdCopyLimits limits);
/* How many derivations lead from the base to the class, or -1. `offset` may be NULL. */
int cxx_find_base(HdCxx *x, HdClass *class, const HdClass *base, uint64_t *offset);
/* Those that the class itself declares, or inherits with `using`. */
HdFunctionSet cxx_own_functions(HdCxx *x, HdClass *class, HdName *name);

/* ---- templates.c ---- */

const HdHeader *cxx_header(HdCxx *x, const HdToken *open);
/* Binds the parameters to arguments, one each, or to placeholders. */
HdNameScope *cxx_bind(HdCxx *x, HdNameScope *parent, const HdHeader *header,
                      HdEntityList arguments);
HdNameScope *cxx_bind_placeholders(HdCxx *x, HdNameScope *parent, const HdHeader *header);
/* One slot for each parameter, from arguments as they are written. NULL if there are too many. */
HdEntity **cxx_distribute(HdCxx *x, const HdHeader *header, HdEntityList written);
/* Converts the arguments, and supplies those that are NULL. False after an error. */
bool cxx_complete_arguments(HdCxx *x, HdNameScope *parent, const HdHeader *header,
                            HdEntity *const *slots, HdEntityList *arguments);
HdEntity *cxx_instantiate(HdCxx *x, HdEntity *primary, HdEntityList written, HdLoc loc);
/* The sketch that defines an instance, and its parameters' scope and arguments; or NULL. */
HdSketch *cxx_choose_specialization(HdCxx *x, const HdEntity *instance, HdNameScope **scope,
                                    HdEntityList *bound);

/* ---- deduction.c ---- */

/* These fill the slots that are NULL. */
bool cxx_deduce_arguments(HdCxx *x, const HdHeader *header, HdEntity **slots, HdEntityList patterns,
                          HdEntityList arguments);
bool cxx_deduce_call(HdCxx *x, const HdFunction *primary, HdEntity **slots, HdExprList args);
bool cxx_deduce_type(HdCxx *x, const HdHeader *header, HdEntity **slots, const HdType *pattern,
                     const HdType *type);
bool cxx_deduce_signature(HdCxx *x, const HdFunction *primary, HdEntity **slots,
                          const HdType *type);
/* Positive if the first template is more specialised, and negative if the second is. */
int cxx_order_templates(HdCxx *x, const HdFunction *a, const HdFunction *b,
                        uint32_t argument_count);
/* The type with its `auto` replaced. `first` is the expression's first token. */
const HdType *cxx_deduce_auto(HdCxx *x, const HdType *type, HdExpr *value, const HdToken *first);

/* ---- functions.c ---- */

HdFunction *cxx_new_function(HdCxx *x, HdNameScope *owner, HdSketch *sketch);
/* Whether code for this architecture can call it. */
bool cxx_is_callable(const HdCxx *x, const HdFunction *function);
bool cxx_read_signature(HdCxx *x, HdFunction *function);
/* Says what is wrong with a signature that could not be read. */
void cxx_explain_signature(HdCxx *x, const HdFunction *function);
/* NULL if the arguments do not suit it. */
HdFunction *cxx_specialize(HdCxx *x, HdFunction *primary, HdEntity *const *slots);
bool cxx_same_signature(const HdFunction *a, const HdFunction *b);
/* For a member of `owner` that is defined in `home`: the scope in which to parse that, with the
 * parameters of the classes around it bound. NULL if it is a member of something else. */
HdNameScope *cxx_scope_of_definition(HdCxx *x, const HdSketch *sketch, HdNameScope *home,
                                     HdNameScope *owner);
/* Finds its definition, whose `decl` and `type` are then final, and asks for its body. */
HdFunction *cxx_use_function(HdCxx *x, HdFunction *function, HdLoc loc);
bool cxx_is_passed_by_address(HdCxx *x, const HdType *type);
/* As C has it: any place for the result, any `this`, and then the parameters. */
const HdType *cxx_lowered_type(HdCxx *x, const HdType *type, const HdDecl *self);
void cxx_set_result(HdCxx *x, HdFunction *function, const HdType *result);
const char *cxx_spell_function(HdCxx *x, const HdFunction *function);

/* ---- overloads.c ---- */

typedef struct {
    HdFunctionSet candidates;
    const HdUsedName *name; /* for its template arguments; may be NULL */
    HdExpr *object;         /* for those that have `this`; may be NULL */
    HdExprList args;
    bool object_is_first; /* of the arguments, for those that have no `this` */
    bool is_implicit;     /* so not an explicit constructor */
    bool forbids_user_conversions;
    bool admits_host; /* whose functions have a type, though they cannot be called */
} HdCall;

typedef struct {
    HdFunction *function; /* NULL if none is the best */
    HdFunction *rival;    /* set if that is for ambiguity */
    bool lacks_arch;      /* it is for another architecture, and there is none for this one */
} HdChoice;

HdChoice cxx_choose(HdCxx *x, const HdCall *call);
/* Among those that take a std::initializer_list, which come before the others. */
HdChoice cxx_choose_list_constructor(HdCxx *x, HdClass *class, HdExpr *list);
void cxx_report_choice(HdCxx *x, const HdCall *call, HdChoice choice, const char *what, HdLoc loc);
/* The one that has this function type; or with NULL, the only one. NULL if there is none. */
HdFunction *cxx_choose_by_type(HdCxx *x, const HdUsedName *name, const HdType *type);
void cxx_check_arch_overloads(HdCxx *x, HdFunctionSet functions);

/* ---- conversions.c ---- */

typedef enum {
    RANK_EXACT,
    RANK_PROMOTION,
    RANK_CONVERSION,
    RANK_USER,
    RANK_ELLIPSIS,
    RANK_NONE
} HdRank;

typedef struct {
    HdRank rank, after_user;
    const void *user;  /* the constructor, conversion function or aggregate */
    uint32_t distance; /* to a base class */
    bool binds_reference, binds_rvalue_reference;
    bool makes_list;     /* a std::initializer_list, which beats anything else that braces can be */
    unsigned qualifiers; /* of what is referred or pointed to */
} HdMatch;

HdMatch cxx_match(HdCxx *x, HdExpr *expr, const HdType *type, bool allows_user);
HdMatch cxx_match_object(HdCxx *x, HdExpr *object, const HdFunction *method);
/* Negative if the first is better. */
int cxx_compare_matches(HdMatch a, HdMatch b);
/* The class's conversion function that best gives the type, or NULL. */
HdFunction *cxx_find_conversion(HdCxx *x, HdExpr *object, const HdType *type, bool is_explicit);
/* A class's value as whatever single scalar it converts to; any other expression itself. */
HdExpr *cxx_as_builtin(HdCxx *x, HdExpr *expr);
/* A value of the type; for a reference, the address that it is bound to. */
HdExpr *cxx_convert(HdCxx *x, HdExpr *expr, const HdType *type, bool is_explicit);
HdExpr *cxx_condition(HdCxx *x, HdExpr *expr);
HdExpr *cxx_cast(HdCxx *x, HdTokenKind kind, HdExpr *expr, const HdType *type, HdLoc loc);

/* ---- values.c ---- */

/* NULL unless it designates one. */
static inline const HdField *cxx_bit_field(const HdExpr *expr)
{
    return expr->kind == EXPR_MEMBER && expr->field->is_bit_field ? expr->field : NULL;
}

bool cxx_is_lvalue(const HdExpr *expr);
/* Reads it, unless it is a value already. */
HdExpr *cxx_value(HdCxx *x, HdExpr *expr);
/* The object that it designates; a value is put in a temporary. */
HdExpr *cxx_object(HdCxx *x, HdExpr *expr);
HdExpr *cxx_address(HdCxx *x, HdExpr *expr);
/* What a pointer, or a value of reference type, leads to. */
HdExpr *cxx_follow(HdCxx *x, HdExpr *pointer);
/* The part of an object at that offset, as another type. */
HdExpr *cxx_part(HdCxx *x, HdExpr *object, uint64_t offset, const HdType *type);
HdExpr *cxx_as_base(HdCxx *x, HdExpr *object, HdClass *base);
HdExpr *cxx_field(HdCxx *x, HdExpr *object, const HdEntity *field, HdLoc loc);
HdExpr *cxx_variable(HdCxx *x, HdDecl *variable, HdLoc loc);
/* `*this`, seen through lambdas until it is of that class; with NULL, until it is no lambda. */
HdExpr *cxx_implicit_object(HdCxx *x, HdClass *class);
/* An expression of the type that is never evaluated. */
HdExpr *cxx_specimen(HdCxx *x, const HdType *type, HdLoc loc);
HdExpr *cxx_integer(HdCxx *x, const HdType *type, uint64_t value, HdLoc loc);
/* The first for its effects, and then the second. */
HdExpr *cxx_sequence(HdCxx *x, HdExpr *first, HdExpr *second);
HdExpr *cxx_reinterpret(HdCxx *x, HdExpr *value, const HdType *type);
/* An unnamed variable with that value. `definition` must be evaluated before the result. */
HdExpr *cxx_save(HdCxx *x, HdExpr *value, HdExpr **definition);
HdExprList cxx_list_of(HdCxx *x, HdExpr *first, HdExpr *second);
HdStmt *cxx_statement(HdCxx *x, HdStmtKind kind, HdExpr *expr, HdLoc loc);
/* Each in turn, as one expression of type void. */
HdExpr *cxx_effects(HdCxx *x, HdExprList effects, HdLoc loc);
/* An effect that only happens if the scalar is not zero. */
HdExpr *cxx_when(HdCxx *x, HdExpr *scalar, HdExpr *effect);

/* `for (long index = first; index < end; index++) body`, as an expression of type void. */
typedef struct {
    HdExpr *definition, *index;
} HdCountedLoop;
HdCountedLoop cxx_start_loop(HdCxx *x, uint64_t first, HdLoc loc);
HdExpr *cxx_finish_loop(HdCxx *x, HdCountedLoop loop, HdExpr *end, HdExpr *body);

/* ---- initialization.c and building.c ---- */

typedef enum { INIT_DEFAULT, INIT_COPY, INIT_DIRECT } HdInitStyle;

/* Braces are one argument. */
typedef struct {
    HdInitStyle style;
    HdExprList args;
    HdLoc loc;
} HdInitializer;

/* Whatever follows a declarator: `= x`, `(x, y)`, `{x, y}` or nothing. */
HdInitializer cxx_parse_initializer(HdCxx *x);
/* Sets its `init` if it needs one, and completes an array of unknown length. */
void cxx_initialize_variable(HdCxx *x, HdDecl *variable, HdInitializer initializer);
HdExpr *cxx_temporary(HdCxx *x, const HdType *type, HdInitializer initializer);
/* An expression that initialises the object, or its field if that is not NULL. A field's own
 * initialiser stands in for INIT_DEFAULT. */
HdExpr *cxx_initialize_object(HdCxx *x, HdExpr *object, const HdField *field,
                              HdInitializer initializer);
/* A temporary that `call` builds; its first argument is added here. */
HdExpr *cxx_built_by_call(HdCxx *x, const HdType *type, HdExpr *call);
/* The assignment that a class has if it declares none. */
HdExpr *cxx_assign_members(HdCxx *x, HdExpr *to, HdExpr *from);

/* ---- destruction.c and allocation.c ---- */

bool cxx_needs_destruction(const HdType *type);
/* `object` may be evaluated many times. */
HdExpr *cxx_destroy(HdCxx *x, HdExpr *object);
/* From the last to the first. */
HdExpr *cxx_destroy_elements(HdCxx *x, HdExpr *first, HdExpr *length);
/* Adds the calls of destructors to a body that has been parsed. */
void cxx_end_lifetimes(HdCxx *x, HdFunction *function);

HdExpr *cxx_parse_new(HdCxx *x);
HdExpr *cxx_delete(HdCxx *x, HdExpr *pointer, bool is_array, HdLoc loc);
/* At the `~` of `object.~T()`. */
HdExpr *cxx_parse_destructor_call(HdCxx *x, HdExpr *object);

/* ---- calls.c and operators.c ---- */

HdExpr *cxx_call(HdCxx *x, HdExpr *callee, HdExprList args);
/* `object` is ignored unless the function has `this`. */
HdExpr *cxx_call_chosen(HdCxx *x, HdChoice choice, HdExpr *object, HdExprList args, HdLoc loc);
HdExpr *cxx_call_member(HdCxx *x, HdExpr *object, const char *text, HdExprList args, HdLoc loc);
/* A function of that scope; or with NULL, one that the arguments lead to. */
HdExpr *cxx_call_named(HdCxx *x, HdNameScope *scope, const char *text, HdExprList args, HdLoc loc);
/* `tuple.get<index>()`, or else `get<index>(tuple)`. */
HdExpr *cxx_call_get(HdCxx *x, HdExpr *tuple, uint32_t index);
HdExpr *cxx_function_value(HdCxx *x, HdExpr *expr, const HdType *type);
HdExpr *cxx_member(HdCxx *x, HdExpr *object, const HdUsedName *name);
HdExpr *cxx_named_expression(HdCxx *x, const HdUsedName *name);
/* A call that makes the kernel fail on this architecture, with a value of that type. */
HdExpr *cxx_unsupported(HdCxx *x, const char *message, const HdType *type, HdLoc loc);

/* `op` is a token's kind; `>>` and `>>=` are TOKEN_SHR and TOKEN_SHR_ASSIGN. */
HdExpr *cxx_binary(HdCxx *x, HdTokenKind op, HdExpr *left, HdExpr *right, HdLoc loc);
HdExpr *cxx_unary(HdCxx *x, const HdToken *op, HdExpr *expr, bool is_postfix);
HdExpr *cxx_subscript(HdCxx *x, HdExpr *left, HdExpr *index, HdLoc loc);
HdExpr *cxx_arrow(HdCxx *x, HdExpr *left, HdLoc loc);
HdExpr *cxx_choice(HdCxx *x, HdExpr *condition, HdExpr *left, HdExpr *right, HdLoc loc);

/* ---- expressions.c, builtins.c, traits.c and lambdas.c ---- */

HdExpr *cxx_parse_expression(HdCxx *x);
/* It may be in braces. */
HdExpr *cxx_parse_assignment(HdCxx *x);
HdExpr *cxx_parse_conditional(HdCxx *x);
/* From an opening bracket to the closing one, with packs expanded. */
HdExprList cxx_parse_list(HdCxx *x);
HdExpr *cxx_parse_unevaluated(HdCxx *x, HdExpr *(*parse)(HdCxx *));

/* At a name: what CUDA or the compiler gives it, or NULL. */
HdExpr *cxx_parse_builtin(HdCxx *x);
/* At a name such as `__is_enum`; NULL if it is no trait. */
HdExpr *cxx_parse_trait(HdCxx *x, const char *name);
HdExpr *cxx_call_builtin(HdCxx *x, const char *name, const HdType *result, HdExpr *argument,
                         HdLoc loc);
HdExpr *cxx_parse_lambda(HdCxx *x);
/* As the name of a function would be. NULL unless it is a lambda without captures. */
HdExpr *cxx_lambda_as_function(HdCxx *x, HdExpr *lambda);

/* ---- statements.c, bodies.c and variables.c ---- */

extern const HdGrammar cxx_grammar;
HdStmt *cxx_parse_asm(HdCxx *x);
/* Does nothing if that has been done, or begun. */
void cxx_parse_body(HdCxx *x, HdFunction *function);
/* A constant has passed over this call of cxx_unsupported's, so code that uses it must not run. */
void cxx_note_obstacle(HdCxx *x, HdExpr *call);
/* Makes those calls the bodies of such functions, once all have been parsed. */
void cxx_place_obstacles(HdCxx *x);
/* Returns what must run in its place, or NULL. */
HdExpr *cxx_parse_static_assert(HdCxx *x);

/* In a block. It stops before the semicolon. */
void cxx_parse_declaration(HdCxx *x, HdStmt *stmt);
/* The two halves of declaring a variable in a block, for where they are apart. */
typedef struct {
    HdCxxSpecifiers specifiers;
    HdCxxDeclarator declarator;
    const HdToken *bindings; /* the `[` of a structured binding, or NULL */
} HdLocalVariable;
HdLocalVariable cxx_parse_local(HdCxx *x, const HdCxxSpecifiers *specifiers);
HdDecl *cxx_define_local(HdCxx *x, HdStmt *stmt, const HdLocalVariable *local, HdExpr *value);
HdExpr *cxx_define_unnamed(HdCxx *x, HdStmt *stmt, const HdType *type, HdExpr *value);
/* One that a namespace or class declares. It fills in the entity. */
void cxx_define_static(HdCxx *x, HdNameScope *scope, const HdSketch *sketch, HdEntity *entity);

/* ---- constants.c ---- */

/* The literal or address that it comes to, after conversion to `type` unless that is NULL. */
HdExpr *cxx_constant(HdCxx *x, HdExpr *expr, const HdType *type);
bool cxx_parse_integer(HdCxx *x, int64_t *value);
/* Replaces its initialiser by constants. Returns NULL, or why that cannot be done; that is empty
 * if an error has been reported. */
const char *cxx_fold_variable(HdCxx *x, HdDecl *variable, bool is_optional);

/* ---- unit.c and name_expressions.c ---- */

/* Makes it one of the unit's `decls`. */
void cxx_add_root(HdCxx *x, HdFunction *function, HdLoc loc);
void cxx_lower_names(HdCxx *x);

/* ---- mangle.c ---- */

typedef struct {
    const char *name;
    bool is_internal;
} HdMangled;

HdMangled cxx_mangle_function(HdCxx *x, const HdFunction *function);
/* `arguments` may be NULL. */
HdMangled cxx_mangle_variable(HdCxx *x, const HdNameScope *home, const HdSketch *sketch,
                              const HdEntityList *arguments);
const char *cxx_mangle_type(HdCxx *x, const HdType *type);
/* Unique in a program. */
const char *cxx_symbol(HdCxx *x, HdMangled mangled);
