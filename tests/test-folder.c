/* The list of a folder's profiles, with no display. */
#include "present/quern-folder-table.h"
#include "session/quern-folder-model.h"
#include "support.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#define await(condition)                                                                           \
    while (!(condition))                                                                           \
    g_main_context_iteration(NULL, TRUE)

static char *folder;
static QuernSession *session;
static QuernOpener *opener;
static QuernFolderModel *model;
static QuernTableModel *rows;
static char *refusal;

static char *locate(const char *name)
{
    return g_build_filename(folder, name, NULL);
}

static void write_file(const char *name, const char *text, guint minute)
{
    g_autofree char *path = locate(name);
    g_autofree char *hidden = locate(".new");
    const struct timespec time = {.tv_sec = 1700000000 + 60 * minute};
    g_assert_true(g_file_set_contents_full(hidden, text, -1, 0, 0600, NULL));
    g_assert_no_errno(utimensat(AT_FDCWD, hidden, (struct timespec[]){time, time}, 0));
    g_assert_no_errno(g_rename(hidden, path));
}

static void write_profile(const char *name, guint cost, guint minute)
{
    g_autofree char *text = g_strdup_printf(
        "version: 1\ncmd: run %s\nevents: Ir\nfn=main\n1 %u\nfn=helper\n1 0\n", name, cost);
    write_file(name, text, minute);
}

static void note_refusal(gpointer emitter, const char *message)
{
    g_free(refusal);
    refusal = g_strdup(message);
}

static void remove_folder(gpointer unused)
{
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(names));) {
        g_autofree char *path = locate(name);
        g_assert_no_errno(g_remove(path));
    }
    g_assert_no_errno(g_rmdir(folder));
    g_clear_pointer(&folder, g_free);
}

static void start(gboolean has_list)
{
    folder = g_dir_make_tmp("quern-XXXXXX", NULL);
    g_test_queue_destroy(remove_folder, NULL);
    g_test_queue_unref(session = quern_session_new(NULL));
    g_test_queue_unref(opener = quern_opener_new(session));
    write_profile("c.out", 300, 1);
    write_profile("a.out", 20, 2);
    write_profile("b.out", 1, 3);
    if (!has_list)
        return;
    g_test_queue_unref(model = quern_folder_model_new(opener));
    rows = QUERN_TABLE_MODEL(model);
    quern_table_model_keep_cursor(rows);
    g_signal_connect(model, "refused", G_CALLBACK(note_refusal), NULL);
}

static void await_load(void)
{
    await(!quern_opener_get_progress(opener) && !quern_session_is_busy(session));
}

static void open_location(const char *name)
{
    g_autofree char *path = locate(name);
    quern_opener_open(opener, (const char *const[]){path, NULL}, QUERN_OPEN_REPLACE);
    await_load();
}

static gint64 get_total(void)
{
    await_load();
    return quern_session_get_context(session)->costs->totals[QUERN_SLOT_EVENTS];
}

static void append_cell(GString *text, QuernTable *table, guint row, const char *id)
{
    for (guint i = 0; i < quern_table_get_n_columns(table); i++) {
        if (g_strcmp0(quern_table_get_column(table, i)->id, id) != 0)
            continue;
        g_auto(QuernCell) cell = {0};
        quern_table_get_cell(table, row, i, &cell);
        g_autofree char *label = quern_cell_dup_label(&cell, TRUE);
        g_string_append(text, label);
    }
}

/* "NAME=CELL " for each row. */
static gboolean shows(const char *column, const char *expected)
{
    QuernTable *table = quern_table_model_get_table(rows);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint row = 0; table && row < quern_table_get_n_rows(table); row++) {
        append_cell(text, table, row, "name");
        append_cell(g_string_append_c(text, '='), table, row, column);
        g_string_append_c(text, ' ');
    }
    return !quern_view_model_is_busy(QUERN_VIEW_MODEL(model)) &&
           g_str_equal(g_strchomp(text->str), expected);
}

