// A range of any shape reaches each work-item once, with arguments that the metadata has checked.
// RUN: %build-host && %each-device %t
#include "Inputs/host.h"

#include <fenv.h>

static const char source[] =
    "kernel void visit(global int *seen) {\n"
    "    size_t at = 0;\n"
    "    int is_right = 1;\n"
    "    for (int d = 2; d >= 0; d--) {\n"
    "        size_t id = get_global_id(d) - get_global_offset(d);\n"
    "        at = at * get_global_size(d) + id;\n"
    "        is_right &= id == get_group_id(d) * get_local_size(d) + get_local_id(d);\n"
    "    }\n"
    "    seen[at] += is_right * (get_work_dim() + 10 * get_global_offset(0));\n"
    "}\n"
    "kernel void shape(global int *out) {\n"
    "    if (!get_global_id(0) && !get_global_id(1)) *out = get_local_size(0);\n"
    "}\n"
    "typedef struct { char tag; float4 scale; } settings;\n"
    "kernel __attribute__((reqd_work_group_size(4, 1, 1), vec_type_hint(int2)))\n"
    "void mixed(char small, local char *a, settings s, local int4 *b, long wide,\n"
    "           global int *restrict out, constant int *absent) {\n"
    "    local int own[4];\n"
    "    int i = get_local_id(0);\n"
    "    a[i] = small, b[i] = (int4)(s.tag), own[i] = s.scale.w;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[i] = a[3 - i] + b[3 - i].z + own[3 - i] + (wide >> 32) + (absent ? 1 : 0);\n"
    "}\n"
    "kernel void divide(global int *p) {\n"
    "    int i = get_global_id(0), a = p[2 * i], b = p[2 * i + 1];\n"
    "    p[2 * i] = a / b, p[2 * i + 1] = a % b + (uint)a / (uint)b;\n"
    "}\n"
    "kernel void add(global float *p) { p[0] += p[1]; }\n";

static cl_program program;

static void check_range(cl_uint dimensions, const size_t global[3], const size_t *local)
{
    size_t count = global[0] * global[1] * global[2];
    int *seen = calloc(count, sizeof *seen);
    cl_mem buffer = new_buffer(count * sizeof *seen, seen);
    cl_kernel visit = MAKE(clCreateKernel, program, "visit");
    SET(visit, 0, cl_mem, buffer);
    OK(clEnqueueNDRangeKernel(queue, visit, dimensions, SIZES(5, 1UL << 40, 7), global, local,
                              NO_EVENTS));
    OK(clReleaseKernel(visit));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof *seen, seen, NO_EVENTS));
    for (size_t i = 0; i < count; i++)
        EQUAL(seen[i], dimensions + 50);
    OK(clReleaseMemObject(buffer));
    free(seen);
}

static void check_chosen_rows(void)
{
    cl_mem out = new_buffer(sizeof(int), NULL);
    cl_kernel shape = MAKE(clCreateKernel, program, "shape");
    SET(shape, 0, cl_mem, out);
    OK(clEnqueueNDRangeKernel(queue, shape, 2, NULL, SIZES(96, 50), NULL, NO_EVENTS));
    int width = read_int(queue, out, 0);
    EXPECT(width == 32 || width == 96);
    GIVES(INVALID_WORK_DIMENSION,
          clEnqueueNDRangeKernel(queue, shape, 4, NULL, SIZES(1, 1, 1, 1), NULL, NO_EVENTS));
    GIVES(INVALID_GLOBAL_WORK_SIZE,
          clEnqueueNDRangeKernel(queue, shape, 1, NULL, SIZES(0), NULL, NO_EVENTS));
    GIVES(INVALID_GLOBAL_OFFSET,
          clEnqueueNDRangeKernel(queue, shape, 1, SIZES(-2), SIZES(4), NULL, NO_EVENTS));
    GIVES(INVALID_WORK_GROUP_SIZE,
          clEnqueueNDRangeKernel(queue, shape, 1, NULL, SIZES(8), SIZES(3), NO_EVENTS));
    GIVES(INVALID_WORK_GROUP_SIZE,
          clEnqueueNDRangeKernel(queue, shape, 2, NULL, SIZES(64, 64), SIZES(64, 64), NO_EVENTS));
    GIVES(INVALID_WORK_ITEM_SIZE,
          clEnqueueNDRangeKernel(queue, shape, 1, NULL, SIZES(2048), SIZES(2048), NO_EVENTS));
}

static cl_int launch_four(cl_kernel kernel)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(4), SIZES(4), NO_EVENTS);
}

