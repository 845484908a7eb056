// Deep source compiles, and deeper source is refused, from a thread with a small stack.
// RUN: %heddle -Wall -Werror %s -o %t -pthread && %t
#include "../api/Inputs/check.h"

#include "Inputs/deep.h"

static void *compile_deep_sources(void *unused)
{
    hd_device *device;
    hd_program *program;
    OK(hd_device_open(0, &device));
    hd_program_free(
        compile(deep_kernel("__global__ void k(int *p)", 1000), HD_OPTIONS(.device = device)));
    FAILS(COMPILATION, "limit of 1024",
          hd_compile(deep_kernel("kernel void k(global int *p)", 1030),
                     HD_OPTIONS(OPENCL, .device = device), &program));
    hd_program_free(program);
    hd_device_close(device);
    return unused;
}

int main(void)
{
    return run_on_small_stack(compile_deep_sources);
}
