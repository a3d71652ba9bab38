#include "session/quern-picture-model.h"

#include "settings/quern-settings.h"

struct _QuernPictureModel {
    QuernViewModel parent_instance;
    const QuernMedium *medium;
    QuernPictureQuery query;
};

G_DEFINE_FINAL_TYPE(QuernPictureModel, quern_picture_model, QUERN_TYPE_VIEW_MODEL)

typedef struct {
    QuernViewRequest view;
    const QuernMedium *medium;
    QuernPictureQuery *query;
} Request;

/* Down to half a cell. */
static gpointer grow_bare_tree(const QuernPictureQuery *query)
{
    return quern_picture_query_grow_tree(query, 0.5 / query->width);
}

static QuernTree *get_bare_tree(gpointer tree)
{
    return tree;
}

static const char *explain_bare_tree(gpointer tree)
{
    return quern_tree_get_node(tree, QUERN_TREE(tree)->focus)->cost > 0
               ? NULL
               : _("There is no cost here in this event.");
}

static const QuernMedium cells = {grow_bare_tree, get_bare_tree, explain_bare_tree};

static const char *fill_request(QuernViewModel *view, gpointer data)
{
    QuernPictureModel *self = QUERN_PICTURE_MODEL(view);
    const QuernTree *old = quern_picture_model_get_tree(self);
    Request *request = data;
    request->medium = self->medium;
    request->query = quern_picture_query_copy(&self->query, &request->view.context);
    request->query->tree.folding = quern_session_get_folding(quern_view_model_get_session(view));
    request->query->tree.root = request->view.function;
    if (self->query.kind == QUERN_PICTURE_CONTROL_FLOW) {
        QuernSession *session = quern_view_model_get_session(view);
        request->query->tree.root = quern_session_get_selected(session);
        request->query->finder = g_object_ref(quern_session_get_finder(session));
        request->query->att_syntax =
            quern_settings_get_listing_options(quern_session_get_settings(session)).att_syntax;
    }
    request->query->tree.flow = old ? g_object_ref(old->flow) : NULL;
    return self->query.width <= 0 || self->query.height <= 0
               ? ""
               : quern_picture_query_explain_absence(request->query);
}

static void clear_request(gpointer request)
{
    quern_picture_query_free(((Request *)request)->query);
}

static gpointer make(gconstpointer data)
{
    const Request *request = data;
    return request->medium->lay_out(request->query);
}

static const char *explain_emptiness(QuernViewModel *self, gpointer picture)
{
    return QUERN_PICTURE_MODEL(self)->medium->explain_emptiness(picture);
}

static void start_over(QuernViewModel *self)
{
    g_clear_pointer(&QUERN_PICTURE_MODEL(self)->query.tree.zoom, g_array_unref);
}

static void set_up(QuernViewModel *view, QuernSession *session, guint variant)
{
    QuernPictureModel *self = QUERN_PICTURE_MODEL(view);
    self->query = quern_picture_query_make(variant);
    self->query.tree.widens_entry_point = self->query.tree.by_thread = TRUE;
    if (variant != QUERN_PICTURE_CONTROL_FLOW)
        return;
    quern_follow(view, session, "search-paths-changed", quern_view_model_invalidate);
    if (quern_session_get_settings(session))
        quern_follow(view, quern_session_get_settings(session), "changed::att-syntax",
                     quern_view_model_invalidate);
}

static void quern_picture_model_finalize(GObject *object)
{
    quern_tree_query_clear(&QUERN_PICTURE_MODEL(object)->query.tree);
    G_OBJECT_CLASS(quern_picture_model_parent_class)->finalize(object);
}

static void quern_picture_model_class_init(QuernPictureModelClass *klass)
{
    QuernViewModelClass *view_class = QUERN_VIEW_MODEL_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_picture_model_finalize;
    view_class->shows_paths = TRUE;
    view_class->request_size = sizeof(Request);
    view_class->set_up = set_up;
    view_class->fill_request = fill_request;
    view_class->clear_request = clear_request;
    view_class->make = make;
    view_class->explain_emptiness = explain_emptiness;
    view_class->start_over = start_over;
}

static void quern_picture_model_init(QuernPictureModel *self)
{
    self->medium = &cells;
}

void quern_picture_model_set_medium(QuernPictureModel *self, const QuernMedium *medium)
{
    g_return_if_fail(!quern_view_model_get_content(QUERN_VIEW_MODEL(self)));

    self->medium = medium;
}

