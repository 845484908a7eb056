// Atomics of every form lose no update, and barriers, single, sections and critical order threads.
// RUN: %heddle -O0 %s -o %t && %each-device %t
// RUN: %heddle -O3 -Wall -Wextra -Werror %s -o %t && %each-device %t
#include "Inputs/expect.h"

enum { N = 500, THREADS = 21 };

#pragma omp declare target
static int counted(int *calls, int value)
{
#pragma omp atomic
    ++*calls;
    return value;
}
#pragma omp end declare target

static void updates(void)
{
    struct {
        int down, flipped, calls, bins[2], mixed;
        unsigned char wrapped;
        unsigned long shifted;
        float sum;
        double halved;
    } s = {.shifted = 1, .halved = 1024, .flipped = 3};
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) {
#pragma omp atomic
        s.down -= i;
#pragma omp atomic update seq_cst
        s.flipped = counted(&s.calls, 10) - s.flipped;
#pragma omp atomic
        s.bins[counted(&s.calls, i % 2)]++;
#pragma omp atomic
        s.mixed += 1.5;
#pragma omp atomic
        s.wrapped = 1 + s.wrapped;
#pragma omp atomic
        s.shifted <<= i < 40;
#pragma omp atomic
        s.sum += 0.25;
#pragma omp atomic
        s.halved /= i < 12 ? 2 : 1;
    }
    EXPECT(s.down, -N * (N - 1) / 2);
    EXPECT(s.flipped, 3);
    EXPECT(s.calls, 2 * N);
    EXPECT(s.bins[1], N / 2);
    EXPECT(s.mixed, N);
    EXPECT(s.wrapped, N % 256);
    EXPECT(s.shifted, 1ul << 40);
    EXPECT(s.sum, N / 4);
    EXPECT(s.halved, 0.25);
}

static void captures(void)
{
    int taken[N] = {0}, before = 0, after = 0, block = 0, swapped = N, most = -1, owner = -1;
    long swapped_out = 0;
    int winners = 0, written = 0, read = 0;
#pragma omp target teams distribute parallel for defaultmap(tofrom : scalar) \
    reduction(+ : swapped_out, winners)
    for (int i = 0; i < N; i++) {
        long a, b, c;
        int old, won;
#pragma omp atomic capture
        a = before++;
#pragma omp atomic capture
        b = after += 2;
#pragma omp atomic capture
        {
            block = block - 1;
            c = block;
        }
#pragma omp atomic capture
        {
            old = swapped;
            swapped = i;
        }
#pragma omp atomic compare
        most = most < i ? i : most;
#pragma omp atomic compare capture
        {
            won = owner == -1;
            if (won) {
                owner = i;
            }
        }
        swapped_out += old;
        winners += won;
#pragma omp atomic
        taken[a] += 1;
#pragma omp atomic
        taken[b / 2 - 1] += 10;
#pragma omp atomic
        taken[-c - 1] += 100;
        if (i == 9) {
#pragma omp atomic write
            written = 42;
#pragma omp atomic read
            read = written;
        }
    }
    for (int i = 0; i < N; i++)
        EXPECT(taken[i], 111);
    EXPECT(swapped_out + swapped, N * (N + 1) / 2);
    EXPECT(most, N - 1);
    EXPECT(winners, 1);
    EXPECT(read, 42);
}

static void team(void)
{
    int ring[THREADS], next[THREADS], seen[THREADS], parts[3] = {0};
    int once = 0, masked = 0, guarded = 0, last = 0;
#pragma omp target defaultmap(tofrom : scalar)
    {
#pragma omp parallel num_threads(THREADS)
        {
            int me = omp_get_thread_num();
            ring[me] = me * me;
#pragma omp barrier
            next[me] = ring[(me + 1) % THREADS];
#pragma omp single
            once++;
            seen[me] = once;
#pragma omp master
            masked += 1;
#pragma omp barrier
#pragma omp masked filter(3)
            masked += 10 * me;
#pragma omp critical(named)
            guarded = guarded + me;
#pragma omp sections lastprivate(last)
            {
                parts[0] += last = 1;
#pragma omp section
                parts[1] += last = 2;
#pragma omp section
                parts[2] += last = 3;
            }
        }
    }
    for (int i = 0; i < THREADS; i++) {
        EXPECT(next[i], (i + 1) % THREADS * ((i + 1) % THREADS));
        EXPECT(seen[i], 1);
    }
    EXPECT(masked, 31);
    EXPECT(guarded, THREADS * (THREADS - 1) / 2);
    EXPECT(parts[0] * 1000 + parts[1] * 100 + parts[2] * 10 + last, 1233);
}

/* Where lanes cannot wait for one another, the team has one thread. */
static void locks(void)
{
    int locked = 0, threads = 0;
#pragma omp target defaultmap(tofrom : scalar)
    {
        omp_lock_t lock;
        omp_init_lock(&lock);
#pragma omp parallel num_threads(THREADS)
        {
            omp_set_lock(&lock);
            locked++;
            threads = omp_get_num_threads();
            omp_unset_lock(&lock);
        }
    }
    EXPECT(locked, threads);
    EXPECT(threads == THREADS || threads == 1, 1);
}

static void sizes(int wanted, int in_parallel)
{
    int teams = 0, threads = 0, limit = 0;
#pragma omp target teams distribute parallel for num_teams(wanted++) thread_limit(6) \
    num_threads(4) if (parallel \
                       : in_parallel) map(teams, threads, limit)
    for (int i = 0; i < 1; i++) {
        teams = omp_get_num_teams();
        threads = omp_get_num_threads();
        limit = omp_get_thread_limit();
    }
    EXPECT(teams, wanted - 1);
    EXPECT(threads, in_parallel ? 4 : 1);
    EXPECT(limit, 6);
}

int main(void)
{
    updates();
    captures();
    team();
    locks();
    sizes(5, 1);
    sizes(2, 0);
    return finish();
}
