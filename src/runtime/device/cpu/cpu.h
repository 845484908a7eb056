/* The CPU device: the host's own cores, with memory of its own. */
#pragma once

#include "runtime/device.h"

#include <heddle/cpu_abi.h>

/* Final once its `count` has been called. */
extern HdDeviceOps cpu_device_ops;
extern const HdStreamBasis cpu_stream_basis;
extern const HdJitOps cpu_jit_ops;

/* ---- device.c ---- */

bool cpu_uses_avx2(void);

typedef enum {
    CPU_BACKEND_CC,
    CPU_BACKEND_NATIVE,        /* for what is compiled at run time */
    CPU_BACKEND_ALWAYS_NATIVE, /* also in place of the code that a program carries */
} HdCpuBackend;

HdCpuBackend cpu_backend(void);

/* ---- jit.c ---- */

/* Gives a program's image code, once, if it has none or HEDDLE_CPU_BACKEND wants it replaced. A
 * failure stops the program. */
void cpu_complete_image(HdImage *image);

/* ---- memory.c ---- */

void cpu_memory_init(void);
/* Whether the program has AddressSanitizer. Each block is then one of malloc's, with its bounds. */
bool cpu_is_checked_by_asan(void);
/* NULL if memory is short. The alignment is a power of two from 64 to 4096. */
void *cpu_allocate(size_t size, size_t alignment);
void cpu_release(void *memory);
/* Unmaps the freed blocks that are kept for reuse. */
void cpu_trim(void);
/* The largest array that a kernel's output could be and still stay in the caches. */
int64_t cpu_cached_bytes(void);
/* Like memmove, on all cores if it is large and a thread of the program is waiting for it. */
void cpu_copy(void *to, const void *from, size_t size);

/* ---- link.c ---- */

/* In GB/s, which is bytes per nanosecond. 0 if the text is not a usable rate. */
double cpu_link_parse_rate(const char *text);
/* Takes at least size / rate. */
void cpu_link_copy(void *to, const void *from, size_t size, double rate);

/* ---- teams.c ---- */

void cpu_run_kernel(const HdLaunch *launch, int device_number);
/* Lets the team's other gangs run, and now and then the system's other threads. */
void cpu_yield(HdCpuContext *context);
/* The services that are the same for any kind of kernel. */
void *cpu_service_try_allocate(HdCpuContext *context, uint64_t size);
void cpu_service_release(HdCpuContext *context, void *memory);
double cpu_service_seconds(HdCpuContext *context);

/* ---- grid.c ---- */

HdGridStatus cpu_run_grid(const HdGridLaunch *launch, int device_number);

/* ---- locks.c ---- */

void cpu_lock(HdCpuContext *context, int64_t name);
void cpu_unlock(HdCpuContext *context, int64_t name);
