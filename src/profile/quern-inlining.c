#include "profile/quern-inlining.h"

static void clear_object(gpointer object)
{
    g_clear_pointer(&((QuernInlinedObject *)object)->instructions, g_array_unref);
}

QuernInlining *quern_inlining_new(guint32 n_nodes)
{
    QuernInlining *self = g_new(QuernInlining, 1);
    *self = (QuernInlining){g_array_new(FALSE, FALSE, sizeof(QuernInlinedObject)),
                            quern_new_indices(n_nodes), n_nodes,
                            .nodes = g_array_new(FALSE, FALSE, sizeof(QuernInlinedNode))};
    g_array_set_clear_func(self->objects, clear_object);
    quern_index_init(&self->index);
    return self;
}

void quern_inlining_free(QuernInlining *self)
{
    g_array_unref(self->objects);
    g_free(self->object_of_node);
    g_array_unref(self->nodes);
    quern_index_clear(&self->index);
    g_free(self);
}

void quern_inlining_admit_node(QuernInlining *self)
{
    g_return_if_fail(self->nodes->len == 0);
    self->object_of_node = g_renew(guint32, self->object_of_node, self->first_node + 2);
    self->object_of_node[self->first_node++] = QUERN_NONE;
}

guint quern_inlining_count_read(const QuernInlining *self)
{
    guint count = 0;
    for (guint i = 0; i < self->objects->len; i++)
        count += g_array_index(self->objects, QuernInlinedObject, i).instructions != NULL;
    return count;
}

static int compare_addresses(const void *address, const void *instruction)
{
    return QUERN_COMPARE(*(const guint64 *)address,
                         ((const QuernInstructionScope *)instruction)->address);
}

const QuernInstructionScope *quern_inlining_find_scope(const QuernInlining *self, guint32 host,
                                                       guint64 address)
{
    if (!self || self->object_of_node[host] == QUERN_NONE)
        return NULL;
    const GArray *all =
        g_array_index(self->objects, QuernInlinedObject, self->object_of_node[host]).instructions;
    return bsearch(&address, all->data, all->len, sizeof(QuernInstructionScope), compare_addresses);
}

static gboolean is_node(gconstpointer nodes, guint32 item, gconstpointer data)
{
    const QuernInlinedNode *node = (const QuernInlinedNode *)nodes + item;
    const QuernInlinedNode *key = data;
    return node->host == key->host && node->scope == key->scope;
}

guint32 quern_inlining_find_node(const QuernInlining *self, guint32 host, guint32 scope)
{
    if (scope == QUERN_NONE)
        return host;
    guint32 item = quern_index_find(&self->index, quern_hash_pair(host, scope), is_node,
                                    self->nodes->data, &(QuernInlinedNode){host, .scope = scope});
    return item == QUERN_NONE ? QUERN_NONE : self->first_node + item;
}

guint32 quern_inlining_add_node(QuernInlining *self, const QuernInlinedNode *node)
{
    quern_index_add(&self->index, quern_hash_pair(node->host, node->scope), self->nodes->len);
    return self->first_node + g_array_append_vals(self->nodes, node, 1)->len - 1;
}

typedef struct {
    const QuernInlining *inlining;
    guint32 node;
    guint32 host;
    QuernSiteFunc func;
    gpointer user_data;
} Viewpoint;

/* Moves @at to the viewpoint's own line. Returns the node that it enters there, which is the
 * viewpoint's for its own code; or QUERN_NONE if that address lies elsewhere. */
static guint32 project(const Viewpoint *self, QuernPosition *at, guint32 *innermost)
{
    const QuernInstructionScope *found =
        quern_inlining_find_scope(self->inlining, self->host, at->address);
    if (found && at->line == 0 && found->line > 0)
        *at = (QuernPosition){at->address, found->line, found->file};
    guint32 node = *innermost =
        quern_inlining_find_node(self->inlining, self->host, found ? found->scope : QUERN_NONE);
    while (node != self->node) {
        const QuernInlinedNode *inlined = quern_inlining_get_node(self->inlining, node);
        if (!inlined)
            return QUERN_NONE;
        if (inlined->caller == self->node) {
            *at = (QuernPosition){at->address, inlined->line, inlined->file};
            break;
        }
        node = inlined->caller;
    }
    return node;
}

static void pass_site(const QuernPart *part, const QuernSite *recorded, gpointer data)
{
    const Viewpoint *self = data;
    QuernSite site = *recorded;
    guint32 entered = project(self, &site.at, &site.innermost);
    if (entered == QUERN_NONE)
        return;
    site.inlined = entered == self->node ? NULL : recorded;
    if (site.kind == QUERN_SITE_JUMP && site.target_function == QUERN_NONE)
        project(self, &site.target, &(guint32){0});
    if (site.inlined && site.kind != QUERN_SITE_JUMP) {
        site.kind = QUERN_SITE_CALL;
        site.count = 0;
    }
    site.callee = site.inlined ? entered : site.callee;
    self->func(part, &site, self->user_data);
}

void quern_inlining_unpack(const QuernInlining *self, const QuernSiteRun *run,
                           const QuernPart *part, QuernSiteFunc func, gpointer user_data)
{
    guint32 host = quern_inlining_get_host(self, run->node);
    if (self && self->object_of_node[host] != QUERN_NONE && quern_part_can_be_inlined(part))
        quern_site_run_unpack(run, part, pass_site,
                              &(Viewpoint){self, run->node, host, func, user_data});
    else
        quern_site_run_unpack(run, part, func, user_data);
}
