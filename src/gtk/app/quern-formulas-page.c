#include "gtk/app/quern-formulas-page.h"

#include "base/quern-text.h"
#include "gtk/app/quern-settings-bar.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-events.h"
#include "profile/quern-formula.h"
#include "settings/quern-settings.h"

struct _QuernFormulasPage {
    AdwPreferencesPage parent_instance;
    QuernSettingsBar *settings_bar;
    GtkWidget *list_group;
    GtkListBox *list;
    AdwPreferencesGroup *editor_group;
    GtkEditable *name_row;
    GtkEditable *formula_row;
    GtkLabel *verdict_label;
    GtkLabel *events_label;
    GtkButton *save_button;

    GSettings *settings;
    QuernSession *session;
    char *edited_name; /* NULL while a new one is typed */
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernFormulasPage, quern_formulas_page, ADW_TYPE_PREFERENCES_PAGE)

/* The stored formulas, with @replacement in place of the one called @name, or else at the end.
 * Either may be NULL. Floating. */
static GVariant *replace_formula(QuernFormulasPage *self, const char *name, GVariant *replacement)
{
    g_autoptr(GVariant) stored = quern_settings_dup_formulas(self->settings);
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ss)"));
    for (gsize i = 0; i < g_variant_n_children(stored); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(stored, i);
        const char *entry_name;
        g_variant_get_child(entry, 0, "&s", &entry_name);
        if (g_strcmp0(entry_name, name) != 0)
            g_variant_builder_add_value(&list, entry);
        else if (replacement)
            g_variant_builder_add_value(&list, g_steal_pointer(&replacement));
    }
    if (replacement)
        g_variant_builder_add_value(&list, replacement);
    return g_variant_builder_end(&list);
}

static gboolean check_formula(QuernFormulasPage *self, const char *name, const char *formula,
                              GError **error)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    g_autoptr(GVariant) others = g_variant_ref_sink(replace_formula(self, self->edited_name, NULL));
    return quern_measures_check(context ? quern_costs_get_side(context->costs, QUERN_NEW) : NULL,
                                others, name, formula, error);
}

static void judge_input(QuernFormulasPage *self)
{
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(self->name_row)));
    const char *formula = gtk_editable_get_text(self->formula_row);
    g_autoptr(GError) error = NULL;
    /* What is not typed yet is no error. */
    check_formula(self, *name ? name : "_", *formula ? formula : NULL, &error);
    gboolean is_doubt =
        g_error_matches(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_UNKNOWN_EVENT);
    gboolean is_name = g_error_matches(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_NAME);
    gboolean is_wrong = error && !is_doubt;
    gtk_label_set_text(self->verdict_label, error ? error->message : "");
    quern_widget_set_style(self->verdict_label, "error", is_wrong);
    quern_widget_set_style(self->verdict_label, "warning", is_doubt);
    quern_widget_set_style(self->name_row, "error", is_name);
    quern_widget_set_style(self->formula_row, "error", is_wrong && !is_name);
    gtk_widget_set_sensitive(GTK_WIDGET(self->save_button), *name && *formula && !is_wrong);
}

static void fill_editor(QuernFormulasPage *self, const char *name, const char *formula)
{
    g_free(self->edited_name);
    self->edited_name = g_strdup(name);
    gtk_editable_set_text(self->name_row, name ? name : "");
    gtk_editable_set_text(self->formula_row, formula ? formula : "");
    adw_preferences_group_set_title(self->editor_group, name ? _("Change Event") : _("New Event"));
    gtk_button_set_label(self->save_button, name ? _("_Save") : _("_Add"));
    judge_input(self);
}

static void save_formula(QuernFormulasPage *self)
{
    if (!gtk_widget_get_sensitive(GTK_WIDGET(self->save_button)))
        return;
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(self->name_row)));
    GVariant *entry = g_variant_new("(ss)", name, gtk_editable_get_text(self->formula_row));
    g_settings_set_value(self->settings, "formulas",
                         replace_formula(self, self->edited_name, entry));
    gtk_widget_grab_focus(GTK_WIDGET(self->name_row));
    fill_editor(self, NULL, NULL);
}

