/* Parsed OpenMP directives, and what host rewriting and lowering agree on for each of them. */
#pragma once

#include "front/ast.h"

/* A directive is a set of leaves. Those of a combined directive nest in the order of their bits. */
typedef enum {
    OMP_TARGET = 1 << 0,
    OMP_TEAMS = 1 << 1,
    OMP_DISTRIBUTE = 1 << 2,
    OMP_PARALLEL = 1 << 3,
    OMP_FOR = 1 << 4,
    OMP_LOOP = 1 << 5,
    OMP_SECTIONS = 1 << 6,
    OMP_MASKED = 1 << 7, /* or master */
    OMP_TASKLOOP = 1 << 8,
    OMP_SIMD = 1 << 9,
    OMP_TARGET_DATA = 1 << 10,
    OMP_ENTER_DATA = 1 << 11,
    OMP_EXIT_DATA = 1 << 12,
    OMP_UPDATE = 1 << 13,
    OMP_SECTION = 1 << 14,
    OMP_SINGLE = 1 << 15,
    OMP_SCOPE = 1 << 16,
    OMP_CRITICAL = 1 << 17,
    OMP_BARRIER = 1 << 18,
    OMP_ATOMIC = 1 << 19,
    OMP_FLUSH = 1 << 20,
    OMP_ORDERED = 1 << 21,
    OMP_TASK = 1 << 22,
    OMP_TASKGROUP = 1 << 23,
    OMP_TASKWAIT = 1 << 24,
    OMP_HINT = 1 << 25, /* it changes no result, so device code may ignore it */
    /* `declare target`, `declare mapper` or `assumes`, which the host compiler is not shown. */
    OMP_DECLARATION = 1 << 26,
    OMP_REQUIRES = 1 << 27,
    OMP_SCAN = 1 << 28,
    OMP_ALLOCATE = 1 << 29,
    OMP_HOST_ONLY = 1 << 30, /* any other */
} HdOmpLeaf;

enum {
    OMP_ANY_LOOP = OMP_DISTRIBUTE | OMP_FOR | OMP_LOOP | OMP_TASKLOOP | OMP_SIMD,
    OMP_ANY_DATA = OMP_TARGET_DATA | OMP_ENTER_DATA | OMP_EXIT_DATA | OMP_UPDATE,
    OMP_ANY_OFFLOAD = OMP_TARGET | OMP_ANY_DATA,
};

/* ---- Clauses ---- */

typedef enum {
    /* Also that directive. `choice` is an alignment or 0, and `expr` an allocator that is not
     * predefined. */
    CLAUSE_ALLOCATE,
    CLAUSE_ATOMIC_FORM, /* read, write or update; `choice` is an HdOmpAtomicForm */
    CLAUSE_BIND,        /* `choice` is OMP_TEAMS, OMP_PARALLEL, or 0 for the thread */
    CLAUSE_CAPTURE,
    CLAUSE_COLLAPSE, /* `choice` is its value */
    CLAUSE_COMPARE,
    CLAUSE_COPYPRIVATE,
    CLAUSE_DEFAULT,    /* `choice` is an HdOmpDefault */
    CLAUSE_DEFAULTMAP, /* `choice` is an HdOmpDefault, for `categories` */
    CLAUSE_DEPEND,     /* `choice` is whether it names omp_all_memory */
    CLAUSE_DEVICE,
    CLAUSE_DIST_SCHEDULE,
    CLAUSE_FILTER,
    CLAUSE_FIRSTPRIVATE,
    CLAUSE_HAS_DEVICE_ADDR,
    CLAUSE_HINT, /* any that changes no result on a device; `expr` is only for its side effects */
    CLAUSE_IF,
    CLAUSE_IS_DEVICE_PTR,
    CLAUSE_LASTPRIVATE, /* `choice` is whether it is conditional */
    CLAUSE_LINEAR,
    CLAUSE_MAP,          /* also the `to` and `from` of an update */
    CLAUSE_MEMORY_ORDER, /* `choice` is whether it is stronger than relaxed */
    CLAUSE_NOWAIT,
    CLAUSE_NUM_TEAMS,
    CLAUSE_NUM_THREADS,
    CLAUSE_ORDERED,
    CLAUSE_PRIVATE,
    CLAUSE_REDUCTION, /* also in_reduction; `choice` is an HdOmpReducer */
    CLAUSE_SAFELEN,   /* `choice` is its value */
    CLAUSE_SCAN,      /* `choice` is whether it is inclusive */
    CLAUSE_SCHEDULE,  /* `choice` is whether it is static */
    CLAUSE_SHARED,
    CLAUSE_SIMD,
    CLAUSE_TASK_REDUCTION, /* in_reduction, on `target` */
    CLAUSE_THREAD_LIMIT,
    CLAUSE_USE_DEVICE_PTR, /* `choice` is whether it is use_device_addr */
    /* One for each allocator that is not predefined: the item. `expr` points to `choice` traits. */
    CLAUSE_USES_ALLOCATOR,
} HdOmpClauseKind;

