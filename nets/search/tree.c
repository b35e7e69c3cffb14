#include "nets/search/tree.h"

typedef struct {
    unsigned node, n_changes;
} Waypoint;

G_STATIC_ASSERT(sizeof(gpointer) >= sizeof(uint64_t));

static gpointer key_of(const TreeNode *node)
{
    return GSIZE_TO_POINTER(hash_mix(node->effect, node->phase));
}

static Waypoint *waypoint(const Tree *tree, unsigned depth)
{
    return &g_array_index(tree->way, Waypoint, depth);
}

static unsigned add_node(Tree *tree, TreeNode node)
{
    g_hash_table_insert(tree->seen, key_of(&node), GUINT_TO_POINTER(tree->nodes->len));
    g_array_append_val(tree->nodes, node);
    return tree->nodes->len - 1;
}

void tree_init(Tree *tree, Marking *marking, unsigned phase)
{
    *tree = (Tree){
        .marking = marking,
        .nodes = g_array_new(FALSE, FALSE, sizeof(TreeNode)),
        .seen = g_hash_table_new(NULL, NULL),
        .way = g_array_new(FALSE, TRUE, sizeof(Waypoint)),
    };
    add_node(tree, (TreeNode){.phase = phase});
    g_array_set_size(tree->way, 1);
}

void tree_clear(Tree *tree)
{
    marking_rewind(tree->marking, &tree->trail, 0);
    trail_clear(&tree->trail);
    moves_clear(&tree->moves);
    g_array_unref(tree->nodes);
    g_array_unref(tree->way);
    g_hash_table_unref(tree->seen);
}

void tree_visit(Tree *tree, unsigned node)
{
    unsigned depth = tree_node(tree, node)->depth;

    if (depth < tree->way->len && waypoint(tree, depth)->node == node) {
        marking_rewind(tree->marking, &tree->trail, waypoint(tree, depth)->n_changes);
        g_array_set_size(tree->way, depth + 1);
        return;
    }
    tree_visit(tree, tree_node(tree, node)->parent);
    firing_apply(tree->marking, moves_get(&tree->moves, node - 1), &tree->trail);

    Waypoint here = {node, tree->trail.n_changes};
    g_array_append_val(tree->way, here);
}

unsigned tree_try(Tree *tree, Move move)
{
    unsigned first = waypoint(tree, tree->way->len - 1)->n_changes;

    marking_rewind(tree->marking, &tree->trail, first);
    firing_apply(tree->marking, move, &tree->trail);
    return first;
}

unsigned tree_reach(Tree *tree, Move move, unsigned phase)
{
    const Waypoint *from = waypoint(tree, tree->way->len - 1);
    TreeNode node = {
        .parent = from->node,
        .depth = tree->way->len,
        .phase = phase,
        .effect = tree_node(tree, from->node)->effect + trail_effect(&tree->trail, from->n_changes),
    };
    gpointer known = NULL;

    if (g_hash_table_lookup_extended(tree->seen, key_of(&node), NULL, &known))
        return GPOINTER_TO_UINT(known);
    moves_add(&tree->moves, move);
    return add_node(tree, node);
}

void tree_path(const Tree *tree, unsigned node, Moves *path)
{
    if (!node)
        return;
    tree_path(tree, tree_node(tree, node)->parent, path);
    moves_add(path, moves_get(&tree->moves, node - 1));
}
