/* The simulator's reader of PTX. */
#include "harness.h"
#include "ptx/module.h"

#include <string.h>

static void free_lists(Memory *memory)
{
    for (size_t i = 0; i < memory->windows.count; i++)
        free(memory->windows.items[i]);
    free(memory->windows.items);
    free(memory->host.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Model model = {architecture_find(90), .device_count = 1, .driver_version = 13000};
    Memory memory = {.capacity = 1 << 20};
    char *text = strndup((const char *)data, size), error[MODULE_ERROR_SIZE];
    Module *module;
    CUresult status = module_load(text, &model, &memory, 0, &module, error);
    if (status == CUDA_SUCCESS)
        module_free(module, &memory);
    else if (status != CUDA_ERROR_OUT_OF_MEMORY && !*error)
        fuzz_fail("a refusal has no message", "");
    free_lists(&memory);
    free(text);
    return 0;
}
