#include "adaptors/check/protocol.h"

#include "adaptors/check/survey.h"
#include "adaptors/joint/door.h"
#include "nets/engine/print.h"
#include "nets/search/guess.h"
#include "nets/search/path.h"

static const Transition *transition_of(const Survey *survey, unsigned edge)
{
    return space_move(survey->space, edge).transition;
}

/* The transition by which the shortest way enters a state other than the start. */
static const Transition *way_in(const Survey *survey, unsigned state)
{
    return moves_get(&survey->space->tree.moves, state - 1).transition;
}

/* Fails with the mistake, and with the shortest way to the state in which it shows. */
G_GNUC_PRINTF(5, 6)
static bool refuse(GError **error, Survey *survey, unsigned state, Location where,
                   const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(Moves) way = {0};
    va_list args;

    va_start(args, format);
    g_string_vprintf(text, format, args);
    va_end(args);
    location_error(error, where, "%s", text->str);
    if (!error)
        return false;

    g_string_printf(text, "%s\n  after: ", (*error)->message);
    tree_path(&survey->space->tree, state, &way);
    moves_print(text, &way);
    g_string_append(text, way.n ? "\n  marking: " : "no message\n  marking: ");
    marking_print(text, space_marking(survey->space, state));
    g_free((*error)->message);
    (*error)->message = g_strdup(text->str);
    return false;
}

static bool check_declarations(const Net *net, GError **error)
{
    for (const Transition *t = net->transitions; t < net->transitions + net->n_transitions; t++)
        if (!t->message)
            return location_error(error, t->where,
                                  "a protocol has no steps: nobody could tell when '%s' happens; "
                                  "let a message fire it",
                                  t->name);
    for (unsigned i = 0; i < net->n_holding; i++)
        if (!place_starts_empty(net->holding[i]))
            return location_error(error, net->holding[i]->where,
                                  "'%s' holds a resource from the start, with no reply to grant it",
                                  net->holding[i]->name);
    return true;
}

static bool check_grants(Survey *survey, GError **error)
{
    for (unsigned e = 0; e < survey->space->n_edges; e++)
        if (survey->deeds[e] & DEED_GAIN && !(survey->deeds[e] & DEED_REPLY))
            return refuse(error, survey, survey->space->edges[e].from,
                          transition_of(survey, e)->where,
                          "'%s' makes a resource held with no reply to grant it; let a reply put "
                          "the token, or mark every place that it passes through as holding",
                          transition_of(survey, e)->name);
    return true;
}

static bool check_outcomes_of(Survey *survey, unsigned state, unsigned edge, GError **error)
{
    Marking *marking = space_marking(survey->space, state);
    Move move = space_move(survey->space, edge);
    truce_value args[TRUCE_MAX_FIELDS];
    g_auto(Moves) moves = {0};

    move_args(move, args);
    if (firing_find(marking, move.transition->message, args, &moves) != FIRING_AMBIGUOUS)
        return true;

    g_autoptr(GString) message = g_string_new(NULL);
    message_print(message, move.transition->message->signature, args);
    binding_search_message(marking, move.transition->message, args, NULL, UINT_MAX, &moves);

    const Transition *first = moves_get(&moves, 0).transition;
    const Transition *last = moves_get(&moves, moves.n - 1).transition;
    if (first == last)
        return refuse(error, survey, state, last->where,
                      "%s has two outcomes, since it does not say which token it is about",
                      message->str);
    return refuse(error, survey, state, last->where,
                  "%s has two outcomes: this one, and the one on line %u; tell them apart with a "
                  "field, a guard or a `!` arc",
                  message->str, location_line(first->where));
}

static bool check_outcomes(Survey *survey, GError **error)
{
    for (unsigned e = 0; e < survey->space->n_edges; e++)
        if (!check_outcomes_of(survey, survey->space->edges[e].from, e, error))
            return false;
    return true;
}

/* Actions less results, on the shortest way to a state. */
static int open_actions(const Survey *survey, unsigned state)
{
    int open = 0;

    for (; state; state = tree_node(&survey->space->tree, state)->parent) {
        truce_role role = way_in(survey, state)->message->signature->role;
        open += (role == TRUCE_ACTION) - (role == TRUCE_RESULT);
    }
    return open;
}

