#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"
#include "present/quern-loop-table.h"

static json_t *make_count(const QuernLoop *loop, gint64 old, gint64 new)
{
    return quern_json_count(
        (QuernFigure){.value = new, .is_compared = loop->is_compared, .old_value = old});
}

static json_t *make_loop(guint row, gpointer data)
{
    const QuernViewContext *context = &((const QuernTable *)data)->context;
    const QuernCosts *costs = context->costs;
    const QuernLoop *loop = quern_loop_table_get_loop(data, row);
    return json_pack(
        "{so so so so so si so so so so sb ss*}", "function",
        quern_json_text(quern_costs_get_spelling(costs, loop->function)), "label",
        quern_json_text(quern_costs_get_name(costs, loop->function)), "file",
        quern_json_text(loop->file), "line",
        loop->at.line > 0 ? json_integer((json_int_t)loop->at.line) : json_null(), "address",
        json_sprintf("0x%" G_GINT64_MODIFIER "x", loop->at.address), "depth", (int)loop->depth,
        "entries", make_count(loop, loop->old_entries, loop->entries), "turns",
        make_count(loop, loop->old_turns, loop->turns), "self",
        quern_json_costs(context, loop->self), "inclusive",
        quern_json_costs(context, loop->inclusive), "approximate",
        loop->is_count_approximate || quern_view_context_is_approximate(context, loop->inclusive),
        "status", loop->is_compared ? quern_loop_name_status(loop) : NULL);
}

QuernExit quern_run_loops(const QuernOptions *options, QuernViewContext *context)
{
    guint32 function;
    gboolean by_inclusive = g_str_equal(options->sort, "inclusive");
    if (!by_inclusive && !g_str_equal(options->sort, "self")) {
        quern_complain(_("--%s takes one of %s, not “%s”"), "sort", "self, inclusive",
                       options->sort);
        return QUERN_EXIT_USAGE;
    }
    const QuernCosts *old = context->costs->sides[QUERN_OLD];
    if (old && !old->has_addresses) {
        quern_complain("--baseline: %s", quern_explain_lack_of_loops(old));
        return QUERN_EXIT_USAGE;
    }
    QuernExit status = quern_cli_find_subject(options, context, &function);
    if (status != QUERN_EXIT_DONE)
        return status;
    GPtrArray *loops = function != QUERN_NONE
                           ? quern_loops_list(context->costs, function)
                           : quern_loops_rank(context->costs, context->shown[0], by_inclusive,
                                              options->limit, G_MAXUINT);
    g_autoptr(QuernTable) table = quern_loop_table_new(context, loops, options->sort);
    g_autofree char *base = quern_describe_base(context);
    if (loops->len == 0)
        quern_complain("%s", table->emptiness);
    if (options->format == QUERN_FORMAT_JSON) {
        quern_json_begin(context, NULL);
        quern_json_add_list("loops", MIN(loops->len, options->limit), make_loop, table);
        quern_json_end();
    } else if (options->format == QUERN_FORMAT_CSV) {
        quern_print_csv(table, options->limit, TRUE);
    } else if (loops->len > 0) {
        quern_print("(%s)\n\n", base);
        quern_print_table(table, options->limit);
    }
    return QUERN_EXIT_DONE;
}
