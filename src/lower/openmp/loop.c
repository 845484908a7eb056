/* Loop nests and sections as iteration spaces that count from 0. */
#include "lower/openmp/internal.h"

/* ---- Bounds ---- */

static HdValue widen(HdLowering *l, HdValue value, const HdType *type)
{
    return lower_convert(l, value, type, type_basic(TYPE_LONG));
}

static HdValue without_wrap(HdValue value, bool is_known)
{
    value->flags |= is_known ? IR_NO_WRAP : 0;
    return value;
}

static HdValue negate(HdLowering *l, HdValue value)
{
    if (value->op == IR_CONST)
        return ir_i64(&l->b, (int64_t)(0 - (uint64_t)value->number));
    return ir_binary(&l->b, IR_SUB, ir_i64(&l->b, 0), value);
}

/* What each iteration adds. Narrower than 64 bits, even an unsigned step counts as signed. */
static HdValue lower_step(HdLowering *l, const HdOmpLoop *loop)
{
    const HdType *type = loop->variable->type;
    const HdType *step_type = type_basic(type_size(type) < 8 ? TYPE_INT : TYPE_LONG);
    int64_t constant;
    HdValue step;
    if (constant_integer(loop->step, &constant))
        step = ir_i64(&l->b, step_type->kind == TYPE_INT ? (int32_t)constant : constant);
    else
        step = widen(l, lower_convert(l, lower_value(l, loop->step), loop->step->type, step_type),
                     step_type);
    if (loop->subtracts_step)
        step = negate(l, step);
    if (type->kind == TYPE_POINTER)
        step = ir_binary(&l->b, IR_MUL, step, lower_size(l, type->base));
    return step;
}

/* How many values pass the loop's test, were its step 1. Both operands have the bound's type. */
static HdValue lower_distance(HdLowering *l, const HdOmpLoop *loop, HdValue start, HdValue bound)
{
    const HdType *type = loop->bound->type;
    bool is_inclusive = loop->test == OPERATOR_LE || loop->test == OPERATOR_GE;
    bool is_narrow = type_size(type) < 8;
    HdValue low = loop->counts_down ? bound : start, high = loop->counts_down ? start : bound;

    HdValue from = widen(l, low, type), to = widen(l, high, type);
    HdValue distance = without_wrap(ir_binary(&l->b, IR_SUB, to, from), is_narrow);
    if (is_inclusive)
        distance = without_wrap(ir_binary_const(&l->b, IR_ADD, distance, 1), is_narrow);
    if (is_narrow)
        return ir_binary_const(&l->b, IR_SMAX, distance, 0);
    HdValue runs = lower_operator(l, is_inclusive ? OPERATOR_LE : OPERATOR_LT, type, low, high);
    return ir_select(&l->b, runs, distance, ir_i64(&l->b, 0));
}

static HdValue divide_up(HdLowering *l, HdValue distance, HdValue stride)
{
    if (ir_is_const(stride, 1))
        return distance;
    /* A loop that does not run may have a step of 0. */
    stride = ir_binary_const(&l->b, IR_UMAX, stride, 1);
    HdValue rest = ir_binary(&l->b, IR_UDIV, ir_binary_const(&l->b, IR_SUB, distance, 1), stride);
    return ir_select(&l->b, ir_binary_const(&l->b, IR_EQ, distance, 0), distance,
                     ir_binary_const(&l->b, IR_ADD, rest, 1));
}

static HdOmpRange lower_range(HdLowering *l, const HdOmpLoop *loop)
{
    const HdType *type = loop->variable->type;
    HdValue start = lower_value(l, loop->start), bound = lower_value(l, loop->bound);
    HdValue step = lower_step(l, loop);
    HdValue distance =
        lower_distance(l, loop, lower_convert(l, start, type, loop->bound->type), bound);
    return (HdOmpRange){
        .start = type->kind == TYPE_POINTER ? start : widen(l, start, type),
        .step = step,
        .count = divide_up(l, distance, loop->counts_down ? negate(l, step) : step),
    };
}

HdOmpRange *lower_omp_ranges(HdLowering *l, const HdOmpNest *nest)
{
    HdOmpRange *ranges = ARENA_ARRAY(l->arena, HdOmpRange, nest->shared_depth);
    for (uint32_t i = 0; i < nest->shared_depth; i++)
        ranges[i] = lower_range(l, &nest->loops.items[i]);
    return ranges;
}

