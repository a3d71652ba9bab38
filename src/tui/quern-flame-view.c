/* A flame graph in cells, with its root at the top. */
#include "present/quern-tree-words.h"
#include "session/quern-anchor.h"
#include "session/quern-requests.h"
#include "tui/quern-view.h"

#include <math.h>

/* The columns of a node. */
typedef struct {
    double start;
    int x;
    int width; /* 0 if it is too narrow to draw */
} Frame;

typedef struct {
    QuernView view;
    QuernWorker *worker;
    QuernAnchor anchor;
    QuernTreeQuery query;
    QuernTree *tree;
    const char *absence;
    Frame *frames; /* one for each node */
    int width;
    guint32 cursor;
    QuernScroll scroll; /* over the depths */
    gboolean has_new_subject;
} FlameView;

static const QuernTreeNode *get_node(const FlameView *self, guint32 node)
{
    return quern_tree_get_node(self->tree, node);
}

static void lay_out(FlameView *self)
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
        next = i <= tree->focus ? self->width : start + node->cost * scale;
        self->frames[i] = (Frame){start, (int)round(start), (int)round(next) - (int)round(start)};
        self->scroll.length = self->frames[i].width > 0 ? node->depth + 1 : self->scroll.length;
    }
    if (self->frames[self->cursor].width == 0)
        self->cursor = tree->focus;
}

static void take_tree(gpointer tree, gpointer owner)
{
    FlameView *self = owner;
    guint64 id = self->tree && !self->has_new_subject ? get_node(self, self->cursor)->id : 0;
    g_set_object(&self->tree, tree);
    g_set_object(&self->query.flow, self->tree->flow);
    self->absence = get_node(self, self->tree->focus)->cost > 0
                        ? NULL
                        : _("There is no cost here in this event.");
    self->has_new_subject = FALSE;
    self->cursor = self->tree->focus;
    for (guint32 i = 0; i < self->tree->nodes->len; i++)
        self->cursor = get_node(self, i)->id == id ? i : self->cursor;
    lay_out(self);
    quern_browser_queue_draw(self->view.browser);
}

static void request(QuernView *view)
{
    FlameView *self = (FlameView *)view;
    const QuernViewContext *context = quern_session_get_context(view->session);
    const char *absence = quern_tree_explain_absence(context, self->query.kind);
    self->query.root = quern_anchor_get_root(&self->anchor, view->session);
    self->query.min_share = 0.5 / COLS;
    quern_worker_cancel(self->worker);
    if (absence)
        self->absence = absence;
    else
        quern_request_paths(self->worker, context, &self->query, QUERN_PATHS_TREE, (QuernSort){0});
}

static void zoom_to(FlameView *self, guint32 node)
{
    g_clear_pointer(&self->query.zoom, g_array_unref);
    self->query.zoom = node == 0 ? NULL : quern_tree_dup_path(self->tree, node);
    self->view.is_stale = TRUE;
}

static void change_subject(FlameView *self)
{
    zoom_to(self, 0);
    self->has_new_subject = TRUE;
}

static void start_over(QuernView *view)
{
    if (quern_anchor_follow(&((FlameView *)view)->anchor))
        change_subject((FlameView *)view);
}

static char *dup_figure(const FlameView *self, const QuernTreeNode *node)
{
    return quern_browser_shows_values(self->view.browser)
               ? quern_measure_format_short(self->tree->flow->measure,
                                            quern_flow_make_figure(node->cost, node->is_estimated))
               : quern_tree_dup_share(self->tree, node->cost, node->is_estimated);
}

