#include "session/quern-pane-layout.h"

#include <math.h>

#define MIN_SHARE 0.05

enum {
    PROP_TEXT = 1,
    MAX_WORDS = 128,
};

struct _QuernPaneLayout {
    GObject parent_instance;
    QuernRegion *root;
    QuernViewSet closed;
    QuernViewSet offered;
    const QuernViewInfo *active; /* its pane, if it has gone out of sight */
    gboolean is_enlarged;
};

G_DEFINE_FINAL_TYPE(QuernPaneLayout, quern_pane_layout, G_TYPE_OBJECT)

/* NOLINTBEGIN(misc-no-recursion): there are few regions. */

static void free_region(QuernRegion *region)
{
    if (!region)
        return;
    free_region(region->halves[0]);
    free_region(region->halves[1]);
    g_free(region);
}

static QuernRegion *new_pane(QuernViewSet views, const QuernViewInfo *front)
{
    return g_memdup2(&(QuernRegion){.views = views, .front = front}, sizeof(QuernRegion));
}

/* If one of the halves is NULL, this is the other. */
static QuernRegion *join(QuernRegion *first, QuernRegion *second, gboolean is_stacked, double share)
{
    if (!first || !second)
        return first ? first : second;
    QuernRegion split = {NULL,
                         {first, second},
                         is_stacked,
                         CLAMP(share, MIN_SHARE, 1 - MIN_SHARE),
                         first->views | second->views,
                         NULL};
    return first->parent = second->parent = g_memdup2(&split, sizeof split);
}

static void add_views(QuernRegion *pane, QuernViewSet views)
{
    for (QuernRegion *region = pane; region; region = region->parent)
        region->views |= views;
}

typedef struct {
    char **words; /* those still to come */
    QuernViewSet placed;
    QuernViewSet closed;
    QuernRegion *fullest;
    gboolean is_malformed;
} Reading;

static QuernRegion *read_pane(Reading *reading, const char *word)
{
    g_auto(GStrv) names = g_strsplit(word, ",", -1);
    QuernViewSet views = 0;
    const QuernViewInfo *front = NULL;
    for (char **name = names; *name; name++) {
        gboolean is_closed = **name == '-';
        gboolean is_front = g_str_has_suffix(*name, "*");
        if (is_front)
            *strrchr(*name, '*') = '\0';
        const QuernViewInfo *view = quern_views_find(*name + is_closed);
        if (!view || reading->placed & quern_view_set_of(view))
            continue;
        views |= quern_view_set_of(view);
        reading->placed |= views;
        reading->closed |= is_closed ? quern_view_set_of(view) : 0;
        front = is_front ? view : front;
    }
    if (!views)
        return NULL;
    QuernRegion *pane = new_pane(views, front ? front : quern_view_set_get_first(views));
    if (!reading->fullest ||
        __builtin_popcount(views) > __builtin_popcount(reading->fullest->views))
        reading->fullest = pane;
    return pane;
}

/* NULL if it has no known view. */
static QuernRegion *read_region(Reading *reading)
{
    const char *word = *reading->words;
    if (!word) {
        reading->is_malformed = TRUE;
        return NULL;
    }
    reading->words++;
    gboolean is_stacked = g_str_has_prefix(word, "above:");
    if (!is_stacked && !g_str_has_prefix(word, "beside:"))
        return read_pane(reading, word);
    char *end;
    double percent = g_ascii_strtod(strchr(word, ':') + 1, &end);
    reading->is_malformed |= *end != '\0' || !(percent > 0 && percent < 100);
    QuernRegion *first = read_region(reading);
    return join(first, read_region(reading), is_stacked, percent / 100);
}

/* NULL if it is malformed. */
static QuernRegion *read_text(const char *text, QuernViewSet *closed)
{
    g_auto(GStrv) words = g_strsplit(text, " ", MAX_WORDS);
    Reading reading = {.words = words};
    QuernRegion *root = read_region(&reading);
    if (!root || reading.is_malformed || *reading.words) {
        free_region(root);
        return NULL;
    }
    add_views(reading.fullest, QUERN_ALL_VIEWS & ~reading.placed);
    *closed = reading.closed;
    return root;
}

