/* Whether an expression fits where it stands, and how to tell the user that it does not. */
#pragma once

#include "nets/model/expr.h"
#include "nets/model/source.h"
#include "runtime/value/signature.h"

/* "an integer", "a string" and so on. */
const char *typing_kind_text(truce_kind kind);

/* Whether some value could be of both types. Any two ranges pass: the engine checks integers as it
 * fires. */
bool typing_compatible(const truce_type *a, const truce_type *b);

/* These fail at `where`. `subject` is what has the wanted type: "field 'x'", "a guard". */
bool typing_check_kind(truce_kind kind, truce_kind wanted, const char *subject, Location where,
                       GError **error);
bool typing_check_type(const truce_type *type, const truce_type *wanted, const char *subject,
                       Location where, GError **error);
bool typing_check_value(truce_value value, const truce_type *wanted, const char *subject,
                        Location where, GError **error);
