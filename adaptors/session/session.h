/* A session serves one client: it joins the client's liveness module to the guard and to the
 * enforcer of its link.
 *
 * It does one task at a time, and between tasks it *settles*: the link gives back what is no longer
 * claimed, and then the guard hears of it. Only a settled session answers its client or reads the
 * client's next message. That one rule is why a commit is finished at the server before it is
 * confirmed, why a claim outlasts its actions, and why one transaction never runs into the next.
 *
 * Nothing here remembers a place in the code. After every input, session_advance() looks at the
 * state and does whatever can be done.
 */
#pragma once

#include "adaptors/enforcer/enforcer.h"
#include "adaptors/guard/guard.h"
#include "adaptors/pair/pair.h"
#include "adaptors/session/inbox.h"

/* What the sessions of one adaptor share. */
typedef struct {
    Desk desk;
    Guard *guard;
    bool winding_down;
    bool failed;  /* There has been a fatal fault, so every client is to be sent away, */
    bool cleared; /* and that has been done. */
} House;

/* The client's claims, in the server's terms. All but `visited` have a count at the guard. */
typedef struct {
    Claims holds;    /* One for each token in a holding place. */
    Claims touched;  /* Pieces that stay claimed until the section is over. */
    Claims visited;  /* What has been locked, at first touch, under holds that are too wide. */
    Claims ending;   /* Given up by the client, and to be released when the link has let go. */
    Claims retained; /* The same, where the server could not let go when it was asked. */
} Stakes;

typedef enum {
    TASK_NONE,
    TASK_GRANT, /* Lock at the server what a reply will grant. */
    TASK_ADMIT, /* The stages of an action, in order. */
    TASK_COVER,
    TASK_SAVE,
    TASK_ACT,
    TASK_UNDO, /* At the server. */
    TASK_WRITE_BACK,
    TASK_READ_BACK,
} Task;

typedef struct {
    Moves reply;    /* Its one move. */
    GArray *claims; /* Of Claim: its holds, all admitted by the guard. */
    unsigned n_covered;
    bool gains, asked_server;
} Grant;

/* How long the claim for an action lasts. */
typedef enum { TENURE_HELD, TENURE_VISITED, TENURE_TOUCHED, TENURE_LONE } Tenure;

typedef struct {
    Parcel action; /* In the server's terms. */
    Claim reach;
    Tenure tenure;
    bool admitted; /* The task itself has a count at the guard. */
} Work;

typedef enum { PATIENCE_FRESH, PATIENCE_RUNNING, PATIENCE_SPENT } Patience;

typedef enum {
    PRESENCE_HERE,
    PRESENCE_HUNG_UP, /* It has left, but what it sent first still counts. */
    PRESENCE_GONE,    /* Its side is closed, and it is being cleaned up after. */
    PRESENCE_ENDED,
} Presence;

typedef struct {
    House *house;
    const Pair *pair;
    int link;
    Presence presence;
    Liveness liveness;
    Enforcer enforcer;
    Stakes stakes;

    Inbox inbox;
    bool throttled;
    Parcel outbox; /* Fired in the client's marking, and to be sent when the link has settled. */
    unsigned n_replies; /* Since the client last spoke. */

    Task task;
    Grant grant;
    Work work;
    Patience patience;

    Journal journal;
    bool dirty;    /* The client has written, and can still undo. */
    bool undo_due; /* It has undone, or has left with such writes. */
    unsigned n_written_back;
} Session;

Session *session_new(House *house, const Pair *pair, int link, bool serial);
Session *session_copy(const Session *original, House *house);
void session_digest(const Session *session, GArray *words);
void session_free(Session *session);

/* Inputs. Each is to be followed by session_advance(). */
void session_hear_client(Session *session, const truce_signature *signature,
                         const truce_value *args);
void session_hear_server(Session *session, const truce_signature *signature,
                         const truce_value *args);
void session_hear_timer(Session *session, TimerKind timer);
void session_hear_closed(Session *session, Side side);

void session_advance(Session *session);

/* Closes the client's side, wherever it stands, and starts to clean up after it. */
void session_dismiss(Session *session);

/* For the tasks. */

/* Carries a move that has fired in the client's marking over to its claims. False after a fault. */
bool session_absorb(Session *session, Move move, bool holds_counted);

/* Puts a move that has fired in the client's marking into the outbox. */
void session_post(Session *session, Move move);

/* Works toward a goal. A failure dismisses the client or ends the run, as it must. */
Pursuit session_pursue(Session *session, Goal *goal);

void session_report(const Session *session, ReportKind kind, const Claim *claim,
                    const Hindrance *hindrance);

/* Waits for the guard. Returns true if it cannot, and the client has been dismissed instead. */
bool session_wait(Session *session, const Claim *claim, const Hindrance *hindrance);

/* Reports a field that got no value, and dismisses the client. */
void session_misfit(Session *session, Side receiver, Utterance message, Misfit misfit);

/* `parcel` is the answer that does not fit, or the write-back that cannot be made. */
void session_report_failed_undo(Session *session, const Claim *claim, const Parcel *parcel,
                                bool fatal);

static inline Marking *session_marking(const Session *session)
{
    return session->liveness.door.marking;
}

static inline void session_set_timer(const Session *session, TimerKind timer, int64_t microseconds)
{
    JointHost *host = session->house->desk.joint->host;

    host->set_timer(host, session->link, timer, microseconds);
}
