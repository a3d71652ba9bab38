#include "draw/quern-web-data.h"

#include "base/quern-text.h"
#include "draw/quern-web-pieces.h"
#include "present/quern-call-table.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-function-table.h"
#include "present/quern-heading.h"
#include "present/quern-overview.h"

/* At a scale of 1. */
enum {
    N_RANKED = 1500, /* by self cost, and as many by inclusive cost */
    N_CALLS = 25,
    N_SOURCES = 24, /* by self cost, and half as many by inclusive cost */
    N_FRAMES = 12000,
};

typedef struct {
    const QuernViewContext *context;
    guint scale;
    QuernWebPool pool;
    GArray *functions; /* those that are in the page, by their numbers there */
    guint8 *is_hot;    /* by function: its source is wanted */
    json_t *omissions;
} Data;

static void include(Data *self, guint32 function, gboolean is_hot)
{
    if (self->pool.numbers[function] == QUERN_NONE)
        self->pool.numbers[function] = g_array_append_val(self->functions, function)->len - 1;
    self->is_hot[function] |= is_hot != FALSE;
}

static void include_first(Data *self, QuernTable *table, guint n_hot)
{
    for (guint i = 0; i < MIN(quern_table_get_n_rows(table), N_RANKED / self->scale); i++)
        include(self, quern_table_get_row(table, i)->function, i < n_hot / self->scale);
}

static json_t *make_facts(Data *self, const GArray *facts)
{
    json_t *list = json_array();
    for (guint i = 0; i < facts->len; i++) {
        const QuernFact *fact = &g_array_index(facts, QuernFact, i);
        if (fact->function != QUERN_NONE)
            include(self, fact->function, fact->link == QUERN_LINK_CODE);
        json_array_append_new(
            list, json_pack("{ss ss? ss? ss? ss? sf si si sI}", "label", fact->label, "detail",
                            fact->detail, "remark", fact->remark, "figure", fact->figure, "tip",
                            fact->tooltip, "share", fact->share, "color", (int)fact->color, "to",
                            quern_web_pool_link(&self->pool, fact->function), "line",
                            (json_int_t)fact->line));
    }
    return list;
}

/* Options to copy and events to choose are for one who has the profile. */
static json_t *make_overview(Data *self, QuernFinder *finder)
{
    g_autoptr(QuernOverview) overview = quern_overview_new(self->context, finder);
    json_t *sections = json_array();
    for (guint i = 0; i < overview->sections->len; i++) {
        const QuernSection *section = &g_array_index(overview->sections, QuernSection, i);
        QuernLinkKind link = g_array_index(section->facts, QuernFact, 0).link;
        if (link != QUERN_LINK_OPTION)
            json_array_append_new(sections,
                                  json_pack("{ss ss so}", "title", section->title, "explanation",
                                            link == QUERN_LINK_EVENT ? "" : section->explanation,
                                            "facts", make_facts(self, section->facts)));
    }
    return json_pack("{ss ss so}", "total", overview->total, "origin", overview->origin, "sections",
                     sections);
}

/* For each column, the rows from its largest figure on, or from A. */
static json_t *make_orders(const Data *self, QuernTable *table, GArray *rows)
{
    json_t *orders = json_array();
    for (guint i = 0; i < quern_table_get_n_columns(table); i++) {
        const QuernColumn *column = quern_table_get_column(table, i);
        if (!column->title)
            continue;
        g_autoptr(GArray) sorted = g_array_copy(rows);
        json_t *order = json_array();
        quern_table_sort_rows(table, (gpointer)sorted->data, sorted->len,
                              quern_sort_choose((QuernSort){0}, column));
        for (guint row = 0; row < sorted->len; row++)
            json_array_append_new(
                order, json_integer(
                           self->pool.numbers[g_array_index(sorted, QuernTableRow, row).function]));
        json_array_append_new(orders, order);
    }
    return orders;
}

static json_t *make_calls(Data *self, guint32 function, QuernDirection direction)
{
    g_autoptr(QuernTable) table =
        quern_call_table_new(self->context, function, direction, (QuernSort){.column = "cost"});
    guint n_rows = MIN(quern_table_get_n_rows(table), MAX(N_CALLS / self->scale, 1));
    guint n_left = quern_table_get_n_rows(table) - n_rows;
    json_t *rows = json_array();
    for (guint row = 0; row < n_rows; row++)
        json_array_append_new(rows, quern_web_row(&self->pool, table, row, TRUE));
    g_autofree char *rest = g_strdup_printf(
        ngettext("%u smaller one is left out.", "%u smaller ones are left out.", n_left), n_left);
    g_autofree char *note = g_strjoin(" ",
                                      n_rows == 0  ? table->emptiness
                                      : n_left > 0 ? rest
                                                   : "",
                                      table->footnote, NULL);
    return json_pack("{so si}", "rows", rows, "note",
                     quern_web_pool_add(&self->pool, g_strstrip(note)));
}

static json_t *make_call_columns(const Data *self)
{
    json_t *both = json_array();
    for (QuernDirection direction = QUERN_CALLERS;
         self->functions->len > 0 && direction <= QUERN_CALLEES; direction++) {
        g_autoptr(QuernTable) table = quern_call_table_new(
            self->context, g_array_index(self->functions, guint32, 0), direction, (QuernSort){0});
        json_array_append_new(both, quern_web_columns(table));
    }
    return both;
}

