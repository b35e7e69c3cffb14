/* Whether a net is fit to be a protocol, judged at a small size. */
#pragma once

#include "nets/model/net.h"

/* Fails, pointing into the net, on what would make an adaptor unsafe or stuck. */
bool protocol_check(const Net *net, GError **error);
