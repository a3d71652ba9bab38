#include "gtk/widgets/quern-find-bar.h"

#include "gtk/widgets/quern-widget.h"

struct _QuernFindBar {
    GtkBox parent_instance;
    GtkEditable *entry;
    GtkTextView *view;
    GtkSourceSearchContext *search;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernFindBar, quern_find_bar, GTK_TYPE_BOX)

/* @direction 0 keeps the current match if it still fits. */
static void find(QuernFindBar *self, int direction)
{
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
    const char *text = gtk_editable_get_text(self->entry);
    GtkTextIter start;
    GtkTextIter end;
    gtk_source_search_settings_set_search_text(gtk_source_search_context_get_settings(self->search),
                                               text);
    gtk_text_buffer_get_selection_bounds(buffer, &start, &end);
    GtkTextIter from = direction > 0 ? end : start;
    gboolean is_found =
        (direction < 0 ? gtk_source_search_context_backward : gtk_source_search_context_forward)(
            self->search, &from, &start, &end, NULL);
    quern_widget_set_style(self->entry, "error", !is_found && *text);
    if (is_found) {
        gtk_text_buffer_select_range(buffer, &start, &end);
        gtk_text_view_scroll_to_mark(self->view, gtk_text_buffer_get_insert(buffer), 0.15, FALSE, 0,
                                     0);
    }
}

static void find_as_typed(QuernFindBar *self)
{
    if (self->search)
        find(self, 0);
}

static void find_next(QuernFindBar *self)
{
    find(self, 1);
}

static void find_previous(QuernFindBar *self)
{
    find(self, -1);
}

static void close_bar(QuernFindBar *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
    g_clear_object(&self->search);
}

static void quern_find_bar_dispose(GObject *object)
{
    g_clear_object(&QUERN_FIND_BAR(object)->search);
    gtk_widget_dispose_template(GTK_WIDGET(object), QUERN_TYPE_FIND_BAR);
    G_OBJECT_CLASS(quern_find_bar_parent_class)->dispose(object);
}

static void quern_find_bar_class_init(QuernFindBarClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_find_bar_dispose;
    QUERN_SET_TEMPLATE("find-bar");
    QUERN_BIND_CHILDREN(QuernFindBar, entry);
    QUERN_BIND_CALLBACKS(find_as_typed, find_next, find_previous, close_bar);
}

void quern_find_bar_open(QuernFindBar *self, GtkSourceView *view)
{
    g_return_if_fail(QUERN_IS_FIND_BAR(self));
    self->view = GTK_TEXT_VIEW(view);
    if (!self->search) {
        self->search = gtk_source_search_context_new(
            GTK_SOURCE_BUFFER(gtk_text_view_get_buffer(self->view)), NULL);
        gtk_source_search_settings_set_wrap_around(
            gtk_source_search_context_get_settings(self->search), TRUE);
    }
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
    gtk_editable_select_region(self->entry, 0, -1);
}