static json_t *make_function(Data *self, guint32 function, QuernLister *lister)
{
    g_autofree char *description = quern_describe_function(self->context, function);
    return json_pack(
        "{so s[oo] so*}", "about", quern_web_pool_add_lines(&self->pool, description), "calls",
        make_calls(self, function, QUERN_CALLERS), make_calls(self, function, QUERN_CALLEES),
        "source",
        lister && self->is_hot[function] ? quern_web_source(&self->pool, lister, function) : NULL);
}

/* The functions by their numbers, each with its row; and the list of them. */
static json_t *make_list(Data *self, QuernTable *table, QuernFinder *finder)
{
    g_autoptr(QuernLister) lister =
        finder ? quern_lister_new(self->context, finder,
                                  &(QuernListingOptions){.file = QUERN_HOTTEST_FILE, .context = 3})
               : NULL;
    json_t *functions = json_array();
    for (guint i = 0; i < self->functions->len; i++)
        json_array_append_new(
            functions, make_function(self, g_array_index(self->functions, guint32, i), lister));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(QuernTableRow));
    for (guint i = 0; i < quern_table_get_n_rows(table); i++) {
        guint32 number = self->pool.numbers[quern_table_get_row(table, i)->function];
        if (number == QUERN_NONE)
            continue;
        g_array_append_vals(rows, quern_table_get_row(table, i), 1);
        json_object_set_new(json_array_get(functions, number), "row",
                            quern_web_row(&self->pool, table, i, FALSE));
    }
    return json_pack("{so so so so}", "functions", functions, "columns", quern_web_columns(table),
                     "orders", make_orders(self, table, rows), "callColumns",
                     make_call_columns(self));
}

static void list_omissions(const Data *self, gboolean has_source)
{
    const QuernCosts *costs = self->context->costs;
    g_autofree char *n_listed = quern_format_integer(self->functions->len);
    g_autofree char *all = quern_describe_count(costs, costs->n_present);
    /* Translators: a number, then such as "1,207 functions" */
    if (self->functions->len < costs->n_present)
        json_array_append_new(
            self->omissions,
            json_sprintf(_("This page has the %s weightiest of %s."), n_listed, all));
    json_array_append_new(self->omissions,
                          json_string(has_source
                                          ? _("Only the hottest functions have their source here.")
                                          : _("The source code is left out.")));
}

static json_t *make_strings(const GPtrArray *strings)
{
    json_t *list = json_array();
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(list, json_string(strings->pdata[i]));
    return list;
}

static json_t *make_heading(const QuernViewContext *context)
{
    g_auto(QuernHeading) heading;
    quern_heading_init(&heading, context);
    return json_pack("{ss ss ss ss so so}", "title", heading.title, "profiles", heading.profiles,
                     "total", heading.total, "base", heading.base, "transforms",
                     make_strings(heading.transforms), "caveats", make_strings(heading.caveats));
}

static json_t *make_words(void)
{
    const char *const words[][2] = {
        /* Translators: the code of your language, for a web page */
        {"language", C_("language code", "en")},
        {"overview", _("Overview")},
        {"flame", _("Flame Graph")},
        {"function", _("Function")},
        {"functions", _("Functions")},
        {"callers", _("Callers")},
        {"callees", _("Callees")},
        {"source", _("Source")},
        {"search", _("Search functions (/)")},
        {"noMatch", _("No function matches the search.")},
        {"more", _("Show More")},
        {"open", _("Go to the Function")},
        {"flameKeys", _("Click or Enter zooms, the arrow keys move, and Escape zooms back. Stripes "
                        "mark estimates.")},
        {"marks", _("≈ marks a figure that is not exact. The keys 1, 2 and 3 choose a view.")},
    };
    json_t *object = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        json_object_set_new(object, words[i][0], json_string(words[i][1]));
    return object;
}

json_t *quern_web_data_new(const QuernViewContext *context, QuernFinder *finder, guint scale)
{
    g_return_val_if_fail(scale > 0, NULL);
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint8 *is_hot = g_new0(guint8, context->costs->n_functions + 1);
    Data self = {context, scale, .functions = functions, is_hot, json_array()};
    quern_web_pool_init(&self.pool, context->costs);
    g_autoptr(QuernTable) by_self =
        quern_function_table_new(context, &(QuernFunctionQuery){.sort.column = "self"});
    g_autoptr(QuernTable) by_inclusive =
        quern_function_table_new(context, &(QuernFunctionQuery){.sort.column = "inclusive"});
    include_first(&self, by_self, N_SOURCES);
    include_first(&self, by_inclusive, N_SOURCES / 2);
    json_t *overview = make_overview(&self, finder);
    json_t *data = make_list(&self, by_self, finder);
    list_omissions(&self, finder != NULL);
    json_object_set_new(data, "overview", overview);
    json_object_set_new(data, "flame",
                        quern_web_flame(&self.pool, context, N_FRAMES / scale, self.omissions));
    json_object_set_new(data, "omissions", self.omissions);
    json_object_set_new(data, "heading", make_heading(context));
    json_object_set_new(data, "words", make_words());
    json_object_set(data, "texts", self.pool.texts);
    quern_web_pool_clear(&self.pool);
    return data;
}
