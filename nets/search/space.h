/* The markings that a net can reach at a small size: two values of each key, and no token more than
 * twice. A place with no fields may count to four. */
#pragma once

#include "nets/search/tree.h"

enum { SPACE_MOST_STATES = 20000, SPACE_MOST_EDGES = 500000, SPACE_LONGEST = 64 };

typedef struct {
    unsigned from, to;
} Edge;

typedef struct {
    unsigned first_edge, end_edge; /* Those that leave it. */
    bool at_rest;
    bool crowded; /* It is past the small size, and has no edges. */
    bool unknown; /* The search met a bound before it got to the edges. */
} State;

/* States are numbered as the nodes of the tree, so the start is 0, and shorter ways come first. */
typedef struct {
    Tree tree;
    State *states;
    Edge *edges;
    unsigned n_states, n_edges;
    Moves moves; /* One for each edge. */
} Space;

Space *space_explore(const Net *net);
void space_free(Space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Space, space_free)

/* The marking of a state, until the next call. */
Marking *space_marking(Space *space, unsigned state);

/* Whether the changes from number `first` on took a marking past the small size. */
bool space_is_crowded(Marking *marking, const Trail *trail, unsigned first);

static inline Move space_move(const Space *space, unsigned edge)
{
    return moves_get(&space->moves, edge);
}
