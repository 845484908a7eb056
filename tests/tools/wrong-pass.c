/* Runs a pass that wrongly moves one function's first warp.active, for the verifier to catch. */
#include "ir/text.h"
#include "opt/edit.h"
#include "opt/passes.h"

#include <stdio.h>
#include <string.h>

static HdInst *find_op(HdFunc *fn)
{
    HdInst *inst = fn->body.first;
    while (inst->op != IR_WARP_ACTIVE)
        inst = ir_walk_next(inst, &fn->body);
    return inst;
}

static bool move_before(HdFunc *fn, HdInst *op, HdInst *place)
{
    HdBuilder b = ir_builder_before(fn, place);
    edit_move(&b, op);
    return true;
}

static bool hoist(HdFunc *fn)
{
    return move_before(fn, find_op(fn), ir_parent(find_op(fn)));
}

static bool move_up(HdFunc *fn)
{
    return move_before(fn, find_op(fn), find_op(fn)->previous);
}

/* Into both arms of the branch that follows. */
static bool duplicate(HdFunc *fn)
{
    HdInst *op = find_op(fn);
    IR_FOR_EACH_ARM(arm, op->next) {
        HdBuilder b = ir_builder_before(fn, arm->first);
        edit_copy(&b, op);
    }
    ir_remove(op);
    return true;
}

int main(int argc, char **argv)
{
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}};
    HdModule *module =
        argc == 4 ? ir_parse(&arena, &diags, argv[1], text_read_file(&arena, argv[1])) : NULL;
    if (module) {
        HdPass *pass = !strcmp(argv[3], "hoist")     ? hoist
                       : !strcmp(argv[3], "move_up") ? move_up
                                                     : duplicate;
        opt_run(ir_find_symbol(module, argv[2])->func, &(HdOptOptions){.verify = true}, pass,
                argv[3]);
    } else {
        fprintf(stderr, "%susage: wrong-pass FILE FUNCTION hoist|move_up|duplicate\n",
                text_string(&diags.log));
    }
    arena_free(&arena);
    return !module;
}
