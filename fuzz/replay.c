/* Runs a harness on the files that are named, without libFuzzer. */
#include "harness.h"
#include "support/text.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        HdArena arena = {0};
        HdBytes input = text_read_file(&arena, argv[i]);
        if (!input.data)
            fuzz_fail("cannot read", argv[i]);
        LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.size);
        arena_free(&arena);
    }
    printf("%d inputs\n", argc - 1);
    return 0;
}
