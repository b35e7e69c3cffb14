#include "adaptors/check/race.h"

static bool can_cross(truce_role client, truce_role server)
{
    return (client == TRUCE_REQUEST && (server == TRUCE_REPLY || server == TRUCE_EVENT)) ||
           (client == TRUCE_ACTION && server == TRUCE_EVENT);
}

/* Steps to the next two edges that can cross. Starts zeroed, which is an edge with itself. */
static bool next_pair(const Space *space, Race *pair)
{
    while (pair->first < space->n_edges) {
        if (++pair->second == space->states[space->edges[pair->first].from].end_edge) {
            if (++pair->first == space->n_edges)
                break;
            pair->second = space->states[space->edges[pair->first].from].first_edge;
        }
        truce_role a = move_role(space_move(space, pair->first));
        truce_role b = move_role(space_move(space, pair->second));
        if (can_cross(a, b) || can_cross(b, a))
            return true;
    }
    return false;
}

Marking *race_follow(Survey *survey, Race pair, Moves *found)
{
    Marking *marking = space_marking(survey->space, survey->space->edges[pair.first].to);
    Move second = space_move(survey->space, pair.second);
    const Message *message = second.transition->message;
    truce_value args[TRUCE_MAX_FIELDS];

    move_args(second, args);
    return binding_search_message(marking, message, args, NULL, 1, found) ? marking : NULL;
}

/* The transition that allows the second message after the first, or NULL. If `outcome` is not NULL,
 * it gets a hash of the marking after both. */
static const Transition *follow(Survey *survey, Race pair, uint64_t *outcome)
{
    g_auto(Moves) moves = {0};
    g_auto(Trail) trail = {0};
    Marking *marking = race_follow(survey, pair, &moves);

    if (!marking)
        return NULL;
    if (outcome) {
        firing_apply(marking, moves_get(&moves, 0), &trail);
        *outcome = marking_hash(marking);
        marking_rewind(marking, &trail, 0);
    }
    return moves_get(&moves, 0).transition;
}

GArray *race_find_all(Survey *survey)
{
    size_t n = survey->net->protocol.n_signatures;
    g_autofree bool *known = g_new0(bool, (n * n) + 1);
    GArray *races = g_array_new(FALSE, FALSE, sizeof(Race));

    for (Race pair = {0}; next_pair(survey->space, &pair);) {
        size_t i = race_message(survey, pair.first) * n + race_message(survey, pair.second);
        if (!known[i] && !follow(survey, pair, NULL)) {
            known[i] = true;
            g_array_append_val(races, pair);
        }
    }
    return races;
}

bool race_splits_ends(Survey *survey, unsigned first_transition)
{
    for (Race pair = {0}; next_pair(survey->space, &pair);) {
        uint64_t one = 0;
        uint64_t other = 0;
        const Transition *last = follow(survey, pair, &one);

        if (last && last->index >= first_transition &&
            follow(survey, (Race){pair.second, pair.first}, &other) && one != other)
            return true;
    }
    return false;
}

const Race *race_lookup(const Survey *survey, const GArray *races, unsigned first, unsigned second)
{
    for (unsigned i = 0; i < races->len; i++) {
        const Race *race = &g_array_index(races, Race, i);
        if (race_message(survey, race->first) == first &&
            race_message(survey, race->second) == second)
            return race;
    }
    return NULL;
}