static void draw_frame(const FlameView *self, guint32 index, QuernRect rect, gboolean has_cursor)
{
    const QuernTreeNode *node = get_node(self, index);
    attr_t style =
        has_cursor ? quern_screen_cursor()
        : quern_tree_is_match(self->tree, index, quern_session_get_matcher(self->view.session))
            ? quern_screen_match()
            : quern_screen_fill(quern_tree_get_color(self->tree, index), index + node->depth);
    g_autofree char *label = quern_tree_dup_label(self->tree, index);
    g_autofree char *figure = dup_figure(self, node);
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

static void draw_details(const FlameView *self, QuernRect rect)
{
    g_autofree char *words = quern_tree_describe_node(self->tree, self->cursor);
    g_autoptr(GString) text = g_string_new(strchr(words, '\n') + 1);
    QuernNameMatcher *filter = quern_session_get_matcher(self->view.session);
    g_autofree char *matches = filter ? quern_tree_describe_matches(self->tree, filter) : NULL;
    g_autofree char *label = quern_tree_dup_label(self->tree, self->cursor);
    g_string_replace(text, "\n", " · ", 0);
    QuernRect line = quern_rect_take_lines(&rect, 1);
    quern_screen_append(&line, label, A_BOLD);
    quern_screen_write(line,
                       matches ? matches
                       : quern_flow_get_caveat(self->tree->flow)
                           ? quern_flow_get_caveat(self->tree->flow)
                           : "",
                       A_NORMAL, QUERN_FIT_RIGHT);
    quern_screen_write_wrapped(&rect, text->str, A_DIM, rect.height);
}

static void draw(QuernView *view, QuernRect rect, gboolean has_focus)
{
    FlameView *self = (FlameView *)view;
    if (self->absence)
        quern_screen_write_placeholder(rect, self->absence);
    if (self->absence || !self->tree)
        return;
    if (rect.width != self->width) {
        self->width = rect.width;
        lay_out(self);
    }
    quern_screen_write(quern_rect_take_lines(&rect, 1),
                       self->tree->flow->kind == QUERN_FLOW_CALLERS
                           ? _("Wider costs more. Under each function are its callers.")
                           : _("Wider costs more. Under each function are those that it calls."),
                       A_DIM, QUERN_FIT_LEFT);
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
                       has_focus && i == self->cursor);
    }
    draw_details(self, rect);
}

/* Nodes come level by level, and from left to right. */
static guint32 step(const FlameView *self, guint32 from, QuernAction action)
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

static void move_to(FlameView *self, guint32 node)
{
    const QuernViewContext *context = quern_session_get_context(self->view.session);
    gboolean was_stale = self->view.is_stale;
    self->cursor = node;
    if (quern_tree_get_function(self->tree, node) == QUERN_NONE ||
        self->tree->context.costs != context->costs)
        return;
    quern_anchor_select(&self->anchor, self->view.session, context->costs, self->query.root,
                        get_node(self, node)->row);
    self->view.is_stale = was_stale || !quern_view_context_equal(&self->tree->context, context);
}

static void walk(FlameView *self, QuernAction action)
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

static gboolean act(QuernView *view, QuernAction action)
{
    FlameView *self = (FlameView *)view;
    gboolean is_drawn = self->tree && !self->absence;
    if (action == QUERN_DO_INVERT) {
        self->query.kind =
            self->query.kind == QUERN_FLOW_CALLEES ? QUERN_FLOW_CALLERS : QUERN_FLOW_CALLEES;
        change_subject(self);
    } else if (action == QUERN_DO_WHOLE) {
        quern_anchor_toggle_whole(&self->anchor);
        change_subject(self);
    } else if (is_drawn && action == QUERN_DO_ACTIVATE) {
        const QuernTreeNode *node = get_node(self, self->cursor);
        zoom_to(self, node->kind == QUERN_TREE_REST ? node->parent : self->cursor);
    } else if (is_drawn && action == QUERN_DO_BACK && self->tree->focus > 0) {
        zoom_to(self, 0);
    } else if (is_drawn && action >= QUERN_DO_UP && action <= QUERN_DO_RIGHT) {
        walk(self, action);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean click(QuernView *view, int x, int y, int wheel)
{
    FlameView *self = (FlameView *)view;
    if (wheel)
        return act(view, wheel < 0 ? QUERN_DO_UP : QUERN_DO_DOWN);
    guint depth = quern_scroll_find(&self->scroll, x, y);
    x -= self->scroll.room.x;
    for (guint32 i = 0; self->tree && !self->absence && i < self->tree->nodes->len; i++) {
        if (get_node(self, i)->depth == depth && x >= self->frames[i].x &&
            x < self->frames[i].x + self->frames[i].width) {
            move_to(self, i);
            return TRUE;
        }
    }
    return FALSE;
}

static void init(QuernView *view)
{
    FlameView *self = (FlameView *)view;
    self->worker = quern_view_add_worker(view, take_tree, self);
    self->query.widens_entry_point = TRUE;
    self->width = COLS;
    quern_anchor_toggle_whole(&self->anchor);
}

static void dispose(QuernView *view)
{
    FlameView *self = (FlameView *)view;
    g_clear_object(&self->tree);
    g_free(self->frames);
    quern_tree_query_clear(&self->query);
    quern_anchor_clear(&self->anchor);
}

const QuernViewClass quern_flame_view = {sizeof(FlameView), init, dispose, request,
                                         start_over,        draw, act,     click};
