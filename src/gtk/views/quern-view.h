/* The drawing of a view model, which works while the widget is on screen. A subclass has a
 * template, and needs no init or dispose for that. */
#pragma once

#include "session/quern-views.h"

#include <adwaita.h>

#define QUERN_TYPE_VIEW (quern_view_get_type())
G_DECLARE_DERIVABLE_TYPE(QuernView, quern_view, QUERN, VIEW, GtkBox)

struct _QuernViewClass {
    GtkBoxClass parent_class;
    gboolean is_always_shown;
    /* Returns the widget that takes the focus, or NULL for the first that can. */
    GtkWidget *(*set_up)(QuernView *self, const QuernViewInfo *info);
    /* Optional: for the model's "changed". */
    void (*show)(QuernView *self, gboolean is_new);
};

/* @type is a subclass that can draw the content of @info. The widget is named by its id. */
QuernView *quern_view_new(GType type, const QuernViewInfo *info, QuernSession *session);
/* A QuernViewModel. */
gpointer quern_view_get_model(gpointer self);
QuernSession *quern_view_get_session(gpointer self);
GtkScrollable *quern_view_get_scrollable(QuernView *self);
