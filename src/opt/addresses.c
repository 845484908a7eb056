/* Strength reduction of addresses.
 *
 * An offset is read as a polynomial in the values that it is made from. Two with a simple
 * difference, such as the rows of a stencil, then need one addition instead of their
 * multiplications. Arithmetic in 32 bits takes part only where it cannot wrap. */
#include "opt/alias.h"
#include "opt/counter.h"
#include "opt/edit.h"
#include "opt/liveness.h"
#include "opt/motion.h"

enum { MAX_DEGREE = 3, MAX_TERMS = 8, MAX_DEPTH = 10, MAX_CANDIDATES = 24, MAX_STEP_TERMS = 2 };
/* `p + i * size` is one instruction. */
enum { COST_OF_PLAIN_INDEXING = 2 };

/* ---- Polynomials ---- */

/* Its factors are in the order of their ids, and then NULL. One of 32 bits is sign-extended. */
typedef struct {
    uint64_t coefficient;
    HdValue factors[MAX_DEGREE];
} HdTerm;

typedef struct {
    HdTerm terms[MAX_TERMS];
    uint32_t count;
} HdPolynomial;

/* Each of these returns false if the result would be too large. */

static bool add_term(HdPolynomial *sum, HdTerm term)
{
    HdTerm *like = sum->terms, *end = sum->terms + sum->count;
    while (like < end && memcmp(like->factors, term.factors, sizeof term.factors) != 0)
        like++;
    if (like < end && (like->coefficient += term.coefficient) == 0)
        *like = sum->terms[--sum->count];
    if (like < end || term.coefficient == 0)
        return true;
    if (sum->count == MAX_TERMS)
        return false;
    sum->terms[sum->count++] = term;
    return true;
}

static bool multiply_terms(HdTerm *product, const HdTerm *by)
{
    product->coefficient *= by->coefficient;
    for (uint32_t i = 0; i < MAX_DEGREE && by->factors[i]; i++) {
        if (product->factors[MAX_DEGREE - 1])
            return false;
        uint32_t place = MAX_DEGREE - 1;
        for (; place && (!product->factors[place - 1] ||
                         product->factors[place - 1]->id > by->factors[i]->id);
             place--)
            product->factors[place] = product->factors[place - 1];
        product->factors[place] = by->factors[i];
    }
    return true;
}

/* Writes only the terms that the difference has. */
static bool subtract(HdPolynomial *difference, const HdPolynomial *a, const HdPolynomial *b)
{
    for (difference->count = 0; difference->count < a->count; difference->count++)
        difference->terms[difference->count] = a->terms[difference->count];
    for (uint32_t i = 0; i < b->count; i++) {
        HdTerm term = b->terms[i];
        term.coefficient = -term.coefficient;
        if (!add_term(difference, term))
            return false;
    }
    return true;
}

/* Adds `value * by`. */
static bool expand(HdPolynomial *sum, HdValue value, HdTerm by, int depth)
{
    value = ir_resolve(value);
    bool is_exact = depth < MAX_DEPTH && (value->type != IR_I32 || (value->flags & IR_NO_WRAP));
    if (value->op == IR_CONST) {
        by.coefficient *= (uint64_t)value->number;
        return add_term(sum, by);
    }
    if (value->op == IR_SEXT)
        return expand(sum, ir_arg(value, 0), by, depth);
    if (is_exact && (value->op == IR_ADD || value->op == IR_SUB || value->op == IR_PTRADD)) {
        if (!expand(sum, ir_arg(value, 0), by, depth + 1))
            return false;
        by.coefficient = value->op == IR_SUB ? -by.coefficient : by.coefficient;
        return expand(sum, ir_arg(value, 1), by, depth + 1);
    }
    if (is_exact && value->op == IR_MUL) {
        const HdInst *factor = ir_resolve(ir_arg(value, 1));
        if (factor->op == IR_CONST) {
            by.coefficient *= (uint64_t)factor->number;
            return !by.coefficient || expand(sum, ir_arg(value, 0), by, depth + 1);
        }
        HdPolynomial right = {.count = 0};
        bool fits = expand(&right, ir_arg(value, 1), by, depth + 1);
        for (uint32_t i = 0; fits && i < right.count; i++)
            fits = expand(sum, ir_arg(value, 0), right.terms[i], depth + 1);
        return fits;
    }
    return multiply_terms(&by, &(HdTerm){1, {value}}) && add_term(sum, by);
}

/* ---- Costs ---- */

/* Of the values that there were at first. */
typedef struct {
    HdLiveness liveness;
    uint32_t count;
} HdLastUses;

static bool is_last_use(const HdLastUses *uses, const HdInst *value, const HdInst *user)
{
    return value->id < uses->count && user->id < uses->count &&
           uses->liveness.spans[value->id].last == uses->liveness.positions[user->id];
}

