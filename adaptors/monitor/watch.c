#include "adaptors/monitor/watch.h"

#include "nets/search/guess.h"

typedef struct {
    const GPtrArray *watches;
    int start;
    unsigned least_ticks;
    bool sure;
    bool *seen;
    GArray *waits;
} Chase;

Door *watch_door(Watch *watch)
{
    if (watch->doors[SIDE_SERVER].marking)
        return &watch->doors[SIDE_SERVER];
    return watch->doors[SIDE_CLIENT].marking ? &watch->doors[SIDE_CLIENT] : NULL;
}

static void list_answers(Marking *marking, Moves *answers)
{
    Guess guess = guess_new(GUESS_ANSWER, marking);

    door_answers(marking, &guess.sampler, 16, answers);
}

bool watch_find_wanted(Door *door, Claim *wanted)
{
    g_auto(Moves) answers = {0};

    list_answers(door->marking, &answers);
    for (unsigned i = 0; i < answers.n; i++) {
        unsigned arc = 0;
        if (claim_next_gain(moves_get(&answers, i), door->marking, &arc, wanted)) {
            *wanted = claim_copy(wanted);
            return true;
        }
    }
    *wanted = (Claim){0};
    return false;
}

static bool can_speak(Marking *marking)
{
    Guess guess = guess_new(GUESS_SMALL, marking);
    g_auto(Moves) moves = {0};

    for (unsigned t = 0; t < marking->net->n_transitions && !moves.n; t++)
        if (marking->net->transitions[t].message->signature->role == TRUCE_REQUEST)
            binding_search(marking, &marking->net->transitions[t], NULL, &guess.sampler, 1, &moves);
    return moves.n;
}

static bool holds_against(Marking *marking, const Claim *wanted)
{
    return claim_is_touched(wanted, marking, mode_least_clashing(wanted->mode));
}

int watch_find_holder(const GPtrArray *watches, int link, const Claim *wanted)
{
    for (int other = 0; other < (int)watches->len; other++) {
        Watch *watch = watches->pdata[other];
        if (other != link && watch && watch->open && watch_door(watch) &&
            holds_against(watch_door(watch)->marking, wanted))
            return other;
    }
    return REPORT_NOBODY;
}

/* A net cannot say that a gate admits one link at a time, but a long silence suggests it. */
static bool is_inside_gate(Move answer, const Marking *other)
{
    const Transition *transition = answer.transition;

    if (transition->message->signature->role != TRUCE_REPLY)
        return false;
    for (const Arc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs; arc++)
        if (arc->kind == ARC_PUT && place_starts_empty(arc->place) && !arc->place->n_fields &&
            arc->place->index < other->net->n_places &&
            &other->net->places[arc->place->index] == arc->place &&
            other->bags[arc->place->index].total)
            return true;
    return false;
}

static bool chase_from(Chase *chase, int link);

static bool chase_others(Chase *chase, int link, const Claim *wanted, const Moves *answers)
{
    for (int other = 0; other < (int)chase->watches->len; other++) {
        Watch *watch = chase->watches->pdata[other];
        if (other == link || !watch || !watch->open || watch->stirred ||
            watch->ticks < chase->least_ticks)
            continue;

        Marking *marking = watch_door(watch)->marking;
        if (wanted->mode == MODE_NONE ? !is_inside_gate(moves_get(answers, 0), marking)
                                      : !holds_against(marking, wanted))
            continue;
        if (other == chase->start || (!chase->seen[other] && chase_from(chase, other))) {
            Wait wait = {link, other, claim_copy(wanted)};
            g_array_prepend_val(chase->waits, wait);
            return true;
        }
    }
    return false;
}

static bool chase_from(Chase *chase, int link)
{
    Door *door = watch_door(chase->watches->pdata[link]);
    g_auto(Moves) answers = {0};
    Claim wanted;

    chase->seen[link] = true;
    list_answers(door->marking, &answers);

    bool for_hold = watch_find_wanted(door, &wanted);
    bool stuck =
        for_hold ? !chase->sure || !can_speak(door->marking) : !chase->sure && answers.n == 1;
    for (unsigned i = 0; for_hold && i < answers.n; i++)
        stuck &= move_gains(moves_get(&answers, i), door->marking);

    bool found = stuck && chase_others(chase, link, &wanted, &answers);
    claim_clear(&wanted);
    return found;
}

bool watch_find_deadlock(const GPtrArray *watches, int link, GArray *waits)
{
    const Watch *watch = watches->pdata[link];

    if (watch->ticks != WATCH_SURE_TICKS && watch->ticks != WATCH_LIKELY_TICKS)
        return false;

    g_autofree bool *seen = g_new0(bool, watches->len);
    Chase chase = {watches, link, watch->ticks - 1, watch->ticks == WATCH_SURE_TICKS, seen, waits};
    return chase_from(&chase, link);
}
