#include "settings/quern-settings.h"

#include "code/quern-path.h"
#include "config.h"
#include "settings/quern-settings-file.h"

#include <locale.h>
#include <malloc.h>
#include <signal.h>

static void pass_over_signal(int number)
{
}

void quern_init_process(void)
{
    /* Left to itself, glibc raises this limit, and then copies growing arrays and keeps the old. */
    mallopt(M_MMAP_THRESHOLD, 1024 * 1024);
    /* So a write past "ulimit -f" fails, and is cleaned up. Children would inherit SIG_IGN. */
    (void)signal(SIGXFSZ, pass_over_signal);
    (void)setlocale(LC_ALL, "");
    g_autofree char *messages = quern_find_companion("po", "share/locale", QUERN_LOCALEDIR);
    bindtextdomain(GETTEXT_PACKAGE, messages);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

/* The schema that was built with this program comes before any other release's. */
static GSettingsSchema *find_schema(void)
{
    static const char *const beside_program[] = {"data", "../data", "../share/glib-2.0/schemas"};
    for (gsize i = 0; i < G_N_ELEMENTS(beside_program); i++) {
        g_autofree char *folder = quern_build_program_path(beside_program[i]);
        g_autoptr(GSettingsSchemaSource) source =
            g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL);
        GSettingsSchema *schema =
            source ? g_settings_schema_source_lookup(source, QUERN_APP_ID, FALSE) : NULL;
        if (schema)
            return schema;
    }
    GSettingsSchemaSource *installed = g_settings_schema_source_get_default();
    return installed ? g_settings_schema_source_lookup(installed, QUERN_APP_ID, TRUE) : NULL;
}

static char *build_settings_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "quern", "settings.ini", NULL);
}

GSettings *quern_settings_new(void)
{
    g_autoptr(GSettingsSchema) schema = find_schema();
    if (!schema)
        return NULL;
    g_autofree char *path = build_settings_path();
    g_autoptr(QuernSettingsFile) file = quern_settings_file_new(path, schema);
    return g_settings_new_full(schema, G_SETTINGS_BACKEND(file), NULL);
}

