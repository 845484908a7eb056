/* What the files of the C grammar share, beyond parser.h. */
#pragma once

#include "front/parser.h"

/* ---- parser.c ---- */

/* Brackets a rule that can recur. Past the limit it ends the parse, and all rules return. */
void parser_enter(HdParser *p);
void parser_leave(HdParser *p);
void parser_give_up(HdParser *p, HdLoc loc, const char *what, int limit);
/* If stuck, skips the rest of the statement or declaration that began at `first`. */
void parser_recover(HdParser *p, const HdToken *first);
/* Passes a semicolon, or reports it and goes on if it seems only to be missing. */
void parser_expect_semicolon(HdParser *p);
void parser_note_previous(HdParser *p, HdLoc loc);
const char *parser_spell(const HdParser *p, const HdType *type);

/* ---- scope.c ---- */

struct HdBinding {
    HdBinding **slot; /* in its HdName */
    HdBinding *shadowed, *next;
    HdScope *scope;
    bool is_local_label; /* from `__label__` */
    union {
        HdDecl *decl;
        const HdType *type; /* of a tag */
        HdStmt *label;
    };
};

struct HdScope {
    HdScope *parent;
    HdBinding *bindings;
    bool is_file, is_prototype;
};

/* The binding of `slot` in `scope`, made if need be. No scope inside that one may bind it. */
HdBinding *scope_bind(HdParser *p, HdScope *scope, HdBinding **slot);
/* Enters again a scope that was left: that of a function's parameters, for its body. */
void scope_reopen(HdParser *p, HdScope *scope);
/* Binds an ordinary name, and reports it if this scope already has. */
void scope_declare(HdParser *p, HdName *name, HdDecl *decl);
bool scope_is_typedef(const HdToken *token);
HdDecl *scope_new_decl(HdParser *p, HdDeclKind kind, const HdName *name, const HdType *type,
                       HdLoc loc);
/* An unnamed variable that holds `value`, added to `p->temporaries`. */
HdDecl *scope_new_temporary(HdParser *p, HdExpr *value);
/* Moves those added since there were `mark` to the end of `list`. */
void scope_take_temporaries(HdParser *p, uint32_t mark, HdDeclList *list);

/* ---- attribute.c ---- */

bool parser_at_attribute(const HdParser *p);
/* How many tokens of attributes start `ahead` tokens on. */
uint32_t attribute_tokens(const HdParser *p, uint32_t ahead);
/* Any number, in either syntax. */
void parse_attributes(HdParser *p, HdAttributeList *list);
/* One, without brackets. */
HdAttribute parse_attribute(HdParser *p);
const HdAttribute *attribute_find(const HdAttributeList *list, const char *name);
/* The greatest that `aligned` asks for, or 0. */
uint32_t attribute_alignment(HdParser *p, const HdAttributeList *list);
uint32_t attribute_check_alignment(HdParser *p, HdExpr *expr);
/* Applies `mode`, `vector_size` and `ext_vector_type`. */
const HdType *attribute_apply(HdParser *p, const HdAttributeList *list, const HdType *type);

/* ---- specifiers.c and tag.c ---- */

typedef struct {
    const HdToken *first;
    const HdType *type;  /* NULL if it is to be that of the initialiser */
    unsigned qualifiers; /* already in `type` if there is one */
    HdTokenKind storage; /* TOKEN_TYPEDEF to TOKEN_REGISTER, or TOKEN_END for none */
    bool is_thread_local, is_inline, is_constexpr;
    bool is_untagged_record; /* which is an anonymous member if no declarator follows */
    uint32_t align;          /* from _Alignas */
    HdAttributeList attributes;
} HdSpecifiers;

/* The type that keywords from `void` to `__int128` spell, or NULL. `keywords` sums their bits. */
const HdType *specifiers_basic_type(const HdParser *p, unsigned keywords);
static inline unsigned specifiers_keyword_bit(HdTokenKind keyword)
{
    return 1u << 2 * (keyword - TOKEN_VOID);
}

bool parser_starts_type_name(const HdToken *token);
bool parser_at_declaration(const HdParser *p);
HdSpecifiers parse_specifiers(HdParser *p);
unsigned parse_qualifiers(HdParser *p, HdAttributeList *attributes);
const HdType *parse_tag_specifier(HdParser *p);

/* ---- layout.c ---- */

typedef struct {
    HdField field;
    uint32_t align; /* asked for, or 0 */
    bool is_packed;
    uint64_t padding; /* at the end of a C++ base class, which later members may use */
    uint64_t least_offset;
    bool is_empty; /* such a class, which lies at that offset and takes no room */
} HdMember;

typedef struct {
    VEC(HdMember) members;
    bool is_union, is_packed;
    uint32_t align, pack; /* from an attribute and from `#pragma pack`, or 0 */
} HdRecordPlan;

/* Completes the tag. False if the size is too large. */
bool layout_record(HdArena *arena, const HdRecordPlan *plan, HdTag *tag);

/* ---- declarator.c ---- */

typedef struct {
    HdDeclList decls;
    HdDeclList declared_ahead; /* GNU C: before a semicolon, to be named again after it */
    HdDeclList temporaries;
    HdScope *scope;
    bool is_variadic, has_prototype;
} HdParameters;

