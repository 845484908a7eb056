/* What the tests of the C API share. */
#pragma once

#include <heddle/heddle.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void expect_at(const char *file, int line, bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: not so: %s\nThe last error: %s\n", file, line, what, hd_last_error());
    exit(1);
}

#define EXPECT(...) expect_at(__FILE__, __LINE__, (__VA_ARGS__), #__VA_ARGS__)
#define SAME(a, b) EXPECT(strcmp(a, b) == 0)
#define OK(...) EXPECT((__VA_ARGS__) == HD_OK)
/* The last error must have that text in it. */
#define FAILS(error, text, ...) \
    EXPECT((__VA_ARGS__) == HD_ERROR_##error && strstr(hd_last_error(), text))

#define COUNTED(Type, ...) (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}) / sizeof(Type)
#define ARGS(...) COUNTED(hd_arg, __VA_ARGS__)
/* For HD_OPTIONS, where the count follows each list. */
#define FLAGS(...) .flags = COUNTED(const char *, __VA_ARGS__)
#define INSTANCES(...) .instances = COUNTED(const char *, __VA_ARGS__)
#define HEADERS(...) .headers = COUNTED(hd_header, __VA_ARGS__)
#define OPENCL .language = HD_LANGUAGE_OPENCL
#define X(count) ((hd_dim){count, 1, 1})
#define SOURCE(...) #__VA_ARGS__

static inline hd_program *compile(const char *source, const hd_options *options)
{
    hd_program *program;
    OK(hd_compile(source, options, &program));
    return program;
}

static inline const hd_kernel *find(const hd_program *program, const char *name)
{
    const hd_kernel *kernel;
    OK(hd_program_find_kernel(program, name, &kernel));
    return kernel;
}
