#include "draw/quern-web-pieces.h"

#include "base/quern-text.h"
#include "present/quern-color.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-source-listing.h"
#include "present/quern-tree-words.h"

#include <math.h>

enum {
    MAX_CHARACTERS = 400,
    MAX_SOURCE_ROWS = 400,
    MAX_FLAME_ROUNDS = 12,
};

#define MIN_FRAME_SHARE 0.0002
/* In a listing that is too long, of the hottest row. */
#define MIN_HEAT 0.01

void quern_web_pool_init(QuernWebPool *self, const QuernCosts *costs)
{
    *self =
        (QuernWebPool){json_array(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       quern_new_indices(costs->n_functions)};
    quern_web_pool_add(self, "");
}

void quern_web_pool_clear(QuernWebPool *self)
{
    json_decref(self->texts);
    g_hash_table_unref(self->by_text);
    g_free(self->numbers);
}

int quern_web_pool_add(QuernWebPool *self, const char *text)
{
    gpointer number = NULL;
    if (!text || g_hash_table_lookup_extended(self->by_text, text, NULL, &number))
        return GPOINTER_TO_INT(number);
    g_autofree char *start =
        g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_CHARACTERS));
    int index = (int)json_array_size(self->texts);
    json_array_append_new(self->texts, json_sprintf("%s%s", start, text[strlen(start)] ? "…" : ""));
    g_hash_table_insert(self->by_text, g_strdup(text), GINT_TO_POINTER(index));
    return index;
}

json_t *quern_web_pool_add_lines(QuernWebPool *self, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    json_t *numbers = json_array();
    for (char **line = lines; *line; line++)
        json_array_append_new(numbers, json_integer(quern_web_pool_add(self, *line)));
    return numbers;
}

int quern_web_pool_link(const QuernWebPool *self, guint32 function)
{
    return function == QUERN_NONE || self->numbers[function] == QUERN_NONE
               ? -1
               : (int)self->numbers[function];
}

static int to_percent(double fraction)
{
    return (int)lround(CLAMP(fraction, -1, 1) * 100);
}

json_t *quern_web_columns(QuernTable *table)
{
    static const char *const styles[] = {"name", "text", "number", "number", "share", "change"};
    json_t *columns = json_array();
    for (guint i = 0; i < quern_table_get_n_columns(table); i++) {
        const QuernColumn *column = quern_table_get_column(table, i);
        if (column->title)
            json_array_append_new(columns, json_pack("{ss ss ss? ss}", "id", column->id, "title",
                                                     column->title, "tip", column->tooltip, "style",
                                                     styles[column->style]));
    }
    return columns;
}

static json_t *make_cell(QuernWebPool *pool, const QuernCell *cell, gboolean has_room)
{
    g_autofree char *label = quern_cell_dup_label(cell, has_room && cell->kind != QUERN_CELL_NAME);
    g_autofree char *percent = quern_cell_dup_percent(cell);
    gboolean says_all = has_room && cell->kind != QUERN_CELL_NAME && !cell->is_change;
    /* That of a location would be a whole path, which may be private. */
    g_autofree char *tooltip = says_all || cell->kind == QUERN_CELL_LOCATION
                                   ? g_strdup(cell->note)
                                   : quern_cell_dup_tooltip(cell);
    return json_pack("[iiiioi]", quern_web_pool_add(pool, label), quern_web_pool_add(pool, percent),
                     to_percent(cell->is_change   ? cell->weight
                                : cell->has_share ? cell->share
                                                  : 0),
                     quern_web_pool_add(pool, cell->mark), quern_web_pool_add_lines(pool, tooltip),
                     quern_web_pool_add(pool, cell->detail));
}

json_t *quern_web_row(QuernWebPool *pool, QuernTable *table, guint row, gboolean has_room)
{
    json_t *cells =
        json_pack("[i]", quern_web_pool_link(pool, quern_table_get_row(table, row)->function));
    for (guint i = 0; i < quern_table_get_n_columns(table); i++) {
        g_auto(QuernCell) cell = {0};
        if (!quern_table_get_column(table, i)->title)
            continue;
        quern_table_get_cell(table, row, i, &cell);
        json_array_append_new(cells, make_cell(pool, &cell, has_room));
    }
    return cells;
}

static json_t *make_source_row(QuernWebPool *pool, const QuernListing *listing, guint index)
{
    const QuernListingRow *row = quern_listing_get_row(listing, index);
    g_autofree char *place = quern_listing_dup_place(listing, index);
    g_autofree char *code = quern_listing_dup_code(listing, index);
    json_t *cells = json_array();
    for (guint i = 0; i < quern_listing_get_n_columns(listing); i++) {
        g_auto(QuernCell) cell = {0};
        quern_listing_get_cost(listing, index, i, &cell);
        json_array_append_new(cells, make_cell(pool, &cell, FALSE));
    }
    double heat = quern_listing_get_heat(listing, index);
    return json_pack(
        "{ss si so si si ss}", "place", place, "code", quern_web_pool_add(pool, code), "cells",
        cells, "heat", to_percent(quern_listing_has_shrunk(listing, index) ? -heat : heat), "to",
        quern_web_pool_link(pool, row->call ? row->call->function : QUERN_NONE), "kind",
        row->kind == QUERN_LISTING_CODE      ? "code"
        : row->kind == QUERN_LISTING_REMOVED ? "removed"
                                             : "remark");
}