typedef struct {
    const HdToken *name; /* NULL in an abstract one */
    HdLoc loc;
    const HdType *type;
    const char *asm_label;
    HdAttributeList attributes; /* with those of the specifiers */
    HdParameters *parameters;   /* if it spells out a function */
} HdDeclarator;

typedef enum {
    DECLARATOR_NAMED,
    DECLARATOR_MEMBER, /* named, unless a bit-field */
    DECLARATOR_PARAMETER,
    DECLARATOR_ABSTRACT,
} HdDeclaratorKind;

HdDeclarator parse_declarator(HdParser *p, const HdSpecifiers *specifiers, HdDeclaratorKind kind);
/* Unlike parse_type_name, it leaves the lengths of arrays in `p->temporaries`. */
const HdType *parse_evaluated_type_name(HdParser *p);
/* False, and the parse ends, if the type is too large for code to recurse over. */
bool declarator_check_size(HdParser *p, const HdType *type, HdLoc loc);
void declarator_add_parameter(HdParser *p, HdType *function, const HdType *type);
/* Arrays and functions become pointers. */
const HdType *declarator_adjust_parameter(HdParser *p, const HdType *type);
/* Applies the attributes that only a typedef or a type name gives to the type itself. */
const HdType *declarator_named_type(HdParser *p, const HdDeclarator *declarator);

/* ---- declaration.c and function.c ---- */

/* What it defines is added to `stmt`, which is NULL at file scope. */
void parse_declaration(HdParser *p, HdStmt *stmt);
void parse_static_assert(HdParser *p);
HdDecl *declare(HdParser *p, const HdSpecifiers *specifiers, const HdDeclarator *declarator);
/* A built-in, or a function that is called without a declaration. */
HdDecl *declare_implicit_function(HdParser *p, const HdToken *name, const HdType *type);
void declare_finish_unit(HdParser *p);

typedef struct {
    const HdStmt *label;
    HdLoc loc;
} HdLabelUse;

struct HdFunctionState {
    HdScope *scope; /* of its parameters and labels */
    HdStmt *break_target, *continue_target, *switch_stmt;
    VEC(HdLabelUse) label_uses;
    const HdToken *first;           /* after its declarator */
    const HdArchOverload *overload; /* if it is one */
    bool knows_side, is_host_only;
};

void parse_function_definition(HdParser *p, HdSpecifiers *specifiers, HdDeclarator *declarator);

/* ---- arch_overload.c ---- */

/* Adds an HdHostEdit. */
void parser_edit(HdParser *p, HdSpan span, const char *replacement);
/* The architectures on which the code that is being parsed may run. */
HdArchRange parser_arch_scope(HdParser *p);
HdExpr *parse_current_arch(HdParser *p);
/* The arguments of `target`. NULL if they are the host compiler's, or after an error. */
HdArchOverload *parse_arch_attribute(HdParser *p);
/* These two do nothing unless the declarator has that attribute. The second returns the function
 * that gets the body. */
void arch_declare_overload(HdParser *p, HdDecl *decl, const HdDeclarator *declarator);
HdDecl *arch_define_overload(HdParser *p, HdDecl *function, const HdSpecifiers *specifiers,
                             const HdDeclarator *declarator, HdFunctionState *body);
/* These two take a function with overloads. */
void arch_note_use(HdParser *p, HdDecl *function, HdLoc loc);
void arch_finish_overloads(HdParser *p, HdDecl *function);

/* ---- initializer.c ---- */

/* Sets `decl->init`, and completes an array of unknown length. */
void parse_initializer(HdParser *p, HdDecl *decl);
/* The same, from an expression that is already parsed. */
void initializer_from_expr(HdParser *p, HdDecl *decl, HdExpr *value);

/* ---- statement.c ---- */

HdStmt *parse_any_statement(HdParser *p, bool is_block_item);
/* What follows the parentheses, which held `value`. */
void parse_switch_body(HdParser *p, HdStmt *stmt, HdExpr *value);
/* A block in the current scope, whose items are added to `block`. */
void parse_block_items(HdParser *p, HdStmt *block);
/* The label that a goto or && names. It may be defined later. */
HdStmt *parse_label_use(HdParser *p);

/* ---- literal.c ---- */

HdExpr *parse_number(HdParser *p);
HdExpr *parse_character(HdParser *p);
/* Adjacent ones are joined. */
HdExpr *parse_string(HdParser *p);
/* An array of const char, like `__func__`. */
HdExpr *literal_string(HdParser *p, const HdToken *at, const char *text);

/* ---- builtin.c and library.c ---- */

/* At a name that is not declared: the use of a built-in that no prototype describes, or NULL. */
HdExpr *parse_builtin(HdParser *p);
/* Declares the types that the host compiler knows without a header. */
void library_declare_types(HdParser *p);
/* The type of a C library function or of a built-in that has a prototype, or NULL. */
const HdType *library_function_type(HdParser *p, const char *name);
/* The real floating type of a literal's or function's suffix, such as "f32x", or NULL. */
const HdType *library_suffix_type(HdParser *p, const char *suffix);