/* The variable's value in an iteration, or after the last. */
static HdValue value_at(HdLowering *l, const HdType *type, HdOmpRange range, HdValue index)
{
    bool is_signed = type->kind == TYPE_POINTER || type_is_signed(type);
    HdValue offset = without_wrap(ir_binary(&l->b, IR_MUL, index, range.step), is_signed);
    if (type->kind == TYPE_POINTER)
        return ir_binary(&l->b, IR_PTRADD, range.start, offset);
    HdValue value = without_wrap(ir_binary(&l->b, IR_ADD, range.start, offset), is_signed);
    if (type_size(type) == 4)
        return without_wrap(ir_convert(&l->b, IR_TRUNC, IR_I32, value), is_signed);
    return lower_convert(l, value, type_basic(TYPE_LONG), type);
}

void lower_omp_finish_loop(HdLowering *l, const HdOmpSharing *sharing, const HdOmpRange *ranges)
{
    const HdOmpNest *nest = &sharing->directive->nest;
    for (uint32_t i = 0; i < nest->shared_depth; i++) {
        const HdDecl *variable = nest->loops.items[i].variable;
        VEC_FOR_EACH(it, &sharing->privates) {
            if (it->variable == variable &&
                (it->clause->kind == CLAUSE_LASTPRIVATE || it->clause->kind == CLAUSE_LINEAR))
                lower_store(l, lower_object_at(it->original, variable->type),
                            value_at(l, variable->type, ranges[i], ranges[i].count));
        }
    }
}

/* ---- Iterations ---- */

HdOmpSchedule lower_omp_schedule(HdLowering *l, const HdOmpDirective *directive, uint32_t shape)
{
    const HdOmpClause *teams = openmp_clause(directive, CLAUSE_DIST_SCHEDULE);
    const HdOmpClause *threads = openmp_clause(directive, CLAUSE_SCHEDULE);
    HdOmpSchedule schedule = {
        .flags = (uint16_t)((shape & OMP_DISTRIBUTE ? IR_OVER_TEAMS : 0) |
                            (shape & OMP_FOR ? IR_OVER_THREADS : 0) |
                            (shape & OMP_SIMD ? IR_OVER_LANES : 0) |
                            (teams || (threads && threads->choice) ? IR_STATIC : 0)),
    };
    schedule.team_chunk = lower_omp_clause(l, teams, IR_I64, 0);
    schedule.thread_chunk = lower_omp_clause(l, threads, IR_I64, 0);
    return schedule;
}

static HdInst *enter_workshare(HdLowering *l, HdOmpSchedule schedule, const HdOmpRange *ranges,
                               uint32_t depth, HdValue *indices)
{
    HdInst *loop =
        ir_build(&l->b, IR_WORKSHARE, IR_VOID, schedule.team_chunk, schedule.thread_chunk, NULL);
    loop->flags = schedule.flags;
    loop->number = depth;
    for (uint32_t i = 0; i < depth; i++) {
        ir_add_arg(l->b.fn, loop, ranges[i].count);
        indices[i] = ir_add_param(l->b.fn, loop, IR_I64);
    }
    lower_enter_arm(l, loop, 0);
    return loop;
}

static HdInst *enter_counted(HdLowering *l, uint16_t flags, int64_t count, HdValue *index)
{
    HdOmpSchedule schedule = {flags & (uint16_t)~IR_STATIC, ir_i64(&l->b, 0), ir_i64(&l->b, 0)};
    return enter_workshare(l, schedule, &(HdOmpRange){.count = ir_i64(&l->b, count)}, 1, index);
}

static void leave_workshare(HdLowering *l, HdInst *loop)
{
    ir_nullary(&l->b, IR_NEXT, IR_VOID);
    lower_leave_arm(l, loop, NULL);
}

