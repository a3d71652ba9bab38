#include "tui/quern-flame-pane.h"

#include "present/quern-color.h"
#include "present/quern-tree-words.h"
#include "session/quern-picture-model.h"

#include <math.h>

#define LEAST_CHANGE 0.02
#define FULL_CHANGE 0.3

/* The columns of a node. */
typedef struct {
    double start;
    int x;
    int width; /* 0 if it is too narrow to draw */
} Frame;

typedef struct {
    QuernPane pane;
    QuernTree *tree; /* the model's, unless it has nothing to draw */
    Frame *frames;   /* one for each node */
    int width;
    guint32 cursor;
    QuernScroll scroll; /* over the depths */
    guint64 cursor_id;
    gboolean is_zooming; /* so the cursor stays on its node */
} FlamePane;

static const QuernTreeNode *get_node(const FlamePane *self, guint32 node)
{
    return quern_tree_get_node(self->tree, node);
}

static void lay_out(FlamePane *self)
{
    const QuernTree *tree = self->tree;
    double scale = self->width / MAX(get_node(self, tree->focus)->cost, DBL_MIN * 1e9);
    g_free(self->frames);
    self->frames = g_new0(Frame, tree->nodes->len);
    self->scroll.length = 0;
    double next = 0;
    for (guint32 i = 0; i < tree->nodes->len; i++) {
        const QuernTreeNode *node = get_node(self, i);
        if (i > 0 && self->frames[node->parent].width == 0)
            continue;
        double start = i == 0 ? 0
                       : i == get_node(self, node->parent)->first_child
                           ? self->frames[node->parent].start
                           : next;
        start += node->gap * scale;
        next = i <= tree->focus ? self->width : start + node->cost * scale;
        self->frames[i] = (Frame){start, (int)round(start), (int)round(next) - (int)round(start)};
        self->scroll.length = self->frames[i].width > 0 ? node->depth + 1 : self->scroll.length;
    }
    if (self->frames[self->cursor].width == 0)
        self->cursor = tree->focus;
}

static void take(QuernPane *pane, gboolean is_new)
{
    FlamePane *self = (FlamePane *)pane;
    self->tree = quern_view_model_get_emptiness(pane->model)
                     ? NULL
                     : quern_picture_model_get_tree(pane->model);
    if (!self->tree)
        return;
    self->cursor = self->tree->focus;
    for (guint32 i = 0; (!is_new || self->is_zooming) && i < self->tree->nodes->len; i++)
        self->cursor = get_node(self, i)->id == self->cursor_id ? i : self->cursor;
    self->is_zooming = FALSE;
    lay_out(self);
    self->cursor_id = get_node(self, self->cursor)->id;
}

static char *dup_figure(const FlamePane *self, guint32 index, gboolean shows_values)
{
    g_auto(QuernCell) cell = {0};
    if (!shows_values)
        return quern_tree_dup_figure(self->tree, index, FALSE);
    quern_cell_set_figure(&cell, NULL, self->tree->context.shown[0],
                          quern_tree_get_figure(self->tree, index, QUERN_QUANTITY_INCLUSIVE));
    return quern_cell_dup_label(&cell, FALSE);
}

/* A terminal has few colours, so a change is in full, pale, or too small to be coloured. */
static attr_t pick_fill(const FlamePane *self, guint32 index)
{
    if (!self->tree->old_nodes)
        return quern_screen_fill(quern_tree_get_color(self->tree, index),
                                 index + get_node(self, index)->depth);
    double change = quern_tree_weigh_change(self->tree, index, QUERN_QUANTITY_INCLUSIVE);
    return quern_screen_fill(quern_color_of_change(fabs(change) < LEAST_CHANGE ? 0 : change),
                             fabs(change) < FULL_CHANGE);
}

