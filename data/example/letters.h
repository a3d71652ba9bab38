/* Small enough to be inlined: a profile files these lines under the functions that use them. */
#pragma once

static inline unsigned next_random(unsigned *state)
{
    *state = *state * 1103515245U + 12345U;
    return *state >> 16;
}

static inline int compare_letters(const char *a, const char *b)
{
    while (*a != '\0' && *a == *b) {
        a++;
        b++;
    }
    return *a - *b;
}
