// Each block of a grid runs once, however it is split; and many arguments arrive through memory.
// RUN: %heddle -O1 %s -o %t && %validated %t 70000
// RUN: env HEDDLE_VULKAN_WITHOUT=large-grids,host-access %validated %t 1000
#include "../../cuda/Inputs/expect.h"

static void count_teams(int teams)
{
    int *runs = calloc(teams, sizeof *runs);
#pragma omp target teams num_teams(teams) thread_limit(1) map(tofrom : runs [0:teams])
    runs[omp_get_team_num()] += omp_get_num_teams();
    for (int i = 0; i < teams; i++)
        EXPECT(runs[i] == teams);
    free(runs);
}

static void pass_many(long a)
{
    long b = a * 2, c = a * 3, d = a * 4, e = a * 5, f = a * 6, g = a * 7, h = a * 8, i = a * 9;
    long j = a * 10, k = a * 11, l = a * 12, m = a * 13, n = a * 14, found[16];
    char narrow = (char)(a * 15);
#pragma omp target map(from : found)
    {
        long given[16] = {0, a, b, c, d, e, f, g, h, i, j, k, l, m, n, narrow};
        for (int at = 0; at < 16; at++)
            found[at] = given[at];
    }
    for (int at = 0; at < 16; at++)
        EXPECT(found[at] == a * at);
}

static void vary_block(int threads)
{
    int count = 0;
#pragma omp target parallel num_threads(threads) reduction(+ : count)
    count++;
    EXPECT(count == threads);
}

int main(int argc, char **argv)
{
    for (int teams = 1; teams < 8; teams++)
        count_teams(teams);
    count_teams(atoi(argv[1]));
    pass_many(argc);
    pass_many(argc + 1);
    for (int round = 0; round < 4; round++)
        vary_block(round % 2 ? 5 : 64);
}
