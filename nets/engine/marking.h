/* The tokens in a net's places, and a record of changes to them that can be taken back. */
#pragma once

#include "nets/engine/bag.h"
#include "nets/model/net.h"

typedef struct {
    const Net *net;
    int64_t unrest; /* Tokens in places that start empty and are not lasting. */
    Bag bags[];     /* One for each place. */
} Marking;

typedef struct {
    const Place *place;
    int64_t count; /* Negative for tokens taken. */
    unsigned at;
} Change;

/* Starts zeroed. It keeps the strings of the tokens that it records alive. */
typedef struct {
    Change *changes;
    unsigned n_changes, room_changes;
    truce_value *values;
    unsigned n_values, room_values;
} Trail;

Marking *marking_new(const Net *net);
Marking *marking_copy(const Marking *marking);
void marking_free(Marking *marking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Marking, marking_free)

bool marking_equal(Marking *a, Marking *b);
uint64_t marking_hash(const Marking *marking);

/* Adds tokens, or with a negative count takes tokens that are there. */
static inline void marking_change(Marking *marking, const Place *place, const truce_value *token,
                                  int64_t count)
{
    if (place_counts_against_rest(place))
        marking->unrest += count;
    bag_add(&marking->bags[place->index], token, count);
}

/* The same, and records it. */
void marking_add(Marking *marking, const Place *place, const truce_value *token, int64_t count,
                 Trail *trail);

/* Takes back all but the first `n_changes` changes of the trail. */
void marking_rewind(Marking *marking, Trail *trail, unsigned n_changes);

static inline bool marking_at_rest(const Marking *marking)
{
    return marking->unrest == 0;
}

static inline const truce_value *trail_token(const Trail *trail, const Change *change)
{
    return trail->values + change->at;
}

/* A hash of the net effect of the changes from number `first` on: 0 if they cancel out, and the
 * same for any two ways from one marking to another. */
uint64_t trail_effect(const Trail *trail, unsigned first);

void trail_init_copy(Trail *trail, const Trail *original);

/* Forgets the changes and leaves them made. */
void trail_reset(Trail *trail);
void trail_clear(Trail *trail);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trail, trail_clear)
