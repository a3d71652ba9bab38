/* The hottest lines of a whole profile. */
#include "base/quern-text.h"
#include "code/quern-local-file.h"
#include "model/quern-line-costs.h"
#include "present/quern-describe.h"
#include "present/quern-overview-private.h"

enum {
    N_LINES = 6,
    /* To search further is worth it only while it is quick. */
    MAX_FUNCTIONS = 400,
    MAX_TEXT_CHARACTERS = 120,
};

typedef struct {
    guint32 row;
    QuernPosition at;
    gint64 cost;
} Line;

/* @lines has room for one more than it keeps. */
static void offer_line(Line *lines, Line line)
{
    guint place = N_LINES;
    for (; place > 0 && lines[place - 1].cost < line.cost; place--)
        lines[place] = lines[place - 1];
    lines[place] = line;
}

/* No line costs more than its function, so few functions need to be unpacked. */
static gboolean find_lines(const QuernViewContext *context, const GArray *ranking, Line *lines)
{
    gboolean has_jumps = FALSE;
    g_autoptr(QuernRunIndex) runs = quern_run_index_new(context->costs);
    for (guint i = 0; i < MIN(ranking->len, MAX_FUNCTIONS); i++) {
        guint32 row = g_array_index(ranking, guint32, i);
        if (quern_measure_apply(context->shown[0], quern_costs_get_self(context->costs, row), 0)
                .value <= lines[N_LINES - 1].cost)
            break;
        if (!quern_costs_get_function(context->costs, row)->file && i > 0)
            continue;
        g_autoptr(GPtrArray) spots = quern_run_index_gather(runs, row, FALSE, NULL);
        for (guint j = 0; j < spots->len; j++) {
            const QuernSpot *spot = spots->pdata[j];
            has_jumps |= spot->jumps->len > 0;
            if (spot->at.file != QUERN_NONE && spot->at.line > 0)
                offer_line(lines,
                           (Line){row, spot->at,
                                  quern_measure_apply(context->shown[0], spot->vector, 0).value});
        }
    }
    return has_jumps;
}

static QuernSourceText *read_source(QuernFinder *finder, const char *recorded)
{
    g_auto(QuernFinding) finding = {0};
    quern_finder_find(finder, recorded, &finding);
    return finding.path ? quern_source_text_read(finding.path, NULL) : NULL;
}

static char *dup_code(const char *raw)
{
    g_autofree char *spaced = g_strstrip(g_strdelimit(g_strdup(raw), "\t", ' '));
    g_autofree char *text = quern_text_printable_code(spaced);
    return g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_TEXT_CHARACTERS));
}

static void add_line(QuernOverview *self, const Line *line, const QuernSourceText *source)
{
    const char *file = quern_profile_get_string(self->context.costs->profile, line->at.file);
    const char *code = quern_source_text_get_line(source, (guint32)line->at.line);
    QuernFact fact = quern_overview_make_fact(self, line->row, (QuernFigure){.value = line->cost});
    g_autofree char *function = fact.label;
    g_autofree char *name = quern_text_printable(quern_path_get_name(file));
    g_autofree char *path = quern_text_for_tooltip(file);
    g_autofree char *cost = quern_describe_share(&self->context, _("%s on this line"),
                                                 (QuernFigure){.value = line->cost});
    g_free(fact.tooltip);
    fact.label = g_strdup_printf("%s:%" G_GUINT64_FORMAT, name, line->at.line);
    fact.detail = code ? dup_code(code) : g_strdup_printf(_("in %s"), function);
    fact.tooltip = g_strjoin("\n", function, path, cost, NULL);
    fact.file = file;
    fact.line = line->at.line;
    quern_overview_add(self, fact);
}

gboolean quern_overview_add_lines(QuernOverview *self, const GArray *ranking, QuernFinder *finder)
{
    Line lines[N_LINES + 1] = {0};
    gboolean has_jumps = find_lines(&self->context, ranking, lines);
    gboolean lacks_lines =
        ranking->len > 0 &&
        !quern_costs_get_function(self->context.costs, g_array_index(ranking, guint32, 0))->file;
    g_autoptr(QuernSourceText) source = NULL;
    quern_overview_begin_section(self, _("Hottest Lines"),
                                 lacks_lines ? _("The costliest function has no line information")
                                             : _("Without the calls that they make"));
    for (guint i = 0; i < N_LINES && lines[i].cost > 0; i++) {
        if (i == 0 || lines[i].at.file != lines[i - 1].at.file) {
            g_clear_pointer(&source, quern_source_text_free);
            source = read_source(
                finder, quern_profile_get_string(self->context.costs->profile, lines[i].at.file));
        }
        add_line(self, &lines[i], source);
    }
    return has_jumps;
}