gboolean quern_settings_are_stored(void)
{
    g_autofree char *path = build_settings_path();
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

GSettings *quern_settings_new_if_stored(void)
{
    static int has_warned;
    GSettings *settings = quern_settings_are_stored() ? quern_settings_new() : NULL;
    if (quern_settings_get_problem(settings) &&
        g_atomic_int_compare_and_exchange(&has_warned, FALSE, TRUE))
        quern_settings_print_problem(settings);
    return settings;
}

static QuernSettingsFile *get_file(GSettings *settings)
{
    g_autoptr(GObject) backend = NULL;
    g_object_get(settings, "backend", &backend, NULL);
    return QUERN_SETTINGS_FILE(backend);
}

void quern_settings_use_thread(GSettings *settings, gboolean uses_thread)
{
    g_return_if_fail(G_IS_SETTINGS(settings));
    quern_settings_file_use_thread(get_file(settings), uses_thread);
}

const char *quern_settings_get_problem(GSettings *settings)
{
    return settings ? quern_settings_file_get_problem(get_file(settings)) : NULL;
}

void quern_settings_print_problem(GSettings *settings)
{
    g_return_if_fail(quern_settings_get_problem(settings));
    g_autofree char *warning =
        g_strdup_printf(_("warning: %s"), quern_settings_get_problem(settings));
    g_printerr("%s: %s\n", g_get_prgname(), warning);
}

void quern_settings_watch_problem(GSettings *settings, GCallback on_change, gpointer object)
{
    g_return_if_fail(G_IS_SETTINGS(settings) && G_IS_OBJECT(object));
    g_signal_connect_object(get_file(settings), "problem-changed", on_change, object,
                            G_CONNECT_SWAPPED);
}

GVariant *quern_settings_dup_formulas(GSettings *settings)
{
    return settings ? g_settings_get_value(settings, "formulas") : NULL;
}

static void add_stored_search_paths(QuernSearchPaths *search_paths, GSettings *settings)
{
    g_autoptr(GVariant) substitutions = g_settings_get_value(settings, "source-map");
    g_auto(GStrv) folders = g_settings_get_strv(settings, "source-folders");
    for (gsize i = 0; i < g_variant_n_children(substitutions); i++) {
        const char *from;
        const char *to;
        g_variant_get_child(substitutions, i, "(&s&s)", &from, &to);
        quern_search_paths_add_substitution(search_paths, from, to);
    }
    for (char **folder = folders; *folder; folder++)
        quern_search_paths_add_folder(search_paths, *folder);
    g_ptr_array_add(search_paths->sysroots, g_settings_get_string(settings, "sysroot"));
}

QuernFinder *quern_settings_make_finder(GSettings *settings, const QuernSearchPaths *first,
                                        QuernProfile *profile)
{
    g_auto(QuernSearchPaths) search_paths = {0};
    quern_search_paths_init(&search_paths);
    if (first) {
        for (guint i = 0; i < first->substitutions->len; i += 2)
            quern_search_paths_add_substitution(&search_paths, first->substitutions->pdata[i],
                                                first->substitutions->pdata[i + 1]);
        for (guint i = 0; i < first->folders->len; i++)
            quern_search_paths_add_folder(&search_paths, first->folders->pdata[i]);
        for (guint i = 0; i < first->sysroots->len; i++)
            g_ptr_array_add(search_paths.sysroots, g_strdup(first->sysroots->pdata[i]));
    }
    if (settings)
        add_stored_search_paths(&search_paths, settings);
    return quern_finder_new(profile, &search_paths);
}

gboolean quern_settings_learn_substitution(GSettings *settings, const char *recorded,
                                           const char *local)
{
    g_return_val_if_fail(G_IS_SETTINGS(settings), FALSE);
    quern_settings_file_refresh(get_file(settings));
    g_autofree char *raw_from = NULL;
    g_autofree char *raw_to = NULL;
    quern_path_infer_substitution(recorded, local, &raw_from, &raw_to);
    g_autofree char *from = g_utf8_make_valid(raw_from, -1);
    g_autofree char *to = g_utf8_make_valid(raw_to, -1);
    g_autoptr(GVariant) learned = g_variant_ref_sink(g_variant_new("(ss)", from, to));
    g_autoptr(GVariant) stored = g_settings_get_value(settings, "source-map");
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ss)"));
    g_variant_builder_add_value(&list, learned);
    for (gsize i = 0; i < g_variant_n_children(stored); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(stored, i);
        if (!g_variant_equal(entry, learned))
            g_variant_builder_add_value(&list, entry);
    }
    return g_settings_set_value(settings, "source-map", g_variant_builder_end(&list));
}

QuernNames *quern_settings_make_names(GSettings *settings, QuernFinder *finder, QuernNames *leader)
{
    g_autoptr(GVariant) corrections = settings ? g_settings_get_value(settings, "own-code") : NULL;
    return quern_names_new(quern_finder_get_profile(finder), finder, corrections, leader);
}

gboolean quern_settings_correct_own_code(GSettings *settings, const char *project,
                                         const char *pattern, gboolean is_own)
{
    g_return_val_if_fail(G_IS_SETTINGS(settings), FALSE);
    quern_settings_file_refresh(get_file(settings));
    g_autofree char *valid = pattern ? g_utf8_make_valid(pattern, -1) : NULL;
    g_autoptr(GVariant) stored = g_settings_get_value(settings, "own-code");
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ssb)"));
    for (gsize i = 0; i < g_variant_n_children(stored); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(stored, i);
        const char *its_project;
        const char *its_pattern;
        g_variant_get(entry, "(&s&sb)", &its_project, &its_pattern, NULL);
        if (!g_str_equal(its_project, project) || (valid && !g_str_equal(its_pattern, valid)))
            g_variant_builder_add_value(&list, entry);
    }
    if (valid)
        g_variant_builder_add(&list, "(ssb)", project, valid, is_own);
    return g_settings_set_value(settings, "own-code", g_variant_builder_end(&list));
}

QuernListingOptions quern_settings_get_listing_options(GSettings *settings)
{
    /* Text takes long to lay out, so of a large file only what is near the function is listed. */
    return (QuernListingOptions){
        .file = QUERN_HOTTEST_FILE,
        .context = 200,
        .max_whole_lines = 5000,
        .att_syntax = settings && g_settings_get_boolean(settings, "att-syntax"),
        .with_bytes = settings && g_settings_get_boolean(settings, "instruction-bytes")};
}
