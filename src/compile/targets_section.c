#include "compile/targets_section.h"

#include <stdlib.h>
#include <string.h>

void compile_put_target(HdText *section, const char *name, const char *code)
{
    text_append(section, name, strlen(name) + 1);
    text_append(section, code, strlen(code) + 1);
}

void compile_put_binary_target(HdText *section, const char *name, HdBytes code)
{
    compile_put_target(section, name, arena_printf(section->arena, "#%zu", code.size));
    text_append(section, code.data, code.size);
}

static HdBytes take_bytes(HdBytes *section, size_t size)
{
    HdBytes taken = {section->data, size};
    *section = (HdBytes){section->data + size, section->size - size};
    return taken;
}

static const char *take_string(HdBytes *section)
{
    const char *end = section->size ? memchr(section->data, '\0', section->size) : NULL;
    return end ? take_bytes(section, (size_t)(end + 1 - section->data)).data : NULL;
}

bool compile_take_target(HdBytes *section, HdTargetCode *target)
{
    target->name = take_string(section);
    const char *text = take_string(section);
    if (!text)
        return false;
    if (*text != '#') {
        target->code = (HdBytes){text, strlen(text)};
        return true;
    }
    size_t size = strtoul(text + 1, NULL, 10);
    if (size > section->size)
        return false;
    target->code = take_bytes(section, size);
    return true;
}
