/* The CPU device's memory.
 *
 * The first touch of a page costs more than copying into it, so large blocks are made of huge
 * pages, are touched by all cores, and are kept for reuse when freed. Small ones come from malloc.
 */
#include "runtime/device/cpu/cpu.h"
#include "runtime/device/cpu/pool.h"
#include "runtime/device/engine.h"
#include "runtime/rank.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LARGE = HUGE_PAGE / 2, /* so that rounding up at most doubles a block */
    MAX_KEPT_BLOCKS = 32,
    MAX_KEPT_BYTES = 1 << 30,
    /* Arrays that begin alike in huge pages would meet in the same sets of every cache. */
    STAGGER_STEP = 3 * 4096 + 9 * 64,
    STAGGER_STEPS = 16,
    LEAST_CACHE = 16 << 20,
    CACHE_PER_CORE = 2 << 20,
    PARALLEL_COPY = 256 << 10,
    BACKGROUND_STEP = 1 << 20,
};

/* One stands just before the memory that cpu_allocate returns. */
typedef struct {
    char *begin;
    size_t size; /* 0 if it came from malloc */
} HdBlock;

static struct {
    pthread_mutex_t lock;
    HdBlock blocks[MAX_KEPT_BLOCKS]; /* oldest first */
    size_t count, bytes, max_bytes;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void lock_kept(void)
{
    pthread_mutex_lock(&kept.lock);
}

static void unlock_kept(void)
{
    pthread_mutex_unlock(&kept.lock);
}

/* The system's figure is no help: it may be for a whole socket that other machines share. */
int64_t cpu_cached_bytes(void)
{
    int64_t shares = (int64_t)pool_size() * CACHE_PER_CORE;
    return shares > LEAST_CACHE ? shares : LEAST_CACHE;
}

void cpu_memory_init(void)
{
    size_t share = rank_share_of_memory() / 8;
    kept.max_bytes = share < MAX_KEPT_BYTES ? share : MAX_KEPT_BYTES;
    pthread_atfork(lock_kept, unlock_kept, unlock_kept);
}

/* ---- Freed blocks ---- */

static HdBlock take_kept(size_t index)
{
    HdBlock block = kept.blocks[index];
    memmove(kept.blocks + index, kept.blocks + index + 1, (--kept.count - index) * sizeof block);
    kept.bytes -= block.size;
    return block;
}

static void unmap_oldest(void)
{
    HdBlock block = take_kept(0);
    munmap(block.begin, block.size);
}

void cpu_trim(void)
{
    lock_kept();
    while (kept.count)
        unmap_oldest();
    unlock_kept();
}

/* The smallest that fits and wastes no more than half; of equals the latest, as it is warmest. */
static HdBlock reuse_block(size_t size)
{
    lock_kept();
    size_t best = kept.count, best_size = 2 * size;
    for (size_t i = 0; i < kept.count; i++) {
        if (kept.blocks[i].size >= size && kept.blocks[i].size <= best_size) {
            best = i;
            best_size = kept.blocks[i].size;
        }
    }
    HdBlock block = best < kept.count ? take_kept(best) : (HdBlock){0};
    unlock_kept();
    return block;
}

static void keep_block(HdBlock block)
{
    if (block.size > kept.max_bytes) {
        munmap(block.begin, block.size);
        return;
    }
    lock_kept();
    while (kept.count == MAX_KEPT_BLOCKS || kept.bytes + block.size > kept.max_bytes)
        unmap_oldest();
    kept.blocks[kept.count++] = block;
    kept.bytes += block.size;
    unlock_kept();
}

/* ---- Allocation ---- */

__attribute__((weak)) void __asan_poison_memory_region(const volatile void *begin, size_t size);

bool cpu_is_checked_by_asan(void)
{
#ifdef __SANITIZE_ADDRESS__
    return false; /* the runtime itself is being tested, so it should work as usual */
#else
    return __asan_poison_memory_region != NULL;
#endif
}

static HdBlock map_block(size_t size)
{
    char *mapped =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return (HdBlock){0};
    size_t before = align_up((uintptr_t)mapped, HUGE_PAGE) - (uintptr_t)mapped;
    if (before)
        munmap(mapped, before);
    munmap(mapped + before + size, HUGE_PAGE - before);
    madvise(mapped + before, size, MADV_HUGEPAGE); /* only advice: small pages work too */
    return (HdBlock){mapped + before, size};
}

static void *try_to_allocate(size_t size, size_t alignment)
{
    HdBlock block = {0};
    size_t offset = alignment;
    if (size >= LARGE && !cpu_is_checked_by_asan()) {
        static atomic_uint turn;
        size_t stagger = (size_t)(turn++ % STAGGER_STEPS) * STAGGER_STEP;
        offset = align_up(sizeof block + stagger, alignment);
        /* Room for any offset, so that the next array of this size fits too. */
        size_t room = align_up(size + (size_t)STAGGER_STEPS * STAGGER_STEP, HUGE_PAGE);
        block = reuse_block(room);
        if (!block.begin)
            block = map_block(room);
    } else if (posix_memalign((void **)&block.begin, alignment, offset + size) != 0) {
        return NULL;
    }
    if (!block.begin)
        return NULL;
    ((HdBlock *)(block.begin + offset))[-1] = block;
    if (cpu_is_checked_by_asan())
        __asan_poison_memory_region(block.begin, offset);
    return block.begin + offset;
}

void *cpu_allocate(size_t size, size_t alignment)
{
    if (size > PTRDIFF_MAX / 4)
        return NULL;
    void *memory = try_to_allocate(size, alignment);
    if (memory)
        return memory;
    cpu_trim();
    return try_to_allocate(size, alignment);
}

void cpu_release(void *memory)
{
    HdBlock block = ((HdBlock *)memory)[-1];
    if (block.size)
        keep_block(block);
    else
        free(block.begin);
}

/* ---- Copies ---- */

/* Pieces are cut at multiples of their size in the destination, so that no two threads fault on the
 * same huge page. */
typedef struct {
    char *to;
    const char *from;
    size_t size, piece, lead; /* `lead` bytes of the first piece lie before the destination */
} HdCopy;

static void copy_pieces(void *argument, uint32_t first, uint32_t end)
{
    const HdCopy *copy = argument;
    for (size_t i = first; i < end; i++) {
        size_t begin = i ? i * copy->piece - copy->lead : 0;
        size_t stop = (i + 1) * copy->piece - copy->lead;
        memcpy(copy->to + begin, copy->from + begin,
               (stop < copy->size ? stop : copy->size) - begin);
    }
}

static void copy_on_all_cores(char *to, const char *from, size_t size)
{
    size_t piece = PARALLEL_COPY / 4;
    while (piece < HUGE_PAGE && size / piece > 4 * (size_t)pool_size())
        piece *= 2;
    HdCopy copy = {to, from, size, piece, (uintptr_t)to % piece};
    pool_run(copy_pieces, &copy, (uint32_t)((copy.lead + size + piece - 1) / piece));
}

void cpu_copy(void *to, const void *from, size_t size)
{
    uintptr_t a = (uintptr_t)to, b = (uintptr_t)from;
    if (size < PARALLEL_COPY || (a < b + size && b < a + size)) {
        memmove(to, from, size);
        return;
    }
    /* While the program computes, the other cores are its own. */
    for (size_t done = 0; done < size; done += BACKGROUND_STEP) {
        size_t rest = size - done;
        if (!engine_is_in_background()) {
            copy_on_all_cores((char *)to + done, (const char *)from + done, rest);
            return;
        }
        memcpy((char *)to + done, (const char *)from + done,
               rest < BACKGROUND_STEP ? rest : BACKGROUND_STEP);
    }
}
