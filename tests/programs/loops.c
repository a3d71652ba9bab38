/* Loops whose turns are known, and functions that are inlined under themselves. */
#define INLINE static inline __attribute__((always_inline))
#define REAL static __attribute__((noinline))

static volatile int sink;

REAL void triangle(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            sink++;
}

REAL void leaf(void)
{
    sink++;
}

INLINE void repeat(int n, void (*body)(void))
{
    while (n-- > 0)
        body();
}

REAL void middle(void)
{
    repeat(7, leaf);
}

INLINE void wrap(void (*body)(void))
{
    body();
}

REAL void shared(void)
{
    wrap(leaf);
}

int main(void)
{
    triangle(100);
    repeat(5, middle);
    wrap(shared);
    shared();
    return 0;
}
