#include "adaptors/session/working.h"

#include "adaptors/session/stakes.h"

static bool is_write(const Work *work)
{
    return work->action.message->mode == MODE_EXCLUSIVE;
}

/* A server that is itself transactional shows a write to others only when the link comes to rest,
 * and one with no holds in sight must be taken to lock whatever is touched until then. */
static bool outlasts_holds(const Session *session)
{
    const Fit *fit = &session->pair->fit;

    return session->pair->client->can_undo ||
           (fit->transactional && (is_write(&session->work) || !fit->server->n_holding));
}

/* Under a hold, the piece is locked in the hold's mode, whatever the action needs. */
static bool is_under_hold(Session *session, Claim *reach)
{
    Mode needed = reach->mode;

    for (reach->mode = MODE_EXCLUSIVE; reach->mode >= needed; reach->mode--)
        if (claims_cover(&session->stakes.holds, reach, 0))
            return true;
    reach->mode = needed;
    return false;
}

static Tenure choose_tenure(Session *session, Claim *reach)
{
    const Fit *fit = &session->pair->fit;
    bool held = is_under_hold(session, reach);

    if (!held && !claims_size(&session->stakes.holds) && !session->pair->client->can_undo)
        return TENURE_LONE;
    if (outlasts_holds(session)) {
        Claim piece = fit_piece(fit, reach);
        session->enforcer.open |= (fit->undoes && is_write(&session->work)) ||
                                  (fit->transactional && !fit->server->n_holding);
        return claims_cover(&session->stakes.touched, &piece, 0) ? TENURE_HELD : TENURE_TOUCHED;
    }
    if (!held)
        return TENURE_LONE;
    if (session->pair->terms.piecewise && fit_is_piece(fit, reach) &&
        !claims_cover(&session->stakes.visited, reach, 0))
        return TENURE_VISITED;
    return TENURE_HELD;
}

void working_begin(Session *session, const Message *action, const truce_value *args)
{
    const Crossing *crossing = &session->pair->actions->of[action->signature->index];
    Work *work = &session->work;
    Misfit misfit;

    if (!crossing_apply(crossing, args, &work->action, &misfit)) {
        session_misfit(session, SIDE_SERVER, (Utterance){action->signature, args}, misfit);
        return;
    }
    work->tenure = TENURE_HELD;
    work->admitted = false;
    if (crossing->to->mode != MODE_NONE) {
        Claim reach = claim_of(&crossing->to->accesses[0],
                               session->pair->fit.server->n_resource_fields, work->action.args);
        reach.mode = pair_mode(session->pair, MAX(reach.mode, action->mode));
        work->tenure = choose_tenure(session, &reach);
        work->reach = claim_copy(&reach);
    }
    session->task = work->tenure == TENURE_HELD      ? TASK_SAVE
                    : work->tenure == TENURE_VISITED ? TASK_COVER
                                                     : TASK_ADMIT;
}

static void end_work(Session *session)
{
    Work *work = &session->work;

    if (work->admitted)
        stakes_end(session, &work->reach);
    work->admitted = false;
    parcel_clear(&work->action);
    claim_clear(&work->reach);
    session->task = TASK_NONE;
}

void working_abandon(Session *session)
{
    if (!working_is_under_way(session))
        return;
    guard_withdraw(session->house->guard, session->link);
    enforcer_give_up(&session->enforcer);
    end_work(session);
}

static bool admit(Session *session)
{
    Work *work = &session->work;
    Claim wide = stakes_widen(session, &work->reach);
    Hindrance hindrance;

    if (guard_obstacle(session->house->guard, session->link, &wide, &hindrance))
        return session_wait(session, &wide, &hindrance);
    stakes_admit(session, &work->reach);
    work->admitted = true;
    session->task = work->tenure == TENURE_LONE ? TASK_ACT : TASK_COVER;
    return true;
}

