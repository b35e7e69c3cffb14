#include "adaptors/session/stakes.h"

#include "adaptors/session/tape.h"

bool stakes_translate(Session *session, Move move, const Claim *hold, unsigned chart, Claim *claim)
{
    truce_value args[TRUCE_MAX_FIELDS];
    Misfit misfit;

    if (G_LIKELY(chart_apply(&session->pair->atlas->charts[chart], hold, claim, &misfit))) {
        claim->mode = pair_mode(session->pair, claim->mode);
        return true;
    }

    /* The request says more than the reply that would have granted it. */
    const Parcel *request = &session->liveness.request;
    move_args(move, args);
    session_misfit(session, SIDE_SERVER,
                   request->message ? (Utterance){request->message->signature, request->args}
                                    : (Utterance){move.transition->message->signature, args},
                   misfit);
    return false;
}

void stakes_end(Session *session, const Claim *claim)
{
    Claim wide = stakes_widen(session, claim);

    claims_add(&session->stakes.ending, &wide, 0, 1);
}

void stakes_drop(Session *session, const Claim *claim)
{
    stakes_end(session, claim);
    if (fit_is_piece(&session->pair->fit, claim))
        enforcer_drop(&session->enforcer, claim);
}

void stakes_admit(Session *session, const Claim *claim)
{
    Claim wide = stakes_widen(session, claim);

    guard_admit(session->house->guard, session->link, &wide);
    tape_note_admission(session, &wide);
}

static void add_hold(Session *session, const Claim *claim)
{
    stakes_admit(session, claim);
    if (fit_is_piece(&session->pair->fit, claim))
        enforcer_keep(&session->enforcer, claim);
}

/* What was touched under an exclusive hold stays locked for as long as a shared one covers it. */
static void drop_uncovered_visits(Session *session)
{
    Claims *visited = &session->stakes.visited;

    for (int row = claims_size(visited); row-- > 0;) {
        Claim visit = claims_get(visited, row);
        if (claims_cover(&session->stakes.holds, &visit, 0))
            continue;

        g_auto(Claim) shared = claim_copy(&visit);
        shared.mode = MODE_SHARED;
        enforcer_drop(&session->enforcer, &visit);
        claims_remove_row(visited, row);
        if (claims_cover(&session->stakes.holds, &shared, 0) &&
            !claims_count(visited, &shared, 0)) {
            enforcer_keep(&session->enforcer, &shared);
            claims_add(visited, &shared, 0, 1);
        }
    }
}

/* A hold that an event takes is forfeited until it is granted again. */
static void follow_forfeit(Claims *forfeited, Move move, const Claim *claim, int64_t change)
{
    int64_t regained = change > 0 ? claims_count(forfeited, claim, 0) : 0;

    if (regained)
        claims_add(forfeited, claim, 0, -regained);
    else if (change < 0 && move_role(move) == TRUCE_EVENT)
        claims_add(forfeited, claim, 0, 1);
}

static bool follow_change(Session *session, Move move, const Change *change, bool counted)
{
    Claim hold = claim_of(&change->place->access, session->pair->client->net->n_resource_fields,
                          trail_token(&session->house->desk.trail, change));
    Claims *holds = &session->stakes.holds;
    Claim claim;

    for (unsigned chart = 0; chart < session->pair->atlas->n_charts; chart++) {
        if (!stakes_translate(session, move, &hold, chart, &claim))
            return false;
        int n_distinct = claims_size(holds);
        claims_add(holds, &claim, 0, change->count);
        if (claims_size(holds) > n_distinct && !counted)
            add_hold(session, &claim);
        else if (claims_size(holds) < n_distinct)
            stakes_drop(session, &claim);
        follow_forfeit(&session->stakes.forfeited, move, &claim, change->count);
        claim_clear(&claim);
    }
    return true;
}

/* Puts go first, so that a hold which only moves from place to place is never let go. */
bool stakes_follow(Session *session, Move move, bool holds_counted)
{
    const Trail *trail = &session->house->desk.trail;
    bool lost = false;

    for (unsigned i = trail->n_changes; i-- > 0;) {
        const Change *change = &trail->changes[i];
        if (change->place->access.mode == MODE_NONE)
            continue;
        if (!follow_change(session, move, change, holds_counted))
            return false;
        lost |= change->count < 0;
    }
    if (lost)
        drop_uncovered_visits(session);
    return true;
}

static void drop_all(Session *session, Claims *claims)
{
    while (claims_size(claims)) {
        Claim claim = claims_get(claims, claims_size(claims) - 1);
        stakes_drop(session, &claim);
        claims_remove_row(claims, claims_size(claims) - 1);
    }
}

void stakes_drop_holds(Session *session)
{
    drop_all(session, &session->stakes.holds);
    drop_uncovered_visits(session);
}

void stakes_drop_touched(Session *session)
{
    drop_all(session, &session->stakes.touched);
}

/* One count stays while the link holds any part of the claim, unless another count sees to that. */
static void release_ending(Session *session, int row, bool abandon, bool is_new)
{
    Guard *guard = session->house->guard;
    Claim claim = claims_get(&session->stakes.ending, row);
    int64_t count = claims_repeats(&session->stakes.ending, row);

    if (!abandon && claim_is_touched(&claim, session->enforcer.door.marking, MODE_SHARED) &&
        guard_count(guard, session->link, &claim) == count) {
        claims_add(&session->stakes.retained, &claim, 0, 1);
        if (is_new)
            session_report(session, REPORT_RETAINED, &claim, NULL);
        count--;
    }
    if (count) {
        guard_release(guard, session->link, &claim, count);
        tape_note_release(session, &claim, count);
    }
    claims_remove_row(&session->stakes.ending, row);
}

void stakes_release(Session *session, bool abandon)
{
    Stakes *stakes = &session->stakes;

    while (claims_size(&stakes->ending))
        release_ending(session, claims_size(&stakes->ending) - 1, abandon, true);
    if (!session->enforcer.let_go && !abandon)
        return;
    session->enforcer.let_go = false;
    if (!claims_size(&stakes->retained))
        return;

    Claims retained = stakes->retained;
    stakes->retained = stakes->ending;
    stakes->ending = retained;
    while (claims_size(&stakes->ending))
        release_ending(session, claims_size(&stakes->ending) - 1, abandon, false);
}
