// Deep source is built and run, and deeper source is refused, from a thread with a small stack.
// RUN: %build-host && %t
#include "../bad_input/Inputs/deep.h"
#include "Inputs/host.h"

static void *build_deep_sources(void *unused)
{
    static const char head[] = "kernel void k(global int *p)";
    int result = 0;
    cl_program program = build(deep_kernel(head, 1000), "");
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    cl_mem buffer = new_buffer(sizeof result, &result);
    SET(kernel, 0, cl_mem, buffer);
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    OK(clEnqueueReadBuffer(queue, buffer, true, 0, sizeof result, &result, NO_EVENTS));
    EQUAL(result, 1);

    program = from_source(deep_kernel(head, 1030));
    GIVES(BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    EXPECT(strstr(log_of(program), "limit of 1024"));
    return unused;
}

int main(void)
{
    start();
    return run_on_small_stack(build_deep_sources);
}
