/* Name expressions: the addresses by which a client asks for kernels and variables. */
#include "front/cuda/cxx.h"

/* NULL unless the expression is the address of a function or a variable. */
static HdDecl *addressed(HdCxx *x, HdExpr *expr)
{
    bool is_address = false;
    for (; expr->kind == EXPR_ADDRESS || (expr->kind == EXPR_CAST && expr->cast != CAST_LOAD);
         expr = expr->left)
        is_address |= expr->kind == EXPR_ADDRESS || expr->cast == CAST_DECAY;
    if (expr->kind == EXPR_OVERLOADS)
        return addressed(x, cxx_function_value(x, expr, NULL));
    is_address |= expr->type->kind == TYPE_ARRAY || expr->type->kind == TYPE_FUNCTION;
    return expr->kind == EXPR_DECL && is_address ? expr->decl : NULL;
}

static const char *lower_name(HdCxx *x, const HdToken *open)
{
    uint32_t errors = x->heard->errors;
    HdDetour detour = cxx_enter(x, x->global, open + 1, ERRORS_HEARD);
    x->c.names_kernels = true;
    HdDecl *decl = addressed(x, cxx_parse_assignment(x));
    cxx_expect(x, TOKEN_RPAREN);
    if (!cxx_leave(x, &detour, NULL) || x->heard->errors != errors)
        return NULL;
    if (!decl || !decl->is_defined || (!decl->kernel && decl->on_device != ON_DEVICE_ENTER)) {
        cxx_error(x, open->loc,
                  "a name expression must be the address of a kernel, or of a '__device__' or "
                  "'__constant__' variable, that the source defines");
        return NULL;
    }
    if (!decl->kernel)
        return arena_strndup(x->arena, decl->symbol, strcspn(decl->symbol, "."));
    cxx_add_root(x, map_get_pointer(&x->by_decl, decl), open->loc);
    return decl->kernel->mangled_name;
}

void cxx_lower_names(HdCxx *x)
{
    uint32_t count = 0, wanted = x->options->name_count;
    for (const HdToken *token = x->source->tokens.items; count < wanted && token->kind != TOKEN_END;
         token = token_after(token))
        if (token->kind == TOKEN_ASM && strcmp(token->loc.file, CUDA_NAME_EXPRESSIONS) == 0)
            x->options->lowered_names[count++] = lower_name(x, token + 1);
    if (count < wanted)
        cxx_error(x, (HdLoc){0}, "a name expression is malformed");
}
