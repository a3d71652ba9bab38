#include "session/quern-listing-model.h"

#include "present/quern-assembly-listing.h"
#include "present/quern-source-listing.h"
#include "settings/quern-settings.h"

struct _QuernListingModel {
    QuernViewModel parent_instance;
    QuernSession *session;   /* borrowed */
    const char *chosen_file; /* one of the profile's strings; compared, never read */
    gboolean has_chosen_file;
    gboolean is_marking;
    GArray *open_calls;           /* replaced, never changed; may be NULL */
    const QuernCosts *open_costs; /* that those are of; compared, never read */
};

QUERN_DEFINE_SUBCLASS(QuernListingModel, quern_listing_model, QUERN_TYPE_VIEW_MODEL)

typedef struct {
    QuernViewRequest view;
    QuernListingOptions options;
} Request;

static const char *fill_request(QuernViewModel *view, gpointer data)
{
    QuernListingModel *self = QUERN_LISTING_MODEL(view);
    Request *request = data;
    guint32 file = quern_profile_find_path(request->view.context.costs->profile, self->chosen_file);
    gboolean is_chosen = self->has_chosen_file && (file != QUERN_NONE || !self->chosen_file);
    request->options =
        quern_settings_get_listing_options(quern_session_get_settings(self->session));
    request->options.file = is_chosen ? file : QUERN_HOTTEST_FILE;
    if (self->open_calls && self->open_costs == request->view.context.costs)
        request->options.open_calls = g_array_ref(self->open_calls);
    return NULL;
}

static void clear_request(gpointer request)
{
    g_clear_pointer(&((Request *)request)->options.open_calls, g_array_unref);
}

static gpointer make(gconstpointer data)
{
    const Request *request = data;
    return (request->view.variant ? quern_listing_of_assembly : quern_listing_of_source)(
        &request->view.context, request->view.function, request->view.finder, &request->options);
}

static void start_over(QuernViewModel *self)
{
    QUERN_LISTING_MODEL(self)->has_chosen_file = FALSE;
    g_clear_pointer(&QUERN_LISTING_MODEL(self)->open_calls, g_array_unref);
}

static void quern_listing_model_finalize(GObject *object)
{
    start_over(QUERN_VIEW_MODEL(object));
    G_OBJECT_CLASS(quern_listing_model_parent_class)->finalize(object);
}

static void list_file(QuernListingModel *self, const char *file)
{
    self->chosen_file = file;
    self->has_chosen_file = TRUE;
    quern_view_model_renew(QUERN_VIEW_MODEL(self));
}

static void follow_mark(QuernListingModel *self)
{
    QuernMarkedLine marked = quern_session_get_marked_line(self->session);
    if (marked.file && !self->is_marking)
        list_file(self, marked.file);
    else if (marked.address != 0 && !self->is_marking)
        quern_view_model_renew(QUERN_VIEW_MODEL(self));
}

static void set_up(QuernViewModel *self, QuernSession *session, guint variant)
{
    QUERN_LISTING_MODEL(self)->session = session;
    GSettings *settings = quern_session_get_settings(session);
    quern_follow(self, session, "marked", follow_mark);
    if (settings && variant) {
        quern_follow(self, settings, "changed::att-syntax", quern_view_model_invalidate);
        quern_follow(self, settings, "changed::instruction-bytes", quern_view_model_invalidate);
    }
}

static void quern_listing_model_class_init(QuernListingModelClass *klass)
{
    QuernViewModelClass *view_class = QUERN_VIEW_MODEL_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_listing_model_finalize;
    view_class->needs_root = view_class->reads_files = TRUE;
    view_class->request_size = sizeof(Request);
    view_class->set_up = set_up;
    view_class->fill_request = fill_request;
    view_class->clear_request = clear_request;
    view_class->make = make;
    view_class->start_over = start_over;
}

QuernListing *quern_listing_model_get_listing(QuernListingModel *self)
{
    g_return_val_if_fail(QUERN_IS_LISTING_MODEL(self), NULL);
    return quern_view_model_get_content(QUERN_VIEW_MODEL(self));
}

