/* Finding the name that a user probably meant. */
#pragma once

#include "nets/model/source.h"

/* Starts as `{.word = what was written}`. It borrows the word and the names that it is offered. */
typedef struct {
    const char *word;
    const char *best; /* NULL while nothing is near enough. */
    unsigned distance;
} Spelling;

void spelling_offer(Spelling *spelling, const char *name);

/* Offers each string of an array that ends in NULL, or each key of a tree. */
void spelling_offer_all(Spelling *spelling, const char *const *names);
void spelling_offer_tree(Spelling *spelling, GTree *tree);

/* Like location_error(), and ends in "; did you mean 'NAME'?" if some name was near. If none was,
 * it ends in `advice`, which may be NULL. */
bool spelling_error(GError **error, Location where, const Spelling *spelling, const char *advice,
                    const char *format, ...) G_GNUC_PRINTF(5, 6);
