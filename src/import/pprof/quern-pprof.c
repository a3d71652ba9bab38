#include "import/pprof/quern-pprof.h"

#include "import/pprof/quern-wire.h"
#include "import/quern-stack-builder.h"
#include "import/quern-whole-file.h"

/* The fields of profile.proto. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_TYPE,
    N_PROFILE_FIELDS = 16,
};
enum {
    ID = 1, /* of a mapping, a location or a function */
    TYPE_NAME = 1,
    TYPE_UNIT,
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUES,
    MAPPING_START = 2,
    MAPPING_OFFSET = 4,
    MAPPING_FILE,
    LOCATION_MAPPING = 2,
    LOCATION_ADDRESS,
    LOCATION_LINE,
    LINE_FUNCTION = 1,
    LINE_NUMBER,
    FUNCTION_NAME = 2,
    FUNCTION_SYMBOL,
    FUNCTION_FILE,
    N_FIELDS = 6,
};

static const QuernProducer producer = {.name = "pprof",
                                       .is_certain = TRUE,
                                       .quirks = QUERN_QUIRK_SAMPLES | QUERN_QUIRK_NO_CALL_COUNTS |
                                                 QUERN_QUIRK_INNER_ADDRESSES};

/* A mapping, a location or a function. */
typedef struct {
    guint64 id;
    QuernWire message;
    guint32 first_place; /* of a location, in the list of places; QUERN_NONE until it is needed */
    guint32 n_places;
} Record;

typedef struct {
    GArray *records;
    QuernIndex index;
} Table;

typedef struct {
    QuernStackBuilder stacks;
    GArray *strings; /* QuernWire */
    GArray *types;   /* the same */
    guint64 default_type;
    Table tables[PROFILE_FUNCTION + 1]; /* by field */
    GArray *places;
    GArray *locations; /* the records of one sample */
    guint32 columns[QUERN_MAX_EVENTS];
} Reader;

static gboolean fits_profile(const QuernWireField *field)
{
    gboolean is_message = field->number <= PROFILE_STRING || field->number == PROFILE_PERIOD_TYPE;
    return field->number > 0 && field->number < N_PROFILE_FIELDS &&
           (field->has_length == is_message || field->number == PROFILE_COMMENT);
}

/* It has no magic. Text does not get far, since it lacks the smallest bytes. */
static gboolean recognizes(const char *head, gsize length)
{
    QuernWire wire = {(const guint8 *)head, (const guint8 *)head + MIN(length, QUERN_HEAD_SIZE)};
    guint n_fields = 0;
    gboolean has_strings = FALSE;
    gboolean is_binary = FALSE;
    for (QuernWireField field; quern_wire_take_field(&wire, &field); n_fields++) {
        if (!fits_profile(&field) || (field.number == PROFILE_STRING && !has_strings &&
                                      field.content.at < field.content.end))
            return FALSE;
        has_strings |= field.number == PROFILE_STRING;
    }
    for (const guint8 *at = (const guint8 *)head; at < wire.at; at++)
        is_binary |= *at < '\t';
    return n_fields >= 3 && is_binary;
}

static gboolean has_id(gconstpointer records, guint32 item, gconstpointer id)
{
    return ((const Record *)records)[item].id == *(const guint64 *)id;
}

/* NULL if there is none. Ids mostly count from 1. */
static inline Record *find_record(const Table *table, guint64 id)
{
    Record *records = (gpointer)table->records->data;
    guint32 item =
        id - 1 < table->records->len && records[id - 1].id == id
            ? (guint32)id - 1
            : quern_index_find(&table->index, quern_hash_pair(id, 0), has_id, records, &id);
    return item == QUERN_NONE ? NULL : &records[item];
}

static void read_record(const Table *table, guint64 id, guint64 *values)
{
    const Record *record = find_record(table, id);
    quern_wire_read_numbers(record ? record->message : (QuernWire){0}, values, N_FIELDS);
}

/* Leaves in @wire what is not a whole field. */
static void take_tables(Reader *self, QuernWire *wire)
{
    for (QuernWireField field; quern_wire_take_field(wire, &field);) {
        if (field.number == PROFILE_DEFAULT_TYPE) {
            self->default_type = field.value;
        } else if (field.number == PROFILE_STRING || field.number == PROFILE_SAMPLE_TYPE) {
            g_array_append_val(field.number == PROFILE_STRING ? self->strings : self->types,
                               field.content);
        } else if (field.number >= PROFILE_MAPPING && field.number <= PROFILE_FUNCTION) {
            Table *table = &self->tables[field.number];
            guint64 values[N_FIELDS];
            quern_wire_read_numbers(field.content, values, N_FIELDS);
            if (find_record(table, values[ID]))
                continue;
            quern_index_add(&table->index, quern_hash_pair(values[ID], 0), table->records->len);
            g_array_append_vals(table->records, &(Record){values[ID], field.content, QUERN_NONE, 0},
                                1);
        }
    }
}

