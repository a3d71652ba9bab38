#include "model/quern-families.h"

#include "code/quern-name-syntax.h"

/* An extent tells functions apart unless one family has nearly all of their cost. */
#define MAX_LEADING_SHARE 0.9

typedef struct {
    char *name;
    double cost;
    guint32 number;
} Family;

static double *weigh_functions(const QuernProfile *profile)
{
    double *weights = g_new0(double, profile->n_functions + 1);
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        for (guint32 block = 0; block < part->n_blocks; block++)
            weights[quern_profile_get_function_of_node(profile, part->block_nodes[block])] +=
                (double)quern_magnitude(quern_packed_costs_get_first(part->self_costs, block));
    }
    return weights;
}

static char *dup_family_name(const QuernFunction *function, QuernExtent extent)
{
    if (extent != QUERN_EXTENT_SCOPE)
        return g_strdup(extent == QUERN_EXTENT_OBJECT ? function->object
                                                      : quern_function_get_source(function));
    gsize length;
    const char *scope = quern_name_find_scope(function->label, &length);
    return scope ? g_strndup(scope, length) : NULL;
}

static void clear_family(gpointer family)
{
    g_free(((Family *)family)->name);
}

static int compare_costs(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Family *)b)->cost, ((const Family *)a)->cost);
}

/* Numbers them in the order of their arrival, and returns them in the order of their cost. */
static GArray *gather(QuernFunction *functions, guint32 n_functions, const double *weights,
                      QuernExtent extent)
{
    GArray *families = g_array_new(FALSE, FALSE, sizeof(Family));
    g_array_set_clear_func(families, clear_family);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 i = 0; i < n_functions; i++) {
        if (functions[i].family == 0)
            continue;
        g_autofree char *name = dup_family_name(&functions[i], extent);
        guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(by_name, name ? name : ""));
        if (number == 0) {
            number = families->len + 1;
            g_hash_table_insert(by_name, name ? name : (gpointer) "", GUINT_TO_POINTER(number));
            g_array_append_vals(families, &(Family){g_steal_pointer(&name), 0, number}, 1);
        }
        g_array_index(families, Family, number - 1).cost += weights[i];
        functions[i].family = number;
    }
    g_array_sort(families, compare_costs);
    return families;
}

static double measure_lead(const GArray *families)
{
    double sum = 0;
    for (guint i = 0; i < families->len; i++)
        sum += g_array_index(families, Family, i).cost;
    return sum > 0 ? g_array_index(families, Family, 0).cost / sum : 1;
}

QuernFamilies quern_families_assign(const QuernProfile *profile, QuernFunction *functions)
{
    static const QuernExtent extents[] = {QUERN_EXTENT_OBJECT, QUERN_EXTENT_FILE,
                                          QUERN_EXTENT_SCOPE};
    guint32 n_functions = profile->n_functions;
    gboolean has_own = FALSE;
    for (guint32 i = 0; i < n_functions; i++)
        has_own |= functions[i].is_own;
    for (guint32 i = 0; i < n_functions; i++)
        functions[i].family = functions[i].is_own || !has_own;

    g_autofree double *weights = weigh_functions(profile);
    QuernFamilies self = {QUERN_EXTENT_FILE, g_ptr_array_new_with_free_func(g_free)};
    double least_lead = 1;
    for (gsize i = 0; i < G_N_ELEMENTS(extents) && least_lead > MAX_LEADING_SHARE; i++) {
        g_autoptr(GArray) trial = gather(functions, n_functions, weights, extents[i]);
        self.extent = measure_lead(trial) < least_lead ? extents[i] : self.extent;
        least_lead = MIN(least_lead, measure_lead(trial));
    }
    g_autoptr(GArray) families = gather(functions, n_functions, weights, self.extent);
    g_autofree guint32 *ranks = g_new0(guint32, families->len + 1);
    for (guint32 i = 0; i < families->len; i++) {
        Family *family = &g_array_index(families, Family, i);
        ranks[family->number] = i + 1;
        g_ptr_array_add(self.names, g_steal_pointer(&family->name));
    }
    for (guint32 i = 0; i < n_functions; i++)
        functions[i].family = ranks[functions[i].family];
    return self;
}
