/* Recording an exchange, to make a reflex of it. The session reasons as always, and the tape
 * watches for anything that a reflex could not repeat. */
#pragma once

#include "adaptors/session/session.h"

/* The pad must have been closed. Does nothing if `reflex` is NULL, or has been recorded in vain too
 * often. */
void tape_start(Session *session, Reflex *reflex, const truce_value *focus);

/* The exchange is over. If the session is calm again, the reflex may now work. */
void tape_finish(Session *session);

/* Something has come between that is no fault of the exchange. */
void tape_stop(Session *session);

void tape_free(Tape *tape);

/* These do nothing unless the session is taping. */
void tape_spoil(Session *session);
void tape_note_admission(Session *session, const Claim *claim);
void tape_note_release(Session *session, const Claim *claim, int64_t count);
void tape_note_report(Session *session, ReportKind kind, const Claim *claim);