static char *dup_string(const Reader *self, guint64 index)
{
    QuernWire text = index < self->strings->len ? g_array_index(self->strings, QuernWire, index)
                                                : (QuernWire){0};
    return text.at ? g_strndup((const char *)text.at, (gsize)(text.end - text.at)) : g_strdup("");
}

static guint32 add_path(Reader *self, guint64 index)
{
    g_autofree char *path = dup_string(self, index);
    return quern_stack_builder_add_path(&self->stacks, path, G_MAXSSIZE);
}

static gboolean add_event(Reader *self, guint type)
{
    guint64 values[N_FIELDS];
    quern_wire_read_numbers(g_array_index(self->types, QuernWire, type), values, N_FIELDS);
    g_autofree char *name = dup_string(self, values[TYPE_NAME]);
    g_autofree char *unit = dup_string(self, values[TYPE_UNIT]);
    g_autofree char *words = g_strdup_printf("%s (%s)", name, unit);
    self->columns[type] =
        quern_stack_builder_ensure_event(&self->stacks, *name ? name : QUERN_SAMPLES_EVENT,
                                         *unit && !g_str_equal(unit, "count") ? words : NULL);
    return self->columns[type] != QUERN_NONE;
}

/* The default one comes first. */
static gboolean add_events(Reader *self)
{
    guint first = self->types->len - 1;
    for (guint i = 0; self->default_type != 0 && i < self->types->len; i++) {
        guint64 values[N_FIELDS];
        quern_wire_read_numbers(g_array_index(self->types, QuernWire, i), values, N_FIELDS);
        first = values[TYPE_NAME] == self->default_type ? i : first;
    }
    gboolean has_room = self->types->len <= QUERN_MAX_EVENTS && add_event(self, first);
    for (guint i = 0; has_room && i < self->types->len; i++)
        has_room = add_event(self, i);
    return has_room;
}

static void add_place(Reader *self, const char *name, guint32 object, QuernPlace place)
{
    place.node = place.spelled_node =
        quern_stack_builder_ensure_node(&self->stacks, name, G_MAXSSIZE, place.file, object, NULL);
    guint32 index = quern_stack_builder_ensure_place(&self->stacks, &place);
    g_array_append_val(self->places, index);
}

/* The innermost first. Its address becomes an offset in its file. */
static void add_places(Reader *self, Record *location)
{
    guint64 values[N_FIELDS];
    guint64 mapping[N_FIELDS];
    quern_wire_read_numbers(location->message, values, N_FIELDS);
    read_record(&self->tables[PROFILE_MAPPING], values[LOCATION_MAPPING], mapping);
    guint32 object = add_path(self, mapping[MAPPING_FILE]);
    guint64 address =
        values[LOCATION_ADDRESS] == 0
            ? 0
            : values[LOCATION_ADDRESS] - mapping[MAPPING_START] + mapping[MAPPING_OFFSET];
    guint n_lines = 0;
    QuernWireField field;
    for (QuernWire wire = location->message; quern_wire_take_field(&wire, &field);)
        n_lines += field.number == LOCATION_LINE;
    location->first_place = self->places->len;
    location->n_places = MAX(n_lines, 1);
    g_autofree char *bare = g_strdup_printf("0x%016" G_GINT64_MODIFIER "x", address);
    if (n_lines == 0)
        add_place(self, bare, object, (QuernPlace){.file = QUERN_NONE, .address = address});
    for (QuernWire wire = location->message; quern_wire_take_field(&wire, &field);) {
        if (field.number != LOCATION_LINE)
            continue;
        guint64 line[N_FIELDS];
        guint64 function[N_FIELDS];
        quern_wire_read_numbers(field.content, line, N_FIELDS);
        read_record(&self->tables[PROFILE_FUNCTION], line[LINE_FUNCTION], function);
        g_autofree char *name =
            dup_string(self, function[function[FUNCTION_NAME] ? FUNCTION_NAME : FUNCTION_SYMBOL]);
        add_place(self, *name ? name : bare, object,
                  (QuernPlace){.file = add_path(self, function[FUNCTION_FILE]),
                               line[LINE_NUMBER] <= G_MAXINT32 ? (guint32)line[LINE_NUMBER] : 0,
                               address,
                               .is_inlined = --n_lines > 0});
    }
}

static guint32 enter_locations(Reader *self, QuernStackThread *thread)
{
    guint32 entry = QUERN_NONE;
    for (guint i = self->locations->len; i-- > 0;) {
        Record *location = g_array_index(self->locations, Record *, i);
        if (location->first_place == QUERN_NONE)
            add_places(self, location);
        for (guint32 place = location->first_place + location->n_places;
             place-- > location->first_place;)
            entry = quern_stack_thread_enter(thread, entry,
                                             g_array_index(self->places, guint32, place));
    }
    return entry;
}

