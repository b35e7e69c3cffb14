#include "adaptors/session/session.h"

#include "adaptors/session/granting.h"
#include "adaptors/session/reflex.h"
#include "adaptors/session/stakes.h"
#include "adaptors/session/tape.h"
#include "adaptors/session/undoing.h"
#include "adaptors/session/working.h"

enum { FULL_INBOX = 64 };

static void throttle(Session *session, bool paused)
{
    if (paused != session->throttled)
        session->host->throttle(session->host, session->link, paused);
    session->throttled = paused;
}

void session_dismiss(Session *session)
{
    if (session->presence >= PRESENCE_GONE)
        return;
    throttle(session, false);
    session->presence = PRESENCE_GONE;
    session->host->close(session->host, session->link, SIDE_CLIENT);
    inbox_clear(&session->inbox);
    parcel_clear(&session->outbox);
    granting_abandon(session);
    working_abandon(session);
    stakes_drop_holds(session);
    session->undo_due |= session->dirty;
}

static void end(Session *session)
{
    session->presence = PRESENCE_ENDED;
    guard_leave(session->house->guard, session->link);
    session->host->close(session->host, session->link, SIDE_SERVER);
}

/* For a link that can no longer be cleaned up. Its claims go, so nobody else may be let in. */
static void abandon(Session *session)
{
    session->house->failed = true;
    session_dismiss(session);
    stakes_drop_touched(session);
    stakes_release(session, true);
    end(session);
}

Pursuit session_pursue(Session *session, Goal *goal)
{
    Pursuit pursuit = enforcer_pursue(&session->enforcer, goal);

    if (pursuit != PURSUIT_FAILED)
        return pursuit;
    if (session->task == TASK_WRITE_BACK || session->task == TASK_READ_BACK)
        session_report_failed_undo(session, &goal->focus, goal->action, true);
    if (undoing_is_under_way(session))
        abandon(session);
    else
        session_dismiss(session);
    return pursuit;
}

bool session_absorb(Session *session, Move move, bool holds_counted)
{
    const Transition *transition = move.transition;

    if (transition->message->undoes)
        session->undo_due |= session->dirty;
    else if (session->dirty && !session->undo_due &&
             session->pair->client->manners[transition->index].seals)
        undoing_forget(session);
    return !transition->schedule->moves_holds || stakes_follow(session, move, holds_counted);
}

void session_post(Session *session, Move move)
{
    truce_value args[TRUCE_MAX_FIELDS];

    move_args(move, args);
    parcel_pack(&session->outbox, move.transition->message, args);
}

static void deliver(Session *session)
{
    if (session->presence == PRESENCE_HERE)
        session_send(session, SIDE_CLIENT, session->outbox.message->signature,
                     session->outbox.args);
    parcel_clear(&session->outbox);
}

static void hear(Session *session, const Message *message, const truce_value *args)
{
    Move move = liveness_hear(&session->liveness, message, args);

    session->n_replies = 0;
    if (!move.transition)
        session_dismiss(session);
    else if (session_absorb(session, move, false) && move_role(move) == TRUCE_ACTION)
        working_begin(session, message, args);
}

static void read_next(Session *session)
{
    g_auto(Parcel) parcel;

    inbox_take(&session->inbox, &parcel);
    if (!session->inbox.n)
        throttle(session, false);
    hear(session, parcel.message, parcel.args);
}

static void see_off(Session *session)
{
    if (!marking_at_rest(session_marking(session)))
        door_blame(&session->liveness.door, (Report){.kind = REPORT_LEFT});
    session_dismiss(session);
}

static bool settle(Session *session)
{
    Pursuit tidying = enforcer_tidy(&session->enforcer);

    if (tidying == PURSUIT_FAILED)
        abandon(session);
    else if (tidying == PURSUIT_DONE)
        stakes_release(session, false);
    return tidying == PURSUIT_DONE;
}

static bool section_is_over(const Session *session)
{
    if (session->presence == PRESENCE_GONE)
        return true;
    return session->pair->client->can_undo ? marking_at_rest(session_marking(session))
                                           : !claims_size(&session->stakes.holds);
}

/* Old values are written back while the pieces are still kept; a server undoes once they are not.
 */
