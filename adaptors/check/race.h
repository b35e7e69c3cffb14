/* A client's message and a server's that are enabled together may pass each other on the wire. Each
 * end then sees its own first, so the net must allow both orders. */
#pragma once

#include "adaptors/check/survey.h"

/* Two edges from one state. Once `first` has fired, the message of `second` is forbidden. */
typedef struct {
    unsigned first, second;
} Race;

/* Of Race: for each ordered pair of messages that has one, that which is nearest the start. */
GArray *race_find_all(Survey *survey);

/* Finds the move by which the second message fires after the first. Returns the marking between the
 * two, which is lent, or NULL if there is no such move. */
Marking *race_follow(Survey *survey, Race pair, Moves *found);

/* The race of the messages with these indexes, or NULL. */
const Race *race_lookup(const Survey *survey, const GArray *races, unsigned first, unsigned second);

/* Whether a transition, from this index on, lets two messages cross so that the two ends of the
 * link are left with different markings. */
bool race_splits_ends(Survey *survey, unsigned first_transition);

static inline const Transition *race_transition(const Survey *survey, unsigned edge)
{
    return space_move(survey->space, edge).transition;
}

/* The index of the message on an edge. */
static inline unsigned race_message(const Survey *survey, unsigned edge)
{
    return race_transition(survey, edge)->message->signature->index;
}
