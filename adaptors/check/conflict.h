/* Whether a client and a server can be joined directly, judged at a small size. */
#pragma once

#include "adaptors/joint/joint.h"

typedef enum {
    CONFLICT_NONE,
    CONFLICT_MAY_DEADLOCK, /* The nets agree, but clients can wait for each other while holding. */
    CONFLICT_RACE,         /* After `steps`, the client has a hold that the server does not give. */
    CONFLICT_UNDO,         /* The last of `steps` undoes for one side only. */
    CONFLICT_PROTOCOL,     /* `side` does not know, or does not allow, the last of `steps`. */
} ConflictKind;

typedef struct {
    ConflictKind kind;
    Side side;
    const Utterance *steps; /* A shortest way there, each message as its sender says it. */
    unsigned n_steps;
} Conflict;

/* Compares one kind of client with the server; both must have nets. Fails on a wrong `map` line. */
Conflict *conflict_find(const JointSpec *spec, unsigned kind, GError **error);
void conflict_free(Conflict *conflict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Conflict, conflict_free)
