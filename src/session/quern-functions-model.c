#include "session/quern-functions-model.h"

#include "present/quern-function-table.h"

struct _QuernFunctionsModel {
    QuernTableModel parent_instance;
    QuernSession *session; /* borrowed */
    QuernGrouping grouping;
    GHashTable *toggled_groups;
    GPtrArray *open_functions;
    gboolean compares;
    gboolean is_selecting;

    /* What the next table is to do with the cursor. */
    gboolean stays_on_top; /* and each snapshot after it */
    gboolean awaits_top;   /* once the session has its next Costs */
    gboolean must_reveal;
    gboolean must_enter;
    guint toggled_row;
};

G_DEFINE_FINAL_TYPE(QuernFunctionsModel, quern_functions_model, QUERN_TYPE_TABLE_MODEL)

typedef struct {
    QuernTableRequest table;
    QuernFunctionQuery query;
} Request;

static QuernTable *get_table(QuernFunctionsModel *self)
{
    return quern_view_model_get_content(QUERN_VIEW_MODEL(self));
}

static GHashTable *new_name_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void copy_name(gpointer name, gpointer value, gpointer set)
{
    g_hash_table_add(set, g_strdup(name));
}

static gpointer copy_ref(gconstpointer ref, gpointer unused)
{
    return quern_function_ref_copy(ref);
}

static const char *fill_request(QuernViewModel *view, gpointer data)
{
    QuernFunctionsModel *self = QUERN_FUNCTIONS_MODEL(view);
    QuernTableModel *model = QUERN_TABLE_MODEL(view);
    QuernNameMatcher *matcher = quern_session_get_matcher(self->session);
    Request *request = data;
    request->query = (QuernFunctionQuery){
        .sort = quern_table_model_get_sort(model),
        .matcher = matcher ? quern_name_matcher_ref(matcher) : NULL,
        .grouping = self->grouping,
        .toggled_groups = new_name_set(),
        .open_functions = g_ptr_array_copy(self->open_functions, copy_ref, NULL),
    };
    g_hash_table_foreach(self->toggled_groups, copy_name, request->query.toggled_groups);
    if (get_table(self) && quern_table_model_get_costs(model) == request->table.view.context.costs)
        g_set_object(&request->query.split_costs,
                     quern_function_table_get_split_costs(get_table(self)));
    return NULL;
}

static void clear_request(gpointer request)
{
    QuernFunctionQuery *query = &((Request *)request)->query;
    g_clear_pointer(&query->matcher, quern_name_matcher_unref);
    g_hash_table_unref(query->toggled_groups);
    g_ptr_array_unref(query->open_functions);
    g_clear_object(&query->split_costs);
}

static gpointer make(gconstpointer data)
{
    const Request *request = data;
    return quern_function_table_new(&request->table.view.context, &request->query);
}

static void toggle_group(QuernFunctionsModel *self, guint32 group)
{
    const char *name = quern_function_table_get_groups(get_table(self))->groups[group].name;
    if (!g_hash_table_remove(self->toggled_groups, name ? name : ""))
        g_hash_table_add(self->toggled_groups, g_strdup(name ? name : ""));
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
}

static void toggle_function(QuernFunctionsModel *self, const QuernCosts *costs, guint32 function)
{
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
    for (guint i = 0; i < self->open_functions->len; i++) {
        if (quern_function_ref_find(self->open_functions->pdata[i], costs) == function) {
            g_ptr_array_remove_index_fast(self->open_functions, i);
            return;
        }
    }
    g_ptr_array_add(self->open_functions, quern_function_ref_new(costs, function));
}

static void toggle_row(QuernTableModel *model, const QuernTableRow *row)
{
    QuernFunctionsModel *self = QUERN_FUNCTIONS_MODEL(model);
    guint cursor = quern_table_model_get_cursor(model);
    self->stays_on_top = FALSE;
    if (!(row->flags & QUERN_TABLE_ROW_EXPANDABLE))
        return;
    self->toggled_row = row == quern_table_model_get_row(model, cursor) ? cursor : QUERN_NONE;
    if (row->flags & QUERN_TABLE_ROW_HEADING)
        toggle_group(self, row->item);
    else
        toggle_function(self, quern_table_model_get_costs(model), row->function);
}

static void select_row(QuernTableModel *model, const QuernTableRow *row)
{
    QuernFunctionsModel *self = QUERN_FUNCTIONS_MODEL(model);
    self->stays_on_top = FALSE;
    self->is_selecting = TRUE;
    if (row->function != QUERN_NONE)
        quern_session_select(self->session, quern_table_model_get_costs(model), row->function);
    self->is_selecting = FALSE;
}

/* Leaves the cursor on a level or context of the selected function, if it is there. */
static guint show_selection(QuernFunctionsModel *self)
{
    QuernTableModel *model = QUERN_TABLE_MODEL(self);
    guint row = quern_session_find_in_table(self->session, quern_table_model_get_table(model),
                                            quern_table_model_get_cursor(model));
    quern_table_model_put_cursor(model, row);
    return row;
}

