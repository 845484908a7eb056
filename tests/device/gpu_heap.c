// The heap for GPUs without one, compiled for the host so that threads can race on it.
// RUN: %cc -O2 -fopenmp -fsanitize=undefined -fno-sanitize-recover -I%root/devlib -I%root/include %s -o %t
// RUN: %t
// UNSUPPORTED: sanitized
#include <gpu_heap.c>

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { MEGABYTE = 1 << 20, MOST_BLOCKS = MEGABYTE / 16 };

static char *blocks[MOST_BLOCKS];

static void make_heap(size_t size)
{
    free(__heddle_gpu_heap.memory);
    __heddle_gpu_heap = (HdGpuHeap){calloc(size, 1), size};
}

static char *take(size_t size, int mark)
{
    char *block = __heddle_gpu_allocate(size), *start = __heddle_gpu_heap.memory;
    if (block) {
        assert((size_t)block % 16 == 0);
        assert(block >= start && block + size <= start + __heddle_gpu_heap.size);
        memset(block, mark, size);
    }
    return block;
}

static void give_back(char *block, size_t size, int mark)
{
    for (size_t i = 0; block && i < size; i++)
        assert(block[i] == (char)mark);
    __heddle_gpu_release(block);
}

/* Returns how many blocks fit. Holes are found again, and in the end all is free. */
static size_t fill_and_empty(size_t size)
{
    size_t count = 0;
    while ((blocks[count] = take(size, -1 - count)))
        count++;
    for (size_t i = 0; i < count; i += 3)
        give_back(blocks[i], size, -1 - i);
    for (size_t i = 0; i < count; i += 3)
        assert((blocks[i] = take(size, -1 - i)));
    for (size_t i = 0; i < count; i++)
        give_back(blocks[i], size, -1 - i);
    return count;
}

/* Blocks pass from thread to thread, and hold their own size. */
static void race(unsigned seed, bool has_room)
{
    for (int i = 0; i < 40000; i++) {
        size_t size = 8 + rand_r(&seed) % (8 << rand_r(&seed) % 11);
        char *block = take(size, size);
        assert(block || !has_room);
        if (block)
            memcpy(block, &size, 8);
        block = __atomic_exchange_n(&blocks[rand_r(&seed) % 200], block, __ATOMIC_ACQ_REL);
        if (block) {
            memcpy(&size, block, 8);
            memset(block, size, 8);
        }
        give_back(block, size, size);
    }
}

static void check_races(size_t heap_size, bool has_room)
{
    make_heap(heap_size);
    size_t at_first = fill_and_empty(65536);
    memset(blocks, 0, sizeof blocks);
#pragma omp parallel for num_threads(8)
    for (unsigned seed = 0; seed < 8; seed++)
        race(seed, has_room);
    for (int i = 0; i < 200; i++)
        __heddle_gpu_release(blocks[i]);
    assert(fill_and_empty(65536) == at_first);
}

int main(void)
{
    assert(!take(1, 0));
    make_heap(64);
    assert(!take(1, 0));

    make_heap(MEGABYTE);
    __heddle_gpu_release(NULL);
    assert(!take(MEGABYTE, 0) && !__heddle_gpu_allocate(-1));
    for (size_t size = 16; size <= 65536; size *= 4)
        assert(fill_and_empty(size) * size >= 0.93 * MEGABYTE);
    assert(fill_and_empty(15 * 65536) == 1);
    assert(fill_and_empty(0) * 16 >= 0.93 * MEGABYTE);

    for (size_t heap_size = 3000; heap_size < MEGABYTE; heap_size += heap_size / 3) {
        make_heap(heap_size);
        for (size_t size = 1; size < heap_size / 8; size = 3 * size + 2)
            assert(fill_and_empty(size) * (size + 16) > (heap_size - 2200) / 3);
    }
    check_races(8 * MEGABYTE, true);
    check_races(150000, false);
}
