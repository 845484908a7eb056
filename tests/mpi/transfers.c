// MPI reads and writes memory that a call does not name, and between calls. The transfer optimiser
// must neither hand it stale bytes nor keep a device copy that it has outdated.
// REQUIRES: openmpi
// UNSUPPORTED: sanitized
// RUN: %mpicc -O2 -Wall -Werror %s -o %t
// RUN: %mpirun -n 2 %t
// RUN: env HEDDLE_CPU_LINK_GBS=0.1 %mpirun -n 2 %t
// RUN: env HEDDLE_DEVICE=sim HEDDLE_SIM_DEVICES=2 %mpirun -n 2 %t
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Too large to be sent with the first message, or for its copies to be made at once. */
enum { N = 2048, ROUNDS = 3 };
#define WORLD MPI_COMM_WORLD

static int rank, peer, failures;

static int value_of(int of_rank, int round)
{
    return 1000 * round + 10 * of_rank + 1;
}

/* Leaves the host owed the result. */
static void produce(int *a, int value)
{
#pragma omp target teams distribute parallel for map(from : a [0:N])
    for (int i = 0; i < N; i++)
        a[i] = value + i;
}

/* Leaves the device with a copy. */
static int count_others(const int *a, int value)
{
    int others = 0;
#pragma omp target teams distribute parallel for map(to : a [0:N]) reduction(+ : others)
    for (int i = 0; i < N; i++)
        others += a[i] != value + i;
    return others;
}

static void expect_at(int line, int is_right)
{
    if (!is_right)
        printf("rank %d, line %d: wrong data\n", rank, line);
    failures += !is_right;
}
#define EXPECT(a, value) expect_at(__LINE__, !count_others(a, value))

static int out[N], in[N];

static void blocking(int round)
{
    produce(out, value_of(rank, round));
    produce(in, -1); /* which must not arrive after the message */
    MPI_Sendrecv(out, N, MPI_INT, peer, 0, in, N, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
    EXPECT(in, value_of(peer, round));
}

/* The device is given the buffer while the receive is pending, as happens when a kernel for the
 * interior maps a whole array. The message then lands in a call that does not name the buffer. */
static void nonblocking(int round)
{
    MPI_Request requests[2];
    MPI_Irecv(in, N, MPI_INT, peer, 0, WORLD, &requests[0]);
    count_others(in, 0);
    MPI_Barrier(WORLD);
    produce(out, value_of(rank, round));
    MPI_Isend(out, N, MPI_INT, peer, 0, WORLD, &requests[1]);
    count_others(in, 0);
    for (int is_done = 0; !is_done;)
        MPI_Testall(2, requests, &is_done, MPI_STATUSES_IGNORE);
    EXPECT(in, value_of(peer, round));
}

static void persistent(void)
{
    MPI_Request requests[2];
    MPI_Recv_init(in, N, MPI_INT, peer, 0, WORLD, &requests[0]);
    MPI_Send_init(out, N, MPI_INT, peer, 0, WORLD, &requests[1]);
    for (int round = 0; round < ROUNDS; round++) {
        produce(out, value_of(rank, round));
        MPI_Startall(2, requests);
        count_others(in, 0);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        EXPECT(in, value_of(peer, round));
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* No call is given the buffer: its address is in the type. */
static void absolute_type(int round)
{
    MPI_Aint address;
    MPI_Datatype type;
    MPI_Get_address(out, &address);
    MPI_Type_create_hindexed_block(1, N, &address, MPI_INT, &type);
    MPI_Type_commit(&type);
    produce(out, value_of(rank, round));
    MPI_Bcast(MPI_BOTTOM, 1, type, round % 2, WORLD);
    EXPECT(out, value_of(round % 2, round));
    MPI_Type_free(&type);
}

/* MPI calls this, and reads the result as soon as it returns. */
static void larger(void *from, void *to, int *count, MPI_Datatype *type)
{
    int *a = from, *b = to, n = *count;
#pragma omp target teams distribute parallel for map(to : a [0:n]) map(tofrom : b [0:n])
    for (int i = 0; i < n; i++)
        b[i] = a[i] > b[i] ? a[i] : b[i];
}

static void collectives(int round)
{
    produce(out, value_of(rank, round));
    MPI_Allreduce(MPI_IN_PLACE, out, N, MPI_INT, MPI_MIN, WORLD);
    EXPECT(out, value_of(0, round));

    MPI_Op op;
    MPI_Request request;
    MPI_Op_create(larger, 1, &op);
    produce(out, value_of(rank, round));
    MPI_Iallreduce(out, in, N, MPI_INT, op, WORLD, &request);
    count_others(in, 0);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(in, value_of(1, round));
    MPI_Op_free(&op);
}

static void one_sided(void)
{
    MPI_Win window;
    MPI_Win_create(in, sizeof in, 1, MPI_INFO_NULL, WORLD, &window);
    for (int round = 0; round < ROUNDS; round++) {
        produce(in, -1);
        MPI_Win_fence(0, window);
        produce(out, value_of(rank, round));
        MPI_Put(out, N, MPI_INT, peer, 0, N, MPI_INT, window);
        count_others(in, 0);
        MPI_Win_fence(0, window);
        EXPECT(in, value_of(peer, round));

        produce(in, value_of(rank, -round));
        MPI_Win_fence(0, window);
        MPI_Get(out, N, MPI_INT, peer, 0, N, MPI_INT, window);
        count_others(out, 0);
        MPI_Win_fence(0, window);
        EXPECT(out, value_of(peer, -round));
    }
    MPI_Win_free(&window);
}

/* The other process stores straight into this one's memory, and no call says when. */
static void shared_window(void)
{
    MPI_Win window;
    MPI_Aint size;
    int *mine, *theirs, unit;
    MPI_Win_allocate_shared(sizeof(int[N + 1]), 1, MPI_INFO_NULL, WORLD, &mine, &window);
    MPI_Win_shared_query(window, peer, &size, &unit, &theirs);
    mine[N] = 0;
    MPI_Barrier(WORLD);
    for (int round = 0; round < ROUNDS; round++) {
        produce(theirs, value_of(rank, round));
        __atomic_fetch_add(&theirs[N], 1, __ATOMIC_RELEASE);
        while (__atomic_load_n(&mine[N], __ATOMIC_ACQUIRE) < 2 * round + 1)
            continue;
        EXPECT(mine, value_of(peer, round));
        __atomic_fetch_add(&theirs[N], 1, __ATOMIC_RELEASE);
        while (__atomic_load_n(&mine[N], __ATOMIC_ACQUIRE) < 2 * round + 2)
            continue;
    }
    MPI_Win_free(&window);
}

/* Any MPI can follow the addresses of the CPU device. */
static void device_addresses(int round)
{
    int *from = out, *to = in;
    produce(out, value_of(rank, round));
#pragma omp target data map(to : from [0:N]) map(from : to [0:N])
#pragma omp target data use_device_ptr(from, to)
    MPI_Sendrecv(from, N, MPI_INT, peer, 0, to, N, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
    EXPECT(in, value_of(peer, round));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    peer = !rank;
    for (int round = 0; round < ROUNDS; round++) {
        blocking(round);
        nonblocking(round + 10);
        absolute_type(round + 20);
        collectives(round + 30);
        if (!strcmp(getenv("HEDDLE_DEVICE"), "cpu"))
            device_addresses(round + 40);
    }
    persistent();
    one_sided();
    shared_window();
    MPI_Finalize();
    return failures != 0;
}