const QuernPictureQuery *quern_picture_model_get_query(QuernPictureModel *self)
{
    g_return_val_if_fail(QUERN_IS_PICTURE_MODEL(self), NULL);
    return &self->query;
}

void quern_picture_model_set_room(QuernPictureModel *self, const QuernPictureQuery *room)
{
    g_return_if_fail(QUERN_IS_PICTURE_MODEL(self));
    QuernPictureQuery *query = &self->query;
    if (query->width == room->width && query->height == room->height &&
        query->font_family == room->font_family && query->font_size == room->font_size)
        return;
    query->width = room->width;
    query->height = room->height;
    query->font_family = room->font_family;
    query->font_size = room->font_size;
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
}

void quern_picture_model_set_flow(QuernPictureModel *self, QuernFlowKind kind)
{
    g_return_if_fail(QUERN_IS_PICTURE_MODEL(self) && kind <= QUERN_FLOW_GROUPS);

    if (kind == self->query.tree.kind)
        return;
    self->query.tree.kind = kind;
    quern_view_model_start_over(QUERN_VIEW_MODEL(self));
}

gboolean quern_picture_model_has_order(QuernPictureModel *self)
{
    const QuernViewContext *context =
        quern_session_get_context(quern_view_model_get_session(QUERN_VIEW_MODEL(self)));
    QuernPictureQuery query = self->query;
    if (context)
        query.context = *context;
    return context && quern_picture_query_has_order(&query);
}

void quern_picture_model_set_by_time(QuernPictureModel *self, gboolean by_time)
{
    g_return_if_fail(QUERN_IS_PICTURE_MODEL(self));
    self->query.by_time = by_time;
    quern_view_model_start_over(QUERN_VIEW_MODEL(self));
}

void quern_picture_model_set_detail(QuernPictureModel *self, guint caller_depth, guint callee_depth,
                                    double min_share, gboolean is_sideways)
{
    g_return_if_fail(min_share >= 0 && min_share <= 1);

    self->query.depths[QUERN_CALLERS] = caller_depth;
    self->query.depths[QUERN_CALLEES] = callee_depth;
    self->query.min_share = min_share;
    self->query.is_sideways = is_sideways;
    quern_view_model_renew(QUERN_VIEW_MODEL(self));
}

QuernTree *quern_picture_model_get_tree(QuernPictureModel *self)
{
    g_return_val_if_fail(QUERN_IS_PICTURE_MODEL(self), NULL);
    gpointer picture = quern_view_model_get_content(QUERN_VIEW_MODEL(self));
    return picture ? self->medium->get_tree(picture) : NULL;
}

/* Takes @path. */
static void zoom_along(QuernPictureModel *self, GArray *path)
{
    start_over(QUERN_VIEW_MODEL(self));
    self->query.tree.zoom = path;
    quern_view_model_renew(QUERN_VIEW_MODEL(self));
}

void quern_picture_model_zoom_to(QuernPictureModel *self, guint32 node)
{
    const QuernTree *tree = quern_picture_model_get_tree(self);
    g_return_if_fail(node == QUERN_NONE || (tree && node < tree->nodes->len));

    if (node == QUERN_NONE) {
        quern_view_model_set_whole(QUERN_VIEW_MODEL(self), TRUE);
        return;
    }
    /* What a rest holds comes out once its parent has all the room. */
    const QuernTreeNode *found = quern_tree_get_node(tree, node);
    zoom_along(self,
               quern_tree_dup_path(tree, found->kind == QUERN_TREE_REST ? found->parent : node));
}

void quern_picture_model_zoom_out(QuernPictureModel *self)
{
    g_return_if_fail(QUERN_IS_PICTURE_MODEL(self));
    const QuernTree *tree = quern_picture_model_get_tree(self);
    if (tree)
        quern_picture_model_zoom_to(self, quern_tree_get_node(tree, tree->focus)->parent);
}

void quern_picture_model_show_group(QuernPictureModel *self, guint64 id)
{
    g_return_if_fail(self->query.kind == QUERN_PICTURE_TREEMAP);

    self->query.tree.kind = QUERN_FLOW_GROUPS;
    zoom_along(self, g_array_append_val(g_array_new(FALSE, FALSE, sizeof id), id));
}

void quern_picture_model_select(QuernPictureModel *self, const QuernCosts *costs, guint32 function)
{
    g_return_if_fail(QUERN_IS_PICTURE_MODEL(self));
    QuernViewModel *view = QUERN_VIEW_MODEL(self);
    quern_view_model_select_within(view, quern_view_model_get_root(view), costs, function);
}
