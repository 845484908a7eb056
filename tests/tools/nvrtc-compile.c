/* A client of NVRTC: nvrtc-compile FILE [WORD...]
 *
 *   header=NAME=TEXT   a header in memory
 *   name=EXPRESSION    a name expression, whose lowered name is printed as a comment
 *   cubin=PATH         where to write the cubin
 *   any other word     an option
 *
 * The PTX goes to standard output, and the log and any error code to standard error. */
#include "api/nvrtc/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 64, LARGEST_TEXT = 1 << 22 };

typedef struct {
    const char *items[MOST_WORDS];
    int count;
} Words;

static char text[LARGEST_TEXT];

static nvrtcResult write_cubin(nvrtcProgram program, const char *path)
{
    size_t size;
    nvrtcResult result = nvrtcGetCUBINSize(program, &size);
    if (result || size > sizeof text || (result = nvrtcGetCUBIN(program, text)))
        return result;
    FILE *file = fopen(path, "we");
    if (!file || fwrite(text, 1, size, file) != size || fclose(file) != 0)
        abort();
    return NVRTC_SUCCESS;
}

static nvrtcResult print_ptx(nvrtcProgram program)
{
    size_t size;
    nvrtcResult result = nvrtcGetPTXSize(program, &size);
    char *ptx = result ? NULL : malloc(size);
    if (ptx && !(result = nvrtcGetPTX(program, ptx)))
        fputs(ptx, stdout);
    free(ptx);
    return result;
}

int main(int argc, char **argv)
{
    FILE *file = argc > 1 && argc < MOST_WORDS ? fopen(argv[1], "re") : NULL;
    if (!file)
        return 2;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);

    Words options = {0}, names = {0}, headers = {0}, header_names = {0};
    const char *cubin = NULL;
    for (int i = 2; i < argc; i++) {
        char *word = argv[i], *rest = word + strcspn(word, "=") + 1;
        if (strstr(word, "header=") == word) {
            header_names.items[header_names.count++] = strsep(&rest, "=");
            headers.items[headers.count++] = rest;
        } else if (strstr(word, "name=") == word) {
            names.items[names.count++] = rest;
        } else if (strstr(word, "cubin=") == word) {
            cubin = rest;
        } else {
            options.items[options.count++] = word;
        }
    }

    nvrtcProgram program;
    if (nvrtcCreateProgram(&program, text, argv[1], headers.count, headers.items,
                           header_names.items))
        return 2;
    for (int i = 0; i < names.count; i++)
        nvrtcAddNameExpression(program, names.items[i]);
    nvrtcResult result = nvrtcCompileProgram(program, options.count, options.items);
    for (int i = 0; i < names.count && !result; i++) {
        const char *name;
        if (!(result = nvrtcGetLoweredName(program, names.items[i], &name)))
            printf("// %s is %s\n", names.items[i], name);
    }
    if (!result)
        result = print_ptx(program);
    if (!result && cubin)
        result = write_cubin(program, cubin);
    nvrtcGetProgramLog(program, text);
    fputs(text, stderr);
    if (result)
        fprintf(stderr, "%s\n", nvrtcGetErrorString(result));
    nvrtcDestroyProgram(&program);
    return result != NVRTC_SUCCESS;
}
