#include "cli/quern-listing-json.h"

#include "cli/quern-json.h"

static const gint64 no_costs[QUERN_MAX_SLOTS];

static json_t *make_address(guint64 address)
{
    return json_sprintf("0x%" G_GINT64_MODIFIER "x", address);
}

static json_t *make_file(const QuernListing *listing, guint32 file)
{
    return quern_json_text(quern_costs_get_path(listing->context.costs, file));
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

/* Where the lines are not tied to those of the old side, that is not known. Returns @value. */
static json_t *hide_unknown_side(const QuernListing *listing, json_t *value)
{
    if (listing->context.shown[0]->old && !listing->has_changes && json_is_object(value))
        json_object_set_new(value, "old", json_null());
    return value;
}

static json_t *make_costs(const QuernListing *listing, const gint64 *vector)
{
    return hide_unknown_side(listing, quern_json_costs(&listing->context, vector));
}

/* @line may be NULL. */
static json_t *make_inlined(const QuernListing *listing, const QuernLineCost *line)
{
    json_t *object =
        json_pack("{so}", "with_inlined", make_costs(listing, line ? line->whole : no_costs));
    if (!listing->is_assembly)
        return object;
    json_t *list = json_array();
    g_autoptr(GArray) calls =
        line ? quern_line_cost_list_inlined(line, listing->context.costs) : NULL;
    for (guint i = 0; calls && i < calls->len; i++) {
        const QuernInlinedCall *call = &g_array_index(calls, QuernInlinedCall, i);
        json_array_append_new(
            list, json_pack("{so so sI}", "name", quern_json_text(call->function->name), "file",
                            make_file(listing, call->file), "line", (json_int_t)call->line));
    }
    json_object_set_new(object, "inlined", list);
    return object;
}

static int append_bytes(const char *bytes, size_t length, void *text)
{
    /* Most pieces are a few bytes, and this one is inlined. */
    for (size_t i = 0; i < length; i++)
        g_string_append_c(text, bytes[i]);
    return 0;
}

/* Takes @object, and leaves out its braces. A line can have so many calls that a tree of all their
 * values would take ten times the memory of the text. */
static void append_members(GString *text, const char *before, json_t *object, const char *after)
{
    g_string_append(text, before);
    json_dump_callback(object, append_bytes, text, JSON_EMBED | JSON_ENSURE_ASCII);
    g_string_append(text, after);
    json_decref(object);
}

static void append_code(GString *text, const QuernListing *listing, const QuernListingRow *row)
{
    const QuernLineCost *line = row->cost;
    append_members(text, "{",
                   json_pack("{sI so so}", "line", (json_int_t)row->at.line, "text",
                             quern_json_text(row->text), "self",
                             make_costs(listing, line ? line->vector : no_costs)),
                   ", ");
    if (listing->context.shown[0]->old) {
        append_members(
            text, "",
            json_pack("{sb sb}", "removed", row->kind == QUERN_LISTING_REMOVED, "self_approximate",
                      line && quern_view_context_is_approximate(&listing->context, line->vector)),
            ", ");
    } else if (quern_costs_get_pruning(listing->context.costs)) {
        append_members(
            text, "",
            json_pack("{so sb}", "hidden",
                      line ? quern_json_hidden_costs(&listing->context, line->hidden)
                           : json_array(),
                      "self_approximate",
                      line && quern_view_context_is_approximate(&listing->context, line->vector)),
            ", ");
    }
    if (listing->context.costs->profile->inlining)
        append_members(text, "", make_inlined(listing, line), ", ");
    g_string_append(text, "\"calls\": [");
    for (guint i = 0; line && i < line->calls->len; i++) {
        const QuernCall *call = line->calls->pdata[i];
        json_t *object = quern_json_call(&listing->context, call);
        hide_unknown_side(listing, json_object_get(object, "cost"));
        hide_unknown_side(listing, json_object_get(object, "calls"));
        if (listing->context.costs->profile->inlining)
            json_object_set_new(object, "inlined", json_boolean(call->is_inlined));
        append_members(text, i > 0 ? ", {" : "{", object, "}");
    }
    g_string_append(text, "], \"jumps\": [");
    for (guint i = 0; line && i < line->jumps->len; i++)
        append_members(text, i > 0 ? ", {" : "{",
                       make_jump(listing, &g_array_index(line->jumps, QuernJump, i)), "}");
    if (listing->is_assembly)
        append_members(text, "], ",
                       json_pack("{so so so so}", "address", make_address(row->at.address), "bytes",
                                 quern_json_text(row->bytes), "file",
                                 make_file(listing, row->at.file), "function",
                                 quern_json_text(quern_costs_get_spelling(listing->context.costs,
                                                                          listing->function))),
                       "}");
    else
        g_string_append(text, "]}");
}

/* Each item of one of the document's own lists has a line. */
static void begin_item(GString *list)
{
    g_string_append(list, list->len > 0 ? ",\n  " : "\n  ");
}

void quern_listings_json_init(QuernListingsJson *self)
{
    *self = (QuernListingsJson){g_string_new(NULL), g_string_new(NULL)};
}

void quern_listings_json_clear(QuernListingsJson *self)
{
    g_string_free(self->files, TRUE);
    g_string_free(self->instructions, TRUE);
}

void quern_listings_json_add(QuernListingsJson *self, const QuernListing *listing)
{
    begin_item(self->files);
    append_members(
        self->files, "{",
        json_pack(
            "{so so so so}", "function",
            quern_json_text(quern_costs_get_spelling(listing->context.costs, listing->function)),
            "file", quern_json_text(listing->recorded ? listing->recorded : listing->placeholder),
            "found_at", quern_json_text(quern_finding_get_location(&listing->finding)), "notice",
            quern_json_text(listing->notice)),
        listing->is_assembly ? "" : ", \"lines\": [");
    for (guint i = 0, n_added = 0; i < listing->rows->len; i++) {
        const QuernListingRow *row = quern_listing_get_row(listing, i);
        if (!quern_listing_row_is_code(row))
            continue;
        if (listing->is_assembly)
            begin_item(self->instructions);
        else if (n_added++ > 0)
            g_string_append(self->files, ", ");
        append_code(listing->is_assembly ? self->instructions : self->files, listing, row);
    }
    g_string_append(self->files, listing->is_assembly ? "}" : "]}");
}

static void write_list(const char *key, const GString *items)
{
    printf(",\n \"%s\": [", key);
    (void)fputs(items->str, stdout);
    printf("]");
}

void quern_listings_json_write(const QuernListingsJson *self, const QuernViewContext *context,
                               gboolean is_assembly, const GArray *warnings)
{
    quern_json_begin(context, warnings);
    write_list(is_assembly ? "binaries" : "sources", self->files);
    if (is_assembly)
        write_list("instructions", self->instructions);
    quern_json_end();
}
