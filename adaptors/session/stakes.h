/* The book-keeping of a session's claims: it keeps the guard's counts and the enforcer's kept
 * pieces in step with what the client holds and has touched. */
#pragma once

#include "adaptors/session/session.h"

/* What the guard is asked for, for a claim in the server's terms. */
static inline Claim stakes_widen(const Session *session, const Claim *claim)
{
    return claim_widen(claim, session->pair->fit.width);
}

/* A hold of the client, by one chart of the atlas. The caller owns the claim on success; on failure
 * the client has been dismissed. */
bool stakes_translate(Session *session, Move move, const Claim *hold, unsigned chart, Claim *claim);

/* Takes one count at the guard, which must have no obstacle to it. */
void stakes_admit(Session *session, const Claim *claim);

/* Gives up one count at the guard, once the link has let go. */
void stakes_end(Session *session, const Claim *claim);

/* Gives up a claim that has its count at the guard and, if it is a piece, is kept. */
void stakes_drop(Session *session, const Claim *claim);

/* Carries over the changes to holding places that a move has left in the desk's trail. With
 * `holds_counted`, its new holds have been admitted and covered already. */
bool stakes_follow(Session *session, Move move, bool holds_counted);

/* For a client that is gone. */
void stakes_drop_holds(Session *session);
void stakes_drop_touched(Session *session);

/* Releases at the guard what the link has let go. With `abandon`, all that is ending. */
void stakes_release(Session *session, bool abandon);
