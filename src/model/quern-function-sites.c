#include "model/quern-function-sites.h"

#include "base/quern-index.h"

/* A call of the profile, or a frame's own code, with all its sites. */
typedef struct {
    const QuernStrand *strand;
    guint32 from;
    guint32 origin;
    GSList *pieces;
    guint n_sites;
    QuernPosition at; /* of the first */
    gboolean is_spread;
    gint64 sums[]; /* of its sites, by column and then their count; and the same for those so far */
} Origin;

typedef struct {
    const QuernCosts *costs;
    QuernFunctionSite current;
    gboolean by_instruction;
    QuernFunctionSiteFunc func;
    gpointer user_data;
    GHashTable *origins;
} Visit;

static guint hash_origin(gconstpointer data)
{
    const Origin *origin = data;
    return quern_hash_pair((guint64)origin->from << 32 | origin->origin, origin->strand->index);
}

static gboolean is_same_origin(gconstpointer a_data, gconstpointer b_data)
{
    const Origin *a = a_data;
    const Origin *b = b_data;
    return a->strand == b->strand && a->from == b->from && a->origin == b->origin;
}

static void free_origin(gpointer origin)
{
    g_slist_free(((Origin *)origin)->pieces);
    g_free(origin);
}

static GHashTable *list_origins(QuernCosts *costs, guint32 function)
{
    GHashTable *origins = g_hash_table_new_full(hash_origin, is_same_origin, free_origin, NULL);
    const QuernStrandIndex *index = quern_costs_index_pieces(costs);
    for (gsize i = index->starts[function]; i < index->starts[function + 1]; i++) {
        const QuernStrand *strand = &costs->strands[index->items[i].strand];
        QuernPiece *piece = quern_pieces_get(strand->pruned->pieces, index->items[i].index);
        Origin key = {strand, piece->from, .origin = piece->origin};
        Origin *origin = g_hash_table_lookup(origins, &key);
        if (!origin) {
            origin = g_malloc0(sizeof key + (strand->part->header.width + 1) * sizeof(gint64[2]));
            *origin = key;
            g_hash_table_add(origins, origin);
        }
        origin->pieces = g_slist_prepend(origin->pieces, piece);
    }
    return origins;
}

/* NULL if nothing is left of it, or it was spared. A jump belongs to the code that makes it. */
static Origin *find_origin(const Visit *self, const QuernSite *site)
{
    const QuernStrand *strand = self->current.strand;
    gboolean is_own = site->kind != QUERN_SITE_CALL && !site->inlined;
    return g_hash_table_lookup(
        self->origins,
        &(Origin){strand, self->current.frame->identity,
                  .origin = is_own ? QUERN_NONE : strand->frames[site->callee].identity});
}

static gint64 get_value(const QuernSite *site, guint column, guint width)
{
    return column < width ? site->costs[column] : site->count;
}

static void add_up_site(const QuernPart *part, const QuernSite *site, gpointer data)
{
    const Visit *self = data;
    Origin *origin = site->kind == QUERN_SITE_JUMP ? NULL : find_origin(self, site);
    if (!origin)
        return;
    origin->at = origin->n_sites++ == 0 ? site->at : origin->at;
    origin->is_spread |= site->at.line != origin->at.line || site->at.file != origin->at.file ||
                         (self->by_instruction && site->at.address != origin->at.address);
    for (guint column = 0; column <= part->header.width; column++)
        origin->sums[column] =
            quern_add_saturated(origin->sums[column], get_value(site, column, part->header.width));
}

/* By what the sites so far have got, so that all of them add up to the piece. */
static gint64 share_out(const Origin *origin, const QuernPiece *piece, const QuernSite *site,
                        guint column, guint width)
{
    gint64 amount = column < width ? piece->cost[column] : piece->count;
    gint64 whole = origin->sums[column];
    gint64 before = origin->sums[width + 1 + column];
    gint64 after = quern_add_saturated(before, get_value(site, column, width));
    if (whole == 0)
        return origin->n_sites == 1 ? amount : 0;
    return quern_add_saturated(quern_number_scale(amount, after, whole),
                               -MAX(quern_number_scale(amount, before, whole), -G_MAXINT64));
}

/* All of an origin, or none of it, is the same of each site. */
static gboolean is_estimate(const Origin *origin, const QuernPiece *piece, gint64 amount,
                            guint column)
{
    return piece->is_misplaced ||
           (origin->is_spread && amount != 0 && amount != origin->sums[column]);
}

