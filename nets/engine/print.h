/* Markings and messages, spelled as a net would spell them. */
#pragma once

#include "nets/engine/binding.h"

/* Appends, say, "idle, 2 * held(1, 2)". Places that start full are left out, and a long list is cut
 * short with a count of the rest. */
void marking_print(GString *out, const Marking *marking);

/* Appends, say, "Lock(1, 2)". */
void message_print(GString *out, const truce_signature *signature, const truce_value *args);

/* Appends the messages that the moves stand for, with commas between them. */
void moves_print(GString *out, const Moves *moves);