static void edit_formula(QuernFormulasPage *self, AdwActionRow *row)
{
    fill_editor(self, g_object_get_data(G_OBJECT(row), "name"),
                g_object_get_data(G_OBJECT(row), "formula"));
    gtk_widget_grab_focus(GTK_WIDGET(self->formula_row));
}

static void remove_formula(QuernFormulasPage *self, GtkWidget *button)
{
    const char *name =
        g_object_get_data(G_OBJECT(gtk_widget_get_ancestor(button, ADW_TYPE_ACTION_ROW)), "name");
    if (g_strcmp0(name, self->edited_name) == 0)
        fill_editor(self, NULL, NULL);
    g_settings_set_value(self->settings, "formulas", replace_formula(self, name, NULL));
}

static GtkWidget *make_row(QuernFormulasPage *self, const char *name, const char *formula)
{
    GtkWidget *row = quern_text_row_new(name, formula, TRUE);
    GtkWidget *button =
        quern_row_add_button(row, GTK_TYPE_BUTTON, "user-trash-symbolic", _("Remove"));
    gtk_widget_set_tooltip_text(row, _("Change This Event"));
    g_object_set_data_full(G_OBJECT(row), "name", g_strdup(name), g_free);
    g_object_set_data_full(G_OBJECT(row), "formula", g_strdup(formula), g_free);
    g_signal_connect_swapped(row, "activated", G_CALLBACK(edit_formula), self);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(remove_formula), self);
    return row;
}

static void fill_list(QuernFormulasPage *self)
{
    g_autoptr(GVariant) stored = quern_settings_dup_formulas(self->settings);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    for (gsize i = 0; i < g_variant_n_children(stored); i++) {
        const char *name;
        const char *formula;
        g_variant_get_child(stored, i, "(&s&s)", &name, &formula);
        gtk_list_box_append(self->list, make_row(self, name, formula));
    }
    gtk_widget_set_visible(self->list_group, g_variant_n_children(stored) > 0);
}

static void list_events(QuernFormulasPage *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    g_autofree char *names = context ? quern_measures_list_names(context->measures, FALSE) : NULL;
    g_autofree char *text = names ? g_strdup_printf(_("The open profile has %s."), names) : NULL;
    gtk_label_set_text(self->events_label, text ? text : "");
}

static void quern_formulas_page_finalize(GObject *object)
{
    g_free(QUERN_FORMULAS_PAGE(object)->edited_name);
    G_OBJECT_CLASS(quern_formulas_page_parent_class)->finalize(object);
}

static void quern_formulas_page_class_init(QuernFormulasPageClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_formulas_page_finalize;
    g_type_ensure(QUERN_TYPE_SETTINGS_BAR);
    QUERN_SET_TEMPLATE("formulas-page");
    QUERN_BIND_CHILDREN(QuernFormulasPage, settings_bar, list_group, list, editor_group, name_row);
    QUERN_BIND_CHILDREN(QuernFormulasPage, formula_row, verdict_label, events_label, save_button);
    QUERN_BIND_CALLBACKS(judge_input, save_formula);
}

AdwPreferencesPage *quern_formulas_page_new(GSettings *settings, QuernSession *session)
{
    QuernFormulasPage *self = g_object_new(QUERN_TYPE_FORMULAS_PAGE, NULL);
    self->settings = quern_keep(self, settings);
    self->session = quern_keep(self, session);
    quern_follow(self, settings, "changed::formulas", fill_list);
    quern_follow(self, session, "changed", list_events);
    fill_list(self);
    list_events(self);
    fill_editor(self, NULL, NULL);
    quern_settings_bar_set_settings(self->settings_bar, self->settings);
    return ADW_PREFERENCES_PAGE(self);
}
