/* Transitions, from their text to the normal form of nets/model/net.h. Both functions start at the
 * name, and read to the end of the statement. */
#pragma once

#include "nets/lang/draft.h"

bool transition_read(Draft *draft, Lexer *lexer);
bool transition_read_step(Draft *draft, Lexer *lexer);