static void pass_piece(Visit *self, const Origin *origin, const QuernPiece *piece,
                       const QuernSite *site)
{
    const QuernPartHeader *header = &origin->strand->part->header;
    QuernFunctionSite *current = &self->current;
    gint64 costs[QUERN_MAX_EVENTS];
    current->site = *site;
    current->site.callee = piece->to == QUERN_NONE ? piece->origin : piece->to;
    current->is_hidden = piece->to == QUERN_NONE && piece->origin != QUERN_NONE;
    current->marks = piece->marks;
    const QuernInlining *inlining = self->costs->profile->inlining;
    current->inlined = site->inlined && quern_inlining_get_node(inlining, piece->to) &&
                               quern_inlining_get_host(inlining, piece->to) ==
                                   quern_inlining_get_host(inlining, site->callee)
                           ? &origin->strand->frames[piece->to]
                           : NULL;
    /* Under recursion, the sites of a call can add up to more than it cost. */
    if (!piece->is_whole || piece->is_misplaced || current->is_hidden) {
        for (guint column = 0; column < header->width; column++) {
            costs[column] = share_out(origin, piece, site, column, header->width);
            if (site->costs[column] != 0 && is_estimate(origin, piece, piece->cost[column], column))
                current->marks |= (guint64)1 << header->events[column];
        }
        current->site.costs = costs;
        current->site.count = share_out(origin, piece, site, header->width, header->width);
        if (is_estimate(origin, piece, piece->count, header->width))
            current->marks |= QUERN_MARK_CALLS;
    }
    self->func(current, self->user_data);
}

static gboolean is_shown(const Visit *self, guint32 node)
{
    return self->costs->flags[self->current.strand->frames[node].function] & QUERN_FUNCTION_PRESENT;
}

/* Sets the outermost frame that is shown around a site in inlined code. Returns FALSE if the
 * function is inlined there once more, and so will pass the site from that frame. */
static gboolean find_inlined(Visit *self, const QuernSite *site)
{
    const QuernFrame *frames = self->current.strand->frames;
    for (guint32 node = site->innermost;;
         node = quern_inlining_get_node(self->costs->profile->inlining, node)->caller) {
        if (frames[node].function == self->current.frame->function)
            return FALSE;
        self->current.inlined = is_shown(self, node) ? &frames[node] : self->current.inlined;
        if (node == site->callee)
            return TRUE;
    }
}

/* What is left of an origin, in one column. */
static gint64 add_up_pieces(const Origin *origin, guint column)
{
    gint64 sum = 0;
    for (const GSList *item = origin->pieces; item; item = item->next)
        sum = quern_add_saturated(sum, ((const QuernPiece *)item->data)->cost[column]);
    return sum;
}

/* No share of a jump can be told. */
static void pass_jump(Visit *self, const Origin *origin, const QuernSite *site)
{
    if (!origin || (site->inlined ? add_up_pieces(origin, 0) == origin->sums[0]
                                  : ((const QuernPiece *)origin->pieces->data)->is_whole))
        self->func(&self->current, self->user_data);
}

static void pass_as_recorded(Visit *self, const Origin *origin, const QuernSite *site)
{
    const QuernPartHeader *header = &self->current.strand->part->header;
    QuernFunctionSite *current = &self->current;
    gint64 costs[QUERN_MAX_EVENTS];
    current->site.kind = site->inlined->kind;
    current->site.callee = site->inlined->callee;
    current->site.count = site->inlined->count;
    current->site.costs = costs;
    current->is_hidden =
        current->site.kind == QUERN_SITE_CALL && !is_shown(self, current->site.callee);
    for (guint column = 0; column < header->width; column++) {
        gint64 left = origin ? add_up_pieces(origin, column) : 0;
        gboolean is_whole = !origin || left == origin->sums[column] || origin->sums[column] == 0;
        costs[column] = is_whole
                            ? site->costs[column]
                            : quern_number_scale(site->costs[column], left, origin->sums[column]);
        current->marks |= is_whole ? 0 : (guint64)1 << header->events[column] | QUERN_MARK_CALLS;
    }
    self->func(current, self->user_data);
}

/* For a site without an origin. */
static gboolean is_as_recorded(const Visit *self)
{
    const QuernPruned *pruned = self->current.strand->pruned;
    return !pruned ||
           (pruned->spared.blocks->len > 0 && is_shown(self, self->current.frame->identity));
}

