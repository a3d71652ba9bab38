#include "code/quern-language.h"

#include "code/quern-placeholder.h"

enum {
    N_LANGUAGES = QUERN_LANGUAGE_INTERPRETED + 1
};

static QuernLanguage get_language_of_file(const char *path)
{
    static const char *const endings[N_LANGUAGES] = {
        [QUERN_LANGUAGE_NATIVE] = " c h cc cpp cxx C hh hpp hxx tcc cu S rs zig d f f90 adb so ",
        [QUERN_LANGUAGE_GO] = " go ",
        [QUERN_LANGUAGE_INTERPRETED] = " php phtml py pyc rb erb pl pm erl hrl ex exs js mjs cjs "
                                       "ts lua tcl R sh java kt scala cs ",
    };
    const char *dot = strrchr(path, '.');
    char word[sizeof " phtml "];
    if (dot && g_snprintf(word, sizeof word, " %s ", dot + 1) < (int)sizeof word)
        for (QuernLanguage language = QUERN_LANGUAGE_NATIVE; (int)language < N_LANGUAGES;
             language++)
            if (strstr(endings[language], word))
                return language;
    return QUERN_LANGUAGE_UNKNOWN;
}

/* By most of its files, since a mixed profile has a few of another language. */
static QuernLanguage get_language_of_files(const QuernProfile *profile)
{
    guint32 counts[N_LANGUAGES] = {0};
    QuernLanguage most = QUERN_LANGUAGE_UNKNOWN;
    for (guint32 i = 0; i < profile->n_paths; i++) {
        QuernLanguage language = get_language_of_file(profile->strings[profile->paths[i]]);
        if (language != QUERN_LANGUAGE_UNKNOWN && ++counts[language] > counts[most])
            most = language;
    }
    return most;
}

static gboolean has_only_placeholders(const QuernProfile *profile)
{
    for (guint32 i = 0; i < profile->n_paths; i++)
        if (!quern_path_is_placeholder(profile->strings[profile->paths[i]]))
            return FALSE;
    return profile->n_paths > 0;
}

QuernLanguage quern_profile_guess_language(const QuernProfile *profile)
{
    QuernLanguage language = get_language_of_files(profile);
    if (quern_profile_is_callgrinds(profile) || quern_profile_is_cachegrinds(profile))
        return language == QUERN_LANGUAGE_GO ? language : QUERN_LANGUAGE_NATIVE;
    if (language != QUERN_LANGUAGE_UNKNOWN)
        return language;
    if (profile->n_parts > 0 && profile->parts[0]->header.has_addresses)
        return QUERN_LANGUAGE_NATIVE;
    return quern_profile_get_quirks(profile) & QUERN_QUIRK_BLOCK_PER_CALL ||
                   has_only_placeholders(profile)
               ? QUERN_LANGUAGE_INTERPRETED
               : QUERN_LANGUAGE_UNKNOWN;
}

gboolean quern_profile_is_callgrinds(const QuernProfile *profile)
{
    QuernQuirks quirks = QUERN_QUIRK_NAME_SUFFIXES | QUERN_QUIRK_ENDS_WITH_TOTALS;
    return (quern_profile_get_quirks(profile) & quirks) == quirks;
}

gboolean quern_profile_is_cachegrinds(const QuernProfile *profile)
{
    QuernQuirks quirks = QUERN_QUIRK_NAME_IS_FUNCTION | QUERN_QUIRK_ENDS_WITH_SUMMARY;
    return (quern_profile_get_quirks(profile) & quirks) == quirks;
}

gboolean quern_profile_may_be_valgrinds(const QuernProfile *profile)
{
    if (quern_profile_is_callgrinds(profile) || quern_profile_is_cachegrinds(profile))
        return TRUE;
    const QuernPartHeader *header = profile->n_parts > 0 ? &profile->parts[0]->header : NULL;
    return header && !header->producer->name && !header->creator &&
           quern_profile_guess_language(profile) != QUERN_LANGUAGE_INTERPRETED;
}
