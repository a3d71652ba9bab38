#include "session/quern-view-model.h"

#include "base/quern-worker.h"
#include "present/quern-describe.h"

typedef struct {
    QuernSession *session;
    guint variant;
    QuernWorker *worker;
    guint request_source;
    gboolean is_shown;
    gboolean is_stale;
    gboolean is_new;

    QuernViewContext context; /* these two are what the last request was for */
    guint32 root;
    GObject *content;
    const char *emptiness;

    gboolean is_anchored;
    gboolean has_left_whole;  /* at the user's wish */
    QuernFunctionRef *anchor; /* NULL for the whole profile */
    gboolean is_selecting;
} QuernViewModelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(QuernViewModel, quern_view_model, G_TYPE_OBJECT)

#define PRIVATE(self) ((QuernViewModelPrivate *)quern_view_model_get_instance_private(self))

static void show(QuernViewModel *self, gpointer content, const char *emptiness)
{
    QuernViewModelPrivate *priv = PRIVATE(self);
    gboolean is_new = priv->is_new;
    g_set_object(&priv->content, content);
    priv->emptiness = emptiness;
    priv->is_new = is_new && !content;
    g_signal_emit_by_name(self, "changed", is_new);
}

static void take_content(gpointer content, gpointer self)
{
    const QuernViewModelClass *klass = QUERN_VIEW_MODEL_GET_CLASS(self);
    const QuernCosts *costs = PRIVATE(self)->context.costs;
    if (costs && quern_explain_lost_details(costs))
        show(self, NULL, quern_explain_lost_details(costs));
    else
        show(self, content,
             klass->explain_emptiness ? klass->explain_emptiness(self, content) : NULL);
}

static void free_request(gpointer data)
{
    QuernViewRequest *request = data;
    if (request->klass->clear_request)
        request->klass->clear_request(request);
    quern_view_context_clear(&request->context);
    g_clear_object(&request->finder);
    g_free(request);
}

static gpointer make_content(gpointer request)
{
    return ((QuernViewRequest *)request)->klass->make(request);
}

static gboolean send_request(gpointer self)
{
    QuernViewModelPrivate *priv = PRIVATE(self);
    const QuernViewModelClass *klass = QUERN_VIEW_MODEL_GET_CLASS(self);
    const QuernViewContext *context = quern_session_get_context(priv->session);
    priv->request_source = 0;
    priv->is_stale = FALSE;
    quern_view_context_clear(&priv->context);
    if (!context && !klass->ignores_profile) {
        show(self, NULL, NULL);
        return G_SOURCE_REMOVE;
    }
    QuernViewRequest *request = g_malloc0(MAX(klass->request_size, sizeof *request));
    request->klass = klass;
    request->variant = priv->variant;
    request->function = priv->root = quern_view_model_get_root(self);
    if (klass->reads_files)
        request->finder = g_object_ref(quern_session_get_finder(priv->session));
    if (!klass->ignores_profile) {
        quern_view_context_copy(&request->context, context);
        quern_view_context_copy(&priv->context, context);
    }

    const char *absence = klass->fill_request ? klass->fill_request(self, request) : NULL;
    if (klass->needs_root && request->function == QUERN_NONE)
        absence = _("No function is selected.");
    if (absence) {
        free_request(request);
        show(self, NULL, absence);
    } else {
        quern_worker_run(priv->worker, make_content, request, free_request);
        g_signal_emit_by_name(self, "started");
    }
    return G_SOURCE_REMOVE;
}

/* The request waits for the main loop, so that several changes in a row make only one. */
void quern_view_model_invalidate(QuernViewModel *self)
{
    g_return_if_fail(QUERN_IS_VIEW_MODEL(self));

    QuernViewModelPrivate *priv = PRIVATE(self);
    const QuernViewContext *context = quern_session_get_context(priv->session);
    priv->is_stale = TRUE;
    quern_worker_cancel(priv->worker);
    g_clear_handle_id(&priv->request_source, g_source_remove);
    if (priv->is_shown) {
        priv->request_source = g_idle_add_full(G_PRIORITY_DEFAULT, send_request, self, NULL);
    } else if (priv->is_new || (!QUERN_VIEW_MODEL_GET_CLASS(self)->ignores_profile &&
                                (!context || context->costs != priv->context.costs))) {
        /* Out of sight, old content would keep its profile in memory. */
        quern_view_context_clear(&priv->context);
        if (priv->content || priv->emptiness)
            show(self, NULL, NULL);
    }
}

void quern_view_model_renew(QuernViewModel *self)
{
    g_return_if_fail(QUERN_IS_VIEW_MODEL(self));
    PRIVATE(self)->is_new = TRUE;
    quern_view_model_invalidate(self);
}

void quern_view_model_start_over(QuernViewModel *self)
{
    g_return_if_fail(QUERN_IS_VIEW_MODEL(self));
    if (QUERN_VIEW_MODEL_GET_CLASS(self)->start_over)
        QUERN_VIEW_MODEL_GET_CLASS(self)->start_over(self);
    quern_view_model_renew(self);
}

static void follow_session(QuernViewModel *self)
{
    QuernViewModelPrivate *priv = PRIVATE(self);
    const QuernViewContext *context = quern_session_get_context(priv->session);
    if (!context || !quern_view_context_equal(context, &priv->context) ||
        quern_view_model_get_root(self) != priv->root)
        quern_view_model_invalidate(self);
}

static void follow_navigation(QuernViewModel *self)
{
    if (!PRIVATE(self)->is_selecting)
        quern_view_model_set_whole(self, FALSE);
    PRIVATE(self)->has_left_whole = FALSE;
}

