/* Heat flows through a plate whose rows are shared among MPI ranks. Each rank's rows stay on its
 * own device, and a step copies only the rows at their edges.
 *
 *     OMPI_CC=heddle mpicc -O3 examples/halo-exchange.c -o halo
 *     mpirun -n 2 ./halo [SIZE [STEPS]] */
// clang-format off
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int width;

/* The rows from `first` on, between two more: a neighbour's halo, or the plate's fixed rim. */
static double *new_rows(int first, int rows)
{
    double *u = malloc(sizeof *u * (rows + 2) * width);
    if (!u)
        MPI_Abort(MPI_COMM_WORLD, 1);
    for (int y = 0; y < rows + 2; y++)
        for (int x = 0; x < width; x++)
            u[y * width + x] = ((first + y) * 37 + x * 11) % 101;
    return u;
}

#pragma omp declare target
static double average(const double *at, int stride)
{
    return (at[-1] + at[1] + at[-stride] + at[stride]) / 4;
}
#pragma omp end declare target

static void relax(const double *u, double *v, int begin, int end)
{
    int n = width;
#pragma omp target teams distribute parallel for collapse(2)
    for (int y = begin; y < end; y++)
        for (int x = 1; x < n - 1; x++)
            v[y * n + x] = average(&u[y * n + x], n);
}

static void step(double *u, double *v, int rows, int above, int below)
{
    int n = width;
    MPI_Request requests[4];
#pragma omp target update from(u[n:n])
#pragma omp target update from(u[rows * n:n])
    MPI_Irecv(&u[0], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&u[(rows + 1) * n], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&u[n], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(&u[rows * n], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);

    relax(u, v, 2, rows); /* these need no halo */

    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
#pragma omp target update to(u[0:n])
#pragma omp target update to(u[(rows + 1) * n:n])
    relax(u, v, 1, 2);
    relax(u, v, rows, rows + 1);
}

static void swap(double **a, double **b)
{
    double *was_a = *a;
    *a = *b;
    *b = was_a;
}

/* The whole plate, on the host and without MPI. */
static double *solve_serially(int size, int steps)
{
    double *u = new_rows(0, size), *v = new_rows(0, size);
    for (int i = 0; i < steps; i++) {
        for (int y = 1; y <= size; y++)
            for (int x = 1; x < width - 1; x++)
                v[y * width + x] = average(&u[y * width + x], width);
        swap(&u, &v);
    }
    free(v);
    return u;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int size = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1000;
    int steps = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 200;
    if (size < ranks || size > 40000) {
        fprintf(stderr, "the size must be from %d to 40000\n", ranks);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    width = size + 2;
    int first = size * rank / ranks, rows = size * (rank + 1) / ranks - first;
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    double *u = new_rows(first, rows), *v = new_rows(first, rows);

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
#pragma omp target data map(to : u[0:(rows + 2) * width], v[0:(rows + 2) * width])
    {
        for (int i = 0; i < steps; i++) {
            step(u, v, rows, above, below);
            swap(&u, &v);
        }
#pragma omp target update from(u[width:rows * width])
    }
    double seconds = MPI_Wtime() - start;

    double *expected = solve_serially(size, steps);
    int is_wrong = memcmp(&u[width], &expected[(first + 1) * width], sizeof *u * rows * width) != 0;
    MPI_Allreduce(MPI_IN_PLACE, &is_wrong, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks, %d steps, %.3f s: %s the serial result\n", ranks, steps, seconds,
               is_wrong ? "DIFFERS from" : "the same as");
    free(expected);
    free(u);
    free(v);
    MPI_Finalize();
    return is_wrong;
}
