#include "session/quern-places.h"

#include "io/quern-location.h"

enum {
    MAX_PLACES = 30,
    MAX_NAME_LENGTH = 1000, /* a longer one is not kept */
};

struct _QuernPlaces {
    GObject parent_instance;
    QuernOpener *opener;
    QuernSession *session; /* these two are borrowed */
    GSettings *settings;
    char *key; /* of the open profile; NULL if it cannot be opened again */
    gboolean is_loading;
    gboolean is_new;       /* the load's profile replaces the open one */
    gboolean keeps_events; /* which the command line has chosen */
};

QUERN_DEFINE_SUBCLASS(QuernPlaces, quern_places, G_TYPE_OBJECT)

static char *make_key(const char *const *locations)
{
    GString *key = g_string_new(NULL);
    for (guint i = 0; locations[i]; i++) {
        g_autoptr(GFile) file = quern_location_to_file(locations[i]);
        g_autofree char *uri = g_file_get_uri(file);
        g_string_append_printf(key, i > 0 ? " %s" : "%s", uri);
    }
    return g_string_free(key, FALSE);
}

static const char *to_stored(const char *text)
{
    return text && strlen(text) <= MAX_NAME_LENGTH && g_utf8_validate(text, -1, NULL) ? text : "";
}

static GVariant *describe_place(QuernPlaces *self)
{
    g_auto(QuernStop) stop = {0};
    quern_session_note_stop(self->session, quern_session_get_selected(self->session), &stop);
    QuernFunctionRef ref = stop.function ? *stop.function : (QuernFunctionRef){0};
    g_auto(GVariantBuilder) events = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
    for (char **event = stop.events; *event; event++)
        g_variant_builder_add(&events, "s", to_stored(*event));
    return g_variant_new("(s(ssss)as@" QUERN_SIGHT_TYPE ")", self->key, to_stored(ref.name),
                         to_stored(ref.merged_name), to_stored(ref.file), to_stored(ref.object),
                         &events, stop.sight ? stop.sight : g_variant_new(QUERN_SIGHT_TYPE, NULL));
}

static gboolean is_of_open_profile(const QuernPlaces *self, GVariant *place)
{
    const char *key;
    g_variant_get_child(place, 0, "&s", &key);
    return g_str_equal(key, self->key);
}

void quern_places_store(QuernPlaces *self)
{
    g_return_if_fail(QUERN_IS_PLACES(self));
    if (!self->key || self->is_new || !quern_session_get_context(self->session))
        return;
    g_autoptr(GVariant) stored = g_settings_get_value(self->settings, "places");
    g_auto(GVariantBuilder) places = G_VARIANT_BUILDER_INIT(g_variant_get_type(stored));
    g_variant_builder_add_value(&places, describe_place(self));
    for (gsize i = 0, n_kept = 1; i < g_variant_n_children(stored) && n_kept < MAX_PLACES; i++) {
        g_autoptr(GVariant) place = g_variant_get_child_value(stored, i);
        if (is_of_open_profile(self, place))
            continue;
        g_variant_builder_add_value(&places, place);
        n_kept++;
    }
    g_settings_set_value(self->settings, "places", g_variant_builder_end(&places));
}

static void resume_at(QuernPlaces *self, GVariant *place)
{
    QuernFunctionRef ref = {0};
    g_auto(GStrv) events = NULL;
    g_autoptr(GVariant) sight = NULL;
    g_variant_get(place, "(&s(&s&s&s&s)^as@*)", NULL, &ref.name, &ref.merged_name, &ref.file,
                  &ref.object, &events, &sight);
    ref.file = *ref.file ? ref.file : NULL;
    ref.object = *ref.object ? ref.object : NULL;
    quern_session_resume(self->session, &(QuernStop){*ref.name ? &ref : NULL,
                                                     .events = self->keeps_events ? NULL : events,
                                                     .sight = sight});
}

static void take_profile(QuernPlaces *self, const QuernProfile *profile)
{
    g_autoptr(GVariant) stored = g_settings_get_value(self->settings, "places");
    g_free(self->key);
    self->key = profile->has_pipe ? NULL : make_key(quern_opener_get_locations(self->opener));
    gboolean resumes = self->key && self->is_new && !quern_session_has_navigated(self->session);
    for (gsize i = 0; resumes && i < g_variant_n_children(stored); i++) {
        g_autoptr(GVariant) place = g_variant_get_child_value(stored, i);
        if (is_of_open_profile(self, place)) {
            resume_at(self, place);
            break;
        }
    }
    self->is_new = self->keeps_events = FALSE;
}

/* A comparison says "replaced" too, but once its load has ended. */
static void note_replacement(QuernPlaces *self)
{
    self->is_new |= self->is_loading;
}

static void follow_opener(QuernPlaces *self)
{
    gboolean was_loading = self->is_loading;
    self->is_loading = quern_opener_get_progress(self->opener) != NULL;
    if (!self->is_loading || was_loading)
        return;
    self->is_new = FALSE;
    quern_places_store(self);
}

static void quern_places_finalize(GObject *object)
{
    g_free(QUERN_PLACES(object)->key);
    G_OBJECT_CLASS(quern_places_parent_class)->finalize(object);
}

static void quern_places_class_init(QuernPlacesClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_places_finalize;
}

QuernPlaces *quern_places_new(QuernOpener *opener)
{
    g_return_val_if_fail(quern_session_get_settings(quern_opener_get_session(opener)), NULL);
    QuernPlaces *self = g_object_new(QUERN_TYPE_PLACES, NULL);
    self->opener = quern_keep(self, opener);
    self->session = quern_opener_get_session(opener);
    self->settings = quern_session_get_settings(self->session);
    self->is_loading = self->is_new = quern_opener_get_progress(opener) != NULL;
    self->keeps_events = quern_session_get_events(self->session)[0] != NULL;
    quern_follow(self, opener, "changed", follow_opener);
    quern_follow(self, opener, "opened", take_profile);
    quern_follow(self, self->session, "replaced", note_replacement);
    return self;
}