/* A highlight opens the group that hides the selection; a cursor stays where it is. */
static void reveal_selection(QuernFunctionsModel *self)
{
    QuernTableModel *model = QUERN_TABLE_MODEL(self);
    self->must_reveal = quern_view_model_is_busy(QUERN_VIEW_MODEL(self));
    if (self->must_reveal || !get_table(self))
        return;
    guint row = show_selection(self);
    const QuernCosts *costs = quern_table_model_get_costs(model);
    guint32 function = quern_session_find_selected(self->session, costs);
    quern_table_model_reveal(model, row);
    self->must_reveal = row == QUERN_NONE && function != QUERN_NONE &&
                        quern_function_table_get_groups(get_table(self)) &&
                        !quern_session_get_matcher(self->session) &&
                        !quern_table_model_keeps_cursor(model);
    if (self->must_reveal)
        toggle_group(self,
                     quern_function_table_get_groups(get_table(self))->group_of_function[function]);
}

/* The first row whose name fits the search, not just its file; or QUERN_NONE. */
static guint find_named_match(QuernFunctionsModel *self)
{
    QuernTableModel *model = QUERN_TABLE_MODEL(self);
    const QuernNameMatcher *matcher = quern_session_get_matcher(self->session);
    const QuernTableRow *row;
    for (guint i = 0; matcher && (row = quern_table_model_get_row(model, i)); i++)
        if (row->function != QUERN_NONE &&
            quern_name_matcher_matches(
                matcher, quern_costs_get_name(quern_table_model_get_costs(model), row->function)))
            return i;
    return QUERN_NONE;
}

static void go_to_top(QuernFunctionsModel *self)
{
    QuernTableModel *model = QUERN_TABLE_MODEL(self);
    guint row = self->grouping == QUERN_GROUP_NONE ? find_named_match(self) : QUERN_NONE;
    row = row == QUERN_NONE ? 0 : row;
    quern_table_model_put_cursor(model, row);
    /* Selecting again what is selected would start the other views over. */
    if (quern_table_model_get_row(model, row) &&
        quern_session_find_in_table(self->session, quern_table_model_get_table(model), row) != row)
        quern_table_model_move_cursor(model, row);
    self->stays_on_top = quern_table_model_get_costs(model)->profile->partial;
    self->must_reveal = FALSE;
}

static void place_cursor(QuernTableModel *model, QuernTable *old)
{
    QuernFunctionsModel *self = QUERN_FUNCTIONS_MODEL(model);
    guint cursor = quern_table_model_get_cursor(model);
    gboolean keeps_cursor = quern_table_model_keeps_cursor(model);
    if (self->awaits_top && !quern_session_is_busy(self->session)) {
        self->stays_on_top = TRUE;
        self->awaits_top = self->must_reveal = FALSE;
    }
    if (!keeps_cursor && self->stays_on_top)
        quern_table_model_reveal(model, 0);
    if (keeps_cursor && self->stays_on_top)
        go_to_top(self);
    else if (self->toggled_row != QUERN_NONE)
        quern_table_model_put_cursor(model, self->toggled_row);
    else if (!keeps_cursor)
        show_selection(self);
    else if (old && cursor < quern_table_get_n_rows(old))
        self->must_reveal |= quern_table_get_row(old, cursor)->function != QUERN_NONE;
    self->toggled_row = QUERN_NONE;
    self->stays_on_top &= keeps_cursor;
    if (self->must_reveal)
        reveal_selection(self);
    if (self->must_enter)
        quern_functions_model_enter(self);
}

static void sorted(QuernTableModel *self)
{
    QUERN_FUNCTIONS_MODEL(self)->stays_on_top = TRUE;
}

static void follow_session(QuernFunctionsModel *self)
{
    QuernTableModel *model = QUERN_TABLE_MODEL(self);
    const QuernViewContext *context = quern_session_get_context(self->session);
    gboolean keeps_cursor = quern_table_model_keeps_cursor(model);
    if (context && (context->shown[0]->old != NULL) != self->compares) {
        /* What changed in its own code is the cause; inclusive cost only leads to it. */
        QuernSort old = quern_table_model_get_sort(model);
        self->compares = !self->compares;
        const char *column = self->compares || keeps_cursor ? "self" : "inclusive";
        if (self->compares || old.ascending || g_strcmp0(old.column, column) != 0)
            quern_table_model_set_sort(model, (QuernSort){.column = column});
    }
    if (get_table(self) && !keeps_cursor)
        show_selection(self);
}

static void follow_navigation(QuernFunctionsModel *self)
{
    if (self->is_selecting)
        return;
    self->stays_on_top = FALSE;
    reveal_selection(self);
}

