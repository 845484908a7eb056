/* Instructions from the table of forms, and inline PTX that is passed through. */
#include "ir/forms.h"

#include "target/ptx/printer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* An access to any space names the one that it has before its type. */
static const char *opcode(HdPtxPrinter *p, const HdForm *form, HdSpace space)
{
    char *name = arena_strndup(p->arena, form->name, strcspn(form->name, "+"));
    const char *type = strrchr(name, '.');
    return PTX_FORMAT(p, "%.*s%s%s", (int)(type - name), name, ptx_space_suffix(space), type);
}

/* The IR holds 16 bits in an i32, and PTX in a register of their own. */
static const char *short_register(HdPtxPrinter *p)
{
    return PTX_FORMAT(p, "%%h%u", p->short_register_count++);
}

static const char *result_text(HdPtxPrinter *p, const HdInst *inst, uint32_t index, char letter,
                               HdText *afterwards)
{
    const HdInst *result = ir_output(inst, index);
    if (letter != 'h')
        return result ? ptx_register(p, result) : ptx_temporary(p, form_type(letter));
    const char *narrow = short_register(p);
    if (result)
        text_printf(afterwards, "    cvt.u32.u16 %s, %s;\n", ptx_register(p, result), narrow);
    return narrow;
}

static const char *register_text(HdPtxPrinter *p, const HdInst *value, char letter)
{
    const char *wide = ptx_in_register(p, value);
    if (letter != 'h')
        return wide;
    const char *narrow = short_register(p);
    ptx_emit(p, "cvt.u16.u32 %s, %s", narrow, wide);
    return narrow;
}

static const char *operand_text(HdPtxPrinter *p, const HdInst *value, char letter, HdSpace *any)
{
    if (form_type(letter) != IR_PTR)
        return letter == 'n' ? ptx_operand(p, value) : register_text(p, value, letter);
    HdSpace space = letter == 'S' ? SPACE_SHARED : SPACE_GLOBAL;
    if (letter == 'A') {
        space = gpu_space_behind(&p->spaces, value);
        space = *any = space == SPACE_SHARED || space == SPACE_GLOBAL ? space : SPACE_GENERIC;
    }
    return ptx_address_in(p, value, space);
}

static void put_element(HdText *out, HdFormGroup group, uint32_t index, const char *text)
{
    text_printf(out, "%s%s%s",
                index           ? ", "
                : group.is_list ? "{"
                                : "",
                text, group.is_list && index + 1 == group.count ? "}" : "");
}

void ptx_print_form(HdPtxPrinter *p, const HdInst *inst)
{
    HdForm form = ir_form_of(inst);
    HdText list = {.arena = p->arena}, afterwards = {.arena = p->arena};
    HdSpace any = SPACE_GENERIC;
    for (uint32_t g = 0, next = 0; g < form.results.count; g++) {
        HdFormGroup group = form.results.items[g];
        text_puts(&list, g ? "|" : " ");
        for (uint32_t i = 0; i < group.count; i++)
            put_element(&list, group, i, result_text(p, inst, next++, group.letter, &afterwards));
    }
    for (uint32_t g = 0, next = 0; g < form.operands.count; g++) {
        HdFormGroup group = form.operands.items[g];
        text_puts(&list, list.size ? ", " : " ");
        for (uint32_t i = 0; i < group.count; i++)
            put_element(&list, group, i, operand_text(p, ir_arg(inst, next++), group.letter, &any));
    }
    ptx_emit(p, "%s%s", opcode(p, &form, any), text_string(&list));
    text_puts(&p->body, text_string(&afterwards));
}

/* ---- Inline PTX ---- */

/* The registers that %0, %1 and so on stand for. */
static const char **bind_asm_operands(HdPtxPrinter *p, const HdInst *inst, const char *signature,
                                      size_t count, HdText *afterwards)
{
    const char **names = ARENA_ARRAY(p->arena, const char *, count);
    for (uint32_t i = 0, next = 1; i < count; i++, signature += 2) {
        char mode = signature[0], letter = signature[1];
        if (mode == '<' || mode == '+')
            names[i] = register_text(p, ir_arg(inst, next++), letter);
        const char *first_value = names[i];
        if (mode == '=' || mode == '+')
            names[i] = result_text(p, inst, i, letter, afterwards);
        if (mode == '+')
            ptx_emit(p, "mov.%s %s, %s",
                     letter == 'h' ? "b16" : ptx_type(p, form_type(letter), 'b'), names[i],
                     first_value);
    }
    return names;
}

void ptx_print_asm(HdPtxPrinter *p, const HdInst *inst)
{
    const char *signature = ir_arg(inst, 0)->symbol->global->data;
    size_t count = strcspn(signature, "\n") / 2;
    HdText afterwards = {.arena = p->arena};
    const char **names = bind_asm_operands(p, inst, signature, count, &afterwards);
    text_puts(&p->body, "    ");
    for (const char *c = signature + 2 * count + 1; *c;) {
        char *end = NULL;
        size_t index = *c == '%' && isdigit((unsigned char)c[1]) ? strtoul(c + 1, &end, 10) : count;
        if (index < count && names[index]) {
            text_puts(&p->body, names[index]);
            c = end;
        } else {
            text_putc(&p->body, *c++);
        }
    }
    text_printf(&p->body, "\n%s", text_string(&afterwards));
}

void ptx_print_shared_address(HdPtxPrinter *p, const HdInst *inst)
{
    const HdInst *source = ir_arg(inst, 0);
    const char *address = ptx_operand_in(p, source, SPACE_SHARED);
    ptx_emit(p, "mov.u32 %s, %s", ptx_register(p, inst), address);
}