static void list(const char *totals)
{
    open_location("");
    g_assert_true(quern_folder_model_is_listed(model));
    quern_folder_model_set_shown(model, TRUE);
    await(shows("total", totals));
}

static void assert_refused(const char *piece)
{
    await(refusal);
    g_autofree char *message = g_steal_pointer(&refusal);
    assert_contains(message, piece);
}

static gint64 step(int direction)
{
    quern_folder_model_step(model, direction);
    await(!quern_folder_model_is_stepping(model));
    return get_total();
}

static void test_adds_up_without_a_list(void)
{
    start(FALSE);
    open_location("");
    g_assert_cmpint(get_total(), ==, 321);
}

static void test_one_run_opens(void)
{
    start(TRUE);
    write_file("a.out", "int main;\n", 2);
    write_file("b.out", "", 3);
    write_profile("c.out.1", 4, 1);
    write_profile("c.out.old", 5000, 0);
    open_location("");
    g_assert_false(quern_folder_model_is_listed(model));
    g_assert_cmpint(get_total(), ==, 304);
}

static void test_rows_follow_the_folder(void)
{
    start(TRUE);
    list("b.out=1 a.out=20 c.out=300");
    g_assert_null(quern_session_get_profile(session));
    quern_table_model_move_cursor(rows, 1);
    write_profile("d.out", 4, 4);
    await(shows("total", "d.out=4 b.out=1 a.out=20 c.out=300"));
    g_assert_cmpuint(quern_table_model_get_cursor(rows), ==, 2);

    write_profile("c.out", 3000, 5);
    write_profile("d.out.1", 40, 4);
    g_autofree char *gone = locate("b.out");
    g_assert_no_errno(g_remove(gone));
    await(shows("total", "c.out=3,000 d.out=44 a.out=20"));
    quern_table_model_sort_by(rows, "name");
    await(shows("total", "a.out=20 c.out=3,000 d.out=44"));
    assert_text(quern_folder_model_dup_status(model), "3 profiles · total: Instructions");
}

static void test_other_files_say_so(void)
{
    start(TRUE);
    g_autofree char *pipe = locate("pipe");
    g_assert_no_errno(mkfifo(pipe, 0600));
    write_file("notes", "to do\n", 9);
    write_file("b.out", "", 3);
    /* It is named like a dump, but after its own process. */
    write_file("a.out.77", "version: 1\npid: 77\ncmd: other\nevents: Ir\nfn=f\n1 7\n", 8);
    list("a.out.77=7 b.out= a.out=20 c.out=300 notes=");
    await(shows("command",
                "a.out.77=other b.out=empty a.out=run a.out c.out=run c.out notes=no profile"));
    quern_table_model_activate_row(rows, 1);
    assert_refused("b.out · the file is empty");
    quern_table_model_check_row(rows, 4);
    assert_refused("not a callgrind profile");
    g_assert_cmpuint(quern_folder_model_count_marks(model), ==, 0);
}

static void test_open_add_up_and_compare(void)
{
    start(TRUE);
    list("b.out=1 a.out=20 c.out=300");
    quern_table_model_activate_row(rows, 1);
    g_assert_cmpint(get_total(), ==, 20);
    quern_folder_model_add_up(model);
    g_assert_cmpint(get_total(), ==, 321);
    quern_opener_reload(opener);
    g_assert_cmpint(get_total(), ==, 321);
    quern_folder_model_compare(model);
    assert_refused("Mark the two");

    quern_table_model_check_row(rows, 0);
    quern_table_model_move_cursor(rows, 2);
    quern_folder_model_compare(model);
    await_load();
    assert_text(quern_opener_describe_sides(opener), "c.out → b.out");
    quern_table_model_check_row(rows, 1);
    quern_folder_model_compare(model);
    await_load();
    assert_text(quern_opener_describe_sides(opener), "a.out → b.out");
    quern_folder_model_add_up(model);
    g_assert_cmpint(get_total(), ==, 21);
    g_assert_null(quern_session_get_baseline(session));
    quern_folder_model_clear_marks(model);
    g_assert_cmpint(quern_table_model_get_check(rows, 0), ==, QUERN_CHECK_OFF);
}