/* An action cannot be refused, so the enforcer keeps trying. */
static Pursuit insist(Session *session, Goal goal)
{
    Pursuit pursuit = session_pursue(session, &goal);

    if (pursuit == PURSUIT_REFUSED)
        enforcer_persist(&session->enforcer, &goal.focus);
    return pursuit;
}

/* A read that no hold is about needs only the locks that the server's net insists on. */
static Pursuit perform(Session *session, const Parcel *action)
{
    const Work *work = &session->work;
    bool cover = work->reach.mode != MODE_NONE && fit_is_piece(&session->pair->fit, &work->reach) &&
                 (work->tenure != TENURE_LONE || is_write(work));

    return insist(session, (Goal){GOAL_ACT, work->reach, action, cover});
}

static Pursuit cover(Session *session)
{
    Work *work = &session->work;
    Claim piece = fit_piece(&session->pair->fit, &work->reach);
    Pursuit pursuit = fit_is_piece(&session->pair->fit, &piece)
                          ? insist(session, (Goal){GOAL_COVER, work->reach})
                          : PURSUIT_DONE;

    if (pursuit != PURSUIT_DONE)
        return pursuit;
    if (work->tenure == TENURE_TOUCHED)
        claims_add(&session->stakes.touched, &piece, 0, 1);
    else
        claims_add(&session->stakes.visited, &work->reach, 0, 1);
    work->admitted = false;
    session->task = TASK_SAVE;
    return pursuit;
}

static void note_old_value(Session *session, const Remedy *remedy)
{
    const Parcel *result = &session->enforcer.result;
    Parcel back;

    if (remedy_make(remedy, &session->work.action, result, &back)) {
        journal_push(&session->journal, remedy, &back);
        session->task = TASK_ACT;
        return;
    }
    session_report_failed_undo(session, &session->work.reach, result, false);
    session_dismiss(session);
}

static Pursuit save(Session *session)
{
    const Parcel *write = &session->work.action;
    const Remedy *remedy = pair_remedy(session->pair, write->message);

    if (!remedy || journal_has(&session->journal, remedy, write)) {
        session->task = TASK_ACT;
        return PURSUIT_DONE;
    }

    g_auto(Parcel) saving;
    remedy_ask(remedy, write, &saving);

    Pursuit pursuit = perform(session, &saving);
    if (pursuit == PURSUIT_DONE)
        note_old_value(session, remedy);
    parcel_clear(&session->enforcer.result);
    return pursuit;
}

static void answer(Session *session, const Parcel *result)
{
    const Crossing *crossing = &session->pair->results->of[result->message->signature->index];
    Utterance said = {result->message->signature, result->args};
    g_auto(Parcel) parcel;
    Misfit misfit = {0};
    Move move = {0};

    parcel.message = NULL;
    if (!crossing->to || crossing->unsourced)
        door_blame(&session->liveness.door, (Report){.kind = REPORT_UNKNOWN, .message = said});
    else if (!crossing_apply(crossing, result->args, &parcel, &misfit))
        session_misfit(session, SIDE_CLIENT, said, misfit);
    else
        move = door_fire(&session->liveness.door, parcel.message, parcel.args, false);
    if (!move.transition) {
        session_dismiss(session);
        return;
    }
    session_post(session, move);
    session_absorb(session, move, false);
}

static Pursuit act(Session *session)
{
    Pursuit pursuit = perform(session, &session->work.action);

    if (pursuit == PURSUIT_DONE || enforcer_has_acted(&session->enforcer))
        session->dirty |= session->pair->client->can_undo && is_write(&session->work);
    if (pursuit != PURSUIT_DONE)
        return pursuit;
    end_work(session);
    answer(session, &session->enforcer.result);
    parcel_clear(&session->enforcer.result);
    return pursuit;
}

bool working_go_on(Session *session)
{
    switch (session->task) {
    case TASK_ADMIT:
        return admit(session);
    case TASK_COVER:
        return cover(session) != PURSUIT_BUSY;
    case TASK_SAVE:
        return save(session) != PURSUIT_BUSY;
    default:
        return act(session) != PURSUIT_BUSY;
    }
}
