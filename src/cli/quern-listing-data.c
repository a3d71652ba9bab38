/* Listings for scripts. */
#include "analysis/quern-csv.h"
#include "analysis/quern-text.h"
#include "cli/quern-json.h"
#include "cli/quern-listing-output.h"

static const gint64 no_costs[QUERN_MAX_EVENTS];

GArray *quern_listings_collect_warnings(const GPtrArray *listings)
{
    GArray *warnings = g_array_new(FALSE, FALSE, sizeof(QuernWarning));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < listings->len; i++) {
        const QuernListing *listing = listings->pdata[i];
        for (guint j = 0; j < listing->warnings->len; j++)
            if (g_hash_table_add(seen, listing->warnings->pdata[j]))
                g_array_append_vals(
                    warnings, &(QuernWarning){listing->recorded, 0, listing->warnings->pdata[j], 1},
                    1);
    }
    return warnings;
}

static json_t *make_address(guint64 address)
{
    return json_sprintf("0x%" G_GINT64_MODIFIER "x", address);
}

static json_t *make_file(const QuernListing *listing, guint32 file)
{
    return quern_json_text(quern_profile_get_string(listing->scope.graph->profile, file));
}

static json_t *make_jump(const QuernListing *listing, const QuernJump *jump)
{
    json_t *object =
        json_pack("{so sI sb sI sI}", "file", make_file(listing, jump->target.file), "line",
                  (json_int_t)jump->target.line, "conditional", jump->conditional, "taken",
                  (json_int_t)jump->taken, "executed", (json_int_t)jump->executed);
    if (listing->is_assembly)
        json_object_set_new(object, "address", make_address(jump->target.address));
    return object;
}

static json_t *make_code(const QuernListing *listing, const QuernListingRow *row)
{
    json_t *calls = json_array();
    json_t *jumps = json_array();
    for (guint i = 0; row->spot && i < row->spot->calls->len; i++)
        json_array_append_new(calls, quern_json_call(&listing->scope, row->spot->calls->pdata[i]));
    for (guint i = 0; row->spot && i < row->spot->jumps->len; i++)
        json_array_append_new(jumps,
                              make_jump(listing, &g_array_index(row->spot->jumps, QuernJump, i)));
    json_t *object = json_pack(
        "{sI so so so so}", "line", (json_int_t)row->at.line, "text", quern_json_text(row->text),
        "self", quern_json_costs(&listing->scope, row->spot ? row->spot->costs : no_costs), "calls",
        calls, "jumps", jumps);
    if (listing->is_assembly)
        json_object_update_new(
            object,
            json_pack(
                "{so so so so}", "address", make_address(row->at.address), "bytes",
                quern_json_text(row->bytes), "file", make_file(listing, row->at.file), "function",
                quern_json_text(quern_graph_get_name(listing->scope.graph, listing->function))));
    return object;
}

static json_t *append_code(json_t *list, const QuernListing *listing)
{
    for (guint i = 0; i < listing->rows->len; i++)
        if (quern_listing_get_row(listing, i)->kind == QUERN_LISTING_CODE)
            json_array_append_new(list, make_code(listing, quern_listing_get_row(listing, i)));
    return list;
}

static json_t *make_file_entry(guint index, gpointer listings)
{
    const QuernListing *listing = g_ptr_array_index((GPtrArray *)listings, index);
    json_t *object =
        json_pack("{so so so so}", "function",
                  quern_json_text(quern_graph_get_name(listing->scope.graph, listing->function)),
                  "file", quern_json_text(listing->recorded), "found_at",
                  quern_json_text(quern_finding_get_place(&listing->finding)), "notice",
                  quern_json_text(listing->notice));
    if (!listing->is_assembly)
        json_object_set_new(object, "lines", append_code(json_array(), listing));
    return object;
}

static json_t *get_item(guint index, gpointer list)
{
    return json_incref(json_array_get(list, index));
}

void quern_listings_write_json(const QuernScope *scope, const GPtrArray *listings,
                               gboolean is_assembly, const GArray *warnings)
{
    quern_json_begin(scope, warnings);
    quern_json_add_list(is_assembly ? "binaries" : "sources", listings->len, make_file_entry,
                        (gpointer)listings);
    if (is_assembly) {
        json_t *instructions = json_array();
        for (guint i = 0; i < listings->len; i++)
            append_code(instructions, listings->pdata[i]);
        quern_json_add_list("instructions", (guint)json_array_size(instructions), get_item,
                            instructions);
        json_decref(instructions);
    }
    quern_json_end();
}

static void append_field(GString *csv, const char *raw)
{
    g_autofree char *text = quern_text_printable_code(raw ? raw : "");
    quern_csv_append_text(csv, g_strchug(text));
    g_string_append_c(csv, ',');
}

static void append_line(GString *csv, const QuernListing *listing, const QuernListingRow *row)
{
    append_field(csv, quern_graph_get_name(listing->scope.graph, listing->function));
    append_field(csv, quern_profile_get_string(listing->scope.graph->profile, row->at.file));
    g_string_append_printf(csv, "%u,", (guint)row->at.line);
    if (listing->is_assembly)
        g_string_append_printf(csv, "0x%" G_GINT64_MODIFIER "x", row->at.address);
    g_string_append_c(csv, ',');
    append_field(csv, row->text);
    for (guint i = 0; i < listing->scope.n_shown; i++) {
        g_auto(QuernCell) cell = {0};
        quern_cell_set_cost(&cell, &listing->scope, listing->scope.shown[i],
                            row->spot ? row->spot->costs : no_costs, 0);
        g_autofree char *cost = quern_cell_dup_raw(&cell);
        g_string_append_printf(csv, "%s,", cost);
    }
    csv->str[csv->len - 1] = '\n';
}

void quern_listings_write_csv(const QuernScope *scope, const GPtrArray *listings)
{
    g_autoptr(GString) csv = g_string_new("function,file,line,address,text,");
    for (guint i = 0; i < scope->n_shown; i++) {
        g_autofree char *name = g_strconcat("self ", scope->shown[i]->name, NULL);
        append_field(csv, name);
    }
    csv->str[csv->len - 1] = '\n';
    for (guint i = 0; i < listings->len; i++) {
        const QuernListing *listing = listings->pdata[i];
        for (guint row = 0; row < listing->rows->len; row++)
            if (quern_listing_get_row(listing, row)->kind == QUERN_LISTING_CODE)
                append_line(csv, listing, quern_listing_get_row(listing, row));
    }
    (void)fputs(csv->str, stdout);
}
