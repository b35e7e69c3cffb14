/* Clients and a server that do, at random, whatever their nets allow, around an adaptor in a
 * fixture. The nets must speak of Get and Set on a 3 x 3 bank, as bank.l2net does, and may
 * add the Spread of two_at_once.l2net. */
#pragma once

#include "tests/adaptors/fixture.h"
#include "tests/adaptors/ledger.h"

typedef struct {
    Marking *marking;
    GQueue outgoing; /* Of Parcel: said, and still on its way to the joint. */
} Party;

typedef struct {
    Party party;
    int moves_left;
    int dies_in;      /* Moves until it does; negative for never. */
    bool backing_off; /* It has been refused, and is on its way to rest. */
    bool left, hung_up;
    int cell; /* Of the open Get. */
    int64_t
        known[LEDGER_CELLS]; /* What must be in each cell that it holds; -1 if it has not looked. */
} Client;

typedef struct {
    Party party;
    int64_t before[LEDGER_CELLS]; /* What an undo restores; -1 where nothing was written. */
    unsigned first_write;         /* In the ledger's order, since the link was at rest. */
    int64_t value;                /* What the open Get found. */
} Till;

typedef struct {
    Fixture *fixture;
    Ledger ledger;
    Client clients[FIXTURE_LINKS];
    Till tills[FIXTURE_LINKS]; /* The server's side of each link. */
    int64_t cells[LEDGER_CELLS];
    int outsider_cell;   /* That it holds, or -1. */
    unsigned n_setbacks; /* Holds taken away and rollbacks, by the server's own decision. */
    GString *story;
    const char *fault;
} World;

typedef struct {
    const unsigned *kinds;
    int n_clients;
    int n_moves; /* For each. */
    bool with_deaths;
} Cast;

/* Runs the clients until all have left, and tells every message in `story`. Returns what went
 * wrong, or NULL. */
const char *world_run(Fixture *fixture, Cast cast, GString *story);

/* For the parties. Each step returns whether it had anything to do. */
bool world_step_client(World *world, int link);
bool world_step_server(World *world, int link);
bool world_step_outsider(World *world);

/* Fires a move in a party's marking and sends its message, with `values`, if given, in the fields
 * whose names end in "value". */
void world_say(World *world, int link, Side side, Move move, const truce_value *values);

/* Takes a message from the joint and fires it. False if there is none. */
bool world_hear(World *world, int link, Side side, Parcel *parcel);

/* The cell of one of an action's resources, and what the action writes there. */
int world_cell(const Parcel *action, unsigned resource);
int64_t world_value(const Parcel *action, unsigned resource);

Claim world_claim(int cell, Mode mode);
bool world_can_undo(const Net *net);
int world_roll(World *world, int n);
