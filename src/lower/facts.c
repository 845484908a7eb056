/* A grid kernel's metadata: see ir/kernel.h. It is taken from the tree,
 * so that it does not depend on what the optimiser leaves. */
#include "front/opencl/names.h"
#include "lower/internal.h"

#include <string.h>

typedef struct {
    HdLowering *l;
    HdKernelInfo *kernel;
    HdMap seen;
    HdDeclList pending; /* functions whose bodies are yet to be searched */
} HdFactFinder;

static HdAnnotationValue number(uint64_t value)
{
    return (HdAnnotationValue){ANNOTATION_SIGNED, .integer = value};
}

static HdAnnotationValue string(const char *text)
{
    text = text ? text : "";
    return (HdAnnotationValue){ANNOTATION_STRING, .string = {text, strlen(text)}};
}

/* `values` has one for each of the kind's fields. */
static void add_fact(HdFactFinder *f, HdFactKind kind, const HdAnnotationValue *values, HdLoc loc)
{
    HdKernelFact fact = {kind, ARCH_ALL_DEVICES, {.kind = ANNOTATION_LIST}};
    for (uint32_t i = 0; ir_fact_info[kind].fields[i].name; i++)
        VEC_PUSH(f->l->arena, &fact.values.items, values[i]);
    if (annotation_depth(&fact.values) > ANNOTATION_MAX_DEPTH)
        lower_error(f->l, loc, "this annotation's lists nest too deeply");
    VEC_PUSH(f->l->arena, &f->kernel->facts, fact);
}

#define ADD_FACT(f, kind, loc, ...) add_fact(f, kind, (HdAnnotationValue[]){__VA_ARGS__}, loc)

static void describe_variable(HdFactFinder *f, const HdDecl *decl)
{
    HdAnnotationValue name = string(decl->name);
    if (decl->space == SPACE_SHARED)
        ADD_FACT(f, FACT_SHARED, decl->loc, name, string(type_spelling(f->l->arena, decl->type)),
                 number(type_size(decl->type)), number(lower_alignment(decl)));
    else if (decl->space == SPACE_DYNAMIC_SHARED)
        ADD_FACT(f, FACT_DYNAMIC_SHARED, decl->loc, name,
                 string(type_spelling(f->l->arena, decl->type)), number(lower_alignment(decl)));
    VEC_FOR_EACH(it, &decl->annotations)
        ADD_FACT(f, FACT_VARIABLE_ANNOTATION, decl->loc, name, string(it->name), it->arguments);
}

static void reach(HdFactFinder *f, HdDecl *decl)
{
    bool matters = decl->body || decl->space != SPACE_NONE || decl->annotations.count;
    if (!matters || decl->is_parameter || map_get_pointer(&f->seen, decl))
        return;
    map_put_pointer(f->l->arena, &f->seen, decl, decl);
    if (decl->kind == DECL_VARIABLE)
        describe_variable(f, decl);
    else if (decl->body)
        VEC_PUSH(f->l->arena, &f->pending, decl);
}

static bool search_stmt(void *context, HdStmt *stmt)
{
    VEC_FOR_EACH(decl, &stmt->decls)
        reach(context, *decl);
    return true;
}

static bool search_expr(void *context, HdExpr *expr)
{
    if (expr->kind == EXPR_DECL)
        reach(context, expr->decl);
    return true;
}

HdKernelArg lower_describe_argument(HdLowering *l, const HdDecl *parameter)
{
    const HdType *type = parameter->type;
    bool is_pointer = type->kind == TYPE_POINTER;
    uint8_t pointee = is_pointer ? lower_qualifiers(type->base) : 0;
    return (HdKernelArg){
        .name = parameter->name ? parameter->name : "",
        .type_name = type_spelling(l->arena, type),
        .qualifiers = (pointee & QUAL_CONST ? KERNEL_ARG_CONST : 0) |
                      (pointee & QUAL_VOLATILE ? KERNEL_ARG_VOLATILE : 0) |
                      (lower_qualifiers(type) & QUAL_RESTRICT ? KERNEL_ARG_RESTRICT : 0),
        .size = type_size(type),
        .align = (uint32_t)type_align(type),
        .is_by_value = lower_is_aggregate(type),
    };
}

static void describe_opencl_attributes(HdFactFinder *f, const HdDecl *decl)
{
    for (HdFactKind kind = FACT_REQUIRED_SIZE; kind <= FACT_VECTOR_HINT; kind++) {
        const HdAttribute *given = ast_attribute(decl, ir_fact_info[kind].list_name);
        HdExpr *const *sizes = given ? given->args.items : NULL;
        if (sizes)
            ADD_FACT(f, kind, given->loc, number(sizes[0]->integer), number(sizes[1]->integer),
                     number(sizes[2]->integer));
        else if (given && given->type)
            ADD_FACT(f, kind, given->loc, string(opencl_type_name(f->l->arena, given->type)));
    }
}

void lower_limit_registers(HdLowering *l, HdKernelInfo *kernel, uint32_t count)
{
    /* ptxas takes no other numbers. */
    enum { FEWEST = 24, MOST = 255 };
    if (count)
        ADD_FACT(&((HdFactFinder){.l = l, .kernel = kernel}), FACT_MAX_REGISTERS, (HdLoc){0},
                 number(count < FEWEST ? FEWEST
                        : count > MOST ? MOST
                                       : count));
}

/* What the source says of a kernel overrides the command line. */
static uint32_t register_limit(const HdLowering *l, const HdDecl *decl)
{
    bool has_own = !l->is_opencl && (decl->kernel->max_threads || decl->kernel->max_registers);
    return has_own ? decl->kernel->max_registers : l->options->max_registers;
}

void lower_kernel_facts(HdLowering *l, HdKernelInfo *kernel, HdDecl *decl)
{
    HdFactFinder f = {.l = l, .kernel = kernel};
    if (l->is_opencl)
        describe_opencl_attributes(&f, decl);
    else if (decl->kernel->max_threads)
        ADD_FACT(&f, FACT_LAUNCH_BOUNDS, decl->loc, number(decl->kernel->max_threads),
                 number(decl->kernel->min_blocks));
    lower_limit_registers(l, kernel, register_limit(l, decl));
    VEC_FOR_EACH(it, &decl->annotations)
        ADD_FACT(&f, FACT_ANNOTATION, decl->loc, string(it->name), it->arguments);
    for (uint32_t i = 0; i < decl->params.count; i++) {
        const HdDecl *param = decl->params.items[i];
        VEC_FOR_EACH(it, &param->annotations)
            ADD_FACT(&f, FACT_ARG_ANNOTATION, param->loc, number(i), string(param->name),
                     string(it->name), it->arguments);
    }
    reach(&f, decl);
    for (uint32_t i = 0; i < f.pending.count; i++)
        ast_visit_stmt(&(HdVisitor){search_stmt, search_expr, &f}, f.pending.items[i]->body);
}
