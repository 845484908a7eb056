// Declared, complex and task reductions, scans, and what else needs iterations in order. The host's
// version of each region gives the same answers.
// RUN: %heddle -O2 -Wall -Wextra -Werror %s -o %t && %each-device %t
// RUN: env OMP_TARGET_OFFLOAD=disabled %t
#include "Inputs/expect.h"

#include <complex.h>

enum { N = 203 };

typedef struct {
    float value;
    int index;
} Best;

static Best better(Best a, Best b)
{
    return b.value < a.value || (b.value == a.value && b.index < a.index) ? b : a;
}

static void start_like(Best *copy, const Best *original)
{
    *copy = *original;
}

#pragma omp declare reduction(best:Best \
                              : omp_out = better(omp_out, omp_in)) \
    initializer(omp_priv = {1e9f, -1})
#pragma omp declare reduction(min:Best \
                              : omp_out = better(omp_out, omp_in)) \
    initializer(start_like(&omp_priv, &omp_orig))
#pragma omp declare reduction(total : int, double : omp_out += omp_in)

static void declared(int bins)
{
    Best one = {50, 0}, many[20], *first = many;
    int count = 1;
    double sum = 0.5;
    double complex z = 1, turned = 2;
    for (int i = 0; i < 20; i++)
        many[i] = (Best){1e9f, -1};
#pragma omp target teams distribute parallel for reduction(min : one) \
    reduction(best : first[0 : bins]) reduction(total : count, sum) reduction(+ : z) \
    reduction(* : turned) num_teams(2) thread_limit(32)
    for (int i = 0; i < N; i++) {
        Best own = {(float)((i + 7) % 61), i};
        one = better(one, own);
        first[i % bins] = better(first[i % bins], own);
        count++;
        sum += i;
        z += i * I + 1;
        turned *= I;
    }
    EXPECT(one.index, 54);
    EXPECT(many[54 % bins].index, 54);
    EXPECT(count, N + 1);
    EXPECT(sum, N * (N - 1) / 2 + 0.5);
    EXPECT(z == N + 1 + N * (N - 1) / 2 * I, 1);
    EXPECT(turned == -2 * I, 1);
}

static void scans(void)
{
    int before[N], after[N], sum = 10, most = -1;
#pragma omp target map(sum, most)
    {
#pragma omp parallel for reduction(inscan, + : sum)
        for (int i = 0; i < N; i++) {
            before[i] = sum;
#pragma omp scan exclusive(sum)
            sum += i;
        }
#pragma omp simd reduction(inscan, max : most)
        for (int i = 0; i < N; i++) {
            most = i % 50;
#pragma omp scan inclusive(most)
            after[i] = most;
        }
    }
    for (int i = 0; i < N; i++) {
        EXPECT(before[i], 10 + i * (i - 1) / 2);
        EXPECT(after[i], i < 50 ? i : 49);
    }
    EXPECT(sum, 10 + N * (N - 1) / 2);
}

static void orders(void)
{
    int last = -1, never = -2, i, j, pair = 0, order[N], next = 0;
#pragma omp target parallel for lastprivate(conditional : last, never) map(last, never)
    for (int k = 0; k < N; k++) {
        if (k % 50 == 3)
            last = k;
        if (k < 0)
            never = k;
    }
    EXPECT(last, 153);
    EXPECT(never, -2);

#pragma omp target parallel for collapse(2) lastprivate(pair)
    for (i = 0; i < 9; i++)
        for (j = i + 1; j < 9; j++)
            pair = 10 * i + j;
    EXPECT(pair, 78);

#pragma omp target parallel for ordered map(next)
    for (int k = 0; k < N; k++) {
#pragma omp ordered
        order[next++] = k;
    }
    for (int k = 0; k < N; k++)
        EXPECT(order[k], k);
}

static void broadcasts(void)
{
    int wrong = 0;
#pragma omp target teams num_teams(2) reduction(+ : wrong)
#pragma omp parallel num_threads(8) reduction(+ : wrong)
    for (int round = 0; round < 3; round++) {
        int values[2] = {0};
#pragma omp single copyprivate(values)
        values[1] = round + 1 + omp_get_team_num();
#pragma omp scope firstprivate(values)
        values[1]++;
        wrong += values[1] != round + 1 + omp_get_team_num();
    }
    EXPECT(wrong, 0);
}

static void tasks(void)
{
    int sum = 0, inner = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : sum)
    for (int i = 1; i <= 4; i++) {
#pragma omp target in_reduction(+ : sum) nowait
        sum += i;
#pragma omp task in_reduction(+ : sum)
        sum += 100;
    }
    EXPECT(sum, 410);

#pragma omp target parallel for reduction(task, + : inner)
    for (int i = 0; i < N; i++) {
#pragma omp task in_reduction(+ : inner) depend(out : omp_all_memory)
        inner++;
    }
    EXPECT(inner, N);
}

int main(void)
{
    declared(18);
    scans();
    orders();
    broadcasts();
    tasks();
    return finish();
}
