#include "adaptors/session/undoing.h"

static void pop(Session *session)
{
    journal_pop(&session->journal,
                pair_remedy(session->pair, journal_peek(&session->journal)->message));
}

void undoing_forget(Session *session)
{
    while (journal_peek(&session->journal))
        pop(session);
    session->dirty = session->undo_due = false;
}

/* A server's undo mostly lets go of the locks as well. If the client will do nothing more before it
 * comes to rest, nobody can tell that the undo waits until then. */
bool undoing_begin(Session *session, bool section_over)
{
    bool at_server = session->pair->terms.undo == UNDO_AT_SERVER;

    if (!session->undo_due ||
        (at_server && !section_over && !session->pair->client->works_after_undo))
        return false;
    session->task = at_server ? TASK_UNDO : TASK_WRITE_BACK;
    session->n_written_back = 0;
    return true;
}

static void finish(Session *session)
{
    if (session->task == TASK_UNDO || session->n_written_back)
        door_report(&session->enforcer.door,
                    (Report){.kind = REPORT_UNDONE, .count = session->n_written_back});
    if (session->task == TASK_UNDO)
        enforcer_close_transaction(&session->enforcer);
    session->task = TASK_NONE;
    undoing_forget(session);
}

static bool undo_at_server(Session *session)
{
    /* A server that has ended the transaction on its own has nothing left to undo. */
    bool ended = marking_at_rest(session->enforcer.door.marking);
    Pursuit pursuit = ended && !enforcer_is_midway(&session->enforcer)
                          ? PURSUIT_DONE
                          : session_pursue(session, &(Goal){GOAL_UNDO});

    if (pursuit == PURSUIT_DONE)
        finish(session);
    return pursuit != PURSUIT_BUSY;
}

static bool reads_as_written(const Session *session, const Remedy *remedy, const Parcel *back)
{
    g_auto(Parcel) found = {0};

    return remedy_make(remedy, back, &session->enforcer.result, &found) &&
           tuple_equal(found.args, back->args, back->message->signature->n_fields);
}

static void conclude(Session *session, const Remedy *remedy, const Parcel *back, const Claim *reach)
{
    if (session->task == TASK_WRITE_BACK && remedy->doubtful) {
        session->task = TASK_READ_BACK;
        return;
    }
    if (session->task == TASK_READ_BACK && !reads_as_written(session, remedy, back))
        session_report_failed_undo(session, reach, &session->enforcer.result, true);
    else
        session->n_written_back++;
    session->task = TASK_WRITE_BACK;
    pop(session);
}

static bool write_back(Session *session, const Parcel *back)
{
    const Fit *fit = &session->pair->fit;
    const Remedy *remedy = pair_remedy(session->pair, back->message);
    Goal goal = {GOAL_ACT,
                 claim_of(&back->message->accesses[0], fit->server->n_resource_fields, back->args),
                 back};
    Claim piece = fit_piece(fit, &goal.focus);
    g_auto(Parcel) reading = {0};

    /* If the hold was taken away, others may have written since, and that must not be overwritten.
     */
    goal.cover = fit_is_piece(fit, &piece);
    if (goal.cover && !claim_is_held(&piece, session->enforcer.door.marking)) {
        session_report_failed_undo(session, &goal.focus, back, false);
        session->task = TASK_WRITE_BACK;
        enforcer_give_up(&session->enforcer);
        pop(session);
        return true;
    }
    if (session->task == TASK_READ_BACK) {
        remedy_ask(remedy, back, &reading);
        goal.action = &reading;
    }

    Pursuit pursuit = session_pursue(session, &goal);
    if (pursuit == PURSUIT_DONE)
        conclude(session, remedy, back, &goal.focus);
    parcel_clear(&session->enforcer.result);
    return pursuit != PURSUIT_BUSY;
}

bool undoing_go_on(Session *session)
{
    const Parcel *back = journal_peek(&session->journal);

    if (session->task == TASK_UNDO)
        return undo_at_server(session);
    if (back)
        return write_back(session, back);
    finish(session);
    return true;
}
