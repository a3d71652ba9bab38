/* Tells ThreadSanitizer of the order that GLib's locks, queues and tasks give, which it cannot see
 * since they use futexes. The linker sends calls of NAME to __wrap_NAME. */
#include <gio/gio.h>

#undef g_once_init_enter
#undef g_once_init_leave

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

/* What was done before a release of some address comes before all that follows its acquiring. */
void __tsan_acquire(void *address);
void __tsan_release(void *address);

WRAP(g_mutex_lock);
void __wrap_g_mutex_lock(GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(g_mutex_unlock);
void __wrap_g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(g_cond_wait);
void __wrap_g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_cond_wait(cond, mutex);
    __tsan_acquire(mutex);
}

/* Returns @result. */
static gpointer after(gpointer address, gpointer result)
{
    if (result)
        __tsan_acquire(address);
    return result;
}

WRAP(g_async_queue_push);
void __wrap_g_async_queue_push(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(queue);
    __real_g_async_queue_push(queue, item);
}

WRAP(g_async_queue_push_front);
void __wrap_g_async_queue_push_front(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(queue);
    __real_g_async_queue_push_front(queue, item);
}

WRAP(g_async_queue_pop);
gpointer __wrap_g_async_queue_pop(GAsyncQueue *queue)
{
    return after(queue, __real_g_async_queue_pop(queue));
}

WRAP(g_async_queue_try_pop);
gpointer __wrap_g_async_queue_try_pop(GAsyncQueue *queue)
{
    return after(queue, __real_g_async_queue_try_pop(queue));
}

WRAP(g_async_queue_timeout_pop);
gpointer __wrap_g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout)
{
    return after(queue, __real_g_async_queue_timeout_pop(queue, timeout));
}

WRAP(g_once_init_enter);
gboolean __wrap_g_once_init_enter(volatile void *location)
{
    gboolean is_first = __real_g_once_init_enter(location);
    __tsan_acquire((void *)location);
    return is_first;
}

WRAP(g_once_init_leave);
void __wrap_g_once_init_leave(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    __real_g_once_init_leave(location, result);
}

/* Only the last reference follows all the others. */
WRAP(g_object_unref);
void __wrap_g_object_unref(gpointer object)
{
    guint *count = &((GObject *)object)->ref_count;
    for (guint seen = __atomic_load_n(count, __ATOMIC_ACQUIRE); seen > 1;)
        if (__atomic_compare_exchange_n(count, &seen, seen - 1, FALSE, __ATOMIC_RELEASE,
                                        __ATOMIC_ACQUIRE))
            return;
    __real_g_object_unref(object);
}

WRAP(g_object_get_data);
gpointer __wrap_g_object_get_data(GObject *object, const char *key)
{
    gpointer data = __real_g_object_get_data(object, key);
    return after(data, data);
}

WRAP(g_object_replace_data);
gboolean __wrap_g_object_replace_data(GObject *object, const char *key, gpointer old, gpointer data,
                                      GDestroyNotify destroy, GDestroyNotify *old_destroy)
{
    __tsan_release(data);
    return __real_g_object_replace_data(object, key, old, data, destroy, old_destroy);
}

static _Thread_local GDestroyNotify clear_box;

static void clear_after_all(gpointer box)
{
    clear_box(after(box, box));
}

WRAP(g_atomic_rc_box_release_full);
void __wrap_g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear)
{
    __tsan_release(box);
    clear_box = clear;
    __real_g_atomic_rc_box_release_full(box, clear_after_all);
}

static void run_task(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    GTaskThreadFunc func = __real_g_object_get_data(after(task, task), "func");
    func(task, source, data, cancellable);
}

WRAP(g_task_run_in_thread);
void __wrap_g_task_run_in_thread(GTask *task, GTaskThreadFunc func)
{
    g_object_set_data(G_OBJECT(task), "func", func);
    __tsan_release(task);
    __real_g_task_run_in_thread(task, run_task);
}

WRAP(g_task_return_pointer);
void __wrap_g_task_return_pointer(GTask *task, gpointer result, GDestroyNotify free_result)
{
    __tsan_release(task);
    __real_g_task_return_pointer(task, result, free_result);
}

WRAP(g_task_propagate_pointer);
gpointer __wrap_g_task_propagate_pointer(GTask *task, GError **error)
{
    return __real_g_task_propagate_pointer(after(task, task), error);
}
