// MPI_Wtime is a timer, so the device's copy survives it. Any other MPI call may change the data.
// RUN: %heddle -O2 %s -c -o %t.o && %cc -DLIBRARY %s -c -o %t.library.o
// RUN: %heddle %t.o %t.library.o -o %t
// RUN: env HEDDLE_CPU_LINK_GBS=100 HEDDLE_STATS=%t.json %t && FileCheck %s < %t.json
// CHECK: "bytes_to_device": 800{{[0-9][0-9]}},

// The CPU device keeps such copies only within the rank's share of memory, which here is next to
// none.
// RUN: export MPI_LOCALRANKID=0 MPI_LOCALNRANKS=2000000000
// RUN: env HEDDLE_CPU_LINK_GBS=100 HEDDLE_STATS=%t.json %t
// RUN: FileCheck %s --check-prefix=CROWDED < %t.json
// CROWDED: "bytes_to_device": 1600{{[0-9][0-9]}},
double MPI_Wtime(void);
int MPI_Finalize(void);

#ifdef LIBRARY
double MPI_Wtime(void)
{
    return 0;
}

int MPI_Finalize(void)
{
    return 0;
}
#else
int a[10000] = {1};

int main(void)
{
    int sum = 0;
    for (int round = 0; round < 4; round++) {
        if (round == 3)
            MPI_Finalize();
        MPI_Wtime();
#pragma omp target teams distribute parallel for map(to : a) reduction(+ : sum)
        for (int i = 0; i < 10000; i++)
            sum += a[i];
    }
    return sum != 4;
}
#endif
