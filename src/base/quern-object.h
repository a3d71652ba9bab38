/* Defines a GObject that is only counted: it has no properties or signals, and starts zeroed.
 * @clear_func takes an instance, and frees what that holds. */
#pragma once

#include <glib-object.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them. */
#define QUERN_DEFINE_PLAIN_TYPE(TypeName, type_name, clear_func)                                   \
    G_DEFINE_FINAL_TYPE(TypeName, type_name, G_TYPE_OBJECT)                                        \
    static void type_name##_finalize(GObject *object)                                              \
    {                                                                                              \
        clear_func((TypeName *)object);                                                            \
        G_OBJECT_CLASS(type_name##_parent_class)->finalize(object);                                \
    }                                                                                              \
    static void type_name##_class_init(TypeName##Class *klass)                                     \
    {                                                                                              \
        G_OBJECT_CLASS(klass)->finalize = type_name##_finalize;                                    \
    }                                                                                              \
    static void type_name##_init(TypeName *self)                                                   \
    {                                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
