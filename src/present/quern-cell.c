#include "present/quern-cell.h"

#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-format.h"

void quern_cell_clear(QuernCell *self)
{
    g_free(self->label);
    g_free(self->remark);
    g_free(self->detail);
    *self = (QuernCell){0};
}

void quern_cell_set_text(QuernCell *self, QuernCellKind kind, const char *text)
{
    self->kind = text ? kind : QUERN_CELL_EMPTY;
    self->text = text;
}

void quern_cell_set_number(QuernCell *self, QuernCellKind kind, gint64 number)
{
    self->kind = kind;
    self->figure.value = number;
}

/* A figure that is compared is shown as its change. */
static void set_figure(QuernCell *self, QuernCellKind kind, const QuernMeasure *measure,
                       QuernFigure figure)
{
    *self = (QuernCell){
        .kind = kind, .measure = measure, .figure = figure, .is_change = figure.is_compared};
    if (!figure.is_compared)
        return;
    self->figure = quern_figure_get_change(figure);
    self->is_noise = figure.is_noise;
    self->has_share =
        (quern_figure_get_growth(figure, &self->share) && self->share != 0) || figure.is_noise;
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
        self->sides[side] = quern_figure_get_side(figure, side);
}

void quern_cell_set_calls(QuernCell *self, QuernFigure figure)
{
    set_figure(self, QUERN_CELL_CALLS, NULL, figure);
}

void quern_cell_set_cost(QuernCell *self, const QuernViewContext *context,
                         const QuernMeasure *measure, const gint64 *vector)
{
    quern_cell_set_figure(self, context, measure, quern_measure_apply(measure, vector));
}

void quern_cell_set_figure(QuernCell *self, const QuernViewContext *context,
                           const QuernMeasure *measure, QuernFigure figure)
{
    set_figure(self, QUERN_CELL_COST, measure, figure);
    if (figure.is_compared || !context)
        return;
    self->has_share = quern_view_context_get_share(context, measure, figure, &self->share);
    if (!self->has_share && !measure->is_ratio && context->relative_to != QUERN_NONE &&
        figure.value != 0)
        self->note = _("This is more than the selected function, which percentages are of.");
}

void quern_cell_set_truth(QuernCell *self, gboolean truth)
{
    quern_cell_set_text(self, QUERN_CELL_TEXT, truth ? "true" : "false");
}

static char *format_average(const QuernCell *self)
{
    g_autofree char *average = quern_format_short(
        (double)self->figure.value / (double)self->figure.divisor, self->measure->unit);
    return g_strconcat(self->figure.approximate ? "≈" : "", average, NULL);
}

static char *format_count(const QuernCell *self, gboolean in_full)
{
    g_autofree char *count =
        in_full ? quern_format_integer(self->figure.value)
                : quern_format_short((double)self->figure.value, (QuernUnit){QUERN_UNIT_COUNT, 1});
    return g_strconcat(self->figure.approximate ? "≈" : "", count, NULL);
}

/* A percentage here would be taken for the growth. */
static char *format_points(const QuernCell *self)
{
    g_autofree char *number = quern_format_short(
        100 * (double)self->figure.value / (double)self->figure.divisor, self->measure->unit);
    g_autofree char *marked = g_strconcat(self->figure.approximate ? "≈" : "", number, NULL);
    /* Translators: percentage points */
    return g_strdup_printf(_("%s pp"), marked);
}

static char *dup_plain_label(const QuernCell *self, gboolean in_full)
{
    if (self->label && !(in_full && self->text))
        return g_strdup(self->label);
    switch (self->kind) {
    case QUERN_CELL_TEXT:
        return quern_text_printable(self->text);
    case QUERN_CELL_NAME:
        return in_full && *self->text ? quern_text_printable(self->text)
               : self->names          ? quern_names_shorten(self->names, self->text)
                                      : quern_name_shorten(self->text);
    case QUERN_CELL_LOCATION:
        return quern_format_location(self->text, self->object, FALSE);
    case QUERN_CELL_NUMBER:
        return quern_cell_dup_raw(self);
    case QUERN_CELL_COUNT:
    case QUERN_CELL_CALLS:
        return format_count(self, in_full);
    case QUERN_CELL_COST:
        if (self->is_change && self->measure->is_rate && self->figure.value != 0)
            return format_points(self);
        return (in_full ? quern_measure_format_long : quern_measure_format_short)(self->measure,
                                                                                  self->figure);
    case QUERN_CELL_AVERAGE:
        return format_average(self);
    case QUERN_CELL_RECURSIVE:
        return g_strdup(_("recursive"));
    case QUERN_CELL_CODE:
    case QUERN_CELL_EMPTY:
        break;
    }
    return g_strdup("");
}

