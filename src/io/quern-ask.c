#include "io/quern-ask.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

static const char *asker;

void quern_ask_set_program(const char *program)
{
    asker = g_intern_string(program);
}

void quern_ask_prepare(GSubprocessLauncher *launcher)
{
    if (!asker)
        return;
    g_subprocess_launcher_setenv(launcher, "SSH_ASKPASS", asker, TRUE);
    g_subprocess_launcher_setenv(launcher, "SSH_ASKPASS_REQUIRE", "force", TRUE);
    g_subprocess_launcher_setenv(launcher, QUERN_ASKPASS_VARIABLE, "ssh", TRUE);
}

static char *ask_program(const char *prompt, gboolean is_question)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_setenv(launcher, QUERN_ASKPASS_VARIABLE, "mount", TRUE);
    g_subprocess_launcher_setenv(launcher, "SSH_ASKPASS_PROMPT", is_question ? "confirm" : "",
                                 TRUE);
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawn(launcher, NULL, asker, prompt, NULL);
    g_autofree char *answer = NULL;
    if (!process || !g_subprocess_communicate_utf8(process, NULL, NULL, &answer, NULL, NULL) ||
        !g_subprocess_get_successful(process))
        return NULL;
    return g_strndup(answer, strcspn(answer, "\n"));
}

char *quern_ask(const char *prompt, gboolean is_question)
{
    if (asker)
        return ask_program(prompt, is_question);
    FILE *terminal = fopen("/dev/tty", "r+e");
    if (!terminal)
        return NULL;
    char line[16] = "";
    dprintf(fileno(terminal), "%s\n%s ", prompt, is_question ? _("Go on? (y/n)") : _("Password:"));
    char *answer = !is_question ? g_strdup(getpass(""))
                   : fgets(line, sizeof line, terminal) && rpmatch(line) == 1 ? g_strdup(line)
                                                                              : NULL;
    (void)fclose(terminal);
    return answer;
}
