/* Guessing the transition that a race lacks. */
#pragma once

#include "adaptors/check/race.h"

/* What a mend asks to be absent, so as not to compete with the message's other transitions. */
typedef enum {
    CAUTION_HOLDS = 1, /* Holds on the resource that a request is about. */
    CAUTION_TAKEN = 2, /* The tokens that the message needed, and that the first one took. */
} Caution;

/* A transition, as a net would spell it, that is meant to allow the second message after the first.
 * Only trying it tells whether it does. NULL if it would allow unlocked work at any time. The
 * caller frees it. */
char *mend_spell(Survey *survey, Race race, unsigned cautions);

/* The same, but meant to end where the other order does. NULL if that is forbidden too. */
char *mend_spell_difference(Survey *survey, Race race);
