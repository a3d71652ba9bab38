/* Work that is cancelled at any point ends with a result that is safe to free. */
#include "session/quern-views.h"
#include "support.h"

static gboolean is_counting; /* only while no other thread works */
static guint n_questions;
static guint n_patient_answers;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */
gboolean __real_g_cancellable_is_cancelled(GCancellable *cancellable);
gboolean __wrap_g_cancellable_is_cancelled(GCancellable *cancellable);

gboolean __wrap_g_cancellable_is_cancelled(GCancellable *cancellable)
{
    return is_counting ? ++n_questions > n_patient_answers
                       : __real_g_cancellable_is_cancelled(cancellable);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */

/* Returns how often it was cancelled. */
static guint cancel_everywhere(QuernViewModel *model, QuernSession *session, guint variant)
{
    const QuernViewModelClass *klass = QUERN_VIEW_MODEL_GET_CLASS(model);
    g_autofree QuernViewRequest *request = g_malloc0(MAX(klass->request_size, sizeof *request));
    *request = (QuernViewRequest){klass, *quern_session_get_context(session),
                                  quern_session_get_selected(session), variant,
                                  quern_session_get_finder(session)};
    gboolean is_absent = klass->fill_request && klass->fill_request(model, request);
    guint n_cancelled = 0;
    for (n_patient_answers = 0; !is_absent; n_patient_answers += 1 + n_patient_answers / 8) {
        n_questions = 0;
        is_counting = TRUE;
        g_autoptr(GObject) content = klass->make(request);
        is_counting = FALSE;
        g_assert_true(G_IS_OBJECT(content));
        if (n_questions <= n_patient_answers)
            break;
        n_cancelled++;
    }
    if (klass->clear_request)
        klass->clear_request(request);
    return n_cancelled;
}

static void test_views(gconstpointer name)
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
                n_cancelled += cancel_everywhere(model, session, info->variant);
        }
    }
    g_assert_cmpuint(n_cancelled, >, 10);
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