static void draw_frame(const FlamePane *self, guint32 index, QuernRect rect, gboolean has_cursor,
                       gboolean shows_values)
{
    const QuernTreeNode *node = get_node(self, index);
    attr_t style =
        has_cursor ? quern_screen_cursor()
        : quern_tree_is_match(self->tree, index, quern_session_get_matcher(self->pane.session))
            ? quern_screen_match()
            : pick_fill(self, index);
    g_autofree char *label = quern_tree_dup_label(self->tree, index);
    g_autofree char *figure = dup_figure(self, index, shows_values);
    g_autofree char *both = g_strdup_printf("%s %s ", label, figure);
    g_autofree char *fitted =
        node->kind == QUERN_TREE_FUNCTION ? quern_screen_fit_name(label, rect.width - 1) : NULL;
    quern_screen_repeat(rect, node->is_estimated ? "░" : " ", style);
    quern_screen_append(&rect, "▏", style);
    if (quern_screen_measure(both) <= rect.width)
        quern_screen_append(&rect, both, style);
    else if (rect.width > 2)
        quern_screen_append(&rect, fitted ? fitted : label, style);
}

static void draw_details(const FlamePane *self, QuernRect rect)
{
    g_autofree char *words = quern_tree_describe_node(self->tree, self->cursor);
    g_autoptr(GString) text = g_string_new(strchr(words, '\n') + 1);
    QuernNameMatcher *matcher = quern_session_get_matcher(self->pane.session);
    g_autofree char *matches = matcher ? quern_tree_describe_matches(self->tree, matcher) : NULL;
    g_autofree char *label = quern_tree_dup_label(self->tree, self->cursor);
    g_string_replace(text, "\n", " · ", 0);
    QuernRect line = quern_rect_take_lines(&rect, 1);
    quern_screen_append(&line, label, A_BOLD);
    const char *remark = matches ? matches : quern_flow_get_caveat(self->tree->flow);
    /* A share is left out rather than cut. */
    if (remark && (!matches || quern_screen_measure(matches) < line.width))
        quern_screen_write(line, remark, A_NORMAL, QUERN_FIT_RIGHT);
    quern_screen_write_wrapped(&rect, text->str, A_DIM, rect.height);
}

static void report_room(QuernPane *pane)
{
    QuernPictureQuery room = *quern_picture_model_get_query(pane->model);
    room.width = COLS;
    quern_picture_model_set_room(pane->model, &room);
}

static void draw(QuernPane *pane, QuernRect rect, gboolean has_focus, gboolean shows_values)
{
    FlamePane *self = (FlamePane *)pane;
    const char *emptiness = quern_view_model_get_emptiness(pane->model);
    report_room(pane);
    if (emptiness)
        quern_screen_write_placeholder(rect, emptiness);
    if (!self->tree)
        return;
    if (rect.width != self->width) {
        self->width = rect.width;
        lay_out(self);
    }
    QuernRect heading = quern_rect_take_lines(&rect, 1);
    for (int sign = 1; self->tree->old_nodes && sign >= -1; sign -= 2) {
        quern_screen_append(&heading, sign > 0 ? _("Grew") : _("Shrank"),
                            quern_screen_fill(quern_color_of_change(sign), 0));
        quern_rect_take_columns(&heading, 1);
    }
    if (self->tree->is_folded) {
        quern_screen_append(&heading, _("Recursion is folded."), A_NORMAL);
        quern_rect_take_columns(&heading, 1);
    }
    quern_screen_write(heading, quern_tree_explain_flame(self->tree), A_DIM, QUERN_FIT_LEFT);
    self->scroll.cursor = get_node(self, self->cursor)->depth;
    quern_scroll_place(&self->scroll,
                       quern_rect_take_lines(&rect, rect.height - (rect.height > 24 ? 5 : 3)),
                       self->scroll.length);
    for (guint32 i = 0; i < self->tree->nodes->len; i++) {
        QuernRect line = quern_scroll_get_line(&self->scroll, get_node(self, i)->depth);
        if (self->frames[i].width > 0 && get_node(self, i)->depth >= self->scroll.top &&
            line.height > 0)
            draw_frame(self, i,
                       (QuernRect){line.x + self->frames[i].x, line.y, self->frames[i].width, 1},
                       has_focus && i == self->cursor, shows_values);
    }
    draw_details(self, rect);
}

