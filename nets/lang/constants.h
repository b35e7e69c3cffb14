/* The names that have one value wherever they are used: constants, and members of enumerations. */
#pragma once

#include "runtime/value/value.h"

typedef struct {
    GTree *values; /* From name to truce_value. */
    size_t folded; /* Bytes of text that constant expressions have worked on. */
} Constants;

/* They start with `true` and `false`. */
void constants_init(Constants *constants);
void constants_clear(Constants *constants);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Constants, constants_clear)

/* Copies both. */
void constants_add(Constants *constants, const char *name, truce_value value);
const truce_value *constants_find(const Constants *constants, const char *name);
