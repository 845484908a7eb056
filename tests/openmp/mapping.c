// Map clauses move exactly the storage that they name, and evaluate their expressions once.
// RUN: %heddle -O0 %s -o %t && %each-device %t
// RUN: %heddle -O3 -Wall -Wextra -Werror %s -o %t && %each-device %t
// RUN: not %t gaps 2>&1 | FileCheck %s
// CHECK: mapping.c:{{.*}}'grid{{ ?}}[0:2]{{ ?}}[0:columns]' is not contiguous
#include "Inputs/expect.h"

static int calls;

static int counted(int value)
{
    calls++;
    return value;
}

static void sections(int columns)
{
    int line[10] = {0}, grid[4][3] = {{0}}, *middle = line + 5;
#pragma omp target map(tofrom \
                       : middle [counted(-2):counted(4)], grid [counted(1):2][:]) if (counted(1)) \
    device(counted(0))
    {
        middle[-2] = middle[1] = 1;
        grid[1][0] = grid[2][2] = 2;
    }
    EXPECT(calls, 5);
    EXPECT(line[3] + line[6] + grid[1][0] + grid[2][2], 6);

#pragma omp target data map(to : grid, line)
    {
#pragma omp target
        for (int i = 0; i < 12; i++) {
            grid[i / 3][i % 3] = 7;
            middle[i % 5] = 8;
        }
#pragma omp target data map(alloc : grid [0:2] [0:columns])
        {
#pragma omp target update from(grid [0:2] [0:columns], grid[3] [1:], (middle + 1) [:1], *middle)
        }
    }
    for (int i = 0; i < 12; i++)
        EXPECT(grid[i / 3][i % 3] == 7, i < 6 || i > 9);
    for (int i = 0; i < 10; i++)
        EXPECT(line[i] == 8, i == 5 || i == 6);
}

typedef struct {
    int length;
    struct {
        double *values;
    };
    int untouched;
} Vector;

static void members(void)
{
    double values[4] = {1, 2, 3, 4}, sum = 0;
    Vector vector = {4, {values}, 9}, *pointer = &vector;

#pragma omp target teams distribute map(vector.values [0:4])
    for (int i = 0; i < vector.length; i++)
        vector.values[i] *= 2;
#pragma omp target map(to : pointer->length, pointer->values [1:3]) map(sum)
    for (int i = 1; i < pointer->length; i++) {
        sum += pointer->values[i];
        pointer->values[i] = 0;
    }
    EXPECT(sum, 18);
    EXPECT(values[3], 8);
    EXPECT(vector.values == values, 1);

    double *rows[2] = {values, values + 2};
#pragma omp target enter data map(to : rows)
    for (int r = 0; r < 2; r++) {
#pragma omp target enter data map(to : rows[r] [0:2])
    }
#pragma omp target
    rows[0][1] = rows[1][0] = -1;
#pragma omp target exit data map(release : rows[0] [0:2]) map(from : rows[1] [0:2])
#pragma omp target exit data map(delete : rows)
    EXPECT(values[1] * 10 + values[2], 39);
    EXPECT(omp_target_is_present(rows, 0), 0);
}

static const int read_only[] = {3, 5, 8};

static void device_pointers(void)
{
    int data[3] = {0}, *pointer = data, *seen = 0;
#pragma omp target data map(from : data) use_device_ptr(pointer)
    {
        seen = pointer;
#pragma omp target is_device_ptr(pointer)
        for (int i = 0; i < 3; i++)
            pointer[i] = read_only[i];
        EXPECT(omp_get_mapped_ptr(data, 0) == seen, 1);
    }
    EXPECT(pointer == data && seen != data, 1);
    EXPECT(data[2], 8);

#pragma omp target data map(data) use_device_addr(pointer[:0])
#pragma omp target has_device_addr(pointer[:3])
    pointer[0] = 4;
    EXPECT(data[0], 4);
}

static void on_the_host(int offload)
{
    int where = -1, copy = 1, data[2] = {1, 1};
#pragma omp target data map(to : data) if (offload)
#pragma omp target map(from : where) if (offload)
    {
        where = omp_is_initial_device();
        copy = data[0] = 2;
    }
    EXPECT(where, !offload);
    EXPECT(copy, 1);
    EXPECT(data[0], offload ? 1 : 2);
#pragma omp target map(from : where) device(omp_initial_device)
    where = 10 + omp_is_initial_device();
    EXPECT(where, 11);
}

int main(int argc, char **argv)
{
    (void)argv;
    sections(argc > 1 ? 2 : 3);
    members();
    device_pointers();
    on_the_host(0);
    on_the_host(1);
    return finish();
}