static void pass_site(const QuernPart *part, const QuernSite *site, gpointer data)
{
    Visit *self = data;
    Origin *origin = self->origins ? find_origin(self, site) : NULL;
    gboolean is_recorded = site->inlined && (self->by_instruction || site->kind == QUERN_SITE_JUMP);
    self->current = (QuernFunctionSite){self->current.strand, self->current.frame, .site = *site};
    if ((!origin && !is_as_recorded(self)) || (is_recorded && !find_inlined(self, site)))
        return;
    if (site->kind == QUERN_SITE_JUMP) {
        pass_jump(self, origin, site);
    } else if (is_recorded) {
        pass_as_recorded(self, origin, site);
    } else if (!origin) {
        self->current.inlined = site->inlined ? &self->current.strand->frames[site->callee] : NULL;
        self->func(&self->current, self->user_data);
    } else {
        guint width = part->header.width;
        for (const GSList *item = origin->pieces; item; item = item->next)
            pass_piece(self, origin, item->data, site);
        for (guint column = 0; column <= width; column++)
            origin->sums[width + 1 + column] = quern_add_saturated(origin->sums[width + 1 + column],
                                                                   get_value(site, column, width));
        origin->n_sites--;
    }
}

/* An instruction in inlined code has the cost of all that ran under it. */
static void pass_sample(const QuernPart *part, const QuernSite *site, gpointer data)
{
    const Visit *self = data;
    QuernFunctionSite current = self->current;
    gboolean is_inlined = site->kind == QUERN_SITE_CALL && site->count > 0;
    current.site = *site;
    current.site.count = 0;
    current.site.kind = is_inlined && self->by_instruction ? QUERN_SITE_COST : site->kind;
    current.inlined = is_inlined ? &current.strand->frames[site->callee] : NULL;
    self->func(&current, self->user_data);
}

static void pass_pruned_sample(Visit *self, const QuernSampledSite *site)
{
    const QuernPart *part = quern_strand_get_whole(self->current.strand);
    const QuernPlace *place = &g_array_index(part->stacks->places, QuernPlace, site->place);
    self->current.frame = &self->current.strand->frames[site->frame];
    self->current.is_hidden = site->is_hidden;
    pass_sample(part,
                &(QuernSite){site->callee == QUERN_NONE ? QUERN_SITE_COST : QUERN_SITE_CALL,
                             {place->address, place->line, place->file},
                             site->cost,
                             site->is_inlined,
                             .callee = site->callee},
                self);
}

/* @func is for the sites that do not come from whole stacks. With @is_last, those are passed on. */
static void unpack(Visit *self, QuernCosts *costs, guint32 function, QuernSiteFunc func,
                   gboolean is_last)
{
    const QuernStrandIndex *index = quern_costs_index_sites(costs);
    for (gsize i = index->starts[function];
         i < index->starts[function + 1] && !quern_is_cancelled(); i++) {
        const QuernStrand *strand = &costs->strands[index->items[i].strand];
        const GArray *pruned = quern_strand_get_sampled_sites(strand);
        self->current = (QuernFunctionSite){.strand = strand};
        if (pruned && is_last)
            pass_pruned_sample(self, quern_sampled_sites_get(pruned, index->items[i].index));
        if (pruned)
            continue;
        const QuernSiteRun *run = &quern_strand_get_whole(strand)->runs[index->items[i].index];
        gboolean is_sampled =
            !strand->pruned && strand->part->header.producer->quirks & QUERN_QUIRK_SAMPLES;
        self->current.frame = &strand->frames[run->node];
        quern_inlining_unpack(costs->profile->inlining, run, strand->part,
                              is_sampled ? pass_sample : func, self);
    }
}

void quern_function_sites_visit(QuernCosts *costs, guint32 function, gboolean by_instruction,
                                QuernFunctionSiteFunc func, gpointer user_data)
{
    g_return_if_fail(function < costs->n_functions && !quern_costs_is_comparison(costs));
    g_autoptr(GHashTable) origins = costs->pruning ? list_origins(costs, function) : NULL;
    Visit self = {costs, .by_instruction = by_instruction, func, user_data, origins};
    if (origins)
        unpack(&self, costs, function, add_up_site, FALSE);
    unpack(&self, costs, function, pass_site, TRUE);
}
