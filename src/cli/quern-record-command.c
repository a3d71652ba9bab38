#include "cli/quern-cli.h"
#include "cli/quern-output.h"
#include <unistd.h>

/* The terminal sends the first two to the program as well. */
static const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};

static QuernRecording *recording;
static volatile sig_atomic_t was_sent[NSIG];

static void take_signal(int number)
{
    was_sent[number] = TRUE;
    if (number == SIGINT || number == SIGQUIT)
        quern_recording_stop_waiting(recording);
    else
        quern_recording_send_signal(recording, number);
}

static void take_result(GObject *source, GAsyncResult *result, gpointer place)
{
    *(GAsyncResult **)place = g_object_ref(result);
}

static void announce_lingering(void)
{
    quern_complain("%s", _("waiting for the processes that the program left running; Ctrl-C takes "
                           "their work so far"));
}

static void wait_for(GAsyncResult *const *result)
{
    const struct sigaction taking = {.sa_handler = take_signal, .sa_flags = SA_RESTART};
    struct sigaction before[G_N_ELEMENTS(signals)];
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &taking, NULL);
    }
    g_signal_connect(recording, "lingering", announce_lingering, NULL);
    while (!*result)
        g_main_context_iteration(NULL, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &before[i], NULL);
}

static QuernExit judge_program(const char *name, gboolean must_succeed)
{
    GSubprocess *process = quern_recording_get_process(recording);
    if (g_subprocess_get_successful(process))
        return QUERN_EXIT_DONE;
    gboolean is_excused = !must_succeed;
    if (g_subprocess_get_if_signaled(process)) {
        int number = g_subprocess_get_term_sig(process);
        quern_complain(_("%s was ended by signal %d (%s)"), name, number, g_strsignal(number));
        is_excused &= was_sent[number];
    } else {
        quern_complain(_("%s exited with status %d"), name, g_subprocess_get_exit_status(process));
    }
    return is_excused ? QUERN_EXIT_DONE : QUERN_EXIT_BAD_INPUT;
}

/* Whoever ends this process expects to see that it did. */
static void obey_termination(void)
{
    if (was_sent[SIGTERM] || was_sent[SIGHUP])
        (void)raise(was_sent[SIGTERM] ? SIGTERM : SIGHUP);
}

gboolean quern_cli_record(QuernOptions *options, QuernExit *status)
{
    QuernRecordOptions record = options->record;
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_INHERIT);
    g_autoptr(GError) error = NULL;
    g_autoptr(GAsyncResult) result = NULL;
    record.command = options->profiles;
    record.output = options->output;
    /* A report for a script must be alone on standard output. */
    if (options->format != QUERN_FORMAT_TEXT)
        g_subprocess_launcher_take_stdout_fd(launcher, dup(STDERR_FILENO));
    recording = quern_recording_start(&record, launcher, take_result, &result, &error);
    if (recording) {
        wait_for(&result);
        *status = judge_program(record.command[0], options->checks_status);
        for (const char *const *note = quern_recording_get_notes(recording); *note; note++)
            quern_complain(_("warning: %s"), *note);
    }
    if (recording && quern_recording_finish(result, &error)) {
        const char *profile = quern_recording_get_profile(recording);
        quern_complain(_("the profile is %s"), profile);
        g_strfreev(options->profiles);
        options->profiles = g_strdupv((char *[]){(char *)profile, NULL});
    } else {
        quern_complain("%s", error->message);
        *status = QUERN_EXIT_BAD_INPUT;
    }
    g_clear_object(&recording);
    obey_termination();
    return !error;
}
