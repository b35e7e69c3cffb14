#include "nets/search/space.h"

#include "nets/search/guess.h"

enum { MOST_NESTED = 2, MOST_COUNTED = 4, MOST_MOVES_EACH = 256 };

bool space_is_crowded(Marking *marking, const Trail *trail, unsigned first)
{
    for (unsigned i = first; i < trail->n_changes; i++) {
        const Change *change = &trail->changes[i];
        const Place *place = change->place;
        int64_t most = place->n_initial + (int64_t)place->heaviest_arc *
                                              (place->n_fields ? MOST_NESTED : MOST_COUNTED);
        if (change->count > 0 &&
            bag_count(&marking->bags[place->index], trail_token(trail, change), most + 1) > most)
            return true;
    }
    return false;
}

static void expand(Space *space, unsigned from, GArray *states, GArray *edges)
{
    Marking *marking = space_marking(space, from);
    const Net *net = marking->net;
    Guess guess = guess_new(GUESS_SMALL, marking);

    for (unsigned t = 0; t < net->n_transitions; t++)
        binding_search(marking, &net->transitions[t], NULL, &guess.sampler, MOST_MOVES_EACH,
                       &space->moves);
    while (edges->len < space->moves.n) {
        Move move = space_move(space, edges->len);
        unsigned first = tree_try(&space->tree, move);
        Edge edge = {from, tree_reach(&space->tree, move, 0)};

        g_array_append_val(edges, edge);
        if (edge.to == states->len) {
            State state = {.at_rest = marking_at_rest(marking),
                           .crowded = space_is_crowded(marking, &space->tree.trail, first)};
            g_array_append_val(states, state);
        }
    }
}

Space *space_explore(const Net *net)
{
    Space *space = g_new0(Space, 1);
    GArray *states = g_array_new(FALSE, FALSE, sizeof(State));
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    State start = {.at_rest = true};

    tree_init(&space->tree, marking_new(net), 0);
    g_array_append_val(states, start);
    for (unsigned s = 0; s < states->len; s++) {
        State state = g_array_index(states, State, s);

        state.unknown =
            !state.crowded && (states->len >= SPACE_MOST_STATES || edges->len >= SPACE_MOST_EDGES ||
                               tree_node(&space->tree, s)->depth >= SPACE_LONGEST);
        state.first_edge = edges->len;
        if (!state.crowded && !state.unknown)
            expand(space, s, states, edges);
        state.end_edge = edges->len;
        g_array_index(states, State, s) = state;
    }
    space->n_states = states->len;
    space->n_edges = edges->len;
    space->states = (State *)(void *)g_array_free(states, FALSE);
    space->edges = (Edge *)(void *)g_array_free(edges, FALSE);
    return space;
}

void space_free(Space *space)
{
    Marking *marking = space->tree.marking;

    tree_clear(&space->tree);
    marking_free(marking);
    moves_clear(&space->moves);
    g_free(space->states);
    g_free(space->edges);
    g_free(space);
}

Marking *space_marking(Space *space, unsigned state)
{
    tree_visit(&space->tree, state);
    return space->tree.marking;
}
