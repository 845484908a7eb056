/* The names that no header declares: CUDA's indices, and gcc's built-ins. */
#include "front/cuda/cxx.h"

#include <string.h>

enum { WARP_SIZE = 32 };

static HdDecl *builtin_decl(HdCxx *x, const char *name, const HdType *type)
{
    const char *key = arena_printf(x->arena, "built-in %s", name);
    HdDecl *decl = map_get_string(&x->by_symbol, key);
    if (!decl) {
        decl = ARENA_NEW(x->arena, HdDecl);
        *decl = (HdDecl){DECL_FUNCTION,
                         name,
                         name,
                         type,
                         .linkage = LINKAGE_EXTERNAL,
                         .storage = STORAGE_STATIC,
                         .in_system_header = true,
                         .is_implicit = true};
        map_put_string(x->arena, &x->by_symbol, key, decl);
    }
    return decl;
}

HdExpr *cxx_call_builtin(HdCxx *x, const char *name, const HdType *result, HdExpr *argument,
                         HdLoc loc)
{
    HdType *type = type_derive(x->arena, TYPE_FUNCTION, result);
    type->has_prototype = true;
    if (argument)
        VEC_PUSH(x->arena, &type->params, argument->type);
    HdExpr *callee =
        check_decl_reference(&x->p, &(HdToken){.loc = loc}, builtin_decl(x, name, type));
    return check_call(&x->p, callee, argument ? cxx_list_of(x, argument, NULL) : (HdExprList){0});
}

/* ---- CUDA's ---- */

static HdExpr *parse_index(HdCxx *x, const char *function, const char *type_name)
{
    HdLoc loc = parser_advance(&x->p)->loc;
    const HdToken *dot = x->p.token;
    const char *member = dot->kind == TOKEN_DOT && dot[1].name ? dot[1].name->text : "";
    HdExpr *axes = check_node(&x->p, EXPR_BRACES, type_basic(TYPE_VOID), loc, NULL, NULL);
    for (int axis = 0; axis < 3; axis++) {
        HdExpr *call =
            cxx_call_builtin(x, function, type_basic(TYPE_UINT),
                             cxx_integer(x, type_basic(TYPE_INT), (uint64_t)axis, loc), loc);
        if (member[0] == 'x' + axis && !member[1]) {
            cxx_go_to(x, dot + 2);
            return call;
        }
        VEC_PUSH(x->arena, &axes->args, call);
    }
    const HdEntity *whole = cxx_lookup_own(x, x->global, cxx_name(x, type_name), FIND_ANY);
    if (!whole || whole->kind != ENTITY_TYPE)
        return cxx_fail(x, loc, "'%s' is not declared", type_name);
    return cxx_temporary(x, whole->type,
                         (HdInitializer){INIT_DIRECT, cxx_list_of(x, axes, NULL), loc});
}

static HdExpr *parse_cuda_variable(HdCxx *x, const char *name)
{
    static const struct {
        const char *name, *function, *type;
    } indices[] = {
        {"threadIdx", "__builtin_heddle_thread_index", "uint3"},
        {"blockIdx", "__builtin_heddle_block_index", "uint3"},
        {"blockDim", "__builtin_heddle_block_size", "dim3"},
        {"gridDim", "__builtin_heddle_grid_size", "dim3"},
        {"warpSize", NULL, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        if (*name != *indices[i].name || strcmp(name, indices[i].name) != 0)
            continue;
        const HdEntity *own = cxx_lookup(x, x->p.token->name, FIND_ANY);
        if (own && !(own->kind == ENTITY_VARIABLE && own->scope == x->global &&
                     !own->variable->is_defined))
            return NULL;
        return indices[i].function
                   ? parse_index(x, indices[i].function, indices[i].type)
                   : check_integer(&x->p, parser_advance(&x->p), type_basic(TYPE_INT), WARP_SIZE);
    }
    return NULL;
}

/* ---- The compiler's others ---- */

static HdExpr *parse_bit_cast(HdCxx *x, HdLoc loc)
{
    const HdType *type = cxx_parse_type(x);
    cxx_expect(x, TOKEN_COMMA);
    HdExpr *object = cxx_object(x, cxx_parse_assignment(x));
    if (!cxx_require_complete(x, type, loc) || !cxx_require_complete(x, object->type, loc))
        return check_error(&x->p, loc);
    if (type_size(type) != type_size(object->type))
        return cxx_fail(x, loc, "a bit cast needs two types of one size");
    return cxx_value(x, cxx_part(x, object, 0, type));
}

/* Those that take no ordinary arguments. NULL if it is none of them. */
static HdExpr *parse_special(HdCxx *x, const char *name)
{
    const HdToken *token = x->p.token;
    HdExpr *expr = NULL;
    cxx_go_to(x, token + 2);
    if (strcmp(name, "__builtin_current_arch") == 0) {
        expr = cxx_call_builtin(x, name, type_basic(TYPE_INT), NULL, token->loc);
    } else if (strcmp(name, "__builtin_bit_cast") == 0) {
        expr = parse_bit_cast(x, token->loc);
    } else if (strcmp(name, "__builtin_addressof") == 0) {
        expr = cxx_address(x, cxx_parse_assignment(x));
    } else if (strcmp(name, "__builtin_assume") == 0) {
        cxx_parse_unevaluated(x, cxx_parse_assignment);
        expr = cxx_effects(x, (HdExprList){0}, token->loc);
    }
    if (expr)
        cxx_expect(x, TOKEN_RPAREN);
    else
        cxx_go_to(x, token);
    return expr;
}

static HdExpr *parse_compilers(HdCxx *x, const char *name)
{
    HdParser *p = &x->p;
    const HdToken *token = p->token;
    if (strcmp(name, "__null") == 0)
        return cxx_reinterpret(x, check_integer(p, parser_advance(p), type_basic(TYPE_LONG), 0),
                               cxx_nullptr_type(x));
    if (strcmp(name, "__func__") == 0 || strcmp(name, "__FUNCTION__") == 0)
        return literal_string(p, parser_advance(p),
                              x->c.function ? x->c.function->sketch->name->text : "");
    if (strcmp(name, "__PRETTY_FUNCTION__") == 0)
        return literal_string(p, parser_advance(p), p->function ? p->function->name : "");
    if (token[1].kind != TOKEN_LPAREN)
        return NULL;
    HdExpr *expr = parse_special(x, name);
    expr = expr ? expr : cxx_parse_trait(x, name);
    if (expr || cxx_lookup(x, token->name, FIND_ANY))
        return expr;
    expr = parse_builtin(p);
    const HdType *type = expr ? NULL : library_function_type(p, name);
    return type ? check_decl_reference(p, parser_advance(p), builtin_decl(x, name, type)) : expr;
}

HdExpr *cxx_parse_builtin(HdCxx *x)
{
    const char *name = x->p.token->name->text;
    return name[0] == '_' && name[1] == '_' ? parse_compilers(x, name)
                                            : parse_cuda_variable(x, name);
}
