/* What generated host code and the runtime agree on. Programs do not use it directly.
 *
 * It is included before every source file, in any C standard, so it includes nothing and uses
 * reserved names only. Executables depend on it: change it only with a new version. */
#ifndef __HEDDLE_ABI_H
#define __HEDDLE_ABI_H

#define __HEDDLE_ABI_VERSION 1

struct __heddle_cpu_code;
struct __heddle_summary;

/* The device code of one executable or shared library. The link step defines it. */
struct __heddle_image {
    unsigned __abi_version;
    const char *__ir_begin, *__ir_end; /* the encoded modules, in the section heddle_ir */
    const struct __heddle_cpu_code *__cpu_baseline, *__cpu_avx2; /* the second may be null */
    const char *__targets; /* what was generated ahead of time, in the section heddle_targets */
    unsigned long __targets_size;
    int __level, __has_line_info; /* the link's -O and -g, for code that is generated later */
    void *__state;                /* the runtime's */
    const struct __heddle_summary *__summaries; /* one per kernel, sorted by symbol */
    unsigned __summary_count;
};

/* Named for the message that another linker gives. */
extern struct __heddle_image __heddle_image_made_by_linking_with_heddle
    __attribute__((__visibility__("hidden")));

enum {
    /* The code around it guards its own accesses, so copies may be put off: see "Guards" below. */
    __HEDDLE_GUARDED = 1,
    __HEDDLE_AS_WRITTEN = 2, /* -fno-transfer-opt: not even the CPU device works in place */
    /* It has teams, and no clause says how many, or limits their threads. */
    __HEDDLE_FREE_TEAMS = 4,
    __HEDDLE_FREE_THREADS = 8
};

/* One construct. Each is a static object. */
struct __heddle_site {
    struct __heddle_image *__image;
    const char *__file;
    unsigned __line;
    const char *__kernel; /* the symbol, or null for a data construct */
    void *__state;        /* the runtime's */
    unsigned __flags;
    const struct __heddle_summary *__summary; /* the runtime's */
};

/* A variable that `declare target` names. */
struct __heddle_variable {
    const char *__symbol;
    void *__host;
    unsigned long __size;
    /* The device symbol is then a pointer, to be set while the variable is mapped. */
    int __is_link;
};

/* The kinds of item. */
enum {
    __HEDDLE_MAP,     /* `size` bytes at `begin` are mapped or updated; no bytes only looks it up */
    __HEDDLE_PRIVATE, /* the kernel gets a copy of its own of `size` bytes at `begin` */
    __HEDDLE_VALUE,   /* the kernel gets `base` as it is: a scalar's bytes, or a device pointer */
    /* Nothing is passed. Through one pointer, whose value on the host is `base`, the kernel writes
     * all `size` bytes at `begin`, and reads only what it has written. That pointer is the
     * parameter `argument`, or else, if that is -1, the one that is attached at `pointer`. */
    __HEDDLE_OVERWRITTEN,
    /* In an update: the item before it, with its repeats so far, stands `size` times, `begin` bytes
     * apart. */
    __HEDDLE_REPEAT
};

enum {
    __HEDDLE_TO = 1,
    __HEDDLE_FROM = 2,
    __HEDDLE_ALWAYS = 4,
    __HEDDLE_DELETE = 8,
    __HEDDLE_PRESENT = 16,
    __HEDDLE_IMPLICIT = 32, /* no clause names it, so a part that is present will do */
    /* Until its `target data` region ends, this thread neither touches it on the host, nor copies
     * it again, nor waits for another thread. */
    __HEDDLE_UNTOUCHED = 64,
    /* A hint that the host never reads it, so that a timer need not wait for its copy back. */
    __HEDDLE_UNREAD = 128,
    /* Even without bytes, it takes or drops a reference to the mapping that holds its address. */
    __HEDDLE_COUNTS = 256
};

struct __heddle_item {
    unsigned short __kind, __flags;
    int __argument; /* the kernel parameter that receives `base`, translated; or -1 */
    /* Items with the same positive group are members of one struct. They share one allocation that
     * spans them all, but only their own bytes are copied. */
    int __group;
    union {
        const void *__address; /* moves by the same distance as `begin` does; it may lie outside */
        unsigned char __bytes[8];
    } __base;
    const void *__begin;
    unsigned long __size;
    const void *__pointer; /* the address of the pointer that it was reached through, to attach */
    const char *__name;    /* as written, for messages */
};

/* The items of a construct with iterators or mappers. */
struct __heddle_list {
    struct __heddle_item *__items;
    unsigned __count;
    unsigned __mapper; /* that is to be applied to `element` next */
    const void *__element;
    void *__state; /* the runtime's */
};

void __heddle_begin_list(struct __heddle_list *, const struct __heddle_item *, unsigned __count);
/* For an element, the flags are the mapper's own, and are combined with the construct's. */
void __heddle_add_item(struct __heddle_list *, const struct __heddle_item *);
/* Adds storage that holds elements for a mapper, whose flags for a whole one are `own_flags`. */
void __heddle_add_elements(struct __heddle_list *, const struct __heddle_item *, unsigned __mapper,
                           unsigned long __element_size, unsigned __own_flags);
