/* The shortest way from a marking to a goal, by breadth-first search. */
#pragma once

#include "nets/engine/firing.h"

/* What is sought, and by which moves. A phase is whatever the quest must remember of the way so
 * far, as a small number. The callbacks may search further, if they leave the marking as it was. */
typedef struct Quest Quest;
struct Quest {
    /* Appends the moves that are worth a try, the most promising first. */
    void (*offer)(Quest *quest, Marking *marking, unsigned phase, Moves *moves);

    /* Whether a move that has just made the changes from number `first` on may be part of the way.
     * NULL admits all. */
    bool (*admits)(Quest *quest, Marking *marking, Move move, const Trail *trail, unsigned first,
                   unsigned *phase);

    bool (*reached)(Quest *quest, Marking *marking, unsigned phase);

    unsigned phase; /* At the start. */
    unsigned longest;
    int64_t *budget; /* Moves that may still be tried. Nested searches can share it. */
};

typedef enum { PATH_FOUND, PATH_NONE, PATH_GAVE_UP } PathStatus;

/* Appends the way to `path`, unless that is NULL. The marking ends as it began. */
PathStatus path_search(Marking *marking, Quest *quest, Moves *path);
