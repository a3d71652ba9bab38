#include "code/quern-line-map.h"

enum {
    MAX_CELLS = 16 * 1000 * 1000
};

/* Equal lines get the same number. */
static guint32 *number_lines(const GPtrArray *texts, GHashTable *numbers)
{
    guint32 *lines = g_new(guint32, texts->len + 1);
    for (guint i = 0; i < texts->len; i++) {
        char *text = texts->pdata[i];
        text += strspn(text, " \t");
        if (!g_hash_table_contains(numbers, text))
            g_hash_table_insert(numbers, text, GUINT_TO_POINTER(g_hash_table_size(numbers)));
        lines[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, text));
    }
    return lines;
}

/* Follows a longest common subsequence. @map starts at the first of these old lines, and
 * @first_line is the first of the new. */
static void line_up(const guint32 *old, gsize n_old, const guint32 *new, gsize n_new, guint32 *map,
                    guint32 first_line)
{
    gsize width = n_new + 1;
    g_autofree guint16 *lengths = g_new0(guint16, (n_old + 1) * width);
    for (gsize i = n_old; i-- > 0;)
        for (gsize j = n_new; j-- > 0;)
            lengths[i * width + j] =
                old[i] == new[j] ? (guint16)(lengths[(i + 1) * width + j + 1] + 1)
                                 : MAX(lengths[(i + 1) * width + j], lengths[i * width + j + 1]);
    for (gsize i = 0, j = 0; i < n_old && j < n_new;) {
        if (old[i] == new[j])
            map[i++] = first_line + (guint32)j++;
        else if (lengths[(i + 1) * width + j] >= lengths[i * width + j + 1])
            i++;
        else
            j++;
    }
}

/* Lines that were edited in place: as many on each side between two that match. */
static void pair_edited(guint32 *map, guint32 n_old, guint32 n_new)
{
    for (guint32 line = 1, matched = 0; line <= n_old + 1; line++) {
        guint32 target = line > n_old ? n_new + 1 : map[line];
        if (target == 0)
            continue;
        for (guint32 edited = matched + 1; target - map[matched] == line - matched && edited < line;
             edited++)
            map[edited] = map[edited - 1] + 1;
        matched = line;
    }
}

guint32 *quern_line_map_new_exact(GPtrArray *old, GPtrArray *new)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree guint32 *olds = number_lines(old, numbers);
    g_autofree guint32 *news = number_lines(new, numbers);
    guint32 old_end = old->len;
    guint32 new_end = new->len;
    guint32 start = 0;
    g_autofree guint32 *map = g_new0(guint32, old_end + 1);
    for (; start < old_end && start < new_end && olds[start] == news[start]; start++)
        map[start + 1] = start + 1;
    while (old_end > start && new_end > start && olds[old_end - 1] == news[new_end - 1])
        map[old_end--] = new_end--;
    if ((guint64)(old_end - start) * (new_end - start) > MAX_CELLS)
        return NULL;
    line_up(olds + start, old_end - start, news + start, new_end - start, map + start + 1,
            start + 1);
    return g_steal_pointer(&map);
}

guint32 *quern_line_map_new(const QuernSourceText *old, const QuernSourceText *new)
{
    guint32 *map = quern_line_map_new_exact(old->lines, new->lines);
    if (map)
        pair_edited(map, old->lines->len, new->lines->len);
    return map;
}
