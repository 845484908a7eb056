/* A kernel for each target region, with a parameter for each variable that it captures. */
#include "lower/openmp/internal.h"

static bool is_by_value(const HdOmpCapture *capture)
{
    return capture->passing == PASS_VALUE || capture->passing == PASS_POINTER;
}

static uint32_t describe_qualifiers(const HdType *type)
{
    uint32_t qualifiers = type->qualifiers & QUAL_RESTRICT ? KERNEL_ARG_RESTRICT : 0;
    if (type->kind == TYPE_POINTER)
        type = type->base;
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    return qualifiers | (type->qualifiers & QUAL_CONST ? KERNEL_ARG_CONST : 0) |
           (type->qualifiers & QUAL_VOLATILE ? KERNEL_ARG_VOLATILE : 0);
}

static HdKernelArg describe(HdLowering *l, const HdOmpCapture *capture, const HdType *type)
{
    return (HdKernelArg){
        .name = capture->witness ? arena_printf(l->arena, "%s.length", capture->witness)
                                 : capture->variable->name,
        .type_name = type_spelling(l->arena, type),
        .qualifiers = describe_qualifiers(type),
        .size = type_size(type),
        .align = (uint32_t)type_align(type),
    };
}

/* The host's variable may have an allocator that means nothing here. */
static HdValue declare_copy(HdLowering *l, HdDecl *variable)
{
    return lower_declare_as(l, variable, &(HdDecl){.type = variable->type});
}

static void receive(HdLowering *l, const HdOmpCapture *capture)
{
    HdFunc *fn = l->b.fn;
    HdDecl *variable = capture->variable;
    const HdType *type =
        is_by_value(capture) ? variable->type : type_pointer_to(l->arena, variable->type);
    HdValue param = ir_add_func_param(fn, lower_type(l, type));
    VEC_PUSH(l->arena, &fn->kernel->args, describe(l, capture, type));

    /* A narrow store drops the arbitrary bytes of the argument's slot. */
    if (is_by_value(capture))
        ir_store(&l->b, lower_memory(l, type), declare_copy(l, variable), param);
    else
        lower_bind(l, variable, param);
}

static void define_constant(HdLowering *l, HdDecl *variable)
{
    HdValue value = lower_value(l, variable->init->items.items[0].value);
    lower_store(l, lower_object_at(declare_copy(l, variable), variable->type), value);
}

static void lower_kernel(HdLowering *l, const HdOmpDirective *directive)
{
    const HdOmpOffload *offload = &directive->offload;
    HdFunc *fn = ir_add_func(l->module, offload->kernel_name, IR_VOID);
    fn->symbol->linkage = SYMBOL_EXPORTED;
    fn->symbol->source_name = directive->function->name;
    fn->symbol->loc = directive->loc;
    fn->kernel = ARENA_NEW(l->arena, HdKernelInfo);
    lower_limit_registers(l, fn->kernel, l->options->max_registers);

    lower_begin_kernel(l, fn, directive->loc);
    VEC_FOR_EACH(capture, &offload->captures)
        receive(l, capture);
    VEC_FOR_EACH(constant, &offload->constants)
        define_constant(l, *constant);
    lower_omp_make_allocators(l, directive);
    lower_omp_directive(l, directive);
    lower_finish_function(l);
}

void lower_omp_kernels(HdLowering *l)
{
    VEC_FOR_EACH(it, &l->unit->directives) {
        if ((*it)->leaves & OMP_TARGET)
            lower_kernel(l, *it);
    }
}

HdValue lower_omp_link_address(HdLowering *l, HdDecl *variable)
{
    return ir_load(&l->b, MEM_PTR, ir_address_of(l->b.fn, lower_symbol(l, variable)));
}
