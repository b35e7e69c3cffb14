#include "adaptors/enforcer/goal.h"

#include "adaptors/joint/door.h"

static bool has_tokens_for(const Marking *marking, const Transition *transition)
{
    for (const Arc *arc = transition->arcs; arc < transition->arcs + transition->n_arcs; arc++)
        if ((arc->kind == ARC_TAKE || arc->kind == ARC_READ) &&
            place_counts_against_rest(arc->place) && !marking->bags[arc->place->index].total)
            return false;
    return true;
}

bool goal_in_transaction(const Marking *marking)
{
    const Net *net = marking->net;

    for (const Message *m = net->messages; m < net->messages + net->protocol.n_signatures; m++)
        for (unsigned t = 0;
             m->undoes && m->signature->role == TRUCE_REQUEST && t < m->n_transitions; t++)
            if (has_tokens_for(marking, m->transitions[t]))
                return !marking_at_rest(marking);
    return false;
}

bool fit_touches_pieces(const Fit *fit, const Message *action)
{
    for (unsigned i = 0; i < action->n_accesses; i++)
        if (fit->grain & ~access_grain(&action->accesses[i], fit->server->n_resource_fields))
            return false;
    return action->n_accesses;
}

unsigned goal_next_phase(const Message *action, const Message *message, unsigned phase)
{
    if (message == action || (message->undoes && message->signature->role == TRUCE_REQUEST))
        return phase | PHASE_SENT;
    return message->signature->role == TRUCE_RESULT && phase & PHASE_SENT ? phase | PHASE_ANSWERED
                                                                          : phase;
}

unsigned goal_first_phase(const Goal *goal, Marking *marking)
{
    return goal->open && goal_in_transaction(marking) ? PHASE_IN_TRANSACTION : 0;
}

bool goal_permits(const Goal *goal, const Fit *fit, Marking *marking, Move move)
{
    const Message *message = move.transition->message;
    unsigned arc = 0;
    Claim gain;

    if (message->undoes && goal->kind != GOAL_UNDO && !goal->may_undo)
        return false;
    if (message->signature->role == TRUCE_ACTION &&
        (goal->cover || !goal->action || message != goal->action->message)) {
        Claim piece = fit_piece(fit, &goal->focus);
        return claim_is_held(&piece, marking);
    }
    if (goal->desperate || !move.transition->schedule->moves_holds)
        return true;

    Claim claim = claim_widen(&goal->focus, fit->width);
    while (claim_next_gain(move, marking, &arc, &gain))
        if (goal->kind == GOAL_TIDY || goal->kind == GOAL_UNDO || !claim_covers(&claim, &gain))
            return false;
    return true;
}

bool goal_find_loss(Claims *kept, Marking *marking, const Trail *trail, unsigned first, Claim *lost)
{
    for (unsigned i = first; claims_size(kept) && i < trail->n_changes; i++) {
        const Change *change = &trail->changes[i];
        if (change->count > 0 || change->place->access.mode == MODE_NONE)
            continue;

        Claim hold = claim_of(&change->place->access, marking->net->n_resource_fields,
                              trail_token(trail, change));
        ClaimsCursor cursor = CLAIMS_START;
        while (claims_next_overlap(kept, &hold, MODE_SHARED, &cursor)) {
            *lost = claims_get(kept, cursor.row);
            if (claim_covers(&hold, lost) && !claim_is_held(lost, marking))
                return true;
        }
    }
    return false;
}

bool goal_admits(const Goal *goal, Marking *marking, Move move, const Trail *trail, unsigned first,
                 unsigned *phase, Moves *scratch)
{
    const Message *message = move.transition->message;
    Claim lost;

    if (move.transition->schedule->moves_holds &&
        goal_find_loss(goal->kept, marking, trail, first, &lost))
        return false;
    *phase = goal_next_phase(goal->action ? goal->action->message : NULL, message, *phase);
    if (!goal->open || door_is_owed(marking, scratch))
        return true;
    if (!goal_in_transaction(marking))
        return !(*phase & PHASE_IN_TRANSACTION);
    *phase |= PHASE_IN_TRANSACTION;
    return true;
}

bool goal_is_met(const Goal *goal, const Fit *fit, Marking *marking, unsigned phase)
{
    switch (goal->kind) {
    case GOAL_COVER: {
        Claim piece = fit_piece(fit, &goal->focus);
        return claim_is_held(&piece, marking);
    }
    case GOAL_ACT:
        return phase & PHASE_ANSWERED && (!goal->open || phase & PHASE_IN_TRANSACTION);
    case GOAL_TIDY:
        return marking->unrest < goal->below;
    case GOAL_UNDO:
        return phase & PHASE_SENT;
    }
    g_assert_not_reached();
}
