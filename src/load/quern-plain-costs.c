#include "load/quern-plain-costs.h"

#include "load/quern-scan.h"

/* Reads a position and the single space after it. Returns NULL for any other spelling. */
QUERN_HOT_INLINE const char *scan_step(const char *at, guint64 base, guint64 *step)
{
    char mark = *at;
    guint64 number = 0;
    if (mark == '*') {
        *step = 0;
        return at[1] == ' ' ? at + 2 : NULL;
    }
    gboolean is_relative = mark == '+' || mark == '-';
    at = quern_scan_short_decimal(at + is_relative, &number);
    *step = mark == '-' ? 0 - number : number - (is_relative ? 0 : base);
    return at && *at == ' ' ? at + 1 : NULL;
}

static void take_back(QuernPartBuilder *part, const gint64 *costs, guint n_costs)
{
    for (guint i = 0; i < n_costs; i++) {
        part->node_costs[i] -= costs[i];
        part->grand_totals[i] -= costs[i];
    }
}

const char *quern_plain_costs_read(QuernPartBuilder *part, QuernPosition *at, const char *text,
                                   const char *end, guint64 *n_lines)
{
    /* In locals, since every byte written could otherwise have changed them. */
    QuernSiteWriter *writer = part->writer;
    guint8 *cursor = writer->cursor;
    const guint8 *limit = writer->limit;
    gint64 *sums = part->node_costs;
    guint64 address = at->address;
    guint64 line = at->line;
    guint64 n_read = 0;
    const gboolean has_addresses = part->header.has_addresses;
    const gboolean has_lines = part->header.has_lines;
    const guint max_costs = MIN(part->header.width, QUERN_SITE_LONG_COUNT - 1);
    gint64 costs[QUERN_SITE_LONG_COUNT];
    if (writer->at.file != at->file || writer->at.address != address || writer->at.line != line)
        return text;

    while (text < end && cursor < limit) {
        const char *field = text;
        guint64 address_step = 0;
        guint64 line_step = 0;
        if (has_addresses)
            field = scan_step(field, address, &address_step);
        if (field && has_lines)
            field = scan_step(field, line, &line_step);
        if (!field)
            break;

        guint8 *out = quern_write_steps(cursor + 1, has_addresses, address_step, line_step);
        guint n_costs = 0;
        char separator = ' ';
        while (separator == ' ' && n_costs < max_costs) {
            guint64 cost = 0;
            gint64 sum;
            gint64 total;
            field = quern_scan_short_decimal(field, &cost);
            if (G_UNLIKELY(
                    !field || __builtin_add_overflow(sums[n_costs], (gint64)cost, &sum) ||
                    __builtin_add_overflow(part->grand_totals[n_costs], (gint64)cost, &total)))
                break;
            sums[n_costs] = sum;
            part->grand_totals[n_costs] = total;
            costs[n_costs++] = (gint64)cost;
            out = quern_write_varint(out, cost);
            separator = *field++;
        }
        if (G_UNLIKELY(separator != '\n')) {
            take_back(part, costs, n_costs);
            break;
        }
        *cursor = quern_make_site_head(QUERN_SITE_COST, line_step, n_costs);
        cursor = out;
        address += address_step;
        line += line_step;
        text = field;
        n_read++;
    }
    writer->cursor = cursor;
    writer->at.address = at->address = address;
    writer->at.line = at->line = line;
    *n_lines += n_read;
    return text;
}
