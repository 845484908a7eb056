/* Statements and function bodies. Cases, labels and jumps are left to C's rules. */
#include "front/cuda/cxx.h"

static HdCxx *cxx_of(HdParser *p)
{
    return (HdCxx *)p;
}

static void open_block(HdCxx *x)
{
    x->c.scope = cxx_new_scope(x, SCOPE_BLOCK, x->c.scope);
}

static void close_block(HdCxx *x)
{
    x->c.scope = x->c.scope->parent;
}

static void append(HdCxx *x, HdStmt *block, HdStmt *stmt)
{
    stmt->parent = block;
    VEC_PUSH(x->arena, &block->stmts, stmt);
}

static HdStmt *parse_substatement(HdCxx *x)
{
    open_block(x);
    HdStmt *stmt = parse_statement(&x->p);
    close_block(x);
    return stmt;
}

static HdStmt *parse_loop_body(HdCxx *x, HdStmt *loop)
{
    HdFunctionState *state = x->p.body, outer = *state;
    state->break_target = state->continue_target = loop;
    HdStmt *body = parse_substatement(x);
    state->break_target = outer.break_target;
    state->continue_target = outer.continue_target;
    return body;
}

/* After a syntax error the rest of the function is left out, as it would only give more errors. */
static void parse_block(HdCxx *x, HdStmt *block)
{
    cxx_expect(x, TOKEN_LBRACE);
    while (!cxx_at(x, TOKEN_RBRACE) && !cxx_at(x, TOKEN_END))
        append(x, block, parse_any_statement(&x->p, true));
    cxx_expect(x, TOKEN_RBRACE);
}

/* ---- Simple statements ---- */

static bool at_declaration(HdCxx *x)
{
    const HdToken *start = x->p.token;
    cxx_go_to(x, skip_attributes(start + (start->kind == TOKEN_EXTENSION)));
    bool declares = cxx_at_type(x);
    cxx_go_to(x, start);
    return declares;
}

static HdExpr *parse_discarded(HdCxx *x)
{
    HdExpr *expr = cxx_parse_expression(x);
    return expr->kind >= EXPR_BRACES ? cxx_value(x, expr) : expr;
}

static HdStmt *parse_simple(HdCxx *x)
{
    bool declares = at_declaration(x);
    HdStmt *stmt = parser_begin_statement(&x->p, declares ? STMT_DECL : STMT_EXPR);
    if (declares)
        cxx_parse_declaration(x, stmt);
    else if (cxx_at(x, TOKEN_SEMICOLON))
        stmt->kind = STMT_NULL;
    else
        stmt->expr = parse_discarded(x);
    parser_expect_semicolon(&x->p);
    return parser_end_statement(&x->p, stmt);
}

HdExpr *cxx_parse_static_assert(HdCxx *x)
{
    HdLoc loc = parser_advance(&x->p)->loc;
    HdArchRange *range = x->range;
    cxx_expect(x, TOKEN_LPAREN);
    HdExpr *value = cxx_constant(x, cxx_condition(x, cxx_parse_conditional(x)), NULL);
    const HdExpr *text = cxx_accept(x, TOKEN_COMMA) ? parse_string(&x->p) : NULL;
    cxx_expect(x, TOKEN_RPAREN);
    if (check_failed(value) || value->integer)
        return NULL;
    const char *message =
        text && !check_failed(text)
            ? arena_printf(x->arena, "static assertion failed: %s", text->string.data)
            : "static assertion failed";
    /* It may hold for the architectures that the program is meant for. */
    if (x->p.function && (range->low > ARCH_CPU || range->high < ARCH_LAST))
        return cxx_unsupported(x, message, type_basic(TYPE_VOID), loc);
    cxx_error(x, loc, "%s", message);
    return NULL;
}

/* It adds to the functions of that name that the block has already. */
static void declare_used(HdCxx *x, const HdUsedName *used)
{
    HdEntity entity = *used->entity;
    const HdEntity *earlier = map_get_pointer(&x->c.scope->names, used->name);
    entity.functions.capacity = entity.functions.count;
    if (earlier)
        cxx_add_functions(x, &entity.functions, earlier->functions);
    cxx_declare(x, used->token, &entity);
}