char *quern_cell_dup_label(const QuernCell *self, gboolean in_full)
{
    if (!self->is_change || self->figure.value <= 0)
        return dup_plain_label(self, in_full);
    QuernCell exact = *self;
    exact.figure.approximate = FALSE;
    g_autofree char *label = dup_plain_label(&exact, in_full);
    return g_strconcat(self->figure.approximate ? "≈+" : "+", label, NULL);
}

static char *dup_side(const QuernCell *self, QuernSide side, gboolean in_full)
{
    QuernCell cell = {.kind = self->measure ? QUERN_CELL_COST : QUERN_CELL_CALLS,
                      .measure = self->measure,
                      .figure = self->sides[side]};
    return dup_plain_label(&cell, in_full);
}

/* A ratio that only one side has, has no change, and yet is not the same. */
static gboolean is_unchanged(const QuernCell *self)
{
    return self->figure.value == 0 &&
           (self->sides[QUERN_OLD].divisor == 0) == (self->sides[QUERN_NEW].divisor == 0);
}

char *quern_cell_dup_sides(const QuernCell *self, gboolean in_full)
{
    g_autofree char *old = dup_side(self, QUERN_OLD, in_full);
    g_autofree char *new = dup_side(self, QUERN_NEW, in_full);
    return is_unchanged(self) ? g_steal_pointer(&new) : g_strjoin(" → ", old, new, NULL);
}

char *quern_cell_describe_change(const QuernCell *self, gboolean in_full)
{
    g_autofree char *sides = quern_cell_dup_sides(self, in_full);
    if (self->figure.value == 0)
        return is_unchanged(self) ? g_strdup_printf(_("%s, no change"), sides)
                                  : g_steal_pointer(&sides);
    g_autofree char *value = quern_cell_dup_label(self, in_full);
    g_autofree char *percent =
        self->is_noise ? g_strdup(_("within the noise of sampling")) : quern_cell_dup_percent(self);
    g_autofree char *change = g_strjoin(" · ", value, percent, NULL);
    return g_strdup_printf("%s (%s)", sides, change);
}

char *quern_cell_dup_percent(const QuernCell *self)
{
    if (!self->has_share)
        return NULL;
    if (self->is_noise)
        return g_strdup(C_("change", "noise"));
    return (self->is_change ? quern_format_growth : quern_format_percent)(self->share);
}

char *quern_cell_dup_marked_percent(const QuernCell *self)
{
    g_autofree char *percent = quern_cell_dup_percent(self);
    if (!percent)
        return NULL;
    return g_strconcat(self->figure.approximate ? "≈" : "", percent, NULL);
}

static char *describe_value(const QuernCell *self)
{
    if (self->is_change)
        return quern_cell_describe_change(self, TRUE);
    if (self->kind == QUERN_CELL_LOCATION)
        return quern_format_location(self->text, self->object, TRUE);
    if (self->kind == QUERN_CELL_CALLS)
        return quern_format_calls(self->figure.value);
    if (self->kind == QUERN_CELL_RECURSIVE)
        return g_strdup(
            _("A recursive call: its cost is already counted in the call further out."));
    if (self->kind == QUERN_CELL_AVERAGE) {
        g_autofree char *cost = quern_measure_format_words(self->measure, self->figure);
        g_autofree char *calls = quern_format_calls(self->figure.divisor);
        /* Translators: a cost, then a number of calls */
        return g_strdup_printf(_("%s in %s"), cost, calls);
    }
    if (self->kind != QUERN_CELL_COST)
        return quern_cell_dup_label(self, TRUE);
    g_autofree char *words = quern_measure_format_words(self->measure, self->figure);
    g_autofree char *percent = quern_cell_dup_percent(self);
    return g_strjoin(" · ", words, percent, NULL);
}

char *quern_cell_dup_tooltip(const QuernCell *self)
{
    g_autofree char *value = describe_value(self);
    g_autofree char *clipped = quern_text_for_tooltip(value);
    GString *text = g_string_new(clipped);
    const char *additions[] = {self->remark, self->note};
    for (gsize i = 0; i < G_N_ELEMENTS(additions); i++)
        if (additions[i])
            g_string_append_printf(text, text->len > 0 ? "\n%s" : "%s", additions[i]);
    return g_string_free(text, text->len == 0);
}

char *quern_cell_dup_raw(const QuernCell *self)
{
    if (self->kind == QUERN_CELL_CODE)
        return g_strchug(g_strdup(self->label));
    if (self->kind <= QUERN_CELL_LOCATION)
        return quern_text_printable(self->spelling ? self->spelling : self->text ? self->text : "");
    if (self->kind != QUERN_CELL_AVERAGE && !(self->measure && self->measure->is_ratio))
        return g_strdup_printf("%" G_GINT64_FORMAT, self->figure.value);
    char buffer[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (self->figure.divisor != 0)
        g_ascii_formatd(buffer, sizeof buffer, "%.10g",
                        (double)self->figure.value / (double)self->figure.divisor);
    return g_strdup(buffer);
}
