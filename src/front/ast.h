/* The checked syntax tree. Names are resolved, every expression has a type, and every conversion,
 * even the reading of an lvalue, is a node. A tree is only used if parsing reported no error. */
#pragma once

#include "front/arch.h"
#include "front/type.h"
#include "support/annotation.h"
#include "support/map.h"

typedef struct HdStmt HdStmt;
typedef struct HdConstant HdConstant;
typedef struct HdOmpDirective HdOmpDirective;
typedef struct HdOmpVariant HdOmpVariant;

/* The parser refuses more, so that code may recurse over a tree. */
enum {
    AST_MAX_NESTING = 1024,      /* of statements, brackets, declarators, initialisers and types */
    AST_MAX_EXPR_HEIGHT = 4096,  /* in nodes, so also the length of a chain such as a + b + ... */
    AST_MAX_TYPE_WEIGHT = 65536, /* see HdType */
};

/* Byte offsets into the unit's preprocessed text, from which host code is rewritten. */
typedef struct {
    uint32_t begin, end;
} HdSpan;

typedef VEC(HdExpr *) HdExprList;
typedef VEC(HdStmt *) HdStmtList;
typedef VEC(HdDecl *) HdDeclList;

/* ---- Initialisers ---- */

/* One scalar, one whole struct or union, or a string literal for an array (cut to fit). With the
 * type void it is a constructor's call, which is evaluated only for what it does to the object. */
typedef struct {
    uint64_t offset;          /* in bytes from the start of the object */
    const HdType *type;       /* of the subobject; `value` is already converted to it */
    const HdField *bit_field; /* if it is one; `offset` then includes the field's own */
    HdExpr *value;
    const HdConstant *constant; /* its value, if known, in an object that is const */
} HdInitItem;

/* Braces and designators are resolved. Items apply in order, and the rest of the object is zero. */
typedef struct {
    VEC(HdInitItem) items;
    uint64_t extent;  /* where the items end: past the type's size if they fill a flexible array */
    bool leaves_rest; /* undefined, not zero: a constructor sees to it */
} HdInit;

/* ---- Declarations ---- */

typedef enum { DECL_VARIABLE, DECL_FUNCTION, DECL_TYPEDEF, DECL_ENUMERATOR } HdDeclKind;
typedef enum { LINKAGE_NONE, LINKAGE_INTERNAL, LINKAGE_EXTERNAL } HdLinkage;
typedef enum { STORAGE_AUTOMATIC, STORAGE_STATIC, STORAGE_THREAD } HdStorage;

/* What `declare target` says of a variable or function. */
typedef enum { ON_DEVICE_UNDECLARED, ON_DEVICE_ENTER, ON_DEVICE_LINK, ON_DEVICE_NEVER } HdOnDevice;

/* Where a variable of CUDA's with static storage lives. */
typedef enum {
    SPACE_NONE, /* a constant, or a function's static variable: the host cannot name it */
    SPACE_DEVICE,
    SPACE_CONSTANT,
    SPACE_MANAGED,
    SPACE_SHARED,
    SPACE_DYNAMIC_SHARED, /* `extern __shared__`: all such start at one address */
} HdMemorySpace;

typedef struct {
    const char *name;
    HdAnnotationValue arguments; /* a list */
} HdAnnotation;

typedef VEC(HdAnnotation) HdAnnotationList;

/* A `__global__` function. A parameter that is a struct or union is passed as its bytes. */
typedef struct {
    /* As the source would name it, with its scopes and template arguments: "ns::zip<4, float>". */
    const char *source_name;
    const char *mangled_name; /* as nvcc's; the symbol adds the unit's id if it is internal */
    uint32_t max_threads, min_blocks; /* from __launch_bounds__, or 0 */
    uint32_t max_registers;           /* from __maxnreg__, or 0 */
    /* Its parameters' types, with the layout of each class that they hold or point to. */
    const char *interface;
} HdKernelDecl;

/* `target("device:...")` or `target("host:...")` on a function in C. */
typedef struct {
    HdArchSpec spec;
    HdLoc loc;
    HdSpan attribute;
    HdDecl *definition; /* a function that is in no other list */
} HdArchOverload;

