#include "profile/quern-sites.h"

static void describe_jump(QuernSite *site, const gint64 *values)
{
    site->count = values[QUERN_JUMP_TAKEN];
    site->conditional = values[QUERN_JUMP_EXECUTED] != 0;
    site->executed =
        site->conditional ? (gint64)((guint64)values[QUERN_JUMP_EXECUTED] - 1) : site->count;
    site->target.address = site->at.address + quern_unzigzag((guint64)values[QUERN_JUMP_ADDRESS]);
    site->target.line = site->at.line + quern_unzigzag((guint64)values[QUERN_JUMP_LINE]);
    site->target.file =
        values[QUERN_JUMP_FILE] == 0 ? site->at.file : (guint32)(values[QUERN_JUMP_FILE] - 2);
    site->target_function = (guint32)(values[QUERN_JUMP_FUNCTION] - 1);
}

void quern_site_run_unpack(const QuernSiteRun *run, const QuernPart *part, QuernSiteFunc func,
                           gpointer user_data)
{
    static const gint64 no_costs[QUERN_MAX_EVENTS];
    QuernPosition at = {.file = QUERN_NONE};
    gint64 values[QUERN_SITE_MAX_VALUES] = {0};

    const QuernFarRun *far = run->length == 0 ? run->bytes : NULL;
    QuernSiteRun here = far ? far->fetch(far) : *run;
    if (here.length == 0)
        return;

    for (const guint8 *cursor = here.bytes, *end = cursor + here.length; cursor < end;) {
        guint8 head = *cursor++;
        guint n_values = head >> QUERN_SITE_COUNT_SHIFT;
        if (n_values == QUERN_SITE_LONG_COUNT)
            n_values = *cursor++;
        if (part->header.has_addresses)
            at.address += quern_unzigzag(quern_read_varint(&cursor));
        if (head & QUERN_SITE_LINE_MOVES)
            at.line += quern_unzigzag(quern_read_varint(&cursor));
        for (guint i = 0; i < n_values; i++)
            values[i] = (gint64)quern_read_varint(&cursor);

        QuernSite site = {.kind = head & QUERN_SITE_KIND_MASK, .at = at, .costs = values};
        if (site.kind == QUERN_SITE_CALL) {
            site.callee = (guint32)values[QUERN_CALL_CALLEE];
            site.count = values[QUERN_CALL_COUNT];
            site.costs = values + QUERN_CALL_COSTS;
        } else if (site.kind == QUERN_SITE_JUMP) {
            describe_jump(&site, values);
            site.costs = no_costs;
        }
        if (site.kind == QUERN_SITE_FILE)
            at.file = (guint32)(values[0] - 1);
        else
            func(part, &site, user_data);
        memset(values, 0, n_values * sizeof *values);
    }
}
