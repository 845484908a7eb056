/* Messages, memory for records, and environment variables. */
#include "runtime/base.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

_Thread_local const HdSite *runtime_current_site;

__attribute__((format(printf, 3, 0))) static void report(const HdSite *site, const char *kind,
                                                         const char *format, va_list args)
{
    fflush(stdout);
    flockfile(stderr);
    if (site)
        fprintf(stderr, "%s:%u: ", site->__file, site->__line);
    fprintf(stderr, "heddle: %s: ", kind);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    fflush(stderr);
    funlockfile(stderr);
}

void runtime_fail(const HdSite *site, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(site, "error", format, args);
    va_end(args);
    /* Exit handlers might offload, and this thread may hold the runtime's locks. */
    _exit(EXIT_FAILURE);
}

void runtime_warn(const HdSite *site, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(site, "warning", format, args);
    va_end(args);
}

void runtime_error(const HdSite *site, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(site, "error", format, args);
    va_end(args);
}

void runtime_abort(const HdSite *site, const char *message)
{
    fflush(stdout);
    flockfile(stderr); /* for good, so that only the first thread to fail is heard */
    if (site)
        fprintf(stderr, "%s:%u: ", site->__file, site->__line);
    fprintf(stderr, "heddle: error: the kernel stopped: %s\n", message);
    fflush(stderr);
    abort();
}

void *runtime_allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        runtime_fail(NULL, "out of host memory");
    return memory;
}

void *runtime_allocate_lasting(size_t size)
{
    enum { ALIGNMENT = 64, RESERVE = 256 << 10 };
    static _Alignas(ALIGNMENT) char reserve[RESERVE];
    static atomic_size_t used;
    size_t padded = align_up(size, ALIGNMENT), start = atomic_fetch_add(&used, padded);
    return start + padded <= RESERVE ? reserve + start : runtime_allocate(size);
}

void *runtime_grow(void *items, size_t count, size_t *capacity, size_t element_size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 4;
    void *grown = reallocarray(items, *capacity, element_size);
    if (!grown)
        runtime_fail(NULL, "out of host memory");
    return grown;
}

/* Results often go to fresh memory, where faults on small pages take longer than the writing. */
void runtime_expect_writes(uintptr_t begin, size_t size)
{
    if (size < 2 * (size_t)HUGE_PAGE)
        return;
    uintptr_t first = align_up(begin, HUGE_PAGE);
    unsigned char residence;
    if (mincore((void *)first, 1, &residence) == 0 && !(residence & 1))
        madvise((void *)first, (begin + size - first) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

/* The loader has kept it as an absolute path, which survives chdir. */
bool runtime_find_own_folder(char folder[PATH_MAX])
{
    static const char marker;
    Dl_info self;
    struct link_map *map;
    /* The main program has no name here, nor such a path. */
    return dladdr1(&marker, &self, (void **)&map, RTLD_DL_LINKMAP) && *map->l_name &&
           dlinfo(map, RTLD_DI_ORIGIN, folder) == 0;
}

bool runtime_is_shadowed(void)
{
    static const char marker;
    Dl_info self, used;
    void *entry = dlsym(RTLD_DEFAULT, "__heddle_target");
    return entry && dladdr(entry, &used) && dladdr(&marker, &self) &&
           used.dli_fbase != self.dli_fbase;
}

/* It would bring a second C library with it. */
const char *runtime_why_no_driver(void)
{
    return dlsym(RTLD_DEFAULT, "dlopen") ? NULL
                                         : "a program linked with -static cannot load a driver";
}

void runtime_save_code(const char *folder, const char *name, const char *suffix, const void *code,
                       size_t size)
{
    static atomic_uint serial;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%d-%u.%.120s.%s", folder, getpid(), serial++, name, suffix);
    FILE *file = fopen(path, "we");
    bool is_written = file && fwrite(code, 1, size, file) == size;
    if (!file || fclose(file) != 0 || !is_written)
        runtime_warn(NULL, "cannot write '%s': %s", path, strerror(errno));
}

const char *runtime_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

size_t runtime_size_setting(const char *name, size_t if_unset)
{
    static const char units[] = "KMG";
    const char *value = runtime_setting(name);
    if (!value)
        return if_unset;
    char *end;
    unsigned long size = strtoul(value, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (end[unit != NULL] || !size || size > (unsigned long)PTRDIFF_MAX >> shift)
        runtime_fail(runtime_current_site, "%s is '%s', not a size such as 4096, 64K or 16M", name,
                     value);
    return size << shift;
}
