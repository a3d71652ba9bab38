#include "gtk/widgets/quern-code-text.h"

#include "code/quern-path.h"
#include "config.h"
#include "gtk/widgets/quern-code-gutter.h"
#include "gtk/widgets/quern-widget.h"

#include <adwaita.h>

typedef enum {
    TAG_CALL,
    TAG_LOOP,
    TAG_JUMP,
    TAG_IDLE,
    TAG_SOURCE,
    TAG_REMOVED,
    TAG_HIGHLIGHT,
    N_TAGS,
} Tag;

struct _QuernCodeText {
    GtkSourceView parent_instance;
    QuernCodeGutter *gutter;
    GtkTextTag *tags[N_TAGS];
    QuernListing *listing;
    char *text;
    guint scroll_source;
    GtkSourceLanguage *language;
    guint language_source;
};

G_DEFINE_FINAL_TYPE(QuernCodeText, quern_code_text, GTK_SOURCE_TYPE_VIEW)

static GtkTextBuffer *get_buffer(QuernCodeText *self)
{
    return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
}

static const QuernListingRow *get_row(QuernCodeText *self, guint row)
{
    return self->listing && row < self->listing->rows->len
               ? quern_listing_get_row(self->listing, row)
               : NULL;
}

guint quern_code_text_get_row(QuernCodeText *self)
{
    g_return_val_if_fail(QUERN_IS_CODE_TEXT(self), 0);
    GtkTextIter cursor;
    gtk_text_buffer_get_iter_at_mark(get_buffer(self), &cursor,
                                     gtk_text_buffer_get_insert(get_buffer(self)));
    guint row = (guint)gtk_text_iter_get_line(&cursor);
    return get_row(self, row) ? row : QUERN_NONE;
}

static gboolean scroll_to_cursor(gpointer data)
{
    QuernCodeText *self = data;
    GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self));
    GtkTextIter cursor;
    int top;
    int height;
    gtk_text_buffer_get_iter_at_mark(get_buffer(self), &cursor,
                                     gtk_text_buffer_get_insert(get_buffer(self)));
    gtk_text_view_get_line_yrange(GTK_TEXT_VIEW(self), &cursor, &top, &height);
    gtk_adjustment_set_value(adjustment, top - 0.4 * gtk_adjustment_get_page_size(adjustment));
    gtk_adjustment_set_value(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self)), 0);
    self->scroll_source = 0;
    return G_SOURCE_REMOVE;
}

/* At idle, when the text view has measured its lines; until then it scrolls by guesses. */
static gboolean scroll_after_layout(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    QuernCodeText *self = QUERN_CODE_TEXT(widget);
    if (self->scroll_source == 0)
        self->scroll_source = g_idle_add(scroll_to_cursor, self);
    return G_SOURCE_REMOVE;
}

void quern_code_text_go_to_row(QuernCodeText *self, guint row)
{
    g_return_if_fail(QUERN_IS_CODE_TEXT(self));
    GtkTextIter start;
    gtk_text_buffer_get_iter_at_line(get_buffer(self), &start, (int)row);
    gtk_text_buffer_place_cursor(get_buffer(self), &start);
    gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_after_layout, NULL, NULL);
}

static void tag_row(QuernCodeText *self, guint row, Tag tag)
{
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_iter_at_line(get_buffer(self), &start, (int)row);
    end = start;
    /* GTK carries the style of a tag that ends with the line break into the lines below. */
    if (gtk_text_iter_ends_line(&end))
        gtk_text_iter_forward_line(&end);
    else
        gtk_text_iter_forward_to_line_end(&end);
    gtk_text_buffer_apply_tag(get_buffer(self), self->tags[tag], &start, &end);
}

void quern_code_text_highlight_line(QuernCodeText *self, QuernMarkedLine line)
{
    g_return_if_fail(QUERN_IS_CODE_TEXT(self));
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_bounds(get_buffer(self), &start, &end);
    gtk_text_buffer_remove_tag(get_buffer(self), self->tags[TAG_HIGHLIGHT], &start, &end);
    for (guint i = 0; get_row(self, i); i++)
        if (quern_listing_is_marked(self->listing, i, line))
            tag_row(self, i, TAG_HIGHLIGHT);
}

static void follow(QuernCodeText *self, guint row)
{
    if (row != QUERN_NONE)
        g_signal_emit_by_name(self, "row-followed", row);
}

static void follow_from_cursor(GtkWidget *widget, const char *action, GVariant *parameter)
{
    follow(QUERN_CODE_TEXT(widget), quern_code_text_get_row(QUERN_CODE_TEXT(widget)));
}

