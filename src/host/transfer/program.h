/* What the transfer optimiser knows of the host code that it sees. */
#pragma once

#include "host/host.h"

/* Of a statement, an expression or a function, with all that it calls. */
typedef enum {
    TRAIT_OFFLOADS = 1, /* it may leave memory held */
    TRAIT_SETTLES = 2,  /* it may run code that is not seen, or synchronise */
    TRAIT_LOOPS = 4,
    TRAIT_WORKS = 8,   /* it may take long enough to hide a copy */
    TRAIT_WRITES = 16, /* more than its own automatic variables */
    TRAIT_EXITS = 32,
    /* These do not pass from a function to its callers. */
    TRAIT_LABEL = 64,
    TRAIT_CASE = 128,   /* of a switch that is outside it */
    TRAIT_UNIQUE = 256, /* it has a static variable or a directive, so it cannot be written twice */
    TRAIT_ENTERED = TRAIT_LABEL | TRAIT_CASE,
} HdTrait;

typedef struct HdHostFunction HdHostFunction;
typedef VEC(HdHostFunction *) HdFunctionList;

typedef struct {
    HdLoc loc;
    bool passed;
    const char *text;
} HdTransferRemark;

/* A call from guarded code, after which the callee need not settle. */
typedef struct {
    HdSpan span;
    HdHostFunction *callee;
} HdGuardedCall;

struct HdHostFunction {
    HdDecl *decl;
    HdHostUnit *host;
    HdFunctionList callers;
    HdMap local_names;
    HdMap bypassed; /* the declarations of large variables that a `goto` passes */
    uint32_t traits;
    /* Why it cannot have guards, or NULL. Without them it counts as code that is not seen. */
    const char *obstacle;
    HdLoc obstacle_loc;
    bool has_unseen_callers;
    bool may_run_in_team; /* so a task that it makes may be put off, or go to another thread */
    HdFunctionList callees;
    /* What else a call to it may run: the external definition of an inline one. The stand-in for
     * calls through pointers has no `decl`, and lists every function whose address is taken. */
    HdFunctionList alternatives;
    bool is_address_taken;
    bool is_device_code_too; /* to the host compiler: a region or `declare target` reaches it */

    /* Its plan, which is made again if it turns out that it may be entered with memory held. */
    bool is_entered_holding, is_queued;
    HdWrapList wraps;
    HdText declarations; /* for the start of its body */
    VEC(HdGuardedCall) guarded_calls;
    VEC(HdTransferRemark) remarks;
};

typedef struct {
    bool escapes;      /* it may be reached other than by its name */
    bool is_mapped;    /* a construct names its own storage */
    bool is_read;      /* or what it points to may be, on the host */
    bool is_punned;    /* it is assigned as another type */
    HdExprList values; /* all that a pointer is given, as an argument too */
} HdVariableFacts;

typedef struct {
    HdArena *arena;
    HdFunctionList functions;
    HdMap by_decl, by_symbol; /* the functions; the second has those with external linkage */
    HdMap variables;          /* HdVariableFacts by declaration */
    HdMap traits;             /* by statement */
    bool has_odd_streams;     /* stdio may reach the program's memory, or another thread */
    bool has_held_varargs;    /* a va_list may lead to memory that is held */
    bool shares_memory;       /* so nothing is copied */
    bool has_host_tasks;
    HdHostFunction *any_pointer; /* NULL unless all that a pointer may call is seen */
    bool is_silent_at_exit;      /* nothing can look at its memory once `main` ends */
} HdHostProgram;

/* ---- survey.c ---- */

void survey_program(HdHostProgram *program, HdHostUnit *units, uint32_t count, bool is_whole);
HdVariableFacts survey_variable(const HdHostProgram *program, const HdDecl *variable);
/* Whether it has just the bytes that its type says. */
bool survey_has_known_size(const HdDecl *variable);
/* Whether the runtime may hold some of its bytes. */
bool survey_may_be_held(const HdHostProgram *program, const HdDecl *variable);
/* Whether only an assignment to its name can change it. */
bool survey_is_tracked(const HdHostProgram *program, const HdDecl *variable);