static void lower_iteration(HdLowering *l, const HdOmpSharing *sharing, const HdOmpRange *ranges,
                            const HdValue *indices)
{
    const HdOmpNest *nest = &sharing->directive->nest;
    for (uint32_t i = 0; i < nest->loops.count; i++) {
        HdDecl *variable = nest->loops.items[i].variable;
        if (i < nest->shared_depth)
            lower_store(l, lower_object_at(lower_declare(l, variable), variable->type),
                        value_at(l, variable->type, ranges[i], indices[i]));
        else if (!openmp_declares(sharing->directive, variable) &&
                 !openmp_clause_naming(sharing->directive, CLAUSE_LASTPRIVATE, variable))
            lower_declare(l, variable);
    }

    HdValue iteration = indices[0], total = ranges[0].count;
    for (uint32_t i = 1; sharing->copies_out && i < nest->shared_depth; i++) {
        HdValue before = ir_binary(&l->b, IR_MUL, iteration, ranges[i].count);
        iteration = ir_binary(&l->b, IR_ADD, before, indices[i]);
        total = ir_binary(&l->b, IR_MUL, total, ranges[i].count);
    }
    lower_omp_set_linear(l, sharing, iteration);
    const void *outer = l->dialect;
    l->dialect = sharing;
    lower_omp_scan(l, sharing, SCAN_BEFORE_BODY);
    lower_loop_body(l, nest->loops.items[nest->shared_depth - 1].stmt);
    lower_omp_scan(l, sharing, SCAN_AFTER_BODY);
    l->dialect = outer;
    if (sharing->copies_out) {
        HdValue last = ir_binary_const(&l->b, IR_SUB, total, 1);
        lower_omp_copy_out(l, sharing, ir_binary(&l->b, IR_EQ, iteration, last));
    }
}

void lower_omp_loop(HdLowering *l, const HdOmpSharing *sharing, const HdOmpRange *ranges,
                    HdOmpSchedule schedule)
{
    uint32_t depth = sharing->directive->nest.shared_depth;
    HdValue *indices = ARENA_ARRAY(l->arena, HdValue, depth);
    if (schedule.flags && !sharing->directive->runs_in_order) {
        HdInst *loop = enter_workshare(l, schedule, ranges, depth, indices);
        lower_iteration(l, sharing, ranges, indices);
        leave_workshare(l, loop);
        return;
    }
    HdInst *once = schedule.flags ? enter_counted(l, schedule.flags, 1, indices) : NULL;
    HdBuilder after = l->b;
    for (uint32_t i = 0; i < depth; i++) {
        HdCountedLoop loop =
            ir_counted_loop(&l->b, ir_i64(&l->b, 0), ranges[i].count, ir_i64(&l->b, 1));
        indices[i] = loop.index;
        l->b = loop.body;
    }
    lower_iteration(l, sharing, ranges, indices);
    l->b = after;
    if (once)
        leave_workshare(l, once);
}

/* ---- Sections ---- */

static bool is_section_directive(const HdStmt *stmt)
{
    return stmt->kind == STMT_OMP && stmt->directive->leaves == OMP_SECTION;
}

/* A section runs to the next `section` directive; the first needs none. */
void lower_omp_sections(HdLowering *l, const HdOmpSharing *sharing)
{
    const HdStmtList *stmts = &sharing->directive->stmt->body->stmts;
    int64_t count = 0;
    VEC_FOR_EACH(it, stmts)
        count += it == stmts->items || is_section_directive(*it);

    bool is_one = sharing->directive->runs_in_order;
    HdValue index;
    HdInst *loop = enter_counted(l, IR_OVER_THREADS, is_one ? 1 : count, &index);
    for (uint32_t next = 0, section = 0; next < stmts->count; section++) {
        HdStmt sequence = {.kind = STMT_COMPOUND, .loc = stmts->items[next]->loc};
        do
            VEC_PUSH(l->arena, &sequence.stmts, stmts->items[next++]);
        while (next < stmts->count && !is_section_directive(stmts->items[next]));
        HdInst *branch =
            lower_omp_when(l, ir_binary_const(&l->b, IR_EQ, index, is_one ? 0 : section));
        lower_omp_block(l, &sequence);
        lower_leave_arm(l, branch, NULL);
    }
    if (sharing->copies_out)
        lower_omp_copy_out(l, sharing,
                           ir_binary_const(&l->b, IR_EQ, index, is_one ? 0 : count - 1));
    leave_workshare(l, loop);
}