/* The row whose text is at the point, if it leads somewhere. */
static guint find_link(QuernCodeText *self, double x, double y)
{
    int buffer_x;
    int buffer_y;
    GtkTextIter iter;
    gtk_text_view_window_to_buffer_coords(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_WIDGET, (int)x,
                                          (int)y, &buffer_x, &buffer_y);
    if (buffer_x < 0 ||
        !gtk_text_view_get_iter_at_location(GTK_TEXT_VIEW(self), &iter, buffer_x, buffer_y))
        return QUERN_NONE;
    const QuernListingRow *row = get_row(self, (guint)gtk_text_iter_get_line(&iter));
    return row && (row->call || row->target != QUERN_NONE) ? (guint)gtk_text_iter_get_line(&iter)
                                                           : QUERN_NONE;
}

static void release(QuernCodeText *self, int n_presses, double x, double y)
{
    if (!gtk_text_buffer_get_has_selection(get_buffer(self)))
        follow(self, find_link(self, x, y));
}

static void move_pointer(QuernCodeText *self, double x, double y)
{
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self),
                                    find_link(self, x, y) == QUERN_NONE ? "text" : "pointer");
}

/* Source that is copied should compile, so Quern's own rows stay behind. */
static void quern_code_text_copy_clipboard(GtkTextView *view)
{
    QuernCodeText *self = QUERN_CODE_TEXT(view);
    GtkTextIter start;
    GtkTextIter end;
    if (!gtk_text_buffer_get_selection_bounds(get_buffer(self), &start, &end))
        return;
    g_autofree char *selected = gtk_text_iter_get_text(&start, &end);
    g_auto(GStrv) lines = g_strsplit(selected, "\n", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; lines[i]; i++) {
        const QuernListingRow *row = get_row(self, (guint)gtk_text_iter_get_line(&start) + i);
        if (!row || row->kind == QUERN_LISTING_CODE || self->listing->is_assembly || !lines[1])
            g_ptr_array_add(kept, lines[i]);
    }
    g_autofree char *text = g_strjoinv("\n", (char **)kept->pdata);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text);
}

static void follow_style(QuernCodeText *self)
{
    gboolean is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    GtkSourceStyleSchemeManager *schemes = gtk_source_style_scheme_manager_get_default();
    gtk_source_buffer_set_style_scheme(
        GTK_SOURCE_BUFFER(get_buffer(self)),
        gtk_source_style_scheme_manager_get_scheme(schemes, is_dark ? "Adwaita-dark" : "Adwaita"));
    g_object_set(self->tags[TAG_CALL], "foreground", is_dark ? "#78aeed" : "#1c71d8", NULL);
    g_object_set(self->tags[TAG_LOOP], "foreground", is_dark ? "#dc8add" : "#813d9c", NULL);
    const char *ink = !quern_wants_high_contrast() ? NULL : is_dark ? "#ffffff" : "#000000";
    g_object_set(self->tags[TAG_JUMP], "foreground",
                 ink       ? ink
                 : is_dark ? "#a8a6a3"
                           : "#6b6a6f",
                 NULL);
    g_object_set(self->tags[TAG_IDLE], "foreground",
                 ink       ? ink
                 : is_dark ? "#77767b"
                           : "#9a9996",
                 NULL);
    g_object_set(self->tags[TAG_SOURCE], "foreground", is_dark ? "#5bc8af" : "#1a7f6e", NULL);
}

static void quern_code_text_constructed(GObject *object)
{
    QuernCodeText *self = QUERN_CODE_TEXT(object);
    G_OBJECT_CLASS(quern_code_text_parent_class)->constructed(object);
    GtkTextBuffer *buffer = get_buffer(self);
    gtk_text_buffer_set_enable_undo(buffer, FALSE);
    gtk_source_buffer_set_highlight_matching_brackets(GTK_SOURCE_BUFFER(buffer), FALSE);
    for (Tag tag = 0; tag < N_TAGS; tag++)
        self->tags[tag] = gtk_text_buffer_create_tag(buffer, NULL, NULL);
    /* These rows are prose, in which the highlighter would mark "8,079" as a bad octal number. */
    for (Tag tag = TAG_CALL; tag <= TAG_JUMP; tag++)
        g_object_set(self->tags[tag], "family", "sans-serif", "weight", PANGO_WEIGHT_NORMAL,
                     "style", PANGO_STYLE_NORMAL, "underline", PANGO_UNDERLINE_NONE, "left-margin",
                     40, NULL);
    g_object_set(self->tags[TAG_REMOVED], "strikethrough", TRUE, NULL);
    g_object_set(self->tags[TAG_HIGHLIGHT], "paragraph-background", "rgba(53,132,228,0.2)", NULL);
    self->gutter = g_object_new(QUERN_TYPE_CODE_GUTTER, NULL);
    gtk_source_gutter_insert(
        gtk_source_view_get_gutter(GTK_SOURCE_VIEW(self), GTK_TEXT_WINDOW_LEFT),
        GTK_SOURCE_GUTTER_RENDERER(self->gutter), 0);
    quern_follow(self, adw_style_manager_get_default(), "notify::dark", follow_style);
    quern_follow(self, adw_style_manager_get_default(), "notify::high-contrast", follow_style);
    follow_style(self);
}