/* ---- traits.c ---- */

/* Completes the functions' traits, obstacles and unseen callers. */
void traits_find(HdHostProgram *program);
uint32_t traits_of_stmt(HdHostProgram *program, HdStmt *stmt);
uint32_t traits_of_expr(HdHostProgram *program, HdExpr *expr);
/* Whether it is an offload construct that its thread carries out at once. */
bool traits_can_guard(const HdHostProgram *program, const HdOmpDirective *directive);
const char *traits_why_unguarded(const HdHostProgram *program, const HdOmpDirective *directive);
/* Whether it is a `taskwait` that has nothing to wait for. */
bool traits_is_idle_wait(const HdHostProgram *program, const HdOmpDirective *directive);
/* Whether it only shares a loop among host threads or lanes. */
bool traits_is_host_loop(const HdOmpDirective *directive);

/* ---- touch.c ---- */

/* Fills in the unit's `touched`. */
void touch_find(const HdHostProgram *program, HdHostUnit *host);

/* ---- library.c ---- */

typedef enum {
    CALL_UNSEEN,
    CALL_SEEN,
    CALL_LIBRARY, /* it touches only what its signature says */
    CALL_SLOW,    /* likewise, and takes long */
    CALL_TIMER,
    CALL_EXIT,
    CALL_ABORT,
    CALL_TARGET_MEMCPY,
} HdCallKind;

typedef struct {
    HdCallKind kind;
    HdDecl *decl;             /* NULL if the call is through a pointer */
    HdHostFunction *function; /* if it is defined in the program, even with an obstacle */
    const char *signature;    /* of a library function */
    bool follows_varargs;     /* the pointers in a va_list, which are to nothing that is held */
} HdCallee;

typedef enum {
    USE_NOTHING,
    USE_BYTES, /* `access`, of the product of `factors` or else of one object */
    USE_STRING,
    USE_BLOCK, /* `access`, of a whole block from malloc */
    USE_UNKNOWN,
} HdUseKind;

/* What a library function does with one argument. */
typedef struct {
    HdUseKind kind;
    int access;
    HdExpr *factors[2];
} HdArgumentUse;

/* The function that is called by name, or NULL. */
HdDecl *library_named_callee(const HdExpr *call);
/* Whether a system header has an inline body for a function that is known here. */
bool library_has_inline(const HdDecl *function);
HdCallee library_resolve(const HdHostProgram *program, HdDecl *function);
HdCallee library_callee(const HdHostProgram *program, const HdExpr *call);
HdArgumentUse library_use(HdCallee callee, const HdExpr *call, uint32_t index);
/* Whether a program that names the function may have streams that are more than files. */
bool library_makes_odd_streams(const char *name);
/* Whether the function may give memory a second address. `call` is NULL if it is only named. */
bool library_shares_memory(const HdDecl *function, const HdExpr *call);
/* Whether a function that is not seen is known to leave nothing behind that looks at memory. */
bool library_is_silent_at_exit(const HdHostProgram *program, HdDecl *function);

/* ---- access.c ---- */

/* A load or store, as the lvalue that its members are selected from and the bytes within that. */
typedef struct {
    HdExpr *object; /* all of the lvalue; NULL if the expression is no access */
    HdExpr *root;
    uint64_t offset, size;
    int kind;         /* __HEDDLE_OVERWRITE for a plain store */
    HdDecl *variable; /* that it lies in, if that is named */
} HdAccess;

HdAccess access_of(HdExpr *expr);
HdAccess access_to(HdExpr *object, int kind);
/* Follows an lvalue or pointer back, for as long as it surely stays within one object. */
HdExpr *access_origin(HdExpr *expr);
/* The named variable or compound literal that a pointer surely points into, or NULL. */
HdDecl *access_pointee(HdExpr *pointer);
bool access_needs_guard(const HdHostProgram *program, HdAccess access);
/* Whether memory may be held where the pointer points. */
bool access_may_reach_held(const HdHostProgram *program, HdExpr *pointer);
/* Why all copies must be complete before this node is evaluated, or NULL. */
const char *access_reason_to_settle(const HdHostProgram *program, HdExpr *expr);
