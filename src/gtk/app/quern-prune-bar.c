#include "gtk/app/quern-prune-bar.h"

#include "base/quern-text.h"
#include "code/quern-language.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-prune-words.h"
#include "session/quern-prune-actions.h"

enum {
    MAX_CHIP_CHARACTERS = 36
};

struct _QuernPruneBar {
    GtkBox parent_instance;
    GtkWidget *mine_switch;
    GtkWidget *inline_box;
    GtkWidget *inline_switch;
    GtkWidget *lack_button;
    GtkLabel *lack_label;
    GtkWidget *cancel_button;
    GtkWidget *chips_scroller;
    GtkBox *chips;
    GtkMenuButton *pattern_button;
    GtkEditable *pattern_entry;
    GtkBox *kind_buttons;
    GtkLabel *share_label;
    QuernSession *session;
    char *labels; /* of the chips that are there */
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernPruneBar, quern_prune_bar, GTK_TYPE_BOX)

/* @prune is NULL for the span of time. */
static GtkWidget *make_chip(const QuernPrune *prune, const char *label, guint index)
{
    g_autofree char *pattern = prune ? quern_text_for_tooltip(prune->pattern) : g_strdup(label);
    g_autofree char *tooltip = g_strjoin("\n", pattern,
                                         prune ? quern_prune_kind_explain(prune->kind)
                                               : _("Only the samples from this span count"),
                                         _("Click to remove this"), NULL);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    gtk_box_append(GTK_BOX(box),
                   g_object_new(GTK_TYPE_LABEL, "label", label, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                "max-width-chars", MAX_CHIP_CHARACTERS, NULL));
    gtk_box_append(GTK_BOX(box), gtk_image_new_from_icon_name("window-close-symbolic"));
    GtkWidget *chip =
        g_object_new(GTK_TYPE_BUTTON, "child", box, "tooltip-text", tooltip, "valign",
                     GTK_ALIGN_CENTER, "focus-on-click", FALSE, "action-name", "prunes.remove",
                     "action-target", g_variant_new_uint32(index), NULL);
    gtk_widget_add_css_class(chip, "chip");
    quern_widget_set_label(chip, label);
    return chip;
}

static void show_inlining(QuernPruneBar *self, const QuernViewContext *context)
{
    g_autofree char *lack = quern_session_explain_inlining(self->session);
    gtk_widget_set_visible(self->inline_box,
                           context && quern_profile_is_callgrinds(context->costs->profile));
    gtk_widget_set_visible(self->lack_button, lack != NULL);
    gtk_widget_set_tooltip_text(self->lack_button, lack);
    gtk_label_set_text(self->lack_label, lack ? lack : "");
    gtk_widget_set_visible(self->cancel_button,
                           quern_session_get_inline_progress(self->session) != NULL);
}

static void cancel_inlining(QuernPruneBar *self)
{
    g_object_set(self->session, "inline", FALSE, NULL);
}

static void update(QuernPruneBar *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    const GArray *prunes = quern_session_get_prunes(self->session);
    g_autofree char *share = context ? quern_describe_pruning(context) : NULL;
    const char *progress = quern_session_get_inline_progress(self->session);
    gtk_label_set_text(self->share_label, progress ? progress : share ? share : "");
    show_inlining(self, context);
    g_auto(GStrv) labels = quern_session_dup_chips(self->session);
    gtk_widget_set_visible(self->chips_scroller, labels[0] != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "prunes.clear", prunes->len > 0);

    /* A chip may have the focus, so they stay unless they change. */
    g_autofree char *before = self->labels;
    self->labels = g_strjoinv("\n", labels);
    if (g_strcmp0(before, self->labels) == 0)
        return;
    for (GtkWidget *chip; (chip = gtk_widget_get_first_child(GTK_WIDGET(self->chips)));)
        gtk_box_remove(self->chips, chip);
    for (guint i = 0; labels[i]; i++)
        gtk_box_append(self->chips,
                       make_chip(i < prunes->len ? &g_array_index(prunes, QuernPrune, i) : NULL,
                                 labels[i], i));
}