static void parse_using(HdCxx *x)
{
    const HdToken *keyword = parser_advance(&x->p), *name = x->p.token;
    if (cxx_at(x, TOKEN_ENUM))
        cxx_refuse(x, keyword->loc, "'using enum' is");
    bool is_directive = cxx_accept(x, TOKEN_NAMESPACE);
    const HdToken *sign = name->kind == TOKEN_IDENTIFIER ? skip_attributes(name + 1) : name;
    bool has_own_name = sign->kind == TOKEN_ASSIGN;
    cxx_go_to(x, has_own_name ? sign + 1 : x->p.token);
    if (has_own_name && keyword->kind == TOKEN_USING) {
        cxx_declare(x, name, cxx_type_entity(x, cxx_parse_type(x)));
        return;
    }
    do {
        cxx_accept(x, TOKEN_TYPENAME);
        HdUsedName used = cxx_parse_name(x, FIND_ANY);
        if (!used.entity || x->p.stuck_at)
            cxx_report_undeclared(x, &used);
        else if (has_own_name)
            cxx_declare(x, name, used.entity);
        else if (!is_directive)
            declare_used(x, &used);
        else if (used.entity->kind == ENTITY_NAMESPACE)
            VEC_PUSH(x->arena, &x->c.scope->nominated, used.entity->scope);
    } while (cxx_accept(x, TOKEN_COMMA));
}

/* One that ends with the function, and so can be moved from. */
static bool is_own_variable(const HdFunction *function, const HdExpr *expr)
{
    const HdExpr *pointer =
        expr->kind == EXPR_DEREF && expr->left->kind == EXPR_CAST ? expr->left->left : NULL;
    VEC_FOR_EACH(parameter, &function->prototype.parameters)
        if (pointer && pointer->kind == EXPR_DECL && pointer->decl == parameter->variable)
            return cxx_class(parameter->type) != NULL; /* which is passed by its address */
    return expr->kind == EXPR_DECL && expr->decl->storage == STORAGE_AUTOMATIC;
}

static void parse_return(HdCxx *x, HdStmt *stmt)
{
    HdFunction *function = x->c.function;
    const HdToken *first = x->p.token;
    HdExpr *value = cxx_at(x, TOKEN_SEMICOLON) ? NULL : cxx_parse_expression(x);
    const HdType *result = function->type->base, *nothing = type_basic(TYPE_VOID);
    if (cxx_has_auto(result)) {
        bool is_void = !value || (value->type->kind == TYPE_VOID && value->kind < EXPR_BRACES);
        cxx_set_result(x, function,
                       result = is_void ? nothing : cxx_deduce_auto(x, result, value, first));
    }
    if (result->kind == TYPE_VOID && value && value->type->kind != TYPE_VOID &&
        !check_failed(value))
        cxx_error(x, stmt->loc, "a function that returns 'void' cannot return a value");
    else if (result->kind != TYPE_VOID && !value && result->kind != TYPE_ERROR)
        cxx_error(x, stmt->loc, "this function must return a value");
    if (!value)
        return;
    if (function->result) {
        value->is_rvalue |= is_own_variable(function, value);
        HdExpr *object = cxx_follow(x, cxx_value(x, cxx_variable(x, function->result, stmt->loc)));
        stmt->expr = cxx_initialize_object(
            x, object, NULL, (HdInitializer){INIT_COPY, cxx_list_of(x, value, NULL), stmt->loc});
    } else {
        stmt->expr = result->kind == TYPE_VOID
                         ? cxx_cast(x, TOKEN_LPAREN, value, nothing, stmt->loc)
                         : cxx_convert(x, value, result, false);
    }
}

/* ---- Conditions and loops: each is in a block, for what its head declares ---- */

static bool has_semicolon(const HdToken *token)
{
    while (!token_ends_group(token) && token->kind != TOKEN_SEMICOLON)
        token = token_after(token);
    return token->kind == TOKEN_SEMICOLON;
}

/* An expression, or a variable that is declared in `block`. */
static HdExpr *parse_tested(HdCxx *x, HdStmt *block)
{
    if (!at_declaration(x))
        return cxx_parse_expression(x);
    HdStmt *declaration = cxx_statement(x, STMT_DECL, NULL, x->p.token->loc);
    HdCxxSpecifiers specifiers = cxx_parse_specifiers(x, NULL);
    HdLocalVariable local = cxx_parse_local(x, &specifiers);
    HdDecl *variable = cxx_define_local(x, declaration, &local, NULL);
    append(x, block, declaration);
    return cxx_variable(x, variable, variable->loc);
}

