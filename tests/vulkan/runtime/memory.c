// Allocations never overlap, copies of any size and alignment arrive, and memory that has run out
// comes back. The mock also checks the queues, the types of memory and the number of allocations.
// RUN: %heddle -O1 %s -o %t && %build-mock
// RUN: env HEDDLE_VULKAN_WITHOUT=large-memory %validated %t
// RUN: env HEDDLE_VULKAN_WITHOUT=large-memory,host-access %validated %t
// RUN: %mocked HEDDLE_VULKAN_WITHOUT=large-memory %validated %t
// RUN: %validated --fails-with 'copy from the host .* not within one allocation' %t overrun
// RUN: %validated --fails-with 'is freed, but is not an allocation' %t free twice
#include "../../cuda/Inputs/expect.h"

enum { MIB = 1 << 20, LARGEST = 9 * MIB + 3, SLOTS = 300, ROUNDS = 1200 };

static unsigned char pattern[LARGEST + 256], found[LARGEST];
static int host;

static unsigned next_random(void)
{
    static unsigned long state = 1;
    return (state = state * 6364136223846793005 + 1442695040888963407) >> 33;
}

static void expect_bytes(const void *device, size_t offset, const void *expected, size_t size)
{
    EXPECT(omp_target_memcpy(found, device, size, 0, offset, host, 0) == 0);
    EXPECT(memcmp(found, expected, size) == 0);
}

static void come_and_go(void)
{
    static struct {
        void *device;
        size_t size, start;
    } slots[SLOTS];
    for (int round = 0; round < ROUNDS + SLOTS; round++) {
        __typeof__(*slots) *slot = &slots[round < ROUNDS ? next_random() % SLOTS : round - ROUNDS];
        if (slot->device) {
            expect_bytes(slot->device, 0, pattern + slot->start, slot->size);
            omp_target_free(slot->device, 0);
        }
        if (round >= ROUNDS)
            continue;
        slot->size = (1 + next_random() % 64) << next_random() % 15;
        slot->start = next_random() % 256;
        slot->device = omp_target_alloc(slot->size, 0);
        EXPECT(slot->device && (size_t)slot->device % 64 == 0);
        omp_target_memcpy(slot->device, pattern, slot->size, 0, slot->start, 0, host);
    }
}

static void copy_all_sizes(void)
{
    static const size_t sizes[] = {1, 4, 16384, 16388, 262144, 262145, 3 * 262144, LARGEST};
    char *device = omp_target_alloc(LARGEST + 100, 0);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (size_t offset = 0; offset < 2; offset++) {
            omp_target_memcpy(device, pattern, sizes[i], offset, i, 0, host);
            expect_bytes(device, offset, pattern + i, sizes[i]);
            omp_target_memcpy(device, device, sizes[i], 77, offset, 0, 0);
            expect_bytes(device, 77, pattern + i, sizes[i]);
        }
    }
    omp_target_free(device, 0);
}

/* More than one batch holds, each on top of the last, and then read by a kernel. */
static void upload_small_pieces(void)
{
    int *device = omp_target_alloc(201 * sizeof(int), 0), wrong = 0;
    for (int i = 0; i < 200; i++)
        omp_target_memcpy(device, (int[]){i, -1}, 2 * sizeof(int), i * sizeof(int), 0, 0, host);
#pragma omp target teams distribute parallel for is_device_ptr(device) reduction(+ : wrong)
    for (int i = 0; i < 200; i++)
        wrong += device[i] != i;
    EXPECT(wrong == 0);
    omp_target_free(device, 0);
}

static void exhaust(size_t size, int least)
{
    void *blocks[200];
    int count = 0;
    while ((blocks[count] = omp_target_alloc(size, 0)))
        EXPECT(++count * size <= 128 * MIB);
    EXPECT(count >= least);
    omp_target_memcpy(blocks[0], pattern, MIB, 0, 0, 0, host);
    expect_bytes(blocks[0], 0, pattern, MIB);
    while (count--)
        omp_target_free(blocks[count], 0);
}

int main(int argc, char **argv)
{
    host = omp_get_initial_device();
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (unsigned char)next_random();
    if (argc > 1) {
        char *device = omp_target_alloc(100, 0);
        if (argc == 2)
            return omp_target_memcpy(device, pattern, 100, 1, 0, 0, host);
        omp_target_free(device, 0);
        omp_target_free(device, 0);
        return 0;
    }
    come_and_go();
    copy_all_sizes();
    upload_small_pieces();
    exhaust(MIB, 110);
    exhaust(100 * MIB, 1);
    exhaust(10 * MIB, 9);
    EXPECT(!omp_target_alloc((size_t)-4096, 0));
}
