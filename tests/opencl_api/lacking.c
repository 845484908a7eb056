// A Vulkan device reports only what it has, and a kernel that needs more fails its build.
// REQUIRES: vulkan
// RUN: %build-host
// RUN: env HEDDLE_DEVICE=vulkan %t | FileCheck %s --check-prefix=WITH
// RUN: env HEDDLE_DEVICE=vulkan HEDDLE_VULKAN_WITHOUT=float64,int64-atomics,float-controls %t > %t.out
// RUN: FileCheck %s --check-prefix=WITHOUT < %t.out
// WITH: fp64 1, width 1, flags 1, int64 atomics 1, NaNs 1, macros 3
// WITH-NEXT: built
// WITHOUT: fp64 0, width 0, flags 0, int64 atomics 0, NaNs 0, macros 0
// WITHOUT-NEXT: <source>:3:{{.*}}kernel 'wide' cannot run on vulkan: {{.*}}shaderFloat64
#include "Inputs/host.h"

#define DEVICE(Type, query) ASK(Type, clGetDeviceInfo, devices[0], CL_DEVICE_##query)

static int find_macros(void)
{
    const char *source = "kernel void k(global int *p) {\n"
                         "    *p = *p * 0.5;\n"
                         "#ifdef cl_khr_fp64\n"
                         "    *p += 1;\n"
                         "#endif\n"
                         "#ifdef cl_khr_int64_base_atomics\n"
                         "    *p += 2;\n"
                         "#endif\n"
                         "}";
    cl_kernel kernel = MAKE(clCreateKernel, build(source, ""), "k");
    cl_mem buffer = new_buffer(sizeof(int), &(int){0});
    SET(kernel, 0, cl_mem, buffer);
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    return read_int(queue, buffer, 0);
}

/* The gap between two local arguments counts, since there is no room beyond the limit. */
static void check_local_memory(void)
{
    const char *source = "kernel void k(local int *a, local int *b, global int *p) {\n"
                         "    *a = *p; *b = 2; barrier(CLK_LOCAL_MEM_FENCE); *p = *a + *b; }";
    cl_kernel kernel = MAKE(clCreateKernel, build(source, ""), "k");
    cl_mem buffer = new_buffer(sizeof(int), &(int){5});
    size_t size = DEVICE(cl_ulong, LOCAL_MEM_SIZE);
    SET(kernel, 2, cl_mem, buffer);
    OK(clSetKernelArg(kernel, 0, 4, NULL));
    OK(clSetKernelArg(kernel, 1, size - 4, NULL));
    GIVES(OUT_OF_RESOURCES, clEnqueueTask(queue, kernel, NO_EVENTS));
    OK(clSetKernelArg(kernel, 1, size - 128, NULL));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    EQUAL(read_int(queue, buffer, 0), 7);
}

int main(void)
{
    start();
    check_local_memory();
    char extensions[1024];
    OK(clGetDeviceInfo(devices[0], CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    printf("fp64 %d, width %u, flags %d, int64 atomics %d, NaNs %d, macros %d\n",
           !!strstr(extensions, "cl_khr_fp64"), DEVICE(cl_uint, NATIVE_VECTOR_WIDTH_DOUBLE),
           !!DEVICE(cl_device_fp_config, DOUBLE_FP_CONFIG), !!strstr(extensions, "cl_khr_int64"),
           !!(DEVICE(cl_device_fp_config, SINGLE_FP_CONFIG) & CL_FP_INF_NAN), find_macros());

    cl_program program = from_source("kernel void wide(global double *p)\n{\n    *p *= p[1];\n}");
    cl_int status = clBuildProgram(program, 0, NULL, "", NULL, NULL);
    EXPECT(status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE);
    puts(status ? log_of(program) : "built");
}
