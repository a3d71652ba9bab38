/* Usage: bench-prunes PROFILE [KIND PATTERN]…
 * Prints the milliseconds that an open profile takes to be pruned: with My Code, and with each
 * prune alone and before My Code. */
#include "import/quern-loader.h"
#include "model/quern-transforms.h"
#include "settings/quern-settings.h"

static void measure(QuernCosts *whole, GArray *prunes, QuernMine mine)
{
    g_autoptr(GArray) steps = quern_transforms_new();
    quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_NAME, .names = whole->names});
    quern_transforms_add(steps,
                         (QuernTransform){QUERN_TRANSFORM_PRUNE, .prunes = prunes, .mine = mine});
    gint64 start = g_get_monotonic_time();
    g_object_unref(quern_transforms_apply_again(steps, whole->profile, whole));
    g_print("%.1f\n", (double)(g_get_monotonic_time() - start) / 1000);
}

int main(int argc, char **argv)
{
    quern_init_process();
    g_autoptr(GError) error = NULL;
    g_autoptr(QuernProfile) profile = quern_load(
        &(QuernLoadRequest){.locations = (const char *const[]){argv[1], NULL}}, NULL, &error);
    if (!profile) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    g_autoptr(QuernCosts) whole = quern_transforms_apply(NULL, profile);
    measure(whole, NULL, QUERN_MINE_ON);
    for (int i = 2; i + 1 < argc; i += 2) {
        g_autoptr(GArray) prunes = quern_prunes_new();
        quern_prunes_add(prunes, quern_prune_kind_from_name(argv[i]), argv[i + 1]);
        measure(whole, prunes, QUERN_MINE_OFF);
        measure(whole, prunes, QUERN_MINE_ON);
    }
    return 0;
}
