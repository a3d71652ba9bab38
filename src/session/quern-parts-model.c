#include "session/quern-parts-model.h"

#include "present/quern-part-table.h"
#include "profile/quern-part-choice.h"

struct _QuernPartsModel {
    QuernTableModel parent_instance;
};

QUERN_DEFINE_SUBCLASS(QuernPartsModel, quern_parts_model, QUERN_TYPE_TABLE_MODEL)

static gpointer make(gconstpointer data)
{
    const QuernTableRequest *request = data;
    return quern_part_table_new(&request->view.context, request->view.function, request->sort);
}

static gboolean has_vanished(QuernTableModel *self, const QuernTableRow *row)
{
    return row->item >= quern_table_model_get_costs(self)->profile->n_parts;
}

static QuernCheck get_check(QuernTableModel *self, const QuernTableRow *row)
{
    QuernSession *session = quern_view_model_get_session(QUERN_VIEW_MODEL(self));
    return has_vanished(self, row) || quern_session_is_part_chosen(session, row->item)
               ? QUERN_CHECK_ON
               : QUERN_CHECK_OFF;
}

static void pick_row(QuernTableModel *self, const QuernTableRow *row, QuernPartPick pick)
{
    QuernSession *session = quern_view_model_get_session(QUERN_VIEW_MODEL(self));
    if (has_vanished(self, row))
        g_signal_emit_by_name(
            self, "refused", _("Only the old profile has this part. Swap the sides to choose it."));
    else if (!quern_session_pick_part(session, row->item, pick))
        g_signal_emit_by_name(self, "refused", _("At least one part has to count."));
}

static void activate_row(QuernTableModel *self, const QuernTableRow *row)
{
    pick_row(self, row, QUERN_PICK_ALONE);
}

static void check_row(QuernTableModel *self, const QuernTableRow *row)
{
    pick_row(self, row, QUERN_PICK_TOGGLE);
}

static void quern_parts_model_class_init(QuernPartsModelClass *klass)
{
    QUERN_VIEW_MODEL_CLASS(klass)->make = make;
    QUERN_TABLE_MODEL_CLASS(klass)->get_check = get_check;
    QUERN_TABLE_MODEL_CLASS(klass)->activate_row = activate_row;
    QUERN_TABLE_MODEL_CLASS(klass)->check_row = check_row;
    quern_add_signal(klass, "refused", G_TYPE_STRING);
}

void quern_parts_model_pick(QuernPartsModel *self, QuernPartPick pick)
{
    g_return_if_fail(QUERN_IS_PARTS_MODEL(self));

    QuernTableModel *model = QUERN_TABLE_MODEL(self);
    guint cursor = quern_table_model_get_cursor(model);
    const QuernTableRow *row = quern_table_model_get_row(model, cursor == QUERN_NONE ? 0 : cursor);
    if (row)
        pick_row(model, row, pick);
}

gboolean quern_parts_model_has_threads(QuernPartsModel *self)
{
    g_return_val_if_fail(QUERN_IS_PARTS_MODEL(self), FALSE);
    const QuernProfile *profile =
        quern_session_get_shown_profile(quern_view_model_get_session(QUERN_VIEW_MODEL(self)));
    for (guint i = 0; profile && i < profile->n_parts; i++)
        if (quern_part_get_thread(profile, i) != quern_part_get_thread(profile, 0))
            return TRUE;
    return FALSE;
}
