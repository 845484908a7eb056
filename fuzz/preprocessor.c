/* The preprocessor. An input's first byte chooses the options, and a form feed followed by a second
 * one ends the source: the rest is the header that every #include finds. */
#include "front/preprocess/preprocess.h"
#include "harness.h"

#include <string.h>

static HdBytes any_header(const void *context, const char *path)
{
    (void)path;
    return *(const HdBytes *)context;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    HdArena arena = {0};
    HdBytes source = {(const char *)data + 1, size - 1}, header = {"", 0};
    const char *end = memmem(source.data, source.size, "\f\f", 2);
    if (end) {
        header = (HdBytes){end, (size_t)(source.data + source.size - end)};
        source.size -= header.size;
    }
    HdPreprocessOptions options = {.system_header = any_header,
                                   .context = &header,
                                   .skips_source_folder = true,
                                   .has_trigraphs = data[0] & 1,
                                   .is_cxx = data[0] & 2};
    VEC_PUSH(&arena, &options.include_folders, "<fuzz>");
    HdDiags diags = {.log = {.arena = &arena}};
    preprocess(&arena, &diags, &options, (HdNamedText){"input.c", source});
    arena_free(&arena);
    return 0;
}