/* Where files were looked for is of no use to a reader, and may be private. */
static char *describe_lack(const QuernListing *listing, gboolean is_long)
{
    const char *notes[] = {
        listing->recorded && !listing->finding.path ? _("The source file was not at hand.")
                                                    : listing->notice,
        listing->warnings->len > 0
            ? _("The file is not as it was profiled, so costs may stand in the wrong place.")
            : NULL,
        listing->change_remark,
        is_long ? _("Only the hot lines of this long function are here.") : NULL};
    GString *text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++)
        if (notes[i])
            g_string_append_printf(text, text->len > 0 ? " %s" : "%s", notes[i]);
    return g_string_free(text, FALSE);
}

json_t *quern_web_source(QuernWebPool *pool, QuernLister *lister, guint32 function)
{
    g_autoptr(QuernListing) listing = quern_lister_list_source(lister, function);
    gboolean is_long = listing->recorded && listing->rows->len > MAX_SOURCE_ROWS;
    json_t *rows = json_array();
    json_t *headings = json_array();
    for (guint i = 0;
         listing->recorded && i < listing->rows->len && json_array_size(rows) < MAX_SOURCE_ROWS;
         i++)
        if (quern_listing_get_row(listing, i)->kind != QUERN_LISTING_JUMP &&
            (!is_long || quern_listing_get_heat(listing, i) >= MIN_HEAT))
            json_array_append_new(rows, make_source_row(pool, listing, i));
    for (guint i = 0; i < quern_listing_get_n_columns(listing); i++) {
        g_autofree char *heading = quern_listing_dup_heading(listing, i);
        json_array_append_new(headings, json_string(heading));
    }
    g_autofree char *file =
        quern_text_printable(listing->recorded ? quern_path_get_name(listing->recorded) : "");
    g_autofree char *note = describe_lack(listing, is_long);
    return json_pack("{ss ss so so}", "file", file, "note", note, "headings", headings, "rows",
                     rows);
}

/* As [parent, width, label, figure, colour, its strength, whether it is estimated, link, tooltip].
 */
static json_t *make_frame(QuernWebPool *pool, const QuernTree *tree, guint32 index)
{
    const QuernTreeNode *node = quern_tree_get_node(tree, index);
    gboolean is_rest = node->kind == QUERN_TREE_REST;
    g_autofree char *label = quern_tree_dup_label(tree, index);
    g_autofree char *figure = quern_tree_dup_figure(tree, index, FALSE);
    g_autofree char *tooltip =
        is_rest ? g_strjoin("\n", label, figure, NULL) : quern_tree_describe_node(tree, index);
    double change =
        tree->old_nodes ? quern_tree_weigh_change(tree, index, QUERN_QUANTITY_INCLUSIVE) : 0;
    double strength = tree->old_nodes ? 0.2 + 0.5 * sqrt(fabs(change))
                      : is_rest       ? 0.2
                                      : 0.4 + 0.025 * (g_str_hash(label) % 7);
    return json_pack(
        "[ifiiiiiio]", index == 0 ? -1 : (int)node->parent,
        node->cost / quern_tree_get_node(tree, 0)->cost, quern_web_pool_add(pool, label),
        quern_web_pool_add(pool, figure),
        (int)(tree->old_nodes ? quern_color_of_change(change) : quern_tree_get_color(tree, index)),
        to_percent(strength), node->is_estimated,
        quern_web_pool_link(pool, quern_tree_get_function(tree, index)),
        quern_web_pool_add_lines(pool, tooltip));
}

json_t *quern_web_flame(QuernWebPool *pool, const QuernViewContext *context, guint max_frames,
                        json_t *omissions)
{
    const char *absence = quern_tree_explain_absence(context, QUERN_FLOW_CALLEES);
    if (absence)
        return json_pack("{ss s[]}", "note", absence, "frames");
    QuernTreeQuery query = {.root = QUERN_NONE,
                            .by_thread = TRUE,
                            .folding = QUERN_FOLD_TOWERS,
                            .min_share = MIN_FRAME_SHARE};
    g_autoptr(QuernFlow) flow = quern_tree_query_ref_flow(&query, context);
    query.flow = flow;
    g_autoptr(QuernTree) tree = quern_tree_new(context, &query);
    for (guint round = 0; round < MAX_FLAME_ROUNDS && tree->nodes->len > max_frames; round++) {
        query.min_share *= 2;
        g_object_unref(tree);
        tree = quern_tree_new(context, &query);
    }
    if (quern_tree_get_node(tree, 0)->cost <= 0)
        return json_pack("{ss s[]}", "note", _("There is no cost here in this event."), "frames");
    json_t *frames = json_array();
    gboolean has_rests = FALSE;
    for (guint32 i = 0; i < tree->nodes->len; i++) {
        json_array_append_new(frames, make_frame(pool, tree, i));
        has_rests |= quern_tree_get_node(tree, i)->n_merged > 0;
    }
    if (has_rests)
        json_array_append_new(
            omissions, json_sprintf(_("The flame graph joins the frames below %g%% of the total."),
                                    query.min_share * 100));
    g_autofree char *note = g_strjoin(
        " ", quern_tree_explain_flame(tree),
        tree->old_nodes ? _("Orange grew and blue shrank; what vanished has no frame.") : "",
        tree->is_folded ? _("Recursion is folded.") : "", quern_flow_get_caveat(flow), NULL);
    return json_pack("{ss so}", "note", note, "frames", frames);
}
