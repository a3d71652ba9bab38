/* What many widgets would otherwise each spell out. */
#pragma once

#include "session/quern-subclass.h"

#include <adwaita.h>

/* For a final type whose instances start with nothing but their template. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type. */
#define QUERN_DEFINE_TEMPLATE_TYPE(TypeName, type_name, PARENT_TYPE)                               \
    G_DEFINE_FINAL_TYPE(TypeName, type_name, PARENT_TYPE)                                          \
    static void type_name##_init(TypeName *self)                                                   \
    {                                                                                              \
        gtk_widget_init_template(GTK_WIDGET(self));                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* In a class_init, whose parameter is klass: ui/quern-NAME.ui, and up to six of its names each. */
#define QUERN_SET_TEMPLATE(name)                                                                   \
    gtk_widget_class_set_template_from_resource(GTK_WIDGET_CLASS(klass),                           \
                                                "/org/quern/Quern/quern-" name ".ui")
#define QUERN_BIND_CHILDREN(TypeName, ...) QUERN_EACH(QUERN_BIND_CHILD, TypeName, __VA_ARGS__)
#define QUERN_BIND_CALLBACKS(...) QUERN_EACH(QUERN_BIND_CALLBACK, , __VA_ARGS__)

#define QUERN_BIND_CHILD(T, name)                                                                  \
    gtk_widget_class_bind_template_child(GTK_WIDGET_CLASS(klass), T, name)
#define QUERN_BIND_CALLBACK(T, name) gtk_widget_class_bind_template_callback(klass, name)
#define QUERN_EACH_1(f, T, a) f(T, a)
#define QUERN_EACH_2(f, T, a, ...) f(T, a), QUERN_EACH_1(f, T, __VA_ARGS__)
#define QUERN_EACH_3(f, T, a, ...) f(T, a), QUERN_EACH_2(f, T, __VA_ARGS__)
#define QUERN_EACH_4(f, T, a, ...) f(T, a), QUERN_EACH_3(f, T, __VA_ARGS__)
#define QUERN_EACH_5(f, T, a, ...) f(T, a), QUERN_EACH_4(f, T, __VA_ARGS__)
#define QUERN_EACH_6(f, T, a, ...) f(T, a), QUERN_EACH_5(f, T, __VA_ARGS__)
#define QUERN_EACH_N(a, b, c, d, e, f, n, ...) QUERN_EACH_##n
#define QUERN_EACH(f, T, ...) QUERN_EACH_N(__VA_ARGS__, 6, 5, 4, 3, 2, 1, 0)(f, T, __VA_ARGS__)

/* What a screen reader calls it. */
static inline void quern_widget_set_label(gpointer widget, const char *label)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

static inline void quern_widget_set_style(gpointer widget, const char *style, gboolean is_on)
{
    (is_on ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, style);
}

/* Hides the label if @text is NULL or empty. */
static inline void quern_label_show(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text && *text);
}

static inline gboolean quern_wants_high_contrast(void)
{
    return adw_style_manager_get_high_contrast(adw_style_manager_get_default());
}
