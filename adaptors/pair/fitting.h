/* Chooses how a client is fitted to the server: at which grain to lock, whether to share, and how
 * to undo. The candidates are rehearsed in order of how little waiting they cause. */
#pragma once

#include "adaptors/pair/pair.h"

/* Sets the pair's terms, fit and remedies. If nothing fits, `why` says why the best did not. */
bool fitting_choose(Pair *pair, GString *why);
