#include "cli/quern-cli.h"
#include "cli/quern-output.h"
#include "draw/quern-export.h"
#include "draw/quern-web-page.h"
#include "present/quern-tree-words.h"
#include "settings/quern-settings.h"

QuernExit quern_run_export(const QuernOptions *options, QuernViewContext *context)
{
    QuernPictureQuery query = options->picture;
    QuernExit status = quern_cli_find_subject(options, context, &query.tree.root);
    if (status != QUERN_EXIT_DONE)
        return status;
    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(QuernFinder) finder = quern_settings_make_finder(
        settings, &options->choices.search_paths, context->costs->profile);
    query.context = *context;
    query.finder = finder;
    query.att_syntax = options->listing.att_syntax;
    if (query.by_time &&
        (!quern_picture_query_has_order(&query) || g_str_has_suffix(options->output, ".folded"))) {
        quern_complain("--by-time: %s", quern_explain_lack_of_order());
        return QUERN_EXIT_USAGE;
    }
    g_autoptr(GFile) file = g_file_new_for_path(options->output);
    g_autoptr(GError) error = NULL;
    g_autofree char *caveat = NULL;
    if (options->writes_web_page
            ? quern_web_page_export(context, options->without_source ? NULL : finder, file, &error)
            : quern_export(&query, file, &caveat, &error)) {
        if (caveat)
            quern_complain(_("warning: %s"), caveat);
        return QUERN_EXIT_DONE;
    }
    quern_complain(_("cannot write %s: %s"), options->output, error->message);
    return QUERN_EXIT_BAD_INPUT;
}
