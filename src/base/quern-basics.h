/* Limits and small helpers that every layer shares. */
#pragma once

#include <gio/gio.h>
#include <glib/gi18n.h>

/* An absent index. */
#define QUERN_NONE G_MAXUINT32

/* A set of events fits a guint64. */
#define QUERN_MAX_EVENTS 64

#define QUERN_HOT_INLINE static inline __attribute__((always_inline))

/* The loader refuses self costs that overflow, but recursive calls can add up to anything. */
static inline gint64 quern_add_saturated(gint64 a, gint64 b)
{
    gint64 sum;
    if (G_UNLIKELY(__builtin_add_overflow(a, b, &sum)))
        return a < 0 ? G_MININT64 : G_MAXINT64;
    return sum;
}

static inline guint64 quern_magnitude(gint64 value)
{
    return value < 0 ? -(guint64)value : (guint64)value;
}

#define QUERN_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* An item of an array of indices, which grows by QUERN_NONE to have it. */
static inline guint32 *quern_ensure_index(GArray *indices, guint32 item)
{
    if (G_UNLIKELY(item >= indices->len)) {
        guint old_length = indices->len;
        g_array_set_size(indices, item + 256);
        memset(&g_array_index(indices, guint32, old_length), 0xff,
               (indices->len - old_length) * sizeof(guint32));
    }
    return &g_array_index(indices, guint32, item);
}

/* An array of @n indices, all QUERN_NONE. */
static inline guint32 *quern_new_indices(gsize n)
{
    return memset(g_new(guint32, n + 1), 0xff, (n + 1) * sizeof(guint32));
}

/* The result of these two is never NULL, so that its end can be worked out. */
static inline gpointer quern_array_copy_items(GArray *array)
{
    gsize size = (gsize)array->len * g_array_get_element_size(array);
    return size > 0 ? g_memdup2(array->data, size) : g_malloc(1);
}

/* Leaves @array empty. */
static inline gpointer quern_array_steal_items(GArray *array)
{
    gsize size = (gsize)array->len * g_array_get_element_size(array);
    return g_realloc(g_array_steal(array, NULL), MAX(size, 1));
}

/* Whether the result of the work on this thread is no longer wanted; see quern-worker.h. A long
 * computation asks now and then, and ends early with a result that is safe to free. */
static inline gboolean quern_is_cancelled(void)
{
    return g_cancellable_is_cancelled(g_cancellable_get_current());
}
