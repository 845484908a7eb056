// The device's heap, and OpenMP's allocators and asynchronous copies.
// RUN: %heddle -O2 -Wall -Wextra -Werror %s -o %t && %each-device %t
#include "Inputs/expect.h"

#include <stdint.h>
#include <stdlib.h>

enum { N = 70 };

static void heap(void)
{
    int *blocks[N], wrong = 0;
#pragma omp target data map(alloc : blocks)
    {
#pragma omp target teams distribute parallel for
        for (int i = 0; i < N; i++) {
            blocks[i] = calloc((size_t)i + 1, sizeof(int));
            blocks[i][i] = i;
        }
#pragma omp target teams distribute parallel for reduction(+ : wrong)
        for (int i = 0; i < N; i++) {
            int *grown = realloc(blocks[i], 100 * sizeof(int));
            char *aligned = aligned_alloc(256, 256);
            wrong += grown[i] != i || grown[0] || (uintptr_t)aligned % 256;
            free(aligned);
            free(grown);
        }
    }
    EXPECT(wrong, 0);

    /* One thread allocates for its team. */
    long sum = 0;
#pragma omp target teams num_teams(2) reduction(+ : sum)
    {
        int *shared = malloc(N * sizeof *shared);
#pragma omp parallel for
        for (int i = 0; i < N; i++)
            shared[i] = 1;
        for (int i = 0; i < N; i++)
            sum += omp_get_team_num() ? 0 : shared[i];
        free(shared);
    }
    EXPECT(sum, N);
}

static void allocators(size_t huge)
{
    const omp_alloctrait_t traits[] = {
        {omp_atk_alignment, 512}, {omp_atk_pool_size, 4096}, {omp_atk_fallback, omp_atv_null_fb}};
    omp_allocator_handle_t own = omp_null_allocator;
    char tag = 5, table[3];
#pragma omp allocate(table) allocator(omp_default_mem_alloc) align(256)
    EXPECT((uintptr_t)table % 256, 0);

    uintptr_t found[6];
#pragma omp target uses_allocators(own(traits), omp_pteam_mem_alloc) firstprivate(tag) \
    allocate(own \
             : tag) map(from \
                        : found)
    {
        char local[3];
#pragma omp allocate(local) allocator(omp_pteam_mem_alloc) align(128)
        char *block = omp_calloc(3, 5, own);
        found[0] = (uintptr_t)block % 512 + (uintptr_t)block[14];
        found[1] = (uintptr_t)omp_alloc(5000, own);
        found[2] = (uintptr_t)&tag % 512;
        found[3] = (uintptr_t)tag - 5;
        found[4] = (uintptr_t)local % 128;
        found[5] = (uintptr_t)omp_calloc(huge, huge, omp_default_mem_alloc);
        omp_free(block, own);
    }
    for (int i = 0; i < 6; i++)
        EXPECT(found[i], 0);
}

static void copies(void)
{
    int device = omp_get_default_device(), host = omp_get_initial_device();
    int values[2][2] = {{0}}, back[2] = {0}, *there = omp_target_alloc(sizeof values, device);
    omp_depend_t filled;
#pragma omp depobj(filled) depend(inout : values)
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task depend(out : values)
        values[1][1] = 4;
        EXPECT(
            omp_target_memcpy_async(there, values, sizeof values, 0, 0, device, host, 1, &filled),
            0);
#pragma omp taskwait
    }
    const size_t column[] = {2, 1}, origin[] = {0, 0}, right[] = {0, 1}, square[] = {2, 2};
    omp_target_memcpy_rect_async(back, there, sizeof(int), 2, column, origin, right, column, square,
                                 host, device, 0, NULL);
#pragma omp taskwait
    EXPECT(back[1], 4);
    omp_target_free(there, device);
}

int main(void)
{
    heap();
    allocators((size_t)1 << 40);
    copies();
    return finish();
}
