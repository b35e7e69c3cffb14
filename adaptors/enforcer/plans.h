/* The ways that have been found through one server's net, kept for use on other resources.
 *
 * A plan names the focus instead of its values, and is filed under a summary of the marking that
 * looks only at counts and at the tokens about the focus. So a handful of plans serve a board of
 * any size, with any number of locks held. The summary can mislead, so a plan is only ever a hint:
 * it is played through on the real marking, under the goal's rules, before its first step is taken.
 */
#pragma once

#include "adaptors/enforcer/planner.h"

typedef struct Plans Plans;

/* The fit must outlive the plans. */
Plans *plans_new(const Fit *fit);
void plans_free(Plans *plans);

/* Good until the next call for the same plans. */
typedef struct {
    const Moves *way; /* Its first move is the one to send. */
    uint64_t hoped;   /* The plans_shape() hoped for when the server has answered that. */
    bool novel;       /* It took a search. */
} Advice;

/* The goal must not be met already, and the server must have nothing to say. Only a known plan with
 * fewer steps than `bound` will do, or two plans could lead to each other for ever. */
PathStatus plans_advise(Plans *plans, Marking *marking, const Goal *goal, unsigned bound,
                        Advice *advice);

/* A hash of how many tokens each place has. It is linear: the same change to two markings makes the
 * same difference. */
uint64_t plans_shape(const Marking *marking);
