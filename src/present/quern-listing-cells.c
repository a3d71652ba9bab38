/* The rows of a listing for a terminal, where all characters have their cells. */
#include "base/quern-text.h"
#include "present/quern-listing.h"

enum {
    TAB_WIDTH = 8
};

char *quern_listing_dup_arrows(const QuernListing *self, guint row)
{
    GString *line = g_string_new(NULL);
    const QuernListingRow *item = quern_listing_get_row(self, row);
    gboolean has_turned = FALSE;
    for (guint lane = self->n_lanes; lane-- > 0;) {
        g_string_append(line, item->tops >> lane & 1      ? "┌"
                              : item->bottoms >> lane & 1 ? "└"
                              : item->lanes >> lane & 1   ? "│"
                              : has_turned                ? "─"
                                                          : " ");
        has_turned |= (item->tops | item->bottoms) >> lane & 1;
    }
    if (self->n_lanes > 0)
        g_string_append(line, item->is_target ? "> " : has_turned ? "─ " : "  ");
    return g_string_free(line, FALSE);
}

char *quern_listing_dup_code(const QuernListing *self, guint row)
{
    const QuernListingRow *item = quern_listing_get_row(self, row);
    GString *line = g_string_new(item->kind == QUERN_LISTING_CALL || item->jump          ? "    "
                                 : self->is_assembly && item->kind == QUERN_LISTING_CODE ? "  "
                                                                                         : "");
    if (!strchr(item->label, '\t'))
        return g_string_free(g_string_append(line, item->label), FALSE);
    g_auto(GStrv) pieces = g_strsplit(item->label, "\t", -1);
    guint column = 0;
    for (char **piece = pieces; *piece; piece++) {
        column += quern_text_width(*piece);
        guint padding = piece[1] ? TAB_WIDTH - column % TAB_WIDTH : 0;
        g_string_append_printf(line, "%s%*s", *piece, (int)padding, "");
        column += padding;
    }
    return g_string_free(line, FALSE);
}
