#include "gtk/app/quern-shortcuts.h"

#include "session/quern-views.h"

#define SECTION ""

/* A row without keys starts a group, or a section. The one without a title stands for the views. */
static const QuernShortcut table[] = {
    {N_("Profiles"), NULL, SECTION},
    {N_("Profiles"), NULL, NULL},
    {N_("Open"), "<Control>o", "win.open"},
    {N_("Open a folder"), "<Control><Alt>o", "win.open-folder"},
    {N_("Add to the profile"), "<Control><Shift>o", "win.add"},
    {N_("Open a remote profile"), "<Control><Shift>r", "win.open-remote"},
    {N_("Profile a program"), "<Control>p", "win.record"},
    {N_("Dump now"), "<Control><Shift>d", "win.dump"},
    {N_("Reload"), "F5", "win.reload"},
    {N_("Cancel loading"), "<Control>period", "win.cancel"},
    {N_("Folder"), NULL, NULL},
    {N_("List the profiles in the folder"), "<Control><Shift>l", "win.folder"},
    {N_("Next profile"), "<Control>Page_Down", "win.step(1)"},
    {N_("Previous profile"), "<Control>Page_Up", "win.step(-1)"},
    {N_("Comparing"), NULL, NULL},
    {N_("Compare with an older profile"), "<Control>d", "win.compare"},
    {N_("Compare with the previous run"), "<Shift>F5", "win.compare-previous"},
    {N_("Run again and compare"), "<Control>F5", "win.record-again"},
    {N_("Swap the sides"), "<Control>i", "win.swap-sides"},
    {N_("Stop comparing"), "<Control><Shift>w", "win.stop-comparing"},
    {N_("Window"), NULL, SECTION},
    {N_("Functions"), NULL, NULL},
    {N_("Go to anything"), "<Control>k", "win.go-to"},
    {N_("Search"), "<Control>f", "win.search"},
    {N_("Back"), "<Alt>Left", "win.back"},
    {N_("Forward"), "<Alt>Right", "win.forward"},
    {N_("Choose the event"), "<Control>e", "win.choose-event"},
    {N_("Split recursion levels and callers"), "<Control>l", "win.split"},
    {N_("Percentages of the selected function"), "<Control>r", "win.relative"},
    {N_("General"), NULL, NULL},
    {N_("Preferences"), "<Control>comma", "win.preferences"},
    {N_("Keyboard Shortcuts"), "<Control>question", "win.shortcuts"},
    {N_("Share as a web page"), "<Control><Shift>s", "win.share"},
    {N_("Close"), "<Control>w", "window.close"},
    {N_("Quit"), "<Control>q", "app.quit"},
    {N_("Views"), NULL, SECTION},
    {N_("Views"), NULL, NULL},
    {NULL, NULL, "win.show-view::"},
    {N_("Panes"), NULL, NULL},
    {N_("Next pane"), "F6", "panes.next"},
    {N_("Previous pane"), "<Shift>F6", "panes.previous"},
    {N_("Enlarge the view"), "F9", "panes.enlarge"},
    {N_("Hide or show the function list"), "<Control>b", "panes.list"},
    {N_("Split the view off to the right"), "<Control><Alt>r", "panes.split-right"},
    {N_("Split the view off below"), "<Control><Alt>b", "panes.split-below"},
    {N_("Move the view to the next pane"), "<Control><Alt>m", "panes.move"},
    {N_("Close the view"), "<Control><Alt>w", "panes.close"},
    {N_("Grow the pane"), "<Control><Alt>g", "panes.grow"},
    {N_("Shrink the pane"), "<Control><Alt>s", "panes.shrink"},
    {N_("Inside a View"), NULL, SECTION},
    {N_("Pictures and Tables"), NULL, NULL},
    {N_("Zoom to a function, or go to it"), "Return", NULL},
    {N_("Zoom back"), "Escape", NULL},
    {N_("Zoom the call graph, or fit it"), "plus minus 0", NULL},
    {N_("Expand the hot path"), "asterisk", NULL},
    {N_("Copy the name"), "<Control>c", NULL},
    {N_("Export or save"), "<Control>s", NULL},
    {N_("Menu"), "<Shift>F10", NULL},
    {N_("Code"), NULL, NULL},
    {N_("Next hot line"), "F8", "win.in-code::code.next-hot"},
    {N_("Previous hot line"), "<Shift>F8", "win.in-code::code.previous-hot"},
    {N_("Open in the editor"), "F4", "win.in-code::code.edit"},
    {N_("Show the source beside the instructions"), "F7", "panes.source-beside"},
    {N_("What Is Shown"), NULL, SECTION},
    {N_("What Is Shown"), NULL, NULL},
    {N_("My Code"), "m", "win.mine"},
    {N_("Inlined functions"), "i", "win.inline"},
    {N_("Hide the function"), "h", "page.prune(uint32 0)"},
    {N_("Collapse the function"), "c", "page.prune(uint32 1)"},
    {N_("Focus on the function"), "f", "page.prune(uint32 2)"},
    {N_("Drop the function"), "d", "page.prune(uint32 3)"},
};

