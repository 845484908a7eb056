/* What the files of heddle's own C API share. */
#pragma once

#include "compile/cuda_source.h"
#include "runtime/channel.h"

#include <heddle/heddle.h>

/* Each returns from the calling function, unless all is well. */
#define NEED(condition, status, ...) \
    do { \
        if (!(condition)) \
            return capi_fail(HD_ERROR_##status, __VA_ARGS__); \
    } while (0)
#define NEED_POINTER(name) NEED(name, INVALID_CALL, "%s: '" #name "' is null", __func__)
#define STEP(call) \
    do { \
        hd_status stepped_ = (call); \
        if (stepped_ != HD_OK) \
            return stepped_; \
    } while (0)

/* ---- errors.c ---- */

/* Sets the thread's last error, and returns the status. */
hd_status capi_fail(hd_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
hd_status capi_out_of_memory(void);
/* For a channel's result. The action is such as "copy". */
hd_status capi_status_of(cudaError_t error, const char *action);

/* ---- devices.c ---- */

struct hd_device {
    atomic_size_t holds; /* the caller's, and one for each program and buffer */
    HdChannel channel;
    HdDeviceProfile profile;
    hd_device_info info;
    char arch[16];
};

hd_device *capi_hold_device(hd_device *device);

struct hd_buffer {
    hd_device *device;
    uint64_t address;
    size_t size;
};

/* ---- Programs ---- */

struct hd_kernel {
    hd_device *device; /* NULL if it cannot be launched */
    hd_kernel_info info;
    hd_parameter *parameters;
    const HdSymbol *symbol;
    HdDeviceKernel loaded;
};

struct hd_program {
    HdArena arena; /* of all that follows */
    hd_device *device;
    HdImage *image;
    HdBytes code;
    const char *log;
    VEC(hd_diagnostic) diagnostics;
    VEC(hd_kernel) kernels;
};

/* ---- options.c ---- */

/* One call of hd_compile. */
typedef struct {
    hd_program *program;
    hd_options given;
    HdDiags diags;
    HdCompiler compiler;
    HdCudaText text; /* OpenCL C uses its source too */
    HdOpenclOptions opencl;
    const HdPtxTarget *ptx_target; /* NULL unless that is the `arch` */
    hd_status option_status;
} HdCompileJob;

/* Copies them, whichever version of the header the caller has, and checks what needs no memory. */
hd_status capi_take_options(const hd_options *from, hd_options *to);
/* Sets up the compiler and the dialect's options from `given`. */
hd_status capi_apply_options(HdCompileJob *job);

/* ---- kernels.c ---- */

/* Lists the kernels of an encoded module in the program, and loads them if it has a device. */
HdCompileStatus capi_add_kernels(HdCompileJob *job, HdBytes module);
