/* What is worked out from an immutable object once, and kept for as long as that lives. */
#pragma once

#include <glib-object.h>

typedef gpointer (*QuernMemoFunc)(gpointer object);

/* No thread waits for another: if two ask at once, both make it and one result is dropped. */
static inline gpointer quern_memo_get(gconstpointer object, const char *name, QuernMemoFunc make,
                                      GDestroyNotify free_memo)
{
    GObject *owner = (GObject *)object;
    if (!g_object_get_data(owner, name)) {
        gpointer memo = make(owner);
        if (!g_object_replace_data(owner, name, NULL, memo, free_memo, NULL))
            free_memo(memo);
    }
    return g_object_get_data(owner, name);
}
