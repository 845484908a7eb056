// OMP_NUM_TEAMS and OMP_TEAMS_THREAD_LIMIT bind the teams that no clause sizes.
// RUN: %heddle -O2 %s -o %t
// RUN: env OMP_NUM_TEAMS=9 OMP_NUM_TEAMS_DEV=2 OMP_TEAMS_THREAD_LIMIT=3 %each-device %t
#include "Inputs/expect.h"

#pragma omp begin assumes no_openmp_routines
static int larger(int a, int b)
{
    return a > b ? a : b;
}
#pragma omp end assumes

int main(void)
{
    int teams = 0, threads = 0, settings[2];
#pragma omp target teams reduction(max : teams, threads)
#pragma omp parallel num_threads(8) reduction(max : teams, threads)
    {
        teams = larger(teams, omp_get_num_teams());
        threads = larger(threads, omp_get_num_threads());
    }
    EXPECT(teams, 2);
    EXPECT(threads, 3);

#pragma omp target teams num_teams(4) thread_limit(5) reduction(max : teams, threads)
#pragma omp parallel num_threads(8) reduction(max : teams, threads)
    {
        teams = larger(teams, omp_get_num_teams());
        threads = larger(threads, omp_get_num_threads());
    }
    EXPECT(teams, 4);
    EXPECT(threads, 5);

#pragma omp target
    {
        settings[0] = omp_get_max_teams();
        settings[1] = omp_get_teams_thread_limit();
    }
    EXPECT(settings[0], 2);
    EXPECT(settings[1], 3);
    return finish();
}
