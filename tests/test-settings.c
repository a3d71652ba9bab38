/* settings.ini: what is read from it, and that nothing in it is lost. */
#include "settings/quern-settings.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *get_path(void)
{
    char *path = g_build_filename(g_get_user_config_dir(), "quern", "settings.ini", NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_test_queue_free(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    return path;
}

static void store(const char *text)
{
    g_assert_true(g_file_set_contents(get_path(), text, -1, NULL));
}

static const char *load(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_test_queue_free(text);
    return text;
}

static const char *print_value(GSettings *settings, const char *key)
{
    g_autoptr(GVariant) value = g_settings_get_value(settings, key);
    char *text = g_variant_print(value, FALSE);
    g_test_queue_free(text);
    return text;
}

static void assert_problem(GSettings *settings, const char *end)
{
    const char *problem = quern_settings_get_problem(settings);
    g_assert_nonnull(problem);
    g_assert_nonnull(strstr(problem, get_path()));
    g_assert_cmpstr(strstr(problem, get_path()) + strlen(get_path()), ==, end);
}

/* That file is as the first release wrote it, and is never to change. */
static void test_format_1_opens_whole(void)
{
    const char *text = load(g_test_get_filename(G_TEST_DIST, "settings-format-1.ini", NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    store(text);
    g_autoptr(GSettings) settings = quern_settings_new();
    g_assert_null(quern_settings_get_problem(settings));
    g_assert_cmpuint(g_strv_length(lines), ==, 25);
    for (char **line = lines + 1; **line; line++) {
        g_auto(GStrv) sides = g_strsplit(*line, "=", 2);
        g_autoptr(GVariant) value = g_settings_get_value(settings, sides[0]);
        g_autoptr(GVariant) usual = g_settings_get_default_value(settings, sides[0]);
        g_assert_cmpstr(print_value(settings, sides[0]), ==, sides[1]);
        g_assert_false(g_variant_equal(value, usual));
        g_assert_true(g_settings_set_value(settings, sides[0], value));
    }
    g_assert_cmpstr(load(get_path()), ==, text);
}

static void test_what_is_not_known_is_kept(void)
{
    store(
        "# mine\n[Quern]\nlater=1\neditor = vi \"{file}\"\r\n\n[Later]\nsysroot=\"\nname[de]=x\n");
    g_autoptr(GSettings) settings = quern_settings_new();
    g_assert_cmpstr(print_value(settings, "editor"), ==, "'vi \"{file}\"'");
    g_assert_true(g_settings_set_int(settings, "window-width", 900));
    const char *kept[] = {"# mine\n", "\nlater=1\n", "\nwindow-width=900\n",
                          "\n[Later]\nsysroot=\"\nname[de]=x\n"};
    for (gsize i = 0; i < G_N_ELEMENTS(kept); i++)
        g_assert_nonnull(strstr(load(get_path()), kept[i]));
}

static void test_damage_is_named_and_left_alone(void)
{
    static const char *const cases[][2] = {
        {"[Quern]\n\nstray\n", ":3: this line is not KEY=VALUE, a group or a comment"},
        {"[Quern]\n[Other\n", ":2: this line is not KEY=VALUE, a group or a comment"},
        {"att-syntax=true\n[Quern]\n", ":1: the file must begin with [Quern]"},
        {"[Quern]\nsource-map=[('/a', '/b'), ('/c' '/d')]\n",
         ":2: the value of “source-map” is malformed"},
        {"[Quern]\nwindow-width=wide\nstray\n", ":2: the value of “window-width” is malformed"},
        {"[Quern]\ntree-kind=9\n", ":2: the value of “tree-kind” is out of range"},
        {"[Quern]\neditor='b\xfcro'\n", ":2: the value of “editor” is not UTF-8"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i][0], "sysroot='/below'", NULL);
        store(text);
        g_autoptr(GSettings) settings = quern_settings_new();
        assert_problem(settings, cases[i][1]);
        g_assert_cmpstr(print_value(settings, "sysroot"), ==, "'/below'");
        g_assert_false(quern_settings_learn_substitution(settings, "/old/a.c", "/new/a.c"));
        g_assert_cmpstr(print_value(settings, "source-map"), ==, "[('/old', '/new')]");
        g_settings_reset(settings, "sysroot");
        g_assert_cmpstr(load(get_path()), ==, text);
    }
}

/* No main loop runs here, so the changes have not been noticed when Quern writes. */
static void test_damage_that_comes_and_goes(void)
{
    const char *damaged = "[Quern]\nsource-map=[('/a', '/b']\n";
    g_autoptr(GSettings) settings = quern_settings_new();
    g_assert_true(g_settings_set_int(settings, "window-width", 900));
    store(damaged);
    g_assert_false(g_settings_set_int(settings, "window-width", 800));
    g_assert_false(quern_settings_learn_substitution(settings, "/lost/a.c", "/found/a.c"));
    g_assert_cmpstr(load(get_path()), ==, damaged);

    store("[Quern]\nsource-map=[('/a', '/b')]\n");
    g_assert_true(quern_settings_learn_substitution(settings, "/old/a.c", "/new/a.c"));
    g_assert_null(quern_settings_get_problem(settings));
    g_assert_cmpstr(load(get_path()), ==, "[Quern]\nsource-map=[('/old', '/new'), ('/a', '/b')]\n");
}

static void test_what_is_no_file_is_not_opened(void)
{
    g_assert_cmpint(mkfifo(get_path(), 0600), ==, 0);
    g_autoptr(GSettings) settings = quern_settings_new();
    assert_problem(settings, ": it is not a regular file");
    g_assert_false(g_settings_set_int(settings, "window-width", 900));
}

static void test_an_unreadable_file_is_kept(void)
{
    store("[Quern]\nsysroot='/a'\n");
    g_chmod(get_path(), 0200);
    if (g_access(get_path(), R_OK) == 0) {
        g_test_skip("this user may read any file");
        return;
    }
    g_autoptr(GSettings) settings = quern_settings_new();
    assert_problem(settings, ": you have no permission to read it");
    g_assert_false(g_settings_set_int(settings, "window-width", 900));
    g_chmod(get_path(), 0600);
    g_assert_cmpstr(load(get_path()), ==, "[Quern]\nsysroot='/a'\n");
}

static void test_a_failed_write_is_made_up_for(void)
{
    struct rlimit usual;
    g_autofree char *real = g_strconcat(get_path(), ".real", NULL);
    g_assert_true(g_file_set_contents(real, "[Quern]\n", -1, NULL));
    g_assert_cmpint(symlink("settings.ini.real", get_path()), ==, 0);
    g_autoptr(GSettings) settings = quern_settings_new();
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    gboolean is_saved = g_settings_set_string(settings, "sysroot", "/a");
    setrlimit(RLIMIT_FSIZE, &usual);
    g_assert_false(is_saved);
    assert_problem(settings, ": File too large");
    g_assert_cmpstr(load(real), ==, "[Quern]\n");

    g_assert_true(g_settings_set_string(settings, "editor", "vi"));
    g_assert_null(quern_settings_get_problem(settings));
    g_assert_nonnull(strstr(load(real), "\nsysroot='/a'\n"));
}

static void test_a_thread_keeps_what_another_has_added(void)
{
    store("[Quern]\nsource-map=[('/gone', '/a')]\n");
    g_autoptr(GSettings) settings = quern_settings_new();
    quern_settings_use_thread(settings, TRUE);
    store("[Quern]\nsource-map=[('/gone', '/a'), ('/theirs', '/b')]\n");
    g_settings_set_value(settings, "source-map", g_variant_new_parsed("[('/ours', '/c')]"));
    for (int width = 900; width <= 950; width++) {
        g_assert_true(g_settings_set_int(settings, "window-width", width));
        g_main_context_iteration(NULL, FALSE);
        g_assert_cmpint(g_settings_get_int(settings, "window-width"), ==, width);
    }
    quern_settings_use_thread(settings, FALSE);
    g_assert_cmpstr(load(get_path()), ==,
                    "[Quern]\nsource-map=[('/ours', '/c'), ('/theirs', '/b')]\nwindow-width=950\n");
}

static void test_a_thread_reports_damage_later(void)
{
    g_autoptr(GSettings) settings = quern_settings_new();
    quern_settings_use_thread(settings, TRUE);
    store("[Quern]\nstray\n");
    g_settings_set_int(settings, "window-width", 900);
    g_assert_null(quern_settings_get_problem(settings));
    while (!quern_settings_get_problem(settings))
        g_main_context_iteration(NULL, TRUE);
    g_assert_false(g_settings_set_int(settings, "window-height", 500));
    quern_settings_use_thread(settings, FALSE);
    g_assert_cmpint(g_settings_get_int(settings, "window-width"), ==, 900);
    g_assert_cmpstr(load(get_path()), ==, "[Quern]\nstray\n");
}

int main(int argc, char **argv)
{
    quern_init_process();
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/settings/format-1-opens-whole", test_format_1_opens_whole);
    g_test_add_func("/settings/what-is-not-known-is-kept", test_what_is_not_known_is_kept);
    g_test_add_func("/settings/damage-is-named-and-left-alone",
                    test_damage_is_named_and_left_alone);
    g_test_add_func("/settings/damage-that-comes-and-goes", test_damage_that_comes_and_goes);
    g_test_add_func("/settings/what-is-no-file-is-not-opened", test_what_is_no_file_is_not_opened);
    g_test_add_func("/settings/an-unreadable-file-is-kept", test_an_unreadable_file_is_kept);
    g_test_add_func("/settings/a-failed-write-is-made-up-for", test_a_failed_write_is_made_up_for);
    g_test_add_func("/settings/a-thread-keeps-what-another-has-added",
                    test_a_thread_keeps_what_another_has_added);
    g_test_add_func("/settings/a-thread-reports-damage-later", test_a_thread_reports_damage_later);
    return g_test_run();
}
