/* Changing a marking by the rules of its net. */
#pragma once

#include "nets/engine/binding.h"

/* Fires an enabled move: takes, then drains, then puts. The changes are appended to `trail`. */
void firing_apply(Marking *marking, Move move, Trail *trail);

/* The trail_effect() that the move would have. The marking and the trail end as they began. */
uint64_t firing_effect(Marking *marking, Move move, Trail *trail);

typedef enum {
    FIRING_OK,
    FIRING_FORBIDDEN, /* No transition of the message is enabled. */
    FIRING_AMBIGUOUS, /* The message has two different outcomes. */
} FiringStatus;

/* Finds the one move that a message stands for, and appends it to `moves` on FIRING_OK. A field
 * that is TRUCE_ANY in `args` is filled from the marking. */
FiringStatus firing_find(Marking *marking, const Message *message, const truce_value *args,
                         Moves *moves);
