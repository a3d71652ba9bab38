/* Asking for files and telling the user things, from any widget of a window. */
#pragma once

#include "present/quern-table.h"

#include <adwaita.h>

typedef void (*QuernFilesFunc)(GListModel *files, GtkWidget *widget, gpointer user_data);

/* Shows every file, whatever its name. @on_chosen is not called if the user cancels. */
void quern_choose_files(GtkWidget *widget, GtkFileChooserAction action, const char *title,
                        const char *suggested_name, QuernFilesFunc on_chosen, GObject *user_data);

/* Both may hold raw text from a profile. */
AdwMessageDialog *quern_show_error(GtkWidget *widget, const char *heading, const char *message);
/* Nothing for NULL. */
void quern_show_toast(GtkWidget *widget, const char *message);
/* A toast with a button, unless @label is NULL. */
void quern_offer_action(GtkWidget *widget, const char *message, const char *label,
                        const char *action);

/* For "query-tooltip": GTK's own label stops wrapping once the text has a line break. Returns FALSE
 * for NULL. */
gboolean quern_tooltip_set_text(GtkTooltip *tooltip, const char *text);

/* An item whose label has no mnemonic, whatever underscores it holds. */
void quern_menu_append_text(GMenu *menu, const char *text, const char *action, GVariant *target);

/* Both texts are plain. */
GtkWidget *quern_text_row_new(const char *title, const char *subtitle, gboolean is_activatable);
/* Adds a flat button of @type to an AdwActionRow, and returns it. */
GtkWidget *quern_row_add_button(GtkWidget *row, GType type, const char *icon, const char *label);

/* A path if the file is local, else its URI. */
char *quern_file_dup_location(GFile *file);

static inline GdkRGBA quern_color_to_rgba(guint32 rgb)
{
    return (GdkRGBA){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 0xff) / 255,
                     (float)(rgb & 0xff) / 255, 1};
}
