#include "io/quern-dump-name.h"

gsize quern_dump_name_measure_stem(const char *name)
{
    static const char *const endings[] = {".gz", ".zst", ".xz", ".bz2"};
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i]))
            return strlen(name) - strlen(endings[i]);
    return strlen(name);
}

guint64 quern_dump_name_strip_number(const char *name, gsize *length, char mark, gsize min_digits)
{
    gsize start = *length;
    while (start > 0 && g_ascii_isdigit(name[start - 1]))
        start--;
    if (*length - start < min_digits || start < 2 || name[start - 1] != mark)
        return 0;
    *length = start - 1;
    return g_ascii_strtoull(name + start, NULL, 10);
}

gboolean quern_dump_name_is_of(const char *name, const char *base, guint64 *dump, guint64 *thread)
{
    gsize base_length = quern_dump_name_measure_stem(base);
    if (strncmp(name, base, base_length) != 0)
        return FALSE;
    gsize length = quern_dump_name_measure_stem(name);
    *thread = quern_dump_name_strip_number(name, &length, '-', 2);
    if (length > base_length)
        *dump = quern_dump_name_strip_number(name, &length, '.', 1);
    return length == base_length && quern_dump_name_measure_stem(name) > base_length;
}

static gpointer look_up_shorter(GHashTable *by_stem, const char *name, gsize length)
{
    g_autofree char *stem = g_strndup(name, length);
    return length < quern_dump_name_measure_stem(name) ? g_hash_table_lookup(by_stem, stem) : NULL;
}

gpointer quern_dump_name_find_base(const char *name, GHashTable *by_stem, guint64 *dump,
                                   guint64 *thread)
{
    gsize length = quern_dump_name_measure_stem(name);
    *thread = quern_dump_name_strip_number(name, &length, '-', 2);
    gpointer base = look_up_shorter(by_stem, name, length);
    *dump = base ? 0 : quern_dump_name_strip_number(name, &length, '.', 1);
    return base ? base : look_up_shorter(by_stem, name, length);
}
