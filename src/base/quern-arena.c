#include "base/quern-arena.h"

#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALL_SLAB = 256 * 1024,
    N_SMALL_SLABS = 16,
    HUGE_PAGE = 2 * 1024 * 1024,
    COLD_IN_MEMORY = 2 * 1024 * 1024,
    WINDOW_SIZE = 64 * 1024 * 1024,
};

struct QuernArena {
    QuernArena *parent;
    GPtrArray *slabs;
    GSList *kept; /* Kept */
    char *free_space;
    gsize n_free;
    gint64 n_cold;
    int cold_fd;
    guint8 *window; /* the latest part of that file to be mapped, or NULL */
    gint64 window_start;
};

QuernArena *quern_arena_new(QuernArena *parent)
{
    QuernArena *self = g_atomic_rc_box_new0(QuernArena);
    self->parent = parent ? quern_arena_ref(parent) : NULL;
    self->slabs = g_ptr_array_new_with_free_func(g_aligned_free);
    self->cold_fd = -1;
    return self;
}

QuernArena *quern_arena_ref(QuernArena *self)
{
    return g_atomic_rc_box_acquire(self);
}

typedef struct {
    gpointer data;
    GDestroyNotify free_data;
} Kept;

gpointer quern_arena_keep(QuernArena *self, gpointer data, GDestroyNotify free_data)
{
    self->kept = g_slist_prepend(self->kept, g_memdup2(&(Kept){data, free_data}, sizeof(Kept)));
    return data;
}

static void free_kept(gpointer data)
{
    Kept *kept = data;
    kept->free_data(kept->data);
    g_free(kept);
}

static void clear_arena(gpointer data)
{
    QuernArena *self = data;
    g_slist_free_full(self->kept, free_kept);
    g_ptr_array_unref(self->slabs);
    if (self->cold_fd >= 0)
        close(self->cold_fd);
    g_clear_pointer(&self->parent, quern_arena_unref);
}

void quern_arena_unref(QuernArena *self)
{
    g_atomic_rc_box_release_full(self, clear_arena);
}

static gpointer add_slab(QuernArena *self, gsize size)
{
    gpointer slab = g_aligned_alloc(1, size, size == HUGE_PAGE ? HUGE_PAGE : sizeof(gpointer));
    /* Faulting a large profile in page by page takes a tenth of its load time. */
    if (size == HUGE_PAGE)
        madvise(slab, size, MADV_HUGEPAGE);
    g_ptr_array_add(self->slabs, slab);
    return slab;
}

gpointer quern_arena_alloc(QuernArena *self, gsize size)
{
    if (size > SMALL_SLAB / 4)
        return add_slab(self, size);
    if (size > self->n_free) {
        self->n_free = self->slabs->len < N_SMALL_SLABS ? SMALL_SLAB : HUGE_PAGE;
        self->free_space = add_slab(self, self->n_free);
    }
    self->free_space += size;
    self->n_free -= size;
    return self->free_space - size;
}

const char *quern_arena_add_text(QuernArena *self, const char *text, gsize length)
{
    char *copy = quern_arena_alloc(self, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

int quern_open_scratch_file(void)
{
    g_autofree char *path = NULL;
    int fd = g_file_open_tmp("quern-XXXXXX", &path, NULL);
    if (fd >= 0)
        g_unlink(path);
    return fd;
}

char *quern_read_scratch_tail(int fd, gsize length)
{
    char *text = g_malloc0(length + 1);
    off_t size = lseek(fd, 0, SEEK_END);
    (void)!pread(fd, text, length, MAX(size - (off_t)length, 0));
    return g_strstrip(text);
}

QuernColdBytes quern_arena_add_cold(QuernArena *self, const guint8 *bytes, gsize length)
{
    QuernColdBytes cold = {.length = length, .offset = self->n_cold};
    self->n_cold += (gint64)length;
    if (self->n_cold > COLD_IN_MEMORY && self->cold_fd < 0)
        self->cold_fd = quern_open_scratch_file();
    cold.fd = self->cold_fd;
    if (cold.fd < 0 || pwrite(cold.fd, bytes, length, cold.offset) != (gssize)length)
        cold.bytes = memcpy(quern_arena_alloc(self, length), bytes, length);
    return cold;
}

gboolean quern_cold_bytes_read(const QuernColdBytes *self, guint8 *bytes)
{
    if (self->bytes)
        memcpy(bytes, self->bytes, self->length);
    return self->bytes ||
           pread(self->fd, bytes, self->length, self->offset) == (gssize)self->length;
}

static void unmap_window(gpointer window)
{
    munmap(window, WINDOW_SIZE);
}

const guint8 *quern_arena_add_mapped(QuernArena *self, const guint8 *bytes, gsize length)
{
    g_return_val_if_fail(length <= WINDOW_SIZE / 2, NULL);
    QuernColdBytes cold = quern_arena_add_cold(self, bytes, length);
    if (cold.bytes)
        return cold.bytes;
    if (!self->window || self->n_cold > self->window_start + WINDOW_SIZE) {
        gint64 start = cold.offset - cold.offset % HUGE_PAGE;
        gpointer window = mmap(NULL, WINDOW_SIZE, PROT_READ, MAP_SHARED, cold.fd, start);
        if (window == MAP_FAILED)
            return memcpy(quern_arena_alloc(self, length), bytes, length);
        self->window = quern_arena_keep(self, window, unmap_window);
        self->window_start = start;
    }
    return self->window + (cold.offset - self->window_start);
}