static HdLastUses find_uses(const HdFunc *fn)
{
    return (HdLastUses){liveness_analyze(opt_scratch(fn), fn, NULL), fn->value_count};
}

static const HdInst *loop_around(const HdInst *inst)
{
    do
        inst = ir_parent(inst);
    while (inst && inst->op != IR_LOOP);
    return inst;
}

static bool varies_in(const HdInst *value, const HdInst *loop)
{
    return !loop || ir_is_inside(value, loop);
}

static bool is_arithmetic(const HdInst *value)
{
    return value->op == IR_PTRADD || (value->op >= IR_ADD && value->op <= IR_MUL) ||
           value->op == IR_SEXT;
}

/* Of what is computed or kept for `value` alone, in each round of the loop. */
static uint32_t own_cost(const HdLastUses *uses, const HdInst *value, const HdInst *loop, int depth)
{
    if (!value->block || !is_arithmetic(value) || !varies_in(value, loop) || depth == MAX_DEPTH)
        return 0;
    uint32_t cost = value->op != IR_SEXT;
    cost += value->op == IR_MUL && value->type == IR_I64 && ir_arg(value, 1)->op != IR_CONST;
    VEC_FOR_EACH(arg, &value->args)
        if (is_last_use(uses, *arg, value))
            cost += own_cost(uses, *arg, loop, depth + 1);
    return cost;
}

/* ---- From an earlier address ---- */

typedef struct {
    HdValue pointer, root;
    uint64_t products; /* a bit for the factors of each term, by their hash */
    HdPolynomial form;
} HdCandidate;

typedef struct {
    HdFunc *fn;
    HdLastUses uses;
    VEC(HdCandidate) in_scope;
    HdMap built_terms;
    bool changed;
} HdChainer;

static bool was_built(const HdChainer *c, const HdTerm *term)
{
    return map_get(&c->built_terms, term, sizeof *term) != NULL;
}

/* Of adding it. UINT32_MAX if it is not worth a thought. */
static uint32_t step_cost(const HdChainer *c, const HdPolynomial *step, const HdInst *loop)
{
    uint32_t cost = 0, terms = 0;
    for (const HdTerm *term = step->terms; term < step->terms + step->count; term++) {
        if (!term->factors[0])
            continue;
        uint32_t varying = 0;
        for (uint32_t i = 0; i < MAX_DEGREE && term->factors[i]; i++) {
            if (term->factors[i]->type == IR_PTR)
                return UINT32_MAX;
            varying += varies_in(term->factors[i], loop);
        }
        terms++;
        /* A new step takes registers, even if it is computed before the loop. */
        cost += was_built(c, term) ? 4 : 5 + 2 * varying;
    }
    return terms <= MAX_STEP_TERMS ? cost : UINT32_MAX;
}

/* What does not vary is multiplied first, so that it can leave the loop. */
static HdValue build_term(HdBuilder *b, const HdTerm *term, const HdInst *loop)
{
    HdValue product = ir_i64(b, 1);
    for (int varies = 0; varies < 2; varies++)
        for (uint32_t i = 0; i < MAX_DEGREE && term->factors[i]; i++)
            if (varies_in(term->factors[i], loop) == varies)
                product = ir_binary(b, IR_MUL, product, edit_widen(b, term->factors[i]));
    return ir_binary_const(b, IR_MUL, product, (int64_t)term->coefficient);
}

/* A quick test: a step has few terms that are not constant, and none with a pointer. */
static bool may_be_near(const HdCandidate *a, const HdCandidate *b)
{
    return a->root == b->root && __builtin_popcountl(a->products ^ b->products) <= MAX_STEP_TERMS;
}

static uint64_t hash_products(const HdPolynomial *form)
{
    uint64_t bits = 0;
    for (const HdTerm *term = form->terms; term < form->terms + form->count; term++) {
        uint64_t key = 0;
        for (uint32_t i = 0; i < MAX_DEGREE && term->factors[i]; i++)
            key = 1021 * key + term->factors[i]->id + 1;
        bits |= key ? 1UL << hash_number(key) % 64 : 0;
    }
    return bits;
}