static void test_steps_from_a_file(void)
{
    start(TRUE);
    write_file("between", "int main;\n", 2);
    open_location("b.out");
    const QuernCosts *costs = quern_session_get_context(session)->costs;
    quern_session_select(session, costs, function_of(costs, "helper"));
    g_assert_cmpint(step(1), ==, 20);
    costs = quern_session_get_context(session)->costs;
    g_assert_cmpuint(quern_session_get_selected(session), ==, function_of(costs, "helper"));
    g_assert_cmpint(step(1), ==, 300);
    g_assert_cmpint(step(1), ==, 300);
    assert_refused("the last");

    write_profile("d.out", 4, 4);
    quern_folder_model_step(model, -1);
    quern_folder_model_step(model, -1);
    g_assert_cmpint(step(-1), ==, 4);
    quern_table_model_set_sort(rows, (QuernSort){"name", TRUE});
    g_assert_cmpint(step(-1), ==, 300);
    quern_folder_model_set_shown(model, TRUE);
    await(shows("total", "a.out=20 b.out=1 c.out=300 d.out=4 between="));
    g_assert_cmpuint(quern_table_model_get_cursor(rows), ==, 2);
    g_assert_false(quern_folder_model_is_listed(model));
}

static void test_opening_overtakes_a_step(void)
{
    start(TRUE);
    open_location("b.out");
    quern_folder_model_step(model, 1);
    open_location("c.out");
    g_assert_false(quern_folder_model_is_stepping(model));
    g_assert_cmpint(quern_session_get_context(session)->costs->totals[QUERN_SLOT_EVENTS], ==, 300);
}

static gboolean fits(const char *text, gpointer width)
{
    return g_utf8_strlen(text, -1) <= GPOINTER_TO_INT(width);
}

static void test_cut_names_stay_apart(void)
{
    static const char *const labels[] = {
        "/srv/www/shop/releases/current/admin/pages/index.php --cache=on",
        "/srv/www/shop/releases/current/public/pages/index.php --cache=on",
        "/srv/www/shop/releases/current/public/pages/käse.php --cache=on",
        "/srv/www/shop/releases/current/public/pages/käse.php --cache=off",
        "cachegrind.out.0123456789abcdef0123456789abcdef01.gz",
        "cachegrind.out.0123456789abcdef0123456789abcdef02.gz",
        "cachegrind.out",
    };
    QuernRivals *rivals = quern_rivals_new();
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++)
        quern_rivals_add(rivals, labels[i]);
    for (int width = 20; width <= quern_rivals_get_width(rivals); width++) {
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
            char *text = quern_rivals_fit(rivals, labels[i], fits, GINT_TO_POINTER(width));
            g_assert_true(g_utf8_validate(text, -1, NULL) && fits(text, GINT_TO_POINTER(width)));
            g_assert_true(g_str_equal(text, labels[i]) || strstr(text, "…"));
            g_assert_true(g_hash_table_add(seen, text));
        }
    }
    assert_text(quern_rivals_fit(rivals, labels[2], fits, GINT_TO_POINTER(40)),
                "/srv…/public/pages/käse.php --cache=on");
    quern_rivals_free(rivals);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/folder/adds-up-without-a-list", test_adds_up_without_a_list);
    g_test_add_func("/folder/one-run-opens", test_one_run_opens);
    g_test_add_func("/folder/rows-follow-the-folder", test_rows_follow_the_folder);
    g_test_add_func("/folder/other-files-say-so", test_other_files_say_so);
    g_test_add_func("/folder/open-add-up-and-compare", test_open_add_up_and_compare);
    g_test_add_func("/folder/steps-from-a-file", test_steps_from_a_file);
    g_test_add_func("/folder/cut-names-stay-apart", test_cut_names_stay_apart);
    g_test_add_func("/folder/opening-overtakes-a-step", test_opening_overtakes_a_step);
    return g_test_run();
}
