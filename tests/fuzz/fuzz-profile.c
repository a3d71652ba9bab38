#include "fuzz-profile.h"

#include "import/quern-importer.h"
#include "model/quern-activity.h"
#include "model/quern-line-costs.h"
#include "model/quern-sequence.h"
#include "model/quern-transforms.h"
#include "present/quern-call-table.h"
#include "present/quern-describe.h"
#include "present/quern-event-table.h"
#include "present/quern-events.h"
#include "present/quern-function-table.h"
#include "present/quern-loop-table.h"
#include "present/quern-part-table.h"
#include "present/quern-warning-table.h"
#include "profile/quern-sites.h"

enum {
    MAX_ROWS = 6
};

/* Takes @text. */
static void check_printable(char *text)
{
    g_assert_true(!text || (g_utf8_validate(text, -1, NULL) && !strchr(text, '\033')));
    g_free(text);
}

/* Takes @table. */
static void read_table(QuernTable *table)
{
    for (guint row = 0; row < MIN(quern_table_get_n_rows(table), MAX_ROWS); row++) {
        for (guint column = 0; column < quern_table_get_n_columns(table); column++) {
            g_auto(QuernCell) cell = {0};
            quern_table_get_cell(table, row, column, &cell);
            g_assert_true(cell.share <= 1 || table->context.costs->signed_events ||
                          cell.measure->formula);
            check_printable(quern_cell_dup_label(&cell, FALSE));
            check_printable(quern_cell_dup_tooltip(&cell));
            check_printable(quern_cell_dup_raw(&cell));
        }
    }
    g_object_unref(table);
}

static void add_site(const QuernPart *part, const QuernSite *site, gpointer sum)
{
    if (site->kind == QUERN_SITE_COST)
        *(guint64 *)sum += (guint64)site->costs[0];
}

static void check_sites(const QuernProfile *profile)
{
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        guint64 sum = 0;
        for (guint32 run = 0; run < part->n_runs; run++)
            quern_site_run_unpack(&part->runs[run], part, add_site, &sum);
        g_assert_cmpint((gint64)sum, ==, part->totals[0]);
    }
}

/* @variety picks among the ways to look, so that each input stays quick. */
static void explore(QuernProfile *profile, gsize variety)
{
    g_autoptr(GArray) steps = quern_transforms_new();
    if (variety % 2 == 1)
        quern_transforms_add(steps, (QuernTransform){.kind = QUERN_TRANSFORM_SPLIT});
    g_autoptr(GArray) prunes = quern_prunes_new();
    for (gsize rest = variety / 7 % 125; rest > 0 && profile->n_functions > 0; rest /= 5)
        if (rest % 5 < QUERN_N_PRUNE_KINDS)
            quern_prunes_add(prunes, rest % 5,
                             profile->functions[rest % profile->n_functions].name);
    quern_transforms_add(
        steps, (QuernTransform){
                   QUERN_TRANSFORM_PRUNE,
                   .span = {variety % 5 == 0 ? quern_profile_get_duration(profile) / 2 : 0, 0},
                   .prunes = prunes, .mine = variety % 3});
    g_autoptr(QuernCosts) costs = quern_transforms_apply(steps, profile);
    g_autoptr(QuernMeasures) measures = quern_measures_new(costs, NULL);
    g_auto(QuernViewContext) context = {0};
    quern_view_context_init(&context, measures, NULL);
    context.shown[0] =
        quern_measures_get(measures, (guint)(variety / 2 % quern_measures_get_count(measures)));
    check_sites(profile);
    check_printable(quern_describe_base(&context));
    check_printable(quern_describe_producers(profile));
    read_table(quern_warning_table_new(&context, (QuernSort){0}));

    guint32 row = quern_lookup_entry_point(costs);
    g_autoptr(GPtrArray) open =
        g_ptr_array_new_with_free_func((GDestroyNotify)quern_function_ref_free);
    if (row != QUERN_NONE) {
        g_ptr_array_add(open, quern_function_ref_new(costs, row));
        g_ptr_array_unref(quern_line_costs_gather(costs, row, variety % 3 == 0, NULL));
        read_table(quern_loop_table_new(&context, quern_loops_list(costs, row), "self"));
        check_printable(quern_describe_costs(&context, row));
        check_printable(quern_describe_calls(&context, row));
        check_printable(quern_describe_cycle(&context, row));
        read_table(
            quern_call_table_new(&context, row, QUERN_CALLEES, (QuernSort){.column = "per call"}));
    }
    read_table(quern_function_table_new(
        &context, &(QuernFunctionQuery){.sort = {"inclusive", FALSE},
                                        .grouping = variety % QUERN_N_GROUPINGS,
                                        .open_functions = open}));
    if (!context.shown[0]->is_ratio) {
        QuernTreeQuery query = {
            .root = variety % 3 == 0 ? row : QUERN_NONE, .by_thread = TRUE, .min_share = 0.01};
        g_object_unref(quern_tree_new(&context, &query));
        if (quern_sequence_exists(&context))
            g_object_unref(quern_sequence_new(&context, &query));
    }
    if (quern_profile_get_duration(profile) > 0)
        g_object_unref(quern_activity_new(&context, row, 2));
    read_table(quern_event_table_new(&context, row, (QuernSort){0}));
    read_table(quern_part_table_new(&context, row, (QuernSort){0}));
}

static const QuernImporter *recognize(const uint8_t *data, size_t size)
{
    gsize length = MIN(size, QUERN_HEAD_SIZE);
    g_autofree char *head = g_malloc0(length + 1);
    memcpy(head, data, length);
    for (guint i = 0; quern_importers[i]; i++)
        if (quern_importers[i]->start && quern_importers[i]->recognizes(head, length))
            return quern_importers[i];
    return quern_importers[0];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const QuernImporter *importer = recognize(data, size);
    /* No byte follows the end, so that ASan sees any read past it. */
    gsize length = size + (importer->refuse_long_line != NULL);
    g_autofree char *text = g_malloc(MAX(length, 1));
    text[length - 1] = '\n';
    memcpy(text, data, size);
    const char *newline = memchr(text + size / 2, '\n', length - size / 2);
    gsize half = newline ? (gsize)(newline + 1 - text) : size / 2;

    g_autoptr(QuernBuilder) builder = quern_builder_new(NULL);
    gpointer parser = importer->start(builder, "fuzz.out", 0);
    gboolean is_read = importer->feed(parser, text, half, NULL, NULL);
    if (is_read && builder->nodes->len > 0 && size % 3 == 0) {
        g_autoptr(QuernProfile) snapshot = quern_builder_snapshot(builder);
        if (snapshot->n_parts > 0)
            explore(snapshot, size);
    }
    gpointer parsed =
        importer->parse_ahead
            ? importer->parse_ahead(NULL, text + half, length - half, importer->get_hint(parser))
            : NULL;
    is_read = is_read && importer->feed(parser, text + half, length - half, parsed, NULL) &&
              importer->finish(parser, NULL, NULL);
    if (parsed)
        importer->free_parsed(parsed);
    importer->free(parser);
    if (is_read) {
        g_autoptr(QuernProfile) profile = quern_builder_finish(builder);
        g_assert_cmpuint(profile->n_parts, >, 0);
        explore(profile, size);
    }
    return 0;
}