/* The parentheses of an `if` or a `switch`. */
static HdExpr *parse_head(HdCxx *x, HdStmt *block)
{
    cxx_expect(x, TOKEN_LPAREN);
    if (has_semicolon(x->p.token))
        append(x, block, parse_simple(x));
    HdExpr *tested = parse_tested(x, block);
    cxx_expect(x, TOKEN_RPAREN);
    return tested;
}

static void parse_switch(HdCxx *x, HdStmt *block)
{
    HdExpr *value = cxx_value(x, cxx_as_builtin(x, parse_head(x, block)));
    HdStmt *stmt = parser_begin_statement(&x->p, STMT_SWITCH);
    stmt->loc = block->loc;
    parse_switch_body(&x->p, stmt, value);
    append(x, block, parser_end_statement(&x->p, stmt));
}

static HdStmt *parse_branch(HdCxx *x, bool is_discarded)
{
    if (!is_discarded)
        return parse_substatement(x);
    HdStmt *nothing = cxx_statement(x, STMT_NULL, NULL, x->p.token->loc);
    cxx_go_to(x, skip_statement(x->p.token));
    return nothing;
}

static void parse_if(HdCxx *x, HdStmt *block)
{
    bool is_constexpr = cxx_accept(x, TOKEN_CONSTEXPR);
    HdExpr *condition = cxx_condition(x, parse_head(x, block));
    condition = is_constexpr ? cxx_constant(x, condition, NULL) : condition;

    HdStmt *stmt = parser_begin_statement(&x->p, STMT_IF);
    stmt->loc = block->loc;
    stmt->expr = condition;
    stmt->body = parse_branch(x, is_constexpr && (check_failed(condition) || !condition->integer));
    if (cxx_accept(x, TOKEN_ELSE))
        stmt->otherwise =
            parse_branch(x, is_constexpr && (check_failed(condition) || condition->integer));
    append(x, block, parser_end_statement(&x->p, stmt));
}

/* `begin` or `end`: a member, or else a function that takes the range. */
static HdExpr *call_bound(HdCxx *x, HdExpr *range, const char *name)
{
    HdClass *class = cxx_complete(x, range->type) ? cxx_class(range->type) : NULL;
    if (class && cxx_lookup_in(x, class->scope, cxx_name(x, "begin"), FIND_ANY))
        return cxx_call_member(x, range, name, (HdExprList){0}, range->loc);
    return cxx_call_named(x, NULL, name, cxx_list_of(x, range, NULL), range->loc);
}

static void parse_range_for(HdCxx *x, HdStmt *loop)
{
    HdLoc loc = loop->loc;
    HdCxxSpecifiers specifiers = cxx_parse_specifiers(x, NULL);
    HdLocalVariable local = cxx_parse_local(x, &specifiers);
    cxx_expect(x, TOKEN_COLON);
    HdExpr *range = cxx_parse_expression(x);
    cxx_expect(x, TOKEN_RPAREN);
    if (range->kind == EXPR_BRACES && range->args.count)
        range = cxx_temporary(
            x,
            type_array_of(x->arena, cxx_decayed(x, range->args.items[0]->type), range->args.count),
            (HdInitializer){INIT_DIRECT, cxx_list_of(x, range, NULL), loc});

    if (loop->init && loop->init->kind != STMT_DECL)
        cxx_refuse(x, loc, "an expression before the range of a 'for' is");
    loop->init = loop->init ? loop->init : cxx_statement(x, STMT_DECL, NULL, loc);
    const HdType *any = cxx_auto_type(x);
    range = cxx_define_unnamed(x, loop->init, cxx_reference_to(x, any, VARIANT_RVALUE_REFERENCE),
                               range);
    bool is_array = range->type->kind == TYPE_ARRAY;
    /* A counter, unlike a pointer, lets the loop be unrolled and the array be kept in registers. */
    const HdType *counter = type_basic(TYPE_LONG);
    HdExpr *at = cxx_define_unnamed(x, loop->init, any,
                                    is_array ? cxx_integer(x, counter, 0, loc)
                                             : call_bound(x, range, "begin"));
    HdExpr *end = is_array ? cxx_integer(x, counter, (uint64_t)range->type->length, loc)
                           : cxx_define_unnamed(x, loop->init, any, call_bound(x, range, "end"));
    loop->expr = cxx_condition(x, cxx_binary(x, is_array ? TOKEN_LT : TOKEN_NE, at, end, loc));
    loop->step = cxx_unary(x, &(HdToken){.kind = TOKEN_INCREMENT, .loc = loc}, at, false);

    loop->body = parser_begin_statement(&x->p, STMT_COMPOUND);
    HdStmt *declaration = cxx_statement(x, STMT_DECL, NULL, loc);
    cxx_define_local(x, declaration, &local,
                     is_array
                         ? cxx_subscript(x, range, at, loc)
                         : cxx_unary(x, &(HdToken){.kind = TOKEN_STAR, .loc = loc}, at, false));
    append(x, loop->body, declaration);
    append(x, loop->body, parse_loop_body(x, loop));
    parser_end_statement(&x->p, loop->body);
}

