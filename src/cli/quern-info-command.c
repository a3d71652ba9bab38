#include "base/quern-text.h"
#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"
#include "present/quern-event-table.h"
#include "present/quern-format.h"
#include "present/quern-part-table.h"

static json_t *number_or_null(guint64 number)
{
    return number > 0 ? json_integer((json_int_t)number) : json_null();
}

static json_t *make_part(guint index, gpointer data)
{
    const QuernViewContext *context = data;
    const QuernStrand *chosen = &context->costs->strands[index];
    const QuernPartHeader *header = &chosen->part->header;
    gint64 totals[QUERN_MAX_SLOTS] = {0};
    quern_costs_measure_part(context->costs, chosen->index, QUERN_NONE, totals, NULL);
    return json_pack(
        "{sI so so so so so so sb so}", "part",
        (json_int_t)quern_part_get_number(context->costs->profile, chosen->index), "thread",
        number_or_null(header->thread), "thread_name",
        quern_json_text(quern_names_get_thread_name(context->costs->names, chosen->index)), "pid",
        number_or_null(header->pid), "trigger", quern_json_text(header->trigger), "command",
        quern_json_text(header->command), "file", quern_json_text(header->file), "complete",
        !chosen->part->incomplete, "totals", quern_json_costs(context, totals));
}

static json_t *make_event(guint index, gpointer measures)
{
    static const char *const units[] = {[QUERN_UNIT_NANOSECONDS] = "ns", [QUERN_UNIT_BYTES] = "B"};
    const QuernMeasure *measure = g_ptr_array_index((GPtrArray *)measures, index);
    return json_pack("{so so so sI}", "name", quern_json_text(measure->name), "formula",
                     quern_json_text(measure->formula), "unit",
                     quern_json_text(units[measure->unit.kind]), "scale",
                     (json_int_t)measure->unit.scale);
}

static void add_events(const char *key, QuernMeasures *all, gboolean are_inferred)
{
    g_autoptr(GPtrArray) measures = g_ptr_array_new();
    for (guint i = 0; i < quern_measures_get_count(all); i++)
        if (quern_measures_get(all, i)->is_inferred == are_inferred)
            g_ptr_array_add(measures, (gpointer)quern_measures_get(all, i));
    quern_json_add_list(key, measures->len, make_event, measures);
}

static void write_json(QuernViewContext *context)
{
    const QuernProfile *profile = context->costs->profile;
    const QuernPartHeader *first = &profile->parts[0]->header;
    quern_json_begin(context, NULL);
    quern_json_add("producer", quern_json_text(first->producer->name));
    quern_json_add("creator", quern_json_text(first->creator));
    quern_json_add("command", quern_json_text(quern_profile_get_command(profile)));
    quern_json_add("function_count", json_integer(context->costs->n_present));
    quern_json_add_list("parts", context->costs->n_parts, make_part, context);
    quern_json_add("peak_memory", number_or_null((guint64)context->costs->peak_memory));
    add_events("event_details", context->measures, FALSE);
    add_events("inferred_events", context->measures, TRUE);
    quern_json_end();
}

static void write_fact(const char *label, const char *raw)
{
    enum {
        LABEL_WIDTH = 12
    };
    g_autofree char *value = raw ? quern_text_printable(raw) : NULL;
    if (value)
        quern_print("%s%*s %s\n", label,
                    (int)(LABEL_WIDTH - MIN(LABEL_WIDTH, quern_text_width(label))), "", value);
}

static void write_text(const QuernViewContext *context, QuernTable *events)
{
    const QuernProfile *profile = context->costs->profile;
    g_autofree char *producers = quern_describe_producers(profile);
    g_autofree char *n_functions = quern_format_integer(context->costs->n_present);
    g_autofree char *n_parts = quern_format_integer(profile->n_parts);
    g_autoptr(QuernTable) parts =
        quern_part_table_new(context, QUERN_NONE, (QuernSort){"part", TRUE});
    write_fact(_("Producer:"), producers);
    write_fact(_("Command:"), quern_profile_get_command(profile));
    write_fact(_("Functions:"), n_functions);
    write_fact(_("Parts:"), n_parts);
    g_autofree char *peak =
        quern_format_short((double)context->costs->peak_memory, (QuernUnit){QUERN_UNIT_BYTES, 1});
    write_fact(_("Peak memory:"), context->costs->peak_memory > 0 ? peak : NULL);
    write_fact(_("Warnings:"), profile->n_warnings == 0 ? _("none") : "");
    for (guint i = 0; i < profile->n_warnings; i++) {
        g_autofree char *warning = quern_describe_warning(&profile->warnings[i]);
        quern_print("  %s\n", warning);
    }
    quern_print("\n");
    quern_print_table(events, G_MAXUINT);
    quern_print("\n");
    quern_print_table(parts, G_MAXUINT);
}

QuernExit quern_run_info(const QuernOptions *options, QuernViewContext *context)
{
    g_autoptr(QuernTable) events = quern_event_table_new(context, QUERN_NONE, (QuernSort){0});
    if (options->format == QUERN_FORMAT_JSON)
        write_json(context);
    else if (options->format == QUERN_FORMAT_CSV)
        quern_print_csv(events, G_MAXUINT, TRUE);
    else
        write_text(context, events);
    return QUERN_EXIT_DONE;
}