/* It goes back by itself if there is nothing to show. */
static void switch_inlining(QuernPruneBar *self)
{
    gboolean is_wanted = gtk_switch_get_active(GTK_SWITCH(self->inline_switch));
    gboolean is_on;
    g_object_get(self->session, "inline", &is_on, NULL);
    if (is_on == is_wanted)
        return;
    g_object_set(self->session, "inline", is_wanted, NULL);
    g_autofree char *lack = is_wanted ? quern_session_explain_inlining(self->session) : NULL;
    if (lack)
        gtk_menu_button_popup(GTK_MENU_BUTTON(self->lack_button));
}

static void add_pattern(QuernPruneBar *self, QuernPruneKind kind)
{
    g_autofree char *pattern = g_strstrip(g_strdup(gtk_editable_get_text(self->pattern_entry)));
    if (!*pattern)
        return;
    gtk_menu_button_popdown(self->pattern_button);
    gtk_editable_set_text(self->pattern_entry, "");
    quern_show_toast(GTK_WIDGET(self), quern_session_add_prune(self->session, kind, pattern));
}

static void hide_pattern(QuernPruneBar *self)
{
    add_pattern(self, QUERN_PRUNE_HIDE);
}

static void check_pattern(QuernPruneBar *self)
{
    gtk_widget_set_sensitive(GTK_WIDGET(self->kind_buttons),
                             *gtk_editable_get_text(self->pattern_entry) != '\0');
}

static void act(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernPruneBar *self = QUERN_PRUNE_BAR(widget);
    if (g_str_equal(action, "prunes.add")) {
        add_pattern(self, g_variant_get_uint32(parameter));
    } else if (g_str_equal(action, "prunes.remove")) {
        quern_session_remove_chip(self->session, g_variant_get_uint32(parameter));
    } else if (g_str_equal(action, "prunes.clear")) {
        g_autoptr(GArray) none = quern_prunes_new();
        quern_session_set_prunes(self->session, none);
    } else if (g_str_equal(action, "prunes.forget")) {
        quern_show_toast(widget, quern_session_correct_own_code(self->session, NULL, FALSE));
    } else {
        g_autofree char *flags = quern_session_dup_flags(self->session);
        gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), flags);
        quern_show_toast(widget, _("Flags copied"));
    }
}

static void quern_prune_bar_finalize(GObject *object)
{
    g_free(QUERN_PRUNE_BAR(object)->labels);
    G_OBJECT_CLASS(quern_prune_bar_parent_class)->finalize(object);
}

static void quern_prune_bar_class_init(QuernPruneBarClass *klass)
{
    static const char *const actions[][2] = {{"prunes.add", "u"},
                                             {"prunes.remove", "u"},
                                             {"prunes.clear"},
                                             {"prunes.forget"},
                                             {"prunes.copy"}};
    G_OBJECT_CLASS(klass)->finalize = quern_prune_bar_finalize;
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), actions[i][0], actions[i][1], act);
    QUERN_SET_TEMPLATE("prune-bar");
    QUERN_BIND_CHILDREN(QuernPruneBar, mine_switch, chips_scroller, chips, pattern_button);
    QUERN_BIND_CHILDREN(QuernPruneBar, pattern_entry, kind_buttons, share_label);
    QUERN_BIND_CHILDREN(QuernPruneBar, inline_box, inline_switch, lack_button, lack_label,
                        cancel_button);
    QUERN_BIND_CALLBACKS(hide_pattern, check_pattern, cancel_inlining);
}

void quern_prune_bar_set_session(QuernPruneBar *self, QuernSession *session)
{
    g_return_if_fail(!self->session);

    self->session = quern_keep(self, session);
    for (QuernPruneKind kind = 0; kind < QUERN_N_PRUNE_KINDS; kind++)
        gtk_box_append(self->kind_buttons,
                       g_object_new(GTK_TYPE_BUTTON, "label", quern_prune_kind_get_title(kind),
                                    "tooltip-text", quern_prune_kind_explain(kind), "action-name",
                                    "prunes.add", "action-target", g_variant_new_uint32(kind),
                                    NULL));
    g_object_bind_property(session, "mine", self->mine_switch, "active",
                           G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
    g_object_bind_property(session, "inline", self->inline_switch, "active", G_BINDING_SYNC_CREATE);
    g_signal_connect_swapped(self->inline_switch, "notify::active", G_CALLBACK(switch_inlining),
                             self);
    quern_follow(self, session, "notify::inline", update);
    quern_follow(self, session, "changed", update);
    quern_follow(self, session, "pruned", update);
    update(self);
}
