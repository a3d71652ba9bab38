#include "analysis/quern-change-table.h"
#include "analysis/quern-text.h"
#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"

typedef struct {
    const QuernOptions *options;
    QuernComparison *comparison;
    QuernChangeQuery query;
    QuernTable *table;
    guint32 subject; /* the pair of --function, or QUERN_NONE */
} Diff;

static QuernExit choose_events(Diff *self)
{
    QuernChangeQuery *query = &self->query;
    query->events[0] = self->comparison->events;
    for (GStrv name = self->options->choices.events;
         name && *name && query->n_events < QUERN_MAX_SHOWN; name++) {
        const QuernCommonEvent *event = quern_comparison_find_event(self->comparison, *name);
        if (!event) {
            g_autofree char *names = quern_comparison_list_events(self->comparison);
            quern_complain(_("“%s” cannot be compared; these can: %s"), *name, names);
            return QUERN_EXIT_USAGE;
        }
        guint place = 0;
        while (place < query->n_events && query->events[place] != event)
            place++;
        query->events[place] = event;
        query->n_events = MAX(query->n_events, place + 1);
    }
    query->n_events = MAX(query->n_events, 1);
    return QUERN_EXIT_DONE;
}

static QuernExit find_subject(Diff *self)
{
    if (!self->options->function)
        return QUERN_EXIT_DONE;
    QuernScope *sides = self->comparison->sides;
    g_autoptr(GArray) rows = quern_lookup_name(sides[QUERN_NEW].graph, self->options->function);
    QuernSide side = rows->len > 0 ? QUERN_NEW : QUERN_OLD;
    guint32 row;
    QuernExit status = quern_cli_find_subject(self->options, &sides[side], &row);
    if (status == QUERN_EXIT_DONE)
        self->subject = quern_comparison_find_pair(self->comparison, side, row);
    return status;
}

/* The figure of a pair, or the total for QUERN_NONE. */
static QuernChange get_cost(const Diff *self, guint32 pair, QuernQuantity quantity,
                            const QuernCommonEvent *event)
{
    return pair == QUERN_NONE
               ? quern_comparison_get_total(self->comparison, event)
               : quern_comparison_get_change(self->comparison, pair, quantity, event);
}

static json_t *make_costs(const Diff *self, guint32 pair, QuernQuantity quantity)
{
    json_t *sides[] = {json_object(), json_object()};
    guint n_recorded = self->comparison->n_recorded;
    for (guint i = 0; i < n_recorded + self->query.n_events; i++) {
        const QuernCommonEvent *event =
            i < n_recorded ? &self->comparison->events[i] : self->query.events[i - n_recorded];
        QuernChange change = get_cost(self, pair, quantity, event);
        for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
            quern_json_set_by_event(sides[side], event->common->name,
                                    json_integer(change.sides[side].value));
    }
    return json_pack("{so so}", "old", sides[QUERN_OLD], "new", sides[QUERN_NEW]);
}

static json_t *make_pair(const Diff *self, guint32 index)
{
    const QuernScope *sides = self->comparison->sides;
    const QuernRowPair *pair = &self->comparison->pairs[index];
    QuernSide side = quern_row_pair_get_side(pair);
    guint32 old_row = pair->rows[QUERN_OLD];
    QuernChange calls = get_cost(self, index, QUERN_QUANTITY_CALLS, NULL);
    json_t *object = quern_json_identity(sides[side].graph, pair->rows[side]);
    json_object_update_new(
        object,
        json_pack("{ss so? s{sI sI} so so sb}", "status", quern_row_pair_get_status(pair), "was",
                  old_row == QUERN_NONE ? NULL
                                        : quern_json_identity(sides[QUERN_OLD].graph, old_row),
                  "calls", "old", (json_int_t)calls.sides[QUERN_OLD].value, "new",
                  (json_int_t)calls.sides[QUERN_NEW].value, "self",
                  make_costs(self, index, QUERN_QUANTITY_SELF), "inclusive",
                  make_costs(self, index, QUERN_QUANTITY_INCLUSIVE), "approximate",
                  quern_change_table_is_approximate(QUERN_CHANGE_TABLE(self->table), index)));
    return object;
}

static json_t *make_row(guint index, gpointer data)
{
    const Diff *self = data;
    return make_pair(self, quern_table_get_row(self->table, index)->item);
}

static void write_json(Diff *self)
{
    json_t *events = json_array();
    for (guint i = 0; i < self->comparison->n_recorded; i++)
        json_array_append_new(events, quern_json_text(self->comparison->events[i].common->name));
    g_autoptr(GArray) warnings = g_array_new(FALSE, FALSE, sizeof(QuernWarning));
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        const QuernProfile *profile = self->comparison->sides[side].graph->profile;
        g_array_append_vals(warnings, profile->warnings, profile->n_warnings);
    }
    quern_json_begin_with(events, make_costs(self, QUERN_NONE, QUERN_QUANTITY_SELF), warnings);
    if (self->subject != QUERN_NONE)
        quern_json_add("function", make_pair(self, self->subject));
    quern_json_add_list("functions", MIN(quern_table_get_n_rows(self->table), self->options->limit),
                        make_row, self);
    quern_json_end();
}

