/* What every view does, whatever draws it: follow the session, have its content made off the UI
 * thread, and do no work while it is hidden. The old content stays until the new one is there.
 *
 * Signals: "started" when work on new content begins; "changed" when that is there, or there is
 * none, with whether it is about something else, so that it should be shown from its start. */
#pragma once

#include "session/quern-session.h"

#define QUERN_TYPE_VIEW_MODEL (quern_view_model_get_type())
G_DECLARE_DERIVABLE_TYPE(QuernViewModel, quern_view_model, QUERN, VIEW_MODEL, GObject)

/* All that the thread may use. A subclass's own request starts with it. */
typedef struct {
    const QuernViewModelClass *klass;
    QuernViewContext context;
    guint32 function; /* the root */
    guint variant;
    QuernFinder *finder; /* if the class reads files */
} QuernViewRequest;

/* All but make() are optional. */
struct _QuernViewModelClass {
    GObjectClass parent_class;
    gboolean ignores_selection;
    gboolean ignores_profile; /* so it needs none, and its requests have no context */
    gboolean needs_root;      /* there is nothing to show of the whole profile */
    gboolean shows_paths;     /* so a profile of several threads starts as a whole */
    gboolean reads_files;
    gsize request_size;

    void (*set_up)(QuernViewModel *self, QuernSession *session, guint variant);
    /* Copies its state into a request, or returns why there is nothing to make. */
    const char *(*fill_request)(QuernViewModel *self, gpointer request);
    void (*clear_request)(gpointer request);
    /* On a thread. Returns the content, a new GObject. */
    gpointer (*make)(gconstpointer request);
    const char *(*explain_emptiness)(QuernViewModel *self, gpointer content);
    /* Forgets what belongs to the last root. */
    void (*start_over)(QuernViewModel *self);
    /* Runs once the front end has the content. */
    void (*changed)(QuernViewModel *self, gboolean is_new);
};

/* @type is a subclass, and @variant tells it which of its views this is. It starts hidden. */
QuernViewModel *quern_view_model_new(GType type, guint variant, QuernSession *session);
QuernSession *quern_view_model_get_session(QuernViewModel *self);
void quern_view_model_set_shown(QuernViewModel *self, gboolean is_shown);

/* May be NULL. It can be of older Costs than the session's. */
gpointer quern_view_model_get_content(QuernViewModel *self);
/* What to say if the content is missing or empty. May be NULL. */
const char *quern_view_model_get_emptiness(QuernViewModel *self);
/* Whether "changed" is about to follow. */
gboolean quern_view_model_is_busy(QuernViewModel *self);

/* Each has the content made again: as it is, as something new, or with the state forgotten too. */
void quern_view_model_invalidate(QuernViewModel *self);
void quern_view_model_renew(QuernViewModel *self);
void quern_view_model_start_over(QuernViewModel *self);

/* The function that the view is about, in the session's Costs, or QUERN_NONE for the whole profile.
 * It is the selected one unless the view is anchored, which lasts until the user goes elsewhere. */
guint32 quern_view_model_get_root(QuernViewModel *self);
void quern_view_model_set_whole(QuernViewModel *self, gboolean is_whole);
gboolean quern_view_model_is_whole(QuernViewModel *self);
/* Selects @function of @costs, and anchors the view at @root, which is as above. */
void quern_view_model_select_within(QuernViewModel *self, guint32 root, const QuernCosts *costs,
                                    guint32 function);
