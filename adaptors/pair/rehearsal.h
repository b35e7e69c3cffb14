/* Plays a client's hardest kind of section against a server that grants every request, with the
 * planner that will do it for real. */
#pragma once

#include "adaptors/enforcer/planner.h"

/* What the client does in one section. */
typedef struct {
    const Fit *fit;
    Mode first_mode, mode; /* Of the first piece, and of the others. */
    unsigned n_pieces;     /* Held at once, and worked on. */
    GPtrArray *alone;      /* The server's actions that may come with no hold to cover them, */
    GPtrArray *beside;     /* and those of them that may while it has claims. */
    bool rolls;            /* It then lets the first piece go, and takes another. */
    bool needs_release;    /* When it lets a piece go, the server must too. */
    bool undoes;           /* It ends by undoing, */
    bool undoes_in_place;  /* and keeps its holds through that. */
} Script;

/* On failure, `why` says what the server cannot do. */
bool rehearsal_run(const Script *script, GString *why);
