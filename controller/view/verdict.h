/* What Truce can say about a joint before it runs. Each function appends whole lines to `out`. */
#pragma once

#include "adaptors/adaptor.h"
#include "adaptors/check/conflict.h"
#include "controller/system/system.h"

/* "adaptor counter, in front of bank (wait_flat)" */
void verdict_joint(GString *out, const SystemJoint *joint);

/* "  teller (try_nested)", with no newline. */
void verdict_client(GString *out, const SystemPort *client);

/* Goes on from verdict_client(), with whether it needs an adaptor and why. */
void verdict_conflict(GString *out, const Conflict *conflict);

/* One line for each thing that the adaptor does for that kind of client. */
void verdict_terms(GString *out, const SystemJoint *joint, Terms terms, const char *indent);
