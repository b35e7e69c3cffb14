/* Reflexes: exchanges that a session has once reasoned out, and now just repeats.
 *
 * Most of a client's messages are about one resource, its *focus*, and lead to at most one message
 * to the server and one answer. What the session does then depends on very little: the tokens of
 * the focus, the places with no fields, and whether there are tokens of other resources. That is
 * the key under which a recording of the exchange is kept, with the net change that it made.
 *
 * This holds only if the nets treat all resources alike, and look at others than the focus only by
 * asking whether a place is empty. For other nets there are no reflexes.
 */
#pragma once

#include "adaptors/joint/claims.h"
#include "adaptors/joint/parcel.h"
#include "adaptors/joint/report.h"

enum {
    REFLEX_MOST_LANES = 16,
    REFLEX_MOST_GRAINS = 2, /* Besides the empty one. */
    REFLEX_MOST_VARIANTS = 64,
    LANE_BITS = 4,
    LANE_FULL = (1U << LANE_BITS) - 1,
};

/* Somewhere that a session keeps count of resources between exchanges: a place of either net, or a
 * shelf of one of its sets of claims. */
typedef struct {
    const Place *place; /* NULL for a shelf. */
    Side side;
    unsigned set;
    Shelf shelf;
    Grain grain;
    uint8_t fields[NET_MAX_RESOURCE_FIELDS]; /* For each field of the place, the resource's. */
} Lane;

/* A small count for each lane, side by side. */
typedef uint64_t Counts;

typedef struct {
    Counts focus;     /* With the lanes that have no fields. */
    Counts others;    /* 1 where there is a token of another resource. */
    uint64_t details; /* The session's flags, and a hash of the fields that are inspected. */
} Key;

/* What each field of a message is: a field of the focus, or one of these. */
enum { STENCIL_CONSTANT = NET_MAX_RESOURCE_FIELDS, STENCIL_PAYLOAD };

typedef struct {
    const truce_signature *signature; /* NULL if there is no such message in the exchange. */
    unsigned n_fields;
    bool bare; /* Every field is payload. */
    uint8_t sources[TRUCE_MAX_FIELDS];
    truce_value constants[TRUCE_MAX_FIELDS];
} Stencil;

/* A claim on the focus, so many times. The count is 0 if there is none. */
typedef struct {
    uint8_t shelf, count;
} Stake;

typedef struct Trigger Trigger;

typedef struct {
    const Trigger *trigger;
    Key key;
    bool works; /* If not, it only counts the recordings that came to nothing. */
    uint8_t n_failures;

    Counts after;
    Stake admission, release; /* At the guard. */
    Stake reported;
    ReportKind report;
    uint64_t hoped; /* How the shape of the server's marking should change. */
    Stencil step, answer, reply;
} Reflex;

/* The reflexes to one message of the client. */
struct Trigger {
    const truce_signature *signature;
    unsigned n_fields;
    bool eligible, is_action;
    uint8_t focus[NET_MAX_RESOURCE_FIELDS]; /* Which of its fields, or NET_EVERY. */
    Grain grain;
    bool leading;       /* They are its first, in order, so its arguments will do for the focus. */
    uint32_t inspected; /* The other fields that either net looks at, a bit for each. */
    unsigned n;
    Reflex **variants;
};

typedef struct {
    unsigned n_grains; /* The lanes are added as they are first seen in use, and so are these. */
    Grain grains[REFLEX_MOST_GRAINS];
    Counts lanes_of[REFLEX_MOST_GRAINS]; /* LANE_FULL for each lane of that grain. */
    unsigned n_lanes;
    Lane lanes[REFLEX_MOST_LANES];

    unsigned widest; /* The most fields of any message. */
    bool has_strings;
    unsigned n_triggers;
    Trigger triggers[];
} Reflexes;

/* NULL unless the nets allow reflexes. They must name resources in the same way. */
Reflexes *reflexes_new(const Net *client, const Net *server);
void reflexes_free(Reflexes *reflexes);

/* The number of a lane, which is added if need be. -1 if there is no room, or if a focus could not
 * pick out one token of the place. */
int reflexes_place_lane(Reflexes *reflexes, const Place *place, Side side);
int reflexes_shelf_lane(Reflexes *reflexes, unsigned set, Shelf shelf);

/* What a field of a message is, as far as its own net goes. */
uint8_t reflexes_classify(const Message *message, unsigned field);

static inline Reflex *trigger_find(const Trigger *trigger, Key key)
{
    for (unsigned i = 0; i < trigger->n; i++) {
        const Key *known = &trigger->variants[i]->key;
        if (known->focus == key.focus && known->others == key.others &&
            known->details == key.details)
            return trigger->variants[i];
    }
    return NULL;
}

/* A new reflex that does not work yet, or NULL if the trigger has as many as it may. */
Reflex *trigger_add(Trigger *trigger, Key key);

void stencil_clear(Stencil *stencil);
void reflex_clear(Reflex *reflex);
