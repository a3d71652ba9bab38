#include "cli/quern-cli.h"
#include "cli/quern-output.h"
#include "settings/quern-settings.h"
#include "tui/quern-browser.h"

const QuernCommand quern_commands[] = {
    {"top", N_("List the costliest functions"), " sort limit filter regex group ", "", 25, FALSE,
     quern_run_top},
    {"calls", N_("List the callers and callees of a function"), " function relative ", " function ",
     0, FALSE, quern_run_calls},
    {"tree", N_("Print the call tree"), " function relative inverted min-percent ", "", 0, TRUE,
     quern_run_tree},
    {"annotate", N_("List source lines or instructions with their costs"),
     " limit function relative asm context syntax bytes ", "", 5, FALSE, quern_run_annotate},
    {"export", N_("Draw a call graph, flame graph or treemap into a file"),
     " view output function relative inverted by-location min-percent caller-depth callee-depth "
     "sideways ",
     " view output ", 0, TRUE, quern_run_export},
    {"info", N_("Show the producer, command, parts, events, totals and warnings"), "", "", 0, FALSE,
     quern_run_info},
    {0},
};

int main(int argc, char **argv)
{
    quern_init_locale();
    g_set_prgname("quern-cli");
    /* Its default, GVfs, would look for a session bus that a server does not have. */
    g_setenv("GIO_USE_VFS", "local", FALSE);

    QuernExit status = QUERN_EXIT_DONE;
    g_auto(QuernOptions) options = {0};
    g_auto(QuernScope) scope = {0};
    const QuernCommand *command = quern_options_parse(&options, argv, &status);
    g_autofree char *failure = NULL;
    if (command && options.may_browse &&
        quern_browse((const char *const *)options.profiles, &options.choices, &failure)) {
        if (failure)
            quern_complain("%s", failure);
        return failure ? QUERN_EXIT_BAD_INPUT : QUERN_EXIT_DONE;
    }
    if (command)
        status = quern_cli_open(command, &options, &scope);
    if (command && status == QUERN_EXIT_DONE)
        status = command->run(&options, &scope);
    return (int)(quern_output_finish() ? status : QUERN_EXIT_BAD_INPUT);
}
