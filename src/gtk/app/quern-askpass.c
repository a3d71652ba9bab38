#include "gtk/app/quern-askpass.h"

#include "io/quern-ask.h"

#include <adwaita.h>
#include <glib/gi18n.h>
#include <sys/prctl.h>
#include <unistd.h>

static void keep_response(const char **place, const char *response)
{
    *place = g_intern_string(response);
}

static GtkWidget *make_dialog(const char *prompt, GtkWidget *entry, gboolean is_notice)
{
    g_autofree char *body = g_strchomp(g_utf8_make_valid(prompt, -1));
    /* The buttons take the place of what ssh would have the user type. */
    char *choices = strstr(body, " (yes/no");
    if (choices)
        g_strlcpy(choices, "?", 2);
    const char *heading = entry || is_notice ? _("Log In") : _("Trust This Host?");
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(NULL, heading, body));
    gtk_window_set_title(GTK_WINDOW(dialog), heading);
    adw_message_dialog_add_response(dialog, "cancel", _("_Cancel"));
    if (!is_notice) {
        adw_message_dialog_add_response(dialog, "accept", entry ? _("_Log In") : _("_Trust"));
        adw_message_dialog_set_response_appearance(dialog, "accept", ADW_RESPONSE_SUGGESTED);
    }
    adw_message_dialog_set_default_response(dialog, entry ? "accept" : "cancel");
    adw_message_dialog_set_extra_child(dialog, entry);
    return GTK_WIDGET(dialog);
}

int quern_run_askpass(const char *prompt)
{
    const char *kind = g_getenv("SSH_ASKPASS_PROMPT");
    gboolean is_notice = g_strcmp0(kind, "none") == 0;
    gboolean is_question =
        is_notice || g_strcmp0(kind, "confirm") == 0 || strstr(prompt, "(yes/no");
    /* The question is moot once the load is cancelled. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (!gtk_init_check())
        return EXIT_FAILURE;
    adw_init();
    g_autoptr(GtkWidget) entry =
        is_question ? NULL
                    : g_object_ref_sink(g_object_new(GTK_TYPE_PASSWORD_ENTRY, "activates-default",
                                                     TRUE, "show-peek-icon", TRUE, NULL));
    g_autoptr(GtkWidget) dialog = g_object_ref(make_dialog(prompt, entry, is_notice));
    const char *response = NULL;
    g_signal_connect_swapped(dialog, "response", G_CALLBACK(keep_response), &response);
    gtk_window_present(GTK_WINDOW(dialog));
    if (entry)
        gtk_widget_grab_focus(entry);
    while (!response)
        g_main_context_iteration(NULL, TRUE);

    if (g_str_equal(response, "accept"))
        return puts(entry ? gtk_editable_get_text(GTK_EDITABLE(entry)) : "yes") < 0;
    /* ssh would try an empty password, and ask again. */
    if ((entry || is_notice) && g_strcmp0(g_getenv(QUERN_ASKPASS_VARIABLE), "ssh") == 0)
        kill(getppid(), SIGTERM);
    return EXIT_FAILURE;
}
