/* JSON as text that is checked and never converted. A parser would round its numbers, merge its
 * repeated keys, or refuse them. */
#pragma once

#include "runtime/value/value.h"

/* Arrays and objects inside each other in a json field. A line puts two more around it. */
enum { VERBATIM_MAX_DEPTH = 2046 };

const char *verbatim_skip_blanks(const char *at, const char *end);

/* The end of the value that starts right here, or NULL if there is none within that depth. */
const char *verbatim_skip_value(const char *at, const char *end, unsigned depth);

/* Whether a string is one JSON value, with nothing but blanks around it. */
bool verbatim_is_valid(truce_value string);
