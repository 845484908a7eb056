/* What every part of the runtime uses: names for the ABI's types, messages, and memory. */
#pragma once

#include "support/align.h"

#include <heddle/abi.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct __heddle_image HdImage;
typedef struct __heddle_site HdSite;
typedef struct __heddle_item HdItem;
typedef struct __heddle_variable HdVariable;

enum { HUGE_PAGE = 2 << 20 };

/* Messages start with the construct's file and line, unless `site` is NULL. A construct has no way
 * to report failure, so an error ends the program. */
_Noreturn void runtime_fail(const HdSite *site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void runtime_warn(const HdSite *site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* For an error that the caller can hand back to the program. */
void runtime_error(const HdSite *site, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For a kernel's failed assertion, abort or trap. */
_Noreturn void runtime_abort(const HdSite *site, const char *message);

/* The construct that this thread is carrying out, or NULL. A device's errors name it. */
extern _Thread_local const HdSite *runtime_current_site;

/* Zeroed host memory for the runtime's own records, to be given to free(). Never NULL. */
void *runtime_allocate(size_t size);
/* For the few records that are made when a device starts, and never freed. They come from a static
 * reserve, so that starting cannot fail halfway for lack of memory. */
void *runtime_allocate_lasting(size_t size);
/* Makes room in a malloc'd array for one element more than `count`. */
void *runtime_grow(void *items, size_t count, size_t *capacity, size_t element_size);

/* Declares an uninitialised array that lasts until its block ends. Only a short one is on the
 * stack, since a mapper can give a construct millions of items. */
enum { MOST_ON_STACK = 256 };
#define RUNTIME_LOCAL_ARRAY(Type, name, count) \
    __attribute__((cleanup(runtime_free_local))) void *name##_on_heap = \
        (count) > MOST_ON_STACK ? runtime_allocate((count) * sizeof(Type)) : NULL; \
    __typeof__(Type) name##_on_stack[name##_on_heap ? 1 : (count) + 1], \
        *(name) = name##_on_heap ? name##_on_heap : name##_on_stack

static inline void runtime_free_local(void **memory)
{
    if (*memory)
        free(*memory);
}

/* Says that a range of the program's memory is about to be written throughout. */
void runtime_expect_writes(uintptr_t begin, size_t size);

/* The folder of libheddle.so, as an absolute path. False if it is not known. */
bool runtime_find_own_folder(char folder[PATH_MAX]);
/* Whether another copy, such as that of -static-libheddle, gets this one's calls. */
bool runtime_is_shadowed(void);
/* NULL if this program can load a GPU's driver. */
const char *runtime_why_no_driver(void);

/* Writes FOLDER/PROCESS-SERIAL.NAME.SUFFIX, with a long name cut short, or else warns. */
void runtime_save_code(const char *folder, const char *name, const char *suffix, const void *code,
                       size_t size);

/* NULL if it is unset or empty. */
const char *runtime_setting(const char *name);
/* A positive number of bytes, which may end in K, M or G. Anything else ends the program. */
size_t runtime_size_setting(const char *name, size_t if_unset);