GArray *quern_shortcuts_list(void)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(QuernShortcut));
    for (const QuernShortcut *row = table; row < table + G_N_ELEMENTS(table); row++) {
        if (row->title)
            g_array_append_vals(all, row, 1);
        for (const QuernViewInfo *info = quern_views; !row->title && info->id; info++) {
            g_autofree char *action = g_strconcat(row->action, info->id, NULL);
            QuernShortcut tab = {info->title, info->window_key, g_intern_string(action)};
            g_array_append_val(all, tab);
        }
    }
    return all;
}

void quern_shortcuts_install(GtkApplication *application)
{
    g_autoptr(GArray) all = quern_shortcuts_list();
    const QuernShortcut *shortcuts = &g_array_index(all, QuernShortcut, 0);
    for (gsize i = 0; i < all->len; i++)
        /* A plain letter is bound by the page, so that it can still be typed. */
        if (shortcuts[i].keys && shortcuts[i].keys[1] && shortcuts[i].action)
            gtk_application_set_accels_for_action(application, shortcuts[i].action,
                                                  (const char *const[]){shortcuts[i].keys, NULL});
}

/* GTK 4.8 builds a shortcuts window from XML alone, and warns about a section of several pages. */
GtkWindow *quern_shortcuts_window_new(GtkWindow *parent)
{
    static const char *const classes[] = {"Section", "Group", "Shortcut"};
    g_autoptr(GString) xml =
        g_string_new("<interface><object class='GtkShortcutsWindow' id='window'>");
    g_autoptr(GArray) all = quern_shortcuts_list();
    const QuernShortcut *shortcuts = &g_array_index(all, QuernShortcut, 0);
    guint n_open = 0;
    for (gsize i = 0; i <= all->len; i++) {
        gboolean is_end = i == all->len;
        guint level = is_end ? 0 : shortcuts[i].keys ? 2 : shortcuts[i].action ? 0 : 1;
        for (; n_open > level; n_open--)
            g_string_append(xml, "</object></child>");
        if (is_end)
            break;
        g_autofree char *item =
            g_markup_printf_escaped("<child><object class='GtkShortcuts%s'><property "
                                    "name='title'>%s</property><property name='%s'>%s</property>",
                                    classes[n_open++], _(shortcuts[i].title),
                                    level == 2   ? "accelerator"
                                    : level == 1 ? "name"
                                                 : "section-name",
                                    level == 2 ? shortcuts[i].keys : shortcuts[i].title);
        g_string_append(g_string_append(xml, item),
                        level == 0 ? "<property name='max-height'>15</property>" : "");
    }
    g_string_append(xml, "</object></interface>");
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(xml->str, -1);
    GObject *window = gtk_builder_get_object(builder, "window");
    g_object_set(window, "transient-for", parent, "modal", TRUE, "destroy-with-parent", TRUE,
                 "section-name", shortcuts[0].title, NULL);
    return GTK_WINDOW(window);
}
