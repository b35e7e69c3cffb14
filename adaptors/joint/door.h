/* One side of one link, as its net sees it: the marking, and the last few messages. */
#pragma once

#include "adaptors/joint/joint.h"
#include "adaptors/joint/parcel.h"
#include "nets/engine/firing.h"

/* What the doors of one joint share. The lists are scratch, kept to save allocations. */
typedef struct {
    Joint *joint;
    Moves moves;
    Trail trail;
} Desk;

void desk_clear(Desk *desk);

enum { DOOR_HISTORY = 8 };

typedef struct Door Door;
struct Door {
    Desk *desk;
    int link;
    Side side;
    Marking *marking;

    unsigned n_heard, widest; /* A ring, for reports only. It is no part of the joint's state. */
    const truce_signature *heard[DOOR_HISTORY];
    truce_value *heard_args;

    /* Told of each move before it fires, if not NULL. A copy has none. */
    void (*witness)(void *data, const Door *door, Move move);
    void *witness_data;
};

void door_init(Door *door, const Net *net, Desk *desk, int link, Side side);
void door_init_copy(Door *door, const Door *original, Desk *desk);
void door_clear(Door *door);

/* Fires a message, and fills the fields that are TRUCE_ANY from the marking. The move, and the
 * changes in the desk's trail, are good until the desk is next used. If the net does not allow the
 * message, reports that and returns a move with no transition. */
Move door_fire(Door *door, const Message *message, const truce_value *args, bool fatal);

/* Fires a move that is known to be enabled. Its changes are in the desk's trail. */
void door_apply(Door *door, Move move);

/* Adds a message to the ring, without firing it. */
void door_remember(Door *door, const truce_signature *signature, const truce_value *args);

/* Reports a fault, with the marking, the last few messages and what the net would allow from the
 * sender of `report.message`. */
void door_blame(Door *door, Report report);

static inline JointHost *door_host(const Door *door)
{
    return door->desk->joint->host;
}

/* Sends a message to this side. */
static inline void door_send(const Door *door, const truce_signature *signature,
                             const truce_value *args)
{
    door_host(door)->send(door_host(door), door->link, door->side, signature, args);
}

static inline bool door_reports(const Door *door, ReportKind kind)
{
    return !(door_host(door)->muted >> kind & 1);
}

/* Sends a report about this link, unless its kind is muted. */
void door_report(const Door *door, Report report);

/* The latest message that was fired. There must be one. */
Utterance door_last_heard(const Door *door);

/* A report that the client waits for the server, with the last message that it sent, if that is
 * known. */
Report door_describe_wait(const Door *door);

/* Appends the replies and results that the marking allows, one for each token that they answer. */
unsigned door_answers(Marking *marking, const Sampler *sampler, unsigned most, Moves *moves);

/* Whether the server has still to say something. */
bool door_is_owed(Marking *marking, Moves *scratch);
