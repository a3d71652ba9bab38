#include "cli/quern-cli.h"
#include "cli/quern-output.h"
#include "settings/quern-settings.h"

const QuernCommand quern_commands[] = {
    {"top", N_("List the costliest functions (the default)"), QUERN_TAKES_LIST_OPTIONS,
     quern_run_top},
    {"calls", N_("List the callers and callees of a function"), QUERN_NEEDS_FUNCTION,
     quern_run_calls},
    {"annotate", N_("List source lines or instructions with their costs"), QUERN_LISTS_CODE,
     quern_run_annotate},
    {"info", N_("Show the producer, command, parts, events, totals and warnings"), 0,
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
    if (command)
        status = quern_cli_open(&options, &scope);
    if (command && status == QUERN_EXIT_DONE)
        status = command->run(&options, &scope);
    return (int)(quern_output_finish() ? status : QUERN_EXIT_BAD_INPUT);
}