guint quern_listing_model_find_start(QuernListingModel *self)
{
    const QuernListing *listing = quern_listing_model_get_listing(self);
    g_return_val_if_fail(listing, 0);

    guint row = quern_listing_find_marked(listing, quern_session_get_marked_line(self->session));
    row = row != QUERN_NONE ? row : quern_listing_find_hot_row(listing, QUERN_NONE, 1);
    return row == QUERN_NONE ? 0 : row;
}

void quern_listing_model_mark_row(QuernListingModel *self, guint row)
{
    const QuernListing *listing = quern_listing_model_get_listing(self);
    g_return_if_fail(listing && row < listing->rows->len);

    while (quern_listing_get_row(listing, row)->kind == QUERN_LISTING_INLINED_LINE)
        row--;
    self->is_marking = TRUE;
    quern_session_mark_line(self->session, quern_listing_get_mark(listing, row));
    self->is_marking = FALSE;
}

static void toggle_call(QuernListingModel *self, const QuernListing *listing,
                        const QuernListingRow *row)
{
    g_autoptr(GArray) old = self->open_calls;
    gboolean was_open = FALSE;
    self->open_calls = g_array_new(FALSE, FALSE, sizeof(QuernOpenCall));
    for (guint i = 0; old && self->open_costs == listing->context.costs && i < old->len; i++) {
        const QuernOpenCall *call = &g_array_index(old, QuernOpenCall, i);
        if (call->line == row->at.line && call->function == row->call->function)
            was_open = TRUE;
        else
            g_array_append_vals(self->open_calls, call, 1);
    }
    if (!was_open)
        g_array_append_vals(self->open_calls, &(QuernOpenCall){row->at.line, row->call->function},
                            1);
    self->open_costs = listing->context.costs;
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
}

/* The row itself, or the first under its code that leads somewhere. */
static guint find_link(const QuernListing *listing, guint row)
{
    for (guint i = row + 1;
         quern_listing_get_row(listing, row)->kind == QUERN_LISTING_CODE &&
         i < listing->rows->len && quern_listing_row_is_remark(quern_listing_get_row(listing, i));
         i++)
        if (quern_listing_get_row(listing, i)->call || quern_listing_get_row(listing, i)->jump)
            return i;
    return row;
}

guint quern_listing_model_follow(QuernListingModel *self, guint row)
{
    const QuernListing *listing = quern_listing_model_get_listing(self);
    g_return_val_if_fail(listing && row < listing->rows->len, QUERN_NONE);

    row = find_link(listing, row);
    const QuernListingRow *link = quern_listing_get_row(listing, row);
    QuernMarkedLine mark = quern_listing_get_mark(listing, row);
    gboolean has_line = link->kind == QUERN_LISTING_INLINED_LINE;
    if (!link->call)
        return link->target;
    if (link->kind == QUERN_LISTING_INLINED && !listing->context.costs->is_sampled)
        toggle_call(self, listing, link);
    else
        quern_session_select(self->session, listing->context.costs, link->call->function);
    if (has_line)
        quern_session_mark_line(self->session, mark);
    return QUERN_NONE;
}

void quern_listing_model_choose_file(QuernListingModel *self, guint index)
{
    const QuernListing *listing = quern_listing_model_get_listing(self);
    g_return_if_fail(listing && index < listing->files->len);

    list_file(self,
              quern_profile_get_string(listing->context.costs->profile,
                                       g_array_index(listing->files, QuernFileShare, index).file));
}

gboolean quern_listing_model_locate(QuernListingModel *self, const QuernListing *listing,
                                    const char *path)
{
    GSettings *settings = quern_session_get_settings(self->session);
    g_return_val_if_fail(listing->recorded && settings, FALSE);

    gboolean is_saved = quern_settings_learn_substitution(settings, listing->recorded, path);
    quern_view_model_renew(QUERN_VIEW_MODEL(self));
    return is_saved;
}

guint quern_listing_model_get_line(QuernListingModel *self, guint row)
{
    const QuernListing *listing = quern_listing_model_get_listing(self);
    g_return_val_if_fail(listing, 1);

    return row < listing->rows->len ? (guint)MAX(quern_listing_get_row(listing, row)->at.line, 1)
                                    : 1;
}
