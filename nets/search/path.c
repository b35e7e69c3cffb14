#include "nets/search/path.h"

#include "nets/search/tree.h"

/* Whether one of the moves reaches the goal, which is then the tree's last node. */
static bool try_moves(Tree *tree, Quest *quest, unsigned from, const Moves *moves)
{
    for (unsigned i = 0; i < moves->n && (*quest->budget)-- > 0; i++) {
        Move move = moves_get(moves, i);
        unsigned phase = tree_node(tree, from)->phase;
        unsigned first = tree_try(tree, move);
        unsigned n_nodes = tree->nodes->len;

        if (quest->admits &&
            !quest->admits(quest, tree->marking, move, &tree->trail, first, &phase))
            continue;
        if (tree_reach(tree, move, phase) == n_nodes && quest->reached(quest, tree->marking, phase))
            return true;
    }
    return false;
}

PathStatus path_search(Marking *marking, Quest *quest, Moves *path)
{
    if (quest->reached(quest, marking, quest->phase))
        return PATH_FOUND;

    g_auto(Tree) tree;
    g_auto(Moves) moves = {0};

    tree_init(&tree, marking, quest->phase);
    for (unsigned node = 0; node < tree.nodes->len; node++) {
        if (tree_node(&tree, node)->depth == quest->longest)
            return PATH_GAVE_UP;
        tree_visit(&tree, node);
        moves_truncate(&moves, 0);
        quest->offer(quest, marking, tree_node(&tree, node)->phase, &moves);
        if (try_moves(&tree, quest, node, &moves)) {
            if (path)
                tree_path(&tree, tree.nodes->len - 1, path);
            return PATH_FOUND;
        }
        if (*quest->budget <= 0)
            return PATH_GAVE_UP;
    }
    return PATH_NONE;
}