/* Nodes come level by level, and from left to right. */
static guint32 step(const FlamePane *self, guint32 from, QuernAction action)
{
    const QuernTreeNode *node = get_node(self, from);
    if (action == QUERN_DO_UP)
        return from == 0 ? 0 : node->parent;
    if (action == QUERN_DO_DOWN)
        return node->n_children > 0 && self->frames[node->first_child].width > 0 ? node->first_child
                                                                                 : from;
    for (guint32 i = from; (i = action == QUERN_DO_LEFT ? i - 1 : i + 1) < self->tree->nodes->len &&
                           get_node(self, i)->depth == node->depth;)
        if (self->frames[i].width > 0)
            return i;
    return from;
}

static void move_to(FlamePane *self, guint32 node)
{
    self->cursor = node;
    self->cursor_id = get_node(self, node)->id;
    quern_picture_model_select(self->pane.model, self->tree->context.costs,
                               quern_tree_get_function(self->tree, node));
}

static void walk(FlamePane *self, QuernAction action)
{
    gboolean goes_up = action == QUERN_DO_PAGE_UP || action == QUERN_DO_FIRST;
    gboolean is_far = action >= QUERN_DO_PAGE_UP && action <= QUERN_DO_LAST;
    guint n_steps = !is_far                        ? 1
                    : action <= QUERN_DO_PAGE_DOWN ? (guint)self->scroll.room.height
                                                   : self->scroll.length;
    guint32 node = self->cursor;
    for (guint i = 0; i < n_steps; i++)
        node = step(self, node, !is_far ? action : goes_up ? QUERN_DO_UP : QUERN_DO_DOWN);
    move_to(self, node);
}

static gboolean act(QuernPane *pane, QuernAction action)
{
    FlamePane *self = (FlamePane *)pane;
    if (action == QUERN_DO_INVERT) {
        gboolean goes_up =
            quern_picture_model_get_query(pane->model)->tree.kind == QUERN_FLOW_CALLERS;
        quern_picture_model_set_flow(pane->model,
                                     goes_up ? QUERN_FLOW_CALLEES : QUERN_FLOW_CALLERS);
    } else if (action == QUERN_DO_BY_TIME && !quern_picture_model_has_order(pane->model)) {
        quern_dialogue_say(pane->dialogue, quern_explain_lack_of_order());
    } else if (action == QUERN_DO_BY_TIME) {
        quern_picture_model_set_by_time(pane->model,
                                        !quern_picture_model_get_query(pane->model)->by_time);
    } else if (action == QUERN_DO_FOLD) {
        quern_session_fold(pane->session, !self->tree || !self->tree->is_folded);
    } else if (action == QUERN_DO_WHOLE) {
        quern_view_model_set_whole(pane->model, !quern_view_model_is_whole(pane->model));
    } else if (self->tree && (action == QUERN_DO_ACTIVATE ||
                              (action == QUERN_DO_BACK && self->tree->focus > 0))) {
        self->is_zooming = TRUE;
        quern_picture_model_zoom_to(pane->model, action == QUERN_DO_BACK ? 0 : self->cursor);
    } else if (self->tree && action >= QUERN_DO_UP && action <= QUERN_DO_RIGHT) {
        walk(self, action);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean click(QuernPane *pane, int x, int y, int wheel)
{
    FlamePane *self = (FlamePane *)pane;
    if (wheel)
        return act(pane, wheel < 0 ? QUERN_DO_UP : QUERN_DO_DOWN);
    guint depth = quern_scroll_find(&self->scroll, x, y);
    x -= self->scroll.room.x;
    for (guint32 i = 0; self->tree && i < self->tree->nodes->len; i++) {
        if (get_node(self, i)->depth == depth && x >= self->frames[i].x &&
            x < self->frames[i].x + self->frames[i].width) {
            move_to(self, i);
            return TRUE;
        }
    }
    return FALSE;
}

static void init(QuernPane *pane)
{
    ((FlamePane *)pane)->width = COLS;
    report_room(pane);
}

static void dispose(QuernPane *pane)
{
    g_free(((FlamePane *)pane)->frames);
}

const QuernPaneClass quern_flame_pane = {sizeof(FlamePane), init, dispose, take, draw, act, click};