/* GNU and C23 attributes alike. The name has no namespace and no surrounding underscores. */
typedef struct {
    const char *name;
    HdLoc loc;
    HdExprList args;    /* only for attributes whose arguments the parser knows to be expressions */
    const char *word;   /* the argument of `mode` */
    const HdType *type; /* that of `vec_type_hint` */
    HdArchOverload *overload; /* that of `target`, if it is ours */
} HdAttribute;

typedef VEC(HdAttribute) HdAttributeList;

/* One entity: all declarations of a function or of a variable with linkage share it. */
struct HdDecl {
    HdDeclKind kind;
    const char *name;      /* interned, so comparable by address; NULL for an unnamed variable */
    const char *symbol;    /* the asm label, else the name */
    const HdType *type;    /* the composite of all declarations so far */
    HdLoc loc;             /* of the definition, else of the first declaration */
    HdSpan span;           /* likewise; `span.begin` tells on which side of a construct it lies */
    uint32_t visible_from; /* where it is first declared at file scope, or 0 */
    HdLinkage linkage;
    HdStorage storage;
    HdOnDevice on_device;
    HdDecl *function; /* the one whose body or parameters declare it, else NULL */
    HdAttributeList attributes;
    uint32_t align;  /* from _Alignas or an attribute, else 0 */
    bool is_defined; /* in this unit, tentatively included */
    bool is_parameter, is_register;
    bool is_inline_only; /* an inline definition that provides no external one (C17 6.7.4p7) */
    bool in_system_header;
    bool is_implicit;     /* a built-in, or a function that was called without a declaration */
    bool forces_external; /* some declaration makes an inline definition an external one */

    HdInit *init;
    int64_t value; /* of an enumerator */

    HdDeclList params; /* as they are passed: an old-style float arrives as an unnamed double */
    HdStmt *body;
    HdDecl *previous_overload;
    HdMap local_non_variables; /* by name: the typedefs and enumerators that it declares */
    bool has_goto;

    /* C's, for code that depends on the architecture. `body` is then the plain definition's. */
    VEC(HdArchOverload) arch_overloads;
    uint32_t start;          /* where its definition's specifiers begin */
    HdLoc host_use;          /* where code that is only for the host first names it */
    HdOmpVariant *variants;  /* from `declare variant`; the tree's calls are already bound */
    HdExpr *allocator;       /* from `allocate`, unless it is predefined */
    HdArchQuery *arch_query; /* of one call's __builtin_current_arch */

    /* CUDA's. There `symbol` is mangled, `is_inline_only` marks all that several units may define,
     * and a reference is a pointer. */
    HdMemorySpace space;
    HdKernelDecl *kernel;
    HdAnnotationList annotations;
};

const HdAttribute *ast_attribute(const HdDecl *decl, const char *name);

/* ---- Expressions ---- */

