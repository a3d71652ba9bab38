/* For the actions of a window, which is their GActionMap. */
#pragma once

#include "session/quern-subclass.h"

#include <gio/gio.h>

/* An action that is one call on the GObject @target, which also gets the action. */
#define quern_add_call(map, name, callback, target)                                                \
    quern_follow(target, quern_add_action(map, name, NULL), "activate", callback)

/* The map owns the result. @parameter_type may be NULL. */
static inline GSimpleAction *quern_add_action(gpointer map, const char *name,
                                              const char *parameter_type)
{
    g_autoptr(GSimpleAction) action =
        g_simple_action_new(name, (const GVariantType *)parameter_type);
    g_action_map_add_action(map, G_ACTION(action));
    return G_SIMPLE_ACTION(g_action_map_lookup_action(map, name));
}

static inline void quern_enable_action(gpointer map, const char *name, gboolean is_enabled)
{
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(map, name)), is_enabled);
}
