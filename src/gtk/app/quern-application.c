#include "gtk/app/quern-application.h"

#include "code/quern-path.h"
#include "config.h"
#include "gtk/app/quern-shortcuts.h"
#include "gtk/app/quern-window.h"
#include "gtk/widgets/quern-widget.h"
#include "io/quern-ask.h"
#include "settings/quern-choices.h"
#include "settings/quern-settings.h"

enum {
    EXIT_USAGE = 2
};

struct _QuernApplication {
    AdwApplication parent_instance;
    QuernOpener *opener; /* until the window has it */
    GStrv profiles;
    QuernChoices choices;
};

QUERN_DEFINE_SUBCLASS(QuernApplication, quern_application, ADW_TYPE_APPLICATION)

static void quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    for (GList *windows; (windows = gtk_application_get_windows(application));)
        gtk_window_destroy(windows->data);
}

/* First of all, since the toolkit takes as long to start as most profiles take to read. */
static void start_loading(QuernApplication *self)
{
    g_autofree char *program = quern_find_companion("quern", "bin/quern", QUERN_BINDIR "/quern");
    quern_ask_set_program(program);
    g_autoptr(GSettings) settings = quern_settings_new();
    g_autoptr(QuernSession) session = quern_session_new(settings);
    self->opener = quern_opener_new(session);
    quern_opener_list_folders(self->opener);
    quern_opener_start(self->opener, (const char *const *)self->profiles, &self->choices);
}

static void quern_application_startup(GApplication *application)
{
    static const GActionEntry actions[] = {{.name = "quit", .activate = quit}};
    start_loading(QUERN_APPLICATION(application));
    G_APPLICATION_CLASS(quern_application_parent_class)->startup(application);
    /* Lines of text would else start between two pixels, where GTK clips their tops. */
    g_object_set(gtk_settings_get_default(), "gtk-hint-font-metrics", TRUE, NULL);
    gtk_window_set_default_icon_name(QUERN_APP_ID);
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                    application);
    quern_shortcuts_install(GTK_APPLICATION(application));
}

static void quern_application_activate(GApplication *application)
{
    g_autoptr(QuernOpener) opener = g_steal_pointer(&QUERN_APPLICATION(application)->opener);
    if (opener)
        gtk_window_present(GTK_WINDOW(quern_window_new(GTK_APPLICATION(application), opener)));
}

static void quern_application_finalize(GObject *object)
{
    QuernApplication *self = QUERN_APPLICATION(object);
    g_clear_object(&self->opener);
    g_strfreev(self->profiles);
    quern_choices_clear(&self->choices);
    G_OBJECT_CLASS(quern_application_parent_class)->finalize(object);
}

static void quern_application_class_init(QuernApplicationClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_application_finalize;
    G_APPLICATION_CLASS(klass)->startup = quern_application_startup;
    G_APPLICATION_CLASS(klass)->activate = quern_application_activate;
}

/* Each run is a process of its own: another one could not read this one's pipes. */
QuernApplication *quern_application_new(void)
{
    return g_object_new(QUERN_TYPE_APPLICATION, "application-id", QUERN_APP_ID, "flags",
                        G_APPLICATION_NON_UNIQUE, NULL);
}

gboolean quern_application_parse(QuernApplication *self, char **argv, int *status)
{
    g_return_val_if_fail(QUERN_IS_APPLICATION(self), FALSE);
    gboolean version = FALSE;
    const GOptionEntry entries[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, N_("Show the version"), NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->profiles, NULL,
         N_("[PROFILE…]")},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_set_summary(
        context,
        _("View callgrind, perf and other profiles. For the terminal and scripts, see quern-cli."));
    if (quern_choices_parse(&self->choices, context, entries, argv, &error) &&
        self->choices.baseline && !self->profiles)
        g_set_error_literal(&error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                            _("--baseline OLD needs a new profile after it"));
    if (error) {
        g_printerr("%s: %s\n", g_get_prgname(), error->message);
        *status = EXIT_USAGE;
        return FALSE;
    }
    quern_locations_tidy(self->profiles);
    if (version)
        g_print("quern %s\n", QUERN_VERSION);
    *status = EXIT_SUCCESS;
    return !version;
}
