/* Values for the fields of a message that nothing fixes. A type may have 2^64 of them, so a search
 * tries the few that the variable's traits make likely to matter. */
#pragma once

#include "nets/engine/binding.h"

typedef enum {
    GUESS_SMALL,  /* To stand for all behaviour at a small size: two values of each key. */
    GUESS_PLAN,   /* To get something done about the resource in focus. */
    GUESS_ANSWER, /* To answer a client: any resource that is the answerer's to pick. */
} GuessPurpose;

typedef struct {
    Sampler sampler;
    GuessPurpose purpose;
    const Marking *marking;
    const truce_value *focus; /* For GUESS_PLAN, a value or TRUCE_ANY for each resource field. */
    uint64_t fresh;           /* Where to start looking for a value that is not in use. */
} Guess;

Guess guess_new(GuessPurpose purpose, const Marking *marking);

/* Whether every value of an open variable is tried, and not just some one that works. */
bool guess_tries_each(const Variable *variable);

/* The value of a type that a number stands for. Consecutive numbers give different values while the
 * type lasts. The caller owns the result. */
truce_value guess_value(const truce_type *type, uint64_t number);
