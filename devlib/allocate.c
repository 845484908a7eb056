/* malloc and its relatives, and OpenMP's allocators, on the device's heap. */
#include "ops.h"

#include <stdbool.h>
#include <stddef.h>

void *op_allocate(size_t size) HD_OP("heap.allocate");
void op_release(void *memory) HD_OP("heap.release");

/* Just before each block. */
typedef struct {
    size_t size;
    size_t offset; /* from the start of what the heap gave */
} Header;

#define LARGEST ((size_t)1 << 60)

static inline bool is_power_of_two(size_t value)
{
    return value && !(value & (value - 1));
}

static inline size_t larger(size_t a, size_t b)
{
    return a < b ? b : a;
}

/* The heap aligns to the size of a header. */
void *aligned_alloc(size_t alignment, size_t size)
{
    if (!is_power_of_two(alignment) || (size | alignment) >= LARGEST)
        return NULL;
    alignment = larger(alignment, sizeof(Header));
    char *room = op_allocate(size + alignment);
    if (!room)
        return NULL;
    size_t offset = alignment - ((size_t)room & (alignment - 1));
    ((Header *)(room + offset))[-1] = (Header){size, offset};
    return room + offset;
}

void *malloc(size_t size)
{
    return aligned_alloc(1, size);
}

void free(void *memory)
{
    if (memory)
        op_release((char *)memory - ((Header *)memory)[-1].offset);
}

static inline size_t total_size(size_t count, size_t size)
{
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? LARGEST : total;
}

static inline void *zeroed(void *memory, size_t size)
{
    if (memory)
        op_fill(memory, 0, size);
    return memory;
}

void *calloc(size_t count, size_t size)
{
    return zeroed(malloc(total_size(count, size)), count * size);
}

/* The old block stays if there is no new one for a size that needs it. */
static inline void *moved(void *to, void *from, size_t size)
{
    if (to && from) {
        size_t old_size = ((Header *)from)[-1].size;
        op_copy(to, from, size < old_size ? size : old_size);
    }
    if (to || !size)
        free(from);
    return to;
}

void *realloc(void *memory, size_t size)
{
    return moved(size || !memory ? malloc(size) : NULL, memory, size);
}

/* ---- OpenMP ----
 *
 * All memory spaces are one. An allocator's handle holds its traits, so it takes no memory. */

typedef unsigned long Allocator;

/* Any other handle is predefined, or the host's, and acts as the default one. */
#define HAS_TRAITS (1ul << 63)
enum { ALIGNMENT_MASK = 63, GIVES_NULL = 64, ABORTS = 128, POOL_SHIFT = 8 };

typedef struct {
    int key;
    size_t value;
} Trait;

enum { KEY_ALIGNMENT = 2, KEY_POOL_SIZE = 4, KEY_FALLBACK = 5 };
enum { NULL_FALLBACK = 12, ABORT_FALLBACK = 13 };
#define DEFAULT_VALUE ((size_t)-1)

Allocator omp_init_allocator(unsigned long space, int count, const Trait *traits)
{
    (void)space;
    Allocator allocator = HAS_TRAITS;
    for (const Trait *trait = traits; trait < traits + count; trait++) {
        size_t value = trait->value;
        if (trait->key == KEY_ALIGNMENT && value != DEFAULT_VALUE) {
            if (!is_power_of_two(value))
                return 0;
            allocator |= (unsigned)__builtin_ctzl(value);
        } else if (trait->key == KEY_POOL_SIZE && value < HAS_TRAITS >> POOL_SHIFT) {
            allocator |= value << POOL_SHIFT;
        } else if (trait->key == KEY_FALLBACK) {
            allocator |= value == NULL_FALLBACK ? GIVES_NULL : value == ABORT_FALLBACK ? ABORTS : 0;
        }
    }
    return allocator;
}

void omp_destroy_allocator(Allocator allocator)
{
    (void)allocator;
}

Allocator omp_get_default_allocator(void)
{
    return 1;
}

static inline Allocator traits_of(Allocator allocator)
{
    return allocator & HAS_TRAITS ? allocator - HAS_TRAITS : 0;
}

size_t __heddle_allocator_alignment(Allocator allocator)
{
    return 1ul << (traits_of(allocator) & ALIGNMENT_MASK);
}

void *omp_aligned_alloc(size_t alignment, size_t size, Allocator allocator)
{
    Allocator traits = traits_of(allocator);
    size_t pool = traits >> POOL_SHIFT;
    bool is_refused = !size || (pool && size > pool && traits & (GIVES_NULL | ABORTS));
    alignment = larger(alignment, __heddle_allocator_alignment(allocator));
    void *memory = is_refused ? NULL : aligned_alloc(alignment, size);
    if (!memory && size && traits & ABORTS)
        op_abort("an allocator with omp_atv_abort_fb has run out of memory");
    return memory;
}

void *omp_alloc(size_t size, Allocator allocator)
{
    return omp_aligned_alloc(1, size, allocator);
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size, Allocator allocator)
{
    return zeroed(omp_aligned_alloc(alignment, total_size(count, size), allocator), count * size);
}

void *omp_calloc(size_t count, size_t size, Allocator allocator)
{
    return omp_aligned_calloc(1, count, size, allocator);
}

void *omp_realloc(void *memory, size_t size, Allocator allocator, Allocator old_allocator)
{
    return moved(omp_alloc(size, allocator ? allocator : old_allocator), memory, size);
}

void omp_free(void *memory, Allocator allocator)
{
    (void)allocator;
    free(memory);
}
