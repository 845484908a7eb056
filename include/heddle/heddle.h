/* heddle's C API: compile CUDA or OpenCL C while the program runs, then take the code or launch it.
 * Link with -lheddle. docs/api.md has the details and an example.
 *
 * Any thread may make any call, on any handle, but nothing may be using a handle while it is freed.
 * Strings and records that a handle gives out last as long as the handle. Nothing that a call is
 * given is used after it returns.
 *
 * Later versions may add functions, enumerators, and members at the end of hd_options and of the
 * records that the library gives out by pointer. Nothing else will change. */
#ifndef HEDDLE_H
#define HEDDLE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hd_device hd_device;
typedef struct hd_buffer hd_buffer;
typedef struct hd_program hd_program;
typedef struct hd_kernel hd_kernel;

/* ---- Results ---- */

typedef enum {
    HD_OK = 0,
    HD_ERROR_INVALID_CALL = 1,     /* a null pointer, a range outside a buffer, and the like */
    HD_ERROR_OUT_OF_MEMORY = 2,    /* the host's or the device's; the call may be tried again */
    HD_ERROR_NO_DEVICE = 3,        /* none has that index, or HEDDLE_DEVICE cannot be had */
    HD_ERROR_INVALID_OPTION = 4,   /* an unknown flag, architecture or language */
    HD_ERROR_COMPILATION = 5,      /* the program's diagnostics say why */
    HD_ERROR_NOT_FOUND = 6,        /* the program has no such kernel or code */
    HD_ERROR_KERNEL_ARGUMENTS = 7, /* they do not match the kernel's parameters */
    HD_ERROR_LAUNCH_SIZE = 8,      /* the kernel or the device does not allow it */
    HD_ERROR_DEVICE = 9            /* a kernel has gone wrong, or the driver has failed */
} hd_status;

/* Of the library, such as "0.1.0". */
const char *hd_version(void);
/* Such as "HD_ERROR_NOT_FOUND". */
const char *hd_status_name(hd_status status);
/* Why this thread's latest failed call failed, or "". It lasts until another one fails. */
const char *hd_last_error(void);

/* ---- Devices ---- */

typedef struct {
    const char *kind; /* "cpu", "cuda", "vulkan" or "sim" */
    const char *name;
    const char *arch; /* "cpu", "vulkan", or one like "sm_90" */
    uint64_t memory_size;
    uint64_t max_shared_size; /* for one block, static and dynamic together */
    uint32_t processors;
    uint32_t max_threads; /* in a block */
} hd_device_info;

/* Device 0 is the default. With HEDDLE_DEVICE set, all are of that kind. */
hd_status hd_device_count(size_t *count);
/* Each handle has its own programs and buffers, and does its work in order. */
hd_status hd_device_open(size_t index, hd_device **device);
const hd_device_info *hd_device_describe(const hd_device *device);
/* Returns when its launches have finished, and what they printed is on standard output. */
hd_status hd_device_wait(hd_device *device);
/* Its programs and buffers stay usable until they are freed. Like those calls, it accepts NULL. */
void hd_device_close(hd_device *device);

/* ---- Memory. Copies follow earlier launches, and are complete when they return. ---- */

/* The size is not 0, and the contents are undefined. */
hd_status hd_buffer_allocate(hd_device *device, size_t size, hd_buffer **buffer);
hd_status hd_buffer_write(hd_buffer *to, size_t offset, const void *from, size_t size);
hd_status hd_buffer_read(const hd_buffer *from, size_t offset, void *to, size_t size);
/* The two ranges are on one device, and do not overlap. */
hd_status hd_buffer_copy(hd_buffer *to, size_t to_offset, const hd_buffer *from, size_t from_offset,
                         size_t size);
/* As kernels see it, for pointers inside structs and buffers. It is a multiple of 128. */
uint64_t hd_buffer_address(const hd_buffer *buffer);
/* Waits for launches that may use it. */
void hd_buffer_free(hd_buffer *buffer);

/* ---- Compiling ---- */

typedef enum { HD_LANGUAGE_CUDA = 0, HD_LANGUAGE_OPENCL = 1 } hd_language;

/* What `#include` finds under that name, before any file. */
typedef struct {
    const char *name, *text;
} hd_header;

/* Zero it, and set `struct_size` and one of `device` and `arch`. In C, HD_OPTIONS does the first
 * two. */
typedef struct {
    size_t struct_size; /* sizeof(hd_options) */
    hd_language language;
    hd_device *device;        /* to launch its kernels there */
    const char *arch;         /* to take its code: PTX for one like "sm_80", SPIR-V for "vulkan" */
    const char *name;         /* of the source, for diagnostics */
    const char *const *flags; /* such as "-DN=4" and "-O1" */
    size_t flag_count;
    const hd_header *headers;
    size_t header_count;
    const char *const *instances; /* CUDA's kernel templates to make, such as "scale<float>" */
    size_t instance_count;
} hd_options;