typedef enum { ATOMIC_UPDATE, ATOMIC_READ, ATOMIC_WRITE } HdOmpAtomicForm;

typedef enum {
    DEFAULT_USUAL,
    DEFAULT_NONE,
    DEFAULT_SHARED,
    DEFAULT_PRIVATE,
    DEFAULT_FIRSTPRIVATE,
    DEFAULT_MAPPED, /* with the clause's `map_flags` */
} HdOmpDefault;

typedef enum { CATEGORY_SCALAR = 1, CATEGORY_POINTER = 2, CATEGORY_AGGREGATE = 4 } HdOmpCategory;

typedef enum {
    REDUCER_SUM,
    REDUCER_PRODUCT,
    REDUCER_AND,
    REDUCER_OR,
    REDUCER_XOR,
    REDUCER_MIN,
    REDUCER_MAX,
    REDUCER_LOGICAL_AND,
    REDUCER_LOGICAL_OR,
    REDUCER_DECLARED, /* a name that only `declare reduction` gives a meaning */
} HdOmpReducer;

/* `declare reduction`, for one of its types. */
typedef struct {
    const char *name; /* an identifier or an operator */
    const HdType *type;
    HdDecl *in, *out, *copy, *original; /* omp_in and so on; `copy` may have an initialiser */
    HdExpr *combiner;
    HdExpr *initializer; /* a call that sets `copy`, or NULL */
    bool is_valid;
} HdOmpDeclaredReduction;

typedef struct {
    HdDecl *variable;
    HdExpr *begin, *end, *step; /* the last may be NULL */
} HdOmpIterator;

typedef VEC(HdOmpIterator) HdOmpIteratorList;

typedef struct {
    HdOmpClauseKind kind;
    const char *name;
    HdLoc loc;
    HdSpan span;     /* empty if the clause is implied, not written */
    uint32_t leaves; /* those that it applies to */
    int choice;
    uint32_t categories;
    uint32_t map_flags; /* __HEDDLE_TO and so on */
    /* A _Bool for `if`, a long for a chunk size or linear step, else an int. It may be NULL. */
    HdExpr *expr;
    /* If the host evaluates `expr`, before an offload construct: the int that holds the value. */
    HdDecl *host_value;
    HdExprList items; /* lvalues and array sections; an EXPR_DECL where only variables may be */
    VEC(const HdOmpDeclaredReduction *) declared; /* per item of a reduction; NULL if built in */
    bool is_scanned;                              /* a reduction with `inscan` */
    const char *mapper;                           /* its name, unless it is the default one */
    HdOmpIteratorList iterators;
} HdOmpClause;

/* ---- Loops ---- */

/* `for (variable = start; variable < bound; variable += step)` and its variations. */
typedef struct {
    HdStmt *stmt;
    HdDecl *variable;
    HdExpr *start; /* of the variable's type */
    HdExpr *bound; /* of the type in which the two are compared */
    HdExpr *step;  /* of an integer type */
    bool subtracts_step, counts_down;
    HdOperator test; /* with the variable on the left */
} HdOmpLoop;

