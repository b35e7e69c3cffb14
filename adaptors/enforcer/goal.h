/* What the enforcer may be asked to bring about on a link to the server, and the rules that every
 * way there must keep. The search and the check of a cached plan both judge by these. */
#pragma once

#include "adaptors/check/profile.h"
#include "adaptors/joint/claims.h"
#include "adaptors/joint/parcel.h"
#include "nets/engine/firing.h"

/* How one kind of client is fitted to the server. */
typedef struct {
    const Net *server;
    const Manner *manners; /* Of its transitions. */
    Grain grain;           /* Of the locks that are taken. A *piece* is what one of them covers. */
    Grain width;          /* Of the claims: the grain, or less where taking a lock disturbs more. */
    bool transactional;   /* The server has a request that undoes, */
    bool can_lose_writes; /* or it can undo on its own. */

    /* What the client may go on to need, and a plan must therefore leave possible. */
    bool many;                /* Another piece. */
    bool upgrades;            /* An exclusive hold on a piece that is shared. */
    bool undoes;              /* To have its writes taken back by the server. */
    const GPtrArray *actions; /* Of the server's Messages. */
} Fit;

typedef enum {
    GOAL_COVER, /* Hold the piece that the focus lies in. */
    GOAL_ACT,   /* Send the action, and get its result. */
    GOAL_TIDY,  /* Be left with fewer tokens than `below`. */
    GOAL_UNDO,  /* Have the server take the writes back. */
} GoalKind;

typedef struct {
    GoalKind kind;
    Claim focus;          /* No hold may be taken that its widening does not cover. */
    const Parcel *action; /* Its open fields are filled from the marking. */
    bool cover;           /* The action is not to be sent until the piece is held. */
    bool open;            /* The server's transaction is not to end, and an action must be in it. */
    bool desperate;       /* Any hold may be taken on the way. */
    bool may_undo;        /* So may the server be asked to undo. */
    int64_t below;
    Claims *kept; /* The pieces that must not be let go. */
} Goal;

/* What a way has done so far, a bit for each. */
enum { PHASE_IN_TRANSACTION = 1, PHASE_SENT = 2, PHASE_ANSWERED = 4 };

static inline Claim fit_piece(const Fit *fit, const Claim *claim)
{
    return claim_widen(claim, fit->grain);
}

/* Whether one lock at the server covers the claim. */
static inline bool fit_is_piece(const Fit *fit, const Claim *claim)
{
    return fit->server->n_holding && !(fit->grain & ~claim_grain(claim));
}

/* Whether an action has resources, and one lock covers each. */
bool fit_touches_pieces(const Fit *fit, const Message *action);

/* Adds to a way's phase what a move has done. `action` is the goal's, or NULL. */
unsigned goal_next_phase(const Message *action, const Message *message, unsigned phase);

unsigned goal_first_phase(const Goal *goal, Marking *marking);

/* Asked before a move fires. */
bool goal_permits(const Goal *goal, const Fit *fit, Marking *marking, Move move);

/* Asked after it has made the changes from number `first` on. */
bool goal_admits(const Goal *goal, Marking *marking, Move move, const Trail *trail, unsigned first,
                 unsigned *phase, Moves *scratch);

/* Whether the goal is met, supposing that the server has nothing more to say. */
bool goal_is_met(const Goal *goal, const Fit *fit, Marking *marking, unsigned phase);

/* Finds a kept piece that the changes from number `first` on let go of. It is lent by `kept`. */
bool goal_find_loss(Claims *kept, Marking *marking, const Trail *trail, unsigned first,
                    Claim *lost);

/* Whether the link has the tokens that a request to undo would need. */
bool goal_in_transaction(const Marking *marking);
