#include "adaptors/session/gate.h"

#include "adaptors/session/deadlines.h"
#include "adaptors/session/stakes.h"
#include "adaptors/session/tape.h"

static Gate gate_for(const Session *session, Move grant, const Hindrance *hindrance)
{
    Timing timing = deadlines_timing(session, grant);

    if (timing == TIMING_UP || guard_closes_cycle(session->house->guard, session->link, hindrance))
        return GATE_FORCED;
    if (timing == TIMING_RUNNING || session->patience == PATIENCE_RUNNING)
        return GATE_WAIT;
    return session->patience == PATIENCE_SPENT ? GATE_SHUT : GATE_AJAR;
}

/* A hold that cannot be translated is let through, to fail when it is granted. The caller owns the
 * claim if there is an obstacle to it. */
static bool find_obstacle(Session *session, const Claim *hold, Claim *wide, Hindrance *hindrance)
{
    const Atlas *atlas = session->pair->atlas;
    Misfit misfit;

    for (unsigned c = 0; c < atlas->n_charts; c++) {
        g_auto(Claim) claim = {0};
        if (!chart_apply(&atlas->charts[c], hold, &claim, &misfit))
            return false;
        claim.mode = pair_mode(session->pair, claim.mode);
        *wide = stakes_widen(session, &claim);
        if (guard_obstacle(session->house->guard, session->link, wide, hindrance)) {
            *wide = claim_copy(wide);
            return true;
        }
    }
    return false;
}

Gate gate_by_guard(void *verdict, Move grant)
{
    Verdict *first = verdict;
    Session *session = first->session;
    unsigned arc = 0;
    Claim hold;
    Claim wide;
    Hindrance hindrance;

    if (session->presence != PRESENCE_HERE)
        return GATE_WAIT;
    while (claim_next_put(grant, session->pair->client->net, &arc, &hold)) {
        if (!find_obstacle(session, &hold, &wide, &hindrance))
            continue;
        tape_stop(
            session); /* Whatever comes of this, it is not what would with nobody else about. */
        if (first->blocked) {
            first->hindrance.restless = true;
            claim_clear(&wide);
        } else {
            *first = (Verdict){session, true, wide, hindrance};
        }
        return gate_for(session, grant, &hindrance);
    }
    return GATE_OPEN;
}

Gate gate_after_refusal(void *verdict, Move grant)
{
    Session *session = ((Verdict *)verdict)->session;
    Timing timing = deadlines_timing(session, grant);

    if (timing == TIMING_RUNNING || !moves_compete(grant, moves_get(&session->grant.reply, 0)))
        return GATE_WAIT;
    return timing == TIMING_UP ? GATE_FORCED : GATE_SHUT;
}

/* The server gets a moment to answer even the most impatient. */
Gate gate_by_clock(void *verdict, Move grant)
{
    Verdict *first = verdict;
    Session *session = first->session;
    unsigned arc = 0;
    Claim hold;
    Misfit misfit;

    if (deadlines_timing(session, grant) != TIMING_UP || session->patience == PATIENCE_RUNNING)
        return GATE_WAIT;
    if (!first->blocked && claim_next_put(grant, session->pair->client->net, &arc, &hold))
        first->blocked =
            chart_apply(&session->pair->atlas->charts[0], &hold, &first->claim, &misfit);
    return GATE_SHUT;
}