/* For when other rows are to be listed. */
static void close_groups(QuernFunctionsModel *self, gboolean stays_on_top, gboolean must_reveal)
{
    g_hash_table_remove_all(self->toggled_groups);
    self->stays_on_top = stays_on_top;
    self->must_reveal = must_reveal;
    if (!quern_table_model_keeps_cursor(QUERN_TABLE_MODEL(self)))
        quern_table_model_reveal(QUERN_TABLE_MODEL(self), 0);
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
}

static void follow_search(QuernFunctionsModel *self)
{
    close_groups(self, TRUE, FALSE);
}

/* The top is for the table of the new Costs, not for one that comes before. */
static void follow_parts(QuernFunctionsModel *self)
{
    self->awaits_top = TRUE;
}

/* A cursor is the selection, which a prune leaves where it is if it can. */
static void follow_pruning(QuernFunctionsModel *self)
{
    self->awaits_top = !quern_table_model_keeps_cursor(QUERN_TABLE_MODEL(self));
}

static void start_afresh(QuernFunctionsModel *self)
{
    g_ptr_array_set_size(self->open_functions, 0);
    close_groups(self, TRUE, FALSE);
}

static void set_up(QuernViewModel *self, QuernSession *session, guint variant)
{
    QUERN_FUNCTIONS_MODEL(self)->session = session;
    quern_follow(self, session, "changed", follow_session);
    quern_follow(self, session, "navigated", follow_navigation);
    quern_follow(self, session, "searched", follow_search);
    quern_follow(self, session, "parts-chosen", follow_parts);
    quern_follow(self, session, "pruned", follow_pruning);
    quern_follow(self, session, "replaced", start_afresh);
}

static void quern_functions_model_finalize(GObject *object)
{
    g_hash_table_unref(QUERN_FUNCTIONS_MODEL(object)->toggled_groups);
    g_ptr_array_unref(QUERN_FUNCTIONS_MODEL(object)->open_functions);
    G_OBJECT_CLASS(quern_functions_model_parent_class)->finalize(object);
}

static void quern_functions_model_class_init(QuernFunctionsModelClass *klass)
{
    QuernViewModelClass *view_class = QUERN_VIEW_MODEL_CLASS(klass);
    QuernTableModelClass *table_class = QUERN_TABLE_MODEL_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_functions_model_finalize;
    view_class->ignores_selection = TRUE;
    view_class->request_size = sizeof(Request);
    view_class->set_up = set_up;
    view_class->fill_request = fill_request;
    view_class->clear_request = clear_request;
    view_class->make = make;
    table_class->first_sort = "inclusive";
    table_class->place_cursor = place_cursor;
    table_class->sorted = sorted;
    table_class->select_row = select_row;
    table_class->activate_row = table_class->toggle_row = toggle_row;
}

static void quern_functions_model_init(QuernFunctionsModel *self)
{
    self->toggled_groups = new_name_set();
    self->open_functions = g_ptr_array_new_with_free_func((GDestroyNotify)quern_function_ref_free);
    self->toggled_row = QUERN_NONE;
}

QuernGrouping quern_functions_model_get_grouping(QuernFunctionsModel *self)
{
    return self->grouping;
}

void quern_functions_model_set_grouping(QuernFunctionsModel *self, QuernGrouping grouping)
{
    g_return_if_fail(QUERN_IS_FUNCTIONS_MODEL(self) && grouping < QUERN_N_GROUPINGS);

    self->grouping = grouping;
    close_groups(self, TRUE, grouping == QUERN_GROUP_NONE);
}

const char *quern_grouping_get_title(QuernGrouping grouping)
{
    static const char *const titles[QUERN_N_GROUPINGS] = {
        N_("No Groups"), N_("By Object"), N_("By File"), N_("By Class"), N_("By Cycle")};
    g_return_val_if_fail(grouping < QUERN_N_GROUPINGS, "");

    return _(titles[grouping]);
}

void quern_functions_model_enter(QuernFunctionsModel *self)
{
    g_return_if_fail(QUERN_IS_FUNCTIONS_MODEL(self));
    QuernTableModel *model = QUERN_TABLE_MODEL(self);
    self->must_enter = quern_view_model_is_busy(QUERN_VIEW_MODEL(self));
    if (self->must_enter || (!quern_session_get_matcher(self->session) &&
                             quern_table_model_get_cursor(model) != QUERN_NONE))
        return;
    guint named = find_named_match(self);
    for (guint i = named == QUERN_NONE ? 0 : named; quern_table_model_get_row(model, i); i++) {
        if (quern_table_model_get_row(model, i)->function != QUERN_NONE) {
            quern_table_model_move_cursor(model, i);
            quern_table_model_reveal(model, i);
            return;
        }
    }
}

char *quern_functions_model_dup_count(QuernFunctionsModel *self)
{
    g_return_val_if_fail(QUERN_IS_FUNCTIONS_MODEL(self), NULL);
    return get_table(self) ? quern_function_table_describe_count(get_table(self)) : g_strdup("");
}
