// The platform refuses bad handles and what it lacks, and every entry that a loader calls exists.
// RUN: %build-host && %each-device %t
// RUN: env HEDDLE_DEVICE=vulkan VK_ICD_FILENAMES=/no/such/driver not %t 2>&1 | FileCheck %s
// CHECK: cannot use HEDDLE_DEVICE=vulkan
// CHECK: clGetDeviceIDs{{.*}} is -1,
#include "Inputs/host.h"

#include <CL/cl_icd.h>

static void check_table(void)
{
    /* Only Windows has the types of Direct3D's thirteen and DirectX's three. */
    void *const *entries = *(void *const **)platform;
    int empty = 0;
    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof *entries; i++)
        empty += !entries[i];
    EQUAL(empty, 16);

    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 4, 4};
    NOT_MADE(INVALID_OPERATION, clCreateImage, context, 0, &format, &shape, NULL);
    NOT_MADE(INVALID_OPERATION, clCreateImage3D, context, 0, &format, 4, 4, 4, 0, 0, NULL);
    NOT_MADE(INVALID_OPERATION, clCreateSampler, context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    NOT_MADE(INVALID_OPERATION, clEnqueueMapImage, queue, NULL, 1, 0, NULL, NULL, NULL, NULL,
             NO_EVENTS);
    NOT_MADE(INVALID_OPERATION, clCreateProgramWithIL, context, "il", 2);
    NOT_MADE(INVALID_CONTEXT, clCreateFromGLBuffer, context, 0, 1);
    EXPECT(!clSVMAlloc(context, 0, 64, 0));
    GIVES(INVALID_OPERATION, clEnqueueSVMUnmap(queue, &format, NO_EVENTS));
}

static void check_device(void)
{
    cl_device_type type =
        strcmp(getenv("HEDDLE_DEVICE"), "cpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    EQUAL(device_count, 1);
    EQUAL(ASK(cl_device_type, clGetDeviceInfo, devices[0], CL_DEVICE_TYPE), type);
    EQUAL(ASK(cl_bool, clGetDeviceInfo, devices[0], CL_DEVICE_IMAGE_SUPPORT), CL_FALSE);
    for (cl_device_info query = CL_DEVICE_TYPE; query <= CL_DEVICE_PRINTF_BUFFER_SIZE; query++)
        OK(clGetDeviceInfo(devices[0], query, 0, NULL, &(size_t){0}));
    GIVES(INVALID_VALUE, clGetDeviceInfo(devices[0], CL_DEVICE_NAME, 2, (char[2]){0}, NULL));
    NOT_MADE(DEVICE_NOT_FOUND, clCreateContextFromType, NULL,
             type ^ (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU), NULL, NULL);
    cl_context_properties twice[] = {CL_CONTEXT_INTEROP_USER_SYNC, 1, CL_CONTEXT_INTEROP_USER_SYNC,
                                     1, 0};
    NOT_MADE(INVALID_PROPERTY, clCreateContext, twice, 1, devices, NULL, NULL);
}

static void check_handles(void)
{
    int word = 0;
    cl_mem buffer = new_buffer(4, &word);
    GIVES(INVALID_COMMAND_QUEUE, clFinish((cl_command_queue)buffer));
    GIVES(INVALID_MEM_OBJECT, clEnqueueReadBuffer(queue, (cl_mem)8, 1, 0, 4, &word, NO_EVENTS));
    GIVES(INVALID_MEM_OBJECT,
          clEnqueueReadBuffer(queue, (cl_mem)((char *)buffer + 8), 1, 0, 4, &word, NO_EVENTS));
    GIVES(INVALID_EVENT_WAIT_LIST,
          clEnqueueMarkerWithWaitList(queue, 1, (cl_event[]){(cl_event)buffer}, NULL));

    cl_context other = MAKE(clCreateContext, NULL, 1, devices, NULL, NULL);
    cl_mem foreign = MAKE(clCreateBuffer, other, 0, 4, NULL);
    GIVES(INVALID_CONTEXT, clEnqueueCopyBuffer(queue, buffer, foreign, 0, 0, 4, NO_EVENTS));
    /* A buffer keeps its context, but the program cannot release that twice. */
    OK(clReleaseContext(other));
    GIVES(INVALID_CONTEXT, clReleaseContext(other));
    EQUAL(ASK(cl_uint, clGetContextInfo, other, CL_CONTEXT_NUM_DEVICES), 1);
    OK(clReleaseMemObject(foreign));
    GIVES(INVALID_CONTEXT, clRetainContext(other));
    GIVES(INVALID_MEM_OBJECT, clReleaseMemObject(foreign));
}

int main(void)
{
    start();
    check_table();
    check_device();
    check_handles();
    cl_program program = build("kernel void k(void) {}", "");
    OK(clEnqueueTask(queue, MAKE(clCreateKernel, program, "k"), NO_EVENTS));
    OK(clReleaseProgram(program));
    OK(clFinish(queue));
}
