/* malloc and free for a GPU whose driver has none: see <heddle/gpu_abi.h>.
 *
 * The heap is a tree. A unit has 16 bytes on level 0, and 16 times as many on each level above. One
 * word describes 16 neighbouring units: its lower half says which are taken, and its upper half
 * which of those end a block. A block is a run of units in one word.
 *
 * A word that is not zero holds the unit above it, which has the same memory. It is opened by the
 * thread that took that unit, and the thread that leaves it zero gives the unit back, so freed
 * blocks merge. The last word of each level has no whole unit above it: it is a root, always open.
 *
 * No thread waits for another. A word's value is all there is to know about it, so it does not
 * matter what happened between reading it and swapping it. */
#include <heddle/gpu_abi.h>
#include <stdbool.h>
#include <stddef.h>

HdGpuHeap __heddle_gpu_heap;

enum {
    LEVELS = 8,
    WAYS = 64,         /* the most hints for one level, which keep threads off each other's words */
    WIDEST_LOOK = 1024 /* words of one level, after which the heap counts as full */
};

/* At the start of the heap's memory. */
typedef struct {
    unsigned ticket;
    unsigned hints[LEVELS][WAYS]; /* words that lately had room */
    unsigned words[];
} Books;

typedef struct {
    Books *books;
    char *blocks;
    unsigned units; /* on level 0 */
} Heap;

static inline unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static inline Heap open_heap(void)
{
    size_t size = __heddle_gpu_heap.size < 1ul << 35 ? __heddle_gpu_heap.size : 1ul << 35;
    unsigned all = (unsigned)(size >> 4), for_books = (sizeof(Books) >> 4) + 8 + all / 56;
    char *memory = __heddle_gpu_heap.memory;
    return (Heap){(Books *)memory, memory + 16 * (size_t)for_books, all - least(all, for_books)};
}

static inline unsigned units_on(Heap heap, unsigned level)
{
    return heap.units >> 4 * level;
}

static inline unsigned root_of(Heap heap, unsigned level)
{
    return units_on(heap, level) >> 4;
}

/* All the levels above fit in the gap before a level's words. */
static inline unsigned *word_at(Heap heap, unsigned level, unsigned index)
{
    return &heap.books->words[root_of(heap, level) / 8 + 2 * (LEVELS - level) + index];
}

/* Each way keeps a word open, so a level with few words has few ways. */
static inline unsigned *hint_at(Heap heap, unsigned level, unsigned way)
{
    return &heap.books->hints[level][way % least(root_of(heap, level) / 64 + 1, WAYS)];
}

static inline unsigned block_bits(unsigned first, unsigned count)
{
    return (((1u << count) - 1) | 0x8000u << count) << first;
}

/* The bits at which `count` set bits in a row start. */
static inline unsigned run_starts(unsigned bits, unsigned count)
{
    bits &= bits >> (least(count, 2) - 1);
    bits &= bits >> (least(count, 4) - least(count, 2));
    bits &= bits >> (least(count, 8) - least(count, 4));
    return bits & bits >> (count - least(count, 8));
}

/* Looks on each level from the block's upwards, at `width` words from the hint on and then at the
 * root, and does that again with more width. It is one loop because some drivers limit the rounds
 * of all loops together. */
void *__heddle_gpu_allocate(size_t size)
{
    Heap heap = open_heap();
    size_t last_byte = size ? size - 1 : 0;
    if (last_byte >> 4 >= heap.units)
        return NULL;
    unsigned last_unit = (unsigned)(last_byte >> 4);
    unsigned own_level = (31 - (unsigned)__builtin_clz(last_unit | 1)) / 4;
    unsigned own_count = (last_unit >> 4 * own_level) + 1;
    unsigned way = __atomic_fetch_add(&heap.books->ticket, 1, __ATOMIC_RELAXED);

    unsigned level = own_level, width = 1, step = 0, start = 0;
    while (width <= WIDEST_LOOK) {
        unsigned root = root_of(heap, level), *hint = hint_at(heap, level, way);
        if (step == 0)
            start = __atomic_load_n(hint, __ATOMIC_RELAXED);
        bool is_root = step == width || step >= root;
        unsigned index = is_root ? root : (start + step) % root;
        unsigned *word = word_at(heap, level, index);
        unsigned seen = __atomic_load_n(word, __ATOMIC_RELAXED);
        unsigned usable = is_root ? (1u << units_on(heap, level) % 16) - 1 : seen ? 0xFFFF : 0;
        unsigned count = level == own_level ? own_count : 1;
        unsigned starts = run_starts(usable & ~seen, count);
        if (!starts) {
            step = is_root ? 0 : step + 1;
            if (is_root && width == WIDEST_LOOK) /* the next call goes on from here */
                __atomic_store_n(hint, start + width, __ATOMIC_RELAXED);
            level = root ? level + is_root : own_level;
            width = root ? width : 32 * width;
            continue;
        }

        unsigned first = (unsigned)__builtin_ctz(starts);
        if (!__atomic_compare_exchange_n(word, &seen, seen | block_bits(first, count), false,
                                         __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
            /* The winner may have opened words below. */
            level = own_level;
            step = 0;
            continue;
        }
        __atomic_store_n(hint, index, __ATOMIC_RELAXED);
        unsigned unit = 16 * index + first;
        for (; level > own_level; unit *= 16) {
            level--;
            unsigned bits = block_bits(0, level == own_level ? own_count : 1);
            __atomic_store_n(word_at(heap, level, unit), bits, __ATOMIC_RELEASE);
            __atomic_store_n(hint_at(heap, level, way), unit, __ATOMIC_RELAXED);
        }
        return heap.blocks + ((size_t)unit << 4 * (own_level + 1));
    }
    return NULL;
}

/* The words below a block are zero, which tells its level. */
void __heddle_gpu_release(void *memory)
{
    if (!memory)
        return;
    Heap heap = open_heap();
    unsigned unit = (unsigned)((size_t)((char *)memory - heap.blocks) >> 4);
    for (unsigned level = 0;; level++, unit /= 16) {
        unsigned index = unit / 16, first = unit % 16, *word = word_at(heap, level, index);
        unsigned ends = __atomic_load_n(word, __ATOMIC_RELAXED) >> 16 >> first, left = 0;
        if (ends) {
            unsigned kept = ~block_bits(first, (unsigned)__builtin_ctz(ends) + 1);
            left = __atomic_and_fetch(word, kept, __ATOMIC_ACQ_REL);
        }
        if (left || index == root_of(heap, level)) {
            __atomic_store_n(hint_at(heap, level, index), index, __ATOMIC_RELAXED);
            return;
        }
    }
}
