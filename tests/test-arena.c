/* What goes to the scratch file comes back, however much it is. */
#include "base/quern-arena.h"

static void test_mapped_bytes_stay(void)
{
    enum {
        PIECE_SIZE = 1000003,
        N_PIECES = 150,
    };
    QuernArena *arena = quern_arena_new(NULL);
    g_autofree guint8 *bytes = g_malloc(PIECE_SIZE);
    const guint8 *pieces[N_PIECES];
    for (int i = 0; i < N_PIECES; i++) {
        pieces[i] = quern_arena_add_mapped(arena, memset(bytes, i, PIECE_SIZE), PIECE_SIZE);
        quern_arena_add_cold(arena, bytes, 7);
    }
    for (int i = 0; i < N_PIECES; i++)
        g_assert_cmpint(memcmp(pieces[i], memset(bytes, i, PIECE_SIZE), PIECE_SIZE), ==, 0);
    quern_arena_unref(arena);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/arena/mapped-bytes-stay", test_mapped_bytes_stay);
    return g_test_run();
}
