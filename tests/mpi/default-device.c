// The default device follows the local rank, and no other GPU gets a context. The launchers'
// variables are set by hand here.
// clang-format off
// RUN: %heddle -O2 %s -o %t
// RUN: export HEDDLE_DEVICE=sim HEDDLE_SIM_DEVICES=4 HEDDLE_SIM_STATS=%t.json
// RUN: uses() { want=$1 && shift && test "$(env "$@")" = "$want $want $want" && \
// RUN:          tr -d ' \n' < %t.json | grep -F "\"contexts\":[$want]"; }
// RUN: uses 0 %t
// RUN: uses 3 OMPI_COMM_WORLD_LOCAL_RANK=3 %t
// RUN: uses 2 MV2_COMM_WORLD_LOCAL_RANK=6 %t
// RUN: uses 1 MPI_LOCALRANKID=1 %t
// RUN: uses 2 SLURM_LOCALID=2 %t
// RUN: uses 1 SLURM_LOCALID=0 OMPI_COMM_WORLD_LOCAL_RANK=1 %t
// RUN: uses 0 SLURM_LOCALID=-1 MPI_LOCALRANKID=2x OMPI_COMM_WORLD_LOCAL_RANK=99999999999 %t

// The launcher has left the rank one GPU, or the user or the program chooses.
// RUN: export OMPI_COMM_WORLD_LOCAL_RANK=3
// RUN: uses 0 HEDDLE_SIM_DEVICES=1 %t
// RUN: uses 0 OMP_DEFAULT_DEVICE=0 %t
// RUN: uses 1 OMP_DEFAULT_DEVICE=1 %t
// RUN: uses 0 %t set 0
// RUN: uses 2 OMP_DEFAULT_DEVICE=1 %t set 2
// RUN: %t clause 1 && tr -d ' \n' < %t.json | grep -F '"contexts":[1]'
// RUN: env HEDDLE_DEVICE=cpu %t | grep -x '0 0 0'
// RUN: env OMP_TARGET_OFFLOAD=disabled %t | grep -x '0 0 0'
// RUN: %t set -1 | grep -x -- '-1 -1 4'
// clang-format on
#include <assert.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int table[1024] = {5};
#pragma omp declare target(table)

/* Large enough for its upload to be started early. */
static int data[4096];

static void *ask(void *answer)
{
    *(int *)answer = omp_get_default_device();
    return NULL;
}

int main(int argc, char **argv)
{
    int chosen = argc > 2 ? atoi(argv[2]) : 0, first, in_team, ran_on;
    pthread_t thread;
    pthread_create(&thread, NULL, ask, &first);
    pthread_join(thread, NULL);
    assert(first == omp_get_default_device());

    for (int i = 0; i < 4096; i++)
        data[i] = i;
    if (argc > 2 && !strcmp(argv[1], "clause")) {
#pragma omp target device(chosen) map(to : data) map(from : ran_on)
        ran_on = omp_get_device_num() + data[table[0]] - 5;
        return ran_on != chosen;
    }
    if (argc > 2)
        omp_set_default_device(chosen);
#pragma omp target map(to : data) map(from : ran_on)
    ran_on = omp_get_device_num() + data[table[0]] - 5;

    /* A team inherits the choice, and one that it makes stays within it. */
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1)
        in_team = omp_get_default_device();
    else
        omp_set_default_device(0);
    printf("%d %d %d\n", omp_get_default_device(), in_team, ran_on);
}
