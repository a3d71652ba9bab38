#include "gtk/app/quern-loading-bar.h"

#include "gtk/widgets/quern-widget.h"
#include "present/quern-describe.h"

struct _QuernLoadingBar {
    GtkBox parent_instance;
    GtkLabel *loading_label;
    GtkLabel *progress_label;
    GtkProgressBar *progress_bar;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernLoadingBar, quern_loading_bar, GTK_TYPE_BOX)

static void update(QuernLoadingBar *self, QuernOpener *opener)
{
    const QuernProgress *progress = quern_opener_get_progress(opener);
    gtk_widget_set_visible(GTK_WIDGET(self), progress != NULL);
    if (!progress)
        return;
    g_autofree char *words = quern_progress_describe(progress);
    gtk_label_set_text(self->loading_label, quern_opener_is_showing(opener)
                                                ? _("Still loading: these figures are partial")
                                                : _("Loading…"));
    gtk_label_set_text(self->progress_label, words);
    if (progress->size > 0)
        gtk_progress_bar_set_fraction(self->progress_bar,
                                      (double)progress->n_read / (double)progress->size);
    else if (adw_get_enable_animations(GTK_WIDGET(self)))
        gtk_progress_bar_pulse(self->progress_bar);
}

static void quern_loading_bar_class_init(QuernLoadingBarClass *klass)
{
    QUERN_SET_TEMPLATE("loading-bar");
    QUERN_BIND_CHILDREN(QuernLoadingBar, loading_label, progress_label, progress_bar);
}

void quern_loading_bar_set_opener(QuernLoadingBar *self, QuernOpener *opener)
{
    g_return_if_fail(QUERN_IS_LOADING_BAR(self));
    quern_follow(self, opener, "changed", update);
    update(self, opener);
}
