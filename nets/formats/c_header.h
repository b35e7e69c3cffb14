/* The component compiler: a net's messages as typed C, over truce.h. */
#pragma once

#include "nets/model/net.h"

/* The text of the header, in ASCII. Errors are in the SOURCE_ERROR domain. */
char *c_header_write(const Net *net, GError **error);
