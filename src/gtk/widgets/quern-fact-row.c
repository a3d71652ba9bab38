#include "gtk/widgets/quern-fact-row.h"

#include "base/quern-text.h"
#include "code/quern-name.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-menus.h"
#include "gtk/widgets/quern-widget.h"

enum {
    NAME_CHARACTERS = 34,
    BAR_HEIGHT = 4,
};

struct _QuernFactRow {
    GtkListBoxRow parent_instance;
    QuernSession *session; /* borrowed */
    QuernOverview *overview;
    const QuernFact *fact;
    GtkWidget *figure;
    GtkWidget *menu;
};

G_DEFINE_FINAL_TYPE(QuernFactRow, quern_fact_row, GTK_TYPE_LIST_BOX_ROW)

static void show_menu(QuernFactRow *self, int n_presses, double x, double y)
{
    if (self->fact->function == QUERN_NONE)
        return;
    g_autoptr(GMenu) model = quern_function_menu_new(
        GTK_WIDGET(self), self->session, self->overview->context.costs, self->fact->function);
    quern_pop_up_menu(&self->menu, GTK_WIDGET(self), model, x, y);
}

static void show_menu_below(GtkWidget *widget, const char *action, GVariant *parameter)
{
    show_menu(QUERN_FACT_ROW(widget), 1, 40, gtk_widget_get_height(widget));
}

/* The bar lies under the figure, in the function's colour. */
static void quern_fact_row_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    QuernFactRow *self = QUERN_FACT_ROW(widget);
    graphene_rect_t bar;
    if (self->figure && gtk_widget_compute_bounds(self->figure, widget, &bar)) {
        GskRoundedRect outline;
        GdkRGBA color = quern_color_to_rgba(self->fact->color);
        bar.origin.y += bar.size.height - 2;
        bar.size.height = BAR_HEIGHT;
        gsk_rounded_rect_init_from_rect(&outline, &bar, BAR_HEIGHT / 2.0F);
        gtk_snapshot_push_rounded_clip(snapshot, &outline);
        color.alpha = 0.2F;
        gtk_snapshot_append_color(snapshot, &color, &bar);
        bar.size.width = MAX(bar.size.width * (float)CLAMP(self->fact->share, 0, 1), 2);
        color.alpha = 1;
        gtk_snapshot_append_color(snapshot, &color, &bar);
        gtk_snapshot_pop(snapshot);
    }
    GTK_WIDGET_CLASS(quern_fact_row_parent_class)->snapshot(widget, snapshot);
}

static gboolean quern_fact_row_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                                             GtkTooltip *tooltip)
{
    return quern_tooltip_set_text(tooltip, QUERN_FACT_ROW(widget)->fact->tooltip);
}

static void quern_fact_row_dispose(GObject *object)
{
    g_clear_pointer(&QUERN_FACT_ROW(object)->menu, gtk_widget_unparent);
    g_clear_object(&QUERN_FACT_ROW(object)->overview);
    G_OBJECT_CLASS(quern_fact_row_parent_class)->dispose(object);
}

static void quern_fact_row_class_init(QuernFactRowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_fact_row_dispose;
    widget_class->snapshot = quern_fact_row_snapshot;
    widget_class->query_tooltip = quern_fact_row_query_tooltip;
    gtk_widget_class_install_action(widget_class, "fact.menu", NULL, show_menu_below);
    quern_bind_menu_keys(widget_class, "fact.menu");
}

static void quern_fact_row_init(QuernFactRow *self)
{
    gpointer clicks = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);
    g_signal_connect_swapped(clicks, "pressed", G_CALLBACK(show_menu), self);
    gtk_widget_add_controller(GTK_WIDGET(self), clicks);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

static GtkWidget *add_label(GtkWidget *box, const char *text, const char *style,
                            PangoEllipsizeMode ellipsize)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", ellipsize, NULL);
    gtk_widget_add_css_class(label, style);
    gtk_box_append(GTK_BOX(box), label);
    return label;
}

static gboolean fits_card(const char *text, gpointer unused)
{
    return quern_text_width(text) <= NAME_CHARACTERS;
}

GtkWidget *quern_fact_row_new(QuernSession *session, QuernOverview *overview, const QuernFact *fact)
{
    g_return_val_if_fail(QUERN_IS_SESSION(session), NULL);
    QuernFactRow *self = g_object_new(QUERN_TYPE_FACT_ROW, NULL);
    gboolean is_option = fact->link == QUERN_LINK_OPTION;
    gboolean has_two_lines = is_option || (fact->event && fact->function != QUERN_NONE);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    GtkWidget *words = has_two_lines ? gtk_box_new(GTK_ORIENTATION_VERTICAL, 1) : box;
    self->overview = g_object_ref(overview);
    self->session = session;
    self->fact = fact;
    if (fact->figure) {
        self->figure = add_label(box, fact->figure, "figure", PANGO_ELLIPSIZE_NONE);
        g_object_set(self->figure, "xalign", 1.0, "valign", GTK_ALIGN_CENTER, NULL);
    }
    /* A hot spot's remark has a line to itself. */
    GtkWidget *lines = fact->remark ? gtk_box_new(GTK_ORIENTATION_VERTICAL, 1) : NULL;
    if (lines) {
        gtk_box_append(GTK_BOX(box), lines);
        gtk_box_append(GTK_BOX(lines), words = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10));
        g_object_set(add_label(lines, fact->remark, "dim-label", PANGO_ELLIPSIZE_END),
                     "max-width-chars", 1, NULL);
    }
    g_autofree char *name = fact->function != QUERN_NONE && !fact->is_line && !fact->event
                                ? quern_name_fit(fact->label, fits_card, NULL)
                                : NULL;
    add_label(words, name ? name : fact->label, is_option ? "monospace" : "name",
              PANGO_ELLIPSIZE_MIDDLE);
    if (fact->detail) {
        GtkWidget *detail = add_label(words, fact->detail, "dim-label",
                                      is_option ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
        /* It gets the room that the name leaves. */
        g_object_set(detail, "hexpand", TRUE, "max-width-chars", fact->figure ? 1 : -1, "wrap",
                     is_option, "xalign", has_two_lines || fact->is_line ? 0.0 : 1.0, NULL);
    }
    if (has_two_lines)
        gtk_box_append(GTK_BOX(box), words);
    gtk_list_box_row_set_child(GTK_LIST_BOX_ROW(self), box);
    g_autofree char *spoken =
        g_strjoin(", ", fact->label, fact->figure ? fact->figure : "", fact->detail, NULL);
    quern_widget_set_label(self, spoken);
    return GTK_WIDGET(self);
}

const QuernFact *quern_fact_row_get_fact(QuernFactRow *self)
{
    g_return_val_if_fail(QUERN_IS_FACT_ROW(self), NULL);
    return self->fact;
}
