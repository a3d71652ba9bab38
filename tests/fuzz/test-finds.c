/* Replays the fuzzer's seeds, and each input that once broke something. */
#include "fuzz-profile.h"

enum {
    SMALL_SIZE = 8192,
    N_VARIETIES = 12,
};

static void replay(gconstpointer path)
{
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
    for (guint variety = 0; size < SMALL_SIZE && variety < N_VARIETIES; variety++)
        fuzz_try((const uint8_t *)bytes, size, variety);
}

int main(int argc, char **argv)
{
    static const char *const folders[] = {"profiles", "stacks", "fuzz/finds"};
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_test_build_filename(G_TEST_DIST, folders[i], NULL);
        g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
        g_assert_nonnull(folder);
        for (const char *name; (name = g_dir_read_name(folder));) {
            g_autofree char *test = g_strdup_printf("/%s/%s", folders[i], name);
            g_test_add_data_func_full(test, g_build_filename(path, name, NULL), replay, g_free);
        }
    }
    return g_test_run();
}