#ifndef __cplusplus
#define HD_OPTIONS(...) (&(const hd_options){.struct_size = sizeof(hd_options), __VA_ARGS__})
#endif

/* After HD_ERROR_COMPILATION there is a program too, with diagnostics and nothing else. After any
 * other error it is NULL. */
hd_status hd_compile(const char *source, const hd_options *options, hd_program **program);
/* Waits for its launches. Its kernels go with it. */
void hd_program_free(hd_program *program);

/* Of a program that was compiled for an `arch`. PTX is followed by a NUL that the size does not
 * count. SPIR-V is aligned to 4 bytes. */
hd_status hd_program_code(const hd_program *program, const void **code, size_t *size);

/* ---- Diagnostics ---- */

typedef enum {
    HD_SEVERITY_ERROR = 0,
    HD_SEVERITY_WARNING = 1,
    HD_SEVERITY_NOTE = 2, /* says more about the one before */
    HD_SEVERITY_REMARK = 3
} hd_severity;

typedef struct {
    hd_severity severity;
    const char *message;
    const char *file;      /* NULL if it is about no place */
    uint32_t line, column; /* from 1, in bytes; 0 if not known */
} hd_diagnostic;

/* All of them as a compiler prints them, with the source's lines. Never NULL. */
const char *hd_program_log(const hd_program *program);
/* NULL after the last. */
const hd_diagnostic *hd_program_diagnostic(const hd_program *program, size_t index);

/* ---- Kernels ---- */

typedef enum {
    HD_ARG_VALUE = 0,  /* a scalar, a vector or a struct */
    HD_ARG_BUFFER = 1, /* a pointer to the device's memory */
    HD_ARG_LOCAL = 2   /* OpenCL's pointer to local memory */
} hd_arg_kind;

typedef struct {
    const char *name; /* "" if it has none */
    const char *type;
    hd_arg_kind kind;
    size_t size, alignment; /* as the code takes it */
} hd_parameter;

typedef struct {
    const char *name;   /* in the source, or in hd_options.instances */
    const char *symbol; /* mangled; its entry point in PTX and SPIR-V */
    size_t parameter_count;
    uint32_t max_threads, min_blocks; /* from __launch_bounds__, or 0 */
    uint32_t required_threads[3];     /* from reqd_work_group_size, or 0 */
    uint64_t shared_size;             /* of the shared or local variables that it uses */
    uint32_t device_max_threads;      /* in a block on its device; 0 without one */
} hd_kernel_info;

/* NULL after the last. */
const hd_kernel *hd_program_kernel(const hd_program *program, size_t index);
/* By its symbol, or by a name that only one kernel has. */
hd_status hd_program_find_kernel(const hd_program *program, const char *name,
                                 const hd_kernel **kernel);
const hd_kernel_info *hd_kernel_describe(const hd_kernel *kernel);
/* NULL after the last. */
const hd_parameter *hd_kernel_parameter(const hd_kernel *kernel, size_t index);

/* ---- Launching ---- */

/* Make it with one of the functions below. */
typedef struct {
    hd_arg_kind kind;
    const void *data;
    size_t size;
} hd_arg;

static inline hd_arg hd_arg_value(const void *value, size_t size)
{
    hd_arg arg = {HD_ARG_VALUE, value, size};
    return arg;
}

#define HD_VALUE(variable) hd_arg_value(&(variable), sizeof(variable))

/* A pointer to that byte of the buffer. No buffer gives a null pointer. */
static inline hd_arg hd_arg_buffer(const hd_buffer *buffer, size_t offset)
{
    hd_arg arg = {HD_ARG_BUFFER, buffer, offset};
    return arg;
}

/* That many bytes for each block. */
static inline hd_arg hd_arg_local(size_t size)
{
    hd_arg arg = {HD_ARG_LOCAL, NULL, size};
    return arg;
}

/* None may be 0. */
typedef struct {
    uint32_t x, y, z;
} hd_dim;

/* As CUDA's kernel<<<blocks, threads, shared_size>>>(args). In OpenCL's terms a block is a
 * work-group. The kernel may still be running when this returns, and then a later call reports
 * its failure. */
hd_status hd_launch(const hd_kernel *kernel, hd_dim blocks, hd_dim threads, size_t shared_size,
                    const hd_arg *args, size_t arg_count);

#ifdef __cplusplus
}
#endif

#endif
