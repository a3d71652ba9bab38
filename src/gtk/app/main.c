#include "code/quern-path.h"
#include "gtk/app/quern-application.h"
#include "gtk/app/quern-askpass.h"
#include "io/quern-ask.h"
#include "settings/quern-settings.h"

#include <errno.h>
#include <unistd.h>

static int run_terminal_twin(char **argv)
{
    g_autofree char *program = quern_build_program_path("quern-cli");
    g_printerr("%s: %s\n", g_get_prgname(), _("there is no display, so running quern-cli"));
    argv[0] = program;
    execv(program, argv);
    g_printerr("%s: %s: %s\n", g_get_prgname(), program, g_strerror(errno));
    return EXIT_FAILURE;
}

static gboolean asks_about_program(char **argv)
{
    const char *const *words = (const char *const *)argv;
    return g_strv_contains(words, "--help") || g_strv_contains(words, "-h") ||
           g_strv_contains(words, "--version");
}

int main(int argc, char **argv)
{
    quern_init_process();
    g_set_prgname("quern");
    g_set_application_name(_("Quern"));
    if (g_getenv(QUERN_ASKPASS_VARIABLE) && argc == 2)
        return quern_run_askpass(argv[1]);
    /* Before the options are read, since without a display they may be those of quern-cli. */
    if (!asks_about_program(argv) && !gtk_init_check())
        return run_terminal_twin(argv);

    g_autoptr(QuernApplication) application = quern_application_new();
    int status;
    if (!quern_application_parse(application, argv, &status))
        return status;
    return g_application_run(G_APPLICATION(application), 0, NULL);
}
