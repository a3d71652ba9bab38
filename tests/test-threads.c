/* The loader and the workers of all views at once, while the user keeps changing their mind. This
 * is what ThreadSanitizer watches. */
#include "session/quern-opener.h"
#include "session/quern-table-model.h"
#include "session/quern-views.h"
#include "support.h"

#include <glib/gstdio.h>

enum {
    N_COPIES = 12,
    N_STEPS = 60,
};

static void remove_file(gpointer path)
{
    g_assert_cmpint(g_unlink(path), ==, 0);
    g_free(path);
}

/* Several chunks long. It lives until the test ends. */
static const char *write_copies(const char *name)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "profiles", name, NULL),
                                      &text, NULL, NULL));
    g_autoptr(GString) copies = g_string_new(NULL);
    for (guint i = 0; i < N_COPIES; i++)
        g_string_append(copies, text);
    char *path = NULL;
    g_assert_true(g_close(g_file_open_tmp("quern-XXXXXX", &path, NULL), NULL));
    g_test_queue_destroy(remove_file, path);
    g_assert_true(g_file_set_contents(path, copies->str, -1, NULL));
    return path;
}

static gboolean is_busy(QuernOpener *opener, const GPtrArray *models)
{
    gboolean is_any = quern_opener_get_progress(opener) ||
                      quern_session_is_busy(quern_opener_get_session(opener));
    for (guint i = 0; i < models->len; i++)
        is_any |= quern_view_model_is_busy(models->pdata[i]);
    return is_any;
}

static void take_step(QuernOpener *opener, const char *const *locations, GRand *dice)
{
    QuernSession *session = quern_opener_get_session(opener);
    const QuernViewContext *context = quern_session_get_context(session);
    gint32 choice = g_rand_int_range(dice, 0, 10);
    if (choice == 0 || !context)
        quern_opener_open(opener, locations, QUERN_OPEN_REPLACE);
    else if (choice == 1 && !quern_opener_get_progress(opener))
        quern_opener_open(opener, locations, QUERN_OPEN_BASELINE);
    else if (choice < 5)
        g_object_set(session,
                     choice == 2   ? "split"
                     : choice == 3 ? "mine"
                                   : "relative",
                     g_rand_boolean(dice), NULL);
    else
        quern_session_select(
            session, context->costs,
            (guint32)g_rand_int_range(dice, 0, (gint32)context->costs->n_functions));
}

static void test_changing_minds(gconstpointer name)
{
    const char *const locations[] = {write_copies(name), NULL};
    g_autoptr(GRand) dice = g_rand_new_with_seed(3);
    g_autoptr(QuernSession) session = quern_session_new(NULL);
    g_autoptr(QuernOpener) opener = quern_opener_new(session);
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func(g_object_unref);
    for (const QuernViewInfo *info = quern_views; info->id; info++) {
        if (info->content == QUERN_CONTENT_PICTURE && info->terminal_tab == 0)
            continue;
        g_ptr_array_add(models, quern_view_info_make_model(info, session));
        quern_view_model_set_shown(models->pdata[models->len - 1], TRUE);
    }
    for (guint step = 0; step < N_STEPS; step++) {
        take_step(opener, locations, dice);
        for (gint32 i = g_rand_int_range(dice, 0, 12);
             (i > 0 || step == 0) && is_busy(opener, models); i--)
            g_main_context_iteration(NULL, TRUE);
    }
    while (is_busy(opener, models))
        g_main_context_iteration(NULL, TRUE);

    g_autoptr(QuernCosts) one = costs_of(load_sample(name));
    g_assert_cmpint(quern_session_get_context(session)->costs->totals[QUERN_SLOT_EVENTS], ==,
                    N_COPIES * one->totals[QUERN_SLOT_EVENTS]);
    g_assert_true(quern_table_model_get_costs(models->pdata[0]) ==
                  quern_session_get_context(session)->costs);
}

static void test_readers(gconstpointer name)
{
    QuernLoadRequest request = {(const char *const[]){write_copies(name), NULL}, .n_threads = 4};
    g_autoptr(QuernCosts) all = costs_of(quern_load(&request, NULL, NULL));
    g_autoptr(QuernCosts) one = costs_of(load_sample(name));
    g_assert_cmpint(all->totals[QUERN_SLOT_EVENTS], ==, N_COPIES * one->totals[QUERN_SLOT_EVENTS]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/threads/callgrind/readers", "callgrind327-instr-jumps.out",
                         test_readers);
    g_test_add_data_func("/threads/xdebug/readers", "xdebug32-mutual-recursion.out", test_readers);
    g_test_add_data_func("/threads/callgrind/changing-minds", "callgrind327-instr-jumps.out",
                         test_changing_minds);
    g_test_add_data_func("/threads/xdebug/changing-minds", "xdebug32-mutual-recursion.out",
                         test_changing_minds);
    return g_test_run();
}
