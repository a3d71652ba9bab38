#include "cli/quern-cli.h"
#include "cli/quern-output.h"
#include "import/quern-far-protocol.h"
#include "io/quern-location.h"
#include "present/quern-describe.h"
#include "settings/quern-settings.h"
#include "tui/quern-browser.h"

#include <locale.h>
#include <unistd.h>

static const QuernCommand commands[] = {
    {"top", N_("List the costliest functions"), " sort limit filter regex group ", "", 25,
     QUERN_OPERANDS_PROFILE, quern_run_top, QUERN_OMIT_ALL},
    {"calls", N_("List the callers and callees of a function"), " function relative baseline ",
     " function ", 0, QUERN_OPERANDS_PROFILE, quern_run_calls, QUERN_OMIT_ALL},
    {"tree", N_("Print the call tree"),
     " function relative inverted min-percent fold-recursion baseline ", "", 0,
     QUERN_OPERANDS_PROFILE, quern_run_tree, QUERN_OMIT_LINES},
    {"annotate", N_("List source lines or instructions with their costs"),
     " limit function relative asm context syntax bytes baseline ", "", 5, QUERN_OPERANDS_PROFILE,
     quern_run_annotate, QUERN_OMIT_CALL_LOGS},
    {"loops", N_("List the costliest loops"), " sort limit function relative baseline ", "", 25,
     QUERN_OPERANDS_PROFILE, quern_run_loops, QUERN_OMIT_CALL_LOGS},
    {"export", N_("Write a web page to share, or draw a picture into a file"),
     " view output function relative inverted by-location min-percent caller-depth callee-depth "
     "by-time sideways fold-recursion syntax no-source baseline ",
     " output ", 0, QUERN_OPERANDS_PROFILE, quern_run_export, QUERN_OMIT_NOTHING},
    {"diff", N_("Compare two profiles, OLD and NEW"),
     " sort limit filter regex group function fail-above ", "", 25,
     .operands = QUERN_OPERANDS_TWO_PROFILES},
    {"check", N_("Hold a profile, or a folder of benchmarks, against a budget"),
     " budget baseline ", " budget ", 0, .operands = QUERN_OPERANDS_BENCHMARKS},
    {"record", N_("Run -- PROGRAM under Callgrind or perf, and open its profile"),
     " output cache-sim branch-sim stacks perf valgrind-option check ", "", 25,
     .operands = QUERN_OPERANDS_PROGRAM},
    {"info", N_("Show the producer, command, parts, events, totals and warnings"), "", "", 0,
     QUERN_OPERANDS_PROFILE, quern_run_info, QUERN_OMIT_ALL},
    {"list", N_("List the profiles in a folder"), " sort limit ", "", 0,
     .operands = QUERN_OPERANDS_FOLDER},
    {0},
};

static QuernExit run(const QuernCommand *command, const QuernOptions *options)
{
    g_auto(QuernViewContext) context = {0};
    g_autoptr(QuernMeasures) measures = NULL;
    QuernExit status = quern_cli_open(options, command->omissions, &measures);
    if (status == QUERN_EXIT_DONE)
        status = quern_cli_choose_events(options, measures, &context);
    if (status != QUERN_EXIT_DONE)
        return status;
    if (quern_describe_cut_sides(context.costs))
        quern_complain(_("warning: %s"), quern_describe_cut_sides(context.costs));
    return quern_cli_vouch(context.costs, command->run(options, &context));
}

static gboolean has_session_bus(void)
{
    const char *folder = g_getenv("XDG_RUNTIME_DIR");
    g_autofree char *socket = folder ? g_build_filename(folder, "bus", NULL) : NULL;
    return g_getenv("DBUS_SESSION_BUS_ADDRESS") ||
           (socket && g_file_test(socket, G_FILE_TEST_EXISTS));
}

static QuernExit show(const QuernCommand *command, QuernOptions *options)
{
    quern_locations_tidy(options->profiles);
    /* GVfs would look for a session bus that a server does not have. The browser may yet be
     * given a URI to compare with. */
    if (!(options->may_browse && isatty(STDOUT_FILENO) && has_session_bus()) &&
        !quern_locations_need_gvfs(options->profiles) &&
        !quern_locations_need_gvfs(options->choices.baseline))
        g_setenv("GIO_USE_VFS", "local", FALSE);
    g_autofree char *failure = NULL;
    if (options->may_browse &&
        quern_browse((const char *const *)options->profiles, &options->choices, &failure)) {
        if (failure)
            quern_complain("%s", failure);
        return failure ? QUERN_EXIT_BAD_INPUT : QUERN_EXIT_DONE;
    }
    if (command->operands == QUERN_OPERANDS_FOLDER)
        return quern_cli_list(options);
    if (command->operands == QUERN_OPERANDS_BENCHMARKS)
        return quern_cli_check(options);
    return options->choices.baseline && !strstr(command->takes, " baseline ")
               ? quern_cli_diff(options)
               : run(command, options);
}

int main(int argc, char **argv)
{
    quern_init_process();
    g_set_prgname("quern-cli");
    if (argc > 1 && g_str_equal(argv[1], QUERN_FAR_OPTION)) {
        g_setenv("GIO_USE_VFS", "local", TRUE);
        return (int)quern_cli_digest(argv + 2);
    }
    QuernExit status = QUERN_EXIT_DONE;
    g_auto(QuernOptions) options = {0};
    const QuernCommand *command = quern_options_parse(&options, commands, argv, &status);
    /* What is for programs is the same everywhere, down to the warnings in it. */
    if (quern_options_are_for_scripts(&options)) {
        (void)setlocale(LC_MESSAGES, "C");
        (void)setlocale(LC_NUMERIC, "C");
    }
    if (command && command->operands == QUERN_OPERANDS_PROGRAM)
        command = quern_cli_record(&options, &status) ? commands : NULL;
    QuernExit shown = command ? show(command, &options) : QUERN_EXIT_DONE;
    if (!quern_output_finish())
        return QUERN_EXIT_BAD_INPUT;
    return (int)(status == QUERN_EXIT_DONE ? shown : status);
}