typedef enum {
    EXPR_ERROR,
    EXPR_INTEGER, /* `integer`: also characters, enumerators, and constant sizeof and offsetof */
    EXPR_FLOAT,   /* `real`; with a complex type, that is the imaginary part */
    EXPR_STRING,  /* `string`, in the element's encoding and with its terminator; an lvalue */
    EXPR_DECL,    /* `decl`: a variable or function */
    EXPR_COMPOUND_LITERAL, /* `decl`: an unnamed variable, initialised here */
    EXPR_MEMBER,           /* left.field; p->f is (*p).f, and anonymous members are spelled out */
    EXPR_INDEX,            /* left[right]: left is the pointer or vector, right a long */
    EXPR_DEREF,
    EXPR_ADDRESS,
    EXPR_CAST,  /* `cast`, of left; in an OpenMP clause, `args` may be the lengths of a shape */
    EXPR_UNARY, /* `op`, of left */
    /* left `op` right. Both have the result's type, except: comparisons (a common type), shifts
     * (each promoted), && and || (_Bool), the comma, pointer +/- long, and pointer - pointer. */
    EXPR_BINARY,
    EXPR_ASSIGN, /* right has left's unqualified type */
    /* left `op`= right, and ++ and -- (right is 1). Left's value is converted to `operation_type`,
     * combined with right as EXPR_BINARY would, and converted back. */
    EXPR_COMPOUND_ASSIGN,
    EXPR_CONDITIONAL, /* condition (_Bool, or in OpenCL a vector) ? left : right */
    EXPR_ELVIS,       /* left ?: right, both of the result's type */
    EXPR_CALL,        /* left (a pointer to a function), with converted or promoted `args` */
    /* `builtin`, with `args`: one that no prototype describes, such as __builtin_isnan,
     * __builtin_va_start or __atomic_fetch_add. The others are calls to a DECL_FUNCTION whose name
     * starts with __builtin_. */
    EXPR_BUILTIN,
    EXPR_VA_ARG,        /* left: the va_list, decayed to a pointer */
    EXPR_SIZEOF_VLA,    /* `operand_type`, after evaluating left if there is one */
    EXPR_STATEMENT,     /* ({ body }); the value is that of a last STMT_EXPR */
    EXPR_LABEL_ADDRESS, /* of `body`, a STMT_LABEL */
    /* left[right : length] in an OpenMP clause. Left is the array (not decayed), pointer value or
     * section; the bounds are longs, or NULL if left out. `args` holds any stride. The type is
     * the element's. */
    EXPR_SECTION,
    EXPR_VECTOR,  /* `args`, scalars of its element type and vectors of that, one after another */
    EXPR_SWIZZLE, /* several components of the vector left: see ast_swizzle_index */
    /* These exist only while C++ is being checked. */
    EXPR_BRACES,     /* `args`; `is_implicit` if it is all that an initialiser's parentheses hold */
    EXPR_DESIGNATOR, /* .builtin = left */
    EXPR_OVERLOADS,  /* `overloads`, of the object `left` if they are its members */
} HdExprKind;

typedef enum {
    CAST_LOAD,  /* lvalue to value */
    CAST_DECAY, /* array or function to pointer */
    /* Between scalar types, to void, or to the same record type. To or from a vector it keeps the
     * bits, except that an implicit one from a scalar fills every element. */
    CAST_VALUE,
    CAST_TO_UNION,
} HdCastKind;

typedef enum {
    OPERATOR_ADD,
    OPERATOR_SUB,
    OPERATOR_MUL,
    OPERATOR_DIV,
    OPERATOR_REM,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_SHL,
    OPERATOR_SHR,
    OPERATOR_EQ,
    OPERATOR_NE,
    OPERATOR_LT,
    OPERATOR_LE,
    OPERATOR_GT,
    OPERATOR_GE,
    OPERATOR_LOGICAL_AND,
    OPERATOR_LOGICAL_OR,
    OPERATOR_COMMA,
    OPERATOR_PLUS,
    OPERATOR_NEGATE,
    OPERATOR_COMPLEMENT,
    OPERATOR_NOT, /* of a _Bool */
    OPERATOR_REAL,
    OPERATOR_IMAG,
} HdOperator;

struct HdExpr {
    HdExprKind kind;
    const HdType *type;
    HdLoc loc;
    HdSpan span; /* with any parentheses around it; an implicit cast has its operand's */
    bool is_lvalue;
    bool is_rvalue; /* in C++, though it designates an object: a temporary, or one that is moved */
    bool is_implicit; /* a cast that the source does not spell */
    bool is_postfix;  /* x++ or x-- */
    bool is_untyped;  /* a target's own built-in, whose type is guessed from its use */
    uint32_t height;  /* of the tree below it */
    HdOperator op;
    HdCastKind cast;
    HdExpr *left, *right;
    HdExprList args;
    HdDeclList vla_lengths; /* to be initialised before this expression: see HdType */
    union {
        uint64_t integer; /* sign- or zero-extended, as the type asks */
        long double real;
        HdBytes string;
        HdDecl *decl;
        const HdField *field;
        const HdType *operation_type, *operand_type;
        HdExpr *condition, *length;
        const char *builtin;
        HdStmt *body;
        const struct HdUsedName *overloads;
    };
};

/* Which element of its operand a swizzle's element is. */
static inline uint32_t ast_swizzle_index(const HdExpr *swizzle, uint32_t element)
{
    return swizzle->integer >> 4 * element & 15;
}

/* ---- Statements ---- */

