/* A request *withdraws* another if it takes away the token that a grant was waiting for. A net must
 * still allow that grant afterwards, since the two can cross, but nobody wants it. */
#pragma once

#include "adaptors/check/profile.h"

/* Marks the grants that follow a withdrawal, where a refusal can be given instead. The refusals
 * must be known. */
void withdrawal_find_unwanted(Profile *profile);