static void quern_code_text_dispose(GObject *object)
{
    g_clear_handle_id(&QUERN_CODE_TEXT(object)->scroll_source, g_source_remove);
    g_clear_handle_id(&QUERN_CODE_TEXT(object)->language_source, g_source_remove);
    g_clear_object(&QUERN_CODE_TEXT(object)->listing);
    g_clear_pointer(&QUERN_CODE_TEXT(object)->text, g_free);
    G_OBJECT_CLASS(quern_code_text_parent_class)->dispose(object);
}

static void quern_code_text_class_init(QuernCodeTextClass *klass)
{
    G_OBJECT_CLASS(klass)->constructed = quern_code_text_constructed;
    G_OBJECT_CLASS(klass)->dispose = quern_code_text_dispose;
    GTK_TEXT_VIEW_CLASS(klass)->copy_clipboard = quern_code_text_copy_clipboard;
    quern_add_signal(klass, "row-followed", G_TYPE_UINT);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "code.follow", NULL,
                                    follow_from_cursor);
}

static void quern_code_text_init(QuernCodeText *self)
{
    GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *keys = gtk_shortcut_controller_new();
    g_signal_connect_swapped(click, "released", G_CALLBACK(release), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(move_pointer), self);
    /* Captured, since the text view takes Enter even when it cannot be edited. */
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys),
                                         gtk_shortcut_new(gtk_keyval_trigger_new(GDK_KEY_Return, 0),
                                                          gtk_named_action_new("code.follow")));
    gtk_widget_add_controller(GTK_WIDGET(self), click);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

static GtkSourceLanguageManager *get_languages(void)
{
    static GtkSourceLanguageManager *languages;
    if (!languages) {
        g_autofree char *schemas =
            quern_find_companion("data/language-specs", "share/quern/language-specs",
                                 QUERN_DATADIR "/quern/language-specs");
        languages = gtk_source_language_manager_new();
        gtk_source_language_manager_prepend_search_path(languages, schemas);
    }
    return languages;
}

/* Finding the first language, and reading each, take a frame's time. So both get an idle moment. */
static gboolean set_language(gpointer data)
{
    QuernCodeText *self = data;
    const QuernListing *listing = self->listing;
    const char *path = listing && !listing->is_assembly ? listing->finding.path : NULL;
    g_autofree char *name = path ? g_filename_display_basename(path) : NULL;
    GtkSourceLanguage *language =
        name ? gtk_source_language_manager_guess_language(get_languages(), name, NULL) : NULL;
    if (language != self->language) {
        self->language = language;
        return G_SOURCE_CONTINUE;
    }
    gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(get_buffer(self)), language);
    self->language_source = 0;
    return G_SOURCE_REMOVE;
}

static void tag_rows(QuernCodeText *self)
{
    GtkTextIter start;
    GtkTextIter end;
    gtk_text_buffer_get_bounds(get_buffer(self), &start, &end);
    for (Tag tag = 0; tag < N_TAGS; tag++)
        gtk_text_buffer_remove_tag(get_buffer(self), self->tags[tag], &start, &end);
    for (guint i = 0; get_row(self, i); i++) {
        const QuernListingRow *row = get_row(self, i);
        if (quern_listing_row_is_remark(row))
            tag_row(self, i, row->call ? TAG_CALL : row->loop ? TAG_LOOP : TAG_JUMP);
        else if (row->kind == QUERN_LISTING_SOURCE)
            tag_row(self, i, TAG_SOURCE);
        else if (row->kind == QUERN_LISTING_REMOVED)
            tag_row(self, i, TAG_REMOVED);
        else if (!row->text || (self->listing->is_assembly && !row->cost))
            tag_row(self, i, TAG_IDLE);
    }
}

gboolean quern_code_text_set_listing(QuernCodeText *self, QuernListing *listing)
{
    g_return_val_if_fail(QUERN_IS_CODE_TEXT(self), FALSE);
    g_autoptr(GString) text = g_string_new(NULL);
    g_set_object(&self->listing, listing);
    for (guint i = 0; get_row(self, i); i++) {
        const QuernListingRow *row = get_row(self, i);
        g_string_append(text, i > 0 ? "\n" : "");
        g_string_append(text, listing->is_assembly && quern_listing_row_is_code(row) ? "  " : "");
        g_string_append(text, row->label);
    }
    gboolean is_new = g_strcmp0(text->str, self->text) != 0;
    if (is_new) {
        g_free(self->text);
        self->text = g_strdup(text->str);
        gtk_text_buffer_set_text(get_buffer(self), text->str, (int)text->len);
        g_clear_handle_id(&self->language_source, g_source_remove);
        self->language_source = g_idle_add(set_language, self);
    }
    tag_rows(self);
    quern_code_gutter_set_listing(self->gutter, listing);
    return is_new;
}
