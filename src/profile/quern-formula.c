#include "profile/quern-formula.h"

G_DEFINE_QUARK(quern - formula - error, quern_formula_error)

static void clear_term(gpointer term)
{
    g_free(((QuernTerm *)term)->event);
}

static const char *skip_spaces(const char *at)
{
    return at + strspn(at, " \t");
}

static gboolean take(const char **at, char mark)
{
    if (**at != mark)
        return FALSE;
    *at = skip_spaces(*at + 1);
    return TRUE;
}

/* A bracket right after a name is part of it, as in cpu(ms). */
static gsize measure_name(const char *name)
{
    const char *at = name;
    while (g_ascii_isalpha(*at) || *at == '_' || (guint8)*at >= 0x80 ||
           (at > name && g_ascii_isdigit(*at)))
        at++;
    const char *close = at > name && *at == '(' ? at + strcspn(at, ") ") : NULL;
    return (gsize)((close && *close == ')' ? close + 1 : at) - name);
}

static gboolean fail(GError **error, const char *expectation, const char *at)
{
    if (*at)
        /* Translators: the first %s is a sentence such as "An event name is needed" */
        g_set_error(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_SYNTAX, _("%s at “%.24s”"),
                    expectation, at);
    else
        g_set_error(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_SYNTAX, _("%s at the end"),
                    expectation);
    return FALSE;
}

static gboolean parse_term(const char **at, QuernTerm term, GArray *terms, GError **error)
{
    gsize n_digits = strspn(*at, "0123456789");
    if (n_digits > 9 || (n_digits > 0 && (*at)[n_digits] != '\0' && strchr(".,", (*at)[n_digits])))
        return fail(error, _("A whole factor below a billion is needed"), *at);
    if (n_digits > 0) {
        term.factor *= g_ascii_strtoll(*at, NULL, 10);
        *at = skip_spaces(*at + n_digits);
        take(at, '*');
    }
    gsize length = measure_name(*at);
    if (length == 0)
        return fail(error, _("An event name is needed"), *at);
    term.event = g_strndup(*at, length);
    g_array_append_val(terms, term);
    *at = skip_spaces(*at + length);
    return TRUE;
}

/* @is_one_operand says whether the sum can stand beside a "/" without doubt. */
static gboolean parse_sum(const char **at, gboolean divides, GArray *terms,
                          gboolean *is_one_operand, GError **error)
{
    gboolean bracketed = take(at, '(');
    guint n_terms = 0;
    for (;; n_terms++) {
        gboolean minus = take(at, '-');
        if (!minus && !take(at, '+') && n_terms > 0)
            break;
        if (!parse_term(at, (QuernTerm){.factor = minus ? -1 : 1, .divides = divides}, terms,
                        error))
            return FALSE;
    }
    *is_one_operand = bracketed || n_terms == 1;
    return !bracketed || take(at, ')') || fail(error, _("A “)” is needed"), *at);
}

GArray *quern_formula_parse(const char *text, GError **error)
{
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(QuernTerm));
    g_array_set_clear_func(terms, clear_term);
    const char *at = skip_spaces(text);
    gboolean top_is_clear;
    gboolean bottom_is_clear;
    if (!parse_sum(&at, FALSE, terms, &top_is_clear, error))
        return NULL;
    if (take(&at, '/')) {
        if (!parse_sum(&at, TRUE, terms, &bottom_is_clear, error))
            return NULL;
        if (!top_is_clear || !bottom_is_clear) {
            g_set_error_literal(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_SYNTAX,
                                _("The sums of a ratio need brackets, as in (A + B) / (C + D)"));
            return NULL;
        }
    }
    if (*at) {
        fail(error, _("A “+” or “-” is needed"), at);
        return NULL;
    }
    return g_steal_pointer(&terms);
}

gboolean quern_formula_check_name(const char *name, GError **error)
{
    if (*name && measure_name(name) == strlen(name))
        return TRUE;
    g_set_error_literal(error, QUERN_FORMULA_ERROR, QUERN_FORMULA_ERROR_NAME,
                        _("A name starts with a letter, and has only letters, digits and “_”"));
    return FALSE;
}
