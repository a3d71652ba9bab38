#include "session/quern-session-private.h"

static QuernRowPair find_key(QuernSession *self, const QuernKey *key)
{
    if (self->comparison)
        return quern_comparison_find_key(self->comparison, key);
    return (QuernRowPair){
        {QUERN_NONE, self->scope.graph ? quern_key_find(key, self->scope.graph) : QUERN_NONE}};
}

static void set_selection(QuernSession *self, QuernRowPair pair)
{
    self->selected = pair.rows[QUERN_NEW];
    self->vanished = self->selected == QUERN_NONE ? pair.rows[QUERN_OLD] : QUERN_NONE;
}

/* Until the user picks a function, each snapshot may know a better one to start from. */
void quern_session_restore_selection(QuernSession *self)
{
    const QuernGraph *graph = self->scope.graph;
    if (self->visit.user_has_selected) {
        set_selection(self, find_key(self, quern_history_peek(self->visit.history, 0)));
        return;
    }
    self->vanished = QUERN_NONE;
    self->selected = quern_lookup_entry_point(graph);
    quern_history_free(self->visit.history);
    self->visit.history = quern_history_new();
    if (self->selected == QUERN_NONE)
        return;
    quern_history_push(self->visit.history, quern_key_new(graph, self->selected));
    self->visit.user_has_selected = !graph->profile->partial;
}

guint32 quern_session_get_selected(QuernSession *self)
{
    return self->selected;
}

guint32 quern_session_get_subject(QuernSession *self, QuernScope *scope)
{
    gboolean has_vanished = self->vanished != QUERN_NONE && self->scope.comparison;
    *scope = has_vanished ? quern_scope_borrow_side(&self->scope, QUERN_OLD) : self->scope;
    return has_vanished ? self->vanished : self->selected;
}

guint quern_session_find_in_table(QuernSession *self, QuernTable *table, guint position)
{
    QuernScope scope;
    guint32 function = quern_session_get_subject(self, &scope);
    if (quern_table_get_scope(table)->graph != self->scope.graph) {
        scope.graph = quern_table_get_scope(table)->graph;
        function = quern_session_find_selected(self, scope.graph);
    }
    const QuernTableRow *row =
        position < quern_table_get_n_rows(table) ? quern_table_get_row(table, position) : NULL;
    if (row && function != QUERN_NONE && row->function == function &&
        quern_table_get_graph(table, row) == scope.graph)
        return position;
    return quern_table_find_function(table, scope.graph, function);
}

guint32 quern_session_find_selected(QuernSession *self, const QuernGraph *graph)
{
    const QuernKey *key = quern_history_peek(self->visit.history, 0);
    return graph == self->scope.graph ? self->selected
           : key                      ? quern_key_find(key, graph)
                                      : QUERN_NONE;
}

static void arrive(QuernSession *self)
{
    self->visit.user_has_selected = TRUE;
    self->visit.marked_line = (QuernMarkedLine){0};
    quern_session_announce(self);
    g_signal_emit_by_name(self, "navigated");
}

/* Takes @key. */
static void go_to(QuernSession *self, QuernKey *key, QuernRowPair pair)
{
    guint32 selected = self->selected;
    guint32 vanished = self->vanished;
    set_selection(self, pair);
    if (selected != self->selected || vanished != self->vanished ||
        !quern_history_peek(self->visit.history, 0))
        quern_history_push(self->visit.history, key);
    else
        quern_key_free(key);
    arrive(self);
}

gboolean quern_session_select_key(QuernSession *self, const QuernKey *key)
{
    QuernRowPair pair = find_key(self, key);
    gboolean is_found = pair.rows[quern_row_pair_get_side(pair)] != QUERN_NONE;
    if (is_found)
        go_to(self, quern_key_copy(key), pair);
    return is_found;
}

void quern_session_select(QuernSession *self, const QuernGraph *graph, guint32 row)
{
    g_autoptr(QuernKey) key = quern_key_new(graph, row);
    if (graph == self->scope.graph)
        go_to(self, g_steal_pointer(&key), (QuernRowPair){{QUERN_NONE, row}});
    else
        quern_session_select_key(self, key);
}

gboolean quern_session_can_go(QuernSession *self, int direction)
{
    return self->scope.graph && quern_history_peek(self->visit.history, direction);
}

void quern_session_go(QuernSession *self, int direction)
{
    if (!quern_session_can_go(self, direction))
        return;
    quern_history_move(self->visit.history, direction);
    set_selection(self, find_key(self, quern_history_peek(self->visit.history, 0)));
    arrive(self);
}

QuernMarkedLine quern_session_get_marked_line(QuernSession *self)
{
    return self->visit.marked_line;
}

void quern_session_mark_line(QuernSession *self, QuernMarkedLine line)
{
    self->visit.marked_line = line;
}
