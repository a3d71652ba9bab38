#include "present/quern-lister.h"

#include "base/quern-text.h"
#include "code/quern-debug-file.h"
#include "code/quern-placeholder.h"
#include "present/quern-describe.h"

enum {
    /* Each holds a file open. */
    MAX_BINARIES = 100
};

typedef struct {
    QuernFinding finding;
    char *notice;
    char *warning;
    QuernSourceText *source;
    QuernBinary *binary;
} CodeFile;

static void free_file(gpointer data)
{
    CodeFile *file = data;
    quern_finding_clear(&file->finding);
    g_free(file->notice);
    g_free(file->warning);
    g_clear_pointer(&file->source, quern_source_text_free);
    g_clear_pointer(&file->binary, quern_binary_free);
    g_free(file);
}

QuernLister *quern_lister_new(const QuernViewContext *context, QuernFinder *finder,
                              const QuernListingOptions *options)
{
    const QuernCosts *costs = context->costs;
    QuernLister *self = g_new(QuernLister, 1);
    *self = (QuernLister){.context = context,
                          .finder = finder,
                          .options = *options,
                          .language = quern_profile_guess_language(costs->profile),
                          .quirks = quern_profile_get_quirks(costs->profile),
                          .may_be_valgrinds = quern_profile_may_be_valgrinds(costs->profile),
                          .has_line_costs = quern_profile_has_line_costs(costs->profile),
                          .sources = g_hash_table_new_full(NULL, NULL, NULL, free_file),
                          .binaries = g_hash_table_new_full(NULL, NULL, NULL, free_file)};
    return self;
}

struct QuernOldLister {
    QuernViewContext context;
    QuernFinder *finder;
    QuernLister *lister;
};

static void free_side(QuernLister *self)
{
    g_hash_table_unref(self->sources);
    g_hash_table_unref(self->binaries);
    g_clear_pointer(&self->loops, g_ptr_array_unref);
    g_free(self);
}

void quern_lister_free(QuernLister *self)
{
    if (self->old) {
        free_side(self->old->lister);
        g_object_unref(self->old->finder);
        quern_view_context_clear(&self->old->context);
        g_free(self->old);
    }
    free_side(self);
}

QuernLister *quern_lister_get_old(QuernLister *self)
{
    if (self->old)
        return self->old->lister;
    struct QuernOldLister *old = self->old = g_new(struct QuernOldLister, 1);
    quern_view_context_init_side(&old->context, self->context, QUERN_OLD);
    old->finder = quern_finder_new_like(self->finder, old->context.costs->profile);
    old->lister = quern_lister_new(&old->context, old->finder, &self->options);
    old->lister->options.without_remarks = TRUE;
    old->lister->options.file = QUERN_HOTTEST_FILE;
    return old->lister;
}

static CodeFile *find_file(const QuernLister *self, const char *recorded, const char *object)
{
    CodeFile *file = g_new0(CodeFile, 1);
    QuernFinding *finding = &file->finding;
    quern_finder_find(self->finder, recorded, finding);
    if (!finding->path && object) {
        finding->path = quern_debug_fetch_source(self->finder, object, recorded);
        finding->original = finding->path ? g_strconcat("debuginfod:", recorded, NULL) : NULL;
        if (finding->path)
            return file;
    }
    g_autofree char *name =
        quern_text_printable(finding->path ? quern_finding_get_location(finding) : recorded);
    if (!finding->path) {
        g_ptr_array_add(finding->tried, NULL);
        g_autofree char *places = g_strjoinv("; ", (char **)finding->tried->pdata);
        file->notice = g_strdup_printf(_("Cannot find %s.\nLooked at: %s."), name, places);
    } else if (quern_file_changed_since(finding->path, recorded, self->context->costs->profile)) {
        file->warning = g_strdup_printf(_("%s was changed after the profile was recorded, so "
                                          "costs may stand in the wrong place"),
                                        name);
    }
    return file;
}

static const CodeFile *load_file(QuernLister *self, GHashTable *files, const char *recorded)
{
    CodeFile *file = g_hash_table_lookup(files, recorded);
    if (file)
        return file;
    file = find_file(self, recorded, files == self->sources ? self->object : NULL);
    g_hash_table_insert(files, (gpointer)recorded, file);
    g_autoptr(GError) error = NULL;
    if (file->finding.path && files == self->binaries)
        file->binary = quern_binary_open(file->finding.path, self->options.att_syntax, &error);
    else if (file->finding.path)
        file->source = quern_source_text_read(file->finding.path, &error);
    if (error && g_error_matches(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA) &&
        (file->source = quern_source_text_read(file->finding.path, NULL)))
        return file;
    if (error) {
        g_autofree char *name = quern_text_printable(quern_finding_get_location(&file->finding));
        file->notice = g_strdup_printf(_("Cannot show %s: %s."), name, error->message);
        g_clear_pointer(&file->finding.path, g_free);
    }
    return file;
}

static const CodeFile *get_file(QuernLister *self, GHashTable *files, const char *recorded,
                                QuernListing *listing)
{
    static const CodeFile none;
    if (listing && quern_path_is_placeholder(recorded)) {
        quern_listing_set_placeholder(listing, recorded);
        return &none;
    }
    const CodeFile *file = load_file(self, files, recorded);
    if (!listing)
        return file;
    listing->recorded = recorded;
    listing->finding.path = g_strdup(file->finding.path);
    listing->finding.original = g_strdup(file->finding.original);
    if (file->notice)
        listing->notice = g_string_chunk_insert(listing->strings, file->notice);
    if (file->warning)
        g_ptr_array_add(listing->warnings, g_string_chunk_insert(listing->strings, file->warning));
    return file;
}

const QuernSourceText *quern_lister_get_source(QuernLister *self, const char *recorded,
                                               QuernListing *listing)
{
    return get_file(self, self->sources, recorded, listing)->source;
}

const QuernSourceText *quern_lister_get_unchanged_source(QuernLister *self, const char *recorded)
{
    const CodeFile *file =
        quern_path_is_placeholder(recorded) ? NULL : load_file(self, self->sources, recorded);
    return file && file->source &&
                   quern_file_predates(file->finding.path, self->context->costs->profile)
               ? file->source
               : NULL;
}

QuernBinary *quern_lister_get_binary(QuernLister *self, const char *recorded, QuernListing *listing,
                                     const QuernSourceText **text)
{
    if (g_hash_table_size(self->binaries) >= MAX_BINARIES)
        g_hash_table_remove_all(self->binaries);
    const CodeFile *file = get_file(self, self->binaries, recorded, listing);
    *text = file->source;
    return file->binary;
}

void quern_lister_begin_function(QuernLister *self, guint32 function)
{
    QuernCosts *costs = self->context->costs;
    self->object = quern_costs_get_function(costs, function)->object;
    g_clear_pointer(&self->loops, g_ptr_array_unref);
    self->loops = costs->has_addresses && !self->options.without_remarks
                      ? quern_loops_list(costs, function)
                      : g_ptr_array_new();
}