static void check_arguments(void)
{
    typedef struct {
        cl_char tag;
        cl_float4 scale;
    } Settings;
    cl_kernel mixed = MAKE(clCreateKernel, program, "mixed");
    cl_mem out = new_buffer(sizeof(int[4]), NULL);
    GIVES(INVALID_ARG_INDEX, clSetKernelArg(mixed, 7, 4, "abc"));
    GIVES(INVALID_ARG_SIZE, clSetKernelArg(mixed, 0, 4, "abc"));
    GIVES(INVALID_ARG_VALUE, clSetKernelArg(mixed, 1, sizeof out, &out));
    GIVES(INVALID_ARG_VALUE, clSetKernelArg(mixed, 4, sizeof out, &out));
    GIVES(INVALID_MEM_OBJECT, clSetKernelArg(mixed, 5, sizeof out, &(cl_long){42}));
    SET(mixed, 0, cl_char, -2);
    OK(clSetKernelArg(mixed, 1, 5, NULL));
    SET(mixed, 2, Settings, 30, {{0, 0, 0, 400}});
    SET(mixed, 4, cl_long, 5000L << 32);
    SET(mixed, 5, cl_mem, out);
    SET(mixed, 6, cl_mem, NULL);
    GIVES(INVALID_KERNEL_ARGS, launch_four(mixed));

    /* All of the local memory can be used, though its parts need padding. Vulkan has no room
     * beyond its limit for that. */
    cl_ulong all = ASK(cl_ulong, clGetDeviceInfo, devices[0], CL_DEVICE_LOCAL_MEM_SIZE);
    OK(clSetKernelArg(mixed, 3, all - 20, NULL));
    GIVES(OUT_OF_RESOURCES, launch_four(mixed));
    OK(clSetKernelArg(mixed, 3, all - 21, NULL));
    EQUAL(ASK(cl_ulong, clGetKernelWorkGroupInfo, mixed, NULL, CL_KERNEL_LOCAL_MEM_SIZE), all);
    if (!strcmp(getenv("HEDDLE_DEVICE"), "vulkan"))
        OK(clSetKernelArg(mixed, 3, all - 256, NULL));
    OK(launch_four(mixed));
    SET(mixed, 0, cl_char, 0); /* too late for that launch */
    EQUAL(read_int(queue, out, 3), 5428);
    GIVES(INVALID_WORK_GROUP_SIZE, clEnqueueTask(queue, mixed, NO_EVENTS));

    char text[128];
    OK(clGetKernelInfo(mixed, CL_KERNEL_ATTRIBUTES, sizeof text, text, NULL));
    EXPECT(strstr(text, "reqd_work_group_size(4,1,1)") && strstr(text, "vec_type_hint(int2)"));
    OK(clGetKernelArgInfo(mixed, 2, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    EXPECT(!strcmp(text, "settings"));
    EQUAL(ASK(cl_ulong, clGetKernelArgInfo, mixed, 5, CL_KERNEL_ARG_TYPE_QUALIFIER),
          CL_KERNEL_ARG_TYPE_RESTRICT);
    EQUAL(ASK(cl_uint, clGetKernelArgInfo, mixed, 6, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
          CL_KERNEL_ARG_ADDRESS_CONSTANT);
}

static void check_rounding(void)
{
    cl_kernel add = MAKE(clCreateKernel, program, "add");
    cl_mem terms = new_buffer(sizeof(float[2]), (float[]){1, 1e-10f});
    SET(add, 0, cl_mem, terms);
    fesetround(FE_UPWARD);
    OK(clEnqueueTask(queue, add, NO_EVENTS));
    EQUAL(read_int(queue, terms, 0), 0x3F800000);
    EQUAL(fegetround(), FE_UPWARD);
}

/* The first two have no defined result, but must not stop the others. */
static void check_division(void)
{
    cl_kernel divide = MAKE(clCreateKernel, program, "divide");
    cl_mem pairs = new_buffer(sizeof(int[8]), (int[]){5, 0, CL_INT_MIN, -1, 7, -1, 23, 5});
    SET(divide, 0, cl_mem, pairs);
    OK(launch_four(divide));
    for (int i = 0; i < 4; i++)
        EQUAL(read_int(queue, pairs, 4 + i), ((int[]){-7, 0, 4, 7})[i]);
}

int main(void)
{
    start();
    program = build(source, "");
    check_range(1, SIZES(1031, 1, 1), NULL);
    check_range(3, SIZES(12, 10, 7), NULL);
    check_range(3, SIZES(12, 10, 6), SIZES(3, 5, 2));
    check_range(2, SIZES(1, 65540, 1), SIZES(1, 1)); /* more groups than a grid has */
    check_chosen_rows();
    check_arguments();
    check_rounding();
    check_division();
}
