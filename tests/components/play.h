/* One seeded run of actors on a small whiteboard, under the oracle's eye. */
#pragma once

#include "tests/components/oracle.h"

enum { PLAY_ACTORS = 5 };

typedef enum { JOINED_DIRECTLY, JOINED_BY_ADAPTOR, JOINED_SERIALLY } Joining;

/* The seed decides the delays, the moves, and who dies when. */
typedef struct {
    uint32_t seed;
    Joining joining;
    unsigned board;               /* Its locking. */
    unsigned habits[PLAY_ACTORS]; /* The locking of each actor behind the joint. */
    bool pushy;                   /* All but one are there to keep that one from its locks. */
    bool deaths;                  /* Two of those die, and maybe the outsider. */
    bool outsider;                /* One more actor has the board's locking, and no joint. */
} Play;

/* A play in which every actor has the same habit. */
Play play_of(unsigned habit, unsigned board, Joining joining, uint32_t seed);

/* The account of a broken promise ends with all that is needed to run the play again. */
Finding play_run(const Repertoire *repertoire, const Play *play);

/* The same, but a broken promise fails the test. */
Finding play_run_well(const Repertoire *repertoire, const Play *play);

/* How many times over to run each play: TRUCE_SEEDS, or 1. */
unsigned play_rounds(void);