typedef enum {
    STMT_NULL,
    STMT_EXPR,
    STMT_DECL,     /* `decls`: the variables defined here, in order, static ones included */
    STMT_COMPOUND, /* `stmts` */
    STMT_IF,       /* `expr` (a _Bool, as in loops), `body`, optional `otherwise` */
    STMT_WHILE,
    STMT_DO,
    STMT_FOR,    /* optional `init`, `expr` and `step` */
    STMT_SWITCH, /* `expr` (promoted), `body`; `stmts` lists its STMT_CASE and STMT_DEFAULT */
    STMT_CASE,   /* `low` to `high` inclusive, in the switch's type; `body` */
    STMT_DEFAULT,
    STMT_LABEL, /* `name`, `body` */
    STMT_GOTO,  /* `target`, a STMT_LABEL */
    STMT_COMPUTED_GOTO,
    STMT_BREAK,    /* `target`, a loop or switch */
    STMT_CONTINUE, /* `target`, a loop */
    STMT_RETURN,   /* optional `expr`, converted */
    STMT_ASM,      /* `operands`, and in CUDA `assembly` */
    STMT_OMP,      /* `directive`, and `body` unless it stands alone */
} HdStmtKind;

#define UNROLL_FULLY UINT32_MAX

/* Of an operand of inline PTX. One that is written is an lvalue, and comes before the others. */
typedef struct {
    char letter;
    bool is_read, is_written;
    uint32_t place; /* the operand whose register it has: itself, or an output that it is tied to */
} HdAsmConstraint;

typedef struct {
    const char *text; /* with constants in their places, and registers as %0, %1 and so on */
    const HdAsmConstraint *constraints;
    bool has_effects; /* it is volatile, or clobbers memory */
} HdAssembly;

/* In a block, a label of any kind has a STMT_NULL as its body, and what it labels comes next. */
struct HdStmt {
    HdStmtKind kind;
    HdLoc loc;
    HdSpan span;
    HdStmt *parent; /* NULL for a function's body and for that of a statement expression */
    HdExpr *expr, *step;
    HdStmt *init, *body, *otherwise, *target;
    HdStmtList stmts;
    HdDeclList decls;
    HdExprList operands;
    HdAssembly *assembly;
    const char *name;
    uint64_t low, high;
    uint32_t unroll; /* of a loop: the factor that a pragma gives, UNROLL_FULLY, or 0 */
    HdOmpDirective *directive;
};

/* ---- Walking ---- */

/* Callbacks are optional, run before a node's children, and return whether to visit those.
 * Initialisers of declared variables are children; an OpenMP directive's clauses are not. */
typedef struct {
    bool (*stmt)(void *context, HdStmt *stmt);
    bool (*expr)(void *context, HdExpr *expr);
    void *context;
} HdVisitor;

void ast_visit_stmt(const HdVisitor *visitor, HdStmt *stmt);
void ast_visit_expr(const HdVisitor *visitor, HdExpr *expr);

/* Whether it may assign, call, jump, read something volatile or set the length of an array. */
bool ast_has_side_effects(HdExpr *expr);

/* ---- Translation units ---- */

/* A statement that was parsed twice, as the arms of an `if`. These index the unit's lists, for what
 * was added to them in the first arm. */
typedef struct {
    uint32_t first_directive, directive_end, edit_end;
} HdFork;

/* What the host compiler is shown in place of something that it does not know. */
typedef struct {
    HdSpan span;
    const char *replacement;
    bool is_in_place;   /* it fits, padded with spaces, and holds wherever that text is copied */
    const HdFork *fork; /* if it is set, the text stays, and `replacement` is the condition */
} HdHostEdit;

typedef struct {
    HdArena *arena;
    HdBytes text;     /* preprocessed */
    const char *path; /* of the main source file */
    /* A hash of the text and path, as 16 hex digits. It makes the names of kernels and of internal
     * symbols unique in a program. */
    const char *id;
    HdDeclList decls; /* every function and named variable with static storage, once each */
    VEC(HdOmpDirective *) directives; /* every OpenMP directive, in source order */
    bool has_nested_functions;        /* which `decls` does not list */
    bool shares_memory;               /* `requires unified_shared_memory` */
    HdArchView arch;
    VEC(HdHostEdit) edits;
} HdUnit;

/* A part of the text with the edits in place made, followed by a NUL. */
char *ast_patched_text(HdArena *arena, const HdUnit *unit, HdSpan span);