typedef struct {
    VEC(HdOmpLoop) loops; /* outermost first */
    /* How many are perfectly nested and rectangular. Those inside them run sequentially. */
    uint32_t shared_depth;
} HdOmpNest;

/* Reads all but `start` from the test and step of any for loop, if they have that form. */
bool openmp_read_counter(HdStmt *stmt, HdOmpLoop *loop);

/* ---- Atomics ---- */

/* The statement is taken apart so that `current` stands for the atomic object, and `operands` for
 * whatever must be evaluated only once. With neither `stored` nor `update` it is a read. */
typedef struct {
    HdExpr *object;
    HdDecl *current;
    HdDeclList operands; /* with initialisers */
    HdExpr *stored;      /* the new value, if it does not depend on the old */
    HdStmt *update;      /* else this turns `current` from the old value into the new */
    /* If `right` is set, the update is `current op= right`, computed in `operation_type`. */
    HdOperator op;
    const HdType *operation_type;
    HdExpr *right;
    HdStmt *capture; /* if set, it runs afterwards, with the old value in `current` */
    bool is_ordered;
} HdOmpAtomic;

/* ---- Offloading ---- */

typedef enum {
    PASS_VALUE,          /* a scalar or device pointer, as it is */
    PASS_POINTER,        /* a pointer, translated to the device's */
    PASS_MAPPED,         /* the address of the mapped variable */
    PASS_COPY,           /* the address of a private copy */
    PASS_DEVICE_ADDRESS, /* its address, which is the device's already */
} HdOmpPassing;

/* A parameter of a kernel. */
typedef struct {
    HdDecl *variable;
    HdOmpPassing passing;
    /* The length of a variable-length array has no name. The host finds it in the type of
     * `witness`, a variable or typedef, after indexing that `witness_depth` times. */
    const char *witness;
    bool witness_is_typedef;
    uint32_t witness_depth;
} HdOmpCapture;

typedef struct HdOmpMapper HdOmpMapper;

/* Members to which a mapper applies. */
typedef struct {
    const HdOmpMapper *mapper;
    uint64_t offset, count;
} HdOmpMappedMember;

/* How to map a struct or union. One is implied for a struct whose members have default ones. */
struct HdOmpMapper {
    uint32_t id;
    const char *name; /* NULL for a default one */
    const HdType *type;
    uint32_t own_flags; /* for the whole of the struct */
    /* Of one that is declared. Its maps leave out the whole, where they can. */
    HdOmpDirective *directive;
    HdDecl *variable;
    HdSpan type_text;
    VEC(HdOmpMappedMember) members; /* of one that is implied */
};

/* A mapper where a directive stands. */
typedef struct {
    const HdOmpMapper *mapper;
    const char *hidden_name; /* one in its text that means something else there, or NULL */
} HdOmpVisibleMapper;

/* Storage to map or update, named by a clause or implied. */
typedef struct {
    HdExpr *item;
    uint32_t flags; /* __HEDDLE_TO and so on */
    bool is_lookup; /* no storage: it only translates `item`, a pointer variable */
    int group;      /* as in struct __heddle_item */
    int argument;
    const HdOmpClause *clause; /* that names it or leads to it, or NULL */
    const HdOmpMapper *mapper;
} HdOmpMap;

static inline bool openmp_is_iterated(const HdOmpMap *map)
{
    return map->clause && map->clause->iterators.count;
}

/* Whether the number of its items is only known when it runs. */
static inline bool openmp_is_listed(const HdOmpMap *map)
{
    return map->mapper || openmp_is_iterated(map);
}

typedef struct {
    const char *kernel_name;    /* NULL for a data construct */
    VEC(HdOmpCapture) captures; /* in the order of the kernel's parameters */
    HdDeclList constants;       /* outer variables that the kernel initialises for itself */
    VEC(HdOmpMap) maps;
    VEC(const HdOmpMapper *) mappers; /* all that those lead to */
    bool has_list;                    /* how many items there are is only known when it runs */
    /* It does more than its maps and its statement's text say, so no analysis may rely on those. */
    bool is_irregular;
} HdOmpOffload;

