/* A protocol's small state space, with what each state holds, and the means to ask which states
 * lead to which. A set of states is an array of bool, which the caller frees. */
#pragma once

#include "adaptors/joint/claim.h"
#include "nets/search/space.h"

/* What an edge does, a bit for each. */
typedef enum {
    DEED_REQUEST = 1U << TRUCE_REQUEST,
    DEED_REPLY = 1U << TRUCE_REPLY,
    DEED_ACTION = 1U << TRUCE_ACTION,
    DEED_RESULT = 1U << TRUCE_RESULT,
    DEED_EVENT = 1U << TRUCE_EVENT,
    DEED_GAIN = 1U << 8,      /* Something is held that was not. */
    DEED_LOSS = 1U << 9,      /* Something is no longer held. */
    DEED_TOUCH = 1U << 10,    /* An action on a resource. */
    DEED_UNHELD = 1U << 11,   /* The same, with no hold to cover it. */
    DEED_UNDO = 1U << 12,     /* The client has its writes undone. */
    DEED_TO_REST = 1U << 13,  /* It ends at rest. */
    DEED_CROWD = 1U << 14,    /* It commits the link to going past the small size. */
    DEED_ROLLBACK = 1U << 15, /* Its writes are undone, by its choice or not. */
} Deed;

typedef struct {
    const Net *net;
    Space *space;
    unsigned *deeds;      /* For each edge. */
    bool *crowded;        /* Past the small size, or bound to get there. */
    GArray *holds;        /* Of Claim. */
    unsigned *first_hold; /* For each state, and one more. */
} Survey;

/* The net must have no steps. */
Survey *survey_new(const Net *net);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* The states that an edge with one of these deeds leaves, and those, not at rest, that one enters.
 */
bool *survey_sources(const Survey *survey, unsigned deeds);
bool *survey_targets(const Survey *survey, unsigned deeds);

/* Adds to a set the states that lead to it, or that it leads to, by edges with none of `avoid`. */
void survey_spread_back(const Survey *survey, bool *states, unsigned avoid);
void survey_spread_on(const Survey *survey, bool *states, unsigned avoid);

/* The states that can come to rest by edges with none of `avoid`. Unknown ones are trusted to.
 * Nobody can count on an event. */
bool *survey_can_rest(const Survey *survey, unsigned avoid);

bool survey_state_has(const Survey *survey, unsigned state, unsigned deeds);
bool survey_state_covers(const Survey *survey, unsigned state, const Claim *claim);

/* What the action on an edge touches with no hold to cover it. Returns how many. */
unsigned survey_unheld(const Survey *survey, unsigned edge, Claim reaches[NET_MAX_ACCESSES]);

static inline unsigned survey_n_holds(const Survey *survey, unsigned state)
{
    return survey->first_hold[state + 1] - survey->first_hold[state];
}

static inline const Claim *survey_hold(const Survey *survey, unsigned state, unsigned i)
{
    return &g_array_index(survey->holds, Claim, survey->first_hold[state] + i);
}
