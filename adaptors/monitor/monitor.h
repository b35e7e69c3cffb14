/* The joint of a direct connection. It passes every message on, and watches. */
#pragma once

#include "adaptors/joint/joint.h"

/* Any net of the spec may be NULL. A side with no net speaks the protocol of the other side of its
 * link, and if neither has one the messages are untyped. Fails on a wrong `map` line. */
Joint *monitor_new(const JointSpec *spec, GError **error);