/* ---- Directives ---- */

struct HdOmpDirective {
    const char *name;
    uint32_t leaves;
    HdLoc loc;
    HdSpan span;            /* of the pragma */
    HdStmt *stmt;           /* NULL at file scope */
    HdDecl *function;       /* likewise */
    HdOmpDirective *parent; /* the innermost one around it */
    bool is_in_target;      /* lexically */
    VEC(HdOmpClause) clauses;
    const char *critical_name;
    HdSpan variant; /* its own words, if the pragma is a metadirective; else empty */
    HdDeclList named_by_metadirectives; /* in a target construct's statement */

    /* Why it cannot be device code, or NULL. A directive outside any target region is the host
     * compiler's business until device code turns out to call its function. */
    const char *problem;
    HdLoc problem_loc;

    VEC(HdOmpVisibleMapper) visible_mappers; /* innermost first */
    const HdOmpMapper *mapper;               /* that it declares */
    const HdOmpDirective *scan;              /* in its loop */
    bool runs_in_order; /* its iterations or sections need one thread to run them all */

    HdOmpNest nest;
    HdOmpAtomic atomic;
    HdOmpOffload offload;

    bool knows_outer_variables;
    HdDeclList outer_variables; /* see openmp_outer_variables */
};

/* The first clause of a kind, or NULL. */
const HdOmpClause *openmp_clause(const HdOmpDirective *directive, HdOmpClauseKind kind);
/* The `if` clause that applies to a leaf, or NULL. */
const HdOmpClause *openmp_if_clause(const HdOmpDirective *directive, HdOmpLeaf leaf);
/* The first clause of a kind that lists the variable, or a part of it; or NULL. */
const HdOmpClause *openmp_clause_naming(const HdOmpDirective *directive, HdOmpClauseKind kind,
                                        const HdDecl *variable);
/* The directive that is all of this one's body, or NULL. */
HdOmpDirective *openmp_only_child(const HdOmpDirective *directive);
/* One that is not shared runs like any other loop. */
bool openmp_is_shared_loop_variable(const HdOmpDirective *directive, const HdDecl *variable);
bool openmp_is_loop_variable(const HdOmpDirective *directive, const HdDecl *variable);
bool openmp_declares(const HdOmpDirective *directive, const HdDecl *variable);
/* Who shares the iterations of a `loop` directive: OMP_TEAMS, OMP_PARALLEL or 0. */
uint32_t openmp_loop_binding(const HdOmpDirective *directive);

/* ---- List items ---- */

/* How an item is reached. */
typedef struct {
    HdDecl *variable; /* where it all starts; NULL if the item has no such form */
    HdExpr *pointer;  /* the lvalue of the last pointer followed; NULL within the variable itself */
    bool is_member;   /* a member is selected after that */
} HdOmpPath;

HdOmpPath openmp_path(HdExpr *item);
/* For `a[i]` or `a[i:n]`, the `a` if that is an array; else NULL. */
HdExpr *openmp_subscripted_array(const HdExpr *item);
/* Of a clause about device addresses: whether it means where the item's variable is, and not where
 * that points. */
bool openmp_names_own_address(const HdOmpClause *clause, HdExpr *item);
/* That of an EXPR_SECTION, or NULL for 1. */
HdExpr *openmp_stride(const HdExpr *section);
/* Whether any of the item's last subscripts is an array section. */
bool openmp_is_section(const HdExpr *item);

/* ---- Trees ---- */

/* Without braces around a single statement. */
HdStmt *openmp_unwrap(HdStmt *stmt);
/* Without implicit conversions, the reading of an lvalue included. */
HdExpr *openmp_strip(HdExpr *expr);
bool openmp_same_expr(const HdExpr *a, const HdExpr *b);