static void write_region(GString *text, const QuernRegion *region, QuernViewSet closed)
{
    if (region->halves[0]) {
        char percent[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(
            text, "%s:%s ", region->is_stacked ? "above" : "beside",
            g_ascii_formatd(percent, sizeof percent, "%.4g", region->share * 100));
        write_region(text, region->halves[0], closed);
        write_region(g_string_append_c(text, ' '), region->halves[1], closed);
        return;
    }
    for (QuernViewSet rest = region->views; rest; rest &= rest - 1) {
        const QuernViewInfo *view = quern_view_set_get_first(rest);
        g_string_append_printf(text, "%s%s%s%s", rest == region->views ? "" : ",",
                               closed & quern_view_set_of(view) ? "-" : "", view->id,
                               view == region->front ? "*" : "");
    }
}

static gboolean are_alike(const QuernRegion *a, const QuernRegion *b)
{
    if (!a || !b)
        return a == b;
    return a->views == b->views && a->is_stacked == b->is_stacked &&
           are_alike(a->halves[0], b->halves[0]) && are_alike(a->halves[1], b->halves[1]);
}

/* Appends the view in front of each pane that has tabs. */
static void list_fronts(QuernPaneLayout *self, const QuernRegion *region, GPtrArray *fronts)
{
    if (region->halves[0]) {
        list_fronts(self, region->halves[0], fronts);
        list_fronts(self, region->halves[1], fronts);
    } else if (quern_pane_layout_get_front(self, region)) {
        g_ptr_array_add(fronts, (gpointer)quern_pane_layout_get_front(self, region));
    }
}

/* NOLINTEND(misc-no-recursion) */

/* A view that a profile can lack must not be all that is open. */
static gboolean leaves_a_view(QuernViewSet closed)
{
    for (const QuernViewInfo *view = quern_views; view->id; view++)
        if (!(closed & quern_view_set_of(view)) && !view->explain_absence)
            return TRUE;
    return FALSE;
}

static void announce(QuernPaneLayout *self)
{
    g_signal_emit_by_name(self, "changed");
    g_object_notify(G_OBJECT(self), "text");
}

gboolean quern_pane_layout_set_text(QuernPaneLayout *self, const char *text)
{
    g_return_val_if_fail(QUERN_IS_PANE_LAYOUT(self), FALSE);
    QuernViewSet closed;
    QuernRegion *root = read_text(text, &closed);
    if (!root)
        return FALSE;
    free_region(self->root);
    self->root = root;
    self->closed = leaves_a_view(closed) ? closed : 0;
    self->is_enlarged = FALSE;
    announce(self);
    return TRUE;
}

char *quern_pane_layout_dup_text(QuernPaneLayout *self)
{
    g_return_val_if_fail(QUERN_IS_PANE_LAYOUT(self), NULL);
    GString *text = g_string_new(NULL);
    write_region(text, self->root, self->closed);
    return g_string_free(text, FALSE);
}

gboolean quern_pane_layout_matches(QuernPaneLayout *self, const char *text)
{
    g_return_val_if_fail(QUERN_IS_PANE_LAYOUT(self), FALSE);
    QuernViewSet closed = 0;
    QuernRegion *other = read_text(text, &closed);
    gboolean matches = are_alike(self->root, other) && closed == self->closed;
    free_region(other);
    return matches;
}

void quern_pane_layout_set_offered(QuernPaneLayout *self, QuernViewSet offered)
{
    g_return_if_fail(QUERN_IS_PANE_LAYOUT(self) && leaves_a_view(~offered | self->closed));
    if (offered == self->offered)
        return;
    self->offered = offered;
    announce(self);
}

QuernViewSet quern_pane_layout_get_offered(QuernPaneLayout *self)
{
    g_return_val_if_fail(QUERN_IS_PANE_LAYOUT(self), 0);
    return self->offered;
}

QuernRegion *quern_pane_layout_find_pane(QuernPaneLayout *self, const QuernViewInfo *view)
{
    g_return_val_if_fail(QUERN_IS_PANE_LAYOUT(self), NULL);
    QuernRegion *region = self->root;
    while (region->halves[0])
        region = region->halves[!(region->halves[0]->views & quern_view_set_of(view))];
    return region;
}

QuernViewSet quern_pane_layout_get_tabs(QuernPaneLayout *self, const QuernRegion *region)
{
    g_return_val_if_fail(QUERN_IS_PANE_LAYOUT(self), 0);
    return region->views & self->offered & ~self->closed;
}

const QuernViewInfo *quern_pane_layout_get_front(QuernPaneLayout *self, const QuernRegion *pane)
{
    g_return_val_if_fail(!pane->halves[0], NULL);
    QuernViewSet tabs = quern_pane_layout_get_tabs(self, pane);
    return tabs & quern_view_set_of(pane->front) ? pane->front : quern_view_set_get_first(tabs);
}

/* If its pane has no tabs left, that which took its room stands in. */
const QuernViewInfo *quern_pane_layout_get_active(QuernPaneLayout *self)
{
    const QuernRegion *region = quern_pane_layout_find_pane(self, self->active);
    while (!quern_pane_layout_get_tabs(self, region))
        region = region->parent;
    const QuernViewInfo *tab = quern_view_set_get_first(quern_pane_layout_get_tabs(self, region));
    return quern_pane_layout_get_front(self, quern_pane_layout_find_pane(self, tab));
}

QuernRegion *quern_pane_layout_get_top(QuernPaneLayout *self)
{
    return quern_pane_layout_is_enlarged(self)
               ? quern_pane_layout_find_pane(self, quern_pane_layout_get_active(self))
               : self->root;
}

QuernViewSet quern_pane_layout_list_in_sight(QuernPaneLayout *self)
{
    g_autoptr(GPtrArray) fronts = g_ptr_array_new();
    QuernViewSet views = 0;
    list_fronts(self, quern_pane_layout_get_top(self), fronts);
    for (guint i = 0; i < fronts->len; i++)
        views |= quern_view_set_of(fronts->pdata[i]);
    return views;
}

const QuernViewInfo *quern_pane_layout_get_next(QuernPaneLayout *self, int direction)
{
    g_return_val_if_fail(direction == 1 || direction == -1, NULL);
    g_autoptr(GPtrArray) fronts = g_ptr_array_new();
    guint index = 0;
    list_fronts(self, self->root, fronts);
    g_ptr_array_find(fronts, quern_pane_layout_get_active(self), &index);
    return fronts->pdata[(index + (direction > 0 ? 1 : fronts->len - 1)) % fronts->len];
}

gboolean quern_pane_layout_is_enlarged(QuernPaneLayout *self)
{
    g_return_val_if_fail(QUERN_IS_PANE_LAYOUT(self), FALSE);
    return self->is_enlarged;
}

void quern_pane_layout_set_enlarged(QuernPaneLayout *self, gboolean is_enlarged)
{
    g_return_if_fail(QUERN_IS_PANE_LAYOUT(self));
    self->is_enlarged = is_enlarged;
    announce(self);
}

void quern_pane_layout_raise(QuernPaneLayout *self, const QuernViewInfo *view)
{
    quern_pane_layout_find_pane(self, view)->front = view;
    announce(self);
}

gboolean quern_pane_layout_show(QuernPaneLayout *self, const QuernViewInfo *view)
{
    if (!(quern_pane_layout_get_offered(self) & quern_view_set_of(view)))
        return FALSE;
    self->closed &= ~quern_view_set_of(view);
    self->active = view;
    quern_pane_layout_raise(self, view);
    return TRUE;
}

static QuernRegion **find_link(QuernPaneLayout *self, const QuernRegion *region)
{
    return region->parent ? &region->parent->halves[region->parent->halves[1] == region]
                          : &self->root;
}

/* Some other view must be left. */
static void take_out(QuernPaneLayout *self, const QuernViewInfo *view)
{
    QuernRegion *pane = quern_pane_layout_find_pane(self, view);
    QuernRegion *split = pane->parent;
    for (QuernRegion *region = pane; region; region = region->parent)
        region->views &= ~quern_view_set_of(view);
    if (pane->views || !split) {
        pane->front = pane->front == view ? quern_view_set_get_first(pane->views) : pane->front;
        return;
    }
    QuernRegion *other = split->halves[split->halves[0] == pane];
    *find_link(self, split) = other;
    other->parent = split->parent;
    g_free(pane);
    g_free(split);
}

static void split_pane(QuernPaneLayout *self, QuernRegion *pane, QuernRegion *added,
                       QuernPaneEdge edge)
{
    QuernRegion **link = find_link(self, pane);
    QuernRegion *parent = pane->parent;
    gboolean is_first = edge == QUERN_PANE_EDGE_LEFT || edge == QUERN_PANE_EDGE_TOP;
    *link =
        join(is_first ? added : pane, is_first ? pane : added, edge >= QUERN_PANE_EDGE_TOP, 0.5);
    (*link)->parent = parent;
    add_views(parent, added->views);
}

gboolean quern_pane_layout_move(QuernPaneLayout *self, const QuernViewInfo *view,
                                const QuernViewInfo *target, QuernPaneEdge edge)
{
    QuernRegion *pane = quern_pane_layout_find_pane(self, target);
    QuernViewSet moved = quern_view_set_of(view);
    if (!(quern_pane_layout_get_tabs(self, pane) & ~moved) || !(self->offered & moved))
        return FALSE;
    take_out(self, view);
    if (edge == QUERN_PANE_EDGE_NONE)
        add_views(pane, moved);
    else
        split_pane(self, pane, new_pane(moved, view), edge);
    self->is_enlarged &= edge == QUERN_PANE_EDGE_NONE;
    return quern_pane_layout_show(self, view);
}

gboolean quern_pane_layout_close(QuernPaneLayout *self, QuernViewSet views)
{
    g_return_val_if_fail(QUERN_IS_PANE_LAYOUT(self), FALSE);
    if (!leaves_a_view(self->closed | views))
        return FALSE;
    const QuernRegion *top = quern_pane_layout_get_top(self);
    self->closed |= views;
    self->is_enlarged &= quern_pane_layout_get_tabs(self, top) != 0;
    announce(self);
    return TRUE;
}

void quern_pane_layout_set_share(QuernPaneLayout *self, QuernRegion *split, double share)
{
    g_return_if_fail(split->halves[0] && !isnan(share));
    split->share = CLAMP(share, MIN_SHARE, 1 - MIN_SHARE);
    announce(self);
}

void quern_pane_layout_grow(QuernPaneLayout *self, double share)
{
    QuernRegion *region = quern_pane_layout_find_pane(self, quern_pane_layout_get_active(self));
    while (region->parent && quern_pane_layout_get_tabs(self, region->parent) ==
                                 quern_pane_layout_get_tabs(self, region))
        region = region->parent;
    QuernRegion *split = region->parent;
    if (split)
        quern_pane_layout_set_share(self, split,
                                    split->share + (split->halves[0] == region ? share : -share));
}

gboolean quern_pane_layout_toggle_source(QuernPaneLayout *self)
{
    const QuernViewInfo *source = quern_views_find("source");
    const QuernViewInfo *flow = quern_views_find("control-flow");
    QuernViewSet in_sight = quern_pane_layout_list_in_sight(self);
    const QuernViewInfo *code =
        in_sight & quern_view_set_of(flow) ? flow : quern_views_find("assembly");
    gboolean is_beside = in_sight & quern_view_set_of(source) && in_sight & quern_view_set_of(code);
    return quern_pane_layout_show(self, code) &&
           quern_pane_layout_move(self, source, code,
                                  is_beside ? QUERN_PANE_EDGE_NONE : QUERN_PANE_EDGE_LEFT) &&
           quern_pane_layout_show(self, code);
}

static void quern_pane_layout_get_property(GObject *object, guint id, GValue *value,
                                           GParamSpec *spec)
{
    g_value_take_string(value, quern_pane_layout_dup_text(QUERN_PANE_LAYOUT(object)));
}

static void quern_pane_layout_set_property(GObject *object, guint id, const GValue *value,
                                           GParamSpec *spec)
{
    quern_pane_layout_set_text(QUERN_PANE_LAYOUT(object), g_value_get_string(value));
}

static void quern_pane_layout_finalize(GObject *object)
{
    free_region(QUERN_PANE_LAYOUT(object)->root);
    G_OBJECT_CLASS(quern_pane_layout_parent_class)->finalize(object);
}

static void quern_pane_layout_class_init(QuernPaneLayoutClass *klass)
{
    G_OBJECT_CLASS(klass)->get_property = quern_pane_layout_get_property;
    G_OBJECT_CLASS(klass)->set_property = quern_pane_layout_set_property;
    G_OBJECT_CLASS(klass)->finalize = quern_pane_layout_finalize;
    g_object_class_install_property(G_OBJECT_CLASS(klass), PROP_TEXT,
                                    g_param_spec_string("text", NULL, NULL, "", G_PARAM_READWRITE));
    quern_add_signal(klass, "changed", G_TYPE_NONE);
}

static void quern_pane_layout_init(QuernPaneLayout *self)
{
    self->root = new_pane(QUERN_ALL_VIEWS, self->active = quern_views);
    self->offered = QUERN_ALL_VIEWS;
}

QuernPaneLayout *quern_pane_layout_new(void)
{
    return g_object_new(QUERN_TYPE_PANE_LAYOUT, NULL);
}
