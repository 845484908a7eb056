/* What the declarations of device code become: entities, scopes, classes and functions. */
#pragma once

#include "front/ast.h"
#include "front/cuda/sketch.h"

typedef struct HdEntity HdEntity;
typedef struct HdNameScope HdNameScope;
typedef struct HdClass HdClass;
typedef struct HdFunction HdFunction;
typedef VEC(HdEntity *) HdEntityList;
typedef VEC(HdFunction *) HdFunctionSet;

/* ---- What names mean ---- */

typedef enum {
    ENTITY_UNKNOWN, /* it depends on a placeholder, or an error has been reported */
    ENTITY_NAMESPACE,
    ENTITY_TYPE,
    ENTITY_VALUE, /* an enumerator, a template's argument, or a name of a structured binding */
    ENTITY_VARIABLE,
    ENTITY_FIELD,
    ENTITY_FUNCTIONS,
    ENTITY_TEMPLATE, /* of a class, an alias or a variable */
    ENTITY_PACK,
} HdEntityKind;

typedef struct HdHeader HdHeader;

/* Template arguments are entities too. */
struct HdEntity {
    HdEntityKind kind;
    const HdToken *position; /* before which it cannot be found; may be NULL */
    const HdType *type;
    HdExpr *value;
    HdDecl *variable;
    HdNameScope *scope; /* a namespace's own; else where it is declared */
    HdName *name;       /* of a field or template */
    bool is_mutable;
    HdSketchList sketches;
    HdFunctionSet functions;
    HdEntityList items; /* of a pack */

    /* Of an instance, and of a pattern such as `Pack<T, N>`. */
    HdEntity *primary;
    HdEntityList arguments;

    /* Of a placeholder: its template's header, or NULL for `auto`, and its place there. */
    bool is_placeholder, is_expansion;
    const HdHeader *header;
    uint32_t index;
};

typedef enum { SCOPE_NAMESPACE, SCOPE_CLASS, SCOPE_TEMPLATE, SCOPE_BLOCK } HdScopeKind;

struct HdNameScope {
    HdScopeKind kind;
    HdNameScope *parent;
    HdOutline *outline;           /* of a namespace or class */
    HdClass *class;               /* or enum */
    HdMap names;                  /* entities: those that are bound, or that have been looked up */
    HdMap by_sketch;              /* entities of its classes, enums and namespaces */
    VEC(HdNameScope *) nominated; /* in a block, by `using namespace` */
};

/* A name as an expression or a type uses it. */
typedef struct HdUsedName {
    const HdToken *token;
    HdName *name;
    HdEntity *entity; /* NULL if an unqualified one is not declared */
    bool is_qualified, has_arguments;
    HdEntityList arguments; /* left for functions; a class's have been applied */
} HdUsedName;

/* ---- Templates ---- */

typedef struct {
    HdEntityKind kind; /* TYPE, VALUE or TEMPLATE */
    const void *key;   /* its name, or the `auto` that stands for it; may be NULL */
    const HdToken *first, *default_argument;
    bool is_pack;
} HdTemplateParameter;

struct HdHeader {
    VEC(HdTemplateParameter) parameters;
};

/* ---- Classes and enums ---- */

typedef enum { CLASS_NAMED, CLASS_OPEN, CLASS_BEING_LAID_OUT, CLASS_COMPLETE } HdClassState;

/* What stands in the way of copying its bytes. */
typedef struct {
    bool is_deleted;
    bool is_for_host; /* its own function, or a member's, which device code cannot call */
} HdCopyLimits;

struct HdClass {
    const HdType *type;
    HdClassState state;
    HdName *name;
    const char *local_name; /* unique, if it is declared in a function or has no name */
    HdNameScope *home;      /* where it is declared */
    HdNameScope *scope;     /* its own, once it is open */
    HdSketch *sketch;       /* of its definition, once it is open; else NULL */
    HdEntity *instance;     /* with its template and arguments, or NULL */
    HdEntityList bound;     /* to the parameters of the specialisation that defines it */

    VEC(HdClass *) bases;       /* they are also its first fields */
    VEC(HdClass *) fixed_bases; /* those that depend on no template parameter */
    HdMap initializers;         /* the first token of a field's own, by the field's name */
    uint32_t part_count;  /* its bases and members, and theirs; an array counts as one element */
    uint32_t last_search; /* for associated classes that met it */
    uint64_t data_size;   /* without the padding that a derived class may use */
    bool is_scoped, is_closure, is_empty, is_aggregate, is_plain_data;
    bool has_constructor, has_public_data, has_private_data;
    bool has_nontrivial_default, has_destructor; /* of any side; its own or a member's */
    HdCopyLimits copy_limits, assignment_limits;
    bool has_own_copy, has_own_assignment;
    /* Itself, or by way of a member. One that copies itself, or has a destructor, is passed and
     * returned by address. */
    bool needs_construction, copies_itself, assigns_itself;
    const HdSketch *destructor; /* its own or a member's, if it has a body that does something */
};

/* ---- Functions ---- */

typedef struct {
    HdAttributeList list;
    uint32_t align;
    HdAnnotationList annotations;
    uint32_t launch_bounds[2], max_registers;
} HdCxxAttributes;

typedef struct {
    HdDecl *variable;
    const HdType *type;
    const HdToken *default_argument;
    bool is_expansion;
} HdParameter;

typedef struct {
    VEC(HdParameter) parameters;
    HdNameScope *scope;
    unsigned qualifiers;     /* of `this` */
    HdTypeVariant reference; /* likewise */
} HdPrototype;

/* One declaration of a function or function template, or one instance of that. */
struct HdFunction {
    HdSketch *sketch;
    HdNameScope *owner;     /* where it is declared */
    HdNameScope *scope;     /* that, or one in it which binds template parameters */
    HdClass *class;         /* if it has `this` */
    const HdHeader *header; /* if it is a template */
    HdFunction *primary;
    HdEntityList arguments;
    HdFunction *last_instance;

    enum { SIGNATURE_UNREAD, SIGNATURE_BAD, SIGNATURE_GOOD } signature;
    const HdType *type; /* without `this` */
    HdPrototype prototype;
    HdCxxAttributes attributes;
    HdArchSpec arch;
    HdDecl *self;

    HdFunction *definition; /* once it is used: the one that has the rest */
    HdDecl *decl, *result;  /* the second is where to build a result that copies itself */
    enum { BODY_UNWANTED, BODY_QUEUED, BODY_BEING_PARSED, BODY_PARSED, BODY_BAD } body;
    const char *requested_name;
    HdFunction *first_user;
    HdLoc first_use;
    uint32_t call_depth; /* along its first users */
    uint32_t local_count;
    HdExpr *obstacle; /* a call that says why one of its constants is wrong for this architecture */
};