/* Where the condition declares a variable, the loop's body becomes this block:
 * `{ declaration; if (!variable) break; ... }`. Otherwise the result is NULL. */
static HdStmt *parse_loop_test(HdCxx *x, HdStmt *loop)
{
    HdStmt *round = cxx_statement(x, STMT_COMPOUND, NULL, loop->loc);
    HdExpr *condition = cxx_condition(x, parse_tested(x, round));
    if (!round->stmts.count) {
        loop->expr = condition;
        return NULL;
    }
    HdStmt *test = cxx_statement(x, STMT_IF, condition, loop->loc);
    test->otherwise = cxx_statement(x, STMT_BREAK, NULL, loop->loc);
    test->otherwise->target = loop;
    append(x, round, test);
    return round;
}

static void parse_round(HdCxx *x, HdStmt *loop, HdStmt *round)
{
    cxx_expect(x, TOKEN_RPAREN);
    loop->body = round ? round : parse_loop_body(x, loop);
    if (round)
        append(x, round, parse_loop_body(x, loop));
}

static void parse_for(HdCxx *x, HdStmt *loop)
{
    cxx_expect(x, TOKEN_LPAREN);
    if (has_semicolon(x->p.token) && !cxx_accept(x, TOKEN_SEMICOLON))
        loop->init = parse_simple(x);
    if (!has_semicolon(x->p.token)) {
        parse_range_for(x, loop);
        return;
    }
    HdStmt *round = cxx_at(x, TOKEN_SEMICOLON) ? NULL : parse_loop_test(x, loop);
    cxx_expect(x, TOKEN_SEMICOLON);
    if (!cxx_at(x, TOKEN_RPAREN))
        loop->step = parse_discarded(x);
    parse_round(x, loop, round);
}

static void parse_while(HdCxx *x, HdStmt *loop)
{
    cxx_expect(x, TOKEN_LPAREN);
    parse_round(x, loop, parse_loop_test(x, loop));
}

static void parse_do(HdCxx *x, HdStmt *loop)
{
    loop->body = parse_loop_body(x, loop);
    cxx_expect(x, TOKEN_WHILE);
    cxx_expect(x, TOKEN_LPAREN);
    loop->expr = cxx_condition(x, cxx_parse_expression(x));
    cxx_expect(x, TOKEN_RPAREN);
    parser_expect_semicolon(&x->p);
}

/* The host's preprocessor leaves a macro in this pragma as it is. The hint is then lost. */
static HdStmt *parse_unrolled(HdCxx *x)
{
    const HdToken *first = x->p.token + 1, *end = first;
    while (end->kind != TOKEN_PRAGMA_END && end->kind != TOKEN_END)
        end++;
    int64_t factor = UNROLL_FULLY;
    if (first != end) {
        HdDecl *function = x->p.function;
        HdDetour detour = cxx_enter(x, x->c.scope, first, ERRORS_UNHEARD);
        x->p.function = function;
        bool is_known = cxx_parse_integer(x, &factor);
        factor = cxx_leave(x, &detour, NULL) && is_known ? factor : 0;
    }
    cxx_go_to(x, token_after(end));
    HdStmt *stmt = cxx_at(x, TOKEN_RBRACE) ? cxx_statement(x, STMT_NULL, NULL, first->loc)
                                           : parse_statement(&x->p);
    stmt->unroll = factor > 0 && factor <= UNROLL_FULLY ? (uint32_t)factor : 0;
    return stmt;
}

