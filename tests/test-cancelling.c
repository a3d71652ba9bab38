/* Work that is cancelled at any point ends with a result that is safe to free, and leaves nothing
 * half made for the work after it. */
#include "present/quern-csv.h"
#include "present/quern-listing-table.h"
#include "session/quern-views.h"
#include "support.h"

static gboolean is_counting; /* only while no other thread works */
static guint n_questions;
static guint n_patient_answers;

gboolean __real_g_cancellable_is_cancelled(GCancellable *cancellable);
gboolean __wrap_g_cancellable_is_cancelled(GCancellable *cancellable);

gboolean __wrap_g_cancellable_is_cancelled(GCancellable *cancellable)
{
    return is_counting ? ++n_questions > n_patient_answers
                       : __real_g_cancellable_is_cancelled(cancellable);
}

static void write_down(GObject *content, GString *record)
{
    g_autoptr(QuernTable) table = QUERN_IS_TABLE(content) ? g_object_ref(QUERN_TABLE(content))
                                  : QUERN_IS_LISTING(content)
                                      ? quern_listing_table_new(&QUERN_LISTING(content)->context,
                                                                QUERN_LISTING(content), FALSE)
                                      : NULL;
    if (table)
        quern_csv_append_rows(record, table, G_MAXUINT);
}

/* Returns how often it was cancelled, first after @patience questions. */
static guint cancel_everywhere(QuernViewModel *model, QuernSession *session, guint variant,
                               guint patience, GString *record)
{
    const QuernViewModelClass *klass = QUERN_VIEW_MODEL_GET_CLASS(model);
    g_autofree QuernViewRequest *request = g_malloc0(MAX(klass->request_size, sizeof *request));
    *request = (QuernViewRequest){klass, *quern_session_get_context(session),
                                  quern_session_get_selected(session), variant,
                                  quern_session_get_finder(session)};
    gboolean is_absent = klass->fill_request && klass->fill_request(model, request);
    guint n_cancelled = 0;
    for (n_patient_answers = patience; !is_absent; n_patient_answers += 1 + n_patient_answers / 8) {
        n_questions = 0;
        is_counting = TRUE;
        g_autoptr(GObject) content = klass->make(request);
        is_counting = FALSE;
        g_assert_true(G_IS_OBJECT(content));
        if (n_questions <= n_patient_answers) {
            write_down(content, record);
            break;
        }
        n_cancelled++;
    }
    if (klass->clear_request)
        klass->clear_request(request);
    return n_cancelled;
}

static guint visit_views(const char *name, guint patience, GString *record)
{
    g_autoptr(QuernProfile) profile = load_sample(name);
    g_autoptr(QuernSession) session = quern_session_new(NULL);
    guint n_cancelled = 0;
    quern_session_begin_trial(session, profile, FALSE);
    for (guint compares = 0; compares < 2; compares++) {
        quern_session_set_baseline(session, compares ? profile : NULL);
        while (quern_session_is_busy(session))
            g_main_context_iteration(NULL, TRUE);
        for (const QuernViewInfo *info = quern_views; info->id; info++) {
            g_autoptr(QuernViewModel) model = quern_view_info_make_model(info, session);
            if (info->content != QUERN_CONTENT_PICTURE || info->terminal_tab > 0)
                n_cancelled += cancel_everywhere(model, session, info->variant, patience, record);
        }
    }
    return n_cancelled;
}

static void test_views(gconstpointer name)
{
    g_autoptr(GString) undisturbed = g_string_new(NULL);
    g_autoptr(GString) disturbed = g_string_new(NULL);
    g_assert_cmpuint(visit_views(name, G_MAXUINT, undisturbed), ==, 0);
    g_assert_cmpuint(visit_views(name, 0, disturbed), >, 10);
    g_assert_cmpuint(undisturbed->len, >, 1000);
    g_assert_cmpstr(disturbed->str, ==, undisturbed->str);
}

int main(int argc, char **argv)
{
    static const char *const samples[] = {"shared-helper.out", "callgrind327-callers2-recs3.out",
                                          "callgrind327-instr-jumps.out",
                                          "xdebug32-mutual-recursion.out"};
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path = g_strconcat("/cancelling/", samples[i], NULL);
        g_test_add_data_func(path, samples[i], test_views);
    }
    return g_test_run();
}
