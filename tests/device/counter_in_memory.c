// A lone thread's loop ends when its counter is in memory, which idle lanes do not load.
// RUN: %heddle -O2 %s -o %t && %each-device %t
int cells[2];
int *volatile counter, *volatile choice;
#pragma omp declare target(cells, counter, choice)

int main(void)
{
    int rounds = 0;
#pragma omp target map(rounds)
    {
        counter = &cells[0];
        choice = &cells[1];
        for (*counter = 0; cells[*choice] < 5; ++*counter)
            rounds++;
    }
    return rounds != 5;
}