static bool wind_up_section(Session *session)
{
    if (undoing_begin(session, false))
        return true;
    if (!section_is_over(session))
        return false;
    stakes_drop_touched(session);
    if (undoing_begin(session, true))
        return true;
    undoing_forget(session);
    enforcer_close_transaction(&session->enforcer);
    return false;
}

/* A task that is only waiting gives way to a client that has more to say, or has left. */
static bool give_way(Session *session)
{
    bool pausing = session->enforcer.pause == PAUSE_GOAL;
    bool left = session->presence == PRESENCE_HUNG_UP && !session->inbox.n;

    if (session->task == TASK_GRANT && pausing && (session->inbox.n || left))
        granting_abandon(session);
    else if (working_is_under_way(session) && (pausing || session->task == TASK_ADMIT) && left)
        see_off(session);
    else
        return false;
    return true;
}

static bool go_on_with_task(Session *session)
{
    /* Before an undo at the server, tidying would commit. */
    if (session->task != TASK_UNDO && !enforcer_is_midway(&session->enforcer) && !settle(session))
        return false;
    if (undoing_is_under_way(session))
        return undoing_go_on(session);
    return (session->task == TASK_GRANT ? granting_go_on(session) : working_go_on(session)) ||
           give_way(session);
}

static bool attend_to_client(Session *session)
{
    if (session->outbox.message)
        deliver(session);
    if (session->house->winding_down && marking_at_rest(session_marking(session)))
        session_dismiss(session);
    else if (session->inbox.n)
        read_next(session);
    else if (granting_begin(session))
        return true;
    else if (session->presence == PRESENCE_HUNG_UP)
        see_off(session);
    else
        return false;
    return true;
}

/* Returns whether it got anywhere. */
static bool step(Session *session)
{
    if (session->presence == PRESENCE_ENDED || enforcer_is_busy(&session->enforcer))
        return false;
    if (session->task != TASK_NONE)
        return go_on_with_task(session);
    if (wind_up_section(session))
        return true;
    if (!settle(session))
        return false;
    if (session->presence != PRESENCE_GONE)
        return attend_to_client(session);
    end(session);
    return false;
}

void session_retrace(Session *session, const Message *message, const truce_value *args)
{
    hear(session, message, args);
    while (session->enforcer.dictated && step(session))
        ;
    g_assert(!session->enforcer.dictated);
}

void session_advance(Session *session)
{
    if ((session->reflex || (session->calm && !session->house->winding_down)) &&
        !session->house->failed)
        return;
    reflex_stand_down(session);
    do {
        if (session->house->failed)
            session_dismiss(session);
    } while (step(session));
    reflex_get_ready(session);
}

/* For an input that has no place in a reflex. */
static void interrupt(Session *session)
{
    reflex_stand_down(session);
    tape_stop(session);
}

void session_hear_client(Session *session, const truce_signature *signature,
                         const truce_value *args)
{
    if (!session->calm)
        interrupt(session);
    else if (reflex_hear_client(session, signature, args))
        return;
    inbox_put(&session->inbox, net_message(session->pair->client->net, signature), args);
    if (session->inbox.n >= FULL_INBOX)
        throttle(session, true);
    session_advance(session);
}

void session_hear_server(Session *session, const truce_signature *signature,
                         const truce_value *args)
{
    if (session->reflex && reflex_hear_server(session, signature, args)) {
        if (G_UNLIKELY(session->house->winding_down))
            session_advance(session);
        return;
    }
    reflex_stand_down(session);

    Receipt receipt = enforcer_receive(&session->enforcer,
                                       net_message(session->pair->fit.server, signature), args);
    if (receipt == RECEIPT_HOLD_LOST)
        session_dismiss(session);
    else if (receipt == RECEIPT_BROKEN)
        abandon(session);
    session_advance(session);
}

void session_hear_timer(Session *session, TimerKind timer)
{
    interrupt(session);
    if (timer == TIMER_BACK_OFF)
        enforcer_end_pause(&session->enforcer);
    else if (timer == TIMER_SENIORITY)
        guard_lapse(session->house->guard, session->link);
    else if (session->patience == PATIENCE_RUNNING)
        session->patience = PATIENCE_SPENT;
    session_advance(session);
}

void session_hear_closed(Session *session, Side side)
{
    interrupt(session);
    if (side == SIDE_SERVER)
        abandon(session);
    else
        session->presence = PRESENCE_HUNG_UP;
    session_advance(session);
}
