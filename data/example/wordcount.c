/* Counts the words of a made-up text and prints the commonest. It is slow on purpose, to give
 * Quern something to find: find_word() goes through the whole list for every word. */
#include "letters.h"

#include <stdio.h>
#include <string.h>

#define SEPARATE __attribute__((noinline))

enum {
    TEXT_LENGTH = 6000,
    MAX_LETTERS = 4,
    N_PRINTED = 5,
};

typedef struct {
    char letters[MAX_LETTERS + 1];
    int count;
} Word;

static Word words[TEXT_LENGTH];
static Word spare[TEXT_LENGTH];
static int n_words;

SEPARATE static void make_word(unsigned *state, Word *word)
{
    unsigned length = 2 + next_random(state) % (MAX_LETTERS - 1);
    for (unsigned i = 0; i < length; i++)
        word->letters[i] = "quernmil"[next_random(state) % 8];
}

SEPARATE static Word *find_word(const char *letters)
{
    for (int i = 0; i < n_words; i++)
        if (compare_letters(words[i].letters, letters) == 0)
            return &words[i];
    return NULL;
}

SEPARATE static void count_words(void)
{
    unsigned state = 1;
    for (int i = 0; i < TEXT_LENGTH; i++) {
        Word word = {.count = 1};
        make_word(&state, &word);
        Word *known = find_word(word.letters);
        if (known)
            known->count++;
        else
            words[n_words++] = word;
    }
}

SEPARATE static void merge(Word *list, int middle, int length)
{
    int left = 0;
    int right = middle;
    for (int i = 0; i < length; i++) {
        if (right == length || (left < middle && list[left].count >= list[right].count))
            spare[i] = list[left++];
        else
            spare[i] = list[right++];
    }
    memcpy(list, spare, (size_t)length * sizeof *list);
}

/* NOLINTNEXTLINE(misc-no-recursion): the example is to show recursion. */
SEPARATE static void sort_by_count(Word *list, int length)
{
    if (length < 2)
        return;
    sort_by_count(list, length / 2);
    sort_by_count(list + length / 2, length - length / 2);
    merge(list, length / 2, length);
}

int main(void)
{
    count_words();
    sort_by_count(words, n_words);
    for (int i = 0; i < N_PRINTED; i++)
        printf("%4d %s\n", words[i].count, words[i].letters);
    return 0;
}
