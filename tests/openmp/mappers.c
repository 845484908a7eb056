// Mappers and iterators map what they name, and updates may have strides and gaps.
// RUN: %heddle -O2 -Wall -Wextra -Werror %s -o %t && %each-device %t
#include "Inputs/expect.h"

#include <stdlib.h>

enum { N = 300 };

typedef struct {
    int length;
    double *data;
} Vector;
#pragma omp declare mapper(Vector v) map(v, v.data [0:v.length])
#pragma omp declare mapper(input : Vector v) map(to : v.length, v.data [0:v.length])

static Vector vector_of(int length, double value)
{
    Vector vector = {length, malloc((size_t)length * sizeof(double))};
    for (int i = 0; i < length; i++)
        vector.data[i] = value;
    return vector;
}

static void defaults_and_names(void)
{
    Vector x = vector_of(N, 2), y = vector_of(N, 1);
    const double *data = y.data;
#pragma omp target teams distribute parallel for map(mapper(input), tofrom : x)
    for (int i = 0; i < y.length; i++) {
        y.data[i] += i * x.data[i];
        x.data[i] = -1;
    }
    EXPECT(y.data == data, 1);
    EXPECT(y.data[N - 1], 2 * N - 1);
    EXPECT(x.data[5], 2);

#pragma omp target enter data map(to : x)
    x.data[7] = 9;
#pragma omp target update to(x)
#pragma omp target
    x.data[8] = x.data[7] + 1;
    EXPECT(x.data[8], 2);
#pragma omp target exit data map(from : x)
    EXPECT(x.data[8], 10);
    EXPECT(omp_target_is_present(x.data, omp_get_default_device()), 0);
    free(x.data);
    free(y.data);
}

/* More items than the runtime keeps on its stack, and members that have a mapper. */
static void arrays_and_members(void)
{
    struct {
        int tag;
        Vector halves[2];
    } *cells = malloc(N * sizeof *cells);
    for (int i = 0; i < N; i++)
        for (int half = 0; half < 2; half++)
            cells[i].halves[half] = vector_of(1 + i % 3, half);
#pragma omp target teams distribute parallel for map(cells [0:N])
    for (int i = 0; i < N; i++) {
        cells[i].tag = i;
        cells[i].halves[0].data[i % 3] = i + cells[i].halves[1].data[0];
    }
    for (int i = 0; i < N; i++) {
        EXPECT(cells[i].halves[0].data[i % 3], cells[i].tag + 1);
        free(cells[i].halves[0].data);
        free(cells[i].halves[1].data);
    }
    free(cells);
}

static void a_ring(void)
{
    struct Node {
        int value;
        struct Node *next;
    } nodes[3] = {{1, nodes + 1}, {2, nodes + 2}, {4, nodes}}, *head = nodes;
#pragma omp declare mapper(struct Node node) map(node, node.next [0:node.next != 0])
    int sum = 0;
#pragma omp target map(head [0:1], sum)
    for (int i = 0; i < 4; i++, head = head->next)
        sum += head->value++;
    EXPECT(sum, 9);
    EXPECT(nodes[0].value, 3);
}

static void iterators(int n)
{
    int **rows = malloc((size_t)n * sizeof *rows), flat[8] = {0}, *spread = calloc(8, sizeof(int));
    for (int i = 0; i < n; i++)
        rows[i] = calloc((size_t)i + 1, sizeof(int));
#pragma omp target map(iterator(long i = 0 \
                                : n), \
                       tofrom \
                       : rows[i] [0:i + 1]) map(iterator(k = 7 : 2 \
                                                         : -2), \
                                                from \
                                                : flat[k], spread[k]) nowait
    for (int i = 0; i < n; i++) {
        rows[i][i] = i + 1;
        flat[3 + i % 5] = spread[3 + i % 5] = 1;
    }
#pragma omp taskwait
    for (int i = 0; i < n; i++) {
        EXPECT(rows[i][i], i + 1);
        free(rows[i]);
    }
    for (int k = 0; k < 8; k++)
        EXPECT(flat[k] + spread[k], k > 2 && k % 2 ? 2 : 0);
    free(rows);
    free(spread);
}

static void strides(int two)
{
    static int grid[6][N];
    Vector vectors[4];
    for (int i = 0; i < 4; i++)
        vectors[i] = vector_of(2, 0);
#pragma omp target data map(to : grid, vectors)
    {
#pragma omp target
        for (int i = 0; i < 6 * N; i++)
            grid[i / N][i % N] = (int)(vectors[i % 4].data[1] = 1);
#pragma omp target update from(grid [1:2:two][3 ::100], vectors [1:2:two])
#pragma omp target update from(grid [0:6][N - 1], grid [4:two] [0:2])
#pragma omp target update from(iterator(i = 0 : 2) : grid[2 * i] [10:2:5])
    }
    int total = 0;
    for (int i = 0; i < 6 * N; i++)
        total += grid[i / N][i % N];
    EXPECT(total, 6 + 6 + 4 + 4);
    EXPECT(grid[3][203] + grid[2][15] + grid[5][1], 3);
    for (int i = 0; i < 4; i++) {
        EXPECT(vectors[i].data[1], i % 2);
        free(vectors[i].data);
    }
}

static void shapes(int rows, int columns)
{
    int *cells = calloc((size_t)(rows * columns), sizeof *cells);
#pragma omp target data map(to : cells [0:rows * columns])
    {
#pragma omp target
        for (int i = 0; i < rows * columns; i++)
            cells[i] = 1;
#pragma omp target update from((([rows][columns])cells)[0:rows][1])
    }
    for (int i = 0; i < rows * columns; i++)
        EXPECT(cells[i], i % columns == 1);
    free(cells);
}

/* A section without elements, or a struct of which only a member is mapped, can be released. */
static void releases(void)
{
    Vector vector = vector_of(4, 0);
    struct {
        int a, b;
    } pair = {0};
    int device = omp_get_default_device();
#pragma omp target enter data map(to : vector.data [0:4], pair.b)
#pragma omp target enter data map(to : vector.data [0:0])
#pragma omp target exit data map(release : vector.data [0:0], pair)
    EXPECT(omp_target_is_present(vector.data, device), 1);
    EXPECT(omp_target_is_present(&pair.b, device), 0);
#pragma omp target exit data map(release : vector.data [0:0])
    EXPECT(omp_target_is_present(vector.data, device), 0);
    free(vector.data);
}

static void device_addresses(void)
{
    int x = 1, array[4] = {0}, *seen = NULL, device = omp_get_default_device();
#pragma omp target data map(x, array) use_device_addr(x, array)
    {
        EXPECT(sizeof array, 4 * sizeof(int));
        seen = &(x);
        omp_target_memcpy(array, &(int){7}, sizeof(int), sizeof(int), 0, device,
                          omp_get_initial_device());
#pragma omp target has_device_addr(array) is_device_ptr(seen)
        *seen += array[1];
    }
    EXPECT(seen != &x, 1);
    EXPECT(x, 8);

#pragma omp target data map(array) use_device_ptr(array)
#pragma omp target is_device_ptr(array)
    array[2] = 3;
    EXPECT(array[2], 3);
}

int main(void)
{
    defaults_and_names();
    arrays_and_members();
    a_ring();
    iterators(5);
    strides(2);
    shapes(3, 4);
    releases();
    device_addresses();
    return finish();
}
