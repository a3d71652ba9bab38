#include "cli/quern-cli.h"
#include "cli/quern-output.h"
#include <unistd.h>

static void do_nothing(int number)
{
}

QuernExit quern_cli_record(QuernOptions *options)
{
    QuernRecordOptions record = options->record;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_INHERIT);
    g_autoptr(GError) error = NULL;
    g_autofree char *profile = NULL;
    record.command = options->profiles;
    record.output = options->output;
    /* A report for a script must be alone on standard output. */
    if (options->format != QUERN_FORMAT_TEXT)
        g_subprocess_launcher_take_stdout_fd(launcher, dup(STDERR_FILENO));
    g_autoptr(GSubprocess) process = quern_record_start(&record, launcher, &profile, &error);
    if (!process) {
        quern_complain("%s", error->message);
        return QUERN_EXIT_BAD_INPUT;
    }
    /* Ctrl-C is for the program, whose profile is then opened. */
    void (*old_handler)(int) = signal(SIGINT, do_nothing);
    g_subprocess_wait(process, NULL, NULL);
    (void)signal(SIGINT, old_handler);
    if (g_subprocess_get_if_signaled(process))
        quern_complain(_("%s was ended by signal %d"), record.command[0],
                       g_subprocess_get_term_sig(process));
    else if (!g_subprocess_get_successful(process))
        quern_complain(_("%s exited with status %d"), record.command[0],
                       g_subprocess_get_exit_status(process));
    quern_complain(_("the profile is %s"), profile);

    g_strfreev(options->profiles);
    options->profiles = g_new0(char *, 2);
    options->profiles[0] = g_steal_pointer(&profile);
    return QUERN_EXIT_DONE;
}