static HdValue chain(HdChainer *c, HdInst *access, const HdCandidate *address)
{
    const HdInst *loop = loop_around(access);
    uint32_t own = own_cost(&c->uses, address->pointer, loop, 0), least = 4 * own;
    HdValue pointer = NULL;
    HdPolynomial best = {.count = 0};
    for (uint32_t i = 1; i <= c->in_scope.count && i <= MAX_CANDIDATES && least; i++) {
        const HdCandidate *earlier = &c->in_scope.items[c->in_scope.count - i];
        if (!may_be_near(address, earlier))
            continue;
        HdPolynomial step;
        uint32_t cost = subtract(&step, &address->form, &earlier->form) ? step_cost(c, &step, loop)
                                                                        : UINT32_MAX;
        if (cost < least && (!cost || own > COST_OF_PLAIN_INDEXING)) {
            least = cost;
            best = step;
            pointer = earlier->pointer;
        }
    }
    HdBuilder b = ir_builder_before(c->fn, access);
    for (const HdTerm *term = best.terms; term < best.terms + best.count; term++) {
        pointer = ir_binary(&b, IR_PTRADD, pointer, build_term(&b, term, loop));
        *map_slot(opt_scratch(c->fn), &c->built_terms, term, sizeof *term) = c;
    }
    return pointer;
}

static bool is_candidate(const HdChainer *c, const HdInst *pointer)
{
    for (uint32_t i = 1; i <= c->in_scope.count && i <= MAX_CANDIDATES; i++)
        if (c->in_scope.items[c->in_scope.count - i].pointer == pointer)
            return true;
    return false;
}

/* Shared and private memory take 32-bit addresses, which are cheap as they are. */
static bool is_worth_chaining(const HdChainer *c, HdValue address)
{
    const HdInst *root = alias_root(address);
    return address->op == IR_PTRADD && address->id < c->uses.count && root->op != IR_SHARED &&
           root->op != IR_ALLOCA &&
           !(root->op == IR_GLOBAL && ir_is_shared(root->symbol->global)) &&
           !is_candidate(c, address);
}

/* A candidate has been accessed, so its arithmetic has not wrapped. */
static void chain_in(HdChainer *c, HdBlock *block)
{
    uint32_t outer_count = c->in_scope.count;
    IR_FOR_EACH_INST(inst, block) {
        IR_FOR_EACH_ARM(arm, inst)
            chain_in(c, arm);
        HdAddress split =
            alias_is_plain_access(inst) ? alias_split(ir_arg(inst, 0)) : (HdAddress){0};
        if (!split.base || !is_worth_chaining(c, split.base))
            continue;
        HdCandidate own = {split.base, alias_root(split.base), .form.count = 0};
        if (!expand(&own.form, own.pointer, (HdTerm){1, {0}}, 0))
            continue;
        own.products = hash_products(&own.form);
        HdValue cheaper = chain(c, inst, &own);
        if (cheaper) {
            HdBuilder b = ir_builder_before(c->fn, inst);
            inst->args.items[0] = ir_offset(&b, cheaper, split.offset);
            own.pointer = cheaper;
            c->changed = true;
        }
        VEC_PUSH(opt_scratch(c->fn), &c->in_scope, own);
    }
    c->in_scope.count = outer_count;
}

bool opt_chain_addresses(HdFunc *fn)
{
    HdChainer c = {fn, find_uses(fn), .changed = false};
    chain_in(&c, &fn->body);
    return c.changed;
}

/* ---- Round a loop ---- */

static bool carry_in(HdFunc *fn, const HdCounter *c, const HdLastUses *uses, uint32_t most)
{
    HdInst *loop = c->loop;
    HdBuilder before = ir_builder_before(fn, loop), latch = ir_builder_before(fn, c->exit);
    bool changed = false;
    IR_WALK(inst, ir_arm(loop, 0)) {
        ir_update_args(inst);
        HdValue address = alias_is_plain_access(inst) ? alias_split(ir_arg(inst, 0)).base : NULL;
        HdProgression walk;
        if (!most || !address || address->op != IR_PTRADD || loop_around(address) != loop ||
            own_cost(uses, address, loop, 0) <= COST_OF_PLAIN_INDEXING ||
            !counter_follow(c, &before, address, &walk))
            continue;
        HdValue pointer = ir_add_param(fn, loop, IR_PTR);
        ir_add_arg(fn, loop, walk.first);
        ir_add_arg(fn, ir_arm(loop, 0)->last, ir_binary(&latch, IR_PTRADD, pointer, walk.stride));
        ir_replace(address, pointer);
        most--;
        changed = true;
    }
    return changed;
}

bool opt_carry_addresses(HdFunc *fn, uint32_t most)
{
    VEC(HdCounter) loops = {0};
    IR_WALK(inst, &fn->body) {
        HdCounter c;
        if (inst->op == IR_LOOP && counter_find(inst, &c))
            VEC_PUSH(opt_scratch(fn), &loops, c);
    }
    if (!loops.count)
        return false;
    HdLastUses uses = find_uses(fn);
    bool changed = false;
    VEC_FOR_EACH(c, &loops)
        changed |= carry_in(fn, c, &uses, most);
    if (changed)
        ir_update_all_args(fn);
    return changed;
}
