/* Calls that are shared, and a library that calls back. */
#include <stdlib.h>
#include <string.h>

enum {
    N_NUMBERS = 300
};

static volatile int sink;
static int numbers[N_NUMBERS];

static void spin(int n)
{
    while (n-- > 0)
        sink++;
}

static void middle(int n)
{
    spin(n);
    spin(1);
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void shuffle_and_sort(int n)
{
    for (int i = 0; i < n; i++)
        numbers[i] = i * 7919 % 1009;
    qsort(numbers, (size_t)n, sizeof *numbers, compare);
}

static void left(void)
{
    middle(3000);
    shuffle_and_sort(N_NUMBERS);
}

static void right(void)
{
    middle(10);
    for (int i = 0; i < 50; i++)
        free(strdup("text"));
}

int main(void)
{
    left();
    right();
    return 0;
}
