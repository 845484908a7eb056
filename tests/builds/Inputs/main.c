#include <stdio.h>

int part(int);

int main(void)
{
    printf("%d\n", part(41));
    return 0;
}
