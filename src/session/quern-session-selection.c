#include "session/quern-session-private.h"

static QuernRowPair find_key(QuernSession *self, const QuernFunctionRef *key)
{
    if (self->comparison)
        return quern_comparison_find_key(self->comparison, key);
    return (QuernRowPair){{QUERN_NONE, self->context.costs
                                           ? quern_function_ref_find(key, self->context.costs)
                                           : QUERN_NONE}};
}

static void set_selection(QuernSession *self, QuernRowPair pair)
{
    self->selected = pair.rows[QUERN_NEW];
    self->vanished = self->selected == QUERN_NONE ? pair.rows[QUERN_OLD] : QUERN_NONE;
}

/* Until the user picks a function, each snapshot may know a better one to start from. */
void quern_session_restore_selection(QuernSession *self)
{
    const QuernCosts *costs = self->context.costs;
    if (self->visit.user_has_selected) {
        set_selection(self, find_key(self, quern_history_peek(self->visit.history, 0)));
        return;
    }
    self->vanished = QUERN_NONE;
    self->selected = quern_lookup_entry_point(costs);
    quern_history_free(self->visit.history);
    self->visit.history = quern_history_new();
    if (self->selected == QUERN_NONE)
        return;
    quern_history_push(self->visit.history, quern_function_ref_new(costs, self->selected));
    self->visit.user_has_selected = !costs->profile->partial;
}

guint32 quern_session_get_selected(QuernSession *self)
{
    return self->selected;
}

guint32 quern_session_get_subject(QuernSession *self, QuernViewContext *context)
{
    gboolean has_vanished = self->vanished != QUERN_NONE && self->context.comparison;
    *context =
        has_vanished ? quern_view_context_borrow_side(&self->context, QUERN_OLD) : self->context;
    return has_vanished ? self->vanished : self->selected;
}

guint quern_session_find_in_table(QuernSession *self, QuernTable *table, guint position)
{
    QuernViewContext context;
    guint32 function = quern_session_get_subject(self, &context);
    if (quern_table_get_context(table)->costs != self->context.costs) {
        context.costs = quern_table_get_context(table)->costs;
        function = quern_session_find_selected(self, context.costs);
    }
    const QuernTableRow *row =
        position < quern_table_get_n_rows(table) ? quern_table_get_row(table, position) : NULL;
    if (row && function != QUERN_NONE && row->function == function &&
        quern_table_get_graph(table, row) == context.costs)
        return position;
    return quern_table_find_function(table, context.costs, function);
}

guint32 quern_session_find_selected(QuernSession *self, const QuernCosts *costs)
{
    const QuernFunctionRef *key = quern_history_peek(self->visit.history, 0);
    return costs == self->context.costs ? self->selected
           : key                        ? quern_function_ref_find(key, costs)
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
static void go_to(QuernSession *self, QuernFunctionRef *key, QuernRowPair pair)
{
    guint32 selected = self->selected;
    guint32 vanished = self->vanished;
    set_selection(self, pair);
    if (selected != self->selected || vanished != self->vanished ||
        !quern_history_peek(self->visit.history, 0))
        quern_history_push(self->visit.history, key);
    else
        quern_function_ref_free(key);
    arrive(self);
}

gboolean quern_session_select_ref(QuernSession *self, const QuernFunctionRef *key)
{
    QuernRowPair pair = find_key(self, key);
    gboolean is_found = pair.rows[quern_row_pair_get_side(pair)] != QUERN_NONE;
    if (is_found)
        go_to(self, quern_function_ref_copy(key), pair);
    return is_found;
}

void quern_session_select(QuernSession *self, const QuernCosts *costs, guint32 row)
{
    g_autoptr(QuernFunctionRef) key = quern_function_ref_new(costs, row);
    if (costs == self->context.costs)
        go_to(self, g_steal_pointer(&key), (QuernRowPair){{QUERN_NONE, row}});
    else
        quern_session_select_ref(self, key);
}

gboolean quern_session_can_go(QuernSession *self, int direction)
{
    return self->context.costs && quern_history_peek(self->visit.history, direction);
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
