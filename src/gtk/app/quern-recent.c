#include "gtk/app/quern-recent.h"

#include "base/quern-text.h"
#include "gtk/widgets/quern-dialogs.h"
#include "io/quern-location.h"

#define APPLICATION "Quern"
#define MIME_TYPE "application/x-kcachegrind"

void quern_recent_add(const char *location)
{
    g_autoptr(GFile) file = quern_location_to_file(location);
    g_autofree char *uri = g_file_get_uri(file);
    GtkRecentData data = {.mime_type = (char *)MIME_TYPE,
                          .app_name = (char *)APPLICATION,
                          .app_exec = (char *)"quern %u"};
    /* GTK does not make the folder of its list, which a new account lacks. */
    g_mkdir_with_parents(g_get_user_data_dir(), 0700);
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), uri, &data);
}

static int compare_ages(gconstpointer a, gconstpointer b)
{
    return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                               gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

static void clear_recent(gpointer data)
{
    QuernRecent *recent = data;
    g_free(recent->location);
    g_free(recent->name);
    g_free(recent->folder);
}

/* Whether the files still exist is not checked: one on a dead mount would block. */
GArray *quern_recent_list(guint limit)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(QuernRecent));
    g_array_set_clear_func(list, clear_recent);
    GList *items =
        g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()), compare_ages);
    for (GList *item = items; item && list->len < limit; item = item->next) {
        /* The file chooser enters what is saved, or picked as source, under the same name. */
        if (!gtk_recent_info_has_application(item->data, APPLICATION) ||
            !g_str_equal(gtk_recent_info_get_mime_type(item->data), MIME_TYPE))
            continue;
        const char *uri = gtk_recent_info_get_uri(item->data);
        char *path = g_filename_from_uri(uri, NULL, NULL);
        char *location = path ? path : g_strdup(uri);
        g_autofree char *shown = path ? g_strdup(path) : g_uri_unescape_string(uri, NULL);
        g_autofree char *folder = g_path_get_dirname(shown ? shown : uri);
        QuernRecent recent = {location,
                              quern_text_printable(quern_path_get_name(shown ? shown : uri)),
                              quern_text_printable(folder)};
        g_array_append_val(list, recent);
    }
    g_list_free_full(items, (GDestroyNotify)gtk_recent_info_unref);
    return list;
}