static void quern_view_model_dispose(GObject *object)
{
    QuernViewModelPrivate *priv = PRIVATE(QUERN_VIEW_MODEL(object));
    g_clear_handle_id(&priv->request_source, g_source_remove);
    g_clear_pointer(&priv->worker, quern_worker_free);
    g_clear_pointer(&priv->anchor, quern_function_ref_free);
    quern_view_context_clear(&priv->context);
    g_clear_object(&priv->content);
    g_clear_object(&priv->session);
    G_OBJECT_CLASS(quern_view_model_parent_class)->dispose(object);
}

static void quern_view_model_class_init(QuernViewModelClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_view_model_dispose;
    quern_add_signal(klass, "started", G_TYPE_NONE);
    g_signal_new("changed", QUERN_TYPE_VIEW_MODEL, G_SIGNAL_RUN_LAST,
                 G_STRUCT_OFFSET(QuernViewModelClass, changed), NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_BOOLEAN);
}

static void quern_view_model_init(QuernViewModel *self)
{
    PRIVATE(self)->worker = quern_worker_new(take_content, self);
    PRIVATE(self)->is_stale = PRIVATE(self)->is_new = TRUE;
}

QuernViewModel *quern_view_model_new(GType type, guint variant, QuernSession *session)
{
    g_return_val_if_fail(g_type_is_a(type, QUERN_TYPE_VIEW_MODEL), NULL);

    QuernViewModel *self = g_object_new(type, NULL);
    const QuernViewModelClass *klass = QUERN_VIEW_MODEL_GET_CLASS(self);
    PRIVATE(self)->session = g_object_ref(session);
    PRIVATE(self)->variant = variant;
    if (!klass->ignores_profile)
        quern_follow(self, session, "changed", follow_session);
    if (!klass->ignores_selection) {
        quern_follow(self, session, "navigated", follow_navigation);
        quern_follow(self, session, "replaced", follow_navigation);
    }
    if (klass->shows_paths)
        quern_follow(self, session, "folded", quern_view_model_start_over);
    if (klass->reads_files)
        quern_follow(self, session, "search-paths-changed", quern_view_model_invalidate);
    if (klass->set_up)
        klass->set_up(self, session, variant);
    return self;
}

QuernSession *quern_view_model_get_session(QuernViewModel *self)
{
    g_return_val_if_fail(QUERN_IS_VIEW_MODEL(self), NULL);
    return PRIVATE(self)->session;
}

void quern_view_model_set_shown(QuernViewModel *self, gboolean is_shown)
{
    g_return_if_fail(QUERN_IS_VIEW_MODEL(self));

    QuernViewModelPrivate *priv = PRIVATE(self);
    if (is_shown == priv->is_shown)
        return;
    priv->is_shown = is_shown;
    if (priv->is_stale || quern_worker_is_busy(priv->worker))
        quern_view_model_invalidate(self);
}

gpointer quern_view_model_get_content(QuernViewModel *self)
{
    g_return_val_if_fail(QUERN_IS_VIEW_MODEL(self), NULL);
    return PRIVATE(self)->content;
}

const char *quern_view_model_get_emptiness(QuernViewModel *self)
{
    g_return_val_if_fail(QUERN_IS_VIEW_MODEL(self), NULL);
    return PRIVATE(self)->emptiness;
}

gboolean quern_view_model_is_busy(QuernViewModel *self)
{
    g_return_val_if_fail(QUERN_IS_VIEW_MODEL(self), FALSE);
    return PRIVATE(self)->request_source != 0 || quern_worker_is_busy(PRIVATE(self)->worker);
}

guint32 quern_view_model_get_root(QuernViewModel *self)
{
    g_return_val_if_fail(QUERN_IS_VIEW_MODEL(self), QUERN_NONE);
    const QuernViewModelPrivate *priv = PRIVATE(self);
    const QuernViewContext *context = quern_session_get_context(priv->session);
    if (!context || QUERN_VIEW_MODEL_GET_CLASS(self)->ignores_selection ||
        quern_view_model_is_whole(self))
        return QUERN_NONE;
    return priv->is_anchored ? quern_function_ref_find(priv->anchor, context->costs)
                             : quern_session_get_selected(priv->session);
}

void quern_view_model_set_whole(QuernViewModel *self, gboolean is_whole)
{
    g_return_if_fail(QUERN_IS_VIEW_MODEL(self));
    g_clear_pointer(&PRIVATE(self)->anchor, quern_function_ref_free);
    PRIVATE(self)->is_anchored = is_whole;
    PRIVATE(self)->has_left_whole = !is_whole;
    quern_view_model_start_over(self);
}

gboolean quern_view_model_is_whole(QuernViewModel *self)
{
    g_return_val_if_fail(QUERN_IS_VIEW_MODEL(self), FALSE);
    const QuernViewModelPrivate *priv = PRIVATE(self);
    const QuernViewContext *context = quern_session_get_context(priv->session);
    if (priv->is_anchored)
        return !priv->anchor;
    return QUERN_VIEW_MODEL_GET_CLASS(self)->shows_paths && !priv->has_left_whole && context &&
           context->costs->has_threads && !quern_session_has_navigated(priv->session);
}

void quern_view_model_select_within(QuernViewModel *self, guint32 root, const QuernCosts *costs,
                                    guint32 function)
{
    g_return_if_fail(QUERN_IS_VIEW_MODEL(self));
    QuernViewModelPrivate *priv = PRIVATE(self);
    const QuernViewContext *context = quern_session_get_context(priv->session);
    if (!context || function == QUERN_NONE)
        return;
    g_clear_pointer(&priv->anchor, quern_function_ref_free);
    priv->anchor = root == QUERN_NONE ? NULL : quern_function_ref_new(context->costs, root);
    priv->is_anchored = priv->is_selecting = TRUE;
    quern_session_select(priv->session, costs, function);
    priv->is_selecting = FALSE;
}