static bool check_results(Survey *survey, GError **error)
{
    const Space *space = survey->space;
    g_autofree bool *answered = survey_sources(survey, DEED_RESULT);

    for (unsigned e = 0; e < space->states[0].end_edge; e++)
        if (survey->deeds[e] & DEED_RESULT)
            return refuse(error, survey, 0, transition_of(survey, e)->where,
                          "the result '%s' can come though no action is open",
                          transition_of(survey, e)->name);
    for (unsigned s = 0; s < space->n_states; s++)
        answered[s] |= space->states[s].crowded || space->states[s].unknown;
    survey_spread_back(survey, answered, DEED_REQUEST | DEED_ACTION | DEED_EVENT);
    for (unsigned e = 0; e < space->n_edges; e++) {
        const Edge *edge = &space->edges[e];
        const Transition *transition = transition_of(survey, e);
        if (survey->deeds[e] & DEED_ACTION && !answered[edge->to])
            return refuse(error, survey, edge->to, transition->where,
                          "no result can answer the action '%s'", transition->name);
        if (!(survey->deeds[e] & DEED_ACTION) && survey_state_has(survey, edge->to, DEED_RESULT) &&
            open_actions(survey, edge->from) <= (survey->deeds[e] & DEED_RESULT ? 1 : 0))
            return refuse(error, survey, edge->from, transition->where,
                          "after '%s' a result can come though no action is open; a request is "
                          "answered by a reply",
                          transition->name);
    }
    return true;
}

/* With no holding place and no undoing, nothing says what the locking is for. */
static bool check_unmarked_locks(Survey *survey, GError **error)
{
    const Space *space = survey->space;
    g_autofree bool *unlocked = g_new0(bool, space->n_states);
    g_autofree bool *works_unlocked = g_new0(bool, survey->net->protocol.n_signatures + 1);

    if (survey->net->n_holding)
        return true;
    unlocked[0] = true;
    survey_spread_on(survey, unlocked, DEED_REQUEST);
    for (unsigned e = 0; e < space->n_edges; e++) {
        if (survey->deeds[e] & DEED_UNDO)
            return true;
        if (unlocked[space->edges[e].from])
            works_unlocked[transition_of(survey, e)->message->signature->index] = true;
    }
    for (unsigned e = 0; e < space->n_edges; e++) {
        const Transition *transition = transition_of(survey, e);
        if (survey->deeds[e] & DEED_TOUCH && !works_unlocked[transition->message->signature->index])
            return refuse(error, survey, space->edges[e].from, transition->where,
                          "'%s' needs locking, but no place is marked as holding and no request "
                          "undoes; add `holds (…)` or `shares (…)` to the place for the lock",
                          transition->name);
    }
    return true;
}

static bool check_rest(Survey *survey, GError **error)
{
    const Space *space = survey->space;
    g_autofree bool *can_rest = survey_can_rest(survey, 0);

    for (unsigned s = 0; s < space->n_states; s++)
        if (!can_rest[s] && !survey->crowded[s])
            return refuse(error, survey, s, way_in(survey, s)->where,
                          "after '%s' the link can never come to rest, since no messages can empty "
                          "all the places that start empty",
                          way_in(survey, s)->name);
    return true;
}

static void offer_answers(Quest *quest G_GNUC_UNUSED, Marking *marking,
                          unsigned phase G_GNUC_UNUSED, Moves *moves)
{
    Guess guess = guess_new(GUESS_SMALL, marking);

    door_answers(marking, &guess.sampler, UINT_MAX, moves);
}

static bool is_silent(Quest *quest G_GNUC_UNUSED, Marking *marking, unsigned phase G_GNUC_UNUSED)
{
    g_auto(Moves) scratch = {0};

    return !door_is_owed(marking, &scratch);
}

/* Replies that crowd a place are not followed by the survey, but they may be the very ones that
 * have no end. */
static bool runs_on(Survey *survey, unsigned state)
{
    int64_t budget = 1000;
    Quest quest = {offer_answers, NULL, is_silent, .longest = SPACE_LONGEST, .budget = &budget};

    return survey->space->states[state].crowded &&
           !signature_from_client(way_in(survey, state)->message->signature) &&
           path_search(space_marking(survey->space, state), &quest, NULL) != PATH_FOUND &&
           budget > 0;
}

static bool check_silence(Survey *survey, GError **error)
{
    const Space *space = survey->space;
    g_autofree bool *can_stop = survey_sources(survey, DEED_REPLY | DEED_RESULT);

    for (unsigned s = 0; s < space->n_states; s++)
        can_stop[s] = !can_stop[s] && !runs_on(survey, s);
    survey_spread_back(survey, can_stop, DEED_REQUEST | DEED_ACTION | DEED_EVENT);
    for (unsigned e = 0; e < space->n_edges; e++)
        if (survey->deeds[e] & DEED_REPLY && !can_stop[space->edges[e].from])
            return refuse(error, survey, space->edges[e].from, transition_of(survey, e)->where,
                          "replies such as '%s' can follow each other without end; let each take "
                          "a token that only a request puts",
                          transition_of(survey, e)->name);
    return true;
}

bool protocol_check(const Net *net, GError **error)
{
    if (!check_declarations(net, error))
        return false;

    g_autoptr(Survey) survey = survey_new(net);
    return check_grants(survey, error) && check_outcomes(survey, error) &&
           check_results(survey, error) && check_unmarked_locks(survey, error) &&
           check_silence(survey, error) && check_rest(survey, error);
}
