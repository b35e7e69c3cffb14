/* A session serves one client: it joins the client's liveness module to the guard and to the
 * enforcer of its link.
 *
 * It does one task at a time, and between tasks it *settles*: the link gives back what is no longer
 * claimed, and then the guard hears of it. Only a settled session answers its client or reads the
 * client's next message. That one rule is why a commit is finished at the server before it is
 * confirmed, why a claim outlasts its actions, and why one transaction never runs into the next.
 * Only while a grant waits for the server, which can take for ever, are requests read, and those
 * answered that ask nothing of the link.
 *
 * Nothing here remembers a place in the code. After every input, the session looks at its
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
    const GQueue *woken; /* The guard's. */
    Moves step;          /* Scratch, for retracing. */
    bool winding_down;
    bool failed;  /* There has been a fatal fault, so every client is to be sent away, */
    bool cleared; /* and that has been done. */
} House;

/* The client's claims, in the server's terms. Each distinct one has a count at the guard, but for
 * those that are visited or forfeited. */
typedef struct {
    Claims holds;     /* One for each token in a holding place. */
    Claims touched;   /* Pieces that stay claimed until the section is over. */
    Claims visited;   /* What has been locked, at first touch, under holds that are too wide. */
    Claims ending;    /* Given up by the client, and to be released when the link has let go. */
    Claims retained;  /* The same, where the server could not let go when it was asked. */
    Claims forfeited; /* Taken or undone by an event, which the client may not have heard. */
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

/* One of an action's resources. */
typedef struct {
    Claim claim;
    Tenure tenure;
    uint8_t access; /* Which, as the server's net lists them. */
} Reach;

typedef struct {
    Parcel action;   /* In the server's terms. */
    Parcel original; /* In the client's, if its result may need a field of it. */
    unsigned n_reaches, n_covered, n_saved;
    Reach reaches[NET_MAX_ACCESSES];
    bool is_stale; /* Something that it relies on has been taken away. */
} Work;

typedef struct {
    uint64_t token; /* A hash of the request's. */
    int64_t left;   /* Microseconds. */
} Deadline;

typedef struct {
    Parcel cause;   /* The server's message. Empty unless there is something to mend. */
    bool owes_undo; /* The client has yet to hear that its writes are undone. */
} Mending;

typedef enum { PATIENCE_FRESH, PATIENCE_RUNNING, PATIENCE_SPENT } Patience;

typedef enum {
    PRESENCE_HERE,
    PRESENCE_HUNG_UP, /* It has left, but what it sent first still counts. */
    PRESENCE_GONE,    /* Its side is closed, and it is being cleaned up after. */
    PRESENCE_ENDED,
} Presence;

/* The counts of one resource, in the lanes of one grain. */
typedef struct {
    Counts counts;
    Counts stored; /* What the session's markings and sets say. */
    Grain grain;
    truce_value fields[NET_MAX_RESOURCE_FIELDS];
} Note;

enum { PAD_NOTES = 8 };

/* A write-back cache, for reflexes, in front of the session's markings and sets of claims. */
typedef struct {
    Counts common, stored; /* In the lanes that have no fields. */
    Counts elsewhere;      /* 1 where there are tokens that no note has, */
    uint64_t flags;
    unsigned n_notes, next_victim;
    Note notes[PAD_NOTES];
    int64_t unnoted[REFLEX_MOST_LANES]; /* and how many. */
} Pad;

enum { RECENT_EXCHANGES = DOOR_HISTORY / 2 };

/* The last few reflexes, which the doors have not heard of. */
typedef struct {
    uint64_t n;
    const Reflex *reflexes[RECENT_EXCHANGES];
    truce_value *args; /* For each, the client's and then the server's. NULL until there is one. */
} Recent;

typedef struct Tape Tape;

/* What a reflex needs comes first. */
typedef struct {
    House *house;
    JointHost *host;    /* The house's, and */
    Reflexes *reflexes; /* the pair's, each a few loads nearer. */
    const Pair *pair;
    int link;
    Presence presence;

    bool calm;   /* It is settled, with nothing to do and nothing owed, so a reflex may act. */
    bool taping; /* The exchange in hand is being recorded, */
    Tape *tape;  /* here. NULL until the first is. */
    const Reflex
        *reflex; /* That awaits the server's answer, in the newest of the recent exchanges. */
    Recent recent;
    Pad pad; /* In use while it is calm or has a reflex under way. */

    Liveness liveness;
    Enforcer enforcer;
    Stakes stakes;

    Inbox inbox;
    bool throttled;
    Parcel outbox; /* Fired in the client's marking, and to be sent when the link has settled. */
    Trail unsent;  /* What that firing changed, if the server can yet make it untrue. */
    Inbox news;    /* Events, in the client's terms. */
    unsigned n_replies; /* Since the client last spoke. */

    Task task;
    Grant grant;
    Work work;
    Patience patience;
    GArray *deadlines; /* NULL until there is one. */
    bool hurried;      /* Something may be due to the client though the link is busy. */
    Mending mending;

    Journal journal;
    bool dirty;    /* The client has written, and can still undo. */
    bool undo_due; /* It has undone, or has left with such writes. */
    bool undone_by_server;
    unsigned n_written_back;
} Session;

Session *session_new(House *house, const Pair *pair, int link, bool serial);
Session *session_copy(const Session *original, House *house);
void session_digest(const Session *session, GArray *words);
void session_free(Session *session);

/* Inputs. Each does all that it makes possible, for this session. */
void session_hear_client(Session *session, const truce_signature *signature,
                         const truce_value *args);
void session_hear_server(Session *session, const truce_signature *signature,
                         const truce_value *args);
void session_hear_timer(Session *session, TimerKind timer);
void session_hear_closed(Session *session, Side side);

/* For when something outside the session has changed: the guard, or the house. */
void session_advance(Session *session);

Report session_describe_wait(Session *session);

/* Closes the client's side, wherever it stands, and starts to clean up after it. */
void session_dismiss(Session *session);

/* For the tasks. */

/* Reasons out a message from the client, no further than the step that the enforcer is dictated. */
void session_retrace(Session *session, const Message *message, const truce_value *args);

/* Carries a move that has fired in the client's marking over to its claims. False after a fault. */
bool session_absorb(Session *session, Move move, bool holds_counted);

/* Puts a move that has fired in the client's marking into the outbox. */
void session_post(Session *session, Move move);

/* Both of those, for a reply or a result. */
void session_answer(Session *session, Move move, bool holds_counted);

/* Sends what is in the outbox, if anything is. */
void session_deliver(Session *session);

/* Fires a move in the client's marking and sends it at once, whatever the link is doing. */
void session_tell(Session *session, Move move);

/* Reads the oldest message in the inbox. */
void session_read(Session *session);

/* Works toward a goal. A failure dismisses the client or ends the run, as it must. */
Pursuit session_pursue(Session *session, Goal *goal);

void session_report(Session *session, ReportKind kind, const Claim *claim,
                    const Hindrance *hindrance);

/* Waits for the guard. Returns true if it cannot, and the client has been dismissed instead. */
bool session_wait(Session *session, const Claim *claim, const Hindrance *hindrance, bool refusable);

/* Reports a field that got no value, and dismisses the client. */
void session_misfit(Session *session, Side receiver, Utterance message, Misfit misfit);

void session_report_setback(Session *session, ReportKind kind, const Claim *lost, Utterance cause);

/* `parcel` is the answer that does not fit, or NULL. */
void session_report_failed_undo(Session *session, const Claim *claim, const Parcel *parcel,
                                bool fatal);

static inline Marking *session_marking(const Session *session)
{
    return session->liveness.door.marking;
}

/* All that a settled session remembers besides its markings, claims and journal. */
static inline uint64_t session_flags(const Session *session)
{
    return session->undone_by_server << 4 | session->enforcer.wrote << 3 | session->dirty << 2 |
           session->enforcer.open << 1 | session->enforcer.in_transaction;
}

static inline void session_send(const Session *session, Side to, const truce_signature *signature,
                                const truce_value *args)
{
    session->host->send(session->host, session->link, to, signature, args);
}

static inline int64_t session_set_timer(const Session *session, TimerKind timer,
                                        int64_t microseconds)
{
    return session->host->set_timer(session->host, session->link, timer, microseconds);
}
