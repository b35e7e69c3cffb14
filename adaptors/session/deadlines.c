/* All share one timer, which is set for the earliest. Each has the time that it had left then. */
#include "adaptors/session/deadlines.h"

#include "adaptors/session/tape.h"

static const int64_t LONGEST = INT64_C(1) << 40; /* Milliseconds; some 35 years. */

static uint64_t identify(const Place *place, const truce_value *token)
{
    return tuple_hash(place->index, token, place->n_fields);
}

static Deadline *deadline_at(const Session *session, unsigned i)
{
    return &g_array_index(session->deadlines, Deadline, i);
}

static unsigned count(const Session *session)
{
    return session->deadlines ? session->deadlines->len : 0;
}

/* The oldest for that token, or the count. */
static unsigned find(const Session *session, uint64_t token)
{
    unsigned i = 0;

    while (i < count(session) && deadline_at(session, i)->token != token)
        i++;
    return i;
}

static int64_t earliest(const Session *session)
{
    int64_t least = 0;

    for (unsigned i = 0; i < count(session); i++)
        if (deadline_at(session, i)->left && (!least || deadline_at(session, i)->left < least))
            least = deadline_at(session, i)->left;
    return least;
}

static void stop_clock(Session *session)
{
    int64_t set_for = earliest(session);
    int64_t passed =
        set_for ? set_for - session_set_timer(session, TIMER_DEADLINE, TIMER_CANCEL) : 0;

    for (unsigned i = 0; i < count(session); i++) {
        Deadline *deadline = deadline_at(session, i);
        session->hurried |= deadline->left && deadline->left <= passed;
        deadline->left = MAX(0, deadline->left - passed);
    }
}

static void start_clock(Session *session)
{
    if (earliest(session))
        session_set_timer(session, TIMER_DEADLINE, earliest(session));
}

static void follow_change(Session *session, const Change *change, const truce_value *token)
{
    Deadline deadline = {identify(change->place, token),
                         CLAMP(token[change->place->wait_field].integer, 0, LONGEST) * 1000};

    for (int64_t i = 0; i < change->count; i++)
        g_array_append_val(session->deadlines, deadline);
    for (int64_t i = 0; i > change->count && find(session, deadline.token) < count(session); i--)
        g_array_remove_index(session->deadlines, find(session, deadline.token));
}

void deadlines_follow(Session *session)
{
    const Trail *trail = &session->house->desk.trail;

    for (unsigned i = 0; i < trail->n_changes; i++) {
        if (!trail->changes[i].place->waits)
            continue;
        if (!session->deadlines)
            session->deadlines = g_array_new(FALSE, FALSE, sizeof(Deadline));
        tape_spoil(session);
        stop_clock(session);
        follow_change(session, &trail->changes[i], trail_token(trail, &trail->changes[i]));
        start_clock(session);
    }
}

void deadlines_ring(Session *session)
{
    stop_clock(session);
    start_clock(session);
}

Timing deadlines_timing(const Session *session, Move reply)
{
    const Transition *transition = reply.transition;
    truce_value token[TRUCE_MAX_FIELDS];

    for (unsigned a = 0; count(session) && a < transition->n_arcs; a++) {
        const Arc *arc = &transition->arcs[a];
        if (arc->kind != ARC_TAKE || !arc->place->waits)
            continue;
        arc_pattern(arc, reply.values, token);

        unsigned i = find(session, identify(arc->place, token));
        if (i < count(session))
            return deadline_at(session, i)->left ? TIMING_RUNNING : TIMING_UP;
    }
    return TIMING_NONE;
}
