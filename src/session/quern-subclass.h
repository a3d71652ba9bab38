/* What the subclasses of the session and of the window would otherwise each spell out. */
#pragma once

#include <glib-object.h>

/* For a final type whose instances start zeroed. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type. */
#define QUERN_DEFINE_SUBCLASS(TypeName, type_name, PARENT_TYPE)                                    \
    G_DEFINE_FINAL_TYPE(TypeName, type_name, PARENT_TYPE)                                          \
    static void type_name##_init(TypeName *self)                                                   \
    {                                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Calls @callback with @self first, for as long as both objects live. */
#define quern_follow(self, emitter, signal, callback)                                              \
    g_signal_connect_object(emitter, signal, G_CALLBACK(callback), self, G_CONNECT_SWAPPED)

/* Holds a reference to @object, which may be NULL, for as long as @owner lives: one of each type.
 * Returns @object. */
static inline gpointer quern_keep(gpointer owner, gpointer object)
{
    if (object)
        g_object_set_data_full(owner, G_OBJECT_TYPE_NAME(object), g_object_ref(object),
                               g_object_unref);
    return object;
}

/* @parameter is G_TYPE_NONE for a signal that has none. */
static inline void quern_add_signal(gpointer klass, const char *name, GType parameter)
{
    g_signal_new(name, G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, parameter != G_TYPE_NONE, parameter);
}
