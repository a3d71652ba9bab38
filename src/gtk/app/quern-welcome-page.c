#include "gtk/app/quern-welcome-page.h"

#include "gtk/app/quern-recent.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"

enum {
    N_RECENT = 4
};

struct _QuernWelcomePage {
    AdwBin parent_instance;
    GtkWidget *recent_group;
    GtkListBox *recent_list;
    GtkListBox *recipe_list;
};

G_DEFINE_FINAL_TYPE(QuernWelcomePage, quern_welcome_page, ADW_TYPE_BIN)

static const struct {
    const char *language;
    const char *command;
} recipes[] = {
    {N_("C, C++, Rust and other native code"), "valgrind --tool=callgrind ./program"},
    {N_("PHP, with Xdebug"), "php -d xdebug.mode=profile -d xdebug.output_dir=. script.php"},
    {N_("Python"), "python3 -m cProfile -o out.prof script.py"},
    {N_("Ruby"), "ruby-prof -p call_tree script.rb"},
    {N_("Node"), "node --cpu-prof script.js"},
    {N_("Go"), "go test -cpuprofile cpu.pprof"},
};

static GtkWidget *make_row(const char *title, const char *subtitle, const char *subtitle_format)
{
    g_autofree char *title_markup = g_markup_escape_text(title, -1);
    g_autofree char *subtitle_markup = g_markup_printf_escaped(subtitle_format, subtitle);
    return g_object_new(ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle", subtitle_markup,
                        "title-lines", 1, "subtitle-lines", 1, NULL);
}

static void copy_command(GtkWidget *button, gpointer command)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(button), command);
    quern_show_toast(button, _("Command copied"));
}

static void add_recipes(QuernWelcomePage *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(recipes); i++) {
        GtkWidget *row = make_row(_(recipes[i].language), recipes[i].command, "<tt>%s</tt>");
        GtkWidget *button =
            quern_row_add_button(row, GTK_TYPE_BUTTON, "edit-copy-symbolic", _("Copy Command"));
        g_signal_connect(button, "clicked", G_CALLBACK(copy_command), (gpointer)recipes[i].command);
        gtk_list_box_append(self->recipe_list, row);
    }
}

static void quern_welcome_page_map(GtkWidget *widget)
{
    QuernWelcomePage *self = QUERN_WELCOME_PAGE(widget);
    g_autoptr(GArray) profiles = quern_recent_list(N_RECENT);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->recent_list, 0));)
        gtk_list_box_remove(self->recent_list, GTK_WIDGET(row));
    for (guint i = 0; i < profiles->len; i++) {
        const QuernRecent *recent = &g_array_index(profiles, QuernRecent, i);
        GtkWidget *row = make_row(recent->name, recent->folder, "%s");
        gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(row), TRUE);
        gtk_actionable_set_action_target_value(GTK_ACTIONABLE(row),
                                               g_variant_new_bytestring(recent->location));
        gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-location");
        adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                                  gtk_image_new_from_icon_name("go-next-symbolic"));
        gtk_list_box_append(self->recent_list, row);
    }
    gtk_widget_set_visible(self->recent_group, profiles->len > 0);
    GTK_WIDGET_CLASS(quern_welcome_page_parent_class)->map(widget);
}

static void quern_welcome_page_class_init(QuernWelcomePageClass *klass)
{
    GTK_WIDGET_CLASS(klass)->map = quern_welcome_page_map;
    QUERN_SET_TEMPLATE("welcome-page");
    QUERN_BIND_CHILDREN(QuernWelcomePage, recent_group, recent_list, recipe_list);
}

static void quern_welcome_page_init(QuernWelcomePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    add_recipes(self);
}
