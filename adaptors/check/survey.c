#include "adaptors/check/survey.h"

static void record_holds(Survey *survey, unsigned state)
{
    const Net *net = survey->net;
    const Marking *marking = space_marking(survey->space, state);

    for (unsigned i = 0; i < net->n_holding; i++) {
        const Place *place = net->holding[i];
        const Bag *bag = &marking->bags[place->index];
        int n = place->n_fields ? bag->n_rows : bag->total > 0;

        for (int row = 0; row < n; row++) {
            Claim hold = {.mode = place->access.mode};
            if (place->n_fields)
                hold = claim_of(&place->access, net->n_resource_fields, bag_row(bag, row));
            hold = claim_copy(&hold);
            g_array_append_val(survey->holds, hold);
        }
    }
    survey->first_hold[state + 1] = survey->holds->len;
}

bool survey_state_covers(const Survey *survey, unsigned state, const Claim *claim)
{
    for (unsigned i = 0; i < survey_n_holds(survey, state); i++)
        if (claim_covers(survey_hold(survey, state, i), claim))
            return true;
    return false;
}

static bool holds_more(const Survey *survey, unsigned state, unsigned other)
{
    for (unsigned i = 0; i < survey_n_holds(survey, state); i++)
        if (!survey_state_covers(survey, other, survey_hold(survey, state, i)))
            return true;
    return false;
}

unsigned survey_unheld(const Survey *survey, unsigned edge, Claim reaches[NET_MAX_ACCESSES])
{
    Move move = space_move(survey->space, edge);
    const Message *message = move.transition->message;
    truce_value args[TRUCE_MAX_FIELDS];
    unsigned n = 0;

    move_args(move, args);
    for (unsigned i = 0; i < message->n_accesses; i++) {
        reaches[n] = claim_of(&message->accesses[i], survey->net->n_resource_fields, args);
        n += !survey_state_covers(survey, survey->space->edges[edge].from, &reaches[n]);
    }
    return n;
}

/* A request undoes as surely if its only answer does. */
static bool is_sure_to_undo(const Space *space, unsigned edge)
{
    const State *from = &space->states[space->edges[edge].from];
    Move move = space_move(space, edge);

    for (unsigned e = from->first_edge; move_role(move) == TRUCE_REPLY && e < from->end_edge; e++) {
        Move other = space_move(space, e);
        if (move_role(other) == TRUCE_REPLY && !other.transition->message->undoes &&
            moves_compete(move, other))
            return false;
    }
    return move_role(move) == TRUCE_REQUEST || move_role(move) == TRUCE_REPLY;
}

static unsigned deeds_of(const Survey *survey, unsigned e)
{
    const Edge *edge = &survey->space->edges[e];
    const Message *message = space_move(survey->space, e).transition->message;
    unsigned deeds = 1U << message->signature->role;
    Claim reaches[NET_MAX_ACCESSES];

    if (holds_more(survey, edge->to, edge->from))
        deeds |= DEED_GAIN;
    if (holds_more(survey, edge->from, edge->to))
        deeds |= DEED_LOSS;
    if (message->mode != MODE_NONE)
        deeds |= DEED_TOUCH | (survey_unheld(survey, e, reaches) ? DEED_UNHELD : 0);
    if (message->undoes)
        deeds |= DEED_ROLLBACK | (is_sure_to_undo(survey->space, e) ? DEED_UNDO : 0);
    if (survey->space->states[edge->to].at_rest)
        deeds |= DEED_TO_REST;
    return deeds;
}

/* A third request for a lock that is held twice has not crowded any place yet, but its answer must.
 */
static bool is_bound_to_crowd(const Survey *survey, unsigned s)
{
    const State *state = &survey->space->states[s];
    bool owed = false;

    for (unsigned e = state->first_edge; e < state->end_edge; e++) {
        if (!(survey->deeds[e] & (DEED_REPLY | DEED_RESULT)))
            continue;
        if (!survey->crowded[survey->space->edges[e].to])
            return false;
        owed = true;
    }
    return owed;
}

static void mark_crowding(Survey *survey)
{
    const Space *space = survey->space;

    for (unsigned s = 0; s < space->n_states; s++)
        survey->crowded[s] = space->states[s].crowded;
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned s = space->n_states; s-- > 0;)
            if (!survey->crowded[s] && is_bound_to_crowd(survey, s))
                grew = survey->crowded[s] = true;
    }
    for (unsigned e = 0; e < space->n_edges; e++)
        if (survey->crowded[space->edges[e].to])
            survey->deeds[e] |= DEED_CROWD;
}

Survey *survey_new(const Net *net)
{
    Survey *survey = g_new(Survey, 1);
    Space *space = space_explore(net);

    *survey = (Survey){
        .net = net,
        .space = space,
        .deeds = g_new(unsigned, space->n_edges),
        .crowded = g_new(bool, space->n_states),
        .holds = g_array_new(FALSE, FALSE, sizeof(Claim)),
        .first_hold = g_new0(unsigned, space->n_states + 1),
    };
    g_array_set_clear_func(survey->holds, (GDestroyNotify)claim_clear);
    for (unsigned s = 0; s < space->n_states; s++)
        record_holds(survey, s);
    for (unsigned e = 0; e < space->n_edges; e++)
        survey->deeds[e] = deeds_of(survey, e);
    mark_crowding(survey);
    return survey;
}

void survey_free(Survey *survey)
{
    space_free(survey->space);
    g_free(survey->deeds);
    g_free(survey->crowded);
    g_array_unref(survey->holds);
    g_free(survey->first_hold);
    g_free(survey);
}

bool survey_state_has(const Survey *survey, unsigned state, unsigned deeds)
{
    const State *from = &survey->space->states[state];

    for (unsigned e = from->first_edge; e < from->end_edge; e++)
        if (survey->deeds[e] & deeds)
            return true;
    return false;
}

bool *survey_sources(const Survey *survey, unsigned deeds)
{
    bool *states = g_new(bool, survey->space->n_states);

    for (unsigned s = 0; s < survey->space->n_states; s++)
        states[s] = survey_state_has(survey, s, deeds);
    return states;
}

bool *survey_targets(const Survey *survey, unsigned deeds)
{
    bool *states = g_new0(bool, survey->space->n_states);

    for (unsigned e = 0; e < survey->space->n_edges; e++)
        if (survey->deeds[e] & deeds && !(survey->deeds[e] & DEED_TO_REST))
            states[survey->space->edges[e].to] = true;
    return states;
}

/* Each sweep gains at least one step along every way, and no way is longer than a few dozen. */
static void spread(const Survey *survey, bool *states, unsigned avoid, bool backwards)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned e = 0; e < survey->space->n_edges; e++) {
            const Edge *edge = &survey->space->edges[e];
            unsigned from = backwards ? edge->to : edge->from;
            unsigned to = backwards ? edge->from : edge->to;
            if (states[from] && !states[to] && !(survey->deeds[e] & avoid))
                grew = states[to] = true;
        }
    }
}

void survey_spread_back(const Survey *survey, bool *states, unsigned avoid)
{
    spread(survey, states, avoid, true);
}

void survey_spread_on(const Survey *survey, bool *states, unsigned avoid)
{
    spread(survey, states, avoid, false);
}

bool *survey_can_rest(const Survey *survey, unsigned avoid)
{
    bool *states = g_new(bool, survey->space->n_states);

    for (unsigned s = 0; s < survey->space->n_states; s++)
        states[s] = survey->space->states[s].at_rest || survey->space->states[s].unknown;
    survey_spread_back(survey, states, avoid | DEED_EVENT);
    return states;
}