/* Returns 0 when none is left. Until then, the caller adds the items of each. */
int __heddle_next_element(struct __heddle_list *);
/* Makes the parts of each object share one allocation, as groups do. */
void __heddle_join_items(struct __heddle_list *);
void __heddle_end_list(struct __heddle_list *);

/* `device_number` is one of OpenMP's, or one of these. */
enum { __HEDDLE_DEFAULT_DEVICE = -0x7FFFFFFF, __HEDDLE_HOST_DEVICE = -1 };

/* Called by each image's first constructor and last destructor, so that the choice of a device can
 * take all the program's kernels into account. */
void __heddle_register_image(struct __heddle_image *);
void __heddle_unregister_image(struct __heddle_image *);

/* Called by a constructor of each unit that has `requires unified_shared_memory`. */
void __heddle_require_shared_memory(const char *__file);

/* Called by a constructor and a destructor of each unit that has such variables. */
void __heddle_register_variables(struct __heddle_image *, const struct __heddle_variable *,
                                 unsigned __count);
void __heddle_unregister_variables(struct __heddle_image *, const struct __heddle_variable *,
                                   unsigned __count);

/* Maps, runs the kernel and unmaps. Returns 0 if the host is to run the region instead.
 * `teams` and `threads` are the clauses' values, or 0, for devices that size a launch up front. */
int __heddle_target(struct __heddle_site *, int __device_number, struct __heddle_item *,
                    unsigned __count, int __teams, int __threads);

/* Returns the device that it used, which the end of a `target data` region passes back. */
int __heddle_enter_data(struct __heddle_site *, int __device_number, struct __heddle_item *,
                        unsigned __count);
void __heddle_exit_data(struct __heddle_site *, int __device_number, struct __heddle_item *,
                        unsigned __count);
void __heddle_update(struct __heddle_site *, int __device_number, struct __heddle_item *,
                     unsigned __count);

/* Stops the program: the array section `name` has turned out not to be contiguous. */
void __heddle_refuse_gaps(struct __heddle_site *, const char *__name);

/* Whether the device exists, and its __builtin_current_arch() is from `low` to `high`. */
int __heddle_device_is(int __device_number, int __low, int __high);

/* For use_device_ptr and use_device_addr. An address that is not mapped is returned as it is. */
void *__heddle_device_address(int __device_number, const void *__host);

/* ---- Guards ----
 *
 * At a guarded site the runtime may put a copy off, leave it running, or remember that host and
 * device hold the same bytes. The thread then "holds" that host memory. Until it settles, all the
 * code that it runs announces its accesses to such memory first. `where` is "file:line". */

/* Smaller copies are made at once and forgotten, so a smaller variable is never held. */
enum { __HEDDLE_LEAST_HELD = 1024 };

/* Kinds of access. */
enum {
    __HEDDLE_READ = 1,
    __HEDDLE_WRITE = 2, /* it may read too, and may leave bytes as they are */
    __HEDDLE_OVERWRITE =
        6 /* the old bytes no longer matter: all are replaced, or their life ends */
};

/* Has __HEDDLE_READ if this thread must announce reads, and __HEDDLE_WRITE if it holds anything.
 * Only a guarded site or a prefetch sets a bit. */
extern __thread int __heddle_held __attribute__((__tls_model__("initial-exec")));
/* Set just before a call, and cleared on entry: the callee may return without settling. */
extern __thread int __heddle_caller_guards __attribute__((__tls_model__("initial-exec")));

/* `__heddle_held & access`, for code that may not name a thread-local variable. */
int __heddle_holds(int __access);

struct __heddle_window {
    unsigned long __begin, __size;
};

/* Announces an access. Returns a range around it in which the same kind of access needs no further
 * announcement, until this thread's next guarded site or prefetch. */
struct __heddle_window __heddle_touch(const volatile void *, unsigned long __size, int __access,
                                      const char *__where);
/* A read up to and including a NUL. The pointer may be null. */
void __heddle_touch_string(const volatile void *, const char *__where);
/* Of all of a block from malloc, or of nothing if the pointer is null. */
void __heddle_touch_block(const volatile void *, int __access, const char *__where);

/* Completes this thread's copies, so that it holds nothing. */
void __heddle_settle(const char *__where);
/* Before a timer is read: completes this thread's copies, but keeps what it knows. */
void __heddle_complete(const char *__where);
/* The program is ending, and nothing can read its memory any more. */
void __heddle_abandon(void);
/* Host work follows: starts the uploads that this thread has put off. */
void __heddle_start_uploads(const char *__where);

/* The accesses of a whole loop are described by steps, each of which computes a set of integers
 * from the earlier steps `a`, `b` and `c`. A step is empty if one of those is, or the step
 * `within`. */