/* ---- Any statement ---- */

static HdStmt *parse_compound_kind(HdCxx *x, HdStmtKind kind, void (*parse)(HdCxx *, HdStmt *))
{
    HdStmt *stmt = parser_begin_statement(&x->p, kind);
    if (!cxx_at(x, TOKEN_LBRACE))
        parser_advance(&x->p);
    open_block(x);
    parse(x, stmt);
    close_block(x);
    return parser_end_statement(&x->p, stmt);
}

static HdStmt *parse_ending_in_semicolon(HdCxx *x)
{
    HdStmt *stmt = parser_begin_statement(&x->p, STMT_NULL);
    if (cxx_accept(x, TOKEN_RETURN)) {
        stmt->kind = STMT_RETURN;
        parse_return(x, stmt);
    } else if (cxx_at(x, TOKEN_STATIC_ASSERT)) {
        stmt->expr = cxx_parse_static_assert(x);
        stmt->kind = stmt->expr ? STMT_EXPR : STMT_NULL;
    } else {
        parse_using(x);
    }
    parser_expect_semicolon(&x->p);
    return parser_end_statement(&x->p, stmt);
}

static HdStmt *choose_statement(HdCxx *x)
{
    if (skip_attributes(x->p.token) != x->p.token && !at_declaration(x))
        cxx_go_to(x, skip_attributes(x->p.token));
    const HdToken *token = x->p.token;
    switch (token->kind) {
    case TOKEN_LBRACE: return parse_compound_kind(x, STMT_COMPOUND, parse_block);
    case TOKEN_IF: return parse_compound_kind(x, STMT_COMPOUND, parse_if);
    case TOKEN_SWITCH: return parse_compound_kind(x, STMT_COMPOUND, parse_switch);
    case TOKEN_FOR: return parse_compound_kind(x, STMT_FOR, parse_for);
    case TOKEN_WHILE: return parse_compound_kind(x, STMT_WHILE, parse_while);
    case TOKEN_DO: return parse_compound_kind(x, STMT_DO, parse_do);
    case TOKEN_PRAGMA_UNROLL: return parse_unrolled(x);
    case TOKEN_RETURN:
    case TOKEN_STATIC_ASSERT:
    case TOKEN_USING:
    case TOKEN_NAMESPACE: return parse_ending_in_semicolon(x);
    case TOKEN_ASM: return cxx_parse_asm(x);
    case TOKEN_TRY: cxx_refuse(x, token->loc, "exceptions are"); return parse_simple(x);
    case TOKEN_CASE:
    case TOKEN_DEFAULT:
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
    case TOKEN_GOTO: return NULL;
    default:
        return token->kind == TOKEN_IDENTIFIER && token[1].kind == TOKEN_COLON ? NULL
                                                                               : parse_simple(x);
    }
}

/* ---- What C's rules call ---- */

static HdStmt *statement_rule(HdParser *p)
{
    HdCxx *x = cxx_of(p);
    HdLoc loc = p->token->loc;
    HdStmt *stmt = choose_statement(x);
    if (p->statement && (p->statement->parent || p->statement == p->function->body))
        cxx_check_expanded(x, loc);
    return stmt;
}

static HdExpr *expression_rule(HdParser *p)
{
    HdCxx *x = cxx_of(p);
    return cxx_value(x, cxx_as_builtin(x, cxx_parse_expression(x)));
}

static HdExpr *assignment_rule(HdParser *p)
{
    HdCxx *x = cxx_of(p);
    return cxx_value(x, cxx_parse_assignment(x));
}

static HdExpr *conditional_rule(HdParser *p)
{
    HdCxx *x = cxx_of(p);
    return cxx_constant(x, cxx_as_builtin(x, cxx_parse_conditional(x)), NULL);
}

static const HdType *type_name_rule(HdParser *p)
{
    const HdType *type = cxx_parse_type(cxx_of(p));
    cxx_complete(cxx_of(p), type);
    return type;
}

static void give_up_rule(HdParser *p, HdLoc loc, const char *what, int limit)
{
    cxx_give_up((HdCxx *)p, loc, what, limit);
}

const HdGrammar cxx_grammar = {expression_rule, assignment_rule, conditional_rule,
                               type_name_rule,  statement_rule,  give_up_rule};
