/* What is allowed in a protocol, but is likely to go wrong in use. */
#pragma once

#include "nets/lang/load.h"

/* Texts that start with FILE:LINE:COLUMN, in an array that frees them. The net must have passed
 * protocol_check(). A mend is tried before it is shown, which reads the files that the net uses. */
GPtrArray *warning_find_all(const Net *net, NetReader read);
