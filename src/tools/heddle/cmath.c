#include "tools/heddle/cmath.h"

bool cmath_names_std(HdBytes source)
{
    return strstr(source.data, "std::") || strstr(source.data, "namespace std");
}

/* These include what they need. */
static bool marks_library_header(HdBytes marker)
{
    static const char *const paths[] = {"/c++/", "/heddle/cuda/std/", "/heddle/cuda/device_std.h"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        if (memmem(marker.data, marker.size, paths[i], strlen(paths[i])))
            return true;
    return false;
}

bool cmath_lean_will_do(HdBytes preprocessed)
{
    bool is_library = false;
    for (const char *at = preprocessed.data, *end = at + preprocessed.size; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        HdBytes line = {at, (size_t)((newline ? newline : end) - at)};
        if (text_starts_with(at, "# "))
            is_library = marks_library_header(line);
        else if (!is_library &&
                 (text_find_word(line, at, "std") || text_find_word(line, at, "__gnu_cxx")))
            return false;
        at += line.size + 1;
    }
    return true;
}