/* "Ir in total: 1,000 → 1,120 (+120 · +12.0%)" */
static char *describe_cost(const Diff *self, guint32 pair, const QuernCommonEvent *event,
                           char *(*quote)(const char *raw))
{
    QuernChange change = get_cost(self, pair, QUERN_QUANTITY_INCLUSIVE, event);
    g_autofree char *figures = quern_change_describe(&change, event->common);
    g_autofree char *name = quote(quern_measure_get_heading(event->common));
    if (pair == QUERN_NONE)
        return g_strdup_printf(_("%s in total: %s"), name, figures);
    QuernSide side = quern_row_pair_get_side(&self->comparison->pairs[pair]);
    g_autofree char *function = quote(quern_graph_get_name(
        self->comparison->sides[side].graph, self->comparison->pairs[pair].rows[side]));
    /* Translators: an event, a function, and how its cost changed */
    return g_strdup_printf(_("%s in %s and its callees: %s"), name, function, figures);
}

static void write_report(const Diff *self, gboolean is_markdown)
{
    const guint32 pairs[] = {QUERN_NONE, self->subject};
    for (guint i = 0; i < (self->subject == QUERN_NONE ? 1 : 2); i++) {
        for (guint event = 0; event < self->query.n_events; event++) {
            g_autofree char *line =
                describe_cost(self, pairs[i], self->query.events[event],
                              is_markdown ? quern_quote_markdown : quern_text_printable);
            quern_print(is_markdown ? "- %s\n" : "%s\n", line);
        }
    }
    quern_print("\n");
    guint n_rows = quern_table_get_n_rows(self->table);
    if (n_rows == 0)
        quern_print("%s\n", self->options->filter ? _("No changed function matches the filter.")
                                                  : _("No function has changed."));
    else
        (is_markdown ? quern_print_markdown : quern_print_table)(self->table, self->options->limit);
    quern_print_rest(n_rows, self->options->limit);
}

static QuernExit judge(const Diff *self)
{
    QuernExit status = QUERN_EXIT_DONE;
    for (guint i = 0; self->options->has_growth_limit && i < self->query.n_events; i++) {
        const QuernCommonEvent *event = self->query.events[i];
        QuernChange change = get_cost(self, self->subject, QUERN_QUANTITY_INCLUSIVE, event);
        if (!quern_change_exceeds(&change, self->options->growth_limit))
            continue;
        g_autofree char *line = describe_cost(self, self->subject, event, quern_text_printable);
        quern_complain(_("more growth than --fail-above allows: %s"), line);
        status = QUERN_EXIT_GREW;
    }
    return status;
}

static QuernExit report(const QuernOptions *options, QuernComparison *comparison)
{
    QuernFormat format = options->format;
    Diff self = {
        .options = options,
        .comparison = comparison,
        .query = {.sort = {options->sort, g_str_equal(options->sort, "name")},
                  .filter = options->filter,
                  .changed_only = format == QUERN_FORMAT_TEXT || format == QUERN_FORMAT_MARKDOWN},
        .subject = QUERN_NONE};
    if (choose_events(&self) != QUERN_EXIT_DONE || find_subject(&self) != QUERN_EXIT_DONE)
        return QUERN_EXIT_USAGE;
    g_autoptr(QuernTable) table = QUERN_TABLE(quern_change_table_new(comparison, &self.query));
    self.table = table;
    if (format == QUERN_FORMAT_JSON)
        write_json(&self);
    else if (format == QUERN_FORMAT_CSV)
        quern_print_csv(table, options->limit, TRUE);
    else
        write_report(&self, format == QUERN_FORMAT_MARKDOWN);
    return judge(&self);
}

static QuernExit open_side(const QuernCommand *command, const QuernOptions *options, QuernSide side,
                           QuernScope *scope)
{
    QuernOptions one = *options;
    one.profiles = (char *[]){options->profiles[side], NULL};
    one.choices.events = NULL;
    return quern_cli_open(command, &one, scope);
}

QuernExit quern_cli_diff(const QuernCommand *command, const QuernOptions *options)
{
    g_auto(QuernScope) old = {0};
    g_auto(QuernScope) new = {0};
    QuernExit status = open_side(command, options, QUERN_OLD, &old);
    if (status == QUERN_EXIT_DONE)
        status = open_side(command, options, QUERN_NEW, &new);
    if (status != QUERN_EXIT_DONE)
        return status;
    g_autoptr(GError) error = NULL;
    g_autoptr(QuernComparison) comparison = quern_comparison_new(&old, &new, &error);
    if (!comparison)
        quern_complain("%s", error->message);
    return comparison ? report(options, comparison) : QUERN_EXIT_BAD_INPUT;
}
