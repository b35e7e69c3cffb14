/* The markings that a search has met, as a tree of moves from where it began.
 *
 * Only one marking exists. Going to a node rewinds it to a common ancestor and fires the moves from
 * there, so the cost of a search does not depend on how many tokens lie about untouched. Nodes are
 * told apart by a 64-bit hash of how they differ from the root; at the sizes for which this is
 * meant, a million nodes at most, the odds of a collision are below one in ten million.
 */
#pragma once

#include "nets/engine/firing.h"

typedef struct {
    unsigned parent, depth;
    unsigned phase;  /* The searcher's own memory of the way. It tells nodes apart too. */
    uint64_t effect; /* The trail_effect() of the way from the root. */
} TreeNode;

typedef struct {
    Marking *marking;
    Trail trail;
    GArray *nodes; /* Node 0 is the root. */
    Moves moves;   /* Move i leads to node i + 1. */
    GHashTable *seen;
    GArray *way; /* The nodes from the root to the marking, each with the trail's length there. */
} Tree;

void tree_init(Tree *tree, Marking *marking, unsigned phase);

/* Leaves the marking as it was at the root. */
void tree_clear(Tree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_clear)

/* Brings the marking to a node. */
void tree_visit(Tree *tree, unsigned node);

/* Fires a move from the node last visited, after taking back any move tried before. Returns the
 * number of the move's first change in the trail. */
unsigned tree_try(Tree *tree, Move move);

/* The node that the move just tried leads to. If there was none, it is made, as the last node. */
unsigned tree_reach(Tree *tree, Move move, unsigned phase);

/* Appends the moves from the root to a node. */
void tree_path(const Tree *tree, unsigned node, Moves *path);

static inline const TreeNode *tree_node(const Tree *tree, unsigned node)
{
    return &g_array_index(tree->nodes, TreeNode, node);
}