static void add_sample(Reader *self, QuernWire message)
{
    gint64 values[QUERN_MAX_EVENTS];
    guint n_values = 0;
    gboolean is_sound = TRUE;
    gboolean has_cost = FALSE;
    self->locations->len = 0;
    for (QuernWireField field; quern_wire_take_field(&message, &field);) {
        for (guint64 value;
             field.number <= SAMPLE_VALUES && quern_wire_take_varint(&field.content, &value);) {
            Record *location = field.number == SAMPLE_LOCATIONS
                                   ? find_record(&self->tables[PROFILE_LOCATION], value)
                                   : NULL;
            if (location)
                g_array_append_val(self->locations, location);
            else if (field.number == SAMPLE_VALUES && n_values < self->types->len)
                has_cost |= (values[n_values++] = (gint64)value) != 0;
            else
                is_sound = FALSE;
        }
    }
    if (!is_sound || n_values < self->types->len || message.at < message.end) {
        quern_stack_builder_warn(&self->stacks, 0,
                                 _("left out a sample whose locations or values are damaged"));
        self->stacks.is_cut = TRUE;
    } else if (has_cost) {
        QuernStackThread *thread = quern_stack_builder_ensure_thread(&self->stacks, 0, 0, NULL, 0);
        guint32 entry = enter_locations(self, thread);
        for (guint i = 0; i < n_values; i++)
            quern_stack_builder_add_sample(&self->stacks, thread,
                                           (QuernSample){-1, entry, self->columns[i], values[i]});
    }
}

/* Go writes them last. */
static gboolean lacks_strings(const Reader *self)
{
    static const guint fields[][2] = {{PROFILE_MAPPING, MAPPING_FILE},
                                      {PROFILE_FUNCTION, FUNCTION_NAME},
                                      {PROFILE_FUNCTION, FUNCTION_FILE}};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        const GArray *records = self->tables[fields[i][0]].records;
        for (guint record = 0; record < records->len; record++) {
            guint64 values[N_FIELDS];
            quern_wire_read_numbers(g_array_index(records, Record, record).message, values,
                                    N_FIELDS);
            if (values[fields[i][1]] >= self->strings->len)
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean read_profile(Reader *self, QuernWire all, const char *interruption, GError **error)
{
    const char *file = self->stacks.header.file;
    QuernWire rest = all;
    take_tables(self, &rest);
    g_autofree char *damage =
        rest.at == rest.end ? NULL
                            : g_strdup_printf(_("the pprof data is cut or damaged at byte %zu"),
                                              (gsize)(rest.at - all.at));
    interruption = interruption ? interruption : damage;
    if (!interruption && lacks_strings(self))
        interruption = _("the file is cut: some of its names are missing");
    if (self->strings->len == 0 || self->types->len == 0) {
        g_autofree char *cause =
            g_strjoin(": ", _("the names of this pprof profile are missing"), interruption, NULL);
        return quern_load_error_set(error, QUERN_LOAD_ERROR_INVALID, file, 0, cause);
    }
    if (!add_events(self))
        return quern_load_error_set(error, QUERN_LOAD_ERROR_LIMIT, file, 0,
                                    _("there are more than 64 events"));
    for (QuernWireField field; quern_wire_take_field(&all, &field);)
        if (field.number == PROFILE_SAMPLE)
            add_sample(self, field.content);
    return quern_stack_builder_finish(&self->stacks, interruption, error);
}

static gboolean finish(gpointer parser, const char *interruption, GError **error)
{
    const QuernWholeFile *whole = parser;
    g_autoptr(GArray) strings = g_array_new(FALSE, FALSE, sizeof(QuernWire));
    g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(QuernWire));
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(Record *));
    Reader self = {.strings = strings, types, .places = places, locations};
    quern_stack_builder_init(&self.stacks, whole->builder, whole->file, &producer);
    for (guint i = PROFILE_MAPPING; i <= PROFILE_FUNCTION; i++) {
        self.tables[i].records = g_array_new(FALSE, FALSE, sizeof(Record));
        quern_index_init(&self.tables[i].index);
    }
    const guint8 *bytes = whole->bytes->data;
    gboolean is_read = read_profile(
        &self, (QuernWire){bytes, bytes ? bytes + whole->bytes->len : NULL}, interruption, error);
    for (guint i = PROFILE_MAPPING; i <= PROFILE_FUNCTION; i++) {
        g_array_unref(self.tables[i].records);
        quern_index_clear(&self.tables[i].index);
    }
    quern_stack_builder_clear(&self.stacks);
    return is_read;
}

static const QuernProducer *const producers[] = {&producer, NULL};

const QuernImporter quern_pprof_importer = {.recognizes = recognizes,
                                            .producers = producers,
                                            .start = quern_whole_file_start,
                                            .feed = quern_whole_file_feed,
                                            .finish = finish,
                                            .free = quern_whole_file_free};
