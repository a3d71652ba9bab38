/* What the nodes of a tree are called and what they mean, the same in every view. All printable. */
#pragma once

#include "model/quern-name-matcher.h"
#include "model/quern-tree.h"
#include "present/quern-cell.h"

/* A shortened name, the last part of a path, "Whole profile" or "12 smaller". */
char *quern_tree_dup_label(const QuernTree *self, guint32 node);
/* "41.2%" or "≈41.2%"; the cost itself where it has no share. */
char *quern_tree_dup_share(const QuernTree *self, double cost, gboolean is_estimated);
/* The share of a node's cost or own cost; or, in a comparison, its growth. */
char *quern_tree_dup_figure(const QuernTree *self, guint32 index, gboolean of_own);
/* Several lines, for a tooltip. */
char *quern_tree_describe_node(const QuernTree *self, guint32 index);
/* The cost that ends at a node: "in itself", or "no caller" going up. */
const char *quern_tree_get_own_label(const QuernTree *self);
/* Whether a node's number of calls is known. */
gboolean quern_tree_counts_calls(const QuernTree *self, guint32 node);
/* 0xRRGGBB */
guint32 quern_tree_get_color(const QuernTree *self, guint32 node);

/* @matcher may be NULL, which matches nothing. */
gboolean quern_tree_is_match(const QuernTree *self, guint32 node, const QuernNameMatcher *matcher);
/* The cost under the matches in what is zoomed to, counted once. */
char *quern_tree_describe_matches(const QuernTree *self, const QuernNameMatcher *matcher);

/* Why a cost is estimated, and what would measure it. */
const char *quern_flow_explain_estimates(const QuernFlow *flow);
const char *quern_tree_explain_estimate(const QuernTree *self, guint32 node);
/* What a flow leaves out; or NULL. */
const char *quern_flow_get_caveat(const QuernFlow *flow);

/* How to read it as a flame graph. */
const char *quern_tree_explain_flame(const QuernTree *self);
const char *quern_explain_lack_of_order(void);
/* Whether it has estimates that `record --stacks` would measure. */
gboolean quern_tree_would_gain_by_stacks(const QuernTree *self);