struct __heddle_step {
    unsigned char __op, __detail, __within, __a, __b, __c;
};

enum {
    __HEDDLE_GIVEN, /* the next of the values */
    __HEDDLE_ADD,
    __HEDDLE_MULTIPLY,
    __HEDDLE_FIT,   /* `a` as a C integer of `detail` bytes, plus __HEDDLE_SIGNED if it is signed */
    __HEDDLE_UP,    /* a loop from `a`, while below `b`, in steps of `c` */
    __HEDDLE_DOWN,  /* the same while above `b`, with a negative `c` */
    __HEDDLE_FIRST, /* the least in `a`, or with a `detail` the greatest */
    __HEDDLE_HULL,  /* any from the least to the greatest in `a` and `b` */
    /* The next ones take single values, except that a remainder may be of a set. */
    __HEDDLE_DIVIDE,
    __HEDDLE_REMAINDER,
    __HEDDLE_SHIFT_RIGHT,
    __HEDDLE_AND,
    __HEDDLE_LESS,
    __HEDDLE_SELECT,  /* a ? b : c */
    __HEDDLE_LOAD,    /* the integer at the address `a`, of the type that `detail` gives */
    __HEDDLE_IF_HOST, /* empty unless `a` is the host's device number */
    /* `b` bytes at each address in `a`. `detail` is a kind of access, or one of those below. */
    __HEDDLE_ACCESS
};

enum {
    __HEDDLE_SIGNED = 16,
    __HEDDLE_EXACT = 32, /* not even a single value may wrap */
    /* A write that needs no guard. With no bytes, it is somewhere in the object at that address. */
    __HEDDLE_NOTE = 8,
    /* Hints, for the bytes that no earlier step writes: the host will read them; they will be
     * copied to the device; they will be mapped `to`. */
    __HEDDLE_FETCH = 16,
    __HEDDLE_SEND = 32,
    __HEDDLE_SEND_IF_ABSENT = 64,
    /* With a read or a write: it lies somewhere in these bytes, and has a guard of its own. */
    __HEDDLE_PROBE = 128
};

/* Announces the accesses. Settles instead if a write could change what a step loads. Returns
 * whether the probes' own guards have anything left to do. */
int __heddle_guard(const struct __heddle_step *, unsigned __count, const long *__values,
                   const char *__where);
void __heddle_prefetch(const struct __heddle_step *, unsigned __count, const long *__values,
                       const char *__where);
/* Gives the item the longest run of bytes that the accesses cover without gaps. */
void __heddle_find_overwritten(const struct __heddle_step *, unsigned __count, const long *__values,
                               struct __heddle_item *);

/* The address; or null, which no step can load, if the default device has a copy of its own. */
const void *__heddle_unless_present(const void *);

/* omp_target_memcpy at a guarded site. */
int __heddle_target_memcpy(struct __heddle_site *, void *, const void *, unsigned long,
                           unsigned long, unsigned long, int, int);

/* ---- What guards expand to ---- */

#define __HEDDLE_INLINE static __inline__ __attribute__((__always_inline__, __artificial__))

__HEDDLE_INLINE int __heddle_must_announce(int __access)
{
    return (int)__builtin_expect(__heddle_held & __access, 0);
}

__HEDDLE_INLINE void __heddle_release(const char *__where)
{
    if (__heddle_must_announce(__HEDDLE_WRITE))
        __heddle_settle(__where);
}

/* The window starts empty, and is kept for one access of one loop. */
__HEDDLE_INLINE void __heddle_slide(struct __heddle_window *__window, const volatile void *__at,
                                    unsigned long __size, int __access, const char *__where)
{
    if (__builtin_expect((unsigned long)__at - __window->__begin >= __window->__size, 0)) {
        *__window = __heddle_touch(__at, __size, __access, __where);
        __window->__size -= __size - 1;
    }
}

/* A function that others may call keeps the result in a variable, whose cleanup is the next one. */
__HEDDLE_INLINE const char *__heddle_arrive(const char *__where)
{
    int __is_guarded = __heddle_caller_guards;
    __heddle_caller_guards = 0;
    return __is_guarded ? 0 : __where;
}

__HEDDLE_INLINE void __heddle_depart(const char **__where)
{
    if (*__where)
        __heddle_release(*__where);
}

/* Its counterpart for `main`, if nothing runs after that. */
__HEDDLE_INLINE void __heddle_end(const char **__where)
{
    (void)__where;
    __heddle_abandon();
}

/* The cleanup of a variable that is declared just after one that may be held. */
struct __heddle_life {
    const volatile void *__begin;
    unsigned long __size;
    const char *__where;
};

__HEDDLE_INLINE void __heddle_expire(struct __heddle_life *__life)
{
    if (__heddle_must_announce(__HEDDLE_WRITE))
        __heddle_touch(__life->__begin, __life->__size, __HEDDLE_OVERWRITE, __life->__where);
}

#endif
